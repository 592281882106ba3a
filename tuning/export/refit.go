package export

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/tuning"
)

// Feed passes labelled positions to add, and returns the first error.
type Feed func(add func(*board.Position, tuning.Label) error) error

// Refit returns the best weights for the target's own model: its terms, phases
// and symmetry. The fit starts from e, so the result's starting losses are those
// of the weights merely cut down. It runs on the given number of threads, or on
// all cores if that is 0.
func (e *Export) Refit(ctx context.Context, feed Feed, options tuning.Options, threads int) (*Export, *tuning.Result, error) {
	if e.weights == nil || e.isComplete() {
		return nil, nil, errors.New("a refit needs Farsight's weights and a profile; to fit every term, tune them")
	}
	f := e.newFit()
	set, err := tuning.NewModelSet(&f.model, tuning.Selection{}, threads)
	if err != nil {
		return nil, nil, err
	}
	if err := feed(func(p *board.Position, label tuning.Label) error { return set.Add(f.row(p, label)) }); err != nil {
		return nil, nil, err
	}
	model, result, err := set.Fit(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	fitted := *e
	fitted.values = f.valuesOf(model)
	fitted.centre(f.seen)
	measure, after, before := "training", result.TrainLoss, result.StartLoss
	if result.HeldOut > 0 {
		measure, after, before = "held-out", result.HoldoutLoss, result.StartHoldoutLoss
	}
	fitted.origin = append(slices.Clip(e.origin), fmt.Sprintf("Refitted for this target on %d positions: %s loss %.6f, and %.6f when merely cut down.",
		result.Positions, measure, after, before))
	return &fitted, result, nil
}

// fit states the target's evaluation as a model of single weights.
type fit struct {
	*counter
	model tuning.Model
	// terms holds each weight's term in the middlegame and in the endgame. They
	// differ where the target switches between phases instead of blending them.
	terms  [][2]int
	seen   []value // how often each weight occurs in each phase
	counts []tuning.Count
}

func (e *Export) newFit() *fit {
	f := &fit{
		counter: e.newCounter(), model: tuning.Model{K: e.weights.K, Phase: e.profile.fullPhase()},
		terms: make([][2]int, len(e.values)), seen: make([]value, len(e.values)),
	}
	add := func(t tuning.Term) int {
		t.Name = fmt.Sprint("w", len(f.model.Terms))
		f.model.Terms = append(f.model.Terms, t)
		return len(f.model.Terms) - 1
	}
	for i, v := range e.values {
		early, late := []int{int(math.Round(v[0]))}, []int{int(math.Round(v[1]))}
		switch {
		case e.parts[i] == whole:
			n := add(tuning.Term{MG: early})
			f.terms[i] = [2]int{n, n}
		case e.parts[i] == pair && e.profile.Phases == tapered:
			n := add(tuning.Term{MG: early, EG: late, Tapered: true})
			f.terms[i] = [2]int{n, n}
		case e.parts[i] == pair:
			f.terms[i] = [2]int{add(tuning.Term{MG: early}), add(tuning.Term{MG: late})}
		}
	}
	return f
}

func (f *fit) row(p *board.Position, label tuning.Label) tuning.Row {
	f.counts = f.counts[:0]
	for _, u := range f.uses(p) {
		term, share := f.terms[u.index][0], float64(u.phase)/float64(f.model.Phase)
		if u.phase == 0 {
			term = f.terms[u.index][1]
		}
		f.seen[u.index][0] += share
		f.seen[u.index][1] += 1 - share
		// Most of White's counts cancel with Black's, and then cost the fit nothing.
		if i := slices.IndexFunc(f.counts, func(c tuning.Count) bool { return c.Index == term }); i >= 0 {
			f.counts[i].N += float64(u.n)
		} else {
			f.counts = append(f.counts, tuning.Count{Index: term, N: float64(u.n)})
		}
	}
	return tuning.Row{Counts: f.counts, Phase: float64(f.profile.phase(p, board.White)), Label: label}
}

func (f *fit) valuesOf(m *tuning.Model) []value {
	values := make([]value, len(f.values))
	for i, p := range f.parts {
		if p == 0 {
			continue
		}
		early, late := m.Terms[f.terms[i][0]], m.Terms[f.terms[i][1]]
		if values[i] = (value{float64(early.MG[0]), float64(late.MG[0])}); late.Tapered {
			values[i][1] = float64(late.EG[0])
		}
	}
	return values
}

// centre moves the mean of each table into its piece's value, which changes no
// score. Searches read those values as what an average piece is worth.
func (e *Export) centre(seen []value) {
	for kind := board.Pawn; kind <= board.King; kind++ {
		first := e.tableStart(kind)
		var sum, count value
		for i := first; i < first+squares; i++ {
			for half := range sum {
				sum[half] += seen[i][half] * e.values[i][half]
				count[half] += seen[i][half]
			}
		}
		// The phases can shift apart only if what takes up the mean has phases too.
		byPhase := kind == board.King && !e.profile.switchesBySide() || kind != board.King && e.parts[e.materialIndex(kind)] == pair
		if !byPhase || e.tableParts(kind) != pair {
			sum, count = value{sum.mean(), sum.mean()}, value{count.mean(), count.mean()}
		}
		for half := range sum {
			if count[half] == 0 {
				continue
			}
			mean := math.Round(sum[half] / count[half])
			for i := first; i < first+squares; i++ {
				if e.parts[i] != 0 {
					e.values[i][half] -= mean
				}
			}
			if kind != board.King { // the two kings' means cancel
				e.values[e.materialIndex(kind)][half] += mean
			}
		}
	}
}
