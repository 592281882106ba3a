package formula_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/internal/testkit"
)

// term returns a file with one term, whose keys begin on line 3.
func term(keys string) string { return "[[term]]\nname = 'a'\n" + keys + "\n" }

func count(text string) string { return term(`count = "` + text + `"`) }

func repeated(n int, format string) (text string) {
	for i := range n {
		text += fmt.Sprintf(format, i, i+1)
	}
	return text
}

var badFiles = [][2]string{
	{"", "mine.toml:1:1: term: the file has none"},
	{"version = 2\nterm = 3", "has version 2, and this Farsight reads up to 1"},
	{"[[terms]]\nname = 'a'", "1:3: terms: there is no such key; did you mean term?"},
	{"[term]\nname = 'a'", "each begins with the line [[term]]"},
	{"[[term]]\nname = a", `mine.toml:2:8: expected value but found "a" instead; a name or a formula goes in straight quotes`},
	{term("count = “empty”"), "mine.toml:3:9: expected value but found '“'"},
	{term("name = 'b'"), "mine.toml:3:1: Key 'term.name' has already been defined"},
	{term("count = 'empty"), "mine.toml:3:"},
	{term("cuont = 'our.rooks'"), "3:1: cuont: there is no such key; did you mean count?"},
	{term("count = 3"), "3:1: count: want text in quotes"},
	{term("by = 'rank'"), "1:1: count: it is missing"},
	{"[[term]]\ncount = 'empty'", `name: "" is no name`},
	{"[[term]]\nname = 'a b'\ncount = 'empty'", `2:9: name: "a b" is no name`},
	{"[[term]]\nname = 'passed'\ncount = 'empty'", "2:1: name: Farsight has a term or group called passed"},
	{count("empty") + count("occupied"), "5:9: name: another term is called a"},
	{term("count = 'empty'\nmeaning = \"\\u001b[2J\""), "meaning: want one line of text, without the hidden character U+001B"},
	{term("count = 'empty'\nmeaning = 'ab\u202e'"), "4:14: meaning: want one line of text, without the hidden character U+202E"},

	{count("our.rooks & files(their.kin)"), "3:28: count: nothing is called their.kin; did you mean their.king?"},
	{count("empty") + "# é\n[[term]]\n  count='our.rooks & fils(empty)'\nname='b'", "6:22: count: no function is called fils; did you mean files?"},
	{term("count = \"\"\"\nour.rooks\n  & rnak7\"\"\""), "5:5: count: nothing is called rnak7; did you mean rank7?"},
	{"term = [{name = 'a', count = 'rooks'}]", "1:31: count: nothing is called rooks; did you mean our.rooks?"},
	{"[let]\nb = 'empty & filea'\n" + count("b"), "2:14: let.b: nothing is called filea; did you mean fileA?"},
	{count("our.rooks &"), "3:21: count: expected a name, found the end"},
	{count("files(our.king"), "a bracket is not closed"},
	{count("empty // & our.rooks"), "3:16: count: a formula has no '/'"},
	{count("our.pawns << 8"), "3:20: count: << is no operator here"},
	{count("our.bishops >= 2"), "3:10: count: >= takes a number, and this is a set of squares; count(S)"},
	{count("our.rooks & !rank1"), "3:22: count: & takes a set of squares, and this is a condition; ^S"},
	{count("files(empty, empty)"), "files takes one argument, and has 2"},
	{count("files"), "files is a function"},
	{count("attacks(it)"), `3:18: count: "it" is one square`},
	{count("0x10"), "0x10 is no whole number"},
	{count("os.Exit(1)"), "a formula is made of names"},
	{term("count = 'empty'\nwhen = 'phase'"), "4:9: when: want a condition, and this is a number"},
	{count("4 < phase <= 8"), "3:20: count: comparisons do not chain"},
	{term("count = 'empty'\nby = 'rnak'"), "did you mean rank?"},
	{term("by = 'our.pawns'"), "needs its first and last entry"},
	{term("count = 'phase'\nby = 'rank'"), `name the squares under "each"`},
	{term("count = 'empty'\nby = 'file'\nrange = [1, 2]"), "5:1: range: it goes with"},
	{term("by = 'phase'\nrange = [0.5, 2]"), "range: want the first and the last entry"},
	{"[let]\nb = 'c'\nc = 'b'\n" + count("b"), "is defined by itself"},
	{"[let]\nempty = 'rank1'\n" + count("empty"), "empty has a meaning already"},

	{count(strings.Repeat("empty & ", 200) + "empty"), "has 1605 characters, and the limit is 1000"},
	{count(strings.Repeat("(", 400) + "empty" + strings.Repeat(")", 400)), "deeper than the limit of 40"},
	{"[let]\n" + repeated(99, "b%d = 'b%d'\n") + "b99 = 'empty'\n" + count("b0"), "deeper than the limit of 40"},
	{"[let]\n" + repeated(30, "b%d = 'b%d | b%[2]d'\n") + "b30 = 'empty'\n" + count("b0"), "more than the limit of 400 parts"},
	{count("999999 * 999999 * 0"), "could pass the limit of 1000000"},
	{count("count(empty) * count(empty)"), "could add up to 4096, and the limit is 1024"},
	{term("by = 'phase'\nrange = [0, 64]"), "for 2 to 64 entries"},
	{repeated(101, "[[term]]\nname = 'a%d'\ncount = '%d'\n"), "302:1: name: there are 101 terms, and the limit is 100"},
	{repeated(17, "[[term]]\nname = 'a%d_%d'\ncount = 'empty'\nby = 'square'\n"), "more weights than the limit of 1024"},
	{"a = " + strings.Repeat("[", 5000), "deeper than the limit of 100"},
	{strings.Repeat("#\n", 1<<20), "larger than the limit of 1 MiB"},
}

