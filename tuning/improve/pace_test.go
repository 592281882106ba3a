package improve

import (
	"context"
	"errors"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// A garbler plays an illegal move, or else the first legal one.
type garbler bool

func (garbler) Reset() {}

func (g garbler) Search(_ context.Context, game *board.Game, _ search.Request) (search.Result, error) {
	if g {
		return search.Result{}, uci.ErrIllegalMove
	}
	return search.Result{Move: game.Position().Moves()[0]}, nil
}

func TestAnIllegalMoveCountsOnlyIfAFreshProcessRepeatsIt(t *testing.T) {
	for garbling, want := range []error{nil, nil, uci.ErrIllegalMove} {
		started := 0
		engine := player.Player{New: func(context.Context) (search.Searcher, error) {
			started++
			return garbler(started <= garbling), nil
		}}
		paced := testkit.Must(pace{depth: 1, allowance: search.Limit{Nodes: 1}}.apply(engine).Start(t.Context()))
		_, err := paced.Search(t.Context(), board.NewGame(board.Start()), search.Request{})
		if !errors.Is(err, want) || started != min(garbling+1, 2) {
			t.Errorf("with %d processes that garble, %d were started, and the error is %v", garbling, started, err)
		}
	}
}
