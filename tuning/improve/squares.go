package improve

import (
	"context"
	"fmt"
	"hash/fnv"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/tuning/numbers"
)

const (
	squares = 64
	// The subjects of a square table are the six kinds of piece, and then these.
	passedPawn, isolatedPawn, subjects = 6, 7, 8

	// A coded build adds a random number within ±codeSize to every entry of every table at once.
	codedBuilds, codeSize, codedSamples = 2, 8, 2500
)

// A placement is a subject on a square, as seen from its own side.
type placement struct {
	color   board.Color
	subject int
	square  board.Square
}

func placements(p *board.Position) iter.Seq[placement] {
	return func(yield func(placement) bool) {
		for pieces := p.Occupied(); pieces != 0; pieces &= pieces - 1 {
			s := pieces.First()
			color, kind := p.At(s).Color(), p.At(s).Kind()
			at := placement{color, int(kind - board.Pawn), s.Relative(color)}
			if !yield(at) {
				return
			}
			if kind != board.Pawn {
				continue
			}
			if !anyPawn(p, color.Other(), func(t board.Square) bool { return fileGap(s, t) <= 1 && t.Relative(color).Rank() > at.square.Rank() }) &&
				!yield(placement{color, passedPawn, at.square}) {
				return
			}
			if !anyPawn(p, color, func(t board.Square) bool { return fileGap(s, t) == 1 }) && !yield(placement{color, isolatedPawn, at.square}) {
				return
			}
		}
	}
}

func fileGap(a, b board.Square) int { return max(a.File()-b.File(), b.File()-a.File()) }

func anyPawn(p *board.Position, color board.Color, is func(board.Square) bool) bool {
	for pawns := p.Pieces(color, board.Pawn); pawns != 0; pawns &= pawns - 1 {
		if is(pawns.First()) {
			return true
		}
	}
	return false
}

// A grid is a run of numbers that has the shape of a board. Entries holds their places, or -1.
type grid struct {
	entries []int
	key     string
}

// A layout gives the entry of a grid for each square, or -1.
type layout [squares]int

// gridShapes has, by a grid's length, the width of its rows and where its first square lies.
var gridShapes = map[int]struct{ width, first int }{
	32: {4, 0}, 48: {8, -8}, 64: {8, 0}, 120: {10, 21}, 128: {16, 0}, 144: {12, 26},
}

// layoutsOf returns the ways in which a board may lie in a grid: from either rank, from either wing, and rank by rank or file by file.
func layoutsOf(length int) (layouts []layout) {
	shape := gridShapes[length]
	for way := range 8 {
		var l layout
		for s := range board.Square(squares) {
			rank, file := s.Rank(), s.File()
			if way&4 != 0 {
				rank, file = file, rank
			}
			if way&1 != 0 {
				rank = 7 - rank
			}
			if shape.width == 4 {
				file = min(file, 7-file)
			}
			if way&2 != 0 {
				file = min(shape.width, 8) - 1 - file
			}
			l[s] = shape.first + rank*shape.width + file
			if l[s] < 0 || l[s] >= length {
				l[s] = -1
			}
		}
		layouts = append(layouts, l)
	}
	return layouts
}

// gridsOf cuts the tables among some numbers into grids.
func gridsOf(all []numbers.Number, places []int) (grids []grid) {
	inTables := slices.DeleteFunc(slices.Clone(places), func(i int) bool { return len(all[i].Index) == 0 })
	for _, table := range groupBy(inTables, func(i int) any { return [4]any{all[i].File, all[i].Table, all[i].Half, len(all[i].Index)} }) {
		sizes := make([]int, len(all[table[0]].Index))
		for _, i := range table {
			for axis, at := range all[i].Index {
				sizes[axis] = max(sizes[axis], at+1)
			}
		}
		// A short last axis, for the phases or the colours, interleaves its grids.
		last, strands := len(sizes)-1, 1
		if sizes[last] == 2 && last > 0 {
			last, strands = last-1, 2
		}
		length := sizes[last]
		if _, ok := gridShapes[length]; !ok && last > 0 && length <= 16 {
			length *= sizes[last-1]
		} else if !ok && length%squares == 0 {
			length = squares
		}
		if _, ok := gridShapes[length]; !ok {
			continue
		}
		offset := func(i int) (flat int) {
			for axis, at := range all[i].Index {
				flat = flat*sizes[axis] + at
			}
			return flat
		}
		for _, members := range groupBy(table, func(i int) any { return [2]int{offset(i) % strands, offset(i) / strands / length} }) {
			g := grid{slices.Repeat([]int{-1}, length), keyOf(all, "grid", members)}
			for _, i := range members {
				g.entries[offset(i)/strands%length] = i
			}
			if len(members) >= 24 {
				grids = append(grids, g)
			}
		}
	}
	return grids
}

