package solver

import "context"

// Fixed marks a half of a weight that a fit leaves alone.
const Fixed = -1

// Spring pulls on the parameters' departures from their prior values: on the
// difference between those of A and B, or on that of A alone if B is Fixed.
// It adds the square to the sum of squared errors, times its Precision and the
// noise of the data, as a normal prior would.
type Spring struct {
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
	Springs    []Spring
	// Classes sorts the weights into terms, for measuring the noise.
	Classes []int
	// StopsEarly lets a rise of the held-out loss end the fit.
	StopsEarly bool
	noise      float64
}

func (p *Problem) stiffness(s Spring) float64 { return s.Precision * p.noise }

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
func (p *Problem) fold(slopes []Vec) []float64 {
	x := make([]float64, p.Size)
	p.eachFree(func(weight, half, parameter int) { x[parameter] += slopes[weight][half] })
	return x
}

// point is a set of parameters with what a pass found there.
type point struct {
	x, gradient []float64
	weights     []Vec
	loss        Loss
	value       float64 // half of the squared errors trained on and of the springs' energy
}

func (p *Problem) visit(ctx context.Context, x []float64) (*point, error) {
	weights := p.unpack(x, p.Start)
	loss, slopes, err := p.pass(ctx, weights, true)
	at := &point{x, p.fold(slopes), weights, loss, (loss.Train.Squares + loss.TrainPairs.Squares) / 2}
	prior := p.pack(p.Prior)
	for _, s := range p.Springs {
		stretch := x[s.A] - prior[s.A]
		if s.B != Fixed {
			stretch -= x[s.B] - prior[s.B]
			at.gradient[s.B] -= p.stiffness(s) * stretch
		}
		at.gradient[s.A] += p.stiffness(s) * stretch
		at.value += p.stiffness(s) * stretch * stretch / 2
	}
	return at, err
}

// addSprings adds the springs' curvature to a matrix.
func (p *Problem) addSprings(m *matrix) {
	for _, s := range p.Springs {
		*m.at(s.A, s.A) += p.stiffness(s)
		if s.B != Fixed {
			*m.at(s.B, s.B) += p.stiffness(s)
			*m.at(s.A, s.B) -= p.stiffness(s)
		}
	}
}
