package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"

	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

const (
	ratePositions                = 1000
	maxRatePositions             = 200_000
	likelyMoves, mostLikelyMoves = 4, 50
)

type rateOptions struct {
	horizon.RunRate
	db, set  string
	markdown bool
}

func horizonRateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rate [SUBJECT...]",
		Short: "Count blunders per 1,000 positions, and compare subjects",
		Long: "Each subject moves in the same undecided positions, drawn from stored games. A subject is written like a\n" +
			"side of a match; --depth and --nodes apply to those without a limit. The database keeps the verdicts, so\n" +
			"an interrupted command resumes. With --set they go into a file too, on which a later subject costs little.",
		Example: "  farsight horizon rate material default\n" +
			"  farsight horizon rate material,quiescence=false material weights.json --unseen --referee uci:stockfish --elo 400",
	}
	var o rateOptions
	flags := cmd.Flags()
	dbFlag(cmd, &o.db)
	threadsFlag(cmd, &o.Threads)
	readSubject, readReferee, readDraw := subjectFlags(cmd), refereeFlags(cmd, "default", horizon.RefereeNodes), drawFlags(cmd)
	intFlag(cmd, &o.Positions, "positions", ratePositions, 1, maxRatePositions, "the size of the sample")
	flags.BoolVar(&o.SumOnly, "sum-only", false, "skip the classes, motifs and causes, which is much faster")
	flags.BoolVar(&o.NoCauses, "no-causes", false, "skip only the causes, which take a full-width search for each blunder")
	flags.BoolVar(&o.NoCauses, "no-kinds", false, "")
	flags.MarkDeprecated("no-kinds", "write --no-causes")
	intFlag(cmd, &o.EloGames, "elo", 0, 1, maxMatchGames, "add Elo, from this many games of each subject against the base")
	intFlag(cmd, &o.Base, "elo-base", 1, 1, maxMatchGames, "the place of the base among the subjects, counted from 1")
	outputFlag(cmd, &o.set, "set", "", "take the positions and verdicts from this `FILE`, or save them there if it is new")
	intFlag(cmd, &o.Likely, "likely", likelyMoves, 0, mostLikelyMoves, "a new --set also gets verdicts on up to this many likely moves in each position")
	flags.BoolVar(&o.markdown, "markdown", false, "print the tables as Markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := o.readSubjects(cmd, args, readSubject); err != nil {
			return err
		}
		if o.Referee, err = readReferee(); err != nil {
			return err
		}
		o.Draw = readDraw()
		if err := o.readSet(cmd); err != nil {
			return err
		}
		rate := func(db *store.DB) error {
			result, err := o.Run(cmd.Context(), db)
			if set := o.Referee.Set; set != nil && len(set.Sites) > 0 && set.Grown() {
				if isCompressedName(o.set) {
					warnf(cmd, "%s is compressed, so the new verdicts are not added to it", o.set)
				} else {
					err = errors.Join(err, atomicfile.Write(o.set, set.Write))
				}
			}
			if result == nil {
				return err
			}
			return errors.Join(printResult(cmd, result, func(w io.Writer) { result.Write(w, o.markdown) }), err)
		}
		if o.Sites != nil && !cmd.Flags().Changed("db") {
			return rate(nil)
		}
		return withCache(cmd, o.db, &o.Referee, rate)
	}
	return cmd
}

// readSet gives the referee the set of --set, and takes its positions if it has any.
func (o *rateOptions) readSet(cmd *cobra.Command) error {
	if o.set == "" {
		if o.Likely = 0; cmd.Flags().Changed("likely") {
			return usagef("--likely needs --set")
		}
		return nil
	}
	file, err := os.Open(o.set)
	if errors.Is(err, fs.ErrNotExist) {
		if o.set == "-" || isCompressedName(o.set) {
			return usagef("a new --set needs the name of a plain file, such as set.json")
		}
		o.Referee.Set = &horizon.Set{Seed: o.Draw.Seed}
		return atomicfile.Check(o.set)
	} else if err != nil {
		return err
	}
	defer file.Close()
	if o.Referee.Set, err = horizon.ReadSet(file, o.set); err != nil {
		return err
	}
	if name := firstChanged(cmd, "seed", "unseen", "run", "generation", "player"); name != "" {
		return usagef("--%s chooses games, but %s has its positions already", name, o.set)
	}
	if o.Sites, o.Draw.Seed = o.Referee.Set.Sites, o.Referee.Set.Seed; !cmd.Flags().Changed("positions") {
		o.Positions = len(o.Sites)
	}
	if !cmd.Flags().Changed("likely") {
		o.Likely = 0
	}
	return nil
}

// readSubjects takes the flags for a subject of their own if --weights is given
// or there is no other.
func (o *rateOptions) readSubjects(cmd *cobra.Command, args []string, readSubject func() (player.Player, error)) error {
	flagged, err := readSubject()
	if err != nil {
		return err
	}
	if len(args) == 0 || cmd.Flags().Changed("weights") {
		o.Subjects = append(o.Subjects, flagged)
	} else if name := firstChanged(cmd, "algo", "quiescence", "off"); name != "" {
		return usagef("--%s belongs to the subject of --weights; write the others like material,quiescence=false", name)
	}
	var shared player.Player
	if err := applyFlags(cmd, &shared, "depth", "nodes"); err != nil {
		return err
	}
	shared = shared.OrLimit(search.Limit{Nodes: subjectNodes})
	for _, text := range args {
		spec, err := parseUnclocked(cmd, text)
		if err != nil {
			return err
		}
		o.Subjects = append(o.Subjects, spec.OrLimit(shared.Limit))
	}
	switch o.Base--; {
	case o.Base >= len(o.Subjects):
		return usagef("--elo-base is beyond the last subject")
	case o.EloGames > 0 && len(o.Subjects) == 1:
		return usagef("--elo needs two subjects or more")
	}
	return nil
}

func isCompressedName(path string) bool {
	return slices.Contains([]string{".gz", ".zst", ".bz2"}, filepath.Ext(path))
}
