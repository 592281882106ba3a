package formula

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
)

func (f *file) faultf(term int, key, format string, args ...any) {
	f.fault(term, &Error{Key: key, Message: fmt.Sprintf(format, args...)}, Term{})
}

// fault notes an error in a term, with its place in the file.
func (f *file) fault(term int, err error, t Term) {
	if len(f.faults) >= mostFaults {
		return
	}
	if e, ok := errors.AsType[*Error](err); ok {
		key := strings.Trim(fmt.Sprintf("%.50q", e.Key), `"`)
		err = fmt.Errorf("%s: %s: %s", f.place(f.locate(term, e, t.valueOf(e.Key))), key, e.Message)
	}
	if !slices.ContainsFunc(f.faults, func(told error) bool { return told.Error() == err.Error() }) {
		f.faults = append(f.faults, err)
	}
}

// place gives the file's name, and the line and column of an offset.
func (f *file) place(offset int) string {
	before := f.text[:min(max(offset, 0), len(f.text))]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Sprintf("%s:%d:%d", f.name, strings.Count(before, "\n")+1, column)
}

var tomlPlace = regexp.MustCompile(`^toml: line \d+( \(last key ".*?"\))?: `)

// syntaxFault words an error of the TOML reader as any other fault.
func (f *file) syntaxFault(err error) error {
	e, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	message := tomlPlace.ReplaceAllString(e.Error(), "")
	if strings.HasPrefix(message, "expected value") {
		message += `; a name or a formula goes in straight quotes, as in count = "our.rooks"`
	}
	return fmt.Errorf("%s: %s", f.place(e.Position.Start), message)
}

func (t *Term) valueOf(key string) string {
	for _, field := range t.fields() {
		if field.key == key {
			return *field.text
		}
	}
	return t.Let[strings.TrimPrefix(key, "let.")]
}

var termHeader = regexp.MustCompile(`(?m)^[ \t]*\[\[[ \t]*term[ \t]*\]\]`)

// locate returns the offset in the text of a fault in a value. The TOML reader keeps no
// places, so it looks for the key within the term, and else settles for the term's beginning.
func (f *file) locate(term int, e *Error, value string) int {
	from, to := 0, len(f.text)
	if headers := termHeader.FindAllStringIndex(f.text, term+2); term != outside && term < len(headers) {
		from = headers[term][0]
		if term+1 < len(headers) {
			to = headers[term+1][0]
		}
	}
	name, isLet := strings.CutPrefix(e.Key, "let.")
	if len(name) > MaxLength {
		return from
	}
	key := regexp.MustCompile(`(?m)(?:^[ \t\[]*|[{,][ \t]*)(?:let\.)?(["']?` + regexp.QuoteMeta(name) + `["']?)[ \t]*(?:\]|=[ \t]*(?:"""\n?|'''\n?|["'])?)`)
	match := key.FindStringSubmatchIndex(f.text[from:to])
	switch {
	case match == nil && isLet && term != outside:
		return f.locate(outside, e, value)
	case match == nil:
		return from
	case value != "" && strings.HasPrefix(f.text[from+match[1]:], value[:min(e.Offset, len(value))]):
		return from + match[1] + min(e.Offset, len(value))
	}
	return from + match[2] // an escape, or no formula at all
}
