package pgn

import (
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

const (
	bookWord     = "book"
	unknownDepth = -1
	// longestMate is the most plies that an eval.Score can count.
	longestMate = int(eval.Mate-eval.MaxCentipawns) - 1
	// chessBaseMate is the score of a mate on the board in ChessBase's "[%eval]".
	// In its profile that number is no score, and a mate is profileMate.
	chessBaseMate                = 32767
	profileMate, profileLongMate = 30000, 29000
	// shortestRun is how many scores close together bear out a weak form.
	shortestRun = 3
)

// mateUnit is what the number of a mate score counts.
type mateUnit uint8

const (
	pliesBefore mateUnit = iota // plies, from the position before the move
	pliesAfter                  // plies, from the position after the move
	movesBefore                 // the winner's moves, from the position before the move
	movesAfter                  // the winner's moves, from the position after the move
)

// rawScore is a score as a comment gives it.
type rawScore struct {
	dialect        *dialect
	ply            int
	size           int // centipawns, or the distance of a mate
	depth          int
	negative, mate bool
	weak           bool // its form also occurs in prose
}

func (s *rawScore) sign() int {
	if s.negative {
		return -1
	}
	return 1
}

// noteComment takes from a comment what it says about the last move, or about all.
func (d *draft) noteComment(text string) {
	if d.err != nil {
		return
	}
	if _, list, found := strings.Cut(text, "[%evp"); found {
		d.profile = readProfile(list)
	}
	ply := len(d.game.Moves) - 1
	if ply < 0 {
		return
	}
	text = strings.TrimSpace(text)
	d.lastComment = text
	if word, _ := firstWord(text); d.game.Opening == ply && strings.EqualFold(word, bookWord) {
		d.game.Opening++
	}
	last := len(d.scores) - 1
	var before *dialect
	if last >= 0 {
		before = d.scores[last].dialect
	}
	score, found := readScore(text, before)
	score.ply = ply
	switch {
	case !found:
	case last < 0 || d.scores[last].ply != ply:
		d.scores = append(d.scores, score)
	case score.dialect.view == alwaysWhite && before.view != alwaysWhite, d.scores[last].weak && !score.weak:
		d.scores[last] = score
	}
}

// readProfile reads what follows "[%evp": the first and the last ply, and then
// White's centipawns after each. Ply 0 is the start.
func readProfile(text string) (scores []rawScore) {
	text, _, _ = strings.Cut(text, "]")
	var numbers []int
	for field := range strings.SplitSeq(strings.Join(strings.Fields(text), ""), ",") {
		n, err := strconv.ParseInt(field, 10, 16)
		if err != nil {
			return nil
		}
		numbers = append(numbers, int(n))
	}
	const bounds = 2
	for i := bounds; i < len(numbers); i++ {
		n := numbers[i]
		s := rawScore{dialect: profile, ply: numbers[0] + i - bounds - 1, size: max(n, -n), negative: n < 0, depth: unknownDepth}
		if s.ply < 0 || s.size > profileMate {
			continue
		}
		if s.size > profileLongMate {
			s.size, s.mate = profileMate-s.size, true
		}
		scores = append(scores, s)
	}
	return scores
}

// settleScores leaves one score at most for each move, in order, and only those
// that a search stands behind.
func (d *draft) settleScores() {
	d.scores = withoutProse(d.scores, len(d.game.Moves))
	d.dropUnsearched()
	if d.profile != nil {
		d.scores = append(d.scores, slices.DeleteFunc(d.profile, func(s rawScore) bool { return s.ply >= len(d.game.Moves) })...)
		slices.SortStableFunc(d.scores, func(a, b rawScore) int { return a.ply - b.ply })
		d.scores = slices.CompactFunc(d.scores, func(a, b rawScore) bool { return a.ply == b.ply })
	}
}

// withoutProse drops the scores of a weak form that are in no run. An engine
// comments on each of its moves, and a person does not.
func withoutProse(scores []rawScore, plies int) []rawScore {
	const ownMoves = 2 // plies apart
	kept := scores[:0]
	for len(scores) > 0 {
		n := 1
		for n < len(scores) && scores[n].ply-scores[n-1].ply <= ownMoves {
			n++
		}
		for _, s := range scores[:n] {
			if !s.weak || n >= min(shortestRun, plies) {
				kept = append(kept, s)
			}
		}
		scores = scores[n:]
	}
	return kept
}

// dropUnsearched drops the zeros at depth 0 or 1 that programs write for book
// moves and forced ones, unless the whole game was played at depth 1. Those at
// the start are the opening.
func (d *draft) dropUnsearched() {
	idle := func(s rawScore) bool { return s.size == 0 && !s.mate && (s.depth == 0 || s.depth == 1) }
	if !slices.ContainsFunc(d.scores, func(s rawScore) bool { return s.depth > 1 }) &&
		slices.ContainsFunc(d.scores, func(s rawScore) bool { return s.depth == 1 && !idle(s) }) {
		return
	}
	if d.game.Opening == 0 {
		for _, s := range d.scores {
			if s.ply != d.game.Opening || !idle(s) || s.dialect.mates == movesAfter { // analysis skips what it likes
				break
			}
			d.game.Opening++
		}
	}
	d.scores = slices.DeleteFunc(d.scores, idle)
}

// value returns the score for White of the position before the move.
func (s *rawScore) value(mover board.Color, forWhite bool) eval.Score {
	sign, unit := s.sign(), s.dialect.mates
	if !forWhite {
		sign *= mover.Sign()
	}
	if !s.mate {
		return eval.Score(sign * min(s.size, int(eval.MaxCentipawns)))
	}
	if unit == movesAfter && s.size == 0 {
		sign = mover.Sign() // the move itself mates
	}
	moverWins := 0
	if sign == mover.Sign() {
		moverWins = 1
	}
	plies := min(s.size, longestMate)
	switch {
	case unit == movesAfter:
		plies = 2*plies + moverWins
	case unit == pliesAfter:
		plies += 1 + (plies+1+moverWins)%2
	case unit == movesBefore, plies%2 != moverWins: // a count of plies is odd just if the mover wins
		plies = 2*plies - moverWins
	}
	plies = max(2-moverWins, min(plies, longestMate-1+moverWins))
	return eval.Score(sign) * (eval.Mate - eval.Score(plies))
}

func moverAt(start *board.Position, ply int) board.Color {
	if ply%2 == 1 {
		return start.Turn().Other()
	}
	return start.Turn()
}

// evalCommand writes a score for White as "[%eval]" has it: of the position after
// the move.
func evalCommand(score eval.Score) string {
	if !score.IsMate() {
		return "[%eval " + strconv.FormatFloat(float64(score)/100, 'f', 2, 64) + "]"
	}
	moves := int(eval.Mate-max(score, -score)) / 2
	if score < 0 {
		moves = -moves
	}
	return "[%eval #" + strconv.Itoa(moves) + "]"
}
