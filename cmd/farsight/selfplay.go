package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/view/progress"
	"github.com/farsight/farsight/internal/view/texttable"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/tuning/train"
)

func init() { commands = append(commands, selfplayCommand) }

const selfplayGames, selfplayNodes = 100, 5000

// selfplaySettings are what makes two runs the same, for resuming.
type selfplaySettings struct {
	Player   string `json:"player"`
	Games    int    `json:"games"`
	Openings string `json:"openings,omitempty"` // the hash of the book
}

func selfplayCommand() *cobra.Command {
	var dbPath, bookPath string
	var settings selfplaySettings
	var play selfplay.Config
	cmd := &cobra.Command{
		Use:   "selfplay",
		Short: "Add games of one player against itself to the database",
		Long: "A seed gives the same games on any number of threads. Here --nodes is a soft limit: the iteration that\n" +
			"reaches it is finished. The same seed and settings resume a run that was interrupted.",
		Example: "  farsight selfplay --games 1000 --nodes 5000 --seed 1",
		Args:    cobra.NoArgs,
	}
	dbFlag(cmd, &dbPath)
	threadsFlag(cmd, &play.Threads)
	readSeed, readPlayer := runSeedFlag(cmd), playerFlags(cmd, search.Limit{Nodes: selfplayNodes})
	intFlag(cmd, &settings.Games, "games", selfplayGames, 1, math.MaxInt32, "games to add")
	cmd.Flags().StringVar(&bookPath, "openings", "", "an EPD, PGN or Polyglot `FILE` of openings (default: random ones)")
	workers := crewFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		spec, err := readPlayer()
		if err != nil {
			return err
		}
		if spec.TimeControl != (selfplay.TimeControl{}) {
			return usagef("selfplay has no clock; give nodes, depth or movetime, or use match")
		}
		if spec.IsUCI() && cmd.Flags().Changed("nats") {
			return usagef("workers start no programs, so --nats cannot be used with a UCI engine")
		}
		spec = withSoftNodes(spec)
		settings.Player = spec.ID()
		play.Name, play.New, play.Limit, play.Rules = spec.Label(), spec.New, spec.Limit, selfplay.DefaultRules()
		if play.Openings.Book, err = loadBook(cmd, bookPath); err != nil {
			return err
		}
		if play.Openings.Book != nil {
			settings.Openings = play.Openings.Book.Hash()
		}
		if err := workers.join(); err != nil {
			return err
		}
		defer workers.leave()
		db, err := store.Open(cmd.Context(), dbPath, store.Create)
		if err != nil {
			return err
		}
		defer db.Close()
		seed, given := readSeed()
		resume := store.ResumeNever
		if given {
			resume = store.ResumeSameSeed
		}
		run, err := db.BeginRun(cmd.Context(), store.SelfplayRun, seed, settings, resume)
		if err != nil {
			return err
		}
		if err := warnOfRepeats(cmd, db, run, settings); err != nil {
			return err
		}
		play.Openings.Seed = seed
		batch := train.Batch{DB: db, Run: run.ID, Play: play, Player: &spec, Wanted: func(index int) bool { return index < settings.Games }}
		if !spec.IsUCI() {
			weights := store.Weights{WeightsInfo: store.WeightsInfo{Name: spec.Source}, Weights: spec.Weights}
			if batch.Weights, err = db.SaveWeights(cmd.Context(), weights); err != nil {
				return err
			}
		}
		return runSelfplay(cmd, batch, settings.Games, workers.newMeter())
	}
	return cmd
}

// warnOfRepeats says so if a run will store games that an earlier one has, which
// a fit would count twice and could have on both sides of its holdout.
func warnOfRepeats(cmd *cobra.Command, db *store.DB, run store.Run, settings selfplaySettings) error {
	runs, err := db.Runs(context.WithoutCancel(cmd.Context()))
	for _, earlier := range runs {
		var had selfplaySettings
		if earlier.ID < run.ID && earlier.Kind == run.Kind && earlier.Seed == run.Seed &&
			json.Unmarshal(earlier.Settings, &had) == nil && had.Player == settings.Player && had.Openings == settings.Openings {
			notef(cmd, "warning: run %d had the same seed and player, so its games will be repeated; leave out --seed for new ones", earlier.ID)
			break
		}
	}
	return err
}

// withSoftNodes makes the node limit of Farsight's own search a soft one.
func withSoftNodes(spec player.Spec) player.Spec {
	if nodes := spec.Limit.Nodes; nodes > 0 && spec.Limit.SoftNodes == 0 && !spec.IsUCI() && spec.Algo == "" {
		spec.Limit.Nodes, spec.Limit.SoftNodes = 0, nodes
		spec.HashMB = cmp.Or(spec.HashMB, train.Player(spec.Weights, int(nodes)).HashMB)
	}
	return spec
}

func runSelfplay(cmd *cobra.Command, batch train.Batch, games int, meter *progress.Meter) error {
	seed, began := batch.Play.Openings.Seed, time.Now()
	if cmd.Flags().Changed("nats") {
		meter.Printf("Run %d, with seed %d, on workers", batch.Run, seed)
	} else {
		meter.Printf("Run %d, with seed %d; threads: %d", batch.Run, seed, batch.Play.Threads)
	}
	batch.Progress = func(t train.Tally) {
		meter.Update(float64(t.Total())/float64(games), "%d of %d games", t.Total(), games)
	}
	tally, err := batch.Fill(cmd.Context())
	meter.Close()
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted with %d of %d games saved; the same command with --seed %d resumes", tally.Total(), games, seed)
	}
	if err == nil {
		err = batch.DB.FinishRun(cmd.Context(), batch.Run)
	}
	if err != nil {
		return err
	}
	result := struct {
		Run     int64   `json:"run"`
		Seed    uint64  `json:"seed,string"`
		Games   int     `json:"games"`
		Earlier int     `json:"earlier_games"`
		Plies   int     `json:"plies"`
		Nodes   int64   `json:"nodes"`
		Seconds float64 `json:"seconds"`
	}{batch.Run, seed, tally.Games, tally.Earlier, tally.Plies, tally.Nodes, time.Since(began).Seconds()}
	return report(cmd, result, func(w io.Writer) {
		fmt.Fprintf(w, "Added %s in %.1f s: %d plies, %d nodes.\n", texttable.Counted(result.Games, "game"), result.Seconds, result.Plies, result.Nodes)
		if tally.Earlier > 0 {
			fmt.Fprintf(w, "The run already had %d.\n", tally.Earlier)
		}
	})
}
