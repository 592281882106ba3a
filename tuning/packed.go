package tuning

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/tuning/internal/solver"
)

// A packedPosition is what an evaluation can see of a position, and its label, in 32 bytes.
// Traced, it would take about 500.
type packedPosition struct {
	occupied      board.Bitboard
	pieces        [2]uint64 // a code for each occupied square, from a1 upward
	result, score float32
}

const (
	codeBits, codesAWord = 4, 16
	// A piece is its own code. The two kinds that no piece has stand for these.
	castlingRook, movingKing = board.NoKind, board.King + 1
)

// A packedRun says what some neighbouring positions share.
type packedRun struct {
	length int32
	group  uint32
	weight float32
}

// A packedBatch is the positions of a batch.
type packedBatch struct {
	positions []packedPosition
	runs      []packedRun
}

func pack(positions []board.Position, labels []solver.Label) packedBatch {
	b := packedBatch{positions: make([]packedPosition, len(positions))}
	for i, label := range labels {
		b.positions[i].set(&positions[i], label)
		if i == 0 || label.Group != labels[i-1].Group || label.Weight != labels[i-1].Weight {
			b.runs = append(b.runs, packedRun{group: label.Group, weight: label.Weight})
		}
		b.runs[len(b.runs)-1].length++
	}
	return b
}

func (to *packedPosition) set(p *board.Position, label solver.Label) {
	to.occupied, to.result, to.score = p.Occupied(), label.Result, label.Score
	rest := to.occupied
	for half := range to.pieces {
		var codes uint64
		for shift := 0; shift < 64 && rest != 0; shift, rest = shift+codeBits, rest&(rest-1) {
			codes |= uint64(p.At(rest.First())) << shift
		}
		to.pieces[half] = codes
	}
	replace := func(square board.Square, kind board.Kind) {
		i := (to.occupied & (square.Bitboard() - 1)).Count()
		to.pieces[i/codesAWord] ^= uint64(p.At(square).Kind()^kind) << (i % codesAWord * codeBits)
	}
	replace(p.King(p.Turn()), movingKing)
	for b := p.CastlingRooks(); b != 0; b &= b - 1 {
		replace(b.First(), castlingRook)
	}
}

func (from *packedPosition) into(p *board.Position) error {
	s := board.Setup{Occupied: from.occupied}
	for i, b := uint(0), from.occupied; b != 0; i, b = i+1, b&(b-1) {
		code := board.Piece(from.pieces[i/codesAWord] >> (i % codesAWord * codeBits))
		color, kind := code.Color(), code.Kind()
		switch kind {
		case castlingRook:
			kind, s.CastlingRooks = board.Rook, s.CastlingRooks|b.First().Bitboard()
		case movingKing:
			kind, s.Turn = board.King, color
		}
		s.Pieces[i] = board.NewPiece(color, kind)
	}
	return s.Into(p)
}

// packedArchive is the positions of a large set, which are traced again for each pass.
type packedArchive struct {
	set     *Set
	batches []*packedBatch
	tracers []*rowTracer // by thread
}

func (a *packedArchive) Chunks() int { return len(a.batches) }

func (a *packedArchive) Read(worker, chunk int, keep func(*solver.Label) bool, to *solver.Builder) error {
	if a.tracers[worker] == nil {
		a.tracers[worker] = a.set.newTracer()
	}
	var p board.Position
	var label solver.Label
	rest := a.batches[chunk].positions
	for _, run := range a.batches[chunk].runs {
		for i := range rest[:run.length] {
			label = solver.Label{Result: rest[i].result, Score: rest[i].score, Weight: run.weight, Group: run.group}
			if !keep(&label) {
				continue
			}
			if err := rest[i].into(&p); err != nil {
				return err
			}
			to.Add(a.tracers[worker].row(&p, label))
		}
		rest = rest[run.length:]
	}
	return nil
}
