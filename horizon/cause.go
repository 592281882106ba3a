package horizon

import (
	"cmp"
	"context"
	"fmt"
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

	// Another engine can be changed only through the switches that the user names.
	CauseOption   Cause = "option"   // it sees the blunder at the same depth with one of them
	CauseUntested Cause = "untested" // it does not, or there are none
)

// Causes returns all causes, in the order in which they are tried.
func Causes() []Cause {
	return []Cause{CauseQuiescence, CausePruning, CauseEvaluation, CauseDepth, CauseOption, CauseUntested}
}

// findCause sets the cause of a finding that has its class, and what goes with that.
func (j *Judge) findCause(ctx context.Context, subject player.Player, f *Finding) error {
	if isForeign(subject) {
		return j.trySwitches(ctx, subject, f)
	}
	f.Cause = CauseDepth
	if f.Class == Misjudgement {
		f.Cause = CauseEvaluation
	}
	seen, nodes, err := j.sees(ctx, subject, f)
	if seen || err != nil { // it went wrong only in the depth that it broke off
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
		seen, changedNodes, err := j.sees(ctx, change.changed, f)
		if err != nil {
			return err
		}
		if !seen {
			continue
		}
		f.Cause = change.cause
		switch f.Cause {
		case CauseQuiescence:
			f.NodeCost = nodeCost(changedNodes, nodes)
		case CausePruning:
			return j.blameTechnique(ctx, subject, f, nodes)
		}
		return nil
	}
	return nil
}

// blameTechnique sets the technique and its cost. The subject as it is takes so many nodes.
func (j *Judge) blameTechnique(ctx context.Context, subject player.Player, f *Finding, nodes int64) error {
	technique, err := j.findTechnique(ctx, subject, f)
	if err != nil {
		return err
	}
	_, changedNodes, err := j.sees(ctx, without(subject, technique), f)
	f.Technique, f.NodeCost = technique.String(), nodeCost(changedNodes, nodes)
	return err
}

// nodeCost is 0 for an engine that does not tell its nodes.
func nodeCost(changed, nodes int64) float64 {
	if nodes == 0 {
		return 0
	}
	return float64(changed) / float64(nodes)
}

// trySwitches is findCause for another engine. Of the switches that help, it names the cheapest.
func (j *Judge) trySwitches(ctx context.Context, subject player.Player, f *Finding) error {
	f.Cause = CauseUntested
	if !subject.IsUCI() || len(j.referee.Switches) == 0 {
		return nil
	}
	seen, nodes, err := j.sees(ctx, subject, f)
	if seen || err != nil { // it went wrong only in the depth that it broke off
		f.Cause = CauseDepth
		return err
	}
	for i, name := range j.referee.switchNames() {
		seen, changedNodes, err := j.sees(ctx, withOption(subject, j.referee.Switches[i]), f)
		if err != nil {
			return fmt.Errorf("the switch %s: %w", name, err)
		}
		cost := nodeCost(changedNodes, nodes)
		switch {
		case !seen:
			f.Switches = append(f.Switches, name)
		case f.Cause == CauseUntested || cost < f.NodeCost:
			f.Cause, f.Technique, f.NodeCost = CauseOption, name, cost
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
// reached, and how many nodes its search takes. If the node cap comes first, the last whole depth decides.
func (j *Judge) sees(ctx context.Context, changed player.Player, f *Finding) (seen bool, nodes int64, err error) {
	ask := func(depth int, only ...board.Move) (search.Result, error) {
		return j.searchToDepth(ctx, changed, &f.Position, depth, only)
	}
	if !isForeign(changed) { // whose searcher is not kept, as there are too many ways to change a subject
		s, err := withSmallHash(changed).Start(ctx)
		if err != nil {
			return false, 0, err
		}
		ask = func(depth int, only ...board.Move) (finished search.Result, err error) {
			s.Reset()
			request := search.Request{Limit: search.Limit{Depth: depth, Nodes: j.referee.NodeCap}, Moves: only, Progress: func(r search.Result) { finished = r }}
			_, err = s.Search(ctx, board.NewGame(f.Position), request)
			return finished, cmp.Or(ctx.Err(), err)
		}
	}
	best, err := ask(max(f.Expected.Depth, 1))
	if err != nil || best.Move == f.Played.Move || best.Depth == 0 {
		return false, best.Nodes, err
	}
	held, err := ask(best.Depth, f.Played.Move)
	return Step{Score: held.Score, BestScore: best.Score}.Sees(), best.Nodes, err
}

// A switchTrial is what a subject does in a position with one technique off.
type switchTrial struct {
	technique search.Techniques
	sees      bool
	// It takes nodes, in place of usualNodes.
	nodes, usualNodes int64
}

// tryTechniques turns each of a subject's pruning techniques off alone, and has it search its own blunder
// to the depth that it reached. The cheapest comes first. There is none if the subject sees the blunder as it is.
func (j *Judge) tryTechniques(ctx context.Context, subject player.Player, f *Finding) (trials []switchTrial, err error) {
	seen, usualNodes, err := j.sees(ctx, subject, f)
	if seen || err != nil {
		return nil, err
	}
	for technique := range each(pruningOf(subject)) {
		seen, nodes, err := j.sees(ctx, without(subject, technique), f)
		if err != nil {
			return nil, err
		}
		trials = append(trials, switchTrial{technique, seen, nodes, usualNodes})
	}
	slices.SortStableFunc(trials, func(a, b switchTrial) int { return cmp.Compare(a.nodes, b.nodes) })
	return trials, nil
}

// findTechnique returns the pruning that hides a blunder which a full-width search
// sees. Where several cover for each other, it returns a set of which each is needed.
func (j *Judge) findTechnique(ctx context.Context, subject player.Player, f *Finding) (search.Techniques, error) {
	trials, err := j.tryTechniques(ctx, subject, f)
	if i := slices.IndexFunc(trials, func(t switchTrial) bool { return t.sees }); i >= 0 {
		return trials[i].technique, nil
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
