package numbers_test

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/numbers"
)

func find(path, code string) *numbers.Set {
	return testkit.Must(numbers.Find([]numbers.Source{{Path: path, Text: []byte(code)}}))
}

func sample(name string) string {
	return string(testkit.Must(os.ReadFile(filepath.Join("testdata", name))))
}

func offered(set *numbers.Set) []numbers.Number {
	return slices.DeleteFunc(slices.Clone(set.Numbers), func(n numbers.Number) bool { return n.Structure != "" })
}

func names(list []numbers.Number) (names []string) {
	for _, n := range list {
		names = append(names, n.Name)
	}
	return names
}

// samples give the names of each file's weights. Those count from 101 (or 1.01), and all else is structure.
var samples = map[string]string{
	"Eval.cs": `Tempo, Outpost, Shield, Passed[0], Passed[1], Passed[2], Storm[0], Storm[1], Storm[2], Threat[0][0], Threat[0][1], Threat[0][2],
		Threat[1][0], Threat[1][1], Threat[1][2], Pair.mg, Pair.eg, Rows[0][0], Rows[0][1], Rows[0][2], Half, Pawns: Isolated, Pawns: case
		2, Pawns: otherwise, Mobility: moves`,
	"Eval.java": `TEMPO.mg, TEMPO.eg, MOBILITY[1][0], MOBILITY[1][1], MOBILITY[1][2], SHARES[1], SHARES[2], outpost, pawns: isolated, pawns: moves`,
	"eval.c": `TEMPO, OUTPOST, SCALED: x, KnightValue, KnightMobOpening, passed_bonus[0][0], passed_bonus[0][1], passed_bonus[0][2],
		passed_bonus[1][0], passed_bonus[1][1], passed_bonus[1][2], Pair.mg, Pair.eg, Shield[0].mg, Shield[0].eg, Shield[1], terms.open,
		terms.half, table[i^Flip], e.BishopPair, storm[3], eval_pawns: doubled, eval_pawns: not doubled, eval_pawns: reach if case 3,
		eval_pawns: moves if ROOK (b->eg), eval_pawns: reach term if ROOK (b->eg), eval_pawns: moves if ROOK (b->eg)#2`,
	"eval.go": `tempo, pair.mg, pair.eg, open, passed[0][0], passed[0][1], passed[0][2], terms.shield, terms.storm[0], terms.storm[1],
		terms.storm[2], pawns: mg, pawns: eg, pawns: n (mg), pawns: moves, pawns: add.mg, pawns: add.eg`,
	"eval.js": `TEMPO, values.p, values[n], passed[0], passed[1], passed[2], pawns: doubled, pawns: moves, mobility: moves, king: open, king: not
		open`,
	"eval.nim": `Tempo, Passed[0], Passed[1], Passed[2], Pair.mg, Pair.eg, Values[0], Values[1], Values[2], storm[0], storm[1], storm[2], pawns:
		doubled, pawns: moves if case 2, pawns: moves if not kind, King`,
	"eval.py": `TEMPO, VALUES[P], VALUES[chess.KNIGHT], PASSED[0][0], PASSED[0][1], PASSED[1][0], PASSED[1][1], PASSED[2][0], PASSED[2][1], OPEN,
		HALF, shield, outpost, pawns: doubled, pawns: board, pawns: passed, pawns: not passed, pawns: moves, pawns: shelter, KING`,
	"eval.rs": `TEMPO, PASSED[0].mg, PASSED[0].eg, PASSED[1].mg, PASSED[1].eg, TERMS.open, TERMS.half, pawns: doubled, pawns: case 1|2, pawns:
		otherwise, pawns: passed (bonus), pawns: not passed (bonus), pawns: moves`,
}

func TestPlantedWeightsAreOfferedAndNothingElse(t *testing.T) {
	for path, want := range samples {
		weights := slices.DeleteFunc(offered(find(path, sample(path))), func(n numbers.Number) bool { return n.Name == "SHARES[0]" })
		if got := strings.Join(names(weights), ", "); got != strings.Join(strings.Fields(want), " ") {
			t.Errorf("%s: got %s", path, got)
		}
		for i, n := range weights {
			if size := math.Abs(n.Value); size != float64(101+i) && math.Round(100*size) != float64(101+i) {
				t.Errorf("%s:%d: weight %d is %s = %g", path, n.Line, 101+i, n.Name, n.Value)
				break
			}
		}
	}
}

