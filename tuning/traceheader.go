package tuning

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const traceVersion = 1

// readHeader reads from the magic word up to the first position.
func (t *TraceReader) readHeader() (*Model, error) {
	if err := checkTraceVersion(t.words); err != nil {
		return nil, err
	}
	m := new(Model)
	for t.advance(); len(t.words) > 0 && t.words[0] != traceMagic && t.words[0][0] > '9'; t.advance() {
		if err := m.parseDeclaration(t.words[0], t.words[1:]); err != nil {
			return nil, err
		}
	}
	return m.completed()
}

// checkTraceVersion reads the words of a trace's first line.
func checkTraceVersion(words []string) error {
	version := 0
	if len(words) > 1 && words[0] == traceMagic {
		version, _ = strconv.Atoi(words[1])
	}
	switch {
	case version > traceVersion:
		return fmt.Errorf("the trace has version %d, and this Farsight reads up to %d: upgrade it", version, traceVersion)
	case version < 1 || len(words) != 2:
		return fmt.Errorf(`want the line "%s %d", with which a trace begins`, traceMagic, traceVersion)
	}
	return nil
}

func (m *Model) parseDeclaration(keyword string, words []string) (err error) {
	switch keyword {
	case "name":
		m.Name = strings.Join(words, " ")
	case "phase":
		if m.Phase, err = strconv.Atoi(strings.Join(words, " ")); err != nil || m.Phase < 1 {
			return errors.New("want the phase of the opening position, as in: phase 24")
		}
	case "term":
		return m.parseTerm(words)
	case "start":
		return m.parseStart(words)
	default:
		return fmt.Errorf("the header has %.40q, want name, phase, term or start", keyword)
	}
	return nil
}

func (m *Model) parseTerm(words []string) (err error) {
	term := Term{Tapered: len(words) == 2 && words[1] == "tapered"}
	if len(words) != 1 && !term.Tapered {
		return errors.New("want a term as in: term tempo, or: term psqt[6][64] tapered")
	}
	if len(m.Terms) == maxModelWeights {
		return fmt.Errorf("the model has more than %d weights", maxModelWeights)
	}
	if term.Name, term.Shape, err = splitSubscripts(words[0], nil); err == nil {
		err = term.check()
	}
	if err == nil && m.find(term.Name) != nil {
		err = errors.New("it is declared twice")
	}
	if err != nil {
		return fmt.Errorf("term %.40q: %w", words[0], err)
	}
	m.Terms = append(m.Terms, term)
	return nil
}

func (m *Model) find(name string) *Term {
	if i := slices.IndexFunc(m.Terms, func(t Term) bool { return t.Name == name }); i >= 0 {
		return &m.Terms[i]
	}
	return nil
}

// parseStart reads a term's name, perhaps "mg" or "eg", and its starting values.
func (m *Model) parseStart(words []string) error {
	if len(words) < 2 {
		return errors.New("want starting values as in: start material mg 100 300 300 500 900")
	}
	term, half := m.find(words[0]), words[1]
	if term == nil {
		return fmt.Errorf("no term %.40q is declared above", words[0])
	}
	words = words[1:]
	if half == "mg" || half == "eg" {
		words = words[1:]
	}
	values := make([]int, len(words))
	for i, word := range words {
		var err error
		if values[i], err = strconv.Atoi(strings.TrimSuffix(word, ",")); err != nil {
			return fmt.Errorf("term %q: %.40q is not a whole number", term.Name, word)
		}
	}
	if half != "eg" {
		term.MG = values
	}
	if half == "eg" || half != "mg" && term.Tapered {
		term.EG = values
	}
	if err := term.check(); err != nil {
		return fmt.Errorf("term %q: %w", term.Name, err)
	}
	return nil
}
