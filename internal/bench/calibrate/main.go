// Calibrate turns games into the files of package calibration, and prints the tables
// that docs/results.md gives. scripts/calibrate plays the games and runs it.
//
//	calibrate wdl DATABASE OUT      fits to half of the games, and checks on the others
//	calibrate check DATABASE        checks the shipped model on all games
//	calibrate ladder STANDINGS OUT  reads what tournament --json printed
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/uci"
)

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "calibrate:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, w io.Writer) (err error) {
	var result any
	switch {
	case len(args) == 2 && args[0] == "check":
		games, _, err := loadGames(ctx, args[1])
		if err == nil {
			printCheck(w, uci.ShippedWDL(), games)
		}
		return err
	case len(args) == 3 && args[0] == "wdl":
		result, err = fitAndCheck(ctx, args[1], w)
	case len(args) == 3 && args[0] == "ladder":
		result, err = readLadder(args[1], w)
	default:
		err = errors.New("want wdl DATABASE OUT, check DATABASE or ladder STANDINGS OUT")
	}
	if err == nil {
		err = atomicfile.Guard(args[2], nil, args[1])
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(args[2], func(out io.Writer) error { return report.WriteJSON(out, result) })
}
