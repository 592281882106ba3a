// Package analysis tries an engine on positions: a search, an explained evaluation, perft,
// the benchmark and EPD test suites.
package analysis

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/bench"
	"github.com/farsight/farsight/internal/report"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/tuning/sheet"
)

// Found is the outcome of a search, with its score for White.
type Found struct {
	Move board.Move `json:"move"`
	report.ScoreOrMate
	PV      []board.Move `json:"pv"`
	Depth   int          `json:"depth"`
	Nodes   int64        `json:"nodes"`
	Seconds float64      `json:"seconds"`

	position board.Position
	forWhite eval.Score
}

// Search has a player choose a move, and writes a line for each depth to progress.
func Search(ctx context.Context, who player.Player, p board.Position, progress io.Writer) (*Found, error) {
	searcher, err := who.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer player.Close(searcher)
	r, err := searcher.Search(ctx, board.NewGame(p), search.Request{Limit: who.Limit, Progress: func(r search.Result) {
		fmt.Fprintf(progress, "depth %2d %7v %10d nodes  %s\n", r.Depth, r.Score.ForWhite(p.Turn()), r.Nodes, p.LineSAN(r.PV))
	}})
	score := r.Score.ForWhite(p.Turn())
	return &Found{r.Move, report.NewScore(score), append([]board.Move{}, r.PV...), r.Depth, r.Nodes, r.Time.Seconds(), p, score}, err
}

// Print writes the outcome for a reader.
func (f *Found) Print(w io.Writer) {
	if f.Move == board.NoMove {
		outcome, ending := board.NewGame(f.position).Outcome()
		fmt.Fprintf(w, "No move: %s, %v\n", ending, outcome)
		return
	}
	fmt.Fprintf(w, "move   %s (%v)\nscore  %v for White\nline   %s\n", f.position.SAN(f.Move), f.Move, f.forWhite, f.position.LineSAN(f.PV))
	fmt.Fprintf(w, "depth  %d, %d nodes in %v\n", f.Depth, f.Nodes, time.Duration(f.Seconds*float64(time.Second)).Round(time.Millisecond))
}

// Explanation is a static score, by group and by term.
type Explanation struct {
	Score  eval.Score     `json:"score"`
	Phase  int            `json:"phase"`
	Groups map[string]int `json:"groups"`
	Terms  []eval.Part    `json:"terms"`

	position board.Position
	order    []string // of the groups
}

// Explain takes a position's score apart.
func Explain(weights *eval.Weights, p board.Position) *Explanation {
	parts := eval.Explain(weights, &p)
	e := &Explanation{Score: parts.Score, Phase: parts.Phase, Groups: map[string]int{}, Terms: parts.Parts, position: p, order: sheet.Groups(weights)}
	for _, group := range e.order {
		e.Groups[group] = 0
	}
	for _, part := range e.Terms {
		e.Groups[part.Group] += part.Centipawns
	}
	return e
}

// Print writes the board and the table.
func (e *Explanation) Print(w io.Writer) {
	table := report.NewTable("<group and term", "group", "term", "<meaning")
	for _, group := range append(e.order, "rounding") {
		table.Add(group, fmt.Sprintf("%+d", e.Groups[group]))
		for _, part := range e.Terms {
			if part.Group == group && part.Term != group {
				table.Add("  "+part.Term, "", fmt.Sprintf("%+d", part.Centipawns), part.Meaning)
			}
		}
	}
	table.Add("score", fmt.Sprintf("%+d", int(e.Score)), "", fmt.Sprintf("Centipawns for White, at phase %d of %d", e.Phase, eval.MaxPhase))
	fmt.Fprintf(w, "%s%v to move\n\n", e.position.Diagram(), e.position.Turn())
	table.Write(w, "")
}

// Count is the number of move sequences, in all and after each first move.
type Count struct {
	Nodes   int64                `json:"nodes"`
	Seconds float64              `json:"seconds"`
	Moves   map[board.Move]int64 `json:"moves,omitempty"`

	order []board.Move
}

// Perft counts the sequences of a depth, and with divide those of each first move.
func Perft(ctx context.Context, p board.Position, depth int, divide bool) (*Count, error) {
	c, began := &Count{Moves: map[board.Move]int64{}}, time.Now()
	if divide && depth > 0 {
		c.order = p.Moves()
	} else {
		c.Nodes = perft(ctx, p, depth)
	}
	for _, m := range c.order {
		c.Moves[m] = perft(ctx, p.Play(m), depth-1)
		c.Nodes += c.Moves[m]
	}
	c.Seconds = time.Since(began).Seconds()
	return c, ctx.Err()
}

// Print writes the counts for a reader.
func (c *Count) Print(w io.Writer) {
	for _, m := range c.order {
		fmt.Fprintf(w, "%v: %d\n", m, c.Moves[m])
	}
	fmt.Fprintf(w, "%d nodes in %.3f s\n", c.Nodes, c.Seconds)
}

// perft counts in small subtrees, so that Ctrl-C is noticed between them.
func perft(ctx context.Context, p board.Position, depth int) (nodes int64) {
	const subtreeDepth = 4
	if depth <= subtreeDepth {
		return p.Perft(depth)
	}
	for _, m := range p.Moves() {
		if ctx.Err() == nil {
			nodes += perft(ctx, p.Play(m), depth-1)
		}
	}
	return nodes
}

// Speed is a player's count on the bench, and any peer's.
type Speed struct {
	bench.Count
	Peer  *bench.Count `json:"peer,omitempty"`
	Ratio float64      `json:"ratio,omitempty"`

	peer string
}

// Bench runs one player, or two in turn, to the limit of the first.
func Bench(ctx context.Context, players ...player.Player) (s Speed, err error) {
	searchers := make([]search.Searcher, len(players))
	defer player.Close(searchers...)
	for i, p := range players {
		if searchers[i], err = p.Start(ctx); err != nil {
			return s, err
		}
	}
	counts, err := bench.Run(ctx, players[0].Limit, searchers...)
	if err != nil {
		return s, err
	}
	if s.Count = counts[0]; len(counts) > 1 {
		if s.Peer, s.peer = &counts[1], players[1].Label(); s.Peer.NPS == 0 {
			return s, fmt.Errorf("%s reports no nodes", s.peer)
		}
		s.Ratio = float64(s.NPS) / float64(s.Peer.NPS)
	}
	return s, nil
}

// Print ends with the line that OpenBench reads.
func (s Speed) Print(w io.Writer) {
	if s.Peer != nil {
		fmt.Fprintf(w, "%.2f times the speed of %s, which searched %d positions a second\n", s.Ratio, s.peer, s.Peer.NPS)
	}
	fmt.Fprintf(w, "%d nodes %d nps\n", s.Nodes, s.NPS)
}
