package analysis

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/run"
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
// where there is nothing to capture, and if it outlasts small changes of the position.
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
			if c.bias(p) != 0 && c.reportAsymmetry(p) {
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

// stillScore returns the mover's score, unless the engine's line has more in it than a static score.
func (c *checker) stillScore(p board.Position) (eval.Score, bool) {
	game := board.NewGame(p)
	if c.failures >= mostFailures {
		return 0, false
	}
	found, err := c.search(game, c.shallow)
	if err != nil {
		c.addFailure(game, c.shallow, err)
	}
	if err != nil || c.err != nil || found.Score == eval.NoScore || found.Score.IsMate() {
		return 0, false
	}
	for _, m := range found.PV {
		if !p.IsQuiet(m) || p.GivesCheck(m) {
			return 0, false
		}
		p = p.Play(m)
	}
	return found.Score, true
}

// bias returns by how much the engine likes a position better for White than its mirror image for Black.
func (c *checker) bias(p board.Position) int {
	score, ok := c.stillScore(p)
	if !ok {
		return 0
	}
	mirrored, ok := c.stillScore(p.Flip())
	if difference := int(score - mirrored); ok && max(difference, -difference) > roundingNoise {
		return difference * p.Turn().Sign()
	}
	return 0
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
		if c.bias(next)*bias > 0 {
			agreeing++
		} else {
			others++
		}
		if agreeing == leastAgreeing || others > neighbours-leastAgreeing {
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

// reportAsymmetry adds a fault if the bias of a position is one, and reports whether it is.
func (c *checker) reportAsymmetry(p board.Position) bool {
	bias := c.bias(p)
	if !c.isSystematic(p, bias) {
		return false
	}
	smallest := c.shrink(board.NewGame(p), func(game *board.Game) bool {
		return isStill(game.Position()) && c.bias(*game.Position())*bias > 0
	})
	for _, p := range []board.Position{*smallest.Position(), p} {
		var scores [2]eval.Score
		var transcript []string
		sound := true
		for i, q := range []board.Position{p, p.Flip()} {
			c.close() // so that the transcript alone shows it
			score, ok := c.stillScore(q)
			scores[i], sound = score, sound && ok
			transcript = slices.Concat(transcript, []string{"ucinewgame"}, uci.Commands(board.NewGame(q), c.shallow))
		}
		if sound && int(scores[0]-scores[1])*p.Turn().Sign()*bias > 0 {
			c.result.Faults = append(c.result.Faults, Fault{Asymmetry, fmt.Sprintf(
				"it scores %d for %v here, but %d for %v with the colours swapped, and favours the same colour in the positions around it",
				int(scores[0]), p.Turn(), int(scores[1]), p.Turn().Other()), p.FEN(), transcript})
			return true
		}
	}
	return false
}
