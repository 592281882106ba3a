package uci

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/search"
)

// transcript runs a whole script and returns the output without its times.
func transcript(t *testing.T, lines ...string) string {
	t.Helper()
	var out strings.Builder
	if err := Serve(t.Context(), strings.NewReader(strings.Join(lines, "\n")), &out); err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(` nps \d+ time \d+`).ReplaceAllString(out.String(), "")
}

func TestScripts(t *testing.T) {
	weights := filepath.Join(t.TempDir(), "two  spaces value.json")
	if err := atomicfile.Write(weights, eval.Zero().Write); err != nil {
		t.Fatal(err)
	}
	const queenUp = "position fen 4k3/8/8/8/8/8/8/3QK3 w - -"
	for script, want := range map[string]string{
		"\uFEFFuci\r\njoho isready":                                     `^id name Farsight\n.*name Hash .*Threads .*MultiPV .*Weights .*Move Overhead .*uciok\nreadyok\n$`,
		"position startpos moves f2f3 e7e5 g2g4\ngo depth 3":            `score mate 1 .*bestmove d8h4\n$`,
		"position startpos moves f2f3 e7e5 g2g4 d8h4\ngo depth 3":       `score mate 0 .*bestmove 0000\n$`,
		"go searchmoves a2a3 h2h3 depth 2\ngo searchmoves b1a3 nodes 9": `bestmove [ah]2[ah]3.*bestmove b1a3`,
		"setoption name multipv value 3\ngo depth 2":                    `depth 2 seldepth \d+ multipv 3 [^\n]*\nbestmove`,
		"setoption name Threads value 2\ngo wtime -5 btime 9 winc 0":    `bestmove [a-h]`,
		"go infinite\ngo ponder\ngo":                                    `(bestmove [a-h].*){3}`,
		"go depth 99\nquit\nuci":                                        `bestmove [a-h][^\n]*\n$`,
		"position fen kbK5/pp6/1P6/8/8/8/8/R7 w - -\ngo mate 2":         `score mate 2 .*bestmove a1a6`,
		"go mate 1": `bestmove [a-h]`,
		"setoption name Weights value material\n" + queenUp + "\ngo depth 1":        `score cp [89]\d\d `,
		"setoption name Weights value " + weights + "\n" + queenUp + "\ngo depth 1": `score cp 0 `,

		"hello": `^info string error: unknown command "hello"\n$`,
		"position startpos moves e2e5\ngo depth 1": `^info string error: position: move 1, "e2e5".*bestmove 0000\n$`,
		"position fen 8/8/8/8/8/8/8/8 w - -":       `^info string error: position: .*king`,
		"position":                                 `^info string error: position: want`,
		"go depth x":                               `^info string error: go: depth is "x".*bestmove [a-h]`,
		"go btime 1000":                            `White's time is missing.*bestmove [a-h]`,
		"setoption name Hash value 0":              `^info string error: option Hash is "0"`,
		"setoption name Contempt value 1":          `no option is called "Contempt"`,
		"setoption":                                `want "name NAME`,
		"setoption name Weights value nil.json\ngo depth 1": `nil.json.*bestmove [a-h]`,
		strings.Repeat("x", 2*maxLine) + "\nisready":        `^info string error: a line is longer than 1 MiB\nreadyok\n$`,
	} {
		if got := transcript(t, script); !regexp.MustCompile("(?s)" + want).MatchString(got) {
			t.Errorf("%.80q: got %q, want %q", script, got, want)
		}
	}
}

func TestNewGameForgets(t *testing.T) {
	const ask = "go depth 6"
	once := transcript(t, ask)
	if transcript(t, ask, "ucinewgame", ask) != once+once || transcript(t, ask, ask) == once+once {
		t.Error("a search must repeat itself after ucinewgame, and only then")
	}
}

func TestGoSubtractsTheOverhead(t *testing.T) {
	p := board.Start()
	o, err := parseGo(&p, strings.Fields("wtime 1000 btime 20 winc 5 binc 6 movestogo 7 movetime 100 nodes 8"), 30*time.Millisecond)
	const ms = time.Millisecond
	want := search.Limit{Nodes: 8, Time: 70 * ms, Clock: search.Clock{
		Left: [2]time.Duration{970 * ms, ms}, Increment: [2]time.Duration{5 * ms, 6 * ms}, MovesToGo: 7}}
	if err != nil || o.Limit != want {
		t.Errorf("got %+v, %v", o.Limit, err)
	}
}

