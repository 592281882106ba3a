package spsa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

const (
	// playPerBuild is how many times as long as their builds took two engines play.
	playPerBuild = 6
	// fewestBatchPairs make up for starting the engines, however quick their builds.
	fewestBatchPairs = 3
	// fewestRounds are needed to get anywhere, so no step is longer than that allows.
	fewestRounds = 12
	// brokenPairs is how many faults on end give a step up, and how many lost pairs a failed build counts as.
	brokenPairs = 3
	// excusedSteps may be broken before it matters that they are most of all.
	excusedSteps = 8
)

// openWorkspace builds the source as it is, which becomes the player.
func (c *Config) openWorkspace(ctx context.Context) (err error) {
	recipe := player.Recipe{
		Folder: c.Source.Folder, Build: c.Source.Build, Engine: c.Player, Copies: pool.Size(c.Threads), Omit: c.Source.Omit,
		Timeout: c.Time, // no build outlasts the whole job
	}
	if c.workspace, err = player.OpenWorkspace(ctx, recipe); err != nil {
		return err
	}
	run.ReporterOf(ctx).Progress(0, "Building the engine as it is")
	c.Player, err = c.workspace.Build(ctx, c.constants.set.Rewrite(c.constants.set.Values()))
	c.Player.Name = "original"
	return err
}

func (c *Config) closeWorkspace() {
	if c.workspace != nil {
		c.workspace.Close()
	}
}

// candidate returns the player with other values, for the gate. A source is built whole, so
// that what is proved is what gets written.
func (c *Config) candidate(ctx context.Context, parameters []player.Parameter) (player.Player, error) {
	if c.Source == nil {
		return c.Player.With(parameters...)
	}
	return c.buildWith(ctx, c.workspace.BuildWhole, parameters)
}

func (c *Config) buildWith(ctx context.Context, build func(context.Context, player.Edits) (player.Player, error), parameters []player.Parameter) (player.Player, error) {
	built, err := build(ctx, c.constants.set.Rewrite(c.constants.values(parameters)))
	if err != nil {
		return built, fmt.Errorf("with %s: %w", c.describe(parameters), err)
	}
	p := c.Player
	p.Name, p.Engine = built.Name, built.Engine
	p.Engine.Examination = c.Player.Examination()
	return p, nil
}

func (c *Config) describe(parameters []player.Parameter) string {
	const mostNamed = 12
	var named []string
	for i, p := range parameters[:min(len(parameters), mostNamed)] {
		p.Value = c.constants.round(i, p.Value)
		named = append(named, p.Name+" "+p.Text())
	}
	if len(parameters) > mostNamed {
		named = append(named, "and more")
	}
	return strings.Join(named, ", ")
}

// shortenMoves gives an engine that is limited by time a shorter one than usual, if it keeps to
// that and the run would else have too few games to tell anything.
func (c *Config) shortenMoves(ctx context.Context) error {
	const wantedPairs, movesPerPair = 1500, 240
	affordable := c.Time * time.Duration(pool.Size(c.Threads)) / (wantedPairs * movesPerPair)
	for _, moveTime := range []time.Duration{5 * time.Millisecond, 10 * time.Millisecond} {
		if c.Time == 0 || c.Player.Limit.Time <= moveTime || affordable >= 2*moveTime {
			continue
		}
		effort, err := c.Player.Examination().Measure(ctx, search.Limit{Time: moveTime})
		if err != nil {
			return err
		}
		if (effort.Time - moveTime).Abs() < moveTime/2 {
			c.Player.Limit.Time = moveTime
			run.ReporterOf(ctx).Notef("So that the run has enough games, that is cut to %s", c.Player.LimitText())
		}
	}
	return nil
}

// playBatches takes the steps of a round that are not stored, each on a thread of its own.
func (r *tuningRun) playBatches(ctx context.Context, lacking []int) error {
	return pool.Each(ctx, r.Threads, slices.Values(lacking), func(ctx context.Context, _, step int) error {
		if step >= pool.Size(r.Threads) && r.isOver() {
			return nil
		}
		err := r.playBatch(ctx, step)
		if err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("step %d: %w", step+1, err))
		}
		return nil
	})
}

