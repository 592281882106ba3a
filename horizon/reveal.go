package horizon

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

const (
	// A subject sees a blunder when it scores it revealGap below its best.
	revealGap eval.Score = 50
	// revealPlies is how much deeper it may have to search for that.
	revealPlies = 8
)

// Step is what the subject thinks at one depth.
type Step struct {
	Depth int
	// Score is that of the move in question.
	Score     eval.Score
	Best      board.Move
	BestScore eval.Score
}

// Sees reports whether the move scores 50 centipawns or more below the best.
func (s Step) Sees() bool { return s.BestScore-s.Score >= revealGap }

// Outscores reports whether the move, searched alone, scores more than the one that the whole search
// prefers. The two scores then cannot be compared, for the reason that [OutscoringReason] gives.
func (s Step) Outscores() bool { return s.Score > s.BestScore }

// OutscoringReason explains a step that [Step.Outscores].
const OutscoringReason = "The two scores come from two searches, and cannot be compared: among all moves this one was pruned or searched less deeply, and alone it got a full search."

// deepening is a search that is paused between its iterations, so that it goes
// no deeper than it has to and still equals a fresh search to each depth.
type deepening struct {
	next    func() (search.Result, bool)
	stop    func()
	results []search.Result // without their PV
	capped  bool
	err     error
}

func (j *Judge) deepen(ctx context.Context, subject player.Player, p *board.Position, request search.Request) *deepening {
	d := new(deepening)
	if isForeign(subject) {
		d.next, d.stop = iter.Pull(j.freshSearches(ctx, d, subject, p, request))
		return d
	}
	d.next, d.stop = iter.Pull(func(yield func(search.Result) bool) {
		wanted, cancel := context.WithCancel(ctx)
		defer cancel()
		request.Progress = func(result search.Result) {
			result.PV = nil
			if wanted.Err() == nil && !yield(result) {
				cancel()
			}
		}
		d.err = j.use(ctx, subject, func(s search.Searcher) error {
			last, err := s.Search(wanted, board.NewGame(*p), request)
			d.capped = last.Nodes >= request.Nodes
			return cmp.Or(ctx.Err(), err)
		})
	})
	return d
}

// freshSearches yields a search to each depth in turn. What another engine prints
// on the way to a greater depth need not be what it would have played there.
func (j *Judge) freshSearches(ctx context.Context, d *deepening, subject player.Player, p *board.Position, request search.Request) iter.Seq[search.Result] {
	const (
		growth      = 2                // each depth takes about so many times the nodes of the last
		timePerNode = time.Microsecond // of an engine that does not tell its nodes
	)
	return func(yield func(search.Result) bool) {
		for depth := 1; depth <= request.Depth && !d.capped; depth++ {
			var result search.Result
			if result, d.err = j.searchToDepth(ctx, subject, p, depth, request.Moves); d.err != nil || !yield(result) {
				return
			}
			d.capped = growth*cmp.Or(result.Nodes, int64(result.Time/timePerNode)) > request.Nodes
		}
	}
}

// at returns the result at a depth, or false if the node cap came first. A
// search that ended by itself, as on finding a mate, keeps its last opinion.
func (d *deepening) at(depth int) (search.Result, bool) {
	for i := 0; ; i++ {
		if i == len(d.results) {
			result, ok := d.next()
			if !ok && (i == 0 || d.capped || d.err != nil) {
				return search.Result{}, false
			} else if !ok {
				return d.results[i-1], true
			}
			d.results = append(d.results, result)
		}
		if d.results[i].Depth >= depth {
			return d.results[i], true
		}
	}
}

// follow returns the subject's opinion of a move at each depth from 1. It ends
// at last, at the node cap, or at the first depth from first on that sees the blunder.
func (j *Judge) follow(ctx context.Context, subject player.Player, p *board.Position, move board.Move, first, last int) ([]Step, error) {
	limit := search.Limit{Depth: last, Nodes: j.referee.NodeCap}
	free := j.deepen(ctx, subject, p, search.Request{Limit: limit})
	defer free.stop()
	held := j.deepen(ctx, subject, p, search.Request{Limit: limit, Moves: []board.Move{move}})
	defer held.stop()

	var steps []Step
	for depth := 1; depth <= last; depth++ {
		best, ok := free.at(depth)
		own := best
		if ok && best.Move != move {
			own, ok = held.at(depth)
		}
		if !ok {
			break
		}
		step := Step{depth, own.Score, best.Move, best.Score}
		steps = append(steps, step)
		if depth >= first && step.Sees() {
			break
		}
	}
	return steps, cmp.Or(free.err, held.err)
}

// lastDepth is the deepest search that can still reveal a horizon blunder.
func (f *Finding) lastDepth() int { return min(f.Expected.Depth+revealPlies, search.MaxDepth) }

// reveal sets the curve and what follows from it.
func (j *Judge) reveal(ctx context.Context, subject player.Player, f *Finding) (err error) {
	first, last := f.Expected.Depth, f.lastDepth()
	if f.Fooled {
		first++
	}
	f.Curve, err = j.follow(ctx, subject, &f.Position, f.Played.Move, first, last)
	depth := len(f.Curve)
	seen := depth >= max(first, 1) && f.Curve[depth-1].Sees()
	f.Class, f.RevealDepth = "", 0
	switch {
	case !f.Fooled:
		for ; seen && depth > 0 && f.Curve[depth-1].Sees(); depth-- {
			f.RevealDepth = depth
		}
	case seen:
		f.Class, f.RevealDepth = HorizonBlunder, depth
	case depth == last:
		f.Class = Misjudgement
	default:
		f.Class = Unresolved
	}
	return err
}

// BrokeOff reports whether the subject turned to the move part of the way through
// the depth after the one that it reached, and met its limit there.
func (f *Finding) BrokeOff() bool {
	reached := f.Expected.Depth
	return f.Fooled && reached >= 1 && reached <= len(f.Curve) && f.Curve[reached-1].Best != f.Played.Move
}
