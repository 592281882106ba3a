package export_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/export"
)

var extensions = map[string]string{"c": "c", "cpp": "cpp", "rust": "rs", "go": "go", "python": "py", "java": "java", "javascript": "js", "json": "json"}

// bare returns a file's arrays, without notes, checks and space.
func bare(text string) string {
	var kept []string
	for line := range strings.Lines(text) {
		if strings.Contains(line, "check_fens") || strings.Contains(line, `"checks"`) {
			break
		}
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "# ") && !strings.HasSuffix(line, `.",`) {
			kept = append(kept, strings.Fields(line)...)
		}
	}
	return strings.Join(kept, "")
}

func TestPatchGivesWhatAFreshExportWould(t *testing.T) {
	for target := range engines {
		old, fresh := testkit.Must(export.New(tables(1), profile(target))), testkit.Must(export.New(tables(2), profile(target)))
		for language, extension := range extensions {
			before, _ := write(old, export.Style{Language: language})
			want, _ := write(fresh, export.Style{Language: language})
			p, err := fresh.Patch(export.File{Path: "a." + extension, Content: []byte(before)})
			if err != nil {
				t.Fatalf("%s in %s: %v", target, language, err)
			}
			if bare(string(p.Files[0].Content)) != bare(want) || bare(before) == bare(want) || len(p.Doubts) > 0 {
				t.Errorf("%s in %s: doubts %q, difference\n%.600s", target, language, p.Doubts, p.Diff)
			}
			if again := testkit.Must(fresh.Patch(p.Files[0])); again.Diff != "" {
				t.Errorf("%s in %s: a second patch changes\n%.600s", target, language, again.Diff)
			}
		}
	}
}

func TestPatchKeepsTheEnginesScaleAndKing(t *testing.T) {
	e := testkit.Must(export.New(eval.Material(), profile(`array = [{name = "v", holds = ["material", 0]}]`)))
	p := testkit.Must(e.Patch(export.File{Path: "a.c", Content: []byte("int v[] = {208, 781, 825, 1276, 2538, KING};")}))
	if got := string(p.Files[0].Content); got != "int v[] = {208, 624, 624, 1040, 1872, KING};" {
		t.Errorf("got %s", got)
	}
}

func TestPatchRefusals(t *testing.T) {
	e := testkit.Must(export.New(eval.Material(), profile(`array = [{name = "v", holds = "material"}]`)))
	for text, want := range map[string]string{
		"// v = {1, 3, 3, 5, 9}":                      "no numbers are assigned to v",
		"v = {1, 3, 3, 5, 9};\nv = {1, 2};":           "ambiguous: it is defined at a.c:1 and a.c:2",
		"v = {1, 3, 3, 5, 9, 0}":                      "a.c:1: v has 6 entries, and the profile gives it 5",
		"v = {1, 3, 3,\n5 -9}":                        `"5 -9", on line 2`,
		"v = {1, 3, x[3], 5, 9}":                      `"x[3]" on line 1, where material[bishop] wants a number`,
		"v = {P: 1, B: 3, N: 3, R: 5, Q: 9}":          "say what they mean with `keys`",
		"unsigned char v[] = {30, 90, 90, 150, 250};": "material[queen] is 270, and its type char holds 0 to 255",
	} {
		if _, err := e.Patch(export.File{Path: "a.c", Content: []byte(text)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestPatchDoubtsAWrongProfile(t *testing.T) {
	layout := func(settings, values string) *export.Export {
		return testkit.Must(export.New(tables(1), profile(settings+"\narray = [{name = 't', holds = 'psqt'}, {name = 'v', holds = "+values+"}]")))
	}
	const a1, inOrder = "first = 'a1'\n", "'material'"
	for _, c := range []struct{ settings, values, want string }{
		{"first = 'a8'", inOrder, "upside down"},
		{a1 + "material = 'folded'", inOrder, "include the pieces' values"},
		{a1 + "king = 20000", inOrder, "set `king`"},
		{a1, "['material[pawn]', 'material[rook]', 'material[knight]', 'material[bishop]', 'material[queen]']", "order of the pieces"},
	} {
		text, _ := write(layout(c.settings, c.values), export.Style{})
		if p := testkit.Must(layout(a1, inOrder).Patch(export.File{Path: "a.c", Content: []byte(text)})); !strings.Contains(fmt.Sprint(p.Doubts), c.want) {
			t.Errorf("doubts are %q, want %q", p.Doubts, c.want)
		}
	}
}

func TestPatchAFittedTrace(t *testing.T) {
	model := &tuning.Model{Terms: []tuning.Term{
		{Name: "Tempo", MG: []int{11}}, {Name: "Passed", Shape: []int{2}, Tapered: true, MG: []int{1, 2}, EG: []int{3, 4}},
	}}
	for _, c := range []struct {
		profile       *export.Profile
		before, after string
	}{
		{nil, "#define Tempo 5\nint Passed[] = {S(0, 0), S(0, 0)};", "#define Tempo 11\nint Passed[] = {S(1, 3), S(2, 4)};"},
		{
			profile(`array = [{name = "p.late", holds = "Passed.eg"}, {name = "T", holds = "Tempo", occurrence = 2}]`),
			"T = 1; T = 2; p = {early: [0, 0], late: [0, 0]}", "T = 1; T = 11; p = {early: [0, 0], late: [3, 4]}",
		},
	} {
		p := testkit.Must(testkit.Must(export.FromModel(model, c.profile)).Patch(export.File{Path: "a.c", Content: []byte(c.before)}))
		if got := string(p.Files[0].Content); got != c.after {
			t.Errorf("got %q, want %q", got, c.after)
		}
	}
}
