package spsa

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
)

func TestOnlyTheTunedValuesOfAFileChange(t *testing.T) {
	t.Chdir(t.TempDir())
	const file = "name, value\n# Pruning\nRazor_Depth, 2\n\n#tempo.eg, 3\ntempo.mg, 20\n# End\n"
	for out, want := range map[string]string{
		"./p.txt":   strings.Replace(file, "Depth, 2", "Depth, 4", 1),
		"other.txt": "razor_depth, 4\ntempo.mg, 20",
	} {
		testkit.Check(t, os.WriteFile("p.txt", []byte(file), 0o600))
		c := Config{Player: testkit.Must(player.Parse("material")), ParametersFile: "p.txt", Only: []string{"razor*"}, Out: out}
		testkit.Check(t, c.chooseParameters(t.Context()))
		testkit.Check(t, c.writeParameters([]player.Parameter{{Name: "razor_depth", Value: 4}}))
		if got := string(testkit.Must(os.ReadFile(out))); got != want {
			t.Errorf("%s holds %q", out, got)
		}
	}
}

func TestADraftReplacesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	draft := Lines(testkit.Must(Draft(t.Context(), testkit.Must(player.Parse("material")), "tempo.*")))
	testkit.Check(t, draft.WriteDraft("p.txt"))
	testkit.Check(t, draft.WriteDraft("p.txt"))                                             // the same again loses nothing
	const want = "tempo.mg, int, 0, -40, 40, 4, 0.002\ntempo.eg, int, 0, -40, 40, 4, 0.002" // OpenBench splits at each newline
	err := draft[:1].WriteDraft("p.txt")
	if got := string(testkit.Must(os.ReadFile("p.txt"))); got != want || err == nil || !strings.Contains(err.Error(), "p.txt exists") {
		t.Errorf("got %v, and the file holds %q", err, got)
	}
}

func TestAnInterruptedRunReplacesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	c := small(Games)
	c.Out, c.WeightsOut, c.Workers = "p.txt", "w.json", stopAfter(3, 1)
	testkit.Check(t, errors.Join(os.WriteFile(c.Out, []byte("mine"), 0o600), os.WriteFile(c.WeightsOut, []byte("mine"), 0o600)))
	_, _, err := runIn(t.Context(), t, ".", c)
	if got := string(testkit.Must(os.ReadFile(c.Out))) + string(testkit.Must(os.ReadFile(c.WeightsOut))); got != "minemine" || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, and the files hold %.40q", err, got)
	}
}

func TestWhatIsHeldOrCannotActKeepsItsValue(t *testing.T) {
	c, reporter := small(Games), run.NewReporter(io.Discard)
	c.Optimiser = Classic
	c.Parameters = []player.Parameter{
		{Name: "tempo.mg", Value: 100, Min: -300, Max: 600, Step: 100, Rate: 0.1},
		{Name: "time_moves", Value: 30, Min: 20, Max: 40, Step: 5, Rate: 0.5},
		{Name: "futility_base", Value: 75, Held: true},
	}
	got, _, err := runIn(run.WithReporter(t.Context(), reporter), t, t.TempDir(), c)
	testkit.Check(t, err)
	drifted := got.Paths[1].Values[2] != 30
	if len(got.Values) != 2 || got.Values["tempo.mg"] == 100 || got.Values["time_moves"] != 30 || !drifted || !strings.Contains(got.Player.String(), "futility_base=75") {
		t.Errorf("got %s by %+v", got.Player, got.Paths)
	}
	if told := reporter.Warnings(); len(told) != 1 || !strings.Contains(told[0], "only on a clock") {
		t.Errorf("the warnings are %q", told)
	}
}

func TestMoreParametersThanMemoryHoldsAreRefused(t *testing.T) {
	if err := checkMemory(1 << 30); err == nil || !strings.Contains(err.Error(), "fewer with --only") || checkMemory(100) != nil {
		t.Errorf("got %v", err)
	}
}
