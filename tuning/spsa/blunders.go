package spsa

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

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

// resultOf returns by how much the first player of a step did better.
func resultOf(o Outcome) float64 {
	result := float64(o.Wins)
	for _, gap := range o.Gaps {
		result += min(max(gap, -largestGap), largestGap)
	}
	return result
}

// referee returns the given referee, or the usual one, and the limit that it gets if it has none.
func (c *Config) referee() (player.Player, search.Limit) {
	referee, own := player.Player{Source: "default", Weights: eval.Default()}, c.Player.Limit
	if c.Referee != nil {
		referee = *c.Referee
	}
	if c.Set != nil {
		return referee, search.Limit{Nodes: horizon.RefereeNodes}
	}
	if c.Referee == nil && !c.Player.IsUCI() {
		referee.Source, referee.Weights = c.Player.Source, c.Player.Weights
	}
	return referee, search.Limit{Nodes: refereeEffort * max(own.Nodes, own.SoftNodes), Time: refereeEffort * own.Time}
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
func (r *tuningRun) splitSet(ctx context.Context) error {
	r.supply = supply{purpose: forPositions, isFixed: r.Set != nil, visits: tuningVisits}
	r.unseen = supply{purpose: forHeldOut, isFixed: r.Set != nil, visits: 1}
	if r.Set == nil {
		return nil
	}
	for _, site := range r.Set.Sites {
		into := &r.supply
		if site.Game%heldOutEvery == 0 {
			into = &r.unseen
		}
		into.sites = append(into.sites, site)
	}
	if len(r.supply.sites) < stepPositions {
		return fmt.Errorf("the refereed set has only %d positions beside those that are held out; a step alone takes %d", len(r.supply.sites), stepPositions)
	}
	// The set refuses any referee but its own, and should do so before a run begins.
	judge := horizon.NewJudge(horizon.Referee{Player: *r.Referee, Set: r.Set})
	_, _, err := judge.Appraise(ctx, &r.supply.sites[0].Position)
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
func (r *tuningRun) positions(ctx context.Context, s *supply, step int) (positions []board.Position, err error) {
	if !s.isFixed {
		if block := 1 + step/(blockSteps*s.visits); block != s.block {
			if s.sites, err = r.sample(ctx, seedFor(r.run.Seed, s.purpose, block)); err != nil {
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
func (r *tuningRun) sample(ctx context.Context, seed uint64) ([]horizon.Site, error) {
	weights := r.Player.Weights
	if r.Player.IsUCI() {
		weights = eval.Default()
	}
	nodes := min(cmp.Or(int(r.Player.Limit.Nodes), gameNodes), gameNodes)
	choosing, _ := selfplay.Openings{Book: r.Book, Seed: seed}.Split()
	games, config := make([]*data.Game, blockGames), selfplay.NewConfig(player.ForTraining(weights, nodes), choosing)
	config.Threads = r.Threads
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
func (r *tuningRun) holdOut(ctx context.Context) error {
	const stepsPerHeldOut, fewest = 20, 4
	steps := max(r.tuner.steps/stepsPerHeldOut, fewest)
	if r.unseen.isFixed {
		steps = min(steps, len(r.unseen.sites)/stepPositions)
	}
	tuned, err := r.Player.With(r.toward(1)...)
	if r.Objective != Blunders || steps == 0 || err != nil {
		return err
	}
	r.reporter.NextStage()
	var failure error
	var done atomic.Int64
	gaps := make([]float64, steps*stepPositions)
	err = r.runner.RunPairs(ctx, func(yield func(Pair) bool) {
		for step := range steps {
			p := Pair{Index: step, Players: [2]player.Player{tuned, r.Player}, Referee: *r.Referee}
			if p.Positions, failure = r.positions(ctx, &r.unseen, step); failure != nil || !yield(p) {
				return
			}
		}
	}, func(step int, o Outcome) error {
		copy(gaps[step*stepPositions:], o.Gaps)
		r.reporter.Progress(float64(done.Add(1))/float64(steps), "Comparing on positions that were held out")
		return nil
	})
	if err = errors.Join(err, failure); err == nil {
		r.heldOut = newHeldOut(gaps)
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
