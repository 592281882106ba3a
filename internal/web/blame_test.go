package web

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

// greedyWeights are the default weights with a planted fault.
func greedyWeights() *eval.Weights {
	weights := eval.Default().Clone()
	for i, w := range weights.Term("material") {
		weights.Term("material")[i] = eval.Weight{MG: 3 * w.MG, EG: 3 * w.EG}
	}
	return weights
}

// fillForBlame stores games of self-play, and greedyWeights as weights 1. It closes the database.
func (s *site) fillForBlame(t testing.TB) {
	const games = 30
	db := testkit.Must(store.Open(t.Context(), s.path, store.Create))
	defer db.Close()
	run, w := testkit.Must(db.AddRun(t.Context(), store.SelfplayRun, 0, nil)).ID, db.NewWriter()
	config := selfplay.NewConfig(player.Player{Weights: eval.Default(), Limit: search.Limit{Depth: 1}, HashMB: 1}, selfplay.Openings{Seed: 1})
	config.Threads = 1
	check(t, selfplay.Run(t.Context(), config, pool.Numbers(games), func(index int, game data.Game, _ int64) error {
		return w.Add(&store.Game{Run: run, Index: index, Game: game})
	}))
	check(t, w.Close())
	testkit.Must(db.SaveWeights(t.Context(), store.Weights{WeightsInfo: store.WeightsInfo{Name: hostileName}, Weights: greedyWeights()}))
}

func aPlantedFaultIsBlamed(t tab) {
	t.open("/weights?weights=1")
	t.click("[href^='/blame?']")
	t.enter("[name=positions]", "300")
	t.wantText("#verdict", "The worst fault is in material: too large")
	t.wantText(".suspect h2", "at fault")
	worst := t.server.opened.blamed.Load().result.Terms[0]
	t.wantText("#term-material", fmt.Sprintf("It costs %.0f (%.0f-%.0f) centipawns, or %.1f%%", worst.Cost, worst.CostLow, worst.CostHigh, 100*worst.Share))
	var captions []string
	for _, e := range worst.Examples {
		p := testkit.Must(board.ParseFEN(e.FEN))
		captions = append(captions, fmt.Sprintf("subject %v mended %v referee %v", eval.Explain(greedyWeights(), &p).Score, e.Mended, e.Referee))
	}
	t.wantTexts("#term-material figcaption", captions)
	t.want(t, t.eval(`$("#term-material img").getAttribute("src")`), 200, worst.Examples[0].FEN)
	t.click("#term-material img")
	t.wantTexts("#static", strings.Fields(captions[0])[1:2])
	viewsFitAPhone(t, "/blame")
}

func TestBlameIsBounded(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.want(t, "/blame", 200, "farsight selfplay")
	s.fill(t)
	post := func(query string, status int) {
		t.Helper()
		response := testkit.Must(s.Client().PostForm(s.URL+"/blame", testkit.Must(url.ParseQuery(query))))
		response.Body.Close()
		if response.StatusCode != status {
			t.Errorf("%s: status %d, want %d", query, response.StatusCode, status)
		}
	}
	for _, query := range []string{"seconds=121", "positions=60001", "referee=uci:stockfish", "weights=weights.json", "weights=default,tempo.mg=1"} {
		post(query, http.StatusBadRequest)
	}
	post("referee=99", http.StatusNotFound)
	release := testkit.Must(s.server.longJobs.take(t.Context()))
	post("", http.StatusTooManyRequests)
	release()
	if s.server.opened.blamed.Load() != nil {
		t.Fatal("a refused job began")
	}
	post("weights=1", http.StatusOK)
	<-s.server.opened.blamed.Load().done
	s.want(t, "/blame", 200, "no undecided position past the opening", `value="1" selected`)
}