func TestFaultsAreToldWithTheirPlace(t *testing.T) {
	for _, bad := range badFiles {
		if _, err := formula.Parse("mine.toml", bad[0], "passed"); err == nil || !strings.Contains(err.Error(), bad[1]) || !strings.HasPrefix(err.Error(), "mine.toml:") {
			t.Errorf("%.200s\n%.300v, want %q", bad[0], err, bad[1])
		}
	}
	_, err := formula.Parse("mine.toml", count("emty")+"[[term]]\nname = 'b'\ncount = 'ocupied'")
	if err == nil || len(strings.Split(err.Error(), "\n")) != 2 {
		t.Errorf("two faulty terms: %v", err)
	}
}

func TestTermsSurviveTheirFile(t *testing.T) {
	want := testkit.Must(formula.Load("../testdata/restated.toml"))
	want[0].Meaning = `"Quoted" é \ # [[term]]` + "\u200c"
	var text strings.Builder
	testkit.Check(t, formula.Write(&text, want, []string{"A note\nof two lines"}))
	if got, err := formula.Parse("again", text.String()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v in\n%s", err, &text)
	}
}

func FuzzTermsFile(f *testing.F) {
	for _, bad := range badFiles {
		if len(bad[0]) < 500 {
			f.Add(bad[0])
		}
	}
	f.Add(string(testkit.Must(os.ReadFile("emit/testdata/every.toml"))))
	p := testkit.Must(board.ParseFEN("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"))
	f.Fuzz(func(t *testing.T, text string) {
		terms, err := formula.Parse("fuzz", text)
		if err != nil {
			return
		}
		var written strings.Builder
		testkit.Check(t, formula.Write(&written, terms, nil))
		if again, err := formula.Parse("again", written.String()); err != nil || !reflect.DeepEqual(again, terms) {
			t.Fatalf("%v in\n%s", err, &written)
		}
		if w, err := eval.Zero().With(terms...); err == nil { // a name may be built in
			var trace eval.Trace
			eval.NewEvaluator(w).Trace(&p, &trace)
			for _, c := range trace.Linear {
				if max(c.N, -c.N) > 2*1024 {
					t.Fatalf("weight %d counts %d, beyond the limit", c.Index, c.N)
				}
			}
		}
	})
}

func Example() {
	terms, err := formula.Parse("mine.toml", `
[[term]]
name = "rook_facing_king"
count = "our.rooks & files(their.king)"`)
	if err != nil {
		panic(err)
	}
	weights, _ := eval.Zero().With(terms...)
	weights.Term("rook_facing_king")[0] = eval.Weight{MG: 20, EG: 20}
	p, _ := board.ParseFEN("4k3/4p3/8/8/8/8/8/4RK2 w - -")
	fmt.Println(eval.NewEvaluator(weights).Evaluate(&p))
	// Output: +0.20
}
