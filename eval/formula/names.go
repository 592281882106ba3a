package formula

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/farsight/farsight/board"
)

// AllKinds is the Value of the node for all pieces of a side.
const AllKinds = 1<<(board.King+1) - 1<<board.Pawn

// function describes one that a formula can call.
type function struct {
	op           Op
	takes        Type
	fewest, most int // arguments
	yields       Type
	theirs       bool
}

// mirror is the name of the function that takes the enemy's view of anything.
const mirror = "theirs"

var functions = func() map[string]function {
	all := map[string]function{
		"attacks":  {Attacks, Set, 1, 2, Set, false},
		"backward": {Forward, Set, 1, 1, Set, true},
		"behind":   {Ahead, Set, 1, 1, Set, true},
		"distance": {Distance, Set, 2, 2, Number, false},
		"min":      {Min, Number, 2, 2, Number, false},
		"max":      {Max, Number, 2, 2, Number, false},
		"abs":      {Abs, Number, 1, 1, Number, false},
		mirror:     {fewest: 1, most: 1},
	}
	for _, op := range []Op{Twice, Attackers, Forward, Ahead, West, East, Beside, Files, Ranks, Colour, Around, Leaps, Diagonals, Lines} {
		all[string(op)] = function{op, Set, 1, 1, Set, false}
	}
	for _, op := range []Op{Count, Rank, File} {
		all[string(op)] = function{op, Set, 1, 1, Number, false}
	}
	return all
}()

// derived holds the names that the language itself can define.
var derived = [][2]string{
	{"empty", "^occupied"},
	{"our.minors", "our.knights | our.bishops"},
	{"our.majors", "our.rooks | our.queens"},
	{"our.pieces", "our.men &^ our.pawns &^ our.king"},
	{"our.passed", "our.pawns &^ behind(our.pawns | their.pawns | beside(their.pawns))"},
}

// names returns all that a formula can name without calling it.
var names = sync.OnceValue(func() map[string]*Node {
	all := map[string]*Node{"occupied": NewNode(Occupied, Set), "phase": NewNode(Phase, Number)}
	add := func(name string, n *Node) {
		all[name] = n
		if rest, isOurs := strings.CutPrefix(name, "our."); isOurs {
			all["their."+rest] = n.Mirror()
		}
	}
	for kind := board.Pawn; kind <= board.Queen; kind++ {
		add("our."+kind.String()+"s", men(1<<kind, mostMen))
	}
	add("our.king", men(1<<board.King, 1))
	add("our.men", men(AllKinds, mostMen))
	add("our.pinned", NewNode(Pinned, Set))
	for _, op := range []Op{ToMove, Short, Long} {
		add("our."+string(op), NewNode(op, Condition))
	}
	nameParts(add)
	for _, pair := range derived {
		n, err := (&scope{names: all}).parse("", pair[1])
		if err != nil {
			panic(err)
		}
		if strings.HasPrefix(pair[0], "our.") {
			n.Name = strings.ReplaceAll(pair[0], ".", "_")
		}
		add(pair[0], n)
	}
	return all
})

func men(kinds, most int) *Node {
	n := NewNode(Men, Set)
	n.Value, n.High = kinds, most
	return n
}

func part(op Op, name string, squares board.Bitboard) *Node {
	n := NewNode(op, Set)
	n.Name, n.Squares, n.High = name, squares, squares.Count()
	return n
}

// nameParts names the squares, ranks, files and regions of the board.
func nameParts(add func(string, *Node)) {
	for s := range board.Square(squares) {
		add(s.String(), part(Region, s.String(), s.Bitboard()))
	}
	for i := range lastRank {
		add(fmt.Sprint("rank", i+1), part(Region, fmt.Sprint("rank_", i+1), board.Rank1<<(8*i)))
		add(fmt.Sprintf("file%c", 'A'+i), part(Fixed, fmt.Sprintf("file_%c", 'a'+i), board.FileA<<i))
	}
	add("our.half", part(Region, "first_half", board.Rank1*0x01010101))
	for name, squares := range map[string]board.Bitboard{
		"light": ^board.DarkSquares, "dark": board.DarkSquares, "queenside": board.FileA * 0x0f, "kingside": board.FileA * 0xf0,
		"centre": 0x0000001818000000, "rim": board.FileA*0x81 | board.Rank1 | board.Rank1<<56,
	} {
		add(name, part(Fixed, name, squares))
	}
}

// Vocabulary lists the names and functions of the language, in order.
func Vocabulary() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(names())), maps.Keys(functions))))
}

// Hint returns the end of a sentence that offers the known word nearest to a
// wrong one, or "" if none is near.
func Hint(wrong string, known []string) string {
	best, least := "", len(wrong)/2+1
	for _, word := range known {
		distance := editDistance(strings.ToLower(wrong), strings.ToLower(word))
		if rest, isOurs := strings.CutPrefix(word, "our."); isOurs { // the side is often forgotten
			distance = min(distance, editDistance(strings.ToLower(wrong), rest))
		}
		if distance < least || distance == least && best != "" && len(word) > len(best) { // letters are dropped more often than added
			best, least = word, distance
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}

// editDistance counts the letters to add, drop or change that turn one word into another.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
