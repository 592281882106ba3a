package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/search"
)

// survives searches a game, and reports any failure.
func (c *checker) survives(game *board.Game, limit search.Limit) bool {
	if c.failures >= mostFailures {
		return false
	}
	_, err := c.search(game, limit)
	if err != nil {
		c.addFailure(game, limit, err)
	}
	return err == nil
}

// addFailure reports a crash, a stall or an illegal move in the smallest game that shows it.
func (c *checker) addFailure(game *board.Game, limit search.Limit, failure error) {
	c.failures++
	kind := kindOf(failure)
	shows := func(game *board.Game) bool {
		_, err := c.search(game, limit)
		if kindOf(err) == kind {
			failure = err
		}
		return kindOf(err) == kind
	}
	if !shows(game) {
		c.add(kind, game, limit, "after other searches, and not again in a new process: %v", failure)
		return
	}
	if kind == Stall { // each try would take seconds
		c.failures = mostFailures
	} else {
		game = c.shrink(game, shows)
	}
	isKnown := func(f Fault) bool { return f.FEN == game.Position().FEN() }
	if !slices.ContainsFunc(c.result.Faults, isKnown) {
		c.add(kind, game, limit, "%v", failure)
	}
}

// shrink drops the first moves of a game, and then pieces, for as long as it shows a fault.
func (c *checker) shrink(game *board.Game, shows func(*board.Game) bool) *board.Game {
	moves := game.Moves()
	for kept := 0; kept < len(moves) && !c.isOverdue(); kept += 1 + kept/2 {
		before := board.NewGame(game.Start(), moves[:len(moves)-kept]...)
		if shorter := board.NewGame(*before.Position(), moves[len(moves)-kept:]...); shows(shorter) {
			game = shorter
			break
		}
	}
	for shrunk := true; shrunk; {
		shrunk = false
		for square := range board.Square(64) {
			if smaller, ok := without(game, square); ok && !c.isOverdue() && shows(smaller) {
				game, shrunk = smaller, true
			}
		}
	}
	return game
}

// without takes a piece off a game's first position, if that leaves a game that can go on.
func without(game *board.Game, square board.Square) (*board.Game, bool) {
	start := game.Start()
	if kind := start.At(square).Kind(); kind == board.NoKind || kind == board.King {
		return nil, false
	}
	var placement []string
	for rank := 7; rank >= 0; rank-- {
		var text []byte
		for file := range 8 {
			s, last := board.NewSquare(file, rank), len(text)-1
			switch {
			case s != square && start.At(s) != board.NoPiece:
				text = append(text, start.At(s).String()...)
			case last >= 0 && text[last] <= '8':
				text[last]++
			default:
				text = append(text, '1')
			}
		}
		placement = append(placement, string(text))
	}
	fields := strings.Fields(start.FEN())
	if right, isCorner := map[string]string{"a1": "Q", "h1": "K", "a8": "q", "h8": "k"}[square.String()]; isCorner {
		fields[2] = cmp.Or(strings.Replace(fields[2], right, "", 1), "-")
	}
	p, err := board.ParseFEN(strings.Join(placement, "/") + " " + strings.Join(fields[1:], " "))
	if err != nil {
		return nil, false
	}
	smaller := board.NewGame(p)
	for _, m := range game.Moves() {
		if !smaller.Position().IsLegal(m) {
			return nil, false
		}
		smaller.Play(m)
	}
	result, _ := smaller.Outcome()
	return smaller, result == board.Unfinished
}
