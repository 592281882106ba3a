package horizon

import (
	"os"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

func counting(depth int, off search.Techniques) player.Player {
	return player.Player{Name: "material", Weights: eval.Material(), Off: off, Limit: search.Limit{Depth: depth}}
}

// countingReferee is cheap, and its verdicts move neither with the default
// weights nor with the margins of pruning.
func countingReferee(nodes int64) Referee {
	return Referee{Player: player.Player{Weights: eval.Material(), Off: search.Pruning, Limit: search.Limit{Nodes: nodes}}, K: 1.5, NodeCap: 10 * nodes}
}

func newTestJudge(t *testing.T, referee Referee) *Judge {
	j := NewJudge(referee)
	t.Cleanup(func() { j.Close() })
	return j
}

// eachCase visits the move that an opcode names in each record of a file, and
// its twin with the colours swapped.
func eachCase(t *testing.T, name, opcode string, visit func(p *board.Position, move board.Move, id string)) {
	file := testkit.Must(os.Open("testdata/" + name))
	defer file.Close()
	for record, err := range positions.Records(file, name) {
		if err != nil {
			t.Fatal(err)
		}
		move, twin := testkit.Must(record.Moves(opcode))[0], record.Position.Flip()
		visit(&record.Position, move, record.Text("id"))
		mirrored := move.From().Relative(board.Black).String() + move.To().Relative(board.Black).String() + move.String()[4:]
		visit(&twin, testkit.Must(twin.ParseMove(mirrored)), record.Text("id"))
	}
}

// freshSearch runs the engine with nothing of this package in between.
func freshSearch(t *testing.T, who player.Player, p *board.Position, depth int, moves ...board.Move) search.Result {
	options := search.Options{Weights: who.Weights, Off: who.Off, HashMB: smallHashMB}
	return testkit.Must(search.New(options).Search(t.Context(), board.NewGame(*p), search.Request{Limit: search.Limit{Depth: depth}, Moves: moves}))
}
