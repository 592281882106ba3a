package uci

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/search"
)

func setTo(name string, value any) string {
	return fmt.Sprintf("setoption name %s value %v", name, value)
}

var wdlPattern = regexp.MustCompile(`score (?:cp|mate) -?\d+ wdl (\d+) (\d+) (\d+) nodes`)

func TestChancesAreTheMoversAndOnlyShownOnRequest(t *testing.T) {
	const whiteWins = "position fen 4k3/pppp4/8/8/8/8/PPPP4/3QK3 %s - -\ngo depth 2"
	for turn, likely := range map[string]int{"w": 1, "b": 3} {
		text := transcript(t, setTo(wdlOption, true), setTo("MultiPV", 2), fmt.Sprintf(whiteWins, turn))
		lines := wdlPattern.FindAllStringSubmatch(text, -1)
		if len(lines) != 4 || testkit.Must(strconv.Atoi(lines[3][likely])) < 900 {
			t.Errorf("%s to move:\n%s", turn, text)
		}
	}
	if text := transcript(t, setTo(wdlOption, true), setTo(wdlOption, false), "go depth 1"); strings.Contains(text, "wdl") {
		t.Errorf("got %s", text)
	}
}

func TestALimitedEngineMakesTheSearchThatWasRated(t *testing.T) {
	for _, rung := range *shippedLadder() {
		rated := search.New(search.Options{Off: search.Quiescence})
		want := testkit.Must(rated.Search(t.Context(), board.NewGame(board.Start()), search.Request{Limit: search.Limit{Nodes: int64(rung.Nodes)}}))
		// Neither a long clock, more threads nor pondering may add to it.
		for _, ask := range []string{"go wtime 9000000 btime 9000000", setTo("Threads", 2) + "\ngo nodes 99999999", "go ponder depth 50\nponderhit"} {
			got := transcript(t, setTo(eloOption, rung.Elo), setTo(limitOption, true), ask)
			if !strings.Contains(got, fmt.Sprintf("score cp %d nodes %d pv %v", want.Score, want.Nodes, want.Move)) || strings.Count(got, "bestmove") != 1 {
				t.Errorf("%d Elo, %q: want %+v in\n%s", rung.Elo, ask, want, got)
			}
		}
	}
}

func TestOnlyALimitedEngineFallsForTheHorizon(t *testing.T) {
	const defendedPawn = "position fen 4k3/8/2p5/3p4/8/8/8/3QK3 w - -\ngo depth 1"
	weakest, _ := shippedLadder().Range()
	material := setTo("Weights", "material")
	for script, falls := range map[string]bool{
		setTo(eloOption, weakest): false, setTo(limitOption, true): true, setTo(limitOption, true) + "\nisready\n" + setTo(limitOption, false): false,
	} {
		if got := transcript(t, material, script, defendedPawn); strings.Contains(got, "bestmove d1d5") != falls {
			t.Errorf("%q: got %s", script, got)
		}
	}
	if got := transcript(t, setTo(eloOption, weakest-1)); !strings.Contains(got, fmt.Sprintf("want a whole number from %d", weakest)) {
		t.Errorf("got %s", got)
	}
}

// documentedOptions returns the commands that the uci_options of docs/engine.md lead to.
func documentedOptions(t *testing.T) (commands []string) {
	_, block, _ := strings.Cut(string(testkit.Must(os.ReadFile("../docs/engine.md"))), "  uci_options:\n")
	block, _, _ = strings.Cut(block, "```")
	for _, option := range regexp.MustCompile(`(?m)^#? +(\w[\w ]*): (\w+)`).FindAllStringSubmatch(block, -1) {
		commands = append(commands, setTo(option[1], option[2]))
	}
	if len(commands) < 6 {
		t.Fatalf("the page sets only %q", commands)
	}
	return commands
}

// lichessGame is what lichess-bot sends through python-chess, with shorter times: a first
// move, a ponder hit, a miss, moves that a tablebase suggests, a repetition in a game from a
// position, and Chess960. After a command and a bar comes the answer that it waits for.
const lichessGame = `ucinewgame
isready|readyok
position startpos
go movetime 30|bestmove
setoption name Ponder value true
position startpos moves e2e4 e7e5
go wtime 300 btime 180000 winc 0 binc 0|bestmove
position startpos moves e2e4 e7e5 g1f3 b8c6
go ponder wtime 280 btime 180000 winc 0 binc 0
ponderhit|bestmove
position startpos moves e2e4 e7e5 g1f3 b8c6 f1b5 a7a6
go ponder wtime 260 btime 179000 winc 0 binc 0
stop|bestmove
position startpos moves e2e4 e7e5 g1f3 b8c6 f1b5 g8f6
go wtime 1 btime 179000 winc 2000 binc 2000 depth 5 nodes 900 movetime 1000|bestmove
position startpos moves e2e4 e7e5 g1f3 b8c6 f1b5 g8f6 e1g1 f8c5
go wtime 200 btime 1 winc 0 binc 0 searchmoves c2c3 f3e5|bestmove
position fen rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1 moves g8f6 g1f3 f6g8 f3g1 g8f6 g1f3 f6g8 f3g1
go wtime 200 btime 200 winc 0 binc 0|bestmove
setoption name UCI_Chess960 value true
position fen bnqbnrkr/pppppppp/8/8/8/8/PPPPPPPP/BNQBNRKR w HFhf - 0 1 moves c2c4 h7h6
go movetime 30|bestmove
isready|readyok`

func TestLichessBotPlaysWithTheDocumentedOptions(t *testing.T) {
	for _, limited := range []bool{true, false} {
		stdin, commands := io.Pipe()
		answers, stdout := io.Pipe()
		go func() { stdout.CloseWithError(Serve(t.Context(), stdin, stdout)) }()
		scanner := bufio.NewScanner(answers)
		script := slices.Concat([]string{"uci|uciok"}, documentedOptions(t), []string{setTo(limitOption, limited)}, strings.Split(lichessGame, "\n"))
		var game *board.Game
		var unsent []string
		for _, step := range script {
			command, answer, waits := strings.Cut(step, "|")
			if words := strings.Fields(command); words[0] == "position" {
				game = testkit.Must(ParseGame(strings.Join(words[1:], " ")))
			}
			unsent = append(unsent, command)
			if waits {
				go fmt.Fprintln(commands, strings.Join(unsent, "\n"))
				unsent = nil
				awaitAnswer(t, scanner, answer, game)
			}
		}
		fmt.Fprintln(commands, "quit")
		if scanner.Scan() || scanner.Err() != nil {
			t.Errorf("after quit: %q, %v", scanner.Text(), scanner.Err())
		}
	}
}

// awaitAnswer reads as python-chess does: it wants a score with chances before a move, and legal moves.
func awaitAnswer(t *testing.T, scanner *bufio.Scanner, answer string, game *board.Game) {
	t.Helper()
	for scored := false; scanner.Scan(); {
		switch line, words := scanner.Text(), strings.Fields(scanner.Text()); {
		case words[0] == "bestmove" && answer == "bestmove":
			moves := slices.DeleteFunc(words[1:], func(word string) bool { return word == "ponder" })
			if !scored || len(parseLine(*game.Position(), moves)) != len(moves) {
				t.Fatalf("got %q in %s, scored: %t", line, game.Position().FEN(), scored)
			}
			return
		case line == answer:
			return
		case answer == "bestmove" && wdlPattern.MatchString(line):
			scored = true
		case answer != "uciok":
			t.Fatalf("got %q before %s", line, answer)
		}
	}
	t.Fatalf("no %s: %v", answer, scanner.Err())
}
