package uci

import (
	"fmt"
	"strconv"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

// info is what one "info" line says.
type info struct {
	search.Result      // Score is eval.NoScore if the line has none
	bound         bool // the score is only an upper or a lower bound
}

// parseInfo reads the words after "info". It skips what it does not know, and
// cuts the PV at the first move that is not legal.
func parseInfo(p *board.Position, words []string) info {
	in := info{Result: search.Result{Score: eval.NoScore, Line: 1}}
	for i, word := range words {
		switch word {
		case "string":
			return in
		case "lowerbound", "upperbound":
			in.bound = true
		case "pv":
			if in.PV = parseLine(*p, words[i+1:]); len(in.PV) > 0 {
				in.Move = in.PV[0]
			}
		case "depth", "seldepth", "multipv", "nodes", "cp", "mate":
			if i+1 < len(words) {
				in.setNumber(word, words[i+1])
			}
		}
	}
	return in
}

func (in *info) setNumber(name, text string) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return
	}
	switch name {
	case "depth":
		in.Depth = int(n)
	case "seldepth":
		in.SelDepth = int(n)
	case "multipv":
		in.Line = max(1, int(n))
	case "nodes":
		in.Nodes = n
	case "cp":
		in.Score = eval.Score(min(max(n, -int64(eval.MaxCentipawns)), int64(eval.MaxCentipawns)))
	case "mate":
		in.Score = mateScore(n)
	}
}

// mateScore turns UCI's moves to mate into a score.
func mateScore(moves int64) eval.Score {
	const farthest = int64(eval.Mate-eval.MaxCentipawns)/2 - 1
	plies := 2 * eval.Score(min(max(moves, -farthest), farthest))
	if moves > 0 {
		return eval.Mate - plies + 1
	}
	return -eval.Mate - plies
}

// parseLine reads moves for as long as they are legal.
func parseLine(p board.Position, words []string) []board.Move {
	var line []board.Move
	for _, word := range words {
		m, err := p.ParseMove(word)
		if err != nil {
			break
		}
		line = append(line, m)
		p.PlayInto(m, &p)
	}
	return line
}

// formatInfo writes a finished iteration as an "info" line, with wdl after its score.
func formatInfo(r search.Result, n notation, wdl string) string {
	score := fmt.Sprintf("cp %d", r.Score)
	if r.Score.IsMate() {
		score = fmt.Sprintf("mate %d", r.Score.MateMoves())
	}
	var perSecond float64
	if r.Time > 0 {
		perSecond = float64(r.Nodes) / r.Time.Seconds()
	}
	return fmt.Sprintf("info depth %d seldepth %d multipv %d score %s nodes %d nps %.0f time %d%s",
		r.Depth, r.SelDepth, max(r.Line, 1), score+wdl, r.Nodes, perSecond, r.Time.Milliseconds(), n.moves("pv", r.PV))
}
