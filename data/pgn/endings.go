package pgn

import (
	"slices"
	"strings"
	"unicode"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
)

const terminationTag, detailsTag = "Termination", "TerminationDetails"

// terminations gives the Termination tag of each ending that the moves do not
// show, in the words of cutechess and fastchess.
var terminations = map[board.Ending]string{
	data.Adjudication: "adjudication",
	data.TimeForfeit:  "time forfeit",
	data.IllegalMove:  "illegal move",
	data.Crash:        "abandoned",
	data.Stall:        "stalled connection",
}

// wordings are what runners and servers say of an ending. The first that fits
// counts, so a player's name cannot turn an ordinary ending into a forfeit.
var wordings = []struct {
	ending  board.Ending
	phrases []string
}{
	{"", []string{"by resignation", "by checkmate", "by agreement", "by repetition", "by stalemate", "by insufficient", "game abandoned"}},
	{data.TimeForfeit, []string{"on time", "time forfeit", "time loss", "out of time", "timeout", "time out", "flag fell"}},
	{data.IllegalMove, []string{"illegal move", "invalid move", "rules infraction"}},
	{data.Stall, []string{"stall", "stalls", "stalled", "unresponsive", "not responding"}},
	{data.Crash, []string{"disconnects", "disconnect", "disconnected", "disconnection", "crash", "crashes", "crashed", "exited unexpectedly"}},
	{data.Adjudication, []string{"adjudication", "adjudicated", "adjudicates", "win rule", "draw rule"}},
}

// endingIn returns the ending that a text tells of, or "".
func endingIn(text string) board.Ending {
	if text == "" || text == "Normal" {
		return ""
	}
	words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }), " ") + " "
	for _, w := range wordings {
		if slices.ContainsFunc(w.phrases, func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") }) {
			return w.ending
		}
	}
	return ""
}

// verdictIn returns the sentence that a runner adds to a game's last comment, as
// in "+0.31/12 0.1s, White loses on time". Longer ones are a person's.
func verdictIn(comment string) string {
	const mostWords = 8
	verdict := strings.TrimSpace(comment[strings.LastIndexByte(comment, ',')+1:])
	if _, found := cutAny(verdict, "White", "Black", "Draw", "Forfeit", "Xboard"); !found || len(strings.Fields(verdict)) > mostWords {
		return ""
	}
	return verdict
}

// takeTermination returns the ending that the tags name, or else the last comment.
// It drops the Termination tag if Write would give it back word for word.
func takeTermination(g *data.Game, lastComment string) board.Ending {
	value := tag(g, terminationTag)
	ending := endingIn(value)
	switch {
	case value == "":
		ending = endingIn(verdictIn(lastComment))
	case value == terminations[data.Crash] && !strings.Contains(tag(g, "Site"), "lichess"): // there, a person left
		ending = data.Crash
	}
	if detail := endingIn(tag(g, detailsTag)); detail != "" && (ending == "" || ending == data.Adjudication) {
		ending = detail
	}
	if ending != "" && value == terminations[ending] {
		g.Tags = slices.DeleteFunc(g.Tags, func(t data.Tag) bool { return t.Name == terminationTag })
	}
	return ending
}

// findHiddenForfeit serves the games of OpenBench, which strips the Termination tag and the
// runner's verdict. Its games are won by mate, or by adjudication once the loser's own score
// is hopeless. Any other loss is a forfeit, and nearly always one on time.
func (d *draft) findHiddenForfeit() {
	const hopeless = 300 // centipawns; its tests adjudicate at 300 to 600
	g := &d.game
	if g.Ending != "" || g.Result == board.Draw || g.Result == board.Unfinished || tag(g, terminationTag) != "" {
		return
	}
	if tag(g, "ScaleFactor") == "" && (len(d.scores) == 0 || d.scores[0].dialect.name != openBench) {
		return
	}
	for _, s := range slices.Backward(d.scores) {
		mover := moverAt(&g.Start, s.ply)
		if board.WinFor(mover) == g.Result {
			continue
		}
		if s.dialect.view == alwaysWhite && mover == board.Black { // as in a dump of such a game
			s.negative = !s.negative
		}
		if s.negative && s.reaches(hopeless) {
			return
		}
		break
	}
	g.Ending = data.TimeForfeit
}
