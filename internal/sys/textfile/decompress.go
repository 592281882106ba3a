package textfile

import (
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	magicSize = 10
	// maxZstdWindow admits what "zstd --long=31" writes.
	maxZstdWindow = 1 << 31
)

// archiveKind names the compression that a file's first bytes announce, or is "".
func archiveKind(head []byte) string {
	at := func(offset int, magic string) bool {
		return len(head) >= offset+len(magic) && string(head[offset:offset+len(magic)]) == magic
	}
	switch {
	case at(0, "\x1f\x8b\x08"):
		return "gzip"
	case at(0, "\x28\xb5\x2f\xfd"), at(1, "\x2a\x4d\x18") && head[0]>>4 == 5: // Lichess begins with a skippable frame
		return "zstd"
	case at(0, "BZh") && (at(4, "1AY&SY") || at(4, "\x17\x72\x45\x38\x50\x90")):
		return "bzip2"
	case at(0, "PK\x03\x04"):
		return "zip"
	case at(0, "\xfd7zXZ\x00"):
		return "xz"
	case at(0, "7z\xbc\xaf\x27\x1c"):
		return "7z"
	case at(0, "Rar!\x1a\x07"):
		return "rar"
	}
	return ""
}

// Decompress returns the bytes in r, which may be compressed as for NewReader and need not
// be text. Closing the result does not close r.
func Decompress(r io.Reader) (io.ReadCloser, error) {
	head, r := Peek(r, magicSize)
	switch kind := archiveKind(head); kind {
	case "":
		return io.NopCloser(r), nil
	case "gzip":
		z, err := gzip.NewReader(r)
		if err != nil {
			return nil, damaged(kind, err)
		}
		return io.NopCloser(archive{kind, z}), nil
	case "zstd":
		z, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, damaged(kind, err)
		}
		return readCloser{archive{kind, z}, z.IOReadCloser().Close}, nil
	case "bzip2":
		return io.NopCloser(archive{kind, bzip2.NewReader(r)}), nil
	default:
		return nil, fmt.Errorf("the file is packed as %s; unpack it first (gzip, zstd and bzip2 are read as they are)", kind)
	}
}

// archive says in its errors that the compressed data is at fault.
type archive struct {
	kind string
	r    io.Reader
}

func (a archive) Read(p []byte) (int, error) {
	n, err := a.r.Read(p)
	if err != nil && err != io.EOF {
		err = damaged(a.kind, err)
	}
	return n, err
}

// damaged does not wrap io.ErrUnexpectedEOF, which a caller of io.ReadFull
// would take for an ordinary end.
func damaged(kind string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return fmt.Errorf("the %s archive is cut off", kind)
	}
	return fmt.Errorf("the %s archive is damaged: %w", kind, err)
}
