package store

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

const manual = "../../docs/files.md"

func TestDocumentedQueriesGiveRows(t *testing.T) {
	db := openWithRun(t)
	check(t, addGames(db, sampleGames(10)...))
	weights := testkit.Must(db.SaveWeights(t.Context(), Weights{Weights: eval.Material()}))
	check(t, db.SaveGeneration(t.Context(), Generation{Run: 1, Weights: weights}, nil))
	queries := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(string(testkit.Must(os.ReadFile(manual))), -1)
	if len(queries) == 0 {
		t.Fatal("the manual has no queries")
	}
	for _, query := range queries {
		rows := shellQuery[map[string]any](t, db.path, query[1]) // fails without rows
		filled := map[string]bool{}
		for _, row := range rows {
			for column, value := range row {
				filled[column] = filled[column] || value != nil
			}
		}
		for column, ok := range filled {
			if !ok {
				t.Errorf("%s is always NULL in\n%s", column, query[1])
			}
		}
	}
}

func TestEveryColumnOfTheGameViewsIsDocumented(t *testing.T) {
	db, text := openWithRun(t), string(testkit.Must(os.ReadFile(manual)))
	for _, view := range []string{"game_view", "ply_view"} {
		for _, column := range testkit.Must(queryAll(t.Context(), db, scanValue[string], `SELECT name FROM pragma_table_info(?)`, view)) {
			if !strings.Contains(text, "`"+column+"`") {
				t.Errorf("%s.%s is not in the manual", view, column)
			}
		}
	}
}
