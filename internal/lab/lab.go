// Package lab teaches search. It measures what each idea of game-tree search saves, by running a
// ladder of searches on the same positions; it reads, searches and draws toy trees; and it finds
// the fewest moves that bring one piece to a square, by A* and by breadth-first search.
package lab

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

// Config describes a run.
type Config struct {
	Positions  []Position
	Rungs      []Rung
	Weights    *eval.Weights
	Depth      int
	Quiescence bool
	// EqualTime is what each rung gets for each position to show how deep it
	// reaches. Zero leaves that out.
	EqualTime time.Duration
	// Exact asks for the comparison with the exact answers.
	Exact bool
	// Force runs it however long it takes.
	Force bool

	estimate estimate
}

// Report is the outcome of a run.
type Report struct {
	Depth      int     `json:"depth"`
	Quiescence bool    `json:"quiescence"`
	Clock      string  `json:"clock"`
	EqualTime  float64 `json:"equal_time_seconds"`
	// B is the usual number of legal moves, and the others its square and fourth roots.
	B           float64  `json:"b"`
	SqrtB       float64  `json:"sqrt_b"`
	FourthRootB float64  `json:"fourth_root_b"`
	Positions   []Answer `json:"positions"`
	Rungs       []Row    `json:"rungs"`
}

// Answer is a position, with the exact answer at the run's depth if one was asked for.
type Answer struct {
	Name  string  `json:"name"`
	FEN   string  `json:"fen"`
	Exact *Choice `json:"exact"`
}

// Choice is a move with its score for White: centipawns, or else moves to mate.
type Choice struct {
	Move  board.Move `json:"move"`
	Score *int       `json:"score"`
	Mate  *int       `json:"mate"`

	san      string
	forWhite eval.Score
}

func newChoice(p *Position, result search.Result) Choice {
	c := Choice{Move: result.Move, san: p.SAN(result.Move), forWhite: result.Score.ForWhite(p.Turn())}
	if c.forWhite.IsMate() {
		c.Mate = new(c.forWhite.MateMoves())
	} else {
		c.Score = new(int(c.forWhite))
	}
	return c
}

// Row sums up one rung. What was not measured is nil.
type Row struct {
	Name    string  `json:"name"`
	Base    string  `json:"base,omitempty"`
	Nodes   int64   `json:"nodes"`
	Seconds float64 `json:"seconds"`
	// Saving and SpeedUp are the base rung's nodes and time over this one's.
	Saving  *float64 `json:"saving"`
	SpeedUp *float64 `json:"speed_up"`
	// Branching is the geometric mean of the trials' effective branching factors.
	Branching float64 `json:"branching"`
	// DepthInTime is the median of the trials'.
	DepthInTime *float64 `json:"depth_in_time"`
	// SameValue counts the trials with the exact value, and BestMove those whose
	// move is as good, at this depth, as the exact one.
	SameValue *int `json:"same_value"`
	BestMove  *int `json:"best_move"`
	// Loss is the mean of what the moves give up by the exact values, in
	// centipawns, of which one position counts for mostLoss at most.
	Loss   *float64 `json:"loss"`
	Trials []Trial  `json:"trials"`
}

// Trial is one rung on one position.
type Trial struct {
	Choice
	Nodes       int64   `json:"nodes"`
	Seconds     float64 `json:"seconds"`
	Branching   float64 `json:"branching"`
	DepthInTime int     `json:"depth_in_time,omitempty"`
}

