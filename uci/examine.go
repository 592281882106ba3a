package uci

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/search"
)

const (
	// patience is how long past its time, if it has one, an examined search may run.
	patience = time.Second
	// nodesPatience is the same under a limit of nodes.
	nodesPatience = 2 * time.Second
	// firstPlyPatience is the same for depth 1, which a virtual machine may spend warming up.
	firstPlyPatience = 4 * time.Second
	// sampleTime is the time after which a sample takes no further position.
	sampleTime = 300 * time.Millisecond
)

// samplePositions are middlegames that no book holds, with no mate or forced move in sight.
var samplePositions = []string{
	"r1bq1rk1/1p2bppp/p1n1pn2/2pp4/3P1B1P/2PBPN2/PP1N1PP1/R2QK2R w KQ - 0 9",
	"2rq1rk1/pb2bpp1/1pn1pn1p/3p4/3P4/P1NBPN1P/1P1B1PP1/2RQ1RK1 b - - 2 14",
	"r4rk1/1pq1bpp1/p2pbn1p/4p3/P3P3/2N1BB1P/1PP2PP1/R2Q1R1K w - - 1 17",
}

// Examination finds out by experiment what an engine does with a limit, and what its scores
// mean. Each answer is sought when it is first asked for, in a process of its own, and then
// remembered. Its methods fail only if the engine cannot start or the context ends.
// It is safe for many goroutines.
type Examination struct {
	config Config

	mutex   sync.Mutex
	answers map[any]any // by question
}

// NewExamination prepares to examine an engine. It starts nothing.
func NewExamination(config Config) *Examination {
	config.Examination, config.Log = nil, nil
	return &Examination{config: config, answers: map[any]any{}}
}

// Effort is what a search took. Depth and Nodes are 0 if the engine does not report them.
type Effort struct {
	Depth int
	Nodes int64
	Time  time.Duration
}

// Measure returns the median effort of a few middlegame searches from an empty table.
// A search that outlasts its time, if any, by a second is stopped there. The effort is
// zero if the engine fails.
func (e *Examination) Measure(ctx context.Context, limit search.Limit) (Effort, error) {
	return examine(ctx, e, func(s *sitting) Effort { return s.sample(hardened(limit)).Effort })
}

// NodesPerSecond returns the engine's speed, or 0 if it reports no nodes.
func (e *Examination) NodesPerSecond(ctx context.Context) (float64, error) {
	const longEnough, deepest = 10 * time.Millisecond, 12
	return examine(ctx, e, func(s *sitting) float64 {
		t := s.sample(search.Limit{Time: shortMoveTime})
		for depth := 2; t.Time < longEnough && depth <= deepest && !s.silent; depth++ {
			t = s.sample(search.Limit{Depth: depth})
		}
		return float64(t.Nodes) / max(t.Time, time.Microsecond).Seconds()
	})
}

// Deterministic reports whether the same search, after "ucinewgame" and with other
// searches between, gives the same move, score and nodes. It is false for an engine that
// keeps to neither depth nor nodes.
func (e *Examination) Deterministic(ctx context.Context) (bool, error) {
	return examine(ctx, e, func(s *sitting) bool {
		return remember(s, "deterministic", func() bool {
			limits := []search.Limit{{Depth: probeDepths[0]}, {Nodes: probeNodes[1]}}
			i := slices.IndexFunc(limits, func(limit search.Limit) bool { return s.conduct(limit) == Keeps })
			if i < 0 {
				return false
			}
			first := map[string]trial{}
			for _, fen := range slices.Concat(samplePositions, samplePositions) {
				t := s.try(mustParse(fen), limits[i])
				t.Time = 0
				if before, seen := first[fen]; t.err != nil || seen && !t.cut && !before.cut && t != before {
					return false
				}
				first[fen] = t
			}
			return true
		})
	})
}

// sitting is one call's use of an examination. It starts the engine if it must.
type sitting struct {
	*Examination
	ctx     context.Context
	client  *Client
	err     error // the context's, or of a start; answers since are not to be remembered
	unaided bool  // the engine is not told to stop when its time is up
	silent  bool  // the engine has stalled, which is slow to find out again
}

func examine[T any](ctx context.Context, e *Examination, ask func(*sitting) T) (T, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	s := sitting{Examination: e, ctx: ctx}
	answer := ask(&s)
	if s.client != nil {
		s.client.Close()
	}
	return answer, s.err
}

