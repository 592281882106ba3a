package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/transfer"
)

const defaultImportWarnings = 50

func importCommand() *cobra.Command {
	var dbPath string
	var job transfer.Import
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Store the games of PGN files in the database",
		Long: "Store the games of PGN or viriformat files, with their tags and engine scores. Files may be compressed with\n" +
			"gzip, zstd or bzip2, or be in a tar archive as OpenBench's are, and \"-\" is standard input. A bad game is\n" +
			"skipped, and a stored one is not added again. Importing again with --pov corrects the stored scores.",
		Example: "  farsight import games.pgn lichess.pgn.zst",
	}
	dbFlag(cmd, &dbPath)
	intFlag(cmd, &job.MaxWarnings, "warnings", defaultImportWarnings, 0, math.MaxInt32, "how many skipped games of each file to name")
	readView := viewFlag(cmd, "scores")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if job.View, err = readView(); err != nil {
			return err
		}
		if err := checkImportPaths(args); err != nil {
			return err
		}
		job.Paths, job.Stdin = args, cmd.InOrStdin()
		result, err := job.Run(cmd.Context(), dbPath)
		if err != nil && result.Empty() {
			return err
		}
		return errors.Join(err, printResult(cmd, result, result.Print))
	}
	return cmd
}

// checkImportPaths finds a misspelt name before any work is done.
func checkImportPaths(args []string) error {
	if len(args) == 0 {
		return usagef("name a PGN file, or - for standard input")
	}
	for _, path := range args {
		switch info, err := os.Stat(path); {
		case path == "-":
		case err != nil:
			return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		case info.IsDir():
			return fmt.Errorf("%s is a folder; name its files, as in %s", path, filepath.Join(path, "*.pgn"))
		}
	}
	return nil
}
