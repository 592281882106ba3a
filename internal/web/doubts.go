package web

import (
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
)

// afterMove turns a move's stored score, which counts a mate from before the move,
// into that of the position which the move leads to.
func afterMove(s eval.Score) *score {
	switch {
	case s == eval.Mate-1 || s == 1-eval.Mate:
		return &score{"mate", s.Expected(graphK)}
	case s.IsMate() && s > 0:
		s++
	case s.IsMate():
		s--
	}
	return newScore(s)
}

// doubtedPlies returns the moves that a game's scores speak against.
//
// An analyst's score judges the move beside it, so a bad move scores less than the one
// before. A player's score is only its hope: it falls at that player's next move, or
// shows in the opponent's reply if there is none.
func doubtedPlies(g *data.Game, imported bool) (plies []int) {
	analysed := g.Annotated || imported && isAnalysed(g)
	for ply := g.Opening; ply < len(g.Moves); ply++ {
		from, to := ply, ply+2
		if analysed {
			from, to = ply-1, ply
		} else if g.Score(to) == eval.NoScore {
			to = ply + 1
		}
		if change, known := moverChange(g, ply, from, to); known && -change >= horizon.BlunderLoss {
			plies = append(plies, ply)
		}
	}
	return plies
}

// isAnalysed tells an analyst's scores from the players' own, which older versions did not
// record. An analyst has allowed for the best move, so a move seldom raises its mover's score.
// Players are surprised by the opponent's mistakes as often as by their own.
func isAnalysed(g *data.Game) bool {
	var gains, losses float64
	for ply := range g.Moves {
		change, _ := moverChange(g, ply, ply-1, ply)
		gains, losses = gains+max(change, 0), losses+max(-change, 0)
	}
	return 2*gains < losses
}

// moverChange returns what the side that moves at a ply gains in expected score between two scores.
func moverChange(g *data.Game, ply, from, to int) (change float64, known bool) {
	if from < 0 || g.Score(from) == eval.NoScore || g.Score(to) == eval.NoScore {
		return 0, false
	}
	sign := float64(g.Start.Turn().Sign() * (1 - 2*(ply%2)))
	return sign * (g.Score(to).Expected(graphK) - g.Score(from).Expected(graphK)), true
}
