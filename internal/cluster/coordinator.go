package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"iter"
	"sync"
	"time"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/selfplay"
)

// batchSeconds is how long a batch should take: long beside a round trip and a
// commit, and short beside a generation, whose end waits for the last batch.
const batchSeconds = 0.5

const complainEvery = time.Minute

// Coordinator has workers play games. It runs one job at a time.
type Coordinator struct {
	link   *link
	engine engine

	mutex sync.Mutex      // guards the sessions' fields too
	noted map[string]bool // what was said of workers
}

// Connect returns a coordinator, which the caller must close.
func Connect(ctx context.Context, server Server) (*Coordinator, error) {
	engine, err := thisEngine(ctx)
	if err != nil {
		return nil, err
	}
	return connect(ctx, server, engine)
}

func connect(ctx context.Context, server Server, engine engine) (*Coordinator, error) {
	link, err := dial(ctx, server, "coordinator")
	if err != nil {
		return nil, err
	}
	return &Coordinator{link: link, engine: engine, noted: map[string]bool{}}, nil
}

// Close leaves the server.
func (c *Coordinator) Close() { c.link.close() }

// gamesJob is what [Coordinator.Play] is given.
type gamesJob struct {
	Config  selfplay.Config
	Indexes iter.Seq[int]
	// Keep gets each game once, from several goroutines.
	Keep func(index int, game data.Game, nodes int64) error
	// Flush returns when all that Keep has got is durable.
	Flush func() error
}

// A session is a job under way.
type session struct {
	*Coordinator
	gamesJob
	pairs      *pairJob // if set, only the job's Indexes count
	id, player string
	fail       context.CancelCauseFunc
	changed    chan struct{}

	open           map[int]*openBatch // by number; gone once stored
	taken          int                // of the open ones
	secondsPerGame float64            // zero until a batch is back
	lastHeard      time.Time          // from any worker
	lastComplaint  time.Time
}

// An openBatch is one whose games are not yet stored.
type openBatch struct {
	batch
	ticket
	isTaken bool      // by some worker, at some time
	due     time.Time // when to publish it, unless a worker is heard first
	storing sync.Mutex
}

// Play plays the games that [selfplay.Run] would, and returns when all are durable. It outlasts
// the loss of any worker and of the server, and waits for as long as there is no worker.
func (c *Coordinator) Play(ctx context.Context, config selfplay.Config, indexes iter.Seq[int],
	keep func(int, data.Game, int64) error, flush func() error) error {
	return c.playGames(ctx, gamesJob{config, indexes, keep, flush})
}

func (c *Coordinator) playGames(ctx context.Context, job gamesJob) error {
	if job.Config.Player.IsUCI() {
		return errNoPrograms
	}
	return c.serve(ctx, &session{gamesJob: job, player: job.Config.Player.ID()})
}

var errNoPrograms = errors.New("workers start no programs, so they cannot play for a UCI engine")

func (c *Coordinator) serve(ctx context.Context, s *session) error {
	ctx, cancel := c.link.guard(ctx)
	defer cancel(nil)
	s.Coordinator, s.id, s.fail, s.lastHeard = c, rand.Text(), cancel, time.Now()
	s.changed, s.open = make(chan struct{}, 1), map[int]*openBatch{}
	stopAnswering, err := s.answerRequests()
	if err != nil {
		return c.link.explain(err)
	}
	defer stopAnswering()
	return s.feed(ctx)
}

// feed keeps the queue supplied until no batch is open.
func (s *session) feed(ctx context.Context) error {
	next, stop := iter.Pull(s.Indexes)
	defer stop()
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for number, more := 0, true; ; {
		for ; more && s.queueIsShort(); number++ {
			more = s.add(number, next)
		}
		due, open := s.dueBatches()
		if !more && open == 0 {
			return nil
		}
		s.publish(ctx, due)
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.changed:
		case <-s.link.back:
			s.doubtQueue()
		case <-ticker.C:
			s.heedSilence(ctx)
		}
	}
}

