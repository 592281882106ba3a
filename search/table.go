package search

import (
	"math"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// A bound says how a stored score relates to the true one.
type bound uint8

const (
	noBound    bound = 0 // the entry holds only the evaluation
	upperBound bound = 1
	lowerBound bound = 2
	exact            = upperBound | lowerBound
)

func boundOf(value, alpha, beta score) bound {
	return bound(one(value < beta))*upperBound | bound(one(value > alpha))*lowerBound
}

// An entry is what the table knows of a position, in one word so that threads
// can share it without a lock: 16 bits each of the hash, the move and the score,
// then 7 of depth, 2 of bound, 1 for a PV node, 5 of age and 1 that is always
// set. The zero entry knows nothing.
type entry uint64

const (
	moveShift  = 16
	scoreShift = 32
	depthShift = 48
	boundShift = 55
	pvShift    = 57
	ageShift   = 58
	inUse      = 1 << 63

	maxEntryDepth = 127
	ages          = 32
)

func (e entry) move() board.Move { return board.Move(e >> moveShift) }
func (e entry) depth() int       { return int(e >> depthShift & maxEntryDepth) }
func (e entry) bound() bound     { return bound(e>>boundShift) & exact }
func (e entry) wasPV() bool      { return e>>pvShift&1 != 0 }

// score returns the stored score. A mate is stored as its distance from the
// position, and returned as its distance from the root.
func (e entry) score(ply int) score { return shiftMate(score(int16(e>>scoreShift)), -ply) }

func shiftMate(s score, plies int) score {
	switch {
	case isWin(s):
		return s + score(plies)
	case isLoss(s):
		return s - score(plies)
	}
	return s
}

// allowsCutoff reports whether the entry's score, value, decides a search in a window.
func (e entry) allowsCutoff(value, alpha, beta score) bool {
	b := e.bound()
	return b == exact || b == lowerBound && value >= beta || b == upperBound && value <= alpha
}

// A bucket holds the entries that a position may use, in half a cache line.
type bucket struct {
	entries [3]atomic.Uint64
	// evals holds each entry's evaluation in evalBits. Racing threads may pair
	// one with the wrong entry, which costs no more than a hash collision.
	evals atomic.Uint64
}

const (
	bucketBytes = 32
	// agePenalty is how many plies of depth an entry loses with each search.
	agePenalty = 4
	// keepDeeperBy is how much deeper an entry must be to outlast a newer bound.
	keepDeeperBy = 4
	// usedWorth makes any entry, however old, worth more than an empty place.
	usedWorth = 2 * maxEntryDepth
	evalBits  = 16
)

// transpositionTable is the transposition table (TT).
type transpositionTable struct {
	buckets []bucket
	age     uint8
}

func newTranspositionTable(megabytes int) transpositionTable {
	return transpositionTable{buckets: allocateTable[bucket](megabytes << 20 / bucketBytes)}
}

func (t *transpositionTable) clear() {
	clear(t.buckets)
	t.age = 0
}

func (t *transpositionTable) bucketOf(hash uint64) *bucket {
	index, _ := bits.Mul64(hash, uint64(len(t.buckets)))
	return &t.buckets[index]
}

// prefetchAfter starts the bucket of the position after a move on its way into the processor's cache.
func (t *transpositionTable) prefetchAfter(p *board.Position, m board.Move) {
	prefetch(unsafe.Pointer(t.bucketOf(p.LikelyHashAfter(m))))
}

// probe returns a position's entry and evaluation, or zero and eval.NoScore.
func (t *transpositionTable) probe(hash uint64) (entry, score) {
	b := t.bucketOf(hash)
	for i := range b.entries {
		if e := entry(b.entries[i].Load()); uint16(e) == uint16(hash) && e != 0 {
			return e, score(int16(b.evals.Load() >> (evalBits * i)))
		}
	}
	return 0, eval.NoScore
}

// store replaces the position's own entry, or else the shallowest and oldest.
func (t *transpositionTable) store(f *frame, m board.Move, value score, depth int, kind bound, isPV bool) {
	hash := f.position.Hash()
	b := t.bucketOf(hash)
	replace, least := 0, math.MaxInt
	for i := range b.entries {
		old := entry(b.entries[i].Load())
		worth := old.depth() - agePenalty*int((t.age-uint8(old>>ageShift))%ages) + usedWorth*one(old != 0)
		if uint16(old) == uint16(hash) && old != 0 {
			if kind != exact && worth >= depth+keepDeeperBy+usedWorth {
				return
			}
			if m == board.NoMove {
				m = old.move()
			}
			replace = i
			break
		}
		if worth < least {
			replace, least = i, worth
		}
	}
	b.entries[replace].Store(inUse | uint64(uint16(hash)) | uint64(m)<<moveShift |
		uint64(uint16(shiftMate(value, f.ply)))<<scoreShift | uint64(min(depth, maxEntryDepth))<<depthShift |
		uint64(kind)<<boundShift | uint64(one(isPV))<<pvShift | uint64(t.age%ages)<<ageShift)
	shift := uint(evalBits*replace) % 64
	if old := b.evals.Load(); uint16(old>>shift) != uint16(f.rawEval) {
		b.evals.Store(old&^(math.MaxUint16<<shift) | uint64(uint16(f.rawEval))<<shift)
	}
}

// probe and store go to the table unless it is turned off.

func (w *worker) probe(f *frame) (entry, score) {
	if !w.uses(Table) {
		return 0, eval.NoScore
	}
	return w.tt.probe(f.position.Hash())
}

func (w *worker) store(f *frame, m board.Move, value score, depth int, kind bound, isPV bool) {
	if w.uses(Table) {
		w.tt.store(f, m, value, depth, kind, isPV)
	}
}
