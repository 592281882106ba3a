package openings

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/internal/sys/textfile"
)

const (
	// bookPlies is how far a Polyglot book, or a whole game, is followed.
	bookPlies = 16
	// A PGN file holds whole games, not openings, if its first sampleGames are
	// longer than wholeGamePlies on average.
	sampleGames, wholeGamePlies = 100, 40
	// sampleSize is how many bytes may decide what kind of file a book is.
	sampleSize = 64 << 10
)

// Load reads the book in a file, which may be compressed, as [Read] does.
func Load(path string) (*Book, error) {
	file, err := textfile.OpenBytes(path, nil)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	buffered := bufio.NewReader(file)
	if info, err := os.Stat(path); err == nil && info.Size() > maxPolyglotSize && isPolyglot(buffered) {
		return nil, fmt.Errorf("%s: %w", path, errLargePolyglot)
	}
	return Read(buffered, path)
}

// Read reads a book, and tells its kind from the content. Name is for errors.
//
// Each line of EPD, FEN or bare moves is an opening, and so is each game of PGN;
// whole games are cut to 16 plies. A Polyglot book gives every line of up to 16
// plies whose moves have a weight. Openings that end in the same position count
// once. In a list of standard chess, a "KQkq" that was left standing does not start
// Chess960. What cannot be read is left out, for [Book.Skipped] to report; it is an
// error only if nothing remains.
func Read(r io.Reader, name string) (*Book, error) {
	b := builder{name: name, usual: board.Start(), seen: map[uint64]bool{}}
	if err := b.read(bufio.NewReader(r)); err != nil {
		return nil, err
	}
	switch {
	case b.Len() > 0:
		return new(b.Book), nil
	case b.firstSkipped != nil:
		return nil, fmt.Errorf("%w; the book has no other opening", b.firstSkipped)
	}
	return nil, fmt.Errorf("%s holds no openings; want EPD or FEN lines, PGN or a Polyglot book", name)
}

// A builder fills a Book.
type builder struct {
	Book
	name  string
	usual board.Position
	seen  map[uint64]bool // the hashes of the last positions
}

func (b *builder) add(o Opening) error {
	game := o.Game()
	if _, ending := game.Outcome(); ending != "" {
		return fmt.Errorf("the game is already over (%s)", ending)
	}
	if hash := game.Position().Hash(); !b.seen[hash] {
		b.seen[hash] = true
		b.moves = append(b.moves, o.Moves...)
		l := line{end: len(b.moves)}
		if o.Start != b.usual {
			l.fen = o.Start.FEN()
		}
		b.lines = append(b.lines, l)
	}
	return nil
}

func (b *builder) skip(err error) {
	b.skipped++
	if b.firstSkipped == nil {
		b.firstSkipped = err
	}
}

// firstEntry matches the first line that begins with a FEN, which its group
// holds, or with a bare first move.
var firstEntry = regexp.MustCompile(`(?m)^[ \t"]*(?:((?:\w+/){5})|(?:N?[a-h][1-4]){1,2}\b)`)

func (b *builder) read(r *bufio.Reader) error {
	if isPolyglot(r) {
		return b.readPolyglot(r)
	}
	decoded, err := textfile.NewReader(r)
	if err != nil {
		return fmt.Errorf("%s: %w", b.name, err)
	}
	defer decoded.Close()
	text := bufio.NewReaderSize(sysmem.Budget(0).Reader(decoded, 1), sampleSize)
	head, err := text.Peek(sampleSize)
	if err != nil && err != io.EOF {
		return fmt.Errorf("%s: %w", b.name, err)
	}
	switch match := firstEntry.FindSubmatch(head); {
	case pgn.Detect(head):
		return b.readPGN(text)
	case match == nil:
		return nil
	case match[1] != nil:
		return b.readList(text)
	}
	return b.readMoveLists(text)
}

