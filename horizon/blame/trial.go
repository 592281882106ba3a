package blame

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/stats"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

const (
	// A fault is at least faultSize centipawns, by the low end of its interval, and
	// accounts for faultShare of the squared disagreement.
	faultSize, faultShare = 10, 0.05
	examples              = 3
)

// Suspect is a group or a term, with what a fit of it alone does on held-out games.
type Suspect struct {
	Name string `json:"name"`
	// Group is that of a term.
	Group string `json:"group,omitempty"`
	// Cost is the error that the fit removes, as a root mean square in centipawns near level, with its 95% interval.
	Cost     float64 `json:"cost"`
	CostLow  float64 `json:"cost_low"`
	CostHigh float64 `json:"cost_high"`
	// Share is the part of the squared disagreement that goes with it.
	Share float64 `json:"share"`
	// Fault says that it is large and sure enough to be called one.
	Fault     bool      `json:"fault"`
	Direction Direction `json:"direction"`
	// Factor is what its part of the score should be multiplied by, or nil if it has none.
	Factor *float64 `json:"factor"`
	// Weight is the one whose change counts most. It is nil if none changes.
	Weight   *Change   `json:"weight"`
	Examples []Example `json:"examples"`

	gain float64 // of the mean squared error, which may be negative
}

// Direction says in which way weights are wrong.
type Direction string

// The directions.
const (
	Missing   Direction = "missing"
	WrongSign Direction = "wrong sign"
	TooLarge  Direction = "too large"
	TooSmall  Direction = "too small"
	Uneven    Direction = "uneven" // some are too large, and others too small
	Right     Direction = "right"
	Unsure    Direction = "unsure" // the evidence shows no fault, and is too little to rule one out
)

// Change is a weight as it is and as the referee would have it, each for the middlegame and the endgame.
type Change struct {
	Name   string `json:"name"`
	Now    [2]int `json:"now"`
	Better [2]int `json:"better"`
}

// Example is a position that the fit gets far more right. Scores are centipawns for White.
type Example struct {
	FEN     string     `json:"fen"`
	Subject eval.Score `json:"subject"`
	Mended  eval.Score `json:"mended"`
	Referee eval.Score `json:"referee"`
}

// A trial holds the referee's judgements, and the subject's scores of those that are held out.
type trial struct {
	weights      *eval.Weights
	threads      int
	sites        []horizon.Site
	spent        time.Duration // on judging them
	fitted, held []dataset.Appraisal
	games        map[int64]int // numbers those that are held out

	isShort bool // of evidence
	scores  []eval.Score
	uses    []float64 // the sum of each weight's squared counts
	k       float64   // at which the subject agrees best with the referee
}

func (t *trial) size() int { return len(t.fitted) + len(t.held) }

func (t *trial) add(found []dataset.Appraisal) {
	for _, a := range found {
		if a.Group%heldOut != 0 {
			t.fitted = append(t.fitted, a)
			continue
		}
		if _, known := t.games[a.Group]; !known {
			t.games[a.Group] = len(t.games)
		}
		t.held = append(t.held, a)
	}
}

// rank fills in the groups, and the terms of the worst of them.
func (t *trial) rank(ctx context.Context, r *Report, show func(string, ...any)) error {
	t.scores, t.uses, t.k = scoresOf(t.weights, t.held), t.countUses(), cmp.Or(t.weights.K, eval.DefaultK)
	t.isShort = r.Needed != nil
	t.k, _ = t.fitK(t.weights)
	all, byGroup := t.weights.Terms(), map[string][]eval.Term{}
	var groups []string
	for _, term := range all {
		byGroup[term.Group] = append(byGroup[term.Group], term)
		if len(byGroup[term.Group]) == 1 {
			groups = append(groups, term.Group)
		}
	}
	worstFirst := func(a, b Suspect) int { return cmp.Compare(b.gain, a.gain) }
	for _, name := range groups {
		show("Fitting %s", name)
		s, err := t.try(ctx, name, byGroup[name])
		if err != nil {
			return err
		}
		r.Groups = append(r.Groups, s)
	}
	slices.SortStableFunc(r.Groups, worstFirst)
	for _, group := range r.Groups[:openedGroups] {
		for _, term := range byGroup[group.Name] {
			s, err := group, error(nil)
			if len(byGroup[group.Name]) > 1 {
				show("Fitting %s", term.Name)
				s, err = t.try(ctx, term.Name, []eval.Term{term})
			}
			if err != nil {
				return err
			}
			s.Name, s.Group = term.Name, term.Group
			r.Terms = append(r.Terms, s)
		}
	}
	slices.SortStableFunc(r.Terms, worstFirst)
	r.Disagreement = t.centipawns(stat.Mean(t.errors(t.scores, t.k), nil))
	return nil
}

