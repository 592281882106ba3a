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
