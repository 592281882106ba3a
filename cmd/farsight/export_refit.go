package main

import (
	"github.com/spf13/cobra"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/command/exporting"
	"github.com/farsight/farsight/internal/teach"
	"github.com/farsight/farsight/tuning"
)

const (
	refitBlend = 0.5
	// The cut weights were made for another model, so they deserve less trust than in tune.
	refitRidge = tuning.DefaultRidge / 10
)

// refitFlags say what export --refit fits to.
type refitFlags struct {
	wanted     bool
	db         string
	readSource func([]string) (teach.Source, error)
}

func (f *refitFlags) add(cmd *cobra.Command, job *exporting.Job) {
	flags := cmd.Flags()
	flags.BoolVar(&f.wanted, "refit", false, "fit the target's own terms again, instead of cutting the others off")
	dbFlag(cmd, &f.db)
	f.readSource = sourceFlags(cmd)
	flags.Float64Var(&job.Options.Blend, "blend", refitBlend, "the search score's `SHARE` of the label")
	flags.Float64Var(&job.Options.Ridge, "ridge", refitRidge, "the `STRENGTH` of the pull toward --weights")
	flags.Float64Var(&job.Options.Holdout, "holdout", 0.1, "the `SHARE` of games held out")
	threadsFlag(cmd, &job.Threads)
}

// settle checks the flags, and gives the job its data if a refit is wanted.
func (f *refitFlags) settle(cmd *cobra.Command, job *exporting.Job, files []string) error {
	if name := firstChanged(cmd, "run", "last", "pov", "blend", "ridge", "holdout"); name != "" && !f.wanted {
		return usagef("--%s goes with --refit", name)
	}
	source, err := f.readSource(files)
	switch {
	case !f.wanted && len(files) > 0:
		return usagef("files are data for --refit; weights go after --weights, and source after --patch")
	case !f.wanted:
		return nil
	case job.Profile == nil:
		return usagef("--refit needs a --target with a profile, such as pesto; to fit every term, use 'farsight tune'")
	case job.Options.Check() != nil:
		return usageError{job.Options.Check()}
	}
	job.Feed = func(add func(*board.Position, tuning.Label) error) error {
		load := func(db *store.DB) error {
			source.DB = db
			return source.Load(cmd.Context(), &teach.Loader{Threads: job.Threads, Add: add})
		}
		if len(files) > 0 {
			return load(nil)
		}
		return withDB(cmd, f.db, store.ReadOnly, load)
	}
	return err
}
