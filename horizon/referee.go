package horizon

import (
	"cmp"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// BlunderLoss is the expected score that a blunder gives up, at the least.
const BlunderLoss = 0.10

// The defaults of a [Referee].
const (
	RefereeNodes = 25_000
	NodeCap      = 500_000
)

const (
	// stockfishK makes a blunder about one of Stockfish 15.1's pawns in a level
	// position. ownK was fitted so that Farsight's expected scores agree.
	stockfishK = 1.5
	ownK       = 1.6

	// A move that seems to lose from doubtfulLoss to plainLoss gets a second look, with
	// secondLookFactor times the nodes or time, or secondLookPlies more depth.
	plainLoss        = 3 * BlunderLoss
	doubtfulLoss     = BlunderLoss / 2
	secondLookFactor = 3
	secondLookPlies  = 2
)

// Referee is the search that decides what is a blunder. The zero value is the
// full Farsight with the default weights.
type Referee struct {
	// Player's limit is that of the first look at a position: 25,000 nodes if
	// zero. Its weights, or else the default ones, are also the "better
	// weights" that are tried as a cure.
	player.Player
	// K turns the referee's centipawns into expected score. If zero, it is 1.5
	// for another engine, which suits Stockfish 15.1, and the value that agrees
	// with that for Farsight's own.
	K float64
	// NodeCap bounds each of a subject's deeper searches for the reveal depth:
	// 500,000 nodes if zero.
	NodeCap int64
	// Switches are settings of another engine's options. Each is tried on a subject that is such an engine, as the cause of its blunders.
	Switches []uci.Option
	// Cache, if set, keeps the referee's searches for later calls and processes.
	Cache *store.DB
	// Set, if not nil, keeps them too, and is asked first.
	Set *Set
}

func (r Referee) withDefaults() Referee {
	r.Limit = cmp.Or(r.Limit, search.Limit{Nodes: RefereeNodes})
	r.Player = named(r.Player)
	r.NodeCap = cmp.Or(r.NodeCap, NodeCap)
	if isForeign(r.Player) {
		r.K = cmp.Or(r.K, stockfishK)
	} else {
		r.K = cmp.Or(r.K, ownK*cmp.Or(r.Weights.K, eval.DefaultK)/eval.DefaultK)
	}
	return r
}

// betterWeights returns a player that has the weights which are tried as a cure.
func (r *Referee) betterWeights() player.Player {
	if isForeign(r.Player) {
		return named(player.Player{})
	}
	return r.Player
}

// switchNames writes each switch as NAME=VALUE.
func (r *Referee) switchNames() (names []string) {
	for _, option := range r.Switches {
		names = append(names, option.Name+"="+option.Value)
	}
	return names
}

// causeTests stands for what the referee adds to the search for a cause.
func (r *Referee) causeTests() string {
	return digest(r.betterWeights().Weights.Hash(), r.switchNames())
}

// OwnReferee returns a search with a subject's own weights and 20 times its nodes, so
// that nothing from outside has a say. The subject needs a limit of nodes.
func OwnReferee(subject player.Player) Referee {
	const effort = 20
	subject.Limit = search.Limit{Nodes: effort * max(subject.Limit.Nodes, subject.Limit.SoftNodes)}
	return Referee{Player: subject}
}
