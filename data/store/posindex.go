package store

import "slices"

const (
	// blockGames is the most games that a block holds.
	blockGames = 1 << gameBits

	gameBits   = 12
	bucketBits = 14
	buckets    = 1 << bucketBits
	keptBits   = (buckets-1)<<(64-bucketBits) | (1<<32-1)&^gameMask
	gameMask   = blockGames - 1
)

// indexBlock tells which of up to blockGames games pass through a position. It does not change once built.
//
// It keeps 34 bits of each position's hash: 14 choose a bucket, and 20 share a
// word with the game's number. So it takes four bytes a position, and names a
// wrong game once in 2^34 positions compared. The games that it names all have the
// same position, unless [indexBlock.IsMixed] says otherwise, so one replay checks them all.
type indexBlock struct {
	Games   int
	starts  [buckets + 1]uint32
	entries []uint32 // by bucket, and within it by game
	mixed   []uint64 // the kept bits that several positions of the block share
}

// indexBuilder collects the positions of a block's games. The zero value is ready.
type indexBuilder struct {
	games int
	keys  []uint64 // hashes, with the game's number in the lowest bits
}

// Add adds a position to the current game.
func (b *indexBuilder) Add(hash uint64) { b.keys = append(b.keys, hash&^gameMask|uint64(b.games)) }

// EndGame moves on to the next game.
func (b *indexBuilder) EndGame() { b.games++ }

// Build returns the block, and empties the builder for the next one.
func (b *indexBuilder) Build() *indexBlock {
	block := &indexBlock{Games: b.games, entries: make([]uint32, len(b.keys))}
	for _, key := range b.keys {
		block.starts[bucket(key)+1]++
	}
	for i := range buckets {
		block.starts[i+1] += block.starts[i]
	}
	next, sorted := block.starts, make([]uint64, len(b.keys))
	for _, key := range b.keys {
		sorted[next[bucket(key)]] = key
		next[bucket(key)]++
	}
	latest := make([]uint64, 1<<(32-gameBits)) // the hash that last had each value of an entry's bits
	for i, key := range sorted {
		block.entries[i] = uint32(key)
		hash, before := key&^gameMask, &latest[uint32(key)>>gameBits]
		if *before != hash && *before&keptBits == hash&keptBits && !block.IsMixed(hash) {
			block.mixed = append(block.mixed, hash&keptBits)
		}
		*before = hash
	}
	b.games, b.keys = 0, b.keys[:0]
	return block
}

func bucket(hash uint64) uint64 { return hash >> (64 - bucketBits) }

// Mark sets found[n] for each game n that has the position.
func (b *indexBlock) Mark(hash uint64, found []bool) {
	for _, entry := range b.entries[b.starts[bucket(hash)]:b.starts[bucket(hash)+1]] {
		if (entry^uint32(hash))&^gameMask == 0 {
			found[entry&gameMask] = true
		}
	}
}

// IsMixed reports whether the games that Mark names for a hash may have different positions.
func (b *indexBlock) IsMixed(hash uint64) bool { return slices.Contains(b.mixed, hash&keptBits) }
