package textfile

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/BurntSushi/toml"
)

// The limits of a file.
const (
	maxBytes   = 1 << 20
	maxNesting = 100
)

// ReadTOML returns the text of a file, or enough of a larger one for [Check] to refuse it.
func ReadTOML(path string, stdin io.Reader) (string, error) {
	file, err := Open(path, stdin)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return "", fmt.Errorf("%s: %w", Name(path), err)
	}
	return strings.ToValidUTF8(string(text), "\ufffd"), nil // TOML refuses a stray byte even in a comment
}

// CheckTOML refuses a text that is too large or too deep to be read, or whose version is
// beyond the newest known. What names the kind of file.
func CheckTOML(text, what string, newest int) error {
	if len(text) > maxBytes {
		return fmt.Errorf("larger than the limit of %d MiB", maxBytes>>20)
	}
	if nesting(text) > maxNesting {
		return fmt.Errorf("brackets or dotted keys nest deeper than the limit of %d", maxNesting)
	}
	// The version is read by itself, since a newer one may give any setting another form.
	var marked struct{ Version int }
	if _, err := toml.Decode(text, &marked); err == nil && marked.Version > newest {
		return fmt.Errorf("the %s has version %d, and this Farsight reads up to %d: upgrade it", what, marked.Version, newest)
	}
	return nil
}

// DecodeTOML is [toml.Decode], with errors that do not name the library.
func DecodeTOML(text string, into any) (toml.MetaData, error) {
	read, err := toml.Decode(text, into)
	if err != nil {
		err = errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	return read, err
}

// nesting bounds how deep the TOML reader would recurse.
func nesting(text string) (deepest int) {
	depth := 0
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for _, c := range line {
			switch c {
			case '[', '{':
				depth++
			case ']', '}':
				depth = max(depth-1, 0)
			}
			deepest = max(deepest, depth)
		}
		if key, _, ok := strings.Cut(line, "="); ok || strings.HasPrefix(strings.TrimSpace(line), "[") {
			deepest = max(deepest, strings.Count(key, "."))
		}
	}
	return deepest
}