func TestStructureHasItsReason(t *testing.T) {
	for code, want := range map[string]numbers.Reason{
		"int t[77];":                                             numbers.Size,
		"#define N 77\nstd::array<int, N> t;":                    numbers.Size,
		"const int K = 77; int f() { return t[s + K] + K; }":     numbers.Index,
		"int f() { int i = s + 77; return t[i]; }":               numbers.Index,
		"int f() { return s & 77; }":                             numbers.Mask,
		"int m = 0115;":                                          numbers.Mask,
		"int f() { return s >> 77; }":                            numbers.Shift,
		"int f() { switch (s) { case 77: return s; } }":          numbers.CaseLabel,
		"void f() { for (i = s; i < 77; i++) g(); }":             numbers.LoopBound,
		"enum { Far = 77 }; int f() { return s == Far; }":        numbers.Enum,
		"int f() { if (s + 77 < alpha) return s; }":              numbers.Threshold,
		"int M = 77, N = M; int f() { return s > N; }":           numbers.Threshold,
		"int f() { return k * (moves - 77); }":                   numbers.Offset,
		"void f() { std::cout << s * 77; }":                      numbers.Incidental,
		"int Rook = 77; int f() { return s > Rook ? s : Rook; }": "",
		"int f() { s += 77; if (s > alpha) g(); return s; }":     "",
		"int Packed = (77 << 16) + s;":                           "",
	} {
		all := find("a.cpp", code).Numbers
		if i := slices.IndexFunc(all, func(n numbers.Number) bool { return n.Value == 77 }); i < 0 || all[i].Structure != want {
			t.Errorf("%s: got %+v, want %q", code, all, want)
		}
	}
}

func TestTablesPairsAndUses(t *testing.T) {
	got := map[string]string{}
	for _, n := range find("eval.c", sample("eval.c")).Numbers {
		got[n.Name] = fmt.Sprintf("%d %s%v half %d use %05b step %g", n.Line, n.Table, n.Index, n.Half, n.Use, n.Step())
		if n.Name == "passed_bonus[1][2]" && (n.Round(300) != 127 || n.Round(-0.4) != 0) {
			t.Errorf("a char takes %g", n.Round(300))
		}
	}
	for name, want := range map[string]string{
		"passed_bonus[1][2]":  "18 passed_bonus[1 2] half 0 use 00001 step 1",
		"Shield[0].eg":        "21 Shield[0] half 2 use 00000 step 1",
		"storm[3]":            "30 storm[3] half 0 use 00000 step 1",
		"terms.half":          "22 terms[1] half 0 use 00000 step 0.01",
		"KnightMobOpening":    "15 [] half 0 use 00100 step 1",
		"Margin":              "15 [] half 0 use 10000 step 1",
		"eval_pawns: doubled": "37 [] half 0 use 00010 step 1",
	} {
		if got[name] != want {
			t.Errorf("%s: got %q, want %q", name, got[name], want)
		}
	}
}

func TestNamesSurviveEditsAndNewValues(t *testing.T) {
	for path := range samples {
		set := find(path, sample(path))
		values := set.Values()
		for i, n := range set.Numbers {
			if n.Structure == "" {
				values[i] = 3*n.Step() - n.Value*0.9
			}
		}
		again := find(path, "\n\n"+string(set.Rewrite(values)[path]))
		if !slices.Equal(names(again.Numbers), names(set.Numbers)) {
			t.Fatalf("%s: the names became %q", path, names(again.Numbers))
		}
		for i, n := range set.Numbers {
			if got := again.Numbers[i]; got.Value != n.Round(values[i]) || got.Structure != n.Structure || got.Statement != n.Statement {
				t.Errorf("%s: %+v became %+v", path, n, got)
			}
		}
	}
	edited := strings.Replace(sample("eval.c"), "    if (doubled(b)", "    if (weak(b)) score -= 7;\n    if (doubled(b)", 1)
	before := offered(find("eval.c", sample("eval.c")))
	after := slices.DeleteFunc(offered(find("eval.c", edited)), func(n numbers.Number) bool { return n.Value == 7 })
	if !slices.EqualFunc(before, after, func(a, b numbers.Number) bool { return a.Name == b.Name && a.Statement == b.Statement }) {
		t.Errorf("with one more term, the names are %q", names(after))
	}
}