// queueIsShort reports whether to add a batch. The supply follows the demand,
// so that runs which share a server take turns, and one with a deadline is not
// left with a backlog.
func (s *session) queueIsShort() bool {
	const fewestWaiting, takenPerWaiting = 2, 4
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.open)-s.taken < fewestWaiting+s.taken/takenPerWaiting
}

// add opens a batch, and reports whether more games may be wanted.
func (s *session) add(number int, next func() (int, bool)) (more bool) {
	b := &openBatch{ticket: ticket{s.id, number}, batch: batch{Player: s.player, Rules: s.Config.Rules, Seed: s.Config.Openings.Seed}}
	for range s.batchSize() {
		var index int
		if index, more = next(); !more {
			break
		}
		if s.pairs != nil {
			b.Pairs = append(b.Pairs, newPairOrder(s.pairs.pair(index)))
		} else {
			b.Games = append(b.Games, newOrder(s.Config.Openings, index))
		}
	}
	if b.size() > 0 {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.open[number] = b
	}
	return more
}

func (s *session) batchSize() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.secondsPerGame <= 0 || s.pairs != nil { // a round of pairs is short, and waits for its last
		return 1
	}
	fitting := min(s.link.conn.MaxPayload()/gameBytes, mostGames)
	return int(max(min(batchSeconds/s.secondsPerGame, float64(fitting)), 1))
}

// dueBatches returns the batches to publish now, and how many are open.
func (s *session) dueBatches() (due []*openBatch, open int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	now := time.Now()
	for _, b := range s.open {
		if b.due.Before(now) {
			due, b.due = append(due, b), now.Add(republishAfter)
		}
	}
	return due, len(s.open)
}

// publish leaves the batches that fail to be tried again soon.
func (s *session) publish(ctx context.Context, batches []*openBatch) {
	var group sync.WaitGroup
	defer group.Wait()
	var mend sync.Once
	for _, b := range batches {
		group.Go(func() {
			if err := s.send(ctx, b); err != nil {
				s.mutex.Lock()
				b.due = time.Now().Add(retryPause)
				s.mutex.Unlock()
				mend.Do(func() { s.mendQueue(ctx, err) })
			}
		})
	}
}

func (s *session) send(ctx context.Context, b *openBatch) error {
	message, err := json.Marshal(b.batch)
	if err != nil {
		return err
	}
	const headerBytes = 256
	if err := s.link.checkPayload("a batch", len(message)+headerBytes); err != nil {
		s.fail(s.link.explain(err))
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, redeliverAfter)
	defer cancel()
	_, err = s.link.jet.Publish(ctx, b.subject(), message)
	return err
}

// mendQueue creates the queue again if the server has lost it, and else reports
// why the server takes no batch.
func (s *session) mendQueue(ctx context.Context, cause error) {
	if ctx.Err() != nil || !s.link.conn.IsConnected() {
		return
	}
	if _, err := s.link.openQueue(ctx); err != nil {
		cause = err
	}
	if ctx.Err() == nil && time.Since(s.lastComplaint) > complainEvery {
		s.lastComplaint = time.Now()
		s.link.reporter.Warnf("cannot queue games for now: %v", s.link.explain(cause))
	}
}

// doubtQueue follows an outage, in which the server may have lost batches, and
// workers that were back first may have dropped some as abandoned.
func (s *session) doubtQueue() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, b := range s.open {
		b.due = time.Now()
		if b.isTaken {
			b.due = b.due.Add(redeliverAfter)
		}
	}
}

// heedSilence tells the user when no worker is heard. The cause may also be a
// queue that has lost its consumer, which takes batches and gives none out.
func (s *session) heedSilence(ctx context.Context) {
	s.mutex.Lock()
	silence := time.Since(s.lastHeard)
	s.mutex.Unlock()
	if silence <= redeliverAfter || time.Since(s.lastComplaint) <= complainEvery || !s.link.conn.IsConnected() {
		return
	}
	s.lastComplaint = time.Now()
	if _, err := s.link.openQueue(ctx); err == nil {
		s.link.reporter.Notef("Waiting for a worker; start one with: farsight worker --nats %s", s.link.name)
	} else if ctx.Err() == nil {
		s.link.reporter.Warnf("cannot queue games for now: %v", s.link.explain(err))
	}
}
