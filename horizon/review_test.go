package horizon

import (
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

func quickReferee(nodes int64) Referee {
	return Referee{Player: player.Player{Limit: search.Limit{Nodes: nodes}}}
}

// review returns the report, and the PGN with single spaces between its words.
func review(t *testing.T, referee Referee, file string) (*ReviewReport, string) {
	var out strings.Builder
	r := testkit.Must(FileReview{Referee: referee, Threads: 2}.Run(t.Context(), strings.NewReader(file), "games.pgn", &out))
	return r, out.String()
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// By Lichess's curve, a level game loses 5, 10 and 15 points of a hundred at 54.5, 110.1 and 168.1 centipawns.
func TestGradesAreAtLichessThresholds(t *testing.T) {
	const mateIn3, matedIn1, matedIn4 = eval.Mate - 5, -eval.Mate + 2, -eval.Mate + 8
	for _, c := range []struct {
		best, played eval.Score
		want         string
	}{
		{0, -54, ""}, {0, -55, "?!"}, {0, -110, "?!"}, {0, -111, "?"}, {0, -168, "?"}, {0, -169, "??"}, {1500, 1000, ""},
		{-700, matedIn1, "??"}, {-701, matedIn1, "?"}, {-1000, matedIn1, "?!"}, {matedIn4, matedIn1, "?!"}, {matedIn1, matedIn1, ""},
		{mateIn3, 700, "??"}, {mateIn3, 999, "?"}, {mateIn3, 1000, "?!"}, {mateIn3, mateIn3 - 4, ""}, {mateIn3, matedIn4, "??"},
	} {
		if got := lichessScale(stockfishK).grade(c.best, c.played).Mark(); got != c.want {
			t.Errorf("%v in place of %v is %q, want %q", c.played, c.best, got, c.want)
		}
	}
	if got := lichessScale(2*stockfishK).grade(0, -85); got != GradeBlunder {
		t.Errorf("on half the scale, got %q", got)
	}
}

func TestAccuracy(t *testing.T) {
	for loss, want := range map[float64]float64{0: 100, 0.1: 64.58, 0.5: 9.53, 1: 0} {
		if got := moveAccuracy(loss); math.Abs(got-want) > 0.01 {
			t.Errorf("a loss of %v has %v, want %v", loss, got, want)
		}
	}
	// The weighted mean is 62.5, and the harmonic one 66.67.
	if got := gameAccuracy([]float64{100, 50}, []float64{1, 3}); math.Abs(got-64.583) > 0.001 {
		t.Errorf("got %v", got)
	}
	if got := fmt.Sprintf("%.3f", swings([]float64{0.5, 0.5, 0.6, 0.1})); got != "[0.005 0.050 0.120]" {
		t.Errorf("got %s", got)
	}
}

func TestWinsThrownAwayAndMatesAllowedAreMarked(t *testing.T) {
	const queenUp, shuffle = `[FEN "6k1/5pp1/7p/8/8/7P/5PP1/3Q2K1 b - - 0 40"] `, "40... Kh7 41. Qd2 Kg8 42. Qd1 Kh7 43. Qd2 Kg8 "
	for game, want := range map[string]string{
		queenUp + shuffle + "44. Qd1 1/2-1/2": "Qd1?? repetition",
		queenUp + shuffle + "44. Qd7 *":       "",
		// Qd2 lets Black repeat, who does not.
		`[FEN "6k1/5pp1/7p/8/8/7P/3Q1PP1/6K1 w - - 0 40"] 40. Qd1 Kh7 41. Qd2 Kg8 42. Qd1 Kh7 43. Qd2 g6 *`: "Qd2?? repetition g6?? repetition",
		`[FEN "k7/8/8/2Q5/8/8/8/6K1 w - - 0 60"] 60. Qb6 1/2-1/2`:                                           "Qb6?? stalemate",
		`[FEN "k7/8/8/2R5/8/8/6p1/6K1 w - - 99 90"] 90. Rc7 1/2-1/2`:                                        "Rc7?? fifty-moves",
		`[FEN "q2r2k1/5ppp/8/8/8/8/5PPP/4R1K1 w - - 0 30"] 30. Re7 Rd1+ 31. Re1 Rxe1# 0-1`:                  "Re7?! back-rank",
	} {
		r, _ := review(t, quickReferee(3000), game)
		var got []string
		for _, m := range append(r.Games[0].White.Marks, r.Games[0].Black.Marks...) {
			got = append(got, fmt.Sprint(m.SAN, m.Mark, " ", m.Motif))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s has %q, want %q", game, got, want)
		}
	}
}

const blitz = `[White "Ann"]
[Black "Bo"]

{Own words.} 1. e4 {[%clk 0:03:00]} 1... e5 {[%clk 0:02:00]} 2. Qh5 {[%clk 0:02:58]} 2... Nc6 {[%clk 0:00:29.9]}
3. Qxe5+! {[%clk 0:02:50]} (3. Bc4 {Better: +0.10}) 3... Be7 {Oops. [%clk 0:00:09]} 4. Bc4 Nxe5 0-1

[White "Cy"]
[Black "Ann"]

1. f3 e5 2. g4 Qh4# 0-1
`

func TestAReviewReplacesAnEarlierOne(t *testing.T) {
	_, once := review(t, quickReferee(3000), blitz)
	for _, want := range []string{"Qxe5+! {[%clk 0:02:50]} {Farsight adds: Blunder", "Be7 $4 {Oops. [%clk 0:00:09]} {Farsight: Blunder", "g4 $4 {Farsight: Blunder (king)."} {
		if !strings.Contains(squeezed(once), want) {
			t.Errorf("no %q in\n%s", want, once)
		}
	}
	const older = "{Farsight's review, refereed by default,nodes=25000: White made 1 blunder in 2 judged moves (king 1), and gave up 25.0% of a point a move.} " +
		"1. f3 $4 {Blunder: other. f3 is bad. It gives up 11% of a point.} (1. e4 e5 {Better: +0.30}) (1. f3 e5 {Refutation: -0.80}) 1... e5"
	_, fresh := review(t, quickReferee(200), blitz)
	for _, earlier := range []string{once, strings.Replace(blitz, "1. f3 e5", older, 1)} {
		if _, twice := review(t, quickReferee(200), earlier); squeezed(twice) != squeezed(fresh) {
			t.Errorf("got\n%s\nwant\n%s", twice, fresh)
		}
	}
}

func TestTotalsByPlayerAndByTheClock(t *testing.T) {
	r, _ := review(t, quickReferee(1000), blitz)
	ann, bo, first, second := r.Players[0], r.Players[1], r.Games[0].White, r.Games[1].Black
	if len(r.Players) != 3 || ann.Name != "Ann" || ann.Games != 2 || ann.Moves != 6 || ann.Grades.Blunders != first.Grades.Blunders ||
		math.Abs(*ann.Accuracy-(*first.Accuracy+*second.Accuracy)/2) > 1e-9 || *first.Accuracy > 50 || *second.Accuracy < 90 {
		t.Errorf("Ann has %+v", ann)
	}
	var rows []string
	for _, c := range bo.Clock {
		rows = append(rows, fmt.Sprint(c.label(), ": ", c.Grades.Blunders, " in ", c.Moves))
	}
	if got := strings.Join(rows, "; "); got != "under 10s: 1 in 1; 10s to 30s: 0 in 1; 2m to 10m: 0 in 1" {
		t.Errorf("Bo's clock has %s", got)
	}
}

func TestAReviewResumesFromTheCache(t *testing.T) {
	db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "cache.db"), store.Create))
	defer db.Close()
	var limits []search.Limit
	referee := loggedReferee(500, &limits)
	referee.Cache = db
	run := func() *ReviewReport {
		return testkit.Must(FileReview{Referee: referee, Threads: 1}.Run(t.Context(), strings.NewReader(blitz), "games.pgn", io.Discard))
	}
	first := run()
	searches := len(limits)
	if again := run(); !reflect.DeepEqual(first, again) || len(limits) != searches {
		t.Errorf("%d more searches gave %+v", len(limits)-searches, again)
	}
}

func TestAReviewStreams(t *testing.T) {
	const game = "[Event \"A\"]\n\n1. e4 *\n\n"
	long := "[Event \"B\"]\n\n1. d4 {" + strings.Repeat("x", 17<<20) + "} *\n\n"
	broken := io.MultiReader(strings.NewReader(game+long+game), strings.NewReader(strings.Repeat(" ", 1<<17)), iotest.ErrReader(errors.New("cut")))
	var out strings.Builder
	_, err := FileReview{Referee: quickReferee(100), Threads: 2}.Run(t.Context(), broken, "games.pgn", &out)
	before, after, found := strings.Cut(out.String(), long)
	if err == nil || !found || !strings.Contains(before, "Farsight's review") || !strings.Contains(after, "Farsight's review") {
		t.Errorf("before the error %v, it wrote %d bytes, around %.200q and %.200q", err, out.Len(), before, after)
	}
}
