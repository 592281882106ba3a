package web

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// The ids of peoplesGames.
const (
	analysedGame = iota + 1
	queenGame
	backRankGame
	missedMateGame
	cleanGame
	engineGame
	unscannedGame
)

// peoplesGames are made up. Each of the first four has one blunder by Réti.
const peoplesGames = `
[White "Opponent"] [Black "Réti,R"] [Result "1-0"]
1. e4 {[%eval 0.3]} e5 {[%eval 0.3]} 2. Bc4 {[%eval 0.1]} Nc6 {[%eval 0.1]} 3. Qh5 {[%eval -0.2]} Nf6 {[%eval #1]} 4. Qxf7# 1-0

[White "Opponent"] [Black "Réti,R"] [Result "1-0"] [FEN "3q2k1/5ppp/8/8/8/2N5/5PPP/4R1K1 b - - 0 22"]
22... Qd5 23. Re8# 1-0

[White "Opponent"] [Black "Reti, Richard"] [Result "1-0"] [FEN "3r2k1/5ppp/8/8/8/8/5PPP/R5K1 b - - 0 30"]
30... Rd2 31. Ra8+ Rd8 32. Rxd8# 1-0

[White "Réti,R"] [Black "Opponent"] [Result "1/2-1/2"] [FEN "6k1/1r3ppp/8/8/8/8/5PPP/R5K1 w - - 0 23"]
23. h3 h6 1/2-1/2

[White "Opponent"] [Black "Réti,R"] [Result "0-1"] [Opening "Grünfeld Defense: Made Up"] [FEN "3qk3/8/4p3/3p4/8/4PP2/8/3QK3 w - - 0 9"]
9. Kf2 0-1

[White "Engine with a very long name,nodes=5000,quiescence=false,off=null-move"] [Black "Engine B"] [Result "0-1"]
1. e4 {+0.30/9 1s} e5 {+0.20/9 1s} 2. Qh5 {+0.30/9 1s} Nc6 {+0.20/9 1s} 3. a3 {+0.30/9 1s} Nf6 {+0.20/9 1s} 4. Qxh7 {+1.10/9 1s} Rxh7 {+8.00/9 1s}
5. Nf3 {-7.80/9 1s} d5 {+8.10/9 1s} 0-1

[White "Réti,A"] [Black "Opponent"] [Result "0-1"]
1. f3 e5 2. g4 Qh4# 0-1
`

// fillWithPeople imports peoplesGames, scans them, and closes the database. A greedy
// subject is then asked for its own move in cleanGame, where it finds a blunder that nobody played.
func (s *site) fillWithPeople(t testing.TB) {
	ctx := t.Context()
	db := testkit.Must(store.Open(ctx, s.path, store.Create))
	defer db.Close()
	run, w := testkit.Must(db.AddRun(ctx, store.ImportRun, 0, nil)).ID, db.NewWriter()
	games := pgn.NewReader(strings.NewReader(peoplesGames), "people")
	for i := range unscannedGame {
		check(t, w.Add(&store.Game{Run: run, Index: i, Game: testkit.Must(games.Read())}))
	}
	check(t, w.Close())
	config := horizon.ScanConfig{Games: store.Filter{MaxID: engineGame}, Threads: 1, MinLoss: 0.25, Referee: quickReferee, Unfiltered: true}
	testkit.Must(horizon.Scan(ctx, db, config))
	config.Games = store.Filter{MinID: cleanGame, MaxID: cleanGame}
	config.Subject = &player.Player{Name: "greedy", Weights: eval.Material(), Off: search.Quiescence, HashMB: 1, Limit: search.Limit{Depth: 1}}
	testkit.Must(horizon.Scan(ctx, db, config))
}

// sql asks the database directly, and returns each row with spaces between its columns.
func (s *site) sql(t testing.TB, query string, args ...any) (all []string) {
	t.Helper()
	db := testkit.Must(sql.Open("sqlite3", s.path))
	defer db.Close()
	rows := testkit.Must(db.Query(query, args...))
	for rows.Next() {
		cells := make([]any, len(testkit.Must(rows.Columns())))
		into := make([]any, len(cells))
		for i := range cells {
			into[i] = &cells[i]
		}
		check(t, rows.Scan(into...))
		all = append(all, strings.TrimSpace(fmt.Sprintln(cells...)))
	}
	check(t, rows.Err())
	return all
}

// findingIn returns the id of the blunder that was played in a game.
func (s *site) findingIn(t testing.TB, game int) string {
	t.Helper()
	ids := s.sql(t, `SELECT id FROM finding_view WHERE game = ? AND in_game`, game)
	if len(ids) != 1 {
		t.Fatalf("game %d has the findings %v", game, ids)
	}
	return ids[0]
}
