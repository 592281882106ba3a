// Package positions reads and writes files that hold one position a line or record:
// labelled sets for tuning, in the text formats that engine authors use and in
// the records of network trainers, and EPD with any operations.
//
// A [Reader] tells the format of a labelled set, and whose point of view its
// labels take, from the content. It always delivers labels for White.
package positions

import (
	"fmt"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// NoResult is the Result of an example whose file gives scores alone.
const NoResult = -1

// Example is a labelled position. It has a result, a score or both.
type Example struct {
	Position board.Position
	// Result is White's share of the points, from 0 to 1, or NoResult.
	Result float64
	// Score is for White, or eval.NoScore.
	Score eval.Score
	// Move is the one that was played or found best, or board.NoMove if the file does not say.
	Move board.Move
}

// Format is a way to write labelled positions.
type Format string

// The formats. The last three are binary. Viri holds whole games, and has a reader and a writer of its own.
const (
	Brackets  Format = "brackets"     // FEN [1.0]
	EPD       Format = "epd"          // four FEN fields, then c9 "1-0"; ce 35;
	Semicolon Format = "semicolon"    // FEN; 1.0
	Spaces    Format = "spaces"       // FEN 1-0
	Pipes     Format = "pipes"        // FEN | 35 | 1.0
	CSV       Format = "csv"          // FEN,35,1.0 below a header
	TSV       Format = "tsv"          // the same with tabs
	Marlin    Format = "marlinformat" // 32 bytes, for marlinflow
	Bullet    Format = "bulletformat" // 32 bytes, for bullet
	Viri      Format = "viriformat"   // a marlinformat record, then 4 bytes a move
)

// Formats lists the formats that a [Writer] writes.
func Formats() []Format {
	return []Format{Brackets, EPD, Semicolon, Spaces, Pipes, CSV, TSV, Marlin, Bullet}
}

// IsBinary reports whether the format is records of bytes, not text.
func (f Format) IsBinary() bool { return f == Marlin || f == Bullet || f == Viri }

// NeedsScore reports whether the format has no way to leave a score out. A
// [Writer] then refuses an example without one.
func (f Format) NeedsScore() bool { return f == Pipes || f.IsBinary() }

// View is the side for which a label is given. The zero View is unknown.
type View string

// The points of view.
const (
	WhiteView View = "white"
	MoverView View = "mover"
)

// LineError is the reason why one line, or one record of a binary file, could not be read. The lines after it
// still can be.
type LineError struct {
	File string
	Line int
	Err  error
}

// Error gives the file, the line and the cause.
func (e *LineError) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err) }

// Unwrap returns the cause.
func (e *LineError) Unwrap() error { return e.Err }
