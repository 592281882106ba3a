package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/uci"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/search/classic"
)

const subjectNodes = 5000

func horizonCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "horizon",
		Short: "Find, explain and count the blunders of a cut-off search",
		Long: "A subject is weights, search switches and a limit. A referee, which searches far deeper, calls its move\n" +
			"a blunder if it gives up 0.10 of expected score or more.",
		Example: "  farsight horizon scan --time 1m\n  farsight horizon list --motif fork\n  farsight horizon show 1",
	}
	cmd.AddCommand(horizonScanCommand(), horizonListCommand(), horizonShowCommand(), horizonRateCommand(), horizonBlameCommand(), horizonReviewCommand(), horizonAuditCommand())
	return cmd
}

// subjectFlagNames are the flags of playerFlags.
var subjectFlagNames = []string{"weights", "algo", "depth", "nodes", "quiescence", "off"}

// subjectFlags is playerFlags for a subject.
func subjectFlags(cmd *cobra.Command) func() (player.Player, error) {
	read := playerFlags(cmd, search.Limit{})
	cmd.Flags().Lookup("nodes").DefValue = fmt.Sprint(subjectNodes)
	return func() (player.Player, error) {
		subject, err := read()
		if err != nil {
			return subject, err
		}
		return subject.OrKeptLimit(cmd.Context(), search.Limit{Nodes: subjectNodes})
	}
}

func parseReferee(cmd *cobra.Command, text string, nodes int64) (horizon.Referee, error) {
	spec, err := parseUnclocked(cmd, text)
	if err != nil {
		return horizon.Referee{}, err
	}
	if spec.Algo == string(classic.Random) {
		return horizon.Referee{}, usagef("a referee has to search, so it cannot be algo=random")
	}
	spec, err = spec.OrKeptLimit(cmd.Context(), search.Limit{Nodes: nodes})
	return horizon.Referee{Player: spec}, err
}

var refereeFlagNames = []string{"referee", "referee-k", "node-cap", "switch"}

// refereeFlags adds --referee and --referee-k. It returns the function that reads
// them once the command runs.
func refereeFlags(cmd *cobra.Command, fallback string, nodes int64) func() (horizon.Referee, error) {
	const largestK = 100
	text := cmd.Flags().String("referee", fallback, fmt.Sprintf("the `PLAYER` that judges moves, such as uci:stockfish; without a limit of its own it gets nodes=%d", nodes))
	k := cmd.Flags().Float64("referee-k", 0, "the `K` that turns the referee's centipawns into expected score (default: as suits Farsight, or else Stockfish 15.1)")
	return func() (horizon.Referee, error) {
		if cmd.Flags().Changed("referee-k") && !(*k > 0 && *k <= largestK) {
			return horizon.Referee{}, usagef("--referee-k is %v, want a number above 0 and up to %d", *k, largestK)
		}
		referee, err := parseReferee(cmd, *text, nodes)
		referee.K = *k
		return referee, err
	}
}

// cappedRefereeFlags is refereeFlags for a command that also has a subject search deeper.
func cappedRefereeFlags(cmd *cobra.Command, nodes int64) func() (horizon.Referee, error) {
	readReferee := refereeFlags(cmd, "default", nodes)
	var nodeCap int
	intFlag(cmd, &nodeCap, "node-cap", horizon.NodeCap, 1, math.MaxInt, "the most nodes for each deeper search of the subject's")
	return func() (horizon.Referee, error) {
		referee, err := readReferee()
		referee.NodeCap = int64(nodeCap)
		return referee, err
	}
}

// examinerFlags is cappedRefereeFlags for a command that also finds the causes of any engine's blunders.
func examinerFlags(cmd *cobra.Command, nodes int64) func() (horizon.Referee, error) {
	readReferee := cappedRefereeFlags(cmd, nodes)
	var switches []uci.Option
	cmd.Flags().Func("switch", "try another engine's option, as `NAME=VALUE`, as the cause of its blunders; may be repeated", func(text string) error {
		name, value, ok := strings.Cut(strings.TrimPrefix(text, "option."), "=")
		if !ok || strings.TrimSpace(name) == "" {
			return errors.New(`want an option and its value, such as "Null Move=false"`)
		}
		switches = append(switches, uci.Option{Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)})
		return nil
	})
	return func() (horizon.Referee, error) {
		referee, err := readReferee()
		referee.Switches = switches
		return referee, err
	}
}

// checkSwitches refuses --switch where no subject has options.
func checkSwitches(referee horizon.Referee, subjects ...player.Player) error {
	if len(referee.Switches) > 0 && !slices.ContainsFunc(subjects, player.Player.IsUCI) {
		return usagef("--switch sets an option of another engine; give one as the subject, such as --weights uci:ENGINE")
	}
	return nil
}

// drawFlags adds the flags that pick stored games at random.
func drawFlags(cmd *cobra.Command) func() horizon.Draw {
	readFilter := gameFlags(cmd)
	unseen := cmd.Flags().Bool("unseen", false, "leave out the games that a fit in this database can have seen")
	seed := sampleSeedFlag(cmd)
	return func() horizon.Draw { return horizon.Draw{Games: readFilter(), Unseen: *unseen, Seed: *seed} }
}

func sampleSeedFlag(cmd *cobra.Command) *uint64 {
	return cmd.Flags().Uint64("seed", 1, "the `N` that decides the sample")
}

// withCache is withDB, and has the database keep the referee's searches if it can be written.
func withCache(cmd *cobra.Command, path string, referee *horizon.Referee, use func(*store.DB) error) error {
	db, cannotWrite := store.Open(cmd.Context(), path, store.ReadWrite)
	if cannotWrite == nil {
		referee.Cache = db
		return errors.Join(use(db), db.Close())
	}
	return withDB(cmd, path, store.ReadOnly, func(db *store.DB) error {
		warnf(cmd, "verdicts will not be kept: %v", cannotWrite)
		return use(db)
	})
}