// Go's own type checker says what the rewritten expressions are worth.
func TestNegativeValuesKeepExpressionsValid(t *testing.T) {
	const a = "0x9" // which is no weight
	for expression, want := range map[string]int64{
		a + "-5": 12, a + " - 5": 12, a + "+5": 6, a + "*5": -27, a + "/5": -3, "-5": -3, "+5": -3, "- -5": 3, a + "-(5)": 12, "int(5)": -3,
	} {
		set := find("a.go", "var x = "+expression)
		values := set.Values()
		values[len(values)-1] = -3
		if set.Numbers[len(values)-1].Use == numbers.Divisor {
			want = 9 // a divisor stays positive
		}
		code := strings.TrimPrefix(string(set.Rewrite(values)["a.go"]), "var x = ")
		got, err := types.Eval(token.NewFileSet(), nil, token.NoPos, code)
		if err != nil || !constant.Compare(got.Value, token.EQL, constant.MakeInt64(want)) {
			t.Errorf("%s became %s, which is %v, want %d; %v", expression, code, got.Value, want, err)
		}
	}
}

func TestRewriteKeepsTheManner(t *testing.T) {
	for _, c := range []struct {
		path, before, after string
		values              []float64
	}{
		{"a.rs", "let x = a-5i32 + 7.max(b);", "let x = a-(-2i32) + (-3).max(b);", []float64{-2, -3}},
		{"a.nim", "let x = a*5", "let x = a*(-2)", []float64{-2}},
		{"a.py", "x = 5 ** a + 0.50 * b + 2. * c", "x = (-2) ** a + 0.525 * b + 3.0 * c", []float64{-2, 0.5251, 3}},
		{"A.java", "float[] t = {0, 1.5f, 2.5f};", "float[] t = {0.25f, 2.0f, 2.5f};", []float64{0.25, 2, math.NaN()}},
		{"a.c", "unsigned x = 5u, y = 1'000; double z = 2;", "unsigned x = 0u, y = 1'000; double z = 2.5;", []float64{-2, 1000, 2.5}},
		{"a.c", "int t[] = {\r\n   1, -20,\r\n  30,   4 };", "int t[] = {\r\n  -100,   5,\r\n     6,   7 };", []float64{-100, 5, 6, 7}},
		{"a.c", "int t[] = {\n  S( 1, 20),\n  S(30,  4) };", "int t[] = {\n  S(100,  5),\n  S(  6, -7) };", []float64{100, 5, 6, -7}},
	} {
		if got := string(find(c.path, c.before).Rewrite(c.values)[c.path]); got != c.after {
			t.Errorf("got  %q\nwant %q", got, c.after)
		}
	}
}

func TestEncodingsAndLineEndsChangeNothing(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for path := range samples {
		plain := find(path, sample(path))
		values := plain.Values()
		for i := range values {
			values[i] = -values[i]
		}
		for name, save := range map[string]func(string) string{
			"CRLF with a mark": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
			"Latin-1":          func(s string) string { return strings.Replace(s, "99", "\xe999", 1) },
			"UTF-16":           func(s string) string { return testkit.Must(utf16.String(s)) },
		} {
			set := find(path, save(sample(path)))
			if fmt.Sprint(offered(set)) != fmt.Sprint(offered(plain)) && name != "Latin-1" || !slices.Equal(names(set.Numbers), names(plain.Numbers)) {
				t.Errorf("%s in %s: got %q", path, name, names(offered(set)))
			} else if string(set.Rewrite(values)[path]) != save(string(plain.Rewrite(values)[path])) {
				t.Errorf("%s in %s is rewritten otherwise", path, name)
			}
		}
	}
}

func TestDiff(t *testing.T) {
	set := find("src/a.c", "int a = 5;\nint b = 6;\n")
	if got, want := set.Diff([]float64{5, 7}), "--- a/src/a.c\n+++ b/src/a.c\n@@ -1,2 +1,2 @@\n int a = 5;\n-int b = 6;\n+int b = 7;\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestSelect(t *testing.T) {
	set := find("eval.c", sample("eval.c"))
	for _, c := range []struct{ only, freeze, want string }{
		{"TEMPO,Pair", "", "TEMPO, Pair.mg, Pair.eg"},
		{"passed_bonus", "passed_bonus[0],*[2]", "passed_bonus[1][0], passed_bonus[1][1]"},
		{"Knight*,BishopPair", "", "KnightValue, KnightMobOpening, e.BishopPair"},
		{"eval_pawns", "*moves*,eval_pawns: doubled,reach*", "eval_pawns: not doubled"},
		{"Shield", "*.eg", "Shield[0].mg, Shield[1]"},
		{"passed", "", `no number, table or function is named "passed"; the nearest are passed_bonus`},
		{"", "TEMPO,Tenpo", `no number, table or function is named "Tenpo"`},
		{"Margin", "", `eval.c:15: "Margin" is no weight but structure (threshold), which is never changed`},
	} {
		list := func(s string) []string { return strings.FieldsFunc(s, func(r rune) bool { return r == ',' }) }
		chosen, err := set.Select(list(c.only), list(c.freeze))
		var got []string
		for i := range chosen {
			if chosen[i] {
				got = append(got, set.Numbers[i].Name)
			}
		}
		if err != nil {
			got = []string{err.Error()}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("only %s, freeze %s: got %q", c.only, c.freeze, got)
		}
	}
}

