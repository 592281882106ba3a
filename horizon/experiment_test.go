package horizon

import (
	"database/sql"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// withRuns returns a database with a run of each kind, each of 30 random games, and a connection for SQL.
func withRuns(t *testing.T, kinds ...store.RunKind) (*store.DB, *sql.DB) {
	const perRun = 30
	path := filepath.Join(t.TempDir(), "games.db")
	db := testkit.Must(store.Open(t.Context(), path, store.Create))
	games := randomGames(perRun*len(kinds), 20)
	for i, kind := range kinds {
		run, writer := testkit.Must(db.AddRun(t.Context(), kind, 0, nil)), db.NewWriter()
		for index, game := range games[perRun*i : perRun*(i+1)] {
			testkit.Check(t, writer.Add(&store.Game{Run: run.ID, Index: index, Game: *game}))
		}
		testkit.Check(t, writer.Close())
	}
	connection := testkit.Must(sql.Open("sqlite3", path))
	t.Cleanup(func() {
		connection.Close()
		db.Close()
	})
	return db, connection
}

func ask(t *testing.T, db *sql.DB, query string, args ...any) (answer string) {
	t.Helper()
	testkit.Check(t, db.QueryRow(query, args...).Scan(&answer))
	return answer
}

func smallExperiment(db *store.DB, subjects ...player.Player) Experiment {
	e := Experiment{RateConfig: RateConfig{Subjects: subjects, Referee: countingReferee(400), Positions: 20, Threads: 1}, Draw: Draw{Seed: 1, PreferUnseen: true}}
	e.Referee.Cache = db
	return e
}

func TestParseSweep(t *testing.T) {
	for text, want := range map[string]string{
		"depth=1-4": "{depth [1 2 3 4]}", "Depth = 5, 1-2,2": "{depth [1 2 5]}", "nodes=250-3000": "{nodes [250 500 1000 2000 3000]}",
		"generation": "{generation []}", "generation=0-1": "{generation [0 1]}",
	} {
		if got := fmt.Sprint(testkit.Must(ParseSweep(text))); got != want {
			t.Errorf("%s gave %s", text, got)
		}
	}
	for _, text := range []string{"", "depth", "depth=", "depth=0-3", "depth=4-2", "depth=1-", "nodes=1e3", "hash=1-2", "generation=0-999999999"} {
		if s, err := ParseSweep(text); err == nil {
			t.Errorf("%q gave %v", text, s)
		}
	}
}

func TestASweepIsStoredWithItsDenominatorsAndItsBlunders(t *testing.T) {
	db, connection := withRuns(t, store.SelfplayRun)
	greedy, hostile := counting(0, search.Quiescence), counting(0, 0)
	hostile.Name = `=<b>&"`
	e := smallExperiment(db, greedy, hostile)
	e.Sweep = Sweep{AxisDepth, []int64{1, 2}}
	r := testkit.Must(e.Run(t.Context(), db))

	alone := smallExperiment(nil, counting(2, search.Quiescence))
	want, got := testkit.Must(alone.Run(t.Context(), db)).Subjects[0], r.Subjects[1]
	want.Name, want.Series, want.X = "material,depth=2", "material", new(int64(2))
	if !reflect.DeepEqual(got, want) || len(r.Subjects) != 4 || len(r.Comparisons) != 4 {
		t.Errorf("got %+v among %d, want %+v", got, len(r.Subjects), want)
	}

	blunders := 0
	for _, s := range r.Subjects {
		blunders += s.Blunders.Count
		row := ask(t, connection, `SELECT blunders || '/' || positions || ' at ' || x FROM rate_view WHERE subject = ? AND breakdown = 'all'`, s.Name)
		byMotif := ask(t, connection, `SELECT sum(blunders) FROM rate_view WHERE subject = ? AND breakdown = 'motif'`, s.Name)
		if row != fmt.Sprintf("%d/20 at %d", s.Blunders.Count, *s.X) || byMotif != fmt.Sprint(s.Blunders.Count) {
			t.Errorf("%+v is stored as %s, with %s by motif", s, row, byMotif)
		}
	}
	records := testkit.Must(List(t.Context(), db, store.FindingFilter{Rate: r.ID}))
	for _, record := range records {
		game := testkit.Must(db.Game(t.Context(), record.Game))
		if *game.Until(record.Ply).Position() != record.Position || !record.Fooled || record.Cause == "" || record.Partial || record.Stale {
			t.Errorf("stored %+v", record)
		}
	}
	if len(records) != blunders || blunders == 0 {
		t.Errorf("%d findings for %d blunders", len(records), blunders)
	}
	if again := testkit.Must(e.Run(t.Context(), db)); !reflect.DeepEqual(again, r) || len(testkit.Must(db.Rates(t.Context()))) != 1 {
		t.Errorf("the same experiment gave %+v, or is stored twice", again)
	}

	stored := testkit.Must(db.Rate(t.Context(), r.ID))
	var table, drawing strings.Builder
	testkit.Check(t, WriteRateCSV(&table, stored))
	rows := testkit.Must(csv.NewReader(strings.NewReader(table.String())).ReadAll())
	if first := strings.Join(rows[1][:8], "|"); first != fmt.Sprintf("material,depth=1|material|depth|1|all|all|%d|20", r.Subjects[0].Blunders.Count) || rows[len(rows)-1][1] != `'=<b>&"` {
		t.Errorf("the CSV is\n%s", &table)
	}
	testkit.Check(t, WriteRatePlot(&drawing, stored, ByCause))
	if texts := textsOf(t, drawing.String()); !slices.Contains(texts, hostile.Name) || !slices.Contains(texts, "cause: quiescence") || slices.Contains(texts, "cause: option") {
		t.Errorf("the plot says %q", texts)
	}
}

func textsOf(t *testing.T, svg string) (texts []string) {
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return texts
		}
		testkit.Check(t, err)
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, strings.TrimSpace(string(text)))
		}
	}
}

