package match

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/player"
)

// prepareToAppend refuses a file that holds anything but plain PGN, which adding to it
// would spoil, and sets the next game apart from the last.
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

// appendWhole adds a game, and takes back any part of it if the rest cannot be written.
func appendWhole(file *os.File, game *data.Game) error {
	before, statErr := file.Stat()
	err := pgn.Write(file, game)
	if err != nil && statErr == nil && before.Mode().IsRegular() {
		err = errors.Join(err, file.Truncate(before.Size()))
	}
	return err
}

// tagsOf returns the PGN tags of a game that two sides have just played. Its round is
// the number of its pair, a point, and 1 or 2.
func tagsOf(event string, players [2]player.Player, game Game) []data.Tag {
	tags := []data.Tag{
		{Name: "Event", Value: event},
		{Name: "Date", Value: time.Now().Format("2006.01.02")},
		{Name: "Round", Value: fmt.Sprintf("%d.%d", game.Index/2+1, game.Index%2+1)},
		{Name: "PlyCount", Value: strconv.Itoa(len(game.Moves))}, // so that a reader can tell a game that was cut off
	}
	if clock := players[0].TimeControl; clock.Base > 0 && clock == players[1].TimeControl {
		tags = append(tags, data.Tag{Name: "TimeControl", Value: clock.String()})
	}
	if fault := game.Stats.Fault; fault != nil {
		tags = append(tags, data.Tag{Name: "Fault", Value: fault.Error()})
	}
	return tags
}
