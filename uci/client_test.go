package uci

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"

	"github.com/farsight/farsight/search"
)

var shallow = search.Request{Limit: search.Limit{Depth: 3}}

func start(t *testing.T, command []string, options ...Option) *Client {
	t.Helper()
	c, err := Start(t.Context(), Config{Command: command, Options: options, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func gameAt(t *testing.T, fen string, moves ...string) *board.Game {
	t.Helper()
	p, err := board.ParseFEN(fen)
	line := parseLine(p, moves)
	if err != nil || len(line) != len(moves) {
		t.Fatalf("%s %v: %v", fen, moves, err)
	}
	return board.NewGame(p, line...)
}

func TestFailuresAreToldApart(t *testing.T) {
	tests := []struct {
		name, cases string
		want        error
		says        string
	}{
		{"dies at once", `uci) echo "no net file" >&2; exit 3 ;;`, ErrDied, `exit status 3, after printing "no net file"`},
		{"dies searching", `go*) kill -SEGV $$ ;;`, ErrDied, "during a search"},
		{"dies at a new game", `ucinewgame) exit 1 ;;`, ErrDied, "exit status 1"},
		{"dies, leaving a child", `go*) sleep 99 & echo $! >> "$0.pids"; exit ;;`, ErrDied, "during a search"},
		{"ignores go", ``, ErrSilent, "does not answer"},
		{"hangs in a child", `go*) sleep 99 & echo $! >> "$0.pids"; wait ;;`, ErrSilent, "does not answer"},
		{"only chatters", `go*) while :; do echo info depth 1; sleep 0.02; done ;;`, ErrSilent, "does not answer"},
		{"counts nodes for ever", `go*) n=0; while :; do n=$((n+1)); echo info depth 1 nodes $n; sleep 0.02; done ;;`, ErrSilent, "stalled"},
		{"panics", `go*) printf 'panic: no king\n%0300d' 0 >&2; exit 2 ;;`, ErrDied, `"panic: no king"`},
		{"moves illegally", `go*) echo bestmove e2e5 ;;`, ErrIllegalMove, `"e2e5"`},
		{"gives no move", `go*) echo "bestmove (none)" ;;`, ErrIllegalMove, "(none)"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			engine := testkit.NewFakeEngine(t, test.cases)
			c, err := Start(t.Context(), Config{Command: engine.Command(), Timeout: time.Minute})
			if err == nil {
				c.Reset()
				if test.want == ErrSilent {
					c.timeout = 300 * time.Millisecond
				}
				_, err = c.Search(t.Context(), board.NewGame(board.Start()), shallow)
				if _, again := c.Search(t.Context(), board.NewGame(board.Start()), shallow); again != err {
					t.Errorf("the next search returned %v", again)
				}
			}
			if !errors.Is(err, test.want) || !strings.Contains(err.Error(), test.says) {
				t.Errorf("got %v, want %v and %q", err, test.want, test.says)
			}
			engine.CheckGone(t) // without Close
		})
	}
}

func TestStartFailures(t *testing.T) {
	for _, command := range [][]string{nil, {"no-such-chess-engine"}, {t.TempDir()}} {
		if _, err := Start(t.Context(), Config{Command: command}); !errors.Is(err, ErrMissing) {
			t.Errorf("%q: %v", command, err)
		}
	}
	mute := testkit.NewFakeEngine(t, `uci) ;;`)
	if _, err := Start(t.Context(), Config{Command: mute.Command(), Timeout: 50 * time.Millisecond}); !errors.Is(err, ErrSilent) {
		t.Errorf("a mute engine: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Start(ctx, Config{Command: mute.Command()}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled start: %v", err)
	}
	mute.CheckGone(t)
}

func TestCloseKillsAnEngineThatStays(t *testing.T) {
	t.Parallel()
	engine := testkit.NewFakeEngine(t, `quit) exec sleep 99 ;;`)
	start(t, engine.Command()).Close()
	engine.CheckGone(t)
}

func TestOptions(t *testing.T) {
	engine := testkit.NewFakeEngine(t, "")
	c := start(t, engine.Command(), Option{"use nnue", "False"}, Option{"Style", "very solid"}, Option{"Clear Hash", ""})
	want := "uci\nsetoption name Use NNUE value false\nsetoption name Style value Very Solid\nsetoption name Clear Hash\nisready\n"
	if engine.Heard() != want || c.Name() != "Fake 1.0" {
		t.Errorf("%s heard %q", c.Name(), engine.Heard())
	}
	for option, says := range map[Option]string{
		{"Hsah", "1"}:          "the engine has: Use NNUE, Hash,",
		{"Hash", "65"}:         "from 1 to 64",
		{"Use NNUE", "0"}:      "true, false",
		{"Style", "Tame"}:      "Very Solid, Wild",
		{"Clear Hash", "\ngo"}: "line break",
	} {
		_, err := Start(t.Context(), Config{Command: engine.Command(), Options: []Option{option}})
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", option, err, says)
		}
	}
}

func TestResults(t *testing.T) {
	const exact = `echo "info depth 2 score cp 20 nodes 50 pv e2e4 e7e5 zz";`
	tests := map[string]struct{ cases, want string }{
		"a bound after an exact score": {`go*) ` + exact +
			`echo "info depth 3 score cp 90 lowerbound nodes 70 pv d2d4 d7d5"; echo bestmove d2d4 ;;`,
			"+0.90 [d2d4 d7d5] depth 3 nodes 70"},
		"a bound of the same move": {`go*) ` + exact + `echo "info depth 3 score cp 90 lowerbound pv e2e4"; echo bestmove e2e4 ;;`,
			"+0.20 [e2e4 e7e5] depth 2 nodes 50"},
		"a line of another move last": {`go*) ` + exact + `echo "info depth 2 score cp -300 pv f2f3"; echo bestmove e2e4 ;;`,
			"+0.20 [e2e4 e7e5] depth 2 nodes 50"},
		"the move of a second line": {`go*) ` + exact + `echo "info depth 2 multipv 2 score cp 5 pv a2a3 a7a6"; echo bestmove a2a3 ;;`,
			"+0.05 [a2a3 a7a6] depth 2 nodes 50"},
		"a move without a line": {`go*) ` + exact + `echo bestmove a2a3 ;;`, "none [a2a3] depth 2 nodes 50"},
		"a fraction":            {`go*) echo info depth 1 score cp 25.0 nodes 9.0 pv e2e4; echo bestmove e2e4 ;;`, "+0.25 [e2e4] depth 1 nodes 9"},
		"no move within the limit": {`"go depth 1") ` + exact + `echo bestmove e2e4 ;; go*) echo info nodes 1000; echo "bestmove (none)" ;;`,
			"+0.20 [e2e4 e7e5] depth 2 nodes 1050"},
		"only a bound": {`go*) echo "info depth 1 score cp -7 upperbound"; echo bestmove a2a3 ;;`,
			"-0.07 [a2a3] depth 1 nodes 0"},
		"a second line": {`go*) ` + exact + `echo "info depth 2 multipv 2 score cp 5 pv a2a3"; echo bestmove e2e4 ;;`,
			"+0.20 [e2e4 e7e5] depth 2 nodes 50"},
		"no score": {`go*) echo "info string score cp 5"; printf 'bestmove  e2e4\r\n' ;;`,
			"none [e2e4] depth 0 nodes 0"},
		"depth on its own line": {`go*) echo info depth 2; echo info score mate -3; echo bestmove e2e4 ;;`,
			"#-3 [e2e4] depth 2 nodes 0"},
		"ignores the node limit": {`go*) ` + exact + `echo info nodes 2000 ;; stop) echo bestmove e2e4 ;;`,
			"+0.20 [e2e4 e7e5] depth 2 nodes 2000"},
	}
	for name, test := range tests {
		c := start(t, testkit.NewFakeEngine(t, test.cases).Command())
		r, err := c.Search(t.Context(), board.NewGame(board.Start()), search.Request{Limit: search.Limit{Nodes: 1000}})
		got := fmt.Sprintf("%v %v depth %d nodes %d", r.Score, r.PV, r.Depth, r.Nodes)
		if err != nil || got != test.want || r.Move != r.PV[0] {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, test.want)
		}
	}
}

