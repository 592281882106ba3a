package spsa

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"

	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

const (
	// stepPositions make a step cost about what a pair of games does.
	stepPositions = 16
	// refereeEffort is the referee's limit, as a multiple of the player's. It only has to be
	// right more often than the players, and more positions tell more than surer verdicts.
	refereeEffort = 4
	// largestGap is the most that one position counts. Else a few huge blunders, which
	// either player makes by chance, would drown all the rest.
	largestGap = horizon.BlunderLoss / 2
)

// leadOf returns by how much the first player of a step did better.
func leadOf(o Outcome) float64 {
	lead := float64(o.Wins)
	for _, gap := range o.Gaps {
		lead += min(max(gap, -largestGap), largestGap)
	}
	return lead
}

// referee returns the given referee, or the usual one, with a limit.
func (c *Config) referee() player.Player {
	referee, own := player.Player{Source: "default", Weights: eval.Default()}, c.Player.Limit
	if c.Referee != nil {
		referee = *c.Referee
	}
	if c.Set != nil {
		return referee.OrLimit(search.Limit{Nodes: horizon.RefereeNodes})
	}
	if c.Referee == nil && !c.Player.IsUCI() {
		referee.Source, referee.Weights = c.Player.Source, c.Player.Weights
	}
	return withSmallTable(referee.OrLimit(search.Limit{Nodes: refereeEffort * max(own.Nodes, own.SoftNodes), Time: refereeEffort * own.Time}))
}

// A supply deals positions to steps: those of a refereed set, round and round, or else
// fresh ones, from a block of quick games for each so many steps.
//
// The referee costs three times what both players do, so tuning goes through each block several
// times. Other probes choose other moves there, but mostly ones whose verdicts are cached by then.
type supply struct {
	purpose purpose
	isFixed bool
	visits  int // to each fresh position
	block   int // counted from 1
	sites   []horizon.Site
}

const (
	blockGames, blockSteps = 16, 24
	tuningVisits           = 6
	gameNodes              = 200 // or the player's, if those are fewer
	// One of this many games of a set is held out.
	heldOutEvery = 10
)

// splitSet holds out whole games, since the positions of one are much alike.
func (c *course) splitSet(ctx context.Context) error {
	c.supply = supply{purpose: forPositions, isFixed: c.Set != nil, visits: tuningVisits}
	c.unseen = supply{purpose: forHeldOut, isFixed: c.Set != nil, visits: 1}
	if c.Set == nil {
		return nil
	}
	for _, site := range c.Set.Sites {
		into := &c.supply
		if site.Game%heldOutEvery == 0 {
			into = &c.unseen
		}
		into.sites = append(into.sites, site)
	}
	if len(c.supply.sites) < stepPositions {
		return fmt.Errorf("the refereed set has only %d positions beside those that are held out; a step alone takes %d", len(c.supply.sites), stepPositions)
	}
	// The set refuses any referee but its own, and should do so before a run begins.
	judge := horizon.NewJudge(horizon.Referee{Player: *c.Referee, Set: c.Set})
	_, _, err := judge.Appraise(ctx, &c.supply.sites[0].Position)
	return cmp.Or(err, judge.Close())
}

func hashOf(sites []horizon.Site) string {
	digest := sha256.New()
	for _, site := range sites {
		fmt.Fprintln(digest, site.Position.FEN(), site.Game)
	}
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}

// positions returns those of a step. They follow from the seed and the step alone.
func (c *course) positions(ctx context.Context, s *supply, step int) (positions []board.Position, err error) {
	if !s.isFixed {
		if block := 1 + step/(blockSteps*s.visits); block != s.block {
			if s.sites, err = c.sample(ctx, seedFor(c.Seed, s.purpose, block)); err != nil {
				return nil, err
			}
			s.block = block
		}
		step %= blockSteps
	}
	for i := range stepPositions {
		positions = append(positions, s.sites[(step*stepPositions+i)%len(s.sites)].Position)
	}
	return positions, nil
}

// sample plays a block's games. Farsight plays them even for another engine, as that is quick and repeats.
func (c *course) sample(ctx context.Context, seed uint64) ([]horizon.Site, error) {
	weights := c.Player.Weights
	if c.Player.IsUCI() {
		weights = eval.Default()
	}
	nodes := min(cmp.Or(int(c.Player.Limit.Nodes), gameNodes), gameNodes)
	games, config := make([]*data.Game, blockGames), selfplay.NewConfig(player.ForTraining(weights, nodes), selfplay.Openings{Book: c.Book, Seed: seed})
	config.Threads = c.Threads
	err := selfplay.Run(ctx, config, pool.Numbers(blockGames), func(index int, game data.Game, _ int64) error {
		games[index] = &game
		return nil
	})
	if err != nil {
		return nil, err
	}
	sites := horizon.Sample(games, blockSteps*stepPositions, seed)
	if len(sites) == 0 {
		return nil, errors.New("games from these openings have no undecided position; give other openings")
	}
	return sites, nil
}

// HeldOut compares the tuned player with the start, in positions of games that no step saw.
type HeldOut struct {
	Positions int `json:"positions"`
	// Gain is the expected score that the tuned player gives up less, in 1,000 moves.
	// GainError is half its 95% interval.
	Gain      float64 `json:"gain"`
	GainError float64 `json:"gain_error"`
	// Cured counts the positions in which the start's move is worse than the tuned
	// player's by a whole blunder, and Caused those in which it is so much better.
	Cured  int `json:"blunders_cured"`
	Caused int `json:"blunders_caused"`
}

// holdOut spends a twentieth of the tuning's steps, or a few.
func (c *course) holdOut(ctx context.Context) error {
	const stepsPerHeldOut, fewest = 20, 4
	steps := max(c.tuner.steps/stepsPerHeldOut, fewest)
	if c.unseen.isFixed {
		steps = min(steps, len(c.unseen.sites)/stepPositions)
	}
	tuned, err := c.Player.With(c.toward(1)...)
	if c.Objective != Blunders || steps == 0 || err != nil {
		return err
	}
	c.show(1-c.closing(), "Comparing on positions that were held out")
	var failure error
	gaps := make([]float64, steps*stepPositions)
	err = c.runner.RunDuels(ctx, func(yield func(Pair) bool) {
		for step := range steps {
			d := Pair{Index: step, Players: [2]player.Player{tuned, c.Player}, Referee: *c.Referee}
			if d.Positions, failure = c.positions(ctx, &c.unseen, step); failure != nil || !yield(d) {
				return
			}
		}
	}, func(step int, o Outcome) error {
		copy(gaps[step*stepPositions:], o.Gaps)
		return nil
	})
	if err = errors.Join(err, failure); err == nil {
		c.heldOut = newHeldOut(gaps)
	}
	return err
}

func newHeldOut(gaps []float64) *HeldOut {
	const moves, errorsIn95Percent = 1000, 1.96
	h, n := &HeldOut{Positions: len(gaps)}, float64(len(gaps))
	var sum, squares float64
	for _, gap := range gaps {
		sum, squares = sum+gap, squares+gap*gap
		h.Cured, h.Caused = h.Cured+one(gap >= horizon.BlunderLoss), h.Caused+one(-gap >= horizon.BlunderLoss)
	}
	h.Gain, h.GainError = moves*sum/n, moves*errorsIn95Percent*math.Sqrt(max(squares-sum*sum/n, 0)/(n*(n-1)))
	return h
}
