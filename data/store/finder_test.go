package store

import (
	"fmt"
	"slices"
	"testing"

	"github.com/farsight/farsight/board"

	"github.com/farsight/farsight/internal/testkit"
)

// wantFound compares a search with the same filter in SQL, and with replaying every game.
func wantFound(t *testing.T, f *Finder, filter Filter, position *board.Position) (count int) {
	t.Helper()
	var want Found
	filter.NewestFirst = true
	for _, g := range readGames(t, f.db, filter) {
		whole := g.Until(len(g.Moves))
		if position == nil || slices.Contains(append(whole.Hashes(), whole.Position().Hash()), position.Hash()) {
			want.IDs = append(want.IDs, g.ID)
			want.Results[g.Result]++
		}
	}
	if got := testkit.Must(f.Find(t.Context(), filter, position)); !slices.Equal(got.IDs, want.IDs) || got.Results != want.Results {
		t.Errorf("%+v: found %d games with results %v, want %d with %v", filter, len(got.IDs), got.Results, len(want.IDs), want.Results)
	}
	return len(want.IDs)
}

func TestFinderAgreesWithSQL(t *testing.T) {
	db, games := openWithRun(t), sampleGames(60)
	for i, g := range games {
		g.Generation = i / 20
	}
	check(t, addGames(db, games...))
	f := db.NewFinder()
	for _, filter := range []Filter{
		{}, {Player: "YER 6"}, {Opening: "a0"}, {Result: new(board.Draw), Player: "3"}, {MinID: 50}, {MinGeneration: 1, MaxGeneration: new(1)},
	} {
		if wantFound(t, f, filter, nil) == 0 {
			t.Errorf("%+v tests nothing", filter)
		}
	}
	for _, filter := range []Filter{{Player: "%"}, {Opening: "none"}, {Run: 2}} {
		wantFound(t, f, filter, nil)
	}
	if page := testkit.Must(f.Find(t.Context(), Filter{MaxID: 10, Limit: 2}, nil)); !slices.Equal(page.IDs, []int64{10, 9}) || page.Results[board.Draw] != 15 {
		t.Errorf("a page is %+v", page)
	}
}

func TestFinderFollowsTheDatabase(t *testing.T) {
	db, games := openWithRun(t), sampleGames(blockGames+30)
	f, last := db.NewFinder(), games[len(games)-1]
	early, final := games[0].Until(1).Position(), last.Until(len(last.Moves)).Position()
	check(t, addGames(db, games[:100]...))
	if found := testkit.Must(f.Find(t.Context(), Filter{}, early)); found.Searched != 0 || found.Stored != 100 {
		t.Errorf("before indexing: %+v", found)
	}
	check(t, f.IndexPositions(t.Context()))
	few := wantFound(t, f, Filter{}, early)

	check(t, addGames(db, games[100:]...))
	check(t, f.IndexPositions(t.Context()))
	if wantFound(t, f, Filter{}, early) <= few || wantFound(t, f, Filter{}, final) != 1 {
		t.Error("the later games were not found")
	}

	testkit.Must(db.write.Exec(`DELETE FROM games WHERE id % 50 != 1`))
	check(t, f.IndexPositions(t.Context()))
	wantFound(t, f, Filter{Player: "player"}, early)
}

func TestACareerAgreesWithAPlainLoop(t *testing.T) {
	db, games := openWithRun(t), []*Game{}
	spellings := []string{"Hübner,R", "Huebner, Robert", "Tal,M", "Hubner,A"}
	for i := range 96 {
		g := &Game{Run: 1, Index: i}
		g.Start, g.White, g.Black, g.Result = board.Start(), spellings[i%4], spellings[i/4%4], board.Result(i/7%4)
		games = append(games, g)
	}
	check(t, addGames(db, games...))
	f := db.NewFinder()
	if got := fmt.Sprint(testkit.Must(f.Players(t.Context(), "robert hübner"))); got != "[{Huebner, Robert 42} {Hübner,R 42}]" {
		t.Errorf("the search finds %s", got)
	}
	if got := testkit.Must(db.CountGames(t.Context(), Filter{Player: "robert hübner"})); got != 72 {
		t.Errorf("SQL finds %d games", got)
	}
	var losses []int64
	var asWhite [4]int
	for i, g := range slices.Backward(games) {
		if slices.Contains(spellings[:2], g.Black) && g.Result == board.WhiteWins {
			losses = append(losses, int64(i+1))
		}
		if slices.Contains(spellings[:2], g.White) {
			asWhite[g.Result]++
		}
	}
	got := testkit.Must(f.Career(t.Context(), Standpoint{spellings[:2], new(board.Black), Lost}, Filter{Limit: 5}))
	if !slices.Equal(got.IDs, losses[:5]) || got.Games != len(losses) || got.Results[board.White] != asWhite {
		t.Errorf("got %+v, want the losses %v and, as White, %v", got, losses, asWhite)
	}
}
