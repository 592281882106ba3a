package web

import (
	"bufio"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/export"
)

func TestEmptyDatabaseNamesTheCommand(t *testing.T) {
	s := newSite(t)
	for address, command := range map[string]string{"/": "train", "/games": "selfplay --games 100", "/horizon": "horizon scan"} {
		s.want(t, address, 200, "farsight "+command+" --db &#34;"+s.path)
	}
	for _, address := range []string{"/weights", "/analyse", "/play", "/tree"} {
		s.want(t, address, 200)
	}
	s.want(t, "/games/1", 404, "no database here yet")
	if _, err := os.Stat(s.path); err == nil {
		t.Error("serving made a database")
	}
}

func TestPages(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.fill(t)
	t.Run("names stay text", func(t *testing.T) {
		for _, address := range []string{"/games?player=" + url.QueryEscape(hostileName), "/games/1", "/horizon/1", "/weights?weights=1&against=1", "/play?weights=1", "/analyse", "/blame",
			"/players", "/players?name=" + url.QueryEscape(hostileName), "/drill?name=" + url.QueryEscape(hostileName), "/analyse?pgn=1.+e5+" + url.QueryEscape(hostileName)} {
			if _, body := s.fetch(t, address); strings.Contains(body, "<script>") || !strings.Contains(body, "&lt;/script&gt;&lt;script&gt;") {
				t.Errorf("%s holds the name as markup", address)
			}
		}
	})
	t.Run("search", func(t *testing.T) {
		afterQh5 := url.QueryEscape(framesOf(randomGame(0, 1).Start, movesOf("e4 e5 Qh5"))[3].FEN)
		s.server.opened.finder.IndexPositions(t.Context())
		for query, total := range map[string]string{
			"": "46", "player=luck": "45", "result=0-1": "16", "generation=0": "1", "opening=wayward": "1", "player=luck&generation=0": "0",
		} {
			s.want(t, "/games?"+query, 200, `id="total">`+total+"<")
		}
		s.want(t, "/games?fen="+afterQh5, 200, `id="total">1<`, `href="/games/1?ply=3"`, "2... Nc6")
		s.want(t, "/games?player=luck", 200, `href="/games?from=6&amp;player=luck"`, `"/games/7"`)
		s.want(t, "/games?from=6&player=luck", 200, `"/games/6"`, `"/games/2"`)
		s.want(t, "/horizon?motif=exchange,king&loss=0.3&material=kq*v*&page=9", 200, `id="total">1<`, "Qxh7")
		s.want(t, "/horizon?generation=1-", 200, `id="total">0<`)
	})
	t.Run("bad requests", func(t *testing.T) {
		for address, hint := range map[string]string{
			"/games/one": "whole number", "/games/1?ply=9": "from 0 to 8", "/games?result=win": "1-0", "/games?fen=8/8": "A FEN looks like",
			"/games?player=%zz": "address is damaged", "/horizon?motif=odd": "exchange", "/horizon?loss=x": "a range", "/horizon?material=X": "KQRBNP",
			"/horizon?sort=x": "reveal-depth", "/horizon/1?depth=99": "Bad depth", "/horizon/download?pick=": "Bad pick", "/drill?task=x": "better", "/players?outcome=x": "lost",
			"/analyse?pgn=1.+e4+e4": "line 1", "/api/study?pgn=+": "paste a FEN", "/training?run=x": "whole number",
			"/analyse?moves=e4+e4": "ply 2", "/play?depth=99": "from 1 to 30", "/tree?tree=[1,": "Bad tree", "/tree?branching=9": "from 1 to 5",
			"/analyse?moves=" + strings.Repeat("Nf3+Nf6+Ng1+Ng8+", 501): "more than 2000", "/api/read?text=": "paste a FEN",
			"/api/analysis?seconds=31": "from 1 to 30", "/api/move?moves=f3+e5+g4+Qh4": "game is over", "/api/errors": "training run",
			"/api/review?pgn=1.+e4+e4": "line 1", "/api/review?pgn=8/7k/R7/8/8/8/8/4K3+w+-+-": "no move to review", "/board.svg?moves=e5": "ply 1", "/blame?seconds=0": "from 1 to 120",
			// No field names a file or a program.
			"/weights?weights=../../eval/default.json": "id of stored weights", "/weights/download?target=../../tuning/export/profiles/pesto.toml": "sunfish",
			"/api/move?weights=uci:stockfish": "id of stored weights", "/api/move?opponent=uci:stockfish": "minimax",
		} {
			s.want(t, address, 400, hint)
		}
		for _, address := range []string{"/games/99", "/horizon/99", "/weights?weights=99", "/training?run=99", "/analyse?game=99", "/horizon/download?pick=1,99", "/static/", "/static/x.js", "/pieces/x", "/x"} {
			s.want(t, address, 404, "That did not work")
		}
	})
	t.Run("downloads", func(t *testing.T) {
		s.want(t, "/horizon/download?format=epd&motif=exchange", 200, "am Qxh7")
		s.want(t, "/horizon/download?format=pgn&pick=1", 200, "Qxh7")
		if body := s.want(t, "/horizon/download?format=epd&motif=haste", 200); body != "" {
			t.Errorf("the filter was ignored: %s", body)
		}
		for _, address := range []string{"/games/1/pgn", "/pgn?end=white-resigns&moves=" + url.QueryEscape(poisonedPawn)} {
			if game := testkit.Must(pgn.NewReader(strings.NewReader(s.want(t, address, 200)), address).Read()); len(game.Moves) != 8 || game.Result.String() != "0-1" {
				t.Errorf("%s: %+v", address, game)
			}
		}
		for _, target := range append(export.Languages(), export.Targets()...) {
			s.want(t, "/weights/download?target="+target, 200)
		}
		var weights eval.Weights
		check(t, json.Unmarshal([]byte(s.want(t, "/weights/download?weights=1&target=json", 200)), &weights))
		if weights.Values[0].MG != 123 {
			t.Errorf("the pawn is %v", weights.Values[0])
		}
	})
	t.Run("standard errors", func(t *testing.T) {
		s.want(t, "/weights?weights=1", 200, "Compute standard errors")
		weights := testkit.Must(s.server.opened.Weights(t.Context(), 1))
		db, fit, _ := s.server.trainingFit(t.Context(), weights)
		job := testkit.Must(s.server.startRefit(db, weights, fit))
		s.want(t, "/api/errors?weights=1", 200)
		if again, _ := db.refits.Load(weights.ID); again != job {
			t.Error("a second request did not join the first")
		}
		s.want(t, "/weights?weights=1", 200, "newest 40 games", "<small>±")
	})
}

