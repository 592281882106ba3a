package horizon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/stats"
	"github.com/farsight/farsight/player"
)

// RateConfig says whose blunders to count, and where.
type RateConfig struct {
	Subjects []player.Player
	Referee  Referee
	// Sites are tried in order until the referee has found Positions of them
	// undecided. If Positions is zero, all are tried.
	Sites     []Site
	Positions int
	// SumOnly skips the classes, motifs and causes, which cost most of the time.
	// NoCauses skips only the last, which take a full-width search for each blunder.
	SumOnly, NoCauses bool
	// Likely is how many other moves the referee judges in each position, for later
	// subjects to find in its Set or Cache.
	Likely int
	// Threads is the number of positions judged at once: all cores if zero.
	Threads int
	// Enough, if set, is asked after each position, one call at a time, whether that many will do.
	// It then reports the progress, since only it knows how much is left.
	Enough func(positions int) bool

	db *store.DB // which keeps the blunders as findings, if it is not nil
}

// Rates is the result of [Rate].
type Rates struct {
	Positions int           `json:"positions"`
	Games     int           `json:"games"`
	Subjects  []SubjectRate `json:"subjects"`
	// Comparisons sets each subject against each one before it.
	Comparisons []Comparison `json:"comparisons"`
}

// SubjectRate holds one subject's blunders. A map that was skipped is nil.
type SubjectRate struct {
	Name string `json:"name"`
	// In a sweep, the subjects of one Series differ only in X.
	Series   string              `json:"series,omitempty"`
	X        *int64              `json:"x,omitempty"`
	Blunders Frequency           `json:"blunders"`
	Classes  map[Class]Frequency `json:"classes,omitempty"`
	Motifs   map[Motif]Frequency `json:"motifs,omitempty"`
	Causes   map[Cause]Frequency `json:"causes,omitempty"`
	// MeanLoss is the expected score that a move gives up on average, and LossError half its 95% interval.
	MeanLoss  float64 `json:"mean_loss"`
	LossError float64 `json:"mean_loss_error"`
}

// outcome is what one subject did in one position.
type outcome struct {
	blunder bool
	class   Class
	motif   Motif
	cause   Cause
	loss    float64
	finding int64 // its id, if it is stored
}

var errEnough = errors.New("enough positions")

// Rate counts the blunders of each subject on the same undecided positions.
// Beside an error, which may be the context's, it returns the rates on the
// positions that were finished.
func Rate(ctx context.Context, config RateConfig) (Rates, error) {
	rates, _, err := rate(ctx, config)
	return rates, err
}

// storingIn returns a config that stores its blunders, and that names its players by stored weights.
func (c RateConfig) storingIn(ctx context.Context, db *store.DB) (_ RateConfig, err error) {
	c.db, c.Subjects, c.Referee = db, slices.Clone(c.Subjects), c.Referee.withDefaults()
	for i := range c.Subjects {
		if c.Subjects[i], err = withStoredWeights(ctx, db, c.Subjects[i]); err != nil {
			return c, err
		}
	}
	c.Referee.Player, err = withStoredWeights(ctx, db, c.Referee.Player)
	return c, err
}

// rate also returns the ids of the findings that it stored or found stored.
func rate(ctx context.Context, config RateConfig) (rates Rates, findings []int64, err error) {
	if len(config.Subjects) == 0 {
		return Rates{}, nil, errors.New("there is no subject to rate")
	}
	j := NewJudge(config.Referee)
	defer j.closeAfter(&err)

	config.Subjects = slices.Clone(config.Subjects)
	identities := make([]string, len(config.Subjects))
	for i, subject := range config.Subjects {
		config.Subjects[i] = named(subject)
		if identities[i], err = j.identity(ctx, config.Subjects[i]); err != nil {
			return Rates{}, nil, err
		}
	}
	wanted := config.Positions
	if wanted <= 0 {
		wanted = len(config.Sites)
	}
	outcomes := make([][]outcome, len(config.Sites)) // nil where decided or not reached
	var mutex sync.Mutex
	// Each batch is only as large as the shortfall, so that the positions used
	// do not depend on which thread finishes first.
	for next, done := 0, 0; done < wanted && next < len(config.Sites) && err == nil; {
		batch := min(wanted-done, len(config.Sites)-next)
		err = inParallel(ctx, config.Threads, batch, func(ctx context.Context, i int) error {
			found, err := j.rateSite(ctx, &config, identities, &config.Sites[next+i])
			if err != nil || found == nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			outcomes[next+i] = found
			done++
			if config.Enough == nil {
				run.ReporterOf(ctx).Progress(float64(done)/float64(wanted), "Counting blunders: %d positions", done)
			} else if config.Enough(done) {
				return errEnough
			}
			return nil
		})
		next += batch
	}
	if errors.Is(err, errEnough) {
		err = nil
	}
	if set := config.Referee.Set; set != nil && set.Sites == nil && err == nil {
		for i, found := range outcomes {
			if found != nil {
				set.Sites = append(set.Sites, config.Sites[i])
			}
		}
	}
	for _, o := range slices.Concat(outcomes...) {
		if o.finding != 0 {
			findings = append(findings, o.finding)
		}
	}
	return summarise(&config, outcomes), findings, err
}

