package solver

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
)

// A Spool is an [Archive] of linear rows in a temporary file. The file has no
// name, so it goes when the spool is collected or the program ends, in whatever way.
type Spool struct {
	file *os.File
	ends []int64 // of the blocks
}

// NewSpool returns an empty spool.
func NewSpool() (*Spool, error) {
	folder, err := os.OpenRoot(os.TempDir()) // on Windows, only a file opened through a Root can be removed while open
	if err != nil {
		return nil, spoolError(err)
	}
	defer folder.Close()
	name := "farsight-rows-" + rand.Text()
	file, err := folder.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = folder.Remove(name)
	}
	return &Spool{file: file, ends: []int64{0}}, spoolError(err)
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("so many positions need a temporary file, and TMPDIR can name another folder for it: %w", err)
}

// spooled lists the slices of a block that a spool keeps, after their lengths.
func spooled(b *Block) []any {
	return []any{b.dictionary, b.parts[Linear].codes, b.parts[Linear].lengths, b.base, b.labels}
}

// Add appends a block.
func (s *Spool) Add(b *Block) error {
	rows := b.parts[Linear]
	lengths := []int32{int32(len(b.dictionary)), int32(len(rows.codes)), int32(len(rows.lengths)), int32(len(b.base)), int32(len(b.labels))}
	record, err := binary.Append(nil, binary.LittleEndian, lengths)
	for _, slice := range spooled(b) {
		if err == nil {
			record, err = binary.Append(record, binary.LittleEndian, slice)
		}
	}
	if err == nil {
		_, err = s.file.Write(record)
	}
	s.ends = append(s.ends, s.ends[len(s.ends)-1]+int64(len(record)))
	return spoolError(err)
}

// Snapshot returns the archive of the blocks that were added so far.
func (s *Spool) Snapshot() Archive { return &Spool{s.file, s.ends} }

// Chunks returns the number of blocks.
func (s *Spool) Chunks() int { return len(s.ends) - 1 }

func (s *Spool) block(chunk int) (*Block, error) {
	record := make([]byte, s.ends[chunk+1]-s.ends[chunk])
	if _, err := s.file.ReadAt(record, s.ends[chunk]); err != nil {
		return nil, err
	}
	from := bytes.NewReader(record)
	var n [5]int32
	err := binary.Read(from, binary.LittleEndian, &n)
	b := &Block{dictionary: make([]Entry, n[0]), base: make([][2]float32, n[3]), labels: make([]Label, n[4])}
	b.parts[Linear] = sparse{make([]uint16, n[1]), make([]uint16, n[2])}
	for _, slice := range spooled(b) {
		err = errors.Join(err, binary.Read(from, binary.LittleEndian, slice))
	}
	return b, err
}

// Read is that of [Archive].
func (s *Spool) Read(_, chunk int, keep func(*Label) bool, to *Builder) error {
	b, err := s.block(chunk)
	if err != nil {
		return spoolError(err)
	}
	var row Row
	rest, lengths := b.parts[Linear].codes, b.parts[Linear].lengths
	for i := range b.labels {
		var codes []uint16
		if len(lengths) > 0 {
			codes, rest = rest[:lengths[i]], rest[lengths[i]:]
		}
		if !keep(&b.labels[i]) {
			continue
		}
		row.Label, row.Parts[Linear] = b.labels[i], row.Parts[Linear][:0]
		if len(b.base) > 0 {
			row.Base = Vec{float64(b.base[i][MG]), float64(b.base[i][EG])}
		}
		for _, code := range codes {
			if code >= unroll {
				row.Parts[Linear] = append(row.Parts[Linear], b.dictionary[code])
			}
		}
		to.Add(&row)
	}
	return nil
}
