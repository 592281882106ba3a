package improve

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/farsight/farsight/tuning/internal/solver"
	"gonum.org/v1/gonum/floats"
)

const mostFaults = 10

// Fault is a constant or a table that cost the engine much.
type Fault struct {
	// Name is that of the constant or the table, and Share its part of what the fit gained.
	Name  string  `json:"name"`
	Share float64 `json:"share"`
	// Number is the one in it that mattered most. Error is half the 95% interval of its New value.
	Number string   `json:"number"`
	Old    float64  `json:"old"`
	New    float64  `json:"new"`
	Error  *float64 `json:"error"`
	// Direction is "too low" or "too high", of the Old value.
	Direction string `json:"direction"`
	// FEN is a position that the change judges much better.
	FEN string `json:"fen"`
}

// faults shares the fit's gain out among the names. A direction's part is its change times the
// loss's mean slope along the way, and for a quadratic loss those parts add up to the gain.
func (f *fitter) faults(ctx context.Context) ([]Fault, error) {
	directions := f.model.directions
	gains, examples, best := make([]float64, len(directions)), make([]int, len(directions)), make([]float64, len(directions))
	var entries []solver.Entry
	for _, i := range placesOf(f.current.scores[:f.model.size], 0) {
		pull := 0.0
		for _, p := range []*point{f.first, f.current} {
			predicted := logistic(p.k, float64(p.scores[i])+p.tempo*f.turn(i))
			pull += (float64(f.samples[i].label) - predicted) * predicted * (1 - predicted) * p.k
		}
		entries = f.model.slopes(entries[:0], i, &f.samples[i], f.shares[i])
		whole := math.Abs(float64(f.current.scores[i] - f.first.scores[i]))
		for _, e := range entries {
			change := float64(e.N) * f.current.ticks[e.Index]
			gains[e.Index] += pull * change
			// A good example is one in which little else changes.
			if merit := pull * change * min(math.Abs(change)/(whole+1), (whole+1)/(math.Abs(change)+1)); merit > best[e.Index] {
				best[e.Index], examples[e.Index] = merit, i
			}
		}
	}
	total, faults := 0.0, []Fault{}
	for _, gain := range gains {
		total += gain
	}
	errorOf, err := f.errors(ctx)
	if err != nil || total <= 0 {
		return faults, err
	}
	for _, group := range groupBy(span(0, len(directions)), func(d int) any { return directions[d].name }) {
		lead := slices.MaxFunc(group, func(a, b int) int { return cmp.Compare(gains[a], gains[b]) })
		change := func(m move) float64 { return f.current.values[m.number] - f.set.Numbers[m.number].Value }
		moved := slices.MaxFunc(directions[lead].moves, func(a, b move) int { return cmp.Compare(math.Abs(change(a)), math.Abs(change(b))) })
		n := f.set.Numbers[moved.number]
		fault := Fault{Name: directions[lead].name, Number: n.Name, Old: n.Value, New: f.current.values[moved.number], Direction: "too low"}
		for _, d := range group {
			fault.Share += gains[d] / total
		}
		if fault.New < fault.Old {
			fault.Direction = "too high"
		}
		if fault.Share > 0 && fault.New != fault.Old {
			fault.Error, fault.FEN = errorOf(moved.number), new(f.samples[examples[lead]].quiet()).FEN()
			faults = append(faults, fault)
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return cmp.Compare(b.Share, a.Share) })
	return faults[:min(len(faults), mostFaults)], nil
}

// errors returns a function that gives half the 95% interval of a number's value, or nil if the games are too few to tell.
func (f *fitter) errors(ctx context.Context) (func(number int) *float64, error) {
	const z95 = 1.96
	blocks, _ := f.rows(everything)
	problem, err := f.problem(ctx, blocks, everything)
	if err != nil {
		return nil, err
	}
	_, _, err = problem.Minimise(ctx, func(solver.Loss, func() []solver.Vec) bool { return true }) // which weighs the prior
	if err != nil {
		return nil, err
	}
	draws, err := problem.Departures(ctx, problem.Start)
	if errors.Is(err, solver.ErrFewGroups) {
		return func(int) *float64 { return nil }, nil
	}
	return func(number int) *float64 {
		departures := make([]float64, len(draws))
		for d, dir := range f.model.directions {
			for _, m := range dir.moves {
				for i := 0; m.number == number && i < len(draws); i++ {
					departures[i] += m.by * draws[i][d][solver.MG]
				}
			}
		}
		return new(z95 * floats.Norm(departures, 2) / math.Sqrt(float64(len(draws))))
	}, err
}
