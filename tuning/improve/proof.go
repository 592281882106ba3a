package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/train"
	"github.com/farsight/farsight/uci"
)

const (
	// Without a limit from the user, a move gets the time that leaves room for wantedGames, within these bounds.
	wantedGames, pliesPerGame = 2000, 120
	shortestMove, longestMove = time.Millisecond, 20 * time.Millisecond
	mostGames                 = 20_000
	// With less than choosingTime on all threads, no games are spent on whether a part of the change is better.
	choosingTime, choosingShare = 4 * time.Minute, 0.3

	fewestRated, mostRated = 10, 2000 // positions
	mostKeptGames          = 200
)

// A trial is the matches of a candidate against the original.
type trial struct {
	*improvement
	// inMatch and forBlunders give a version its limit.
	inMatch, forBlunders func(player.Player) player.Player
	limit                string
	games                []*data.Game
}

// conclude plays the candidate, counts blunders, and changes the author's files if a gain is proved.
func (r *improvement) conclude(ctx context.Context) (*Report, error) {
	report := &Report{Written: []string{}, Backups: []string{}, dryRun: r.DryRun}
	if !slices.Equal(r.run.State.Candidate.values(), r.set.Values()) {
		t, err := r.newTrial(ctx)
		if err != nil {
			return nil, err
		}
		if err := r.timed(&r.run.State.Spent.Playing, func() error { return t.play(ctx, report) }); err != nil {
			return nil, err
		}
	}
	values := r.run.State.Candidate.values()
	if err := r.writeCandidate(values); err != nil {
		return nil, err
	}
	if report.Kept {
		written, err := r.set.WriteBack(r.Folder, r.Patch, values, r.DryRun)
		if err != nil {
			return nil, err
		}
		report.Diff, report.Written, report.Backups = written.Diff, written.Files, written.Backups
	}
	r.tally()
	r.fillIn(report)
	if err := r.run.Finish(ctx); err != nil {
		r.reporter.Warnf("%v", err) // the files are what counts now
	}
	return report, nil
}

func (c *candidate) values() (values []float64) {
	for _, n := range c.Numbers {
		values = append(values, n.New)
	}
	return values
}

// newTrial settles the limit of the games.
func (r *improvement) newTrial(ctx context.Context) (*trial, error) {
	t := &trial{improvement: r}
	limited := r.original
	moveTime := min(max(time.Until(r.at(provedBy))*time.Duration(r.Threads)/(wantedGames*pliesPerGame), shortestMove), longestMove)
	if !limited.HasLimit() {
		pace, err := findPace(ctx, limited, moveTime)
		if err == nil {
			t.inMatch, t.limit = pace.apply, player.Player{Limit: pace.allowance}.LimitText()+" on average"
			t.forBlunders = func(p player.Player) player.Player { return p.OrLimit(search.Limit{Depth: pace.depth}) }
			return t, nil
		}
		if !errors.Is(err, uci.ErrIgnoresLimit) {
			return nil, err
		}
		limited, err = limited.OrKeptLimit(ctx, search.Limit{Time: max(moveTime, 5*shortestMove)})
		if err != nil {
			return nil, err
		}
	}
	t.limit = limited.LimitText()
	t.inMatch = func(p player.Player) player.Player {
		p.Limit, p.TimeControl = limited.Limit, limited.TimeControl
		return p
	}
	t.forBlunders = func(p player.Player) player.Player {
		p.Limit, p.TimeControl = limited.Limit, player.TimeControl{}
		return p.OrLimit(search.Limit{Depth: 3})
	}
	return t, nil
}

// toward returns the values that lie a share of the way from the author's to the candidate's.
func (t *trial) toward(share float64) []float64 {
	values := t.run.State.Candidate.values()
	for i, n := range t.set.Numbers {
		values[i] = n.Round(n.Value + n.Step()*math.Round(share*(values[i]-n.Value)/n.Step()))
	}
	return values
}

// buildWhole trusts no incremental build, since what is proved must be what the author will get.
func (t *trial) buildWhole(ctx context.Context, values []float64) (player.Player, error) {
	t.show("Building the candidate")
	p, err := t.build(ctx, t.workspace.BuildWhole, t.set.Rewrite(values))
	if err != nil {
		return p, fmt.Errorf("with the new numbers: %w", err)
	}
	p.Name = "candidate " + digest(values)[:8]
	return p, nil
}

