package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/teach"
)

// gameFlags adds the flags that choose stored games.
func gameFlags(cmd *cobra.Command) func() store.Filter {
	var run, generation int
	intFlag(cmd, &run, "run", 0, 1, math.MaxInt32, "only the games of this run")
	intFlag(cmd, &generation, "generation", 0, 0, math.MaxInt32, "only the games of this generation")
	name := cmd.Flags().String("player", "", "only games in which a player's name contains `TEXT`")
	return func() store.Filter {
		filter := store.Filter{Run: int64(run), Player: *name}
		if cmd.Flags().Changed("generation") {
			filter.MinGeneration, filter.MaxGeneration = generation, &generation
		}
		return filter
	}
}

// sourceFlags adds the flags that say what a fit reads. It returns the function that
// gives the source, without its database, once the command runs.
func sourceFlags(cmd *cobra.Command) func(files []string) (teach.Source, error) {
	var run, last int
	intFlag(cmd, &run, "run", 0, 1, math.MaxInt, "take only the stored games of this run")
	intFlag(cmd, &last, "last", 0, 1, math.MaxInt, "take only the newest stored games")
	pov := cmd.Flags().String("pov", "", "the `SIDE` that labels are for, white or mover (default: detected)")
	return func(files []string) (source teach.Source, err error) {
		source = teach.Source{
			Files: files, Stdin: cmd.InOrStdin(), View: positions.View(*pov), Notef: notes(cmd),
			Games: store.Filter{Run: int64(run), Limit: last, ByIndex: true, NewestFirst: last > 0},
		}
		switch {
		case *pov != "" && source.View != positions.WhiteView && source.View != positions.MoverView:
			err = usagef("--pov is %q, want white or mover", *pov)
		case len(files) > 0 && (run != 0 || last != 0):
			err = usagef("--run and --last choose stored games, and cannot go with files")
		}
		return source, err
	}
}