// Run measures every rung on every position, on one thread. It refuses a run that would take too long.
func Run(ctx context.Context, c Config) (*Report, error) {
	if err := c.checkTime(ctx); err != nil {
		return nil, err
	}
	b := legalBranching(c.Positions, c.Depth)
	report := &Report{
		Depth: c.Depth, Quiescence: c.Quiescence, Clock: clockName, EqualTime: c.EqualTime.Seconds(),
		B: b, SqrtB: math.Sqrt(b), FourthRootB: math.Sqrt(math.Sqrt(b)),
	}
	for _, p := range c.Positions {
		report.Positions = append(report.Positions, Answer{Name: p.Name, FEN: p.FEN()})
	}
	for i, rung := range c.Rungs {
		row, err := c.climb(ctx, i, rung)
		if err != nil {
			return nil, err
		}
		if base := slices.IndexFunc(report.Rungs, func(r Row) bool { return r.Name == rung.Base }); base >= 0 {
			row.Saving = ratio(float64(report.Rungs[base].Nodes), float64(row.Nodes))
			row.SpeedUp = ratio(report.Rungs[base].Seconds, row.Seconds)
		}
		report.Rungs = append(report.Rungs, row)
	}
	if c.Exact {
		if err := c.compare(ctx, report); err != nil {
			return nil, err
		}
	}
	return report, nil
}

func ratio(a, b float64) *float64 {
	if b <= 0 {
		return nil
	}
	return new(a / b)
}

// climb measures one rung.
func (c *Config) climb(ctx context.Context, index int, rung Rung) (Row, error) {
	row := Row{Name: rung.Name, Base: rung.Base}
	searcher, err := c.searcher(rung)
	if err != nil {
		return row, err
	}
	var factors, depths []float64
	for i := range c.Positions {
		c.show(ctx, index, i)
		trial, err := c.try(ctx, searcher, &c.Positions[i])
		if err != nil {
			return row, err
		}
		row.Nodes, row.Seconds, row.Trials = row.Nodes+trial.Nodes, row.Seconds+trial.Seconds, append(row.Trials, trial)
		factors, depths = append(factors, trial.Branching), append(depths, float64(trial.DepthInTime))
	}
	row.Branching = stat.GeometricMean(factors, nil)
	slices.Sort(depths)
	if c.EqualTime > 0 {
		row.DepthInTime = new((depths[(len(depths)-1)/2] + depths[len(depths)/2]) / 2)
	}
	return row, nil
}

func (c *Config) try(ctx context.Context, searcher search.Searcher, p *Position) (Trial, error) {
	result, err := measure(ctx, searcher, p, toDepth(c.Depth))
	if err != nil {
		return Trial{}, err
	}
	trial := Trial{Choice: newChoice(p, result), Nodes: result.Nodes, Seconds: result.Time.Seconds()}
	shallower := search.Result{Nodes: 1}
	if c.Depth > growthSpan {
		if shallower, err = measure(ctx, searcher, p, toDepth(c.Depth-growthSpan)); err != nil {
			return Trial{}, err
		}
	}
	trial.Branching = growth(shallower, result)
	if c.EqualTime > 0 {
		result, err = measure(ctx, searcher, p, search.Request{Limit: search.Limit{Time: c.EqualTime}})
		trial.DepthInTime = result.Depth
	}
	return trial, err
}

// growthSpan is the number of plies over which growth is measured. Alpha-beta
// grows much more at odd depths than at even ones, so it takes one of each.
const growthSpan = 2

// growth is the effective branching factor: how many times more nodes a ply costs.
func growth(shallow, deep search.Result) float64 {
	return math.Pow(float64(deep.Nodes)/float64(shallow.Nodes), 1/float64(deep.Depth-shallow.Depth))
}

// legalBranching is b: the number of legal moves with which a uniform tree would
// have as many leaves as the positions' own, over the first few plies.
func legalBranching(set []Position, depth int) float64 {
	const mostPlies, mostPositions = 4, 200
	depth = min(depth, mostPlies)
	var factors []float64
	for _, p := range spread(set, mostPositions) {
		factors = append(factors, math.Pow(float64(max(p.Perft(depth), 1)), 1/float64(depth)))
	}
	return stat.GeometricMean(factors, nil)
}

// spread returns at most n positions, evenly spaced.
func spread(set []Position, n int) (sample []Position) {
	n = min(n, len(set))
	for i := range n {
		sample = append(sample, set[i*len(set)/n])
	}
	return sample
}
