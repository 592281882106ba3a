package horizon

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

func gameOf(text string) *data.Game {
	start := board.Start()
	return &data.Game{Start: start, Moves: testkit.Must(readLine(&start, text))}
}

// Each game has one blunder, and the last two have the same.
func openWithGames(t *testing.T) *store.DB {
	db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "games.db"), store.Create))
	t.Cleanup(func() { db.Close() })
	run, writer := testkit.Must(db.AddRun(t.Context(), store.ImportRun, 0, nil)), db.NewWriter()
	for _, text := range []string{"e4 e5 Qh5 Nc6 Qxe5+ Nxe5", "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#", "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#"} {
		if err := writer.Import(run.ID, gameOf(text)); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return db
}

// interruptOnFinding returns a PlayerOf that knows nobody, and interrupts once a finding is stored.
func interruptOnFinding(db *store.DB, interrupt func()) func(context.Context, *store.Game) (*player.Player, error) {
	return func(ctx context.Context, _ *store.Game) (*player.Player, error) {
		count, err := db.CountFindings(ctx, store.FindingFilter{})
		if count > 0 {
			interrupt()
		}
		return nil, err
	}
}

func TestScanResumesAndStoresNothingTwice(t *testing.T) {
	db := openWithGames(t)
	ctx, interrupt := context.WithCancel(t.Context())
	config := ScanConfig{Referee: countingReferee(5000), MinLoss: 0.25, Threads: 1, PlayerOf: interruptOnFinding(db, interrupt)}
	if totals, err := Scan(ctx, db, config); !errors.Is(err, context.Canceled) || totals.Games != 1 || totals.Findings != 1 {
		t.Fatalf("the interrupted scan gave %+v, %v", totals, err)
	}
	config.PlayerOf, config.Threads = nil, 2
	if totals := testkit.Must(Scan(t.Context(), db, config)); totals.Games != 2 || totals.Findings != 1 || totals.Candidates >= totals.Positions {
		t.Errorf("the resumed scan gave %+v", totals)
	}
	if totals := testkit.Must(Scan(t.Context(), db, config)); totals.Positions != 0 {
		t.Errorf("the finished scan gave %+v", totals)
	}
	config.Unfiltered = true
	if totals := testkit.Must(Scan(t.Context(), db, config)); totals.Games != 3 || totals.Findings != 0 || totals.Candidates != totals.Positions {
		t.Errorf("the unfiltered scan gave %+v", totals)
	}

	j, records := newTestJudge(t, config.Referee), testkit.Must(List(t.Context(), db, store.FindingFilter{}))
	for i, want := range []string{"Nf6", "Qxe5+"} {
		r := records[i]
		game := testkit.Must(db.Game(t.Context(), r.Game))
		fresh := testkit.Must(j.Examine(t.Context(), standIn(), game.Until(r.Ply).Position(), game.Moves[r.Ply]))
		fresh.Played.Depth, fresh.Best.Depth = 0, 0
		if r.Position.SAN(r.Played.Move) != want || !reflect.DeepEqual(&r.Finding, fresh) {
			t.Errorf("stored\n%+v\nwant %s as\n%+v", r.Finding, want, fresh)
		}
	}

	sound := *records[0]
	sound.ID, sound.Played = 99, sound.Best
	if audit := testkit.Must(auditRecords(t.Context(), countingReferee(2000), append(records, &sound), 1)); audit.Confirmed.Count != 2 || !slices.Equal(audit.Rejected, []int64{99}) {
		t.Errorf("the audit of the findings gave %+v", audit)
	}
	if audit := testkit.Must(AuditFilter(t.Context(), db, config, Draw{Games: store.Filter{MaxID: 2}}, 2)); audit.Blunders != 2 || audit.Kept.Count != 2 || audit.Passed.Count >= audit.Positions {
		t.Errorf("the audit of the filter gave %+v", audit)
	}
}