func TestAnEventHasItsYearOnce(t *testing.T) {
	for _, event := range []string{"World Blitz", "World Blitz 2016"} {
		game := &store.Game{Game: data.Game{Tags: []data.Tag{{Name: "Event", Value: event}, {Name: "Date", Value: "2016.12.30"}}}}
		if got := occasion(game); got != "World Blitz 2016" {
			t.Errorf("%s: %s", event, got)
		}
	}
}

func TestHeatMapsAreSeenFromWhite(t *testing.T) {
	psqt, weights := eval.Terms()[1], testkit.Must(new(Server).readWeights(t.Context(), &form{Values: url.Values{"w": {"zero"}}}, "w"))
	const knightOnB7 = 64 + 49
	weights.Weights.Values[psqt.Offset+knightOnB7].EG = -40
	row := newTermSheet(psqt, weights, nil).Rows[3]
	if cell := row.Ranks[1].Cells[1]; row.Ranks[1].Number != 7 || row.Scale != 40 || row.Label != "knight" || row.Phase != "endgame" || cell.Title != "psqt[knight,b7] = -40" || cell.Heat != -1 {
		t.Errorf("%s, %s: %+v", row.Label, row.Phase, cell)
	}
}

func TestEveryEnding(t *testing.T) {
	s := newSite(t)
	for query, ending := range map[string]string{
		"moves=f3+e5+g4+Qh4":                           "Black wins by checkmate",
		"moves=Nf3+Nf6+Ng1+Ng8+Nf3+Nf6+Ng1+Ng8":        "Draw by repetition",
		"fen=7k/8/8/6Q1/8/8/8/K7+w+-+-+0+1&moves=Qg6":  "Draw by stalemate",
		"fen=7k/8/8/8/8/8/R7/K7+w+-+-+99+90&moves=Rb2": "Draw by fifty moves",
		"fen=7k/8/8/8/8/8/r7/K7+w+-+-+0+1&moves=Kxa2":  "Draw by insufficient material",
		"moves=f3+e5+g4+Qh4&ply=3":                     "",
	} {
		s.want(t, "/api/position?"+query, 200, `"ending":"`+ending+`"`)
	}
}

