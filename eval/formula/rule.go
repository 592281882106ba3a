package formula

import (
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/farsight/farsight/board"
)

// The limits of a term, and of all terms of a file or of some weights together. With
// them no score can overflow, and no count leaves the 16 bits that a trace has for it.
const (
	MaxName    = 40
	MaxMeaning = 300
	MaxCount   = 1024
	MaxCells   = 64
	MaxTerms   = 100
	MaxWeights = 1024
)

// Definition is a term as its author wrote it. See formula.Term, which has the same fields.
type Definition struct {
	Name, Meaning, Group  string
	Each, Count, By, When string
	Range                 []int
	Let                   map[string]string
}

// Rule is a term that has been read. For each square of Each, or once if that is nil, it
// adds Count to the cell that By chooses, provided that When holds.
type Rule struct {
	// Definition has only the lets that the term uses.
	Definition
	Each, By, When *Node // nil if absent
	Count          *Node // a set, which counts its squares, or a number
	// Axis and Labels describe a table. First is the value of By for the first label, and
	// values beyond either end go to the cell at that end.
	Axis   string
	Labels []string
	First  int
}

// Size returns the number of the rule's cells.
func (r *Rule) Size() int { return max(len(r.Labels), 1) }

// SortsSquares reports whether the rule is a table by rank, file or the like.
func (r *Rule) SortsSquares() bool { return places[r.Definition.By] != nil }

// BySquare returns a rule that counts 1 on each square that this one counts or goes through,
// or nil if it has no squares.
func (r *Rule) BySquare() *Rule {
	set := r.Each
	switch {
	case set != nil:
	case r.Count.Type == Set:
		set = r.Count
	case r.By != nil && r.By.Op == Count:
		set = r.By.Args[0]
	default:
		return nil
	}
	marks := &Rule{Each: set, When: r.When, Count: Constant(1)}
	marks.By, marks.Labels = places["square"](NewNode(It, Set))
	return marks
}

// Uses reports whether any of the rule's formulas has one of the operations.
func (r *Rule) Uses(ops ...Op) bool {
	return r.Has(func(n *Node) bool { return slices.Contains(ops, n.Op) })
}

// Has reports whether any of the rule's formulas has a node of a kind.
func (r *Rule) Has(is func(*Node) bool) bool {
	return r.Each.Has(is) || r.Count.Has(is) || r.By.Has(is) || r.When.Has(is)
}

// Identity is the same for definitions that differ only in spaces, meaning and group.
func (r *Rule) Identity() string {
	d := r.Definition
	return strings.Join(strings.Fields(fmt.Sprint(d.Name, ";", d.Each, ";", d.Count, ";", d.By, ";", d.When, ";", d.Range, d.Let)), "")
}

var word = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

func checkName(key, name string) error {
	if len(name) > MaxName || !word.MatchString(name) {
		return &Error{Key: key, Message: fmt.Sprintf("%.50q is no name: it takes a letter, then letters, digits and _, up to %d in all", name, MaxName)}
	}
	return nil
}

// checkMeaning keeps out what could act on a terminal or on source. Persian, Hindi and emoji need the joiners.
func checkMeaning(text string) error {
	for i, c := range text {
		if !unicode.IsGraphic(c) && !unicode.Is(unicode.Join_Control, c) {
			return &Error{"meaning", i, fmt.Sprintf("want one line of text, without the hidden character %U", c)}
		}
	}
	if n := utf8.RuneCountInString(text); n > MaxMeaning {
		return &Error{Key: "meaning", Message: fmt.Sprintf("it has %d characters, and the limit is %d", n, MaxMeaning)}
	}
	return nil
}

// checkLet reports what is wrong with one of some lets, whether or not a term uses it.
func checkLet(name string, let map[string]string) error {
	key := "let." + name
	if err := checkName(key, name); err != nil {
		return err
	}
	if slices.Contains(Vocabulary(), name) || token.IsKeyword(name) || slices.Contains([]string{"it", "our", "their"}, name) || places[name] != nil {
		return &Error{Key: key, Message: name + " has a meaning already; choose another name"}
	}
	_, err := (&scope{names: names(), let: let, read: map[string]*Node{name: nil}, hasIt: true}).parse(key, let[name])
	return err
}

