package player

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

func toy(bugs ...string) Player {
	return Player{Engine: uci.Config{Command: testkit.ToyEngine(bugs...)}}
}

func TestThereIsOneExaminationForEachBuild(t *testing.T) {
	engine := testkit.NewFakeEngine(t, "")
	with := func(value string) *uci.Examination {
		return Player{Engine: uci.Config{Command: engine.Command(), Options: []uci.Option{{Name: "Hash", Value: value}}}}.Examination()
	}
	first := with("1")
	if with("2") != first || with("other") == first {
		t.Error("only options that differ in their numbers share an examination")
	}
	testkit.Check(t, os.WriteFile(string(engine), []byte("exit"), 0o644))
	if with("1") == first {
		t.Error("a rebuilt engine has the old examination")
	}
}

func TestAnIgnoredLimitIsRefusedOrReplaced(t *testing.T) {
	nodes := search.Limit{Nodes: 3000}
	p := toy("moves-at-once")
	kept := testkit.Must(p.OrKeptLimit(t.Context(), nodes))
	effort := testkit.Must(p.Examination().Measure(t.Context(), kept.Limit))
	if kept.Limit != (search.Limit{Depth: kept.Limit.Depth}) || effort.Nodes < nodes.Nodes/5 || effort.Nodes > nodes.Nodes*5 {
		t.Errorf("got %s, which takes %+v", kept.LimitText(), effort)
	}
	if got := testkit.Must(toy().OrKeptLimit(t.Context(), nodes)); got.Limit != nodes {
		t.Errorf("a sound engine got %s", got.LimitText())
	}
	var pool Pool
	defer pool.Close()
	testkit.Must(pool.Get(t.Context(), kept)).Release()
	if _, err := pool.Get(t.Context(), p.OrLimit(nodes)); !errors.Is(err, uci.ErrIgnoresLimit) {
		t.Errorf("an idle searcher: %v", err)
	}
	if _, err := p.OrLimit(nodes).Start(t.Context()); !errors.Is(err, uci.ErrIgnoresLimit) {
		t.Errorf("a new searcher: %v", err)
	}
}

func TestEvenLimits(t *testing.T) {
	own, nodes := Player{Weights: eval.Default()}, search.Limit{Nodes: 3000}
	limited := toy().OrLimit(search.Limit{Depth: 2})
	got := testkit.Must(WithEvenLimits(t.Context(), nodes, own, limited))
	if got[0].Limit != nodes || got[1].Limit != limited.Limit {
		t.Errorf("where only our own lacks a limit: %s and %s", got[0].LimitText(), got[1].LimitText())
	}
	got = testkit.Must(WithEvenLimits(t.Context(), nodes, own, toy("ignores-nodes")))
	if got[0].Limit != (search.Limit{Time: got[0].Limit.Time}) || got[0].Limit.Time < evenTimes[0] || got[1].Limit != got[0].Limit {
		t.Errorf("with an engine: %s and %s", got[0].LimitText(), got[1].LimitText())
	}
}

func TestTimesAreEvenedOutWithoutFavouringOneOfTwoThatAreAlike(t *testing.T) {
	// Each player has its least and its most lateness in milliseconds.
	for name, test := range map[string]struct {
		lateness [][2]time.Duration
		want     []time.Duration
	}{
		"punctual":                     {[][2]time.Duration{{0, 0}, {0, 1}}, []time.Duration{20, 20}},
		"one seldom looks":             {[][2]time.Duration{{0, 0}, {1, 8}}, []time.Duration{50, 50}},
		"one holds back half a second": {[][2]time.Duration{{0, 0}, {-500, -499}}, []time.Duration{20, 520}},
		"two builds of that one":       {[][2]time.Duration{{-488, -487}, {-500, -499}}, []time.Duration{600, 600}},
		"two with an overhead":         {[][2]time.Duration{{-10, -9}, {-9, -8}}, []time.Duration{30, 30}},
	} {
		var timings []timing
		for i, late := range test.lateness {
			timings = append(timings, timing{player: i, least: late[0] * time.Millisecond, most: late[1] * time.Millisecond})
		}
		moveTime := evenOut(timings)
		for _, timing := range timings {
			if got, want := moveTime+timing.reserve, test.want[timing.player]*time.Millisecond; got != want {
				t.Errorf("%s: player %d gets %v, want %v", name, timing.player, got, want)
			}
		}
	}
}

func TestARefereeNeedsScores(t *testing.T) {
	testkit.Check(t, toy("white-view").NeedScores(t.Context()))
	if toy("whole-pawns").NeedScores(t.Context()) == nil {
		t.Error("whole pawns were accepted")
	}
}

func TestAnEngineRunsInItsFolder(t *testing.T) {
	engine := testkit.NewFakeEngine(t, `go*) echo bestmove e2e4 ;;`)
	text := `uci:sh "fake engine",dir=` + quote(filepath.Dir(string(engine)))
	p := testkit.Must(Parse(text))
	Close(testkit.Must(p.Start(t.Context())))
	if engine.Heard() == "" || p.String() != text || p.ID() != text {
		t.Errorf("%s, with the id %s, heard %q", p, p.ID(), engine.Heard())
	}
}
