// This file plays a tournament, keeps its games, takes it up again from
// them, and shows its standings.

package match

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// TournamentPlan says what is played and where it is kept. An empty path keeps nothing.
type TournamentPlan struct {
	Players  []player.Player
	Pairings []Pairing
	Anchors  []Anchor
	Games    int // for each pairing
	Rules    selfplay.Rules
	SPRT     *SPRT
	Threads  int
	// Unless SeedGiven is set, the seed of Openings yields to that of a kept tournament.
	Openings          selfplay.Openings
	SeedGiven         bool
	PGN, DatabasePath string
}

// Play plays the games that the plan's files lack. Beside an error, it sums up all
// that have been played, if those are enough to rate everyone.
func (plan TournamentPlan) Play(ctx context.Context, meter *run.Reporter) (TournamentSummary, error) {
	t := &Tournament{
		Sides: sides(plan.Players), Pairings: plan.Pairings, Games: plan.Games, Rules: plan.Rules, SPRT: plan.SPRT, Threads: plan.Threads,
	}
	kept, err := openRecord(ctx, &plan, t, meter)
	if err != nil {
		return TournamentSummary{}, err
	}
	earlier, played, began := kept.earlier, 0, time.Now()
	t.Opening = plan.Openings.At
	t.OnGame = func(game Game) error {
		NoteFault(meter, game)
		played++
		meter.Progress(float64(played)/float64(t.Length()-earlier), "%d of %d games", earlier+played, t.Length())
		return kept.add(game)
	}
	if err = t.Run(ctx); err != nil && ctx.Err() != nil {
		err = plan.interruption(earlier+played, t.Length())
	} else if err == nil && played == 0 {
		meter.Notef("All its games have been played. For more, raise --games; for a new tournament, give another --seed.")
	}
	summary, unrated := summarise(&plan, t)
	summary.Earlier, summary.Seconds, summary.Complete = earlier, time.Since(began).Seconds(), err == nil
	if err == nil {
		err = unrated
	}
	return summary, errors.Join(err, kept.close(ctx, summary))
}

func (plan *TournamentPlan) interruption(games, length int) error {
	if plan.PGN == "" && plan.DatabasePath == "" {
		return fmt.Errorf("interrupted after %d of %d games; only a tournament with --pgn or --db can be resumed", games, length)
	}
	return fmt.Errorf("interrupted with %d of %d games saved; the same command resumes", games, length)
}

// sides numbers the players who share a name, since PGN would not tell them apart.
func sides(players []player.Player) (all []Side) {
	uses := map[string]int{}
	for _, p := range players {
		uses[p.Label()]++
	}
	for i, p := range players {
		side := NewSide(p)
		for shared := uses[side.Name] > 1; shared; shared = uses[side.Name] > 0 {
			side.Name += fmt.Sprintf(" (%d)", i+1)
		}
		all = append(all, side)
	}
	return all
}

// settings holds all that decides the games, but for the seed. The length, the
// anchors and the threads are left out, so they may change when a tournament is resumed.
type settings struct {
	Players  []entrant      `json:"players"`
	Pairings [][2]int       `json:"pairings"`
	Openings string         `json:"openings,omitempty"`
	Rules    selfplay.Rules `json:"rules"`
	SPRT     *SPRT          `json:"sprt,omitempty"`
}

type entrant struct {
	Name   string `json:"name"`
	Player string `json:"player"`
	Files  string `json:"files,omitempty"`
}

func (plan *TournamentPlan) settings() (json.RawMessage, error) {
	s := settings{Rules: plan.Rules, SPRT: plan.SPRT}
	for _, p := range plan.Players {
		s.Players = append(s.Players, entrant{p.Label(), p.ID(), p.Build()})
	}
	for _, p := range plan.Pairings {
		s.Pairings = append(s.Pairings, [2]int{p.A, p.B})
	}
	if book := plan.Openings.Book; book != nil {
		s.Openings = book.Hash()
	}
	return json.Marshal(s)
}