func TestOpponentsPlayAsAsked(t *testing.T) {
	s := newSite(t)
	const poisoned = "/api/move?weights=material&depth=1&fen=4k3/8/4p3/3p4/8/8/8/3QK3+w+-+-&opponent="
	for _, algo := range []string{"farsight", "minimax", "negamax", "alphabeta"} {
		s.want(t, poisoned+algo+"&quiescence=false", 200, "d1d5")
		if strings.Contains(s.want(t, poisoned+algo, 200), "d1d5") {
			t.Errorf("%s takes the pawn in spite of quiescence", algo)
		}
	}
	s.want(t, "/api/move?opponent=random&moves=e4+f5+Qh5", 200, "g7g6")
}

func TestForeignRequestsAreRefused(t *testing.T) {
	s := newSite(t)
	for _, c := range []struct {
		status  int
		headers []string
	}{
		{200, []string{"Host", "localhost:9000"}}, {200, []string{"Host", "[::1]"}}, {200, []string{"Host", "Chess.test"}},
		{403, []string{"Host", "other.test"}}, {403, []string{"Host", "localhost.other.test"}}, {403, []string{"Host", "192.0.2.1"}},
		{200, []string{"Origin", s.URL}}, {403, []string{"Origin", "http://other.test"}}, {403, []string{"Origin", "http://127.0.0.1:1"}},
		{403, []string{"Origin", "null"}}, {403, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image"}},
	} {
		for _, address := range []string{"/tree", "/api/position"} {
			if status, _ := s.fetch(t, address, c.headers...); status != c.status {
				t.Errorf("%s with %q: status %d, want %d", address, c.headers, status, c.status)
			}
		}
	}
	if status, _ := s.fetch(t, "/tree", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"); status != 200 {
		t.Errorf("a link from another site: status %d", status)
	}
}

func TestAnalysisIsCappedAndStopsWithItsReader(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for range maxSearches - 1 {
		defer testkit.Must(s.server.searches.take(t.Context()))()
	}
	response := testkit.Must(s.Client().Post(s.URL+"/api/analysis?seconds=30", "", nil))
	testkit.Must(bufio.NewReader(response.Body).ReadString('\n'))
	s.want(t, "/api/move", http.StatusTooManyRequests, "busy")
	response.Body.Close()
	// Ten tries take ten seconds at most, so a search that ran on would fail them all.
	for range 10 {
		if status, _ := s.fetch(t, "/api/move?depth=1"); status == 200 {
			return
		}
	}
	t.Error("the analysis went on after its reader had left")
}

func TestAnalysisEndsByItself(t *testing.T) {
	t.Parallel()
	newSite(t).want(t, "/api/analysis?seconds=1&moves=f3+e5+g4", 200, `"text":"#-1"`, `"san":"Qh4#"`, `"line":3`)
}

func FuzzForm(f *testing.F) {
	f.Add("fen=7k/8/8/8/8/8/r7/K7+w+-+-&moves=Kxa2,h8h7&ply=1&motif=king&loss=0.1-&result=1-0")
	f.Fuzz(func(t *testing.T, query string) {
		values, _ := url.ParseQuery(query)
		fields := &form{Values: values}
		findingFilter(fields)
		gameFilter(fields)
		if st := readStanding(fields, eval.Zero()); st.Ply >= len(st.Frames) {
			t.Errorf("ply %d of %d frames", st.Ply, len(st.Frames))
		}
	})
}
