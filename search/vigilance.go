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
	return vigilantStep*f.ply <= vigilantPlies*(w.completedDepth-w.params[vigilanceDepth]) && w.uses(Vigilance)
}

// generateQuietChecks makes the quiet moves that check directly the next to be drawn.
func (mp *movePicker) generateQuietChecks(p *board.Position, threats *threats) {
	threats.findCheckSquares(p)
	mp.withChecks, mp.ttMove, mp.first, mp.end = false, board.NoMove, 0, 0
	for i, m := range p.AppendQuiet(mp.moves[:0]) {
		if threats.givesDirectCheck(p, m) {
			mp.scored[mp.end] = newScoredMove(0, i)
			mp.end++
		}
	}
}
