package main

import (
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/testkit"
)

const scholarsMate = `[Event "Club"]
[White "Müller, Anna"]
[Black "Smith"]
[Result "1-0"]
[Round "7.2"]

1. e4 e5 2. Qh5 {early} (2. Nf3) 2... Nc6 3. Bc4 Nf6 {oh dear} 4. Qxf7# 1-0

[Event "Broken"]

1. e5 *
`

func TestReviewMarksBlundersAndKeepsTheRest(t *testing.T) {
	t.Chdir(t.TempDir())
	mustWork(t, os.WriteFile("games.pgn", []byte(scholarsMate), 0o666))
	args := []string{"horizon", "review", "games.pgn", "--referee", "default,nodes=2000"}
	r := runJSON[horizon.ReviewReport](t, append(args, "--out", "reviewed.pgn")...)
	if black := r.Games[0].Black; len(r.Games) != 1 || r.Skipped != 1 || black.Blunders != 1 || black.Findings[0].SAN != "Nf6" || black.Findings[0].Refutation != "4. Qxf7#" {
		t.Fatalf("got %+v, with %+v", r, black)
	}
	text := string(testkit.Must(os.ReadFile("reviewed.pgn")))
	wantPhrases(t, strings.Join(strings.Fields(text), " "), `[Round "7.2"]`, "Black made 1 blunder, 0 mistakes and 0 inaccuracies in 3 judged moves, for an accuracy of", "{early}", "(2. Nf3)",
		"Nf6 $4 {oh dear} {Farsight: Blunder (king). Nf6 allows mate by 4. Qxf7#.", "{Farsight: Better: ", "(3... Nf6 4. Qxf7# {Farsight: Refutation: #1})", `[Event "Broken"] 1. e5 *`)
	before, after := testkit.Must(pgn.NewReader(strings.NewReader(scholarsMate), "").Read()), testkit.Must(pgn.NewReader(strings.NewReader(text), "").Read())
	if !reflect.DeepEqual(before, after) || mustRun(t, args...) != text {
		t.Errorf("%+v became %+v, or standard output differs", before, after)
	}
	game, _, _ := strings.Cut(text, `[Event "Broken"]`)
	peer := exec.Command(testkit.Program(t, "pgn-extract"), "-s")
	var complaints strings.Builder
	peer.Stdin, peer.Stderr = strings.NewReader(game), &complaints
	if out, err := peer.Output(); err != nil || complaints.Len() > 0 || !strings.Contains(string(out), "Refutation") {
		t.Errorf("pgn-extract said %s %v", &complaints, err)
	}

	if g := runJSON[horizon.ReviewReport](t, append(args, "--player", "anna muller")...).Games[0]; g.White == nil || g.Black != nil {
		t.Errorf("got %+v", g)
	}
	mustFail(t, exitFailed, `no game of a player whose name contains "Jones"`, append(args, "--player", "Jones")...)
}
