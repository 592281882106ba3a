package pgn

import (
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
)

func movetext(t testing.TB, tree *Tree) string {
	_, moves, _ := strings.Cut(testkit.Must(tree.PGN()), "\n\n")
	return strings.Join(strings.Fields(moves), " ")
}

func read(t testing.TB, text string) *Tree {
	tree, _, err := ReadTree(text)
	testkit.Check(t, err)
	return tree
}

var samples = map[string]string{
	"1. e4 e5 1-0 {Black lost on time}":                        "1. e4 e5 {Black lost on time} 1-0",
	"1. e4 e5 {a} 1-0\n{b}\n\n[Event \"next\"]\n\n1. d4 {c} *": "1. e4 e5 {a b} 1-0",
	`[White "a ] (b)"]` + "\r\n\r\n{Before} 1.e4!? {a (b) ; c} (1.d4 $14 d5 ({or} 1...Nf6 2.c4) 2.c4) (1.c4) 1...e5 ; rest }\r\n2.Nf3+- 1-0": "{Before} 1. e4 $5 {a (b) ; c} (1. d4 $14 d5 ({or} 1... Nf6 2. c4) 2. c4) (1. c4) 1... e5 {rest )} 2. Nf3 {+-} 1-0",

	"1. e4 e5 (1... c5 2. -- d6 (2... e6) {threat}) (1... Ke7) 2. Nf3 ! = *": "1. e4 e5 {Ke7} (1... c5 {-- d6 ( 2... e6 ) threat}) 2. Nf3 $1 {=} *",
	"1. f3 e5 2. g4?? Qh4#0-1\n\n1. d4 {another game} *":                     "1. f3 e5 2. g4 $4 Qh4# 0-1",
	"e4\u00a0e5 {[%clk 0:01:00]} {two}\n\n[Event \"next\"]\n\n{not ours} *":  "1. e4 e5 {[%clk 0:01:00] two} *",

	`[FEN "4k3/1P6/8/8/8/8/8/4K2R b K - 0 9"] 9... Kd7 10. b8(N)+ (10. 0-0) *`: "9... Kd7 10. b8=N+ (10. O-O) *",
}

func TestNotesAreKept(t *testing.T) {
	for text, want := range samples {
		if got := movetext(t, read(t, text)); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestATrialMoveLeavesTheGameAsItIs(t *testing.T) {
	tree := read(t, "1. e4 e5 (1... c5 2. Nf3) 1-0")
	for _, c := range [][2]string{{"e4 c5", "1. e4 c5 2. Nf3"}, {"e4 c5 Nf3 d6", ""}, {"e4 c5 c3", ""}, {"e4 e5 f4", ""}, {"e4 e5 f4 d5", ""}, {"d4", ""}, {"e4", "1. e4 e5"}} {
		start, moves := board.Start(), read(t, "1. "+c[0]).Main.Moves()
		if got := start.LineSAN(tree.Follow(moves)); got != c[1] && (c[1] != "" || got != start.LineSAN(moves)) {
			t.Errorf("%s leads to %s", c[0], got)
		}
	}
	if got, want := movetext(t, tree), "1. e4 (1. d4) 1... e5 (1... c5 2. Nf3 (2. c3) 2... d6) (1... e5 2. f4 d5) 1-0"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestLinesArePromotedAndDeleted(t *testing.T) {
	const game = "1. e4 e5 (1... c5 2. Nf3 ({or} 2. c3 d5)) (1... e6) 2. f4 1-0"
	for _, c := range []struct {
		line string
		ply  int // to delete at, or 0 to promote
		want string
	}{
		{"e4 e5 f4", 0, "1. e4 e5 (1... c5 2. Nf3 ({or} 2. c3 d5)) (1... e6) 2. f4 1-0"},
		{"e4 c5 c3 d5", 0, "1. e4 c5 {or} (1... e5 2. f4 {1-0}) (1... e6) 2. c3 (2. Nf3) 2... d5 *"},
		{"e4 c5 c3 d5", 4, "1. e4 e5 (1... c5 2. Nf3 ({or} 2. c3)) (1... e6) 2. f4 1-0"},
		{"e4 c5 c3 d5", 3, "1. e4 e5 (1... c5 2. Nf3) (1... e6) 2. f4 1-0"},
		{"e4 c5 c3 d5", 2, "1. e4 e5 (1... e6) 2. f4 1-0"},
		{"e4 e5 f4", 2, "1. e4 c5 (1... e6) 2. Nf3 ({or} 2. c3 d5) *"},
		{"e4 e6", 1, "*"},
	} {
		tree, moves := read(t, game), read(t, "1. "+c.line).Main.Moves()
		if c.ply == 0 {
			tree.Promote(moves)
		} else {
			tree.Delete(moves, c.ply)
		}
		if got := movetext(t, tree); got != c.want {
			t.Errorf("%s at %d:\n got %s\nwant %s", c.line, c.ply, got, c.want)
		}
	}
}

// What is written must read back as itself, since the address holds it from move to move.
func FuzzRead(f *testing.F) {
	for text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if tree, _, err := ReadTree(text); err == nil {
			if once, twice := movetext(t, tree), movetext(t, read(t, testkit.Must(tree.PGN()))); once != twice {
				t.Errorf("%q became %q", once, twice)
			}
		}
	})
}
