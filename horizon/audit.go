package horizon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
)

// FindingsAudit is a second referee's opinion of stored findings.
type FindingsAudit struct {
	Referee   string    `json:"referee"`
	Findings  int       `json:"findings"`
	Confirmed Frequency `json:"confirmed"`
	// Rejected holds the ids of the others.
	Rejected []int64 `json:"rejected"`
}

// Print writes what the referee made of the findings.
func (a FindingsAudit) Print(w io.Writer) {
	fmt.Fprintf(w, "%s confirms %d of %d findings: %s.\nRejected: %v\n", report.Printable(a.Referee), a.Confirmed.Count, a.Findings, percent(a.Confirmed), a.Rejected)
}

func percent(f Frequency) string {
	return fmt.Sprintf("%.1f%% (95%% interval %.1f-%.1f%%)", f.Rate/10, f.Low/10, f.High/10)
}

// AuditFindings has a referee judge a random sample of the stored findings. Fooled is as in a filter.
func AuditFindings(ctx context.Context, db *store.DB, referee Referee, fooled *bool, count, threads int, seed uint64) (FindingsAudit, error) {
	// Each has the same chance of being in the sample, and no more than the sample is held.
	var records []*Record
	random, seen := rand.New(rand.NewPCG(seed, 1)), 0
	for r, err := range All(ctx, db, store.FindingFilter{Order: "game", Fooled: fooled}) {
		if err != nil {
			return FindingsAudit{}, err
		}
		seen++
		if len(records) < count {
			records = append(records, r)
		} else if i := random.IntN(seen); i < count {
			records[i] = r
		}
	}
	if len(records) == 0 {
		return FindingsAudit{}, errors.New("there is no finding yet; 'farsight horizon scan' stores some")
	}
	return auditRecords(ctx, referee, records, threads)
}

func auditRecords(ctx context.Context, referee Referee, records []*Record, threads int) (audit FindingsAudit, err error) {
	j := NewJudge(referee)
	defer j.closeAfter(&err)
	confirmed := make([]bool, len(records))
	err = inParallel(ctx, threads, len(records), func(ctx context.Context, i int) error {
		v, err := j.Verdict(ctx, &records[i].Position, records[i].Played.Move)
		confirmed[i] = v.Blunder()
		return err
	})
	if err != nil {
		return audit, err
	}
	audit = FindingsAudit{Referee: j.referee.Name, Findings: len(records), Rejected: []int64{}}
	var counts, sizes []float64
	index := map[int64]int{}
	for i, r := range records {
		if _, ok := index[r.Game]; !ok {
			index[r.Game], counts, sizes = len(sizes), append(counts, 0), append(sizes, 0)
		}
		sizes[index[r.Game]]++
		if confirmed[i] {
			counts[index[r.Game]]++
		} else {
			audit.Rejected = append(audit.Rejected, r.ID)
		}
	}
	audit.Confirmed = frequency(counts, sizes)
	return audit, nil
}

// FilterAudit says what the filter of a scan lets through.
type FilterAudit struct {
	Games     int `json:"games"`
	Positions int `json:"positions"`
	Blunders  int `json:"blunders"`
	// Passed is the share of all moves that the filter doubts, and Kept its
	// share of the blunders.
	Passed Frequency `json:"passed"`
	Kept   Frequency `json:"kept"`
}

// Print writes what the filter lets through.
func (a FilterAudit) Print(w io.Writer) {
	fmt.Fprintf(w, "Of %d moves in %s, the filter passes %d: %s.\nOf %d blunders, it keeps %d: %s.\n",
		a.Positions, report.Counted(a.Games, "game"), a.Passed.Count, percent(a.Passed), a.Blunders, a.Kept.Count, percent(a.Kept))
}

// AuditFilter referees every move of up to count games, and compares
// that with the filter. It stores no finding.
func AuditFilter(ctx context.Context, db *store.DB, config ScanConfig, draw Draw, count int) (audit FilterAudit, err error) {
	games, err := draw.gameIDs(ctx, db, count)
	if err != nil {
		return audit, err
	}
	config.Unfiltered = false
	s := newScan(db, config, NewJudge(config.Referee))
	defer s.judge.closeAfter(&err)
	n := len(games)
	moves, passed, blunders, kept := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	err = inParallel(ctx, config.Threads, n, func(ctx context.Context, i int) error {
		return s.walk(ctx, games[i], func(next suspect) error {
			doubted, err := s.doubts(ctx, &next)
			if err != nil {
				return err
			}
			v, err := s.judge.Verdict(ctx, next.position, next.move)
			moves[i]++
			passed[i] += one(doubted)
			blunders[i] += one(v.Loss >= s.MinLoss)
			kept[i] += one(v.Loss >= s.MinLoss && doubted)
			return err
		})
	})
	audit = FilterAudit{Games: n, Passed: frequency(passed, moves), Kept: frequency(kept, blunders)}
	audit.Positions, audit.Blunders = int(floats.Sum(moves)), int(floats.Sum(blunders))
	return audit, err
}

// Calibration is the K at which one referee agrees best with another.
type Calibration struct {
	Referee   string  `json:"referee"`
	Standard  string  `json:"standard"`
	Positions int     `json:"positions"`
	K         float64 `json:"k"`
	// Residual is the root mean square difference in expected score that remains.
	Residual float64 `json:"residual"`
}

// Print writes how well the two referees can agree.
func (c Calibration) Print(w io.Writer) {
	fmt.Fprintf(w, "With --referee-k %.2f, %s agrees with %s on %d positions, to %.3f of expected score (root mean square).\n",
		c.K, report.Printable(c.Referee), report.Printable(c.Standard), c.Positions, c.Residual)
}

// Calibrate finds the K that gives a referee's expected scores the same spread
// as a standard's, on the same positions. Least squares would shrink K by the
// referees' disagreement, and so make every loss too small.
func Calibrate(ctx context.Context, referee, standard Referee, sites []Site, threads int) (c Calibration, err error) {
	scores, _, err := firstLooks(ctx, referee, sites, threads)
	if err != nil {
		return c, err
	}
	targets, targetK, err := firstLooks(ctx, standard, sites, threads)
	if err != nil {
		return c, err
	}
	spread := func(scores []eval.Score, k float64) (sum float64) {
		for _, s := range scores {
			sum += math.Abs(s.Expected(k) - 0.5)
		}
		return sum
	}
	const largestK, precision = 100.0, 1e-4
	low, high, wanted := 0.0, largestK, spread(targets, targetK)
	for high-low > precision {
		c.K = (low + high) / 2
		if spread(scores, c.K) < wanted {
			low = c.K
		} else {
			high = c.K
		}
	}
	for i := range scores {
		c.Residual += math.Pow(scores[i].Expected(c.K)-targets[i].Expected(targetK), 2) / float64(len(scores))
	}
	c.Referee, c.Standard = referee.withDefaults().Name, standard.withDefaults().Name
	c.Positions, c.Residual = len(sites), math.Sqrt(c.Residual)
	return c, nil
}

func firstLooks(ctx context.Context, referee Referee, sites []Site, threads int) (scores []eval.Score, k float64, err error) {
	j := NewJudge(referee)
	defer j.closeAfter(&err)
	scores = make([]eval.Score, len(sites))
	err = inParallel(ctx, threads, len(sites), func(ctx context.Context, i int) error {
		best, err := j.look(ctx, &sites[i].Position, j.referee.Limit)
		scores[i] = best.Score
		return err
	})
	return scores, j.referee.K, err
}
