package uci

import (
	"strconv"

	"github.com/farsight/farsight/search"
)

const (
	limitOption = "UCI_LimitStrength"
	eloOption   = "UCI_Elo"
	defaultElo  = 1500
)

// strength holds the options that weaken the engine. It never picks a bad move on
// purpose: it plays the best one that a short search finds without quiescence. So its
// mistakes are those of a horizon, which a student can learn to provoke.
type strength struct {
	limited bool
	elo     int
}

func defaultStrength() strength {
	low, high := shippedLadder().Range()
	return strength{elo: min(max(defaultElo, low), high)}
}

func (s strength) declarations() declarations {
	low, high := shippedLadder().Range()
	return declarations{
		{name: limitOption, kind: "check", fallback: strconv.FormatBool(s.limited)},
		{name: eloOption, kind: "spin", fallback: strconv.Itoa(s.elo), low: strconv.Itoa(low), high: strconv.Itoa(high)},
	}
}

// engine returns the options of the engine that plays at this strength.
func (s strength) engine(options search.Options) search.Options {
	if s.limited {
		options.Off, options.Threads = options.Off|search.Quiescence, 1
	}
	return options
}

// limit tightens the limit of a search. Each line gets the nodes that one would.
func (s strength) limit(limit search.Limit, lines int) search.Limit {
	if nodes := shippedLadder().Nodes(s.elo) * int64(max(lines, 1)); s.limited && (limit.Nodes == 0 || nodes < limit.Nodes) {
		limit.Nodes = nodes
	}
	return limit
}
