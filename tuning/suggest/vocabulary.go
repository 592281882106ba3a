package suggest

import (
	"fmt"
	"strings"
)

// A word is a short formula from which ideas are made, with its plain English.
type word struct {
	formula, phrase string
	// opposite is the phrase for when it does not hold, if "not" will not do.
	opposite    string
	isCondition bool
}

// cost is how hard a word is to take in: a name counts 1, and each function a half more.
func (w *word) cost() float64 { return 1 + 0.5*float64(strings.Count(w.formula, "(")) }

var kinds = []struct{ name, one string }{
	{"pawns", "pawn"}, {"knights", "knight"}, {"bishops", "bishop"}, {"rooks", "rook"}, {"queens", "queen"}, {"king", "king"},
	{"minors", "minor piece"}, {"majors", "rook or queen"}, {"pieces", "piece"}, {"men", "man"}, {"passed", "passed pawn"}, {"pinned", "pinned man"},
}

// attacking is how many of the kinds, from the first, have their attacks among the words.
const attacking = 7

// subjects are what an idea counts. All are ours: the enemy's give the same term with the other sign.
func subjects() []word {
	var words []word
	for i, k := range kinds {
		words = append(words, word{formula: "our." + k.name, phrase: "Our " + k.one})
		if i < attacking {
			words = append(words, word{formula: "attacks(our." + k.name + ")", phrase: "Each square that our " + k.one + " attacks"})
		}
	}
	return append(words,
		word{formula: "attacks(our.men)", phrase: "Each square that we attack"},
		word{formula: "twice(our.men)", phrase: "Each square that we attack twice"},
		word{formula: "forward(our.pawns)", phrase: "The square right ahead of our pawn"},
		word{formula: "forward(our.passed)", phrase: "The square right ahead of our passed pawn"},
		word{formula: "ahead(our.passed)", phrase: "Each square on the way of our passed pawn"},
		word{formula: "lines(our.king)", phrase: "Each square in plain sight of our king along a rank or file"},
		word{formula: "diagonals(our.king)", phrase: "Each square in plain sight of our king along a diagonal"},
	)
}

// pairs are ideas by themselves: having two of a kind.
func pairs() (words []word) {
	for _, k := range kinds {
		if k.name != "king" && k.name != "men" {
			words = append(words, word{formula: "count(our." + k.name + ") >= 2", phrase: "Having a second " + k.one})
		}
	}
	return words
}

// relations say where a square lies from some men. Each is a formula, its phrase, and the men it is tried with.
var relations = [][3]string{
	{"files(%s)", "on a file with %s", "pawns rooks queens king passed"},
	{"beside(files(%s))", "on a file next to that of %s", "pawns king"},
	{"ranks(%s)", "on a rank with %s", "rooks king"},
	{"beside(%s)", "beside %s", "pawns passed"},
	{"forward(%s)", "one rank above %s", "pawns passed"},
	{"backward(%s)", "one rank below %s", "pawns passed"},
	{"ahead(%s)", "up the file from %s", "pawns passed king"},
	{"behind(%s)", "down the file from %s", "pawns passed king"},
	{"beside(ahead(%s))", "higher than %s on a next file", "pawns"},
	{"beside(behind(%s))", "lower than %s on a next file", "pawns"},
	{"around(around(%s))", "within two steps of %s", "king"},
	{"leaps(%s)", "a knight's move from %s", "king queens"},
	{"lines(%s)", "in plain sight of %s along a rank or file", "king queens"},
	{"diagonals(%s)", "in plain sight of %s along a diagonal", "king queens"},
	{"colour(%s)", "on the colour of %s", "bishops"},
}

// filters narrow a subject down. None asks whose move it is, since a loss misjudges that.
func filters() []word {
	words := []word{
		{formula: "empty", phrase: "empty", opposite: "occupied"},
		{formula: "backward(occupied)", phrase: "with a man right ahead", opposite: "with no man right ahead"},
		{formula: "their.half", phrase: "in their half", opposite: "in our half"},
		{formula: "centre", phrase: "in the centre"},
		{formula: "rim", phrase: "on the rim"},
	}
	for rank := 1; rank <= 8; rank++ {
		words = append(words, word{formula: fmt.Sprint("rank", rank), phrase: fmt.Sprint("on rank ", rank)})
	}
	for _, side := range [][2]string{{"our", "we"}, {"their", "they"}} {
		words = append(words, filtersOf(side[0], side[1])...)
	}
	return words
}

func filtersOf(whose, who string) []word {
	words := []word{
		{formula: "attacks(" + whose + ".men)", phrase: "covered by " + whose + " men"},
		{formula: "twice(" + whose + ".men)", phrase: "covered twice by " + whose + " men"},
		{"count(" + whose + ".bishops) >= 2", "if " + who + " have two bishops", "unless " + who + " have two bishops", true},
	}
	for i, k := range kinds {
		men, man := whose+"."+k.name, whose+" "+k.one
		words = append(words, word{formula: men, phrase: "occupied by " + man})
		if i < attacking {
			words = append(words, word{formula: "attacks(" + men + ")", phrase: "covered by " + man})
		}
		if strings.Contains("knights bishops rooks queens pieces passed", k.name) {
			words = append(words, word{men, "if " + who + " have a " + k.one, "if " + who + " have no " + k.one, true})
		}
		for _, r := range relations {
			if strings.Contains(r[2], k.name) {
				words = append(words, word{formula: fmt.Sprintf(r[0], men), phrase: fmt.Sprintf(r[1], man)})
			}
		}
	}
	return words
}
