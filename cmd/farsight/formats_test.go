package main

import (
	"database/sql"
	"fmt"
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

// The files of a released version never change. If a test here fails, mend the code.
const version1 = "testdata/v1/"

func TestVersion1WeightsScoreAsTheyAlwaysDid(t *testing.T) {
	weights, err := eval.Load(version1 + "weights.json")
	mustWork(t, err)
	if hash := weights.Hash(); hash != "406316c7ab53189f" || weights.K != 2.5 || weights.Provenance.Positions != 4 {
		t.Errorf("hash %s, K = %v, %+v", hash, weights.K, weights.Provenance)
	}
	wantScores(t, weights, readPage(t, version1+"scores.txt"))
}

func TestLaterTermsScoreAsTheyAlwaysDid(t *testing.T) {
	weights, scores := testkit.Must(eval.Load("testdata/v2/later-terms.json")), readPage(t, "testdata/v2/scores.txt")
	wantScores(t, weights, scores)

	// Each of its terms has a say in those scores, so a change in what it counts would show.
	for _, term := range eval.Terms() {
		without := weights.Clone()
		clear(without.Term(term.Name))
		if without.Hash() != weights.Hash() && len(wrongScores(without, scores)) == 0 {
			t.Errorf("no score depends on %s", term.Name)
		}
	}
}

func wantScores(t *testing.T, weights *eval.Weights, scores string) {
	t.Helper()
	for _, fault := range wrongScores(weights, scores) {
		t.Error(fault)
	}
}

// wrongScores compares with lines of a score for White and a FEN.
func wrongScores(weights *eval.Weights, scores string) (faults []string) {
	evaluator := eval.NewEvaluator(weights)
	for line := range strings.Lines(scores) {
		want, fen, _ := strings.Cut(strings.TrimSpace(line), " ")
		p := testkit.Must(board.ParseFEN(fen))
		if score := int(evaluator.Evaluate(&p).ForWhite(p.Turn())); fmt.Sprint(score) != want {
			faults = append(faults, fmt.Sprintf("%s scores %d for White, and used to score %s", fen, score, want))
		}
	}
	return faults
}

func TestVersion1Trace(t *testing.T) {
	trace, err := tuning.NewTraceReader(strings.NewReader(readPage(t, version1+"toy.trace")), "toy.trace")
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
	if !slices.Equal(words(got), words(readPage(t, version1+"tables.h"))) {
		t.Errorf("the tables are now\n%s", got)
	}
}

// version1Database returns the path of a database as version 1 left it.
func version1Database(t *testing.T) string { return restoredDatabase(t, version1+"database.sql") }

func restoredDatabase(t *testing.T, dump string) string {
	path := filepath.Join(t.TempDir(), "old.db")
	db, err := sql.Open("sqlite3", path)
	mustWork(t, err)
	defer db.Close()
	_, err = db.Exec(readPage(t, dump))
	mustWork(t, err)
	return path
}

func TestVersion1Database(t *testing.T) {
	path := version1Database(t)
	wantPhrases(t, runSqueezed(t, "dump", "--db", path), `[Event "Test"]`, `[White "Zoë"] [Black "O'Kelly"] [Result "0-1"]`,
		"1. f3 {[%eval -0.50]} 1... e5 {[%eval -0.60]} 2. g4 {[%eval #-1]} 2... Qh4# 0-1",
		`[FEN "4k3/1P6/8/8/3p4/8/4P3/R3K3 w Q - 0 40"] 40. e4 dxe3 41. O-O-O Kf7 42. b8=N *`, "1. a3 {book} 1... Nf6 {book}")
	wantPhrases(t, runSqueezed(t, "status", "--json", "--db", path), `"games": 4,`, `"weights": 3,`, `"fits": 2,`, `"matches": 2,`, `"kind": "train"`, `"games": 22,`)
	wantPhrases(t, runSqueezed(t, "horizon", "list", "--json", "--db", path), `"count": 2,`, `"san": "b8=N"`, `"motif": "promotion"`, `"san": "g4"`, `"mate": -1`)

	db, err := store.Open(t.Context(), path, store.ReadOnly)
	mustWork(t, err)
	defer db.Close()
	tuned, err := db.Weights(t.Context(), 3)
	mustWork(t, err)
	if tuned.Weights.Hash() != tuned.Hash || tuned.Parent != 1 || tuned.Errors == nil {
		t.Errorf("the weights %+v now have the hash %s", tuned.WeightsInfo, tuned.Weights.Hash())
	}

	// It also takes new games.
	runSqueezed(t, "selfplay", "--games", "1", "--depth", "1", "--db", path)
	if len(storedGames(t, path)) != 5 {
		t.Error("no game was added")
	}
}

func TestVersion2Database(t *testing.T) {
	path := restoredDatabase(t, "testdata/v2/database.sql")
	wantPhrases(t, runSqueezed(t, "dump", "--db", path), "30. Rxc3 Ne2+ 31. Kf1 Nxc3 0-1", `w GBgb - 0 1"] [Variant "Chess960"] 1. O-O O-O-O *`, `[Round "1.2"]`)
	wantPhrases(t, runSqueezed(t, "status", "--json", "--db", path), `"games": 4,`, `"kind": "spsa"`, `"kind": "tournament"`)
	wantPhrases(t, runSqueezed(t, "horizon", "list", "--json", "--db", path), `"san": "Rxc3"`, `"in_game": true`, `"motif": "fork"`, `"cause": "quiescence"`)

	db := testkit.Must(store.Open(t.Context(), path, store.ReadOnly))
	defer db.Close()
	steps, paths := testkit.Must(db.SPSASteps(t.Context(), 2)), testkit.Must(db.SPSAPaths(t.Context(), 2))
	if len(steps) != 8 || steps[0].Result != -1 || len(paths) != 2 || len(paths[0]) != 2 || paths[0][0].Value != 227 {
		t.Errorf("the tuning has the steps %v and the paths %v", steps, paths)
	}
}

func TestVersion3Database(t *testing.T) {
	path := restoredDatabase(t, "testdata/v3/database.sql")
	wantPhrases(t, runSqueezed(t, "dump", "--db", path, "--run", "1", "--format", "pipes"), "RNBQKBNR b KQkq - 0 1 | -50 | 0.0")
	wantPhrases(t, runSqueezed(t, "status", "--json", "--db", path), `"games": 3,`, `"matches": 1,`, `"kind": "match"`)
	wantPhrases(t, runSqueezed(t, "horizon", "list", "--json", "--db", path), `"f1g2"`, `"stand_in": true`)

	db := testkit.Must(store.Open(t.Context(), path, store.ReadOnly))
	defer db.Close()
	game := testkit.Must(db.Game(t.Context(), 3))
	white, black := testkit.Must(db.Weights(t.Context(), game.WhiteWeights)), testkit.Must(db.Weights(t.Context(), game.BlackWeights))
	if white.Name != "zero" || black.Name != "material" {
		t.Errorf("the game was played by %s and %s", white.Name, black.Name)
	}
}

func TestCommandsThatOnlyReadLeaveAnOldDatabaseAsItIs(t *testing.T) {
	for _, dump := range []string{version1 + "database.sql", "testdata/v2/training.sql"} {
		path := restoredDatabase(t, dump)
		before := readPage(t, path)
		for _, command := range []string{"status", "status --json", "dump", "dump --format epd", "horizon list", "horizon list --json", "horizon show 1"} {
			if out := mustRun(t, append(strings.Fields(command), "--db", path)...); out == "" || readPage(t, path) != before {
				t.Fatalf("%s of %s printed %q, or changed the file", command, dump, out)
			}
		}
		if files := testkit.Must(filepath.Glob(path + "*")); len(files) != 1 {
			t.Errorf("reading left %v", files)
		}
		got := runJSON[struct{ Warnings []string }](t, "import", "--db", path, pgnSamples+"draw.pgn")
		if len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "a copy of the old database is kept as") {
			t.Errorf("writing to %s warned %q", dump, got.Warnings)
		}
	}
}

