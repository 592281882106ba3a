package web

import (
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"testing"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/testkit"
)

// fillWithAMillion stores copies of 10,000 random games of 120 plies, among 20,000 players
// and 3,000 openings. One player has White in half of them, and 20,000 findings. A tenth are scanned.
// A run of spsa has 200 rounds of 60 parameters.
func (made *site) fillWithAMillion(b testing.TB) {
	db := made.fill(b)
	tuned := testkit.Must(db.AddRun(b.Context(), store.SPSARun, 1, nil)).ID
	for round := range 200 {
		points := make([]store.SPSAPoint, 60)
		for i := range points {
			points[i] = store.SPSAPoint{Round: round, Steps: 8 * round, Name: fmt.Sprint("parameter_", i), Value: float64(round * i % 97), High: 100, State: "open"}
		}
		check(b, db.SaveSPSAPoints(b.Context(), tuned, points))
	}
	rate := store.Rate{Sweep: "depth", Positions: 5000}
	for depth := range int64(8) {
		for _, motif := range horizon.Motifs() {
			rate.Rows = append(rate.Rows, store.RateRow{Subject: fmt.Sprint(depth), X: depth, By: "motif", Label: string(motif), Blunders: 9, Rate: 2, Low: 1, High: 3})
		}
		rate.Rows = append(rate.Rows, store.RateRow{Subject: fmt.Sprint(depth), X: depth, By: "all", Label: "all", Blunders: 90, Rate: 20, Low: 10, High: 30})
	}
	testkit.Must(db.SaveRate(b.Context(), rate, nil))
	w := db.NewWriter()
	for i := range 10_000 {
		check(b, w.Add(&store.Game{Run: 1, Generation: 2, Index: i, Game: randomGame(i, 120)}))
	}
	check(b, w.Close())
	raw := testkit.Must(sql.Open("sqlite3", made.path))
	testkit.Must(raw.Exec(`
		WITH RECURSIVE n(i) AS (VALUES (10000) UNION ALL SELECT i + 1 FROM n WHERE i < 29999) INSERT INTO players SELECT i, 'Made up ' || i FROM n;
		INSERT INTO openings SELECT id, printf('A%02d', id % 100), 'Gambit ' || id FROM players WHERE id BETWEEN 10000 AND 12999;
		WITH RECURSIVE n(i) AS (VALUES (10000) UNION ALL SELECT i + 1 FROM n WHERE i < 999999)
		INSERT INTO games (run, generation, number, white, black, opening, result, plies, opening_plies, final_fen, moves, san)
		SELECT 1, 2 + i / 10000, i, 10000 + iif(i % 2, 0, i * 7919 % 20000), 10000 + i * 104729 % 19997, 10000 + i * 31 % 2999, result, plies, 0, final_fen, moves, san
		FROM n CROSS JOIN games ON id = 47 + i % 10000;
		CREATE TEMP TABLE copies AS SELECT f.*, p.id - 9999 AS n FROM findings f, players p WHERE p.id >= 10000;
		UPDATE copies SET id = n + 1, game = n * 50, identity = n, loss = 0.1 + n * 37 % 900 / 1000.0;
		ALTER TABLE copies DROP COLUMN n;
		INSERT INTO findings SELECT * FROM copies;
		INSERT INTO scanned_games (scan, game) SELECT 'made up', id FROM games WHERE id % 10 = 0`))
	check(b, raw.Close())
}

// BenchmarkMillionGames times whole requests. It needs 1 GB of temporary space.
func BenchmarkMillionGames(b *testing.B) {
	made := &site{path: filepath.Join(b.TempDir(), "million.db")}
	made.fillWithAMillion(b)
	began := time.Now()
	s := serve(b, made.path)
	b.Log("starting took", time.Since(began))
	began = time.Now()
	check(b, s.server.opened.finder.IndexPositions(b.Context()))
	b.Log("indexing took", time.Since(began))
	began = time.Now()
	check(b, testkit.Must(s.Client().PostForm(s.URL+"/blame", url.Values{"weights": {"material"}, "seconds": {"10"}})).Body.Close())
	<-s.server.opened.blamed.Load().done
	b.Log("a blame of 10 s took", time.Since(began))
	s.want(b, "/blame", 200, `id="verdict"`)
	for name, address := range timedViews() {
		b.Run(name, func(b *testing.B) {
			fastest := time.Hour // which other work on the machine disturbs least
			for b.Loop() {
				began := time.Now()
				s.want(b, address, 200)
				fastest = min(fastest, time.Since(began))
			}
			b.ReportMetric(1000*fastest.Seconds(), "fastest-ms")
		})
	}
}

func timedViews() map[string]string {
	game := randomGame(5, 120)
	frames := framesOf(game.Start, game.Moves)
	return map[string]string{
		"training": "/training", "weights": "/weights?weights=1&against=default", "games": "/games", "game": "/games/500000",
		"old generation": "/games?generation=3", "rare result": "/games?result=*", "rare player": "/games?player=punisher",
		"common player": "/games?player=made", "player and opening": "/games?player=made&opening=gambit+10777",
		"common position": "/games?fen=" + url.QueryEscape(frames[1].FEN), "rare position": "/games?fen=" + url.QueryEscape(frames[60].FEN),
		"findings": "/horizon", "finding": "/horizon/10000", "last findings": "/horizon?page=800&sort=generation",
		"filtered findings": "/horizon?cure=depth&phase=opening&generation=3-&material=KQ*v*",
		"players":           "/players", "player search": "/players?search=123+made", "a player": "/players?name=Made+up+10002",
		"busiest player": "/players?name=Made+up+10000", "busiest player's losses": "/players?name=Made+up+10000&side=white&outcome=lost&opening=gambit",
		"drill": "/drill?name=Made+up+10000&motif=exchange&sort=loss", "analysis": "/analyse?game=500000", "play": "/play", "tree": "/tree?branching=5&depth=5",
		"drill of all": "/drill", "drill as PGN": "/drill/pgn?name=Made+up+10000", "blame": "/blame", "tuning": "/tuning",
		"rates": "/rates?by=motif", "plot of rates": "/rates/plot.svg?rate=1&by=motif",
	}
}
