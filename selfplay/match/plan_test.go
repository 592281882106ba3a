package match

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

var field = []string{
	`default,depth=1,quiescence=false,hash=1,name='one "ply"'`, "default,nodes=30,quiescence=false,hash=1", "default,nodes=50,quiescence=false,hash=1",
}

func parseAll(texts ...string) (players []player.Player) {
	for _, text := range texts {
		players = append(players, testkit.Must(player.Parse(text)))
	}
	return players
}

// newPlan returns a round robin that keeps its games in a new PGN file.
func newPlan(t *testing.T, games int) Plan {
	var lines strings.Builder
	for _, white := range "abcdefgh" {
		for _, black := range "abcdefgh" {
			lines.WriteString(string(white) + "3 " + string(black) + "6\n")
		}
	}
	return Plan{
		Players: parseAll(field...), Pairings: Neighbours(len(field), len(field)), Games: games, Rules: selfplay.DefaultRules(), Threads: 1,
		Book: testkit.Must(openings.Read(strings.NewReader(lines.String()), "book")), Seed: new(uint64(1)),
		PGN: filepath.Join(t.TempDir(), "games.pgn"),
	}
}

func play(t *testing.T, plan Plan) TournamentSummary {
	t.Helper()
	summary, err := plan.PlayTournament(t.Context())
	testkit.Check(t, err)
	return summary
}

var dateTag = regexp.MustCompile(`\[Date .*`)

// gamesIn returns a PGN file without its dates, as a test may run at midnight.
func gamesIn(path string) string {
	return dateTag.ReplaceAllString(string(testkit.Must(os.ReadFile(path))), "")
}

// zermelo fits ratings to the tags of a PGN text by Zermelo's iteration, which shares
// nothing with the product's reader or its fit.
func zermelo(text string) map[string]float64 {
	games := regexp.MustCompile(`\[White "(.*)"\]\n\[Black "(.*)"\]\n\[Result "(.*)"\]`).FindAllStringSubmatch(strings.ReplaceAll(text, `\"`, `"`), -1)
	points, strength := map[string]float64{}, map[string]float64{}
	for _, game := range games {
		white := map[string]float64{"1-0": 1, "1/2-1/2": 0.5}[game[3]]
		points[game[1]] += white
		points[game[2]] += 1 - white
		strength[game[1]], strength[game[2]] = 1, 1
	}
	for range 1000 {
		resistance := map[string]float64{}
		for _, game := range games {
			resistance[game[1]] += 1 / (strength[game[1]] + strength[game[2]])
			resistance[game[2]] += 1 / (strength[game[1]] + strength[game[2]])
		}
		for name := range strength {
			strength[name] = points[name] / resistance[name]
		}
	}
	for name, s := range strength {
		strength[name] = 400 * math.Log10(s)
	}
	return strength
}

func TestRatingsAgreeWithAnotherFitOfThePGN(t *testing.T) {
	plan := newPlan(t, 16)
	plan.Anchors = []Anchor{{0, 1000}, {1, 1400}}
	summary, want := play(t, plan), zermelo(gamesIn(plan.PGN))
	shift := 1200 - (want[plan.Players[0].Label()]+want[plan.Players[1].Label()])/2
	for i, line := range summary.Standings {
		if !(math.Abs(line.Elo-want[line.Name]-shift) < 0.01) || line.Games != 32 || i > 0 && line.Elo > summary.Standings[i-1].Elo {
			t.Errorf("%+v, want %.2f", line, want[line.Name]+shift)
		}
	}
}

