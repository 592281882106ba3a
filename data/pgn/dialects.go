package pgn

import "strings"

// A custom says for which side a dialect gives its scores.
type custom uint8

const (
	alwaysWhite  custom = iota // by its definition
	usuallyWhite               // the games may show otherwise
	usuallyMover               // likewise
)

// A dialect is one program's way to put a score in a comment.
type dialect struct {
	name  string
	view  custom
	mates mateUnit
	forms []form
	// weakForms also occur in prose, as "1/2" and "3.5/4" do. They count only
	// where the moves around them have scores too.
	weakForms []form
	// wraps is set if the program breaks its lines anywhere, even inside a number.
	wraps bool
}

// isAnnotators reports whether the dialect scores the position after the move, and not a player's own search.
func (d *dialect) isAnnotators() bool { return d.mates == movesAfter || d.mates == pliesAfter }

const openBench = "OpenBench"

// dialects are tried in order, and the first that fits a comment reads it.
var dialects = []*dialect{
	{name: "ChessBase", view: alwaysWhite, mates: movesAfter, forms: forms("*[%eval <chessbase>,<depth> ]")},
	{name: "PyChess", view: alwaysWhite, mates: movesAfter, forms: forms("*[%eval <number>/<depth> ]")},
	{name: "Lichess", view: alwaysWhite, mates: movesAfter, forms: forms("*[%eval <number> ]", "*[%eval <number>, <n> ]")},
	{name: "TCEC", view: alwaysWhite, mates: pliesBefore, wraps: true,
		forms: forms("d=<depth>,*wv=<number>", "*, d=<depth>,*wv=<number>", "*wv=<number>")},
	{name: "early TCEC", view: usuallyWhite, mates: pliesBefore, wraps: true,
		forms: forms("ev=<number>, d=<depth>", "ev=<number>,")},
	{name: "ChessGUI", view: usuallyMover, mates: pliesBefore, forms: forms("(*) <decimal>/<depth> <n>s")},
	{name: "Arena", view: usuallyMover, mates: movesBefore, forms: forms("(*) <decimal>/<depth>", "<decimal>/<depth> <n> (")},
	{name: openBench, view: usuallyMover, mates: pliesBefore, forms: forms("<decimal> <depth>/<n> <n>", "<signed> <depth>/<n>")},
	{name: "cutechess", view: usuallyMover, mates: pliesBefore,
		forms:     forms("<signed>/<depth>", "<decimal>/<depth> <n>", "<decimal>/<depth>, <n>"),
		weakForms: forms("<decimal>/<depth>$", "<decimal>/<depth>,")},
	{name: "c-chess-cli", view: usuallyMover, mates: movesBefore,
		forms: forms("<centipawns>/<depth> <n>ms"), weakForms: forms("<centipawns>/<depth>$")},
	{name: "Scid", view: usuallyWhite, mates: movesAfter,
		forms: forms("<signed>$", "<depth>:<signed>$"), weakForms: forms("*: <signed>$", "*: <depth>:<signed>$")},
}

// profile is ChessBase's list of a whole game's scores, which readProfile reads.
var profile = &dialect{name: "ChessBase profile", view: alwaysWhite, mates: pliesAfter}

// readScore reads the score in a comment, if there is one. Dialects that spell a
// mate alike may count it differently, so the last score's dialect has the say.
func readScore(comment string, last *dialect) (score rawScore, found bool) {
	c := remark{text: comment, joined: comment, marks: marksIn(comment)}
	if c.marks&markOf['='] != 0 && strings.Contains(comment, "\n") {
		c.joined = strings.Join(strings.Fields(comment), "")
	}
	for _, d := range dialects {
		if !d.read(&c, &score) {
			continue
		}
		if same := (rawScore{}); score.mate && last != nil && last.view == d.view && last.read(&c, &same) {
			same.weak = same.weak && score.weak
			return same, true
		}
		return score, true
	}
	return score, false
}

// A remark is a comment that is ready to be matched.
type remark struct {
	text, joined string // the latter without spaces, if a line breaks in it
	marks        marks
}

func (d *dialect) read(c *remark, score *rawScore) bool {
	text := c.text
	if d.wraps {
		text = c.joined
	}
	fits := func(list []form, weak bool) bool {
		for i := range list {
			if list[i].marks&^c.marks == 0 {
				*score = (rawScore{dialect: d, weak: weak, depth: unknownDepth})
				if list[i].match(text, score) {
					return true
				}
			}
		}
		return false
	}
	return fits(d.forms, false) || fits(d.weakForms, true)
}
