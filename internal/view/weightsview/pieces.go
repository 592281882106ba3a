package weightsview

import (
	"fmt"
	"io"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/view/texttable"
)

// WritePieceValues prints what each piece is worth, and an empty line.
func WritePieceValues(w io.Writer, weights *eval.Weights) {
	table := texttable.New("<piece", "middlegame", "endgame")
	for i, value := range weights.Term("material") {
		table.Add(board.Pawn+board.Kind(i), value.MG, value.EG)
	}
	table.Write(w, "")
	fmt.Fprintln(w)
}
