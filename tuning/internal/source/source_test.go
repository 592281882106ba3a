package source

import (
	"strconv"
	"strings"
	"testing"
)

func parse(t *testing.T, path, text string) *File {
	t.Helper()
	f, err := Parse(path, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestTokens(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.c", "int f(void) // a; 1 {\n{ return '1' + x[2]->y; }", "int f ( void ) { return '1' + x [ 2 ] -> y ; }"},
		{"a.h", "#define A (1 /* 2 */ + \\\r\n 3) // 4\n#define B \"5\"\n#if 0\n6\n#endif", `# define A ( 1 + 3 ) # define B "5" # if 0 # endif`},
		{"a.cpp", `x = 1'000 + 1.5e-3f + .5 + 0x1e-2 + R"(7)";`, `x = 1'000 + 1.5e-3f + .5 + 0x1e - 2 + R "(7)" ;`},
		{"a.rs", "for i in 0..8 { 5.max(t.0) /* 1 /* 2 */ 3 */ }", "for i in 0 .. 8 { 5 . max ( t . 0 ) }"},
		{"a.go", "x := `1\n2` //go:3\n", "x := `1\n2`"},
		{"a.py", "x = 8 // 2 # 3\n'''4'''", "x = 8 // 2 '''4'''"},
		{"a.lua", "x = 1 --[[ 2 ]] -- 3\n", "x = 1"},
		{"a.unknown", "\ufeffx = 1; // 2", "x = 1 ;"},
	} {
		f := parse(t, c.path, c.text)
		var got []string
		for i := range f.Tokens {
			got = append(got, f.Spelling(i))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q", c.path, got)
		}
	}
}

func TestLinesAndBrackets(t *testing.T) {
	f := parse(t, "a.c", "a\r\n(b\r/*\n*/ [c]\n) d")
	if lines := [3]int32{f.Token(1).Line, f.Token(3).Line, f.Token(7).Line}; lines != [3]int32{2, 4, 5} || f.Spelling(f.After(1)) != "d" {
		t.Errorf("the tokens are %v", f.Tokens)
	}
}

func TestALiteralIsSpeltInItsOwnManner(t *testing.T) {
	for _, c := range []struct {
		text      string
		value, to float64
		want      string
	}{
		{"- 5i16", -5, 7, "7i16"}, {"+5", 5, 7, "+7"}, {"1_000", 1000, -2, "-2"}, {"0.50f", 0.5, 2, "2.00f"},
		{"2.", 2, 2.25, "2.25"}, {"1.5e-3", 0.0015, 0.002, "0.0020"}, {"0x1F", 31, 31, "0x1F"}, {"017", 15, 15, "017"},
	} {
		f := parse(t, "a.c", c.text)
		l, _ := f.Literal(0)
		if got := string(f.Apply([]Edit{{l.Start, l.End, f.Spell(l, c.to)}})); l.Value != c.value || got != c.want {
			t.Errorf("%s is %g and became %s", c.text, l.Value, got)
		}
	}
}

func TestColumnsStayLinedUp(t *testing.T) {
	for before, want := range map[string]string{
		"  1, 20,\n 30,  4,\n": "  -1, -20,\n -30,  -4,\n",
		"1, 20,\n300, 4,\n":    "-1, -20,\n-300, -4,\n", // which never were
	} {
		f := parse(t, "a.c", before)
		var cells []Cell
		for i := range f.Tokens {
			if l, ok := f.Literal(i); ok {
				cells = append(cells, Cell{Edit{l.Start, l.End, strconv.Itoa(-int(l.Value))}, l.Line})
			}
		}
		if got := string(f.Apply(f.LineUp(cells))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
