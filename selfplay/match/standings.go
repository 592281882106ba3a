package match

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
)

// TournamentSummary is the state of a tournament, as --json prints it.
type TournamentSummary struct {
	Standings []Standing       `json:"standings"` // best first
	Pairings  []MeetingSummary `json:"pairings"`
	Games     int              `json:"games"`
	History   []Change         `json:"history,omitempty"` // of revisions of git
	RunInfo
}

// Score counts games, from one player's side.
type Score struct {
	Games  int `json:"games"`
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
}

func (s Score) points() float64 { return float64(s.Wins) + float64(s.Draws)/2 }

func (s Score) reversed() Score { return Score{s.Games, s.Losses, s.Draws, s.Wins} }

// Standing is one player's line. Errors are half the width of a 95% interval.
type Standing struct {
	Name     string   `json:"name"`
	Elo      float64  `json:"elo"`
	EloError float64  `json:"elo_error"`
	Anchor   *float64 `json:"anchor"` // the rating that it was given, if any
	// LeadError is the error of its lead over the next player, which cannot be told
	// from their own errors, as those are correlated. It is null for the last.
	LeadError *float64 `json:"lead_error"`
	Points    float64  `json:"points"`
	Score
	Faults

	player int
}

// MeetingSummary is the match of one pairing, for A. Its Elo rests on its own games alone.
type MeetingSummary struct {
	A string `json:"a"`
	B string `json:"b"`
	Outcome
}

// summariseTournament rates the players. If that cannot be done yet, or too many games
// were broken, there are no standings.
func summariseTournament(t *Tournament, anchors []Anchor, reporter *run.Reporter) (s TournamentSummary, err error) {
	standings := make([]Standing, len(t.Players))
	for i, p := range t.Players {
		standings[i] = Standing{Name: p.Label(), player: i}
	}
	var meetings []Meeting
	for i, p := range t.Pairings {
		outcome := t.outcome(i)
		standings[p.A].add(outcome.Score, t.Result(i).A.Faults)
		standings[p.B].add(outcome.reversed(), t.Result(i).B.Faults)
		s.Games += outcome.Games
		s.Pairings = append(s.Pairings, MeetingSummary{standings[p.A].Name, standings[p.B].Name, outcome})
		meetings = append(meetings, Meeting{Pairing: p, Pairs: outcome.Pentanomial})
	}
	if err := t.checkFaults(0); err != nil {
		return s, err
	}
	ratings, err := Rate(len(standings), meetings)
	if err != nil {
		return s, err
	}
	s.Standings = rank(standings, ratings, anchors)
	s.History = history(t.Players, ratings)
	if len(ratings.Swept) > 0 {
		reporter.Warnf("%s", report.Printable(sweepWarning(t, ratings.Swept)))
	}
	if slices.ContainsFunc(standings, func(line Standing) bool { return line.Games < 2*fewPairs }) {
		reporter.Warnf("with fewer than %d games for a player, its interval is only a rough guide", 2*fewPairs)
	}
	return s, nil
}

func (s *Standing) add(score Score, faults Faults) {
	s.Score = Score{s.Games + score.Games, s.Wins + score.Wins, s.Draws + score.Draws, s.Losses + score.Losses}
	s.Points = s.points()
	s.Faults = s.Faults.plus(faults)
}

// sameElo is a difference that only rounding makes. Such players keep the order in which they were named.
const sameElo = 1e-6

// rank puts the ratings on the anchors' scale, and the best player first.
func rank(standings []Standing, ratings *Ratings, anchors []Anchor) []Standing {
	var base float64
	var anchored []int
	for _, anchor := range anchors {
		base += anchor.Elo / float64(len(anchors))
		anchored = append(anchored, anchor.Player)
		standings[anchor.Player].Anchor = &anchor.Elo
	}
	for i := range standings {
		estimate := ratings.Over(i, anchored...)
		standings[i].Elo, standings[i].EloError = base+estimate.Elo, estimate.EloError
	}
	slices.SortStableFunc(standings, func(a, b Standing) int {
		return cmp.Compare(math.Round(b.Elo/sameElo), math.Round(a.Elo/sameElo))
	})
	for i, next := range standings[1:] {
		standings[i].LeadError = new(ratings.Over(standings[i].player, next.player).EloError)
	}
	return standings
}

func sweepWarning(t *Tournament, swept []Pairing) string {
	winner, loser := swept[0].A, swept[0].B
	if t.Result(slices.Index(t.Pairings, swept[0])).Wins == 0 {
		winner, loser = loser, winner
	}
	text := fmt.Sprintf("%s won every game against %s, and no other result bounds the gap, which may be far larger than shown",
		t.Players[winner].Label(), t.Players[loser].Label())
	if len(swept) > 1 {
		text += "; the same holds for " + report.Counted(len(swept)-1, "other pairing")
	}
	return text
}
