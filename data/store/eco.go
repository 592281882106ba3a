// Openings are named by position, so that transpositions are found. The
// names are those of github.com/lichess-org/chess-openings, as
// github.com/corentings/chess embeds them.

package store

import (
	"slices"
	"strings"
	"sync"

	"github.com/corentings/chess/v2/opening"

	"github.com/farsight/farsight/board"
)

// maxPlies is beyond the longest line of the table.
const maxPlies = 40

// ecoOpening is the last named position that a game has reached, if any.
type ecoOpening struct{ Code, Name string }

// byHash is built on first use, since the library takes a tenth of a second to
// read its table. The library itself finds an opening only by its own move order.
var byHash = sync.OnceValue(func() map[uint64]ecoOpening {
	openings := map[uint64]ecoOpening{}
	for _, named := range opening.NewBookECO().Possible(nil) {
		p := board.Start()
		for text := range strings.FieldsSeq(named.PGN()) {
			m, err := p.ParseMove(text)
			if err != nil {
				panic("eco: " + named.Title() + ": " + err.Error())
			}
			p.PlayInto(m, &p)
		}
		openings[p.Hash()] = ecoOpening{named.Code(), named.Title()}
	}
	return openings
})

// prepareECO builds the table in the background, so that less of that is waited for.
func prepareECO() { go byHash() }

// ecoLine is the early positions of a game. Gathering them needs no table.
type ecoLine struct {
	hashes [maxPlies + 1]uint64
	count  int
}

// Reach takes each position of a game in turn, from its start.
func (l *ecoLine) Reach(p *board.Position) {
	if l.count < len(l.hashes) {
		l.hashes[l.count] = p.Hash()
		l.count++
	}
}

// ecoOpening names the line. It waits for the table.
func (l *ecoLine) Opening() ecoOpening {
	openings := byHash()
	for _, hash := range slices.Backward(l.hashes[:l.count]) {
		if named, ok := openings[hash]; ok {
			return named
		}
	}
	return ecoOpening{}
}