// try fits some terms alone to the referee.
func (t *trial) try(ctx context.Context, name string, terms []eval.Term) (Suspect, error) {
	without, start := t.weights.Clone(), t.weights.Clone()
	for _, term := range terms {
		clear(without.Term(term.Name))
	}
	// A fit is pulled toward its start, so one that is far off is first brought near.
	k, factor := t.fitK(without)
	times := func(value int) int {
		return int(min(max(math.Round(factor*float64(value)), -eval.MaxWeight), eval.MaxWeight))
	}
	for _, term := range terms {
		for i, w := range start.Term(term.Name) {
			if term.Kind == eval.Linear {
				start.Term(term.Name)[i] = eval.Weight{MG: times(w.MG), EG: times(w.EG)}
			}
		}
	}
	set, err := tuning.NewSet(start, tuning.Selection{Terms: []string{name}}, t.threads)
	for i := 0; i < len(t.fitted) && err == nil; i++ {
		err = set.Add(&t.fitted[i].Position, tuning.Label{Result: t.fitted[i].Expected, Group: t.fitted[i].Group})
	}
	if err != nil {
		return Suspect{}, err
	}
	mended, _, err := set.Fit(ctx, tuning.Options{K: k, Ridge: tuning.DefaultRidge})
	if err != nil {
		return Suspect{}, err
	}
	s, scores := Suspect{Name: name, Weight: t.largestChange(terms, mended)}, scoresOf(mended, t.held)
	t.measure(&s, scores, k)
	t.direct(&s, scoresOf(without, t.held), scores)
	return s, nil
}

// fitK returns the K at which some of the subject's weights agree best with the referee,
// and the factor that then suits the others. So terms that are all too large do not drag the scale with them.
func (t *trial) fitK(some *eval.Weights) (k, factor float64) {
	const sample, steps, leastK, mostK, leastPart = 5000, 120, 0.1, 20, 0.02
	const mostFactor = 2 // small parts get wild ones by chance, and the fit can go further
	rows := t.fitted[:min(len(t.fitted), sample)]
	whole, own := scoresOf(t.weights, rows), scoresOf(some, rows)
	var wholeSize, ownSize float64
	for i := range rows {
		wholeSize, ownSize = wholeSize+math.Abs(float64(whole[i])), ownSize+math.Abs(float64(own[i]))
	}
	best, err := optimize.Minimize(optimize.Problem{Func: func(k []float64) (loss float64) {
		for i := range rows {
			miss := eval.Score(1).Expected(k[0]*float64(own[i])+k[1]*float64(whole[i]-own[i])) - rows[i].Expected
			loss += miss * miss
		}
		return loss
	}}, []float64{t.k, t.k}, &optimize.Settings{FuncEvaluations: steps}, &optimize.NelderMead{SimplexSize: 1})
	if err != nil || ownSize <= leastPart*wholeSize || best.X[0] < leastK || best.X[0] > mostK {
		return t.k, 1 // they say too little to have a scale
	}
	return best.X[0], min(max(best.X[1]/best.X[0], -mostFactor), mostFactor)
}

func scoresOf(weights *eval.Weights, rows []dataset.Appraisal) []eval.Score {
	evaluator, scores := eval.NewEvaluator(weights), make([]eval.Score, len(rows))
	for i := range rows {
		p := &rows[i].Position
		scores[i] = evaluator.Evaluate(p).ForWhite(p.Turn())
	}
	return scores
}

// errors returns the squared differences from the referee in expected score.
func (t *trial) errors(scores []eval.Score, k float64) []float64 {
	errors := make([]float64, len(scores))
	for i, score := range scores {
		errors[i] = math.Pow(score.Expected(k)-t.held[i].Expected, 2)
	}
	return errors
}

