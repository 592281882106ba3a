//go:build unix

package main

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/train"
)

const fewKills = 2

var killsWanted = flag.Int("kills", fewKills, "how many times to kill each of train, import, horizon scan, spsa and tournament")

// A victim is a job that the same command resumes.
type victim struct {
	args      []string
	rows      string // the query for what it commits
	newFolder func() string
}

// TestKills is short unless it is given -kills, as by make soak.
func TestKills(t *testing.T) {
	t.Parallel()
	size := *killsWanted // longer jobs, so that more kills fall between commits
	source := folderWithGames(t, size)
	victims := map[string]victim{
		"train": {
			args: []string{"train", "--generations", "2", "--games", strconv.Itoa(5 * size), "--nodes", "30", "--seed", "1", "--threads", "1"},
			rows: gameRows + ` UNION ALL SELECT generation || (SELECT hash FROM weights WHERE id = g.weights) FROM generations g`, newFolder: t.TempDir,
		},
		"import": {args: []string{"import", copiedGames(t, source, 300)}, rows: gameRows, newFolder: t.TempDir},
		"tournament": {
			args: []string{"tournament", "default,nodes=30", "default,nodes=60", "material,nodes=60", "--games", strconv.Itoa(2 * size * (1 + size/5)),
				"--seed", "1", "--threads", "1", "--db", "farsight.db", "--pgn", "games.pgn"},
			rows: gameRows, newFolder: t.TempDir,
		},
		"spsa": {
			args: []string{"spsa", "default", "--only", "razor_*", "--games", strconv.Itoa(12 * size), "--proof-games", "0", "--nodes", "30", "--seed", "1", "--threads", "1"},
			rows: `SELECT step || ' ' || lead FROM spsa_steps UNION ALL SELECT round || name || value FROM spsa_course`, newFolder: t.TempDir,
		},
		"scan": {
			args: quickScan(), rows: gameRows + ` UNION ALL SELECT identity FROM findings UNION ALL SELECT game FROM scanned_games`,
			newFolder: func() string {
				folder := t.TempDir()
				mustWork(t, os.CopyFS(folder, os.DirFS(source)))
				return folder
			},
		},
	}
	if size == fewKills {
		delete(victims, "train") // it has a short test of its own
	}
	for name, v := range victims {
		t.Run(name, func(t *testing.T) { v.suffer(t, *killsWanted) })
	}
}

// suffer kills the job at random moments. Whenever it gets to its end, it must
// have stored what an undisturbed run does, and it then begins afresh.
func (v victim) suffer(t *testing.T, kills int) {
	calm, began := v.newFolder(), time.Now()
	launch(t, calm, v.args...).succeeds()
	whole, want := time.Since(began), committed(calm, v.rows)

	folder, random, afterCommit := v.newFolder(), rand.New(rand.NewPCG(1, 1)), 0
	var stored []string
	for left := kills; left > 0; {
		before, p := len(committed(folder, v.rows)), launch(t, folder, v.args...)
		time.Sleep(time.Duration(0.7 * random.Float64() * float64(whole)))
		seen := committed(folder, v.rows)
		killed := p.kill()
		stored = soundRows(t, folder, v.rows, append(seen, stored...))
		switch {
		case !killed && !p.ProcessState.Success():
			t.Fatalf("it failed after a kill: %s", &p.stderr)
		case !killed || hasFinishedTuning(folder):
			wantSameRows(t, stored, want)
			folder, stored = v.newFolder(), nil
		default:
			left--
			if len(stored) > before {
				afterCommit++
			}
		}
	}
	launch(t, folder, v.args...).succeeds()
	wantSameRows(t, soundRows(t, folder, v.rows, stored), want)
	t.Logf("%d kills, of which %d came after new commits; %d rows", kills, afterCommit, len(want))
}

// hasFinishedTuning reports whether the same command would begin a new run.
func hasFinishedTuning(folder string) bool {
	return len(committed(folder, `SELECT id FROM runs WHERE kind IN ('train', 'spsa') AND finished IS NOT NULL`)) > 0
}

func TestTrainLearnsAndSurvivesBeingKilled(t *testing.T) {
	calm, rough := t.TempDir(), t.TempDir()
	began := time.Now()
	want := runJSON[train.Summary](t, trainArgs(calm, "--seed", "4")...)
	whole := time.Since(began)
	played := runJSON[match.Summary](t, "match", want.Out+",hash=1", "material,hash=1", "--nodes", "30", "--games", "100", "--openings", "frc", "--seed", "1")
	if want.Generations != 2 || want.Games != 120 || played.EloLow <= 0 {
		t.Fatalf("%+v, %+v", want, played)
	}

	// The first process chooses the seed; the others must find it in the database.
	db, random := filepath.Join(rough, "t.db"), rand.New(rand.NewPCG(1, 1))
	var committed []string
	for kill := range 4 {
		args := trainArgs(rough)
		if len(committed) == 0 {
			args = trainArgs(rough, "--seed", "4")
		}
		child := launch(t, rough, args...)
		time.Sleep(time.Duration((0.05 + 0.2*random.Float64()) * float64(whole)))
		seen := storedGames(t, db)
		child.kill()
		committed = storedGames(t, db)
		for _, game := range seen {
			if !slices.Contains(committed, game) {
				t.Fatalf("kill %d lost a committed game", kill)
			}
		}
		if len(committed) == want.Games {
			break // any further process might finish the run
		}
	}
	if _, err := os.Stat(filepath.Join(rough, "w.json")); err != nil {
		mustRun(t, trainArgs(rough, "--seed", "4", "--threads", "1")...)
	}

	if !slices.Equal(storedGames(t, db), storedGames(t, filepath.Join(calm, "t.db"))) {
		t.Error("the killed run stored other games than the calm one")
	}
	first, _ := eval.Load(filepath.Join(calm, "w.json"))
	second, err := eval.Load(filepath.Join(rough, "w.json"))
	if err != nil || first.Hash() != second.Hash() {
		t.Errorf("the killed run learned other weights: %v", err)
	}
}
