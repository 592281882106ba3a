package analysis

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// Found is the outcome of a search, with its score for White.
type Found struct {
	Move board.Move `json:"move"`
	report.ScoreOrMate
	PV      []board.Move `json:"pv"`
	Depth   int          `json:"depth"`
	Nodes   int64        `json:"nodes"`
	Seconds float64      `json:"seconds"`

	position board.Position
	forWhite eval.Score
}

// Search has a player choose a move, and notes a line for each depth if it is to show them.
func Search(ctx context.Context, who player.Player, p board.Position, showDepths bool) (*Found, error) {
	searcher, err := who.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer player.Close(searcher)
	request := search.Request{Limit: who.Limit}
	if showDepths {
		request.Progress = func(r search.Result) {
			run.ReporterOf(ctx).Notef("depth %2d %7v %10d nodes  %s", r.Depth, r.Score.ForWhite(p.Turn()), r.Nodes, p.LineSAN(r.PV))
		}
	}
	r, err := searcher.Search(ctx, board.NewGame(p), request)
	score := r.Score.ForWhite(p.Turn())
	return &Found{r.Move, report.NewScore(score), append([]board.Move{}, r.PV...), r.Depth, r.Nodes, r.Time.Seconds(), p, score}, err
}

// Print writes the outcome for a reader.
func (f *Found) Print(w io.Writer) {
	if f.Move == board.NoMove {
		outcome, ending := board.NewGame(f.position).Outcome()
		fmt.Fprintf(w, "No move: %s, %v\n", ending, outcome)
		return
	}
	fmt.Fprintf(w, "move   %s (%v)\nscore  %v for White\nline   %s\n", f.position.SAN(f.Move), f.Move, f.forWhite, f.position.LineSAN(f.PV))
	fmt.Fprintf(w, "depth  %d, %d nodes in %v\n", f.Depth, f.Nodes, time.Duration(f.Seconds*float64(time.Second)).Round(time.Millisecond))
}