// Compile reads a definition. What is wrong with it comes as an [*Error].
func Compile(d Definition) (*Rule, error) {
	if err := cmp.Or(checkName("name", d.Name), checkName("group", cmp.Or(d.Group, d.Name))); err != nil {
		return nil, err
	}
	if err := checkMeaning(d.Meaning); err != nil {
		return nil, err
	}
	r, s := &Rule{Definition: d}, &scope{names: names(), let: d.Let, read: map[string]*Node{}}
	if err := r.read(s); err != nil {
		return nil, err
	}
	r.Range, r.Let = slices.Clone(d.Range), nil
	for _, name := range slices.Sorted(maps.Keys(s.read)) {
		if err := checkLet(name, d.Let); err != nil {
			return nil, err
		}
		if r.Let == nil {
			r.Let = map[string]string{}
		}
		r.Let[name] = d.Let[name]
	}
	return r, r.checkSize()
}

func (r *Rule) read(s *scope) (err error) {
	d := r.Definition
	if d.Count == "" && d.Each == "" && (d.By == "" || r.SortsSquares()) {
		return &Error{Key: "count", Message: `it is missing; a term needs a formula, such as count = "our.rooks & files(their.king)"`}
	}
	if r.Each, err = s.optional("each", d.Each, Set); err != nil {
		return err
	}
	s.hasIt = r.Each != nil
	if r.Count, err = s.parse("count", cmp.Or(d.Count, "1")); err != nil {
		return err
	}
	if r.Count.Type == Condition {
		r.Count = r.Count.as(Number)
	}
	if r.When, err = s.optional("when", d.When, Condition); err != nil {
		return err
	}
	switch {
	case d.Range != nil && d.By == "":
		return &Error{Key: "range", Message: `it gives the ends of a table, and goes with "by"`}
	case d.Range != nil && (len(d.Range) != 2 || d.Range[0] >= d.Range[1] || d.Range[0] < -MaxCount || d.Range[1] > MaxCount || d.Range[1]-d.Range[0] >= MaxCells):
		return &Error{Key: "range", Message: fmt.Sprintf("want the first and the last entry, such as [0, 8], for 2 to %d entries", MaxCells)}
	case r.SortsSquares():
		return r.readPlace()
	case d.By != "":
		return r.readIndex(s)
	}
	return nil
}

func (s *scope) optional(key, text string, want Type) (*Node, error) {
	if text == "" {
		return nil, nil
	}
	n, err := s.parse(key, text)
	if err != nil {
		return nil, err
	} else if n.as(want) == nil {
		return nil, &Error{Key: key, Message: fmt.Sprintf("want %v, and this is %v%s", want, n.Type, advice(n.Type, want))}
	}
	return n.as(want), nil
}

// places holds the tables that sort squares, by the word that "by" has for them. Each
// returns the index of a square, and the labels from an index of 1.
var places = map[string]func(it *Node) (*Node, []string){
	"rank": func(it *Node) (*Node, []string) { return NewNode(Rank, Number, it), numerals(1, lastRank) },
	"file": func(it *Node) (*Node, []string) {
		return NewNode(File, Number, it), strings.Split("abcdefgh", "")
	},
	"edge": func(it *Node) (*Node, []string) {
		file := NewNode(File, Number, it)
		return NewNode(Min, Number, file, NewNode(Minus, Number, Constant(lastRank+1), file)), []string{"a/h", "b/g", "c/f", "d/e"}
	},
	"piece": func(it *Node) (_ *Node, labels []string) {
		for kind := board.Pawn; kind <= board.King; kind++ {
			labels = append(labels, kind.String())
		}
		return NewNode(Piece, Number, it), labels
	},
	"square": func(it *Node) (_ *Node, labels []string) {
		for s := range board.Square(squares) {
			labels = append(labels, s.String())
		}
		return NewNode(Square, Number, it), labels
	},
}

