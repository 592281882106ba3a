// Package testkit holds what the tests of several packages share.
package testkit

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Corpus returns the path of a file in the folder that FARSIGHT_CORPUS names,
// and skips the test if the variable is not set.
func Corpus(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("FARSIGHT_CORPUS")
	if folder == "" {
		t.Skip("FARSIGHT_CORPUS is not set")
	}
	return filepath.Join(folder, name)
}

// Program returns the path of a program on PATH or where Debian puts games and
// servers, and skips the test if it is not installed.
func Program(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/games/" + name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	t.Skipf("%s is not installed", name)
	return ""
}

// Folder is [testing.T.TempDir] for the tests that also run under Wine 8.0, where
// removing a folder's content always fails.
func Folder(t testing.TB) string {
	t.Helper()
	path, err := os.MkdirTemp("", "farsight-test-")
	Check(t, err)
	t.Cleanup(func() { os.RemoveAll(path) })
	return path
}

// Must returns the value of a step that a test only needs to succeed.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Check ends the test if there is an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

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

// Long skips a test that is too slow for every change, unless FARSIGHT_LONG is set.
func Long(t testing.TB) {
	t.Helper()
	if os.Getenv("FARSIGHT_LONG") == "" {
		t.Skip("FARSIGHT_LONG is not set")
	}
}
