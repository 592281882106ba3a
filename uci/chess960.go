package uci

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/farsight/farsight/board"
)

const chess960Option = "UCI_Chess960"

// A notation says how castling is written: it is the value of UCI_Chess960. With
// it the king always takes its rook, even where standard chess has "e1g1".
type notation bool

func (n notation) move(m board.Move) string {
	if bool(n) && m.IsCastling() {
		_, rook, _ := m.CastlingSquares()
		return m.From().String() + rook.String()
	}
	return m.String()
}

// moves writes " keyword move move...", or nothing if there is no move.
func (n notation) moves(keyword string, moves []board.Move) string {
	if len(moves) == 0 {
		return ""
	}
	text := append(make([]byte, 0, len(keyword)+1+len(" e7e8q")*len(moves)), " "+keyword...)
	for _, m := range moves {
		text = append(text, ' ')
		if m.IsCastling() || m.Promotion() != board.NoKind || m == board.NoMove {
			text = append(text, n.move(m)...)
			continue
		}
		// A whole game is written for each of its moves, so the usual case makes no string.
		for _, s := range [...]board.Square{m.From(), m.To()} {
			text = append(text, 'a'+byte(s.File()), '1'+byte(s.Rank()))
		}
	}
	return string(text)
}

// parseStart reads the fields of a FEN from a GUI. One that has not asked for
// Chess960 means standard chess by "KQkq", and would refuse any other castling.
func (s *server) parseStart(fields []string) (board.Position, error) {
	const castlingField = 2
	p, err := board.ParseFEN(strings.Join(fields, " "))
	if err != nil || bool(s.settings.chess960) || !p.IsChess960() || strings.Trim(fields[castlingField], "KQkq") != "" {
		return p, err
	}
	s.out.println("info string castling rights that only Chess960 has are dropped, since " + chess960Option + " is off")
	return p.Standard(), nil
}

// adapt sets UCI_Chess960 for a game that needs it, and back for one that does
// not, so that an engine's play never depends on the games before.
func (c *Client) adapt(start *board.Position) error {
	want := c.always960 || notation(start.IsChess960())
	if want == c.chess960 {
		return nil
	}
	option, err := c.declared.resolve(Option{chess960Option, strconv.FormatBool(bool(want))})
	if err != nil {
		return fmt.Errorf("engine %s has no option %s, so it cannot play from %s: %w",
			c.program, chess960Option, start.FEN(), errors.ErrUnsupported)
	}
	if err := c.set(option); err != nil {
		return c.fail(err)
	}
	c.chess960 = want
	return nil
}

// startsIn960 reports whether the engine's default, or else the last of the
// options, turns UCI_Chess960 on.
func (all declarations) startsIn960(options []Option) (on notation) {
	for _, d := range all {
		if strings.EqualFold(d.name, chess960Option) {
			on = notation(strings.EqualFold(d.fallback, "true"))
		}
	}
	for _, option := range options {
		if strings.EqualFold(strings.TrimSpace(option.Name), chess960Option) {
			on = notation(strings.EqualFold(option.Value, "true"))
		}
	}
	return on
}
