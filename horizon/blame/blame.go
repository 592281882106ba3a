// Package blame is the work of horizon blame. It has a referee judge positions, and
// ranks a subject's groups and terms by how much of their disagreement each can
// account for, when it alone is fitted to the referee and tested on other games.
package blame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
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
	// Of the time, so much goes to the referee's judgements, to what pruning hides, and to its
	// net effect. The fits take less than the rest.
	judgingShare, pruningShare, netShare = 0.45, 0.2, 0.2
	// sitesPerMove is how many positions are judged for each in which the subject moves.
	sitesPerMove = 10
	// One game in heldOut is kept from the fits, to measure them on.
	heldOut = 3
	// The fewest positions and held-out games that say anything.
	fewestPositions, fewestGames = 200, 5
	// With fewer than these, a fit finds gross faults but misses others, so it can call no group right.
	enoughPositions, enoughGames = 10_000, 300
	// weighedTechniques is how many of the worst techniques get their net effect measured.
	weighedTechniques = 2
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
	// Needed is what it would take to call a group right, or nil if there was enough evidence.
	Needed *Evidence `json:"needed"`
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

// Evidence is an amount of work, as the flags and the database would have to allow it.
type Evidence struct {
	// Positions is for --positions, and Seconds for --time. Games is how many must be stored.
	Positions int     `json:"positions"`
	Seconds   float64 `json:"seconds"`
	Games     int     `json:"games"`
}

// Technique is what one way of pruning hides.
type Technique struct {
	Name     string `json:"name"`
	Blunders int    `json:"blunders"`
	// Loss is the expected score that they give up for each move made, and Error half its 95% interval.
	Loss  float64 `json:"loss"`
	Error float64 `json:"loss_error"`
	// NodeCost is how many times the nodes the same depth takes without it, or 0 if that is not known.
	NodeCost float64 `json:"node_cost"`
	// Net is nil but for the worst few.
	Net      *Net     `json:"net"`
	Examples []Hidden `json:"examples"`
}

// Net is what turning a technique off does at equal nodes, in other positions than those that blamed it.
type Net struct {
	Nodes int64 `json:"nodes"`
	Moves int   `json:"moves"`
	// Ratio is the blunders without the technique over those with it, and LossRatio the same for
	// the expected score that all moves lose. Each has its 95% interval. All are 0 where either had none.
	Ratio         float64 `json:"ratio"`
	RatioLow      float64 `json:"ratio_low"`
	RatioHigh     float64 `json:"ratio_high"`
	LossRatio     float64 `json:"loss_ratio"`
	LossRatioLow  float64 `json:"loss_ratio_low"`
	LossRatioHigh float64 `json:"loss_ratio_high"`
}

// Hidden is a blunder that pruning hid.
type Hidden struct {
	FEN    string     `json:"fen"`
	Move   board.Move `json:"move"`
	Reason string     `json:"reason"`
}

// Run draws positions from the stored games, and blames.
func (j Job) Run(ctx context.Context, db *store.DB) (_ *Report, err error) {
	if j.Subject.Weights == nil {
		return nil, errors.New("blame needs Farsight's weights; 'farsight improve' finds and mends the weights in another engine's source")
	}
	began := time.Now()
	show := func(format string, args ...any) {
		run.ReporterOf(ctx).Progress(float64(time.Since(began))/float64(j.Time), format, args...)
	}
	judge := horizon.NewJudge(j.Referee)
	defer func() { err = cmp.Or(err, judge.Close()) }()
	trial, err := j.appraise(ctx, db, judge, show)
	if err != nil {
		return nil, err
	}
	r := &Report{Subject: j.Subject.Label(), Referee: j.Referee.Label(), Positions: trial.size(), Techniques: []Technique{}}
	if r.Needed, err = j.needed(ctx, trial); err != nil {
		return nil, err
	}
	if err := trial.rank(ctx, r, show); err != nil {
		return nil, err
	}
	blaming := (len(trial.sites) + sitesPerMove - 1) / sitesPerMove
	costs, err := j.blamePruning(ctx, judge, r, trial.sites[:blaming], show)
	if err != nil {
		return nil, err
	}
	if err := j.weighPruning(ctx, r, costs, trial.sites[blaming:min(2*blaming, len(trial.sites))], show); err != nil {
		return nil, err
	}
	r.Mend, err = j.mend(ctx, db, r.Groups[0].Name)
	r.Seconds = time.Since(began).Seconds()
	return r, err
}

