package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning"
)

// Feed passes labelled positions to add, and returns the first error.
type Feed func(add func(p *board.Position, label tuning.Label) error) error

// Refitting is the settings of a refit. With KeepScale, a lead in material stays
// worth as much as at the start, since a search's margins depend on it.
type Refitting struct {
	tuning.Options
	Threads int // 0 means all cores
}

// RefitWith returns the best weights for the target's own model: its terms,
// phases, ties and symmetry. The fit starts from e, so the result's starting
// losses are those of the weights as they were read or cut down.
func (e *Export) RefitWith(ctx context.Context, feed Feed, how Refitting) (*Export, *tuning.Result, error) {
	if e.weights == nil || e.isComplete() {
		return nil, nil, errors.New("a refit needs Farsight's weights and a profile; to fit every term, tune them")
	}
	if err := how.Check(); err != nil {
		return nil, nil, err
	}
	f := e.newFit()
	set, err := f.newSet(e, how.Threads)
	if err != nil {
		return nil, nil, err
	}
	how.K = cmp.Or(how.K, e.weights.K, eval.DefaultK)
	if err := feed(func(p *board.Position, label tuning.Label) error {
		return set.Add(f.row(p, label))
	}); err != nil {
		return nil, nil, err
	}
	model, result, err := set.Fit(ctx, how.Options)
	if err != nil {
		return nil, nil, err
	}
	fitted := e.clone(e.refitNote(result))
	fitted.values, fitted.excess = f.valuesOf(model), nil
	if how.KeepScale {
		result.K /= fitted.rescale(e, f.lead)
	}
	fitted.centre(e, f.seen)
	fitted.snap()
	return fitted, result, nil
}

func (e *Export) refitNote(result *tuning.Result) string {
	measure, after, before, start := "training", result.TrainLoss, result.StartLoss, "when merely cut down"
	if result.HeldOut > 0 {
		measure, after, before = "held-out", result.HoldoutLoss, result.StartHoldoutLoss
	}
	if e.read {
		start = "before"
	}
	return fmt.Sprintf("Refitted for this target on %d positions: %s loss %.6f, and %.6f %s.", result.Positions, measure, after, before, start)
}

// rescale makes the side with more material lead by as much as it did at the
// start, and returns the factor. It changes nothing if a piece's value is kept
// and no table can make up for it: that value has then held the scale.
func (e *Export) rescale(start *Export, lead []value) float64 {
	var before, after float64
	for i, n := range lead {
		before += n[0]*start.values[i][0] + n[1]*start.values[i][1]
		after += n[0]*e.values[i][0] + n[1]*e.values[i][1]
	}
	if before <= 0 || after <= 0 {
		return 1
	}
	scaled, bound := e.clone(), e.bound()
	scaled.multiply(before / after)
	for s := range slot(len(e.kept)) {
		if e.kept[s] && !scaled.hold(s, *e.at(s), bound) && e.isMaterial(s.index()) {
			return 1
		}
	}
	e.values = scaled.values
	return before / after
}

// centre moves the mean of each table into its piece's value, which changes no
// score. Searches read those values as what an average piece is worth. Tables
// that were read keep the mean that their author gave them.
func (e *Export) centre(start *Export, seen []value) {
	bound := e.bound()
	for kind := board.Pawn; kind <= board.King; kind++ {
		var sum, count value
		for i := e.tableStart(kind); i < e.tableStart(kind)+squares; i++ {
			for half := range halves {
				sum[half] += seen[i][half] * e.values[i][half]
				if e.read {
					sum[half] -= seen[i][half] * start.values[i][half]
				}
				count[half] += seen[i][half]
			}
		}
		free := func(half int) bool {
			return e.canShift(kind, half, bound) && (kind == board.King || !bound[slotOf(e.materialIndex(kind), half)])
		}
		// The phases can shift apart only if what takes up the mean has phases too.
		byPhase := kind == board.King && !e.profile.switchesBySide() || kind != board.King && e.parts[e.materialIndex(kind)] == pair
		if !byPhase || e.tableParts(kind) != pair {
			if !free(0) || !free(1) {
				continue
			}
			sum, count = value{sum.mean(), sum.mean()}, value{count.mean(), count.mean()}
		}
		for half := range halves {
			if count[half] == 0 || !free(half) {
				continue
			}
			mean := math.Round(sum[half] / count[half])
			e.shift(kind, half, -mean)
			if kind != board.King { // the two kings' means cancel
				e.values[e.materialIndex(kind)][half] += mean
			}
		}
	}
}
