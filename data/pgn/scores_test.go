package pgn

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/eval"
)

const (
	mate = eval.Mate
	none = eval.NoScore
)

func TestBothConventionsAgreeOnOneGame(t *testing.T) {
	for name, want := range map[string][]eval.Score{
		"mover-scores.pgn": {-60, -75, 2 - mate, 1 - mate},
		"white-scores.pgn": {-60, -75, 2 - mate, none},
	} {
		if got := readOne(t, readFile(t, "testdata/"+name)).Scores; !slices.Equal(got, want) {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestScoreComments(t *testing.T) {
	// Each comment follows White's move and then Black's.
	for comment, want := range map[string][2]eval.Score{
		"+0.31/12 0.1s":                    {31, -31},
		"-1.15/9, 0.120s, tl=9.9s":         {-115, 115},
		"(Nf6) 0.29/21 13s":                {29, -29},
		"0,31/12 5":                        {31, -31},
		"+0.31 12/18 102 53000":            {31, -31},
		"(e2-e4 e7-e5)\n+1.40/4 0":         {140, -140},
		"+999.99/1 0s":                     {eval.MaxCentipawns, -eval.MaxCentipawns},
		"+M3/9 0.1s":                       {mate - 3, 3 - mate},
		"-M4/9 0.1s":                       {4 - mate, mate - 4},
		"+M3/9 0 (Qh5 g6)":                 {mate - 5, 5 - mate},
		"d=30, n=100, pv=a b, wv=-0.58,":   {-58, -58},
		"d=30, n=100, wv=M6, R50=49":       {mate - 11, mate - 6},
		"ev=0.00, d=1, n=0, wv=0.00,":      {none, none},
		"[%clk 0:03:00] [%eval\n-0.17]":    {-17, -17},
		"+9.00/3 [%eval 3]":                {300, 300},
		"[%eval .5,20]":                    {50, 50},
		"[%eval -31,20] [%emt 0:00:05]":    {-31, -31},
		"[%eval 0,0]":                      {none, none},
		"[%eval #2]":                       {mate - 5, mate - 4},
		"[%eval #-2,30]":                   {4 - mate, 5 - mate},
		"[%eval #0]":                       {mate - 1, 1 - mate},
		"[%eval 0.19/10]":                  {19, 19},
		"[%eval #-2/10]":                   {4 - mate, 5 - mate},
		"d=9, n=0, wv=-0.\n58,":            {-58, -58},
		"d=9, sd=1, w \nv=\n0.00,":         {0, 0},
		"ev=-7.\n09, d=27,":                {-709, -709},
		"-44/9 87ms":                       {-44, 44},
		"-44/9":                            {-44, 44},
		"0.3/12":                           {30, -30},
		"+0.00/1 0s":                       {none, none},
		"+0.00/2 0s":                       {0, 0},
		"+0.10/1 0s":                       {10, -10},
		"13:-0.31":                         {-31, -31},
		"Heron 2: 13:M-2":                  {4 - mate, 5 - mate},
		"#3":                               {none, none},
		"3.5/4 so far":                     {none, none},
		"12:30":                            {none, none},
		"[%eval NaN]":                      {none, none},
		"1/2 a point would do":             {none, none},
		"0.5 was enough, as in 1999/2000":  {none, none},
		"(0.32 → -0.51) Mistake. d4 best.": {none, none},
	} {
		g := readOne(t, "1. e4 {"+comment+"} (1. d4 {+7.00/1}) e5 {"+comment+"} *")
		if got := [2]eval.Score{g.Score(0), g.Score(1)}; got != want {
			t.Errorf("%q: got %d, want %d", comment, got, want)
		}
	}
}

func TestScoreWhenBlackStarts(t *testing.T) {
	g := readOne(t, `[FEN "4k3/8/8/8/8/8/r7/4K3 b - -"] 1... Kd7 {+5.00/9} 2. Kd1 {-5.10/9} *`)
	if !slices.Equal(g.Scores, []eval.Score{-500, -510}) {
		t.Errorf("got %d", g.Scores)
	}
}

func TestBookMovesAreTheOpening(t *testing.T) {
	if g := readOne(t, "1. e4 {book} e5 { book, mb=+0+0, } 2. Nf3 {0.00/1} Nc6 {book} *"); g.Opening != 2 {
		t.Errorf("got %d", g.Opening)
	}
}

func TestWhitesScoresInTheMoversForm(t *testing.T) {
	game := func(event, white, black string) string {
		moves := strings.NewReplacer("W", white, "B", black).Replace("Nf3 {W/9} Nf6 {B/9} Ng1 {W/9} Ng8 {B/9} ")
		return `[Event "` + event + `"] ` + strings.Repeat(moves, 3) + "*\n"
	}
	games, _, _ := readAll(game("GUI", "+2.00", "+2.10") + game("GUI", "+0.20", "+0.30") +
		game("GUI", "+2.00", "-2.20") + game("runner", "+0.20", "+0.40"))
	var got []eval.Score
	for _, g := range games {
		got = append(got, g.Score(1))
	}
	if want := []eval.Score{210, 30, 220, -40}; !slices.Equal(got, want) {
		t.Errorf("Black's first scores are %d, want %d", got, want)
	}
}

func TestSamplesOfOtherPrograms(t *testing.T) {
	var expected map[string]struct {
		Games []struct {
			Result, Ending string
			Board          string `json:"final_board"`
			Scores         []any  `json:"white_scores"`
		}
	}
	if err := json.Unmarshal([]byte(readFile(t, "testdata/scores/expected.json")), &expected); err != nil || len(expected) == 0 {
		t.Fatal(err)
	}
	for name, want := range expected {
		for _, lineEnd := range []string{"\n", " \r\n"} {
			games, skipped, err := readAll(strings.ReplaceAll(readFile(t, "testdata/scores/"+name), "\n", lineEnd))
			if len(games) != len(want.Games) || skipped != nil || err != nil {
				t.Fatalf("%s: %d games, skipped %q, %v", name, len(games), skipped, err)
			}
			for i, want := range want.Games {
				g := &games[i]
				if g.Result.String() != want.Result || want.Ending != "" && string(g.Ending) != want.Ending ||
					!strings.HasPrefix(g.Until(len(g.Moves)).Position().FEN(), want.Board) {
					t.Errorf("%s: game %d ends %v by %q", name, i+1, g.Result, g.Ending)
				}
				for ply, score := range want.Scores {
					if got := spelt(g.Score(ply)); got != fmt.Sprint(score) {
						t.Errorf("%s: game %d, ply %d: got %s, want %v", name, i+1, ply, got, score)
					}
				}
				if again := readOne(t, written(t, g, nil)); again.Ending != g.Ending || again.Opening != g.Opening || !slices.Equal(again.Scores, g.Scores) {
					t.Errorf("%s: game %d changed in being written", name, i+1)
				}
			}
		}
	}
}

// spelt gives a score as expected.json does.
func spelt(s eval.Score) string {
	switch {
	case s == none:
		return "<nil>"
	case s.IsMate():
		return fmt.Sprintf("mate%+d", s.MateMoves())
	}
	return fmt.Sprint(int(s))
}

func TestLoneFractionsAreProse(t *testing.T) {
	if g := readOne(t, "1. e4 {3.5/4} e5 2. Nf3 Nc6 {1/2} 3. Bb5 a6 4. Ba4 {Better was Bxc6: +0.30} *"); g.Scores != nil {
		t.Errorf("got %d", g.Scores)
	}
}

func TestZerosThatMarkNoSearch(t *testing.T) {
	g := readOne(t, "1. e4 {+0.00/1 0s} e5 {+0.00/1 0s} 2. Nf3 {+0.40/19 9s} Nc6 {+0.00/1 0s} *")
	if g.Opening != 2 || !slices.Equal(g.Scores, []eval.Score{none, none, 40, none}) {
		t.Errorf("an opening of %d, and %d", g.Opening, g.Scores)
	}
	if g = readOne(t, "1. e4 {+0.00/1 0s} e5 {+0.10/1 0s} *"); g.Opening != 0 || g.Score(0) != 0 {
		t.Errorf("a game at depth 1 has an opening of %d, and %d", g.Opening, g.Scores)
	}
}

// shuffle is a game of twelve plies in which each side always gives the same score.
func shuffle(black, whiteScore, blackScore string) string {
	moves := strings.NewReplacer("W", whiteScore, "B", blackScore).Replace("Nf3 {W/9 1s} Nf6 {B/9 1s} Ng1 {W/9 1s} Ng8 {B/9 1s} ")
	return `[Black "` + black + `"] ` + strings.Repeat(moves, 3) + "*\n"
}

func blacksScores(r *Reader) (scores []eval.Score) {
	for g, err := r.Read(); err == nil; g, err = r.Read() {
		scores = append(scores, g.Score(1))
	}
	return scores
}

func TestEachPlayerHasItsOwnView(t *testing.T) {
	// The level games come first. In the fourth the engines disagree about who leads.
	text := shuffle("Plover", "+0.20", "+0.30") + shuffle("Heron", "+0.20", "-0.30") + shuffle("Wren", "+0.20", "-0.30") +
		shuffle("Heron", "+1.10", "+1.10") + shuffle("Plover", "+2.00", "+2.10") + strings.Repeat(shuffle("Heron", "+2.00", "-2.10"), 5)
	r := NewReader(strings.NewReader(text), "f")
	if got, want := blacksScores(r), []eval.Score{30, 30, 30, -110, 210, 210, 210, 210, 210, 210}; !slices.Equal(got, want) {
		t.Errorf("got %d, want %d", got, want)
	}
	if s := r.Summary(); s.Moves != 120 || s.Dialects["cutechess"] != 120 || s.Assumed != 1 || !maps.Equal(s.ForWhite, map[string]int{"Plover": 2}) {
		t.Errorf("got %+v", s)
	}
}

func TestGivenView(t *testing.T) {
	for forWhite, want := range map[bool][]eval.Score{true: {30, 40, 50}, false: {-30, -40, 50}} {
		r := NewReader(strings.NewReader(shuffle("", "+0.20", "+0.30")+"1. e4 e5 {+0.40} * 1. e4 e5 {[%eval 0.5]} *"), "f")
		r.SetView(forWhite)
		if got := blacksScores(r); !slices.Equal(got, want) || r.Summary().Assumed != 0 {
			t.Errorf("for White %v: got %d, %+v", forWhite, got, r.Summary())
		}
	}
}

func TestALoneEngineThatGivesTheMoversScores(t *testing.T) {
	text := readFile(t, "testdata/scores/one-side-scores.pgn")
	if want, got := readOne(t, text), readOne(t, strings.NewReplacer(") +", ") -", "\n+", "\n-").Replace(text)); !slices.Equal(got.Scores, want.Scores) {
		t.Errorf("got %d, want %d", got.Scores, want.Scores)
	}
}
