// Package solver fits a tapered evaluation to labelled rows of counts. It knows
// nothing of chess beyond the shape of the model: see [Row].
package solver

import "slices"

// Vec is a middlegame and an endgame value.
type Vec [2]float64

// The halves of a Vec.
const (
	MG = iota
	EG
)

// The sums of weights that make up a score.
const (
	Linear = iota
	DangerByWhite
	DangerByBlack
	ScaleForWhite
	ScaleForBlack
	parts
)

// Entry says that a weight counts N times.
type Entry struct {
	Index int32
	N     float32
}

// Label is what is known of a row beside its counts.
type Label struct {
	Phase  float32 // the middlegame's share
	Result float32 // or NaN
	Score  float32 // or NaN
	Weight float32
	Group  uint32 // from GroupKey
}

// Row is one position. Its middlegame and endgame scores are Base plus the
// Linear sum plus the danger of each side's attack; one of the Scale sums
// scales the endgame score, and Phase mixes the two.
type Row struct {
	Parts [parts][]Entry
	Base  Vec
	Label
}

// GroupKey spreads group numbers evenly over 32 bits. Steps of the golden ratio
// make any run of numbers hold out almost exactly the share that is asked for.
func GroupKey(group int64) uint32 { return uint32(uint64(group+1) * 0x9E3779B97F4A7C15 >> 32) }

const (
	// BlockRows is the most rows in a block.
	BlockRows = 4096
	// MaxEntries is the most entries in a row.
	MaxEntries = 1 << 14

	tableSize = 1 << 16
	// Rows are padded to a multiple of unroll codes. The first unroll codes
	// stand for nothing, so that padding never waits on a repeated store.
	unroll = 4
)

// sparse holds one of the sums for all rows of a block.
type sparse struct {
	codes   []uint16 // into the block's dictionary
	lengths []uint16 // of each row, in codes
}

// Block is a run of rows. Each distinct entry is stored once, in a dictionary,
// so a pass multiplies once a block and only adds for each row.
type Block struct {
	dictionary []Entry
	parts      [parts]sparse // empty where no row has an entry
	base       [][2]float32  // nil if all are zero
	labels     []Label
}

// smallCounts is how many whole counts around zero are looked up without a map.
const smallCounts = 32

// Builder packs rows into blocks.
type Builder struct {
	open  Block
	small [][smallCounts]uint16
	other map[Entry]uint16
	done  []*Block
}

// NewBuilder returns a builder for a model with the given number of weights.
func NewBuilder(weights int) *Builder {
	return &Builder{
		open:  Block{dictionary: make([]Entry, unroll)},
		small: make([][smallCounts]uint16, weights),
		other: map[Entry]uint16{},
	}
}

// Add appends a labelled row.
func (b *Builder) Add(row *Row) {
	b.reserve(row)
	b.append(row)
}

// Flush returns the blocks made since the last call.
func (b *Builder) Flush() []*Block {
	b.seal()
	done := b.done
	b.done = nil
	return done
}

// reserve begins a new block unless the row fits the open one.
func (b *Builder) reserve(row *Row) {
	entries := len(b.open.dictionary)
	for part := range row.Parts {
		entries += len(row.Parts[part])
	}
	if entries > tableSize || len(b.open.labels) >= BlockRows {
		b.seal()
	}
}

func (b *Builder) append(row *Row) {
	for part := range row.Parts {
		to := &b.open.parts[part]
		codes := to.codes
		for _, entry := range row.Parts[part] {
			slot := b.slot(entry)
			if slot != nil && *slot != 0 {
				codes = append(codes, *slot)
			} else {
				codes = append(codes, b.define(entry, slot))
			}
		}
		for len(codes)%unroll != 0 {
			codes = append(codes, uint16(len(codes)%unroll))
		}
		to.lengths = append(to.lengths, uint16(len(codes)-len(to.codes)))
		to.codes = codes
	}
	b.open.base = append(b.open.base, [2]float32{float32(row.Base[MG]), float32(row.Base[EG])})
	b.open.labels = append(b.open.labels, row.Label)
}

// slot returns where the code of an entry with a small whole count is kept.
func (b *Builder) slot(entry Entry) *uint16 {
	n := int(entry.N)
	if at := uint(n + smallCounts/2); at < smallCounts && float32(n) == entry.N {
		return &b.small[entry.Index][at]
	}
	return nil
}

func (b *Builder) define(entry Entry, slot *uint16) uint16 {
	code := uint16(len(b.open.dictionary))
	if slot != nil {
		*slot = code
	} else if known, ok := b.other[entry]; ok {
		return known
	} else {
		b.other[entry] = code
	}
	b.open.dictionary = append(b.open.dictionary, entry)
	return code
}

// seal copies the open block at its exact size, and keeps the buffers.
func (b *Builder) seal() {
	open := &b.open
	if len(open.labels) == 0 {
		return
	}
	block := &Block{dictionary: slices.Clone(open.dictionary), labels: slices.Clone(open.labels)}
	for part, from := range open.parts {
		if len(from.codes) > 0 {
			block.parts[part] = sparse{slices.Clone(from.codes), slices.Clone(from.lengths)}
		}
		open.parts[part] = sparse{from.codes[:0], from.lengths[:0]}
	}
	if slices.ContainsFunc(open.base, func(base [2]float32) bool { return base != [2]float32{} }) {
		block.base = slices.Clone(open.base)
	}
	open.dictionary, open.labels, open.base = open.dictionary[:unroll], open.labels[:0], open.base[:0]
	clear(b.small)
	clear(b.other)
	b.done = append(b.done, block)
}
