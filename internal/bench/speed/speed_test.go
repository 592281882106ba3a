package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
)

// texelOutput has the shapes of texel-tuner's lines, with figures that are easy to check.
const texelOutput = `[0s] Read 640 positions from a.book
Data loading complete

Total positions: 640
Initial error = 0.198289
[2s] Epoch 100 (80 eps), error 0.0913452, LR 1
const int material[] = {S(1, 2)};
[5s] Epoch 200 (50 eps), error 0.0872758, LR 1
[7s] Epoch 300 (55.5 eps), error 0.0856324, LR 1
`

func clock() float64 { return 1.5 }

func TestReadTexel(t *testing.T) {
	got, err := readTexel(strings.NewReader(texelOutput), 200, clock)
	if want := (fit{Positions: 640, StartLoss: 0.198289, Loss: 0.0872758, LoadSeconds: 1.5, FitSeconds: 4}); got != want || err != nil {
		t.Errorf("got %+v, %v, want %+v", got, err, want)
	}
	if _, err := readTexel(strings.NewReader(texelOutput), 400, clock); err == nil {
		t.Error("a run that ended early was accepted")
	}
}

func FuzzReadTexel(f *testing.F) {
	f.Add(texelOutput)
	f.Add("[1s] Epoch 200 (0 eps), error 0.1, LR 1")
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := readTexel(strings.NewReader(text), 200, clock); err == nil && !(got.FitSeconds >= 0) {
			t.Errorf("the fit took %g s", got.FitSeconds)
		}
	})
}

// printed returns a table with single spaces between its cells.
func printed(t *table) string {
	var text strings.Builder
	t.write(&text)
	return strings.Join(strings.Fields(text.String()), " ")
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %q", part, text)
		}
	}
}

func TestRatiosAreTakenRoundByRound(t *testing.T) {
	var table table
	table.add(line{measure: "nodes", own: sample{8, 2, 3}, peerName: "peer", peer: sample{4, 2, 1}})
	wantAll(t, printed(&table), "nodes 3 (2-8) peer 2 (1-4) 2.00 (1.00-3.00)")
}

func TestRace(t *testing.T) {
	own := []fit{{10, 0.2, 0.09, 1, 1, 100}, {10, 0.2, 0.09, 1, 3, 100}}
	peer := fit{10, 0.2, 0.1, 4, 60, 400}
	var won, missed table
	if err := won.addRace("A", 0.1, own, []fit{peer}); err != nil {
		t.Fatal(err)
	}
	wantAll(t, printed(&won), "fit seconds 2.00 (1.00-3.00) texel-tuner 60.00 40.00 (20.00-60.00) times sooner",
		"both 3.00 (2.00-4.00) texel-tuner 64.00 24.00 (16.00-32.00)", "peak MB 100 texel-tuner 400 0.25")

	for _, other := range []fit{{9, 0.2, 0.1, 4, 60, 400}, {10, 0.21, 0.1, 4, 60, 400}, {10, 0.2, 0.11, 4, 60, 400}} {
		if new(table).addRace("A", 0.1, own, []fit{other}) == nil {
			t.Errorf("a peer that did other work was accepted: %+v", other)
		}
	}

	peer.Loss = 0.08
	err := missed.addRace("A", peer.Loss, own, []fit{peer})
	if text := printed(&missed); err != nil || strings.Contains(text, "sooner") || !strings.Contains(text, "short of 0.08") {
		t.Errorf("a missed loss gives %q, %v", text, err)
	}
}

func TestInputFiles(t *testing.T) {
	var text strings.Builder
	w := bufio.NewWriter(&text)
	count, err := keepDistinct(w, strings.NewReader("a w [1.0]\nb w [0.0]\na b [0.5]\nc w [1.0]\nd w [1.0]\n"), 3)
	err = errors.Join(err, repeat(w, strings.NewReader("x\ny"), 2), repeat(w, strings.NewReader("z\r\n"), 2), w.Flush())
	if want := "a w [1.0]\nb w [0.0]\nc w [1.0]\n" + "x\ny\nx\ny\n" + "z\nz\n"; text.String() != want || count != 3 || err != nil {
		t.Errorf("got %q, %d, %v, want %q", text.String(), count, err, want)
	}
}

func TestOnlyFailuresFail(t *testing.T) {
	if _, err := chooseRows("suite,nodse"); err == nil {
		t.Error("an unknown row was accepted")
	}
	rows, err := chooseRows("suite, reference,large")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	s := session{db: "absent.db"}
	if err := s.run(rows, &out, io.Discard); err != nil {
		t.Errorf("missing inputs give %v", err)
	}
	wantAll(t, out.String(), "suite: not measured", "reference: not measured", "FARSIGHT_CORPUS", "large: not measured", "absent.db")

	broken := row{"broken", func(*session, context.Context) error { return io.ErrClosedPipe }}
	if err := s.run([]row{broken}, io.Discard, io.Discard); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed row gives %v", err)
	}
}
