package uci

import (
	"cmp"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/search"
)

// ranking gathers the lines of each iteration. The protocol wants them sent
// together and best first, while a later line can come out above an earlier one.
type ranking struct {
	size          int
	notation      notation
	partial, last []search.Result
	wdlIn         *board.Position // if set, each score comes with its chances there
}

// add takes a line, and reports whether it completes its iteration.
func (k *ranking) add(r search.Result) bool {
	r.PV = slices.Clone(r.PV)
	if k.partial = append(k.partial, r); len(k.partial) < k.size {
		return false
	}
	k.partial, k.last = nil, k.partial
	slices.SortStableFunc(k.last, func(a, b search.Result) int { return cmp.Compare(b.Score, a.Score) })
	return true
}

// info returns the last whole iteration, with the nodes and time of now.
func (k *ranking) info(now search.Result) string {
	lines := make([]string, len(k.last))
	for i, r := range k.last {
		r.Line, r.Nodes, r.Time = i+1, now.Nodes, now.Time
		lines[i] = formatInfo(r, k.notation, formatWDL(k.wdlIn, r.Score))
	}
	return strings.Join(lines, "\n")
}
