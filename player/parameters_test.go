package player

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/uci"
)

func parameterFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "p.txt")
	testkit.Check(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func TestParameterFilesAsPeopleSaveThem(t *testing.T) {
	want := []string{"Pawn Structure, int, 90, -5, 200, 12.5, 0.002", `"a,b", float, 0.75, 0, 2, 0.1, 0.002`, "late, 3"}
	for _, text := range []string{
		strings.Join(want, "\n"),
		"\uFEFF# mine\r\nName,Type,Value,Min,Max,C_end,R_end\r\n\r\nPawn Structure,INT,90.0,-5.0,200,12.5,2e-3,\r\n\"a,b\",float,.75,0,2,0.1,0.002\r\nlate,3,,,,,\r\n,,,,,,\r\n",
		"Pawn Structure;int;90;-5;200;12.5;0.002\na,b;float;0.75;0;2;0.1;0.002\nlate\t3\n",
		"sep=;\nPawn Structure;int;90;-5;200;12,5;0,002\na,b;float;0,75;0;2;0,1;0,002\nlate\t3,0\n",
		"Type,Name,Remarks,Value,Min,Max,R end,C end\nint,Pawn Structure,,90,-5,200,0.002,12.5\nfloat,\"a,b\",new,.75,0,2,0.002,0.1\nlate,\t3\n",
	} {
		var got []string
		for _, p := range testkit.Must(ReadParameters(parameterFile(t, text))) {
			got = append(got, p.String())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

// Each file has the value 80, which a tuning then makes 91.5.
func TestOtherTunersFilesAreReadAndKeepTheirForm(t *testing.T) {
	for _, c := range []struct{ text, line, tuned string }{
		{"# Fishtest\r\nm,80,0,160,8,0.0020\r\n", "m, float, 80, 0, 160, 8, 0.002", "91.5"},
		{"m, int, 80, 0, 160, 8, 0.002 # a remark", "m, int, 80, 0, 160, 8, 0.002", "91.5"},
		{"m, int, 80, 0, 160, 0, 0.002", "m, int, 80, 0, 160, 0, 0.002", "91.5"},
		{"Name,Curr,Start,Min,Max,C,C_end,R,R_end\nm,80,75,0,160,9.1000,8.0000,0.0031,0.0020", "m, int, 80, 0, 160, 8, 0.002", "91.5"},
		{"m\t80\t0.7500\t0.0000\t160.0000\t0.0000\t0.0000\t0.0031\t0.0020", "m, float, 80, 0, 160, 8, 0.002", "91.5"},
		{"{\n \"m\": {\"min_value\": 0, \"value\": 80, \"max_value\": 160, \"step\": 8}\n}\n", "m, float, 80, 0, 160, 8, 0.002", "91.5"},
		{"m;int;80;−1\u00a0250;160;8;0,002", "m, int, 80, -1250, 160, 8, 0.002", "91,5"},
		{`{"m": 80}`, "m, 80", "91.5"},
		{"Note;Name;Value;Min;Max;C end;R end\nmine;m;\"80\";0;2.500;2,500;0,002\n", "m, float, 80, 0, 2500, 2.5, 0.002", "91,5"},
		{"m,float,80,0,\"2,500\",2.500,0.002", "m, float, 80, 0, 2500, 2.5, 0.002", "91.5"},
	} {
		path := parameterFile(t, c.text)
		read, err := ReadParameters(path)
		if err != nil || len(read) != 1 || read[0].String() != c.line {
			t.Errorf("%q gives %v, %v", c.text, read, err)
			continue
		}
		got := testkit.Must(RewriteParameters(path, []Parameter{{Name: "M", Value: 91.5}}))
		if want := strings.Replace(c.text, "80", c.tuned, 1); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARewrittenValueIsNeverAmbiguous(t *testing.T) {
	for _, text := range []string{"m;2\n", "m;2,5\n", "m;2.5\n", "m\t2,5\n", "m,\"2,5\"\n"} {
		rewritten := testkit.Must(RewriteParameters(parameterFile(t, text), []Parameter{{Name: "m", Value: 2.125}}))
		if read, err := ReadParameters(parameterFile(t, string(rewritten))); err != nil || read[0].Value != 2.125 {
			t.Errorf("%q gives %v, %v", rewritten, read, err)
		}
	}
}

func TestABadParameterFileIsRefusedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "holds no parameter",
		"\na, int, 1, 0, 2":                      `p.txt:2: got "a, int, 1, 0, 2"; want name, type`,
		"a, bool, 1, 0, 2, 1, 0.002":             "p.txt:1: a: the type is",
		"a;2,500":                                "p.txt:1: a: value: the mark in 2,500 could stand for decimals or thousands",
		"a;2.500":                                "p.txt:1: a: value: the mark in 2.500 could stand",
		"a;2.500\nb;0,5\nc;0.5":                  "p.txt:1: a: value: the mark in 2.500 could stand",
		"{\n\"a\": {\"value\": 1, \"step\": 2}}": "p.txt:2: a: want value alone, or with min_value, max_value and step",
		"{\"a\": 1,\n\"b\": x}":                  "p.txt:2: invalid character",
		"{\"a\": 1} 2":                           "p.txt:1: there is more",
		"name,value\na,0,75":                     `p.txt:2: got "a, 0, 75"`,
		"name,type,value,min,max,step,r_end":     "p.txt:1: the header lacks c_end",
		"a, int, NaN, 0, 2, 1, 0.002":            "a: value: got",
		"a, int, 3, 0, 2, 1, 0.002":              "outside its range",
		"a, int, 1, 2, 0, 1, 0.002":              "must be less than max",
		"a, int, 1, 0, 2, -1, 0.002":             "must not be negative",
		"a, 1\nA, 2":                             "p.txt:2: A is on line 1 already",
		"tempo.mg, 1\nfutility_bas, 2":           "p.txt:2: futility_bas: it is no parameter",
		"futility_base, 9999":                    "p.txt:1: futility_base: got 9999, want a whole number from -100 to 500",
	} {
		if _, err := Parse("default,params=" + quote(parameterFile(t, text))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestParametersSurviveTheTextAndTheID(t *testing.T) {
	path := parameterFile(t, "futility_base, 119.6\nmaterial.knight.mg, int, 400, 0, 900, 10, 0.002")
	p := testkit.Must(Parse("material,factor.material=150,params=" + quote(path) + ",factor.all=200,factor.material=50,razor_depth=3,nodes=9"))
	const text = "material,factor.all=200,factor.material=50,material.knight.mg=400,futility_base=120,nodes=9"
	if p.String() != text || testkit.Must(Parse(text)).ID() != p.ID() {
		t.Errorf("got %s, want %s", p, text)
	}
	want := eval.Material()
	want.Term("material")[1].MG = 400
	if !slices.Equal(p.Weights.Values, want.Values) {
		t.Errorf("the material is %v", p.Weights.Term("material"))
	}
	if got := testkit.Must(ParseID(p.ID())); got.Parameters != p.Parameters || got.Source != want.Hash() {
		t.Errorf("%s reads back as %s", p.ID(), got)
	}
	if _, err := ParseID(p.ID() + ",params=" + path); err == nil {
		t.Error("an ID had a file opened")
	}
	halved := testkit.Must(p.With(Parameter{Name: "factor.all", Value: 100}))
	if got := halved.Weights.Term("material")[1]; got != (eval.Weight{MG: 200, EG: 150}) || p.String() != text {
		t.Errorf("the knight is %v, and the first player %s", got, p)
	}
}

func TestFormulasHaveAFactor(t *testing.T) {
	w := testkit.Must(eval.Material().With(
		formula.Term{Name: "a", Count: "our.rooks"}, formula.Term{Name: "b", Count: "our.rooks", Group: "all"}, formula.Term{Name: "c", Count: "our.rooks", Group: "material"}))
	copy(w.Values[eval.Size():], []eval.Weight{{MG: 10}, {MG: 10}, {MG: 10}})
	p := testkit.Must(Parse("material,factor.formulas=300,factor.all=200"))
	if got := p.WithWeights(w).Weights.Values[eval.Size():]; !slices.Equal(got, []eval.Weight{{MG: 60}, {MG: 60}, {MG: 20}}) {
		t.Errorf("got %v", got)
	}
	isOffered := func(p Player) bool {
		return slices.ContainsFunc(testkit.Must(p.Tunables(t.Context())), func(p Parameter) bool { return p.Name == "factor.formulas" })
	}
	if isOffered(p) || !isOffered(p.WithWeights(w)) {
		t.Error("the factor should be offered just for weights with formulas")
	}
}

func TestEveryWeightHasANameOfItsOwnThatTheTextCanHold(t *testing.T) {
	seen := map[string]bool{}
	for _, half := range eval.Default().Adjustables(nil) {
		if seen[half.Name] || !settingStart.MatchString(half.Name+"=1") {
			t.Errorf("%q", half.Name)
		}
		seen[half.Name] = true
	}
}

func TestAFileSetsAnEnginesOptions(t *testing.T) {
	p := testkit.Must(Parse("uci:x,option.margin=1,params=" + quote(parameterFile(t, "Margin, int, 7.6, 0, 9, 1, 0.002\nLmr, 0.75"))))
	if want := []uci.Option{{Name: "Margin", Value: "8"}, {Name: "Lmr", Value: "0.75"}}; !slices.Equal(p.Engine.Options, want) {
		t.Errorf("got %v", p.Engine.Options)
	}
}
