package main

import (
	"database/sql"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/internal/testkit"

	"github.com/farsight/farsight/horizon"
)

const hangingQueen = "4k3/8/2p5/3p4/8/8/8/3QK3 w - -"

type shownFinding struct {
	ID, Game, Depth              int
	FEN, Move, SAN, Motif, Class string
	Subject                      string
	Blunder                      bool
	Loss                         float64
	Score, Mate                  *int
	RevealDepth                  int `json:"reveal_depth"`
	Cures                        []string
}

// cheaply adds a small referee to a horizon command.
func cheaply(args ...string) []string {
	if args[0] != "audit" {
		args = append(args, "--node-cap", "5000")
	}
	return slices.Concat([]string{"horizon"}, args, []string{"--referee", "material,nodes=1500"})
}

func TestHorizonShow(t *testing.T) {
	for _, algo := range []string{"farsight", "minimax"} {
		f := runJSON[shownFinding](t, cheaply("show", hangingQueen, "--weights", "material", "--algo", algo, "--depth", "1", "--quiescence=false")...)
		if f.Move != "d1d5" || !f.Blunder || f.Motif != "exchange" || f.RevealDepth != 2 || !slices.Equal(f.Cures, []string{"depth", "quiescence"}) {
			t.Errorf("%s: got %+v", algo, f)
		}
	}
	picture := filepath.Join(t.TempDir(), "blunder.svg")
	text := mustRun(t, cheaply("show", hangingQueen, "--weights", "material", "--depth", "1", "--quiescence=false", "--svg", picture)...)
	wantPhrases(t, text, "1. Qxd5?? is a horizon blunder", "cxd5 *", "<- the horizon", "<- the collapse", "Each piece", "with quiescence it plays")
	if drawing, _ := os.ReadFile(picture); !strings.Contains(string(drawing), "cxd5 is the reply") {
		t.Errorf("the drawing is %.200q", drawing)
	}
	wantPhrases(t, mustRun(t, cheaply("show", "startpos", "--move", "e4", "--depth", "1")...), "1. e4 is no blunder")
	text = mustRun(t, cheaply("show", hangingQueen, "--move", "Qxd5", "--depth", "3")...)
	wantPhrases(t, text, "not one that the subject makes", "seen from here on", "plays another move")
	if claim := regexp.MustCompile("horizon|collapse|works").FindString(text); claim != "" {
		t.Errorf("%q is said of a subject that is not fooled:\n%s", claim, text)
	}
	if f := runJSON[shownFinding](t, cheaply("show", "6k1/1r3ppp/8/1P6/8/8/5PPP/3R2K1 b - -", "--move", "Rxb5", "--depth", "1")...); f.Mate == nil || *f.Mate != 1 || f.Score != nil {
		t.Errorf("White mates in 1, but got %+v", f)
	}
}

func TestHorizonWithStockfish(t *testing.T) {
	referee := "uci:" + testkit.Program(t, "stockfish") + ",nodes=3000"
	if f := runJSON[shownFinding](t, "horizon", "show", hangingQueen, "--move", "Qxd5", "--depth", "1", "--quiescence=false", "--referee", referee); f.Motif != "exchange" {
		t.Errorf("got %+v", f)
	}
}

func TestHorizonMistakes(t *testing.T) {
	mustFail(t, exitFailed, `--move "Qh8"`, "horizon", "show", hangingQueen, "--move", "Qh8")
	mustFail(t, exitFailed, "no database here", "horizon", "show", "1", "--db", filepath.Join(t.TempDir(), "none.db"))
	for message, args := range map[string][]string{
		"choose from delay": {"list", "--motif", "pruning"},
		"want a range":      {"list", "--loss", "0.5-0.2"},
		"not centipawns":    {"list", "--loss", "100"},
		"give a FEN":        {"show"},
		"has to search":     {"show", "startpos", "--referee", "material,algo=random"},
		"KQRBNP":            {"list", "--material", "rook"},
		"want table":        {"list", "--format", "xml"},
		"--min-loss":        {"scan", "--min-loss", "NaN"},
		"positive time":     {"scan", "--time", "0s"},
		"--referee-k":       {"show", "startpos", "--referee-k", "-1"},
		"no clock":          {"rate", "material,tc=1"},
		"two subjects":      {"rate", "--elo", "10"},
		"belongs to":        {"rate", "material", "--quiescence=false"},
	} {
		mustFail(t, exitUsage, message, append([]string{"horizon"}, args...)...)
	}
}

