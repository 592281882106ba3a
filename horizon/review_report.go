package horizon

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/internal/report"
)

// ReviewReport is the outcome of a [FileReview].
type ReviewReport struct {
	Referee string          `json:"referee"`
	Games   []*ReviewedGame `json:"games"`
	// Players has the totals of each name, those with most games first.
	Players []*PlayerReview `json:"players"`
	// Skipped counts the games that could not be read, and were copied as they are.
	Skipped int `json:"skipped"`

	byName map[string]*PlayerReview
}

// ReviewedGame is the review of one game.
type ReviewedGame struct {
	// Number counts the games of the file from 1, with those that were left alone.
	Number int `json:"number"`
	// A side that was not reviewed is nil.
	White  *ReviewedSide `json:"white"`
	Black  *ReviewedSide `json:"black"`
	Result string        `json:"result"`
}

func (g *ReviewedGame) sides() [2]*ReviewedSide { return [2]*ReviewedSide{g.White, g.Black} }

// ReviewTotals sums up some moves.
type ReviewTotals struct {
	// Moves counts those that were judged.
	Moves int `json:"moves"`
	// Accuracy is a percentage, or nil without a move. That of a side is reckoned as by Lichess. That
	// of a player is the mean of its games', and that of a time on the clock the mean of its moves'.
	Accuracy *float64 `json:"accuracy"`
	Grades   Grades   `json:"grades"`
	// Blunders counts the moves that give up [BlunderLoss] or more, and Motifs divides those.
	Blunders int           `json:"blunders"`
	Motifs   map[Motif]int `json:"motifs"`
	// MeanLoss is the expected score that a move gave up on average.
	MeanLoss float64 `json:"mean_loss"`

	accuracies int // of which Accuracy is the mean
}

// Grades counts the moves that are marked ??, ? and ?!.
type Grades struct {
	Blunders     int `json:"blunders"`
	Mistakes     int `json:"mistakes"`
	Inaccuracies int `json:"inaccuracies"`
}

// ReviewedSide is one player's part of a game.
type ReviewedSide struct {
	Name string `json:"name"`
	ReviewTotals
	// Marks are the moves that have a grade, and Findings those that Blunders counts.
	Marks    []MarkedMove `json:"marks"`
	Findings []MarkedMove `json:"findings"`
}

// MarkedMove is a move with its fault. Its lines are in SAN, with move numbers.
type MarkedMove struct {
	Ply        int     `json:"ply"`
	FEN        string  `json:"fen"`
	Move       string  `json:"move"` // as in UCI
	SAN        string  `json:"san"`
	Grade      Grade   `json:"grade"`
	Mark       string  `json:"mark"`
	Loss       float64 `json:"loss"`
	Motif      Motif   `json:"motif"`
	Reason     string  `json:"reason"`
	Refutation string  `json:"refutation"`
	Better     string  `json:"better"`
}

// PlayerReview sums up all the games of one name.
type PlayerReview struct {
	Name  string `json:"name"`
	Games int    `json:"games"`
	ReviewTotals
	// Clock divides the moves that have a [%clk] comment by the time that was left after them, the least first.
	Clock []*ClockReview `json:"clock"`
}

// ClockReview sums up the moves after which a clock showed From seconds or more, but less than To.
type ClockReview struct {
	From int `json:"from"`
	// To is nil for no end.
	To *int `json:"to"`
	ReviewTotals
}

func newTotals() ReviewTotals { return ReviewTotals{Motifs: map[Motif]int{}} }

func (t *ReviewTotals) add(m *ReviewedMove) {
	t.Moves++
	t.MeanLoss += (m.Loss - t.MeanLoss) / float64(t.Moves)
	switch m.Grade {
	case GradeBlunder:
		t.Grades.Blunders++
	case GradeMistake:
		t.Grades.Mistakes++
	case GradeInaccuracy:
		t.Grades.Inaccuracies++
	}
	if m.Blunder() {
		t.Blunders++
		t.Motifs[m.Motif]++
	}
}

func (t *ReviewTotals) addAccuracy(accuracy float64) {
	if t.Accuracy == nil {
		t.Accuracy = new(0.0)
	}
	t.accuracies++
	*t.Accuracy += (accuracy - *t.Accuracy) / float64(t.accuracies)
}

// add sums up some sides of a game.
func (r *ReviewReport) add(number int, text *pgn.Text, moves []ReviewedMove, colors []board.Color) *ReviewedGame {
	var sides [2]*ReviewedSide
	for _, c := range colors {
		side := &ReviewedSide{Name: [2]string{text.Game.White, text.Game.Black}[c], ReviewTotals: newTotals(), Marks: []MarkedMove{}, Findings: []MarkedMove{}}
		player := r.player(side.Name)
		var accuracies, weights []float64
		for i := range moves {
			if m := &moves[i]; m.Position.Turn() == c {
				side.addMove(m)
				player.addMove(m, text.Comments(m.Ply))
				accuracies, weights = append(accuracies, m.accuracy), append(weights, m.swing)
			}
		}
		if side.Moves > 0 {
			side.addAccuracy(gameAccuracy(accuracies, weights))
			player.addAccuracy(*side.Accuracy)
		}
		player.Games++
		sides[c] = side
	}
	game := &ReviewedGame{number, sides[board.White], sides[board.Black], text.Game.Result.String()}
	r.Games = append(r.Games, game)
	return game
}

