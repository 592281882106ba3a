package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/tuning/spsa"
)

// Worker plays the batches of every coordinator on a server.
type Worker struct {
	Server  Server
	Threads int
}

// Delivered is what a worker has done.
type Delivered struct {
	Games   int64   `json:"games"`
	Seconds float64 `json:"seconds"`
}

// Print writes it for a reader.
func (d Delivered) Print(w io.Writer) {
	fmt.Fprintf(w, "Delivered %s in %.0f s.\n", report.Counted(int(d.Games), "game"), d.Seconds)
}

// Work plays until the context ends, which is no error, or until a coordinator
// refuses it. It waits for a server that is not there yet.
func (w Worker) Work(ctx context.Context) (d Delivered, err error) {
	began := time.Now()
	engine, err := thisEngine(ctx)
	if err == nil {
		d.Games, err = w.work(ctx, engine, newThread)
	}
	if ctx.Err() != nil {
		err = nil
	}
	d.Seconds = time.Since(began).Seconds()
	return d, err
}

// connected is a worker that has reached its server.
type connected struct {
	Worker
	link  *link
	hello greeting
	fail  context.CancelCauseFunc
	games atomic.Int64
}

func (w Worker) work(ctx context.Context, engine engine, newThread func() playFunc) (int64, error) {
	link, err := w.connect(ctx)
	if err != nil {
		return 0, err
	}
	defer link.close()
	ctx, cancel := link.guard(ctx)
	defer cancel(nil)
	host, _ := os.Hostname()
	s := &connected{Worker: w, link: link, fail: cancel, hello: greeting{fmt.Sprintf("%s/%d", host, os.Getpid()), engine}}
	link.reporter.Notef("Worker %q takes games from %s; threads: %d", s.hello.Worker, link.name, w.Threads)

	var threads sync.WaitGroup
	for range w.Threads {
		threads.Go(func() { s.runThread(ctx, newThread()) })
	}
	for pause(ctx, time.Minute) {
		link.reporter.Notef("%d games delivered", s.games.Load())
	}
	threads.Wait()
	return s.games.Load(), context.Cause(ctx)
}

func (w Worker) connect(ctx context.Context) (*link, error) {
	for first := true; ; first = false {
		link, err := dial(ctx, w.Server, "worker")
		if !errors.Is(err, errUnreachable) {
			return link, err
		}
		if first {
			run.ReporterOf(ctx).Notef("Waiting for %v", err)
		}
		if !pause(ctx, heartbeat) {
			return nil, ctx.Err()
		}
	}
}

// runThread plays one batch after another, and meanwhile delivers the last.
func (s *connected) runThread(ctx context.Context, play playFunc) {
	var delivering sync.WaitGroup
	defer delivering.Wait()
	for ctx.Err() == nil {
		message := s.next(ctx)
		if message == nil {
			continue
		}
		l := s.newLease(ctx, message)
		d, err := l.play(play)
		if err != nil {
			l.end(err)
			continue
		}
		delivering.Wait()
		delivering.Go(func() { l.end(l.deliver(d)) })
	}
}

// next waits a short while for a batch, since a server that restarts forgets
// who is waiting.
func (s *connected) next(ctx context.Context) jetstream.Msg {
	waiting, cancel := context.WithTimeout(ctx, 2*heartbeat)
	defer cancel()
	message, err := s.link.queue.Next(jetstream.FetchContext(waiting))
	if err != nil && !errors.Is(err, nats.ErrTimeout) {
		pause(waiting, retryPause)
	}
	return message
}

type (
	// A playFunc plays the batches of one thread.
	playFunc func(ctx context.Context, b *batch, fetch fetchFunc) (delivery, error)
	// A fetchFunc asks the coordinator for the weights with a hash.
	fetchFunc func(hash string) (answer, error)
)

// A thread plays one batch at a time. It holds no process and no file, and keeps
// its last searcher, since the next batch is likely to have the same player.
type thread struct {
	searchers player.Pool
	pairs     *spsa.Local
	weights   map[string]*eval.Weights // the latest, by hash
}

func newThread() playFunc {
	t := &thread{searchers: player.Pool{MaxIdle: 1}, pairs: spsa.NewLocal(1)}
	return t.play
}

func (t *thread) play(ctx context.Context, b *batch, fetch fetchFunc) (d delivery, err error) {
	began := time.Now()
	if len(b.Pairs) > 0 {
		d.Outcomes, err = t.playPairs(ctx, b, fetch)
	} else {
		d.Games, err = t.playGames(ctx, b, fetch)
	}
	d.Seconds = time.Since(began).Seconds()
	return d, err
}

func (t *thread) playGames(ctx context.Context, b *batch, fetch fetchFunc) (games []played, err error) {
	config := selfplay.Config{Rules: b.Rules, Threads: 1, Pool: &t.searchers}
	if config.Player, err = t.player(b.Player, fetch); err != nil {
		return nil, err
	}
	for _, order := range b.Games {
		if config.Openings, err = order.openings(b.Seed); err != nil {
			return nil, err
		}
		err = selfplay.Run(ctx, config, slices.Values([]int{order.Index}), func(_ int, game data.Game, nodes int64) error {
			games = append(games, newPlayed(&game, nodes))
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return games, nil
}

// player returns the player that has an ID, with its weights.
func (t *thread) player(id string, fetch fetchFunc) (player.Player, error) {
	const mostWeights = 16
	p, err := player.ParseID(id)
	if err != nil {
		return p, fmt.Errorf("cannot play as %.200q: %w", id, err)
	}
	hash := p.Source
	if t.weights[hash] == nil {
		a, err := fetch(hash)
		if err != nil {
			return p, err
		}
		if a.Weights == nil || a.Weights.Hash() != hash {
			return p, fmt.Errorf("the coordinator sent other weights than %.40q", hash)
		}
		if t.weights == nil || len(t.weights) >= mostWeights {
			t.weights = map[string]*eval.Weights{}
		}
		t.weights[hash] = a.Weights
	}
	p.Weights = t.weights[hash]
	return p, nil
}
