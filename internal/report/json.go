package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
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

// WriteResult prints a command's result, which is an object, with the key "warnings" added.
func WriteResult(w io.Writer, result any, warnings []string) error {
	var object, last bytes.Buffer
	if err := errors.Join(WriteJSON(&object, result), WriteJSON(&last, map[string][]string{"warnings": warnings})); err != nil {
		return err
	}
	keys, hasKeys := bytes.CutSuffix(object.Bytes(), []byte("\n}\n"))
	if hasKeys {
		fmt.Fprintf(w, "%s,", keys)
		last.Next(len("{"))
	}
	_, err := last.WriteTo(w)
	return err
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
