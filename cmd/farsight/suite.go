package main

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/command/suite"
	"github.com/farsight/farsight/internal/sys/textfile"
	"github.com/farsight/farsight/internal/view/progress"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

func init() { commands = append(commands, suiteCommand) }

const suiteNodes = 200_000

func suiteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suite FILE",
		Short: "Count the positions of an EPD test suite that a player solves",
		Long: fmt.Sprintf(`Search each position of an EPD file, and list those that were missed. A position is solved if the
move is one of its bm moves and none of its am moves. With no limit given, each gets %d nodes.
Each thread takes positions of its own.`, suiteNodes),
		Example: "  farsight suite wac.epd --time 1s\n  farsight suite wac.epd --weights uci:stockfish --depth 10",
		Args:    cobra.ExactArgs(1),
	}
	readPlayer := playerFlags(cmd, search.Limit{})
	moveTime := cmd.Flags().Duration("time", 0, "how long to search each position, such as 500ms or 10s")
	var threads int
	threadsFlag(cmd, &threads)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		spec, err := readPlayer()
		switch {
		case err != nil:
			return err
		case spec.TimeControl != (selfplay.TimeControl{}):
			return usagef("a suite has no clock; give --time, --nodes or --depth")
		case *moveTime > 0:
			spec.Limit.Time = *moveTime
		case cmd.Flags().Changed("time"):
			return usagef("--time is %v, want a positive time such as 500ms", *moveTime)
		}
		return runSuite(cmd, args[0], spec.OrLimit(search.Limit{Nodes: suiteNodes}, selfplay.TimeControl{}), threads)
	}
	return cmd
}

type suiteResult struct {
	Solved    int             `json:"solved"`
	Total     int             `json:"total"`
	Skipped   int             `json:"skipped"`
	Nodes     int64           `json:"nodes"`
	Seconds   float64         `json:"seconds"`
	Positions []suitePosition `json:"positions"`
}

type suitePosition struct {
	ID     string     `json:"id"`
	Line   int        `json:"line"`
	Solved bool       `json:"solved"`
	Move   board.Move `json:"move"`
	jsonScore
	Depth int   `json:"depth"`
	Nodes int64 `json:"nodes"`
}

// readSuite returns a file's problems, and warns of the first lines that are none.
func readSuite(cmd *cobra.Command, path string) ([]suite.Problem, int, error) {
	const mostWarnings = 10
	file, err := textfile.OpenBytes(path, cmd.InOrStdin())
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	problems, skipped, err := suite.Read(file, textfile.Name(path))
	for _, reason := range skipped[:min(len(skipped), mostWarnings)] {
		notef(cmd, "%v; line skipped", reason)
	}
	return problems, len(skipped), err
}

func runSuite(cmd *cobra.Command, path string, spec player.Spec, threads int) error {
	problems, skipped, err := readSuite(cmd, path)
	if err != nil {
		return err
	}
	result := suiteResult{Skipped: skipped}
	began, meter := time.Now(), progress.New(cmd.ErrOrStderr())
	attempts, runErr := suite.Run(cmd.Context(), problems, spec, threads, func(a suite.Attempt) {
		result.Total, result.Nodes = result.Total+1, result.Nodes+a.Nodes
		if a.Solved {
			result.Solved++
		}
		meter.Update(float64(result.Total)/float64(len(problems)), "solved %d of %d", result.Solved, result.Total)
	})
	meter.Close()
	if len(attempts) == 0 {
		return runErr
	}
	result.Seconds = time.Since(began).Seconds()
	for _, a := range attempts {
		result.Positions = append(result.Positions, suitePosition{a.ID, a.Line, a.Solved, a.Move, newJSONScore(a.Score), a.Depth, a.Nodes})
	}
	err = report(cmd, result, func(w io.Writer) {
		suite.WriteMisses(w, attempts)
		fmt.Fprintf(w, "Solved %d of %d with %s, in %.1f s\n", result.Solved, result.Total, spec.Label(), result.Seconds)
		if skipped > 0 {
			fmt.Fprintf(w, "Lines skipped: %d\n", skipped)
		}
	})
	return cmp.Or(runErr, err)
}
