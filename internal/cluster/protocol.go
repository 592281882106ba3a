// Package cluster spreads self-play, and SPSA's game pairs, over machines through a NATS server.
//
// A [Coordinator] publishes batches of seeded games to a JetStream work queue.
// A [Worker] takes a batch, asks its coordinator for leave and for the weights,
// plays, and hands the games back. It acknowledges the batch only when the
// coordinator has answered that they are on its disk.
//
// The coordinator's database is the only record that counts. A game follows from
// its seed and index, so whatever else is lost or repeated costs only time.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/bench"
	"github.com/farsight/farsight/internal/sys/version"
	"github.com/farsight/farsight/search"
)

const (
	streamName   = "FARSIGHT"
	consumerName = "workers"

	// A session is one call of [Coordinator.Play] or [Coordinator.RunPairs]. Its batches wait in the queue
	// under farsight.batch.SESSION.NUMBER, and it answers requests about them
	// under farsight.ask.SESSION.NUMBER.VERB.
	batchPrefix = "farsight.batch."
	askPrefix   = "farsight.ask."

	askToPlay     = "play"    // with a [greeting]; repeated as a sign of life
	askForWeights = "weights" // with their hash
	askToStore    = "store"   // with a [delivery]
)

const (
	// heartbeat is how often a worker says that it still has its batch.
	heartbeat = time.Second
	// The server gives a batch to another worker after this much silence.
	redeliverAfter = 5 * heartbeat
	// If that brings no worker either, the server may have lost the batch, and
	// the coordinator publishes it again.
	republishAfter = 3 * redeliverAfter

	requestTimeout = 10 * time.Second
	retryPause     = 250 * time.Millisecond

	// keepBatches bounds what abandoned runs leave on a server without workers.
	keepBatches = time.Hour
	// queueBytes is the limit that some accounts demand of a stream. A batch that
	// it pushes out is published again.
	queueBytes  = 32 << 20
	mostThreads = 1 << 16 // of all workers together
)

// A ticket names a batch.
type ticket struct {
	session string
	number  int
}

func (t ticket) subject() string { return fmt.Sprintf("%s%s.%d", batchPrefix, t.session, t.number) }

func (t ticket) ask(verb string) string {
	return fmt.Sprintf("%s%s.%d.%s", askPrefix, t.session, t.number, verb)
}

// parseSubject reads a subject of either kind. A batch has no verb.
func parseSubject(subject, prefix string) (t ticket, verb string, err error) {
	session, rest, _ := strings.Cut(strings.TrimPrefix(subject, prefix), ".")
	number, verb, _ := strings.Cut(rest, ".")
	t.session = session
	t.number, err = strconv.Atoi(number)
	return t, verb, err
}

// greeting and answer are all that different versions must understand alike.
type greeting struct {
	Worker string `json:"worker"`
	Engine engine `json:"engine"`
}

type answer struct {
	Refusal string        `json:"refusal,omitempty"`
	Stored  bool          `json:"stored,omitempty"` // the batch's games are durable
	Weights *eval.Weights `json:"weights,omitempty"`
}

// engine identifies how a build plays.
type engine struct {
	Version string `json:"version"`
	Bench   int64  `json:"bench"`
}

// thisEngine runs a short bench, with weights in which every term counts, so
// that a change to the search or to any term is likely to change the count. One
// deep search is added, since some techniques begin only there.
func thisEngine(ctx context.Context) (engine, error) {
	const shallow, deep, largestWeight = 6, 13, 12
	weights, random := eval.Material(), rand.New(rand.NewPCG(1, 1))
	for i := range weights.Values {
		weights.Values[i].MG += 1 + random.IntN(largestWeight)
		weights.Values[i].EG += 1 + random.IntN(largestWeight)
	}
	searcher := search.New(search.Options{Weights: weights, HashMB: 1})
	counts, err := bench.Run(ctx, search.Limit{Depth: shallow}, searcher)
	if err != nil {
		return engine{}, err
	}
	result, err := searcher.Search(ctx, board.NewGame(board.Start()), search.Request{Limit: search.Limit{Depth: deep}})
	return engine{version.Number, counts[0].Nodes + result.Nodes}, cmp.Or(err, ctx.Err())
}

// objection returns why a worker with the other engine may not play, or "".
func (e engine) objection(other engine) string {
	switch {
	case other.Version != e.Version:
		return fmt.Sprintf("the worker is Farsight %.40q and the coordinator is %q; run the same version on both", other.Version, e.Version)
	case other.Bench != e.Bench:
		return fmt.Sprintf("the worker's bench count is %d and the coordinator's is %d, so they would play different games; "+
			"build both from the same source", other.Bench, e.Bench)
	}
	return ""
}

var errNoJetStream = errors.New("it has no JetStream; start it with -js. If it is the service that Debian's package starts, " +
	"end that with 'sudo systemctl disable --now nats-server', or start yours on another port with -p")

// openQueue returns the queue that all workers share, and creates it if need be.
// One that exists is left as it is, so an operator may add replicas.
func (l *link) openQueue(ctx context.Context) (jetstream.Consumer, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	stream, err := l.jet.Stream(ctx, streamName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = l.jet.CreateStream(ctx, jetstream.StreamConfig{
			Name: streamName, Subjects: []string{batchPrefix + ">"}, Retention: jetstream.WorkQueuePolicy,
			MaxAge: keepBatches, MaxBytes: queueBytes, MaxMsgsPerSubject: 1, // a batch published again replaces itself
		})
	}
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) {
		err = errNoJetStream
	}
	if err != nil {
		return nil, err
	}
	queue, err := stream.Consumer(ctx, consumerName)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		queue, err = stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: consumerName, AckPolicy: jetstream.AckExplicitPolicy, AckWait: redeliverAfter,
			MaxAckPending: -1, MaxWaiting: mostThreads,
		})
	}
	return queue, err
}

// pause waits, and reports whether the context is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
