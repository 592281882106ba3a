package tables

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/tuning/internal/source"
)

// rowLength is how many entries are written to a line: a rank of the board.
const rowLength = 8

// span returns where a node's text begins and ends.
func (f *File) span(n node) (start, end int) {
	start = int(f.Token(n.first).Start)
	return start, max(start, int(f.Token(n.next-1).End))
}

func (f *File) indentAt(at int) string {
	line := f.Text[f.LineStart(at):at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// deeper returns the next indent, in the file's own style.
func (f *File) deeper(indent string) string {
	if f.tabs {
		return indent + "\t"
	}
	return indent + "    "
}

// render returns the text of a node with its new numbers, on a line with the given indent.
func (f *File) render(n node, indent string) string {
	start, end := f.span(n)
	switch {
	case n.isMade() && n.number != nil:
		return strconv.FormatFloat(n.number.now, 'f', -1, 64) + n.number.addedSuffix
	case n.pack != "":
		return n.pack + "(" + f.spellOut(n.items, indent) + ")"
	case n.isMade():
		return "{" + f.spellOut(n.missing, indent) + "}"
	case n.number != nil:
		return string(f.Text[start:n.number.Start]) + f.digits(n.number) + string(f.Text[n.number.End:end])
	case n.times > 0 && slices.ContainsFunc(n.items, func(item node) bool { return !item.equals(n.items[0]) }):
		opener := f.Token(n.open)
		return string(f.Text[start:opener.End]) + f.spellOut(n.items, indent) + f.Spelling(int(opener.Closer))
	case n.times > 0:
		n.items = n.items[:1]
	}
	var text strings.Builder
	for _, item := range n.items {
		from, to := f.span(item)
		text.WriteString(string(f.Text[start:from]) + f.render(item, indent))
		start = to
	}
	return text.String() + string(f.Text[start:end])
}

// equals reports whether two copies of a node have the same new numbers.
func (n node) equals(other node) bool {
	return (n.number == nil || n.number.now == other.number.now) && slices.EqualFunc(n.items, other.items, node.equals)
}

// rows returns items as the lines of a list. Numbers and pairs share a line, and longer lists do not.
func (f *File) rows(items []node, indent string, length int) (rows []string) {
	if len(items[0].items)+len(items[0].missing) > 2 {
		length = 1
	}
	for row := range slices.Chunk(items, length) {
		var texts []string
		for _, item := range row {
			texts = append(texts, f.render(item, indent))
		}
		rows = append(rows, strings.Join(texts, ", "))
	}
	return rows
}

// spellOut returns what stands between the brackets of a list.
func (f *File) spellOut(items []node, indent string) string {
	if len(items) == 0 {
		return ""
	}
	inner := f.deeper(indent)
	rows := f.rows(items, inner, rowLength)
	if len(rows) == 1 {
		return rows[0]
	}
	return f.lineEnd + f.lines(rows, inner) + indent
}

func (f *File) lines(rows []string, indent string) string {
	end := "," + f.lineEnd
	return indent + strings.Join(rows, end+indent) + end
}

// addMissing writes the entries that a list leaves out, up to the end of the last row that gets a value.
func (f *File) addMissing(n node) {
	count := len(n.missing)
	for count > 0 && !n.missing[count-1].changed() {
		count--
	}
	if count == 0 {
		return
	}
	opener := f.Token(n.open)
	closer := int(opener.Closer)
	missing := n.missing[:min(count+(rowLength-(len(n.items)+count)%rowLength)%rowLength, len(n.missing))]
	indent := f.indentAt(int(opener.Start))
	insert := func(at int, text string) { f.edits = append(f.edits, source.Edit{Start: at, End: at, With: text}) }
	if len(n.items) == 0 {
		insert(int(opener.End), f.spellOut(missing, indent))
		return
	}
	first, _ := f.span(n.items[0])
	_, last := f.span(n.items[len(n.items)-1])
	indent = f.deeper(indent)
	if !f.Continues(n.open + 1) {
		indent = f.indentAt(first)
	}
	rows, end := f.rows(missing, indent, rowLength), int(f.Token(closer).Start)
	if f.Is(closer-1, ",") && f.LineStart(end)+len(f.indentAt(end)) == end {
		insert(f.LineStart(end), f.lines(rows, indent))
	} else {
		insert(last, ", "+strings.Join(rows, ","+f.lineEnd+indent))
	}
}
