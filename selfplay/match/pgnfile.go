package match

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/filelock"
)

const (
	event = "Farsight tournament"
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
	file  *os.File
	meter *run.Reporter
	size  int64 // when it was opened; 0 for a pipe or a device
	read  bool  // so its faults have been reported
}

func openPGN(path string, meter *run.Reporter) (*pgnFile, error) {
	file, err := OpenPGN(path, func(file *os.File) error {
		if !filelock.Try(file) {
			return errors.New("another tournament is adding games to it; wait for that one, or name another file")
		}
		return dropTornGame(file)
	})
	if err != nil {
		return nil, err
	}
	f := &pgnFile{file: file, meter: meter}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		f.size = info.Size()
	}
	return f, nil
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
	firstLine := []byte("[Event " + strconv.Quote(event) + "]")
	last := bytes.LastIndex(text, firstLine)
	if last >= 0 && !gameEnd.Match(text[last:]) && !bytes.Contains(text[last+1:], []byte("[Event ")) {
		return last
	}
	if line := bytes.LastIndexByte(text, '\n') + 1; bytes.HasPrefix(firstLine, text[line:]) {
		return line
	}
	return len(text)
}

// each visits the finished games of all tournaments that the file held when it was opened.
func (f *pgnFile) each(ctx context.Context, visit func(mark, Game) error) error {
	if f == nil || f.size == 0 {
		return nil
	}
	defer func() { f.read = true }()
	reader := pgn.NewReader(io.NewSectionReader(f.file, 0, f.size), f.file.Name())
	for ctx.Err() == nil {
		game, err := reader.Read()
		if _, skipped := errors.AsType[*pgn.GameError](err); skipped {
			if !f.read {
				f.meter.Warnf("%v; if it is one of this tournament, it is made good", err)
			}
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
	return AppendWhole(f.file, &game.Game)
}

func (f *pgnFile) close() error {
	if f == nil {
		return nil
	}
	return f.file.Close()
}
