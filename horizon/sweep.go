package horizon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// Axis is what a sweep varies.
type Axis string

// The axes.
const (
	AxisDepth      Axis = "depth"
	AxisNodes      Axis = "nodes"
	AxisGeneration Axis = "generation"
)

// Sweep rates each subject at several values of an axis. The zero value rates it as it is.
type Sweep struct {
	Axis Axis
	// Values rise. For generations, none means all.
	Values []int64
}

const mostSweepValues = 200

// ParseSweep reads depth=1-6, nodes=250-64000 (which doubles), a list such as depth=1,3,5, or generation.
func ParseSweep(text string) (Sweep, error) {
	name, list, hasValues := strings.Cut(text, "=")
	s := Sweep{Axis: Axis(strings.ToLower(strings.TrimSpace(name)))}
	bounds, known := map[Axis][2]int64{AxisDepth: {1, search.MaxDepth}, AxisNodes: {1, 1 << 40}, AxisGeneration: {0, 1 << 30}}[s.Axis]
	if !known || !hasValues && s.Axis != AxisGeneration {
		return Sweep{}, errors.New("want depth=1-6, nodes=250-64000 or generation")
	}
	if !hasValues {
		return s, nil
	}
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		low, badLow := strconv.ParseInt(strings.TrimSpace(from), 10, 64)
		high, badHigh := strconv.ParseInt(strings.TrimSpace(to), 10, 64)
		if badLow != nil || badHigh != nil || low < bounds[0] || low > high || high > bounds[1] {
			return Sweep{}, fmt.Errorf("%.40q is no number or rising range within %d-%d", item, bounds[0], bounds[1])
		}
		for value := low; value < high && len(s.Values) < mostSweepValues; value = s.Axis.after(value) {
			s.Values = append(s.Values, value)
		}
		s.Values = append(s.Values, high)
		if len(s.Values) > mostSweepValues {
			return Sweep{}, fmt.Errorf("a sweep has at most %d values", mostSweepValues)
		}
	}
	slices.Sort(s.Values)
	s.Values = slices.Compact(s.Values)
	return s, nil
}

func (a Axis) after(value int64) int64 {
	if a == AxisNodes {
		return 2 * value
	}
	return value + 1
}

// A sweepPoint is a subject at one value of the axis.
type sweepPoint struct {
	subject player.Player
	series  string
	x       int64
}

// overLimits gives each subject each depth or number of nodes, in place of its own limit.
func (s Sweep) overLimits(subjects []player.Player) (points []sweepPoint) {
	for _, subject := range subjects {
		subject.Limit = search.Limit{}
		series := named(subject).Name
		for _, x := range s.Values {
			point := sweepPoint{subject, series, x}
			if s.Axis == AxisDepth {
				point.subject.Limit.Depth = int(x)
			} else {
				point.subject.Limit.Nodes = x
			}
			if subject.Name != "" {
				point.subject.Name += "," + point.subject.LimitText()
			}
			points = append(points, point)
		}
	}
	return points
}

// overGenerations gives each subject the weights with which a training run began, as
// generation 0, and those that each of its generations fitted.
func (s Sweep) overGenerations(ctx context.Context, db *store.DB, run int64, subjects []player.Player) (points []sweepPoint, err error) {
	all, err := s.generations(ctx, db, run)
	if err != nil {
		return nil, err
	}
	for _, subject := range subjects {
		if isForeign(subject) {
			return nil, fmt.Errorf("%s cannot play with a generation's weights", subject.Label())
		}
		withSource := func(source string, weights store.Weights) player.Player {
			p := withWeightsOf(subject, player.Player{Source: source, Weights: weights.Weights})
			if subject.Name != "" {
				p.Name = source + "," + subject.Name
			}
			return named(p)
		}
		series := withSource(fmt.Sprint("run ", run), all[0]).Name
		for _, weights := range all {
			p := withSource(fmt.Sprintf("run %d generation %d", run, weights.Generation), weights)
			p.Source = strconv.FormatInt(weights.ID, 10)
			points = append(points, sweepPoint{p, series, int64(weights.Generation)})
		}
	}
	return points, nil
}

// generations returns at least one set of weights.
func (s Sweep) generations(ctx context.Context, db *store.DB, run int64) (chosen []store.Weights, err error) {
	generations, err := db.Generations(ctx, run)
	if err != nil {
		return nil, err
	}
	if len(generations) == 0 {
		return nil, fmt.Errorf("run %d has not finished a generation", run)
	}
	first, err := db.Weights(ctx, generations[0].Weights)
	if err != nil {
		return nil, err
	}
	for _, g := range slices.Insert(generations, 0, store.Generation{Weights: first.Parent}) {
		if g.Weights == 0 || len(s.Values) > 0 && !slices.Contains(s.Values, int64(g.Number)) {
			continue
		}
		weights, err := db.Weights(ctx, g.Weights)
		if err != nil {
			return nil, err
		}
		weights.Generation = g.Number
		chosen = append(chosen, weights)
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("run %d has none of these generations", run)
	}
	return chosen, nil
}

// trainingRun returns the run with an id if it is one of training, and else the newest that has a generation.
func trainingRun(ctx context.Context, db *store.DB, id int64) (int64, error) {
	runs, err := db.Runs(ctx)
	if err != nil {
		return 0, err
	}
	runs = slices.DeleteFunc(runs, func(r store.Run) bool { return r.Kind != store.TrainRun })
	if slices.ContainsFunc(runs, func(r store.Run) bool { return r.ID == id }) {
		return id, nil
	}
	slices.SortFunc(runs, func(a, b store.Run) int { return cmp.Compare(b.ID, a.ID) })
	for _, r := range runs {
		if generations, err := db.Generations(ctx, r.ID); err != nil || len(generations) > 0 {
			return r.ID, err
		}
	}
	return 0, errors.New("there are no generations to sweep; 'farsight train' makes them")
}
