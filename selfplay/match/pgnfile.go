package match

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"

	"github.com/gofrs/flock"
	"github.com/farsight/farsight/internal/run"
)

const (
	// eventPrefix comes before "match" or "tournament" in the Event tag.
	eventPrefix = "Farsight "
	// markTag holds a game's mark, in markFormat.
	markTag, markFormat = "Tournament", "%s %d"
)

// mark tells the games of one tournament from all others.
type mark struct {
	key  string // a hash of the settings
	seed uint64
}

func (m mark) tag() data.Tag {
	return data.Tag{Name: markTag, Value: fmt.Sprintf(markFormat, m.key, m.seed)}
}

// place returns the tournament of a finished game, and its index there.
func place(game *data.Game) (m mark, index int, ok bool) {
	tags := map[string]string{}
	for _, tag := range game.Tags {
		tags[tag.Name] = tag.Value
	}
	var pair, leg int
	_, noMark := fmt.Sscanf(tags[markTag], markFormat, &m.key, &m.seed)
	_, noRound := fmt.Sscanf(tags["Round"], "%d.%d", &pair, &leg)
	ok = noMark == nil && noRound == nil && pair > 0 && (leg == 1 || leg == 2) && game.Result != board.Unfinished
	return m, 2*(pair-1) + leg - 1, ok
}

// pgnFile is a file that games are added to, and read back from. A nil one holds
// nothing and takes everything.
type pgnFile struct {
	file *os.File
	lock *flock.Flock // nil for a pipe or a device
	size int64        // when it was opened; 0 for a pipe or a device
}

func openPGN(path string) (*pgnFile, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	f := &pgnFile{file: file}
	if err := f.prepare(); err != nil {
		f.close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// prepare takes a regular file for ourselves, and readies its end for more games.
func (f *pgnFile) prepare() error {
	info, err := f.file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	target, err := filepath.EvalSymlinks(f.file.Name())
	if err != nil {
		return err
	}
	lock := flock.New(target + ".lock") // on Windows, a lock on the file itself would keep out its readers
	if isOurs, err := lock.TryLock(); err != nil {
		return err
	} else if !isOurs {
		return errors.New("another match or tournament is adding games to it; wait for that one, or name another file")
	}
	f.lock = lock
	if err := dropTornGame(f.file); err != nil {
		return err
	}
	if err := prepareToAppend(f.file); err != nil {
		return err
	}
	f.size, err = f.file.Seek(0, io.SeekEnd)
	return err
}

// longestGame is more bytes than any game of ours takes.
const longestGame = 1 << 20

// gameEnd matches a result after the moves, and not that in a tag.
var gameEnd = regexp.MustCompile(`\s(1-0|0-1|1/2-1/2|\*)(\s|$)`)

// dropTornGame removes what a kill or a power cut has left of a game that a tournament
// was writing. It touches nothing that another has written.
func dropTornGame(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	from := max(0, info.Size()-longestGame)
	tail, err := io.ReadAll(io.NewSectionReader(file, from, longestGame))
	if err != nil {
		return err
	}
	if start := tornGame(tail); start < len(tail) {
		return os.Truncate(file.Name(), from+int64(start)) // Windows cannot cut a file by a handle that appends
	}
	return nil
}

// tornGame returns where an unfinished game of a tournament begins at the end of a
// text, or else the text's length.
func tornGame(text []byte) int {
	lastGame, lastLine := bytes.LastIndex(text, []byte("[Event ")), bytes.LastIndexByte(text, '\n')+1
	firstLines := [][]byte{[]byte(`[Event "` + eventPrefix + `match"]`), []byte(`[Event "` + eventPrefix + `tournament"]`)}
	isOurs := lastGame >= 0 && slices.ContainsFunc(firstLines, func(line []byte) bool { return bytes.HasPrefix(text[lastGame:], line) })
	if isOurs && !gameEnd.Match(text[lastGame:]) {
		return lastGame
	}
	if slices.ContainsFunc(firstLines, func(line []byte) bool { return bytes.HasPrefix(line, text[lastLine:]) }) {
		return lastLine
	}
	return len(text)
}

// each visits the finished games of all tournaments that the file held when it was opened.
func (f *pgnFile) each(ctx context.Context, visit func(mark, Game) error) error {
	if f == nil || f.size == 0 {
		return nil
	}
	reader := pgn.NewReader(io.NewSectionReader(f.file, 0, f.size), f.file.Name())
	for ctx.Err() == nil {
		game, err := reader.Read()
		if _, skipped := errors.AsType[*pgn.GameError](err); skipped {
			run.ReporterOf(ctx).Warnf("%v; if it is one of the games to resume, it is played again", err)
			continue
		}
		if m, index, ok := place(&game); err == nil && ok {
			err = visit(m, Game{Game: game, Index: index})
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (f *pgnFile) add(game Game) error {
	if f == nil {
		return nil
	}
	return appendWhole(f.file, &game.Game)
}

func (f *pgnFile) close() error {
	if f == nil {
		return nil
	}
	err := f.file.Close()
	if f.lock != nil {
		err = errors.Join(err, f.lock.Unlock(), os.Remove(f.lock.Path()))
	}
	return err
}