// TestDialogue checks that a move comes when it is due, and not before.
func TestDialogue(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	stdin, commands := io.Pipe()
	defer commands.Close()
	answers, stdout := io.Pipe()
	go func() { stdout.CloseWithError(Serve(ctx, stdin, stdout)) }()
	scanner := bufio.NewScanner(answers)
	say := func(command, answer string) {
		t.Helper()
		go fmt.Fprintln(commands, command)
		for scanner.Scan() {
			if line := scanner.Text(); strings.HasPrefix(line, answer) {
				return
			} else if !strings.HasPrefix(line, "info depth") {
				t.Fatalf("%q: got %q before %q", command, line, answer)
			}
		}
		t.Fatalf("%q: no %q: %v", command, answer, scanner.Err())
	}
	say("go infinite depth 1", "info depth 1")
	say("isready", "readyok")
	say("stop", "bestmove")
	say("go ponder depth 1", "info depth 3")
	say("isready", "readyok")
	say("ponderhit", "bestmove")
	say("go ponder wtime 1 btime 1", "info depth 3")
	say("stop", "bestmove")
	say("go depth 99", "info depth 2")
	say("isready", "readyok")
	interrupt()
	say("", "bestmove")
	if scanner.Scan() || scanner.Err() != nil {
		t.Errorf("after the interrupt: %q, %v", scanner.Text(), scanner.Err())
	}
}

func FuzzCommands(f *testing.F) {
	f.Add("startpos moves e2e4 e7e5", "ponder wtime 1 btime -1 movestogo 3 searchmoves g1f3 mate 2")
	f.Add("fen 4k3/8/8/8/8/8/8/3QK3 w - - moves d1d8", "depth 99999999999 movetime")
	f.Fuzz(func(t *testing.T, position, limits string) {
		s := server{settings: settings{chess960: true}}
		game, err := parseGame(strings.Fields(position), s.parseStart)
		if err != nil {
			return
		}
		if again, err := ParseGame(FormatGame(game)); err != nil || *again.Position() != *game.Position() {
			t.Errorf("%s does not read back: %v", formatPosition(game, false), err)
		}
		p := game.Position()
		o, _ := parseGo(p, strings.Fields(limits), defaultOverhead)
		bounded := o.Depth > 0 || o.Nodes > 0 || o.Time > 0 || o.mate > 0 || o.Clock.Left[p.Turn()] > 0
		if !bounded && !o.infinite || slices.ContainsFunc(o.Moves, func(m board.Move) bool { return !p.IsLegal(m) }) {
			t.Errorf("got %+v", o)
		}
	})
}

func TestMultiPVComesTogetherAndBestFirst(t *testing.T) {
	const lines = 5
	text := transcript(t, "setoption name MultiPV value 5", "position startpos moves e2e4 c7c5", "go nodes 60000")
	infos := regexp.MustCompile(`info depth (\d+) .*multipv (\d+) score cp (-?\d+) nodes (\d+) pv (\w+)`).FindAllStringSubmatch(text, -1)
	if len(infos) < 3*lines || len(infos)%lines != 0 || !strings.Contains(text, "bestmove "+infos[len(infos)-lines][5]) {
		t.Fatal(text)
	}
	for i, info := range infos {
		before := infos[i-min(1, i%lines)]
		score, _ := strconv.Atoi(info[3])
		if above, _ := strconv.Atoi(before[3]); info[2] != strconv.Itoa(i%lines+1) || score > above || info[1] != before[1] || info[4] != before[4] {
			t.Errorf("%q follows %q", info[0], before[0])
		}
	}
}

func TestTheTableIsInMemoryBeforeReadyOK(t *testing.T) {
	residentMB := func() (pages int) {
		text, _ := os.ReadFile("/proc/self/statm")
		if _, err := fmt.Sscan(string(text), &pages, &pages); err != nil {
			t.Skip("this system does not tell the memory in use")
		}
		return pages * os.Getpagesize() >> 20
	}
	before := residentMB()
	// Memory that other tests give back would offset the growth, so this one needs a process of its own.
	if !testkit.InChild(t) {
		return
	}
	// The session stays reachable, so that its table is not freed before it is measured.
	s := &server{out: &output{w: io.Discard}, settings: defaultSettings()}
	s.execute(t.Context(), "setoption name Hash value 200")
	s.execute(t.Context(), "isready")
	if grown := residentMB() - before; grown < 150 {
		t.Errorf("the memory grew by %d MiB", grown)
	}
	runtime.KeepAlive(s)
}
