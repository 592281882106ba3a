package export

import (
	"cmp"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/export/internal/emit"
)

// use says that a weight counts n times for White, at a phase.
type use struct{ index, n, phase int }

// counter lists the weights that the target uses in a position.
type counter struct {
	*Export
	evaluator *eval.Evaluator // nil if the target has only material and tables
	trace     eval.Trace
	list      []use
}

func (e *Export) newCounter() *counter {
	c := &counter{Export: e}
	for i, p := range e.parts {
		if p != 0 && !e.isMaterial(i) && !e.isTable(i) {
			c.evaluator = eval.NewEvaluator(e.weights)
			break
		}
	}
	return c
}

// uses returns a list that is valid until the next call.
func (c *counter) uses(p *board.Position) []use {
	c.list = c.list[:0]
	add := func(index, n, phase int) {
		if c.parts[index] != 0 && n != 0 {
			c.list = append(c.list, use{index, n, phase})
		}
	}
	for side := board.White; side <= board.Black; side++ {
		phase := c.profile.phase(p, side)
		for kind := board.Pawn; kind <= board.King; kind++ {
			pieces := p.Pieces(side, kind)
			if kind != board.King {
				add(c.materialIndex(kind), side.Sign()*pieces.Count(), phase)
			}
			for ; pieces != 0; pieces &= pieces - 1 {
				add(c.tableIndex(kind, pieces.First().Relative(side)), side.Sign(), phase)
			}
		}
	}
	if c.evaluator != nil {
		c.evaluator.Trace(p, &c.trace)
		phase := c.profile.phase(p, board.White)
		for _, count := range c.trace.Linear {
			if !c.isMaterial(count.Index) && !c.isTable(count.Index) {
				add(count.Index, count.N, phase)
			}
		}
	}
	return c.list
}

// Scorer returns a function that gives the target's static score of a position,
// in centipawns for White. Each goroutine needs its own. It is nil for a fitted
// trace, since only its engine can tell the counts of a position.
func (e *Export) Scorer() func(*board.Position) float64 {
	switch {
	case e.weights == nil:
		return nil
	case e.isComplete():
		evaluator := eval.NewEvaluator(e.weights)
		return func(p *board.Position) float64 { return float64(p.Turn().Sign() * int(evaluator.Evaluate(p))) }
	}
	counter, full := e.newCounter(), e.profile.fullPhase()
	return func(p *board.Position) (score float64) {
		for _, u := range counter.uses(p) {
			v := e.values[u.index]
			score += float64(u.n) * (v[0]*float64(u.phase) + v[1]*float64(full-u.phase))
		}
		return score / float64(full)
	}
}

// fullPhase returns the phase of the opening. That of the endgame is 0.
func (s *settings) fullPhase() int {
	if s.Phases != tapered {
		return 1
	}
	low, high := s.phaseLimits()
	return cmp.Or(s.PhaseSteps, high-low)
}

// phaseLimits returns the sums of the phase values at the endgame and at the opening.
func (s *settings) phaseLimits() (low, high int) {
	if s.PhaseRange != nil {
		return s.PhaseRange[0], s.PhaseRange[1]
	}
	for i, n := range [valuedKinds]int{16, 4, 4, 4, 2} {
		high += n * s.PhaseValues[i]
	}
	return 0, high
}

// phase returns the phase by which the target weighs a side's pieces.
func (s *settings) phase(p *board.Position, side board.Color) int {
	const pawn = 100
	sum, middlegame := 0, false
	switch s.Phases {
	case tapered:
		for i, n := range s.PhaseValues {
			sum += n * p.ByKind(board.Pawn+board.Kind(i)).Count()
		}
		low, high := s.phaseLimits()
		return (min(max(sum, low), high) - low) * s.fullPhase() / (high - low)
	case byQueens:
		middlegame = p.Pieces(board.White, board.Queen) != 0 && p.Pieces(board.Black, board.Queen) != 0
	default:
		for kind := board.Pawn; kind <= board.Queen; kind++ {
			if kind != board.Pawn || s.Phases == byEnemyMaterial {
				sum += kind.Value() * p.Pieces(side.Other(), kind).Count()
			}
		}
		middlegame = sum/pawn > s.Threshold
	}
	if middlegame {
		return 1
	}
	return 0
}

// checkFENs are lopsided both ways, so that a flipped or mirrored table changes
// their scores, and lie far from the usual bounds of the endgame.
var checkFENs = []string{
	"r1bqk2r/pp2bppp/2n1pn2/3p4/2PP4/2NB1N2/PP3PPP/R1BQ1RK1 w kq - 0 9",
	"2kr3r/ppq2pp1/2pbp2p/4P2P/3n4/2N1B3/PPP1QP2/R4RK1 b - - 0 18",
	"r4rk1/1q3p1p/p2P2p1/1p6/4N3/1B3Q2/PP4PP/1K1R4 w - - 0 27",
	"8/1P3k2/4p1p1/3n3p/8/2B3P1/r4PK1/3R4 b - - 0 41",
	"8/8/2k2p2/P5p1/3K4/7P/6P1/8 w - - 0 52",
}

// checks scores the check positions. It leaves out those that need an unwritten weight.
func (r rounded) checks() (checks []emit.Check) {
	if r.weights == nil {
		return nil
	}
	counter := r.newCounter()
	for _, fen := range checkFENs {
		p, _ := board.ParseFEN(fen) // a test reads them all
		score, tables, known := r.score(counter.uses(&p))
		if r.isComplete() {
			score = p.Turn().Sign() * int(eval.NewEvaluator(r.weights).Evaluate(&p))
		}
		check := emit.Check{FEN: fen, Score: score}
		if counter.evaluator != nil {
			check.TableScore = &tables
		}
		if known {
			checks = append(checks, check)
		}
	}
	return checks
}

// score adds up the weights that a position uses, and those of material and tables alone.
func (r rounded) score(uses []use) (all, tables int, known bool) {
	full := r.profile.fullPhase()
	var sum, ofTables float64
	for _, u := range uses {
		if hidden := r.unwritten[u.index]; hidden&whole != 0 || hidden&mg != 0 && u.phase > 0 || hidden&eg != 0 && u.phase < full {
			return 0, 0, false
		}
		worth := float64(u.n) * (r.weight(u.index, mg)*float64(u.phase) + r.weight(u.index, eg)*float64(full-u.phase))
		sum += worth
		if r.isMaterial(u.index) || r.isTable(u.index) {
			ofTables += worth
		}
	}
	return int(sum / float64(full)), int(ofTables / float64(full)), true
}
