package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// The shares of the time by which the stages end. Blunders are counted in the rest.
const measuredBy, fittedBy, provedBy = 0.56, 0.68, 0.96

const (
	// leastSamples are asked about first, to learn how long that takes. A probe wants
	// usualSamples, and never gets more than mostProbed.
	leastSamples, usualSamples, mostProbed = 500, 3000, 60_000
	// squaresShare of the time goes to more samples if there are square tables, whose slopes cost no builds.
	squaresShare = 0.1
	// A teacher's short searches on many positions are worth more than long ones on few.
	ownTeacherDepth, teacherDepth = 2, 4
)

func settleTeacher(ctx context.Context, teacher player.Player) (player.Player, error) {
	if teacher.IsUCI() {
		if err := teacher.NeedScores(ctx); err != nil {
			return teacher, err
		}
		return teacher.OrKeptLimit(ctx, search.Limit{Depth: teacherDepth})
	}
	if teacher.Weights == nil && teacher.New == nil {
		teacher.Source, teacher.Weights = "default", eval.Default()
	}
	teacher.HashMB = cmp.Or(teacher.HashMB, 1)
	return teacher.OrLimit(search.Limit{Depth: ownTeacherDepth}), nil
}

func (r *improvement) newExperiment(book *notebook) *experiment {
	return &experiment{builder: r.builder, notebook: book, threads: r.Threads, show: r.show, candidates: r.candidates(), misinformed: map[string]bool{}}
}

// search measures the numbers and fits them, and leaves a candidate in the state.
func (r *improvement) search(ctx context.Context) (err error) {
	s := r.settings()
	engine := r.Engine
	engine.Limit, engine.TimeControl = search.Limit{}, player.TimeControl{} // which are for the games alone
	book := openNotebook(filepath.Join(r.workFolder(), digest(s.Build, engine.ID(), s.Teacher, s.Openings)+".measured"), r.run.Seed)
	book.noteSource(digest(r.sources))
	e := r.newExperiment(book)
	e.checkpoint = func() error { return cmp.Or(book.save(), r.save(ctx)) }
	defer func() { err = cmp.Or(err, e.checkpoint()) }()
	r.reporter.Notef("%s: %d numbers, of which %d may be weights", strings.Join(r.Patch, ", "), len(r.set.Numbers), len(e.candidates))

	perAsk, err := r.prepare(ctx, e)
	if errors.Is(err, errMute) {
		return fmt.Errorf("%w\nWith a profile in --target, its tables can be fitted all the same", err)
	} else if err != nil {
		return err
	}
	deadline := r.at(measuredBy)
	if len(gridsOf(r.set.Numbers, e.candidates)) > 0 {
		deadline = r.at(measuredBy - squaresShare)
	}
	if err := e.explore(ctx, deadline); err != nil {
		return err
	}
	m := e.model()
	if len(m.directions) == 0 {
		return r.noWeights(e)
	}
	if m.hasSquares() && r.Positions == 0 {
		// More samples are worth more than the later steps of the fit.
		const askings = 5
		affordable := func() int {
			return min(int(time.Until(r.at(fittedBy))*time.Duration(r.Threads)/(askings*perAsk)), mostSamples)
		}
		if err := r.label(ctx, e, e.size, affordable(), r.at(measuredBy)); err != nil {
			return err
		}
		if err := e.askOriginal(ctx, min(len(e.samples), max(e.size, affordable())), false); err != nil {
			return err
		}
	}
	return r.fitCandidate(ctx, e, m)
}

// prepare gets the samples for the probes and the original's scores, and returns how long the engine takes over one.
func (r *improvement) prepare(ctx context.Context, e *experiment) (perAsk time.Duration, err error) {
	if len(r.Data.Files) > 0 && len(e.samples) == 0 {
		e.samples, err = readSamples(ctx, r.Data, e.seed, r.Threads)
	}
	first := min(leastSamples, cmp.Or(r.Positions, leastSamples))
	if err := cmp.Or(err, r.label(ctx, e, first, first, r.end)); err != nil {
		return 0, err
	}
	err = e.askOriginal(ctx, first, true)
	if errors.Is(err, uci.ErrIgnoresLimit) {
		err = fmt.Errorf("%w: %w", errMute, err)
	}
	if errors.Is(err, errMute) && r.profile != nil {
		r.reporter.Warnf("%v\nSo only what the profile names is fitted, and on trust", err)
		e.isMute, e.base, e.flipped = true, nil, nil
		e.notebook = &notebook{seed: e.seed, samples: e.samples, measurements: map[string]*measurement{}}
		err = e.askOriginal(ctx, first, true)
	}
	if errors.Is(err, errMute) {
		return 0, err
	} else if err != nil {
		return 0, fmt.Errorf("the original: %w", err)
	}
	perAsk, err = e.timeAsking(ctx)
	if err != nil {
		return 0, fmt.Errorf("the original: %w", err)
	}
	wanted := cmp.Or(r.Positions, r.probeSize(e, perAsk))
	if err := r.label(ctx, e, min(wanted, max(usualSamples, r.Positions)), wanted, r.at(measuredBy/3)); err != nil {
		return 0, err
	}
	e.size = min(wanted, len(e.samples))
	if err := e.askOriginal(ctx, e.size, true); err != nil {
		return 0, fmt.Errorf("the original: %w", err)
	}
	return perAsk, nil
}

