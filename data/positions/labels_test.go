package positions_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/positions"
)

func TestSpellingsOfOtherTuners(t *testing.T) {
	for text, want := range map[string]string{
		"$W;w\n$B;b\n$E;d":                                    "1 0 0.5",
		"$W;W\n$B;B\n$B;W":                                    "1 0 1",
		"$W w\n$B b\n$E w":                                    "1 0 1",
		"fen,result\n$W,w\n$B,b":                              "1 0",
		"$W,w\n$B,w\n$B,l\n$B,w\n$B,w\n$E,d":                  "1 0 1 0 0 0.5",
		"$W,1,w\n$B,0,b":                                      "1 0",
		"$W;w\n$B;b\n$E;d\n$E;l\n$B;b":                        "1 0 0.5 0 !4",
		"$W | 310cp | 1.0\n$B | -650cp | 0.0\n$E | 0cp | 0.5": "1:+3.10 0:-6.50 0.5:+0.00",
		"$W | +3 CP | 1.0\n$B | -5 CP | 0.0":                  "1:+0.03 0:-0.05",
		"$W,cp 310\n$B,cp -650\n$W,mate 2":                    "-1:+3.10 -1:-6.50 -1:#2",
	} {
		if got := read(t, fill(text)).String(); got != want {
			t.Errorf("%q: %s, want %s", text, got, want)
		}
	}
}

func TestPlainHasItsOwnUnitsAndNamesTheMove(t *testing.T) {
	record := func(fen, move string, score, result int) string {
		return fmt.Sprintf("fen %s\nmove %s\nscore %d\nply 30\nresult %d\ne\n", fill(fen), move, score, result)
	}
	got := read(t, record("$W", "c2c4", 416, 1)+record("$B", "d8d1", 1040, 1)+record("$W", "a1a8", 31997, 1)+record("$E", "a7a5", 32002, 0))
	var moves []string
	for _, e := range got.examples {
		moves = append(moves, e.Move.String())
	}
	if got.String() != "1:+2.00 0:-5.00 1:#2 0.5" || strings.Join(moves, " ") != "c2c4 d8d1 0000 a7a5" {
		t.Errorf("read %s, with the moves %v", got, moves)
	}
}

func TestCEIsForWhiteIfTheUserOrTheMaterialSaysSo(t *testing.T) {
	pair := fill("$w ce 200;\n$b ce -500;\n")
	for _, c := range []struct {
		pairs int
		view  positions.View
		want  string
	}{{1, "", "+5.00"}, {1, positions.WhiteView, "-5.00"}, {100, "", "-5.00"}, {100, positions.MoverView, "+5.00"}} {
		got, err := tryRead(strings.Repeat(pair, c.pairs), c.view)
		if err != nil || got.examples[1].Score.String() != c.want {
			t.Errorf("%d pairs for %q: %.40s, %v", c.pairs, c.view, got, err)
		}
	}
}

// noisySet has results that follow the material three times in four.
func noisySet(rng *rand.Rand, lines int, view positions.View) string {
	var text strings.Builder
	for range lines {
		placement, turn := []string{"4k3/8/8/8/8/8/8/3RK3", "3rk3/8/8/8/8/8/8/4K3"}, rng.IntN(2)
		behind := rng.IntN(2)
		result := 1 - behind
		if rng.IntN(4) == 0 {
			result = behind
		}
		if view == positions.MoverView && turn == 1 {
			result = 1 - result
		}
		fmt.Fprintf(&text, "%s %c - - 0 1 [%d.0]\n", placement[behind], "wb"[turn], result)
	}
	return text.String()
}

func TestAViewThatChangesIsRefusedNearItsLine(t *testing.T) {
	const white, mover = positions.WhiteView, positions.MoverView
	rng := rand.New(rand.NewPCG(3, 4))
	for _, c := range []struct {
		first, second, given positions.View
		lines                int // of the first set; the second has 2,000
		wrongFrom            float64
	}{{white, mover, "", 40_000, 40_000}, {mover, white, "", 6000, 1}, {mover, white, "", 40_000, 40_000}, {white, mover, white, 6000, 6000}, {mover, white, "", 400, 1}} {
		_, err := tryRead(noisySet(rng, c.lines, c.first)+noisySet(rng, 2000, c.second), c.given)
		var line float64
		fmt.Sscanf(fmt.Sprint(err), "set: the point of view changes within the file: from about line %g", &line)
		if line == 0 || math.Abs(line-c.wrongFrom) > 60 {
			t.Errorf("%+v: %v", c, err)
		}
	}
	for _, given := range []positions.View{"", white} {
		if _, err := tryRead(noisySet(rng, 60_000, mover), given); err != nil {
			t.Errorf("a set of one view, read for %q: %v", given, err)
		}
	}
}

func TestOneGameOfManyChecksIsNoChangeOfView(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	const won = "k7/8/8/8/8/8/8/1Q2K3 w - - 0 1 [1.0]\n"
	const checksByTheLoser = "8/kq6/5K1R/7P/8/8/8/8 b - - 18 78 [1.0]\n"
	text := noisySet(rng, 2000, positions.WhiteView) + strings.Repeat(checksByTheLoser+won, 200) + noisySet(rng, 2000, positions.WhiteView)
	for _, given := range []positions.View{"", positions.WhiteView} {
		if got, err := tryRead(text, given); err != nil || len(got.examples) != 4400 {
			t.Errorf("read for %q: %v", given, err)
		}
	}
}

func TestAJoinedSetOfOneEndgameIsAChangeOfView(t *testing.T) {
	const endings = "k7/8/8/8/8/8/8/1R2K3 w - - 0 1 [1.0]\n7k/8/8/8/3R4/8/K7/8 b - - 0 1 [0.0]\n" +
		"8/8/8/2k5/8/8/7R/6K1 w - - 0 1 [1.0]\n8/5R2/8/8/8/1k6/8/7K b - - 0 1 [0.0]\n"
	_, err := tryRead(noisySet(rand.New(rand.NewPCG(5, 6)), 2000, positions.WhiteView)+strings.Repeat(endings, 50), "")
	if !strings.Contains(fmt.Sprint(err), "the point of view changes") {
		t.Errorf("got %v", err)
	}
}

// Lines that end alike are read once, which must not hand one line's labels or counters to another.
func TestLinesThatEndAlike(t *testing.T) {
	for text, want := range map[string]string{
		"fen,stm_result\n$W,1\n$B,1\n$W,1\n$B,1":                 "1 0 1 0",
		"$w 310 1\n$w 310 0\n$w 20 1\n$b -650 0":                 "1:+3.10 0:+3.10 1:+0.20 0:-6.50",
		"$w 310 1.0\n$w 200 1.0\n$w 310 1.0\n$b -650 0.0":        "1:+3.10 1:+2.00 1:+3.10 0:-6.50",
		"$W [1.0]\n$W [7]\n$W [7]\n$W [1.0]\n$B [0.0]\n$W [1.0]": "1 1 0 1 !2 !3",
	} {
		if got := read(t, fill(text)).String(); got != want {
			t.Errorf("%q: %s, want %s", text, got, want)
		}
	}
	got := read(t, strings.Repeat(fill("$w c9 \"1-0\"; fmvn 7;\n"), 3))
	if number := got.examples[2].Position.MoveNumber(); number != 7 {
		t.Errorf("the third line has the move number %d", number)
	}
}
