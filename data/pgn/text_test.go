package pgn

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
)

// annotated writes a file again, with the same note on some plies of each game.
func annotated(t *testing.T, file string, plies ...int) string {
	var out strings.Builder
	for r := NewReader(strings.NewReader(file), "test"); ; {
		text, err := r.ReadText()
		notes := map[int]Note{}
		for ply, p := range text.Game.Positions() {
			if slices.Contains(plies, ply) {
				notes[-1] = Note{Comment: "Summary."}
				notes[ply] = Note{[]Glyph{Blunder}, "Bad {really}.", []Variation{{Moves: p.Moves()[:1]}}}
			}
		}
		testkit.Check(t, text.Write(&out, notes))
		if _, skipped := errors.AsType[*GameError](err); err != nil && !skipped {
			return out.String()
		}
	}
}

func TestTextKeepsTheGamesOwnWords(t *testing.T) {
	const file = `Some prose.

[Event "A"]
[Odd "kept"]

{Before} 1. e4!? $14 {mine (with brackets)} (1. d4 {deep} (1. b4 b6)) 1... e5 ; to the end
2. Nf3 Nc6?? 1-0

[Event "Broken"]

1. e4 e4 0-1

[Event "B"]

1. d4 d5 *
The end.
`
	if got := annotated(t, file); got != file {
		t.Errorf("without notes it became\n%s", got)
	}
	got := annotated(t, file, 0, 1, 2, 3)
	flat := regexp.MustCompile(`\(\d\.+ (Na3|Nh3|[a-h][3-6]|N[a-h][3-6]|Ne\d)\)`).ReplaceAllString(strings.Join(strings.Fields(got), " "), "(line)")
	for _, want := range []string{
		`[Odd "kept"] {Before} {Summary.} 1. e4!? $4 $14 {mine (with brackets)} {Bad (really).} (line) (1. d4 {deep} (1. b4 b6)) 1... e5 $4 ; to the end {Bad (really).}`,
		`2. Nf3 $4 {Bad (really).} (line) 2... Nc6?? {Bad`, `[Event "Broken"] 1. e4 e4 0-1 [Event "B"] {Summary.} 1. d4 $4`, "* The end.",
	} {
		if !strings.Contains(flat, want) {
			t.Errorf("no %s in\n%s", want, flat)
		}
	}
	if again := annotated(t, got, 0, 1, 2, 3); again != got {
		t.Errorf("the same notes were added twice:\n%s", again)
	}
}

func TestTextMendsWhatOtherProgramsCannotRead(t *testing.T) {
	got := annotated(t, "1.f2-f3 e5 2.g4 ♛h4#0-1")
	if !strings.HasPrefix(got, `[Event "?"]`) || !strings.HasSuffix(got, "\n1.f3 e5 2.g4 Qh4#\n0-1\n\n") {
		t.Errorf("got %q", got)
	}
}

func TestNotesChangeNoGameOfTheSamples(t *testing.T) {
	paths := testkit.Must(filepath.Glob("testdata/*/*.pgn"))
	paths = append(paths, testkit.Must(filepath.Glob("testdata/*.pgn"))...)
	moves := func(file string) (all [][]board.Move) {
		for r := NewReader(strings.NewReader(file), "test"); ; {
			g, err := r.Read()
			if _, skipped := errors.AsType[*GameError](err); err != nil && !skipped {
				return all
			}
			all = append(all, g.Moves)
		}
	}
	for _, path := range paths {
		file := string(testkit.Must(os.ReadFile(path)))
		if got := annotated(t, file, 0, 3, 4); !reflect.DeepEqual(moves(got), moves(file)) {
			t.Errorf("%s became\n%.2000s", path, got)
		}
	}
	if len(paths) < 10 {
		t.Errorf("only %d samples", len(paths))
	}
}

func TestNotesFollowAllThatBelongsToTheirMove(t *testing.T) {
	for after, want := range map[string]string{
		" {what?? $4} Qh4# 0-1": "g4 $4 {what?? $4} {Bad",
		" ?? -+ {c} Qh4# 0-1":   "g4 ?? -+ {c} {Bad",
		" ; oops":               "g4 $4 ; oops\n{Bad",
		" *":                    "g4 $4 {Bad",
	} {
		if got := annotated(t, "1. f3 e5 2. g4"+after, 2); !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
