package emit

import (
	"strings"

	"github.com/farsight/farsight/eval/formula"
)

// language says how one is written. Its formats are fmt's.
type language struct {
	// forms has the operations that are not written as in [commonForms].
	forms map[formula.Op]string
	// constant, local and function spell a name that is given with underscores.
	constant, local, function func(string) string
	types                     [3]string // by expr.Type

	kind           string // a side's pieces of a kind
	declare        string // a constant: its name and value
	let            string // a local: its name, type and value
	them           string
	open, openMany string // a function: its name, and the size of its table
	sum, counts    string // the variables that add up, if the function's head has none
	loop           string // over a set
	it             string // the first line of that loop
	test, add, put string // a condition; adding to the sum; adding to an entry
	result         string
	resultMany     string
	// unused returns the head of a function that does not use a parameter.
	unused func(head, parameter string) string
}

// commonForms writes each operation from its side (1) and its arguments (2 and 3). Those
// that it lacks are operators between two arguments, or functions of their name.
var commonForms = map[formula.Op]string{
	formula.Men: "men(p, %[1]s)", formula.Occupied: "occupied(p)", formula.Pinned: "pinned(p, %[1]s)", formula.Phase: "phase(p)", formula.It: "it",
	formula.Attacks: "attacks(p, %[2]s, %[3]s)", formula.Twice: "twice(p, %[2]s)", formula.Attackers: "attackers(p, %[2]s)", formula.Piece: "piece(p, %[2]s)",
	formula.Any: "%[2]s != 0", formula.Not: "!%[2]s", formula.Negative: "-%[2]s",
}

func same(name string) string { return name }

// camel joins the words of a name, each but perhaps the first with a capital.
func camel(name string, from int) string {
	words := strings.FieldsFunc(name, func(c rune) bool { return c == '_' })
	for i := from; i < len(words); i++ {
		if words[i] == "bb" {
			words[i] = "BB"
		}
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

func exported(name string) string { return camel(name, 0) }

var languages = map[string]*language{
	"go": {
		forms: map[formula.Op]string{
			formula.Complement: "^%[2]s", formula.ToMove: "p.Turn == %[1]s", formula.Short: "p.CastlesShort[%[1]s]", formula.Long: "p.CastlesLong[%[1]s]",
		},
		constant: exported, local: func(name string) string { return camel(name, 1) }, function: exported,
		kind: "p.Men[%s][%s]", declare: "const %s Bitboard = 0x%016x", let: "%[1]s := %[3]s", them: "them := us ^ 1",
		open: "func %[1]s(p *Position, us int) int {", openMany: "func %s(p *Position, us int) (counts [%d]int) {",
		sum: "sum := 0", loop: "for rest := %s; rest != 0; rest &= rest - 1 {", it: "it := rest & -rest",
		test: "if %s {", add: "sum += %s", put: "counts[%s] += %s", result: "return %s", resultMany: "return counts",
		unused: func(head, _ string) string { return head },
	},
	"c": {
		forms: map[formula.Op]string{
			formula.Complement: "~%[2]s", formula.AndNot: "%[2]s & ~%[3]s", formula.Flag: "(int)%[2]s",
			formula.Min: "smaller(%[2]s, %[3]s)", formula.Max: "larger(%[2]s, %[3]s)", formula.Abs: "magnitude(%[2]s)",
			formula.ToMove: "p->turn == %[1]s", formula.Short: "p->castles_short[%[1]s]", formula.Long: "p->castles_long[%[1]s]",
		},
		constant: strings.ToUpper, local: same, function: same, types: [...]string{"Bitboard", "int", "bool"},
		kind: "p->men[%s][%s]", declare: "static const Bitboard %s = 0x%016xULL;", let: "const %[2]s %[1]s = %[3]s;", them: "const int them = us ^ 1;",
		open: "int %[1]s(const Position *p, int us) {", openMany: "void %s(const Position *p, int us, int counts[%d]) {",
		sum: "int sum = 0;", counts: "for (int i = 0; i < %d; i++) counts[i] = 0;",
		loop: "for (Bitboard rest = %s; rest; rest &= rest - 1) {", it: "const Bitboard it = rest & -rest;",
		test: "if (%s) {", add: "sum += %s;", put: "counts[%s] += %s;", result: "return %s;",
		unused: func(head, parameter string) string { return head + "\n" + indent + "(void)" + parameter + ";" },
	},
	"rust": {
		forms: map[formula.Op]string{
			formula.Complement: "!%[2]s", formula.AndNot: "%[2]s & !%[3]s", formula.Flag: "i32::from(%[2]s)",
			formula.Min: "i32::min(%[2]s, %[3]s)", formula.Max: "i32::max(%[2]s, %[3]s)", formula.Abs: "i32::abs(%[2]s)",
			formula.ToMove: "p.turn == %[1]s", formula.Short: "p.castles_short[%[1]s]", formula.Long: "p.castles_long[%[1]s]",
		},
		constant: strings.ToUpper, local: same, function: same, types: [...]string{"Bitboard", "i32", "bool"},
		kind: "p.men[%s][%s]", declare: "const %s: Bitboard = 0x%016x;", let: "let %s: %s = %s;", them: "let them = us ^ 1;",
		open: "pub fn %[1]s(p: &Position, us: usize) -> i32 {", openMany: "pub fn %s(p: &Position, us: usize) -> [i32; %d] {",
		sum: "let mut sum = 0;", counts: "let mut counts = [0; %d];", loop: "for it in each(%s) {",
		test: "if %s {", add: "sum += %s;", put: "counts[(%s) as usize] += %s;", result: "%s", resultMany: "counts",
		unused: func(head, parameter string) string {
			return strings.Replace(head, parameter+": ", "_"+parameter+": ", 1)
		},
	},
}
