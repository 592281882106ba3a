package tune

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

// Config says what to fit, and how. A start is trained if it has more than piece values.
type Config struct {
	// Source is the data. Its DB, if set, also records the fit.
	dataset.Source
	// Unique drops repeated positions.
	Unique bool
	// PerGame is the most positions to take from a game, or 0 for all.
	PerGame int
	// BalancePhases is as in [tuning.Options].
	BalancePhases bool

	// From names the start. If it is empty, a trace starts from its own values, and other data from
	// material. But Prove, Selection and With need weights to beat or to hold, and take the default ones.
	From   string
	Stored *eval.Weights  // those that From names, if it is an id
	With   []formula.Term // to add to them
	// Selection chooses the terms. Those of a trained start that depend on whose move it is
	// are held too, unless Terms names them or Freeze is empty but not nil.
	Selection tuning.Selection

	// Method, if empty, is horizon for trained weights and games with scores, and else texel.
	Method dataset.Method
	// K is the sigmoid's K. If it is zero and FitK is false, a trained start's scale is kept.
	K    float64
	FitK bool
	// Blend, Ridge, Holdout and StopAt are as in [tuning.Options]. Nil takes the usual value.
	Blend, Ridge    *float64
	Holdout, StopAt float64
	// Step is the share of the way from the start to the fit. If it is nil,
	// games choose it for a trained start, and any other goes the whole way.
	Step *float64

	// Prove lets games decide what is written: the fit, a part of it, or the start.
	// With a Step, they decide between that and the start.
	Prove      bool
	ProveTime  time.Duration  // DefaultProveTime if zero
	ProveNodes int            // DefaultProveNodes if zero
	Book       *openings.Book // random openings if nil
	Seed       *uint64        // a fresh one if nil

	// Errors asks for standard errors and confused terms, and Ablate for the worth of each group.
	Errors, Ablate bool
	// Out is the file for the weights, or "-" for Stdout. If it is empty, they
	// go to the first of tuned.json, tuned-2.json and so on that does not exist.
	Out     string
	Stdout  io.Writer
	Threads int
}

// The defaults of a [Config].
const (
	DefaultProveTime  = 2 * time.Minute
	DefaultProveNodes = 1000
)

// UsageError is a setting that is out of range, or does not suit the data.
type UsageError struct{ error }

// Check returns the error that [Run] would before it reads any data.
func (c *Config) Check() error {
	if err := c.options(c.Method).Check(); err != nil {
		return UsageError{err}
	}
	if err := c.checkProofSettings(c.mayBeTrained()); err != nil {
		return err
	}
	switch {
	case c.Step != nil && !(*c.Step > 0 && *c.Step <= 1):
		return UsageError{fmt.Errorf("--step is %v, want a share above 0 and up to 1", *c.Step)}
	case len(c.PerFile) > 0 && len(c.Files) == 0:
		return UsageError{errors.New("--per-file needs files; for stored games, use --last")}
	case len(c.PerFile) > 1 && len(c.PerFile) != len(c.Files):
		return UsageError{fmt.Errorf("--per-file has %d numbers for %s; give one for all, or one for each", len(c.PerFile), report.Counted(len(c.Files), "file"))}
	case c.PerGame < 0 || slices.ContainsFunc(c.PerFile, func(most int) bool { return most < 0 }):
		return UsageError{errors.New("--per-game and --per-file take numbers of positions, or 0 for all")}
	case c.Out == "-" && c.Stdout == nil:
		return UsageError{errors.New("there is no standard output for the weights")}
	case c.Out == "-":
		return nil
	}
	return atomicfile.Check(c.outPath())
}

func (c *Config) outPath() string { return cmp.Or(c.Out, atomicfile.Unused("tuned", ".json")) }

// options returns the settings of a fit by a method.
func (c *Config) options(method dataset.Method) tuning.Options {
	o := tuning.Options{K: c.K, Ridge: tuning.DefaultRidge, Holdout: c.Holdout, StopAt: c.StopAt, BalancePhases: c.BalancePhases}
	if c.Blend != nil {
		o.Blend = *c.Blend
	} else if method.Rescores() {
		o.Blend = method.Blend()
	}
	if c.Ridge != nil {
		o.Ridge = *c.Ridge
	}
	return o
}
