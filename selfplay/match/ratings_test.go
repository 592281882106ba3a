package match

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func mustRate(t *testing.T, players int, meetings ...Meeting) *Ratings {
	t.Helper()
	ratings, err := Rate(players, meetings)
	if err != nil {
		t.Fatal(err)
	}
	return ratings
}

func TestTwoPlayersAreRatedAsTheirMatchIs(t *testing.T) {
	got := mustRate(t, 2, Meeting{Pairing{0, 1}, Pentanomial{559, 3841, 7174, 3978, 642}}).Over(0, 1)
	if math.Abs(got.Elo-3.25) > 0.01 || math.Abs(got.EloError-2.36) > 0.01 {
		t.Errorf("got %+v, want 3.25 ± 2.36", got)
	}
}

// Along a chain nothing contradicts a match, so gaps add up, and so do their variances.
func TestAChainAddsUp(t *testing.T) {
	first, second := Pentanomial{20, 100, 300, 400, 180}, Pentanomial{300, 350, 250, 80, 20}
	ratings := mustRate(t, 3, Meeting{Pairing{0, 1}, first}, Meeting{Pairing{2, 1}, second})
	got, a, b := ratings.Over(0, 2), first.Elo(), second.Elo()
	if math.Abs(got.Elo-(a.Elo-b.Elo)) > 1e-6 || math.Abs(got.EloError/math.Hypot(a.EloError, b.EloError)-1) > 0.01 {
		t.Errorf("got %+v from %+v and %+v", got, a, b)
	}
	if sum := ratings.Over(0).Elo + ratings.Over(1).Elo + ratings.Over(2).Elo; math.Abs(sum) > 1e-6 || ratings.Over(1, 1) != (Estimate{}) {
		t.Errorf("the ratings add up to %g, and a player stands %+v over itself", sum, ratings.Over(1, 1))
	}
}

// simulatePairs plays games whose expected score is logistic in the gap. An opening
// hands some games to one colour, and others are drawn, neither of which moves the mean.
func simulatePairs(random *rand.Rand, gap float64, pairs int) (counts Pentanomial) {
	score := 1 / (1 + math.Pow(10, -gap/400))
	for range pairs {
		tilt, halfPoints := (2*random.Float64()-1)*0.8*min(score, 1-score), 0
		for _, expected := range []float64{score + tilt, score - tilt} {
			draw := min(expected, 1-expected)
			if luck := random.Float64(); luck < draw {
				halfPoints++
			} else if luck < expected+draw/2 {
				halfPoints += 2
			}
		}
		counts[halfPoints]++
	}
	return counts
}

func TestKnownRatingsLieWithinTheirIntervals(t *testing.T) {
	truth := []float64{0, -260, -120, -40, 90, 330} // their mean is 0
	for _, c := range []struct {
		name  string
		pairs int
		meet  func(a, b int) bool
	}{
		{"round robin", 50, func(a, b int) bool { return true }},
		{"short round robin", 4, func(a, b int) bool { return true }},
		{"gauntlet", 40, func(a, b int) bool { return a == 0 }},
		{"ladder", 20, func(a, b int) bool { return b-a <= 2 }},
	} {
		const trials = 500
		random, within := rand.New(rand.NewPCG(1, 2)), 0
		for range trials {
			var meetings []Meeting
			for b := range truth {
				for a := range b {
					if c.meet(a, b) {
						meetings = append(meetings, Meeting{Pairing{a, b}, simulatePairs(random, truth[a]-truth[b], c.pairs)})
					}
				}
			}
			ratings := mustRate(t, len(truth), meetings...)
			for i, elo := range truth {
				if e := ratings.Over(i); e.EloLow <= elo && elo <= e.EloHigh {
					within++
				}
			}
		}
		share := float64(within) / float64(trials*len(truth))
		t.Logf("%s: %.1f%% within", c.name, 100*share)
		if share < 0.93 || share > 0.975 {
			t.Errorf("%s: the intervals should hold 95%%", c.name)
		}
	}
}

func TestSweepsKeepTheirOrderAndSayThatTheyAreUnbounded(t *testing.T) {
	sweep := Pentanomial{4: 10}
	alone := mustRate(t, 2, Meeting{Pairing{0, 1}, sweep}).Over(0, 1)
	if math.Abs(alone.Elo-sweep.Elo().Elo) > 1e-6 || alone.EloError < 400 {
		t.Errorf("a sweep is %+v, and in a match %+v", alone, sweep.Elo())
	}

	// Each of 30 players wins both games against all who follow.
	const players = 30
	var meetings []Meeting
	for b := range players {
		for a := range b {
			meetings = append(meetings, Meeting{Pairing{b, a}, Pentanomial{0: 1}})
		}
	}
	ratings := mustRate(t, players, meetings...)
	for i := range players - 1 {
		if lead := ratings.Over(i, i+1); !(lead.Elo > 0 && lead.EloError > 0) || len(ratings.Swept) != len(meetings) {
			t.Fatalf("player %d leads by %+v, with %d sweeps", i, lead, len(ratings.Swept))
		}
	}

	even := Pentanomial{1, 2, 4, 2, 1}
	bounded := mustRate(t, 4, Meeting{Pairing{0, 1}, even}, Meeting{Pairing{1, 2}, even}, Meeting{Pairing{0, 2}, sweep}, Meeting{Pairing{2, 3}, sweep})
	if !slices.Equal(bounded.Swept, []Pairing{{2, 3}}) {
		t.Errorf("only the last player's gap has no bound: %v", bounded.Swept)
	}
}

func TestAllDrawsProveNoCertainty(t *testing.T) {
	if got := mustRate(t, 2, Meeting{Pairing{0, 1}, Pentanomial{2: 10}}).Over(0, 1); got.Elo != 0 || got.EloError < 20 {
		t.Errorf("got %+v", got)
	}
}

func TestRatingsNeedJoinedPlayers(t *testing.T) {
	played := Pentanomial{2: 1}
	for name, meetings := range map[string][]Meeting{
		"no games":   nil,
		"two groups": {{Pairing{0, 1}, played}, {Pairing{2, 3}, played}, {Pairing{1, 2}, Pentanomial{}}},
		"a stranger": {{Pairing{0, 4}, played}},
		"itself":     {{Pairing{1, 1}, played}},
	} {
		if _, err := Rate(4, meetings); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
