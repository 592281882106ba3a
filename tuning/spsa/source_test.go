package spsa

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/tuning/numbers"
	"github.com/farsight/farsight/uci"
)

const searchSource = `const int PieceValue = %d; // the weaker for being small
const int NullReduction = 3;
const int Killers = 64; int killers[Killers];
int prune(int depth) { return depth > NullReduction ? PieceValue : 0; }
`

// withSource returns a run on a source whose build turns a constant into the size of the
// engine's evaluation. The rest of the build is a script, which sees that constant as $v.
func withSource(t *testing.T, value int, script string) Config {
	testkit.Program(t, "sh")
	t.Setenv("TMPDIR", t.TempDir())
	folder := t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(folder, "search.c"), fmt.Appendf(nil, searchSource, value), 0o644))
	c := small(Games)
	c.Parameters, c.Only = nil, []string{"PieceValue"}
	c.Player = player.Player{Engine: uci.Config{Command: []string{testkit.Must(os.Executable()), "built"}}, Limit: search.Limit{Nodes: 100}, HashMB: 1}
	c.Source = &Source{Folder: folder, Patch: []string{"search.c"},
		Build: player.BuildCommand(`TOKEN=hunter2; v=$(sed -n 's/.*PieceValue = \([0-9]*\).*/\1/p' search.c); echo $v > built; ` + script)}
	return c
}

// serveBuilt is the engine of withSource.
func serveBuilt() error {
	value, err := os.ReadFile("built")
	if err != nil {
		return err
	}
	options := []uci.Option{{Name: "Tunable", Value: "true"}, {Name: "factor.material", Value: strings.TrimSpace(string(value))}}
	return uci.Serve(context.Background(), os.Stdin, os.Stdout, options...)
}

func TestABuildThatHangsEndsWithTheTime(t *testing.T) {
	c := withSource(t, 10, "sleep 1000")
	c.DB = testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "run.db"), store.Create))
	defer c.DB.Close()
	c.Time = 100 * time.Millisecond
	_, err := Run(t.Context(), c)
	if _, isBuild := errors.AsType[*player.BuildError](err); !isBuild {
		t.Errorf("got %v", err)
	}
}

func TestAConstantIsTunedProvedAndWrittenBack(t *testing.T) {
	testkit.Long(t)
	c := withSource(t, 10, "")
	c.Games, c.ProofGames = 72, new(30)
	path, folder := filepath.Join(c.Source.Folder, "search.c"), t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop, stopped := filepath.Join(t.TempDir(), "stop"), filepath.Join(t.TempDir(), "stopped")
	c.Source.Build += player.BuildCommand(fmt.Sprintf("printf . >> %s; test $(wc -c < %[1]s) != 8 || { touch %s; sleep 1000; }", stop, stopped))
	go func() {
		testkit.Eventually(t, "the eighth build", func() bool { return len(testkit.Must(filepath.Glob(stopped))) > 0 })
		cancel()
	}()
	first, earlier, err := runIn(ctx, t, folder, c)
	if !errors.Is(err, context.Canceled) || len(earlier) == 0 || len(first.Written) > 0 || string(testkit.Must(os.ReadFile(path))) != fmt.Sprintf(searchSource, 10) {
		t.Fatalf("an interrupted run: %v, with %d steps", err, len(earlier))
	}

	result, steps, err := runIn(t.Context(), t, folder, c)
	testkit.Check(t, err)
	tuned := int(result.Values["PieceValue"])
	if result.Run != first.Run || !slices.Equal(steps[:len(earlier)], earlier) || result.Pairs != 36 || result.Steps != 12 {
		t.Errorf("run %d has %d pairs in the steps %v, after %v", result.Run, result.Pairs, steps, earlier)
	}
	if result.Proof == nil || !result.Proof.Kept || tuned < 15 || string(testkit.Must(os.ReadFile(path))) != fmt.Sprintf(searchSource, tuned) {
		t.Fatalf("the value is %d, after %+v", tuned, result.Proof)
	}
	if string(testkit.Must(os.ReadFile(result.Backups[0]))) != fmt.Sprintf(searchSource, 10) {
		t.Error("the old file is not kept")
	}
	testkit.Shows(t, result.Print, "The steps had 72 games", "search.c is patched")
	if strings.Contains(string(testkit.Must(os.ReadFile(filepath.Join(folder, "t.db")))), "hunter2") {
		t.Error("the build command is stored")
	}
	if left := testkit.Must(os.ReadDir(os.TempDir())); len(left) > 0 {
		t.Errorf("%v stay", left)
	}
}

