package emit

import (
	"cmp"
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// syntax is how a language writes a file of constants.
type syntax struct {
	comment     string
	open, close string // of a list
	// head and tail enclose the declarations. UNIT stands for the unit's name,
	// and NAMES for those of all that is declared.
	head, tail, unit, indent string
	// declare returns what goes before an array's value, and end what goes after.
	declare func(name string, shape []int) string
	end     string
	// constant begins that declaration, if the language can have variables in its place.
	constant string
	// texts declares NAME as a list of strings, and pack defines the function NAME.
	texts, pack  string
	respell      func(string) string
	reserved     string
	dictionaries bool
	strict       bool // no comments and no trailing commas
	gofmt        bool
}

// source returns the whole file.
func (s *syntax) source(d *Document) (string, error) {
	var text strings.Builder
	line := func(indent, content string) { text.WriteString(strings.TrimRight(indent+content, " ") + "\n") }
	for _, note := range d.Notes {
		line(s.comment, Plain(note))
	}
	unit := cmp.Or(d.Unit, s.unit)
	if s.head != "" {
		line("\n", strings.ReplaceAll(s.head, "UNIT", s.name(unit, false)))
	}
	taken := map[string]bool{d.Pack: true}
	if d.Pack != "" {
		line("\n"+s.indent, strings.ReplaceAll(s.pack, "NAME", d.Pack))
	}
	arrays := d.Arrays
	if len(d.Checks) > 0 {
		taken[s.name("check_fens", d.Respell)] = true
		arrays = slices.Concat(arrays, d.checkArrays())
	}
	for i, a := range arrays {
		name, shape := s.name(a.Name, d.Respell), a.Shape
		if taken[name] {
			return "", fmt.Errorf("two things would be called %s: rename one", name)
		}
		taken[name] = true
		if a.Pairs && d.Pack == "" {
			shape = append(slices.Clip(shape), 2)
		}
		line("", "")
		if i == len(d.Arrays) {
			line(s.indent, strings.ReplaceAll(s.texts, "NAME", s.name("check_fens", d.Respell))+s.open)
			for _, c := range d.Checks {
				line(s.indent+step, strconv.Quote(c.FEN)+",")
			}
			line(s.indent, s.close+s.end)
		}
		if a.Comment != "" {
			line(s.indent+s.comment, Plain(a.Comment))
		}
		declaration := s.declare(name, shape)
		if rest, ok := strings.CutPrefix(declaration, s.constant); ok && s.constant != "" && d.Variable && i < len(d.Arrays) {
			declaration = "static " + rest
		}
		line(s.indent, declaration+s.literal(a, d.Pack, s.indent)+s.end)
	}
	delete(taken, "")
	text.WriteString(strings.ReplaceAll(s.tail, "NAMES", strings.Join(slices.Sorted(maps.Keys(taken)), ", ")))
	if s.gofmt {
		formatted, err := format.Source([]byte(text.String()))
		return string(formatted), err
	}
	return text.String(), nil
}

// name returns an identifier for a name. One that the language reserves gets a "_".
func (s *syntax) name(name string, respell bool) string {
	name = strings.ReplaceAll(name, ".", "_")
	if respell && s.respell != nil {
		name = s.respell(name)
	}
	if slices.Contains(strings.Fields(s.reserved), name) {
		name += "_"
	}
	return name
}
