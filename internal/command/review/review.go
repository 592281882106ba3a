// Package review is the work of horizon review: it annotates the blunders of whole games.
package review

import (
	"context"
	"fmt"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/view/horizonview"
	"github.com/farsight/farsight/internal/view/texttable"
)

// shownPlies is how much of a line is written. Its tail is barely searched.
const shownPlies = 10

// Game is the review of one game.
type Game struct {
	// Number counts the games of the file from 1, with those that were left alone.
	Number int `json:"number"`
	// A side that was not reviewed is nil.
	White  *Side  `json:"white"`
	Black  *Side  `json:"black"`
	Result string `json:"result"`
}

// Side sums up one player's moves.
type Side struct {
	Name string `json:"name"`
	// Moves counts those that were judged.
	Moves    int `json:"moves"`
	Blunders int `json:"blunders"`
	// MeanLoss is the expected score that a move gave up on average.
	MeanLoss float64               `json:"mean_loss"`
	Motifs   map[horizon.Motif]int `json:"motifs"`
	Findings []Blunder             `json:"findings"`
}

// Blunder is one marked move. Its lines are in SAN, with move numbers.
type Blunder struct {
	Ply        int           `json:"ply"`
	FEN        string        `json:"fen"`
	Move       string        `json:"move"` // as in UCI
	SAN        string        `json:"san"`
	Loss       float64       `json:"loss"`
	Motif      horizon.Motif `json:"motif"`
	Reason     string        `json:"reason"`
	Refutation string        `json:"refutation"`
	Better     string        `json:"better"`
}

// Annotate reviews some sides of a game, and returns the notes to write it with.
func Annotate(ctx context.Context, reviewer *horizon.Reviewer, g *data.Game, sides ...board.Color) (*Game, map[int]pgn.Note, error) {
	findings, err := reviewer.Review(ctx, g, sides...)
	if err != nil {
		return nil, nil, err
	}
	var bySide [2]*Side
	for _, c := range sides {
		bySide[c] = &Side{Name: [2]string{g.White, g.Black}[c], Motifs: map[horizon.Motif]int{}, Findings: []Blunder{}}
	}
	notes, by := map[int]pgn.Note{}, ""
	for ply, f := range findings {
		if f == nil {
			continue
		}
		by = ", refereed by " + f.Referee
		if bySide[f.Position.Turn()].add(ply, f); f.Blunder() {
			notes[ply] = noteOn(f)
		}
	}
	var summary []string
	for _, c := range sides {
		summary = append(summary, fmt.Sprintf("%v made %s.", c, bySide[c].summary()))
	}
	notes[-1] = pgn.Note{Comment: "Farsight's review" + by + ": " + strings.Join(summary, " ")}
	return &Game{White: bySide[board.White], Black: bySide[board.Black], Result: g.Result.String()}, notes, nil
}

func shown(c horizon.Choice) []board.Move { return c.Line[:min(len(c.Line), shownPlies)] }

func (s *Side) add(ply int, f *horizon.Finding) {
	s.Moves++
	if s.MeanLoss += (f.Loss - s.MeanLoss) / float64(s.Moves); !f.Blunder() {
		return
	}
	p, move := &f.Position, f.Played.Move
	after := p.Play(move)
	s.Blunders++
	s.Motifs[f.Motif]++
	s.Findings = append(s.Findings, Blunder{ply, p.FEN(), move.String(), p.SAN(move), f.Loss, f.Motif, f.Reason, after.LineSAN(shown(f.Played)[1:]), p.LineSAN(shown(f.Best))})
}

func (s *Side) motifs() string {
	var parts []string
	for _, motif := range horizon.Motifs() {
		if n := s.Motifs[motif]; n > 0 {
			parts = append(parts, fmt.Sprint(motif, " ", n))
		}
	}
	return strings.Join(parts, ", ")
}

func (s *Side) summary() string {
	text := texttable.Counted(s.Blunders, "blunder") + " in " + texttable.Counted(s.Moves, "judged move")
	if s.Blunders > 0 {
		text += " (" + s.motifs() + ")"
	}
	return fmt.Sprintf("%s, and gave up %.1f%% of a point a move", text, 100*s.MeanLoss)
}

// noteOn has its scores only in variations, where no reader takes them for the game's own.
func noteOn(f *horizon.Finding) pgn.Note {
	note := pgn.Note{
		Glyphs:     []pgn.Glyph{pgn.Blunder},
		Comment:    fmt.Sprintf("Blunder: %s. %s It gives up %.0f%% of a point.", f.Motif, f.Reason, 100*f.Loss),
		Variations: []pgn.Variation{{Moves: shown(f.Best), Comment: fmt.Sprint("Better: ", horizonview.ForWhite(f, f.Best.Score))}},
	}
	if len(f.Played.Line) > 1 {
		note.Variations = append(note.Variations, pgn.Variation{Moves: shown(f.Played), Comment: fmt.Sprint("Refutation: ", horizonview.ForWhite(f, f.Played.Score))})
	}
	return note
}