func TestAFileCutAtAnyByteIsMadeWhole(t *testing.T) {
	const earlier = "[Event \"Club\"]\n\n1. e4 *\n\n"
	plan := newPlan(t, 2)
	plan.Rules.MaxPlies = 10
	testkit.Check(t, os.WriteFile(plan.PGN, []byte(earlier), 0o600))
	want, games := play(t, plan), gamesIn(plan.PGN)
	whole := testkit.Must(os.ReadFile(plan.PGN))
	last := bytes.LastIndex(whole, []byte("[Event "))
	inResult := last + bytes.Index(whole[last:], []byte(`"]`+"\n[PlyCount"))
	cuts := []int{len(earlier), len(earlier) + 1, last, last + 1, last + 12, last + len("Farsight tournament") + 12, inResult, len(whole) - 3, len(whole) - 2, len(whole) - 1, len(whole)}
	for cut := len(earlier); cut < len(whole); cut += 97 {
		cuts = append(cuts, cut)
	}
	for _, cut := range cuts {
		testkit.Check(t, os.WriteFile(plan.PGN, whole[:cut], 0o600))
		got := play(t, plan)
		if !reflect.DeepEqual(strings.Fields(gamesIn(plan.PGN)), strings.Fields(games)) || !reflect.DeepEqual(got.Standings, want.Standings) {
			t.Fatalf("after a cut at %q, the file holds\n%s", whole[max(0, cut-30):cut], gamesIn(plan.PGN))
		}
	}
}

func TestWhatOthersWroteIsNeverCut(t *testing.T) {
	plan := newPlan(t, 2)
	plan.Rules.MaxPlies = 4
	play(t, plan)
	ours := string(testkit.Must(os.ReadFile(plan.PGN)))
	for _, text := range []string{ours + "{my notes}", ours + "[Event \"Club\"]\n\n1. e4", ours[:len(ours)-20] + "\n\n[Event \"Club\"]\n\n1. e4"} {
		testkit.Check(t, os.WriteFile(plan.PGN, []byte(text), 0o600))
		if got := play(t, plan); got.Games != 6 || !bytes.HasPrefix(testkit.Must(os.ReadFile(plan.PGN)), []byte(text)) {
			t.Errorf("%d games count in\n%s", got.Games, gamesIn(plan.PGN))
		}
	}
}

func TestTheDatabaseAndThePGNCompleteEachOther(t *testing.T) {
	whole := newPlan(t, 6)
	whole.Rules.MaxPlies = 30
	want := play(t, whole)

	plan, folder := whole, t.TempDir()
	pgn, database := filepath.Join(folder, "t.pgn"), filepath.Join(folder, "t.db")
	for i, step := range []struct {
		games, earlier int
		pgn, database  string
	}{{2, 0, pgn, ""}, {2, 6, pgn, database}, {4, 6, "", database}, {6, 12, pgn, database}, {6, 18, "", database}, {2, 6, pgn, ""}} {
		plan.Games, plan.PGN, plan.DatabasePath = step.games, step.pgn, step.database
		got := play(t, plan)
		if got.Earlier != step.earlier || got.Seed != 1 || step.games == 6 && !reflect.DeepEqual(got.Standings, want.Standings) {
			t.Errorf("step %d: %+v", i, got)
		}
		plan.Seed = nil
	}
	if gamesIn(pgn) != gamesIn(whole.PGN) {
		t.Errorf("got\n%s", gamesIn(pgn))
	}
	db := testkit.Must(store.Open(t.Context(), database, store.ReadOnly))
	defer db.Close()
	runs := testkit.Must(db.Runs(t.Context()))
	if games := testkit.Must(db.CountGames(t.Context(), store.Filter{})); games != 18 || len(runs) != 1 || runs[0].Finished.IsZero() {
		t.Errorf("%d games in %d runs, of which the first finished at %v", games, len(runs), runs[0].Finished)
	}
}

func TestOtherSettingsMakeAnotherTournament(t *testing.T) {
	first := newPlan(t, 2)
	first.Rules.MaxPlies = 4
	play(t, first)
	for name, change := range map[string]func(*Plan){
		"seed":     func(p *Plan) { p.Seed = new(uint64(2)) },
		"rules":    func(p *Plan) { p.Rules.MaxPlies++ },
		"pairings": func(p *Plan) { p.Pairings = Gauntlet(3) },
		"book":     func(p *Plan) { p.Book = nil },
		"player":   func(p *Plan) { p.Players = parseAll(field[0], field[1], "material,depth=1,hash=1") },
	} {
		plan := first
		change(&plan)
		if got := play(t, plan); got.Earlier != 0 {
			t.Errorf("another %s took over %d games", name, got.Earlier)
		}
	}
	if play(t, first).Earlier != 6 {
		t.Error("the first tournament is lost among the others")
	}
}