func TestHorizonOnStoredGames(t *testing.T) {
	db := filepath.Join(t.TempDir(), "games.db")
	mustRun(t, "selfplay", "--db", db, "--weights", "material", "--depth", "1", "--quiescence=false", "--games", "6", "--seed", "1")
	stored := runJSON[struct{ Findings int }](t, cheaply("scan", "--db", db, "--last", "2")...).Findings
	list := func(args ...string) []shownFinding {
		return runJSON[struct{ Findings []shownFinding }](t, append([]string{"horizon", "list", "--db", db}, args...)...).Findings
	}
	all := list()
	if len(all) != stored || stored < 3 || all[0].Subject != "material,quiescence=false,depth=1" {
		t.Fatalf("stored %d, and listed %+v", stored, all)
	}
	wantPhrases(t, mustRun(t, "horizon", "show", "2", "--db", db), "Finding 2", all[1].FEN, all[1].SAN+"??")
	mustFail(t, exitFailed, "finding 9999: not in", "horizon", "show", "9999", "--db", db)
	mustFail(t, exitUsage, "overwrite the database", "horizon", "list", "--db", db, "--out", db)
	mustFail(t, exitUsage, "overwrite the database", "horizon", "show", "2", "--db", db, "--svg", db)

	t.Run("filters", func(t *testing.T) { checkFindingFilters(t, all, list) })
	t.Run("formats", func(t *testing.T) { checkFindingFormats(t, db, all) })
	t.Run("views", func(t *testing.T) { checkFindingViews(t, db, all) })
	t.Run("manual", func(t *testing.T) { checkHorizonManual(t, db) })
	t.Run("rate", func(t *testing.T) { checkRate(t, db) })
	t.Run("audits", func(t *testing.T) {
		wantPhrases(t, mustRun(t, cheaply("audit", "findings", "--db", db, "--findings", "3")...), "confirms 3 of 3")
		wantPhrases(t, mustRun(t, cheaply("audit", "filter", "--db", db, "--games", "1")...), "in 1 game,")
		wantPhrases(t, mustRun(t, cheaply("audit", "scale", "--db", db, "--positions", "9", "--standard", "material,nodes=1500")...), "to 0.000 of")
	})
	t.Run("not fooled", func(t *testing.T) { checkNotFooled(t, db, list) })
	t.Run("a referee that dies", func(t *testing.T) {
		engine, before := testkit.NewFakeEngine(t, "go*) exit 1 ;;"), len(list())
		mustFail(t, exitFailed, "died", "horizon", "scan", "--db", db, "--referee", `uci:sh "`+string(engine)+`"`)
		engine.CheckGone(t)
		if len(list()) != before {
			t.Error("findings were lost")
		}
	})
}

func checkFindingFilters(t *testing.T, all []shownFinding, list func(...string) []shownFinding) {
	for flag, keep := range map[string]func(shownFinding) bool{
		"--motif=exchange,king":              func(f shownFinding) bool { return f.Motif == "exchange" || f.Motif == "king" },
		"--class=horizon":                    func(f shownFinding) bool { return f.Class == "horizon" },
		"--loss=0.3":                         func(f shownFinding) bool { return f.Loss >= 0.3 },
		"--loss=-0.3":                        func(f shownFinding) bool { return f.Loss <= 0.3 },
		"--reveal-depth=2":                   func(f shownFinding) bool { return f.RevealDepth == 2 },
		"--cure=quiescence":                  func(f shownFinding) bool { return slices.Contains(f.Cures, "quiescence") },
		"--material=KQ*vK*":                  func(f shownFinding) bool { return strings.ContainsAny(strings.Fields(f.FEN)[0], "Qq") },
		"--generation=1-":                    func(shownFinding) bool { return false },
		"--phase=opening,middlegame,endgame": func(shownFinding) bool { return true },
		fmt.Sprint("--game=", all[0].Game):   func(f shownFinding) bool { return f.Game == all[0].Game },
	} {
		want := slices.DeleteFunc(slices.Clone(all), func(f shownFinding) bool { return !keep(f) })
		if got := list(flag); !slices.EqualFunc(got, want, func(a, b shownFinding) bool { return a.ID == b.ID }) {
			t.Errorf("%s gave %d findings, want %d", flag, len(got), len(want))
		}
	}
	if worst := list("--sort", "loss", "--limit", "1"); len(worst) != 1 || slices.ContainsFunc(all, func(f shownFinding) bool { return f.Loss > worst[0].Loss }) {
		t.Errorf("the worst is %+v", worst)
	}
}

