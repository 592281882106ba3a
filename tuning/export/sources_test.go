package export_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/export"
)

func sample(name string) export.File {
	return export.File{Path: name, Content: testkit.Must(os.ReadFile("testdata/sources/" + name))}
}

func profileOf(name string) *export.Profile {
	return profile(string(sample(strings.TrimSuffix(name, filepath.Ext(name)) + ".toml").Content))
}

// patched patches a sample, and makes sure that what was written is read back and stays.
func patched(t *testing.T, e *export.Export, layout *export.Profile, name string) (*export.Patched, string) {
	t.Helper()
	file := sample(name)
	p, err := e.Patch(file)
	if err != nil {
		t.Fatal(err)
	}
	if p.Diff == "" || len(p.Doubts) > 0 || len(p.Checks) != 5 {
		t.Errorf("%s: %d checks, the doubts %q, and the difference\n%.600s", name, len(p.Checks), p.Doubts, p.Diff)
	}
	for _, f := range []export.File{file, p.Files[0]} {
		again := testkit.Must(testkit.Must(export.Read(layout, f)).Patch(f))
		if same := slices.Equal(scores(again.Checks), scores(p.Checks)); again.Diff != "" || same != slices.Equal(f.Content, p.Files[0].Content) {
			t.Errorf("%s: read back, the checks are %v against %v, and a patch changes\n%.600s", name, again.Checks, p.Checks, again.Diff)
		}
	}
	return p, string(p.Files[0].Content)
}

// build compiles a source in a folder of its own, which it returns.
func build(t *testing.T, name, text, command string) string {
	t.Helper()
	dir := t.TempDir()
	testkit.Must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	execute(t, dir, command)
	return dir
}

func TestPatchedProgramsGiveTheCheckScores(t *testing.T) {
	teacher := testkit.Must(export.New(tables(2), nil)).Scorer()
	feed := taught(teacher)
	for name, command := range map[string]string{
		"one-for-many.go": "go build -o main one-for-many.go", "one-phase.go": "go build -o main one-phase.go",
		"phase-from-values.c": "gcc -o main phase-from-values.c",
	} {
		layout := profileOf(name)
		read := testkit.Must(export.Read(layout, sample(name)))
		refitted, result, err := read.RefitWith(t.Context(), feed, export.Refitting{Options: tuning.Options{K: 0.5, Ridge: 1, KeepScale: true}, Threads: 1})
		if err != nil || result.TrainLoss >= result.StartLoss {
			t.Fatalf("%s: %+v, %v", name, result, err)
		}
		for _, e := range []*export.Export{testkit.Must(export.New(tables(1), layout)), refitted} {
			p, text := patched(t, e, layout, name)
			dir := build(t, name, text, command)
			for _, c := range p.Checks {
				if got := strings.Fields(execute(t, dir, "./main "+c.FEN)); got[len(got)-1] != fmt.Sprint(c.Score) {
					t.Errorf("%s: %s gives %v, and its check says %d", name, c.FEN, got, c.Score)
				}
			}
			if name == "phase-from-values.c" && !strings.Contains(text, "410, 430, 620, 1280, 0") {
				t.Errorf("the values that make up the phase have changed:\n%.600s", p.Diff)
			}
		}
	}
}

func TestTiedWeightsGetTheirMean(t *testing.T) {
	w := eval.Material()
	w.Values[term("psqt").Offset+1*64+56] = eval.Weight{MG: 30, EG: 40}  // a knight on a8
	w.Values[term("psqt").Offset+5*64+56] = eval.Weight{MG: 99, EG: 140} // and a king
	if a, _ := arrays(testkit.Must(export.New(w, profileOf("one-for-many.go")))); a["centre"][0] != (30+40+140)/7 || a["shelter"][0] != 99 {
		t.Errorf("a8 has %d and %d", a["centre"][0], a["shelter"][0])
	}
}

