package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

// Worker plays the batches of every coordinator on a server.
type Worker struct {
	Server  Server
	Threads int
	Notef   Notef
}

// Work plays until the context ends, which is no error, or until a coordinator
// refuses it. It waits for a server that is not there yet. It returns how many
// games it has delivered.
func (w Worker) Work(ctx context.Context) (games int64, err error) {
	engine, err := thisEngine(ctx)
	if err == nil {
		games, err = w.work(ctx, engine, func() playFunc { return new(table).play })
	}
	if ctx.Err() != nil {
		err = nil
	}
	return games, err
}

// A shift is a worker that is connected.
type shift struct {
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
	s := &shift{Worker: w, link: link, fail: cancel, hello: greeting{fmt.Sprintf("%s/%d", host, os.Getpid()), engine}}
	link.notef("Worker %q takes games from %s; threads: %d", s.hello.Worker, link.name, w.Threads)

	var threads sync.WaitGroup
	for range w.Threads {
		threads.Go(func() { s.runThread(ctx, newThread()) })
	}
	for pause(ctx, time.Minute) {
		link.notef("%d games delivered", s.games.Load())
	}
	threads.Wait()
	return s.games.Load(), context.Cause(ctx)
}

func (w Worker) connect(ctx context.Context) (*link, error) {
	for first := true; ; first = false {
		link, err := dial(ctx, w.Server, "worker", w.Notef)
		if !errors.Is(err, errUnreachable) {
			return link, err
		}
		if first {
			w.Notef("Waiting for %v", err)
		}
		if !pause(ctx, heartbeat) {
			return nil, ctx.Err()
		}
	}
}

// runThread plays one batch after another, and meanwhile delivers the last.
func (s *shift) runThread(ctx context.Context, play playFunc) {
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
func (s *shift) next(ctx context.Context) jetstream.Msg {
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

// A table is where one thread plays. It keeps the last player seated, since the
// next batch is likely to have the same.
type table struct {
	player   string
	limit    search.Limit
	searcher search.Searcher
	duels    duelTable
}

func (t *table) play(ctx context.Context, b *batch, fetch fetchFunc) (d delivery, err error) {
	if len(b.Duels) > 0 {
		return t.duels.play(ctx, b, fetch)
	}
	if err := t.seat(ctx, b.Player, fetch); err != nil {
		return d, err
	}
	config := selfplay.Config{
		Player: player.Player{New: func(context.Context) (search.Searcher, error) { return t.searcher, nil }, Limit: t.limit},
		Rules:  b.Rules, Threads: 1,
	}
	began := time.Now()
	for _, order := range b.Games {
		if config.Openings, err = order.openings(b.Seed); err != nil {
			return d, err
		}
		err = selfplay.Run(ctx, config, slices.Values([]int{order.Index}), func(_ int, game data.Game, nodes int64) error {
			d.Games = append(d.Games, newPlayed(&game, nodes))
			return nil
		})
		if err != nil {
			return d, err
		}
	}
	d.Seconds = time.Since(began).Seconds()
	return d, nil
}

func (t *table) seat(ctx context.Context, id string, fetch fetchFunc) (err error) {
	if t.searcher != nil && id == t.player {
		return nil
	}
	spec, err := player.ParseID(id)
	if err != nil {
		return fmt.Errorf("cannot play as %.200q: %w", id, err)
	}
	if spec.Weights, err = fetchWeights(spec.Source, fetch); err != nil {
		return err
	}
	t.player, t.limit = id, spec.Limit
	t.searcher, err = spec.Start(ctx)
	return err
}

func fetchWeights(hash string, fetch fetchFunc) (*eval.Weights, error) {
	a, err := fetch(hash)
	if err == nil && (a.Weights == nil || a.Weights.Hash() != hash) {
		err = fmt.Errorf("the coordinator sent other weights than %.40q", hash)
	}
	return a.Weights, err
}
