package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/atomicfile"
)

func wantsJSON(cmd *cobra.Command) bool {
	wanted, _ := cmd.Flags().GetBool("json")
	return wanted
}

// report prints a command's result: as JSON under --json, and else by calling text.
func report(cmd *cobra.Command, result any, text func(w io.Writer)) error {
	return writeOutput(cmd, "", func(w io.Writer) error {
		if !wantsJSON(cmd) {
			text(w)
			return nil
		}
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(result)
	})
}

// writeOutput sends what write produces to a file, all of it or none, or to
// standard output if the path is "" or "-".
func writeOutput(cmd *cobra.Command, path string, write func(w io.Writer) error) error {
	if path != "" && path != "-" {
		return atomicfile.Write(path, write)
	}
	buffer := bufio.NewWriter(cmd.OutOrStdout())
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// notef prints a line of progress or a warning on standard error.
func notef(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintf(cmd.ErrOrStderr(), format+"\n", args...)
}

// jsonScore is how JSON shows a score for White: centipawns, or moves to mate
// (negative if Black mates), with null for the one that does not apply.
type jsonScore struct {
	Score *int `json:"score"`
	Mate  *int `json:"mate"`
}

func newJSONScore(forWhite eval.Score) jsonScore {
	switch {
	case forWhite == eval.NoScore:
		return jsonScore{}
	case forWhite.IsMate():
		return jsonScore{Mate: new(forWhite.MateMoves())}
	}
	return jsonScore{Score: new(int(forWhite))}
}
