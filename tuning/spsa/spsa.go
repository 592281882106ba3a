// Package spsa tunes the numbers that act on a search, which no fit to positions can set:
// Farsight's parameters, single weights and factors, any UCI engine's numeric options, or
// constants in an engine's source.
//
// Each step moves all of them at once, in random directions, and compares the player so
// perturbed with its opposite: simultaneous perturbation. All steps are in the database,
// so a run can resume at any point, and what they propose goes through [match.Gate].
package spsa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/selfplay/match"
)

// A tuningRun is an SPSA run under way.
type tuningRun struct {
	Config
	run      *run.Run[state]
	reporter *run.Reporter
	tuner    *tuner
	runner   Runner
	origin   time.Time // when the run would have begun, had it never paused
	started  time.Time // this part of it

	mutex   sync.Mutex
	results map[int]trial   // the steps that are stored
	rounds  map[int]float64 // the seconds at which the stored rounds ended
	// Of a source: the pairs that have been begun, the steps from earlier parts of the run,
	// and those that an engine has lost by failing since.
	pairsBegun       atomic.Int64
	recalled, broken int

	supply, unseen supply // of positions, for tuning and held out
	lastShown      time.Time
	heldOut        *HeldOut
	proof          *match.Proof
}

// state is what a run stores beside its steps.
type state struct {
	// RoundEnds has the step before which each round of a source's ends, which depends on the threads.
	RoundEnds []int `json:"round_ends,omitempty"`
	// Ending is nil until the run has finished.
	Ending *ending `json:"ending,omitempty"`
}

// Run tunes, or resumes tuning. If the context ends first, it returns the result
// so far, unproved, beside an error that wraps the context's.
func Run(ctx context.Context, config Config) (*Result, error) {
	defer config.closeWorkspace()
	r, err := begin(ctx, &config)
	if err != nil {
		return nil, err
	}
	defer r.run.Close()
	err = r.tuneAndProve(ctx)
	interrupted := errors.Is(err, context.Canceled)
	if err != nil && !interrupted {
		return nil, fmt.Errorf("%w. Run %d has %d steps stored, and the same command resumes it", err, r.run.ID, len(r.results))
	}
	result, err := r.result(context.WithoutCancel(ctx))
	if err != nil {
		return nil, err
	}
	if interrupted {
		result.interrupted = true
		return result, run.Interrupted("every finished step is saved, and the same command resumes")
	}
	if err := cmp.Or(r.write(result), r.writeBack(result)); err != nil {
		return result, err
	}
	r.run.State.Ending = endingOf(result)
	return result, r.run.Finish(ctx)
}

// begin starts a run, or takes one up with all that it has stored. The caller must close it.
func begin(ctx context.Context, config *Config) (r *tuningRun, err error) {
	started := time.Now()
	if err := config.prepare(ctx); err != nil {
		return nil, err
	}
	r = &tuningRun{Config: *config, started: started, reporter: run.ReporterOf(ctx), results: map[int]trial{}, rounds: map[int]float64{}}
	if err := r.splitSet(ctx); err != nil {
		return nil, err
	}
	if r.run, err = run.Begin[state](ctx, run.Options{DB: r.DB, Kind: store.SPSARun, Seed: r.Seed}, r.stored); err != nil {
		return nil, err
	}
	r.tuner = newTuner(r.scaled(), r.Optimiser, r.run.Seed, r.Objective == Games)
	if err := r.recall(ctx); err != nil {
		r.run.Close()
		return nil, err
	}
	if r.run.Resumed {
		r.reporter.Notef("%v, after %d steps", r.run, len(r.results))
	} else {
		r.reporter.Notef("%v, tunes by %s; parameters: %d, threads: %d", r.run, r.Objective, len(r.Parameters), pool.Size(r.Threads))
	}
	return r, nil
}

func (r *tuningRun) tuneAndProve(ctx context.Context) error {
	if r.Source != nil && !r.run.Resumed {
		if err := r.checkConstantsAct(ctx); err != nil {
			return err
		}
	}
	local := NewLocal(r.Threads)
	local.cache, local.set = r.DB, r.Set
	r.runner = cmp.Or[Runner](r.Workers, local)
	err := r.tune(ctx)
	if err == nil {
		err = r.holdOut(ctx)
	}
	if err := cmp.Or(err, local.Close()); err != nil { // the gate starts engines of its own
		return err
	}
	return r.prove(ctx)
}
