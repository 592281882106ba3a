package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning"
)

// The files of version 1 never change. If a test here fails, mend the code.
const version1 = "testdata/v1/"

func version1Text(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(version1 + name)
	mustWork(t, err)
	return string(text)
}

func TestVersion1WeightsScoreAsTheyAlwaysDid(t *testing.T) {
	weights, err := eval.Load(version1 + "weights.json")
	mustWork(t, err)
	if hash := weights.Hash(); hash != "406316c7ab53189f" || weights.K != 2.5 || weights.Provenance.Positions != 4 {
		t.Errorf("hash %s, K = %v, %+v", hash, weights.K, weights.Provenance)
	}
	evaluator := eval.NewEvaluator(weights)
	for line := range strings.Lines(version1Text(t, "scores.txt")) {
		want, fen, _ := strings.Cut(strings.TrimSpace(line), " ")
		p, err := board.ParseFEN(fen)
		mustWork(t, err)
		score := int(evaluator.Evaluate(&p))
		if p.Turn() == board.Black {
			score = -score
		}
		if fmt.Sprint(score) != want {
			t.Errorf("%s scores %d for White, and used to score %s", fen, score, want)
		}
	}
}

func TestVersion1Trace(t *testing.T) {
	trace, err := tuning.NewTraceReader(strings.NewReader(version1Text(t, "toy.trace")), "toy.trace")
	mustWork(t, err)
	defer trace.Close()
	describe := func(m *tuning.Model) (lines []string) {
		for _, term := range m.Terms {
			lines = append(lines, fmt.Sprint(term.Name, term.Shape, term.Tapered, term.MG, term.EG))
		}
		return append(lines, fmt.Sprint(m.Name, " ", m.Phase))
	}
	got := describe(trace.Model())
	mustWork(t, trace.Each(func(r tuning.Row) error {
		got = append(got, fmt.Sprint(r.Result, r.Phase, r.Counts, r.Score, max(r.Weight, 1), r.FixedMG, r.FixedEG, r.Group == 17))
		return nil
	}, func(err error) error { return err }))
	fitted, err := tuning.LoadModel(version1 + "model.json")
	mustWork(t, err)

	want := []string{
		"material[2] true [100 300] [120 290]", "table[2 3] true [0 0 0 0 0 0] [0 0 0 0 0 0]", "tempo[] false [10] []", "Toy engine 256",
		"1 256 [{0 1} {7 -1} {8 1}] 0 1 0 0 false",
		"0.5 64 [{6 0.5} {8 -1}] -85 1 0 0 true",
		"0 0 [{1 -2}] 0 3 7 -9 false",
		"NaN 128 [{8 1}] 40 1 0 0 false",
		"material[2] true [106 300] [126 290]", "table[2 3] true [0 0 0 0 0 -5] [0 0 0 0 0 -5]", "tempo[] false [17] []", "Toy engine 256",
	}
	if got = append(got, describe(fitted)...); !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestVersion1Profile(t *testing.T) {
	// Comments and layout may change.
	words := func(source string) []string {
		return regexp.MustCompile(`-?\w+`).FindAllString(regexp.MustCompile(`//.*`).ReplaceAllString(source, ""), -1)
	}
	got := mustRun(t, "export", "--weights", version1+"weights.json", "--target", version1+"profile.toml")
	if !slices.Equal(words(got), words(version1Text(t, "tables.h"))) {
		t.Errorf("the tables are now\n%s", got)
	}
}

// version1Database returns the path of a database as version 1 left it.
func version1Database(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "v1.db")
	db, err := sql.Open("sqlite3", path)
	mustWork(t, err)
	defer db.Close()
	_, err = db.Exec(version1Text(t, "database.sql"))
	mustWork(t, err)
	return path
}

func TestVersion1Database(t *testing.T) {
	path := version1Database(t)
	shown := func(args ...string) string {
		return strings.Join(strings.Fields(mustRun(t, append(args, "--db", path)...)), " ")
	}
	wantPhrases(t, shown("dump"), `[Event "Test"]`, `[White "Zoë"] [Black "O'Kelly"] [Result "0-1"]`,
		"1. f3 {[%eval -0.50]} 1... e5 {[%eval -0.60]} 2. g4 {[%eval #-1]} 2... Qh4# 0-1",
		`[FEN "4k3/1P6/8/8/3p4/8/4P3/R3K3 w Q - 0 40"] 40. e4 dxe3 41. O-O-O Kf7 42. b8=N *`, "1. a3 {book} 1... Nf6 {book}")
	wantPhrases(t, shown("status", "--json"), `"games": 4,`, `"weights": 3,`, `"fits": 2,`, `"matches": 2,`, `"kind": "train"`, `"games": 22,`)
	wantPhrases(t, shown("horizon", "list", "--json"), `"count": 2 `, `"san": "b8=N"`, `"kind": "promotion"`, `"san": "g4"`, `"mate": -1`)

	db, err := store.Open(t.Context(), path, store.ReadOnly)
	mustWork(t, err)
	defer db.Close()
	tuned, err := db.Weights(t.Context(), 3)
	mustWork(t, err)
	if tuned.Weights.Hash() != tuned.Hash || tuned.Parent != 1 || tuned.Errors == nil {
		t.Errorf("the weights %+v now have the hash %s", tuned.WeightsInfo, tuned.Weights.Hash())
	}

	// It also takes new games.
	if shown("selfplay", "--games", "1", "--depth", "1"); len(storedGames(t, path)) != 5 {
		t.Error("no game was added")
	}
}

// A change to a released schema file would leave old databases behind.
func TestVersion1DatabaseIsUpgradedToTodaysSchema(t *testing.T) {
	schema := func(path string) (text string) {
		opened, err := store.Open(t.Context(), path, store.Create)
		mustWork(t, err)
		mustWork(t, opened.Close())
		db, err := sql.Open("sqlite3", path)
		mustWork(t, err)
		defer db.Close()
		mustWork(t, db.QueryRow(`SELECT group_concat(sql, ';' ORDER BY name) FROM sqlite_schema`).Scan(&text))
		return strings.Join(strings.Fields(regexp.MustCompile(`--.*`).ReplaceAllString(text, "")), " ")
	}
	old, fresh := strings.Split(schema(version1Database(t)), ";"), strings.Split(schema(filepath.Join(t.TempDir(), "new.db")), ";")
	for _, statement := range slices.Concat(old, fresh) {
		if slices.Contains(old, statement) != slices.Contains(fresh, statement) {
			t.Errorf("only one of an old and a new database has this; add a migration: %s", statement)
		}
	}
}

func mustWork(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAVersion1RefereedSetOpensWhole(t *testing.T) {
	text := readPage(t, "testdata/v2/set.json")
	set, again := testkit.Must(horizon.ReadSet(strings.NewReader(text), "set.json")), new(strings.Builder)
	if mustWork(t, set.Write(again)); len(set.Sites) != 3 || again.String() != text {
		t.Errorf("it has %d positions, and is now\n%s", len(set.Sites), again)
	}
}
