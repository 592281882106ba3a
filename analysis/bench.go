package analysis

import (
	"context"
	"fmt"
	"io"

	"github.com/farsight/farsight/internal/bench"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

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
	s.Count = counts[0]
	if len(counts) > 1 {
		s.Peer, s.peer = &counts[1], players[1].Label()
		if s.Peer.NPS == 0 {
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
