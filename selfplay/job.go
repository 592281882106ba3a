package selfplay

import (
	"cmp"
	"context"
	"encoding/json"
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
	Games  int
	Resume store.Resume
}

// selfplaySettings are what makes two runs the same, for resuming.
type selfplaySettings struct {
	Player   string `json:"player"`
	Games    int    `json:"games"`
	Openings string `json:"openings,omitempty"` // the hash of the book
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
func (j Job) Play(ctx context.Context, meter *run.Reporter) (Played, error) {
	if p := &j.Player; p.Limit.Nodes > 0 && p.Limit.SoftNodes == 0 && !p.IsUCI() && p.Algo == "" {
		p.HashMB = cmp.Or(p.HashMB, player.ForTraining(nil, int(p.Limit.Nodes)).HashMB)
		p.Limit.Nodes, p.Limit.SoftNodes = 0, p.Limit.Nodes
	}
	if err := j.begin(ctx, meter); err != nil {
		return Played{}, err
	}
	seed, began := j.Openings.Seed, time.Now()
	if j.Workers != nil {
		meter.Notef("Run %d, with seed %d, on workers", j.Run, seed)
	} else {
		meter.Notef("Run %d, with seed %d; threads: %d", j.Run, seed, j.Threads)
	}
	j.Wanted = func(index int) bool { return index < j.Games }
	j.Progress = func(t Tally) {
		meter.Progress(float64(t.Total())/float64(j.Games), "%d of %d games", t.Total(), j.Games)
	}
	tally, err := j.Fill(ctx)
	if errors.Is(err, context.Canceled) {
		err = fmt.Errorf("interrupted with %d of %d games saved; the same command with --seed %d resumes", tally.Total(), j.Games, seed)
	} else if err == nil {
		err = j.DB.FinishRun(ctx, j.Run)
	}
	return Played{j.Run, seed, tally.Games, tally.Earlier, tally.Plies, tally.Nodes, time.Since(began).Seconds()}, err
}

// begin starts or resumes the run. It warns if that will store games that an earlier
// one has, which a fit would count twice and could have on both sides of its holdout.
func (j *Job) begin(ctx context.Context, meter *run.Reporter) error {
	settings := selfplaySettings{Player: j.Player.ID(), Games: j.Games}
	if j.Openings.Book != nil {
		settings.Openings = j.Openings.Book.Hash()
	}
	run, err := j.DB.BeginRun(ctx, store.SelfplayRun, j.Openings.Seed, settings, j.Resume)
	if j.Run = run.ID; err != nil {
		return err
	}
	runs, err := j.DB.Runs(context.WithoutCancel(ctx))
	for _, earlier := range runs {
		var had selfplaySettings
		if earlier.ID < run.ID && earlier.Kind == run.Kind && earlier.Seed == run.Seed &&
			json.Unmarshal(earlier.Settings, &had) == nil && had.Player == settings.Player && had.Openings == settings.Openings {
			meter.Warnf("run %d had the same seed and player, so its games will be repeated; leave out --seed for new ones", earlier.ID)
			break
		}
	}
	if err == nil && !j.Player.IsUCI() {
		j.Weights, err = j.DB.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: j.Player.Source}, Weights: j.Player.Weights})
	}
	return err
}