// timeAsking leaves out the start of the engine.
func (e *experiment) timeAsking(ctx context.Context) (time.Duration, error) {
	v, err := e.version(ctx, e.set.Values(), 1)
	if err != nil {
		return 0, err
	}
	defer v.close()
	places, scratch := placesOf(e.base, 0), unknownScores(len(e.base))
	warmUp, timed := places[:len(places)/2], places[len(places)/2:]
	err = e.ask(ctx, v, e.samples, warmUp, false, scratch)
	began := time.Now()
	err = cmp.Or(err, e.ask(ctx, v, e.samples, timed, false, scratch))
	return max(time.Since(began)/time.Duration(len(timed)), 10*time.Microsecond), err
}

// probeSize returns how many samples let the asking take half of the time for measuring. What
// has been measured already is extended only if that about doubles it.
func (r *improvement) probeSize(e *experiment, perAsk time.Duration) int {
	const worthwhile, partsPerTable, others = 1.8, 4, 25
	probes := others
	for _, p := range (planner{r.set.Numbers}).plan(e.candidates) {
		probes++
		if len(p.cells) < 32 {
			probes += min(len(p.parts), partsPerTable)
		}
	}
	budget := float64(time.Until(r.at(measuredBy-squaresShare/2))) * float64(r.Threads) / 2
	size := min(int(budget/float64(perAsk*time.Duration(min(probes, usualBuilds+others)))), mostProbed)
	if size < usualSamples { // fewer probes, rather than all of them on too few samples
		size = max(int(math.Sqrt(float64(max(size, 0)*usualSamples))), usualSamples/2)
	}
	earlier := 0
	for _, m := range e.measurements {
		earlier = max(earlier, len(m.Change))
	}
	if float64(size) < worthwhile*float64(earlier) {
		return max(earlier, leastSamples)
	}
	return size
}

// label has the teacher add samples until there are as many as wanted, or the least by the deadline.
func (r *improvement) label(ctx context.Context, e *experiment, least, wanted int, deadline time.Time) error {
	if len(r.Data.Files) > 0 {
		return nil
	}
	var searchers player.Pool
	defer searchers.Close()
	return r.timed(&r.run.State.Spent.Labelling, func() error {
		s := sampler{teacher: r.Teacher, mover: player.Player{Weights: eval.Default(), HashMB: 1}, book: r.Book, seed: e.seed, pool: &searchers, isCheap: e.size > 0}
		return s.extend(ctx, &e.samples, least, wanted, deadline, r.Threads, func() {
			r.show("Labelling positions: %d", len(e.samples))
		})
	})
}

func (r *improvement) noWeights(e *experiment) error {
	if slices.ContainsFunc(e.waiting, func(p *probe) bool { return p.measurement == nil }) {
		return fmt.Errorf("no weights were found in the time: of the numbers in %s, %d were measured and %d were not. Give a longer --time",
			strings.Join(r.Patch, " and "), len(e.measured), len(e.waiting))
	}
	return fmt.Errorf("no weights in %s: none of the %d numbers that were tried moves the engine's scores as a weight does. "+
		"Give --patch the files of the evaluation", strings.Join(r.Patch, " and "), len(e.candidates))
}

func (r *improvement) fitCandidate(ctx context.Context, e *experiment, m *model) error {
	s := &r.run.State
	start := r.set.Values()
	for i, n := range r.set.Numbers {
		if value, ok := s.Start[n.Name]; ok {
			start[i] = value
		}
	}
	began, idle := time.Now(), r.idle()
	f, err := e.fit(ctx, m, start, func() bool { return time.Now().Before(r.at(fittedBy)) }, func(f *fitter) error {
		return r.writeCandidate(f.current.values)
	})
	if err != nil {
		return err
	}
	faults, err := f.faults(ctx)
	if err != nil {
		return err
	}
	s.Spent.Fitting += max(0, time.Since(began).Seconds()*float64(r.Threads)-(r.idle()-idle).Seconds())
	s.Candidate = &candidate{Time: r.Time, Numbers: r.describeNumbers(e, m, f.current.values), Faults: faults}
	s.Rounds = append(s.Rounds, Round{
		Round: len(s.Rounds) + 1, Positions: f.current.scores.known(), Probed: m.size, Share: 1,
		StartLoss: f.first.loss, Loss: f.current.loss, StartHoldoutLoss: f.first.heldLoss, HoldoutLoss: &f.current.heldLoss,
	})
	r.reporter.Notef("The fit takes %.1f%% off the loss on %d positions", 100*(1-f.current.loss/f.first.loss), f.current.scores.known())
	return r.writeCandidate(f.current.values)
}

// idle returns how long this process has waited for builds and engines, summed over the threads.
func (r *improvement) idle() time.Duration {
	_, building := r.workspace.Builds()
	return building + time.Duration(r.asking.Load())
}

func (r *improvement) writeCandidate(values []float64) error {
	if err := os.MkdirAll(r.workFolder(), 0o777); err != nil {
		return err
	}
	return atomicfile.WriteBytes(r.candidatePath(), []byte(r.set.Diff(values)))
}
