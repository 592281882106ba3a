package horizon

import (
	"cmp"
	"context"
	"iter"
	"math/bits"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// Cause says why a search missed what refutes its move.
type Cause string

// The causes. A blunder has the first that fits.
const (
	CauseQuiescence Cause = "quiescence" // it has none, and with it sees the blunder at the same depth
	CausePruning    Cause = "pruning"    // it sees it at the same depth with pruning off
	CauseEvaluation Cause = "evaluation" // it sees it there with better weights, or never does
	CauseDepth      Cause = "depth"      // it takes a deeper search
)

// Causes returns all causes, in the order in which they are tried.
func Causes() []Cause { return []Cause{CauseQuiescence, CausePruning, CauseEvaluation, CauseDepth} }

// findCause sets the cause of a finding that has its class.
func (j *Judge) findCause(ctx context.Context, subject player.Player, f *Finding) error {
	f.Cause = CauseDepth
	if f.Class == Misjudgement {
		f.Cause = CauseEvaluation
	}
	if isForeign(subject) {
		return nil
	}
	if seen, _, err := j.sees(ctx, subject, f); seen || err != nil { // it went wrong only in the depth that it broke off
		return err
	}
	better, mates := j.referee.betterWeights(), f.Played.Score.IsMate() || f.Best.Score.IsMate()
	for _, change := range []struct {
		cause   Cause
		applies bool
		changed player.Player
	}{
		{CauseQuiescence, subject.Off&search.Quiescence != 0, withQuiescence(subject)},
		{CausePruning, pruningOf(subject) != 0, without(subject, search.Pruning)},
		// Other weights find a mate only by the luck of their move order.
		{CauseEvaluation, !haveSameWeights(subject, better) && !mates, withWeightsOf(subject, better)},
	} {
		if !change.applies {
			continue
		}
		seen, _, err := j.sees(ctx, change.changed, f)
		if seen {
			f.Cause = change.cause
		}
		if seen || err != nil {
			return err
		}
	}
	return nil
}

func haveSameWeights(a, b player.Player) bool {
	return slices.Equal(a.Weights.Values, b.Weights.Values)
}

// pruningOf returns the techniques by which a player is known to prune.
func pruningOf(p player.Player) search.Techniques {
	if !isOwnSearch(p) {
		return 0
	}
	return search.Pruning &^ p.Off
}

// each yields the techniques of a set one by one.
func each(set search.Techniques) iter.Seq[search.Techniques] {
	return func(yield func(search.Techniques) bool) {
		for rest := set; rest != 0 && yield(rest&-rest); rest &= rest - 1 {
		}
	}
}

// sees reports whether a changed subject sees a blunder at the depth that the subject
// reached, and how many nodes its search takes. If the node cap comes first, the last whole
// depth decides. Its searcher is not kept, as there are too many ways to change a subject.
func (j *Judge) sees(ctx context.Context, changed player.Player, f *Finding) (seen bool, nodes int64, err error) {
	s, err := withSmallHash(changed).Start(ctx)
	if err != nil {
		return false, 0, err
	}
	defer player.Close(s)
	ask := func(depth int, only ...board.Move) (finished search.Result) {
		request := search.Request{Limit: search.Limit{Depth: depth, Nodes: j.referee.NodeCap}, Moves: only, Progress: func(r search.Result) { finished = r }}
		_, failure := s.Search(ctx, board.NewGame(f.Position), request)
		err = cmp.Or(err, ctx.Err(), failure)
		return finished
	}
	best := ask(max(f.Expected.Depth, 1))
	if best.Move == f.Played.Move || best.Depth == 0 {
		return false, best.Nodes, err
	}
	s.Reset()
	held := ask(best.Depth, f.Played.Move)
	return Step{Score: held.Score, BestScore: best.Score}.Sees(), best.Nodes, err
}

// culprits returns the pruning techniques of which each, turned off alone, lets a subject
// see its own blunder at the depth that it reached. The one that needs the fewest nodes for that is first.
func (j *Judge) culprits(ctx context.Context, subject player.Player, f *Finding) (found []search.Techniques, err error) {
	if seen, _, err := j.sees(ctx, subject, f); seen || err != nil {
		return nil, err
	}
	cost := map[search.Techniques]int64{}
	for technique := range each(pruningOf(subject)) {
		seen, nodes, err := j.sees(ctx, without(subject, technique), f)
		if err != nil {
			return nil, err
		}
		cost[technique] = nodes
		if seen {
			found = append(found, technique)
		}
	}
	slices.SortStableFunc(found, func(a, b search.Techniques) int { return cmp.Compare(cost[a], cost[b]) })
	return found, nil
}

// findTechnique returns the pruning that hides a blunder which a full-width search
// sees. Where several cover for each other, it returns a set of which each is needed.
func (j *Judge) findTechnique(ctx context.Context, subject player.Player, f *Finding) (search.Techniques, error) {
	culprits, err := j.culprits(ctx, subject, f)
	if len(culprits) > 0 {
		return culprits[0], nil
	}
	suffices := func(set search.Techniques) (seen bool) {
		if err == nil && bits.OnesCount32(uint32(set)) > 1 {
			seen, _, err = j.sees(ctx, without(subject, set), f)
		}
		return seen
	}
	// A search grows with each technique that goes, so the set is built up, from the usual culprits, and then thinned.
	const usual = search.LateMovePruning | search.ExchangePruning | search.ReverseFutility | search.Futility
	all := pruningOf(subject)
	set := all & usual
	for technique := range each(all &^ usual) {
		if suffices(set) {
			break
		}
		set |= technique
	}
	for technique := range each(set) {
		if suffices(set &^ technique) {
			set &^= technique
		}
	}
	return set, err
}
