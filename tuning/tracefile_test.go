package tuning

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

const traceHeader = `# made by a test
farsight-trace 1
name My Engine
phase 256
term tempo
term psqt[2][3] tapered
start tempo 10
start psqt eg 1, 2, 3, 4, 5, -6
`

// readTrace reads a trace into a set, and returns its rows and the lines that were refused.
func readTrace(text string) (model *Model, rows []Row, skipped []string, err error) {
	reader, err := NewTraceReader(strings.NewReader(text), "t")
	if err != nil {
		return nil, nil, nil, err
	}
	defer reader.Close()
	set := testkit.Must(NewModelSet(reader.Model(), Selection{}, 1))
	err = reader.Each(func(row Row) error {
		err := set.Add(row)
		row.Counts = slices.Clone(row.Counts)
		if err == nil {
			rows = append(rows, row)
		}
		return err
	}, func(err error) error {
		skipped = append(skipped, err.Error())
		return nil
	})
	return reader.Model(), rows, skipped, err
}

func TestTraceIsReadWithEverySpelling(t *testing.T) {
	text := traceHeader + "1-0 256 tempo:1 psqt[1][2]:-2 # a comment\r\n\n" +
		traceHeader + "0.25\t12.5  psqt[4]:+0.5 3:1e2 score=-31 game=7 weight=2 fixed_mg=5 fixed_eg=-6"
	model, rows, skipped, err := readTrace(text)
	wantModel := &Model{Name: "My Engine", K: 2.5, Phase: 256, Terms: []Term{
		{Name: "tempo", MG: []int{10}},
		{Name: "psqt", Shape: []int{2, 3}, Tapered: true, MG: make([]int, 6), EG: []int{1, 2, 3, 4, 5, -6}},
	}}
	wantRows := []Row{
		{Counts: []Count{{0, 1}, {6, -2}}, Phase: 256, Label: Label{Result: 1}},
		{[]Count{{5, 0.5}, {3, 100}}, 12.5, 5, -6, Label{Result: 0.25, Score: -31, HasScore: true, Weight: 2, Group: 7}},
	}
	if err != nil || skipped != nil || !reflect.DeepEqual(model, wantModel) || !reflect.DeepEqual(rows, wantRows) {
		t.Errorf("got %+v\n%+v\n%v, %v", model, rows, skipped, err)
	}
}

func TestBadTraceLinesAreSkippedWithTheirCause(t *testing.T) {
	for line, want := range map[string]string{
		"0,5 1":            `the result is "0,5"`,
		"nan 1":            `the result is "nan"`,
		"2 1":              "the result is 2",
		"* 1":              "neither a result nor a score",
		"1":                "the phase is missing",
		"1 257":            "the phase is 257",
		"1 1 7:1":          "there is no weight 7",
		"1 1 temp:1":       "no such term",
		"1 1 psqt:1":       "takes 2 subscripts",
		"1 1 psqt[0][3]:1": "3 is beyond the last subscript, 2",
		"1 1 psqt[0:1":     "in brackets",
		"1 1 tempo:1e30":   "not a number within",
		"1 1 tempo":        "want WEIGHT:COUNT",
		"1 1 weight=0":     "above 0",
	} {
		_, rows, skipped, err := readTrace(traceHeader + "1 1\n" + line + "\n0 0\n")
		if err != nil || len(rows) != 2 || len(skipped) != 1 || !strings.HasPrefix(skipped[0], "t:10: ") || !strings.Contains(skipped[0], want) {
			t.Errorf("%q: %d rows, %q, %v; want %q", line, len(rows), skipped, err, want)
		}
	}
}

func TestBadTraceHeadersAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       `t:1: want the line "farsight-trace 1"`,
		"farsight-trace\n":                       `t:1: want the line "farsight-trace 1"`,
		"farsight-trace 2 binary\n":              "t:1: the trace has version 2, and this Farsight reads up to 1",
		"farsight-trace 1\n1 0\n":                "t:2: the model has no terms",
		traceHeader + "term tempo":               `t:9: term "tempo": it is declared twice`,
		traceHeader + "term a-b":                 "t:9: term \"a-b\": a name takes",
		traceHeader + "term a[9999999][9999999]": "from 1 to 8192 weights",
		traceHeader + "term a[8192]":             "more than 8192 weights",
		traceHeader + "start psqt 1 2":           "t:9: term \"psqt\": it has 2 values, want 6",
		traceHeader + "start tempo eg 1":         "not tapered",
		traceHeader + "trem a":                   `t:9: the header has "trem"`,
		traceHeader + "1 1\n" + traceHeader + "term new\n1 1": "differs from the first",
	} {
		if _, _, _, err := readTrace(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", strings.TrimPrefix(text, traceHeader), err, want)
		}
	}
}

func modelText(m *Model) []byte {
	var text bytes.Buffer
	testkit.Must(0, m.Write(&text))
	return text.Bytes()
}

func TestModelFileRoundTrip(t *testing.T) {
	model, _, _, _ := readTrace(traceHeader)
	model.Provenance = "a \"file\"\n  1\n ]"
	text := modelText(model)
	if got, err := readModel(bytes.NewReader(text)); err != nil || !reflect.DeepEqual(got, model) || !bytes.Contains(text, []byte("[1,2,3,4,5,-6]")) {
		t.Errorf("%s\ncame back as %+v, %v", text, got, err)
	}
	if _, err := readModel(strings.NewReader(`{"format": "farsight-weights", "terms": {}}`)); !errors.Is(err, ErrNotModel) {
		t.Errorf("a weights file gave %v", err)
	}
}

func FuzzTrace(f *testing.F) {
	f.Add(traceHeader + "1-0 256 tempo:1 psqt[1][2]:-2 3:0.5 score=3 game=1\n* 0 score=1 fixed_mg=2 weight=3")
	f.Fuzz(func(t *testing.T, text string) {
		if model, _, _, err := readTrace(text); err == nil {
			testkit.Must(readModel(bytes.NewReader(modelText(model))))
		}
	})
}

func FuzzModel(f *testing.F) {
	model, _, _, _ := readTrace(traceHeader)
	f.Add(modelText(model))
	f.Fuzz(func(t *testing.T, text []byte) {
		if model, err := readModel(bytes.NewReader(text)); err == nil {
			if again := testkit.Must(readModel(bytes.NewReader(modelText(model)))); !bytes.Equal(modelText(again), modelText(model)) {
				t.Errorf("%+v came back as %+v", model, again)
			}
		}
	})
}
