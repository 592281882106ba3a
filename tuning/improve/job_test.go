package improve

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	return string(testkit.Must(os.ReadFile(filepath.Join(path...))))
}

func write(t *testing.T, text string, path ...string) {
	t.Helper()
	testkit.Check(t, os.WriteFile(filepath.Join(path...), []byte(text), 0o644))
}

// newJob returns a job whose work does not depend on the time. Its labels are a true evaluation's, for White.
func newJob(t *testing.T, engine string, truth func(*board.Position) float64) Job {
	var labels strings.Builder
	for i, p := range testkit.Played(150) {
		if i%3 == 0 && math.Abs(truth(&p)) < 600 && eval.Phase(&p) > 2 {
			fmt.Fprintf(&labels, "%s | %.0f | 0.5\n", p.FEN(), 2*truth(&p))
		}
	}
	j := Job{
		Folder: t.TempDir(), Engine: testkit.Must(player.Parse("uci:" + engine + ",depth=1")), DBPath: filepath.Join(t.TempDir(), "test.db"),
		Time: time.Hour, Positions: 600, Games: 20, Seed: new(uint64(1)), Threads: 1, DryRun: true,
	}
	j.Data.Files, j.Data.View = []string{filepath.Join(t.TempDir(), "labels.txt")}, "white"
	write(t, strings.ReplaceAll(labels.String(), " | 0.5", ""), j.Data.Files[0])
	return j
}

// plantedJob has the example engine's search, with the evaluation of planted.c.
func plantedJob(t *testing.T) Job {
	testkit.Program(t, "make")
	j := newJob(t, "./small", plantedTruth)
	j.Patch, j.Build = []string{"eval.c"}, "make -s CFLAGS=-O0"
	for _, name := range []string{"Makefile", "small.c", "small.h"} {
		write(t, strings.Replace(read(t, "../../examples/small-engine", name), " tables.h", "", 1), j.Folder, name)
	}
	write(t, read(t, "testdata/planted.c"), j.Folder, "eval.c")
	return j
}

