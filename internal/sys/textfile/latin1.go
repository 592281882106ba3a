package textfile

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Latin1ToUTF8 reads each line that is not UTF-8 as Latin-1, with the quotes and dashes
// that Windows adds to it. PGN and EPD name Latin-1 as their character set, most programs
// now write UTF-8, and collections of games join files of both kinds.
func Latin1ToUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if !utf8.ValidString(line) {
			line, _ = charmap.Windows1252.NewDecoder().String(line) // every byte has a reading
		}
		out.WriteString(line)
	}
	return out.String()
}