// readPlace makes a table that sorts the squares of Each, or else those of Count.
func (r *Rule) readPlace() error {
	r.Axis = r.Definition.By
	if r.Each == nil && r.Count.Type != Set {
		return &Error{Key: "by", Message: fmt.Sprintf(`a table by %s sorts squares, and "count" is %v; name the squares under "each"`, r.Axis, r.Count.Type)}
	} else if r.Each == nil {
		r.Each, r.Count = r.Count, Constant(1)
	}
	r.First = 1
	r.By, r.Labels = places[r.Axis](NewNode(It, Set))
	switch {
	case r.Range != nil && (r.Axis != "rank" || r.Range[0] < 1 || r.Range[1] > lastRank):
		return &Error{Key: "range", Message: "it goes with a table by a formula, or by rank within [1, 8]"}
	case r.Range != nil:
		r.First, r.Labels = r.Range[0], numerals(r.Range[0], r.Range[1])
		within := ^board.Bitboard(0) << (8 * (r.Range[0] - 1)) & (^board.Bitboard(0) >> (8 * (lastRank - r.Range[1])))
		r.Each = NewNode(And, Set, r.Each, part(Region, fmt.Sprintf("ranks_%d_to_%d", r.Range[0], r.Range[1]), within))
	case r.Axis == "piece":
		r.Each = NewNode(And, Set, r.Each, NewNode(Occupied, Set))
	case r.Axis == "square":
		r.First = 0
	}
	return nil
}

// readIndex makes a table whose cell a formula chooses.
func (r *Rule) readIndex(s *scope) (err error) {
	if text := r.Definition.By; word.MatchString(text) && s.names[text] == nil && s.let[text] == "" {
		return &Error{Key: "by", Message: "want rank, file, edge, piece, square, or a formula for the number that chooses the entry" + Hint(text, slices.Sorted(maps.Keys(places)))}
	}
	if r.By, err = s.parse("by", r.Definition.By); err != nil {
		return err
	}
	ends := r.Range
	r.Axis = "count"
	switch {
	case r.By.Type == Condition && ends == nil:
		r.Axis, r.By, r.Labels = "holds", r.By.as(Number), []string{"no", "yes"}
		return nil
	case ends == nil:
		return &Error{Key: "by", Message: "a table by a number needs its first and last entry, such as range = [0, 8]"}
	case r.By.Type == Set:
		r.By = NewNode(Count, Number, r.By)
	}
	r.By, r.First, r.Labels = r.By.as(Number), ends[0], numerals(ends[0], ends[1])
	return nil
}

func numerals(first, last int) (labels []string) {
	for n := first; n <= last; n++ {
		labels = append(labels, strconv.Itoa(n))
	}
	return labels
}

func (r *Rule) checkSize() error {
	most := r.Count.magnitude()
	if r.Each != nil {
		most *= r.Each.High
	}
	if most > MaxCount {
		return &Error{Key: "count", Message: fmt.Sprintf("it could add up to %d, and the limit is %d; bound it with min and max", most, MaxCount)}
	}
	return nil
}

// CheckAmong reports why a rule cannot join some others.
func (r *Rule) CheckAmong(others []*Rule) error {
	size := r.Size()
	for _, other := range others {
		size += other.Size()
		if other.Name == r.Name {
			return &Error{Key: "name", Message: "another term is called " + r.Name}
		}
	}
	switch {
	case len(others) >= MaxTerms:
		return &Error{Key: "name", Message: fmt.Sprintf("there are more terms than the limit of %d", MaxTerms)}
	case size > MaxWeights:
		return &Error{Key: "by", Message: fmt.Sprintf("the terms have more weights than the limit of %d", MaxWeights)}
	}
	return nil
}
