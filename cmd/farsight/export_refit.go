package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/command/exporting"
	"github.com/farsight/farsight/internal/command/tune"
	"github.com/farsight/farsight/tuning"
)

const (
	refitBlend = 0.5
	// The cut weights were made for another model, so they deserve less trust than in tune.
	refitRidge = tuning.DefaultRidge / 10
)

// refitFlags say what export --refit fits to.
type refitFlags struct {
	wanted    bool
	db, pov   string
	run, last int
}

func (f *refitFlags) add(cmd *cobra.Command, job *exporting.Job) {
	flags := cmd.Flags()
	flags.BoolVar(&f.wanted, "refit", false, "fit the target's own terms again, instead of cutting the others off")
	dbFlag(cmd, &f.db)
	intFlag(cmd, &f.run, "run", 0, 1, math.MaxInt, "refit to the stored games of this run only")
	intFlag(cmd, &f.last, "last", 0, 1, math.MaxInt, "refit to the newest stored games only")
	flags.StringVar(&f.pov, "pov", "", "the `SIDE` that labels are for, white or mover (default: detected)")
	flags.Float64Var(&job.Options.Blend, "blend", refitBlend, "the search score's `SHARE` of the label")
	flags.Float64Var(&job.Options.Ridge, "ridge", refitRidge, "the `STRENGTH` of the pull toward --weights")
	flags.Float64Var(&job.Options.Holdout, "holdout", 0.1, "the `SHARE` of games held out")
	threadsFlag(cmd, &job.Threads)
}

// settle checks the flags, and gives the job its data if a refit is wanted.
func (f *refitFlags) settle(cmd *cobra.Command, job *exporting.Job, files []string) error {
	for _, name := range []string{"run", "last", "pov", "blend", "ridge", "holdout"} {
		if !f.wanted && cmd.Flags().Changed(name) {
			return usagef("--%s goes with --refit", name)
		}
	}
	view := positions.View(f.pov)
	switch {
	case !f.wanted && len(files) > 0:
		return usagef("files are data for --refit; weights go after --weights, and source after --patch")
	case !f.wanted:
		return nil
	case job.Profile == nil:
		return usagef("--refit needs a --target with a profile, such as pesto; to fit every term, use 'farsight tune'")
	case job.Options.Check() != nil:
		return usageError{job.Options.Check()}
	case view != "" && view != positions.WhiteView && view != positions.MoverView:
		return usagef("--pov is %q, want white or mover", f.pov)
	case len(files) > 0 && (f.run != 0 || f.last != 0):
		return usagef("--run and --last choose stored games, and cannot go with files")
	}
	data := tune.Job{
		Files: files, Stdin: cmd.InOrStdin(), View: view, Threads: job.Threads,
		Games: store.Filter{Run: int64(f.run), Limit: f.last, ByIndex: true, NewestFirst: f.last > 0},
		Notef: func(format string, args ...any) { notef(cmd, format, args...) },
	}
	job.Feed = func(add func(*board.Position, tuning.Label) error) (err error) {
		if len(files) == 0 {
			if data.DB, err = store.Open(cmd.Context(), f.db, store.ReadOnly); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, data.DB.Close()) }()
		}
		return data.Each(cmd.Context(), add)
	}
	return nil
}
