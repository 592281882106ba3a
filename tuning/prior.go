package tuning

import (
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/internal/solver"
)

// spreads say how far, in centipawns, a term's weights are expected to depart from the prior at a ridge of 1.
type spreads struct {
	own   float64 // each weight
	phase float64 // a weight's middlegame value from its endgame value
	alike float64 // a square, rank, file or count from the next, and a square from its twin on the other wing
}

var (
	modelSpreads      = spreads{own: 40, phase: 10, alike: 25} // and those of formulas
	linearSpreads     = spreads{own: 40, phase: 15, alike: 12}
	placementSpreads  = spreads{own: 6, phase: 10, alike: 4} // they only correct the square tables
	correctionSpreads = spreads{own: 16, phase: 15, alike: 12}
	nonlinearSpreads  = spreads{own: 60, alike: 35}
	materialSpreads   = spreads{own: 100, phase: 100, alike: 25}
	unknownSpreads    = spreads{own: 1000, phase: 1000, alike: 25} // of piece values, where the prior has none
)

// corrections are the other terms that only refine what a plainer one counts.
var corrections = []string{
	"pawn_count", "advances", "isolated_rank", "pawn_pair", "weak_pawn_against",
	"passed_against", "passed_king_steps", "passed_blocker", "threat_on_loose", "threat_on_guarded", "attack", "king_file",
	"king_place_against", "danger_king_place", "danger_shelter_rank", "danger_storm_rank", "scale_pieces", "scale_force_lead",
}

// leastSeen is how often a weight of a placement or a correction must occur for data to move it
// against the prior. Leaving the rarer ones out makes a fit to few positions much quicker.
const leastSeen = 1000

// withoutRare returns presence as if such weights never occurred.
func (l *layout) withoutRare(presence []solver.Vec) []solver.Vec {
	presence = slices.Clone(presence)
	for _, t := range l.tables {
		if spread := l.spreadsOf(t, false); spread != placementSpreads && spread != correctionSpreads {
			continue
		}
		for i := t.Offset; i < t.Offset+t.Size; i++ {
			if presence[i][solver.MG]+presence[i][solver.EG] < leastSeen {
				presence[i] = solver.Vec{}
			}
		}
	}
	return presence
}

// spreadsOf is told whether the prior is nothing at all, which says nothing of piece values either.
func (l *layout) spreadsOf(t table, blank bool) spreads {
	switch {
	case blank && (t.Name == materialTerm || l.own == nil && t.Size <= mostPieceValues):
		return unknownSpreads
	case t.Name == materialTerm && len(t.Axes) > 0 && t.Axes[0].Name != "": // a model's own axes have no names
		return materialSpreads
	case l.own == nil || t.Offset >= eval.Size():
		return modelSpreads
	case t.Group == placementGroup:
		return placementSpreads
	case slices.Contains(corrections, t.Name):
		return correctionSpreads
	case t.Kind != eval.Linear:
		return nonlinearSpreads
	}
	return linearSpreads
}

const (
	materialTerm   = "material"
	squaresTerm    = "psqt"
	placementGroup = "placement"
	files          = 8
	squares        = 64

	mostPieceValues = 8 // a model's term of up to this size may be its piece values
)

// springs says what is believed before any data is seen: that weights lie near
// the prior, and that those which mean similar things depart from it alike.
func (l *layout) springs(parameters [][2]int, prior []solver.Vec, ridge float64) (springs []solver.Penalty) {
	if ridge == 0 {
		return nil
	}
	blank := !slices.ContainsFunc(prior, func(w solver.Vec) bool { return w != solver.Vec{} })
	pull := func(a, b int, spread float64) {
		springs = append(springs, solver.Penalty{A: a, B: b, Precision: ridge / (spread * spread)})
	}
	link := func(a, b int, spread float64) {
		if a != solver.Fixed && b != solver.Fixed && a != b {
			pull(a, b, spread)
		}
	}
	for _, t := range l.tables {
		spread := l.spreadsOf(t, blank)
		halves := parameters[t.Offset:][:t.Size]
		for i, both := range halves {
			for _, parameter := range slices.Compact(both[:]) {
				if parameter != solver.Fixed {
					pull(parameter, solver.Fixed, spread.own)
				}
			}
			if t.Kind == eval.Linear {
				link(both[solver.MG], both[solver.EG], spread.phase)
			}
			eachAlike(t.Axes, i, func(j int) {
				link(both[solver.MG], halves[j][solver.MG], spread.alike)
				link(both[solver.EG], halves[j][solver.EG], spread.alike)
			})
		}
	}
	return springs
}

// eachAlike visits the later cells of a table that should resemble cell i.
func eachAlike(axes []eval.Axis, i int, visit func(j int)) {
	stride := 1
	for _, axis := range slices.Backward(axes) {
		at := i / stride % len(axis.Labels)
		switch {
		case axis.Name == "square":
			if file := at % files; file < files-1 {
				visit(i + stride)
				if file < files/2 {
					visit(i + (files-1-2*file)*stride)
				}
			}
			if at+files < squares {
				visit(i + files*stride)
			}
		case axis.Name != "" && at+1 < len(axis.Labels) && inSeries(axis.Labels[at]):
			visit(i + stride)
		}
		stride *= len(axis.Labels)
	}
}

// inSeries reports whether a label is a number or a pair of files such as "b/g".
func inSeries(label string) bool {
	return label[0] >= '0' && label[0] <= '9' || label[0] == '-' || len(label) == len("b/g") && label[1] == '/'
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
		var tables [][2]int // the first cell and the number of cells
		for _, name := range [...]string{squaresTerm, "from_own_king", "from_enemy_king", "advances"} {
			t := offsets[name]
			if row := slices.Index(t.Axes[0].Labels, kind.String()); row >= 0 {
				size := t.Size / len(t.Axes[0].Labels)
				tables = append(tables, [2]int{t.Offset + row*size, size})
			}
		}
		if kind == board.Pawn { // which is never on an outer rank
			tables[0] = [2]int{tables[0][0] + files, squares - 2*files}
			tables = append(tables, [2]int{offsets["pawn_by_king_wing"].Offset + files, squares - 2*files})
		} else {
			mobility := offsets[kind.String()+"_mobility"]
			tables = append(tables, [2]int{mobility.Offset, mobility.Size})
		}
		value := offsets[materialTerm].Offset + n
		for _, cells := range tables {
			if !fitted[cells[0]] || kind != board.King && !fitted[value] {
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
