package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
)

const (
	commitInterval = 500 * time.Millisecond
	eagerBytes     = 256 << 10 // so many waiting bytes start a commit early
	maxQueuedBytes = 4 << 20   // so many make callers wait
)

// Writer stores games in batches. It commits in the background at least once a
// second, and is safe for many goroutines. Games are checked and packed in the
// caller's goroutine, which waits if the disk falls behind.
//
// Once a commit has failed, every call returns its error. A Writer takes no
// context: whatever it accepted is committed by Close.
type Writer struct {
	db    *DB
	names nameIDs
	wake  chan struct{}
	done  chan struct{}

	mutex             sync.Mutex
	changed           sync.Cond // the queue was taken, or a commit ended
	queue             []*packedGame
	queuedBytes       int
	accepted          int
	added, duplicates int
	corrected         int // among the duplicates
	closed            bool
	err               error
}

// NewWriter starts a writer, which the caller must close.
func (db *DB) NewWriter() *Writer {
	w := &Writer{db: db, names: newNameIDs(), wake: make(chan struct{}, 1), done: make(chan struct{})}
	w.changed.L = &w.mutex
	prepareECO()
	go w.commitUntilClosed()
	return w
}

// Add queues a game that was played. It is a duplicate, and dropped, if a game
// of the same Run, Generation and Index is stored. ID, ECO and OpeningName are
// ignored. The caller may reuse the game afterwards.
func (w *Writer) Add(g *Game) error { return w.add(g, false) }

// AddNew is [Writer.Add], and also drops the game if any run has played one with the same start and moves.
func (w *Writer) AddNew(g *Game) error { return w.add(g, true) }

func (w *Writer) add(g *Game, onlyIfNew bool) error {
	row, err := pack(&g.Game)
	if err != nil {
		return fmt.Errorf("cannot store game %d of generation %d: %w", g.Index, g.Generation, err)
	}
	row.run, row.generation, row.number, row.onlyIfNew = g.Run, g.Generation, g.Index, onlyIfNew
	white, black := cmp.Or(g.WhiteWeights, g.Weights), cmp.Or(g.BlackWeights, g.Weights)
	if white == black {
		row.weights = white
	} else {
		row.whiteWeights, row.blackWeights = white, black
	}
	return w.enqueue(row)
}

// Import queues a game from a file as the next of a run. It is a duplicate, and
// dropped, if any run has imported one with the same players, start, moves,
// scores, result and tags. The caller may reuse the game afterwards.
func (w *Writer) Import(run int64, g *data.Game) error { return w.ImportInView(run, g, nil, false) }

// ImportInView is [Writer.Import] for a game whose file could be read in another point of view,
// with other scores. If it is stored with those, it is a duplicate too. A view that is
// certain then replaces the stored one, and the game counts in [Writer.Corrected].
func (w *Writer) ImportInView(run int64, g *data.Game, other []eval.Score, certain bool) error {
	row, err := pack(g)
	if err != nil {
		return fmt.Errorf("cannot store the game: %w", err)
	}
	row.run, row.digest = run, row.contentDigest(row.scores)
	if other != nil {
		row.otherDigest, row.corrects = row.contentDigest(packWords(other)), certain
	}
	return w.enqueue(row)
}

func (w *Writer) enqueue(row *packedGame) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for w.queuedBytes >= maxQueuedBytes && w.err == nil {
		w.changed.Wait()
	}
	switch {
	case w.err != nil:
		return w.err
	case w.closed:
		return w.db.explain(errors.New("the writer is closed"))
	}
	w.queue = append(w.queue, row)
	w.accepted++
	w.queuedBytes += row.size()
	if w.queuedBytes >= eagerBytes {
		w.commitSoon()
	}
	return nil
}

func (w *Writer) commitSoon() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Flush returns once all games given so far are on the disk.
func (w *Writer) Flush() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.commitSoon()
	for target := w.accepted; w.added+w.duplicates < target && w.err == nil; {
		w.changed.Wait()
	}
	return w.err
}

// Close flushes the writer and stops it. It may be called again.
func (w *Writer) Close() error {
	w.mutex.Lock()
	w.closed = true
	w.mutex.Unlock()
	w.commitSoon()
	<-w.done
	return w.Flush()
}

// Counts returns how many games have been committed, and how many were dropped
// as duplicates. Games still in the queue are in neither.
func (w *Writer) Counts() (added, duplicates int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.added, w.duplicates
}

// Corrected returns how many of the duplicates have changed the stored game's scores or ending.
func (w *Writer) Corrected() int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.corrected
}

func (w *Writer) commitUntilClosed() {
	defer close(w.done)
	ticker := time.NewTicker(commitInterval)
	defer ticker.Stop()
	for more := true; more; {
		select {
		case <-ticker.C:
		case <-w.wake:
		}
		more = w.commitQueue()
	}
}

// commitQueue commits all that waits, and reports whether more can come.
func (w *Writer) commitQueue() bool {
	w.mutex.Lock()
	batch, closed := w.queue, w.closed
	w.queue, w.queuedBytes = nil, 0
	w.changed.Broadcast()
	w.mutex.Unlock()
	if len(batch) == 0 {
		return !closed
	}

	added, corrected, err := w.db.insertGames(context.Background(), batch, w.names)

	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.err = err
	if err == nil {
		w.added += added
		w.corrected += corrected
		w.duplicates += len(batch) - added
	}
	w.changed.Broadcast()
	return err == nil && !closed
}
