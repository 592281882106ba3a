package horizon

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
)

// The defaults of an [Experiment].
const (
	DefaultPositions = 1000
	DefaultLikely    = 4
)

// More are drawn, to allow for the positions that the referee finds decided.
const sitesPerPosition, gamesPerPosition = 10, 2

// Experiment is [Rate] on a sample of stored games or on a refereed set. If the referee has
// a Cache, the rates are stored there, and so are the blunders in positions of its games.
type Experiment struct {
	RateConfig
	Draw  Draw
	Sweep Sweep
	// Each subject plays a match of EloGames, if not zero, against the one with the index Base.
	EloGames, Base int

	setPath string
}

// UseSet has the experiment take its positions and verdicts from a file, or save them there
// if it does not exist. It reports whether it does.
func (e *Experiment) UseSet(path string) (exists bool, err error) {
	e.setPath = path
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		if path == "-" || isCompressedName(path) {
			return false, errors.New("a new --set needs the name of a plain file, such as set.json")
		}
		e.Referee.Set = &Set{Seed: e.Draw.Seed}
		return false, atomicfile.Check(path)
	} else if err != nil {
		return false, err
	}
	defer file.Close()
	if e.Referee.Set, err = ReadSet(file, path); err != nil {
		return false, err
	}
	e.Sites, e.Draw.Seed = e.Referee.Set.Sites, e.Referee.Set.Seed
	return true, nil
}

func isCompressedName(path string) bool {
	return slices.Contains([]string{".gz", ".zst", ".bz2"}, filepath.Ext(path))
}

// Run needs a database unless the experiment has Sites and sweeps no generations. It gives
// a report beside an error if only what follows the count failed.
func (e Experiment) Run(ctx context.Context, db *store.DB) (*RateReport, error) {
	points, err := e.points(ctx, db)
	if err != nil {
		return nil, err
	}
	if e.Base >= len(points) {
		return nil, errors.New("--elo-base is beyond the last subject")
	}
	e.Subjects = nil
	for _, point := range points {
		e.Subjects = append(e.Subjects, point.subject)
	}
	r := &RateReport{Referee: e.Referee.withDefaults().Name, Seed: e.Draw.Seed, Sweep: e.Sweep.Axis}
	if e.Sites == nil {
		if r.Unseen, err = e.drawSites(ctx, db); err != nil {
			return nil, err
		}
	}
	e.Positions = cmp.Or(e.Positions, len(e.Sites))
	findings, err := e.count(ctx, r)
	if err != nil {
		return nil, errors.Join(err, e.saveSet(ctx))
	}
	r.findings = len(findings)
	r.place(points)
	if e.Referee.Cache != nil {
		rate := r.Stored()
		rate.Identity = e.identity(rate)
		r.ID, err = e.Referee.Cache.SaveRate(ctx, rate, findings)
	}
	if err := errors.Join(err, e.saveSet(ctx)); err != nil {
		return r, err
	}
	return r, e.play(ctx, r)
}

// points returns the subjects to rate. A training run that the draw names is the one whose
// generations are swept, and no longer chooses the games, which its fits have seen.
func (e *Experiment) points(ctx context.Context, db *store.DB) (points []sweepPoint, err error) {
	switch e.Sweep.Axis {
	case "":
		for _, subject := range e.Subjects {
			points = append(points, sweepPoint{subject: subject, series: named(subject).Name})
		}
		return points, nil
	case AxisGeneration:
		swept, err := trainingRun(ctx, db, e.Draw.Games.Run)
		if err != nil {
			return nil, err
		}
		if e.Draw.Games.Run == swept {
			e.Draw.Games.Run = 0
		}
		return e.Sweep.overGenerations(ctx, db, swept, e.Subjects)
	}
	return e.Sweep.overLimits(e.Subjects), nil
}

// drawSites reports whether the games are ones that no fit can have seen.
func (e *Experiment) drawSites(ctx context.Context, db *store.DB) (unseen bool, err error) {
	e.Positions = cmp.Or(e.Positions, DefaultPositions)
	isFallback := false
	if e.Draw.PreferUnseen && !e.Draw.Unseen {
		probe := e.Draw.Games
		probe.Limit = 1
		ids, err := db.GameIDs(ctx, probe, true)
		if err != nil {
			return false, err
		}
		e.Draw.Unseen = len(ids) > 0
		isFallback = len(ids) == 0
	}
	e.Sites, err = e.Draw.Sites(ctx, db, sitesPerPosition*e.Positions, gamesPerPosition*e.Positions)
	if err == nil && isFallback {
		run.ReporterOf(ctx).Warnf("a fit can have seen all of these games; 'farsight selfplay' adds fresh ones, which are then preferred")
	}
	return e.Draw.Unseen, err
}

// count fills in a report's rates, and returns the ids of the findings.
func (e *Experiment) count(ctx context.Context, r *RateReport) (findings []int64, err error) {
	config := e.RateConfig
	if db := e.Referee.Cache; db != nil && e.Sites[0].gameID != 0 {
		if config, err = config.storingIn(ctx, db); err != nil {
			return nil, err
		}
	}
	r.Rates, findings, err = rate(ctx, config)
	switch {
	case ctx.Err() != nil:
		return nil, run.Interrupted("the verdicts are saved, and the same command resumes")
	case err != nil:
		return nil, err
	case r.Positions == 0:
		return nil, errors.New("the referee finds every position of these games decided")
	case r.Positions < e.Positions:
		run.ReporterOf(ctx).Warnf("these games gave only %d undecided positions; 'farsight selfplay' adds games", r.Positions)
	}
	return findings, nil
}

// identity stands for the subjects, the referee and the positions of a rate.
func (e *Experiment) identity(rate store.Rate) string {
	referee := e.Referee.withDefaults()
	parts := []any{rate.Sweep, rate.Positions, rate.Games, len(rate.Rows), thisEngine(), referee.K, referee.NodeCap, referee.Switches}
	for _, p := range append(slices.Clone(e.Subjects), referee.Player) {
		p = named(p)
		parts = append(parts, p.Name, settingsID(p), p.Build())
	}
	for i := range e.Sites {
		parts = append(parts, e.Sites[i].Position.Hash())
	}
	return digest(parts...)
}

func (e *Experiment) saveSet(ctx context.Context) error {
	set := e.Referee.Set
	switch {
	case e.setPath == "" || len(set.Sites) == 0 || !set.hasGrown():
		return nil
	case isCompressedName(e.setPath):
		run.ReporterOf(ctx).Warnf("%s is compressed, so the new verdicts are not added to it", e.setPath)
		return nil
	}
	return atomicfile.Write(e.setPath, set.Write)
}

// play plays all matches from the same openings.
func (e *Experiment) play(ctx context.Context, report *RateReport) error {
	run.ReporterOf(ctx).NextStage()
	for i, p := range e.Subjects {
		if i == e.Base || e.EloGames == 0 {
			continue
		}
		config := match.NewConfig(p, e.Subjects[e.Base], e.EloGames, selfplay.Openings{Seed: e.Draw.Seed})
		config.Threads, config.OnProgress = e.Threads, func(r match.Result) {
			share := float64(len(report.Matches)*e.EloGames+r.Games()) / float64(e.EloGames*(len(e.Subjects)-1))
			run.ReporterOf(ctx).Progress(share, "%s: %d games", p.Label(), r.Games())
		}
		result, err := match.Run(ctx, config)
		if err != nil {
			return err
		}
		report.Matches = append(report.Matches, SubjectElo{Subject: i, Base: e.Base, Games: result.Games(), Estimate: result.Pentanomial.Elo()})
	}
	return nil
}
