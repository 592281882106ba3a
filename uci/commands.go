package uci

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/search"
)

// ParseGame reads what follows "position", such as "startpos moves e2e4".
func ParseGame(text string) (*board.Game, error) {
	return parseGame(strings.Fields(text), func(fields []string) (board.Position, error) { return board.ParseFEN(strings.Join(fields, " ")) })
}

// FormatGame writes what [ParseGame] reads.
func FormatGame(game *board.Game) string {
	return strings.TrimPrefix(Commands(game, search.Limit{})[0], "position ")
}

func parseGame(words []string, parseStart func(fields []string) (board.Position, error)) (*board.Game, error) {
	var moves []string
	if i := slices.Index(words, "moves"); i >= 0 {
		words, moves = words[:i], words[i+1:]
	}
	start := board.Start()
	if len(words) > 0 && words[0] == "fen" {
		var err error
		if start, err = parseStart(words[1:]); err != nil {
			return nil, fmt.Errorf("position: %w", err)
		}
	} else if !slices.Equal(words, []string{"startpos"}) {
		return nil, errors.New(`position: want "startpos" or "fen FEN", and then any "moves MOVE..."`)
	}
	game := board.NewGame(start)
	for i, text := range moves {
		m, err := game.Position().ParseMove(text)
		if err != nil {
			return nil, fmt.Errorf("position: move %d, %.20q: %w", i+1, text, err)
		}
		game.Play(m)
	}
	return game, nil
}

// Commands returns the "position" and "go" with which a client asks for a search.
func Commands(game *board.Game, limit search.Limit) []string {
	n := notation(new(game.Start()).IsChess960())
	return []string{formatPosition(game, n), formatGo(search.Request{Limit: hardened(limit)}, game.Position().Turn(), n)}
}

func formatPosition(game *board.Game, n notation) string {
	start := game.Start()
	origin := "startpos"
	if fen := start.FEN(); fen != board.StartFEN {
		origin = "fen " + fen
	}
	return "position " + origin + n.moves("moves", game.Moves())
}

func formatGo(r search.Request, mover board.Color, n notation) string {
	milliseconds := func(d time.Duration) int64 { return max(1, d.Milliseconds()) }
	var bounds []byte
	if clock := r.Clock; clock.Left[mover] > 0 {
		bounds = fmt.Appendf(bounds, " wtime %d btime %d winc %d binc %d",
			milliseconds(clock.Left[board.White]), milliseconds(clock.Left[board.Black]),
			clock.Increment[board.White].Milliseconds(), clock.Increment[board.Black].Milliseconds())
		if clock.MovesToGo > 0 {
			bounds = fmt.Appendf(bounds, " movestogo %d", clock.MovesToGo)
		}
	}
	if r.Depth > 0 {
		bounds = fmt.Appendf(bounds, " depth %d", r.Depth)
	}
	if r.Nodes > 0 {
		bounds = fmt.Appendf(bounds, " nodes %d", r.Nodes)
	}
	if r.Time > 0 {
		bounds = fmt.Appendf(bounds, " movetime %d", milliseconds(r.Time))
	}
	if len(bounds) == 0 {
		bounds = []byte(" infinite")
	}
	// Many engines take all that follows "searchmoves" for moves.
	return "go" + string(bounds) + n.moves("searchmoves", r.Moves)
}
