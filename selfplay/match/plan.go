package match

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

// Plan is a match or a tournament that keeps its games, and takes up again from those
// that it finds. An empty path keeps nothing.
type Plan struct {
	// Players without a limit get 3,000 nodes a move, or the same time if one of them is another engine.
	Players []player.Player
	// Pairings and Anchors are those of a tournament.
	Pairings []Pairing
	Anchors  []Anchor
	// Games, Rules, SPRT, Threads and AllowFaults are as in a [Tournament].
	Games       int
	Rules       selfplay.Rules
	SPRT        *SPRT
	Threads     int
	AllowFaults bool
	// Book and Seed give the openings. A nil Seed is that of the games to resume, or else a fresh one.
	Book *openings.Book
	Seed *uint64

	PGN, DatabasePath string
	// Log is a file to which all that is said to other engines, and by them, is added.
	Log string

	identity *settings // nil until the limits are settled
}

// RunInfo is how this part of a match or a tournament went, apart from its results.
type RunInfo struct {
	Earlier int     `json:"earlier_games"` // found in the files, and not played now
	Seed    uint64  `json:"seed,string"`
	Seconds float64 `json:"seconds"`
	// Complete is false if an error or Ctrl-C cut it short.
	Complete bool `json:"complete"`
}

// PlayMatch plays the match of the first two players. Beside an error, it sums up the games
// that have been played.
func (plan Plan) PlayMatch(ctx context.Context) (summary Summary, err error) {
	plan.Pairings = []Pairing{{A: 0, B: 1}}
	err = plan.play(ctx, store.MatchRun, func(t *Tournament, info RunInfo) (any, error) {
		summary = Summary{Outcome: t.outcome(0), RunInfo: info}
		summary.A, summary.B = newSideSummary(t.Players[0], t.Result(0).A), newSideSummary(t.Players[1], t.Result(0).B)
		summary.CommitLines = summary.commitLines(t.Players[0], t.Players[1])
		return summary, nil
	})
	return summary, err
}

// PlayTournament plays the tournament. Beside an error, it sums up the games that have
// been played, if those are enough to rate everyone.
func (plan Plan) PlayTournament(ctx context.Context) (summary TournamentSummary, err error) {
	err = plan.play(ctx, store.TournamentRun, func(t *Tournament, info RunInfo) (_ any, err error) {
		summary, err = summariseTournament(t, plan.Anchors, run.ReporterOf(ctx))
		summary.RunInfo = info
		return summary, err
	})
	return summary, err
}

// play plays the games that the plan's files lack. What summarise returns becomes the state of the run.
func (plan *Plan) play(ctx context.Context, kind store.RunKind, summarise func(*Tournament, RunInfo) (any, error)) (err error) {
	if err := plan.SettleLimits(ctx); err != nil {
		return err
	}
	t := plan.tournament()
	log, closeLog, err := openLog(plan.Log, t.Players)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeLog()) }()
	kept, err := openRecord(ctx, plan, kind, t)
	if err != nil {
		return err
	}
	reporter, played, began := run.ReporterOf(ctx), 0, time.Now()
	t.Opening = kept.used.avoidedBy(t, selfplay.Openings{Book: plan.Book, Seed: kept.mark.seed})
	t.OnGame = func(game Game) error {
		if side := game.Faulty(); side >= 0 {
			note := faultNote(game, t.playersOf(game.Index)[side])
			reporter.Notef("%s", note)
			log.Notef("%s", note)
		}
		played++
		reporter.Progress(float64(played)/float64(t.Length()-kept.earlier), "%s", t.progress(kept.earlier+played))
		return kept.add(game)
	}
	err = t.Run(ctx)
	_, isBroken := errors.AsType[*FaultError](err)
	switch {
	case err != nil && ctx.Err() != nil:
		err = plan.interruption(kind, kept.earlier+played, t.Length())
	case isBroken:
		err = fmt.Errorf("%w. Mend the engine or give it more time; to count its faults as losses, give --allow-faults", err)
	case err == nil && played == 0:
		reporter.Notef("All its games have been played. For more, raise --games; for a new %s, give another --seed.", kind)
	}
	if t.repeats > 0 {
		reporter.Warnf("%s repeated earlier games even from varied openings, and did not count", report.Counted(t.repeats, "pair"))
	}
	state, unrated := summarise(t, RunInfo{kept.earlier, kept.mark.seed, time.Since(began).Seconds(), err == nil})
	if err == nil {
		err = unrated
	}
	return errors.Join(err, kept.close(ctx, state, err == nil || isBroken))
}

// defaultNodes is the limit of Farsight's own players where none is given.
const defaultNodes = 3000

// SettleLimits gives a limit to each player that has none, which completes the players' names.
// Playing does so by itself.
func (plan *Plan) SettleLimits(ctx context.Context) (err error) {
	if plan.identity != nil {
		return nil
	}
	// Limits that come from timing an engine may differ a little on resuming, so they identify nothing.
	isTimed := slices.ContainsFunc(plan.Players, func(p player.Player) bool { return p.IsUCI() && !p.HasLimit() })
	plan.identity = new(plan.settings())
	plan.Players, err = player.WithEvenLimits(ctx, search.Limit{Nodes: defaultNodes}, plan.Players...)
	if !isTimed {
		plan.identity = new(plan.settings())
	}
	return err
}

func (plan *Plan) tournament() *Tournament {
	return &Tournament{
		Players: withDistinctNames(plan.Players), Pairings: plan.Pairings, Games: plan.Games,
		Rules: plan.Rules, SPRT: plan.SPRT, Threads: plan.Threads, AllowFaults: plan.AllowFaults,
	}
}

// progress gives the standing of a match, or the count of a tournament's games.
func (t *Tournament) progress(games int) string {
	if len(t.Pairings) == 1 {
		return t.outcome(0).line()
	}
	return fmt.Sprintf("%d of %d games", games, t.Length())
}

func (plan *Plan) interruption(kind store.RunKind, games, length int) error {
	if plan.PGN == "" && plan.DatabasePath == "" {
		return run.Interruption(fmt.Sprintf("interrupted after %d of %d games; only a %s with --pgn or --db can be resumed", games, length, kind))
	}
	return run.Interruption(fmt.Sprintf("interrupted with %d of %d games saved; the same command resumes", games, length))
}

// withDistinctNames marks the players who share a name, since PGN would not tell them apart.
func withDistinctNames(players []player.Player) []player.Player {
	uses := map[string]int{}
	for _, p := range players {
		uses[p.Label()]++
	}
	players = slices.Clone(players)
	for i := range players {
		p := &players[i]
		for shared := uses[p.Label()] > 1; shared; shared = uses[p.Name] > 0 {
			p.Name = fmt.Sprintf("%s (%d)", p.Label(), i+1)
		}
	}
	return players
}

// settings holds all that decides the games, but for the seed. The length, the
// anchors and the threads are left out, so they may change on resuming.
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

func (plan *Plan) settings() settings {
	s := settings{Rules: plan.Rules, SPRT: plan.SPRT}
	for _, p := range plan.Players {
		s.Players = append(s.Players, entrant{p.Label(), p.ID(), p.Build()})
	}
	for _, p := range plan.Pairings {
		s.Pairings = append(s.Pairings, [2]int{p.A, p.B})
	}
	if plan.Book != nil {
		s.Openings = plan.Book.Hash()
	}
	return s
}
