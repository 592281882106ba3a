package dataset

import (
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning"
)

func TestDataThatOutgrowsTheMemoryIsRefused(t *testing.T) {
	const lines, bytesEach = 20_000, 4 << 10
	load := func(text string, budget sysmem.Budget) error {
		var held [][]byte
		source := Source{Files: []string{"-"}, Stdin: strings.NewReader(text), Trace: func(text io.Reader, _ string) error {
			held = append(held, make([]byte, lines*bytesEach))
			_, err := io.ReadAll(text)
			return err
		}}
		defer func() { runtime.KeepAlive(held) }()
		return source.Load(t.Context(), &Loader{Memory: budget, Add: func(*board.Position, tuning.Label) error {
			held = append(held, make([]byte, bytesEach))
			return nil
		}})
	}
	set := strings.Repeat("4k3/8/8/8/8/8/4P3/4K3 w - - [1.0]\n", lines)
	if err := load(set, 500); err != nil {
		t.Error(err)
	}
	for _, text := range []string{set, "farsight-trace 1\n"} {
		if err := load(text, 50); err == nil || !regexp.MustCompile(`takes \d+ MiB so far, and 50 MiB .*--last`).MatchString(err.Error()) {
			t.Errorf("%.20q: got %v", text, err)
		}
	}
}

func TestAGameThatTwoRunsStoredCountsOnce(t *testing.T) {
	db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "t.db"), store.Create))
	defer db.Close()
	writer, start := db.NewWriter(), board.Start()
	for _, first := range []int{0, 1, 0} {
		run := testkit.Must(db.AddRun(t.Context(), store.SelfplayRun, 1, nil))
		game := data.Game{Start: start, Moves: start.Moves()[first : first+1], Result: board.Draw}
		testkit.Check(t, writer.Add(&store.Game{Run: run.ID, Game: game}))
	}
	testkit.Check(t, writer.Close())
	loader := Loader{Add: func(*board.Position, tuning.Label) error { return nil }}
	if err := (&Source{DB: db}).Load(t.Context(), &loader); err != nil || loader.Games != 2 {
		t.Errorf("%d games, %v", loader.Games, err)
	}
	loader.Games = 0
	if err := (&Source{DB: db, MostGames: 1}).Load(t.Context(), &loader); err != nil || loader.Games != 1 {
		t.Errorf("a sample of one has %d games, %v", loader.Games, err)
	}
}

func TestPositionsThatAreNotQuietAreLeftOutAndCounted(t *testing.T) {
	const quiet, trade = "4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 1", "4k3/8/2p5/3p4/4P3/8/8/4K3 w - - 0 1"
	plain := func(fen, move string) string {
		return "fen " + fen + "\nmove " + move + "\nscore 10\nply 1\nresult 1\ne\n"
	}
	for text, wantFiltered := range map[string]int{
		quiet + " [1.0]\n" +
			"4k3/8/8/4p3/8/1b3N2/8/3R2K1 w - - [1.0]\n" + // taking the pawn would cost the rook
			"4k3/8/8/8/8/8/4r3/R3K3 w - - [1.0]\n" + // in check
			"4k3/8/8/3r4/8/8/8/3QK3 w - - [1.0]\n" + // a rook hangs
			"4k3/P7/8/8/8/8/8/4K3 w - - [1.0]\n": 3, // a pawn promotes
		plain(quiet, "d1d2") + plain(trade, "e4e5") + plain(trade, "e4d5"): 1,
	} {
		for _, unfiltered := range []bool{false, true} {
			l := Loader{Add: func(*board.Position, tuning.Label) error { return nil }}
			source := Source{Files: []string{"-"}, Stdin: strings.NewReader(text), View: "white", Unfiltered: unfiltered}
			testkit.Check(t, source.Load(t.Context(), &l))
			want := Tally{Positions: 2, Filtered: wantFiltered}
			if unfiltered {
				want = Tally{Positions: 2 + wantFiltered}
			}
			if l.Positions != want.Positions || l.Filtered != want.Filtered {
				t.Errorf("%.40q: got %+v, want %+v", text, l.Tally, want)
			}
		}
	}
}
