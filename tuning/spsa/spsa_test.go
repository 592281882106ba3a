package spsa

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/uci"
)

// TestMain makes the test's own program an engine if asked. While a file is there, it dies
// in its fourth game, and from then on in its first.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "built" {
		os.Exit(one(serveBuilt() != nil))
	}
	if len(os.Args) != 3 || os.Args[1] != "engine" {
		os.Exit(m.Run())
	}
	games, file := 0, strings.TrimPrefix(os.Args[2], "fate=")
	doomed := writerFunc(func(heard []byte) {
		games += strings.Count(string(heard), "ucinewgame")
		if games >= 4 {
			if _, err := os.Stat(file); err == nil {
				os.WriteFile(file, []byte("always"), 0o644)
				os.Exit(3)
			}
		} else if fate, _ := os.ReadFile(file); games > 0 && len(fate) > 0 {
			os.Exit(3)
		}
	})
	if err := uci.Serve(context.Background(), io.TeeReader(os.Stdin, doomed), os.Stdout, uci.Option{Name: "Tunable", Value: "true"}); err != nil {
		os.Exit(1)
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }

func small(objective Objective) Config {
	return Config{
		Book:   testkit.Must(openings.Read(strings.NewReader(openings.Random(rand.New(rand.NewPCG(1, 1)), 4).Game().Position().FEN()), "book")), // screening random ones would take most of the time
		Player: testkit.Must(player.Parse("default,nodes=20")), Objective: objective, Games: 24, ProofGames: new(0),
		Seed: new(uint64(5)), Threads: 1,
		Parameters: []player.Parameter{{Name: "delta_margin", Value: -50}, {Name: "reverse_futility_least", Value: 0}},
	}
}

func asEngine(c Config, fate string) Config {
	c.Player = player.Player{Engine: uci.Config{Command: []string{os.Args[0], "engine", "fate=" + fate}}, Limit: c.Player.Limit, HashMB: 1}
	return c
}

// runIn opens the database for one run, as a process would.
func runIn(ctx context.Context, t *testing.T, folder string, c Config) (*Result, []store.SPSAStep, error) {
	c.DB = testkit.Must(store.Open(t.Context(), filepath.Join(folder, "t.db"), store.Create))
	defer c.DB.Close()
	result, err := Run(ctx, c)
	steps := testkit.Must(c.DB.SPSASteps(t.Context(), 1))
	for i := range steps {
		steps[i].Seconds = 0
	}
	return result, steps, err
}

// stopping is a runner that is interrupted when it has kept some steps of tuning.
type stopping struct {
	*Local
	left atomic.Int32
}

func stopAfter(steps int32, threads int) *stopping {
	s := &stopping{Local: NewLocal(threads)}
	s.left.Store(steps)
	return s
}

func (s *stopping) RunPairs(ctx context.Context, pairs iter.Seq[Pair], keep func(int, Outcome) error) error {
	defer s.Close()
	return s.Local.RunPairs(ctx, pairs, func(step int, o Outcome) error {
		if s.left.Add(-1) < 0 {
			return context.Canceled
		}
		return keep(step, o)
	})
}

func wantSamePath(t *testing.T, got, want *Result, gotSteps, wantSteps []store.SPSAStep) {
	t.Helper()
	if !reflect.DeepEqual(got.Paths, want.Paths) || !reflect.DeepEqual(got.HeldOut, want.HeldOut) || !slices.Equal(gotSteps, wantSteps) || got.Run != 1 {
		t.Errorf("run %d gives %+v by %v, want %+v by %v", got.Run, got.Paths, gotSteps, want.Paths, wantSteps)
	}
}

func TestARunIsTheSameOnAnyThreadsHoweverOftenItIsStopped(t *testing.T) {
	moved := func(p Path) bool { return p.Values[2] != p.Values[0] }
	for objective, optimiser := range map[Objective]Optimiser{Games: Classic, Blunders: Model} {
		c := small(objective)
		c.Optimiser = optimiser
		c.Parameters[0] = player.Parameter{Name: "tempo.mg", Whole: true, Value: 100, Min: -300, Max: 600, Step: 100, Rate: 0.1} // so that few steps move it
		want, wantSteps, err := runIn(t.Context(), t, t.TempDir(), c)
		testkit.Check(t, err)
		if values := want.Paths[0].Values; len(wantSteps) != 12 || len(values) != 3 || !slices.ContainsFunc(want.Paths, moved) || (want.HeldOut != nil) != (c.Objective == Blunders) {
			t.Fatalf("%d steps give %+v", len(wantSteps), want)
		}
		for folder, stops := t.TempDir(), 0; ; stops++ {
			c.Workers = stopAfter(4, 3)
			got, gotSteps, err := runIn(t.Context(), t, folder, c)
			if errors.Is(err, context.Canceled) {
				continue
			} else if err != nil || stops == 0 {
				t.Fatalf("after %d stops: %v", stops, err)
			}
			wantSamePath(t, got, want, gotSteps, wantSteps)
			break
		}
	}
}

