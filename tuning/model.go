package tuning

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/textfile"
)

// Model is another engine's evaluation: a sum of counts times weights. With p
// the phase, a weight is worth (MG*p + EG*(Phase-p)) / Phase.
type Model struct {
	Name  string  `json:"name,omitempty"`
	K     float64 `json:"k"`
	Phase int     `json:"phase"` // of the opening position; that of a bare endgame is 0
	Terms []Term  `json:"terms"`
	// Provenance says how the weights were made.
	Provenance string `json:"provenance,omitempty"`
}

// Term is a named weight or table of weights. The weights of a model are
// numbered from 0, term by term, with the last axis of a table running fastest.
type Term struct {
	Name    string `json:"name"`            // an identifier, as in C
	Shape   []int  `json:"shape,omitempty"` // the length of each axis; none for a single weight
	Tapered bool   `json:"tapered"`
	// MG and EG hold a value for each weight. An untapered term has MG alone.
	// Values that are left out altogether are zero.
	MG []int `json:"mg"`
	EG []int `json:"eg,omitempty"`
}

// Limits on a model. The curvature of maxModelWeights tapered weights takes 2 GiB.
const (
	maxModelWeights = 8192
	maxAxes         = 8
	maxModelValue   = 1 << 30
	maxModelBytes   = 16 << 20
)

const (
	modelFormat  = "farsight-model"
	modelVersion = 1
)

// ErrNotModel is returned for a file that does not claim to be a model, such as a weights file.
var ErrNotModel = errors.New("not a model file, as `farsight tune` makes from a trace")

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// Size returns the number of weights in the term.
func (t Term) Size() int {
	size := 1
	for _, length := range t.Shape {
		size *= length
	}
	return size
}

func (t Term) check() error {
	if !identifier.MatchString(t.Name) {
		return errors.New("a name takes letters, digits and _, and cannot begin with a digit")
	}
	size := 1
	for _, length := range t.Shape {
		if length < 1 || length > maxModelWeights/size || len(t.Shape) > maxAxes {
			return fmt.Errorf("a table has up to %d axes and from 1 to %d weights", maxAxes, maxModelWeights)
		}
		size *= length
	}
	if !t.Tapered && t.EG != nil {
		return errors.New("it has endgame values but is not tapered")
	}
	for _, values := range [][]int{t.MG, t.EG} {
		if values != nil && len(values) != size {
			return fmt.Errorf("it has %d values, want %d", len(values), size)
		}
		if slices.ContainsFunc(values, func(v int) bool { return v < -maxModelValue || v > maxModelValue }) {
			return fmt.Errorf("a value lies beyond ±%d", maxModelValue)
		}
	}
	return nil
}

// completed checks the model, and returns a copy in which nothing is left out.
func (m *Model) completed() (*Model, error) {
	switch {
	case len(m.Terms) == 0:
		return nil, errors.New("the model has no terms")
	case m.Phase < 0 || m.K < 0 || math.IsNaN(m.K):
		return nil, errors.New("the model's phase and K must be positive")
	}
	c := *m
	c.Terms = nil
	if c.K == 0 {
		c.K = eval.DefaultK
	}
	if c.Phase == 0 {
		c.Phase = eval.MaxPhase
	}
	size, seen := 0, map[string]bool{}
	for _, t := range m.Terms {
		if err := t.check(); err != nil {
			return nil, fmt.Errorf("term %.40q: %w", t.Name, err)
		}
		if seen[t.Name] {
			return nil, fmt.Errorf("term %.40q is declared twice", t.Name)
		}
		size += t.Size()
		if size > maxModelWeights {
			return nil, fmt.Errorf("the model has more than %d weights", maxModelWeights)
		}
		seen[t.Name] = true
		t.Shape, t.MG = slices.Clone(t.Shape), padded(t.MG, t.Size())
		if t.Tapered {
			t.EG = padded(t.EG, t.Size())
		}
		c.Terms = append(c.Terms, t)
	}
	return &c, nil
}

func padded(values []int, size int) []int {
	c := make([]int, size)
	copy(c, values)
	return c
}

type modelFile struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Model
}

// LoadModel reads a file that [Model.Write] wrote.
func LoadModel(path string) (*Model, error) {
	file, err := textfile.Open(path, nil)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m, err := readModel(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func readModel(r io.Reader) (*Model, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxModelBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxModelBytes {
		return nil, fmt.Errorf("%w: it is larger than %d MiB", ErrNotModel, maxModelBytes>>20)
	}
	var file modelFile
	err = json.Unmarshal(text, &file)
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("%w: byte %d: %v", ErrNotModel, syntax.Offset, err)
	case file.Format != modelFormat:
		return nil, ErrNotModel
	case file.Version != modelVersion:
		return nil, fmt.Errorf("the model has version %d, and this Farsight reads version %d", file.Version, modelVersion)
	case err != nil:
		return nil, err
	}
	return file.completed()
}

// numberPerLine matches what indenting puts between the numbers of a list.
var numberPerLine = regexp.MustCompile(`\n\s+(-?\d)|(\d)\n\s+(\])`)

// Write writes the model as JSON.
func (m *Model) Write(w io.Writer) error {
	complete, err := m.completed()
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(modelFile{modelFormat, modelVersion, *complete}, "", "  ")
	if err != nil {
		return err
	}
	for numberPerLine.Match(text) {
		text = numberPerLine.ReplaceAll(text, []byte("$1$2$3"))
	}
	_, err = w.Write(append(text, '\n'))
	return err
}