// isOver reports whether the time or the games are used up.
func (r *tuningRun) isOver() bool {
	return r.share(int(r.pairsBegun.Load()), r.seconds()) >= 1
}

// playBatch builds a step's two engines, and lets them play until the builds have cost little.
// Values that break an engine lose, since the source declares no range in which it is sound.
func (r *tuningRun) playBatch(ctx context.Context, step int) error {
	var pair Pair
	var values [2][]player.Parameter
	var buildTimes [2]time.Duration
	probes := r.tuner.probes(step)
	for side := range values {
		values[side] = r.at(func(i int) float64 { return r.unscaled(i, probes[i].valueOf(side)) })
	}
	var failures [2]error
	for side := range pair.Players {
		began := time.Now()
		pair.Players[side], failures[side] = r.buildWith(ctx, r.workspace.Build, values[side])
		defer r.workspace.Discard(pair.Players[side])
		buildTimes[side] = time.Since(began)
	}
	local := NewLocal(1)
	defer local.Close()
	for side, p := range pair.Players {
		if failures[side] == nil {
			if err := local.searchers.Use(ctx, p, func(*player.Searcher) error { return nil }); err != nil {
				failures[side] = fmt.Errorf("with %s: %w", r.describe(values[side]), err)
			}
		}
		if failures[side] != nil && (ctx.Err() != nil || !isDueToValues(failures[side])) {
			return failures[side]
		}
	}
	if failure := cmp.Or(failures[0], failures[1]); failure != nil {
		r.pairsBegun.Add(brokenPairs)
		lead := brokenPairs * PairGames * (one(failures[1] != nil) - one(failures[0] != nil))
		return r.keepBroken(ctx, trial{step, float64(lead), brokenPairs}, failure)
	}
	// The first build in a copy is a whole one, and says nothing of the others.
	length := r.batchLength(min(buildTimes[0], 2*buildTimes[1]) + buildTimes[1])
	return r.playPairs(ctx, local, step, pair, values, length)
}

// isDueToValues reports whether an engine could not be built or started, though the original can.
func isDueToValues(err error) bool {
	_, isBuild := errors.AsType[*player.BuildError](err)
	return isBuild || errors.Is(err, uci.ErrDied) || errors.Is(err, uci.ErrSilent)
}

