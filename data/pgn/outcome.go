package pgn

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/board"
)

const (
	shortestRepetition = 8 // plies
	// matchEvent is the Event tag of the games that "farsight match" writes.
	matchEvent = "Farsight match"
)

var (
	resultDashes = []string{"-", ":", "–", "—", "‑", "−"}
	halfPoints   = []string{"1/2", "½", "0.5", "0,5", "="}
	drawWords    = []string{"draw", "Draw", "drawn", "Drawn", "remis", "Remis"}
	resultStarts = setOf("*10O=dDrR\xc2")
)

// cutAny removes the first of some prefixes that text has.
func cutAny(text string, prefixes ...string) (rest string, found bool) {
	for _, prefix := range prefixes {
		if rest, found = strings.CutPrefix(text, prefix); found {
			break
		}
	}
	return rest, found
}

// cutResult reads a result at the start of text, in any common spelling.
func cutResult(text string) (result board.Result, rest string, found bool) {
	pair := func(first, second []string) bool {
		if rest, found = cutAny(text, first...); found {
			rest, found = cutAny(trimBlanks(rest), resultDashes...)
		}
		if found {
			rest, found = cutAny(trimBlanks(rest), second...)
		}
		return found
	}
	one, zero := []string{"1"}, []string{"0", "O"}
	switch {
	case strings.HasPrefix(text, "*"):
		return board.Unfinished, text[1:], true
	case pair(halfPoints, halfPoints):
		return board.Draw, rest, true
	case pair(one, zero):
		return board.WhiteWins, rest, true
	case pair(zero, one):
		return board.BlackWins, rest, true
	}
	if rest, found = cutAny(text, "1/2", "½"); !found {
		word, after := firstWord(text)
		rest, found = after, slices.Contains(drawWords, word)
	}
	return board.Draw, rest, found
}

// resultLength measures the result at the start of text, or is 0 if there is none.
func resultLength(text string) int {
	if !resultStarts[text[0]] || len(text) > 1 && text[0] != '*' && !mayFollowResultStart(text) {
		return 0
	}
	_, rest, found := cutResult(text)
	if !found || text[0] != '*' && rest != "" && (isDigit(rest[0]) || isLetter(rest[0])) {
		return 0
	}
	return len(text) - len(rest)
}

// mayFollowResultStart spares the common moves and numbers a search for a result.
func mayFollowResultStart(text string) bool {
	if isLetter(text[0]) && text[0] != 'O' {
		return text[1] == 'r' || text[1] == 'e' && len(text) > 2 && text[2] == 'm'
	}
	return !isDigit(text[1])
}

// taggedResult reads the value of a Result tag. What it cannot read is no result.
func taggedResult(value string) board.Result {
	if result, _, found := cutResult(value); found {
		return result
	}
	switch strings.ToLower(value) {
	case "+-", "+/-", "+:-", "+--", "white":
		return board.WhiteWins
	case "-+", "-/+", "-:+", "--+", "black":
		return board.BlackWins
	case "=", "0.5":
		return board.Draw
	}
	return board.Unfinished
}

// terminate ends the game with the result that follows its moves.
func (d *draft) terminate(text string) {
	d.terminated = true
	d.game.Result, _, _ = cutResult(text)
	if tagged := taggedResult(d.resultTag); tagged != d.game.Result && tagged != board.Unfinished && d.game.Result != board.Unfinished {
		d.failf("the moves end in %v, but the Result tag says %v", d.game.Result, tagged)
	}
}

// checkComplete looks for signs that a game without a result was cut short. One
// is that the file stops in the middle of a line, and all other games had a result.
func (d *draft) checkComplete() {
	if d.terminated {
		return
	}
	promised, _ := strconv.Atoi(tag(&d.game, "PlyCount"))
	switch {
	case d.depth > 0:
		d.failAt(d.line, errors.New(`the game is cut off inside a variation, or a ")" is missing`))
	case d.plies == 0 && d.fen == "":
		d.failAt(d.line, errors.New("the game is cut off after its tags"))
	case d.plies < promised:
		d.failAt(d.line, fmt.Errorf("the game is cut off after %d of its %d plies", d.plies, promised))
	case d.plies == promised, d.resultTag == "":
	case tag(&d.game, "Event") == matchEvent, d.afterResults && d.src.rest == "" && d.src.breaks == 0:
		d.failAt(d.line, fmt.Errorf("the game is cut off after %d plies: no result follows its moves", d.plies))
	}
}

// settleOutcome fills in the result and the ending from the tags and the board.
func (d *draft) settleOutcome() {
	g := &d.game
	if g.Result == board.Unfinished {
		g.Result = taggedResult(d.resultTag)
	}
	final := board.NewGame(d.position)
	if g.Result == board.Draw && d.position.HalfMoveClock() >= shortestRepetition {
		final = g.Until(len(g.Moves)) // only a repetition needs the history
	}
	result, ending := final.Outcome()
	switch {
	case g.Result == board.Unfinished && (ending == board.Checkmate || ending == board.Stalemate):
		g.Result = result
	case ending == board.Checkmate && result != g.Result:
		d.failf("%v is checkmated, but the result is %v", d.position.Turn(), g.Result)
	}
	if ending == board.Checkmate {
		d.lastComment = ""
	}
	g.Ending = takeTermination(g, d.lastComment)
	if g.Ending == "" && result == g.Result {
		g.Ending = ending
	}
}
