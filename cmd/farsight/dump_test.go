package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const dumpSample = `[Date "2024.01.02"] [Event "Test"] [White "Anna"] [Termination "adjudication"]
1. e4 {book} d5 {+0.10/9} 2. exd5 {+0.50/9} e6 3. Bb5+ {+0.90/9} c6 {-1.00/9} 4. a3 {+M9/9} 1-0
1. d4 *`

// dumpDB imports the sample as run 1 and a draw as run 2.
func dumpDB(t *testing.T) string {
	path, db := pgnFile(t, dumpSample)
	mustRun(t, "import", "--db", db, path)
	mustRun(t, "import", "--db", db, pgnSamples+"draw.pgn")
	return db
}

func TestDumpThenImportLosesNothing(t *testing.T) {
	db := dumpDB(t)
	want := mustRun(t, "dump", "--db", db)
	for _, part := range []string{`[Date "2024.01.02"]`, `[Termination "adjudication"]`, "e4 {book}", "d5 {[%eval -0.10]}", "{[%eval #4]}"} {
		if !strings.Contains(want, part) {
			t.Errorf("no %s in %s", part, want)
		}
	}
	for _, name := range []string{"a.pgn", "a.pgn.gz", "a.pgn.zst"} {
		out := filepath.Join(t.TempDir(), name)
		mustRun(t, "dump", "--db", db, "--out", out)
		if text, _ := os.ReadFile(out); (string(text) == want) != (name == "a.pgn") {
			t.Errorf("%s begins %.20q", name, text)
		}
		mustRun(t, "import", "--db", out+".db", out)
		if got := mustRun(t, "dump", "--db", out+".db"); got != want {
			t.Errorf("through %s: got %s", name, got)
		}
		if got := runJSON[importResult](t, "import", "--db", db, out); got.Games != 0 {
			t.Errorf("its own dump added %d games", got.Games)
		}
	}
}

func TestDumpChoosesPositions(t *testing.T) {
	db := dumpDB(t)
	for flags, want := range map[string]int{
		"": 8, "--run 1": 6, "--run 2 --generation 0": 2, "--player ann": 6, "--first 1 --skip-plies 5": 2,
		"--run 1 --quiet-only": 4, "--scored-only": 4,
	} {
		out := filepath.Join(t.TempDir(), "positions.bin")
		got := runJSON[struct{ Positions int }](t, append([]string{"dump", "--db", db, "--format", "brackets", "--out", out}, strings.Fields(flags)...)...)
		if records, _ := os.ReadFile(out); got.Positions != want || strings.Count(string(records), "\n") != want {
			t.Errorf("%q: %d positions in %d bytes, want %d", flags, got.Positions, len(records), want)
		}
	}
	const want = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1 | -10 | 1.0\n" +
		"rnbqkbnr/ppp2ppp/4p3/3P4/8/8/PPPP1PPP/RNBQKBNR w KQkq - 0 3 | 90 | 1.0\n"
	if got := mustRun(t, "dump", "--db", db, "--format", "pipes", "--quiet-only", "--scored-only"); got != want {
		t.Errorf("got %s", got)
	}
	mustFail(t, exitDone, "left out 3 positions without a score", "dump", "--db", db, "--format", "pipes")
	mustFail(t, exitDone, "1 game without a result", "dump", "--db", db, "--out", db+".epd")
}

func TestDumpRefusals(t *testing.T) {
	db := dumpDB(t)
	mustFail(t, exitUsage, "want one of pgn, ", "dump", "--db", db, "--format", "xml")
	for _, extension := range []string{".bin", ".book", ".txt.gz"} {
		mustFail(t, exitUsage, "give --format", "dump", "--db", db, "--out", db+extension)
	}
	mustFail(t, exitUsage, "whole games", "dump", "--db", db, "--quiet-only")
	mustFail(t, exitUsage, "--json needs --out", "dump", "--db", db, "--json")
	mustFail(t, exitUsage, "overwrite the database", "dump", "--db", db, "--out", db)
	mustFail(t, exitUsage, ".gz and .zst", "dump", "--db", db, "--out", db+".pgn.bz2")
	mustFail(t, exitFailed, "no stored game fits", "dump", "--db", db, "--generation", "1")
}

func TestForfeitedGamesGiveNoPositions(t *testing.T) {
	path, db := pgnFile(t, `[Result "1-0"]
[Termination "time forfeit"]

1. e4 e5 2. Nf3 1-0

[Result "0-1"]

1. d4 d5 0-1
`)
	mustRun(t, "import", path, "--db", db)
	quiet, warning, _ := farsight(t, "dump", "--db", db, "--format", "epd", "--quiet-only")
	all := mustRun(t, "dump", "--db", db, "--format", "epd")
	if strings.Count(quiet, "\n") != 2 || all != quiet || !strings.Contains(warning, "1 forfeited game") {
		t.Errorf("quiet:\n%s%s\nall:\n%s", quiet, warning, all)
	}
}

func TestTuneReadsTheSameLabelsFromEveryBinaryDump(t *testing.T) {
	_, db := pgnFile(t, "")
	mustRun(t, "import", "--db", db, pgnSamples+"scores/one-engine-white-view.pgn", pgnSamples+"scores/tcec-ev.pgn")
	type fit struct {
		Positions int
		StartLoss float64 `json:"start_loss"`
	}
	tune := func(data ...string) fit {
		return runJSON[fit](t, append([]string{"tune", "--from", "material", "--terms", "material", "--blend", "0.5", "--filter=false", "--holdout", "0", "--out", db + ".json"}, data...)...)
	}
	for _, formats := range [][]string{{"pipes", "marlinformat", "bulletformat"}, {"pgn", "viriformat"}} {
		var fits []fit
		for _, format := range formats {
			mustRun(t, "dump", "--db", db, "--format", format, "--out", db+format+".gz")
			fits = append(fits, tune(db+format+".gz"))
		}
		for i, got := range fits {
			if got.Positions < 40 || got.Positions != fits[0].Positions || math.Abs(got.StartLoss-fits[0].StartLoss) > 1e-7 {
				t.Errorf("%s gives %+v, and %s %+v", formats[i], got, formats[0], fits[0])
			}
		}
	}
}