func TestANewBuildOfAnEngineIsAnotherPlayer(t *testing.T) {
	t.Chdir(t.TempDir())
	plan := Plan{Players: parseAll("uci:./engine bot.py,option.Net=net")}
	seen := map[string]bool{fmt.Sprint(plan.settings()): true}
	for _, name := range []string{"engine", "bot.py", "net"} {
		testkit.Check(t, os.WriteFile(name, []byte(name), 0o700))
		seen[fmt.Sprint(plan.settings())] = true
	}
	if len(seen) != 4 {
		t.Errorf("only these settings: %v", seen)
	}
}

func TestTwoTournamentsDoNotShareAFile(t *testing.T) {
	plan := newPlan(t, 2)
	defer testkit.Must(openPGN(plan.PGN)).close()
	if _, err := plan.PlayTournament(t.Context()); err == nil || !strings.Contains(err.Error(), "another match or tournament") {
		t.Errorf("got %v", err)
	}
}

func TestAnInterruptionSaysHowToGoOn(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	plan := newPlan(t, 2)
	for _, want := range []string{"0 of 6 games saved; the same command resumes", "only a tournament with --pgn or --db"} {
		if got, err := plan.PlayTournament(ctx); err == nil || !strings.Contains(err.Error(), want) || got.Complete {
			t.Errorf("got %v, want %q", err, want)
		}
		plan.PGN = ""
	}
}

func TestTheReportShowsEachResultFromBothSides(t *testing.T) {
	tournament := &Tournament{
		AllowFaults: true, Players: []player.Player{{Name: "mine"}, {Name: "rival"}, {Name: "broken"}}, Pairings: Gauntlet(3), Games: 2, SPRT: &SPRT{Elo1: 5},
	}
	for index, game := range []data.Game{
		{Result: board.Draw}, {Result: board.WhiteWins}, {Result: board.WhiteWins, Ending: data.Crash}, {Result: board.BlackWins, Ending: data.Stall},
	} {
		game.Start = board.Start()
		tournament.Count(Game{Game: game, Index: index})
	}
	var warnings strings.Builder
	summary := testkit.Must(summariseTournament(tournament, []Anchor{{1, 1000}}, run.NewReporter(&warnings)))
	summary.Seed = 7
	// A score of 3/4 is 191 Elo, and one of 7/8 is 338.
	testkit.Shows(t, func(w io.Writer) { summary.Print(w); io.WriteString(w, warnings.String()) },
		"4 games in", "seed 7", "1 rival 1000 0 2 1.5 75.0% 50.0% 191", "2 mine 809", "3 broken 471", "The anchor is rival at 1000.",
		"1 rival . 1-1-0 . 2 mine 0-1-1 . 2-0-0 3 broken . 0-0-2 .", "mine rival 2 -191", "undecided",
		"Faults broken: crashes 1, stalls 1,", "mine won every game against broken", "rough guide")
}

func TestAnchorsGoByNameOrText(t *testing.T) {
	texts := []string{"zero,depth=1", "zero,depth=1", "material,name=a=b", "default,off=null-move+razoring"}
	players := parseAll(texts...)
	got, err := ParseAnchors([]string{"zero,depth=1 (2)=-5.5", "a=b", texts[3] + " = 2000"}, players, texts)
	if want := []Anchor{{1, -5.5}, {2, 0}, {3, 2000}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for anchors, want := range map[string]string{
		"nobody=1": "names no player", "a=b=high": "does not end with a rating", "a=b=NaN": "does not end with a rating", "a=b a=b=1": "already",
	} {
		if _, err := ParseAnchors(strings.Fields(anchors), players, texts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", anchors, err)
		}
	}
}

func TestNeighboursMeetWithinTheirReach(t *testing.T) {
	want := []Pairing{{A: 0, B: 1}, {A: 1, B: 2}, {A: 2, B: 3}, {A: 0, B: 2}, {A: 1, B: 3}}
	if got := Neighbours(4, 2); !reflect.DeepEqual(got, want) || len(Neighbours(6, 99)) != 15 {
		t.Errorf("got %v", got)
	}
}