func checkNotFooled(t *testing.T, path string, list func(...string) []shownFinding) {
	db, _ := sql.Open("sqlite3", path)
	defer db.Close()
	_, err := db.Exec(`UPDATE findings SET fooled = (id != 2)`)
	mustWork(t, err)
	if sighted := list("--fooled=false", "--limit", "1"); len(sighted) != 1 || sighted[0].ID != 2 || len(list("--fooled")) != len(list())-1 {
		t.Errorf("not fooled: %+v", sighted)
	}
	wantPhrases(t, mustRun(t, "horizon", "list", "--db", path), "depth fooled", " 1 yes ", " 1 no ")
	wantPhrases(t, mustRun(t, "horizon", "show", "2", "--db", path), "a mistake", "plays another move")
	if slices.ContainsFunc(append(list("--class=horizon,misjudgement,unresolved"), list("--cure=depth,quiescence")...), func(f shownFinding) bool { return f.ID == 2 }) {
		t.Error("a mistake has a class or a cure")
	}
	if all := list(); all[len(all)-1].ID != 2 {
		t.Error("the mistake is not last")
	}
}

func checkFindingFormats(t *testing.T, db string, all []shownFinding) {
	text := func(format string) *strings.Reader {
		return strings.NewReader(mustRun(t, "horizon", "list", "--db", db, "--format", format))
	}
	rows, err := csv.NewReader(text("csv")).ReadAll()
	if err != nil || len(rows) != len(all)+1 {
		t.Fatalf("%d rows of CSV, %v", len(rows), err)
	}
	games, i := pgn.NewReader(text("pgn"), "pgn"), 0
	for record, badRecord := range positions.Records(text("epd"), "epd") {
		game, badGame := games.Read()
		if f := all[i]; badRecord != nil || badGame != nil || record.Position.FEN() != f.FEN || record.Text("am") != f.SAN || record.Text("bm") == f.SAN ||
			game.Start.FEN() != f.FEN || game.Moves[0].String() != f.Move || rows[i+1][slices.Index(rows[0], "move")] != f.SAN {
			t.Errorf("%+v became %v (%v), %+v (%v) and %q", f, record.String(), badRecord, game, badGame, rows[i+1])
		}
		i++
	}
	if i != len(all) {
		t.Errorf("%d lines of EPD for %d findings", i, len(all))
	}
}

func checkFindingViews(t *testing.T, path string, all []shownFinding) {
	db, _ := sql.Open("sqlite3", path)
	defer db.Close()
	for _, want := range all {
		got, cures, steps := want, "", 0
		err := db.QueryRow(`SELECT move, move_uci, score, mate, cures, (SELECT count(*) FROM finding_depth_view WHERE finding = id)
			FROM finding_view WHERE id = ?`, want.ID).Scan(&got.SAN, &got.Move, &got.Score, &got.Mate, &cures, &steps)
		got.Cures = strings.Fields(cures)
		if err != nil || !reflect.DeepEqual(got, want) || steps < want.RevealDepth {
			t.Errorf("the view has %+v, want %+v; %v", got, want, err)
		}
	}
}

func checkHorizonManual(t *testing.T, db string) {
	manual, err := os.ReadFile("../../docs/horizon.md")
	queries := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllSubmatch(manual, -1)
	if len(queries) == 0 {
		t.Fatal("the manual has no queries", err)
	}
	shell := func(query string) []string {
		rows, err := exec.Command(testkit.Program(t, "sqlite3"), "-readonly", db, "\n"+query).CombinedOutput()
		if err != nil || len(rows) == 0 {
			t.Errorf("%s\ngave %q, %v", query, rows, err)
		}
		return strings.Fields(string(rows))
	}
	for _, query := range queries {
		shell(string(query[1]))
	}
	for _, column := range shell(`SELECT c.name FROM sqlite_schema v, pragma_table_info(v.name) c WHERE v.name GLOB 'finding*view'`) {
		if !strings.Contains(string(manual), "`"+column+"`") {
			t.Errorf("the column %s is not in the manual", column)
		}
	}
}

func checkRate(t *testing.T, db string) {
	args := cheaply("rate", "material,depth=1,quiescence=false", "material,name=a|b", "--nodes", "200", "--db", db, "--positions", "6", "--unseen", "--elo", "2")
	r := runJSON[horizon.RateReport](t, args...)
	if r.Positions != 6 || len(r.Subjects) != 2 || len(r.Comparisons) != 1 || len(r.Matches) != 1 || r.Matches[0].Elo <= 0 {
		t.Errorf("got %+v", r)
	}
	wantPhrases(t, mustRun(t, append(args, "--markdown")...), "| subject | horizon blunders | misjudgements | unresolved | sum | score lost | Elo |", `| a\|b |`)
	mustRun(t, "tune", "--db", db, "--terms", "material", "--step", "1", "--out", filepath.Join(t.TempDir(), "tuned.json"))
	mustFail(t, exitFailed, "--unseen leaves no game", args...)
}
