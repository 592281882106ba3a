package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/farsight/farsight/eval/formula"
)

const (
	formatName = "farsight-weights"
	// A file has the newer version only if it has formulas, so that older programs read all that they can.
	plainVersion, formatVersion = 1, 2
)

// Write writes the weights file: JSON, laid out to be read and compared. Terms
// that are all zero are left out.
func (w *Weights) Write(out io.Writer) error {
	text, err := w.MarshalJSON()
	if err == nil {
		_, err = out.Write(append(text, '\n'))
	}
	return err
}

// MarshalJSON returns the content of the weights file.
func (w Weights) MarshalJSON() ([]byte, error) {
	if len(w.Values) != w.Size() {
		return nil, fmt.Errorf("%d weights, want %d", len(w.Values), w.Size())
	}
	provenance, err := json.MarshalIndent(w.Provenance, "  ", "  ")
	if err != nil {
		return nil, err
	}
	version, formulas := plainVersion, ""
	if len(w.rules) > 0 {
		version, formulas = formatVersion, w.formulasJSON()
	}
	var text bytes.Buffer
	fmt.Fprintf(&text, "{\n  \"format\": %q,\n  \"version\": %d,\n  \"k\": %v,\n  \"provenance\": %s,\n%s  \"terms\": {",
		formatName, version, w.K, provenance, formulas)
	for i, t := range w.termsInUse() {
		if i > 0 {
			text.WriteByte(',')
		}
		var mg, eg []int
		for _, v := range w.of(t) {
			mg, eg = append(mg, v.MG), append(eg, v.EG)
		}
		fmt.Fprintf(&text, "\n    %q: {", t.Name)
		if t.Kind != Scale {
			text.WriteString("\n      \"mg\": " + nested(mg, t.Axes, "      ") + ",")
		}
		text.WriteString("\n      \"eg\": " + nested(eg, t.Axes, "      ") + "\n    }")
	}
	text.WriteString("\n  }\n}")
	return text.Bytes(), nil
}

// nested writes values as lists within lists, a row of the table to a line.
func nested(values []int, axes []Axis, indent string) string {
	if len(axes) == 0 {
		return fmt.Sprint(values[0])
	}
	row := func(values []int) string {
		cells := make([]string, len(values))
		for i, v := range values {
			cells[i] = fmt.Sprintf("%4d", v)
		}
		return strings.Join(cells, ",")
	}
	var lines []string
	switch {
	case len(axes) > 1:
		for part := range slices.Chunk(values, len(values)/len(axes[0].Labels)) {
			lines = append(lines, nested(part, axes[1:], indent+"  "))
		}
	case axes[0].Name == "square":
		for rank := range slices.Chunk(values, 8) {
			lines = append(lines, row(rank))
		}
	default:
		return "[" + row(values) + "]"
	}
	return "[\n  " + indent + strings.Join(lines, ",\n  "+indent) + "\n" + indent + "]"
}

// UnmarshalJSON reads the content of a weights file. An absent term is zero; an
// unknown name or a wrong shape is an error that names it.
func (w *Weights) UnmarshalJSON(text []byte) error {
	var file struct {
		Format     string
		Version    int
		K          *float64
		Provenance Provenance
		Formulas   json.RawMessage
		Terms      map[string]map[string]any
	}
	err := json.Unmarshal(text, &file)
	_, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case !isSyntax && file.Format != formatName:
		return fmt.Errorf(`not a weights file: it lacks "format": %q`, formatName)
	case file.Version > formatVersion:
		return fmt.Errorf("the weights have format version %d, and this Farsight reads up to %d: upgrade it", file.Version, formatVersion)
	case err != nil:
		return locate(text, err)
	case file.Version < 1:
		return fmt.Errorf(`"version" is missing; it is %d, or %d with formulas`, plainVersion, formatVersion)
	case file.Terms == nil:
		return errors.New(`"terms" is missing`)
	case file.K != nil && *file.K <= 0:
		return fmt.Errorf(`"k" is %v, want a positive number`, *file.K)
	}

	read := Zero()
	if file.Version > plainVersion && file.Formulas != nil {
		if read, err = readFormulas(file.Formulas, file.Terms); err != nil {
			return fmt.Errorf(`"formulas": %w`, err)
		}
	}
	read.Provenance = file.Provenance
	if file.K != nil {
		read.K = *file.K
	}
	for _, name := range slices.Sorted(maps.Keys(file.Terms)) {
		if err := read.setTerm(name, file.Terms[name]); err != nil {
			return fmt.Errorf("term %q: %w", name, err)
		}
	}
	*w = *read
	return nil
}

// formulasJSON returns the lines of the key "formulas".
func (w *Weights) formulasJSON() string {
	var list strings.Builder
	encoder := json.NewEncoder(&list)
	encoder.SetEscapeHTML(false) // most formulas have an &
	encoder.SetIndent("  ", "  ")
	_ = encoder.Encode(w.Formulas()) // strings and numbers always encode
	return `  "formulas": ` + strings.TrimSpace(list.String()) + ",\n"
}

// readFormulas returns zero weights with a file's formulas. One whose name has since been given
// to a built-in term gets another, there and among the values, so that the file means what it did.
func readFormulas(text []byte, values map[string]map[string]any) (*Weights, error) {
	var terms []formula.Term
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&terms); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	taken := takenNames()
	for i, t := range terms {
		if slices.Contains(taken, t.Name) {
			terms[i].Name += "_formula"
			if phases, ok := values[t.Name]; ok {
				values[terms[i].Name] = phases
				delete(values, t.Name)
			}
		}
	}
	return Zero().With(terms...)
}

// locate gives a JSON error its line.
func locate(text []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: not the JSON of a weights file: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %q cannot hold a %s", line(wrong.Offset), strings.ToLower(wrong.Field), wrong.Value)
	}
	return err
}

func (w *Weights) setTerm(name string, phases map[string]any) error {
	t, ok := w.termNamed(name)
	if !ok {
		return errors.New("no such term; it is misspelt, or from a newer Farsight")
	}
	want := []string{"eg", "mg"}
	if t.Kind == Scale {
		want = want[:1]
	}
	if have := slices.Sorted(maps.Keys(phases)); !slices.Equal(have, want) {
		return fmt.Errorf("has the keys %q, want %q", have, want)
	}
	for _, phase := range want {
		values, err := flatten(nil, phases[phase], t.Axes, phase)
		if err != nil {
			return err
		}
		for i, v := range values {
			if phase == "mg" {
				w.of(t)[i].MG = v
			} else {
				w.of(t)[i].EG = v
			}
		}
	}
	return nil
}

// flatten appends the numbers of nested lists that must have the axes' shape.
func flatten(values []int, node any, axes []Axis, place string) ([]int, error) {
	if len(axes) == 0 {
		v, ok := node.(float64)
		if !ok || v != math.Trunc(v) || math.Abs(v) > MaxWeight {
			shown, _ := json.Marshal(node)
			return nil, fmt.Errorf("%s is %.40s, want a whole number from %d to %d", place, shown, -MaxWeight, MaxWeight)
		}
		return append(values, int(v)), nil
	}
	list, _ := node.([]any)
	if len(list) != len(axes[0].Labels) {
		return nil, fmt.Errorf("%s has the wrong shape: want a list of %d, by %s, found %d", place, len(axes[0].Labels), axes[0].Name, len(list))
	}
	for i, item := range list {
		var err error
		if values, err = flatten(values, item, axes[1:], place+"["+axes[0].Labels[i]+"]"); err != nil {
			return nil, err
		}
	}
	return values, nil
}
