package cluster

import (
	"context"
	"encoding/json"
	"net"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/farsight/farsight/internal/testkit"
)

// A coordinator that is suspended, or whose machine has lost power, stays
// subscribed for minutes. This one queues a batch, admits its worker if told to,
// and then says no more.
func fallSilent(t *testing.T, c *Coordinator, admits bool) {
	stale := ticket{"silent", 0}
	testkit.Must(c.link.conn.Subscribe(stale.ask("*"), func(request *nats.Msg) {
		if admits {
			respond(request, answer{})
		}
		admits = false
	}))
	message := testkit.Must(json.Marshal(batch{Player: newJob(t, 0, 0).Config.Player.ID(), Games: []order{{}}}))
	testkit.Must(c.link.jet.Publish(t.Context(), stale.subject(), message))
}

// patiently runs a job that would hang if the test failed.
func patiently(t *testing.T, c *Coordinator, job *testJob) error {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	return c.playGames(ctx, job.gamesJob)
}

func TestASilentCoordinatorHoldsUpNoOtherRun(t *testing.T) {
	t.Parallel()
	for name, admits := range map[string]bool{"from the start": false, "in the middle of a batch": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, job := jetStream(t), newJob(t, 2, 1)
			c, _ := coordinator(t, server)
			fallSilent(t, c, admits)
			startWorker(t, server, testEngine, 1, honestly)
			job.wantLocalGames(t, patiently(t, c, job))
		})
	}
}

func TestAQueueThatLosesItsConsumerIsMended(t *testing.T) {
	t.Parallel()
	server, first, second := jetStream(t), newJob(t, 1, 1), newJob(t, 2, 2)
	c, _ := coordinator(t, server)
	startWorker(t, server, testEngine, 1, honestly)
	testkit.Check(t, patiently(t, c, first))
	testkit.Check(t, c.link.jet.DeleteConsumer(t.Context(), streamName, consumerName))
	second.wantLocalGames(t, patiently(t, c, second))
}

// A tunnel or a container's port accepts, and then hangs up while the server is down.
func TestAWorkerWaitsBehindATunnel(t *testing.T) {
	t.Parallel()
	tunnel := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer tunnel.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for range 2 {
			if caller, err := tunnel.Accept(); err == nil {
				caller.Close()
			}
		}
	}()
	told := new(notes)
	_, err := Worker{Server: Server{URL: tunnel.Addr().String()}}.connect(told.context(ctx))
	if err != context.Canceled || !told.have("Waiting for") {
		t.Errorf("got %v after %q, want it to wait", err, told.text)
	}
}
