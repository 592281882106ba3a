package report

import (
	"fmt"
	"html"
	"io"
	"math"
	"strings"

	"github.com/corentings/chess/v2"
	"github.com/corentings/chess/v2/image"

	"github.com/farsight/farsight/board"
)

// pieceCredit goes wherever the pieces are shown. Each drawing carries it too.
const pieceCredit = "Chess pieces by Colin M. L. Burnett, from https://commons.wikimedia.org/wiki/Category:SVG_chess_pieces, " +
	"unchanged, under CC BY-SA 3.0 (https://creativecommons.org/licenses/by-sa/3.0/)."

// ArrowColor is an arrow's colour.
type ArrowColor string

// These stay apart for the colour-blind.
const (
	Red    ArrowColor = "#d7301f"
	Blue   ArrowColor = "#0868ac"
	Purple ArrowColor = "#3f007d"
)

// Arrow shows a move. If it has a label, the key below the board explains it.
type Arrow struct {
	Move  board.Move
	Color ArrowColor
	Label string
}

// Sizes, in the units of the library that draws the board.
const (
	squareSize = 45
	boardSize  = 8 * squareSize
	keyHeight  = 20
	shaftWidth = 7.0
	headWidth  = 20.0
	headLength = 16.0
	tailGap    = 10.0 // keeps the piece in sight
)

// WriteBoard draws a position with the side to move at the bottom. The result serves
// as a file and inside HTML, and scales to any size.
func WriteBoard(w io.Writer, p *board.Position, title string, arrows ...Arrow) error {
	placement, _, _ := strings.Cut(p.FEN(), " ")
	squares, err := drawPlacement(placement, p.Turn())
	if err != nil {
		return err
	}
	var marks strings.Builder
	height := boardSize
	for _, a := range arrows {
		color := html.EscapeString(string(a.Color))
		drawArrow(&marks, a.Move, color, p.Turn())
		if a.Label != "" {
			height += keyHeight
			fmt.Fprintf(&marks, `<text x="6" y="%d" font-size="13"><tspan fill="%s">■</tspan> %s</text>`+"\n", height-4, color, html.EscapeString(a.Label))
		}
	}
	_, err = fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif">
<title>%s</title>
<desc>%s %s</desc>
<rect width="%[1]d" height="%[2]d" fill="white"/>
%[6]s%[7]s</svg>
`, boardSize, height, html.EscapeString(title), p.FEN(), pieceCredit, squares, marks.String())
	return err
}

// drawPlacement returns the elements of the squares and pieces.
func drawPlacement(placement string, nearSide board.Color) (string, error) {
	var pieces chess.Board
	if err := pieces.UnmarshalText([]byte(placement)); err != nil {
		return "", err
	}
	bottom := chess.White
	if nearSide == board.Black {
		bottom = chess.Black
	}
	var document strings.Builder
	if err := image.SVG(&document, &pieces, image.Perspective(bottom)); err != nil {
		return "", err
	}
	text := document.String()
	return text[strings.Index(text, "<rect"):strings.LastIndex(text, "</svg>")], nil
}

func centre(s board.Square, bottom board.Color) (x, y float64) {
	column, row := s.File(), 7-s.Rank()
	if bottom == board.Black {
		column, row = 7-column, 7-row
	}
	return (float64(column) + 0.5) * squareSize, (float64(row) + 0.5) * squareSize
}

// drawArrow draws an arrow along the x axis and turns it into place.
func drawArrow(w io.Writer, m board.Move, color string, bottom board.Color) {
	x, y := centre(m.From(), bottom)
	toX, toY := centre(m.To(), bottom)
	tip, degrees := math.Hypot(toX-x, toY-y), math.Atan2(toY-y, toX-x)*180/math.Pi
	fmt.Fprintf(w, `<path d="M%.1f %.1fH%.1fV%.1fL%.1f 0L%.1[3]f -%.1[4]fV-%.1[2]fH%.1[1]fZ" transform="translate(%.1[6]f %.1[7]f) rotate(%.1[8]f)" `+
		`fill="%[9]s" fill-opacity="0.8" stroke="white" stroke-width="0.8"/>`+"\n",
		tailGap, shaftWidth/2, tip-headLength, headWidth/2, tip, x, y, degrees, color)
}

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
	_, err = fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %[1]d"><desc>%s</desc>%s</svg>`, squareSize, pieceCredit, shapes)
	return err
}