// A squareUse says that a grid scores one colour's subject by its square.
type squareUse struct {
	grid    *grid
	color   board.Color
	subject int
	layout  layout
	// worth is what one unit of an entry gives that colour, in the middlegame and the endgame.
	worth [2]float64
}

// number returns the place of the number for a square, or -1.
func (u *squareUse) number(s board.Square) int {
	if u.layout[s] < 0 {
		return -1
	}
	return u.grid.entries[u.layout[s]]
}

func (u *squareUse) strength() float64 { return max(math.Abs(u.worth[0]), math.Abs(u.worth[1])) }

// findSquares names the square tables with a few coded builds, and returns the candidates that are in none.
func (e *experiment) findSquares(ctx context.Context) (rest []int, err error) {
	grids := gridsOf(e.set.Numbers, e.candidates)
	if len(grids) > 0 {
		e.show("Identifying %d tables of squares", len(grids))
		uses, err := e.identify(ctx, grids)
		if err != nil {
			return nil, err
		}
		e.squares = withBothColors(uses)
	}
	taken := map[int]bool{}
	for _, u := range e.squares {
		e.hasEffect = true
		for _, place := range u.grid.entries {
			taken[place] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(e.candidates), func(i int) bool { return taken[i] }), nil
}

// identify halves a group of grids if one of them wrecks the engine or drowns the others.
func (e *experiment) identify(ctx context.Context, grids []grid) ([]squareUse, error) {
	size := min(e.size, codedSamples)
	trials := make([]*measurement, codedBuilds)
	try := func(ctx context.Context, _, build int) (err error) {
		moves, key := e.code(grids, build)
		trials[build] = e.get(key)
		if m := trials[build]; m == nil || m.Hearsay || m.Broke == "" && len(m.Change) < size {
			trials[build], err = e.try(ctx, moves, size)
		}
		if err == nil && trials[build].Broke != hangsTheBuild {
			e.put(key, trials[build])
		}
		return err
	}
	err := pool.Each(ctx, e.threads, pool.Numbers(codedBuilds), try)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(trials, func(m *measurement) bool { return m.Broke != "" }) {
		uses, unexplained := e.decode(grids, trials, size)
		if unexplained <= 4*codeSize || len(grids) == 1 {
			return uses, nil
		}
	}
	if len(grids) == 1 {
		return nil, nil
	}
	uses, err := e.identify(ctx, grids[:len(grids)/2])
	if err != nil {
		return nil, err
	}
	more, err := e.identify(ctx, grids[len(grids)/2:])
	return append(uses, more...), err
}

// code returns the moves of a coded build, and its key.
func (e *experiment) code(grids []grid, build int) (moves []move, key string) {
	all := fnv.New64()
	for _, g := range grids {
		own := fnv.New64()
		fmt.Fprint(own, g.key)
		fmt.Fprint(all, g.key)
		random := rand.New(rand.NewPCG(own.Sum64(), uint64(build)))
		for _, place := range g.entries {
			if place >= 0 {
				n := e.set.Numbers[place]
				by := float64(random.IntN(2*codeSize+1) - codeSize)
				if n.Decimals > 1 && e.isInPawns(g) {
					by /= 100
				}
				moves = append(moves, move{place, n.Round(n.Value+by) - n.Value})
			}
		}
	}
	return moves, fmt.Sprintf("code %d %x", build, all.Sum64())
}

// isInPawns reports whether a grid's numbers are all so small that they can hardly be centipawns.
func (e *experiment) isInPawns(g grid) bool {
	return !slices.ContainsFunc(g.entries, func(place int) bool { return place >= 0 && math.Abs(e.set.Numbers[place].Value) > 3 })
}

// withBothColors returns the uses in pairs, White's first, and drops the grids of any that has no twin:
// changing those would make the evaluation lopsided.
func withBothColors(uses []squareUse) (pairs []squareUse) {
	const alike = 0.35
	taken := make([]bool, len(uses))
	for _, sameGrid := range []bool{true, false} {
		for w, white := range uses {
			best, least := -1, alike*white.strength()
			for b, black := range uses {
				if taken[w] || taken[b] || white.color != board.White || black.color != board.Black ||
					black.subject != white.subject || sameGrid && black.grid != white.grid {
					continue
				}
				for _, sign := range []float64{1, -1} {
					if gap := math.Hypot(white.worth[0]-sign*black.worth[0], white.worth[1]-sign*black.worth[1]); gap < least {
						best, least = b, gap
					}
				}
			}
			if best >= 0 {
				taken[w], taken[best], pairs = true, true, append(pairs, white, uses[best])
			}
		}
	}
	for i, u := range uses {
		if !taken[i] && slices.ContainsFunc(pairs, func(other squareUse) bool { return other.grid == u.grid }) {
			return withBothColors(slices.DeleteFunc(slices.Clone(uses), func(other squareUse) bool { return other.grid == u.grid }))
		}
	}
	return pairs
}
