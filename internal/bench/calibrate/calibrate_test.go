package main

import (
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/uci"
)

// simulate draws games of one position each, by adding luck to a lead.
func simulate(seed uint64, count int, sharpness float64) (games [][]sample) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range count {
		material, clock := random.Float64()-0.5, random.Float64()
		s := sample{eval.Score(random.IntN(1200) - 600), uci.Traits{1, material, material * material, clock}, drawn}
		lead := sharpness * math.Exp(-material) * math.Copysign(math.Pow(math.Abs(float64(s.score))/100, 0.8), float64(s.score))
		luck, margin := random.Float64(), math.Exp(clock-0.5)
		lead += math.Log(luck / (1 - luck))
		if lead > margin {
			s.outcome = won
		} else if lead < -margin {
			s.outcome = lost
		}
		games = append(games, []sample{s})
	}
	return games
}

func worstMiss(model *uci.WDL, games [][]sample) (worst float64) {
	for _, t := range check(model, games) {
		worst = max(worst, math.Abs(t.wins-t.statedWins)/t.positions, math.Abs(t.draws-t.statedDraws)/t.positions)
	}
	return worst
}

func TestTheFitRecoversAKnownModelAndTheCheckTellsAWrongOne(t *testing.T) {
	model := testkit.Must(fit(slices.Concat(simulate(1, 20_000, 1)...)))
	for name, miss := range map[string]float64{
		"lead": model.Lead[0], "lead by material": model.Lead[1] + 1, "power": model.Power[0] - math.Log(0.8),
		"margin": model.Margin[0] + 0.5, "margin by clock": model.Margin[3] - 1,
	} {
		if math.Abs(miss) > 0.15 {
			t.Errorf("the %s is off by %.2f", name, miss)
		}
	}
	if alike, sharper := worstMiss(model, simulate(2, 50_000, 1)), worstMiss(model, simulate(3, 50_000, 2)); !(alike < 0.03 && sharper > 0.1) {
		t.Errorf("off by %.3f on games like its own, and by %.3f on others", alike, sharper)
	}
	if _, err := fit(nil); err == nil {
		t.Error("a model came from no games")
	}
}

func TestSamplesAreForTheMover(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.db")
	db := testkit.Must(store.Open(t.Context(), path, store.Create))
	defer db.Close()
	game := store.Game{
		Run:  testkit.Must(db.AddRun(t.Context(), store.SelfplayRun, 1, nil)).ID,
		Game: data.Game{White: "a", Black: "a", Start: board.Start(), Result: board.BlackWins, Scores: []eval.Score{eval.NoScore, -20, -90, 1 - eval.Mate}},
	}
	for ply, text := range []string{"f3", "e5", "g4", "Qh4#"} {
		game.Moves = append(game.Moves, testkit.Must(game.Until(ply).Position().ParseMove(text)))
	}
	writer := db.NewWriter()
	defer writer.Close()
	testkit.Check(t, errors.Join(writer.Add(&game), writer.Flush()))
	games, _, err := loadGames(t.Context(), path)
	full := uci.Traits{1, 0.5, 0.25, 0}
	if want := [][]sample{{{20, full, won}, {-90, full, lost}}}; err != nil || !reflect.DeepEqual(games, want) {
		t.Errorf("got %v, %v", games, err)
	}
	game.Index, game.Black = 1, "b"
	testkit.Check(t, errors.Join(writer.Add(&game), writer.Flush()))
	if _, _, err := loadGames(t.Context(), path); err == nil || !strings.Contains(err.Error(), "against itself") {
		t.Errorf("got %v", err)
	}
}

func TestALadderMustRise(t *testing.T) {
	read := func(standings string) (uci.Ladder, error) {
		path := filepath.Join(t.TempDir(), "standings.json")
		testkit.Check(t, os.WriteFile(path, []byte(`{"standings": [`+standings+`]}`), 0o600))
		return readLadder(path, io.Discard)
	}
	const top = `{"name": "90 nodes", "elo": 1496, "elo_error": 52}, {"name": "Anchor", "elo": 1400}`
	got, err := read(top + `, {"name": "30 nodes", "elo": 1203}`)
	if want := (uci.Ladder{{Nodes: 30, Elo: 1200}, {Nodes: 90, Elo: 1500, EloError: 50}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for standings, want := range map[string]string{top: "at least two", top + `, {"name": "200 nodes", "elo": 1300}`: "200 nodes did no better than 90"} {
		if _, err := read(standings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
