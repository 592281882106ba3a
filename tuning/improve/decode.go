package improve

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/farsight/farsight/board"
)

// A decoder explains the changes of score in coded builds by the codes on the squares where the pieces stand.
type decoder struct {
	pieces [2][subjects][]standing
	shares []float32
	// changes has those of each build in turn, and residual what the taken guesses leave of them.
	changes, residual []float64

	// Each taken guess has two columns, for the middlegame and the endgame. Products and moments are their normal equations.
	taken             []guess
	columns, products [][]float64
	moments           []float64
}

// standing is a subject's square in a sample.
type standing struct {
	sample int32
	square board.Square
}

// A guess is a use that a grid may have, with its codes by build and square.
type guess struct {
	squareUse
	codes [codedBuilds][squares]float64
	gram  [3]float64 // of its two columns: mg·mg, mg·eg and eg·eg
}

// decode returns the uses that coded builds show, and the size of what those leave unexplained.
//
// It takes the guess that best explains what is left, fits all that it has taken together, and
// goes on until nothing explains more. A guess that was right only by chance then has no worth left.
func (e *experiment) decode(grids []grid, trials []*measurement, size int) (uses []squareUse, unexplained float64) {
	const (
		// A guess must explain as much as this many samples leave unexplained, and a use more.
		promising, significant = 15, 60
		// A use that is weaker than this share of the usual only shares some squares with the true one.
		weak = 0.45
	)
	d := e.newDecoder(trials, size)
	var guesses [2][]guess
	for g := range grids {
		for color := board.White; color <= board.Black; color++ {
			guesses[color] = append(guesses[color], d.guesses(e, &grids[g], color, trials)...)
		}
	}
	for len(d.taken) < 3*len(grids)+4 {
		best, gain := d.best(guesses[board.White])
		if black, more := d.best(guesses[board.Black]); more > gain {
			best, gain = black, more
		}
		if gain <= promising*d.variance() || !d.take(best) {
			break
		}
	}
	explains := func(g guess) float64 {
		return g.worth[0]*g.worth[0]*g.gram[0] + 2*g.worth[0]*g.worth[1]*g.gram[1] + g.worth[1]*g.worth[1]*g.gram[2]
	}
	for _, rivals := range groupBy(d.taken, func(g guess) any { return [2]any{g.grid, g.color} }) {
		g := slices.MaxFunc(rivals, func(a, b guess) int { return cmp.Compare(explains(a), explains(b)) })
		if explains(g) > significant*d.variance() {
			uses = append(uses, g.squareUse)
		}
	}
	usual := 1.0
	if len(uses) > 4 {
		byStrength := slices.SortedFunc(slices.Values(uses), func(a, b squareUse) int { return cmp.Compare(a.strength(), b.strength()) })
		usual = byStrength[len(uses)*3/4].strength()
	}
	return slices.DeleteFunc(uses, func(u squareUse) bool { return u.strength() < weak*usual }), math.Sqrt(d.variance())
}

// variance is that of the residual, and no less than rounding would give.
func (d *decoder) variance() float64 {
	const rounding = 0.25
	return max(floats.Dot(d.residual, d.residual)/float64(len(d.residual)), rounding)
}

// take adds a guess, and fits the worths of all by least squares.
func (d *decoder) take(g guess) bool {
	mg, eg := make([]float64, len(d.changes)), make([]float64, len(d.changes))
	for build := range codedBuilds {
		for _, at := range d.pieces[g.color][g.subject] {
			row, share := d.row(build, at), float64(d.shares[at.sample])
			mg[row] += g.codes[build][at.square] * share
			eg[row] += g.codes[build][at.square] * (1 - share)
		}
	}
	for _, column := range [][]float64{mg, eg} {
		d.columns = append(d.columns, column)
		var products []float64
		for _, other := range d.columns {
			products = append(products, floats.Dot(column, other))
		}
		d.products, d.moments = append(d.products, products), append(d.moments, floats.Dot(column, d.changes))
	}
	worths, ok := solveDamped(d.products, d.moments, func(int) float64 { return 1 })
	if !ok {
		return false
	}
	d.taken = append(d.taken, g)
	copy(d.residual, d.changes)
	for i, column := range d.columns {
		d.taken[i/2].worth[i%2] = worths[i]
		floats.AddScaled(d.residual, -worths[i], column)
	}
	return true
}

