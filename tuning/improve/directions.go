package improve

import (
	"cmp"
	"math"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/tuning/internal/solver"
)

// How far hand-set numbers are expected to be from the best ones, in centipawns.
const (
	// A weight may be off by a share of its size, and by an amount however small it is.
	relativeSpread, absoluteSpread = 0.4, 10
	// heldSpread is the share for one that is held back.
	heldSpread = 0.12
	// A square may be off by squareSpread, but by much the same as its neighbours, its twin on the
	// other wing and its twin in the other phase.
	squareSpread, neighbourSpread, wingSpread, phaseSpread = 120, 18, 14, 70
)

// A direction is a way to move some numbers together, with what that does to the scores.
// The fit moves along it in whole ticks.
type direction struct {
	name  string // of its table, or of its number
	moves []move // for one tick
	// spread is how many ticks it is expected to be off.
	spread float64

	// change is what was measured, of which one tick does a share. A square table has none.
	change       []int16
	share        float32
	halves, half int
}

// A model holds all that the experiment has found out.
type model struct {
	directions []direction
	// bySquare lists the directions that count for a placement, with their worth in the middlegame and the endgame.
	bySquare [2][subjects][squares][]squareCount
	springs  []solver.Penalty
	// size is for how many samples the slopes of all directions are known.
	size int
}

type squareCount struct {
	direction int32
	worth     [2]float32
}

// isSound reports whether a probe, and each that it is a part of, moves scores as a weight does.
func (p *probe) isSound() bool {
	if p.measurement == nil || p.parent != nil && !p.parent.isSound() {
		return false
	}
	if p.isCoarse { // its parts are checked in its place
		return p.Broke == ""
	}
	return !slices.ContainsFunc(p.Checks[:len(p.moves)], func(v verdict) bool { return v != proportional })
}

// model ties the probes that must move together, and turns all into directions.
func (e *experiment) model() *model {
	m := &model{size: e.size}
	held := e.heldBack()
	var lopsided []*probe
	for _, p := range e.measured {
		switch {
		case !p.isSound() || p.isCoarse || e.scalesAll(p) || e.isTempo(p):
		case p.Flipped != nil:
			lopsided = append(lopsided, p)
		default:
			e.addProbe(m, p.moves, p.Change, held[p])
		}
	}
	for len(lopsided) > 0 {
		p := lopsided[0]
		lopsided = lopsided[1:]
		at, sign := twinOf(p, lopsided)
		if at < 0 {
			continue
		}
		twin := lopsided[at]
		lopsided = slices.Delete(lopsided, at, at+1)
		moves, change := make([][]move, len(p.moves)), make([]int16, min(len(p.Change), len(twin.Change)))
		for half := range moves {
			moves[half] = append(scaled(p.moves[half], 1), scaled(twin.moves[half], sign)...)
		}
		for i := range change {
			change[i] = p.Change[i] + int16(sign)*twin.Change[i]
		}
		e.addProbe(m, moves, change, held[p])
	}
	e.addSquares(m)
	return m
}

// scalesAll reports whether one number multiplies the whole score, as a count of phases or a unit does.
func (e *experiment) scalesAll(p *probe) bool {
	return len(p.all()) == 1 && areAlike(p.Change, difference(e.base, make(scores, len(e.base))))
}

// isTempo reports whether a probe is a bonus for having the move. A search compares scores of either mover, so the
// bonus decides what it prunes and where it stands pat, and quiet positions do not tell what suits that.
func (e *experiment) isTempo(p *probe) bool {
	const oneSided, leastShare = 0.95, 1.0 / 3 // one that is written for each colour moves half of the scores
	forMover := 0.0
	for i, change := range p.Change {
		forMover += float64(cmp.Compare(change, 0)) * e.turn(i)
	}
	return float64(p.moved()) > leastShare*float64(len(p.Change)) && math.Abs(forMover) > oneSided*float64(p.moved())
}

