package suite

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/view/jsonview"
	"github.com/farsight/farsight/internal/view/progress"
	"github.com/farsight/farsight/player"
)

// Result is how a player did on a file.
type Result struct {
	Solved    int        `json:"solved"`
	Total     int        `json:"total"`
	Skipped   int        `json:"skipped"`
	Nodes     int64      `json:"nodes"`
	Seconds   float64    `json:"seconds"`
	Positions []position `json:"positions"`

	player   string
	attempts []Attempt
}

type position struct {
	ID     string     `json:"id"`
	Line   int        `json:"line"`
	Solved bool       `json:"solved"`
	Move   board.Move `json:"move"`
	jsonview.ScoreOrMate
	Depth int   `json:"depth"`
	Nodes int64 `json:"nodes"`
}

// Solve reads a suite, warns of the first lines that are no problems, and runs it.
func Solve(ctx context.Context, file io.Reader, name string, spec player.Player, threads int, meter *progress.Meter) (r Result, err error) {
	const mostWarnings = 10
	defer meter.Close()
	problems, skipped, err := Read(file, name)
	if err != nil {
		return r, err
	}
	for _, reason := range skipped[:min(len(skipped), mostWarnings)] {
		meter.Printf("%v; line skipped", reason)
	}
	began := time.Now()
	r.attempts, err = Run(ctx, problems, spec, threads, func(a Attempt) {
		if r.Total, r.Nodes = r.Total+1, r.Nodes+a.Nodes; a.Solved {
			r.Solved++
		}
		meter.Update(float64(r.Total)/float64(len(problems)), "solved %d of %d", r.Solved, r.Total)
	})
	r.Skipped, r.Seconds, r.player = len(skipped), time.Since(began).Seconds(), spec.Label()
	for _, a := range r.attempts {
		r.Positions = append(r.Positions, position{a.ID, a.Line, a.Solved, a.Move, jsonview.NewScore(a.Score), a.Depth, a.Nodes})
	}
	return r, err
}

// Print writes the misses and the count.
func (r Result) Print(w io.Writer) {
	WriteMisses(w, r.attempts)
	fmt.Fprintf(w, "Solved %d of %d with %s, in %.1f s\n", r.Solved, r.Total, r.player, r.Seconds)
	if r.Skipped > 0 {
		fmt.Fprintf(w, "Lines skipped: %d\n", r.Skipped)
	}
}
