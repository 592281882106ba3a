package tuning

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/internal/sys/textfile"
)

// traceMagic is the first word of a trace.
const traceMagic = "farsight-trace"

// TraceReader reads the text in which any engine can print its terms and, for
// each position, a label, a phase and counts:
//
//	farsight-trace 1
//	term material[5] tapered
//	term tempo
//	1.0 24 material[0]:1 tempo:-1
//
// docs/own-engine.md defines the format. A line can be 16 MiB long.
type TraceReader struct {
	name    string
	text    io.Closer
	lines   *textfile.Scanner
	words   []string // of the line that is next to be used; none at the end
	model   *Model
	terms   map[string]int // their places in the model
	offsets []int
	counts  []Count
}

// NewTraceReader reads the header of a trace, which may be compressed or in any
// usual encoding. Name is for errors.
func NewTraceReader(r io.Reader, name string) (*TraceReader, error) {
	text, err := textfile.NewReader(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	t := &TraceReader{name: name, text: text, lines: textfile.NewScanner(text), terms: map[string]int{}}
	t.advance()
	if t.model, err = t.readHeader(); err != nil {
		text.Close()
		return nil, t.locate(cmp.Or(t.lines.Err(), err))
	}
	offset := 0
	for i, term := range t.model.Terms {
		t.terms[term.Name], t.offsets = i, append(t.offsets, offset)
		offset += term.Size()
	}
	return t, nil
}

// Model returns the terms that the header declares, with its starting values.
// The caller must not change them.
func (t *TraceReader) Model() *Model { return t.model }

// Close frees what the reader holds. It does not close the file.
func (t *TraceReader) Close() error { return t.text.Close() }

func (t *TraceReader) locate(err error) error {
	return fmt.Errorf("%s:%d: %w", t.name, max(1, t.lines.Line()), err)
}

// advance moves to the next line that is more than a comment.
func (t *TraceReader) advance() {
	for t.words = t.words[:0]; len(t.words) == 0 && t.lines.Scan(); {
		line, _, _ := strings.Cut(t.lines.Text(), "#")
		t.words = slices.AppendSeq(t.words, strings.FieldsSeq(line))
	}
}

// Each calls use with every position in order. A row's Group is its game, or
// else its BlockGroup; its Counts are reused. If a line cannot be read or use
// refuses it, skip gets the error with its place, and reading goes on unless
// skip returns an error.
func (t *TraceReader) Each(use func(Row) error, skip func(error) error) error {
	for rows := 0; len(t.words) > 0; {
		if t.words[0] == traceMagic { // traces that were joined end to end
			again, err := t.readHeader()
			if err == nil && !reflect.DeepEqual(again, t.model) {
				err = errors.New("the header above differs from the first")
			}
			if err != nil {
				return t.locate(err)
			}
			continue
		}
		row, err := t.parseRow(BlockGroup(rows))
		if err == nil {
			err = use(row)
		}
		if err == nil {
			rows++
		} else if err := skip(t.locate(err)); err != nil {
			return err
		}
		t.advance()
	}
	if err := t.lines.Err(); err != nil {
		return t.locate(err)
	}
	return nil
}

func (t *TraceReader) parseRow(group int64) (row Row, err error) {
	row.Group = group
	if row.Result, err = parseResult(t.words[0]); err != nil {
		return row, err
	}
	if len(t.words) < 2 {
		return row, errors.New("the phase is missing after the result")
	}
	if row.Phase, err = parseNumber(t.words[1]); err != nil {
		return row, fmt.Errorf("the phase: %w", err)
	}
	t.counts = t.counts[:0]
	for _, word := range t.words[2:] {
		if key, count, ok := strings.Cut(word, ":"); ok {
			err = t.parseCount(key, count)
		} else {
			err = row.parseField(word)
		}
		if err != nil {
			return row, fmt.Errorf("%.40q: %w", word, err)
		}
	}
	row.Counts = t.counts
	return row, nil
}

func parseResult(text string) (float64, error) {
	switch text {
	case "1-0":
		return 1, nil
	case "1/2-1/2":
		return 0.5, nil
	case "0-1":
		return 0, nil
	case "*":
		return math.NaN(), nil
	}
	result, err := parseNumber(text)
	if err != nil {
		return 0, fmt.Errorf("the result is %.40q, want 0 to 1, 1-0, 1/2-1/2, 0-1 or *", text)
	}
	return result, nil
}

func parseNumber(text string) (float64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, fmt.Errorf("%.40q is not a number", text)
	}
	return n, nil
}

func (r *Row) parseField(word string) (err error) {
	switch key, value, _ := strings.Cut(word, "="); key {
	case "score":
		r.Score, err = parseNumber(value)
		r.HasScore = true
	case "weight":
		if r.Weight, err = parseNumber(value); err == nil && r.Weight <= 0 {
			err = errors.New("a weight must be above 0")
		}
	case "game":
		if r.Group, err = strconv.ParseInt(value, 10, 64); err != nil {
			err = errors.New("a game must be a whole number")
		}
	case "fixed_mg":
		r.FixedMG, err = parseNumber(value)
	case "fixed_eg":
		r.FixedEG, err = parseNumber(value)
	default:
		err = errors.New("want WEIGHT:COUNT, or a value for score=, game=, weight=, fixed_mg= or fixed_eg=")
	}
	return err
}

func (t *TraceReader) parseCount(key, count string) error {
	index, err := t.parseIndex(key)
	if err != nil {
		return err
	}
	n, err := parseNumber(count)
	t.counts = append(t.counts, Count{index, n})
	return err
}

// parseIndex reads "17", "tempo", "psqt[1][21]" or "psqt[85]".
func (t *TraceReader) parseIndex(key string) (int, error) {
	if key != "" && key[0] <= '9' {
		index, err := strconv.Atoi(key)
		if err != nil {
			return 0, errors.New("want a weight's name or number before the colon")
		}
		return index, nil
	}
	var buffer [maxAxes]int
	name, subscripts, err := splitSubscripts(key, buffer[:0])
	if err != nil {
		return 0, err
	}
	place, ok := t.terms[name]
	if !ok {
		return 0, errors.New("the header declares no such term")
	}
	term := t.model.Terms[place]
	shape := term.Shape
	if len(subscripts) == 1 {
		shape = []int{term.Size()}
	}
	if len(subscripts) != len(shape) {
		return 0, fmt.Errorf("the term takes %d subscripts", len(shape))
	}
	index := 0
	for axis, at := range subscripts {
		if at >= shape[axis] {
			return 0, fmt.Errorf("%d is beyond the last subscript, %d", at, shape[axis]-1)
		}
		index = index*shape[axis] + at
	}
	return t.offsets[place] + index, nil
}

// splitSubscripts reads "name[1][2]", and appends the numbers to a list.
func splitSubscripts(text string, numbers []int) (string, []int, error) {
	name, _, _ := strings.Cut(text, "[")
	for rest := text[len(name):]; rest != ""; {
		inside, after, closed := strings.Cut(rest[1:], "]")
		n, err := strconv.Atoi(inside)
		if rest[0] != '[' || !closed || err != nil || n < 0 {
			return "", nil, errors.New("want whole numbers in brackets after the name, as in psqt[6][64]")
		}
		numbers, rest = append(numbers, n), after
	}
	return name, numbers, nil
}
