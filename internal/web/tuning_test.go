package web

import (
	"strings"
	"testing"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/testkit"
)

func TestTheTuningPageShowsEachParametersPath(t *testing.T) {
	s := newSite(t)
	s.want(t, "/tuning", 200, "farsight spsa default")
	db := testkit.Must(store.Open(t.Context(), s.path, store.Create))
	defer db.Close()
	run := testkit.Must(db.AddRun(t.Context(), store.SPSARun, 1, nil))
	for round, value := range []float64{90, 101, 117.25} {
		check(t, db.SaveSPSAPoints(t.Context(), run.ID, []store.SPSAPoint{
			{Round: round, Steps: 8 * round, Name: "margin", Value: value, Low: 80, High: 130, State: "settled"},
			{Round: round, Steps: 8 * round, Name: hostileName, Value: 3, Low: 3, High: 3, State: "no effect"},
		}))
	}
	body := s.want(t, "/", 200, `aria-label="The path of margin"`, "From 90 to 117.25", `id="steps">16<`, "no effect", "&lt;/script&gt;&lt;script&gt;")
	if strings.Contains(body, "<script>") {
		t.Error("the page holds a name as markup")
	}
	s.want(t, "/tuning?run=9", 404, "no run of spsa")
}