func TestMateZeroIsForTheSideThatMates(t *testing.T) {
	p := gameAt(t, "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - -").Position()
	for line, want := range map[string]eval.Score{"pv a1a8": eval.Mate - 1, "pv a1a7": 2 - eval.Mate, "": eval.NoScore} {
		if got := parseInfo("score mate 0 "+line).result(p, trustedScores).Score; got != want {
			t.Errorf("%q: got %v, want %v", line, got, want)
		}
	}
}

func TestProgressGetsTheLastLinesOfEachDepth(t *testing.T) {
	for first := range 2 { // engines count their lines from 0 or from 1
		c := start(t, testkit.NewFakeEngine(t, fmt.Sprintf(`go*)
			echo info depth 1 multipv %[1]d score cp 1 pv a2a3; echo info depth 1 multipv %[1]d score cp 9 pv e2e4
			echo info depth 1 multipv %[2]d score cp 1 pv a2a3
			echo info depth 2 multipv %[1]d score cp 2 pv e2e4; echo info depth 2 multipv %[1]d score cp 7 pv d2d4
			echo info depth 2 multipv %[2]d score cp 2 pv e2e4
			echo bestmove d2d4 ;;`, first, first+1)).Command())
		var got []string
		request := search.Request{Limit: shallow.Limit, Lines: 2, Progress: func(r search.Result) {
			got = append(got, fmt.Sprint(r.Depth, r.Line, r.Move, int(r.Score)))
		}}
		r, err := c.Search(t.Context(), board.NewGame(board.Start()), request)
		if want := []string{"1 1 e2e4 9", "1 2 a2a3 1", "2 1 d2d4 7", "2 2 e2e4 2"}; err != nil || !slices.Equal(got, want) || r.Score != 7 {
			t.Errorf("from %d: got %q, %+v, %v", first, got, r, err)
		}
	}
}

