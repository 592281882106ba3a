package board

// A slider's attacks are looked up line by line ("kindergarten bitboards"). A
// multiplication gathers a line's six inner squares into an index; its ends
// block nothing. The tables take 10 KB and so stay in the processor's first
// cache, which makes the search faster than the single lookup of magic
// bitboards does with its 800 KB.
const (
	gatherFiles Bitboard = FileA << 1         // for a line that crosses the files
	gatherRanks Bitboard = 0x0004081020408000 // for the a-file
	gatherShift          = 64 - 6
)

// These tables are filled once at start-up and only read afterwards.
var (
	// sliderAttacks holds, by index and by the slider's place on its line, the files
	// that it reaches across the board and the squares that it reaches on the a-file.
	sliderAttacks struct{ across, up [64][8]Bitboard }
	// diagonals holds the two that pass through each square.
	diagonals [64]struct{ rising, falling Bitboard }
)

// BishopAttacks returns the squares that a bishop on s attacks, up to and
// including the first occupied one on each ray.
func BishopAttacks(s Square, occupied Bitboard) Bitboard {
	d := diagonals[s&63]
	return sliderAttacks.across[occupied&d.rising*gatherFiles>>gatherShift][s&7]&d.rising |
		sliderAttacks.across[occupied&d.falling*gatherFiles>>gatherShift][s&7]&d.falling
}

// RookAttacks returns the squares that a rook on s attacks, up to and
// including the first occupied one on each ray.
func RookAttacks(s Square, occupied Bitboard) Bitboard {
	file, row := s&7, s&56
	return sliderAttacks.across[occupied>>row>>1&63][file]&Rank1<<row |
		sliderAttacks.up[occupied>>file&FileA*gatherRanks>>gatherShift][row>>3]<<file
}

func fillSliders() {
	for inner := range Bitboard(64) {
		blockers := inner << 1
		for place := range 8 {
			reached := slide(place, blockers)
			sliderAttacks.across[inner][place] = reached * FileA
			sliderAttacks.up[upright(blockers)*gatherRanks>>gatherShift][place] = upright(reached)
		}
	}
	for a := range Square(64) {
		for b := range Square(64) {
			switch files, ranks := b.File()-a.File(), b.Rank()-a.Rank(); files {
			case ranks:
				diagonals[a].rising |= b.Bitboard() &^ a.Bitboard()
			case -ranks:
				diagonals[a].falling |= b.Bitboard()
			}
		}
	}
}

// slide returns the squares of the first rank that a rook on it attacks.
func slide(file int, blockers Bitboard) (reached Bitboard) {
	for _, step := range [...]int{-1, 1} {
		for f := file + step; 0 <= f && f < 8; f += step {
			reached |= 1 << f
			if blockers.Has(Square(f)) {
				break
			}
		}
	}
	return reached
}

// upright turns squares of the first rank into those of the a-file.
func upright(row Bitboard) (column Bitboard) {
	for ; row != 0; row &= row - 1 {
		column |= 1 << (8 * row.First())
	}
	return column
}
