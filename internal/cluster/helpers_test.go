package cluster

import (
	"context"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

func wantError(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got the error %v, want one with %q", err, phrase)
	}
}

// notes collects what a user would be told.
type notes struct {
	mutex sync.Mutex
	text  string
}

// context returns one whose reporter writes to the notes.
func (n *notes) context(ctx context.Context) context.Context {
	return run.WithReporter(ctx, run.NewReporter(n))
}

func (n *notes) Write(text []byte) (int, error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.text += string(text)
	return len(text), nil
}

func (n *notes) have(phrase string) bool {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return strings.Contains(n.text, phrase)
}

// testEngine spares each test the bench.
var testEngine = engine{"1.0", 1234}

func jetStream(t testing.TB) Server { return Server{URL: testkit.StartNATS(t, "-js").Address} }

func coordinator(t testing.TB, server Server) (*Coordinator, *notes) {
	told := new(notes)
	c := testkit.Must(connect(told.context(t.Context()), server, testEngine))
	t.Cleanup(c.Close)
	return c, told
}

var honestly = newThread

// background runs a function until the test ends. Wait returns its error.
func background(t testing.TB, action func(context.Context) error) (wait func() error) {
	done := make(chan error, 1)
	go func() { done <- action(t.Context()) }()
	wait = sync.OnceValue(func() error { return <-done })
	t.Cleanup(func() { _ = wait() })
	return wait
}

func startWorker(t testing.TB, server Server, e engine, threads int, newThread func() playFunc) (wait func() error) {
	return background(t, func(ctx context.Context) error {
		_, err := Worker{Server: server, Threads: threads}.work(ctx, e, newThread)
		return err
	})
}

// A testJob collects its games, and fails the test if one comes twice.
type testJob struct {
	gamesJob
	mutex sync.Mutex
	games map[int]data.Game
}

func newJob(t testing.TB, games int, seed uint64) *testJob {
	spec := player.Player{Name: "ours", Weights: eval.Material(), Limit: search.Limit{Depth: 1}, HashMB: 1}
	j := &testJob{games: map[int]data.Game{}}
	j.gamesJob = gamesJob{
		Config: selfplay.Config{Player: spec, Openings: selfplay.Openings{Seed: seed}, Rules: selfplay.DefaultRules()},
		Flush:  func() error { return nil },
		Indexes: func(yield func(int) bool) {
			for i := 0; i < games && yield(i); i++ {
			}
		},
		Keep: func(index int, game data.Game, _ int64) error {
			j.mutex.Lock()
			defer j.mutex.Unlock()
			if _, twice := j.games[index]; twice {
				t.Errorf("game %d was kept twice", index)
			}
			j.games[index] = game
			return nil
		},
	}
	return j
}

func (j *testJob) start(t testing.TB, c *Coordinator) (wait func() error) {
	return background(t, func(ctx context.Context) error { return c.playGames(ctx, j.gamesJob) })
}

// playLocally returns the games of the job as they are without a cluster.
func (j *testJob) playLocally(t testing.TB) map[int]data.Game {
	local, config := newJob(t, 0, 0), j.Config
	config.Threads = 1
	testkit.Must(0, selfplay.Run(t.Context(), config, j.Indexes, local.Keep))
	return local.games
}

func (j *testJob) wantLocalGames(t *testing.T, err error) {
	t.Helper()
	if want := j.playLocally(t); err != nil || !reflect.DeepEqual(j.games, want) {
		t.Errorf("got %d games and the error %v, want the %d games of a local run", len(j.games), err, len(want))
	}
}

func queued(t *testing.T, c *Coordinator) uint64 {
	return testkit.Must(c.link.jet.Stream(t.Context(), streamName)).CachedInfo().State.Msgs
}
