package horizon

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

func TestAnEngineIsKnownByItsContent(t *testing.T) {
	identity := func(program, network string) string {
		folder := t.TempDir()
		testkit.Check(t, os.WriteFile(filepath.Join(folder, "engine"), []byte(program), 0o777))
		testkit.Check(t, os.WriteFile(filepath.Join(folder, "net"), []byte(network), 0o666))
		config := uci.Config{Command: []string{filepath.Join(folder, "engine")}, Options: []uci.Option{{Name: "EvalFile", Value: "net"}}, Dir: folder}
		return player.Player{Engine: config}.Build()
	}
	if first := identity("a", "b"); first != identity("a", "b") || first == identity("rebuilt", "b") || first == identity("a", "trained") {
		t.Error("an engine's place counts, or its content does not")
	}
}

func TestASubjectKeepsItsParameters(t *testing.T) {
	plain, changed := testkit.Must(player.Parse("default,depth=6")), testkit.Must(player.Parse("default,depth=6,futility_base=1"))
	j, p := newTestJudge(t, Referee{}), testkit.Must(board.ParseFEN(forkFEN))
	changed.HashMB = smallHashMB
	want := testkit.Must(testkit.Must(changed.Start(t.Context())).Search(t.Context(), board.NewGame(p), search.Request{Limit: changed.Limit}))
	var got search.Result
	testkit.Check(t, j.use(t.Context(), changed, func(s search.Searcher) (err error) {
		got, err = s.Search(t.Context(), board.NewGame(p), search.Request{Limit: changed.Limit})
		return err
	}))
	if got.Nodes != want.Nodes || settingsID(changed) == settingsID(plain) || !strings.Contains(playerText(changed), "futility_base=1") {
		t.Errorf("%s searched %d nodes, want %d", playerText(changed), got.Nodes, want.Nodes)
	}
}
