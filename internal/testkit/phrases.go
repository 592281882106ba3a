package testkit

import (
	"io"
	"strings"
	"testing"
)

// Shows checks that what write prints has each phrase, however it is spaced, and
// returns it with single spaces.
func Shows(t testing.TB, write func(io.Writer), phrases ...string) string {
	t.Helper()
	var text strings.Builder
	write(&text)
	words := strings.Join(strings.Fields(text.String()), " ")
	for _, phrase := range phrases {
		if !strings.Contains(words, phrase) {
			t.Errorf("%q is missing from\n%s", phrase, &text)
		}
	}
	return words
}
