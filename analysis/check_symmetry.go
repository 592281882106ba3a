package analysis

import (
	"math/rand/v2"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

const (
	// roundingNoise is the most by which shifts and divisions may favour a colour.
	roundingNoise = 2
	// An asymmetry must favour the same colour in most of a position's neighbours.
	neighbours, leastAgreeing = 12, 9
)

// checkSymmetry compares depth 1 in positions and in their mirror images. The order of moves
// differs between the two, and with it what a search prunes. So a difference counts only
// where there is nothing to capture and both searches give the same line, and if it outlasts
// small changes of the position.
func (c *checker) checkSymmetry() {
	const timeShare = 0.6
	if c.shallow.Depth == 0 || c.result.Engine != nil && !c.result.Engine.GivesScores {
		run.ReporterOf(c.ctx).Warnf("symmetry was not checked: that needs scores at depth 1")
		return
	}
	c.close() // deeper searches may have left entries in the table for one colour only
	goesOn, tried := c.until(timeShare), 0
	c.randomGames(2, func(game *board.Game) bool {
		if p := mustParse(game.Position().EPD()); isStill(&p) {
			tried++
			if bias := c.compare(p, false).bias; bias != 0 && c.isSystematic(p, bias) && c.reportAsymmetry(p, bias) {
				return false
			}
		}
		return goesOn(tried)
	})
}

// isStill reports whether neither side can capture, promote or is in check.
func isStill(p *board.Position) bool {
	if p.InCheck() || len(p.AppendTactical(nil)) > 0 {
		return false
	}
	passed := p.Play(board.NoMove)
	return len(passed.AppendTactical(nil)) == 0
}

// stillSearch searches to depth 1, and reports whether the score is the static one at the end of a quiet line.
func (c *checker) stillSearch(p board.Position) (search.Result, bool) {
	if c.failures >= mostFailures {
		return search.Result{}, false
	}
	game := board.NewGame(p)
	found, err := c.search(game, c.shallow)
	if err != nil {
		c.addFailure(game, c.shallow, err)
	}
	if err != nil || c.err != nil || found.Score == eval.NoScore || found.Score.IsMate() {
		return found, false
	}
	found.PV = slices.Clone(found.PV)
	for _, m := range found.PV {
		if !p.IsQuiet(m) || p.GivesCheck(m) {
			return found, false
		}
		p = p.Play(m)
	}
	return found, true
}

// comparison holds the mover's scores in a position and in its mirror image.
type comparison struct {
	score, mirrored eval.Score
	// valid says that both searches gave the same line, so that both scores are of the same position.
	valid bool
	// bias is by how much the engine favours White; 0 unless it is valid and more than rounding.
	bias int
}

// compare searches a position and its mirror image, each in a new process if so asked.
func (c *checker) compare(p board.Position, afresh bool) comparison {
	var found [2]search.Result
	for i, q := range []board.Position{p, p.Flip()} {
		if afresh {
			c.close()
		}
		var ok bool
		if found[i], ok = c.stillSearch(q); !ok {
			return comparison{}
		}
	}
	result := comparison{score: found[0].Score, mirrored: found[1].Score, valid: slices.EqualFunc(found[0].PV, found[1].PV, mirrors)}
	if difference := int(result.score - result.mirrored); result.valid && max(difference, -difference) > roundingNoise {
		result.bias = difference * p.Turn().Sign()
	}
	return result
}

// isSystematic reports whether a bias of the same sign is found around a position.
func (c *checker) isSystematic(p board.Position, bias int) bool {
	rng := rand.New(rand.NewPCG(c.Seed, p.Hash()))
	seen := []uint64{p.Hash()}
	agreeing, others := 0, 0
	for range 20 * neighbours {
		next, ok := afterQuietMoves(p, rng)
		if !ok || slices.Contains(seen, next.Hash()) {
			continue
		}
		seen = append(seen, next.Hash())
		if near := c.compare(next, false); near.bias*bias > 0 {
			agreeing++
		} else if near.valid {
			others++
		}
		if agreeing == leastAgreeing || others > neighbours-leastAgreeing || len(seen) > 4*neighbours {
			break
		}
	}
	return agreeing == leastAgreeing
}

// afterQuietMoves makes a move for each side, if the position is still afterwards.
func afterQuietMoves(p board.Position, rng *rand.Rand) (board.Position, bool) {
	for range 2 {
		moves := p.AppendQuiet(nil)
		if len(moves) == 0 {
			return p, false
		}
		p = p.Play(moves[rng.IntN(len(moves))])
	}
	return mustParse(p.EPD()), isStill(&p) && len(p.Moves()) > 1
}

// reportAsymmetry adds a fault if a new process shows the bias too, and reports whether it does.
func (c *checker) reportAsymmetry(p board.Position, bias int) bool {
	smallest := c.shrink(board.NewGame(p), func(game *board.Game) bool {
		return isStill(game.Position()) && c.compare(*game.Position(), false).bias*bias > 0
	})
	for _, p := range []board.Position{*smallest.Position(), p} {
		if found := c.compare(p, true); found.bias*bias > 0 {
			c.add(Asymmetry, board.NewGame(p), c.shallow, "it scores %d for %v here, but %d for %v after the same move with the colours swapped",
				int(found.score), p.Turn(), int(found.mirrored), p.Turn().Other())
			fault := &c.result.Faults[len(c.result.Faults)-1]
			fault.Transcript = slices.Concat(fault.Transcript, []string{"ucinewgame"}, uci.Commands(board.NewGame(p.Flip()), c.shallow))
			return true
		}
	}
	return false
}
