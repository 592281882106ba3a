package process

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func TestAClosedPipeIsKnown(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	if _, err := writer.WriteString("1. e4"); !IsClosedPipe(err) {
		t.Errorf("a write without a reader gave %#v", errors.Unwrap(err))
	}
	writer.Close()
	if _, err := writer.WriteString("1. e4"); IsClosedPipe(err) {
		t.Errorf("%v passes for a reader that has gone", err)
	}
}

func TestOnlyWindowsExpandsPatterns(t *testing.T) {
	t.Chdir(testkit.Folder(t))
	for _, name := range []string{"a [1].pgn", "b.pgn", "c.epd"} {
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	arguments := []string{"*.pgn", "a [1].*", "[c].epd", "*.bin"}
	want := arguments
	if isWindows {
		want = []string{"a [1].pgn", "b.pgn", "a [1].pgn", "[c].epd", "*.bin"}
	}
	if got := ExpandWildcards(arguments); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
