package improve

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/export"
)

func TestNoBuildWritesThroughALinkIntoTheAuthorsFolder(t *testing.T) {
	testkit.Program(t, "sh")
	home := t.TempDir()
	t.Chdir(home)
	testkit.Check(t, errors.Join(os.Mkdir("real", 0o755), os.WriteFile("real/t.h", []byte("old"), 0o644), os.WriteFile("f.db", nil, 0o644),
		os.Symlink(filepath.Join(home, "real/t.h"), "t.h"), os.Symlink(filepath.Join(home, "real"), "out")))
	shop := testkit.Must(newWorkshop([]string{"t.h"}, "test ! -e f.db && cp t.h out/built", "f.db"))
	testkit.Check(t, shop.open(1))
	defer shop.close()
	folder := testkit.Must(shop.build(t.Context(), shop.home, []export.File{{Content: []byte("new")}}))
	built, source := testkit.Must(os.ReadFile(filepath.Join(folder, "real/built"))), testkit.Must(os.ReadFile("t.h"))
	if left := testkit.Must(os.ReadDir("real")); string(built) != "new" || string(source) != "old" || len(left) != 1 {
		t.Errorf("built %q; the author has %q and %v", built, source, left)
	}
	if got := shop.moved([]string{"/bin/sh", filepath.Join(home, "run")}, folder); !slices.Equal(got, []string{"/bin/sh", filepath.Join(folder, "run")}) {
		t.Errorf("the command is %q", got)
	}
}

func TestTheRoundsFillTheirTime(t *testing.T) {
	for _, total := range []time.Duration{time.Minute, 20 * time.Minute, 10 * time.Hour} {
		var lengths []time.Duration
		now, isLast := time.Duration(0), false
		for !isLast {
			began := now
			now, isLast = plan(total, now, len(lengths))
			lengths = append(lengths, now-began)
		}
		if share := float64(now) / float64(total); len(lengths) < 2 || !slices.IsSorted(lengths) || share < 0.6 || share > 0.75 {
			t.Errorf("%v has the rounds %v", total, lengths)
		}
	}
}
