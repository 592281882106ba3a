// This file holds what the JSON of all commands has in common.

package report

import (
	"encoding/json"
	"io"

	"github.com/farsight/farsight/eval"
)

// WriteJSON prints a result as indented JSON.
func WriteJSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// ScoreOrMate is how JSON shows a score for White: centipawns, or moves to mate
// (negative if Black mates), with null for the one that does not apply.
type ScoreOrMate struct {
	Score *int `json:"score"`
	Mate  *int `json:"mate"`
}

// NewScore returns the form of a score for White.
func NewScore(forWhite eval.Score) ScoreOrMate {
	switch {
	case forWhite == eval.NoScore:
		return ScoreOrMate{}
	case forWhite.IsMate():
		return ScoreOrMate{Mate: new(forWhite.MateMoves())}
	}
	return ScoreOrMate{Score: new(int(forWhite))}
}
