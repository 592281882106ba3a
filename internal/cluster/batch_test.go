package cluster

import (
	"encoding/json"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

func foolsMate() data.Game {
	game := board.NewGame(board.Start())
	for _, text := range []string{"f3", "e5", "g4", "Qh4"} {
		game.Play(testkit.Must(game.Position().ParseMove(text)))
	}
	result, ending := game.Outcome()
	scores := []eval.Score{eval.NoScore, -20, -eval.Mate + 2, -eval.Mate + 1}
	return data.Game{Start: board.Start(), Moves: game.Moves(), Scores: scores, Opening: 1, Result: result, Ending: ending}
}

func TestReturnedGamesAreChecked(t *testing.T) {
	sound := foolsMate()
	given := order{FEN: sound.Start.FEN(), Moves: pack(sound.Moves[:1])}
	if _, err := new(newPlayed(&sound, 0)).game(given, ""); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		want  string
		spoil func(g *data.Game)
	}{
		{"ply 2, f2f3, is illegal", func(g *data.Game) { g.Moves[2] = g.Moves[0] }},
		{"3 scores for 4 moves", func(g *data.Game) { g.Scores = g.Scores[1:] }},
		{"the score of ply 1 is 32001", func(g *data.Game) { g.Scores[1] = eval.Mate + 1 }},
		{"another opening", func(g *data.Game) { g.Opening = 5 }},
		{"another opening", func(g *data.Game) { g.Moves[0], g.Moves[2] = g.Moves[2], g.Moves[0] }},
		{"do not lead to 1-0", func(g *data.Game) { g.Result = board.WhiteWins }},
		{"do not lead to 0-1", func(g *data.Game) { g.Moves, g.Scores = g.Moves[:3], g.Scores[:3] }},
		{"do not lead to *", func(g *data.Game) { g.Moves, g.Scores, g.Result, g.Ending = g.Moves[:3], g.Scores[:3], 0, "" }},
	} {
		g := foolsMate()
		c.spoil(&g)
		_, err := new(newPlayed(&g, 0)).game(given, "")
		wantError(t, err, c.want)
	}
}

func TestABatchNamesNoFileAndNoProgram(t *testing.T) {
	fetch := func(string) (answer, error) { return answer{Weights: eval.Material()}, nil }
	ours := "weights:" + eval.Material().Hash()
	for id, want := range map[string]string{
		"uci:no-such-engine,depth=1":      "none of Farsight's own searches",
		"weights.json,depth=1":            "none of Farsight's own searches",
		"weights:weights.json,depth=1":    "sent other weights",
		ours + ",option.Book=book.bin":    "only a uci:COMMAND player takes it",
		ours + ",depth=1,hash=9999999999": "want a whole number",
	} {
		_, err := honestly()(t.Context(), &batch{Player: id, Games: []order{{}}}, fetch)
		wantError(t, err, want)
	}
}

func FuzzDelivery(f *testing.F) {
	f.Add(testkit.Must(json.Marshal(delivery{Games: []played{newPlayed(new(foolsMate()), 1)}})))
	f.Fuzz(func(t *testing.T, message []byte) {
		_, games, _ := new(session).check(&openBatch{batch: batch{Games: []order{{}}}}, message)
		for _, g := range games {
			for ply, p := range g.Positions() {
				if !p.IsLegal(g.Moves[ply]) {
					t.Fatalf("ply %d is illegal", ply)
				}
			}
		}
	})
}
