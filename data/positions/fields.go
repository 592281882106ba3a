package positions

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// delimiter returns what parts a format's columns, or 0 if it has no columns.
func (f Format) delimiter() byte {
	switch f {
	case Semicolon:
		return ';'
	case Pipes:
		return '|'
	case CSV:
		return ','
	case TSV:
		return '\t'
	}
	return 0
}

func formatWithDelimiter(c byte) Format {
	for _, f := range [...]Format{Semicolon, Pipes, CSV, TSV} {
		if f.delimiter() == c {
			return f
		}
	}
	return ""
}

// isIgnored reports whether a line is a comment, or blank but for delimiters.
func isIgnored(line string) bool {
	if line != "" && (isLetter(line[0]) || isDigit(line[0])) {
		return false
	}
	line = strings.TrimSpace(line)
	return strings.Trim(line, ",;|\t \"") == "" || line[0] == '%' || strings.HasPrefix(line, "//") ||
		strings.HasPrefix(line, "```") || line[0] == '#' && (len(line) == 1 || !isMateCell(line))
}

// isMateCell reports whether a line begins with a score such as "#-3" and a delimiter.
func isMateCell(line string) bool {
	rest := strings.TrimLeft(line[1:], "+-0123456789")
	return len(rest) < len(line)-1 && rest != "" && formatWithDelimiter(rest[0]) != ""
}

// findBoard returns where the first word that looks like a FEN's board begins, or -1.
func findBoard(line string) int {
	const fewestSlashes = 5 // a board that has lost a rank is still meant as one
	start, slashes := 0, 0
	for i := range len(line) {
		switch c := line[i]; {
		case c == '/':
			slashes++
			if slashes == fewestSlashes {
				return start
			}
		case !isLetter(c) && !isDigit(c):
			start, slashes = i+1, 0
		}
	}
	return -1
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func isWholeNumber(word string) bool {
	for i := range len(word) {
		if !isDigit(word[i]) {
			return false
		}
	}
	return word != ""
}

// mayEndWord holds the blanks, the delimiters and all that is not ASCII.
var mayEndWord = func() (set [256]bool) {
	for c := range set {
		set[c] = c >= utf8.RuneSelf || strings.ContainsRune(" \t;:,|[\"'", rune(c))
	}
	return set
}()

// nextWord returns the word after any blanks, up to a blank or a delimiter.
func nextWord(text string) (word, rest string) {
	text = strings.TrimPrefix(text, " ")
	if text != "" && (text[0] <= ' ' || text[0] >= utf8.RuneSelf) {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	for i := range len(text) {
		if !mayEndWord[text[i]] {
			continue
		}
		if r, _ := utf8.DecodeRuneInString(text[i:]); text[i] < utf8.RuneSelf || unicode.IsSpace(r) {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// cutFields parts a text after the four fields that every FEN has.
func cutFields(text string) (fields, rest string) {
	rest = text
	for range 4 {
		_, rest = nextWord(rest)
	}
	return text[:len(text)-len(rest)], rest
}

// cutFEN parts a text into the FEN at its start and the rest. Two whole numbers
// after the first four fields are the move counters.
func cutFEN(text string) (fen, rest string, hasCounters bool) {
	_, rest = cutFields(text)
	if clock, after := nextWord(rest); isWholeNumber(clock) && rest[0] != '\t' {
		if number, after := nextWord(after); isWholeNumber(number) {
			rest, hasCounters = after, true
		}
	}
	return text[:len(text)-len(rest)], rest, hasCounters
}

// formatOf returns the format that one line suggests, or "" if it holds no position.
func formatOf(line string) Format {
	start := findBoard(line)
	if start < 0 {
		return ""
	}
	if before := strings.TrimRight(line[:start], " \"'"); before != "" {
		if f := formatWithDelimiter(before[len(before)-1]); f != "" && (f != TSV || strings.TrimSpace(before) != "") {
			return f
		}
	}
	_, rest, _ := cutFEN(line[start:])
	if start > 0 && (line[start-1] == '"' || line[start-1] == '\'') {
		rest = strings.TrimPrefix(strings.TrimLeft(rest, " "), line[start-1:start])
	}
	if holdsOperations(rest) {
		return EPD
	}
	rest = strings.TrimLeft(rest, " ")
	if rest == "" {
		return Spaces
	}
	if _, after := nextWord(rest); rest[0] != '\t' && isDigit(rest[0]) && len(after) > 1 && after[0] != ' ' {
		if f := formatWithDelimiter(after[0]); f != "" && f != CSV {
			return f // a FEN with one counter
		}
	}
	if rest[0] == '[' {
		return Brackets
	}
	if f := formatWithDelimiter(rest[0]); f != "" {
		return f
	}
	return Spaces
}

// appendColumns appends the cells of a delimited line. A cell in double quotes
// may hold the delimiter.
func appendColumns(cells []string, line string, delimiter byte) []string {
	for {
		from := 0
		if text := strings.TrimLeft(line, " "); strings.HasPrefix(text, `"`) {
			from = len(line) - len(text) + quotedLength(text)
		}
		end := strings.IndexByte(line[from:], delimiter)
		if end < 0 {
			return append(cells, bareColumn(line))
		}
		cells, line = append(cells, bareColumn(line[:from+end])), line[from+end+1:]
	}
}

// quotedLength returns the length of the quoted text at the start, in which ""
// stands for a quote, or 0 if it is never closed.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			i++
			if i == len(text) || text[i] != '"' {
				return i
			}
		}
	}
	return 0
}

// appendWords appends the words of a text, which blanks, semicolons or bars
// part. What stands in brackets or quotes is one word.
func appendWords(cells []string, text string) []string {
	const separators = " \t;|"
	for {
		text = strings.TrimLeftFunc(text, isWordSeparator)
		if text == "" {
			return cells
		}
		end := 0
		if closer := closerOf(text[0]); closer != 0 {
			if i := strings.IndexByte(text[1:], closer); i >= 0 {
				end = i + 2
			}
		}
		if end == 0 {
			end = strings.IndexAny(text, separators)
			if end < 0 {
				end = len(text)
			}
		}
		cells, text = append(cells, bare(text[:end])), text[end:]
	}
}

func isWordSeparator(r rune) bool { return r == ';' || r == '|' || unicode.IsSpace(r) }

func closerOf(opener byte) byte {
	switch opener {
	case '[':
		return ']'
	case '(':
		return ')'
	case '"', '\'':
		return opener
	}
	return 0
}

// bare strips from a cell its blanks, a closing semicolon, and any pairs of
// quotes or brackets.
func bare(cell string) string { return strip(cell, 0) }

// bareColumn keeps round brackets about a number, which a [numberStyle] reads.
func bareColumn(cell string) string {
	if kept := strip(cell, '('); len(kept) < 2 || kept[0] != '(' || isUnsigned(strings.TrimLeft(bare(kept), "+-")) {
		return kept
	}
	return bare(cell)
}

func strip(cell string, keep byte) string {
	for {
		cell = strings.TrimSuffix(strings.TrimSpace(cell), ";")
		n := len(cell)
		if n < 2 || cell[0] == keep || closerOf(cell[0]) == 0 || cell[n-1] != closerOf(cell[0]) {
			return cell
		}
		cell = cell[1 : n-1]
	}
}
