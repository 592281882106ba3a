package sheet

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning"
)

// Subject is what can be shown and compared: Farsight's weights, or a model that
// was fitted to another engine's trace, whose values are then laid out by its own terms.
type Subject struct {
	store.Weights
	Model *tuning.Model // nil for Farsight's weights

	terms     []eval.Term
	untapered map[string]bool
}

// Own returns Farsight's weights as a subject.
func Own(w store.Weights) Subject { return Subject{Weights: w, terms: w.Weights.Terms()} }

// LoadSubject returns built-in weights, or the weights or the model of a file.
func LoadSubject(ctx context.Context, name string) (Subject, error) {
	w, weightsErr := player.FindWeights(ctx, name, "")
	if weightsErr == nil {
		return Own(w), nil
	}
	model, err := tuning.LoadModel(name)
	if errors.Is(err, tuning.ErrNotModel) || errors.Is(err, os.ErrNotExist) {
		return Subject{}, weightsErr
	}
	if err != nil {
		return Subject{}, err
	}
	s := Subject{Model: model, untapered: map[string]bool{}}
	values := &eval.Weights{K: model.K, Provenance: eval.Provenance{Source: model.Provenance}}
	for _, term := range model.Terms {
		t := eval.Term{Name: term.Name, Group: term.Name, Offset: len(values.Values), Size: term.Size(), Axes: make([]eval.Axis, len(term.Shape))}
		for axis, length := range term.Shape {
			for i := range length {
				t.Axes[axis].Labels = append(t.Axes[axis].Labels, strconv.Itoa(i))
			}
		}
		for i, mg := range term.MG {
			values.Values = append(values.Values, eval.Weight{MG: mg, EG: mg})
			if term.Tapered {
				values.Values[t.Offset+i].EG = term.EG[i]
			}
		}
		s.terms, s.untapered[t.Name] = append(s.terms, t), !term.Tapered
	}
	hash := sha256.Sum256(fmt.Append(nil, model.Terms))
	s.Weights = store.Weights{WeightsInfo: store.WeightsInfo{Name: name, Hash: fmt.Sprintf("%.8x", hash)}, Weights: values}
	return s, nil
}

// WriteFile writes a weights file or a model file.
func (s Subject) WriteFile(w io.Writer) error {
	if s.Model != nil {
		return s.Model.Write(w)
	}
	return s.Weights.Weights.Write(w)
}

// Select returns the terms that have one of the names or are in a group that
// has, or all terms if there are no names.
func (s Subject) Select(names []string) ([]eval.Term, error) {
	for _, name := range names {
		if !slices.ContainsFunc(s.terms, func(t eval.Term) bool { return name == t.Name || name == t.Group }) {
			return nil, fmt.Errorf("no term or group is called %q; the groups are %s", name, strings.Join(groupsOf(s.terms), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(s.terms), func(t eval.Term) bool {
		return len(names) > 0 && !slices.Contains(names, t.Name) && !slices.Contains(names, t.Group)
	}), nil
}

// Align readies two subjects to be compared, or refuses them if their values do not mean
// the same. Weights get each other's formulas, at zero.
func Align(a, b *Subject) error {
	if a.Model != nil || b.Model != nil {
		return a.checkModels(*b)
	}
	first, second := a.Weights.Weights, b.Weights.Weights
	widened, err := first.With(second.Formulas()...)
	if err != nil {
		return fmt.Errorf("%s and %s cannot be compared: %w", a.Name, b.Name, err)
	}
	for _, t := range second.Formulas() {
		if own := first.Term(t.Name); own != nil && !slices.Equal(own, widened.Term(t.Name)) {
			return fmt.Errorf("%s and %s cannot be compared: they have different formulas called %s", a.Name, b.Name, t.Name)
		}
	}
	a.Weights.Weights, b.Weights.Weights = widened, second.Toward(widened, 0)
	a.terms, b.terms, a.Errors, b.Errors = widened.Terms(), widened.Terms(), nil, nil
	return nil
}

func (s Subject) checkModels(other Subject) error {
	if s.Model == nil || other.Model == nil {
		return fmt.Errorf("%s and %s cannot be compared: one is a model of another engine's terms, and one is Farsight's weights", s.Name, other.Name)
	}
	a, b := s.Model.Terms, other.Model.Terms
	for i := range max(len(a), len(b)) {
		if i >= min(len(a), len(b)) || a[i].Name != b[i].Name || a[i].Tapered != b[i].Tapered || !slices.Equal(a[i].Shape, b[i].Shape) {
			return fmt.Errorf("%s and %s cannot be compared: their term %d differs in name, shape or tapering, or is missing in one", s.Name, other.Name, i+1)
		}
	}
	return nil
}
