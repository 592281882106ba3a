package analysis

import (
	"cmp"
	"errors"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

const (
	shortClock = 300 * time.Millisecond
	longClock  = 5 * time.Minute
)

// hardClocks are those at which time managers go wrong, with the cause that each suggests.
var hardClocks = []struct {
	clock search.Clock
	when  string
}{
	{search.Clock{Left: [2]time.Duration{shortClock, shortClock}}, "with no increment"},
	{search.Clock{Left: [2]time.Duration{shortClock, longClock}}, "as White, when Black has much more time"},
	{search.Clock{Left: [2]time.Duration{longClock, shortClock}}, "as Black, when White has much more time"},
	{search.Clock{Left: [2]time.Duration{shortClock, shortClock}, Increment: [2]time.Duration{shortClock, shortClock}}, "with only its increment left"},
	{search.Clock{Left: [2]time.Duration{shortClock, shortClock}, MovesToGo: 1}, "on the last move before the time control"},
	{search.Clock{Left: [2]time.Duration{shortClock / 10, shortClock / 10}}, "with next to no time"},
}

// checkExamination reports what the examination of an engine finds, and chooses the limit of the other tests.
func (c *checker) checkExamination() {
	e := c.player.Examination()
	if e == nil {
		return
	}
	// A clock is the one limit that is never refused.
	c.shallow = search.Limit{Clock: hardClocks[0].clock}
	for _, limit := range []search.Limit{{Depth: 1}, {Nodes: 1000}, {Time: 10 * time.Millisecond}} {
		if err := e.Keeps(c.ctx, limit); !errors.Is(err, uci.ErrIgnoresLimit) {
			c.shallow, c.err = limit, err
			break
		}
	}
	start := board.NewGame(board.Start())
	if _, err := c.search(start, c.shallow); err != nil {
		c.add(kindOf(err), start, c.shallow, "even in the first position: %v", err)
		c.hopeless = true
		return
	}
	c.checkScores(e)
	c.checkLimits(e)
	c.checkClocks(e)
	c.learnFacts(e)
}

func (c *checker) conduct(e *uci.Examination, limit search.Limit) (found uci.Finding) {
	if c.err == nil {
		found, c.err = e.Conduct(c.ctx, limit)
	}
	return found
}

func (c *checker) checkScores(e *uci.Examination) {
	if c.err != nil {
		return
	}
	var scores uci.Scores
	scores, c.err = e.Scores(c.ctx)
	c.result.Engine = &EngineFacts{GivesScores: scores.Usable()}
	p, limit := mustParse(uci.ScoresFEN), c.shallow
	if scores.Given && scores.Unit != 1 {
		c.add(ScoreScale, board.NewGame(p), limit, "it scores an extra knight as %.5g; UCI asks for centipawns, which would be about 300", scores.Knight)
	}
	if scores.Negated[board.Black] {
		p = p.Flip()
	}
	if scores.Negated != [2]bool{} {
		c.add(ScoreView, board.NewGame(p), limit, "%v, to move and a knight up, gets a negative score; UCI asks for the view of the side to move", p.Turn())
	}
}

func (c *checker) checkLimits(e *uci.Examination) {
	kinds := []FaultKind{IgnoresDepth, IgnoresNodes, IgnoresMoveTime}
	for i, limit := range []search.Limit{{Depth: 6}, {Nodes: 64000}, {Time: 250 * time.Millisecond}} {
		if found := c.conduct(e, limit); found.Conduct != uci.Keeps {
			c.add(kinds[i], board.NewGame(found.Position), found.Limit, "%s", found.Detail)
		}
	}
}

// checkClocks reports the first clock on which the engine's flag falls, or it fails.
func (c *checker) checkClocks(e *uci.Examination) {
	firstPly, _ := e.Measure(c.ctx, search.Limit{Depth: 1}) // an error comes again below
	for _, hard := range hardClocks {
		if left := hard.clock.Left; c.shallow.Depth > 0 && 2*firstPly.Time > min(left[board.White], left[board.Black]) {
			continue // to be slow is no fault of its time management
		}
		found := c.conduct(e, search.Limit{Clock: hard.clock})
		if found.Conduct == uci.Overruns || found.Conduct == uci.Fails {
			kind := TimeLoss
			if found.Err != nil && kindOf(found.Err) != Stall {
				kind = kindOf(found.Err)
			}
			c.add(kind, board.NewGame(found.Position), found.Limit, "%s: %s", hard.when, found.Detail)
			return
		}
	}
}

func (c *checker) learnFacts(e *uci.Examination) {
	if c.err != nil {
		return
	}
	deterministic, err1 := e.Deterministic(c.ctx)
	speed, err2 := e.NodesPerSecond(c.ctx)
	leastNodes, err3 := e.LeastNodes(c.ctx)
	facts := c.result.Engine
	facts.Deterministic, facts.NodesPerSecond, facts.LeastNodes = deterministic, int64(speed), leastNodes
	c.err = cmp.Or(err1, err2, err3)
}

// checkMates asks for the distance of two mates that leave no doubt. An engine that
// gives them in centipawns, or does not see them, is not at fault.
func (c *checker) checkMates() {
	mates := []struct {
		fen   string
		moves int
	}{
		{"6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1", 1},
		{"3r4/8/8/8/8/1k6/7P/K7 w - - 0 1", -1},
	}
	limit := c.deeper(2)
	if limit.Depth == 2 { // these positions are quick, and some engines need the ply to see a mate
		limit.Depth++
	}
	for _, mate := range mates {
		game := board.NewGame(mustParse(mate.fen))
		found, err := c.search(game, limit)
		if err != nil {
			c.addFailure(game, limit, err)
		}
		if err != nil || c.err != nil {
			return
		}
		after := game.Position().Play(found.Move)
		isShortest := mate.moves < 0 || len(after.Moves()) == 0
		if found.Score != eval.NoScore && found.Score.IsMate() && isShortest && found.Score.MateMoves() != mate.moves {
			c.add(MateScore, game, limit, `it gives "mate %d" for "mate %d"; UCI counts moves, not plies, and is negative for the side that is mated`,
				found.Score.MateMoves(), mate.moves)
			return
		}
	}
}

// deeper returns a limit that the engine keeps to: that depth, or less if it would be slow.
func (c *checker) deeper(depth int) search.Limit {
	const slow = 100 * time.Millisecond
	if c.shallow.Depth == 0 || c.has(IgnoresDepth) {
		return c.shallow
	}
	if e := c.player.Examination(); e != nil {
		for next := 2; next <= depth; next++ {
			limit := search.Limit{Depth: next}
			if effort, _ := e.Measure(c.ctx, limit); effort.Time == 0 || effort.Time > slow || e.Keeps(c.ctx, limit) != nil {
				return search.Limit{Depth: next - 1}
			}
		}
	}
	return search.Limit{Depth: depth}
}

func mustParse(fen string) board.Position {
	p, err := board.ParseFEN(fen)
	if err != nil {
		panic(err)
	}
	return p
}
