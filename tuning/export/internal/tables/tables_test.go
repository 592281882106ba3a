package tables

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/tuning/internal/source"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// patch replaces the numbers of the one table called t, in order.
func patch(t *testing.T, path string, content []byte, pairs bool, keys []string, numbers ...float64) *File {
	t.Helper()
	f, err := Parse(path, content)
	if err != nil {
		t.Fatal(err)
	}
	tables, err := f.Find("t", len(numbers) <= 2)
	if tables = Likeliest(tables); err != nil || len(tables) != 1 {
		t.Fatalf("%d tables in %q, %v", len(tables), content, err)
	}
	entries, err := tables[0].Entries(Form{Pairs: pairs, Keys: [][]string{keys}})
	if err != nil {
		t.Fatal(err)
	}
	values := make([][]float64, len(entries))
	for i, e := range entries {
		values[i], numbers = numbers[:len(e.Values)], numbers[len(e.Values):]
	}
	if err := tables[0].Replace(values); err != nil || len(numbers) > 0 {
		t.Fatalf("%q: %v, with %v left over", content, err, numbers)
	}
	return f
}

// spellings have @ where the table's numbers stand.
var spellings = []struct{ path, text string }{
	{"a.c", "extern int t[4];\nint t[2][2] = { {@, @}, /* 7, } */ {@,\t@}, // 9\n};\nint f() { return t[1][0] == 3; }"},
	{"a.c", "// int t[] = {9, 9};\nchar *s = \"t = {9, 9}\", q = '\"';\nint not_t[] = {9, 9};\nint t[N] ALIGNED =\n{@, @, @, @};"},
	{"a.c", "#if 0\nisn't code\n#endif\n#define t { @, @, \\\n @, @ }"},
	{"a.c", "#define t (@)\nint x = t;"},
	{"a.c", "const int a = 7, t = @, b = 9;\nint c = t * 2;"},
	{"a.cpp", "constexpr std::array<std::array<int, 2>, 2> t{{ {{@, @}}, {{@, @}} }};"},
	{"a.cpp", "auto t = std::to_array<int>({V(@), V(@), NONE, V(@), V(@)});"},
	{"a.cs", "static int[,] t = new int[2, 2]\n{\n{ @, @ },\r{ @, @ } };"},
	{"A.java", "static final double t[] = new double[] {@.0, @f, @.0d, @};"},
	{"a.rs", "fn f<'a>() {} pub static t: &'static [[i32; 2]; 2] = &[[@i32, @_i32], [@, @]];"},
	{"a.rs", "let t: Vec<i32> = vec![@, @, @, @];"},
	{"a.go", "var s = `\nt = [2]int{9, 9}`\nvar t = [2][2]int{{@, @}, [2]int{@, @}}\nfunc f() { for range t {\n} }"},
	{"a.go", "var t [4]chess.Score = [...]chess.Score{@, @, @, @}"},
	{"a.py", "'''\nt = [9, 9]\n'''\nx = 8 // 2; t: list[int] = np.array([@, @,\n @, @])\nt[k] = (0,) * 20 + t[k]"},
	{"a.ts", "const t: readonly number[] = [@, @, @, @] as const;"},
	{"a.js", "const t = new Int32Array([@, @, @, @])\nfoo()"},
	{"a.lua", "--[[ t = {9, 9} ]]\nlocal t = {@, @, -- 9\n@, @}"},
	{"a.cs", "public static short[] t { get; } = { @, @, @, @ };"},
	{"a.cs", "static ReadOnlySpan<int> t => [@, @, @, @];"},
	{"a.cs", "static int[] t { get => new[] { @, @, @, @ }; }"},
	{"a.nim", "#[ t = [9, 9] ]#\nconst t*: array[4, int16] = [@'i16, @, @, @] # 9"},
	{"a.nim", "var t* {.global.} = AT[@.Value, @, @, @]"},
	{"a.rs", "let t = [@ as i16, @, @, @];"},
	{"a.json", `{"t": [@, @, @, @], "u": [9, 9]}`},
}

