// Package emit writes terms as source for an engine: one function for each term, and
// the few helpers that those call. The source needs nothing but its standard library.
package emit

import (
	"embed"
	"fmt"
	"go/format"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/farsight/farsight/eval/formula"
)

// Each file has what all source begins with, a rule, and then the helpers, with a blank
// line between them and each after those that it calls.
//
//go:embed helpers
var helpers embed.FS

const indent = "    "

// Languages lists those that [Source] writes.
func Languages() []string { return slices.Sorted(maps.Keys(languages)) }

// file is source that is being written.
type file struct {
	*language
	constants []string
	functions map[string]bool
}

// Source returns the source for some rules, and the name of each one's function.
func Source(rules []*formula.Rule, languageName string) (source string, names []string, err error) {
	text, err := helpers.ReadFile("helpers/" + languageName + ".txt")
	if err != nil {
		return "", nil, fmt.Errorf("the language is %q, want one of %s", languageName, strings.Join(Languages(), ", "))
	}
	f := &file{language: languages[languageName], functions: map[string]bool{}}
	var comments, bodies []string
	for _, r := range rules {
		name := unique(f.function("term_"+plainName(r.Name)), func(name string) bool { return f.functions[name] })
		f.functions[name], names = true, append(names, name)
		comments = append(comments, comment(r, name))
	}
	for i, r := range rules {
		bodies = append(bodies, (&function{file: f, locals: map[string]string{}}).write(r, names[i]))
	}
	head, rest, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n\n----\n\n")
	parts := []string{"// Terms written out by Farsight. Each function counts for one side, us. The score for White\n" +
		"// gains a term's weight times White's count less Black's.", head}
	if f.constants != nil {
		parts = append(parts, strings.Join(slices.Sorted(slices.Values(f.constants)), "\n"))
	}
	parts = append(parts, needed(strings.Split(strings.TrimSpace(rest), "\n\n"), strings.Join(bodies, "\n"))...)
	for i := range rules {
		parts = append(parts, comments[i]+bodies[i])
	}
	source = strings.Join(parts, "\n\n") + "\n"
	if languageName == "go" {
		text, err = format.Source([]byte(source))
		source = string(text)
	}
	return source, names, err
}

var helperName = regexp.MustCompile(`(?m)^(?:func|fn|static inline \w+) (\w+)\(`)

// needed returns the helpers that some code calls, directly or not.
func needed(all []string, code string) (some []string) {
	for _, helper := range slices.Backward(all) {
		if regexp.MustCompile(`[^\w.]` + helperName.FindStringSubmatch(helper)[1] + `\(`).MatchString(code) {
			some, code = append(some, helper), code+helper
		}
	}
	slices.Reverse(some)
	return some
}

var underscores = regexp.MustCompile(`_+`)

// plainName returns a name in the one style that every language can be spelt from.
func plainName(name string) string {
	return strings.TrimSuffix(underscores.ReplaceAllString(strings.ToLower(name), "_"), "_")
}

func unique(name string, isTaken func(string) bool) string {
	next := name
	for n := 2; isTaken(next); n++ {
		next = fmt.Sprint(name, n)
	}
	return next
}

func mentions(code, name string) bool {
	return regexp.MustCompile(`\b` + name + `\b`).MatchString(code)
}

// comment gives a rule's meaning and formulas. A meaning has no control characters, and the
// full stop after it keeps a backslash from joining the next line to the comment in C.
func comment(r *formula.Rule, name string) string {
	text := fmt.Sprintf("// %s counts %s.\n", name, r.Name)
	if r.Meaning != "" {
		text = fmt.Sprintf("// %s: %s.\n", name, strings.TrimRight(r.Meaning, ". "))
	}
	if r.Labels != nil {
		text += fmt.Sprintf("// Its entries are by %s, from %s to %s.\n", r.Axis, r.Labels[0], r.Labels[len(r.Labels)-1])
	}
	text += "//\n"
	d := r.Definition
	for _, pair := range [][2]string{{"each", d.Each}, {"count", d.Count}, {"by", d.By}, {"when", d.When}} {
		if pair[1] != "" {
			text += fmt.Sprintf("//\t%s = %s\n", pair[0], strings.Join(strings.Fields(pair[1]), " "))
		}
	}
	return text
}

// write returns the function for a rule.
func (f *function) write(r *formula.Rule, name string) string {
	head, lines := fmt.Sprintf(f.open, name), f.statements(r)
	if r.By != nil {
		head = fmt.Sprintf(f.openMany, name, r.Size())
	}
	lines = slices.Concat(f.outer, lines)
	if mentions(strings.Join(lines, "\n"), "them") {
		lines = slices.Insert(lines, 0, f.them)
	}
	body := strings.Join(nested(lines), "\n")
	for _, parameter := range []string{"us", "p"} {
		if !mentions(body, parameter) {
			head = f.unused(head, parameter)
		}
	}
	return head + "\n" + body + "\n}"
}

// statements returns the lines of a rule's function, but for the locals that come first.
func (f *function) statements(r *formula.Rule) []string {
	var each, when string
	if r.Each != nil {
		each = f.expression(r.Each)
	}
	if r.When != nil {
		when = f.expression(r.When)
	}
	count := r.Count
	if count.Type == formula.Set {
		count = formula.NewNode(formula.Count, formula.Number, count)
	}
	amount := f.expression(count)
	if r.Each == nil && r.When == nil && r.By == nil {
		return []string{fmt.Sprintf(f.result, amount)}
	}
	before, lines, after := f.sum, []string{fmt.Sprintf(f.add, amount)}, fmt.Sprintf(f.result, "sum")
	if r.By != nil {
		before, lines, after = "", []string{fmt.Sprintf(f.put, f.index(r), amount)}, f.resultMany
		if f.counts != "" {
			before = fmt.Sprintf(f.counts, r.Size())
		}
	}
	if r.When != nil {
		lines = block(fmt.Sprintf(f.test, when), lines)
	}
	lines = slices.Concat(f.inner, lines)
	if r.Each != nil {
		loop := fmt.Sprintf(f.loop, each)
		if r.Uses(formula.It) {
			lines = slices.Insert(lines, 0, f.it)
		} else {
			loop = strings.Replace(loop, "for it in", "for _ in", 1)
		}
		lines = block(loop, lines)
	}
	return slices.Concat([]string{before}, lines, []string{after})
}

// index writes the place in a table.
func (f *function) index(r *formula.Rule) string {
	text := f.expression(r.By)
	if !r.SortsSquares() && r.Range != nil {
		text = fmt.Sprintf("clamp(%s, %d, %d)", text, r.First, r.First+r.Size()-1)
	}
	switch {
	case r.First > 0:
		return fmt.Sprint(text, " - ", r.First)
	case r.First < 0:
		return fmt.Sprint(text, " + ", -r.First)
	}
	return text
}

func block(head string, lines []string) []string {
	return slices.Concat([]string{head}, nested(lines), []string{"}"})
}

// nested indents lines, and drops the empty ones.
func nested(lines []string) (indented []string) {
	for _, line := range lines {
		if line != "" {
			indented = append(indented, indent+line)
		}
	}
	return indented
}
