package store

import (
	"encoding/json"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/corentings/chess/v2"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

type plyRow struct {
	Game, Ply, MoveNumber int
	Side, SAN, UCI        string
	Score, Mate           *int
	InOpening             int
}

// wantPlies describes a game's plies, with another library's SAN and last position.
func wantPlies(id int, g *Game) (rows []plyRow, finalPlacement string) {
	oracle := chess.NewGame(testkit.Must(chess.FEN(g.Start.FEN()))).Position()
	for ply, p := range g.Positions() {
		row := plyRow{Game: id, Ply: ply, MoveNumber: p.MoveNumber(), Side: strings.ToLower(p.Turn().String()), UCI: g.Moves[ply].String()}
		for _, m := range oracle.ValidMoves() {
			if m.String() == row.UCI {
				row.SAN, oracle = chess.AlgebraicNotation{}.Encode(oracle, &m), oracle.Update(&m)
			}
		}
		if next := p.Play(g.Moves[ply]); g.Moves[ply].Promotion() != board.NoKind && !next.InCheck() {
			row.SAN = strings.TrimRight(row.SAN, "+") // the library marks some under-promotions as checks that are none
		}
		if s := g.Score(ply); s.IsMate() {
			row.Mate = new(s.MateMoves())
		} else if s != eval.NoScore {
			row.Score = new(int(s))
		}
		if ply < g.Opening {
			row.InOpening = 1
		}
		rows = append(rows, row)
	}
	return rows, oracle.Board().String()
}

// shellQuery runs a query in the stock sqlite3 program.
func shellQuery[T any](t *testing.T, path, query string) (rows []T) {
	t.Helper()
	output, err := exec.Command(testkit.Program(t, "sqlite3"), "-batch", "-init", "/dev/null", "-json", path, "\n"+query).CombinedOutput()
	if err != nil || json.Unmarshal(output, &rows) != nil {
		t.Fatalf("%s\ngave %v and %q", query, err, output)
	}
	return rows
}

func TestChess960GamesAreStoredAndShown(t *testing.T) {
	db := openWithRun(t)
	const fen = "rk6/p7/8/8/8/8/P7/6KR w Ha - 0 1"
	play := board.NewGame(testkit.Must(board.ParseFEN(fen)))
	for _, text := range []string{"O-O", "O-O-O"} {
		play.Play(testkit.Must(play.Position().ParseMove(text)))
	}
	want := data.Game{Start: play.Start(), Moves: play.Moves()}
	check(t, addGames(db, &Game{Run: 1, Game: want}))
	if got := readGames(t, db, Filter{})[0].Game; !reflect.DeepEqual(got, want) {
		t.Errorf("stored %v, and read %v", want, got)
	}
	got := shellQuery[map[string]string](t, db.path, `SELECT start_fen, final_fen, (SELECT group_concat(san || ' ' || uci) FROM ply_view) AS plies FROM game_view`)
	if want := []map[string]string{{"start_fen": fen, "final_fen": "2kr4/p7/8/8/8/8/P7/5RK1 w - - 2 2", "plies": "O-O g1h1,O-O-O b8a8"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("the views show %v", got)
	}
}

func TestViews(t *testing.T) {
	db := openWithRun(t)
	games := append(sampleGames(60), &Game{Run: 1, Index: 60, Game: data.Game{Start: board.Start()}})
	mate := &Game{Run: 1, Index: 61, Game: data.Game{Start: testkit.Must(board.ParseFEN("k7/8/1K6/8/8/8/8/7R w - -"))}}
	mate.Moves = []board.Move{testkit.Must(mate.Start.ParseMove("h1h8"))}
	games = append(games, mate)
	check(t, addGames(db, games...))
	described := shellQuery[map[string]any](t, db.path, `SELECT * FROM game_view ORDER BY id`)
	var want []plyRow
	for i, g := range games {
		rows, placement := wantPlies(i+1, g)
		want = append(want, rows...)
		got := described[i]
		if got["white"] != g.White || got["black"] != g.Black || got["result"] != g.Result.String() || got["start_fen"] != g.Start.FEN() ||
			!strings.HasPrefix(got["final_fen"].(string), placement+" ") || g.Tags != nil && got["event"] != g.Tags[1].Value {
			t.Errorf("game %d is shown as %v", i, got)
		}
	}
	got := shellQuery[plyRow](t, db.path, `SELECT *, move_number AS MoveNumber, in_opening AS InOpening FROM ply_view ORDER BY game, ply`)
	if len(got) != len(want) {
		t.Fatalf("the view has %d plies, want %d", len(got), len(want))
	}
	allSAN := ""
	for i := range want {
		allSAN += want[i].SAN + " "
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("got %s, want %s", testkit.Must(json.Marshal(got[i])), testkit.Must(json.Marshal(want[i])))
		}
	}
	for _, rare := range []string{"O-O ", "O-O-O", "=N", "=B", "=R", "=Q", "+", "#"} {
		if !strings.Contains(allSAN, rare) {
			t.Errorf("the sample games have no %q", rare)
		}
	}
}
