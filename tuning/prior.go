package tuning

import (
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/internal/solver"
)

// How far, in centipawns, weights are expected to depart from the prior at a ridge of 1.
const (
	ownSpread       = 40.0   // each weight
	materialSpread  = 100.0  // a piece value instead
	unknownSpread   = 1000.0 // a piece value, where the prior has none
	phaseSpread     = 10.0   // a weight's middlegame value from its endgame value
	neighbourSpread = 25.0   // a square, rank, file or count from the next
	mirrorSpread    = 25.0   // a square from its twin on the other wing
)

const (
	materialTerm = "material"
	squaresTerm  = "psqt"
	files        = 8
	squares      = 64

	mostPieceValues = 8 // a model's term of up to this size may be its piece values
)

// springs says what is believed before any data is seen: that weights lie near
// the prior, and that those which mean similar things depart from it alike.
func (l *layout) springs(parameters [][2]int, prior []solver.Vec, ridge float64) (springs []solver.Spring) {
	if ridge == 0 {
		return nil
	}
	// A prior of nothing at all says nothing of piece values either.
	blank := !slices.ContainsFunc(prior, func(w solver.Vec) bool { return w != solver.Vec{} })
	pull := func(a, b int, spread float64) {
		springs = append(springs, solver.Spring{A: a, B: b, Precision: ridge / (spread * spread)})
	}
	link := func(a, b int, spread float64) {
		if a != solver.Fixed && b != solver.Fixed && a != b {
			pull(a, b, spread)
		}
	}
	for _, t := range l.tables {
		own, phase := ownSpread, phaseSpread
		if t.Name == materialTerm && len(t.Axes) > 0 && t.Axes[0].Name != "" { // a model's own axes have no names
			own, phase = materialSpread, materialSpread
		}
		if blank && (t.Name == materialTerm || l.own == nil && t.Size <= mostPieceValues) {
			own, phase = unknownSpread, unknownSpread
		}
		halves := parameters[t.Offset:][:t.Size]
		for i, both := range halves {
			for _, parameter := range slices.Compact(both[:]) {
				if parameter != solver.Fixed {
					pull(parameter, solver.Fixed, own)
				}
			}
			if t.Kind == eval.Linear {
				link(both[solver.MG], both[solver.EG], phase)
			}
			eachAlike(t.Axes, i, func(j int, spread float64) {
				link(both[solver.MG], halves[j][solver.MG], spread)
				link(both[solver.EG], halves[j][solver.EG], spread)
			})
		}
	}
	return springs
}

// eachAlike visits the later cells of a table that should resemble cell i.
func eachAlike(axes []eval.Axis, i int, visit func(j int, spread float64)) {
	stride := 1
	for _, axis := range slices.Backward(axes) {
		at := i / stride % len(axis.Labels)
		switch {
		case axis.Name == "square":
			if file := at % files; file < files-1 {
				visit(i+stride, neighbourSpread)
				if file < files/2 {
					visit(i+(files-1-2*file)*stride, mirrorSpread)
				}
			}
			if at+files < squares {
				visit(i+files*stride, neighbourSpread)
			}
		case axis.Name != "" && at+1 < len(axis.Labels) && inSeries(axis.Labels[at]):
			visit(i+stride, neighbourSpread)
		}
		stride *= len(axis.Labels)
	}
}

// inSeries reports whether a label is a number or a pair of files such as "b/g".
func inSeries(label string) bool {
	return label[0] >= '0' && label[0] <= '9' || len(label) == len("b/g") && label[1] == '/'
}

// centre moves the mean of each table from which a piece takes exactly one
// weight into that piece's material, which changes no score. Cells count by how
// often they occur, so that material reads as the worth of an average piece.
func (l *layout) centre(weights []solver.Vec, fitted []bool, presence []solver.Vec, round func(float64) float64) {
	if l.own == nil {
		return
	}
	offsets := map[string]table{}
	for _, t := range l.tables {
		offsets[t.Name] = t
	}
	for kind := board.Pawn; kind <= board.King; kind++ {
		n := int(kind - board.Pawn)
		first, size := offsets[squaresTerm].Offset+n*squares, squares
		if kind == board.Pawn {
			first, size = first+files, size-2*files
		}
		mobility := offsets[kind.String()+"_mobility"]
		if kind == board.Pawn || kind == board.King {
			mobility = table{} // these count moves; they do not choose a cell by them
		}
		value := offsets[materialTerm].Offset + n
		for _, cells := range [][2]int{{first, size}, {mobility.Offset, mobility.Size}} {
			if cells[1] == 0 || !fitted[cells[0]] || kind != board.King && !fitted[value] {
				continue
			}
			mean := subtractMean(weights[cells[0]:][:cells[1]], presence[cells[0]:], round)
			if kind != board.King { // each side has one king, so its mean cancels
				weights[value][solver.MG] += mean[solver.MG]
				weights[value][solver.EG] += mean[solver.EG]
			}
		}
	}
}

func subtractMean(cells, presence []solver.Vec, round func(float64) float64) (mean solver.Vec) {
	for half := range mean {
		var sum, count float64
		for i, cell := range cells {
			sum += cell[half] * presence[i][half]
			count += presence[i][half]
		}
		if count > 0 {
			mean[half] = round(sum / count)
		}
		for i := range cells {
			cells[i][half] -= mean[half]
		}
	}
	return mean
}