func TestOddDeclarations(t *testing.T) {
	tests := map[string]struct {
		cases   string
		options []Option
		want    string
	}{
		"choices named as keywords": {`uci) echo option name Mode type combo default max var min var max var default; echo uciok ;;`,
			[]Option{{"Mode", "MIN"}, {"Mode", "Max"}, {"Mode", "Default"}}, "value min\nsetoption name Mode value max\nsetoption name Mode value default\n"},
		"an early uciok": {`uci) echo id name Eager; echo uciok; echo option name Hash type spin default 1 min 1 max 9; echo uciok ;;`,
			[]Option{{"Hash", "4"}}, "setoption name Hash value 4\n"},
		"many threads by default": {`uci) echo option name Threads type spin default 8 min 1 max 8; echo uciok ;;`,
			nil, "uci\nsetoption name Threads value 1\nisready"},
		"threads that are asked for": {`uci) echo option name Threads type spin default 8 min 1 max 8; echo uciok ;;`,
			[]Option{{"threads", "2"}}, "uci\nsetoption name Threads value 2\nisready"},
	}
	for name, test := range tests {
		engine := testkit.NewFakeEngine(t, test.cases)
		start(t, engine.Command(), test.options...)
		if !strings.Contains(engine.Heard(), test.want) {
			t.Errorf("%s: it heard %q", name, engine.Heard())
		}
	}
}

func TestAnEngineMayEchoMoreOptionsThanPipesHold(t *testing.T) {
	engine := testkit.NewFakeEngine(t, `uci) echo option name Text type string default; echo uciok ;; setoption*) echo "info string $line" ;;`)
	options := slices.Repeat([]Option{{"Text", strings.Repeat("x", 1000)}}, 300)
	start(t, engine.Command(), options...)
	if got := strings.Count(engine.Heard(), "setoption"); got != len(options) {
		t.Errorf("it heard %d options", got)
	}
}