func (r *ReviewReport) player(name string) *PlayerReview {
	if r.byName[name] == nil {
		r.byName[name] = &PlayerReview{Name: name, ReviewTotals: newTotals(), Clock: []*ClockReview{}}
		r.Players = append(r.Players, r.byName[name])
	}
	return r.byName[name]
}

func (s *ReviewedSide) addMove(m *ReviewedMove) {
	s.add(m)
	if m.Motif == "" {
		return
	}
	p, move := &m.Position, m.Played.Move
	after := p.Play(move)
	marked := MarkedMove{
		Ply: m.Ply, FEN: p.FEN(), Move: move.String(), SAN: p.SAN(move), Grade: m.Grade, Mark: m.Grade.Mark(), Loss: m.Loss,
		Motif: m.Motif, Reason: m.Reason, Refutation: after.LineSAN(shown(m.Played)[1:]), Better: p.LineSAN(shown(m.Best)),
	}
	if m.Grade != "" {
		s.Marks = append(s.Marks, marked)
	}
	if m.Blunder() {
		s.Findings = append(s.Findings, marked)
	}
}

// clockBounds are the seconds at which the rows of a clock begin.
var clockBounds = []int{0, 10, 30, 120, 600}

func (p *PlayerReview) addMove(m *ReviewedMove, comments []string) {
	p.add(m)
	left, isKnown := secondsLeft(comments)
	if !isKnown {
		return
	}
	next, _ := slices.BinarySearch(clockBounds, left+1)
	at, exists := slices.BinarySearchFunc(p.Clock, clockBounds[next-1], func(c *ClockReview, from int) int { return c.From - from })
	if !exists {
		row := &ClockReview{From: clockBounds[next-1], ReviewTotals: newTotals()}
		if next < len(clockBounds) {
			row.To = new(clockBounds[next])
		}
		p.Clock = slices.Insert(p.Clock, at, row)
	}
	p.Clock[at].add(m)
	p.Clock[at].addAccuracy(m.accuracy)
}

var clockCommand = regexp.MustCompile(`\[%clk\s+((\d{1,4}:){1,2}\d{1,2})([.,]\d*)?\s*\]`)

// secondsLeft reads a move's [%clk 0:02:59], without any fraction.
func secondsLeft(comments []string) (seconds int, ok bool) {
	found := clockCommand.FindStringSubmatch(strings.Join(comments, " "))
	if found == nil {
		return 0, false
	}
	for field := range strings.SplitSeq(found[1], ":") {
		n, _ := strconv.Atoi(field) // the pattern has only digits there
		seconds = 60*seconds + n
	}
	return seconds, true
}

// Print writes a row for each side that was reviewed, then the totals of those with several games, and those by the clock.
func (r *ReviewReport) Print(w io.Writer) {
	headings := []string{"moves", "accuracy", "??", "?", "?!", "mean loss", "large losses", "<their motifs"}
	start := func(first ...string) *report.Table { return report.NewTable(append(first, headings...)...) }
	games, players, clocks := start("game", "<side", "<player"), start("<player", "games"), start("<player", "<clock")
	for _, g := range r.Games {
		for c, s := range g.sides() {
			if s != nil {
				games.Add(s.cells(g.Number, board.Color(c), cmp.Or(s.Name, "?"))...)
			}
		}
	}
	games.Write(w, "")
	var hasPlayers, hasClocks bool
	for _, p := range r.Players {
		if p.Games > 1 {
			players.Add(p.cells(cmp.Or(p.Name, "?"), p.Games)...)
			hasPlayers = true
		}
		for _, c := range p.Clock {
			if p.Games > 1 || r.Players[0].Games == 1 {
				clocks.Add(c.cells(cmp.Or(p.Name, "?"), c.label())...)
				hasClocks = true
			}
		}
	}
	if hasPlayers {
		fmt.Fprintln(w)
		players.Write(w, "")
	}
	if hasClocks {
		fmt.Fprintln(w)
		clocks.Write(w, "")
	}
	fmt.Fprintf(w, "\nThe marks are at Lichess's thresholds. A move's loss is the expected score that it gives up, and is large from %.2f.\n", BlunderLoss)
}

func (t *ReviewTotals) cells(first ...any) []any {
	accuracy := "-"
	if t.Accuracy != nil {
		accuracy = fmt.Sprintf("%.0f%%", *t.Accuracy)
	}
	return append(first, t.Moves, accuracy, t.Grades.Blunders, t.Grades.Mistakes, t.Grades.Inaccuracies, fmt.Sprintf("%.3f", t.MeanLoss), t.Blunders, counts(Motifs(), t.Motifs))
}

func (c *ClockReview) label() string {
	text := func(seconds int) string {
		return strings.Replace((time.Duration(seconds) * time.Second).String(), "m0s", "m", 1)
	}
	switch {
	case c.From == 0:
		return "under " + text(*c.To)
	case c.To == nil:
		return text(c.From) + " or more"
	}
	return text(c.From) + " to " + text(*c.To)
}
