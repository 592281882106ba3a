// Package emit writes named arrays of numbers as source code, JSON or CSV.
package emit

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Document is all that an export holds.
type Document struct {
	// Notes are free text: where the weights came from, and how to use them.
	Notes  []string
	Arrays []Array
	Checks []Check
	// Pack names the function that joins a middlegame and an endgame value in
	// one integer. Without it, a pair is a last axis of length 2.
	Pack string
	// Unit names the Go package, Java class or C++ namespace; "" takes a default.
	Unit string
	// Respell lets names follow the language's custom.
	Respell bool
	// Variable leaves out const in C and C++, for an engine that keeps plain pointers to its tables.
	Variable bool
}

// Array is a named number or table.
type Array struct {
	Name, Comment string
	Shape         []int
	Keys          []string // of the first axis, if it is a dictionary
	Headings      []string // of the first axis, for comments
	Columns       int      // values to a line, if the last axis is a board
	Pairs         bool
	Cells         []Cell // the last axis runs fastest
}

// Cell is an entry of an array.
type Cell struct {
	Label  string
	Values []int // one, or a middlegame and an endgame value
}

// Check is a position with the score that it should get.
type Check struct {
	FEN   string `json:"fen"`
	Score int    `json:"score"`
	// TableScore counts material and piece-square tables alone. It is nil if there is nothing else.
	TableScore *int `json:"table_score,omitempty"`
}

// Languages lists what Write can write.
func Languages() []string {
	return []string{"json", "csv", "c", "cpp", "rust", "go", "python", "java", "javascript", "mjs"}
}

// Write writes the document in one of Languages.
func (d *Document) Write(w io.Writer, language string) error {
	switch language {
	case "json":
		return d.writeJSON(w)
	case "csv":
		return d.writeCSV(w)
	}
	s, ok := syntaxes[language]
	if !ok {
		return fmt.Errorf("no language is called %q; choose from %s", language, strings.Join(Languages(), ", "))
	}
	text, err := s.source(d)
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

// Plain makes any text safe on one line of a comment. A backslash would join
// lines in C and begin an escape in Java, and so would the trigraph "??/".
func Plain(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\\':
			return '/'
		case !unicode.IsPrint(r):
			return ' '
		}
		return r
	}, text)
	return strings.TrimRight(strings.ReplaceAll(text, "??/", "?? /"), " ")
}

// checkArrays returns the expected scores as arrays, in the order of the positions.
func (d *Document) checkArrays() []Array {
	scores := Array{Name: "check_scores", Shape: []int{len(d.Checks)}}
	tables := Array{Name: "check_table_scores", Shape: scores.Shape}
	for _, c := range d.Checks {
		scores.Cells = append(scores.Cells, Cell{Values: []int{c.Score}})
		if c.TableScore != nil {
			tables.Cells = append(tables.Cells, Cell{Values: []int{*c.TableScore}})
		}
	}
	return slices.DeleteFunc([]Array{scores, tables}, func(a Array) bool { return a.Cells == nil })
}

func (d *Document) writeJSON(w io.Writer) error {
	notes, _ := json.MarshalIndent(d.Notes, "  ", "  ") // strings and numbers always marshal
	checks, _ := json.MarshalIndent(append([]Check{}, d.Checks...), "  ", "  ")
	s := &syntax{open: "[", close: "]", dictionaries: true, strict: true}
	var arrays []string
	for _, a := range d.Arrays {
		arrays = append(arrays, fmt.Sprintf("    %q: %s", a.Name, s.literal(a, "", "    ")))
	}
	_, err := fmt.Fprintf(w, "{\n  \"notes\": %s,\n  \"arrays\": {\n%s\n  },\n  \"checks\": %s\n}\n", notes, strings.Join(arrays, ",\n"), checks)
	return err
}

// writeCSV writes a row for each number or pair, check and note. No text cell
// can pass for a formula or a date: names are identifiers, cells stand in
// brackets, and notes begin with words of ours.
func (d *Document) writeCSV(w io.Writer) error {
	rows := [][]string{{"kind", "name", "cell", "value", "mg", "eg"}}
	for _, a := range d.Arrays {
		for _, c := range a.Cells {
			row := []string{"weight", a.Name, c.Label, strconv.Itoa(c.Values[0]), "", ""}
			if a.Pairs {
				row[3], row[4], row[5] = "", row[3], strconv.Itoa(c.Values[1])
			}
			rows = append(rows, row)
		}
	}
	for _, c := range d.Checks {
		rows = append(rows, []string{"check", c.FEN, "", strconv.Itoa(c.Score), "", ""})
		if c.TableScore != nil {
			rows = append(rows, []string{"table_check", c.FEN, "", strconv.Itoa(*c.TableScore), "", ""})
		}
	}
	for _, note := range d.Notes {
		// Where ";" is the list separator, a spreadsheet would begin a cell at one.
		rows = append(rows, []string{"note", strings.ReplaceAll(Plain(note), ";", ","), "", "", "", ""})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
