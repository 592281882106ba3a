package horizon

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// Databases and refereed sets file their results under the digests below, so what goes into one cannot change.

// identity returns a digest of all that decides a player's results, apart from
// its limit. A short search stands for the version of Farsight's own engine.
func (j *Judge) identity(ctx context.Context, p player.Player) (string, error) {
	if isOwnSearch(p) {
		return digest(fmt.Sprint(p.Weights.Hash(), p.Off, p.HashMB, probe(p)) + parametersOf(p)), nil
	}
	text := p.Build()
	if !p.IsUCI() {
		text = p.ID()
	}
	err := j.use(ctx, p, func(s search.Searcher) error {
		if engine, ok := s.(interface{ Name() string }); ok {
			text += "\n" + engine.Name()
		}
		return nil
	})
	return digest(text), err
}

// probe is the outcome of a short search, which changes when the search does.
func probe(p player.Player) string {
	const depth = 7
	engine := search.New(search.Options{Weights: p.Weights, Parameters: p.Parameters, HashMB: smallHashMB})
	request := search.Request{Limit: search.Limit{Depth: depth}}
	found, _ := engine.Search(context.Background(), board.NewGame(board.Start()), request) // only an illegal move fails
	return fmt.Sprint(found.Nodes, found.Score, found.PV)
}

// thisEngine stands for the search and the default weights of this Farsight.
var thisEngine = sync.OnceValue(func() string {
	return digest(probe(player.Player{Weights: defaultWeights()}), defaultWeights().Hash())
})

// settingsID tells players apart by their settings alone.
func settingsID(p player.Player) string {
	if !isOwnSearch(p) {
		return digest(p.ID(), describeLimit(p.Limit))
	}
	return digest(p.Weights.Hash(), p.Off, describeLimit(p.Limit)+parametersOf(p))
}

// findingID tells findings apart.
func findingID(subject player.Player, p *board.Position, move board.Move) string {
	return digest(settingsID(subject), p.EPD(), move)
}

// parametersOf is "" unless a player's search has other than the default parameters.
func parametersOf(p player.Player) string {
	if p.Parameters == (search.Parameters{}) {
		return ""
	}
	return fmt.Sprint(p.Parameters)
}

// digest stands for its arguments in 16 hexadecimal digits.
func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return fmt.Sprintf("%.8x", sum[:])
}
