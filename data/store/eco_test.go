package store

import (
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
)

func TestName(t *testing.T) {
	for line, want := range map[string]string{
		"e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 a3 h5": "B90 Sicilian Defense: Najdorf Variation",
		"d4 Nf6 c4 e6 Nc3 Bb4":                       "E20 Nimzo-Indian Defense",
		"c4 e6 Nc3 Nf6 d4 Bb4":                       "E20 Nimzo-Indian Defense",
		"Nf3 Nc6 e4 e5 Bb5":                          "C60 Ruy Lopez",
	} {
		g, early := board.NewGame(board.Start()), ecoLine{}
		for text := range strings.FieldsSeq(line) {
			m, err := g.Position().ParseMove(text)
			if err != nil {
				t.Fatal(err)
			}
			g.Play(m)
			early.Reach(g.Position())
		}
		if o := early.Opening(); o.Code+" "+o.Name != want {
			t.Errorf("%s is %v, want %s", line, o, want)
		}
	}
}
