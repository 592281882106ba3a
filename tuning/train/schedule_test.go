package train

import (
	"testing"
	"time"

	"github.com/farsight/farsight/eval"
)

// simulate runs a schedule on a machine with fixed costs, and returns the sizes
// of its generations and the time before the closing measurements.
func simulate(s Config, perGame, fitting time.Duration) (sizes []int, elapsed time.Duration) {
	s.Start = eval.Material()
	for done := (state{}); !done.Closing; {
		p, games := s.plan(&done), 0
		for ; p.wants(games, done.Elapsed); games++ {
			done.Elapsed += perGame
		}
		done.Closing = p.isLast || done.Elapsed >= p.deadline
		done.Elapsed += fitting + time.Duration(matchGames(games))*perGame
		done.Done, done.PerGame, done.Fitting = done.Done+1, perGame, fitting
		sizes, elapsed = append(sizes, games), done.Elapsed
	}
	return sizes, elapsed
}

func TestAScheduleFillsItsTimeOnAnyMachine(t *testing.T) {
	for _, limit := range []time.Duration{time.Minute, 3 * time.Minute, 2 * time.Hour} {
		for _, perGame := range []time.Duration{2 * time.Millisecond, 50 * time.Millisecond, 400 * time.Millisecond} {
			sizes, elapsed := simulate(Config{Time: limit}, perGame, 2*time.Second)
			if share := float64(elapsed) / float64(limit); share < 0.75 || share > 1.01 {
				t.Errorf("%v at %v a game: generations %v took %v", limit, perGame, sizes, elapsed)
			}
		}
	}
}

func TestGenerationsAndGamesAreObeyed(t *testing.T) {
	if sizes, _ := simulate(Config{Generations: 3, Games: 7}, time.Hour, time.Hour); len(sizes) != 3 || sizes[2] != 7 {
		t.Errorf("without a time limit: %v", sizes)
	}
	if sizes, _ := simulate(Config{Generations: 2, Time: time.Hour}, time.Millisecond, time.Second); len(sizes) != 2 || sizes[1] <= sizes[0] {
		t.Errorf("with time to spare: %v", sizes)
	}
}

func TestAllGamesIsTheSumOfTheGenerations(t *testing.T) {
	for _, s := range []Config{{Generations: 1}, {Generations: 3}, {Generations: 10}, {Generations: 5000}, {Generations: 4, Games: 7}} {
		want := 0
		for generation := 1; generation <= s.Generations; generation++ {
			want += s.games(generation)
		}
		if got := s.allGames(); got != float64(want) {
			t.Errorf("%+v: %v games, want %d", s, got, want)
		}
	}
}
