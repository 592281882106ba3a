package pgn

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestWhichGamesAreChess960(t *testing.T) {
	const (
		array  = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR"
		puzzle = "r3k2r/p7/8/8/8/8/P7/R3K1R1" // or White's rook has left h1
	)
	for _, c := range []struct{ variant, board, rights, moves, want string }{
		{"Chess960", array, "KQkq", "1. e4", "HFhf"},
		{"", array, "KQkq", "1. e4", "HFhf"},
		{"Chess960", puzzle, "KQkq", "1. a3", "GAha"},
		{"fischerandom", puzzle, "KQkq", "1. a3", "GAha"},
		{"Fischer Random", puzzle, "KQkq", "1. a3", "GAha"},
		{"chess 960", puzzle, "Aha", "1. a3", "Qkq"},
		{"", puzzle, "Gkq", "1. a3", "Gha"},
		{"", puzzle, "KQkq", "1. O-O", "GAha"},
		{"", puzzle, "KQkq", "1. O-O-O", "Qkq"},
		{"From Position", puzzle, "KQkq", "1. a3", "Qkq"},
	} {
		text := fmt.Sprintf("[FEN \"%s w %s - 0 1\"]\n%s *", c.board, c.rights, c.moves)
		if c.variant != "" {
			text = fmt.Sprintf("[Variant %q]\n", c.variant) + text
		}
		if g := readOne(t, text); strings.Fields(g.Start.FEN())[2] != c.want || outline(g) != c.moves+" *" {
			t.Errorf("%s\nbegins in %s with %s, want %s", text, g.Start.FEN(), outline(g), c.want)
		}
	}
}

func TestChess960IsWrittenWithOneVariantTag(t *testing.T) {
	const moves = "1. O-O O-O-O 2. Rf2 *"
	for tag, want := range map[string]string{
		"":                          `[Variant "Chess960"]`,
		`[Variant "From Position"]`: `[Variant "Chess960"]`,
		`[Variant "fischerandom"]`:  `[Variant "fischerandom"]`,
	} {
		g := readOne(t, tag+`[FEN "rk6/p7/8/8/8/8/P7/6KR w Kq - 0 1"] `+moves)
		text := written(t, &g, nil)
		if strings.Count(text, "[Variant") != 1 || !strings.Contains(text, want) || !strings.Contains(text, " w Ha - 0 1") || !strings.Contains(text, moves) {
			t.Errorf("with %s:\n%s", tag, text)
		}
		if again := readOne(t, text); again.Start != g.Start || !reflect.DeepEqual(again.Moves, g.Moves) {
			t.Errorf("%s is read as %v", text, again)
		}
	}
}
