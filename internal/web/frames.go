package web

import (
	"fmt"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/eval"
)

// frame is a position as a script draws it, with the move that led there.
type frame struct {
	FEN    string `json:"fen"`
	UCI    string `json:"uci"`
	SAN    string `json:"san"`
	Number string `json:"number"` // "12." or "12..."
	Check  string `json:"check"`  // the square of a king in check
}

// framesOf returns the start, and then the position after each move.
func framesOf(p board.Position, moves []board.Move) []frame {
	frames := []frame{{FEN: p.FEN(), Check: checkedSquare(&p)}}
	for _, m := range moves {
		f := frame{UCI: m.String(), SAN: p.SAN(m), Number: pgn.MoveNumber(&p)}
		p.PlayInto(m, &p)
		f.FEN, f.Check = p.FEN(), checkedSquare(&p)
		frames = append(frames, f)
	}
	return frames
}

func checkedSquare(p *board.Position) string {
	if !p.InCheck() {
		return ""
	}
	return p.King(p.Turn()).String()
}

func legalMoves(p *board.Position) []board.Move { return p.AppendMoves([]board.Move{}) }

// score is a score for White, as text and as a height on a graph.
type score struct {
	Text  string  `json:"text"`
	Share float64 `json:"share"` // White's expected points
}

// graphK is flatter than training's, which leaves a graph room beyond three pawns.
const graphK = 1.5

// newScore returns nil for [eval.NoScore].
func newScore(forWhite eval.Score) *score {
	if forWhite == eval.NoScore {
		return nil
	}
	return &score{forWhite.String(), forWhite.Expected(graphK)}
}

// moverScore takes a score for the side to move.
func moverScore(p *board.Position, s eval.Score) *score {
	return newScore(s.ForWhite(p.Turn()))
}

// describeEnding puts a result in words.
func describeEnding(result board.Result, ending board.Ending) string {
	text := [...]string{board.Unfinished: "No result", board.WhiteWins: "White wins", board.Draw: "Draw", board.BlackWins: "Black wins"}[result]
	if ending == "" || result == board.Unfinished {
		return text
	}
	return fmt.Sprint(text, " by ", ending)
}
