package emit

import (
	"cmp"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
)

// function is the source of one rule, as it is being written.
type function struct {
	*file
	locals map[string]string // their names, by expr.Node.Key
	// outer and inner are the lines that set them, before and within the loop over "each".
	outer, inner []string
}

// expression writes a node. What has a name in the terms file becomes a local.
func (f *function) expression(n *formula.Node) string {
	if n.Name == "" || len(n.Args) == 0 {
		return f.spelt(n)
	}
	if name, ok := f.locals[n.Key()]; ok {
		return name
	}
	value := f.spelt(n)
	// The ending keeps a local clear of the language's words, and of the helpers.
	name := unique(f.local(plainName(n.Name)+[...]string{"_bb", "_n", "_holds"}[n.Type]), func(name string) bool {
		return slices.ContainsFunc(slices.Concat(f.outer, f.inner), func(line string) bool { return mentions(line, name) }) || f.functions[name]
	})
	line := fmt.Sprintf(f.let, name, f.types[n.Type], value)
	f.locals[n.Key()] = name
	if n.Uses(formula.It) {
		f.inner = append(f.inner, line)
	} else {
		f.outer = append(f.outer, line)
	}
	return name
}

func (f *function) spelt(n *formula.Node) string {
	side := "us"
	if n.Theirs {
		side = "them"
	}
	switch {
	case n.Op == formula.Literal:
		return strconv.Itoa(n.Value)
	case n.Op == formula.Fixed:
		return f.region(n)
	case n.Op == formula.Region:
		return fmt.Sprintf("relative(%s, %s)", side, f.region(n))
	case n.Op == formula.Men && n.Value != formula.AllKinds:
		return fmt.Sprintf(f.kind, side, f.constant(board.Kind(bits.TrailingZeros(uint(n.Value))).String()))
	}
	args := f.arguments(n)
	form := f.form(n.Op)
	switch {
	case n.Op == formula.It || n.Op == formula.Occupied || n.Op == formula.Phase:
		return form
	case form != "":
		return fmt.Sprintf(form, append([]any{side}, args...)...)
	case isOperator(n.Op):
		return fmt.Sprint(args[0], " ", n.Op, " ", args[1])
	case n.Op.HasSide():
		args = append([]any{side}, args...)
	}
	return fmt.Sprintf("%s(%s%s)", n.Op, args[0], fmt.Sprintf(strings.Repeat(", %s", len(args)-1), args[1:]...))
}

func (f *function) form(op formula.Op) string { return cmp.Or(f.forms[op], commonForms[op]) }

var operatorSign = regexp.MustCompile(`^\W+$`)

func isOperator(op formula.Op) bool { return operatorSign.MatchString(string(op)) }

// isCall reports whether an operation is written as a name or a call, which need no brackets.
func (f *function) isCall(op formula.Op) bool {
	form := f.form(op)
	return form == "" && !isOperator(op) || form == "it" || strings.HasSuffix(form, ")") || strings.HasSuffix(form, "]")
}

// arguments writes those of a node. The languages rank their operators differently, so
// one within another has brackets, except along a chain such as a & b & c.
func (f *function) arguments(n *formula.Node) (args []any) {
	isAnd := func(op formula.Op) bool { return op == formula.And || op == formula.AndNot }
	chains := []formula.Op{formula.Or, formula.Xor, formula.Both, formula.Either, formula.Plus, formula.Times}
	for i, arg := range n.Args {
		text := f.expression(arg)
		isChain := i == 0 && (isAnd(n.Op) && isAnd(arg.Op) || n.Op == arg.Op && slices.Contains(chains, n.Op))
		isNegation := arg.Op == formula.Complement || arg.Op == formula.Not
		if !f.isCall(n.Op) && !f.isCall(arg.Op) && arg.Name == "" && !isChain && !isNegation {
			text = "(" + text + ")"
		}
		args = append(args, text)
	}
	if n.Op == formula.Attacks || n.Op == formula.Diagonals || n.Op == formula.Lines {
		blockers := formula.NewNode(formula.Occupied, formula.Set)
		if len(n.Args) > 1 {
			blockers = formula.NewNode(formula.AndNot, formula.Set, blockers, n.Args[1])
		}
		args = append(args[:1], f.expression(blockers))
	}
	return args
}

// region returns the name of a part of the board, and has it declared.
func (f *file) region(n *formula.Node) string {
	name := f.constant(n.Name)
	if line := fmt.Sprintf(f.declare, name, uint64(n.Squares)); !slices.Contains(f.constants, line) {
		f.constants = append(f.constants, line)
	}
	return name
}
