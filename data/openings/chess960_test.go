package openings

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
)

func TestArraysHaveTheirPublishedNumbers(t *testing.T) {
	for number, want := range map[int]string{0: "BBQNNRKR", 1: "BQNBNRKR", 518: "RNBQKBNR", 534: "RNBKQBNR", 959: "RKRNNQBB"} {
		if got := array(number); got != want {
			t.Errorf("array %d is %s, want %s", number, got, want)
		}
	}
}

// backRanks returns the first and the last rank of an opening's start, in capitals.
func backRanks(o Opening) (white, black string) {
	fen := o.Start.FEN()
	return fen[strings.LastIndex(fen, "/")+1:][:8], strings.ToUpper(fen[:8])
}

func TestChess960UsesEveryArrayOnce(t *testing.T) {
	lawful, seen := regexp.MustCompile(`R.*K.*R`), map[string]bool{}
	for index := range arrayCount {
		o := Chess960().Pick(7, index)
		white, black := backRanks(o)
		bishopsDiffer := (strings.Index(white, "B")+strings.LastIndex(white, "B"))%2 == 1
		if seen[white] || white != black || !lawful.MatchString(white) || !bishopsDiffer || o.Start.CastlingRooks() != o.Start.ByKind(board.Rook) {
			t.Fatalf("opening %d begins in %s", index, o.Start.FEN())
		}
		if p := o.Game().Position(); len(o.Moves) != arrayPlies+index%2 || p.Occupied().Count() != 32 || p.InCheck() {
			t.Fatalf("opening %d is %s in %s", index, o.Start.LineSAN(o.Moves), o.Start.FEN())
		}
		seen[white] = true
	}
}

func TestChess960OpeningsFollowFromSeedAndIndex(t *testing.T) {
	if Chess960().Hash() == DoubleChess960().Hash() {
		t.Error("the two books share a hash")
	}
	const rounds = 3
	for _, book := range []*Book{Chess960(), DoubleChess960()} {
		seen, unlike := map[uint64]bool{}, 0
		for index := range rounds * arrayCount {
			o := book.Pick(1, index)
			if white, black := backRanks(o); white != black {
				unlike++
			}
			seen[o.Game().Position().Hash()] = true
		}
		if double := book.arrays > arrayCount; len(seen) != rounds*arrayCount || double != (unlike > 0) || double && unlike < len(seen)*99/100 {
			t.Errorf("%d different openings, %d with unlike arrays", len(seen), unlike)
		}
		if o := book.Pick(1, 5); !reflect.DeepEqual(o, book.Pick(1, 5)) || reflect.DeepEqual(o, book.Pick(2, 5)) {
			t.Error("the seed does not decide the opening")
		}
	}
}
