package export

import (
	"cmp"
	"math"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning"
)

// fit states the target's evaluation as a [tuning.Model]. Each of Farsight's terms
// becomes up to three of its size: one for its tapered weights, and one for
// each half of those that are tied, partly kept, or switched between phases.
type fit struct {
	*counter
	layers []layer
	places []place // by slot
	// By weight and half: how often it occurs, and how often for the side with more material.
	seen, lead []value
	counts     []tuning.Count
}

// layer is a term of the model.
type layer struct {
	eval.Term
	name    string
	tapered bool
	half    int // the one that it holds, if it is not tapered
	first   int // among the model's weights
}

// place says where the model has a slot.
type place struct {
	fitted       bool
	layer, entry int
}

func (e *Export) newFit() *fit {
	f := &fit{counter: e.newCounter(), places: make([]place, len(e.leader)), seen: make([]value, len(e.values)), lead: make([]value, len(e.values))}
	bound, size := e.bound(), 0
	for _, t := range e.terms {
		from := len(f.layers)
		for s := slotOf(t.Offset, 0); s < slotOf(t.Offset+t.Size, 0); s++ {
			i := s.index()
			if e.parts[i] == 0 || e.kept[s] || e.leader[s] != s {
				f.places[s] = f.places[e.leader[s]]
				continue
			}
			want := layer{Term: t, name: t.Name, half: s.half(), first: size}
			early, late := slotOf(i, 0), slotOf(i, 1)
			if e.profile.Phases == tapered && e.leader[late] == late && !bound[early] && !bound[late] {
				want.tapered, want.half = true, 0
			}
			n := slices.IndexFunc(f.layers[from:], func(l layer) bool { return l.tapered == want.tapered && l.half == want.half })
			if n < 0 {
				n = len(f.layers) - from
				want.name += "__"[:n]
				f.layers, size = append(f.layers, want), size+t.Size
			}
			f.places[s] = place{true, from + n, i - t.Offset}
		}
	}
	return f
}

// modelOf returns the model with the values of an export, rounded.
func (f *fit) modelOf(e *Export) *tuning.Model {
	m := &tuning.Model{Phase: f.profile.fullPhase()}
	for _, l := range f.layers {
		t := tuning.Term{Name: l.name, Tapered: l.tapered}
		for _, axis := range l.Axes {
			t.Shape = append(t.Shape, len(axis.Labels))
		}
		for _, v := range e.values[l.Offset:][:l.Size] {
			t.MG = append(t.MG, int(math.Round(v[l.half])))
			if l.tapered {
				t.EG = append(t.EG, int(math.Round(v[1])))
			}
		}
		m.Terms = append(m.Terms, t)
	}
	return m
}

func (f *fit) newSet(anchor *Export, threads int) (*tuning.ModelSet, error) {
	set, err := tuning.NewModelSet(f.modelOf(f.Export), tuning.Selection{}, threads)
	if err != nil {
		return nil, err
	}
	axes := map[string][]eval.Axis{}
	for _, l := range f.layers {
		axes[l.name] = l.Axes
	}
	return set, set.SetPrior(f.modelOf(anchor), axes)
}

func (f *fit) row(p *board.Position, label tuning.Label) tuning.Row {
	f.counts = f.counts[:0]
	full, ahead, fixed := float64(f.profile.fullPhase()), float64(sideAhead(p)), 0.0
	for _, u := range f.uses(p) {
		for half, phase := range [halves]float64{float64(u.phase), full - float64(u.phase)} {
			s, n := slotOf(u.index, half), float64(u.n)
			f.seen[u.index][half] += phase / full
			f.lead[u.index][half] += ahead * n * phase / full
			switch at := f.places[s]; {
			case !at.fitted:
				fixed += n * phase / full * *f.at(s)
			case !f.layers[at.layer].tapered:
				f.count(at, n*phase)
			case half == 0:
				f.count(at, n*full)
			}
		}
	}
	for i := range f.counts {
		f.counts[i].N /= full
	}
	return tuning.Row{Counts: f.counts, Phase: float64(f.profile.phase(p, board.White)), FixedMG: fixed, FixedEG: fixed, Label: label}
}

// count adds to a row. Most of White's counts cancel with Black's, and then cost the fit nothing.
func (f *fit) count(at place, n float64) {
	index := f.layers[at.layer].first + at.entry
	if i := slices.IndexFunc(f.counts, func(c tuning.Count) bool { return c.Index == index }); i >= 0 {
		f.counts[i].N += n
	} else {
		f.counts = append(f.counts, tuning.Count{Index: index, N: n})
	}
}

// sideAhead returns 1 if White has more material, -1 if Black has, and else 0.
func sideAhead(p *board.Position) int {
	lead := 0
	for kind := board.Pawn; kind <= board.Queen; kind++ {
		lead += kind.Value() * (p.Pieces(board.White, kind).Count() - p.Pieces(board.Black, kind).Count())
	}
	return cmp.Compare(lead, 0)
}

// valuesOf returns the start, moved as far as the model has. What the data does not touch stays exactly as it was.
func (f *fit) valuesOf(m *tuning.Model) []value {
	values := slices.Clone(f.values)
	for i, at := range f.places {
		s := slot(i)
		if at.fitted {
			numbers := m.Terms[at.layer].MG
			if f.layers[at.layer].tapered && s.half() == 1 {
				numbers = m.Terms[at.layer].EG
			}
			values[s.index()][s.half()] += float64(numbers[at.entry]) - math.Round(*f.at(s))
		}
	}
	return values
}
