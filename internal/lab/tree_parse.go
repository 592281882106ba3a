package lab

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/farsight/farsight/search/classic"
)

// The limits of a tree, whether read or made.
const (
	MaxTreeDepth = 32
	MaxLeaves    = 1 << 20
	// maxNodes allows for a full binary tree of MaxLeaves.
	maxNodes = 2 * MaxLeaves
	maxBytes = 16 << 20
	// maxValue keeps every whole number exact.
	maxValue = 1e15
)

const sample = "[[5,6],[2,7]]"

// ReadTree parses all the text in r.
func ReadTree(r io.Reader) (*classic.Tree, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	return ParseTree(string(text))
}

// ParseTree reads a nested list of numbers, such as [[5,6],[2,7]]. An error gives the
// place and the cause.
func ParseTree(text string) (*classic.Tree, error) {
	if len(text) > maxBytes {
		return nil, fmt.Errorf("the tree is longer than the limit of %d MiB", maxBytes>>20)
	}
	p := parser{text: text, rest: text}
	p.skipSpace()
	if p.rest == "" {
		return nil, errors.New("the tree is empty; write one like " + sample)
	}
	tree, err := p.tree(0)
	if err == nil && p.rest != "" {
		err = p.errorf("the tree has ended, but %s follows", p.next())
	}
	return tree, err
}

type parser struct {
	text, rest    string
	nodes, leaves int
}

func (p *parser) tree(depth int) (*classic.Tree, error) {
	p.nodes++
	if p.nodes > maxNodes {
		return nil, p.errorf("the tree has more than the limit of %d nodes", maxNodes)
	}
	switch {
	case !strings.HasPrefix(p.rest, "["):
		return p.leaf()
	case depth == MaxTreeDepth:
		return nil, p.errorf("the tree is deeper than the limit of %d plies", MaxTreeDepth)
	}
	p.take("[")
	if strings.HasPrefix(p.rest, "]") {
		return nil, p.errorf("a list is empty; every position needs a move or a value")
	}
	tree := &classic.Tree{}
	for {
		child, err := p.tree(depth + 1)
		if err != nil {
			return nil, err
		}
		tree.Children = append(tree.Children, child)
		if p.take("]") {
			return tree, nil
		}
		if !p.take(",") {
			return nil, p.errorf(`want "," or "]", found %s`, p.next())
		}
	}
}

func (p *parser) leaf() (*classic.Tree, error) {
	word := p.word()
	value, err := strconv.ParseFloat(strings.Replace(word, "−", "-", 1), 64) // the minus of typeset text
	switch {
	case errors.Is(err, strconv.ErrSyntax) || math.IsNaN(value):
		return nil, p.errorf(`want a number or "[", found %s`, p.next())
	case math.Abs(value) > maxValue:
		return nil, p.errorf("%s is beyond the limit of ±%g", p.next(), maxValue)
	case p.leaves == MaxLeaves:
		return nil, p.errorf("the tree has more than the limit of %d leaves", MaxLeaves)
	}
	p.leaves++
	p.take(word)
	return &classic.Tree{Value: value}, nil
}

// take passes over a token, if it comes next, and the space after it.
func (p *parser) take(token string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, token)
	p.skipSpace()
	return found
}

func (p *parser) skipSpace() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

// word returns the text up to the next space or punctuation.
func (p *parser) word() string {
	end := strings.IndexFunc(p.rest, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("[],", r) })
	if end < 0 {
		return p.rest
	}
	return p.rest[:end]
}

// next describes what comes next, for an error.
func (p *parser) next() string {
	if p.rest == "" {
		return "the end of the text"
	}
	return fmt.Sprintf("%.20q", p.rest[:max(len(p.word()), 1)])
}

func (p *parser) errorf(format string, args ...any) error {
	before := p.text[:len(p.text)-len(p.rest)]
	place := fmt.Sprint("character ", 1+utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]))
	if strings.Contains(p.text, "\n") {
		place = fmt.Sprintf("line %d, %s", 1+strings.Count(before, "\n"), place)
	}
	return fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...))
}

// TreeFormat writes a tree as Parse reads it.
func TreeFormat(tree *classic.Tree) string {
	if len(tree.Children) == 0 {
		return plain(tree.Value)
	}
	parts := make([]string, len(tree.Children))
	for i, child := range tree.Children {
		parts[i] = TreeFormat(child)
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// plain writes a number without an exponent, unless it is tiny.
func plain(value float64) string {
	const tiny = 1e-6
	switch {
	case value == 0:
		return "0" // also for the negative zero that negamax makes
	case math.IsInf(value, 1):
		return "+∞"
	case math.IsInf(value, -1):
		return "-∞"
	case math.Abs(value) < tiny:
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
