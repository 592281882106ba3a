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
	"github.com/farsight/farsight/internal/terms/expr"
)

// function is the source of one rule, as it is being written.
type function struct {
	*file
	locals map[string]string // their names, by expr.Node.Key
	// outer and inner are the lines that set them, before and within the loop over "each".
	outer, inner []string
}

// expression writes a node. What has a name in the terms file becomes a local.
func (f *function) expression(n *expr.Node) string {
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
	if f.locals[n.Key()] = name; n.Uses(expr.It) {
		f.inner = append(f.inner, line)
	} else {
		f.outer = append(f.outer, line)
	}
	return name
}

func (f *function) spelt(n *expr.Node) string {
	side := "us"
	if n.Theirs {
		side = "them"
	}
	switch {
	case n.Op == expr.Literal:
		return strconv.Itoa(n.Value)
	case n.Op == expr.Fixed:
		return f.region(n)
	case n.Op == expr.Region:
		return fmt.Sprintf("relative(%s, %s)", side, f.region(n))
	case n.Op == expr.Men && n.Value != expr.AllKinds:
		return fmt.Sprintf(f.kind, side, f.constant(board.Kind(bits.TrailingZeros(uint(n.Value))).String()))
	}
	args := f.arguments(n)
	form := f.form(n.Op)
	switch {
	case n.Op == expr.It || n.Op == expr.Occupied || n.Op == expr.Phase:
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

func (f *function) form(op expr.Op) string { return cmp.Or(f.forms[op], commonForms[op]) }

var operatorSign = regexp.MustCompile(`^\W+$`)

func isOperator(op expr.Op) bool { return operatorSign.MatchString(string(op)) }

// isCall reports whether an operation is written as a name or a call, which need no brackets.
func (f *function) isCall(op expr.Op) bool {
	form := f.form(op)
	return form == "" && !isOperator(op) || form == "it" || strings.HasSuffix(form, ")") || strings.HasSuffix(form, "]")
}

// arguments writes those of a node. The languages rank their operators differently, so
// one within another has brackets, except along a chain such as a & b & c.
func (f *function) arguments(n *expr.Node) (args []any) {
	isAnd := func(op expr.Op) bool { return op == expr.And || op == expr.AndNot }
	chains := []expr.Op{expr.Or, expr.Xor, expr.Both, expr.Either, expr.Plus, expr.Times}
	for i, arg := range n.Args {
		text := f.expression(arg)
		isChain := i == 0 && (isAnd(n.Op) && isAnd(arg.Op) || n.Op == arg.Op && slices.Contains(chains, n.Op))
		isNegation := arg.Op == expr.Complement || arg.Op == expr.Not
		if !f.isCall(n.Op) && !f.isCall(arg.Op) && arg.Name == "" && !isChain && !isNegation {
			text = "(" + text + ")"
		}
		args = append(args, text)
	}
	if n.Op == expr.Attacks || n.Op == expr.Diagonals || n.Op == expr.Lines {
		blockers := expr.New(expr.Occupied, expr.Set)
		if len(n.Args) > 1 {
			blockers = expr.New(expr.AndNot, expr.Set, blockers, n.Args[1])
		}
		args = append(args[:1], f.expression(blockers))
	}
	return args
}

// region returns the name of a part of the board, and has it declared.
func (f *file) region(n *expr.Node) string {
	name := f.constant(n.Name)
	if line := fmt.Sprintf(f.declare, name, uint64(n.Squares)); !slices.Contains(f.constants, line) {
		f.constants = append(f.constants, line)
	}
	return name
}
