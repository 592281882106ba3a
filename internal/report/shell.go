package report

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

// ShellCommand returns the line that runs farsight with just these arguments.
func ShellCommand(arguments ...string) string {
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
