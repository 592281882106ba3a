package export_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/export"
)

// sourceOf returns the weights as an engine's source.
func sourceOf(w *eval.Weights, target string) (export.File, export.Summary) {
	text, summary := write(testkit.Must(export.New(w, profile(target))), export.Style{Language: "c"})
	return export.File{Path: "a.c", Content: []byte(text)}, summary
}

func scores(checks []export.Check) (scores []int) {
	for _, c := range checks {
		scores = append(scores, c.Score)
	}
	return scores
}

func TestReadChangesNothingAndScoresAsTheEngineDoes(t *testing.T) {
	for target, engine := range engines {
		file, summary := sourceOf(tables(1), target)
		e := testkit.Must(export.Read(profile(target), file))
		if p := testkit.Must(e.Patch(file)); p.Diff != "" || !slices.Equal(scores(p.Checks), scores(summary.Checks)) {
			t.Errorf("%s: the checks are %v, want %v, and the patch changes\n%.600s", target, p.Checks, summary.Checks, p.Diff)
		}
		a, _ := arrays(e)
		for _, c := range summary.Checks {
			p := testkit.Must(board.ParseFEN(c.FEN))
			if got, want := e.Scorer()(&p)*e.Scale(), engine.score(a, &p); math.Abs(got-float64(want)) >= 1 {
				t.Errorf("%s: %s scores %g, and %d in the engine", target, c.FEN, got, want)
			}
		}
	}
}

func TestReadyProfilesGiveTheirWeightsBack(t *testing.T) {
	for _, target := range export.Targets() {
		file, want := sourceOf(eval.Default(), target)
		back := testkit.Must(testkit.Must(export.Read(profile(target), file)).Weights())
		if _, got := sourceOf(back, target); len(want.Checks) < 3 || !slices.Equal(scores(got.Checks), scores(want.Checks)) {
			t.Errorf("%s: the checks are %v, want %v", target, got.Checks, want.Checks)
		}
		for _, c := range want.Checks {
			p := testkit.Must(board.ParseFEN(c.FEN))
			if got := int(eval.Explain(back, &p).Score); (target == "pesto" || target == "packed") && got != c.Score {
				t.Errorf("%s: %s scores %d in Farsight, want %d", target, c.FEN, got, c.Score)
			}
		}
	}
}

func values(numbers string) export.File {
	return export.File{Path: "a.c", Content: []byte("int v[] = {" + numbers + "};")}
}

func TestReadFindsTheUnits(t *testing.T) {
	for numbers, knight := range map[string]int{"80, 320, 330, 500, 900": 320, "1000, 3250, 3300, 5000, 9000": 325, "1, 3, 3, 5, 9": 300} {
		e := testkit.Must(export.Read(profile(`array = [{name = "v", holds = "material"}]`), values(numbers)))
		if got := testkit.Must(e.Weights()).Values[term("material").Offset+1]; got != (eval.Weight{MG: knight, EG: knight}) {
			t.Errorf("%s: a knight is worth %v, want %d", numbers, got, knight)
		}
	}
}

func TestReadKeepsEntriesThatShouldBeAlike(t *testing.T) {
	file := values("100, 300, 300, 500, 900, -100, -305, -300, -500, -900")
	p := testkit.Must(testkit.Must(export.Read(profile(`array = [{name = "v", holds = ["material", "-material"]}]`), file)).Patch(file))
	if p.Diff != "" || len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "2 entries differ") {
		t.Errorf("got the warnings %q and\n%s", p.Warnings, p.Diff)
	}
}

func TestFollowingTiesTheColoursAgain(t *testing.T) {
	layout, file := profile(`array = [{name = "v", holds = ["material", "-material"]}]`), values("100, 300, 300, 500, 900, -100, -300, -300, -500, -900")
	from, to := testkit.Must(export.Read(layout, file)), testkit.Must(export.Read(layout, values("100, 340, 300, 500, 900, -100, -300, -300, -500, -960")))
	want := values("100, 320, 300, 500, 930, -100, -320, -300, -500, -930")
	if got := testkit.Must(testkit.Must(from.Following(to)).Patch(file)).Files[0].Content; string(got) != string(want.Content) {
		t.Errorf("got %s", got)
	}
	if _, err := from.Following(testkit.Must(export.New(eval.Material(), profile("pesto")))); err == nil {
		t.Error("it followed another profile")
	}
}