func TestStatusShowsNoBuildCommandOfAnOlderRun(t *testing.T) {
	path := restoredDatabase(t, "testdata/v2/database.sql")
	db := testkit.Must(sql.Open("sqlite3", path))
	testkit.Must(db.Exec(`INSERT INTO runs (kind, seed, settings) VALUES ('improve', '1', '{"build":"TOKEN=hunter2 make","engine":"./mine"}')`))
	mustWork(t, db.Close())
	if out := mustRun(t, "status", "--json", "--db", path); strings.Contains(out, "hunter2") || !strings.Contains(out, "./mine") {
		t.Errorf("got %s", out)
	}
}

// A change to a released schema file would leave old databases behind.
func TestEveryVersionOfTheDatabaseIsUpgradedToTodaysSchema(t *testing.T) {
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
	fresh := strings.Split(schema(filepath.Join(t.TempDir(), "new.db")), ";")
	for _, dump := range []string{version1 + "database.sql", "testdata/v2/database.sql", "testdata/v2/training.sql", "testdata/v3/database.sql"} {
		old := strings.Split(schema(restoredDatabase(t, dump)), ";")
		for _, statement := range slices.Concat(old, fresh) {
			if slices.Contains(old, statement) != slices.Contains(fresh, statement) {
				t.Errorf("only one of %s and a new database has this; add a migration: %s", dump, statement)
			}
		}
	}
}

// runSqueezed is mustRun with each run of white space in the output made one space.
func runSqueezed(t *testing.T, args ...string) string {
	t.Helper()
	return strings.Join(strings.Fields(mustRun(t, args...)), " ")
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
	mustWork(t, set.Write(again))
	if len(set.Sites) != 3 || again.String() != text {
		t.Errorf("it has %d positions, and is now\n%s", len(set.Sites), again)
	}
}
