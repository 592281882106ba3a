package selfplay_test

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

func series(seed uint64, threads int) selfplay.Config {
	return selfplay.Config{
		Player: player.ForTraining(eval.Default(), 60), Openings: selfplay.Openings{Seed: seed}, Rules: selfplay.DefaultRules(), Threads: threads,
	}
}

func TestASeedGivesTheSameGamesOnAnyThreads(t *testing.T) {
	play := func(config selfplay.Config, indexes ...int) (games [4]data.Game) {
		err := selfplay.Run(t.Context(), config, slices.Values(indexes), func(index int, game data.Game, _ int64) error {
			games[index] = game
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return games
	}
	alone := play(series(1, 1), 0, 1, 2, 3)
	if !reflect.DeepEqual(alone, play(series(1, 3), 3, 1, 2, 0)) {
		t.Error("three threads played other games than one")
	}
	if slices.Equal(alone[0].Moves, alone[2].Moves) || slices.Equal(alone[0].Moves, play(series(2, 1), 0)[0].Moves) {
		t.Error("another index or seed gave the same game")
	}
}

func TestAnErrorEndsTheRun(t *testing.T) {
	full := errors.New("disk full")
	endless := func(yield func(int) bool) {
		for i := 0; yield(i); i++ {
		}
	}
	if err := selfplay.Run(t.Context(), series(1, 2), endless, func(int, data.Game, int64) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}

func TestRandomOpeningsDifferAndAreBalanced(t *testing.T) {
	const count = 40
	judge := search.New(search.Options{Weights: eval.Material(), HashMB: 1})
	lopsided := func(opening openings.Opening) int {
		deeper, _ := judge.Search(t.Context(), opening.Game(), search.Request{Limit: search.Limit{Depth: 7}})
		if max(deeper.Score, -deeper.Score) > 150 {
			return 1
		}
		return 0
	}
	seen, screened, raw, random := map[uint64]bool{}, 0, 0, rand.New(rand.NewPCG(5, 5))
	for index := range count {
		opening, err := selfplay.Openings{Seed: 5}.At(t.Context(), index)
		if err != nil {
			t.Fatal(err)
		}
		seen[opening.Game().Position().Hash()] = true
		screened, raw = screened+lopsided(opening), raw+lopsided(openings.Random(random, len(opening.Moves)))
	}
	if len(seen) != count || 2*screened >= raw {
		t.Errorf("%d different openings of %d; %d are lopsided, against %d without screening", len(seen), count, screened, raw)
	}
}
