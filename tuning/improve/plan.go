package improve

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/farsight/farsight/tuning/numbers"
)

// A move changes the number at a place of the set.
type move struct {
	number int
	by     float64
}

// A probe is one build, in which some numbers have moved together.
type probe struct {
	key   string // the same for the same numbers, whatever their values
	cells []cell
	// moves has one list, or two for pairs of a middlegame and an endgame number. The
	// halves of a pair count the same thing, so one build and the phase give the slopes of both.
	moves [][]move
	// priority guesses how many centipawns of score depend on it.
	priority float64
	// parts are finer probes of the same numbers, which are worth a build if this one has an effect.
	parts []*probe
	// unpaired takes the place of a pair that turns out to be none.
	unpaired func() []*probe
	// isCoarse says that the numbers are too small to keep their proportions as they move.
	isCoarse bool
	parent   *probe
	// isQueued says that its parts have been given their turn.
	isQueued bool

	*measurement
}

func (p *probe) all() []move { return slices.Concat(p.moves...) }

// A cell is the place of a number, or those of a pair.
type cell []int

// planner decides which numbers move together, and in what order they are measured.
type planner struct{ numbers []numbers.Number }

// plan returns the coarsest probes of some numbers: one for each table, pair or single number.
func (pl planner) plan(places []int) []*probe { return pl.probesOf(pl.pair(places)) }

func (pl planner) probesOf(cells []cell) (probes []*probe) {
	for _, table := range groupBy(cells, func(c cell) any {
		if n := pl.numbers[c[0]]; n.Table != "" {
			return [3]any{n.File, n.Table, len(c)}
		}
		return c[0]
	}) {
		if p := pl.table(table, 0); p != nil {
			p.priority = pl.guess(table)
			probes = append(probes, p)
		}
	}
	return probes
}

