package selfplay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"
)

// Job is a job that adds games of one player against itself to the database.
type Job struct {
	Batch
	Games int
	// Seed takes the place of that in Openings. If it is nil, an unfinished run keeps its own, and a new one gets a fresh one.
	Seed *uint64
}

// selfplaySettings are what makes two runs the same, for resuming.
type selfplaySettings struct {
	Player   string `json:"player"`
	Games    int    `json:"games"`
	Openings string `json:"openings,omitempty"` // the hash of the book
	Build    string `json:"build,omitempty"`    // of another engine
}

// Resumes keeps a rebuilt engine out of the old one's run, unless that does not say what build it had.
func (s selfplaySettings) Resumes(stored selfplaySettings) bool {
	stored.Build = cmp.Or(stored.Build, s.Build)
	return s == stored
}

// Played is the result of self-play.
type Played struct {
	Run     int64   `json:"run"`
	Seed    uint64  `json:"seed,string"`
	Games   int     `json:"games"`
	Earlier int     `json:"earlier_games"`
	Plies   int     `json:"plies"`
	Nodes   int64   `json:"nodes"`
	Seconds float64 `json:"seconds"`
}

// Print writes the result for a reader.
func (p Played) Print(w io.Writer) {
	fmt.Fprintf(w, "Added %s in %.1f s: %d plies, %d nodes.\n", report.Counted(p.Games, "game"), p.Seconds, p.Plies, p.Nodes)
	if p.Earlier > 0 {
		fmt.Fprintf(w, "The run already had %d.\n", p.Earlier)
	}
}

// Play plays the games that the run lacks. A limit of nodes on Farsight's own search is a soft one.
func (j Job) Play(ctx context.Context) (Played, error) {
	if p := &j.Player; p.Limit.Nodes > 0 && p.Limit.SoftNodes == 0 && !p.IsUCI() && p.Algo == "" {
		p.HashMB = cmp.Or(p.HashMB, player.ForTraining(nil, int(p.Limit.Nodes)).HashMB)
		p.Limit.Nodes, p.Limit.SoftNodes = 0, p.Limit.Nodes
	}
	r, err := j.begin(ctx)
	if err != nil {
		return Played{}, err
	}
	defer r.Close()
	reporter, began := run.ReporterOf(ctx), time.Now()
	if j.Workers != nil {
		reporter.Notef("%v, on workers", r)
	} else {
		reporter.Notef("%v; threads: %d", r, j.Threads)
	}
	j.Wanted = func(index int) bool { return index < j.Games }
	j.Progress = func(t Tally) {
		reporter.Progress(float64(t.Total())/float64(j.Games), "%d of %d games", t.Total(), j.Games)
	}
	tally, err := j.Fill(ctx)
	if errors.Is(err, context.Canceled) {
		err = run.Interrupted("%d of %d games are saved, and the same command resumes", tally.Total(), j.Games)
	} else if err == nil {
		err = r.Finish(ctx)
	}
	return Played{r.ID, r.Seed, tally.Games, tally.Earlier, tally.Plies, tally.Nodes, time.Since(began).Seconds()}, err
}

// begin starts or resumes the run. The caller must close it.
func (j *Job) begin(ctx context.Context) (*run.Run[run.NoState], error) {
	settings := selfplaySettings{Player: j.Player.ID(), Games: j.Games, Build: j.Player.Build()}
	if j.Openings.Book != nil {
		settings.Openings = j.Openings.Book.Hash()
	}
	r, err := run.Begin[run.NoState](ctx, run.Options{DB: j.DB, Kind: store.SelfplayRun, Seed: j.Seed}, settings)
	if err != nil {
		return nil, err
	}
	j.Run, j.Openings.Seed = r.ID, r.Seed
	if !j.Player.IsUCI() {
		j.Weights, err = j.DB.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: j.Player.Source}, Weights: j.Player.Weights})
	}
	if err != nil {
		r.Close()
	}
	return r, err
}
