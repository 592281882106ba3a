package textfile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"
)

func read(raw string) (string, error) {
	r, err := NewReader(iotest.OneByteReader(strings.NewReader(raw)))
	if err != nil {
		return "", err
	}
	defer r.Close()
	text, err := io.ReadAll(r)
	return string(text), err
}

func wide(text string, bigEndian bool) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	io.WriteString(w, text)
	w.Close()
	return out.String()
}

func zstandard(text string) string {
	w, _ := zstd.NewWriter(nil)
	return string(w.EncodeAll([]byte(text), nil))
}

func TestEveryFormGivesTheSameText(t *testing.T) {
	const want = "Réti\n\n½\n"
	for name, raw := range map[string]string{
		"plain":             want,
		"CRLF":              "Réti\r\n\r\n½\r\n",
		"CR":                "Réti\r\r½\r",
		"UTF-8 with a mark": "\ufeff" + want,
		"UTF-16LE":          wide("\ufeffRéti\r\n\r\n½\r\n", false),
		"UTF-16BE":          wide("\ufeff"+want, true),
		"gzip in parts":     gzipped("Réti\n") + gzipped("\n½\n"),
		"gzip of UTF-16":    gzipped(wide("\ufeff"+want, false)),
		"zstd":              zstandard(want),
		"parallel zstd":     "\x50\x2a\x4d\x18\x04\x00\x00\x00abcd" + zstandard(want),
		"bzip2": "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x96\xfd\xe2\xc6\x00\x00\x01\xc3\x9c\x00\x10\x10\x00\x00" +
			"\x20\x04\x00\x00\x20\x00\x02\x18\x00\x20\x00\x22\x0d\x32\x7a\x84\x30\x21\x45\x4e\x03\x3c\x5d\xc9\x14\xe1\x42\x42\x5b\xf7\x8b\x18",
	} {
		if got, err := read(raw); got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for raw, want := range map[string]string{
		"SQLite format 3\x00\x10\x00": "binary",
		wide("1. e4 e5", false):       "byte-order mark",
		"PK\x03\x04\x14\x00":          "zip",
		"\x1f\x8b\x08":                "cut off",
	} {
		if _, err := read(raw); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", raw, err, want)
		}
	}
	if _, err := Open(t.TempDir(), nil); err == nil || !strings.Contains(err.Error(), "folder") {
		t.Errorf("a folder: got %v", err)
	}
}

func TestCutArchiveKeepsWholeLines(t *testing.T) {
	line := func(n int) string { return fmt.Sprintf("line %d of the file", n) }
	var text strings.Builder
	for n := 1; n <= 20000; n++ {
		fmt.Fprintln(&text, line(n))
	}
	for _, packed := range []string{gzipped(text.String()), zstandard(text.String())} {
		r, err := Open("-", strings.NewReader(packed[:len(packed)*3/4]))
		if err != nil {
			t.Fatal(err)
		}
		s := NewScanner(r)
		for s.Scan() {
			if s.Text() != line(s.Line()) {
				t.Fatalf("line %d is %q", s.Line(), s.Text())
			}
		}
		if s.Line() < 5000 || s.Err() == nil || !strings.Contains(s.Err().Error(), "cut off") {
			t.Errorf("stopped at line %d with %v", s.Line(), s.Err())
		}
	}
}

func TestLineLimit(t *testing.T) {
	longest := strings.Repeat("x", MaxLine)
	s := NewScanner(strings.NewReader(longest + "\n" + longest + "x\n"))
	if !s.Scan() || s.Text() != longest {
		t.Errorf("the longest line was refused: %v", s.Err())
	}
	if s.Scan() || !errors.Is(s.Err(), ErrLongLine) || s.Line() != 2 {
		t.Errorf("got %v at line %d", s.Err(), s.Line())
	}
}

func FuzzNewReader(f *testing.F) {
	for _, seed := range []string{"a\r\nb\xe9", wide("\ufeffa\r", true), gzipped("a"), zstandard("a")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		if text, _ := read(raw); strings.Contains(text, "\r") {
			t.Errorf("got %q", text)
		}
	})
}

func TestBufferedLinesAreTakenWholeAndCounted(t *testing.T) {
	s := NewScanner(strings.NewReader("a\nbb\nccc\ndddd\ne"))
	s.Scan()
	if none, two := string(s.TakeBuffered(-1)), string(s.TakeBuffered(10)); none != "" || two != "bb\nccc\n" {
		t.Errorf("took %q and %q", none, two)
	}
	if !s.Scan() || s.Text() != "dddd" || s.Line() != 4 || len(s.TakeBuffered(10)) != 0 || !s.Scan() || s.Text() != "e" {
		t.Errorf("line %d is %q", s.Line(), s.Text())
	}
}