// sum adds up what each piece is worth to its side, by its square as that side sees it.
func sum(p *board.Position, worth func(kind board.Kind, s board.Square) float64) (score float64) {
	for s := range board.Square(64) {
		piece := p.At(s)
		if p.Occupied().Has(s) {
			score += float64(piece.Color().Sign()) * worth(piece.Kind(), s.Relative(piece.Color()))
		}
	}
	return score
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

func bishopPairs(p *board.Position) float64 {
	return one(p.Pieces(board.White, board.Bishop).MoreThanOne()) - one(p.Pieces(board.Black, board.Bishop).MoreThanOne())
}

var trueValues = map[board.Kind]float64{board.Pawn: 100, board.Knight: 300, board.Bishop: 300, board.Rook: 500, board.Queen: 900}

// plantedTruth is planted.c with the right weights. Its queens would also like another threshold.
func plantedTruth(p *board.Position) float64 {
	middlegame := float64(eval.Phase(p)) / eval.MaxPhase
	castles, _ := p.CanCastle(board.White)
	return 25*bishopPairs(p) + 12*one(castles) + sum(p, func(kind board.Kind, s board.Square) float64 {
		worth := trueValues[kind]
		switch kind {
		case board.Pawn:
			worth += float64(s.Rank())*(3*middlegame+7*(1-middlegame)) + 12*one(s.File() == 3 || s.File() == 4)
		case board.Knight:
			worth += 4*float64(s.Rank()) - 10
		case board.Rook:
			worth += 30 * one(s.Rank() == 6)
		case board.Queen:
			worth += 16 * one(s.Rank() >= 2)
		case board.King:
			worth += float64((s.File() + 13) * 7 % 11)
		}
		return worth
	})
}

func numberOf(t *testing.T, r *Report, name string) Number {
	t.Helper()
	for _, n := range r.Numbers {
		if n.Name == name {
			return n
		}
	}
	t.Fatalf("no number is named %s", name)
	return Number{}
}

func wantWeights(t *testing.T, r *Report, tolerance float64, weights map[string]float64) {
	t.Helper()
	for name, want := range weights {
		if n := numberOf(t, r, name); n.Role != Weight || math.Abs(n.New-want) > tolerance*want {
			t.Errorf("want a weight of %g: %+v", want, n)
		}
	}
}

func wantFixed(t *testing.T, r *Report, reasons map[string]string) {
	t.Helper()
	for name, want := range reasons {
		if n := numberOf(t, r, name); n.Role != Fixed || n.New != n.Old || !strings.Contains(n.Reason, want) {
			t.Errorf("want it fixed, for %q: %+v", want, n)
		}
	}
}

func TestPlantedWeightsInCAreRecoveredAndStructureIsLeftAlone(t *testing.T) {
	t.Parallel()
	j := plantedJob(t)
	r := testkit.Must(j.Run(t.Context()))
	wantWeights(t, r, 0.3, map[string]float64{"BISHOP_PAIR": 25, "white_seventh": 30, "black_seventh": 30, "centre_pawn": 12, "evaluate: side if kind (tapered).eg": 7})
	wantWeights(t, r, 0.05, map[string]float64{"value[1]": 100, "value[4]": 500, "value[5]": 900})
	wantFixed(t, r, map[string]string{
		"far_rank": "proportion", "ring_width": "proportion", "checksum": "breaks the engine", "white_castling": "one colour", "WORD_BITS": "",
		"TEMPO": "only games", "WHITE_TEMPO": "only games", "BLACK_TEMPO": "only games",
	})
	if white, black := numberOf(t, r, "white_seventh"), numberOf(t, r, "black_seventh"); white.New != black.New {
		t.Errorf("the twins are %g and %g", white.New, black.New)
	}
	if n := numberOf(t, r, "FORGOTTEN"); n.Role != Unused {
		t.Errorf("%+v", n)
	}
	// The table begins at a8, and a knight gains 4 a rank.
	if rise := numberOf(t, r, "knight_squares[19]").New - numberOf(t, r, "knight_squares[59]").New; rise < 12 || rise > 28 {
		t.Errorf("a knight on d6 gets %g more than one on d1, want 20", rise)
	}
	if r.Builds > 45 || len(r.Faults) == 0 || r.Faults[0].Error == nil {
		t.Errorf("%d builds, and faults %+v", r.Builds, r.Faults)
	}
	testkit.Shows(t, r.Print, "BISHOP_PAIR", "too low", "These changed no score: FORGOTTEN")
	if diff := read(t, r.Candidate); !strings.Contains(diff, "-#define BISHOP_PAIR 5\n") || read(t, j.Folder, "eval.c") != read(t, "testdata/planted.c") {
		t.Errorf("the source is touched, or the candidate is\n%s", diff)
	}

	// The author now uses a constant twice as much, and only that is measured again.
	write(t, strings.Replace(read(t, j.Folder, "eval.c"), "score += BISHOP_PAIR *", "score += (BISHOP_PAIR + BISHOP_PAIR + BISHOP_PAIR) *", 1), j.Folder, "eval.c")
	again := testkit.Must(j.Run(t.Context()))
	wantWeights(t, again, 0.3, map[string]float64{"BISHOP_PAIR": 25.0 / 3, "white_seventh": 30})
	if again.Spent.Labelling > 0 || again.Builds > 2*r.Builds/3 {
		t.Errorf("%d builds after %d", again.Builds, r.Builds)
	}
}

func TestPlantedWeightsInPythonAreRecoveredAndStructureIsLeftAlone(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	j := newJob(t, testkit.Program(t, "python3")+" planted.py", func(p *board.Position) float64 {
		return 40*bishopPairs(p) + sum(p, func(kind board.Kind, s board.Square) float64 {
			return trueValues[kind] + 6*float64(s.Rank())*one(kind == board.Pawn) + 16*one(kind == board.Queen && s.Rank() >= 2)
		})
	})
	j.Patch = []string{"planted.py"}
	write(t, read(t, "testdata/planted.py"), j.Folder, "planted.py")
	r := testkit.Must(j.Run(t.Context()))
	wantWeights(t, r, 0.2, map[string]float64{"BISHOP_PAIR": 40, "PAWN_STEP": 6})
	for _, n := range r.Numbers {
		if n.New != n.Old && !strings.HasPrefix(n.Name, "VALUE") && n.Name != "BISHOP_PAIR" && n.Name != "PAWN_STEP" {
			t.Errorf("structure has changed: %+v", n)
		}
	}
}

func TestWhatCannotBeImprovedIsNamed(t *testing.T) {
	t.Parallel()
	edit := func(name, old, fresh string) func(*testing.T, *Job) {
		return func(t *testing.T, j *Job) {
			write(t, strings.Replace(read(t, j.Folder, name), old, fresh, 1), j.Folder, name)
		}
	}
	template := plantedJob(t)
	for message, spoil := range map[string]func(*testing.T, *Job){
		"no weights in small.h: each of the":   func(_ *testing.T, j *Job) { j.Patch, j.Only = []string{"small.h"}, nil },
		"no weights in eval.c: none of the 1 ": func(_ *testing.T, j *Job) { j.Only = []string{"FORGOTTEN"} },
		"the original: the build failed":       func(_ *testing.T, j *Job) { j.Build = "exit 7" },
		"the original: the build does not end": func(_ *testing.T, j *Job) { j.Build, j.Time = "sleep 100", time.Millisecond },
		"the build ignores the patch": func(t *testing.T, j *Job) {
			write(t, read(t, j.Folder, "eval.c"), j.Folder, "copy.c")
			j.Patch[0] = "copy.c"
		},
		"not deterministic":                         edit("eval.c", "(score + tapered", "(rand() / (RAND_MAX / 9) + score + tapered"),
		`ignores "go depth"`:                        edit("small.c", `last = number_after(line, "depth")`, "last = 3"),
		`no number, table or function is named "X"`: func(_ *testing.T, j *Job) { j.Freeze = []string{"X"} },
	} {
		t.Run(message, func(t *testing.T) {
			t.Parallel()
			j := template
			j.Folder, j.DBPath, j.Patch = t.TempDir(), filepath.Join(t.TempDir(), "test.db"), []string{"eval.c"}
			j.Only, j.Positions, j.DryRun = []string{"BISHOP_PAIR"}, 200, false
			testkit.Check(t, os.CopyFS(j.Folder, os.DirFS(template.Folder)))
			spoil(t, &j)
			before := read(t, j.Folder, j.Patch[0])
			if _, err := j.Run(context.Background()); err == nil || !strings.Contains(err.Error(), message) {
				t.Errorf("got %v", err)
			}
			if read(t, j.Folder, j.Patch[0]) != before {
				t.Error("the source is touched")
			}
		})
	}
}

func TestARareFaultSkipsItsPosition(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	j := plantedJob(t)
	j.Only, j.Positions = []string{"centre_pawn"}, 400
	// It dies at every hundredth search of a position that has no moves before it, as those of a game have.
	write(t, strings.Replace(read(t, j.Folder, "small.c"), "clock_t began = clock();",
		"static int asked;\nif (p == game && ++asked == 100) abort();\nclock_t began = clock();", 1), j.Folder, "small.c")
	r := testkit.Must(j.Run(t.Context()))
	if n, fitted := numberOf(t, r, "centre_pawn"), r.History[0].Positions; n.New <= n.Old || fitted < 340 || fitted > 396 {
		t.Errorf("%+v, from %d positions", n, fitted)
	}
}
