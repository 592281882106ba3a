package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/internal/testkit"
)

func TestWritersAtOnceStoreEachGameOnce(t *testing.T) {
	path, games := tempPath(t), sampleGames(100)
	var group sync.WaitGroup
	var added, duplicates [3]int
	for i := range added {
		group.Go(func() { // each as a process of its own would, from the creation of the file on
			db := testkit.Must(Open(t.Context(), path, Create))
			defer db.Close()
			testkit.Must(db.AddRun(t.Context(), SelfplayRun, 1, nil))
			w := db.NewWriter()
			var threads sync.WaitGroup
			for part := range slices.Chunk(games, 25) {
				threads.Go(func() {
					for _, g := range part {
						w.Add(g)
					}
					w.Flush()
				})
			}
			threads.Wait()
			if err := w.Close(); err != nil {
				t.Error(err)
			}
			added[i], duplicates[i] = w.Counts()
		})
	}
	group.Wait()
	indexes := testkit.Must(openAt(t, path, ReadOnly).Indexes(t.Context(), 1, 0))
	if len(indexes) != 100 || indexes[99] != 99 || added[0]+added[1]+added[2] != 100 || duplicates[0] != 100-added[0] {
		t.Errorf("%d games stored; added %v, duplicates %v", len(indexes), added, duplicates)
	}
}

func TestImportingAgainAddsNothing(t *testing.T) {
	db := openWithRun(t)
	var games []data.Game
	for _, vary := range []func(*data.Game){
		func(*data.Game) {},
		func(g *data.Game) { g.Tags[0].Value = "other" },
		func(g *data.Game) { g.White, g.Black = g.White+"P", g.Black[1:] },
		func(g *data.Game) { g.Result = board.Draw },
		func(g *data.Game) { g.Scores = nil },
		func(g *data.Game) { g.Scores, g.Moves = nil, g.Moves[:5] },
	} {
		g := sampleGame(0).Game
		vary(&g)
		games = append(games, g)
	}
	for _, want := range [][2]int{{6, 0}, {0, 6}} {
		run, w := testkit.Must(db.AddRun(t.Context(), ImportRun, 0, nil)), db.NewWriter()
		for _, g := range games {
			check(t, errors.Join(w.Import(run.ID, &g), w.Flush()))
		}
		check(t, w.Close())
		if added, duplicates := w.Counts(); [2]int{added, duplicates} != want {
			t.Errorf("added %d and dropped %d, want %v", added, duplicates, want)
		}
	}
}

func TestOneGameIsCommittedWithinASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // on a fake clock
		db := openWithRun(t)
		w := db.NewWriter()
		defer w.Close()
		check(t, w.Add(sampleGame(0)))
		time.Sleep(time.Second)
		if n := testkit.Must(db.CountGames(t.Context(), Filter{})); n != 1 {
			t.Errorf("%d games are committed", n)
		}
	})
}

func TestCallersWaitWhenTheDiskFallsBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := openWithRun(t)
		stall := testkit.Must(db.write.Conn(t.Context())) // the writer's only connection
		w := db.NewWriter()
		const games, gameBytes = 12, maxQueuedBytes / 4
		go func() {
			g := sampleGame(0)
			g.Tags[0].Value = strings.Repeat("x", gameBytes)
			for g.Index = range games {
				w.Add(g)
			}
		}()
		synctest.Wait()
		if held := w.accepted * gameBytes; held > 2*maxQueuedBytes {
			t.Errorf("the writer holds %d bytes", held)
		}
		stall.Close()
		synctest.Wait()
		check(t, w.Close())
		if added, _ := w.Counts(); added != games {
			t.Errorf("%d of %d games were stored", added, games)
		}
	})
}

func TestWritesGoOnAfterCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	path := tempPath(t)
	db := testkit.Must(Open(ctx, path, Create))
	run, w := testkit.Must(db.AddRun(ctx, TrainRun, 1, nil)), db.NewWriter()
	check(t, w.Add(sampleGame(0)))
	cancel()
	check(t, errors.Join(w.Add(sampleGame(1)), w.Close(), db.SaveState(ctx, run.ID, 7), db.Close()))
	db = openAt(t, path, ReadOnly)
	if games, state := len(readGames(t, db, Filter{})), testkit.Must(db.Run(t.Context(), run.ID)).State; games != 2 || string(state) != "7" {
		t.Errorf("saved %d games and the state %q", games, state)
	}
}
