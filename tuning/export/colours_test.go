package export_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/export"
)

// shapes give a square's worth by its file and its rank, both from 0.
var shapes = map[string]func(file, rank int) float64{
	"pawn":   func(file, rank int) float64 { return float64(rank%7*8 + centre(file)) },
	"knight": func(file, rank int) float64 { return float64(5 * (centre(file) + centre(rank))) },
	"king":   func(file, rank int) float64 { return float64(20 - 10*rank - 4*centre(file)) },
}

func centre(i int) int { return min(i, 7-i) }

// rows writes a board from a8, or upside down, with its numbers multiplied.
func rows(worth func(file, rank int) float64, fromA8 bool, factor float64) string {
	var lines []string
	for rank := range 8 {
		var numbers []string
		for file := range 8 {
			numbers = append(numbers, strconv.FormatFloat(math.Round(1000*factor*worth(file, rank))/1000+0, 'f', -1, 64))
		}
		lines = append(lines, strings.Join(numbers, ", "))
	}
	if fromA8 {
		slices.Reverse(lines)
	}
	return "[\n" + strings.Join(lines, ",\n") + "\n]\n"
}

func python(code string) export.File {
	return export.File{Path: "a.py", Content: []byte("values = [100, 310, 320, 500, 900]\n" + code)}
}

// numbersOf reads a list out of Python with nothing of the package.
func numbersOf(f export.File, name string) (numbers []float64) {
	list := regexp.MustCompile(`(?m)^` + name + ` = \[([^\]]*)`).FindSubmatch(f.Content)[1]
	for text := range strings.SplitSeq(string(list), ",") {
		numbers = append(numbers, testkit.Must(strconv.ParseFloat(strings.TrimSpace(text), 64)))
	}
	return numbers
}

func patchBy(text string, f export.File) *export.Patched {
	return testkit.Must(testkit.Must(export.New(eval.Default(), profile(text))).Patch(f))
}

func TestADraftKeepsTheColoursEqual(t *testing.T) {
	pawn, knight := "pawn = "+rows(shapes["pawn"], true, 1), "knight = "+rows(shapes["knight"], true, 1)
	copies := func(name string, sign float64) string {
		return strings.Replace(pawn, "pawn", "white_pawn", 1) + name + " = " + rows(shapes["pawn"], false, sign)
	}
	for name, c := range map[string]struct {
		code, white, black string
		mirror             int // the bits in which Black's square differs
		sign               float64
	}{
		"used unflipped": {pawn + knight + "w = [pawn, knight]\nb = [flip(pawn), knight]", "knight", "knight", 56, 1},
		"uses not shown": {pawn + knight, "knight", "knight", 56, 1},
		"turned round":   {pawn + "b = pawn[::-1]", "pawn", "pawn", 7, 1},
		"a named copy":   {copies("b_pawn", 1), "white_pawn", "b_pawn", 56, 1},
		"a negated copy": {copies("their_pawn", -1), "white_pawn", "their_pawn", 56, -1},
		"lacking a copy": {copies("b_pawn", 1) + strings.Replace(knight, "0", "-3", 1) + "x = b_pawn[i] + knight[i]", "knight", "knight", 56, 1},
	} {
		f := python(c.code)
		p := patchBy(testkit.Must(export.Draft(f)), f)
		white, black := numbersOf(p.Files[0], c.white), numbersOf(p.Files[0], c.black)
		if len(p.Doubts) > 0 || slices.Equal(white, numbersOf(f, c.white)) {
			t.Errorf("%s: not patched: %q", name, p.Doubts)
		}
		for s := range white {
			if white[s] != c.sign*black[s^c.mirror] {
				t.Errorf("%s: square %d has %g for White and %g for Black", name, s, white[s], black[s^c.mirror])
				break
			}
		}
	}
	f := python(pawn + knight + "x = pawn[s ^ 56] + knight[s ^ 56]")
	if draft := testkit.Must(export.Draft(f)); strings.Contains(draft, ".black") || strings.Contains(draft, "symmetric") {
		t.Errorf("tables that are seen to be flipped are tied in\n%s", draft)
	}
}

