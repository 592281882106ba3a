package solver

import "context"

// Fixed marks a half of a weight that a fit leaves alone.
const Fixed = -1

// Penalty pulls on the parameters' departures from their prior values: on the
// difference between those of A and B, or on that of A alone if B is Fixed.
// It adds the square to the sum of squared errors, times its Precision and the
// noise of the data, as a normal prior would.
type Penalty struct {
	A, B      int
	Precision float64 // one over the square of the departure that is expected
}

// Problem says which weights to fit, and what to believe of them beforehand.
type Problem struct {
	*Data
	Start, Prior []Vec
	// Parameters numbers the halves of the weights that are free, from 0 to
	// Size-1. Two halves with one number stay equal.
	Parameters [][2]int
	Size       int
	Penalties  []Penalty
	// Classes sorts the weights into terms, for measuring the noise.
	Classes []int
	// StopsEarly lets a rise of the held-out loss end the fit.
	StopsEarly bool
	noise      float64
}

func (p *Problem) strength(s Penalty) float64 { return s.Precision * p.noise }

// eachFree calls do for every half of a weight that is free.
func (p *Problem) eachFree(do func(weight, half, parameter int)) {
	for weight, halves := range p.Parameters {
		for half, parameter := range halves {
			if parameter != Fixed {
				do(weight, half, parameter)
			}
		}
	}
}

// pack returns the free parameters of a set of weights.
func (p *Problem) pack(weights []Vec) []float64 {
	x := make([]float64, p.Size)
	p.eachFree(func(weight, half, parameter int) { x[parameter] = weights[weight][half] })
	return x
}

// unpack returns a copy of fixed with the free halves taken from x.
func (p *Problem) unpack(x []float64, fixed []Vec) []Vec {
	weights := append([]Vec(nil), fixed...)
	p.eachFree(func(weight, half, parameter int) { weights[weight][half] = x[parameter] })
	return weights
}

// fold turns slopes by weight into slopes by parameter.
func (p *Problem) fold(gradients []Vec) []float64 {
	x := make([]float64, p.Size)
	p.eachFree(func(weight, half, parameter int) { x[parameter] += gradients[weight][half] })
	return x
}

// point is a set of parameters with what a pass found there.
type point struct {
	x, gradient []float64
	weights     []Vec
	loss        Loss
	objective   float64 // half of the squared errors trained on and of the springs' energy
}

func (p *Problem) evaluate(ctx context.Context, x []float64) (*point, error) {
	loss, gradients, err := p.pass(ctx, p.unpack(x, p.Start), true)
	return p.pointAt(x, loss, gradients), err
}

// pointAt adds the springs to what a pass has found.
func (p *Problem) pointAt(x []float64, loss Loss, gradients []Vec) *point {
	at := &point{x, p.fold(gradients), p.unpack(x, p.Start), loss, loss.Train.Squares / 2}
	prior := p.pack(p.Prior)
	for _, s := range p.Penalties {
		deviation := x[s.A] - prior[s.A]
		if s.B != Fixed {
			deviation -= x[s.B] - prior[s.B]
			at.gradient[s.B] -= p.strength(s) * deviation
		}
		at.gradient[s.A] += p.strength(s) * deviation
		at.objective += p.strength(s) * deviation * deviation / 2
	}
	return at
}

// addPenalties adds the springs' curvature to a matrix.
func (p *Problem) addPenalties(m *matrix) {
	for _, s := range p.Penalties {
		*m.at(s.A, s.A) += p.strength(s)
		if s.B != Fixed {
			*m.at(s.B, s.B) += p.strength(s)
			*m.at(s.A, s.B) -= p.strength(s)
		}
	}
}