// playPairs plays a step's pairs of games for about so long, and stores their sum after each.
func (r *tuningRun) playPairs(ctx context.Context, local *Local, step int, pair Pair, values [2][]player.Parameter, length time.Duration) error {
	pair.Openings, _ = r.openings().Split()
	batch, faults := trial{step: step}, 0
	for began := time.Now(); batch.pairs == 0 || r.goesOn(batch, time.Since(began) < length); {
		pair.Index = int(r.pairsBegun.Add(1)) - 1
		outcome, err := local.Play(ctx, pair)
		fault, isFault := errors.AsType[*fault](err)
		if err != nil && !isFault || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		faults = one(isFault) * (faults + 1)
		if isFault {
			outcome.Wins = PairGames * (2*fault.side - 1)
		}
		batch.result += float64(outcome.Wins)
		batch.pairs++
		if faults >= brokenPairs {
			return r.keepBroken(ctx, batch, fmt.Errorf("with %s: %w", r.describe(values[fault.side]), fault.err))
		}
		if err := r.keep(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// batchLength returns how long two engines play whose builds took so long.
func (r *tuningRun) batchLength(building time.Duration) time.Duration {
	if r.Time == 0 {
		return playPerBuild * building
	}
	return min(playPerBuild*building, r.tuningTime()/fewestRounds)
}

// goesOn reports whether a step is to play another pair.
func (r *tuningRun) goesOn(batch trial, hasTime bool) bool {
	mostPairs := r.mostSteps() / (fewestRounds * leastBatchRound)
	return !r.isOver() && (batch.pairs < fewestBatchPairs || hasTime && batch.pairs < mostPairs)
}

// keepBroken stores a step that an engine lost by its failure, unless most steps end so.
func (r *tuningRun) keepBroken(ctx context.Context, batch trial, failure error) error {
	r.mutex.Lock()
	r.broken++
	broken, steps := r.broken, len(r.results)-r.recalled
	r.mutex.Unlock()
	if broken > excusedSteps && 2*broken > steps {
		return fmt.Errorf("the engine fails in most steps; narrow the ranges with --draft and --params. The last time, %w", failure)
	}
	const mostWarnings = 3
	if broken <= mostWarnings {
		r.reporter.Warnf("step %d counts as lost for the engine %v", batch.step+1, failure)
	}
	return r.keep(ctx, batch)
}

// checkConstantsAct warns if other values leave every search as it was, before the time is spent.
func (r *tuningRun) checkConstantsAct(ctx context.Context) error {
	const positions = 12
	examination := r.Player.Examination()
	isDeterministic, err := examination.Deterministic(ctx)
	if err != nil || !isDeterministic || r.Player.TimeControl.Base > 0 {
		return err
	}
	effort, err := examination.Measure(ctx, r.Player.Limit)
	limit := search.Limit{Depth: effort.Depth + 1}
	if err != nil || effort.Nodes == 0 || examination.Keeps(ctx, limit) != nil {
		return cmp.Or(err, ctx.Err())
	}
	other, err := r.buildWith(ctx, r.workspace.Build, r.at(func(i int) float64 {
		b := r.tuner.posteriors[i]
		if b.Value+2*b.Step <= b.Max {
			return r.unscaled(i, b.Value+2*b.Step)
		}
		return r.unscaled(i, b.within(b.Value-2*b.Step))
	}))
	if err != nil {
		return ctx.Err() // the steps deal with values that break it
	}
	defer r.workspace.Discard(other)
	var searchers player.Pool
	defer searchers.Close()
	for i := range positions {
		opening, err := r.openings().At(ctx, i)
		if err != nil {
			return err
		}
		if !searchAlike(ctx, &searchers, [2]player.Player{r.Player, other}, *opening.Game().Position(), limit) {
			return ctx.Err()
		}
	}
	r.reporter.Warnf("other values change no search in %d positions at depth %d. Check that --build compiles %s again, that --engine is what "+
		"it builds, and that no option overrides the constants; if they act only deeper, give a longer limit", positions, limit.Depth, strings.Join(r.Source.Patch, " and "))
	return nil
}

func searchAlike(ctx context.Context, searchers *player.Pool, players [2]player.Player, position board.Position, limit search.Limit) bool {
	var found [2]search.Result
	for side, p := range players {
		err := searchers.Use(ctx, p, func(s *player.Searcher) (err error) {
			s.Reset()
			found[side], err = s.Search(ctx, board.NewGame(position), search.Request{Limit: limit})
			return err
		})
		if err != nil {
			return false
		}
	}
	return found[0].Nodes == found[1].Nodes && found[0].Move == found[1].Move && found[0].Score == found[1].Score
}

// Patch is what became of a source.
type Patch struct {
	// Diff has the proved values or, if none are, those that the tuning proposed.
	Diff    string   `json:"diff"`
	Written []string `json:"written"`
	Backups []string `json:"backups"`
	// Pairs is how many pairs of games the steps had in all.
	Pairs int `json:"pairs"`
	// Builds are those since the command was last started. BuildShare is their part of its threads' time.
	Builds     int     `json:"builds"`
	BuildShare float64 `json:"build_share"`
}

func (r *tuningRun) unwrittenPatch() *Patch {
	builds, spent := r.workspace.Builds()
	return &Patch{
		Diff: r.constants.set.Diff(r.constants.values(r.toward(1))), Written: []string{}, Backups: []string{}, Pairs: r.pairs(),
		Builds: builds, BuildShare: spent.Seconds() / time.Since(r.started).Seconds() / float64(pool.Size(r.Threads)),
	}
}

// writeBack patches the author's files with values that have been proved.
func (r *tuningRun) writeBack(result *Result) error {
	if r.Source == nil || r.proof == nil || !r.proof.Kept {
		return nil
	}
	values := r.constants.values(result.Parameters)
	result.Diff = r.constants.set.Diff(values)
	written, err := r.constants.set.WriteBack(r.Source.Folder, r.Source.Patch, values, r.Source.DryRun)
	if err == nil {
		result.Diff, result.Written, result.Backups = written.Diff, written.Files, written.Backups
	}
	return err
}
