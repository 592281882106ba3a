// Package eco names openings by position, so that transpositions are found. The
// names are those of github.com/lichess-org/chess-openings, as
// github.com/corentings/chess embeds them.
package eco

import (
	"slices"
	"strings"
	"sync"

	"github.com/corentings/chess/v2/opening"

	"github.com/farsight/farsight/board"
)

// maxPlies is beyond the longest line of the table.
const maxPlies = 40

// Opening is the last named position that a game has reached, if any.
type Opening struct{ Code, Name string }

// byHash is built on first use, since the library takes a tenth of a second to
// read its table. The library itself finds an opening only by its own move order.
var byHash = sync.OnceValue(func() map[uint64]Opening {
	openings := map[uint64]Opening{}
	for _, named := range opening.NewBookECO().Possible(nil) {
		p := board.Start()
		for text := range strings.FieldsSeq(named.PGN()) {
			m, err := p.ParseMove(text)
			if err != nil {
				panic("eco: " + named.Title() + ": " + err.Error())
			}
			p.PlayInto(m, &p)
		}
		openings[p.Hash()] = Opening{named.Code(), named.Title()}
	}
	return openings
})

// Prepare builds the table in the background, so that less of that is waited for.
func Prepare() { go byHash() }

// Line is the early positions of a game. Gathering them needs no table.
type Line struct {
	hashes [maxPlies + 1]uint64
	count  int
}

// Reach takes each position of a game in turn, from its start.
func (l *Line) Reach(p *board.Position) {
	if l.count < len(l.hashes) {
		l.hashes[l.count] = p.Hash()
		l.count++
	}
}

// Opening names the line. It waits for the table.
func (l *Line) Opening() Opening {
	openings := byHash()
	for _, hash := range slices.Backward(l.hashes[:l.count]) {
		if named, ok := openings[hash]; ok {
			return named
		}
	}
	return Opening{}
}
