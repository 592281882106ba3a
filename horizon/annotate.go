// This file is the work of horizon review: it annotates the blunders of whole games.

package horizon

import (
	"context"
	"fmt"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"

	"github.com/farsight/farsight/internal/report"
)

// shownPlies is how much of a line is written. Its tail is barely searched.
const shownPlies = 10

// ReviewedGame is the review of one game.
type ReviewedGame struct {
	// Number counts the games of the file from 1, with those that were left alone.
	Number int `json:"number"`
	// A side that was not reviewed is nil.
	White  *ReviewedSide `json:"white"`
	Black  *ReviewedSide `json:"black"`
	Result string        `json:"result"`
}

// ReviewedSide sums up one player's moves.
type ReviewedSide struct {
	Name string `json:"name"`
	// Moves counts those that were judged.
	Moves    int `json:"moves"`
	Blunders int `json:"blunders"`
	// MeanLoss is the expected score that a move gave up on average.
	MeanLoss float64           `json:"mean_loss"`
	Motifs   map[Motif]int     `json:"motifs"`
	Findings []ReviewedBlunder `json:"findings"`
}

// ReviewedBlunder is one marked move. Its lines are in SAN, with move numbers.
type ReviewedBlunder struct {
	Ply        int     `json:"ply"`
	FEN        string  `json:"fen"`
	Move       string  `json:"move"` // as in UCI
	SAN        string  `json:"san"`
	Loss       float64 `json:"loss"`
	Motif      Motif   `json:"motif"`
	Reason     string  `json:"reason"`
	Refutation string  `json:"refutation"`
	Better     string  `json:"better"`
}

// Annotate reviews some sides of a game, and returns the notes to write it with.
func Annotate(ctx context.Context, reviewer *Reviewer, g *data.Game, sides ...board.Color) (*ReviewedGame, map[int]pgn.Note, error) {
	findings, err := reviewer.Review(ctx, g, sides...)
	if err != nil {
		return nil, nil, err
	}
	var bySide [2]*ReviewedSide
	for _, c := range sides {
		bySide[c] = &ReviewedSide{Name: [2]string{g.White, g.Black}[c], Motifs: map[Motif]int{}, Findings: []ReviewedBlunder{}}
	}
	notes, by := map[int]pgn.Note{}, ""
	for ply, f := range findings {
		if f == nil {
			continue
		}
		by = ", refereed by " + f.Referee
		bySide[f.Position.Turn()].add(ply, f)
		if f.Blunder() {
			notes[ply] = noteOn(f)
		}
	}
	var summary []string
	for _, c := range sides {
		summary = append(summary, fmt.Sprintf("%v made %s.", c, bySide[c].summary()))
	}
	notes[-1] = pgn.Note{Comment: "Farsight's review" + by + ": " + strings.Join(summary, " ")}
	return &ReviewedGame{White: bySide[board.White], Black: bySide[board.Black], Result: g.Result.String()}, notes, nil
}

func shown(c Choice) []board.Move { return c.Line[:min(len(c.Line), shownPlies)] }

func (s *ReviewedSide) add(ply int, f *Finding) {
	s.Moves++
	s.MeanLoss += (f.Loss - s.MeanLoss) / float64(s.Moves)
	if !f.Blunder() {
		return
	}
	p, move := &f.Position, f.Played.Move
	after := p.Play(move)
	s.Blunders++
	s.Motifs[f.Motif]++
	s.Findings = append(s.Findings, ReviewedBlunder{ply, p.FEN(), move.String(), p.SAN(move), f.Loss, f.Motif, f.Reason, after.LineSAN(shown(f.Played)[1:]), p.LineSAN(shown(f.Best))})
}

func (s *ReviewedSide) motifs() string {
	var parts []string
	for _, motif := range Motifs() {
		if n := s.Motifs[motif]; n > 0 {
			parts = append(parts, fmt.Sprint(motif, " ", n))
		}
	}
	return strings.Join(parts, ", ")
}

func (s *ReviewedSide) summary() string {
	text := report.Counted(s.Blunders, "blunder") + " in " + report.Counted(s.Moves, "judged move")
	if s.Blunders > 0 {
		text += " (" + s.motifs() + ")"
	}
	return fmt.Sprintf("%s, and gave up %.1f%% of a point a move", text, 100*s.MeanLoss)
}

// noteOn has its scores only in variations, where no reader takes them for the game's own.
func noteOn(f *Finding) pgn.Note {
	note := pgn.Note{
		Glyphs:     []pgn.Glyph{pgn.Blunder},
		Comment:    fmt.Sprintf("Blunder: %s. %s It gives up %.0f%% of a point.", f.Motif, f.Reason, 100*f.Loss),
		Variations: []pgn.Variation{{Moves: shown(f.Best), Comment: fmt.Sprint("Better: ", f.ForWhite(f.Best.Score))}},
	}
	if len(f.Played.Line) > 1 {
		note.Variations = append(note.Variations, pgn.Variation{Moves: shown(f.Played), Comment: fmt.Sprint("Refutation: ", f.ForWhite(f.Played.Score))})
	}
	return note
}