func TestAnEngineThatDiesCostsNoStep(t *testing.T) {
	folder := t.TempDir()
	fate := filepath.Join(folder, "fate")
	c, told := asEngine(small(Games), fate), new(strings.Builder)
	c.Games = 6
	want, wantSteps, err := runIn(t.Context(), t, t.TempDir(), c)
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(fate, nil, 0o644))
	_, steps, err := runIn(run.WithReporter(t.Context(), run.NewReporter(told)), t, folder, c)
	if !errors.Is(err, uci.ErrDied) || !slices.Equal(steps, wantSteps[:1]) || !strings.Contains(told.String(), "trying it again") {
		t.Fatalf("got %v, after %v and %q", err, steps, told)
	}
	for _, phrase := range []string{"step 2: engine", "exit status 3", "option.delta_margin=", "the same command resumes"} {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q lacks %q", err, phrase)
		}
	}
	testkit.Check(t, os.Remove(fate))
	got, gotSteps, err := runIn(t.Context(), t, folder, c)
	testkit.Check(t, err)
	wantSamePath(t, got, want, gotSteps, wantSteps)
}

// A player to whom material is worth next to nothing loses so plainly that few steps mend it.
func TestBothObjectivesMendAPlainFaultAndTheGateKeepsIt(t *testing.T) {
	for _, objective := range []Objective{Games, Blunders} {
		c := small(objective)
		c.Games, c.ProofGames, c.Book = 32, new(20), nil
		c.Parameters = []player.Parameter{{Name: "factor.material", Value: 10, Min: 0, Max: 200, Step: 10, Rate: player.UsualRate}}
		if objective == Blunders {
			c.Referee = new(testkit.Must(player.Parse("default")))
		}
		got, _, err := runIn(t.Context(), t, t.TempDir(), c)
		testkit.Check(t, err)
		if got.Proof == nil || !got.Proof.Kept || got.Proof.Games != 20 || got.Parameters[0].Value < 25 || objective == Blunders && got.HeldOut.Gain <= 0 {
			t.Errorf("by %s: %+v, with the proof %+v and %+v", objective, got.Paths, got.Proof, got.HeldOut)
		}
	}
}

func TestTheStartStaysIfPlayProvesNothing(t *testing.T) {
	c := small(Games)
	c.ProofGames = new(2) // too few to prove anything
	got, _, err := runIn(t.Context(), t, t.TempDir(), c)
	testkit.Check(t, err)
	if got.Proof == nil || got.Proof.Kept || got.Parameters[0].Value != -50 || !strings.Contains(got.Player.String(), "delta_margin=-50,") {
		t.Errorf("got %s, with the proof %+v", got.Player, got.Proof)
	}
}