// readMoveLists reads lines of moves without numbers, such as "e2e4 c7c5".
func (b *builder) readMoveLists(r io.Reader) error {
	lines := textfile.NewScanner(r)
	for lines.Scan() {
		text, _, _ := strings.Cut(" "+lines.Text(), " #")
		if words := strings.Fields(text); len(words) > 0 {
			if err := b.addMoves(words); err != nil {
				b.skip(&positions.LineError{File: b.name, Line: lines.Line(), Err: err})
			}
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s:%d: %w", b.name, lines.Line(), err)
	}
	return nil
}

func (b *builder) addMoves(words []string) error {
	game := board.NewGame(b.usual)
	for _, word := range words {
		m, err := game.Position().ParseMove(word)
		if err != nil {
			return fmt.Errorf("move %d, %.20q: %w", game.Position().MoveNumber(), word, err)
		}
		game.Play(m)
	}
	return b.add(Opening{Start: b.usual, Moves: game.Moves()})
}

func (b *builder) readList(r io.Reader) error {
	var rights rightsTally
	for record, err := range positions.Records(r, b.name) {
		if _, isLine := errors.AsType[*positions.LineError](err); isLine {
			b.skip(err)
			continue
		} else if err != nil {
			return err
		}
		index := len(b.lines)
		if err := b.add(Opening{Start: record.Position}); err != nil {
			b.skip(&positions.LineError{File: b.name, Line: record.Line, Err: err})
		}
		if len(b.lines) > index {
			rights.add(&record, index)
		}
	}
	if rights.usual >= rights.shuffled {
		b.dropStaleRights(rights.doubtful)
	}
	return nil
}

// rightsTally finds out from the castling rights whether a list is one of Chess960.
type rightsTally struct {
	shuffled, usual int   // the lines that speak for that and against it
	doubtful        []int // the lines whose rights are stale unless it is
}

func (t *rightsTally) add(record *positions.Record, index int) {
	p := &record.Position
	standard := p.Standard()
	odd := p.CastlingRooks() &^ standard.CastlingRooks()
	bothSides := odd&board.Rank1 != 0 && odd&board.Rank8 != 0
	switch {
	case odd != 0 && (bothSides || !record.RightsMayBeStale):
		t.shuffled++
	case p.CastlingRooks() != 0:
		t.usual++
	}
	if record.RightsMayBeStale {
		t.doubtful = append(t.doubtful, index)
	}
}

// dropStaleRights leaves some lines of a list, given in order, only their standard rights.
// One that then repeats another line is left out.
func (b *builder) dropStaleRights(stale []int) {
	if len(stale) == 0 {
		return
	}
	lines := b.lines
	b.lines = nil
	for i, l := range lines {
		if len(stale) == 0 || stale[0] != i {
			b.lines = append(b.lines, l)
			continue
		}
		stale = stale[1:]
		start, _ := board.ParseFEN(l.fen) // written from a legal position
		if err := b.add(Opening{Start: start.Standard()}); err != nil {
			b.skip(fmt.Errorf("%s: %s: %w", b.name, l.fen, err))
		}
	}
}

func (b *builder) readPGN(r io.Reader) error {
	games := pgn.NewReader(r, b.name)
	batch, err := b.nextGames(games)
	plies := 0
	for _, o := range batch {
		plies += len(o.Moves)
	}
	whole := plies > wholeGamePlies*len(batch)
	for read := 0; err == nil && len(batch) > 0; batch, err = b.nextGames(games) {
		for _, o := range batch {
			if whole {
				o.Moves = o.Moves[:min(len(o.Moves), bookPlies)]
			}
			read++
			if err := b.add(o); err != nil {
				b.skip(fmt.Errorf("%s: opening %d: %w", b.name, read, err))
			}
		}
	}
	return err
}

// nextGames returns the next sampleGames that can be read, or as many as are left.
func (b *builder) nextGames(games *pgn.Reader) (batch []Opening, err error) {
	for len(batch) < sampleGames {
		game, err := games.Read()
		switch _, isGame := errors.AsType[*pgn.GameError](err); {
		case err == nil:
			batch = append(batch, Opening{Start: game.Start, Moves: game.Moves})
		case isGame:
			b.skip(err)
		case err == io.EOF:
			return batch, nil
		default:
			return nil, err
		}
	}
	return batch, nil
}