// groupBy keeps the order in which the groups begin.
func groupBy[T any](items []T, key func(T) any) (groups [][]T) {
	at := map[any]int{}
	for _, item := range items {
		i, ok := at[key(item)]
		if !ok {
			i, at[key(item)] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

var phaseWords = regexp.MustCompile(`(?i)opening|middle_?game|mid_?game|end_?game|ending|early|late|mid|end|mg|eg|op`)

// pair finds the numbers that look like the middlegame and endgame values of one weight.
func (pl planner) pair(places []int) (cells []cell) {
	width := map[string]int{}
	for _, n := range pl.numbers {
		if len(n.Index) > 0 {
			width[n.Table] = max(width[n.Table], n.Index[len(n.Index)-1]+1)
		}
	}
	isLate := map[int]bool{}
	for _, group := range groupBy(places, func(i int) any {
		n := pl.numbers[i]
		switch last := len(n.Index) - 1; {
		case n.Half != numbers.Whole:
			isLate[i] = n.Half == numbers.Second
			return i - int(n.Half-numbers.First)
		case last > 0 && width[n.Table] == 2:
			isLate[i] = n.Index[last] == 1
			return fmt.Sprint(n.Table, n.Index[:last])
		}
		return n.File + phaseWords.ReplaceAllStringFunc(n.Name, func(word string) string {
			word = strings.ToLower(word)
			isLate[i] = isLate[i] || word[0] == 'l' || word[0] == 'e' && word != "early"
			return "\x00"
		})
	}) {
		switch {
		case len(group) == 2 && !isLate[group[0]] && isLate[group[1]]:
			cells = append(cells, group)
		case len(group) == 2 && isLate[group[0]] && !isLate[group[1]]:
			cells = append(cells, cell{group[1], group[0]})
		default:
			for _, i := range group {
				cells = append(cells, cell{i})
			}
		}
	}
	return cells
}

// guess ranks what has not been measured: tables first, then named constants, then literals in code.
func (pl planner) guess(cells []cell) float64 {
	const pieceValue = 70
	n, size := pl.numbers[cells[0][0]], pl.largest(cells)
	guess := 4.0
	switch {
	case size == 0:
		return 0.5
	case len(cells) > 1:
		guess = 8
	case rareWords.MatchString(n.Name):
		guess = 2.4
	case size >= pieceValue && pieceWords.MatchString(n.Name) && n.Function == "":
		guess = 6
	case n.Function != "" && !scoreWords.MatchString(n.Name+n.Statement):
		guess = 2
	}
	if n.Use&numbers.Factor != 0 {
		guess *= 1.2
	}
	if len(cells) == 1 && n.Use&numbers.Factor != 0 && slices.Contains([]float64{128, 256, 512, 1024}, size) { // stands for 100%
		guess /= 2
	}
	if strings.Contains(n.Name, "#") { // set more than once, or one of several in a statement
		guess /= 1.5
	}
	if n.Use&numbers.Compared != 0 && size < pieceValue {
		guess /= 2
	}
	if searchWords.MatchString(n.Name) {
		guess /= 8
	}
	return guess * float64(1+len(cells[0])) / 2
}

var (
	pieceWords  = regexp.MustCompile(`(?i)pawn|knight|bishop|rook|queen|val`)
	rareWords   = regexp.MustCompile(`(?i)trap|blocked|unstop|corner`)
	scoreWords  = regexp.MustCompile(`(?i)score|val|bonus|penalty|result|mg|eg|opening|endgame|mob|pst|psq`)
	searchWords = regexp.MustCompile(`(?i)search|futil|razor|margin|hash|time|uci|history|killer|sort|order|draw|mate\b`)
)

// size returns the magnitude of a cell's larger number.
func (pl planner) size(c cell) (size float64) {
	for _, i := range c {
		size = max(size, math.Abs(pl.numbers[i].Value))
	}
	return size
}

func (pl planner) largest(cells []cell) (size float64) {
	for _, c := range cells {
		size = max(size, pl.size(c))
	}
	return size
}

// step returns a change that shows well above the engine's rounding, for a number of some size.
func (pl planner) step(c cell, size float64) float64 {
	const least, leastAdded, most = 2, 6, 40
	n := pl.numbers[c[0]]
	step := max(min(size/2, max(most, size/8)), least*n.Step())
	if n.Use&numbers.Factor == 0 && (size == 0 || size > least) && n.Decimals == 0 {
		step = max(step, leastAdded)
	}
	if n.Value+step > n.Max {
		step = -step
	}
	return math.Round(step/n.Step()) * n.Step()
}

// table returns the probe that scales some cells, which share their first indexes, with its parts.
func (pl planner) table(cells []cell, depth int) *probe {
	if len(cells) == 1 {
		return pl.together(cells, pl.size(cells[0]))
	}
	rows := groupBy(cells, func(c cell) any {
		index := pl.numbers[c[0]].Index
		return fmt.Sprint(index[:min(depth+1, len(index))])
	})
	if len(rows) == 1 && depth < len(pl.numbers[cells[0][0]].Index) {
		return pl.table(cells, depth+1)
	}
	p := pl.scaling(cells)
	if len(rows) > 1 && len(rows) < len(cells) {
		for _, row := range rows {
			p.parts = append(p.parts, pl.table(row, depth+1))
		}
	} else {
		p.parts = pl.rowParts(cells)
	}
	for _, part := range p.parts {
		part.parent = p
	}
	return p
}

// scaling makes each number larger in proportion, or all alike if they are zero.
func (pl planner) scaling(cells []cell) *probe {
	const coarse = 8
	largest, unit := pl.largest(cells), pl.numbers[cells[0][0]].Step()
	if largest == 0 {
		p := pl.together(cells, 0)
		p.isCoarse = true
		return p
	}
	share := 0.25
	if largest <= 2*coarse*unit {
		share = 0.5
	}
	p := pl.newProbe("scale", cells, func(at int) float64 {
		lead := slices.MaxFunc(cells[at], func(a, b int) int {
			return cmp.Compare(math.Abs(pl.numbers[a].Value), math.Abs(pl.numbers[b].Value))
		})
		return share * pl.numbers[lead].Value
	})
	p.isCoarse = largest <= coarse*unit
	return p
}

// together moves cells by the same step.
func (pl planner) together(cells []cell, size float64) *probe {
	step := pl.step(cells[0], size)
	return pl.newProbe("step", cells, func(int) float64 { return step })
}

// rowParts splits one row. A short one has its cells. A long one, such as a count of
// moves, bends at a few knots, and a very long one is cut into pieces.
func (pl planner) rowParts(cells []cell) (parts []*probe) {
	const short, long = 8, 48
	n, mean, travel := len(cells), 0.0, 0.0
	values := make([]float64, n)
	isPalindrome := n == short
	for i, c := range cells {
		values[i] = pl.numbers[c[0]].Value
		mean += pl.size(c) / float64(n)
		travel += math.Abs(values[i] - values[max(i-1, 0)])
		for half, place := range c {
			isPalindrome = isPalindrome && pl.numbers[place].Value == pl.numbers[cells[n-1-i][half]].Value
		}
	}
	isSmooth := travel <= 2.5*(slices.Max(values)-slices.Min(values))
	switch {
	case isPalindrome && travel > 0: // by file, and the same on both wings
		for i := range n / 2 {
			parts = append(parts, pl.together([]cell{cells[i], cells[n-1-i]}, mean))
		}
	case n >= long && (isSmooth || n%short == 0):
		for piece := range slices.Chunk(cells, short) {
			if pl.largest(piece) > 0 && (!isSmooth || len(parts) < short) {
				parts = append(parts, pl.scaling(piece))
			}
		}
	case n > short && isSmooth:
		knots := []int{0, n / 4, n / 2, n - 1}
		step := pl.step(cells[0], mean)
		for k, knot := range knots {
			from, to := knots[max(k-1, 0)], knots[min(k+1, len(knots)-1)]
			parts = append(parts, pl.newProbe(fmt.Sprint("knot ", k), cells, func(at int) float64 {
				if at < knot {
					return step * max(0, 1-float64(knot-at)/float64(knot-from))
				}
				return step * max(0, 1-float64(at-knot)/float64(max(to-knot, 1)))
			}))
		}
	default:
		for _, c := range cells {
			parts = append(parts, pl.together([]cell{c}, max(pl.size(c), min(mean, 16))))
		}
	}
	return parts
}

func (pl planner) newProbe(kind string, cells []cell, by func(at int) float64) *probe {
	p := &probe{cells: cells, moves: make([][]move, len(cells[0]))}
	for at, c := range cells {
		for half, place := range c {
			n := pl.numbers[place]
			if change := n.Round(n.Value+by(at)) - n.Value; change != 0 {
				p.moves[half] = append(p.moves[half], move{place, change})
			}
		}
	}
	p.key = keyOf(pl.numbers, kind, slices.Concat(cells...))
	if len(p.moves) == 2 {
		p.unpaired = func() []*probe {
			var early, late []cell
			for _, c := range cells {
				early, late = append(early, c[:1]), append(late, c[1:])
			}
			return append(pl.probesOf(early), pl.probesOf(late)...)
		}
	}
	return p
}

// keyOf names a measurement by its numbers and the code that holds them.
func keyOf(all []numbers.Number, kind string, places []int) string {
	digest := sha256.New()
	fmt.Fprintln(digest, kind)
	for _, i := range places {
		fmt.Fprintln(digest, all[i].File, all[i].Name, all[i].Statement)
	}
	return fmt.Sprintf("%.12x", digest.Sum(nil))
}