func TestAFullCountCompletesTheFindingsOfAQuickOne(t *testing.T) {
	db, connection := withRuns(t, store.SelfplayRun)
	e := smallExperiment(db, counting(1, search.Quiescence))
	e.SumOnly = true
	quick := testkit.Must(e.Run(t.Context(), db))
	const states = `SELECT count(*) || ' ' || sum(partial) || ' ' || sum(cause != '') FROM findings`
	n := quick.Subjects[0].Blunders.Count
	var lesson strings.Builder
	Lesson{Record: testkit.Must(Load(t.Context(), db, 1))}.Print(&lesson)
	if got := ask(t, connection, states); got != fmt.Sprint(n, n, 0) || !strings.Contains(lesson.String(), "skipped the cause") || strings.Contains(lesson.String(), "node cap") {
		t.Errorf("%d blunders are stored as %s, and shown as\n%s", n, got, &lesson)
	}
	e.SumOnly = false
	testkit.Must(e.Run(t.Context(), db))
	if got := ask(t, connection, states); got != fmt.Sprint(n, 0, n) {
		t.Errorf("%d blunders are then stored as %s", n, got)
	}
}

func TestUnseenGamesAreTakenWhereThereAreAny(t *testing.T) {
	for want, kinds := range map[string][]store.RunKind{"2": {store.TrainRun, store.SelfplayRun}, "1,2": {store.TrainRun, store.TrainRun}} {
		db, connection := withRuns(t, kinds...)
		e := smallExperiment(db, counting(1, search.Quiescence))
		e.SumOnly, e.Positions = true, 40
		r := testkit.Must(e.Run(t.Context(), db))
		if runs := ask(t, connection, `SELECT group_concat(run) FROM (SELECT DISTINCT run FROM finding_view ORDER BY run)`); runs != want || r.Unseen != (want == "2") {
			t.Errorf("among %v, the blunders are in the runs %s, and unseen is %t", kinds, runs, r.Unseen)
		}
	}
}

func TestASweepOfGenerationsBeginsWithTheRunsStart(t *testing.T) {
	db, _ := withRuns(t, store.TrainRun, store.SelfplayRun)
	e := smallExperiment(db, player.Player{Limit: search.Limit{Depth: 1}})
	e.Sweep.Axis, e.SumOnly, e.Draw.Games.Run = AxisGeneration, true, 1
	if _, err := e.Run(t.Context(), db); err == nil || !strings.Contains(err.Error(), "has not finished a generation") {
		t.Errorf("got %v", err)
	}
	start := testkit.Must(db.SaveWeights(t.Context(), store.Weights{Weights: eval.Zero()}))
	fitted := testkit.Must(db.SaveWeights(t.Context(), store.Weights{WeightsInfo: store.WeightsInfo{Parent: start, Run: 1, Generation: 1}, Weights: eval.Material()}))
	testkit.Check(t, db.SaveGeneration(t.Context(), store.Generation{Run: 1, Number: 1, Weights: fitted}, nil))
	r := testkit.Must(e.Run(t.Context(), db))
	before, after := r.Subjects[0], r.Subjects[1]
	if before.Name != "run 1 generation 0,depth=1" || after.Series != "run 1,depth=1" || *after.X != 1 || !r.Unseen {
		t.Errorf("got %+v", r)
	}
	e.Sweep, e.Draw.Games.Run = Sweep{}, 2
	e.Subjects = []player.Player{{Weights: eval.Zero(), Limit: search.Limit{Depth: 1}}, counting(1, 0)}
	if want := testkit.Must(e.Run(t.Context(), db)).Subjects; before.MeanLoss != want[0].MeanLoss || after.MeanLoss != want[1].MeanLoss || before.MeanLoss == after.MeanLoss {
		t.Errorf("got %+v, want %+v", r.Subjects, want)
	}
}
