package positions

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/internal/sys/textfile"
)

// chunkSize is how much text one goroutine parses at a time.
const chunkSize = 64 << 10

// Options are the settings of a [Reader]. All are optional.
type Options struct {
	// View, if set, is the point of view of the labels. It does not apply to
	// labels that state their own: "1-0", and one program's own format.
	View View
	// Skip is told of each line that cannot be read, in the order of the file.
	Skip func(*LineError)
}

// Reader streams the examples in a file of labelled positions. Read it once,
// with [Reader.Each] or [Batches].
type Reader struct {
	name    string
	text    io.Closer
	lines   *textfile.Scanner
	records *recordSource // in place of lines, for a binary file
	layout  *layout
	sample  []chunk // read for detection, and yet to be parsed
	skip    func(*LineError)

	holdLimit int  // chunks
	unproven  bool // a sorted set's scale is only assumed

	resultWatch, scoreWatch viewWatch
}

// A chunk is a run of lines, each with its end, or of binary records.
type chunk struct {
	text      string
	firstLine int
}

// NewReader detects the format and the point of view from the start of r, which
// may be compressed. Name is for errors. Among these is [ErrUnknownView].
func NewReader(r io.Reader, name string, options Options) (*Reader, error) {
	return newReader(r, name, options, sortedSample)
}