func TestCancelledSearchReturnsItsMove(t *testing.T) {
	engine := testkit.NewFakeEngine(t, `stop) echo bestmove e7e5 ;;`)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r, err := start(t, engine.Command()).Search(ctx, gameAt(t, board.StartFEN, "e4"), search.Request{})
	if err != nil || r.Move.String() != "e7e5" || !strings.HasSuffix(engine.Heard(), "position startpos moves e2e4\nisready\ngo infinite\nstop\n") {
		t.Errorf("got %v, %v after %q", r.Move, err, engine.Heard())
	}
}

func TestEngineThatIgnoresSearchMoves(t *testing.T) {
	c := start(t, testkit.NewFakeEngine(t, `position*) at=$line ;; go*) case $at in
		*a2a3) echo info depth 2 score cp 30 pv e7e5; echo bestmove e7e5 ;;
		*h2h3) echo info depth 2 score mate -2 pv d7d5; echo bestmove d7d5 ;;
		*) echo bestmove e2e4 ;; esac ;;`).Command())
	request := shallow
	for _, step := range [][2]string{{"a3", "-0.30 [a2a3 e7e5] 3"}, {"h3", "#3 [h2h3 d7d5] 3"}} {
		request.Moves = append(request.Moves, parseLine(board.Start(), step[:1])...)
		r, err := c.Search(t.Context(), board.NewGame(board.Start()), request)
		if got := fmt.Sprint(r.Score, r.PV, r.Depth); err != nil || got != step[1] {
			t.Errorf("among %v: got %s, %v; want %s", request.Moves, got, err, step[1])
		}
	}
}

func TestRealEngines(t *testing.T) {
	for _, name := range []string{"stockfish", "glaurung", "ethereal-chess"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testkit.Program(t, name)
			c := start(t, []string{name}, Option{"Threads", "1"})
			ask := func(game *board.Game, request search.Request) search.Result {
				r, err := c.Search(t.Context(), game, request)
				if err != nil {
					t.Fatal(err)
				}
				return r
			}
			c.Reset()
			backRank := gameAt(t, "r5k1/8/8/8/8/8/5PPP/6K1 b - - 0 1")
			if r := ask(backRank, shallow); r.Move.String() != "a8a1" || r.Score != eval.Mate-1 {
				t.Errorf("the mate in one: %+v", r)
			}
			backRank.Play(parseLine(*backRank.Position(), []string{"Ra1"})[0])
			if r := ask(backRank, shallow); r.Move != board.NoMove || r.Score != -eval.Mate {
				t.Errorf("after the mate: %+v", r)
			}

			opening := gameAt(t, board.StartFEN, "e4", "e5")
			if r := ask(opening, search.Request{Limit: search.Limit{Nodes: 3000}}); r.Nodes < 2000 && name != "ethereal-chess" { // which knows no nodes
				t.Errorf("3,000 nodes: %+v", r)
			}
			gift := search.Request{Limit: search.Limit{Depth: 5}, Moves: parseLine(*opening.Position(), []string{"Ba6"})}
			if r := ask(opening, gift); r.Move != gift.Moves[0] || r.Score > -100 {
				t.Errorf("the gift of a bishop: %+v", r)
			}
			var lines []int
			ask(opening, search.Request{Limit: shallow.Limit, Lines: 3, Progress: func(r search.Result) { lines = append(lines, r.Line) }})
			if !slices.Contains(lines, 3) {
				t.Errorf("asked for three lines, got %v", lines)
			}
		})
	}
}

func FuzzEngineOutput(f *testing.F) {
	f.Add("depth 3 seldepth 4 multipv 2 score mate -2 lowerbound nodes 9 pv e2e4 e7e5")
	f.Add("score cp -99999999999 pv")
	f.Add("name Skill Level type spin default 20 min 0 max 20 var")
	f.Fuzz(func(t *testing.T, line string) {
		p := board.Start()
		in := parseInfo(line).result(&p, trustedScores)
		if in.Score != eval.NoScore && max(in.Score, -in.Score) > eval.Mate || len(in.PV) > 0 && !p.IsLegal(in.Move) {
			t.Errorf("got %+v", in)
		}
		if d, ok := parseDeclaration(strings.Fields(line)); ok && (d.name == "" || d.kind == "") {
			t.Errorf("got %+v", d)
		}
	})
}
