package web

import (
	"context"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

const (
	hostileName = `</script><script>document.title="run"</script>`
	// poisonedPawn ends with 4. Qxh7, which a search of one ply takes for a gain.
	poisonedPawn = "e4 e5 Qh5 Nc6 a3 Nf6 Qxh7 Rxh7"
	randomGames  = 45 // more than a page
)

var (
	check        = testkit.Check
	quickReferee = horizon.Referee{Player: player.Player{HashMB: 1, Limit: search.Limit{Nodes: 2000}}, NodeCap: 5000}
)

func movesOf(line string) []board.Move {
	return (&form{Values: url.Values{"moves": {line}}}).game().Moves()
}

// site is a server on a database of its own.
type site struct {
	*httptest.Server
	server *Server
	path   string
}

// newSite serves a database that does not exist yet.
func newSite(t testing.TB) *site {
	return serve(t, filepath.Join(t.TempDir(), "my games.db"))
}

func serve(t testing.TB, path string) *site {
	s := &site{path: path, server: testkit.Must(New(t.Context(), Config{Database: path, Hosts: []string{"chess.test"}}))}
	s.Server = httptest.NewServer(s.server)
	t.Cleanup(func() {
		s.Close()
		check(t, s.server.Close())
	})
	return s
}

// fill stores a training run of one generation, whose candidate is weights 1.
// Game 1 is poisonedPawn, and finding 1 its blunder. The other games are random.
func (s *site) fill(t testing.TB) *store.DB {
	ctx := t.Context()
	db := testkit.Must(store.Open(ctx, s.path, store.Create))
	t.Cleanup(func() { db.Close() })
	run := testkit.Must(db.AddRun(ctx, store.TrainRun, 1, nil)).ID
	w := db.NewWriter()
	check(t, w.Add(&store.Game{Run: run, Game: data.Game{
		White: hostileName, Black: "Punisher", Start: board.Start(), Moves: movesOf(poisonedPawn), Result: board.BlackWins,
		Scores: []eval.Score{10, 10, 10, 10, 10, 10, 110, -800},
	}}))
	for i := range randomGames {
		check(t, w.Add(&store.Game{Run: run, Generation: 1, Index: i, Game: randomGame(i, 12)}))
	}
	check(t, w.Close())

	weights := eval.Material()
	weights.Values[0].MG = 123
	id := testkit.Must(db.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: hostileName, Run: run, Generation: 1}, Weights: weights}))
	testkit.Must(db.SaveFit(ctx, store.Fit{Run: run, Generation: 1, Weights: id, Settings: []byte(`{"ridge": 1, "games": 40, "holdout_error": 0.01}`)}))
	check(t, db.SaveGeneration(ctx, store.Generation{
		Run: run, Number: 1, Games: randomGames, TrainLoss: 0.08, HoldoutLoss: 0.09, Elo: 120, EloError: 30, Weights: id,
		BlunderRate: new(77.0), BlunderError: new(9.0),
	}, nil))

	subject := &player.Player{Name: hostileName, Weights: eval.Material(), Off: search.Quiescence, HashMB: 1, Limit: search.Limit{Depth: 1}}
	testkit.Must(horizon.Scan(ctx, db, horizon.ScanConfig{
		Games: store.Filter{MaxID: 1}, Threads: 1, MinLoss: 0.3,
		Referee:  quickReferee,
		PlayerOf: func(context.Context, *store.Game) (*player.Player, error) { return subject, nil },
	}))
	return db
}

// randomGame begins with 1. d4, and is always the same for an index.
func randomGame(index, plies int) data.Game {
	rng, game := rand.New(rand.NewPCG(1, uint64(index))), board.NewGame(board.Start(), movesOf("d4")...)
	for moves := game.Position().Moves(); len(moves) > 0 && len(game.Moves()) < plies; moves = game.Position().Moves() {
		game.Play(moves[rng.IntN(len(moves))])
	}
	return data.Game{White: "Chance", Black: "Luck", Start: board.Start(), Moves: game.Moves(), Result: board.WhiteWins + board.Result(index%3)}
}

// fetch makes a request, which is a POST for the scripts' addresses. Headers are names and values in turn.
func (s *site) fetch(t testing.TB, address string, headers ...string) (status int, body string) {
	t.Helper()
	method := http.MethodGet
	if strings.HasPrefix(address, "/api/") {
		method = http.MethodPost
	}
	request := testkit.Must(http.NewRequestWithContext(t.Context(), method, s.URL+address, nil))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response := testkit.Must(s.Client().Do(request))
	defer response.Body.Close()
	return response.StatusCode, string(testkit.Must(io.ReadAll(response.Body)))
}

// want checks the status of an answer, and some parts of it.
func (s *site) want(t testing.TB, address string, wantStatus int, parts ...string) string {
	t.Helper()
	status, body := s.fetch(t, address)
	if status != wantStatus {
		t.Errorf("%.100s: status %d, want %d: %.2000s", address, status, wantStatus, body)
	}
	for _, part := range parts {
		if !strings.Contains(body, part) {
			t.Errorf("%.100s lacks %q", address, part)
		}
	}
	return body
}
