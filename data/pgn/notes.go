package pgn

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// mostNames is how many players a note lists.
const mostNames = 5

// ScoreNotes tells what was made of the scores in a PGN file. It names the dialects,
// and the players that went against their custom.
func (s Summary) ScoreNotes() []string {
	if len(s.Dialects) == 0 {
		return []string{"no move has a score"}
	}
	scored, dialects := 0, slices.Sorted(maps.Keys(s.Dialects))
	for i, name := range dialects {
		scored += s.Dialects[name]
		dialects[i] = fmt.Sprintf("%s (%d)", name, s.Dialects[name])
	}
	notes := []string{fmt.Sprintf("%d of %d moves have scores, in the style of %s", scored, s.Moves, strings.Join(dialects, ", "))}
	if len(s.ForWhite) > 0 {
		notes = append(notes, "the games show that these players' scores are White's, not the mover's: "+listPlayers(s.ForWhite))
	}
	if len(s.ForMover) > 0 {
		notes = append(notes, "the games show that these players' scores are the mover's, not White's: "+listPlayers(s.ForMover))
	}
	return notes
}

// ScoreDoubt returns a warning if the view of some games' scores had to be assumed, and else "".
func (s Summary) ScoreDoubt() string {
	if s.Assumed == 0 {
		return ""
	}
	return fmt.Sprintf("in %d of the games no clear lead shows whether the scores are White's or the mover's, so they are read "+
		"as is usual in that style; say which with --pov white or --pov mover", s.Assumed)
}

func listPlayers(games map[string]int) string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(games)) {
		if len(list) == mostNames {
			list = append(list, fmt.Sprintf("and %d more", len(games)-mostNames))
			break
		}
		list = append(list, fmt.Sprintf("%.60q in %d of its games", name, games[name]))
	}
	return strings.Join(list, ", ")
}
