package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/farsight/farsight/tuning/spsa"
)

// The reasons to let go of a batch for good.
var (
	errStored    = errors.New("the games are stored")
	errAbandoned = errors.New("the coordinator is gone")
)

// A lease is a batch in a worker's hands. Its context ends, with the reason,
// when there is no more point in it.
type lease struct {
	*connected
	ticket
	message jetstream.Msg
	ctx     context.Context
	cancel  context.CancelCauseFunc
}

func (s *connected) newLease(ctx context.Context, message jetstream.Msg) *lease {
	l := &lease{connected: s, message: message}
	l.ctx, l.cancel = context.WithCancelCause(ctx)
	var err error
	if l.ticket, _, err = parseSubject(message.Subject(), batchPrefix); err != nil {
		l.cancel(errAbandoned)
	}
	return l
}

func (l *lease) play(play playFunc) (delivery, error) {
	if err := l.greet(); isAbsence(err) {
		return delivery{}, errAbandoned
	} else if err != nil {
		return delivery{}, err
	}
	go l.keepAlive()
	var b batch
	if err := json.Unmarshal(l.message.Data(), &b); err != nil {
		return delivery{}, fmt.Errorf("a batch cannot be read: %w", err)
	}
	d, err := play(l.ctx, &b, func(hash string) (answer, error) { return l.insist(askForWeights, []byte(hash)) })
	d.Worker = l.hello.Worker
	return d, err
}

func (l *lease) greet() error {
	message, err := json.Marshal(l.hello)
	if err != nil {
		return err
	}
	a, err := l.request(askToPlay, message)
	if a.Stored {
		return errStored
	}
	return err
}

// keepAlive tells the server and the coordinator that the batch is in hand.
func (l *lease) keepAlive() {
	const mostMisses = 3 // after an outage, the coordinator may be back later than we are
	go func() {          // by itself, since a coordinator may be slow to answer
		for pause(l.ctx, heartbeat) {
			_ = l.message.InProgress() // at worst another worker plays it too
		}
	}()
	for misses := 0; pause(l.ctx, heartbeat); {
		switch err := l.greet(); {
		case err == nil:
			misses = 0
		case errors.Is(err, errStored):
			l.cancel(err)
		case isAbsence(err):
			misses++
			if misses == mostMisses {
				l.cancel(errAbandoned)
			}
		}
	}
}

func (l *lease) deliver(d delivery) error {
	message, err := json.Marshal(d)
	if err != nil {
		return err
	}
	if _, err = l.insist(askToStore, message); err != nil && !errors.Is(err, errStored) {
		return err
	}
	l.games.Add(int64(len(d.Games) + spsa.PairGames*len(d.Outcomes)))
	return errStored
}

// end tells the queue what became of the batch. If that is lost, the batch comes
// back, and the coordinator says the same of it again.
func (l *lease) end(err error) {
	l.cancel(err)
	err = context.Cause(l.ctx)
	switch {
	case errors.Is(err, errStored):
		_ = l.message.Ack()
	case errors.Is(err, errAbandoned):
		_ = l.message.Term()
	default:
		if !errors.Is(err, errNoAnswer) {
			l.fail(err)
		}
		_ = l.message.Nak()
	}
}

var errNoAnswer = errors.New("no answer")

// isAbsence reports whether a request went out and no coordinator took it up.
// Silence counts, since the server takes minutes to miss a machine that is
// suspended or cut off. A coordinator that comes back publishes the batch again.
func isAbsence(err error) bool {
	return errors.Is(err, nats.ErrNoResponders) || errors.Is(err, context.DeadlineExceeded)
}

// request asks the batch's coordinator once.
func (l *lease) request(verb string, message []byte) (a answer, err error) {
	ctx, cancel := context.WithTimeout(l.ctx, redeliverAfter)
	defer cancel()
	reply, err := l.link.conn.RequestWithContext(ctx, l.ask(verb), message)
	if errors.Is(err, nats.ErrMaxPayload) {
		return a, l.link.explain(err)
	} else if err != nil {
		return a, fmt.Errorf("%w: %w", errNoAnswer, err)
	}
	if err := json.Unmarshal(reply.Data, &a); err != nil {
		return a, fmt.Errorf("the coordinator's answer cannot be read: %w", err)
	}
	if a.Refusal != "" {
		return a, fmt.Errorf("refused by the coordinator: %s", a.Refusal)
	}
	return a, nil
}

// insist asks until there is an answer or the lease ends.
func (l *lease) insist(verb string, message []byte) (answer, error) {
	for {
		if a, err := l.request(verb, message); !errors.Is(err, errNoAnswer) {
			return a, err
		}
		if !pause(l.ctx, retryPause) {
			return answer{}, context.Cause(l.ctx)
		}
	}
}