func TestLoadTakesRangesAndLooksNextDoor(t *testing.T) {
	dir := t.TempDir()
	for name, code := range map[string]string{
		"eval.h":  "int Rook = 500;\nint Tempo = 10;\nint Size = 64;\nint Late = 20;\nint f() { return m > Rook; }\n",
		"board.c": "int t[Size]; void add() { m += Rook + 33; }",
		"more.c":  "int Tempo = 12;",
	} {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(code), 0o666))
	}
	set := testkit.Must(numbers.Find(testkit.Must(numbers.Load(dir, []string{"eval.h:1", "more.c", "./eval.h:2-3"}))))
	if got := names(offered(set)); !slices.Equal(got, []string{"Rook", "Tempo", "more.c: Tempo"}) || len(set.Rewrite(set.Values())) != 2 {
		t.Errorf("got %q", got)
	}
	for argument, want := range map[string]string{"eval.h:3-2": "first comes first", "eval.h:90-99": "ends before line 90", ".": "not a file", "evil.h": "evil.h"} {
		if _, err := numbers.Load(dir, []string{argument}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", argument, err)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	for _, code := range []string{strings.Repeat("(", 3000) + strings.Repeat(")", 3000), strings.Repeat("1+", 3000), strings.Repeat("if (a) ", 3000)} {
		if _, err := numbers.Find([]numbers.Source{{Path: "a.c", Text: []byte("\n" + code)}}); err == nil || !strings.Contains(err.Error(), "a.c:2: ") {
			t.Errorf("%.20s: got %v", code, err)
		}
	}
}

// FuzzRewrite checks that any text is read, that names are unique, and that only numbers change.
func FuzzRewrite(f *testing.F) {
	for path := range samples {
		f.Add(path, sample(path))
	}
	ofNumbers := regexp.MustCompile(`[-+0-9.() _'eEfFdD\x00]`)
	f.Fuzz(func(t *testing.T, path, code string) {
		set, err := numbers.Find([]numbers.Source{{Path: path, Text: []byte(code)}})
		if err != nil {
			return
		}
		values := set.Values()
		if string(set.Rewrite(values)[path]) != code {
			t.Fatal("the same values change the text")
		}
		if all := slices.Sorted(slices.Values(names(set.Numbers))); len(slices.Compact(all)) != len(values) {
			t.Errorf("a name repeats among %q", names(set.Numbers))
		}
		for i, n := range set.Numbers {
			if n.Structure == "" {
				values[i] = -7.5 - n.Value
			}
		}
		if got := string(set.Rewrite(values)[path]); ofNumbers.ReplaceAllString(got, "") != ofNumbers.ReplaceAllString(code, "") {
			t.Errorf("%q became %q", code, got)
		}
	})
}

func TestAWeightThatCameToOneIsStillOffered(t *testing.T) {
	set := find("a.c", "int f() { int score = 0; n += 1; if (a) score -= 1; return score + b * 0 + c / 1 + (d ? 1 : -1) * (e - 1); }")
	if got := names(offered(set)); !slices.Equal(got, []string{"f: a", "f: b", "f: c"}) {
		t.Errorf("got %q", got)
	}
}

func TestAMapOfSquaresIsNoTableOfWeights(t *testing.T) {
	var flip, x88 string
	for s := range 64 {
		flip, x88 = flip+fmt.Sprint(s^56, ","), x88+"A1, -1,"
	}
	for list, want := range map[string]int{flip: 0, x88: 0, flip + "0": 65} {
		if got := len(offered(find("a.c", "int t[] = {"+list+"};"))); got != want {
			t.Errorf("%.30s: %d are offered, want %d", list, got, want)
		}
	}
}
