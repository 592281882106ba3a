package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

func TestGamesComeBackAsTheyWent(t *testing.T) {
	db := openWithRun(t)
	games := append(sampleGames(30), &Game{Run: 1, Index: 30, Game: data.Game{Start: board.Start()}})
	games[0].White = "Robert'); DROP TABLE games;--"
	games[1].Tags = []data.Tag{{Name: "A", Value: "1\n\x00"}, {Name: "A", Value: ""}, {Name: `"`, Value: "♞"}}
	check(t, addGames(db, games...))
	read := readGames(t, db, Filter{})
	if len(read) != len(games) {
		t.Fatalf("read %d of %d games", len(read), len(games))
	}
	for i, got := range read {
		if !reflect.DeepEqual(got.Game, games[i].Game) || got.Index != i || !reflect.DeepEqual(got, testkit.Must(db.Game(t.Context(), got.ID))) {
			t.Errorf("game %d came back as %+v, want %+v", i, got, games[i])
		}
	}
	if _, err := db.Game(t.Context(), 99); !errors.Is(err, ErrNotFound) {
		t.Errorf("a missing game gave %v", err)
	}
}

// passes is the meaning of a filter, written without SQL.
func passes(f Filter, g *Game) bool {
	has := func(text, part string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(part)) }
	return (f.Run == 0 || g.Run == f.Run) && g.Generation >= f.MinGeneration &&
		(f.MaxGeneration == nil || g.Generation <= *f.MaxGeneration) && g.ID >= f.MinID && (f.MaxID == 0 || g.ID <= f.MaxID) &&
		(f.Result == nil || g.Result == *f.Result) && (has(g.White, f.Player) || has(g.Black, f.Player)) &&
		(has("^"+g.ECO, "^"+f.Opening) || has(g.OpeningName, f.Opening))
}

func TestFiltersAgreeWithAPlainLoop(t *testing.T) {
	db := openWithRun(t)
	testkit.Must(db.AddRun(t.Context(), TrainRun, 2, nil))
	var all []*Game
	for i, n := range rand.New(rand.NewPCG(2, 2)).Perm(4 * pageGames) {
		g := &Game{ID: int64(i + 1), Run: int64(1 + min(n%5, 1)), Generation: n % 7, Index: n}
		g.Start, g.White, g.Black, g.Result = board.Start(), fmt.Sprint("Anna ", n%3), fmt.Sprintf("Bo %d%%", n%11), board.Result(n%4)
		g.ECO, g.OpeningName = fmt.Sprint("B", 10+n%30), []string{"Sicilian", "French"}[n%2]
		g.Tags = []data.Tag{{Name: "ECO", Value: g.ECO}, {Name: "Opening", Value: g.OpeningName}}
		all = append(all, g)
	}
	check(t, addGames(db, all...))
	for _, f := range []Filter{
		{}, {Limit: 3}, {Limit: pageGames + 1}, {Run: 2, MinGeneration: 1, MaxGeneration: new(5)}, {MaxGeneration: new(0)},
		{MinID: 100, MaxID: 900}, {Run: 3}, {Result: new(board.Unfinished)}, {Player: "anna 1", Result: new(board.Draw)},
		{Player: "1%"}, {Player: "_"}, {Opening: "b2", Run: 1}, {Opening: "rench", MinGeneration: 6},
	} {
		for order := range 4 {
			f.ByIndex, f.NewestFirst = order&1 != 0, order&2 != 0
			want := slices.DeleteFunc(slices.Clone(all), func(g *Game) bool { return !passes(f, g) })
			if f.ByIndex {
				slices.SortFunc(want, func(a, b *Game) int {
					return cmp.Or(cmp.Compare(a.Run, b.Run), a.Generation-b.Generation, a.Index-b.Index)
				})
			}
			if f.NewestFirst {
				slices.Reverse(want)
			}
			want = want[:min(len(want), f.limit())]
			got, count := readGames(t, db, f), testkit.Must(db.CountGames(t.Context(), f))
			if count != len(want) || !slices.EqualFunc(got, want, func(a, b *Game) bool { return a.ID == b.ID }) {
				t.Errorf("%+v: read %d games and counted %d; want %d, in order", f, len(got), count, len(want))
			}
		}
	}
}

func TestListingReadsOnlyAnIndex(t *testing.T) {
	db := openWithRun(t)
	everything := Filter{Run: 1, MinGeneration: 1, Result: new(board.Draw), Player: "a", Opening: "b", MaxID: 9}
	for want, f := range map[string]Filter{
		"COVERING INDEX games_listing (id>? AND id<?)":                        everything,
		"COVERING INDEX games_by_number (run=? AND (generation,number)>(?,?)": {Run: 1, MinGeneration: 1, MaxID: 9, ByIndex: true},
	} {
		query, args := f.page(&packedGame{}, pageGames)
		plan := strings.Join(testkit.Must(queryAll(t.Context(), db, func(row scanner) (step string, err error) {
			err = row.Scan(new(int), new(int), new(int), &step)
			return step, err
		}, "EXPLAIN QUERY PLAN "+query, args...)), "\n")
		if !strings.Contains(plan, want) || strings.Contains(plan, "SCAN g") {
			t.Errorf("the plan lacks %q or scans the games:\n%s", want, plan)
		}
	}
}

