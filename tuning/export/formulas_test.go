package export_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/export"
)

func TestAnEnginesOwnTermsAreReadFittedAndPatched(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"own.toml": "[[term]]\nname = 'rook_rank'\ncount = 'our.rooks'\nby = 'rank'\nrange = [7, 8]",
		"profile.toml": `terms = "own.toml"
			keep = ["material"]
			array = [{name = "value", holds = "material"}, {name = "deep_rook", holds = "rook_rank"}]`,
	} {
		testkit.Check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	source := func(bonus string) export.File {
		return export.File{Path: "a.c", Content: []byte("int value[] = {100, 300, 300, 500, 900};\nint deep_rook[] = {" + bonus + "};\n")}
	}
	engine := func(p *board.Position, seventh, eighth int) (score float64) {
		for s := range board.Square(64) {
			placed := p.At(s)
			worth := []int{0, 100, 300, 300, 500, 900, 0}[placed.Kind()]
			if placed.Kind() == board.Rook {
				worth += map[int]int{6: seventh, 7: eighth}[s.Relative(placed.Color()).Rank()]
			}
			score += float64(worth * placed.Color().Sign())
		}
		return score
	}
	e := testkit.Must(export.Read(testkit.Must(export.LoadProfile(filepath.Join(folder, "profile.toml"))), source("10, 20")))
	scorer := e.Scorer()
	fitted, _, err := e.RefitWith(t.Context(), func(add func(*board.Position, tuning.Label) error) error {
		for _, p := range testkit.Played(15) {
			if got, want := scorer(&p), engine(&p, 10, 20); got != want {
				t.Fatalf("%s: %v, and %v in the engine", p.FEN(), got, want)
			}
			testkit.Check(t, add(&p, tuning.Label{Result: math.NaN(), Score: engine(&p, 45, 30), HasScore: true}))
		}
		return nil
	}, export.Refitting{Threads: 1})
	testkit.Check(t, err)
	if got := testkit.Must(fitted.Patch(source("10, 20"))).Files[0].Content; string(got) != string(source("45, 30").Content) {
		t.Errorf("patched to\n%s", got)
	}
	if w := testkit.Must(fitted.Weights()); w.Term("rook_rank")[0] != (eval.Weight{MG: 45, EG: 45}) {
		t.Errorf("as weights: %v", w.Term("rook_rank"))
	}

	testkit.Check(t, os.WriteFile(filepath.Join(folder, "own.toml"), []byte("[[term]]\nname = 'a'\ncount = 'our.rook'"), 0o600))
	if _, err := export.LoadProfile(filepath.Join(folder, "profile.toml")); err == nil || !strings.Contains(err.Error(), "own.toml:3:10") {
		t.Errorf("a faulty terms file: %v", err)
	}
}
