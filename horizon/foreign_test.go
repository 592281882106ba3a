package horizon

import (
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

func TestAnEnginesRowsAreItsOwnSearchesToEachDepth(t *testing.T) {
	subject := player.Player{Engine: uci.Config{Command: []string{testkit.Program(t, "glaurung")}}, HashMB: 4, Limit: search.Limit{Depth: 2}}
	engine, j := testkit.Must(subject.Start(t.Context())), newTestJudge(t, countingReferee(2000))
	defer player.Close(engine)
	rows := 0
	eachCase(t, "common.epd", "am", func(p *board.Position, move board.Move, _ string) {
		for _, step := range testkit.Must(j.follow(t.Context(), subject, p, move, 5, 5)) {
			engine.Reset()
			want := testkit.Must(engine.Search(t.Context(), board.NewGame(*p), search.Request{Limit: search.Limit{Depth: step.Depth}}))
			if step.Best != want.Move || step.BestScore != want.Score {
				t.Errorf("%s: got %+v, want %v at %v", p.FEN(), step, want.Move, want.Score)
			}
			rows++
		}
	})
	if rows < 40 {
		t.Errorf("only %d rows", rows)
	}
}

func TestAnotherEnginesCauseIsOnlyWhatASwitchShows(t *testing.T) {
	const extension = "Check Extension (PV nodes)"
	command := []string{testkit.Program(t, "glaurung")}
	with := func(value string) player.Player {
		return player.Player{Engine: uci.Config{Command: command, Options: []uci.Option{{Name: extension, Value: value}}}, HashMB: 4}
	}
	subject, referee := with("0"), countingReferee(2000)
	plain := newTestJudge(t, referee)
	referee.Switches = []uci.Option{{Name: "Ponder", Value: "false"}, {Name: extension, Value: "2"}}
	switching := newTestJudge(t, referee)
	var engines player.Pool
	defer engines.Close()
	engineSees := func(who player.Player, p *board.Position, move board.Move, depth int) bool {
		s := testkit.Must(engines.Get(t.Context(), who))
		defer s.Release()
		score := func(only ...board.Move) search.Result {
			s.Reset()
			return testkit.Must(s.Search(t.Context(), board.NewGame(*p), search.Request{Limit: search.Limit{Depth: depth}, Moves: only}))
		}
		best := score()
		return best.Move != move && best.Score-score(move).Score >= 50
	}
	causes := map[Cause]int{}
	eachCase(t, "motifs.epd", "am", func(p *board.Position, move board.Move, _ string) {
		const depth = 2
		if engineSees(subject, p, move, depth) {
			return
		}
		f := &Finding{Fooled: true, Class: Misjudgement, Expected: Choice{Depth: depth}}
		f.Position, f.Played.Move = *p, move
		testkit.Check(t, plain.findCause(t.Context(), subject, f))
		if f.Cause != CauseUntested || !strings.Contains(causeSentence(f), "were not tested; --switch") {
			t.Errorf("%s: without a switch, the cause is %s", p.FEN(), f.Cause)
		}
		testkit.Check(t, switching.findCause(t.Context(), subject, f))
		causes[f.Cause]++
		helps := engineSees(with("2"), p, move, depth)
		if helps != (f.Cause == CauseOption) || helps != (f.Technique == extension+"=2") || helps != (f.NodeCost > 0) || !slices.Contains(f.Switches, "Ponder=false") {
			t.Errorf("%s: the switch helps: %t, but got %+v", p.FEN(), helps, f)
		}
	})
	if causes[CauseOption] == 0 || causes[CauseUntested] == 0 {
		t.Errorf("the causes are %v", causes)
	}
}
