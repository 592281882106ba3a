package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/search"
)

func TestTwoRunsShareAServerAndItsWorkers(t *testing.T) {
	t.Parallel()
	server := jetStream(t)
	startWorker(t, server, testEngine, 2, honestly)
	plain, booked := newJob(t, 9, 1), newJob(t, 9, 2)
	booked.Config.Player.Weights, booked.Config.Player.Off = eval.Default(), search.NullMove|search.Quiescence
	booked.Config.Player.Limit = search.Limit{SoftNodes: 40}
	booked.Config.Openings.Book = testkit.Must(openings.Read(strings.NewReader(
		"[FEN \"4k3/pp6/8/8/8/8/PP6/R3K3 b Q - 7 30\"]\n\n30... a5 *\n\n[Event \"?\"]\n\n1. e4 c5 *\n"), "book.pgn"))
	first, _ := coordinator(t, server)
	second, _ := coordinator(t, server)

	waitPlain, waitBooked := plain.start(t, first), booked.start(t, second)
	plain.wantLocalGames(t, waitPlain())
	booked.wantLocalGames(t, waitBooked())
	testkit.Eventually(t, "the queue to be empty", func() bool { return queued(t, first) == 0 })
}

func TestABatchStaysQueuedUntilItsGamesAreDurable(t *testing.T) {
	t.Parallel()
	server, job := jetStream(t), newJob(t, 1, 1)
	c, _ := coordinator(t, server)
	full := errors.New("the disk is full")
	job.Flush = func() error {
		time.Sleep(retryPause) // for a hasty worker to show itself
		if n := queued(t, c); n != 1 {
			t.Errorf("%d batches are queued during the commit", n)
		}
		return full
	}
	startWorker(t, server, testEngine, 1, honestly)
	if err := c.playGames(t.Context(), job.gamesJob); err != full {
		t.Errorf("got %v, want %v", err, full)
	}

	// The worker gives up on that run, and serves the next.
	next := newJob(t, 3, 1)
	next.wantLocalGames(t, c.playGames(t.Context(), next.gamesJob))
	testkit.Eventually(t, "the queue to be empty", func() bool { return queued(t, c) == 0 })
}

func TestABatchThatComesBackTwiceIsKeptOnce(t *testing.T) {
	t.Parallel()
	server, job := jetStream(t), newJob(t, 4, 1)
	c, _ := coordinator(t, server)
	wait := job.start(t, c)

	message := testkit.Must(c.link.queue.Next())
	taken, _, _ := parseSubject(message.Subject(), batchPrefix)
	var b batch
	testkit.Must(0, json.Unmarshal(message.Data(), &b))
	games := testkit.Must(honestly()(t.Context(), &b, func(string) (answer, error) { return answer{Weights: job.Config.Player.Weights}, nil }))
	var copies sync.WaitGroup
	for range 3 {
		copies.Go(func() {
			reply := testkit.Must(c.link.conn.RequestWithContext(t.Context(), taken.ask(askToStore), testkit.Must(json.Marshal(games))))
			if string(reply.Data) != `{"stored":true}` {
				t.Errorf("a delivery was answered with %s", reply.Data)
			}
		})
	}
	copies.Wait()
	testkit.Must(0, message.Nak()) // as if the acknowledgement were lost
	startWorker(t, server, testEngine, 1, honestly)
	job.wantLocalGames(t, wait())
}

func TestBadWorkersAreRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	server, job := jetStream(t), newJob(t, 4, 1)
	c, told := coordinator(t, server)
	wait := job.start(t, c)
	spoiling := func(spoil func(games []played) []played) func() playFunc {
		return func() playFunc {
			return func(ctx context.Context, b *batch, fetch fetchFunc) (delivery, error) {
				d, err := honestly()(ctx, b, fetch)
				if err == nil {
					d.Games = spoil(d.Games)
				}
				return d, err
			}
		}
	}
	for _, bad := range []struct {
		reason string
		engine engine
		play   func() playFunc
	}{
		{`the worker is Farsight "0.9" and the coordinator is "1.0"`, engine{"0.9", 1234}, honestly},
		{"bench count is 1235 and the coordinator's is 1234", engine{"1.0", 1235}, honestly},
		{"ply 0, a1a8, is illegal", testEngine, spoiling(func(g []played) []played { copy(g[0].Moves, []byte{0, 14}); return g })},
		{"it returned 0 games for a batch of 1", testEngine, spoiling(func([]played) []played { return nil })},
	} {
		wantError(t, startWorker(t, server, bad.engine, 1, bad.play)(), bad.reason)
		if !told.have(bad.reason) {
			t.Errorf("the coordinator did not say: %s", bad.reason)
		}
	}
	startWorker(t, server, testEngine, 1, honestly)
	job.wantLocalGames(t, wait())
}

func TestASlowBatchStaysWithItsWorker(t *testing.T) {
	t.Parallel()
	server, job := jetStream(t), newJob(t, 1, 1)
	c, _ := coordinator(t, server)
	began := make(chan struct{}, 2)
	startWorker(t, server, testEngine, 2, func() playFunc {
		return func(ctx context.Context, b *batch, fetch fetchFunc) (delivery, error) {
			signal(began)
			pause(ctx, redeliverAfter+heartbeat)
			return honestly()(ctx, b, fetch)
		}
	})
	job.wantLocalGames(t, c.playGames(t.Context(), job.gamesJob))
	if len(began) != 1 {
		t.Error("two threads played the batch")
	}
}

func TestAServerThatLosesItsDiskLosesNoGame(t *testing.T) {
	t.Parallel()
	process, job := testkit.StartNATS(t, "-js"), newJob(t, 5, 1)
	server := Server{URL: process.Address}
	c, told := coordinator(t, server)
	wait := job.start(t, c)
	testkit.Eventually(t, "a batch", func() bool { return queued(t, c) > 0 })
	process.Kill()
	startWorker(t, server, testEngine, 1, honestly) // before its server
	testkit.Eventually(t, "word of the outage", func() bool { return told.have("Lost nats://") })
	process.Forget()
	process.Start()
	job.wantLocalGames(t, wait())
}

// limitedTo starts a server whose messages have at most so many bytes.
func limitedTo(t *testing.T, bytes int) Server {
	config := filepath.Join(t.TempDir(), "nats.conf")
	testkit.Check(t, os.WriteFile(config, fmt.Appendf(nil, "max_payload: %d\n", bytes), 0o600))
	return Server{URL: testkit.StartNATS(t, "-js", "-c", config).Address}
}

func TestASmallMaxPayloadIsNamedOnBothSides(t *testing.T) {
	t.Parallel()
	server := limitedTo(t, 4096)
	_, err := connect(t.Context(), server, testEngine)
	wantError(t, err, "its max_payload is 4096 bytes")
	wantError(t, startWorker(t, server, testEngine, 1, honestly)(), "its max_payload is 4096 bytes")

	// The least that is accepted carries the default weights, but not any.
	server = limitedTo(t, leastPayload)
	c, _ := coordinator(t, server)
	worker, usual, large := startWorker(t, server, testEngine, 1, honestly), newJob(t, 1, 1), newJob(t, 1, 1)
	usual.Config.Player.Weights = eval.Default()
	usual.wantLocalGames(t, c.playGames(t.Context(), usual.gamesJob))
	large.Config.Player.Weights.Provenance.Source = strings.Repeat("x", leastPayload)
	wantError(t, c.playGames(t.Context(), large.gamesJob), "and the weights' message needs")
	wantError(t, worker(), "and the weights' message needs")
}

func TestTheBenchCountIsRepeatable(t *testing.T) {
	first, second := testkit.Must(thisEngine(t.Context())), testkit.Must(thisEngine(t.Context()))
	if first != second || first.Bench < 10_000 {
		t.Errorf("%+v, then %+v", first, second)
	}
}
