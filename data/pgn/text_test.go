package pgn

import (
	"errors"
	"io"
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

var tester = Signature{
	Comment: regexp.MustCompile(`Summary\.|Bad \(\w+\)\.`), WithMark: regexp.MustCompile(`really`), Variation: regexp.MustCompile(`^Mine$`),
}

// annotated writes a file again, with the same note on some plies of each game.
func annotated(t *testing.T, file string, plies ...int) string {
	var out strings.Builder
	for r := NewReader(strings.NewReader(file), "test"); ; {
		text, err := r.ReadText()
		text.RemoveNotes(tester)
		notes := map[int]Note{}
		for ply, p := range text.Game.Positions() {
			if slices.Contains(plies, ply) {
				notes[-1] = Note{Comment: "Summary."}
				note := Note{nil, "Bad {too}.", []Variation{{Moves: p.Moves()[:1], Comment: "Mine"}}}
				if !text.IsMarked(ply) {
					note.Glyphs, note.Comment = []Glyph{Blunder}, "Bad {really}."
				}
				notes[ply] = note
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
	flat := regexp.MustCompile(`\(\d\.+ (Na3|Nh3|[a-h][3-6]|N[a-h][3-6]|Ne\d) \{Mine\}\)`).ReplaceAllString(strings.Join(strings.Fields(got), " "), "(line)")
	for _, want := range []string{
		`[Odd "kept"] {Before} {Summary.} 1. e4!? $14 {mine (with brackets)} {Bad (too).} (line) (1. d4 {deep} (1. b4 b6)) 1... e5 $4 ; to the end {Bad (really).}`,
		`2. Nf3 $4 {Bad (really).} (line) 2... Nc6?? {Bad`, `[Event "Broken"] 1. e4 e4 0-1 [Event "B"] {Summary.} 1. d4 $4`, "* The end.",
	} {
		if !strings.Contains(flat, want) {
			t.Errorf("no %s in\n%s", want, flat)
		}
	}
	if again := annotated(t, got, 0, 1, 2, 3); squeeze(again) != squeeze(got) {
		t.Errorf("the same notes were added twice:\n%s", again)
	}
	if bare := annotated(t, got); squeeze(bare) != squeeze(file) {
		t.Errorf("without the notes it is\n%s", bare)
	}
}

func TestNotesAreRemovedAfterAnEditorHasSavedThem(t *testing.T) {
	for saved, want := range map[string]string{
		"e4?? {Hm. Bad\n(really). Yes.} (1. d4 {Mine}) 1... e5 *":           "e4 {Hm. Yes.} 1... e5 *",
		"e4? {Bad (too).} (1. d4 {Mine}) (1. c4 {Own} c5 {Mine}) 1... e5 *": "e4? (1. c4 {Own} c5 {Mine}) 1... e5 *",
		"e4 $4 {Own} (1. d4 {Mine}) 1... e5 *":                              "e4 $4 {Own} (1. d4 {Mine}) 1... e5 *",
		"e4 $4 ;own\n{Bad (really).} 1... e5 $4{Bad (really).}2. d4 *":      "e4 ;own 1... e5 2. d4 *",
	} {
		if got := annotated(t, "[Event \"A\"]\n\n1. "+saved); !strings.HasSuffix(squeeze(got), "1. "+want) {
			t.Errorf("%s became\n%s", saved, got)
		}
	}
}

func TestALongTextOverflowsInOrder(t *testing.T) {
	const game = "[Event \"A\"]\n\n1. e4 e5 *\n\n"
	filler := strings.Repeat("x", 2*maxKept+4*blockSize)
	file := game + "[Event \"B\"]\n\n1. d4 {" + filler + "} *\n\n" + filler + "\n\n" + game
	var out strings.Builder
	r := NewReader(strings.NewReader(file), "test")
	r.SetOverflow(&out)
	var moves []int
	for {
		text, err := r.ReadText()
		moves = append(moves, len(text.Game.Moves))
		if len(text.text) > 2*maxKept+maxText {
			t.Errorf("%d bytes were kept", len(text.text))
		}
		testkit.Check(t, text.Write(&out, nil))
		if err == io.EOF {
			break
		}
	}
	if out.String() != file || !slices.Equal(moves, []int{2, 0, 2, 0}) {
		t.Errorf("%d bytes became %d, with games of %v moves", len(file), out.Len(), moves)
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
