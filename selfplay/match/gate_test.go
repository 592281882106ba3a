package match

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

// lover values a queen at a share of the way from 900 centipawns to another value.
func lover(queen int, share float64) player.Player {
	proposed := eval.Material()
	proposed.Term("material")[4] = eval.Weight{MG: queen, EG: queen}
	return player.Player{Weights: eval.Material().Toward(proposed, share), Limit: search.Limit{Depth: 1}, HashMB: 1}
}

var strong = player.Player{Weights: eval.Default(), Limit: search.Limit{Depth: 1}, HashMB: 1}

// cheapOpenings saves the search that screens random ones.
func cheapOpenings(t *testing.T, seed uint64) selfplay.Openings {
	random := rand.New(rand.NewPCG(1, 1))
	var lines strings.Builder
	for range 100 {
		fmt.Fprintln(&lines, openings.Random(random, 4).Game().Position().FEN())
	}
	path := filepath.Join(t.TempDir(), "book.epd")
	testkit.Check(t, os.WriteFile(path, []byte(lines.String()), 0o644))
	return selfplay.Openings{Book: testkit.Must(openings.Load(path)), Seed: seed}
}

func TestTheGateShortensAChangeUntilItHolds(t *testing.T) {
	for _, c := range []struct {
		players []player.Player // for each share
		trials  int
		holds   bool
	}{
		{[]player.Player{strong}, 1, true},
		{[]player.Player{lover(-900, 1), strong}, 2, true},
		{[]player.Player{lover(0, 0), lover(0, 0), lover(0, 0)}, 3, false}, // level is no gain
		{[]player.Player{lover(-9900, 1), lover(-9900, 0.5), lover(-9900, 0.25)}, 3, false},
	} {
		var asked []float64
		trials := testkit.Must(Gate{Games: 20}.Choose(t.Context(), lover(0, 0), func(share float64) (player.Player, error) {
			asked = append(asked, share)
			return c.players[len(asked)-1], nil
		}, cheapOpenings(t, 1)))
		if !slices.Equal(asked, []float64{1, 0.5, 0.25}[:c.trials]) || len(trials) != c.trials || trials[c.trials-1].Holds() != c.holds {
			t.Errorf("asked for %v, and got %+v; want %d trials", asked, trials, c.trials)
		}
	}
}

func TestOnlyALeadBeyondChanceIsAProof(t *testing.T) {
	start := lover(0, 0)
	for winner, want := range map[*player.Player]bool{&strong: true, &start: false, new(lover(-900, 1)): false} {
		proof, _, err := Gate{Games: 1000, Time: 1}.Confirm(t.Context(), start, *winner, cheapOpenings(t, 2))
		if err != nil || proof.Kept != want || proof.Games != fewestGames {
			t.Errorf("%+v, %v; want %v after the fewest games", proof, err, want)
		}
	}
}

func TestAProofPlaysAllItsGamesAndIsStoredOnce(t *testing.T) {
	db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "proof.db"), store.Create))
	defer db.Close()
	starts := map[string]int{}
	gate := Gate{Games: 120, DB: db, Row: store.Match{Run: testkit.Must(db.AddRun(t.Context(), store.SPSARun, 1, nil)).ID}}
	gate.OnGame = func(game Game) error {
		starts[game.Until(game.Opening).Position().FEN()]++
		return nil
	}
	proof, winner, err := gate.Prove(t.Context(), lover(0, 0), func(float64) (player.Player, error) { return strong, nil }, cheapOpenings(t, 3))
	if err != nil || !proof.Kept || proof.Games != 120 || proof.Share != 1 || proof.Trials[0].Games != 36 || len(starts) != (120+36)/2 {
		t.Fatalf("%+v, %v, from %d openings", proof, err, len(starts))
	}
	clear(starts)
	again, _, err := gate.Confirm(t.Context(), lover(0, 0), winner, cheapOpenings(t, 4))
	stored := testkit.Must(db.Matches(t.Context(), 0))
	if err != nil || again.Estimate != proof.Estimate || len(starts) > 0 || len(stored) != 1 || stored[0].Elo != proof.Elo || stored[0].Purpose != store.ProofMatch {
		t.Errorf("after a kill: %+v, %v, from %d openings; stored %+v", again, err, len(starts), stored)
	}

	gate.Games = fewestGames
	other, _, err := gate.Confirm(t.Context(), lover(0, 0), lover(-900, 1), cheapOpenings(t, 4))
	stored = testkit.Must(db.Matches(t.Context(), 0))
	if err != nil || other.Kept || len(stored) != 1 || stored[0].Elo != other.Elo {
		t.Errorf("with another winner after a kill: %+v, %v; stored %+v", other, err, stored)
	}
}