func TestValuesThatBreakTheEngineLose(t *testing.T) {
	for name, script := range map[string]string{"the build": "test $v -le 100", "the engine": "test $v -le 100 || rm built"} {
		c := withSource(t, 100, script)
		c.Games = 6
		var said strings.Builder
		result, steps, err := runIn(run.WithReporter(t.Context(), run.NewReporter(&said)), t, t.TempDir(), c)
		testkit.Check(t, err)
		if math.Abs(steps[0].Result) != 6 || result.Values["PieceValue"] >= 100 || !strings.Contains(said.String(), "step 1 counts as lost") {
			t.Errorf("%s: %v after %+v:\n%s", name, result.Values, steps, &said)
		}
		testkit.Shows(t, result.Print, "unproved", "Your source is unchanged", "-const int PieceValue = 100;")
	}
	c := withSource(t, 100, "test $v = 100")
	c.Games = 1000
	if _, _, err := runIn(t.Context(), t, t.TempDir(), c); err == nil || !strings.Contains(err.Error(), "fails in most steps") {
		t.Errorf("got %v", err)
	}
}

func TestABuildThatIgnoresThePatchIsNoticed(t *testing.T) {
	c := withSource(t, 100, "echo 100 > built")
	c.Games = 2
	var said strings.Builder
	_, _, err := runIn(run.WithReporter(t.Context(), run.NewReporter(&said)), t, t.TempDir(), c)
	if err != nil || !strings.Contains(said.String(), "other values change no search") {
		t.Errorf("%v:\n%s", err, &said)
	}
}

func TestConstantsGetRangesThatSuitThem(t *testing.T) {
	for _, c := range []struct {
		number   numbers.Number
		min, max float64
	}{
		{numbers.Number{Name: "HistoryLimit", Value: 4000}, 400, 32767},
		{numbers.Number{Name: "Contempt", Value: -20}, -200, -2},
		{numbers.Number{Name: "RazorMargin", Value: 0}, 0, 600},
		{numbers.Number{Name: "RazorDepth", Value: 3}, 1, 10},
		{numbers.Number{Name: "LmrBase", Value: 0.8, Decimals: 2}, 0.08, 8},
	} {
		c.number.Min, c.number.Max = math.MinInt16, math.MaxInt16
		p, s := draftConstant(c.number)
		scaled := s.apply(p)
		if p.Min != c.min || p.Max != c.max || !(scaled.Step > 0 && scaled.Min <= scaled.Value && scaled.Value < scaled.Max) || c.number.Round(s.from(scaled.Value)) != p.Value {
			t.Errorf("%+v, and for the tuner %+v", p, scaled)
		}
	}
	source := withSource(t, 100, "").Source
	if _, err := source.Draft("Killers"); err == nil || !strings.Contains(err.Error(), "search.c:3: \"Killers\" is structure (size)") {
		t.Errorf("the size of a table gives %v", err)
	}
	if lines := testkit.Must(source.Draft("Null*")); len(lines) != 1 || lines[0].String() != "NullReduction, int, 3, 1, 10, 1, 0.002" {
		t.Errorf("a threshold gives %v", lines)
	}
}

// leftOfFarOff tunes four made-up margins that are three to eight times off, at a cost of 100
// Elo, by steps of so many pairs. It returns the mean share of that cost which is left.
func leftOfFarOff(pairs, pairsEach, seeds int) (share float64) {
	const eloPerWin, noise, costEach = 174, 1.15, 25
	starts, peaks := []float64{15, 900, 40, 300}, []float64{120, 300, 200, 50}
	loss := func(i int, value float64) float64 {
		return costEach * math.Pow(math.Log(value/peaks[i])/math.Log(starts[i]/peaks[i]), 2)
	}
	var parameters []player.Parameter
	var scales []scale
	for _, start := range starts {
		p, s := draftConstant(numbers.Number{Value: start, Max: math.MaxInt32})
		parameters, scales = append(parameters, s.apply(p)), append(scales, s)
	}
	for seed := range uint64(seeds) {
		t, random := newTuner(parameters, Model, seed, true), rand.New(rand.NewPCG(seed, 1))
		for step := 0; t.steps < pairs; {
			var trials []trial
			for end := step + batchRoundSize(step, 2); step < end; step++ {
				elo := 0.0
				for i, p := range t.probes(step) {
					elo += loss(i, scales[i].from(p.valueOf(1))) - loss(i, scales[i].from(p.valueOf(0)))
				}
				n := float64(pairsEach)
				trials = append(trials, trial{step, n*2*math.Tanh(elo/(2*eloPerWin)) + math.Sqrt(n)*noise*random.NormFloat64(), pairsEach})
			}
			t.learn(trials, 0)
		}
		for i, value := range t.values {
			share += loss(i, scales[i].from(value)) / (4 * costEach) / float64(seeds)
		}
	}
	return share
}

func TestStepsOfManyPairsWinBackWhatIsFarOff(t *testing.T) {
	if left := leftOfFarOff(1500, 20, 4); left > 0.25 {
		t.Errorf("%.2f of the loss is left", left)
	}
}
