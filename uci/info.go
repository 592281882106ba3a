package uci

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

// info is what one "info" line says. Most lines are soon superseded, so its moves stay text.
type info struct {
	depth, selDepth int
	line            int // its multipv, or 1
	nodes           int64
	score           rawScore
	bound           bool // the score is only an upper or a lower bound
	pv              string
}

// rawScore is a score as an engine prints it, in whatever view and unit.
type rawScore struct {
	given, isMate bool
	value         float64
}

// parseInfo reads what follows "info". It skips what it does not know.
func parseInfo(text string) info {
	in := info{line: 1}
	for word, rest := firstWord(text); word != "" && word != "string"; word, rest = firstWord(rest) {
		switch word {
		case "lowerbound", "upperbound":
			in.bound = true
		case "pv":
			in.pv = rest
		case "depth", "seldepth", "multipv", "nodes", "cp", "mate":
			number, _ := firstWord(rest)
			in.setNumber(word, number)
		}
	}
	return in
}

func (in *info) setNumber(name, text string) {
	const largest = 1 << 53
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) {
		return
	}
	n = min(max(n, -largest), largest)
	switch name {
	case "depth":
		in.depth = int(n)
	case "seldepth":
		in.selDepth = int(n)
	case "multipv":
		in.line = max(0, int(n))
	case "nodes":
		in.nodes = int64(n)
	case "cp", "mate":
		in.score = rawScore{given: true, isMate: name == "mate", value: n}
	}
}

func (in info) firstMove() string {
	move, _ := firstWord(in.pv)
	return move
}

// result reads the line's moves for as long as they are legal, and corrects its score.
func (in info) result(p *board.Position, scores Scores) search.Result {
	r := search.Result{
		Score: scores.correct(in.score, p.Turn()), PV: parseLine(*p, strings.Fields(in.pv)),
		Depth: in.depth, SelDepth: in.selDepth, Line: in.line, Nodes: in.nodes,
	}
	if len(r.PV) > 0 {
		r.Move = r.PV[0]
	}
	if r.Score == -eval.Mate { // there is a move, so "mate 0" is a mate in one, rounded down, for either side
		r.Score = eval.NoScore
		if len(r.PV) > 0 {
			r.Score = mateScore(-1)
			if next := p.Play(r.Move); next.InCheck() && len(next.Moves()) == 0 {
				r.Score = mateScore(1)
			}
		}
	}
	return r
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