func TestThePValueCountsEveryWayThePairsCouldHaveGone(t *testing.T) {
	for _, p := range []Pentanomial{{0, 0, 5000, 0, 3}, {0, 0, 9, 0, 0}, {1, 2, 3, 4, 5}, {3, 1, 0, 2, 0}, {0, 3, 1, 7, 0}} {
		margins := slices.Concat(slices.Repeat([]int{1}, p[1]+p[3]), slices.Repeat([]int{2}, p[0]+p[4]))
		asGood := 0
		for signs := range 1 << len(margins) {
			lead := 0
			for i, margin := range margins {
				lead += margin * (signs>>i&1*2 - 1)
			}
			if lead >= p[3]-p[1]+2*(p[4]-p[0]) {
				asGood++
			}
		}
		if want := float64(asGood) / float64(int(1)<<len(margins)); !(math.Abs(p.PValue()-want) < 1e-9) {
			t.Errorf("%v: got %v, want %v", p, p.PValue(), want)
		}
	}
}

// The chance to pass is summed over every pentanomial, so it has no error of sampling.
func TestEqualPlayersPassAtMostOneTimeInTwenty(t *testing.T) {
	highest := 0.0
	for _, draws := range []float64{0, 0.3, 0.6, 0.9, 0.99} {
		win := (1 - draws) / 2
		pairChances := [5]float64{win * win, 2 * win * draws, draws*draws + 2*win*win, 2 * win * draws, win * win}
		chances := map[Pentanomial]float64{{}: 1}
		for games := 2; games <= 30; games += 2 {
			longer, passes := map[Pentanomial]float64{}, 0.0
			for p, chance := range chances {
				for outcome, pairChance := range pairChances {
					next := p
					next[outcome]++
					longer[next] += chance * pairChance
				}
			}
			chances = longer
			for p, chance := range chances {
				if isProof(p) {
					passes += chance
				}
			}
			highest = max(highest, passes)
		}
	}
	if highest > 0.05 || highest < 0.03 {
		t.Errorf("at most %.2f%% pass, want a little under 5%%", 100*highest)
	}
}

func TestEqualPlayersSeldomPassLongMatches(t *testing.T) {
	testkit.Long(t)
	const matches = 20_000 // for a standard error of 0.15%
	random := rand.New(rand.NewPCG(1, 1))
	for _, games := range []int{20, 50, 100, 400, 2000} {
		for _, draws := range []float64{0, 0.3, 0.6, 0.9, 0.99} {
			halfPoints := func() int {
				if random.Float64() < draws {
					return 1
				}
				return 2 * random.IntN(2)
			}
			passed := 0
			for range matches {
				var p Pentanomial
				for range games / 2 {
					p[halfPoints()+halfPoints()]++
				}
				if isProof(p) {
					passed++
				}
			}
			share := float64(passed) / matches
			t.Logf("%d games, %.0f%% drawn: %.2f%% pass", games, 100*draws, 100*share)
			if share > 0.05+3*math.Sqrt(0.05*0.95/matches) {
				t.Error("that is too many")
			}
		}
	}
}
