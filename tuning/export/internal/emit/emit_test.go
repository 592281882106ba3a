package emit_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/export/internal/emit"
)

// document has a number with a reserved name, a list of one, and a dictionary of pairs.
func document() *emit.Document {
	return &emit.Document{
		Notes: []string{"from C:\\users;\nint x??/"},
		Arrays: []emit.Array{
			{Name: "for", Cells: []emit.Cell{{Values: []int{7}}}},
			{Name: "lone.entry", Shape: []int{1}, Cells: []emit.Cell{{Label: "[0]", Values: []int{-3}}}},
			{Name: "men", Shape: []int{2}, Keys: []string{"P", "N"}, Pairs: true,
				Cells: []emit.Cell{{Label: "[P]", Values: []int{80, 95}}, {Label: "[N]", Values: []int{300, -1}}}},
		},
		Checks: []emit.Check{{FEN: "fen", Score: 12, TableScore: new(10)}},
	}
}

func written(t *testing.T, d *emit.Document, language string) string {
	var text strings.Builder
	testkit.Check(t, d.Write(&text, language))
	return text.String()
}

func TestJSONAndCSVReadBack(t *testing.T) {
	var got struct {
		Notes  []string
		Arrays map[string]any
		Checks []emit.Check
	}
	d := document()
	testkit.Check(t, json.Unmarshal([]byte(written(t, d, "json")), &got))
	if fmt.Sprint(got.Arrays) != "map[for:7 lone.entry:[-3] men:map[N:[300 -1] P:[80 95]]]" ||
		!reflect.DeepEqual(got.Notes, d.Notes) || !reflect.DeepEqual(got.Checks, d.Checks) {
		t.Errorf("got %v", got)
	}
	rows := testkit.Must(csv.NewReader(strings.NewReader(written(t, d, "csv"))).ReadAll())
	want := [][]string{
		{"kind", "name", "cell", "value", "mg", "eg"},
		{"weight", "for", "", "7", "", ""}, {"weight", "lone.entry", "[0]", "-3", "", ""},
		{"weight", "men", "[P]", "", "80", "95"}, {"weight", "men", "[N]", "", "300", "-1"},
		{"check", "fen", "", "12", "", ""}, {"table_check", "fen", "", "10", "", ""},
		{"note", "from C:/users, int x?? /", "", "", "", ""},
	}
	if !reflect.DeepEqual(rows, want) {
		t.Errorf("got %q", rows)
	}
}

func TestGoSourceHasTheTypesOfItsShapes(t *testing.T) {
	for pack, want := range map[string]string{"": "[2][2]int", "S": "[2]int"} {
		d, files := document(), token.NewFileSet()
		d.Pack, d.Respell, d.Unit = pack, true, "type"
		file := testkit.Must(parser.ParseFile(files, "w.go", written(t, d, "go"), 0))
		p := testkit.Must(new(types.Config).Check("w", files, []*ast.File{file}, nil))
		for name, want := range map[string]string{"Men": want, "For": "int", "LoneEntry": "[1]int", "CheckTableScores": "[1]int"} {
			if got := p.Scope().Lookup(name); got == nil || got.Type().String() != want {
				t.Errorf("pack %q: %s is %v, want %s", pack, name, got, want)
			}
		}
	}
}

func TestEachLanguageGetsItsOwnIdiom(t *testing.T) {
	for language, phrases := range map[string][]string{
		"c":          {"// from C:/users; int x?? / static const int for_ = 7;", "men[2][2] = {{80, 95}, {300, -1}};"},
		"python":     {"for_ = 7", "lone_entry = (-3,)", `men = {"P": (80, 95), "N": (300, -1)}`},
		"rust":       {"pub const men: [[i32; 2]; 2] = [[80, 95], [300, -1]];"},
		"java":       {"final class Weights {", "static final int[][] men = {{80, 95}, {300, -1}};"},
		"javascript": {"module.exports = { check_fens, check_scores, check_table_scores, for_, lone_entry, men };"},
	} {
		testkit.Shows(t, func(w io.Writer) { testkit.Check(t, document().Write(w, language)) }, phrases...)
	}
}

func TestNothingIsWrittenIfNamesCollide(t *testing.T) {
	for _, name := range []string{"lone_entry", "check_fens", "check_scores", "S"} {
		d := document()
		d.Pack, d.Arrays[0].Name = "S", name
		var text strings.Builder
		if err := d.Write(&text, "c"); err == nil || !strings.Contains(err.Error(), "called "+name) || text.Len() > 0 {
			t.Errorf("%s: %v, after writing %q", name, err, &text)
		}
	}
}
