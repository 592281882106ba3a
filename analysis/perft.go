package analysis

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/farsight/farsight/board"
)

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