func newReader(r io.Reader, name string, options Options, holdLimit int) (*Reader, error) {
	if options.View != "" && options.View != WhiteView && options.View != MoverView {
		return nil, fmt.Errorf("the point of view is %q, want %s or %s", options.View, WhiteView, MoverView)
	}
	raw, err := textfile.Decompress(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	reader := &Reader{name: name, text: raw, skip: options.Skip, holdLimit: holdLimit}
	if reader.skip == nil {
		reader.skip = func(*LineError) {}
	}
	if err := reader.begin(raw, options.View); err != nil {
		raw.Close()
		return nil, err
	}
	return reader, nil
}

func (r *Reader) begin(raw io.Reader, view View) error {
	head, raw := textfile.Peek(raw, HeadSize)
	switch format := DetectBinary(head); format {
	case Viri:
		return fmt.Errorf("%s holds whole games in viriformat, not single positions", r.name)
	case Marlin, Bullet:
		r.layout, r.records = binaryLayout(format, head), &recordSource{r: raw}
		return nil
	}
	text, err := textfile.NewReader(raw) // it is decompressed already, so there is nothing to close
	if err != nil {
		return fmt.Errorf("%s: %w", r.name, err)
	}
	r.lines = textfile.NewScanner(text)
	if err := r.detect(view); err != nil {
		return err
	}
	r.unproven = r.layout.sorted && len(r.sample) >= r.holdLimit
	return nil
}

// recordSource cuts a binary file into chunks.
type recordSource struct {
	r    io.Reader
	read int // records
	err  error
}

func (s *recordSource) readChunk() (chunk, bool) {
	var text strings.Builder
	if s.err == nil {
		text.Grow(chunkSize / 2)
		_, s.err = io.CopyN(&text, s.r, chunkSize/2)
	}
	c := chunk{text.String(), s.read + 1}
	s.read += len(c.text) / recordSize
	return c, c.text != ""
}

// readChunk takes the next lines from the file, and reports whether there were any.
func (r *Reader) readChunk() (chunk, bool) {
	if r.records != nil {
		return r.records.readChunk()
	}
	const lastLine = 256 // room for the line that fills the chunk
	first := r.lines.Line() + 1
	var text strings.Builder
	text.Grow(chunkSize)
	for (text.Len() < chunkSize-lastLine || text.Len() < 2*chunkSize && insidePlainRecord(r.lines.Bytes())) && r.lines.Scan() {
		text.Write(r.lines.Bytes())
		text.WriteByte('\n')
		text.Write(r.lines.TakeBuffered(chunkSize - lastLine - 1 - text.Len())) // the last line is left to Scan
	}
	return chunk{text.String(), first}, text.Len() > 0
}

// chunks yields the sample, and then the rest of the file.
func (r *Reader) chunks(yield func(chunk) bool) {
	for ; len(r.sample) > 0; r.sample[0], r.sample = (chunk{}), r.sample[1:] {
		if !yield(r.sample[0]) {
			return
		}
	}
	for c, more := r.readChunk(); more && yield(c); c, more = r.readChunk() {
	}
}

func (r *Reader) readError() error {
	if r.records != nil {
		if r.records.err == nil || r.records.err == io.EOF {
			return nil
		}
		return fmt.Errorf("%s: record %d: %w", r.name, r.records.read+1, r.records.err)
	}
	if err := r.lines.Err(); err != nil {
		return fmt.Errorf("%s:%d: %w", r.name, r.lines.Line(), err)
	}
	return nil
}

// Format returns the format that was detected. For one that is only read, such as
// Stockfish's .plain, it is a name that [Formats] does not list.
func (r *Reader) Format() Format { return r.layout.format }

// View returns the point of view of the file's results, or of its scores if it
// has no results.
func (r *Reader) View() View { return cmp.Or(r.layout.result.view, r.layout.score.view) }

// Describe says what was detected and why, such as "brackets; results for White
// (by the material)".
func (r *Reader) Describe() string { return r.layout.String() }

// Close frees what the Reader holds. It does not close the file.
func (r *Reader) Close() error { return r.text.Close() }

// Each calls use with every example in order, until it returns an error.
func (r *Reader) Each(ctx context.Context, use func(Example) error) error {
	keep := func(_ int, examples []Example) []Example { return append([]Example(nil), examples...) }
	return Batches(ctx, r, 1, keep, func(examples []Example) error {
		for _, e := range examples {
			if err := use(e); err != nil {
				return err
			}
		}
		return nil
	})
}

// Batches reads a file on several threads, or on all cores if threads is 0.
// Each thread parses about a thousand lines at a time and gives their examples
// to convert, along with its own number from 0; it reuses the slice afterwards.
// Collect gets what convert returned, on the caller's goroutine and in the order
// of the file. The batches do not depend on the number of threads.
func Batches[T any](ctx context.Context, r *Reader, threads int, convert func(thread int, examples []Example) T, collect func(T) error) error {
	type parsed struct {
		value     T
		skipped   []*LineError
		sightings []sighting
	}
	batches := make([]*batch, pool.Size(threads))
	for thread := range batches {
		batches[thread] = new(batch)
	}
	err := pool.InOrder(ctx, len(batches), r.chunks, func(_ context.Context, thread int, c chunk) (parsed, error) {
		b := batches[thread]
		b.examples, b.skipped, b.sightings = b.examples[:0], nil, b.sightings[:0]
		if err := r.parse(c, b); err != nil {
			return parsed{}, err
		}
		return parsed{convert(thread, b.examples), b.skipped, slices.Clone(b.sightings)}, nil
	}, func(p parsed) error {
		if err := cmp.Or(ctx.Err(), r.watchViews(p.sightings)); err != nil {
			return err
		}
		for _, err := range p.skipped {
			r.skip(err)
		}
		return collect(p.value)
	})
	return cmp.Or(err, r.readError())
}

// A batch is what a chunk holds. A thread uses one for all its chunks.
type batch struct {
	examples  []Example
	skipped   []*LineError
	sightings []sighting
	memo      memo
}

// next adds an example for the caller to fill in.
func (b *batch) next() *Example {
	b.examples = append(b.examples, Example{})
	return &b.examples[len(b.examples)-1]
}

// reject takes back the last example.
func (b *batch) reject(err *LineError) {
	b.examples, b.skipped = b.examples[:len(b.examples)-1], append(b.skipped, err)
}

func (r *Reader) parse(c chunk, b *batch) error {
	if r.records != nil {
		r.parseRecords(c, b)
		return nil
	}
	number, text := c.firstLine-1, plain(cleaned(c.text))
	if d := r.layout.dialect; d != nil && d.fold != nil {
		text = d.fold(text)
	}
	for line := range strings.Lines(text) {
		line, number = line[:len(line)-1], number+1
		if r.layout.skips(line, number) {
			continue
		}
		e := b.next()
		err := b.memo.parse(r.layout, line, e)
		if err == nil {
			b.sightings = appendSighting(b.sightings, e, number)
			continue
		}
		b.reject(&LineError{r.name, number, err})
		if r.unproven {
			if err := r.checkSorted(line, number); err != nil {
				return err
			}
		}
	}
	return nil
}