// areAlike reports whether two changes are nearly in proportion.
func areAlike(a, b []int16) bool {
	const correlation = 0.85
	var ab, aa, bb float64
	for i := range min(len(a), len(b)) {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab*ab > correlation*correlation*aa*bb
}

// heldBack returns the probes that must move little. The slopes of a table and of a factor that multiplies it
// hold only while the other stays near its value. So the table does the moving if all of it has been measured.
func (e *experiment) heldBack() map[*probe]bool {
	held := map[*probe]bool{}
	for _, table := range e.measured {
		if table.parts == nil || !table.isSound() {
			continue
		}
		isComplete := !slices.ContainsFunc(table.parts, func(part *probe) bool { return part.measurement == nil })
		for _, p := range e.measured {
			if len(p.cells) > 1 || p.parent != nil || !p.isSound() || !areAlike(p.Change, table.Change) {
				continue
			}
			held[p] = held[p] || isComplete
			held[table] = held[table] || !isComplete
			for _, part := range table.parts {
				held[part] = held[table]
			}
		}
	}
	return held
}

func scaled(moves []move, factor float64) []move {
	moves = slices.Clone(moves)
	for i := range moves {
		moves[i].by *= factor
	}
	return moves
}

// twinOf finds the probe that does for one colour what p does for the other, perhaps with the opposite sign.
func twinOf(p *probe, others []*probe) (at int, sign float64) {
	at, least := -1, 0.15 // of their effect, by which twins may differ
	for j, other := range others {
		var along, squares float64
		for i := range min(len(p.Flipped), len(other.Change)) {
			a, b := -float64(p.Flipped[i]), float64(other.Change[i])
			along, squares = along+2*a*b, squares+a*a+b*b
		}
		if gap := 1 - math.Abs(along)/squares; gap < least && len(other.moves) == len(p.moves) && len(other.all()) == len(p.all()) {
			at, least, sign = j, gap, math.Copysign(1, along)
		}
	}
	return at, sign
}

func (e *experiment) addProbe(m *model, moves [][]move, change []int16, isHeld bool) {
	const farthest = 2.5 // times the measured move, where only the absolute spread speaks for it
	const mostTicks = 50 // to a measured move of a fraction, since finer ones are lost in the solver's damping
	var squares, moved float64
	for _, c := range change {
		if c != 0 {
			squares, moved = squares+float64(c)*float64(c), moved+1
		}
	}
	absolute := min(absoluteSpread/math.Sqrt(squares/moved), farthest)
	m.size = min(m.size, len(change))
	for half, own := range moves {
		var ticks, size, length float64
		for _, move := range own {
			n := e.set.Numbers[move.number]
			ticks = max(ticks, math.Abs(move.by)/n.Step())
			size, length = size+math.Abs(n.Value*move.by), length+move.by*move.by
		}
		if ticks == 0 {
			continue
		}
		first := e.set.Numbers[own[0].number]
		for first.Decimals > 0 && ticks > mostTicks {
			ticks /= 10
		}
		spread := relativeSpread*size/length + absolute
		if isHeld {
			spread = heldSpread*size/length + heldSpread*absolute
		}
		m.directions = append(m.directions, direction{
			name: cmp.Or(first.Table, first.Name), moves: scaled(own, 1/ticks), spread: ticks * spread,
			change: change, share: float32(1 / ticks), halves: len(moves), half: half,
		})
	}
}

// addSquares makes a direction of the numbers that score a square for White and its mirror image for Black.
func (e *experiment) addSquares(m *model) {
	ties := map[int][]move{} // to other numbers, with the sign that each has
	for pair := range slices.Chunk(e.squares, 2) {
		white, black := &pair[0], &pair[1]
		sign := math.Copysign(1, white.worth[0]*black.worth[0]+white.worth[1]*black.worth[1])
		for s := range board.Square(squares) {
			isPawn := white.subject == 0 || white.subject >= passedPawn
			if a, b := white.number(s), black.number(s); a >= 0 && b >= 0 && !(isPawn && s.Rank()%7 == 0) {
				ties[a], ties[b] = append(ties[a], move{b, sign}), append(ties[b], move{a, sign})
			}
		}
	}
	directionOf, tickOf := map[int]int{}, map[int]float64{}
	for _, place := range e.candidates {
		if _, done := tickOf[place]; done || ties[place] == nil {
			continue
		}
		n := e.set.Numbers[place]
		moves := []move{{place, n.Step()}}
		tickOf[place] = n.Step()
		for i := 0; i < len(moves); i++ {
			directionOf[moves[i].number] = len(m.directions)
			for _, tie := range ties[moves[i].number] {
				if _, done := tickOf[tie.number]; !done {
					tickOf[tie.number] = tie.by * moves[i].by
					moves = append(moves, move{tie.number, tickOf[tie.number]})
				}
			}
		}
		m.directions = append(m.directions, direction{name: n.Table, moves: moves})
	}
	// at returns the direction of a use's square, and what one tick of it is worth.
	at := func(u *squareUse, s board.Square) (direction int, worth float64) {
		return directionOf[u.number(s)], tickOf[u.number(s)] * u.strength()
	}
	link := func(u, other *squareUse, s, t board.Square, spread float64) {
		a, worthA := at(u, s)
		b, worthB := at(other, t)
		if a != b && worthA*worthB > 0 {
			m.springs = append(m.springs, solver.Penalty{A: a, B: b, Precision: worthA * worthB / (spread * spread)})
		}
	}
	for i := range e.squares {
		u := &e.squares[i]
		for s := range board.Square(squares) {
			d, worth := at(u, s)
			if worth == 0 {
				continue
			}
			m.directions[d].spread = squareSpread / math.Abs(worth)
			unit := float64(u.color.Sign()) * tickOf[u.number(s)]
			counts := &m.bySquare[u.color][u.subject][s]
			*counts = append(*counts, squareCount{int32(d), [2]float32{float32(unit * u.worth[0]), float32(unit * u.worth[1])}})
			if u.color == board.Black {
				continue
			}
			if s.File() < 7 {
				link(u, u, s, s+1, neighbourSpread)
			}
			if s.Rank() < 7 {
				link(u, u, s, s+8, neighbourSpread)
			}
			if s.File() < 4 && u.subject != int(board.King-board.Pawn) {
				link(u, u, s, s^7, wingSpread)
			}
			for j := range i {
				if other := &e.squares[j]; other.color == u.color && other.subject == u.subject && u.subject != int(board.King-board.Pawn) {
					link(u, other, s, s, phaseSpread)
				}
			}
		}
	}
}

// slopes appends what one tick of each direction adds to a sample's score. Beyond
// the model's size, only those of square tables are known.
func (m *model) slopes(entries []solver.Entry, i int, s *sample, middlegame float32) []solver.Entry {
	for d := 0; i < m.size && d < len(m.directions) && m.directions[d].change != nil; d++ {
		dir := &m.directions[d]
		if slope := float32(dir.change[i]) * dir.share * shareOf(dir.halves, dir.half, middlegame); slope != 0 {
			entries = append(entries, solver.Entry{Index: int32(d), N: slope})
		}
	}
	if !m.hasSquares() {
		return entries
	}
	first := len(entries)
	for at := range placements(new(s.quiet())) {
		for _, c := range m.bySquare[at.color][at.subject][at.square] {
			slope := c.worth[0]*middlegame + c.worth[1]*(1-middlegame)
			if j := slices.IndexFunc(entries[first:], func(e solver.Entry) bool { return e.Index == c.direction }); j >= 0 {
				entries[first+j].N += slope
			} else {
				entries = append(entries, solver.Entry{Index: c.direction, N: slope})
			}
		}
	}
	return entries
}

// hasSquares relies on square tables coming last.
func (m *model) hasSquares() bool {
	return len(m.directions) > 0 && m.directions[len(m.directions)-1].change == nil
}
