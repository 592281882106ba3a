package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/tuning/numbers"
)

const (
	// leastMoved is in how many positions a number must count for anything to be said of it.
	leastMoved = 8
	// After usualBuilds, or one for every numbersPerBuild, only probes of a high priority are made.
	usualBuilds, numbersPerBuild, highPriority = 115, 8, 3.0
	// suspicious is how many builds may have no effect before the build itself is in doubt.
	suspicious = 4
)

// An experiment finds out what the numbers of a source do to the engine's static scores.
type experiment struct {
	*builder
	*notebook
	threads int
	show    func(format string, args ...any)
	// checkpoint saves the notebook. It is never called while builds are under way.
	checkpoint func() error
	nextSave   time.Time

	// candidates are the places of the numbers that may be weights.
	candidates []int
	// base has the original's scores, and flipped those with the colours exchanged, for the first size samples.
	base, flipped scores
	// size is how many samples each probe asks about.
	size int

	squares     []squareUse
	waiting     []*probe
	measured    []*probe
	misinformed map[string]bool // by key: the profile was wrong about it
	probeTime   time.Duration   // of late, for each of the probes that run at once
	hasEffect   bool
}

var (
	subscripts = regexp.MustCompile(`\[[^\]]*\]`)
	phaseName  = regexp.MustCompile(`(?i)phase`)
)

// convention says why a number is left alone although scores may follow it, or "".
func convention(n numbers.Number) string {
	name := n.Name
	if n.Function != "" && n.Table == "" {
		name += n.Statement
	}
	switch {
	case n.Table == "" && n.Use&numbers.Divisor != 0 && n.Use&(numbers.Added|numbers.Subtracted) == 0:
		return "divisor"
	case n.Use == numbers.Compared:
		return string(numbers.Threshold)
	case n.Value == 0 && n.Function != "" && n.Table == "" && n.Half == numbers.Whole:
		return string(numbers.Counter)
	case phaseName.MatchString(subscripts.ReplaceAllString(name, "")) && n.Half == numbers.Whole && len(n.Index) <= 1 && slices.Max(append(n.Index[:len(n.Index):len(n.Index)], 0)) < 16:
		return "phase count"
	}
	return ""
}

// askOriginal extends the base scores to some samples. The first ones are asked twice, by other processes
// and in another order, and those are left out whose scores depend on what went before.
func (e *experiment) askOriginal(ctx context.Context, upTo int, twice bool) error {
	places := span(len(e.base), upTo)
	if len(places) == 0 {
		return nil
	}
	e.show("Asking the original about %d positions", len(places))
	e.base = append(e.base, unknownScores(len(places))...)
	once := func(use func(*version) error) error {
		v, err := e.version(ctx, e.set.Values(), e.threads)
		if err != nil {
			return err
		}
		defer v.close()
		return use(v)
	}
	err := once(func(v *version) error { return e.ask(ctx, v, e.samples, places, false, e.base) })
	if err != nil || !twice {
		return err
	}
	answered := placesOf(e.base, places[0])
	if 2*len(answered) < len(places) {
		return fmt.Errorf(`%w: at "go depth 1" it takes a free piece and gives a score in only %d of %d positions`, errMute, len(answered), len(places))
	}
	slices.Reverse(answered)
	again := unknownScores(upTo)
	e.flipped = append(e.flipped, unknownScores(upTo-len(e.flipped))...)
	err = once(func(v *version) error {
		return cmp.Or(e.ask(ctx, v, e.samples, answered, false, again), e.ask(ctx, v, e.samples, answered, true, e.flipped))
	})
	if err != nil {
		return err
	}
	unsteady := slices.DeleteFunc(slices.Clone(answered), func(i int) bool { return again[i] == e.base[i] })
	if 3*len(unsteady) > len(answered) {
		i := unsteady[0]
		return fmt.Errorf(`%w: it is not deterministic. Asked twice at "go depth 1", it gave other scores in %d of %d positions, such as %.0f and %.0f in %s. `+
			"Turn off any noise, book or second thread with ,option.NAME=VALUE", errMute, len(unsteady), len(answered), e.base[i], again[i], e.samples[i].position.FEN())
	}
	for _, i := range unsteady {
		e.base[i] = unknown
	}
	return nil
}

