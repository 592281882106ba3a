package matchlog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/selfplay/match"
)

// openPGN opens a file for games to be added at its end. It refuses one that
// holds anything but plain PGN, which adding to it would spoil.
func openPGN(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	if err := prepareToAppend(file); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func prepareToAppend(file *os.File) error {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return err
	}
	const glance = 4096
	head, err := io.ReadAll(io.NewSectionReader(file, 0, glance))
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(head)) > 0 && (!pgn.Detect(head) || bytes.IndexByte(head, 0) >= 0) {
		return errors.New("it holds something other than plain PGN, so games cannot be added; name another file")
	}
	ending := make([]byte, 2)
	if _, err := file.ReadAt(ending, max(0, info.Size()-2)); err == nil && string(ending) == "\n\n" {
		return nil
	}
	_, err = file.WriteString("\n\n")
	return err
}

// tags returns the PGN tags of a game in a match.
func tags(config match.Config, game match.Game, day time.Time) []data.Tag {
	tags := []data.Tag{
		{Name: "Event", Value: "Farsight match"},
		{Name: "Date", Value: day.Format("2006.01.02")},
		{Name: "Round", Value: fmt.Sprintf("%d.%d", game.Index/2+1, game.Index%2+1)},
	}
	if clock := config.A.TimeControl; clock.Base > 0 && clock == config.B.TimeControl {
		tags = append(tags, data.Tag{Name: "TimeControl", Value: clock.String()})
	}
	if fault := game.Stats.Fault; fault != nil {
		tags = append(tags, data.Tag{Name: "Fault", Value: fault.Error()})
	}
	return tags
}
