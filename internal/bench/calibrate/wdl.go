package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/uci"
)

// outcome is how a game ended for the mover.
type outcome int

const (
	lost outcome = iota
	drawn
	won
)

// sample is a position that was searched in a game. Its score is the mover's.
type sample struct {
	score   eval.Score
	traits  uci.Traits
	outcome outcome
}

// loadGames returns the samples of each game in a database of one player's self-play.
// Mates need no model.
func loadGames(ctx context.Context, path string) (games [][]sample, player string, err error) {
	db, err := store.Open(ctx, path, store.ReadOnly)
	if err != nil {
		return nil, "", err
	}
	defer db.Close()
	for game, err := range db.Games(ctx, store.Filter{ByIndex: true}) {
		if err != nil {
			return nil, "", err
		}
		if player = cmp.Or(player, game.White); game.White != player || game.Black != player || game.Result == board.Unfinished {
			return nil, "", fmt.Errorf("%s: game %d is not a finished one of %s against itself", path, game.ID, player)
		}
		var samples []sample
		for ply, p := range game.Positions() {
			if score := game.Score(ply); score != eval.NoScore && !score.IsMate() {
				results := map[board.Result]outcome{board.WinFor(p.Turn()): won, board.Draw: drawn}
				samples = append(samples, sample{score.ForWhite(p.Turn()), uci.TraitsOf(p), results[game.Result]})
			}
		}
		games = append(games, samples)
	}
	return games, player, nil
}

func fitAndCheck(ctx context.Context, path string, w io.Writer) (*uci.WDL, error) {
	games, player, err := loadGames(ctx, path)
	if err != nil {
		return nil, err
	}
	var halves [2][][]sample // of whole games, since a game's positions share its result
	for i, game := range games {
		half := i / 2 % 2 // two by two, since the colour that moves first alternates
		halves[half] = append(halves[half], game)
	}
	model, err := fit(slices.Concat(halves[0]...))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	model.Player, model.Games = player, len(halves[0])
	printCheck(w, model, halves[1])
	return model, nil
}

const (
	traits     = len(uci.Traits{})
	parameters = 3 * traits

	maxSteps    = 200
	longestStep = 0.5
	settledStep = 1e-5
)

// fit finds the likeliest model by Fisher scoring.
func fit(samples []sample) (*uci.WDL, error) {
	model := new(uci.WDL)
	for range maxSteps {
		var step mat.VecDense
		if err := step.SolveVec(measure(model, samples)); err != nil {
			break
		}
		length := mat.Norm(&step, math.Inf(1))
		if length < settledStep {
			return model, nil
		}
		for i, weights := range []*uci.Traits{&model.Lead, &model.Power, &model.Margin} {
			for j := range weights {
				weights[j] += min(1, longestStep/length) * step.AtVec(i*traits+j)
			}
		}
	}
	return nil, fmt.Errorf("%d positions do not settle the model; play more games", len(samples))
}

// measure returns the information matrix and the gradient of the log-likelihood.
func measure(model *uci.WDL, samples []sample) (*mat.SymDense, *mat.VecDense) {
	const leastChance = 1e-9
	information, gradient := mat.NewSymDense(parameters, nil), mat.NewVecDense(parameters, nil)
	slope := mat.NewVecDense(parameters, nil) // of one outcome's chance
	for _, s := range samples {
		o := model.Odds(s.score, s.traits)
		win, loss := o.Chances()
		up, down := win*(1-win), loss*(1-loss)
		pawns := math.Log(max(math.Abs(float64(s.score)), 1) / 100)
		for result, c := range [...]struct{ chance, byLead, byMargin float64 }{
			lost: {loss, -down, -down}, drawn: {1 - win - loss, down - up, up + down}, won: {win, up, -up},
		} {
			for i, factor := range [...]float64{c.byLead * o.Lead, c.byLead * o.Lead * o.Power * pawns, c.byMargin * o.Margin} {
				for j, trait := range s.traits {
					slope.SetVec(i*traits+j, factor*trait)
				}
			}
			chance := max(c.chance, leastChance)
			information.SymRankOne(information, 1/chance, slope)
			if outcome(result) == s.outcome {
				gradient.AddScaledVec(gradient, 1/chance, slope)
			}
		}
	}
	return information, gradient
}
