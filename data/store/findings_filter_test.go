package store

import (
	"fmt"
	"slices"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func TestFindingFiltersAgreeWithTheView(t *testing.T) {
	db, ctx, games := openWithRun(t), t.Context(), sampleGames(25)
	for i, g := range games {
		g.Generation = i % 4
	}
	check(t, addGames(db, games...))
	for i := range games {
		trials := fmt.Sprintf(`[{"cure": "depth", "works": %t}, {"cure": "weights", "works": true}]`, i%3 == 0)
		testkit.Must(db.SaveFinding(ctx, Finding{Game: int64(i + 1), Identity: fmt.Sprint(i), Phase: i, Trials: trials, Fooled: i%2 == 0,
			Class: "horizon", Technique: []string{"", "futility", "reverse-futility", "null-move+futility"}[i%4]}))
	}
	for query, filter := range map[string]FindingFilter{
		`WHERE stage = 'middlegame' ORDER BY id`:                   {Stages: []string{"middlegame"}},
		`WHERE stage = 'endgame' AND run = 1 ORDER BY id`:          {Stages: []string{"endgame"}, Run: 1},
		`WHERE cures LIKE '%depth%' ORDER BY id`:                   {Cures: []string{"depth"}},
		`WHERE class = 'horizon' ORDER BY id`:                      {Classes: []string{"horizon"}},
		`WHERE id % 4 IN (2, 0) ORDER BY id`:                       {Techniques: []string{"futility"}},
		`WHERE true ORDER BY fooled DESC, id`:                      {Order: "fooled"},
		`WHERE generation BETWEEN 1 AND 2 ORDER BY id`:             {Generation: &Range{1, 2}},
		`WHERE true ORDER BY generation DESC, id LIMIT 6 OFFSET 4`: {Order: "generation", Reverse: true, Limit: 6, Offset: 4},
	} {
		var got []int64
		for _, f := range testkit.Must(db.Findings(ctx, filter)) {
			got = append(got, f.ID)
		}
		if want := testkit.Must(queryAll(ctx, db, scanValue[int64], `SELECT id FROM finding_view `+query)); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", query, got, want)
		}
	}
}