// remember answers a question once.
func remember[T any](s *sitting, question any, find func() T) T {
	if answer, ok := s.answers[question]; ok {
		return answer.(T)
	}
	answer := find()
	if s.err == nil {
		s.answers[question] = answer
	}
	return answer
}

// trial is the outcome of one search.
type trial struct {
	Effort
	move       board.Move
	score      rawScore
	cut        bool // it outlasted our patience
	stopped    bool // it was told to stop, for that or for passing its limit
	askedTwice bool
	sample     int // the index of a position that shows it
	err        error
}

// try searches a position as a new game.
func (s *sitting) try(p board.Position, limit search.Limit) trial {
	return s.tryWith(p, limit, limit.Time > 0 && !s.unaided && s.needsStop())
}

// needsStop reports whether the engine searches on past a movetime until it is told to
// stop. Load can make it seem so, at no harm: it is then told when its time is up.
func (s *sitting) needsStop() bool {
	return remember(s, "needs stop", func() bool {
		for _, fen := range samplePositions[:2] {
			if !s.tryWith(mustParse(fen), search.Limit{Time: shortMoveTime}, false).stopped {
				return false
			}
		}
		return true
	})
}

func (s *sitting) tryWith(p board.Position, limit search.Limit, stop bool) trial {
	if s.err == nil && (s.client == nil || s.client.err != nil) {
		s.client, s.err = Start(s.ctx, s.config)
	}
	if s.err != nil {
		return trial{err: s.err}
	}
	s.client.lenient, s.client.needsStop = s.unaided, stop
	s.client.Reset()
	if s.client.err != nil {
		return trial{err: s.client.err}
	}
	wait := patience + limit.Time + limit.Clock.Left[p.Turn()]
	if limit.Depth == 1 {
		wait = firstPlyPatience
	} else if limit.Nodes > 0 {
		wait = nodesPatience
	}
	ctx, cancel := context.WithTimeout(s.ctx, wait)
	defer cancel()
	r, err := s.client.searchOnce(ctx, board.NewGame(p), search.Request{Limit: limit})
	s.err = s.ctx.Err()
	s.silent = s.silent || errors.Is(err, ErrSilent)
	if err != nil {
		return trial{err: err}
	}
	return trial{
		Effort: Effort{Depth: cmp.Or(r.lines.depth, r.deepest), Nodes: r.found.Nodes, Time: r.found.Time},
		move:   r.found.Move, score: r.score, cut: ctx.Err() != nil, stopped: r.stopped, askedTwice: r.askedTwice,
	}
}

// sample tries a limit on a few positions, and returns the medians. It has an error
// only if the engine failed twice or stalled, since few engines never fail.
func (s *sitting) sample(limit search.Limit) trial {
	return remember(s, s.question("sample", limit), func() trial {
		var trials []trial
		var spent time.Duration
		failures := 0
		for i := range samplePositions {
			t := s.try(samplePosition(i, limit), limit)
			if t.err != nil {
				failures++
				if failures > 1 || errors.Is(t.err, ErrSilent) {
					t.sample = i
					return t
				}
				continue
			}
			trials = append(trials, t)
			spent += t.Time
			if spent > sampleTime {
				break
			}
		}
		return trial{
			Effort: Effort{
				Depth: median(trials, func(t trial) int { return t.Depth }),
				Nodes: median(trials, func(t trial) int64 { return t.Nodes }),
				Time:  median(trials, func(t trial) time.Duration { return t.Time }),
			},
			cut:        trials[0].cut,
			askedTwice: slices.ContainsFunc(trials, func(t trial) bool { return t.askedTwice }),
		}
	})
}

// limitQuestion is a question about a limit.
type limitQuestion struct {
	name    string
	limit   search.Limit
	unaided bool
}

func (s *sitting) question(name string, limit search.Limit) limitQuestion {
	return limitQuestion{name, limit, s.unaided && limit.Depth == 0 && limit.Nodes == 0}
}

// samplePosition gives the move, under a clock, to the side with less time.
func samplePosition(i int, limit search.Limit) board.Position {
	p := mustParse(samplePositions[i])
	if left := limit.Clock.Left; left[p.Turn()] > left[p.Turn().Other()] {
		return p.Flip()
	}
	return p
}

// median takes the lower of two middle values, since load only ever adds time.
func median[T cmp.Ordered](trials []trial, of func(trial) T) T {
	var values []T
	for _, t := range trials {
		values = append(values, of(t))
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

func mustParse(fen string) board.Position {
	p, err := board.ParseFEN(fen)
	if err != nil {
		panic(err)
	}
	return p
}
