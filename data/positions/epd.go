package positions

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/sys/textfile"
)

// Record is a line of EPD: a position, and operations such as bm (best moves),
// am (moves to avoid), id and the comments c0 to c9.
type Record struct {
	Position   board.Position
	Operations []Operation
	// Line is the record's line in the file that [Records] read it from.
	Line int
	// RightsMayBeStale is what the function of that name says of the record.
	RightsMayBeStale bool
}

// Operation is an opcode with its operands, which carry no quotes.
type Operation struct {
	Code     string
	Operands []string
}

// ParseRecord reads a line of EPD, or a FEN with or without operations after
// it. Quotes and the last semicolon are optional. The operations hmvc and fmvn
// set the position's move counters.
func ParseRecord(line string) (Record, error) {
	fen, _, _ := splitLabelledEPD(line, "")
	p, err := board.ParseFEN(plain(fen))
	if err != nil {
		return Record{}, err
	}
	record := Record{Position: p, RightsMayBeStale: RightsMayBeStale(fen, &p)}
	for _, rest, _ := cutFEN(line); rest != ""; {
		var code, operands string
		code, operands, rest = nextOperation(rest)
		if isOpcode(code) {
			record.Add(code, splitOperands(operands)...)
		}
	}
	return record, nil
}

// RightsMayBeStale reports whether the position of a FEN has castling rights that only
// Chess960 has, and that may as well be a "KQkq" left standing after the king has moved.
// They are not if the FEN names the rooks' files, or both armies are still at home.
func RightsMayBeStale(fen string, p *board.Position) bool {
	if !p.IsChess960() {
		return false
	}
	const castlingField = 2
	usual, fields := board.Start(), strings.Fields(fen)
	namesRooks := len(fields) > castlingField && strings.Trim(fields[castlingField], "KQkq") != ""
	return !namesRooks && p.Occupied() != usual.Occupied()
}

// Records yields the records of a file, which may be compressed, and passes over
// blank lines and comments. Name is for errors. After a [*LineError] it goes on
// with the next line; any other error is the last.
func Records(r io.Reader, name string) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		text, err := textfile.NewReader(r)
		if err != nil {
			yield(Record{}, fmt.Errorf("%s: %w", name, err))
			return
		}
		defer text.Close()
		lines := textfile.NewScanner(text)
		for lines.Scan() {
			line := cleaned(lines.Text())
			if isIgnored(line) {
				continue
			}
			record, err := ParseRecord(unquoted(line))
			record.Line = lines.Line()
			if err != nil {
				err = &LineError{name, record.Line, err}
			}
			if !yield(record, err) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(Record{}, fmt.Errorf("%s:%d: %w", name, lines.Line(), err))
		}
	}
}

// unquoted undoes the quotes that a spreadsheet puts around a line.
func unquoted(line string) string {
	if n := quotedLength(line); line[0] == '"' && n > 0 {
		return strings.ReplaceAll(line[1:n-1], `""`, `"`) + line[n:]
	}
	return line
}

// Add appends an operation.
func (r *Record) Add(code string, operands ...string) {
	r.Operations = append(r.Operations, Operation{code, operands})
}

// AddMoves appends an operation whose operands are legal moves in the position,
// as those of bm and am are.
func (r *Record) AddMoves(code string, moves ...board.Move) {
	operands := make([]string, len(moves))
	for i, m := range moves {
		operands[i] = r.Position.SAN(m)
	}
	r.Add(code, operands...)
}

// Text returns the operands of an opcode, in either case, joined by spaces. It
// is "" if the record has no such operation.
func (r *Record) Text(code string) string {
	var operands []string
	for _, op := range r.Operations {
		if strings.EqualFold(op.Code, code) {
			operands = append(operands, op.Operands...)
		}
	}
	return strings.Join(operands, " ")
}

// Moves returns the operands of an opcode such as bm or am as moves in the
// position. They may be spelt in any way that [board.Position.ParseMove] reads.
func (r *Record) Moves(code string) ([]board.Move, error) {
	var moves []board.Move
	for word := range strings.FieldsSeq(strings.ReplaceAll(r.Text(code), ",", " ")) {
		if strings.Trim(word, "+#!?") == "" || word == "e.p." || word == "ep" {
			continue // a mark that has come off its move
		}
		m, err := r.Position.ParseMove(word)
		if err != nil {
			return nil, fmt.Errorf("%s %.20q: %w", code, word, err)
		}
		if !slices.Contains(moves, m) {
			moves = append(moves, m)
		}
	}
	return moves, nil
}

