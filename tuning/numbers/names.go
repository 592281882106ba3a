package numbers

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	// sums are what any term may be added to, and so tell none from another.
	sums = regexp.MustCompile(`(?i)^(s|v|r|score|result|res|ret|eval|value|val|total|sum)$`)
	// wrappers are functions and types whose argument says more than they do.
	wrappers = regexp.MustCompile(`(?i)^(_*(builtin_)?(pop_?co?u?nt|bit_?count|count_?(bits|ones)|ones_?count|count)\w{0,3}|any|empty|abs|min|max|u?int[0-9]*|float[0-9]*|double|[iuf][0-9]+|usize|as|static_cast|math|std|self|this)$`)
)

// name returns what the author would call a number in this setting.
func (s setting) name() string {
	name := s.label() + s.path
	if s.reason != "" {
		name += " (" + string(s.reason) + ")"
	}
	return name
}

// tableName returns the name of the list around a number, without any index.
func (s setting) tableName() string {
	name := s.label()
	for range s.target.index {
		name = name[:max(strings.LastIndexByte(name, '['), 0)]
	}
	return cmp.Or(name, s.label())
}

func (s setting) label() string {
	t := s.target
	isSum := t.text == "" || sums.MatchString(t.variable.name)
	switch {
	case s.function == "":
		return cmp.Or(t.text, s.partner, s.guard, "number")
	case t.defined && !t.local && !isSum:
		return t.text // it is set at start-up
	case t.defined && !isSum && (s.list != 0 || t.constant):
		return s.function + ": " + t.text
	}
	about := cmp.Or(s.partner, s.guard)
	if s.partner != "" && s.guard != "" && s.partner != s.guard {
		about += " if " + s.guard
	}
	switch {
	case about == "":
		about = cmp.Or(t.text, "result")
	case !isSum && about != t.text:
		about += " (" + t.text + ")"
	}
	return s.function + ": " + about
}

func negated(guard string) string {
	if plain, found := strings.CutPrefix(guard, "not "); found || guard == "" {
		return plain
	}
	return "not " + guard
}

// subject returns the first name that says what some expressions are about, or "".
func (w *walker) subject(nodes ...*node) string {
	for _, n := range nodes {
		if n.isWord && !wrappers.MatchString(n.op) {
			return n.op
		}
		if n.shape == phrase {
			for i := len(n.parts) - 1; i >= 0; i-- {
				if n.parts[i].isWord && !wrappers.MatchString(n.parts[i].op) {
					return n.parts[i].op
				}
			}
		}
		if name := w.subject(n.parts...); name != "" {
			return name
		}
	}
	return ""
}

// caseName returns a name for the branch that has some labels.
func (w *walker) caseName(labels ...*node) string {
	switch name := w.subject(labels...); {
	case name == "_" || len(labels) == 0:
		return "otherwise"
	case name == "":
		return "case " + w.spell(labels[:1])
	default:
		return name
	}
}

// spell returns the text of a name with its indexes, without "this" or quotes.
func (w *walker) spell(pieces []*node) string {
	if len(pieces) > 2 && (pieces[0].op == "this" || pieces[0].op == "self") {
		pieces = pieces[2:]
	}
	var text strings.Builder
	for _, piece := range pieces {
		for i := piece.first; i < min(piece.next, piece.first+maxTypeTokens); i++ {
			text.WriteString(strings.Trim(w.Spelling(i), "\"'`"))
		}
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text.String(), ",", " "), "?")
}

// blanked returns the start of a statement, with "#" for each number and its sign.
func (w *walker) blanked(n *node) string {
	const most = 60
	end := n.next
	if len(n.body) > 0 {
		end = n.body[0].first
	}
	var words []string
	for at := n.first; at < end && len(words) < most; at++ {
		if next, isLiteral := w.literalEnds[at]; isLiteral {
			words, at = append(words, "#"), next-1
		} else {
			words = append(words, w.Spelling(at))
		}
	}
	return strings.Join(words, " ")
}

// makeNamesUnique numbers the names that repeat within a file, and puts its
// file's name before one that an earlier file has too.
func makeNamesUnique(files []listing) {
	owner, count := map[string]string{}, map[string]int{}
	for _, l := range files {
		prefix := strings.ReplaceAll(filepath.Base(l.Path), ",", " ") + ": "
		for _, s := range l.sites {
			shared := cmp.Or(s.Table, s.Name)
			if owner[shared] == "" {
				owner[shared] = l.Path
			}
			if owner[shared] != l.Path {
				s.Name = prefix + s.Name
				if s.Table != "" {
					s.Table = prefix + s.Table
				}
			}
			count[s.Name]++
			if n := count[s.Name]; n > 1 {
				s.Name += fmt.Sprintf("#%d", n)
			}
		}
		separateTables(l.sites)
	}
}

// separateTables numbers the lists that share a name, as those on both sides of an #else do.
func separateTables(sites []*site) {
	lists := map[string]map[int]int{}
	for _, s := range sites {
		if s.Table == "" || s.list == 0 || s.indexed {
			continue
		}
		if lists[s.Table] == nil {
			lists[s.Table] = map[int]int{}
		}
		seen := lists[s.Table]
		if seen[s.list] == 0 {
			seen[s.list] = len(seen) + 1
		}
		if seen[s.list] > 1 {
			s.Table += fmt.Sprintf("#%d", seen[s.list])
		}
	}
}