// errMute marks an engine whose static scores cannot be had.
var errMute = errors.New("the engine cannot be measured")

// moved returns the author's values with some moves.
func (e *experiment) moved(moves []move) []float64 {
	values := e.set.Values()
	for _, m := range moves {
		values[m.number] += m.by
	}
	return values
}

// changes returns how a version's scores differ from the original's, for the samples in [from, to).
func (e *experiment) changes(ctx context.Context, v *version, from, to int) ([]int16, error) {
	const batch = 250 // after each of which a wrecked engine is given up
	places, got := placesOf(e.base[:to], from), unknownScores(to)
	for part := range slices.Chunk(places, batch) {
		if err := e.ask(ctx, v, e.samples, part, false, got); err != nil {
			return nil, err
		}
		lost := len(slices.DeleteFunc(slices.Clone(part), func(i int) bool { return isKnown(got[i]) }))
		if 4*lost > batch {
			return nil, fmt.Errorf("%w: it leaves a free piece or gives no score in %d of %d positions", errUnsound, lost, len(part))
		}
	}
	return withoutJumps(difference(got[from:], e.base[from:to])), nil
}

// difference is 0 where a score is unknown.
func difference(a, b scores) []int16 {
	d := make([]int16, len(a))
	for i := range d {
		if change := a[i] - b[i]; isKnown(change) {
			d[i] = int16(max(min(math.Round(float64(change)), math.MaxInt16), -math.MaxInt16))
		}
	}
	return d
}

// try builds some moves and returns their measurement, which is Broke if they wreck the build or the engine.
func (e *experiment) try(ctx context.Context, moves []move, size int) (*measurement, error) {
	m := e.newMeasurement(moves)
	v, err := e.version(ctx, e.moved(moves), 1)
	if err == nil {
		defer v.close()
		m.Change, err = e.changes(ctx, v, 0, size)
	}
	return m, m.excuse(err)
}

func (e *experiment) newMeasurement(moves []move) *measurement {
	m := &measurement{Moves: map[string]float64{}}
	for _, move := range moves {
		m.Moves[e.set.Numbers[move.number].Name] = move.by
	}
	return m
}

// excuse notes a breakage, and returns any other error.
func (m *measurement) excuse(err error) error {
	switch {
	case !isBreakage(err):
		return err
	case errors.Is(err, errUnsound), errors.Is(err, errMute):
		m.Broke = "breaks the engine"
	case errors.Is(err, errTooSlow):
		m.Broke = hangsTheBuild
	default:
		m.Broke = "breaks the build"
	}
	m.Change = nil
	return nil
}

const hangsTheBuild = "hangs the build"

// measure makes a probe's measurement, or extends it to more samples.
func (e *experiment) measure(ctx context.Context, p *probe) error {
	m := e.newMeasurement(p.all())
	if p.measurement != nil {
		m.Change, m.Flipped, m.Checks, m.Hearsay = p.Change, p.Flipped, p.Checks, p.Hearsay
	} else if e.profile != nil && !e.isMute && !e.misinformed[p.key] && e.hear(ctx, p, m) {
		return nil
	}
	v, err := e.version(ctx, e.moved(p.all()), 1)
	if err == nil {
		defer v.close()
		var more []int16
		more, err = e.changes(ctx, v, len(m.Change), e.size)
		m.Change = append(m.Change, more...)
	}
	if err == nil {
		err = e.askFlipped(ctx, v, m)
	}
	if err := m.excuse(err); err != nil {
		return err
	}
	p.measurement = m
	if m.Broke != hangsTheBuild { // which a busy machine may have done
		e.put(p.key, m)
	}
	return nil
}

