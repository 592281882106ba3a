package horizon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
)

// RateConfig says whose blunders to count, and where.
type RateConfig struct {
	Subjects []*Player
	Referee  Referee
	// Sites are tried in order until the referee has found Positions of them
	// undecided. If Positions is zero, all are tried.
	Sites     []Site
	Positions int
	// SumOnly skips the classes and kinds, which cost most of the time. NoKinds
	// skips only the kinds, which take a full-width search for each blunder.
	SumOnly, NoKinds bool
	// Threads is the number of positions judged at once: all cores if zero.
	Threads int
	// Progress, if set, gets the number of positions done, one call at a time.
	Progress func(positions int)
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
	// Kinds covers the blunders of all classes.
	Kinds map[Kind]Frequency `json:"kinds,omitempty"`
}

// outcome is what one subject did in one position.
type outcome struct {
	blunder bool
	class   Class
	kind    Kind
}

// Rate counts the blunders of each subject on the same undecided positions.
// Beside an error, which may be the context's, it returns the rates on the
// positions that were finished.
func Rate(ctx context.Context, config RateConfig) (rates Rates, err error) {
	if len(config.Subjects) == 0 {
		return Rates{}, errors.New("there is no subject to rate")
	}
	judges := newPanel(config.Referee, config.Threads)
	defer judges.close(&err)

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
		err = judges.each(ctx, batch, func(ctx context.Context, j *Judge, i int) error {
			found, err := j.rateSite(ctx, &config, &config.Sites[next+i].Position)
			if err != nil || found == nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			outcomes[next+i] = found
			if done++; config.Progress != nil {
				config.Progress(done)
			}
			return nil
		})
		next += batch
	}
	return summarise(&config, outcomes), err
}

// rateSite returns an outcome for each subject, or nil if the position is decided.
func (j *Judge) rateSite(ctx context.Context, config *RateConfig, p *board.Position) ([]outcome, error) {
	best, err := j.look(ctx, p, j.referee.Limit)
	if err != nil || math.Abs(j.expected(best.Score)-0.5) > undecidedMargin {
		return nil, err
	}
	outcomes := make([]outcome, len(config.Subjects))
	for i, subject := range config.Subjects {
		f, err := j.judgeChoice(ctx, subject, p, board.NoMove)
		if err != nil {
			return nil, err
		}
		if outcomes[i].blunder = f.Blunder(); f.Blunder() && !config.SumOnly {
			if err := j.diagnoseOnce(ctx, subject, f, !config.NoKinds); err != nil {
				return nil, err
			}
			outcomes[i].class, outcomes[i].kind = f.Class, f.Kind
		}
	}
	return outcomes, nil
}

// diagnoseOnce sets the class and, if asked, the kind of the subject's own move.
// The outcomes of its deeper searches come from the cache if they are there.
func (j *Judge) diagnoseOnce(ctx context.Context, subject *Player, f *Finding, withKind bool) error {
	id, err := j.identity(ctx, subject)
	if err != nil {
		return err
	}
	once := func(question string, value any, answer func() error) error {
		key := store.CacheKey{
			Searcher: fmt.Sprintf("%s depth=%d,cap=%d %s", id, f.Expected.Depth, j.referee.NodeCap, question),
			Position: positionKey(&f.Position) + " " + f.Played.Move.String(),
		}
		if found, err := j.recall(ctx, key, func(text []byte) bool { return json.Unmarshal(text, value) == nil }); found || err != nil {
			return err
		}
		if err := answer(); err != nil {
			return err
		}
		text, _ := json.Marshal(value) // a string or a truth value
		return j.remember(key, text)
	}
	if err := once("class", &f.Class, func() error { return j.reveal(ctx, subject, f) }); err != nil || !withKind {
		return err
	}
	var hidden bool
	err = once("pruning", &hidden, func() (err error) {
		hidden, err = j.hiddenByPruning(ctx, subject, f)
		return err
	})
	f.explain(hidden)
	return err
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

	sizes := countByGame(games, 0, func(outcome) bool { return true })
	blunders := make([][]float64, len(config.Subjects))
	for s, subject := range config.Subjects {
		blunders[s] = countByGame(games, s, func(o outcome) bool { return o.blunder })
		rate := SubjectRate{Name: subject.Name, Blunders: frequency(blunders[s], sizes)}
		if !config.SumOnly {
			rate.Classes = map[Class]Frequency{}
			for _, class := range Classes() {
				rate.Classes[class] = frequency(countByGame(games, s, func(o outcome) bool { return o.class == class }), sizes)
			}
		}
		if !config.SumOnly && !config.NoKinds {
			rate.Kinds = map[Kind]Frequency{}
			for _, kind := range Kinds() {
				rate.Kinds[kind] = frequency(countByGame(games, s, func(o outcome) bool { return o.kind == kind }), sizes)
			}
		}
		rates.Subjects = append(rates.Subjects, rate)
		for base := range s {
			comparison := compare(blunders[s], blunders[base], sizes)
			comparison.Subject, comparison.Base = s, base
			rates.Comparisons = append(rates.Comparisons, comparison)
		}
	}
	return rates
}

func countByGame(games [][][]outcome, subject int, counts func(outcome) bool) []float64 {
	totals := make([]float64, len(games))
	for g, positions := range games {
		for _, outcomes := range positions {
			totals[g] += one(counts(outcomes[subject]))
		}
	}
	return totals
}
