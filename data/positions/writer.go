package positions

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/farsight/farsight/eval"
)

// Writer writes examples in one format. Call Flush at the end.
type Writer struct {
	w      *bufio.Writer
	format Format
}

// NewWriter returns a Writer, or an error that lists the formats.
func NewWriter(w io.Writer, format Format) (*Writer, error) {
	if !slices.Contains(Formats(), format) {
		return nil, fmt.Errorf("the format is %q, want one of %v", format, Formats())
	}
	writer := &Writer{bufio.NewWriterSize(w, chunkSize), format}
	if format == CSV || format == TSV {
		// These two have no customary point of view, so the names state it.
		fmt.Fprintf(writer.w, "fen%cwhite_score%[1]cwhite_result\n", format.delimiter())
	}
	return writer, nil
}

// Write adds an example, which must have a result, and a score if the format needs one.
// The binary formats round it
// to a win, a draw or a loss. Brackets, Semicolon and Spaces leave the score out.
func (w *Writer) Write(e Example) error {
	if !(e.Result >= 0 && e.Result <= 1) {
		return fmt.Errorf("cannot write %s: its result is %v, want a number from 0 to 1", e.Position.FEN(), e.Result)
	}
	if e.Score == eval.NoScore && w.format.NeedsScore() {
		return fmt.Errorf("cannot write %s as %s: it has no score", e.Position.FEN(), w.format)
	}
	if e.Score != eval.NoScore {
		e.Score = max(-eval.Mate, min(eval.Mate, e.Score))
	}
	out := w.w.AvailableBuffer()
	switch w.format {
	case Marlin:
		out = appendMarlin(out, &e)
	case Bullet:
		out = appendBullet(out, &e)
	case EPD:
		out = append(appendEPD(out, &e), '\n')
	default:
		out = append(w.appendLabels(e.Position.AppendFEN(out), &e), '\n')
	}
	_, err := w.w.Write(out)
	return err
}

// Flush writes what is still buffered.
func (w *Writer) Flush() error { return w.w.Flush() }

func (w *Writer) appendLabels(out []byte, e *Example) []byte {
	switch w.format {
	case Brackets:
		return append(appendPoints(append(out, " ["...), e.Result), ']')
	case Semicolon:
		return appendPoints(append(out, "; "...), e.Result)
	case Spaces:
		return appendResult(append(out, ' '), e.Result)
	case Pipes:
		out = strconv.AppendInt(append(out, " | "...), int64(e.Score), 10)
		return appendPoints(append(out, " | "...), e.Result)
	}
	out = append(out, w.format.delimiter())
	if e.Score != eval.NoScore {
		out = strconv.AppendInt(out, int64(e.Score), 10)
	}
	return appendPoints(append(out, w.format.delimiter()), e.Result)
}

func appendEPD(out []byte, e *Example) []byte {
	p := &e.Position
	out = append(p.AppendEPD(out), ` c9 "`...)
	out = append(appendResult(out, e.Result), `";`...)
	if e.Score != eval.NoScore {
		out = appendOperation(out, " ce ", ceOf(e.Score.ForWhite(p.Turn())))
	}
	return appendOperation(appendOperation(out, " fmvn ", p.MoveNumber()), " hmvc ", p.HalfMoveClock())
}

func appendOperation(out []byte, code string, operand int) []byte {
	return append(strconv.AppendInt(append(out, code...), int64(operand), 10), ';')
}

// appendPoints writes a number from 0 to 1 that always has a point, as other tuners expect.
func appendPoints(out []byte, points float64) []byte {
	switch points {
	case 0:
		return append(out, "0.0"...)
	case 0.5:
		return append(out, "0.5"...)
	case 1:
		return append(out, "1.0"...)
	}
	return strconv.AppendFloat(out, points, 'f', -1, 64)
}

// appendResult writes a result as PGN does, or as a number if it is a probability.
func appendResult(out []byte, points float64) []byte {
	switch points {
	case 1:
		return append(out, "1-0"...)
	case 0.5:
		return append(out, "1/2-1/2"...)
	case 0:
		return append(out, "0-1"...)
	}
	return appendPoints(out, points)
}