// String returns the record as a line of EPD, without a line end. EPD has no
// escapes, so in an operand a double quote becomes a single one, a backslash a
// slash, and a control character a space.
func (r *Record) String() string {
	var line strings.Builder
	line.WriteString(r.Position.EPD())
	for _, op := range r.Operations {
		line.WriteString(" " + op.Code)
		isText := op.Code == "id" || isComment(op.Code)
		for _, operand := range op.Operands {
			operand = strings.Map(writable, operand)
			if isText || operand == "" || strings.Contains(operand, ";") || strings.ContainsFunc(operand, unicode.IsSpace) {
				operand = `"` + operand + `"`
			}
			line.WriteString(" " + operand)
		}
		line.WriteByte(';')
	}
	return line.String()
}

func writable(r rune) rune {
	switch {
	case r == '"':
		return '\''
	case r == '\\':
		return '/'
	case unicode.IsControl(r):
		return ' '
	}
	return r
}

func isComment(code string) bool { return len(code) == 2 && code[0] == 'c' && isDigit(code[1]) }

func isOpcode(word string) bool {
	for i := range len(word) {
		if c := word[i]; !isLetter(c) && (i == 0 || !isDigit(c) && c != '_') {
			return false
		}
	}
	return word != ""
}

// nextOperation cuts the text at the first semicolon outside quotes.
func nextOperation(text string) (code, operands, rest string) {
	code, text = nextWord(text)
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ';':
			return code, text[:i], text[i+1:]
		case '"':
			i += max(stringLength(text[i:])-1, 0)
		}
	}
	return code, text, ""
}

// stringLength returns the length of the quoted string at the start, or 0 if it
// is never closed. A backslash escapes, as python-chess writes it.
func stringLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return 0
}

var escapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

func splitOperands(text string) (operands []string) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		end := strings.IndexFunc(text, unicode.IsSpace)
		switch {
		case text[0] == '"' && stringLength(text) > 0:
			end = stringLength(text)
			operands = append(operands, escapes.Replace(text[1:end-1]))
		case text[0] == '"':
			return append(operands, strings.Trim(text, `"`))
		case end < 0:
			return append(operands, text)
		default:
			operands = append(operands, text[:end])
		}
		text = text[end:]
	}
	return operands
}

// splitLabelledEPD picks from a line the FEN, with any counters that operations
// give, and the operands that hold the result and the score.
func splitLabelledEPD(line, resultCode string) (fen, result, score string) {
	fen, rest, hasCounters := cutFEN(line)
	var clock, number string
	for rest != "" {
		var code, operands string
		code, operands, rest = nextOperation(rest)
		switch code {
		case "":
		case resultCode:
			result = bare(operands)
		case "ce":
			score = bare(operands)
		case "hmvc":
			clock = bare(operands)
		case "fmvn":
			number = bare(operands)
		}
	}
	if !hasCounters && (clock != "" || number != "") {
		fen += " " + cmp.Or(clock, "0") + " " + cmp.Or(number, "1")
	}
	return fen, result, score
}

// resultCodeOf returns the opcode that holds a line's result, or "". Custom
// says c9, but some sets use another comment.
func resultCodeOf(operations string) (found string) {
	for operations != "" {
		var code, operands string
		code, operands, operations = nextOperation(operations)
		if code == "c9" {
			return code
		}
		if isComment(code) || code == "result" {
			text := bare(operands)
			if _, _, ok := unitScale.read(text); ok && !isWholeNumber(text) {
				found = code
			}
		}
	}
	return found
}

// holdsOperations reports whether what follows a FEN is EPD's operations, and not columns.
func holdsOperations(text string) bool {
	code, operands, _ := nextOperation(strings.TrimLeft(text, "; "))
	isOperation := isOpcode(code) && strings.TrimSpace(operands) != "" && (operands[0] == ' ' || operands[0] == '"')
	return isOperation && strings.Contains(text, ";") || code == "ce" || isComment(code) && resultCodeOf(text) != ""
}

func commonResultCode(lines []string) string {
	var codes []string
	for _, line := range lines {
		if _, rest, _ := cutFEN(line); resultCodeOf(rest) != "" {
			codes = append(codes, resultCodeOf(rest))
		}
	}
	return commonest(codes)
}
