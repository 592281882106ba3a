package search

import "github.com/farsight/farsight/board"

// Each vigilantStep more iterations make vigilantPlies more plies vigilant.
const vigilantStep, vigilantPlies = 3, 2

// isVigilant reports whether a node lies among the first plies of a deep search.
//
// A sacrifice looks lost, so it is reduced, and what is left of its line is then
// pruned for looking lost. Near the root there are few such lines, so it costs
// little to treat them better: direct checks are not reduced, neither they nor
// captures are skipped for losing material, the horizon tries checks too, and
// futility, reverse futility and razoring are off. Null moves, ProbCut and
// late-move pruning still apply.
func (w *worker) isVigilant(f *frame) bool {
	return vigilantStep*f.ply <= vigilantPlies*(w.finished-w.tuned[vigilanceDepth]) && w.uses(Vigilance)
}

// listChecks makes the quiet moves that check directly the next to be drawn.
func (k *picker) listChecks(p *board.Position, hot *hotSquares) {
	hot.findChecks(p)
	k.withChecks, k.hint, k.first, k.end = false, board.NoMove, 0, 0
	for i, m := range p.AppendQuiet(k.moves[:0]) {
		if hot.checksDirectly(p, m) {
			k.tickets[k.end] = newTicket(0, i)
			k.end++
		}
	}
}
