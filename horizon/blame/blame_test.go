package blame

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

func withGames(t *testing.T, games int) *store.DB {
	db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "games.db"), store.Create))
	t.Cleanup(func() { db.Close() })
	run, writer := testkit.Must(db.AddRun(t.Context(), store.SelfplayRun, 0, nil)), db.NewWriter()
	config := selfplay.NewConfig(player.Player{Weights: eval.Default(), Limit: search.Limit{Depth: 1}, HashMB: 1}, selfplay.Openings{Seed: 1})
	config.Threads = 1
	testkit.Check(t, selfplay.Run(t.Context(), config, pool.Numbers(games), func(index int, game data.Game, _ int64) error {
		return writer.Add(&store.Game{Run: run.ID, Index: index, Game: game})
	}))
	testkit.Check(t, writer.Close())
	return db
}

func job(db *store.DB, weights *eval.Weights) Job {
	return Job{
		Subject: player.Player{Source: "my weights.json", Weights: weights, Limit: search.Limit{Nodes: 60}, Off: search.Pruning},
		Referee: horizon.Referee{Player: player.Player{Limit: search.Limit{Nodes: 1000}, HashMB: 1}, Cache: db},
		Time:    time.Hour, Positions: 1500, Threads: 1, DBPath: "games.db",
	}
}

func TestAPlantedFaultComesFirstWithItsDirection(t *testing.T) {
	db := withGames(t, 90)
	for _, c := range []struct {
		term, group string
		factor      int
		direction   Direction
	}{
		{"material", "material", 3, TooLarge},
		{"psqt", "psqt", 0, Missing},
		{"bishop_pair", "pieces", -3, WrongSign},
		{"tempo", "", 1, ""},
	} {
		weights := eval.Default().Clone()
		for i, w := range weights.Term(c.term) {
			weights.Term(c.term)[i] = eval.Weight{MG: c.factor * w.MG, EG: c.factor * w.EG}
		}
		r := testkit.Must(job(db, weights).Run(t.Context(), db))
		var text strings.Builder
		r.Print(&text)
		if c.group == "" {
			if r.Groups[0].Fault {
				t.Errorf("sound weights are blamed:\n%s", &text)
			}
			continue
		}
		mend := `--from "my weights.json" --terms ` + c.group + " --prove --out mended.json\n"
		if term := r.Terms[0]; r.Groups[0].Name != c.group || term.Name != c.term || term.Direction != c.direction || !strings.HasSuffix(text.String(), mend) {
			t.Errorf("%s times %d gave\n%s", c.term, c.factor, &text)
		}
		for _, e := range r.Groups[0].Examples {
			p := testkit.Must(board.ParseFEN(e.FEN))
			if eval.Explain(weights, &p).Score != e.Subject || e.Mended == e.Subject {
				t.Errorf("the example %+v is not the subject's", e)
			}
		}
	}
}

func TestPruningIsRankedByWhatItHides(t *testing.T) {
	db := withGames(t, 40)
	j := job(db, eval.Default())
	j.Subject.Off, j.Subject.Limit = search.Pruning&^(search.LateMovePruning|search.ReverseFutility|search.ProbCut), search.Limit{Depth: 2}
	r := new(Report)
	judge, sites, quietly := horizon.NewJudge(j.Referee), testkit.Must(j.Draw.Sites(t.Context(), db, 500, 40)), func(string, ...any) {}
	defer judge.Close()
	costs := testkit.Must(j.blamePruning(t.Context(), judge, r, sites[:400], quietly))
	// ProbCut needs more depth than the subject has, so it can hide nothing.
	if first, last := r.Techniques[0], r.Techniques[2]; r.Moves != 400 || first.Loss <= 0 || last.Name != "probcut" || last.Blunders != 0 || !strings.HasPrefix(r.Try, "farsight match") {
		t.Fatalf("got %+v", r)
	}
	if first, last := r.Techniques[0], r.Techniques[2]; first.NodeCost <= 1 || last.NodeCost != 1 {
		t.Errorf("%s costs %v times the nodes, and ProbCut %v", first.Name, first.NodeCost, last.NodeCost)
	}

	testkit.Check(t, j.weighPruning(t.Context(), r, costs, sites[400:], quietly))
	with := j.Subject
	with.Limit = search.Limit{Nodes: UsualNodes}
	config := horizon.RateConfig{Subjects: []player.Player{with, without(with, costs[0].Technique)}, Referee: j.Referee, Sites: sites[400:], SumOnly: true}
	rates := testkit.Must(horizon.Rate(t.Context(), config))
	if net := r.Techniques[0].Net; net.Moves != rates.Positions || math.Abs(net.LossRatio-rates.Subjects[1].MeanLoss/rates.Subjects[0].MeanLoss) > 1e-9 || r.Techniques[2].Net != nil {
		t.Errorf("the net effect is %+v, but the rates are %+v", net, rates)
	}

	j.Subject.Off |= testkit.Must(search.ParseTechnique(r.Techniques[0].Name))
	for _, e := range r.Techniques[0].Examples {
		game := board.NewGame(testkit.Must(board.ParseFEN(e.FEN)))
		if found := testkit.Must(testkit.Must(j.Subject.Start(t.Context())).Search(t.Context(), game, search.Request{Limit: j.Subject.Limit})); found.Move == e.Move {
			t.Errorf("without %s it still plays %+v", r.Techniques[0].Name, e)
		}
	}
}

func TestLittleEvidenceCallsNothingRight(t *testing.T) {
	db := withGames(t, 30)
	j := job(db, eval.Material())
	j.Time, j.Positions = time.Nanosecond, UsualPositions
	r := testkit.Must(j.Run(t.Context(), db))
	if r.Needed == nil || r.Needed.Positions < enoughPositions/2 || r.Needed.Seconds < 1 || r.Positions < fewestPositions || r.Positions > 1000 {
		t.Fatalf("%d positions need %+v", r.Positions, r.Needed)
	}
	for _, s := range slices.Concat(r.Groups, r.Terms) {
		if s.Direction == Right {
			t.Errorf("bare material's %s is called right", s.Name)
		}
	}
	var text strings.Builder
	r.Print(&text)
	if !strings.Contains(text.String(), fmt.Sprint("--positions ", r.Needed.Positions)) || strings.Contains(text.String(), "No group is at fault") {
		t.Errorf("got\n%s", &text)
	}
}

func TestTooFewGamesAreRefused(t *testing.T) {
	db := withGames(t, 2)
	if _, err := job(db, eval.Default()).Run(t.Context(), db); err == nil || !strings.Contains(err.Error(), "15 games or more") {
		t.Errorf("got %v", err)
	}
}
