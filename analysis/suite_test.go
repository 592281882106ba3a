package analysis

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
)

// Each position has one mate in one, which any search finds.
const mates = `k7/8/1K6/8/8/8/8/7R w - - bm Rh7 Rh8#; id "either";
7r/8/8/8/8/1k6/8/K7 b - - am Rh1#;
k7/8/1K6/8/8/8/8/7R w - - id "no test";
k7/8/1K6/8/8/8/8/7R w - - bm Qh8;
k7/8/1K6/8/8/8/8/7R w - - am Rh7; id "avoided";
k7/8/1K6/8/8/8/8/7R w - - bm Rh7; am Rh2; id "other";
`

func TestBadLinesAreSkippedUnlessThereAreNoOthers(t *testing.T) {
	problems, skipped, err := readSuite(strings.NewReader(mates), "m.epd")
	testkit.Check(t, err)
	if len(problems) != 4 || len(skipped) != 2 {
		t.Fatalf("%d problems, and skipped %v", len(problems), skipped)
	}
	testkit.Shows(t, func(w io.Writer) { fmt.Fprint(w, skipped) }, "m.epd:3", "neither bm nor am", "m.epd:4", "Qh8")
	for text, want := range map[string]string{"": "holds no positions", "k7/8/1K6/8/8/8/8/7R w - -\n": "no line of the file is a test"} {
		if _, _, err := readSuite(strings.NewReader(text), "m.epd"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestAttemptsAreJudgedInOrderAndScoredForWhite(t *testing.T) {
	problems, _, _ := readSuite(strings.NewReader(mates), "m.epd")
	told := 0
	attempts, err := runSuite(t.Context(), problems, testkit.Must(player.Parse("material,depth=3")), 3, func(attempt) { told++ })
	testkit.Check(t, err)
	var got []string
	for _, a := range attempts {
		got = append(got, fmt.Sprintf("%s %v %d", a.ID, a.Solved, a.Score.MateMoves()))
	}
	if want := []string{"either true 1", "line 2 false -1", "avoided true 1", "other false 1"}; !slices.Equal(got, want) || told != len(want) {
		t.Errorf("got %q, and was told of %d", got, told)
	}
	misses := testkit.Shows(t, func(w io.Writer) { writeMisses(w, attempts) }, "line 2 not Rh1# Rh1#", "other Rh7, not Rh2 Rh8#")
	if strings.Contains(misses, "either") {
		t.Errorf("a solved problem is among the misses: %s", misses)
	}
}

func TestAnInterruptedRunKeepsOnlyFinishedAttempts(t *testing.T) {
	problems, _, _ := readSuite(strings.NewReader(mates), "m.epd")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	attempts, err := runSuite(ctx, problems, testkit.Must(player.Parse("material,depth=3")), 1, func(attempt) { interrupt() })
	if !errors.Is(err, context.Canceled) || len(attempts) != 1 || !attempts[0].Solved {
		t.Errorf("%d attempts, %v", len(attempts), err)
	}
}
