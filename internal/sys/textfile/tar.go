package textfile

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"path"
	"strings"
)

const tarHeaderSize = 512

func isTar(head []byte) bool {
	const magicAt = 257
	return len(head) == tarHeaderSize &&
		(bytes.HasPrefix(head[magicAt:], []byte("ustar\x00")) || bytes.HasPrefix(head[magicAt:], []byte("ustar  \x00")))
}

// tarText reads the files of an archive as one text, with an empty line after each.
// They may be compressed themselves, as in OpenBench's .pgn.tar.
type tarText struct {
	archive *tar.Reader
	name    string    // of the member that is being read
	member  io.Closer // nil between members
	text    io.Reader
}

func (t *tarText) Read(p []byte) (int, error) {
	for {
		if t.member == nil {
			if err := t.nextMember(); err != nil {
				return 0, err
			}
		}
		n, err := t.text.Read(p)
		if err == io.EOF {
			err = t.closeMember()
		}
		if err != nil {
			return n, fmt.Errorf("%q in the archive: %w", t.name, err)
		}
		if n > 0 || len(p) == 0 {
			return n, nil
		}
	}
}

func (t *tarText) nextMember() error {
	for {
		header, err := t.archive.Next()
		if err == io.EOF {
			return err
		} else if err != nil {
			return damaged("tar", err)
		}
		// macOS adds hidden files of its own.
		if header.Typeflag != tar.TypeReg || strings.HasPrefix(path.Base(header.Name), ".") {
			continue
		}
		t.name = header.Name
		raw, err := Decompress(archive{"tar", t.archive})
		if err != nil {
			return fmt.Errorf("%q in the archive: %w", t.name, err)
		}
		text, err := decode(raw)
		if err != nil {
			raw.Close()
			return fmt.Errorf("%q in the archive: %w", t.name, err)
		}
		t.member, t.text = raw, io.MultiReader(text, strings.NewReader("\n\n"))
		return nil
	}
}

func (t *tarText) closeMember() error {
	member := t.member
	t.member = nil
	if member == nil {
		return nil
	}
	return member.Close()
}