func TestAProfileThatWouldMakeTheColoursDifferIsDoubted(t *testing.T) {
	const text = `first = "a8"
		array = [{name = "values", holds = "material"}, {name = "pawn", holds = "psqt[pawn]"}, {name = "knight", holds = "psqt[knight]"}]`
	boards := "pawn = " + rows(shapes["pawn"], true, 1) + "knight = " + rows(shapes["knight"], true, 1)
	for code, want := range map[string]string{
		"w = [pawn, knight]\nb = [flip(pawn), knight]": "a.py:12: knight reads the same upside down, and is not flipped",
		"x = pawn[63 - s] + knight[63 - s]":            "a.py:2: pawn is read as pawn[63-s]",
		"other = " + rows(shapes["pawn"], false, 1):    "a.py:2: pawn is other (a.py:22) upside down",
		"x = pawn[flip[s]] + knight[flip[s]]":          "",
	} {
		got := strings.Join(patchBy(text, python(boards+code)).Doubts, "\n")
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%.40q: got %q, want %q", code, got, want)
		}
	}
}

func TestNoOneRankDecidesWhichWayUp(t *testing.T) {
	tuned := func(file, rank int) float64 {
		if rank == 6 { // where a bonus for passed pawns makes up for it
			return -80
		}
		return shapes["pawn"](file, rank)
	}
	for first, wrong := range map[string]string{"a8": "a1", "a1": "a8"} {
		f := python("pawn = " + rows(tuned, first == "a8", 1) + "king = " + rows(shapes["king"], first == "a8", 1))
		draft := testkit.Must(export.Draft(f))
		if !strings.Contains(draft, fmt.Sprintf("\nfirst = %q", first)) || strings.Contains(draft, "MEND") {
			t.Errorf("want %s in\n%s", first, draft)
		}
		doubts := patchBy(strings.Replace(draft, first, wrong, 1), f).Doubts
		if len(doubts) == 0 || !strings.Contains(doubts[0], "king looks upside down") {
			t.Errorf("with %s, the doubts are %q", wrong, doubts)
		}
	}
	if draft := testkit.Must(export.Draft(python("knight = " + rows(shapes["knight"], true, 1)))); !strings.Contains(draft, "MEND") {
		t.Errorf("a coin was tossed in\n%s", draft)
	}
}

func TestTablesInWholePawnsKeepTheirFractions(t *testing.T) {
	draftOf := func(f export.File) string { return testkit.Must(export.Draft(f)) }
	whole := python("pawn = " + rows(shapes["pawn"], true, 1))
	small := export.File{Path: "a.py", Content: []byte("values = [1.0, 3.1, 3.2, 5.0, 9.0]\npawn = " + rows(shapes["pawn"], true, 0.01))}
	read := func(f export.File) *export.Export { return testkit.Must(export.Read(profile(draftOf(f)), f)) }
	if got, want := testkit.Must(read(small).Weights()), testkit.Must(read(whole).Weights()); !slices.Equal(got.Values, want.Values) {
		t.Error("the weights differ from those of the same tables in centipawns")
	}
	if diff := testkit.Must(read(small).Patch(small)).Diff; diff != "" {
		t.Errorf("what was read changes the file:\n%s", diff)
	}
	got, want := patchBy(draftOf(small), small).Files[0], patchBy(draftOf(whole), whole).Files[0]
	for _, name := range []string{"values", "pawn"} {
		if !slices.EqualFunc(numbersOf(got, name), numbersOf(want, name), func(a, b float64) bool { return math.Round(100*a) == b }) {
			t.Errorf("%s is %v, want a hundredth of %v", name, numbersOf(got, name), numbersOf(want, name))
		}
	}
	java := export.File{Path: "A.java", Content: []byte("float[] v = {1, 3.0f, 3, 5, 9};")}
	if got := string(patchBy(`array = [{name = "v", holds = "material"}]`, java).Files[0].Content); !regexp.MustCompile(`\{1(, \d+(\.\d+f)?){4}\}`).MatchString(got) || !strings.Contains(got[20:], "f") {
		t.Errorf("got %s", got)
	}
}
