package store

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

var check = testkit.Check

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func tempPath(t testing.TB) string { return filepath.Join(t.TempDir(), "test.db") }

func openAt(t testing.TB, path string, mode Mode) *DB {
	t.Helper()
	db, err := Open(t.Context(), path, mode)
	check(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

// openWithRun returns a new database with one run, whose id is 1.
func openWithRun(t testing.TB) *DB {
	db := openAt(t, tempPath(t), Create)
	testkit.Must(db.AddRun(t.Context(), SelfplayRun, 1, nil))
	return db
}

// rawSQL connects as another program would.
func rawSQL(t testing.TB, path string) *sql.DB {
	pool := testkit.Must(sql.Open("sqlite3", path))
	pool.SetMaxOpenConns(1)
	t.Cleanup(func() { pool.Close() })
	return pool
}

// sampleStarts lead to castling, en passant and promotion within a few plies.
var sampleStarts = []string{
	board.StartFEN,
	"r3k2r/1P4P1/8/8/3pP3/8/1p4p1/R3K2R b KQkq e3 0 117",
	"r3k2r/p6p/8/3pP3/8/8/P6P/R3K2R w KQkq d6 0 9",
}

// sampleGame returns a game of random moves, always the same for an index.
func sampleGame(index int) *Game {
	rng := rand.New(rand.NewPCG(1, uint64(index)))
	g := &Game{Run: 1, Index: index, Game: data.Game{
		White: fmt.Sprint("Player ", index%7), Black: fmt.Sprint("Player ", index%5),
		Start:  testkit.Must(board.ParseFEN(sampleStarts[index%len(sampleStarts)])),
		Result: board.Result(index % 4), Ending: data.Adjudication,
		Tags: []data.Tag{{Name: "Round", Value: fmt.Sprint(index)}, {Name: "Event", Value: `"Zürich" \ <53>`}},
	}}
	rare := []eval.Score{eval.NoScore, eval.Mate - 1, eval.Mate - 4, 2 - eval.Mate, 5 - eval.Mate, eval.MaxCentipawns, 0, -1}
	for p := g.Start; len(g.Moves) < 20+index%21 && len(p.Moves()) > 0; {
		moves := p.Moves()
		m, score := moves[rng.IntN(len(moves))], eval.Score(rng.IntN(60001)-30000)
		if rng.IntN(3) == 0 {
			score = rare[rng.IntN(len(rare))]
		}
		g.Moves, g.Scores, p = append(g.Moves, m), append(g.Scores, score), p.Play(m)
	}
	g.Opening = min(index%5, len(g.Moves))
	if index%10 == 9 {
		g.Scores, g.Tags, g.Ending = nil, nil, ""
	}
	return g
}

func sampleGames(n int) (games []*Game) {
	for i := range n {
		games = append(games, sampleGame(i))
	}
	return games
}

func addGames(db *DB, games ...*Game) error {
	w := db.NewWriter()
	for _, g := range games {
		if err := w.Add(g); err != nil {
			w.Close()
			return err
		}
	}
	return w.Close()
}

func readGames(t testing.TB, db *DB, filter Filter) (games []*Game) {
	t.Helper()
	for g, err := range db.Games(t.Context(), filter) {
		check(t, err)
		games = append(games, g)
	}
	return games
}
