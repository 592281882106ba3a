package transfer_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/data/transfer"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/testkit"
)

// A database is the path of one.
type database string

func newDatabase(t *testing.T) database { return database(filepath.Join(t.TempDir(), "games.db")) }

func (d database) take(t *testing.T, file string, view positions.View) transfer.Imported {
	t.Helper()
	result, err := transfer.Import{Paths: []string{"-"}, Stdin: strings.NewReader(file), View: view}.Run(t.Context(), string(d))
	testkit.Check(t, err)
	return result
}

func (d database) dump(t *testing.T, format string) (text string, warnings []string, err error) {
	db := testkit.Must(store.Open(t.Context(), string(d), store.ReadOnly))
	defer db.Close()
	var out strings.Builder
	reporter := run.NewReporter(io.Discard)
	_, err = transfer.Dump{Format: format}.Run(run.WithReporter(t.Context(), reporter), db, &out)
	return out.String(), reporter.Warnings(), err
}

// labels returns the move number, the mover and the score of each labelled position.
func (d database) labels(t *testing.T) string {
	t.Helper()
	text, _, err := d.dump(t, "pipes")
	testkit.Check(t, err)
	var labels []string
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		labels = append(labels, fields[5]+fields[1]+":"+fields[7])
	}
	return strings.Join(labels, " ")
}

func TestAnAnnotatorsScoreLabelsThePositionAfterItsMove(t *testing.T) {
	const (
		evals    = "1. f3 {[%eval -0.5]} e5 {[%eval -0.6]} 2. g4 {[%eval #-1]} Qh4# 0-1"
		searches = "1. f3 {-0.50/9} e5 {+0.60/9} 2. g4 {-M2/9} Qh4# {+M1/9} 0-1"
		after    = "1b:-50 2w:-60 2b:-31999"
	)
	for file, want := range map[string]string{
		evals:                                 after,
		`[Annotator "lichess.org"] ` + evals:  after,
		`[Event "Farsight match"] ` + evals:   "1w:-50 1b:-60 2w:-31998",
		searches:                              "1w:-50 1b:-60 2w:-31998 2b:-31999",
		`[Annotator "A. Person"] ` + searches: "1w:-50 1b:-60 2w:-31998 2b:-31999",
		`[Event "Farsight match"] [Annotator "lichess.org"] ` + evals: after,
	} {
		first, second := newDatabase(t), newDatabase(t)
		first.take(t, file, "")
		pgn, _, _ := first.dump(t, "pgn")
		second.take(t, pgn, "")
		if got, again := first.labels(t), second.labels(t); got != want || again != want {
			t.Errorf("%s gives %s, and %s through a dump; want %s", file, got, again, want)
		}
	}
}

func TestImportingAgainWithAViewCorrectsTheGame(t *testing.T) {
	const file, asMovers, asWhites = "1. e4 {+0.60/9} e5 {+0.62/9} 1/2-1/2", "1w:60 1b:-62", "1w:60 1b:62"
	db := newDatabase(t)
	for i, step := range []struct {
		view             positions.View
		games, corrected int
		want             string
	}{{"", 1, 0, asMovers}, {positions.WhiteView, 0, 1, asWhites}, {positions.WhiteView, 0, 0, asWhites}, {"", 0, 0, asWhites}, {positions.MoverView, 0, 1, asMovers}} {
		got := db.take(t, file, step.view)
		if labels := db.labels(t); got.Games != step.games || got.Corrected != step.corrected || labels != step.want {
			t.Errorf("step %d: %+v, and the labels are %s", i, got, labels)
		}
	}
}

func TestNoFalseLabelIsWritten(t *testing.T) {
	db := newDatabase(t)
	db.take(t, "1. d4 d5 1-0\n\n"+`[Termination "time forfeit"] 1. e4 {+0.30/9} e5 {-0.30/9} 0-1`, "")
	for _, format := range []string{"pipes", "marlinformat", "bulletformat", "viriformat"} {
		if text, _, err := db.dump(t, format); text != "" || err == nil || !strings.Contains(err.Error(), "no position has a score") {
			t.Errorf("%s: %q, %v", format, text, err)
		}
	}
	db.take(t, "1. c4 {book} e5 {-0.10/9} 2. g3 {+0.20/9} d5 3. cxd5 {+0.40/9} 1-0", "")
	file, warnings, err := db.dump(t, "viriformat")
	if err != nil || len(warnings) != 2 || !strings.Contains(warnings[0], "1 forfeited game") || !strings.Contains(warnings[1], "3 positions without a score") {
		t.Errorf("%q, %v", warnings, err)
	}
	again := newDatabase(t)
	const want = "1b:10 2w:20 3w:40"
	if got := again.take(t, file, ""); got.Games != 2 || again.labels(t) != want || db.labels(t) != want {
		t.Errorf("%+v, with the labels %s from %s", got, again.labels(t), db.labels(t))
	}
}

// archive packs each text by itself, as OpenBench does.
func archive(texts ...string) string {
	var file bytes.Buffer
	w := tar.NewWriter(&file)
	for _, text := range texts {
		var packed bytes.Buffer
		z := gzip.NewWriter(&packed)
		io.WriteString(z, text)
		z.Close()
		w.WriteHeader(&tar.Header{Name: "7.12.0.pgn.gz", Size: int64(packed.Len())})
		w.Write(packed.Bytes())
	}
	w.Close()
	return file.String()
}

func TestOpenBenchsFlagFallsAreNoLosses(t *testing.T) {
	const tags = "[Event \"Fastchess Tournament\"]\n[ScaleFactor \"0.9\"]\n\n"
	file := archive(
		tags+"e4 {book} e5 {-0.30/9} Nf3 {+0.30/9} Qh4 {-9.00/9} Nxh4 {+11.00/9} 0-1\n\n"+ // White's flag fell
			tags+"e4 {book} e5 {-0.30/9} Nf3 {+0.30/9} Qh4 {-9.00/9} Nxh4 {+11.00/9} 1-0",
		tags+"f3 {-0.20/9 0.1s, n=100, sd=9} e5 {+0.60/9 0.1s, n=100, sd=9} g4 {unknown} Qh4# {unknown} 0-1",
		tags+"d4 {+0.20/9} d5 {-0.20/9} 1/2-1/2\n\n"+tags+"c4 {+0.20/9} c5 {-0.20/9} 1-0")
	db := newDatabase(t)
	db.take(t, file, "")
	pgn, _, _ := db.dump(t, "pgn")
	again := newDatabase(t)
	again.take(t, pgn, "")
	for _, d := range []database{db, again} {
		opened := testkit.Must(store.Open(t.Context(), string(d), store.ReadOnly))
		var endings []string
		for g, err := range opened.Games(t.Context(), store.Filter{}) {
			testkit.Check(t, err)
			endings = append(endings, string(g.Ending))
		}
		opened.Close()
		if want := []string{"time forfeit", "", "checkmate", "", "time forfeit"}; !slices.Equal(endings, want) {
			t.Errorf("the endings are %q, want %q", endings, want)
		}
	}

	const firstMember = 1024
	got, err := transfer.Import{Paths: []string{"-"}, Stdin: strings.NewReader(file[:firstMember+550])}.Run(t.Context(), string(newDatabase(t)))
	if got.Games != 2 || err == nil || !strings.Contains(err.Error(), "archive is cut off") {
		t.Errorf("a cut archive gave %d games and %v", got.Games, err)
	}
}
