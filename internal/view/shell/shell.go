// Package shell writes commands for a user to paste.
package shell

import (
	"regexp"
	"runtime"
	"strings"
)

var (
	bare = regexp.MustCompile(`^[\w,=+./:@-]+$`)
	// A POSIX shell reads these within double quotes.
	special = regexp.MustCompile("[\"$`\\\\!]")
)

// Command returns the line that runs farsight with just these arguments.
func Command(arguments ...string) string {
	line := "farsight"
	for _, word := range arguments {
		switch {
		case runtime.GOOS == "windows" && !bare.MatchString(word): // cmd knows no single quotes
			word = `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
		case special.MatchString(word):
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		case !bare.MatchString(word):
			word = `"` + word + `"`
		}
		line += " " + word
	}
	return line
}
