// Players and openings are found as people type them: in any case,
// without accents, and with the words in any order.

package data

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Name is a name, or a search for one, made ready to compare.
type Name struct {
	// spellings has a second if there is an umlaut, which many files write as ae, oe or ue.
	spellings []spelling
}

type spelling struct {
	text  string
	words []string
}

var (
	// plain holds the letters that Unicode does not take apart into a base and an accent.
	plain = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ð", "d", "ı", "i", "ß", "ss", "æ", "ae", "œ", "oe", "þ", "th", "’", "'")
	// alike is for whole words only, so that any part of a name is still found as it is written.
	alike   = strings.NewReplacer("'", "", "defence", "defense")
	umlauts = strings.NewReplacer("a\u0308", "ae", "o\u0308", "oe", "u\u0308", "ue")
)

// NewName makes a text ready.
func NewName(text string) Name {
	text = norm.NFKD.String(strings.ToLower(text))
	name := Name{[]spelling{spell(text)}}
	if strings.Contains(text, "\u0308") {
		name.spellings = append(name.spellings, spell(umlauts.Replace(text)))
	}
	return name
}

func spell(decomposed string) spelling {
	text := plain.Replace(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, decomposed))
	return spelling{text, strings.FieldsFunc(alike.Replace(text), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",.:-/()", r) })}
}

// Finds reports whether the search is a part of the name, or each of its words
// begins one of the name's. An initial stands for a word, as long as some other
// word is there in full: "Magnus Carlsen" finds "Carlsen,M".
func (search Name) Finds(name Name) bool {
	for _, wanted := range search.spellings {
		for _, given := range name.spellings {
			if strings.Contains(given.text, wanted.text) || given.hasWords(wanted.words) {
				return true
			}
		}
	}
	return false
}

func (s spelling) hasWords(wanted []string) (anchored bool) {
	for _, word := range wanted {
		begins := slices.ContainsFunc(s.words, func(own string) bool { return strings.HasPrefix(own, word) })
		if !begins && !(unicode.IsLetter(rune(word[0])) && slices.Contains(s.words, word[:1])) {
			return false
		}
		anchored = anchored || begins && len(word) > 1
	}
	return anchored
}

// FindsOpening is Finds for an opening, whose ECO code counts as a word. A search
// in double quotes asks for exactly one [Family].
func FindsOpening(search, eco, name string) bool {
	if last := len(search) - 1; last > 0 && search[0] == '"' && search[last] == '"' {
		return search[1:last] == OpeningFamily(eco, name)
	}
	wanted, given := NewName(search), NewName(name)
	for i := range given.spellings {
		given.spellings[i].words = append(given.spellings[i].words, strings.ToLower(eco))
	}
	return strings.HasPrefix(strings.ToLower(eco), strings.ToLower(search)) || wanted.Finds(given)
}

// OpeningFamily is an opening's name without its variation, or else its code.
func OpeningFamily(eco, name string) string {
	if name == "" {
		return eco
	}
	return name[:strings.IndexAny(name+":", ":,")]
}
