package tuning

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/internal/solver"
)

// Selection chooses what a fit may change, by the names of groups or terms.
// All else keeps its starting value.
type Selection struct {
	Terms  []string // none means all
	Freeze []string // taken out again
}

// table is a term of our evaluation or of a Model.
type table struct {
	eval.Term
	untapered bool
}

// layout is what a fit needs to know of the weights, whoever's they are.
type layout struct {
	tables []table
	start  []solver.Vec
	prior  []solver.Vec // what a model is pulled toward, if not its start
	fitted []bool       // by weight
	k      float64
	limit  float64 // of a weight's size
	// own is the starting weights if the terms are Farsight's, so that we know what their axes mean.
	own *eval.Weights

	threads int
	sizes   sizes
	drawn   rows // the latest sample of a large set
}

func (l *layout) choose(selection Selection) error {
	var groups []string
	known := map[string]bool{}
	for _, t := range l.tables {
		if !slices.Contains(groups, t.Group) {
			groups = append(groups, t.Group)
		}
		known[t.Name], known[t.Group] = true, true
	}
	for _, name := range slices.Concat(selection.Terms, selection.Freeze) {
		if !known[name] {
			return fmt.Errorf("no group or term is called %q; choose from %s", name, strings.Join(groups, ", "))
		}
	}
	for _, t := range l.tables {
		in := func(names []string) bool { return slices.Contains(names, t.Name) || slices.Contains(names, t.Group) }
		fitted := (len(selection.Terms) == 0 || in(selection.Terms)) && !in(selection.Freeze)
		l.fitted = append(l.fitted, slices.Repeat([]bool{fitted}, t.Size)...)
	}
	if !slices.Contains(l.fitted, true) {
		return errors.New("every chosen term is frozen, so there is nothing to fit")
	}
	return nil
}

// reset empties a row, and keeps its buffers.
func (*layout) reset(row *solver.Row, label solver.Label) {
	for part := range row.Parts {
		row.Parts[part] = row.Parts[part][:0]
	}
	row.Base, row.Label = solver.Vec{}, label
}

// count adds an entry to a row. Frozen weights cost a pass nothing where they
// are linear or zero.
func (l *layout) count(row *solver.Row, part, index int, n float32) {
	switch w := &l.start[index]; {
	case l.fitted[index] || part != solver.Linear && *w != solver.Vec{}:
		row.Parts[part] = append(row.Parts[part], solver.Entry{Index: int32(index), N: n})
	case part == solver.Linear:
		row.Base[solver.MG] += w[solver.MG] * float64(n)
		row.Base[solver.EG] += w[solver.EG] * float64(n)
	}
}

// number gives a parameter to each half of a fitted weight that is present in the data.
func (l *layout) number(fitted []bool, presence []solver.Vec) (parameters [][2]int, size int) {
	parameters = slices.Repeat([][2]int{{solver.Fixed, solver.Fixed}}, len(l.start))
	for _, t := range l.tables {
		for i := t.Offset; i < t.Offset+t.Size; i++ {
			switch {
			case !fitted[i] || presence[i] == solver.Vec{}:
			case t.untapered:
				parameters[i], size = [2]int{size, size}, size+1
			case t.Kind == eval.Scale:
				parameters[i][solver.EG], size = size, size+1
			default:
				parameters[i], size = [2]int{size, size + 1}, size+2
			}
		}
	}
	return parameters, size
}

func numerals(n int) []string {
	labels := make([]string, n)
	for i := range labels {
		labels[i] = strconv.Itoa(i)
	}
	return labels
}
