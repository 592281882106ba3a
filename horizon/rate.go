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
	Enough func(positions int) bool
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
	Name     string              `json:"name"`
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
}

var errEnough = errors.New("enough positions")

// Rate counts the blunders of each subject on the same undecided positions.
// Beside an error, which may be the context's, it returns the rates on the
// positions that were finished.
func Rate(ctx context.Context, config RateConfig) (rates Rates, err error) {
	if len(config.Subjects) == 0 {
		return Rates{}, errors.New("there is no subject to rate")
	}
	j := NewJudge(config.Referee)
	defer j.closeAfter(&err)

	config.Subjects = slices.Clone(config.Subjects)
	identities := make([]string, len(config.Subjects))
	for i, subject := range config.Subjects {
		config.Subjects[i] = named(subject)
		if identities[i], err = j.identity(ctx, config.Subjects[i]); err != nil {
			return Rates{}, err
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
			found, err := j.rateSite(ctx, &config, identities, &config.Sites[next+i].Position)
			if err != nil || found == nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			outcomes[next+i] = found
			done++
			run.ReporterOf(ctx).Progress(float64(done)/float64(wanted), "Counting blunders: %d positions", done)
			if config.Enough != nil && config.Enough(done) {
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
	return summarise(&config, outcomes), err
}

// rateSite returns an outcome for each subject, or nil if the position is decided.
func (j *Judge) rateSite(ctx context.Context, config *RateConfig, identities []string, p *board.Position) ([]outcome, error) {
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
		if f.Blunder() && !config.SumOnly {
			if err := j.diagnoseOnce(ctx, subject, identities[i], f, !config.NoCauses); err != nil {
				return nil, err
			}
		}
		outcomes[i] = outcome{f.Blunder(), f.Class, f.Motif, f.Cause, f.Loss}
	}
	if config.Likely > 0 {
		return outcomes, j.judgeLikely(ctx, p, config.Likely)
	}
	return outcomes, nil
}

// diagnoseOnce sets the class, the motif and, if asked, the cause of the subject's own move.
// The outcomes of its deeper searches come from the cache if they are there.
func (j *Judge) diagnoseOnce(ctx context.Context, subject player.Player, id string, f *Finding, withCause bool) error {
	once := func(question string, value any, answer func() error) error {
		key := store.CacheKey{
			Searcher: fmt.Sprintf("%s depth=%d,cap=%d %s", id, f.Expected.Depth, j.referee.NodeCap, question),
			Position: positionKey(&f.Position) + " " + f.Played.Move.String(),
		}
		if text, err := j.cache.recall(ctx, key); err != nil || json.Unmarshal(text, value) == nil {
			return err
		}
		if err := answer(); err != nil {
			return err
		}
		text, _ := json.Marshal(value) // holds nothing that can fail
		return j.cache.remember(key, text)
	}
	f.describe()
	if err := once("class", &f.Class, func() error { return j.reveal(ctx, subject, f) }); err != nil || !withCause {
		return err
	}
	cause := struct{ Cause *Cause }{&f.Cause}
	return once("cause "+j.referee.betterWeights().Weights.Hash(), &cause, func() error { return j.findCause(ctx, subject, f) })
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