func (t *trial) gate(until time.Time, stage string) match.Gate {
	return match.Gate{
		Games: cmp.Or(t.Games, mostGames), Time: max(time.Until(until), 1), Threads: t.Threads,
		OnProgress: func(standing match.Result) { t.show("%s: %v", stage, standing.Standing()) },
	}
}

func (t *trial) play(ctx context.Context, report *Report) error {
	s := &t.run.State
	openings := selfplay.Openings{Book: t.Book, Seed: t.run.Seed + uint64(len(s.Rounds)-1)<<32}
	t.reporter.Notef("The games have %s", t.limit)
	left := time.Until(t.at(provedBy))
	if !s.Candidate.IsChosen && t.Games == 0 && left*time.Duration(t.Threads) >= choosingTime {
		if err := t.choose(ctx, time.Now().Add(time.Duration(choosingShare*float64(left))), openings); err != nil {
			return err
		}
	}
	s.Candidate.IsChosen = true
	if err := t.save(ctx); err != nil {
		return err
	}
	final, err := t.buildWhole(ctx, s.Candidate.values())
	if err != nil {
		return err
	}
	// The proof gets a good part of its share however late it is.
	gate := t.gate(t.at(provedBy), "Against the original")
	gate.Time = max(gate.Time, time.Duration((provedBy-fittedBy)/2*float64(t.Time)))
	gate.DB, gate.Row = t.db, store.Match{Run: t.run.ID, Generation: len(s.Rounds), A: final.Name, B: t.original.Name}
	gate.OnGame = func(game match.Game) error {
		if len(t.games) < mostKeptGames {
			t.games = append(t.games, &game.Game)
		}
		return nil
	}
	proof, result, err := gate.Confirm(ctx, t.inMatch(t.original), t.inMatch(final), openings)
	if err != nil {
		return err
	}
	round := &s.Rounds[len(s.Rounds)-1]
	proof.Share, round.Games = round.Share, round.MatchGames+proof.Games
	if round.MatchGames == 0 {
		round.Estimate, round.MatchGames = proof.Estimate, proof.Games
	}
	round.Promoted = proof.Kept
	report.Proof, report.Limit = proof, t.limit
	if result.B.Time > 0 {
		report.TimeRatio = new(float64(result.A.Time) / float64(result.B.Time))
	}
	err = t.countBlunders(ctx, final, report)
	if err != nil && ctx.Err() == nil {
		t.reporter.Warnf("the blunders could not be counted: %v", err)
	}
	return ctx.Err()
}

// choose finds by play how much of the fit's change to take.
func (t *trial) choose(ctx context.Context, until time.Time, openings selfplay.Openings) error {
	trials, err := t.gate(until, "Choosing").Choose(ctx, t.inMatch(t.original), func(share float64) (player.Player, error) {
		p, err := t.buildWhole(ctx, t.toward(share))
		return t.inMatch(p), err
	}, openings)
	if err != nil {
		return err
	}
	s, last := &t.run.State, trials[len(trials)-1]
	for i, value := range t.toward(last.Share) {
		s.Candidate.Numbers[i].New = value
	}
	round := &s.Rounds[len(s.Rounds)-1]
	round.Share, round.Estimate, round.MatchGames = last.Share, last.Estimate, last.Games
	return t.writeCandidate(s.Candidate.values())
}

// countBlunders rates both versions on positions of the proof's games, for as long as there is time.
func (t *trial) countBlunders(ctx context.Context, final player.Player, report *Report) error {
	if len(t.games) == 0 { // an earlier process played them
		return nil
	}
	began := time.Now()
	isEnough := func(done int) bool {
		share := min(float64(done)/fewestRated, float64(time.Since(began))/((1-provedBy)*float64(t.Time)))
		t.reporter.Progress(share, "Counting blunders: %d positions", done)
		return share >= 1
	}
	t.reporter.NextStage()
	rates, err := horizon.Rate(ctx, horizon.RateConfig{
		Subjects: []player.Player{t.forBlunders(t.original), t.forBlunders(final)},
		Sites:    horizon.Sample(t.games, min(mostRated, cmp.Or(t.Games, mostRated)), t.run.Seed), SumOnly: true, Threads: t.Threads,
		Enough: isEnough,
	})
	if rates.Positions > 0 {
		report.Blunders = train.NewBlunders(rates.Positions, rates.Subjects[0], rates.Subjects[1])
	}
	return err
}