func fill(text string, numbers ...string) string {
	for _, n := range numbers {
		text = strings.Replace(text, "@", n, 1)
	}
	return strings.ReplaceAll(text, "AT", "@")
}

func TestOnlyTheNumbersChange(t *testing.T) {
	for _, s := range spellings {
		count := strings.Count(s.text, "@")
		f := patch(t, s.path, []byte(fill(s.text, "1", "-20", "3", "0")), false, nil, []float64{-100, 5, 3, 42}[:count]...)
		if got, want := string(f.Bytes()), fill(s.text, "-100", "5", "3", "42"); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestPairsKeysAndColumns(t *testing.T) {
	for _, c := range []struct {
		before, after string
		pairs         bool
		keys          []string
	}{
		{"t = {0, S(1,2), S( 3 , - 4 )}", "t = {-100, S(5,6), S( 7 , 8 )}", true, nil},
		{"t = [0, Score{eg: 1, mg: 2}, (3, +4)]", "t = [-100, Score{eg: 6, mg: 5}, (7, +8)]", true, nil},
		{"t = {'B': (1, 2), chess.A: (3, 4, 5)}", "t = {'B': (7, 8), chess.A: (-100, 5, 6)}", false, []string{"A", "B"}},
		{"t[][3] = {[B] = {1, 2}, [A] = {3, 4, 5}}", "t[][3] = {[B] = {7, 8}, [A] = {-100, 5, 6}}", false, []string{"A", "B"}},
		{"t = {\n   1, -20,\n  30,   4,\n  -5 }", "t = {\n  -100,   5,\n     6,   7,\n     8 }", false, nil},
	} {
		if got := string(patch(t, "a.c", []byte(c.before), c.pairs, c.keys, -100, 5, 6, 7, 8).Bytes()); got != c.after {
			t.Errorf("got  %q\nwant %q", got, c.after)
		}
	}
}

// Each table gets the numbers 1, 2, 3 and so on, unless others are given.
func TestImpliedEntriesAndArguments(t *testing.T) {
	axes := [][]string{{"A", "B"}, {"X", "Y"}}
	for _, c := range []struct {
		path, name, before, after string
		form                      Form
		numbers                   []float64
	}{
		{"a.rs", "t", "const N: usize = 3; let t = vec![0i16; N];", "const N: usize = 3; let t = vec![1i16, 2i16, 3i16];", Form{Count: 3}, nil},
		{"a.rs", "t", "t = [[S(0, 0); 2]; 2];", "t = [[S(5, 6); 2], [S(0, 0), S(0, 7)]];", Form{Count: 4, Pairs: true}, []float64{5, 6, 5, 6, 0, 0, 0, 7}},
		{"a.rs", "t", "t = [0; 9];\r\n", "t = [\r\n    1, 2, 3, 4, 5, 6, 7, 8,\r\n    9,\r\n];\r\n", Form{Count: 9}, nil},
		{"a.rs", "t", "let t = [0; 2]; let t = [7, 7];", "let t = [0; 2]; let t = [1, 2];", Form{Count: 2}, nil},
		{"a.rs", "t.1", "t = [[0; 64], [7, 7]];", "t = [[0; 64], [1, 2]];", Form{Count: 2}, nil},
		{"a.py", "t", "t = [(0,) * 2, [9] * 2]", "t = [(1, 2), [3, 4]]", Form{Count: 4}, nil},
		{"a.c", "t", "#define N 3\nint t[N] = {0};", "#define N 3\nint t[N] = {1, 2, 3};", Form{Count: 3}, nil},
		{"a.c", "t", "int t[3][2] = {{9}, {}};", "int t[3][2] = {{1, 2}, {3, 4}, {5, 6}};", Form{Count: 6}, nil},
		{"a.c", "t", "int t[2][2] = {9, 9, 9};", "int t[2][2] = {1, 2, 3, 4};", Form{Count: 4}, nil},
		{"a.c", "t", "int t[2][3] = {{9, 9}, {9, 9}};", "int t[2][3] = {{1, 2}, {3, 4}};", Form{Count: 4}, nil},
		{"a.c", "t", "int t[4] = {9, 9};", "int t[4] = {1, 2};", Form{Count: 4}, []float64{1, 2, 0, 0}},
		{"a.c", "t", "int t[2] = {};", "int t[2] = {S(1, 2), S(3, 4)};", Form{Count: 2, Pairs: true, Pack: "S"}, nil},
		{"a.c", "t.1", "int t[2][3] = {{0}, { 0 }};", "int t[2][3] = {{0}, { S(1, 2), S(3, 4), S(5, 6) }};", Form{Count: 3, Pairs: true, Pack: "S"}, nil},
		{"a.cpp", "t", "std::array<int, 3> t{{9}};", "std::array<int, 3> t{{1, 2, 3}};", Form{Count: 3}, nil},
		{"a.go", "t", "var t = [2]P{{eg: 9, mg: 9}}", "var t = [2]P{{eg: 2, mg: 1}, {eg: 4, mg: 3}}", Form{Count: 2, Pairs: true}, nil},
		{"a.go", "t", "var t = [4]int{\n\t9, 9, // two\n}", "var t = [4]int{\n\t1, 2, // two\n\t3, 4,\n}", Form{Count: 4}, nil},
		{"a.cpp", "t", "Score t(9, 9);", "Score t(1, 2);", Form{Count: 1, Pairs: true}, nil},
		{"a.cpp", "f.B.X", "f(v({9, 9}), A, X); f(v({9, 9}), P::B, X, 50);", "f(v({9, 9}), A, X); f(v({1, 2}), P::B, X, 50);", Form{Count: 2}, nil},
		{"a.py", "t", "t = {B: {Y: 9, X: 9}, A: {X: 9, Y: 9}}", "t = {B: {Y: 4, X: 3}, A: {X: 1, Y: 2}}", Form{Count: 4, Keys: axes}, nil},
		{"a.py", "t", "t = [{Y: 9, X: 9}, (9, 9)]", "t = [{Y: 2, X: 1}, (3, 4)]", Form{Count: 2, Pairs: true, PairKeys: axes[1]}, nil},
	} {
		f, _ := Parse(c.path, []byte(c.before))
		tables, err := f.Find(c.name, c.form.Count == 1)
		if tables = Likeliest(tables); err != nil || len(tables) != 1 {
			t.Errorf("%q: %d tables, %v", c.before, len(tables), err)
			continue
		}
		entries, err := tables[0].Entries(c.form)
		if err != nil || len(entries) != c.form.Count {
			t.Errorf("%q: %d entries, %v", c.before, len(entries), err)
			continue
		}
		if c.numbers == nil {
			c.numbers = []float64{1, 2, 3, 4, 5, 6, 7, 8, 9}
		}
		if err := tables[0].Replace(slices.Collect(slices.Chunk(c.numbers, len(entries[0].Values)))); err != nil || string(f.Bytes()) != c.after {
			t.Errorf("got  %q, %v\nwant %q", f.Bytes(), err, c.after)
		}
	}
}

func TestEntriesRefused(t *testing.T) {
	for text, want := range map[string]string{
		"t = [{early: 1, late: 2}, {mg: 1, eg: 2}]":          "has the keys early and late on line 1",
		"t = {X: {A: 1, B: 2, C: 3}, Y: {A: 1, B: 2, C: 3}}": "has the keys X Y, and the profile has A B C",
		"t = [[[0; 60000]; 60000]; 60000]":                   "more than",
	} {
		f, _ := Parse("a.rs", []byte(text))
		tables, _ := f.Find("t", false)
		if _, err := tables[0].Entries(Form{Pairs: true, Keys: [][]string{{"A", "B", "C"}, {"X", "Y"}}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestEncodingsSurvive(t *testing.T) {
	for name, c := range map[string]struct {
		encoding.Encoding
		comment string
	}{
		"UTF-8 with a mark": {unicode.UTF8BOM, "é"}, "Latin-1": {charmap.Windows1252, "é"}, "Shift-JIS": {japanese.ShiftJIS, "表"},
		"UTF-16LE": {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "上 ⨯"},
		"UTF-16BE": {unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "𝄞"},
		"UTF-32":   {utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "é"},
	} {
		encode := func(numbers ...string) []byte {
			content, err := c.NewEncoder().Bytes([]byte(fill("t[] = { // "+c.comment+"\r\n@, @, /* "+c.comment+" */ @\r\n};", numbers...)))
			if err != nil {
				t.Fatal(err)
			}
			return content
		}
		if got := patch(t, "a.c", encode("1", "2", "3"), false, nil, -10, 2, 300).Bytes(); !bytes.Equal(got, encode("-10", "2", "300")) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestDiff(t *testing.T) {
	got := patch(t, "a.c", []byte("a\nb\nc\nt = {1,\n2,\n3};\nd\ne\nf\n"), false, nil, 7, 2, 9).Diff()
	if want := "--- a.c\n+++ a.c\n@@ -1,9 +1,9 @@\n a\n b\n c\n-t = {1,\n+t = {7,\n 2,\n-3};\n+9};\n d\n e\n f\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestDeclaredTypes(t *testing.T) {
	for text, want := range map[string][2]int{
		"int8_t t[2] = {1, 2}": {-128, 127}, "const t: [u8; 2] = [1, 2]": {0, 255}, "unsigned short t[] = {1, 2}": {0, 65535},
		"t = new Int16Array([1, 2])": {-32768, 32767}, "char c; int t[8] = {1, 2}": {},
	} {
		f, _ := Parse("a.c", []byte(text))
		if tables, _ := f.Find("t", false); len(tables) != 1 || [2]int{tables[0].Low, tables[0].High} != want {
			t.Errorf("%s: not found with the range %v", text, want)
		}
	}
}

func TestLimits(t *testing.T) {
	if _, err := Parse("a.c", make([]byte, source.MaxBytes+1)); err == nil {
		t.Error("a file over the limit was read")
	}
	f, _ := Parse("a.c", []byte("t = "+strings.Repeat("{", 5000)+strings.Repeat("}", 5000)))
	if _, err := f.Find("t", false); err == nil || !strings.Contains(err.Error(), "a.c:1: t nests deeper") {
		t.Errorf("got %v", err)
	}
}

// FuzzPatch checks that what was written is what is read back.
func FuzzPatch(f *testing.F) {
	for _, s := range spellings {
		f.Add(s.path, []byte(fill(s.text, "1", "-20", "3", "0")), false)
	}
	f.Add("a.c", []byte("t = {\n  S(1,  2),\n  S(3, -4),\n}"), true)
	f.Add("a.rs", []byte("t = [[S(1, 2); 3]; 2]"), true)
	f.Fuzz(func(t *testing.T, path string, content []byte, pairs bool) {
		read := func(content []byte) (*File, *Table, []Entry) {
			file, err := Parse(path, content)
			if err != nil {
				return nil, nil, nil
			}
			Describe(nil, file.survey(), nil)
			tables, _ := file.Find("t", false)
			if tables = Likeliest(tables); len(tables) != 1 {
				return nil, nil, nil
			}
			entries, _ := tables[0].Entries(Form{Pairs: pairs})
			return file, tables[0], entries
		}
		file, table, entries := read(content)
		if entries == nil || bytes.IndexByte(content, 0) >= 0 {
			return
		}
		values := make([][]float64, len(entries))
		for i, e := range entries {
			values[i] = []float64{float64(7 * i), float64(100 + i)}[:len(e.Values)]
		}
		if err := table.Replace(values); err != nil {
			t.Fatal(err)
		}
		file.Diff()
		_, _, again := read(file.Bytes())
		if !slices.EqualFunc(again, values, func(e Entry, v []float64) bool { return slices.Equal(e.Values, v) }) {
			t.Errorf("%q became %q", content, file.Bytes())
		}
	})
}