// hear takes a measurement from the profile, if that knows the numbers.
func (e *experiment) hear(ctx context.Context, p *probe, m *measurement) bool {
	var both [2]scores
	for i, values := range [][]float64{e.set.Values(), e.moved(p.all())} {
		both[i] = unknownScores(e.size)
		v, err := e.profile.version(values)
		if err != nil || v.ask(ctx, e.samples, placesOf(e.base[:e.size], 0), false, both[i]) != nil {
			return false
		}
	}
	heard := &measurement{Moves: m.Moves, Change: difference(both[1], both[0]), Hearsay: true}
	if heard.moved() < leastMoved {
		return false
	}
	p.measurement = heard
	return true
}

// askFlipped finds out whether a change treats both colours alike. If not, it keeps what it does to the other.
func (e *experiment) askFlipped(ctx context.Context, v *version, m *measurement) error {
	const tried = 60
	places := slices.DeleteFunc(span(0, len(m.Change)), func(i int) bool { return m.Change[i] == 0 })
	narrow := func(keep func(i int) bool) bool {
		kept := slices.DeleteFunc(slices.Clone(places), func(i int) bool { return !keep(i) })
		if len(kept) >= leastMoved {
			places = kept
		}
		return len(kept) >= leastMoved
	}
	narrow(func(i int) bool { return max(m.Change[i], -m.Change[i]) > 1 }) // 1 may be rounding
	needed := 0.75
	if !narrow(func(i int) bool { return math.Abs(float64(e.base[i]+e.flipped[i])) < 1 }) {
		needed = 0.2 // the original is lopsided wherever it counts, so it only has to serve both colours
	}
	places = places[:min(len(places), tried)]
	got := unknownScores(len(m.Change))
	if err := e.ask(ctx, v, e.samples, places, true, got); err != nil {
		return err
	}
	flipped, alike, all := difference(got, e.flipped), 0.0, 0.0
	for _, i := range places {
		if isKnown(got[i] - e.flipped[i]) {
			// Each position has one vote, so that a jump at some threshold does not decide.
			a, b := float64(m.Change[i]), -float64(flipped[i])
			alike += 2 * a * b / (a*a + b*b)
			all++
		}
	}
	m.Flipped = nil
	if alike >= needed*all {
		return nil
	}
	err := e.ask(ctx, v, e.samples, placesOf(e.base[:len(got)], 0), true, got)
	m.Flipped = withoutJumps(difference(got, e.flipped))
	return err
}

// enqueue takes up what the notebook has on some probes, and lets the rest wait.
func (e *experiment) enqueue(probes ...*probe) {
	for _, p := range probes {
		p.measurement = e.get(p.key)
		if p.measurement != nil {
			e.takeMoves(p)
		}
		switch {
		case len(p.all()) == 0:
		case p.measurement == nil:
			e.waiting = append(e.waiting, p)
		default:
			if p.moved() > 0 && len(p.Change) < e.size {
				e.waiting = append(e.waiting, p)
			}
			e.admit(p)
			if slices.Contains(p.Checks[:], disproportional) {
				e.unpair(p)
			}
		}
	}
}

// takeMoves gives a probe the moves with which it was measured, which differ if the values have changed since.
func (e *experiment) takeMoves(p *probe) {
	for half := range p.moves {
		p.moves[half] = nil
		for _, c := range p.cells {
			if by := p.Moves[e.set.Numbers[c[half]].Name]; by != 0 {
				p.moves[half] = append(p.moves[half], move{c[half], by})
			}
		}
	}
}

// admit files a measured probe, and lets its parts wait by how much it matters.
func (e *experiment) admit(p *probe) {
	if slices.Contains(e.measured, p) {
		return
	}
	e.measured = append(e.measured, p)
	e.hasEffect = e.hasEffect || p.Broke != "" || p.moved() > 0
	if p.moved() < leastMoved || p.isQueued {
		return
	}
	p.isQueued = true
	squares := 0.0
	for _, change := range p.Change {
		squares += float64(change) * float64(change)
	}
	for _, part := range p.parts {
		part.priority = math.Sqrt(squares / float64(len(p.Change)*len(p.parts)))
		if p.isCoarse { // whose parts alone can move its numbers
			part.priority *= 1.5
		}
	}
	e.enqueue(p.parts...)
}

