package player

import (
	"fmt"
	"regexp"
	"strings"
)

// settingStart matches what has to follow a comma for it to end a field. Other
// commas are text, so that most paths need no quotes.
var settingStart = regexp.MustCompile(`^ *([A-Za-z][\w-]*|factor\.\w+|[\w.-]+\.[me]g|option\.[^=,]+) *=`)

// quotedEnd returns the index after the quotation that opens at text[i], or i if
// none does. A quote opens only at the start of a word, so O'Kelly is a word;
// inside, a doubled quote stands for itself. Backslashes mean nothing, for the
// sake of Windows paths.
func quotedEnd(text string, i int) (int, error) {
	mark := text[i]
	if mark != '"' && mark != '\'' || i > 0 && !strings.ContainsRune(" =:", rune(text[i-1])) {
		return i, nil
	}
	for end := i + 1; end < len(text); end++ {
		if text[end] == mark {
			end++
			if end == len(text) || text[end] != mark {
				return end, nil
			}
		}
	}
	return 0, fmt.Errorf("the quote in %s is not closed", text[i:])
}

// split cuts a text at each byte outside quotes for which isBreak holds.
func split(text string, isBreak func(rest string) bool) (parts []string, err error) {
	start := 0
	for i := 0; i < len(text); i++ {
		end, err := quotedEnd(text, i)
		switch {
		case err != nil:
			return nil, err
		case end > i:
			i = end - 1
		case isBreak(text[i:]):
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:]), nil
}

func splitFields(text string) ([]string, error) {
	return split(text, func(rest string) bool { return rest[0] == ',' && settingStart.MatchString(rest[1:]) })
}

func splitWords(text string) (words []string, err error) {
	parts, err := split(text, func(rest string) bool { return rest[0] == ' ' })
	for _, part := range parts {
		if part != "" {
			words = append(words, unquote(part))
		}
	}
	return words, err
}

// unquote drops the spaces around a text, and the quotes if they enclose it all.
func unquote(text string) string {
	if text = strings.Trim(text, " "); text == "" {
		return ""
	}
	if end, _ := quotedEnd(text, 0); end != len(text) {
		return text
	}
	mark := text[:1]
	return strings.ReplaceAll(text[1:len(text)-1], mark+mark, mark)
}

func quote(text string) string {
	if text != "" && !strings.ContainsAny(text, ` ,"'`) && !strings.HasPrefix(text, uciPrefix) {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