func TestScanBeginsWithTheSteepestFall(t *testing.T) {
	db := openWithGames(t)
	run, writer := testkit.Must(db.AddRun(t.Context(), store.SelfplayRun, 0, nil)), db.NewWriter()
	for i, after := range []eval.Score{-200, -800, -400} {
		game := gameOf("e4 e5 Qh5 Nc6 Qxe5+ Nxe5")
		game.Scores = []eval.Score{0, 0, 0, after, 0, after}
		testkit.Check(t, writer.Add(&store.Game{Run: run.ID, Index: i, Game: *game}))
	}
	testkit.Check(t, writer.Close())
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	totals, err := Scan(ctx, db, ScanConfig{Referee: countingReferee(1000), Threads: 1, PlayerOf: interruptOnFinding(db, interrupt)})
	if records := testkit.Must(List(t.Context(), db, store.FindingFilter{})); !errors.Is(err, context.Canceled) || len(records) != 1 || records[0].Game != 5 {
		t.Errorf("got %+v and %v, want the blunder of game 5", records, err)
	}
	var text strings.Builder
	totals.Print(&text)
	if totals.Findings != 1 || len(totals.Motifs)+len(totals.Causes) > 0 || strings.Contains(text.String(), "by motif") || !strings.Contains(text.String(), "no fair sample") {
		t.Errorf("a scan that judged no game in full says\n%s", &text)
	}
	// The finding counts once for each game that has it, though it is stored already.
	totals = testkit.Must(Scan(t.Context(), db, ScanConfig{Referee: countingReferee(1000), Games: store.Filter{Run: run.ID}, MinLoss: 0.35}))
	if totals.Findings != 0 || totals.Sampled != 3 {
		t.Errorf("the whole scan gave %+v", totals)
	}
}

func TestScanAsksAnotherSubject(t *testing.T) {
	db, greedy := openWithGames(t), counting(1, search.Quiescence)
	testkit.Must(Scan(t.Context(), db, ScanConfig{Referee: countingReferee(2000), Subject: &greedy, Games: store.Filter{Limit: 1}}))
	records := testkit.Must(List(t.Context(), db, store.FindingFilter{}))
	for _, r := range records {
		if want := freshSearch(t, greedy, &r.Position, 1).Move; r.Game != 3 || r.Played.Move != want || !r.Fooled {
			t.Errorf("game %d: stored %v, but the subject plays %v", r.Game, r.Played.Move, want)
		}
	}
	if len(records) == 0 {
		t.Error("no finding")
	}
	if testkit.Must(db.IsScanned(t.Context(), 3)) {
		t.Error("the game counts as scanned, though its own moves were not judged")
	}
	testkit.Must(Scan(t.Context(), db, ScanConfig{Referee: countingReferee(2000), Games: store.Filter{Limit: 1}}))
	if !testkit.Must(db.IsScanned(t.Context(), 3)) {
		t.Error("the game does not count as scanned after a scan of its own moves")
	}
}

