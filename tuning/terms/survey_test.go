package terms

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/dataset"
)

func TestASurveyCountsAlikeOnAnyThreads(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.toml")
	testkit.Check(t, os.WriteFile(path, []byte("[[term]]\nname = \"horses\"\ncount = \"our.knights\"\n"), 0o600))
	var text strings.Builder
	positions, uneven := testkit.Played(40), 0
	for _, p := range positions {
		fmt.Fprintln(&text, p.FEN(), "[0.5]")
		if p.Pieces(board.White, board.Knight).Count() != p.Pieces(board.Black, board.Knight).Count() {
			uneven++
		}
	}
	use := func(threads int) Use {
		data := dataset.Source{Files: []string{"-"}, Stdin: strings.NewReader(text.String()), View: "white", Unfiltered: true}
		return *testkit.Must((&Check{Path: path, Data: &data, From: eval.Material(), Threads: threads}).Run(t.Context())).Terms[0].Use
	}
	one, three := use(1), use(3)
	if one.Differs != float64(uneven)/float64(len(positions)) || one.Repeats != "material" || !reflect.DeepEqual(one, three) {
		t.Errorf("%d of %d positions are uneven; one thread gives %+v, and three %+v", uneven, len(positions), one, three)
	}
}
