package player

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/testkit"

	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

var examples = map[string]Player{
	"default": {Source: "default"},
	"w.json, nodes=3000,quiescence=false,null-move=off,name=My bot": {
		Source: "w.json", Name: "My bot", Limit: search.Limit{Nodes: 3000}, Off: search.Quiescence | search.NullMove},
	"zero,off=pruning+table,pvs,razoring=true,hash=4,threads=2": {
		Source: "zero", Off: search.Pruning&^search.Razoring | search.Table | search.PVS, HashMB: 4, Threads: 2},
	"zero,off=inexact,depth=2":         {Source: "zero", Off: search.Inexact, Limit: search.Limit{Depth: 2}},
	"O'Kelly's runs/a, b.json,depth=3": {Source: "O'Kelly's runs/a, b.json", Limit: search.Limit{Depth: 3}},
	`"k=1,lr=""2"".json",movetime=250`: {Source: `k=1,lr="2".json`, Limit: search.Limit{Time: 250 * time.Millisecond}},
	`uci:python3 'C:\my bots\a.py' --x=1,2,tc=40/1:30+0.25`: {
		Engine:      uci.Config{Command: []string{"python3", `C:\my bots\a.py`, "--x=1,2"}},
		TimeControl: TimeControl{Moves: 40, Base: 90 * time.Second, Increment: 250 * time.Millisecond}},
	"uci:sf,option.Use NNUE=false,option.Path=a,b,option.Clear Hash=,timeout=3": {Engine: uci.Config{
		Command: []string{"sf"}, Timeout: 3 * time.Second,
		Options: []uci.Option{{Name: "Use NNUE", Value: "false"}, {Name: "Path", Value: "a,b"}, {Name: "Clear Hash"}}}},
}

func TestParse(t *testing.T) {
	for text, want := range examples {
		if got, err := parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, %v", text, got, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, says := range map[string]string{
		"":                          "must begin with",
		"uci:,depth=1":              "must begin with",
		"default,node=5":            "node: not one of name, depth, nodes",
		"default,nodes=0":           "from 1 to",
		"default,hash=99999999":     "from 1 to",
		"default,quiescence=maybe":  "true or false",
		"default,off=nullmove":      "null-move",
		"default,algo=magic":        `no search is called "magic"`,
		"default,tc=fast":           "10+0.1",
		"default,tc=1..5+1":         "10+0.1",
		"default,movetime=-1":       "100ms",
		"default,option.Hash=1":     "only a uci:COMMAND",
		"uci:sf,quiescence=false":   "option.NAME",
		`uci:"my engine,nodes=1000`: "not closed",
	} {
		_, err := Parse(text)
		if _, ok := errors.AsType[*SyntaxError](err); !ok || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", text, err, says)
		}
	}
	if _, err := Parse("default,nodes"); err == nil || !strings.Contains(err.Error(), "KEY=VALUE") {
		t.Errorf("a key without a value: %v", err)
	}
}

func TestIDFollowsPlayAlone(t *testing.T) {
	id := func(text string) string {
		s, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		return s.ID()
	}
	path := filepath.Join(t.TempDir(), "my,k=2 copy.json")
	if err := atomicfile.Write(path, eval.Material().Write); err != nil {
		t.Fatal(err)
	}
	for _, same := range [][2]string{
		{"material", path},
		{"material,nodes=9,off=quiescence+pvs", `"` + path + `",name=x,pvs=false,quiescence=false,nodes=9`},
		{"uci:a,option.X=1,option.Y=2", "uci:a,option.Y=2,option.X=1,timeout=5"},
	} {
		if id(same[0]) != id(same[1]) {
			t.Errorf("%s differs from %s", id(same[0]), id(same[1]))
		}
	}
	seen := map[string]bool{}
	for _, text := range []string{"zero", "material", "material,nodes=9", "material,soft-nodes=9", "material,pvs=false", "uci:a", "uci:a -x", "uci:a,hash=1"} {
		if seen[id(text)] {
			t.Errorf("%s repeats the ID %s", text, id(text))
		}
		seen[id(text)] = true
	}
}

func TestEngineGetsItsSettings(t *testing.T) {
	engine := testkit.NewFakeEngine(t, `go*) echo bestmove e2e4 ;;`)
	s, err := Parse(`uci:sh "` + string(engine) + `",hash=8,option.Use NNUE=false`)
	if err != nil {
		t.Fatal(err)
	}
	searcher, err := s.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	Close(searcher)
	if want := "uci\nsetoption name Hash value 8\nsetoption name Use NNUE value false\nisready\n"; !strings.HasPrefix(engine.Heard(), want) {
		t.Errorf("the engine heard %q", engine.Heard())
	}
	engine.CheckGone(t)

	if s, err := Parse("uci:" + string(engine) + ",depth=1"); err != nil || len(s.Engine.Command) != 1 {
		t.Errorf("a path with a space and no quotes: got %q, %v", s.Engine.Command, err)
	}
}

func TestSwitchesReachTheSearch(t *testing.T) {
	// The queen can take a pawn that another defends.
	p, err := board.ParseFEN("4k3/8/4p3/3p4/8/8/8/3QK3 w - -")
	if err != nil {
		t.Fatal(err)
	}
	find := func(text string) search.Result {
		s, err := Parse("material,depth=1,hash=1," + text)
		if err != nil {
			t.Fatal(err)
		}
		searcher, err := s.Start(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		found, _ := searcher.Search(t.Context(), board.NewGame(p), search.Request{Limit: s.Limit})
		return found
	}
	for _, algo := range []string{"algo=farsight", "algo=minimax", "algo=negamax", "algo=alphabeta"} {
		if with, without := find(algo).Move, find(algo+",quiescence=false").Move; with.String() == "d1d5" || without.String() != "d1d5" {
			t.Errorf("%s plays %v, and %v without quiescence", algo, with, without)
		}
	}
	if nodes := find("algo=minimax,quiescence=false,depth=2").Nodes; nodes != p.Perft(1)+p.Perft(2) {
		t.Errorf("minimax made %d moves", nodes)
	}
	if m := find("algo=random").Move; m == find("algo=random,seed=1").Move && m == find("algo=random,seed=2").Move {
		t.Errorf("every seed plays %v", m)
	}
}

func FuzzCanonicalText(f *testing.F) {
	for text := range examples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parse(text)
		if err != nil || len(s.String()) > maxText {
			return
		}
		if again, err := parse(s.String()); err != nil || !reflect.DeepEqual(s, again) {
			t.Errorf("%q became %s, which gives %#v, %v", text, s, again, err)
		}
	})
}

func TestAnIDReadsBackAndNamesNoFileOrProgram(t *testing.T) {
	want := testkit.Must(Parse("material,quiescence=false,off=null-move+futility,hash=2,soft-nodes=70"))
	got := testkit.Must(ParseID(want.ID()))
	if got.Source != want.Weights.Hash() || got.Weights != nil || got.Off != want.Off || got.Limit != want.Limit || got.HashMB != 2 {
		t.Errorf("%s gave %+v", want.ID(), got)
	}
	for _, id := range []string{"uci:stockfish,nodes=1", "default", "", "weights:00,option.Hash=1", "weights:00,nodes=x"} {
		if p, err := ParseID(id); err == nil {
			t.Errorf("%q gave %+v", id, p)
		}
	}
}