// Each source gets a main function that prints some of its entries, as its compiler reads them.
func TestPatchedTablesCompileToTheWeights(t *testing.T) {
	w := tables(1)
	for i, v := range w.Values { // so that no mean is rounded
		w.Values[i] = eval.Weight{MG: 4 * (v.MG / 4), EG: 4 * (v.EG / 4)}
	}
	at := func(kind board.Kind, s int) eval.Weight {
		return w.Values[term("psqt").Offset+64*int(kind-board.Pawn)+s]
	}
	whole := func(kind board.Kind, s int) int { return (at(kind, s).MG + at(kind, s).EG) / 2 }
	corner := func(kind board.Kind) int { return (whole(kind, 56) + whole(kind, 63)) / 2 }
	const nested = `
		#include <stdio.h>
		int main() { printf("%d %d %d %d", VALUE[KNIGHT][EARLY], VALUE[KNIGHT][LATE], PSQT[KING][MG][0], PSQT[KNIGHT][EG][63]); }`
	for _, c := range []struct {
		name, profile, main, command string
		want                         []int
		keeps                        []string
	}{
		{"nested-keys.h", "nested-keys", nested, "gcc -o main -x c nested-keys.h", []int{300, 268, at(board.King, 56).MG, at(board.Knight, 7).EG}, nil},
		{"nested-keys.h", "nested-keys-whole", nested, "gcc -o main -x c nested-keys.h", []int{300, 268, at(board.King, 56).MG, at(board.Knight, 7).EG}, nil},
		{
			"call-argument.cc", "call-argument", `
			#include <cstdio>
			Table build(Piece, const std::array<int, 32>& half) { return half; }
			void install(Piece, const std::array<int, 32>& half) { printf("%d %d %d %d", KNIGHT.at[0], BISHOP.at[0], ROOK.at[0], half[0]); }
			int main() { init(); }`, "g++ -o main call-argument.cc",
			[]int{corner(board.Knight), corner(board.Bishop), corner(board.Rook), corner(board.Queen)}, []string{"build(Bishop, {", "}, 100);", "install(Queen, {"},
		},
		{
			"repeat-rows.rs", "repeat-rows", `fn main() { print!("{} {} {} {}", KING[0][1].0, KING[1][7].1, QUEEN_MG[63], QUEEN_EG[0]); }`, "rustc -o main repeat-rows.rs",
			[]int{at(board.King, 57).MG, at(board.King, 55).EG, at(board.Queen, 7).MG, at(board.Queen, 56).EG}, []string{"= [\n    [S(0, 0); 8],", "[S(0, 0); 8],\n];"},
		},
		{
			"short-literal.go", "short-literal", `func main() { fmt.Print(king[63], queen[0], queen[63], pawn[48], pawn[56]) }`, "go build -o main short-literal.go",
			[]int{whole(board.King, 63), whole(board.Queen, 0), whole(board.Queen, 63), whole(board.Pawn, 48), 0}, []string{"900}"},
		},
	} {
		layout := profile("scale = 1\n" + profileOf(c.profile).String())
		_, text := patched(t, testkit.Must(export.New(w, layout)), layout, c.name)
		program := strings.Replace(text, "package engine", "package main\nimport \"fmt\"", 1) + c.main
		if got, want := execute(t, build(t, c.name, program, c.command), "./main"), strings.Trim(fmt.Sprint(c.want), "[]"); got != want {
			t.Errorf("%s prints %s, want %s", c.profile, got, want)
		}
		for _, kept := range c.keeps {
			if !strings.Contains(text, kept) {
				t.Errorf("%s lacks %q:\n%s", c.name, kept, text)
			}
		}
	}
}

func TestProfilesThatSayTooLittle(t *testing.T) {
	for _, c := range []struct{ name, without, with, want string }{
		{"nested-keys.h", `["EARLY", "LATE"]`, "[]", "has the keys EARLY and LATE on line 11"},
		{"phase-from-values.c", "phase_range", "#", "give the limits of that sum as `phase_range`"},
		{"one-for-many.go", `"psqt[king].mg" },`, `"psqt[king].mg" }]` + "\nunwritten = ['tempo'", "no position can be checked"},
	} {
		layout := profile(strings.Replace(profileOf(c.name).String(), c.without, c.with, 1))
		p, err := testkit.Must(export.New(tables(1), layout)).Patch(sample(c.name))
		if got := fmt.Sprint(err); err == nil && !strings.Contains(fmt.Sprint(p.Warnings), c.want) || err != nil && !strings.Contains(got, c.want) {
			t.Errorf("%s: got %v and %+v, want %q", c.name, err, p, c.want)
		}
	}
}

func TestKeptValuesLeaveTheDifferenceToTheTables(t *testing.T) {
	text := profile("pesto").String()
	file, _ := sourceOf(eval.Material(), text)
	_, want := sourceOf(tables(1), text)
	layout := profile("keep = ['material.eg']\nscale = 1\n" + text)
	p := testkit.Must(testkit.Must(export.New(tables(1), layout)).Patch(file))
	a, checks := arrays(testkit.Must(export.Read(profile(text), p.Files[0])))
	if a["eg_value"][1] != 300 || !slices.Equal(scores(checks), scores(want.Checks)) {
		t.Errorf("the values are %v, and the checks %v, want %v", a["eg_value"], checks, want.Checks)
	}
}

func TestPestoTablesTakePlainPointers(t *testing.T) {
	for language, compiler := range map[string]string{"c": "gcc -x c", "cpp": "g++ -x c++"} {
		text, _ := write(testkit.Must(export.New(tables(1), profile("pesto"))), export.Style{Language: language})
		build(t, "a.h", text+map[string]string{"cpp": "using namespace weights;\n"}[language]+"int* tables[] = {mg_pawn_table};\n", compiler+" -Werror -fsyntax-only a.h")
	}
}
