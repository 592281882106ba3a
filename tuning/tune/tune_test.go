package tune_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/tune"
)

// extraPawn fits the pawn's value to an ending in which White, a pawn up, scores three quarters.
func extraPawn() tune.Config {
	const position = "4k3/8/8/8/8/8/4P3/4K3 w - - "
	text := strings.Repeat(position+"[1.0]\n"+position+"[0.5]\n", 50)
	return tune.Config{
		Source: dataset.Source{Files: []string{"-"}, Stdin: strings.NewReader(text), View: "white"},
		From:   "material", Selection: tuning.Selection{Terms: []string{"material"}}, K: 2, Ridge: new(0.0), Threads: 1,
	}
}

func Example() {
	config := extraPawn()
	config.Out, config.Stdout = "-", io.Discard
	report, err := tune.Run(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d positions, loss %.4f\n", report.Positions, report.TrainLoss)
	// Output: 100 positions, loss 0.0625
}

func TestAFitReachesTheValueThatTheResultsImplyAndIsRecorded(t *testing.T) {
	t.Chdir(t.TempDir())
	config := extraPawn()
	config.DB = testkit.Must(store.Open(t.Context(), "t.db", store.Create))
	defer config.DB.Close()
	report := testkit.Must(tune.Run(t.Context(), config))
	written := testkit.Must(eval.Load(report.Out))
	want := 400 / config.K * math.Log(3) // at which the sigmoid gives 0.75
	if got := written.Term("material")[0].EG; math.Abs(float64(got)-want) > 1 {
		t.Errorf("a pawn is %d, want %.0f", got, want)
	}
	stored, fits := testkit.Must(config.DB.Weights(t.Context(), report.WeightsID)), testkit.Must(config.DB.Fits(t.Context(), 0))
	if stored.Hash != written.Hash() || len(fits) != 1 || fits[0].Start != stored.Parent || !strings.Contains(string(fits[0].Settings), `"method":"texel"`) {
		t.Errorf("the database has %+v and %+v", stored.WeightsInfo, fits)
	}
}

// onNote is a standard error that acts when a phrase is written to it.
type onNote struct {
	phrase string
	act    func()
}

func (o onNote) Write(text []byte) (int, error) {
	if strings.Contains(string(text), o.phrase) {
		o.act()
	}
	return len(text), nil
}

func TestNoFileIsReplacedByDefaultOrAfterAnInterruption(t *testing.T) {
	const loaded, fitted, ablating = "standard input", "too little data", "without each group"
	for name, c := range map[string]struct {
		change   func(*tune.Config)
		stopAt   string
		wantFile string
	}{
		"a file that appears during the fit": {change: func(*tune.Config) {}, wantFile: "tuned-2.json"},
		"stopped in the fit":                 {change: func(c *tune.Config) { c.Out = "tuned.json" }, stopAt: loaded},
		"stopped in the proof":               {change: func(c *tune.Config) { c.Out, c.Prove, c.Holdout = "tuned.json", true, 0 }, stopAt: fitted},
		"stopped in a study":                 {change: func(c *tune.Config) { c.Out, c.Ablate = "tuned.json", true }, stopAt: ablating, wantFile: "tuned-2.json"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			config := extraPawn()
			config.Stdin = io.LimitReader(config.Stdin, 2*34) // two lines, which is too little data
			c.change(&config)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			watchers := []io.Writer{onNote{loaded, func() { testkit.Check(t, os.WriteFile("tuned.json", []byte("mine"), 0o600)) }}}
			if c.stopAt != "" {
				watchers = append(watchers, onNote{c.stopAt, cancel})
			}
			report, err := tune.Run(run.WithReporter(ctx, run.NewReporter(io.MultiWriter(watchers...))), config)
			if errors.Is(err, context.Canceled) != (c.stopAt != "") || (report == nil) != (c.wantFile == "") || report != nil && report.Out != c.wantFile {
				t.Errorf("got %+v, %v", report, err)
			}
			if got := testkit.Must(os.ReadFile("tuned.json")); string(got) != "mine" {
				t.Errorf("the file holds %.40q", got)
			}
		})
	}
}

func TestSettingsThatDoNotSuitAreUsageErrors(t *testing.T) {
	t.Chdir(t.TempDir())
	for want, change := range map[string]func(*tune.Config){
		"--step is 0":  func(c *tune.Config) { c.Step = new(0.0) },
		"holdout is 1": func(c *tune.Config) { c.Holdout = 1 },
		"nosuch":       func(c *tune.Config) { c.Selection.Terms = []string{"nosuch"} },
	} {
		config := extraPawn()
		change(&config)
		_, err := tune.Run(t.Context(), config)
		if _, isUsage := errors.AsType[tune.UsageError](err); !isUsage || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
