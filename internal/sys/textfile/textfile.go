// Package textfile turns files, as people save them, into text with "\n" line
// ends. It tells compression from the content, never from the name.
package textfile

import (
	"archive/tar"
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
)

const bufferSize = 64 << 10

// Name returns what a message should call the file at path.
func Name(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// Open opens the file at path, or stdin if the path is "-", and reads it as
// NewReader does. Its own errors name the file; those of Read leave that to the
// caller, who knows the line.
func Open(path string, stdin io.Reader) (io.ReadCloser, error) { return open(path, stdin, NewReader) }

// OpenBytes is Open for a file that need not be text: it only decompresses.
func OpenBytes(path string, stdin io.Reader) (io.ReadCloser, error) {
	return open(path, stdin, Decompress)
}

// NewReader returns the text in r, which may be compressed with gzip, zstd or
// bzip2, and is decoded as its byte-order mark says. Without a mark its bytes
// pass as they are. A tar archive gives the texts of its files, one after another.
// Binary data is refused with ErrBinary. A damaged archive
// gives all the text before the damage, and then an error. Closing the result
// does not close r.
func NewReader(r io.Reader) (io.ReadCloser, error) {
	raw, err := Decompress(r)
	if err != nil {
		return nil, err
	}
	head, unpacked := Peek(raw, tarHeaderSize)
	if isTar(head) {
		files := &tarText{archive: tar.NewReader(unpacked)}
		return readCloser{files, func() error { return errors.Join(files.closeMember(), raw.Close()) }}, nil
	}
	text, err := decode(unpacked)
	if err != nil {
		raw.Close()
		return nil, err
	}
	return readCloser{text, raw.Close}, nil
}

func open(path string, stdin io.Reader, wrap func(io.Reader) (io.ReadCloser, error)) (io.ReadCloser, error) {
	file, err := openFile(path, stdin)
	if err != nil {
		return nil, err
	}
	r, err := wrap(file)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", Name(path), err)
	}
	return readCloser{r, func() error { return errors.Join(r.Close(), file.Close()) }}, nil
}

func openFile(path string, stdin io.Reader) (io.ReadCloser, error) {
	if path == "-" {
		if stdin == nil {
			return nil, errors.New("standard input cannot be read here; name a file")
		}
		return io.NopCloser(stdin), nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a file", path)
	}
	return os.Open(path)
}

type readCloser struct {
	io.Reader
	close func() error
}

func (r readCloser) Close() error { return r.close() }

// Peek returns the first n bytes of r, or all if there are fewer, and a reader
// that gives them again. An error that cut them short comes after them.
func Peek(r io.Reader, n int) ([]byte, io.Reader) {
	buffered := bufio.NewReaderSize(r, bufferSize)
	head, err := buffered.Peek(n)
	if err != nil {
		return head, io.MultiReader(io.LimitReader(buffered, int64(len(head))), failing{err})
	}
	return head, buffered
}

// failing is a reader that only returns its error.
type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }
