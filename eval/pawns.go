package eval

import "github.com/farsight/farsight/board"

const pawnCacheSize = 1 << 13

// pawnEntry holds all that follows from the pawns alone, and for each king what
// followed from the square on which it stood last. It fills one cache line.
type pawnEntry struct {
	key     uint64
	score   pair
	passed  board.Bitboard // of both sides
	cover   [2]pair        // by the king's side
	danger  [2]pair        // likewise
	coverAt [2]board.Square
	inUse   bool
}

const nowhere board.Square = 64

func (e *pass[M]) pawnStructure(p *board.Position) *pawnEntry {
	entry := &e.pawns[p.PawnHash()%pawnCacheSize]
	if entry.key != p.PawnHash() || !entry.inUse || e.isTraced() {
		*entry = pawnEntry{key: p.PawnHash(), coverAt: [2]board.Square{nowhere, nowhere}, inUse: true}
		entry.score = e.pawnsOf(p, board.White, entry) - e.pawnsOf(p, board.Black, entry)
	}
	return entry
}

// pawnsOf scores c's pawns and notes the passed ones. It finds each kind of
// pawn for the whole board at once.
func (e *pass[M]) pawnsOf(p *board.Position, c board.Color, entry *pawnEntry) pair {
	own, enemy := p.Pieces(c, board.Pawn), p.Pieces(c.Other(), board.Pawn)
	front, rear, enemyFront := ahead(c, own), ahead(c.Other(), own), ahead(c.Other(), enemy)
	defended, abreast := own&beside(forward(c, own)), own&beside(own)
	alone := own &^ beside(own|front|rear)
	stopped := forward(c.Other(), enemy|beside(forward(c.Other(), enemy)))
	behind := own & stopped &^ beside(own|front) &^ alone
	leading := own &^ enemyFront &^ rear
	runners := leading &^ beside(enemyFront)
	entry.passed |= runners

	sum := e.weigh(backward, c, behind.Count()) + e.weigh(exposedPawn, c, ((alone|behind)&^enemyFront).Count())
	for b := own; b != 0; b &= b - 1 {
		sum += e.weigh(psqt.of(board.Pawn).on(c, b.First()), c, 1)
	}
	sum += e.eachByFile(doubled, c, own&rear) + e.eachByFile(isolated, c, alone) + e.eachByFile(passedFile, c, runners)
	sum += e.eachByRank(phalanx, c, abreast) + e.eachByRank(supported, c, defended)
	sum += e.eachByRank(rammed, c, own&forward(c.Other(), enemy)&enemyHalf[c&1])
	sum += e.eachByRank(passed, c, runners) + e.eachByRank(passedConnected, c, runners&(defended|abreast))

	for b := leading &^ runners; b != 0; b &= b - 1 {
		s := b.First()
		beyond := beside(ahead(c, s.Bitboard()))
		if helpers := own & beside(fileOf(s)) &^ beyond; helpers.Count() >= (enemy & beyond).Count() {
			sum += e.weigh(candidate.at(rankOf(c, s)), c, 1)
		}
	}
	return sum
}

func (e *pass[M]) eachByFile(term list, c board.Color, pawns board.Bitboard) (sum pair) {
	for ; pawns != 0; pawns &= pawns - 1 {
		sum += e.weigh(term.at(fromEdge(pawns.First().File())), c, 1)
	}
	return sum
}

func (e *pass[M]) eachByRank(term list, c board.Color, pawns board.Bitboard) (sum pair) {
	for ; pawns != 0; pawns &= pawns - 1 {
		sum += e.weigh(term.at(rankOf(c, pawns.First())), c, 1)
	}
	return sum
}