// rateSite returns an outcome for each subject, or nil if the position is decided.
func (j *Judge) rateSite(ctx context.Context, config *RateConfig, identities []string, site *Site) ([]outcome, error) {
	p := &site.Position
	best, err := j.look(ctx, p, j.referee.Limit)
	if err != nil || math.Abs(j.expected(best.Score)-0.5) > undecidedMargin {
		if set := j.referee.Set; set != nil && set.Sites == nil {
			set.remember(setKey(p, j.referee.Limit), "")
		}
		return nil, err
	}
	outcomes := make([]outcome, len(config.Subjects))
	for i, subject := range config.Subjects {
		f, err := j.judgeChoice(ctx, subject, p, board.NoMove)
		if err != nil {
			return nil, err
		}
		var id int64
		if f.Blunder() {
			if id, err = j.diagnose(ctx, config, subject, identities[i], site, f); err != nil {
				return nil, err
			}
		}
		outcomes[i] = outcome{f.Blunder(), f.Class, f.Motif, f.Cause, f.Loss, id}
	}
	if config.Likely > 0 {
		return outcomes, j.judgeLikely(ctx, p, config.Likely)
	}
	return outcomes, nil
}

// diagnose sets as much as the config asks for of a blunder's motif, class and cause, and
// returns its id if it is stored. What an earlier count has found is not searched for again.
func (j *Judge) diagnose(ctx context.Context, config *RateConfig, subject player.Player, identity string, site *Site, f *Finding) (id int64, err error) {
	f.Player = playerText(subject)
	f.describe()
	record := &Record{Game: site.gameID, Ply: site.Ply, InGame: site.played == f.Played.Move, Partial: config.SumOnly || config.NoCauses}
	var needsStoring bool
	if config.db != nil {
		stored, err := config.db.FindingOf(ctx, findingID(subject, &f.Position, f.Played.Move))
		if err != nil {
			return 0, err
		}
		id = stored.ID
		needsStoring = id == 0 || stored.Partial && (!record.Partial || !config.SumOnly && stored.Class == "")
	}
	if !config.SumOnly {
		if err := j.explainOnce(ctx, subject, identity, f, !config.NoCauses, needsStoring); err != nil {
			return 0, err
		}
	}
	if !needsStoring {
		return id, nil
	}
	record.Finding = *f
	id, _, err = config.db.SaveFinding(ctx, pack(record, findingID(subject, &f.Position, f.Played.Move)))
	return id, err
}

// explainOnce takes a finding's class and, if asked, its cause from the cache, unless it is to search afresh.
func (j *Judge) explainOnce(ctx context.Context, subject player.Player, identity string, f *Finding, withCause, afresh bool) error {
	key := store.CacheKey{
		Searcher: fmt.Sprintf("%s depth=%d,cap=%d marks", identity, f.Expected.Depth, j.referee.NodeCap),
		Position: positionKey(&f.Position) + " " + f.Played.Move.String(),
	}
	explain := j.reveal
	if withCause {
		explain = j.explain
		key.Searcher += " " + j.referee.causeTests()
	}
	marks := []any{&f.Class, &f.Cause}
	if !afresh {
		if text, err := j.cache.recall(ctx, key); err != nil || json.Unmarshal(text, &marks) == nil {
			return err
		}
	}
	if err := explain(ctx, subject, f); err != nil {
		return err
	}
	text, _ := json.Marshal(marks) // holds nothing that can fail
	return j.cache.remember(key, text)
}

func summarise(config *RateConfig, outcomes [][]outcome) Rates {
	var games [][][]outcome // by game, position and subject
	index := map[int]int{}
	rates := Rates{Comparisons: []Comparison{}}
	for i, found := range outcomes {
		if found == nil {
			continue
		}
		game := config.Sites[i].Game
		if _, ok := index[game]; !ok {
			index[game], games = len(games), append(games, nil)
		}
		games[index[game]] = append(games[index[game]], found)
		rates.Positions++
	}
	rates.Games = len(games)

	sizes := sumByGame(games, 0, func(outcome) float64 { return 1 })
	blunders, losses := make([][]float64, len(config.Subjects)), make([][]float64, len(config.Subjects))
	for s, subject := range config.Subjects {
		blunders[s] = sumByGame(games, s, func(o outcome) float64 { return one(o.blunder) })
		losses[s] = sumByGame(games, s, func(o outcome) float64 { return o.loss })
		mean, variance := stats.ClusteredRatio(losses[s], sizes)
		rate := SubjectRate{Name: subject.Name, Blunders: frequency(blunders[s], sizes), MeanLoss: mean, LossError: z95 * math.Sqrt(variance)}
		if !config.SumOnly {
			rate.Classes = tally(games, s, sizes, Classes(), func(o outcome) Class { return o.class })
			rate.Motifs = tally(games, s, sizes, Motifs(), func(o outcome) Motif { return o.motif })
		}
		if !config.SumOnly && !config.NoCauses {
			rate.Causes = tally(games, s, sizes, Causes(), func(o outcome) Cause { return o.cause })
		}
		rates.Subjects = append(rates.Subjects, rate)
		for base := range s {
			c := compare(blunders[s], blunders[base], sizes)
			c.Subject, c.Base = s, base
			c.LossRatio, c.LossRatioLow, c.LossRatioHigh = pairedRatio(losses[s], losses[base])
			rates.Comparisons = append(rates.Comparisons, c)
		}
	}
	return rates
}

// tally gives the frequency of each label among a subject's outcomes.
func tally[L comparable](games [][][]outcome, subject int, sizes []float64, labels []L, of func(outcome) L) map[L]Frequency {
	all := map[L]Frequency{}
	for _, label := range labels {
		all[label] = frequency(sumByGame(games, subject, func(o outcome) float64 { return one(of(o) == label) }), sizes)
	}
	return all
}

func sumByGame(games [][][]outcome, subject int, value func(outcome) float64) []float64 {
	totals := make([]float64, len(games))
	for g, positions := range games {
		for _, outcomes := range positions {
			totals[g] += value(outcomes[subject])
		}
	}
	return totals
}
