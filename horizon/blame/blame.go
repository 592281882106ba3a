// Package blame is the work of horizon blame. It has a referee judge positions, and
// ranks a subject's groups and terms by how much of their disagreement each can
// account for, when it alone is fitted to the referee and tested on other games.
package blame

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/dataset"
)

// The defaults. Blame wants many blunders for its time, so its subject and referee are small.
const (
	UsualNodes, UsualRefereeNodes = 1000, 10_000
	UsualPositions                = 60_000
	UsualTime                     = time.Minute
)

const (
	// Of the time, so much goes to the referee's judgements, and so much to pruning. The fits take less than the rest.
	judgingShare, pruningShare = 0.45, 0.35
	// sitesPerMove is how many positions are judged for each in which the subject moves.
	sitesPerMove = 10
	// One game in heldOut is kept from the fits, to measure them on.
	heldOut = 3
	// The fewest positions and held-out games that say anything.
	fewestPositions, fewestGames = 200, 5
	// openedGroups is how many of the worst groups have their terms ranked.
	openedGroups = 3
)

// Job says whose weights and pruning to blame.
type Job struct {
	Subject player.Player
	Referee horizon.Referee
	Draw    horizon.Draw
	// The job ends at about Time, or when Positions have been judged.
	Time               time.Duration
	Positions, Threads int
	// DBPath is for the commands that the report gives.
	DBPath string
}

// Report ranks what costs a subject most, worst first.
type Report struct {
	Subject string `json:"subject"`
	Referee string `json:"referee"`
	// Positions were judged and are quiet. Moves is how often the subject moved, for its pruning.
	Positions int `json:"positions"`
	Moves     int `json:"moves"`
	// Disagreement is the root mean square difference of subject and referee, in centipawns near level.
	Disagreement float64     `json:"disagreement"`
	Groups       []Suspect   `json:"groups"`
	Terms        []Suspect   `json:"terms"`
	Techniques   []Technique `json:"techniques"`
	// Mend is the command that would mend the first group. Try puts the first technique to the test of play, or is "".
	Mend    string  `json:"mend"`
	Try     string  `json:"try"`
	Seconds float64 `json:"seconds"`
}

// Technique is what one way of pruning hides.
type Technique struct {
	Name     string `json:"name"`
	Blunders int    `json:"blunders"`
	// Loss is the expected score that they give up for each move made, and Error half its 95% interval.
	Loss     float64  `json:"loss"`
	Error    float64  `json:"loss_error"`
	Examples []Hidden `json:"examples"`
}

// Hidden is a blunder that pruning hid.
type Hidden struct {
	FEN    string     `json:"fen"`
	Move   board.Move `json:"move"`
	Reason string     `json:"reason"`
}

// Run draws positions from the stored games, and blames. It tells its progress as a share of the work.
func (j Job) Run(ctx context.Context, db *store.DB, progress func(share float64, format string, args ...any)) (*Report, error) {
	began := time.Now()
	show := func(format string, args ...any) {
		progress(min(float64(time.Since(began))/float64(j.Time), 1), format, args...)
	}
	sites, err := j.Draw.Sites(ctx, db, j.Positions, j.Positions)
	if err != nil {
		return nil, err
	}
	trial, err := j.appraise(ctx, sites, began.Add(time.Duration(judgingShare*float64(j.Time))), show)
	if err != nil {
		return nil, err
	}
	r := &Report{Subject: j.Subject.Label(), Referee: j.Referee.Label(), Positions: len(trial.fitted) + len(trial.held)}
	if err := trial.rank(ctx, r, show); err != nil {
		return nil, err
	}
	if err := j.blamePruning(ctx, r, sites[:(len(sites)+sitesPerMove-1)/sitesPerMove], show); err != nil {
		return nil, err
	}
	r.Mend, err = j.mend(ctx, db, r.Groups[0].Name)
	r.Seconds = time.Since(began).Seconds()
	return r, err
}

// mend returns the command that fits a group. Weights that the subject's text has changed are stored for it.
func (j Job) mend(ctx context.Context, db *store.DB, group string) (string, error) {
	from := j.Subject.Source
	if j.Subject.AdjustsWeights() {
		id, err := db.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: j.Subject.Label()}, Weights: j.Subject.Weights})
		if from = fmt.Sprint(id); err != nil {
			return "", err
		}
	}
	words := []string{"tune", "--db", j.DBPath}
	if run := j.Draw.Games.Run; run != 0 {
		words = append(words, "--run", fmt.Sprint(run))
	}
	return report.ShellCommand(append(words, "--from", from, "--terms", group, "--prove", "--out", "mended.json")...), nil
}

// appraise has the referee judge sites until a deadline, and beyond it while there are too few.
func (j Job) appraise(ctx context.Context, sites []horizon.Site, deadline time.Time, show func(string, ...any)) (t *trial, err error) {
	judge := horizon.NewJudge(j.Referee)
	defer func() { err = cmp.Or(err, judge.Close()) }()
	t = &trial{weights: j.Subject.Weights, threads: j.Threads, games: map[int64]int{}}
	enough := func() bool { return len(t.fitted) >= fewestPositions && len(t.games) >= fewestGames }
	inTime := func(yield func(horizon.Site) bool) {
		for i := 0; i < len(sites) && (time.Now().Before(deadline) || !enough()) && yield(sites[i]); i++ {
		}
	}
	err = pool.InOrder(ctx, j.Threads, inTime, func(ctx context.Context, _ int, site horizon.Site) ([]dataset.Appraisal, error) {
		return dataset.Appraise(ctx, judge, site)
	}, func(found []dataset.Appraisal) error {
		t.add(found)
		show("%d positions judged", len(t.fitted)+len(t.held))
		return nil
	})
	if err == nil && !enough() {
		err = fmt.Errorf("only %d quiet positions were judged, and it takes some hundreds from %d games or more; raise --positions, or add games with 'farsight selfplay'",
			len(t.fitted)+len(t.held), heldOut*fewestGames)
	}
	return t, err
}

func (j Job) blamePruning(ctx context.Context, r *Report, sites []horizon.Site, show func(string, ...any)) error {
	limited, cancel := context.WithTimeout(ctx, time.Duration(pruningShare*float64(j.Time)))
	defer cancel()
	costs, moves, err := horizon.BlamePruning(limited, j.Referee, j.Subject, sites, j.Threads)
	if err != nil && (ctx.Err() != nil || limited.Err() == nil) {
		return err
	}
	r.Moves, r.Techniques = moves, []Technique{}
	for _, cost := range costs {
		t := Technique{cost.Technique.String(), len(cost.Blunders), cost.Loss, cost.Error, []Hidden{}}
		for _, f := range cost.Blunders[:min(len(cost.Blunders), examples)] {
			t.Examples = append(t.Examples, Hidden{f.Position.FEN(), f.Played.Move, f.Reason})
		}
		r.Techniques = append(r.Techniques, t)
	}
	if len(costs) > 0 && costs[0].Loss > 0 {
		with, without := j.Subject, j.Subject
		with.Name, without.Name, without.Off = "", "", with.Off|costs[0].Technique
		r.Try = report.ShellCommand("match", without.String(), with.String(), "--games", "1000", "--db", j.DBPath)
	}
	return nil
}
