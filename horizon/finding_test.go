package horizon

import (
	"context"
	"errors"
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// checkMotifs saves time by asking a referee with ten times the nodes only about
// the cases that the first gets wrong.
func checkMotifs(t *testing.T, name string, referee Referee) {
	deeper := referee
	deeper.Limit.Nodes = max(referee.Limit.Nodes, 10*stockfishNodes)
	judges, subject := []*Judge{newTestJudge(t, referee), newTestJudge(t, deeper)}, counting(1, search.Quiescence|search.Pruning)
	eachCase(t, name, "am", func(p *board.Position, move board.Move, motif string) {
		var f *Finding
		for _, j := range judges {
			f = testkit.Must(j.judgeChoice(t.Context(), subject, p, move))
			f.describe()
			if f.Blunder() && f.Motif == Motif(motif) {
				return
			}
		}
		t.Errorf("%s: %s loses %.2f and is %q, want %q\n%s", p.FEN(), p.SAN(move), f.Loss, f.Motif, motif, p.LineSAN(f.Played.Line))
	})
}

func checkSacrifices(t *testing.T, referee Referee) {
	j, subject := newTestJudge(t, referee), counting(1, 0)
	eachCase(t, "sacrifices.epd", "bm", func(p *board.Position, move board.Move, id string) {
		if f := testkit.Must(j.Examine(t.Context(), subject, p, move)); f.Blunder() || f.Motif != "" {
			t.Errorf("%s: %s loses %.2f", id, p.SAN(move), f.Loss)
		}
	})
}

const stockfishNodes = 2000

var ownNodes = flag.Int64("referee-nodes", 0, "judge the cases with Farsight's own referee at this limit; horizon show gives it 300000")

// Stockfish referees by default, since it needs few nodes and does not change with our search.
func TestCases(t *testing.T) {
	referee := Referee{Player: player.Player{Limit: search.Limit{Nodes: *ownNodes}}, NodeCap: 1000}
	if *ownNodes == 0 {
		config := uci.Config{Command: []string{testkit.Program(t, "stockfish")}, Options: []uci.Option{{Name: "Hash", Value: "1"}}}
		referee.Limit.Nodes = stockfishNodes
		referee.New = func(ctx context.Context) (search.Searcher, error) { return uci.Start(ctx, config) }
	}
	t.Run("common", func(t *testing.T) { checkMotifs(t, "common.epd", referee) })
	t.Run("motifs", func(t *testing.T) { checkMotifs(t, "motifs.epd", referee) })
	t.Run("sacrifices", func(t *testing.T) { checkSacrifices(t, referee) })
}

func sees(t *testing.T, who player.Player, p *board.Position, move board.Move, depth int) bool {
	best := freshSearch(t, who, p, depth)
	return best.Move != move && best.Score-freshSearch(t, who, p, depth, move).Score >= 50
}

// Which depth pruning fools changes with the search, so each is tried.
func TestPruningIsWhatOnlyAFullWidthSearchSees(t *testing.T) {
	j, found := newTestJudge(t, countingReferee(500)), 0
	j.referee.NodeCap = 100_000
	eachCase(t, "pruning.epd", "am", func(p *board.Position, move board.Move, _ string) {
		for depth := 2; depth <= 3; depth++ {
			subject := counting(depth, 0)
			f := testkit.Must(j.judgeChoice(t.Context(), subject, p, move))
			if f.Fooled = !sees(t, subject, p, move, depth); !f.Fooled {
				continue
			}
			testkit.Check(t, j.explain(t.Context(), subject, f))
			hidden := sees(t, counting(depth, search.Pruning), p, move, depth)
			if (f.Cause == CausePruning) != hidden || (f.Technique != "") != hidden {
				t.Errorf("%s at depth %d: the cause is %s (%v)", p.FEN(), depth, f.Cause, f.Technique)
			}
			if !hidden {
				continue
			}
			found++
			blamed := testkit.Must(player.Parse("material,off=" + f.Technique))
			if blamed.Off == search.Pruning || !sees(t, blamed, p, move, depth) {
				t.Errorf("%s at depth %d: %v is not at fault", p.FEN(), depth, f.Technique)
			}
		}
	})
	if found == 0 {
		t.Error("pruning hid nothing")
	}
}

const forkFEN = "6k1/5ppp/8/8/3n4/2p5/5PPP/2R3K1 w - -"

func TestRevealDepthAgreesWithFreshSearches(t *testing.T) {
	j, subject := newTestJudge(t, countingReferee(5000)), counting(1, search.Quiescence)
	for fen, san := range map[string]string{forkFEN: "Rxc3", "7k/8/8/4p3/3K4/p7/5PPP/8 w - -": "Kxe5"} {
		p := testkit.Must(board.ParseFEN(fen))
		move := testkit.Must(p.ParseMove(san))
		f := testkit.Must(j.Examine(t.Context(), subject, &p, board.NoMove))
		want := 2
		for !sees(t, subject, &p, move, want) {
			want++
		}
		if f.Played.Move != move || !f.Fooled || f.Class != HorizonBlunder || f.RevealDepth != want || len(f.Curve) != want {
			t.Errorf("%s: got %+v, want %s revealed at %d", fen, f, san, want)
		}
		if len(f.Terms) != 1 || f.Terms[0].Term != "material" || f.Terms[0].Actual >= f.Terms[0].Expected {
			t.Errorf("%s: the terms are %+v", fen, f.Terms)
		}
		if again := testkit.Must(j.Examine(t.Context(), subject, &p, board.NoMove)); !reflect.DeepEqual(f, again) {
			t.Errorf("%s: a second call gave %+v", fen, again)
		}
	}
}

func TestClassesCausesAndCures(t *testing.T) {
	p := testkit.Must(board.ParseFEN("6k1/pp3ppp/2p5/3p4/8/8/PP3PPP/3R2K1 w - -"))
	greedy, generous := counting(1, search.Quiescence), counting(1, 0)
	generous.Weights.Term("material")[3] = eval.Weight{} // it would give a rook for any pawn
	for _, c := range []struct {
		subject player.Player
		nodeCap int64
		class   Class
		cause   Cause
		cure    Cure
	}{
		{greedy, 1e6, HorizonBlunder, CauseQuiescence, Depth},
		{greedy, 1, Unresolved, CauseQuiescence, Quiescence},
		{generous, 1e6, Misjudgement, CauseEvaluation, Weights},
	} {
		referee := countingReferee(2000)
		referee.NodeCap = c.nodeCap
		f := testkit.Must(newTestJudge(t, referee).Examine(t.Context(), c.subject, &p, board.NoMove))
		if p.SAN(f.Played.Move) != "Rxd5" || f.Class != c.class || f.Cause != c.cause || (f.RevealDepth > 0) != (c.class == HorizonBlunder) || !slices.Contains(f.Cures(), c.cure) {
			t.Errorf("got %v: %s by %s, revealed at %d and cured by %v; want %+v", f.Played.Move, f.Class, f.Cause, f.RevealDepth, f.Cures(), c)
		}
	}
}

func TestNoDepthShowsAMisjudgement(t *testing.T) {
	p := testkit.Must(board.ParseFEN("7k/8/8/8/8/1p6/8/R6K w - -"))
	blind := player.Player{Weights: eval.Zero(), Limit: search.Limit{Depth: 1}}
	f := &Finding{Fooled: true, Expected: Choice{Depth: 1}}
	f.Position, f.Played.Move = p, testkit.Must(p.ParseMove("Ra2"))
	j := newTestJudge(t, Referee{})
	testkit.Check(t, j.reveal(t.Context(), blind, f))
	testkit.Check(t, j.findCause(t.Context(), blind, f))
	if f.Class != Misjudgement || len(f.Curve) != 1+8 || f.Cause != CauseEvaluation {
		t.Errorf("got %s by %s, followed to depth %d", f.Class, f.Cause, len(f.Curve))
	}
}

func TestAMoveThatTheSubjectDoesNotPlayIsOnlyAMistake(t *testing.T) {
	p, j := testkit.Must(board.ParseFEN("6k1/5ppp/8/8/3n4/8/5PPP/3R2K1 w - -")), newTestJudge(t, countingReferee(3000))
	move, subject := testkit.Must(p.ParseMove("Rc1")), counting(1, search.Quiescence)
	f := testkit.Must(j.Examine(t.Context(), subject, &p, move))
	if !f.Blunder() || f.Fooled || f.Class != "" || f.Cause != "" || f.Trials != nil || f.Motif == "" || f.RevealDepth != 1 || !sees(t, subject, &p, move, 1) {
		t.Errorf("got %+v", f)
	}
}

// logged notes the limit of each search.
type logged struct {
	search.Searcher
	limits *[]search.Limit
}

func (l logged) Search(ctx context.Context, g *board.Game, r search.Request) (search.Result, error) {
	*l.limits = append(*l.limits, r.Limit)
	return l.Searcher.Search(ctx, g, r)
}

func loggedReferee(nodes int64, limits *[]search.Limit) Referee {
	referee := countingReferee(nodes)
	options := search.Options{Weights: referee.Weights, Off: referee.Off, HashMB: 1}
	referee.New = func(context.Context) (search.Searcher, error) {
		return logged{search.New(options), limits}, nil
	}
	return referee
}

func TestRefereeIsThriftyAndEvenHanded(t *testing.T) {
	var limits []search.Limit
	j, p := newTestJudge(t, loggedReferee(2000, &limits)), testkit.Must(board.ParseFEN(forkFEN))
	best := testkit.Must(j.look(t.Context(), &p, j.referee.Limit)).Move
	if v := testkit.Must(j.Verdict(t.Context(), &p, best)); v.Loss != 0 || len(limits) != 1 {
		t.Errorf("the referee's own move loses %v, after %d searches", v.Loss, len(limits))
	}
	fork := testkit.Must(p.ParseMove("Rxc3"))
	if v := testkit.Must(j.Verdict(t.Context(), &p, fork)); v.Loss < 0.3 || len(limits) != 2 {
		t.Errorf("a plain blunder loses %v, after %d searches", v.Loss, len(limits))
	}
	j.referee.K = 0.8 // which leaves it in doubt
	v := testkit.Must(j.Verdict(t.Context(), &p, fork))
	if len(limits) != 4 || limits[2] != limits[3] || limits[3].Nodes != 6000 {
		t.Errorf("the searches had the limits %+v", limits)
	}
	if want := v.Best.Score.Expected(0.8) - v.Played.Score.Expected(0.8); v.Loss != want || !v.Blunder() {
		t.Errorf("the loss is %v, want %v", v.Loss, want)
	}
}

func TestMovesThatEndTheGame(t *testing.T) {
	j, p := newTestJudge(t, countingReferee(1000)), testkit.Must(board.ParseFEN("7k/5K2/8/8/8/8/8/6Q1 w - -"))
	for san, want := range map[string]eval.Score{"Qg7#": eval.Mate - 1, "Qh2#": eval.Mate - 1, "Qg6": 0, "Qg5": eval.Mate - 3} {
		f := testkit.Must(j.Examine(t.Context(), counting(1, 0), &p, testkit.Must(p.ParseMove(san))))
		if f.Played.Score != want || f.Blunder() != (want == 0) || f.Blunder() && f.Motif != MotifStalemate {
			t.Errorf("%s scores %v, loses %v and is %q", san, f.Played.Score, f.Loss, f.Motif)
		}
	}
}

func TestRefusals(t *testing.T) {
	j, p, mated := newTestJudge(t, countingReferee(1000)), board.Start(), testkit.Must(board.ParseFEN("7k/5KQ1/8/8/8/8/8/8 b - -"))
	for want, err := range map[string]error{
		"game is over":  second(j.Examine(t.Context(), counting(1, 0), &mated, board.NoMove)),
		"illegal":       second(j.Verdict(t.Context(), &p, board.Move(1))),
		"no move":       second(j.Verdict(t.Context(), &p, board.NoMove)),
		"needs a limit": second(j.Examine(t.Context(), player.Player{}, &p, board.NoMove)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := j.Verdict(ended, &p, p.Moves()[0]); !errors.Is(err, context.Canceled) || len(j.cache.recent) > 0 {
		t.Errorf("a cancelled search gave %v, and %d results were kept", err, len(j.cache.recent))
	}
}

func second[T any](_ T, err error) error { return err }

func TestARookThatCastlesHasNotFallen(t *testing.T) {
	for fen, rook := range map[string]string{"4k3/2b5/8/8/8/8/8/4K2R w K -": "h1", "4k3/2b5/8/8/8/8/8/1KR5 w C -": "c1"} {
		p := testkit.Must(board.ParseFEN(fen))
		l := newLine(&p, testkit.Must(readLine(&p, "O-O Bd8 Rf6 Bxf6")), board.White)
		if got := l.fall(testkit.Must(board.ParseSquare(rook))); got != 3 {
			t.Errorf("%s: the rook falls at ply %d", fen, got)
		}
	}
}

func TestNoTechniqueIsBlamedForWhatTheSubjectSeesAtItsOwnDepth(t *testing.T) {
	p, j, subject := testkit.Must(board.ParseFEN(forkFEN)), newTestJudge(t, Referee{}), counting(6, 0)
	f := &Finding{Fooled: true, Class: HorizonBlunder, Expected: Choice{Depth: 6}} // as if it had turned to the move in depth 7
	f.Position, f.Played.Move = p, testkit.Must(p.ParseMove("Rxc3"))
	testkit.Check(t, j.findCause(t.Context(), subject, f))
	if trials := testkit.Must(j.tryTechniques(t.Context(), subject, f)); f.Cause != CauseDepth || trials != nil {
		t.Errorf("got %s and %v", f.Cause, trials)
	}
}
