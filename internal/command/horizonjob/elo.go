package horizonjob

import (
	"context"

	"github.com/farsight/farsight/internal/view/progress"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
)

// Elo is the result of one subject's match against another.
type Elo struct {
	Subject int     `json:"subject"`
	Base    int     `json:"base"`
	Games   int     `json:"games"`
	Elo     float64 `json:"elo"`
	Error   float64 `json:"elo_error"`
}

// Matches describes a match of each subject against one of them.
type Matches struct {
	Subjects             []player.Spec
	Base, Games, Threads int
	Seed                 uint64
}

// Play plays all matches from the same openings. Beside an error, it returns
// those that were finished.
func (m Matches) Play(ctx context.Context, meter *progress.Meter) (results []Elo, err error) {
	for i, spec := range m.Subjects {
		if i == m.Base {
			continue
		}
		result, err := match.Run(ctx, match.Config{
			A: spec.Side(), B: m.Subjects[m.Base].Side(), Games: m.Games, Threads: m.Threads,
			Opening: selfplay.Openings{Seed: m.Seed}.At, Rules: selfplay.DefaultRules(),
			OnProgress: func(r match.Result) {
				share := float64(len(results)*m.Games+r.Games()) / float64(m.Games*(len(m.Subjects)-1))
				meter.Update(min(share, 1), "%s: %d games", spec.Label(), r.Games())
			},
		})
		if err != nil {
			return results, err
		}
		estimate := result.Pentanomial.Elo()
		results = append(results, Elo{i, m.Base, result.Games(), estimate.Elo, estimate.Error})
	}
	return results, nil
}
