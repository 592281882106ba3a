package web

import (
	"cmp"
	"errors"
	"net/http"
	"unicode/utf8"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/tuning/terms"
)

// countFormula says what the field formula counts in the position of the field fen.
func countFormula(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	p, text := cmp.Or(f.position("fen"), new(board.Start())), f.Get("formula") // which has a limit of its own
	if f.err != nil {
		return f.err
	}
	rule, err := formula.Compile(formula.Definition{Name: "typed", Count: cmp.Or(text, " ")})
	if fault, ok := errors.AsType[*formula.Error](err); ok {
		return refuse(http.StatusBadRequest, "Column %d: %s", utf8.RuneCountInString(text[:min(fault.Offset, len(text))])+1, fault.Message)
	} else if err != nil {
		return err
	}
	return sendJSON(w, 0, terms.Inspect(rule, p))
}
