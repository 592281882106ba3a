package boardsvg

import (
	"fmt"
	"io"
	"strings"

	"github.com/farsight/farsight/board"
)

// WritePiece draws one piece by itself, for a board that a page puts together.
func WritePiece(w io.Writer, piece board.Piece) error {
	// The library gives out its pieces only on a board. On a8, one needs no moving.
	squares, err := drawPlacement(piece.String()+"7/8/8/8/8/8/8/8", board.White)
	if err != nil {
		return err
	}
	_, nested, _ := strings.Cut(squares, "<svg")
	_, nested, _ = strings.Cut(nested, ">")
	shapes, _, _ := strings.Cut(nested, "</svg>")
	_, err = fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %[1]d"><desc>%s</desc>%s</svg>`, squareSize, Credit, shapes)
	return err
}
