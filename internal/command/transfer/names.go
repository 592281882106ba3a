package transfer

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	gzipSuffix = ".gz"
	zstdSuffix = ".zst"
)

// FormatOf returns the format that a file's name suggests. A name without an
// extension gives PGN, and an extension that names no format gives "".
func FormatOf(path string) string {
	path = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), gzipSuffix), zstdSuffix)
	if name := cmp.Or(strings.TrimPrefix(filepath.Ext(path), "."), PGN); slices.Contains(Formats(), name) {
		return name
	}
	return ""
}

// NamesOtherArchive reports whether a file's name promises a compression that Compress lacks.
func NamesOtherArchive(path string) bool {
	return slices.Contains([]string{".bz2", ".xz", ".zip", ".7z", ".rar"}, strings.ToLower(filepath.Ext(path)))
}

// Compress sends what write produces to w, compressed if path ends in .gz or .zst.
func Compress(w io.Writer, path string, write func(io.Writer) error) (err error) {
	var archive io.WriteCloser
	switch strings.ToLower(filepath.Ext(path)) {
	case gzipSuffix:
		archive = gzip.NewWriter(w)
	case zstdSuffix:
		if archive, err = zstd.NewWriter(w); err != nil {
			return err
		}
	default:
		return write(w)
	}
	return errors.Join(write(archive), archive.Close())
}