// centipawns turns a mean squared error into the subject's score that makes it in a level position.
func (t *trial) centipawns(squared float64) float64 {
	return math.Sqrt(max(squared, 0)) / (eval.Score(1).Expected(t.k) - 0.5)
}

// measure sets the cost and the examples.
func (t *trial) measure(s *Suspect, mended []eval.Score, k float64) {
	before, after := t.errors(t.scores, t.k), t.errors(mended, k)
	gains := floats.SubTo(make([]float64, len(before)), before, after)
	// An example should lose half its error or more. By gain alone, tactics that no weight can see would lead.
	ranks := floats.AddScaledTo(make([]float64, len(before)), before, -4, after)
	sums, sizes := make([]float64, len(t.games)), make([]float64, len(t.games))
	best := map[int64]int{} // the best example of each game
	for i, a := range t.held {
		sums[t.games[a.Group]] += gains[i]
		sizes[t.games[a.Group]]++
		if most, known := best[a.Group]; gains[i] > 0 && mended[i] != t.scores[i] && (!known || ranks[i] > ranks[most]) {
			best[a.Group] = i
		}
	}
	gain, variance := stats.ClusteredRatio(sums, sizes)
	margin := stats.Z95 * math.Sqrt(variance)
	s.gain, s.Cost, s.CostLow, s.CostHigh = gain, t.centipawns(gain), t.centipawns(gain-margin), t.centipawns(gain+margin)
	if gain > 0 {
		s.Share = gain / stat.Mean(before, nil)
	}
	s.Fault, s.Examples = s.CostLow >= faultSize && s.Share >= faultShare, []Example{}
	chosen := slices.SortedFunc(maps.Values(best), func(a, b int) int { return cmp.Or(cmp.Compare(ranks[b], ranks[a]), a-b) })
	for _, i := range chosen[:min(len(chosen), examples)] {
		s.Examples = append(s.Examples, Example{t.held[i].Position.FEN(), t.scores[i], mended[i], t.held[i].Score})
	}
}

// direct compares the terms' part of the score before and after the fit.
func (t *trial) direct(s *Suspect, without, mended []eval.Score) {
	// A part that is under a tenth of what it should be is missing. A factor has to account for a third of the change.
	const missing, accounted = 0.1, 1.0 / 3
	var old, fresh []float64
	for i, rest := range without {
		old, fresh = append(old, float64(t.scores[i]-rest)), append(fresh, float64(mended[i]-rest))
	}
	size, change, factor := floats.Norm(old, 2), floats.Distance(old, fresh, 2), 1.0
	if size > 0 {
		factor = floats.Dot(old, fresh) / (size * size)
		s.Factor = &factor
	}
	switch {
	case s.CostLow == 0 && (t.isShort || s.CostHigh >= faultSize):
		s.Direction = Unsure
	case s.CostLow == 0:
		s.Direction = Right
	case size <= missing*floats.Norm(fresh, 2):
		s.Direction, s.Factor = Missing, nil
	case math.Pow((factor-1)*size/change, 2) < accounted:
		s.Direction = Uneven
	case factor < -missing:
		s.Direction = WrongSign
	case factor < 1:
		s.Direction = TooLarge
	default:
		s.Direction = TooSmall
	}
}

func (t *trial) countUses() []float64 {
	evaluator, uses := eval.NewEvaluator(t.weights), make([]float64, len(t.weights.Values))
	var trace eval.Trace
	for i := range t.held {
		evaluator.Trace(&t.held[i].Position, &trace)
		for _, c := range slices.Concat(trace.Linear, trace.Danger[0], trace.Danger[1], trace.Scale[0], trace.Scale[1]) {
			uses[c.Index] += float64(c.N * c.N)
		}
	}
	return uses
}

func (t *trial) largestChange(terms []eval.Term, mended *eval.Weights) (largest *Change) {
	most := 0.0
	for _, term := range terms {
		for i := range term.Size {
			now, better := t.weights.Values[term.Offset+i], mended.Values[term.Offset+i]
			if effect := t.uses[term.Offset+i] * math.Pow(math.Hypot(float64(now.MG-better.MG), float64(now.EG-better.EG)), 2); effect > most {
				most, largest = effect, &Change{term.Label(i), [2]int{now.MG, now.EG}, [2]int{better.MG, better.EG}}
			}
		}
	}
	return largest
}
