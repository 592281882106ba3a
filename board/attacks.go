package board

// These tables are filled once at start-up and only read afterwards.
var (
	bishopPseudoAttacks, rookPseudoAttacks [64]Bitboard
	knightAttacks, kingAttacks             [64]Bitboard
	pawnAttacks                            [2][64]Bitboard
	squaresBetween, lineAlong              [64][64]Bitboard
	distance                               [64][64]uint8
)

// PawnAttacks returns the squares that c's pawn on s attacks.
func PawnAttacks(c Color, s Square) Bitboard { return pawnAttacks[c&1][s&63] }

// KnightAttacks returns the squares that a knight on s attacks.
func KnightAttacks(s Square) Bitboard { return knightAttacks[s&63] }

// KingAttacks returns the squares that a king on s attacks.
func KingAttacks(s Square) Bitboard { return kingAttacks[s&63] }

// Attacks returns the squares that a piece on s attacks.
func Attacks(p Piece, s Square, occupied Bitboard) Bitboard {
	switch p.Kind() {
	case Pawn:
		return PawnAttacks(p.Color(), s)
	case Knight:
		return KnightAttacks(s)
	case Bishop:
		return BishopAttacks(s, occupied)
	case Rook:
		return RookAttacks(s, occupied)
	case Queen:
		return BishopAttacks(s, occupied) | RookAttacks(s, occupied)
	case King:
		return KingAttacks(s)
	}
	return 0
}

// Between returns the squares strictly between a and b, or none if the two
// share no rank, file or diagonal.
func Between(a, b Square) Bitboard { return squaresBetween[a&63][b&63] }

// Line returns the whole rank, file or diagonal through a and b, or no squares
// if they share none.
func Line(a, b Square) Bitboard { return lineAlong[a&63][b&63] }

func init() {
	fillSliders()
	for s := range Square(64) {
		bishopPseudoAttacks[s], rookPseudoAttacks[s] = BishopAttacks(s, 0), RookAttacks(s, 0)
	}
	for a := range Square(64) {
		for b := range Square(64) {
			relate(a, b)
		}
	}
}

// relate records everything that depends only on where b lies as seen from a.
func relate(a, b Square) {
	files := max(a.File()-b.File(), b.File()-a.File())
	ranks := max(a.Rank()-b.Rank(), b.Rank()-a.Rank())
	distance[a][b] = uint8(max(files, ranks))
	switch {
	case files*ranks == 2:
		knightAttacks[a] |= b.Bitboard()
	case distance[a][b] == 1:
		kingAttacks[a] |= b.Bitboard()
	}
	if files == 1 && b.Rank() == a.Rank()+1 {
		pawnAttacks[White][a] |= b.Bitboard()
		pawnAttacks[Black][b] |= a.Bitboard()
	}
	ends := a.Bitboard() | b.Bitboard()
	for _, attacks := range []func(Square, Bitboard) Bitboard{BishopAttacks, RookAttacks} {
		if attacks(a, 0).Has(b) {
			lineAlong[a][b] = attacks(a, 0)&attacks(b, 0) | ends
			squaresBetween[a][b] = attacks(a, ends) & attacks(b, ends)
		}
	}
}
