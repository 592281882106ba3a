package terms_test

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/terms"
)

const ideas = `
[[term]]
name = "horses"
count = "our.knights"

[[term]]
name = "crowns"
count = "our.king"

[[term]]
name = "on_light"
count = "our.pawns & light"
`

func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	testkit.Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestACheckCountsInAPositionAndWarnsOfColours(t *testing.T) {
	p := testkit.Must(board.ParseFEN("1n2k3/8/8/8/8/5N2/PP6/1N2K3 w - - 0 1"))
	reporter := run.NewReporter(io.Discard)
	check := terms.Check{Path: writeFile(t, "ideas.toml", ideas), Position: &p}
	checked := testkit.Must(check.Run(run.WithReporter(t.Context(), reporter)))
	if want := map[string][2]int{"horses": {2, 1}, "crowns": {1, 1}, "on_light": {1, 0}}; !reflect.DeepEqual(checked.Counts, want) {
		t.Errorf("the counts are %v, want %v", checked.Counts, want)
	}
	if got, want := checked.Squares["horses"], [2][]string{{"b1", "f3"}, {"b8"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("the squares are %v, want %v", got, want)
	}
	if warnings := reporter.Warnings(); len(warnings) != 1 || !strings.HasPrefix(warnings[0], "on_light ") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestASurveyFindsWhatATermRepeats(t *testing.T) {
	const size = 400
	var lines strings.Builder
	random, differing := rand.New(rand.NewPCG(1, 2)), 0
	for range size {
		fen := openings.Random(random, 60).Game().Position().FEN()
		placement, _, _ := strings.Cut(fen, " ")
		if strings.Count(placement, "N") != strings.Count(placement, "n") {
			differing++
		}
		fmt.Fprintln(&lines, fen, "[0.5]")
	}
	source := dataset.Source{Files: []string{writeFile(t, "positions.txt", lines.String())}, Unfiltered: true}
	check := terms.Check{Path: writeFile(t, "ideas.toml", ideas), Data: &source, From: eval.Material()}
	checked := testkit.Must(check.Run(t.Context()))
	horses, crowns := checked.Terms[0].Use, checked.Terms[1].Use
	if checked.Positions != size || horses.Repeats != "material" || horses.Differs != float64(differing)/size {
		t.Errorf("in %d positions, of which %d differ, knights give %+v", checked.Positions, differing, horses)
	}
	if crowns.Occurs != 1 || crowns.Differs != 0 || crowns.Repeats != "" {
		t.Errorf("kings give %+v", crowns)
	}
}

func TestTheExplainedShareIsThatOfARegression(t *testing.T) {
	// The third column is twice the first plus the second, which are orthogonal and equally long.
	products := terms.NewProducts(3)
	products.Add([]terms.ColumnEntry{{Column: 0, N: 1}, {Column: 2, N: 2}}, 1, 0)
	products.Add([]terms.ColumnEntry{{Column: 1, N: 1}, {Column: 2, N: 1}}, 1, 0)
	sum := terms.Span{First: 2, Size: 1}
	for by, want := range map[terms.Span]float64{{First: 0, Size: 1}: 0.8, {First: 1, Size: 1}: 0.2, {First: 0, Size: 2}: 1} {
		if got := products.Explained(sum, by); math.Abs(got-want) > 1e-4 {
			t.Errorf("%+v explains %g, want %g", by, got, want)
		}
	}
}

func TestEmitTakesTheNamedTerms(t *testing.T) {
	path := writeFile(t, "ideas.toml", ideas)
	emitted := testkit.Must(terms.Emit(path, "c", []string{"crowns"}))
	if len(emitted.Terms) != 1 || !strings.Contains(emitted.Source, emitted.Terms[0].Function+"(") || strings.Contains(emitted.Source, "horses") {
		t.Errorf("got %+v", emitted)
	}
	if _, err := terms.Emit(path, "c", []string{"crown"}); err == nil || !strings.Contains(err.Error(), "crowns") {
		t.Errorf("a misspelt name gives %v", err)
	}
}