// shareOfTime returns a share of the job's time.
func (j Job) shareOfTime(share float64) time.Duration { return time.Duration(share * float64(j.Time)) }

// mend returns the command that fits a group. Weights that the subject's text has changed are stored for it.
func (j Job) mend(ctx context.Context, db *store.DB, group string) (string, error) {
	from := j.Subject.Source
	if j.Subject.AdjustsWeights() {
		id, err := db.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: j.Subject.Label()}, Weights: j.Subject.Weights})
		if err != nil {
			return "", err
		}
		from = fmt.Sprint(id)
	}
	words := []string{"tune", "--db", j.DBPath}
	if id := j.Draw.Games.Run; id != 0 {
		words = append(words, "--run", fmt.Sprint(id))
	}
	return report.ShellCommand(append(words, "--from", from, "--terms", group, "--prove", "--out", "mended.json")...), nil
}

// appraise has the referee judge positions for its share of the time, and beyond it while there
// are too few. Each is drawn when its turn comes, and the clock starts with the first.
func (j Job) appraise(ctx context.Context, db *store.DB, judge *horizon.Judge, show func(string, ...any)) (*trial, error) {
	t := &trial{weights: j.Subject.Weights, threads: j.Threads, games: map[int64]int{}}
	canFit := func() bool { return len(t.fitted) >= fewestPositions && len(t.games) >= fewestGames }
	var began time.Time
	var drawErr error
	inTime := func(yield func(horizon.Site) bool) {
		for site, err := range j.Draw.EachSite(ctx, db, j.Positions, j.Positions) {
			if began.IsZero() {
				began = time.Now()
			}
			drawErr = err
			if err != nil || canFit() && time.Since(began) > j.shareOfTime(judgingShare) {
				return
			}
			t.sites = append(t.sites, site)
			if !yield(site) {
				return
			}
		}
	}
	err := pool.InOrder(ctx, j.Threads, inTime, func(ctx context.Context, _ int, site horizon.Site) ([]dataset.Appraisal, error) {
		return dataset.Appraise(ctx, judge, site)
	}, func(found []dataset.Appraisal) error {
		t.add(found)
		show("%d positions judged", t.size())
		return nil
	})
	t.spent = time.Since(began)
	if err = cmp.Or(err, drawErr); err == nil && !canFit() {
		err = fmt.Errorf("only %d quiet positions were judged, and it takes some hundreds from %d games or more; raise --positions, or add games with 'farsight selfplay'",
			t.size(), heldOut*fewestGames)
	}
	return t, err
}

// needed returns nil if the trial has enough evidence. It times the referee afresh, since the trial
// may have had its searches from the cache, and leaves some room, since the pace varies.
func (j Job) needed(ctx context.Context, t *trial) (_ *Evidence, err error) {
	const room, timedSites = 1.25, 50
	games := map[int]bool{}
	for i := range t.sites {
		games[t.sites[i].Game] = true
	}
	if t.size() >= enoughPositions && len(games) >= enoughGames {
		return nil, nil
	}
	j.Referee.Cache = nil
	judge := horizon.NewJudge(j.Referee)
	defer func() { err = cmp.Or(err, judge.Close()) }()
	var began time.Time
	timed := t.sites[:min(len(t.sites), 1+timedSites)]
	for _, site := range timed {
		if _, err := dataset.Appraise(ctx, judge, site); err != nil {
			return nil, err
		}
		if began.IsZero() { // the first also starts the referee
			began = time.Now()
		}
	}
	fresh := time.Since(began).Seconds() / float64(len(timed)-1) / float64(pool.Size(j.Threads))
	perSite := max(fresh, t.spent.Seconds()/float64(len(t.sites)))
	sites := room * enoughPositions * float64(len(t.sites)) / float64(t.size())
	return &Evidence{Positions: int(math.Ceil(sites/1000)) * 1000, Seconds: math.Ceil(sites * perSite / judgingShare), Games: enoughGames}, nil
}