// explore measures the candidates, the most promising first, and checks what it has measured by a deadline.
func (e *experiment) explore(ctx context.Context, deadline time.Time) error {
	rest, err := e.findSquares(ctx)
	if err != nil {
		return err
	}
	e.enqueue(planner{e.set.Numbers}.plan(rest)...)
	for {
		for wave := e.nextWave(deadline); len(wave) > 0; wave = e.nextWave(deadline) {
			if err := e.measureWave(ctx, wave); err != nil {
				return err
			}
		}
		checked, err := e.check(ctx)
		if err != nil || checked == 0 {
			return cmp.Or(err, e.doubtBuild(ctx, 0))
		}
	}
}

// nextWave leaves time for the checks.
func (e *experiment) nextWave(deadline time.Time) []*probe {
	const wavePerThread = 3
	reserve := time.Duration(len(e.unchecked())/groupSizes[unchecked]*2+3) * e.probeTime
	room := wavePerThread * e.threads
	if e.probeTime > 0 {
		room = min(room, int((time.Until(deadline)-reserve)/e.probeTime))
	} else if time.Now().After(deadline) && len(e.measured) > 0 {
		return nil
	}
	slices.SortStableFunc(e.waiting, func(a, b *probe) int { return cmp.Compare(b.priority, a.priority) })
	builds, _ := e.workspace.Builds()
	isLavish := builds >= max(usualBuilds, len(e.candidates)/numbersPerBuild)
	n := 0
	for n < min(room, len(e.waiting)) && (!isLavish || e.waiting[n].priority >= highPriority) {
		n++
	}
	wave := e.waiting[:n]
	e.waiting = e.waiting[n:]
	return wave
}

func (e *experiment) measureWave(ctx context.Context, wave []*probe) error {
	e.show("Measuring %s: %d done, %d to go", e.nameOf(wave[0]), len(e.measured), len(e.waiting)+len(wave))
	began := time.Now()
	err := pool.Each(ctx, e.threads, slices.Values(wave), func(ctx context.Context, _ int, p *probe) error { return e.measure(ctx, p) })
	if err != nil {
		return err
	}
	each := time.Since(began) / time.Duration(len(wave))
	e.probeTime = (cmp.Or(e.probeTime, each) + each) / 2
	for _, p := range wave {
		e.admit(p)
	}
	return cmp.Or(e.doubtBuild(ctx, suspicious), e.saveIfDue())
}

// saveIfDue spends at most a fiftieth of the time on saving.
func (e *experiment) saveIfDue() error {
	const restPerWork = 50
	began := time.Now()
	if began.Before(e.nextSave) {
		return nil
	}
	err := e.checkpoint()
	e.nextSave = time.Now().Add(restPerWork * time.Since(began))
	return err
}

// doubtBuild fails if nothing has had an effect because the build does not read the files.
func (e *experiment) doubtBuild(ctx context.Context, after int) error {
	if e.hasEffect || e.isMute || len(e.measured) < after {
		return nil
	}
	ignored, err := e.ignoresFiles(ctx, &e.samples[0])
	if !ignored {
		e.hasEffect = true
		return err
	}
	clear(e.measurements)
	files := slices.Sorted(maps.Keys(e.set.Rewrite(e.set.Values())))
	return fmt.Errorf("the build ignores the patch: the engine is the same whatever %s holds. "+
		"Check that --build compiles that again, and that --engine is what it builds", strings.Join(files, " or "))
}

// nameOf returns the name of a probe's table, or of its first number.
func (e *experiment) nameOf(p *probe) string {
	n := e.set.Numbers[p.cells[0][0]]
	return cmp.Or(n.Table, n.Name)
}

// middlegameShares returns how much the middlegame counts in each sample.
func middlegameShares(samples []sample) []float32 {
	shares := make([]float32, len(samples))
	for i := range samples {
		shares[i] = float32(eval.Phase(new(samples[i].quiet()))) / eval.MaxPhase
	}
	return shares
}