func TestRepetitionsAreLeftOut(t *testing.T) {
	got := repetitions(gameOf("Nf3 Nf6 Ng1 Ng8 e4 e5"))
	if want := []bool{false, false, false, true, true, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestDamagedFindingIsAnError(t *testing.T) {
	good := store.Finding{FEN: board.StartFEN, PlayedLine: "e4", BetterLine: "d4", ExpectedLine: "e4", Curve: "[]", Trials: "[]", Terms: "[]", Switches: "[]"}
	testkit.Must(unpack(&good))
	for _, damage := range []func(*store.Finding){
		func(f *store.Finding) { f.FEN = "8/8" },
		func(f *store.Finding) { f.PlayedLine = "e4 e4" },
		func(f *store.Finding) { f.BetterLine = "" },
		func(f *store.Finding) { f.Curve = `[{"best":"Ke2"}]` },
		func(f *store.Finding) { f.Trials = "{" },
	} {
		row := good
		damage(&row)
		if _, err := unpack(&row); err == nil || !strings.Contains(err.Error(), "is damaged") {
			t.Errorf("%+v gave %v", row, err)
		}
	}
}

// FuzzClassify plays any two lines from a position full of tactics.
func FuzzClassify(f *testing.F) {
	f.Add([]byte("a blunder"), []byte("the better line"), int16(0))
	start := testkit.Must(board.ParseFEN("r3k2r/p1ppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q1p/1PPBBPPP/R3K2R b KQkq a3"))
	walk := func(picks []byte, score int16) Choice {
		p, c := start, Choice{Score: eval.Score(score)}
		for _, pick := range append(picks, 0) {
			moves := p.AppendTactical(nil)
			if len(moves) == 0 || pick%2 == 0 {
				moves = p.Moves()
			}
			if len(moves) > 0 {
				c.Line = append(c.Line, moves[int(pick/2)%len(moves)])
				p = p.Play(c.Line[len(c.Line)-1])
			}
		}
		c.Move = c.Line[0]
		return c
	}
	f.Fuzz(func(t *testing.T, played, better []byte, score int16) {
		v := Verdict{Position: start, Played: walk(played, score), Best: walk(better, -score)}
		if motif, reason := classify(&v); !slices.Contains(Motifs(), motif) || !strings.HasPrefix(reason, start.SAN(v.Played.Move)) {
			t.Errorf("got %q, %q", motif, reason)
		}
		var cached Choice
		if !cached.decode(&start, v.Played.encode(&start)) || !reflect.DeepEqual(cached, v.Played) {
			t.Errorf("%+v came back as %+v", v.Played, cached)
		}
		cached.decode(&start, played)
	})
}

func TestADamagedFindingDoesNotFailAListing(t *testing.T) {
	db, connection := withRuns(t, store.SelfplayRun)
	e := smallExperiment(db, counting(1, search.Quiescence))
	e.SumOnly, e.Positions = true, 60
	count := testkit.Must(e.Run(t.Context(), db)).Subjects[0].Blunders.Count
	testkit.Must(connection.Exec(`UPDATE findings SET played_line = 'Ke9' WHERE id = 1; UPDATE findings SET loss = 'much' WHERE id = 2;
		UPDATE findings SET technique = 'of "another" version' WHERE id = 3`))
	reporter := run.NewReporter(io.Discard)
	ctx := run.WithReporter(t.Context(), reporter)
	records := testkit.Must(List(ctx, db, store.FindingFilter{}))
	if warnings := reporter.Warnings(); len(records) != count-2 || records[0].ID != 3 || len(warnings) != 2 || !strings.HasPrefix(warnings[1], "finding 2 is damaged") {
		t.Errorf("listed %d of %d, with the warnings %q", len(records), count, warnings)
	}
	if records := testkit.Must(List(ctx, db, store.FindingFilter{Techniques: []string{"futility"}})); len(records) != 0 {
		t.Errorf("got %d", len(records))
	}
}

func TestAScanGivesStoredFindingsTheirNewMotif(t *testing.T) {
	db, connection := withRuns(t, store.SelfplayRun)
	e := smallExperiment(db, counting(1, search.Quiescence))
	e.SumOnly = true
	testkit.Must(e.Run(t.Context(), db))
	before := testkit.Must(List(t.Context(), db, store.FindingFilter{}))
	testkit.Must(connection.Exec(`UPDATE findings SET motif = 'haste', reason = 'Old.', motif_rules = 0`))
	config := ScanConfig{Referee: countingReferee(10), Games: store.Filter{Run: 2}}
	first, second := testkit.Must(Scan(t.Context(), db, config)), testkit.Must(Scan(t.Context(), db, config))
	if after := testkit.Must(List(t.Context(), db, store.FindingFilter{})); first.Renamed != len(before) || len(before) == 0 || second.Renamed != 0 || !reflect.DeepEqual(before, after) {
		t.Errorf("of %d findings, %d and then %d were renamed", len(before), first.Renamed, second.Renamed)
	}
}
