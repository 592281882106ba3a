package store

import (
	"fmt"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func TestAFindingsKindBecomesItsMotifAndCause(t *testing.T) {
	for old, want := range map[string]string{
		`kind = 'haste'`: "haste ",
		`kind = 'threat', reason = 'Nd7 allows 2. Nc6, which traps the queen on d8.'`:                    "trap ",
		`kind = 'threat', reason = 'a3 allows 1... Bd8, after which the rook on h1 falls.'`:              "threat ",
		`kind = 'pruning', reason = 'Rxc3 allows 1... Ne2+, which forks the king on g1 and the rook.'`:   "fork pruning",
		`kind = 'pruning', reason = 'g4 allows mate by 2... Qh4#.'`:                                      "king pruning",
		`kind = 'pruning', reason = 'g4 leads to a worse position than e3 does, and no tactic does it.'`: "other pruning",
	} {
		db := openAt(t, restore(t, "v1/database.sql", "UPDATE findings SET "+old), ReadOnly)
		if f := testkit.Must(db.Finding(t.Context(), 2)); fmt.Sprint(f.Motif, " ", f.Cause) != want {
			t.Errorf("%s became %q and %q", old, f.Motif, f.Cause)
		}
	}
	db := openAt(t, restore(t, "v2/database.sql", "UPDATE findings SET fooled = 1, cause = 'depth', player = 'uci:glaurung,depth=2'"), ReadOnly)
	if f := testkit.Must(db.Finding(t.Context(), 1)); f.Cause != "untested" || f.Engine != "" {
		t.Errorf("another engine's finding has the cause %q, and was examined by %q", f.Cause, f.Engine)
	}
}
