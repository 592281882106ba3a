package cluster

import (
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"github.com/farsight/farsight/data"
)

// mostDeliveries are checked at once, and can share a commit.
const mostDeliveries = 256

// answerRequests serves the workers until stop is called, which waits for the
// answers that are under way.
func (s *session) answerRequests() (stop func(), err error) {
	var deliveries errgroup.Group
	deliveries.SetLimit(mostDeliveries)
	var turn sync.Mutex
	stopped := false
	subscription, err := s.link.conn.Subscribe(askPrefix+s.id+".*.*", func(request *nats.Msg) {
		turn.Lock()
		defer turn.Unlock()
		switch t, verb, err := parseSubject(request.Subject, askPrefix); {
		case err != nil || stopped:
		case verb == askToPlay:
			respond(request, s.admit(t.number, request.Data))
		case verb == askForWeights:
			s.sendWeights(request)
		case verb == askToStore:
			deliveries.Go(func() error { s.receive(t.number, request); return nil })
		}
	})
	if err != nil {
		return nil, err
	}
	return func() {
		_ = subscription.Unsubscribe() // fails only if it has ended already
		turn.Lock()
		defer turn.Unlock()
		stopped = true
		_ = deliveries.Wait()
	}, nil
}

// respond ignores failure, since a worker that gets no answer asks again.
func respond(request *nats.Msg, a answer) {
	if message, err := json.Marshal(a); err == nil {
		_ = request.Respond(message)
	}
}

// admit decides whether a worker may play a batch, or go on with it.
func (s *session) admit(number int, message []byte) answer {
	var hello greeting
	if err := json.Unmarshal(message, &hello); err != nil {
		return s.refuse("", "its greeting cannot be read")
	}
	if objection := s.engine.objection(hello.Engine); objection != "" {
		return s.refuse(hello.Worker, objection)
	}
	s.noteOnce("Worker %.80q joined", hello.Worker)

	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.lastHeard = time.Now()
	b := s.open[number]
	if b == nil {
		return answer{Stored: true}
	}
	b.due = s.lastHeard.Add(republishAfter)
	if !b.isTaken {
		b.isTaken = true
		s.taken++
		signal(s.changed)
	}
	return answer{}
}

// sendWeights ends the job, and tells the worker why, if the server cannot carry them.
func (s *session) sendWeights(request *nats.Msg) {
	message, err := json.Marshal(s.weights(string(request.Data)))
	if err == nil {
		err = s.link.checkPayload("the weights' message", len(message))
	}
	if err != nil {
		respond(request, answer{Refusal: s.link.explain(err).Error()})
		s.fail(s.link.explain(err))
		return
	}
	_ = request.Respond(message) // a worker that gets no answer asks again
}

func (s *session) weights(hash string) answer {
	weights := s.Config.Player.Weights
	if s.pairs != nil {
		weights = s.pairs.weightsWith(hash)
	}
	if weights == nil || hash != weights.Hash() {
		return answer{Refusal: fmt.Sprintf("the coordinator has no weights %.40q", hash)}
	}
	return answer{Weights: weights}
}

func (s *session) refuse(worker, reason string) answer {
	s.link.reporter.Warnf("worker %.80q was refused: %s", worker, reason)
	return answer{Refusal: reason}
}

func (c *Coordinator) noteOnce(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.noted[note] {
		c.noted[note] = true
		c.link.reporter.Notef("%s", note)
	}
}

// receive stores the games of a batch, unless they are stored already, and only
// then answers.
func (s *session) receive(number int, request *nats.Msg) {
	b := s.find(number)
	if b != nil {
		b.storing.Lock()
		defer b.storing.Unlock()
	}
	if b == nil || s.find(number) == nil {
		respond(request, answer{Stored: true})
		return
	}
	d, store, err := s.accept(b, request.Data)
	if err != nil {
		respond(request, s.refuse(d.Worker, err.Error()))
		return
	}
	if err := store(); err != nil {
		s.fail(err)
		return
	}
	respond(request, answer{Stored: true})
	s.settle(b, d.Seconds)
}

func (s *session) find(number int) *openBatch {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.open[number]
}

// accept returns what stores a delivery, if all of it is sound.
func (s *session) accept(b *openBatch, message []byte) (d delivery, store func() error, err error) {
	if s.pairs != nil {
		return s.pairs.accept(b, message)
	}
	d, games, err := s.check(b, message)
	return d, func() error {
		for i, game := range games {
			if err := s.Keep(b.Games[i].Index, game, d.Games[i].Nodes); err != nil {
				return err
			}
		}
		return s.Flush()
	}, err
}

// check returns the games of a delivery if all are sound.
func (s *session) check(b *openBatch, message []byte) (d delivery, games []data.Game, err error) {
	if err := json.Unmarshal(message, &d); err != nil {
		return d, nil, fmt.Errorf("its games cannot be read: %w", err)
	}
	if len(d.Games) != len(b.Games) {
		return d, nil, fmt.Errorf("it returned %d games for a batch of %d", len(d.Games), len(b.Games))
	}
	games = make([]data.Game, len(b.Games))
	for i, order := range b.Games {
		if games[i], err = d.Games[i].game(order, s.Config.Player.Label()); err != nil {
			return d, nil, fmt.Errorf("game %d: %w", order.Index+1, err)
		}
	}
	return d, games, nil
}

// settle closes a batch, and learns from it how long a game takes.
func (s *session) settle(b *openBatch, seconds float64) {
	const newShare = 0.25
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.open, b.number)
	if b.isTaken {
		s.taken--
	}
	latest := seconds / float64(b.size())
	if s.secondsPerGame <= 0 {
		s.secondsPerGame = latest
	} else {
		s.secondsPerGame += newShare * (latest - s.secondsPerGame)
	}
	signal(s.changed)
}
