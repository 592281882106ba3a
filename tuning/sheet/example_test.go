package sheet_test

import (
	"os"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/sheet"
)

func ExampleWritePieceValues() {
	sheet.WritePieceValues(os.Stdout, eval.Material())
	// Output:
	// piece   middlegame  endgame
	// pawn           100      100
	// knight         300      300
	// bishop         300      300
	// rook           500      500
	// queen          900      900
}
