package source

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// Kind is the class of a token.
type Kind uint8

// The kinds of token. Comments and space make none.
const (
	None Kind = iota // beyond either end of the file
	Word
	Numeral
	Quoted
	Symbol
)

// Token is a word, a number without its sign, a string, an operator or a bracket.
type Token struct {
	Start, End, Line int32
	// Closer is the token that closes an opening bracket, and else 0.
	Closer int32
	Kind   Kind
}

// Token returns token i, which is of kind None beyond either end.
func (f *File) Token(i int) Token {
	if i < 0 || i >= len(f.Tokens) {
		return Token{}
	}
	return f.Tokens[i]
}

// Spelling returns the text of token i.
func (f *File) Spelling(i int) string {
	t := f.Token(i)
	return string(f.Text[t.Start:t.End])
}

// Is reports whether token i is one of the given ones.
func (f *File) Is(i int, spellings ...string) bool {
	t := f.Token(i)
	for _, s := range spellings {
		if string(f.Text[t.Start:t.End]) == s {
			return true
		}
	}
	return false
}

// After returns the token that follows token i, or the brackets that i opens.
func (f *File) After(i int) int { return max(i, int(f.Token(i).Closer)) + 1 }

// Continues reports whether token i is on the line of the one before.
func (f *File) Continues(i int) bool { return f.Token(i).Line == f.Token(i-1).Line }

// cFamily is Chroma's lexer of C++ without its search for function headers,
// which can end in the middle of a comment and so take the rest for code.
var cFamily = sync.OnceValue(func() chroma.Lexer {
	whole := lexers.Get("c++").(*chroma.RegexLexer)
	return chroma.MustNewLexer(whole.Config(), func() chroma.Rules {
		rules := whole.MustRules().Clone()
		rules["root"] = []chroma.Rule{chroma.Include("whitespace"), chroma.Include("statements"), {Pattern: `[{};]`, Type: chroma.Punctuation}}
		return rules
	})
})

// lexerFor takes a file for C++ unless its name says otherwise.
func lexerFor(path string) chroma.Lexer {
	extension := strings.ToLower(filepath.Ext(path))
	if slices.Contains([]string{".c", ".h", ".inc", ".def", ".txt"}, extension) {
		return cFamily()
	}
	lexer := lexers.Match("source" + extension)
	if lexer == nil || lexer.Config().Name == "C++" {
		return cFamily()
	}
	return lexer
}

// plainText returns Text as ASCII of the same length, with line feeds for line ends.
func (f *File) plainText() []byte {
	plain := bytes.Clone(f.Text)
	if f.width == 1 && !utf8.Valid(plain) {
		for i := 1; i < len(plain); i++ {
			if plain[i] == '\\' && plain[i-1] >= utf8.RuneSelf { // the second byte of a character in Shift-JIS
				plain[i] = ' '
			}
		}
	}
	plain = bytes.ReplaceAll(plain, []byte("\\\r\n"), []byte(" \\\n"))
	plain = bytes.ReplaceAll(plain, []byte("\r\n"), []byte(" \n"))
	for i, c := range plain {
		switch {
		case c == '\r':
			plain[i] = '\n'
		case c >= utf8.RuneSelf || c < ' ' && c != '\n' && c != '\t':
			plain[i] = ' '
		}
	}
	return plain
}

// lex leaves comments and strings, in which languages differ, to Chroma. The
// rest is split here, because Chroma's lexers disagree on signs and suffixes,
// and do not look into a #define.
func (f *File) lex() error {
	lexer := lexerFor(f.Path)
	f.Language = lexer.Config().Name
	plain := f.plainText()
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, string(plain))
	if err != nil {
		return err
	}
	code, at := 0, 0 // plain[code:at] is yet to be split
	for t := next(); t != chroma.EOF && at < len(plain); t = next() {
		end := min(at+len(t.Value), len(plain))
		isString := t.Type.InSubCategory(chroma.LiteralString)
		isDirective := t.Type == chroma.CommentPreproc && lexer == cFamily()
		if isString || t.Type.InCategory(chroma.Comment) && !isDirective {
			f.split(plain[:at], code)
			code = end
		}
		if isString {
			f.addString(at, end)
		}
		at = end
	}
	f.split(plain, code)
	f.countLines(plain)
	f.pairBrackets()
	return nil
}

