// Package shell writes commands for a user to paste.
package shell

import (
	"regexp"
	"strings"
)

var (
	bare = regexp.MustCompile(`^[\w,=+./:@-]+$`)
	// Double quotes serve in Windows too, but a POSIX shell reads these within them.
	special = regexp.MustCompile("[\"$`\\\\!]")
)

// Command returns the line that runs farsight with just these arguments.
func Command(arguments ...string) string {
	line := "farsight"
	for _, word := range arguments {
		switch {
		case special.MatchString(word):
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		case !bare.MatchString(word):
			word = `"` + word + `"`
		}
		line += " " + word
	}
	return line
}
