package uci

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"

	"github.com/farsight/farsight/search"
)

func TestParametersAreAnnouncedOnlyIfAskedFor(t *testing.T) {
	if text := transcript(t, "uci"); strings.Contains(text, "futility") || strings.Contains(text, tunableOption) {
		t.Errorf("a GUI is told:\n%s", text)
	}
	var out strings.Builder
	testkit.Check(t, Serve(t.Context(), strings.NewReader("uci"), &out, Option{tunableOption, "true"}, Option{"futility_base", "111"}))
	if !strings.Contains(out.String(), "option name futility_base type spin default 111 min -100 max 500\n") ||
		strings.Count(out.String(), "type spin") < len(search.ParameterTable()) {
		t.Errorf("a tuner is told:\n%s", &out)
	}
}

func TestAParameterReachesTheSearch(t *testing.T) {
	var parameters search.Parameters
	testkit.Check(t, parameters.Set("reduction_base", 200))
	want := testkit.Must(search.New(search.Options{Parameters: parameters}).Search(t.Context(), board.NewGame(board.Start()), search.Request{Limit: search.Limit{Depth: 6}}))
	nodes := fmt.Sprintf(" nodes %d ", want.Nodes)
	got := transcript(t, "setoption name Reduction_Base value 200", "setoption name reduction_base value 999", "go depth 6")
	if !strings.Contains(got, nodes) || !strings.Contains(got, "want a whole number from -100 to 300") || strings.Contains(transcript(t, "go depth 6"), nodes) {
		t.Errorf("want%sand a complaint in\n%s", nodes, got)
	}
}

func TestTempoAndFactorsAreOptionsWhicheverWeightsComeLater(t *testing.T) {
	var out strings.Builder
	testkit.Check(t, Serve(t.Context(), strings.NewReader("uci"), &out, Option{tunableOption, "true"}, Option{"Factor.Material", "200"}, Option{"tempo.mg", "7"}))
	text := out.String()
	for _, line := range []string{"factor.material type spin default 200 min 0 max 400", "tempo.mg type spin default 7 ", "factor.all type spin default 100 "} {
		if !strings.Contains(text, "option name "+line) {
			t.Errorf("%q is missing from\n%s", line, text)
		}
	}
	s := defaultSettings()
	for _, option := range []Option{{"factor.material", "150"}, {"tempo.mg", "7"}, {"Weights", "material"}, {"factor.material", "200"}} {
		testkit.Check(t, s.set(option))
	}
	if w := s.engine.Weights; w.Term("material")[1].MG != 600 || w.Term("tempo")[0].MG != 7 || s.set(Option{"factor.all", "401"}) == nil {
		t.Errorf("the pieces are %v, and tempo is %v", w.Term("material"), w.Term("tempo"))
	}
}

func TestAClientListsNumbersAndSetsThemBetweenSearches(t *testing.T) {
	engine := testkit.NewFakeEngine(t, `uci)
		echo "option name Lmr Base type string default 0.75"
		echo "option name Book type string default none"
		echo "option name Margin type spin default 16 min -1 max 64"
		echo uciok ;;`)
	client := testkit.Must(Start(t.Context(), Config{Command: engine.Command()}))
	defer client.Close()
	if got, want := client.Numbers(), []Number{{"Lmr Base", false, 0.75, math.Inf(-1), math.Inf(1)}, {"Margin", true, 16, -1, 64}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	testkit.Check(t, client.SetOptions(t.Context(), Option{"margin", "3"}))
	if !strings.HasSuffix(engine.Heard(), "setoption name Margin value 3\nisready\n") {
		t.Errorf("the engine heard:\n%s", engine.Heard())
	}
	if err := client.SetOptions(t.Context(), Option{"Margin", "65"}); err == nil || !strings.Contains(err.Error(), "from -1 to 64") {
		t.Errorf("got %v", err)
	}
}
