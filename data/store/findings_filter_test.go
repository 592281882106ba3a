package store

import (
	"fmt"
	"slices"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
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
		_, _, err := db.SaveFinding(ctx, Finding{Game: int64(i + 1), Identity: fmt.Sprint(i), Phase: i, Trials: trials, Fooled: i%2 == 0,
			Class: "horizon", Technique: []string{"", "futility", "reverse-futility", "null-move+futility"}[i%4]})
		check(t, err)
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

func TestAPlayersFindingsAgreeWithTheViews(t *testing.T) {
	db, ctx, games := openWithRun(t), t.Context(), sampleGames(70)
	for i, g := range games {
		g.Result, g.Ending = board.Result(i/2%4), ""
		g.Tags = []data.Tag{{Name: "Opening", Value: []string{"Réti: Accepted", "Réti", "Réti Gambit"}[i%3]}}
	}
	check(t, addGames(db, games...))
	for i := range 4 * len(games) { // each side's move twice over, one time in three not played
		_, _, err := db.SaveFinding(ctx, Finding{
			Game: int64(i/4 + 1), Ply: i % 2, FEN: []string{"8 w -", "8 b -"}[i%2], Identity: fmt.Sprint(i), Trials: "[]",
			InGame: i%3 != 0, Motif: []string{"fork", "pin"}[i/8%2], Loss: 0.25,
		})
		check(t, err)
	}
	const played = `FROM (SELECT DISTINCT game, side, motif FROM finding_view WHERE in_game) f JOIN game_view g ON g.id = f.game
		WHERE iif(side = 'white', white, black) IN ('Player 1', 'Player 2') `
	names := []string{"Player 1", "Player 2"}
	for condition, filter := range map[string]FindingFilter{
		``:                                  {Mover: Standpoint{Names: names}},
		`AND side = 'black' AND points = 1`: {Mover: Standpoint{names, new(board.Black), Lost}},
		`AND points = (side = 'white')`:     {Mover: Standpoint{Names: names, Outcome: Won}},
		`AND opening != 'Réti Gambit'`:      {Mover: Standpoint{Names: names}, Opening: `"Réti"`},
	} {
		var got []string
		for _, tally := range testkit.Must(db.TallyFindings(ctx, filter)) {
			got = append(got, fmt.Sprint(tally.Motif, tally.Opening, tally.Findings, 4*tally.Loss))
		}
		want := testkit.Must(queryAll(ctx, db, scanValue[string], `SELECT motif || replace(opening, ': Accepted', '') || count(*) || ' ' || count(*) `+
			played+condition+` GROUP BY motif, replace(opening, ': Accepted', '')`))
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", condition, got, want)
		}
	}
}