func TestTimeEndsARunAfterItsFirstRound(t *testing.T) {
	c := small(Games)
	c.Games, c.Time = 0, time.Nanosecond
	if got, _, err := runIn(t.Context(), t, t.TempDir(), c); err != nil || got.Steps != leastRound {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestASetIsHeldOutByGame(t *testing.T) {
	c := &tuningRun{Config: Config{Set: new(horizon.Set), Referee: new(testkit.Must(player.Parse("default,nodes=50")))}}
	for i := range 200 {
		c.Set.Sites = append(c.Set.Sites, horizon.Site{Position: testkit.Must(board.ParseFEN(fmt.Sprintf("4k3/8/8/8/8/8/4P3/4K3 w - - 0 %d", 1+i/5))), Game: i / 5})
	}
	testkit.Check(t, c.splitSet(t.Context()))
	gamesIn := func(s *supply) map[int]bool {
		games := map[int]bool{}
		for step := range 30 {
			for _, p := range testkit.Must(c.positions(t.Context(), s, step)) {
				games[p.MoveNumber()] = true
			}
		}
		return games
	}
	seen, unseen := gamesIn(&c.supply), gamesIn(&c.unseen)
	for game := range unseen {
		if seen[game] {
			t.Errorf("game %d is on both sides", game)
		}
	}
	if len(seen) != 36 || len(unseen) != 4 {
		t.Errorf("%d games are tuned on, and %d held out", len(seen), len(unseen))
	}
	other := small(Blunders)
	other.Set = c.Set
	if _, _, err := runIn(t.Context(), t, t.TempDir(), other); err == nil || !strings.HasSuffix(err.Error(), "or make a new set") {
		t.Errorf("another referee gives %v", err)
	}
}

func TestARebuiltEngineInheritsNoSteps(t *testing.T) {
	program := filepath.Join(t.TempDir(), "engine")
	c := Config{Player: player.Player{Engine: uci.Config{Command: []string{program}}}}
	testkit.Check(t, os.WriteFile(program, []byte("old"), 0o755))
	old := c.settings()
	testkit.Check(t, os.WriteFile(program, []byte("new"), 0o755))
	if reflect.DeepEqual(old, c.settings()) {
		t.Errorf("both builds have the settings %+v", old)
	}
}

func TestOnlyAStarIsSpecialInAPattern(t *testing.T) {
	all := []player.Parameter{{Name: "Bonus[0] mg"}, {Name: "Bonus0"}, {Name: "King/Queen"}}
	if got := testkit.Must(only(all, "bonus[0]*")); len(got) != 1 || got[0] != all[0] || len(testkit.Must(only(all, "*"))) != len(all) {
		t.Errorf("got %v", got)
	}
}

const declaring = `uci)
	echo "option name Hash type spin default 16 min 1 max 64"
	echo "option name Move Overhead type spin default 10 min 0 max 500"
	echo "option name King Safety type spin default 100 min 0 max 200"
	echo "option name Margin type spin default 80 min -100000 max 100000"
	echo "option name Plies type spin default 3 min 1 max 6"
	echo "option name LmrBase type string default 0.75"
	echo "option name Ponder type check default false"
	echo uciok ;;`

func TestADraftOfAnEngineHasWhatBearsOnPlay(t *testing.T) {
	engine := player.Player{Engine: uci.Config{Command: testkit.NewFakeEngine(t, declaring).Command(), Options: []uci.Option{{Name: "king safety", Value: "120"}}}}
	got := fmt.Sprintf("%q", testkit.Must(Draft(t.Context(), engine)))
	want := `["King Safety, int, 120, 0, 200, 10, 0.002" "Margin, int, 80, 0, 160, 8, 0.002" "Plies, int, 3, 1, 6, 0.5, 0.002" "LmrBase, float, 0.75, 0, 1.5, 0.075, 0.002"]`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := testkit.Must(Draft(t.Context(), engine, "move*")); len(got) != 1 || got[0].Name != "Move Overhead" {
		t.Errorf("got %v", got)
	}
}

func TestWhatCannotWorkIsRefusedBeforeARunBegins(t *testing.T) {
	engine := testkit.NewFakeEngine(t, declaring)
	line := func(name string, least, most float64) func(*Config) {
		return func(c *Config) {
			c.Parameters = []player.Parameter{{Name: name, Value: least, Min: least, Max: most, Step: 1, Rate: player.UsualRate, Place: "p.txt:3"}}
		}
	}
	for want, change := range map[string]func(*Config){
		"p.txt:3: Margn: the player has no such number":                           line("Margn", 0, 9),
		"p.txt:3: Ponder: the player has no such number":                          line("Ponder", 0, 1),
		"p.txt:3: Plies: the range is 1 to 7, but the player accepts only 1 to 6": line("plies", 1, 7),
		"must hold the value and another":                                         line("Plies", 1, 1.5),
		"thinking longer would be a gain":                                         func(c *Config) { c.Objective, c.Player.Limit.Nodes, c.Player.Limit.Depth = Blunders, 0, 3 },
		`the objective is "elo"`:                                                  func(c *Config) { c.Objective = "elo" },
	} {
		c := small(Games)
		c.Player = player.Player{Engine: uci.Config{Command: engine.Command()}}
		change(&c)
		if _, _, err := runIn(t.Context(), t, t.TempDir(), c); err == nil || !strings.Contains(strings.Replace(err.Error(), "plies", "Plies", 1), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	engine.CheckGone(t)
}