// addString joins the parts in which Chroma gives a string.
func (f *File) addString(start, end int) {
	last := len(f.Tokens) - 1
	if t := f.Token(last); t.Kind == Quoted && int(t.End) == start {
		f.Tokens[last].End = int32(end)
	} else if start < end {
		f.Tokens = append(f.Tokens, Token{Start: int32(start), End: int32(end), Kind: Quoted})
	}
}

func (f *File) split(code []byte, at int) {
	for at < len(code) {
		afterOperand := at > 0 && (isAlphanumeric(code[at-1]) || strings.IndexByte(".)]", code[at-1]) >= 0)
		kind, length := measure(code[at:], afterOperand)
		if kind != None {
			f.Tokens = append(f.Tokens, Token{Start: int32(at), End: int32(at + length), Kind: kind})
		}
		at += length
	}
}

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLetter(c byte) bool       { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }

// operators are the symbols of more than one character, each before those that it begins with.
var operators = strings.Fields(">>>= <<= >>= >>> === !== ..= ..< ... &^= //= == != <= >= := :: => -> += -= *= /= %= &= |= ^= << >> && || ++ -- .. &^ ** //")

// measure gives the kind and length of what code begins with.
func measure(code []byte, afterOperand bool) (Kind, int) {
	switch c := code[0]; {
	case c <= ' ' || c == '\\':
		return None, 1
	case isLetter(c):
		n := 1
		for n < len(code) && isAlphanumeric(code[n]) {
			n++
		}
		return Word, n
	case isDigit(c), c == '.' && !afterOperand && len(code) > 1 && isDigit(code[1]):
		return Numeral, numeralLength(code)
	case c == '"': // in a directive
		line, _, _ := bytes.Cut(code[1:], []byte("\n"))
		return Quoted, bytes.IndexByte(line, c) + 1 + 1
	case c == '\'' && len(code) > 2 && code[2] == c:
		return Quoted, len("'c'")
	}
	for _, operator := range operators {
		if len(code) >= len(operator) && string(code[:len(operator)]) == operator {
			return Symbol, len(operator)
		}
	}
	return Symbol, 1
}

// numeralLength takes in 1_000, 1'000, 1.5e-3, 2.f and 5'i16, but not the dots of 0..8 or 5.max(x).
func numeralLength(code []byte) int {
	at := func(i int) byte {
		if i < len(code) {
			return code[i]
		}
		return ' '
	}
	for n := 1; ; n++ {
		switch c, next := at(n), at(n+1); {
		case isAlphanumeric(c), c == '\'' && isAlphanumeric(next):
		case c == '.' && next != '.' && (!isLetter(next) || next|0x20 == 'f' && !isAlphanumeric(at(n+2))):
		case (c == '-' || c == '+') && at(n-1)|0x20 == 'e' && isDigit(next) && at(1)|0x20 != 'x':
		default:
			return n
		}
	}
}

func (f *File) countLines(plain []byte) {
	line, counted := int32(1), int32(0)
	for i, t := range f.Tokens {
		line += int32(bytes.Count(plain[counted:t.Start], []byte("\n")))
		f.Tokens[i].Line, counted = line, t.Start
	}
}

func (f *File) pairBrackets() {
	var open []int
	for i, t := range f.Tokens {
		if t.Kind != Symbol {
			continue
		}
		c := f.Text[t.Start]
		if strings.IndexByte("([{", c) >= 0 {
			open = append(open, i)
		} else if n := strings.IndexByte(")]}", c); n >= 0 && len(open) > 0 {
			if opener := &f.Tokens[open[len(open)-1]]; f.Text[opener.Start] == "([{"[n] {
				opener.Closer = int32(i)
			}
			open = open[:len(open)-1]
		}
	}
}
