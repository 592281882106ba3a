package report

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
)

func TestDrawingFromEitherSide(t *testing.T) {
	const hostile = `</title><script>"&`
	white := board.Start()
	// From the mover's side, each pawn starts on the second row and points up.
	for move, c := range map[string]struct {
		position  board.Position
		transform string
	}{"a4": {white, "translate(22.5 292.5) rotate(-90.0)"}, "a5": {white.Flip(), "translate(337.5 292.5) rotate(-90.0)"}} {
		m, _ := c.position.ParseMove(move)
		var text strings.Builder
		if err := WriteBoard(&text, &c.position, hostile, Arrow{m, Red, hostile}); err != nil {
			t.Fatal(err)
		}
		var drawing struct {
			Title  string     `xml:"title"`
			Desc   string     `xml:"desc"`
			Pieces []struct{} `xml:"svg"`
			Arrow  struct {
				Transform string `xml:"transform,attr"`
			} `xml:"path"`
		}
		if err := xml.Unmarshal([]byte(text.String()), &drawing); err != nil {
			t.Fatal(err)
		}
		if drawing.Title != hostile || len(drawing.Pieces) != 32 || drawing.Arrow.Transform != c.transform || !strings.Contains(drawing.Desc, "Burnett") {
			t.Errorf("%s: got %+v", move, drawing)
		}
	}
}
