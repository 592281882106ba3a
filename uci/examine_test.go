package uci

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/search"
)

func examined(t *testing.T, bugs ...string) *Client {
	t.Helper()
	config := Config{Command: testkit.ToyEngine(bugs...)}
	config.Examination = NewExamination(config)
	c := testkit.Must(Start(t.Context(), config))
	t.Cleanup(func() { c.Close() })
	return c
}

// The oracle is the same engine without its bug.
func TestScoresAreRightOrAbsent(t *testing.T) {
	scores := func(c *Client) (all [3]eval.Score) {
		for i, fen := range []string{"4k3/8/8/8/8/8/P7/R3K3 w - -", "4k3/8/8/8/8/8/P7/R3K3 b - -", "r5k1/8/8/8/8/8/5PPP/6K1 b - -"} {
			all[i] = testkit.Must(c.Search(t.Context(), gameAt(t, fen), search.Request{Limit: search.Limit{Depth: 2}})).Score
		}
		return all
	}
	right := scores(start(t, testkit.ToyEngine()))
	if right[0] < 500 || right[1] > -500 || right[2] != eval.Mate-1 {
		t.Fatalf("the sound engine gives %v", right)
	}
	for bugs, want := range map[string][3]eval.Score{
		"": right, "white-view": right, "times-100": right, "pawns": right, "pawns white-view": right,
		"whole-pawns": {eval.NoScore, eval.NoScore, eval.NoScore},
	} {
		if got := scores(examined(t, strings.Fields(bugs)...)); got != want {
			t.Errorf("%q: got %v, want %v", bugs, got, want)
		}
	}
}

func TestALimitThatIsIgnoredIsRefused(t *testing.T) {
	depth, nodes, moveTime := search.Limit{Depth: 3}, search.Limit{Nodes: 3000}, search.Limit{Time: 20 * time.Millisecond}
	tests := []struct {
		bug     string
		limit   search.Limit
		refusal string // "" if it is to be accepted
	}{
		{"", depth, ""},
		{"", nodes, ""},
		{"", search.Limit{Nodes: 1}, ""},
		{"", moveTime, ""},
		{"stops-first-iteration", search.Limit{Nodes: 5}, ""},
		{"fixed-depth", nodes, ""},         // no other limit would get more from it
		{"ignores-movetime", moveTime, ""}, // it stops when told to
		{"ignores-nodes", search.Limit{Nodes: 500}, "nodes=500: at nodes=500 it went on"},
		{"moves-at-once", nodes, "nodes=3000: at nodes=3000 it stopped at"},
		{"dies-on-nodes", nodes, "what are nodes?"},
	}
	for _, test := range tests {
		t.Run(test.bug+" "+limitText(test.limit), func(t *testing.T) {
			t.Parallel()
			c := examined(t, test.bug)
			r, err := c.Search(t.Context(), board.NewGame(board.Start()), search.Request{Limit: test.limit})
			if test.refusal == "" {
				if err != nil || r.Move == board.NoMove {
					t.Fatalf("got %+v, %v", r, err)
				}
				return
			}
			if !errors.Is(err, ErrIgnoresLimit) || !strings.Contains(err.Error(), test.refusal) || !strings.Contains(err.Error(), "it keeps to depth=4") {
				t.Fatalf("got %v, want %q", err, test.refusal)
			}
			if _, err := c.Search(t.Context(), board.NewGame(board.Start()), search.Request{Limit: depth}); err != nil {
				t.Errorf("after the refusal: %v", err)
			}
		})
	}
}

func TestConductUnderADepth(t *testing.T) {
	for info, want := range map[string]Conduct{"depth 9": Overruns, "depth 3": Keeps, "depth 4": Keeps, "depth 1": FallsShort, "string hello": Keeps} {
		// One of these moves is legal in each position that is examined.
		engine := testkit.NewFakeEngine(t, `position*" w "*) move=a1b1 ;; position*) move=c8b8 ;; go*) echo info `+info+`; echo bestmove $move ;;`)
		found := testkit.Must(NewExamination(Config{Command: engine.Command()}).Conduct(t.Context(), search.Limit{Depth: 3}))
		if found.Conduct != want {
			t.Errorf("at %s: got %+v, want %v", info, found, want)
		}
	}
}

func TestASlowEngineThatCannotBeStoppedKeepsToItsDepth(t *testing.T) {
	t.Parallel()
	engine := testkit.NewFakeEngine(t, `position*" w "*) move=a1b1 ;; position*) move=c8b8 ;;
		"go depth 1") echo info depth 1; echo bestmove $move ;; go*) exec sleep 99 ;;`)
	found := testkit.Must(NewExamination(Config{Command: engine.Command()}).Conduct(t.Context(), search.Limit{Depth: 6}))
	if found.Conduct != Keeps {
		t.Errorf("got %+v", found)
	}
	engine.CheckGone(t)
}

func TestAnAnswerIsSoughtOnceUnlessItWasInterrupted(t *testing.T) {
	engine := testkit.NewFakeEngine(t, `position*" w "*) move=a1b1 ;; position*) move=c8b8 ;; go*) echo info depth 2 nodes 70; echo bestmove $move ;;`)
	e := NewExamination(Config{Command: engine.Command()})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Measure(ctx, search.Limit{Depth: 2}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	for range 3 {
		if effort := testkit.Must(e.Measure(t.Context(), search.Limit{Depth: 2})); effort.Nodes != 70 {
			t.Errorf("got %+v", effort)
		}
	}
	if searches := strings.Count(engine.Heard(), "go depth"); searches != len(samplePositions) {
		t.Errorf("%d searches", searches)
	}
	engine.CheckGone(t)
}

func TestDeterminism(t *testing.T) {
	counting := testkit.NewFakeEngine(t, `position*" w "*) move=a1b1 ;; position*) move=c8b8 ;;
		go*) set -- $line; n=$((n+1)); echo info depth $3 nodes $n; echo bestmove $move ;;`)
	for want, command := range map[bool][]string{true: testkit.ToyEngine(), false: counting.Command()} {
		if got := testkit.Must(NewExamination(Config{Command: command}).Deterministic(t.Context())); got != want {
			t.Errorf("%v: got %v", command, got)
		}
	}
}
