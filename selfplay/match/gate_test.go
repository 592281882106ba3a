package match

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/openings"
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
		{[]player.Player{{Weights: eval.Default(), Limit: search.Limit{Depth: 1}}}, 1, true},
		{[]player.Player{lover(-900, 1), lover(-900, 0)}, 2, true},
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
	start, strong := lover(0, 0), player.Player{Weights: eval.Default(), Limit: search.Limit{Depth: 1}}
	for winner, want := range map[*player.Player]bool{&strong: true, &start: false, new(lover(-900, 1)): false} {
		proof, _, err := Gate{Games: 1000, Time: 1}.Confirm(t.Context(), start, *winner, cheapOpenings(t, 2))
		if err != nil || proof.Kept != want || proof.Games != fewestGames {
			t.Errorf("%+v, %v; want %v after the fewest games", proof, err, want)
		}
	}
	// Equal players, in simulated matches, pass one time in twenty.
	random, passed := rand.New(rand.NewPCG(1, 1)), 0
	for range 4000 {
		var p Pentanomial
		for range 200 {
			p[random.IntN(3)+random.IntN(3)]++
		}
		if isProof(p) {
			passed++
		}
	}
	if passed < 160 || passed > 240 {
		t.Errorf("%d of 4000 passed, want about 200", passed)
	}
}
