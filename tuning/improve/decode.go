package improve

import (
	"math"
	"slices"

	"github.com/farsight/farsight/board"
)

// A decoder explains the changes of score in coded builds by the codes on the squares where the pieces stand.
type decoder struct {
	pieces   [2][subjects][]standing
	shares   []float32
	residual [codedBuilds][]float64 // by sample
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
// Each grid and colour in turn takes the guess that best explains what the others leave.
func (e *experiment) decode(grids []grid, trials []*measurement, size int) (uses []squareUse, unexplained float64) {
	const (
		sweeps = 6
		// A use must explain as much as this many samples leave unexplained.
		significant = 60
		// One that is weaker than this share of the usual only shares some squares with the true use.
		weak = 0.45
	)
	d := e.newDecoder(trials, size)
	var guesses [][]guess
	for g := range grids {
		for color := board.White; color <= board.Black; color++ {
			guesses = append(guesses, d.guesses(e, &grids[g], color, trials))
		}
	}
	chosen, gains := make([]guess, len(guesses)), make([]float64, len(guesses))
	for range sweeps {
		for i := range guesses {
			d.add(&chosen[i], 1)
			chosen[i], gains[i] = d.best(guesses[i])
			d.add(&chosen[i], -1)
		}
	}
	for _, residual := range d.residual {
		for _, r := range residual {
			unexplained += r * r / float64(codedBuilds*size)
		}
	}
	var strengths []float64
	for i, g := range chosen {
		if gains[i] > significant*max(unexplained, 1) {
			uses, strengths = append(uses, g.squareUse), append(strengths, g.strength())
		}
	}
	if len(uses) == 0 {
		return nil, math.Sqrt(unexplained)
	}
	slices.Sort(strengths)
	usual := max(strengths[len(strengths)*3/4], 1)
	if len(uses) > 4 {
		usual = strengths[len(strengths)*3/4]
	}
	uses = slices.DeleteFunc(uses, func(u squareUse) bool { return u.strength() < weak*usual })
	return uses, math.Sqrt(unexplained)
}

func (e *experiment) newDecoder(trials []*measurement, size int) *decoder {
	d := &decoder{shares: middlegameShares(e.samples[:size])}
	for build, m := range trials {
		for _, change := range m.Change[:size] {
			d.residual[build] = append(d.residual[build], float64(change))
		}
	}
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

// add adds what a guess predicts to the residual, some times.
func (d *decoder) add(g *guess, times float64) {
	for build, residual := range d.residual {
		for _, at := range d.pieces[g.color][g.subject] {
			share := float64(d.shares[at.sample])
			residual[at.sample] += times * g.codes[build][at.square] * (g.worth[0]*share + g.worth[1]*(1-share))
		}
	}
}

// best returns the guess that takes the most off the residual's sum of squares, with its worth, and how much.
func (d *decoder) best(guesses []guess) (best guess, most float64) {
	var moments [subjects][codedBuilds][squares][2]float64
	for subject, pieces := range d.pieces[guesses[0].color] {
		for build, residual := range d.residual {
			for _, at := range pieces {
				r, sum := residual[at.sample], &moments[subject][build][at.square]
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
