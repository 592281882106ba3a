package match

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/uci"
)

// openLog has the players' traffic added to a file. Without a path, the log is nil.
func openLog(path string, players []player.Player) (_ *uci.Log, closeLog func() error, _ error) {
	if path == "" {
		return nil, func() error { return nil }, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, nil, err
	}
	log := uci.NewLog(file)
	for i, p := range players {
		players[i].Engine.Log = log.Named(p.Label())
	}
	return log, func() error { return errors.Join(log.Flush(), file.Close()) }, nil
}

// faultNote tells how a player broke a game, and for another engine how to see that again.
func faultNote(game Game, faulty player.Player) string {
	note := fmt.Sprintf("game %d: %s by %s: %v", game.Index+1, game.Ending, faulty.Label(), game.Stats.Fault)
	if !faulty.IsUCI() {
		return note
	}
	faulty.Name = ""
	moves := uci.FormatGame(board.NewGame(game.Start, game.Moves...))
	return note + "\n  To replay it: " + report.ShellCommand("check", faulty.String(), "--opening-plies", strconv.Itoa(game.Opening), "--replay", moves)
}