// solveDamped solves normal equations, of which it gets the lower triangle, with some damping added to the diagonal.
func solveDamped(products [][]float64, moments []float64, damping func(i int) float64) ([]float64, bool) {
	gram := mat.NewSymDense(len(moments), nil)
	for a, row := range products {
		for b, product := range row {
			gram.SetSym(a, b, product)
		}
		gram.SetSym(a, a, row[a]+damping(a))
	}
	var factors mat.Cholesky
	var solution mat.VecDense
	if !factors.Factorize(gram) || factors.SolveVecTo(&solution, mat.NewVecDense(len(moments), moments)) != nil {
		return nil, false
	}
	return solution.RawVector().Data, true
}

func (d *decoder) row(build int, at standing) int { return build*len(d.shares) + int(at.sample) }

func (e *experiment) newDecoder(trials []*measurement, size int) *decoder {
	d := &decoder{shares: middlegameShares(e.samples[:size])}
	for _, m := range trials {
		for _, change := range m.Change[:size] {
			d.changes = append(d.changes, float64(change))
		}
	}
	d.residual = slices.Clone(d.changes)
	for _, i := range placesOf(e.base[:size], 0) {
		for at := range placements(new(e.samples[i].quiet())) {
			d.pieces[at.color][at.subject] = append(d.pieces[at.color][at.subject], standing{int32(i), at.square})
		}
	}
	return d
}

func (d *decoder) guesses(e *experiment, g *grid, color board.Color, trials []*measurement) (guesses []guess) {
	for _, l := range layoutsOf(len(g.entries)) {
		next := guess{squareUse: squareUse{grid: g, color: color, layout: l}}
		for build, m := range trials {
			for s := range board.Square(squares) {
				if place := next.number(s); place >= 0 {
					next.codes[build][s] = float64(color.Sign()) * m.Moves[e.set.Numbers[place].Name]
				}
			}
		}
		for next.subject = range subjects {
			next.gram = d.gram(&next)
			guesses = append(guesses, next)
		}
	}
	return guesses
}

func (d *decoder) gram(g *guess) (gram [3]float64) {
	pieces := d.pieces[g.color][g.subject]
	for build := range codedBuilds {
		sum := 0.0
		for i, at := range pieces {
			sum += g.codes[build][at.square]
			if i+1 == len(pieces) || pieces[i+1].sample != at.sample {
				mg := sum * float64(d.shares[at.sample])
				eg := sum - mg
				gram, sum = [3]float64{gram[0] + mg*mg, gram[1] + mg*eg, gram[2] + eg*eg}, 0
			}
		}
	}
	return gram
}

// best returns the guess that takes the most off the residual's sum of squares, with its worth, and how much.
func (d *decoder) best(guesses []guess) (best guess, most float64) {
	var moments [subjects][codedBuilds][squares][2]float64
	for subject, pieces := range d.pieces[guesses[0].color] {
		for build := range codedBuilds {
			for _, at := range pieces {
				r, sum := d.residual[d.row(build, at)], &moments[subject][build][at.square]
				mg := r * float64(d.shares[at.sample])
				sum[0], sum[1] = sum[0]+mg, sum[1]+r-mg
			}
		}
	}
	for i := range guesses {
		g := &guesses[i]
		var mg, eg float64
		for build := range codedBuilds {
			for s, code := range g.codes[build] {
				mg, eg = mg+code*moments[g.subject][build][s][0], eg+code*moments[g.subject][build][s][1]
			}
		}
		damping := 1e-3*(g.gram[0]+g.gram[2]) + 1e-9
		a, b, c := g.gram[0]+damping, g.gram[1], g.gram[2]+damping
		g.worth = [2]float64{(c*mg - b*eg) / (a*c - b*b), (a*eg - b*mg) / (a*c - b*b)}
		if gain := g.worth[0]*mg + g.worth[1]*eg; gain > most {
			best, most = *g, gain
		}
	}
	return best, most
}
