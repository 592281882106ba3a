package machine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/eval/formula/machine"
	"github.com/farsight/farsight/internal/testkit"
)

// Each answer was worked out from the diagram, for White and for Black.
//
//	8  . . . . k . . r
//	7  . . . . . . . p
//	6  . . n . . . . .
//	5  . B . . . . . .
//	4  . . . . P . . .
//	3  . . . . . . . .
//	2  P . . . . . . .
//	1  R . . . K . . .
const fen = "4k2r/7p/2n5/1B6/4P3/8/P7/R3K3 b Qk -"

func TestEachWordMeansWhatTheGuideSays(t *testing.T) {
	p := testkit.Must(board.ParseFEN(fen))
	for text, want := range map[string]string{
		"our.pieces":                              "a1 b5 / c6 h8",
		"our.pinned":                              " / c6",
		"our.men & rank2":                         "a2 / h7",
		"our.men & their.half":                    "b5 / ",
		"our.men & light":                         "a2 b5 e4 / c6 e8 h7",
		"our.men & colour(e1)":                    "a1 e1 / c6 e8 h7",
		"our.men & rim & queenside":               "a1 a2 / ",
		"forward(our.pawns) | forward(rank8)":     "a3 e5 / h6",
		"backward(their.pawns)":                   "h6 / a3 e5",
		"behind(our.pawns)":                       "a1 e1 e2 e3 / h8",
		"ahead(our.knights)":                      " / c1 c2 c3 c4 c5",
		"west(our.rooks) | east(our.king)":        "f1 / f8 g8",
		"beside(our.pawns)":                       "b2 d4 f4 / g7",
		"files(their.king) & ranks(our.minors)":   "e5 / e6",
		"around(our.rooks)":                       "a2 b1 b2 / g7 g8 h7",
		"leaps(our.rooks)":                        "b3 c2 / f7 g6",
		"attacks(our.rooks)":                      "a2 b1 c1 d1 e1 / e8 f8 g8 h7",
		"attacks(our.knights) & rank4":            " / a5 e5",
		"attacks(our.bishops, their.men) & rank8": "e8 / ",
		"attacks(our.pawns & centre)":             "d5 f5 / ",
		"twice(our.men)":                          "d1 e2 f1 / d8 e7 f8",
		"attackers(our.minors)":                   " / b5",
		"diagonals(their.king) & queenside":       "c6 d7 / a5 b4 c3 d2",
		"lines(our.king) & fileE":                 "e2 e3 e4 / e4 e5 e6 e7",
		"theirs(our.passed & rank2)":              "h7 / a2",
	} {
		run, values := machine.NewSets([]*formula.Node{testkit.Must(formula.ParseExpression(text))})
		run(&p)
		var sides []string
		for _, set := range values[0] {
			var names []string
			for ; set != 0; set &= set - 1 {
				names = append(names, set.First().String())
			}
			sides = append(sides, strings.Join(slices.Sorted(slices.Values(names)), " "))
		}
		if got := strings.Join(sides, " / "); got != want {
			t.Errorf("%s is %q, want %q", text, got, want)
		}
	}
	for text, want := range map[string][2]int{
		"distance(our.king, their.pawns)":         {6, 4},
		"distance(our.king, our.queens)":          {0, 0},
		"rank(our.pawns) * 10 + file(our.pieces)": {21, 23},
		"rank(their.pawns)":                       {7, 5},
		"phase - abs(-2) + min(1, 5) * max(2, 3)": {7, 7},
		"our.to_move + 2*our.castles_long":        {2, 1},
		"their.castles_short || our.queens":       {1, 0},
		"count(our.pawns) > 1 && !our.knights":    {1, 0},
	} {
		rule := testkit.Must(formula.Compile(formula.Definition{Name: "a", Count: text}))
		if got := machine.New([]*formula.Rule{rule}, nil, nil).Counts(&p)[0]; got != want {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

// A fresh machine has kept nothing from an earlier position, and shares no step with another rule.
func TestSharedAndSkippedStepsChangeNoCount(t *testing.T) {
	var rules []*formula.Rule
	var weights []int64
	for i, d := range []formula.Definition{
		{Count: "our.passed & ^files(their.king) &^ rank2 & kingside & their.half & around(our.king) &^ dark"},
		{Count: "their.passed & files(our.king)", When: "our.to_move"},
		{Count: "attacks(their.pawns | their.king) & our.men"},
		{Count: "attacks(our.pawns & light) & attacks(their.rooks, our.pawns)"},
		{Count: "our.pawns", When: "our.castles_short"},
		{Count: "lines(our.king) & our.pawns"},
		{Each: "our.passed", Count: "distance(it, their.king) - theirs(rank(it))"},
	} {
		d.Name = "a"
		rules, weights = append(rules, testkit.Must(formula.Compile(d))), append(weights, 1<<(8*i))
	}
	together := machine.New(rules, weights, nil)
	for _, p := range testkit.Played(2) {
		var want int64
		for i := range rules {
			n := machine.New(rules[i:i+1], nil, nil).Counts(&p)[0]
			want += weights[i] * int64(n[board.White]-n[board.Black])
		}
		if got := together.Sum(&p); got != want {
			t.Fatalf("%s: %x, want %x", p.FEN(), got, want)
		}
	}
}
