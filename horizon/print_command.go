package horizon

import (
	"regexp"

	"github.com/farsight/farsight/internal/report"
)

// Reproduce returns the command line with which the subject chooses its move, or "" if there is
// none. It plays the blunder if the subject is fooled. The finding's weights are in the database db.
func Reproduce(f *Finding, db string) string { return searchCommand(f, f.Player, db) }

// storedID matches a player whose weights are in a database.
var storedID = regexp.MustCompile(`^\d+(,|$)`)

func searchCommand(f *Finding, player, db string) string {
	if player == "" {
		return ""
	}
	words := []string{"search", f.Position.FEN(), "--weights", player}
	if storedID.MatchString(player) {
		words = append(words, "--db", db)
	}
	return report.ShellCommand(words...)
}
