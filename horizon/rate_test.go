package horizon

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

func randomGames(n, plies int) (games []*data.Game) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range n {
		games = append(games, &data.Game{Start: board.Start(), Moves: openings.Random(rng, plies).Moves})
	}
	return games
}

func TestSampleSpreadsOverGames(t *testing.T) {
	games := randomGames(10, 30)
	games[0].Scores = slices.Repeat([]eval.Score{-900}, 30)
	games[1].Opening = 30
	games = append(games, games[2])
	sites, perGame, seen := Sample(games, 1000, 1), map[int]int{}, map[uint64]bool{}
	for i, s := range sites {
		if s.Game < 2 || s.Ply < 16 || seen[s.Position.Hash()] || s.Position != *games[s.Game].Until(s.Ply).Position() || i < 8 && perGame[s.Game] > 0 {
			t.Errorf("site %d is ply %d of game %d", i, s.Ply, s.Game)
		}
		perGame[s.Game]++
		seen[s.Position.Hash()] = true
	}
	if len(sites) < 100 || !slices.Equal(Sample(games, 20, 1), sites[:20]) || slices.Equal(Sample(games, 20, 2), sites[:20]) {
		t.Errorf("%d sites, or the seed does not decide them", len(sites))
	}
}

func TestRateCountsTheSameOnAnyThreadsAndFromTheCache(t *testing.T) {
	db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "cache.db"), store.Create))
	defer db.Close()
	config := RateConfig{
		Subjects: []player.Player{counting(1, search.Quiescence), counting(3, 0)}, Referee: countingReferee(600),
		Sites: Sample(randomGames(30, 20), 60, 1), Positions: 16, Threads: 3,
	}
	rates := testkit.Must(Rate(t.Context(), config))

	j, positions, blunders := newTestJudge(t, config.Referee), 0, 0
	for _, s := range config.Sites {
		if best := testkit.Must(j.look(t.Context(), &s.Position, j.referee.Limit)); positions < 16 && max(best.Score, -best.Score) <= 292 {
			positions++
			v := testkit.Must(j.Verdict(t.Context(), &s.Position, freshSearch(t, config.Subjects[0], &s.Position, 1).Move))
			blunders += int(one(v.Blunder()))
		}
	}
	greedy, classes, motifs := rates.Subjects[0], 0, 0
	for _, f := range greedy.Classes {
		classes += f.Count
	}
	for _, f := range greedy.Motifs {
		motifs += f.Count
	}
	if rates.Positions != 16 || blunders == 0 || greedy.Blunders.Count != blunders || classes != blunders || motifs != blunders {
		t.Errorf("got %+v, want %d blunders in 16 positions", rates, blunders)
	}
	if c := rates.Comparisons[0]; c.Subject != 1 || c.Difference >= 0 {
		t.Errorf("the deeper subject compares as %+v", c)
	}

	var limits []search.Limit
	config.Referee, config.Threads = loggedReferee(600, &limits), 1
	config.Referee.Cache = db
	first := testkit.Must(Rate(t.Context(), config))
	searches := len(limits)
	if again := testkit.Must(Rate(t.Context(), config)); !reflect.DeepEqual(first, rates) || !reflect.DeepEqual(again, rates) || len(limits) != searches {
		t.Errorf("%d searches more, and got\n%+v\n%+v\nwant\n%+v", len(limits)-searches, first, again, rates)
	}
}

func ones(n, length int) []float64 {
	return append(slices.Repeat([]float64{1}, n), make([]float64, length-n)...)
}

func TestStatisticsOfIndependentPositions(t *testing.T) {
	// Wilson's interval for 10 in 100 is 5.52% to 17.44%.
	if f := frequency(ones(10, 100), ones(100, 100)); math.Abs(f.Low-55.2) > 0.5 || math.Abs(f.High-174.4) > 0.6 {
		t.Errorf("got %+v", f)
	}
	// McNemar's statistic for 15 against 5 is 5, which has p = 0.02535.
	base := ones(5, 100)
	slices.Reverse(base)
	if c := compare(ones(15, 100), base, ones(100, 100)); math.Abs(c.P-0.02535) > 1e-4 || c.Ratio != 3 || math.Abs(c.Difference-100) > 1e-9 {
		t.Errorf("got %+v", c)
	}
}

func TestIntervalsHoldWhenBlundersCluster(t *testing.T) {
	const trials, games, size = 1000, 150, 10
	rng, covered, alarms := rand.New(rand.NewPCG(3, 4)), 0.0, 0.0
	draw := func() (counts []float64) { // a fifth of the games hold all the blunders
		for range games {
			counts = append(counts, one(rng.IntN(5) == 0)*float64(rng.IntN(size+1)))
		}
		return counts
	}
	sizes := slices.Repeat([]float64{size}, games)
	for range trials {
		f := frequency(draw(), sizes)
		covered += one(f.Low <= 100 && 100 <= f.High) / trials
		alarms += one(compare(draw(), draw(), sizes).P < 0.05) / trials
	}
	if math.Abs(covered-0.95) > 0.025 || math.Abs(alarms-0.05) > 0.025 {
		t.Errorf("the interval covered %.3f, and the test cried wolf in %.3f", covered, alarms)
	}
}

func TestCalibrateUndoesAChangeOfScale(t *testing.T) {
	standard, doubled := countingReferee(300), countingReferee(300)
	for i := range doubled.Weights.Values {
		doubled.Weights.Values[i].MG *= 2
		doubled.Weights.Values[i].EG *= 2
	}
	if c := testkit.Must(Calibrate(t.Context(), doubled, standard, Sample(randomGames(40, 30), 40, 1), 1)); math.Abs(c.K-1.5/2) > 0.08 {
		t.Errorf("got %+v, want half of 1.5", c)
	}
}
