package positions_test

import (
	"encoding/hex"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/eval"
)

func write(t testing.TB, format positions.Format, examples []positions.Example) string {
	t.Helper()
	var out strings.Builder
	w, err := positions.NewWriter(&out, format)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range examples {
		if err := w.Write(e); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func example(t *testing.T, fen string, score eval.Score, result float64) []positions.Example {
	t.Helper()
	p, err := board.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return []positions.Example{{Position: p, Score: score, Result: result}}
}

func withoutScores(examples []positions.Example) []positions.Example {
	examples = slices.Clone(examples)
	for i := range examples {
		examples[i].Score = eval.NoScore
	}
	return examples
}

func TestEveryTextFormatGivesTheSameExamplesBack(t *testing.T) {
	games := randomGames(2, 10)
	games[5].Score, games[6].Score, games[7].Result = eval.Mate-3, -eval.Mate+4, 0.125
	for name, examples := range map[string][]positions.Example{
		"games":          games,
		"no scores":      withoutScores(games),
		"one level line": example(t, fill("$E"), 12, 1),
		"a drawn line":   example(t, fill("$E"), 1, 0.5),
	} {
		for _, format := range slices.DeleteFunc(positions.Formats(), positions.Format.IsBinary) {
			if format.NeedsScore() && examples[0].Score == eval.NoScore {
				continue // it refuses them
			}
			want := examples
			if format == positions.Brackets || format == positions.Semicolon || format == positions.Spaces {
				want = withoutScores(examples)
			}
			got := read(t, write(t, format, examples))
			if !slices.Equal(got.examples, want) || len(got.skipped) > 0 || !strings.HasPrefix(got.description, string(format)) {
				t.Errorf("%s in %s: read as %s: %.80s", name, format, got.description, got)
			}
		}
	}
}

func TestTextFormats(t *testing.T) {
	for format, want := range map[positions.Format]string{
		positions.Brackets:  "$B [0.0]\n",
		positions.EPD:       "$b c9 \"0-1\"; ce 650; fmvn 9; hmvc 0;\n",
		positions.Semicolon: "$B; 0.0\n",
		positions.Spaces:    "$B 0-1\n",
		positions.Pipes:     "$B | -650 | 0.0\n",
		positions.CSV:       "fen,white_score,white_result\n$B,-650,0.0\n",
		positions.TSV:       "fen\twhite_score\twhite_result\n$B\t-650\t0.0\n",
	} {
		if got := write(t, format, example(t, fill("$B"), -650, 0)); got != fill(want) {
			t.Errorf("%s: %q, want %q", format, got, fill(want))
		}
	}
}

// The records are what the marlinformat 0.1.0 and bulletformat 1.8.0 crates make
// of the same positions.
func TestBinaryRecordsMatchTheTrainersOwn(t *testing.T) {
	for _, c := range []struct {
		fen            string
		score          eval.Score
		result         float64
		marlin, bullet string
	}{
		{"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 25, 0.5,
			"ffff00000000ffff1642256100000000888888889ecaade94000010019000100",
			"ffff00000000ffff1342253100000000888888889bcaadb91900010404000000"},
		{"r3k2r/8/8/8/3pP3/8/8/R3K2R b Kq e3 0 300", -650, 0.0,
			"91000018000000915386e0bd00000000000000000000000094002c0176fd0000",
			"91000000180000915303b8bd0000000000000000000000008a02020404000000"},
		{"6k1/8/8/2Pp4/8/8/1K5Q/n7 w - d6 0 41", 31997, 1.0,
			"018200000c0000405904d8000000000000000000000000002b002900fd7c0200",
			"018200000c0000405904d800000000000000000000000000fd7c020906000000"},
		{"6k1/1b6/8/8/8/8/1K6/5R2 b - - 37 90", 80, 1.0,
			"200200000000024053da0000000000000000000000000000c0255a0050000200",
			"400200000000022025bd0000000000000000000000000000b0ff000609000000"},
	} {
		for format, want := range map[positions.Format]string{positions.Marlin: c.marlin, positions.Bullet: c.bullet} {
			if got := hex.EncodeToString([]byte(write(t, format, example(t, c.fen, c.score, c.result)))); got != want {
				t.Errorf("%s of %s:\n got %s\nwant %s", format, c.fen, got, want)
			}
		}
	}
}

func TestMarlinMarksTheRooksOfChess960(t *testing.T) {
	const occupied, pieces = 8, 3
	record := write(t, positions.Marlin, example(t, "1rk5/8/8/8/8/8/8/4K1RR w Gb -", 0, 1))
	// From a1 up, the low half of a byte first: king, castling rook, rook; Black's castling rook, king.
	if got := hex.EncodeToString([]byte(record[occupied:][:pieces])); got != "65e30d" {
		t.Errorf("the pieces are %s", got)
	}
}

func TestWriterRefusals(t *testing.T) {
	if _, err := positions.NewWriter(io.Discard, "xml"); err == nil || !strings.Contains(err.Error(), "bulletformat") {
		t.Errorf("an unknown format: %v", err)
	}
	w, _ := positions.NewWriter(io.Discard, positions.Bullet)
	for _, result := range []float64{positions.NoResult, 1.5, math.NaN()} {
		if w.Write(example(t, board.StartFEN, 0, result)[0]) == nil {
			t.Errorf("the result %v was written", result)
		}
	}
}

func TestEPDGivesMatesAsTheStandardDoes(t *testing.T) {
	for score, want := range map[eval.Score]string{1 - eval.Mate: " ce 32766;", eval.Mate - 2: " ce -32765;"} {
		if got := write(t, positions.EPD, example(t, fill("$B"), score, 0)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
