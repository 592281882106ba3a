package pgn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
)

// "[%eval]" is an annotator's score of the position after the move, but [Write] also puts
// the players' own scores there. A game in which a reader would guess wrongly says which it has.
const (
	sourceTag              = "ScoreSource"
	byPlayers, byAnnotator = "players", "annotator"
	// ownEvents begins the Event tag of the games that Farsight plays.
	ownEvents = "Farsight "
)

// evalSource returns whose scores a game's "[%eval]" holds if no tag says.
func evalSource(g *data.Game) string {
	if strings.HasPrefix(tag(g, "Event"), ownEvents) && tag(g, "Annotator") == "" {
		return byPlayers
	}
	return byAnnotator
}

// settleSource finds out whether an annotator gave the scores.
func (d *draft) settleSource() {
	d.game.Annotated = slices.ContainsFunc(d.scores, func(s rawScore) bool { return s.dialect.isAnnotators() }) &&
		cmp.Or(d.scoreSource, evalSource(&d.game)) != byPlayers
}

// sourceToWrite returns the value of the tag that a game needs, or "".
func sourceToWrite(g *data.Game) string {
	source := byPlayers
	if g.Annotated {
		source = byAnnotator
	}
	if source == evalSource(g) || !slices.ContainsFunc(g.Scores, func(s eval.Score) bool { return s != eval.NoScore }) {
		return ""
	}
	return source
}
