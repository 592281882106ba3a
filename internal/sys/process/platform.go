package process

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

const isWindows = runtime.GOOS == "windows"

// IsClosedPipe reports whether a write failed because the reader has gone.
func IsClosedPipe(err error) bool {
	const brokenPipe, noData, notConnected = 109, 232, 233 // Windows' numbers
	number, _ := errors.AsType[syscall.Errno](err)
	return number == syscall.EPIPE || isWindows && (number == brokenPipe || number == noData || number == notConnected)
}

// ExpandWildcards replaces each argument such as *.pgn by the files that it matches, if
// there are any. It does so only on Windows, whose shells leave that to the
// program, and where no file has * or ? in its name.
func ExpandWildcards(arguments []string) []string {
	if !isWindows {
		return arguments
	}
	var expanded []string
	for _, word := range arguments {
		var files []string
		if strings.ContainsAny(word, "*?") {
			files, _ = filepath.Glob(strings.ReplaceAll(word, "[", "[[]")) // with that, no pattern is malformed
		}
		if len(files) == 0 {
			files = []string{word}
		}
		expanded = append(expanded, files...)
	}
	return expanded
}