func TestReadingStopsAtLaterGamesAndOnCancel(t *testing.T) {
	db := openWithRun(t)
	check(t, addGames(db, sampleGames(pageGames)...))
	seen := 0
	for _, err := range db.Games(t.Context(), Filter{}) {
		check(t, err)
		seen++
		if seen == 1 {
			check(t, addGames(db, sampleGame(pageGames)))
		}
	}
	if seen != pageGames {
		t.Errorf("saw %d games, want the %d that were there at first", seen, pageGames)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var errs []error
	for _, err := range db.Games(ctx, Filter{}) {
		errs = append(errs, err)
		cancel()
	}
	if !slices.Equal(errs, []error{nil, context.Canceled}) {
		t.Errorf("after cancelling, got %v", errs)
	}
}

func TestTotalsFollowChangesByOtherPrograms(t *testing.T) {
	db := openWithRun(t)
	check(t, addGames(db, sampleGames(40)...))
	raw := rawSQL(t, db.path)
	testkit.Must(raw.Exec(`DELETE FROM games WHERE id % 3 = 0; UPDATE games SET result = 2 WHERE id < 9`))
	want := Totals{Run: 1}
	check(t, raw.QueryRow(`SELECT count(*), sum(plies), sum(result = '1-0'), sum(result = '1/2-1/2'), sum(result = '0-1')
		FROM game_view`).Scan(&want.Games, &want.Plies, &want.WhiteWins, &want.Draws, &want.BlackWins))
	if got := testkit.Must(db.Totals(t.Context())); !slices.Equal(got, []Totals{want}) {
		t.Errorf("totals %+v, want %+v", got, want)
	}
}

func TestDamagedGamesAreErrors(t *testing.T) {
	db := openWithRun(t)
	raw := rawSQL(t, db.path)
	for change, want := range map[string]string{
		`moves = x'0123ff'`:                            "cut short",
		`moves = x'ffff', scores = NULL`:               "ply 0, h8h8q, is illegal",
		`moves = x'0000', scores = NULL`:               "illegal",
		`scores = x'0001'`:                             "1 scores for 20 moves",
		`start_fen = '8/8/8/8/8/8/8/8 w - -'`:          "king",
		`tags = '{"Round": 1}'`:                        "tags",
		`tags = '{"Round": "1"'`:                       "tags",
		`result = 256`:                                 "result is 256",
		`result = 4`:                                   "result is 4",
		`opening_plies = 21`:                           "opening",
		`white = 999`:                                  "damaged",
		`moves = x'070c', scores = x'7fff', plies = 1`: "score of ply 0",
	} {
		testkit.Must(raw.Exec(`DELETE FROM games`))
		check(t, addGames(db, sampleGame(0)))
		testkit.Must(raw.Exec(`UPDATE games SET ` + change))
		_, err := db.Game(t.Context(), 1)
		wantError(t, err, "test.db: game 1 is damaged", want)
		for _, err = range db.Games(t.Context(), Filter{}) {
		}
		wantError(t, err, want)
	}
}

func TestBadGamesAreRefused(t *testing.T) {
	db := openWithRun(t)
	w := db.NewWriter()
	for want, spoil := range map[string]func(*Game){
		"no start position": func(g *Game) { g.Start = board.Position{} },
		"ply 1":             func(g *Game) { g.Moves[1] = g.Moves[0] },
		"3 scores":          func(g *Game) { g.Scores = g.Scores[:3] },
		"is 70000":          func(g *Game) { g.Scores[2] = eval.Score(70000) },
	} {
		g := sampleGame(0)
		spoil(g)
		wantError(t, w.Add(g), want)
	}
	check(t, errors.Join(w.Add(sampleGame(0)), w.Close()))
	wantError(t, w.Add(sampleGame(1)), "closed")
}

func FuzzUnpack(f *testing.F) {
	for _, g := range sampleGames(len(sampleStarts)) {
		row := testkit.Must(pack(&g.Game))
		f.Add(row.moves, row.scores, row.startFEN, row.tags, row.result, row.openingPlies)
	}
	f.Fuzz(func(t *testing.T, moves, scores []byte, fen, tags string, result, openingPlies int) {
		row := packedGame{moves: moves, scores: scores, startFEN: fen, tags: tags, result: result, openingPlies: openingPlies}
		g, err := row.unpack()
		if err != nil {
			return
		}
		if again := testkit.Must(testkit.Must(pack(&g)).unpack()); !reflect.DeepEqual(g, again) {
			t.Errorf("%+v came back as %+v", g, again)
		}
	})
}
