package positions

import (
	"errors"
	"fmt"
	"strings"
)

const (
	// Detection looks at the first chunks of a file, and at more, up to the
	// second figure, for as long as it is in doubt.
	firstSample, largestSample = 16, 256
	// sortedSample is how many chunks may be held to see all of a sorted set's results.
	sortedSample = 4096
)

var errSorted = errors.New("the results are sorted, and only this line shows that they do not run from 0 to 1; shuffle the lines, or write the results as 1-0, 1/2-1/2 and 0-1")

func (r *Reader) detect(view View) (err error) {
	for size, more, settled := firstSample, true, false; more && !settled && size <= largestSample; size *= 4 {
		more = r.hold(size)
		r.layout, settled, err = detect(r.sampleLines(size), view)
		if more && r.layout != nil && r.layout.sorted && len(r.sample) < r.holdLimit {
			r.holdSorted()
			r.layout, settled, err = detect(r.sampleLines(size), view)
		}
	}
	if err == nil {
		return nil
	}
	if readErr := r.readError(); readErr != nil {
		return readErr
	}
	if lineErr, ok := errors.AsType[*LineError](err); ok {
		return fmt.Errorf("%s:%d: %w; no other line holds a legal position", r.name, lineErr.Line, lineErr.Err)
	}
	return fmt.Errorf("%s: %w", r.name, err)
}

// hold reads on until the sample has so many chunks, and reports whether it has.
func (r *Reader) hold(chunks int) bool {
	for len(r.sample) < chunks {
		c, more := r.readChunk()
		if !more {
			return false
		}
		r.sample = append(r.sample, c)
	}
	return true
}

// sampleLines returns the lines of some chunks, spread evenly over the sample.
func (r *Reader) sampleLines(chunks int) (lines []string) {
	chunks = min(chunks, len(r.sample))
	for i := range chunks {
		text := r.sample[i*(len(r.sample)-1)/max(chunks-1, 1)].text
		lines = append(lines, strings.Split(plain(cleaned(text[:len(text)-1])), "\n")...)
	}
	return lines
}

// holdSorted reads on past the ones and zeros of a sorted set. Only the third
// result shows whether 0 is a loss or a draw.
func (r *Reader) holdSorted() {
	for len(r.sample) < r.holdLimit && r.hold(len(r.sample)+1) {
		text := strings.TrimSpace(r.sample[len(r.sample)-1].text)
		if value, ok := r.layout.resultNumber(plain(cleaned(text[strings.LastIndexByte(text, '\n')+1:]))); ok && value != 0 && value != 1 {
			return
		}
	}
}

// resultNumber returns a line's result as it is written, if that is a number.
func (l *layout) resultNumber(line string) (float64, bool) {
	return parseNumber(cell(l.tidy(l.split(nil, line)), l.result.index))
}

// isSorted reports whether the results are ones and then zeros, or the reverse.
func (l *layout) isSorted(rows []row) bool {
	if l.result.index == absent || l.scale != unitScale || l.format == Brackets || l.format == EPD {
		return false
	}
	t := tallyResults(rows, l.result.index)
	return t.pgn+t.halves+t.shares == 0 && !(t.rises && t.falls)
}

// checkSorted refuses a line that shows a sorted set to have been misread, because
// it was too long to be held.
func (r *Reader) checkSorted(line string, number int) error {
	if value, _ := r.layout.resultNumber(line); value == signedScale.loss || value == doubleScale.win {
		return fmt.Errorf("%s:%d: %w", r.name, number, errSorted)
	}
	return nil
}
