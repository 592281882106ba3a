// Package player describes who moves: a side of a match, a player of self-play,
// a subject or a referee. It reads and writes this text form, and starts searchers:
//
//	default
//	weights.json,nodes=3000,quiescence=false
//	default,futility_base=120,tempo.mg=18,params=tuned.txt
//	material,algo=minimax,depth=3
//	uci:stockfish,option.Skill Level=5,tc=10+0.1
package player

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// Player describes a player: Weights, an Engine or a searcher of your own. It may also be built
// directly, as in Player{Weights: w, Limit: limit}.
type Player struct {
	// Name is the name that the user chose, if any.
	Name string

	// Source is the name or path from which Weights came.
	Source  string
	Weights *eval.Weights
	// Algo is a textbook search, or "" for Farsight's own.
	Algo string
	Off  search.Techniques
	// Parameters are those of Farsight's own search.
	Parameters search.Parameters
	// Seed varies the moves of the random algorithm.
	Seed int64

	// Engine has a Command if the player is another engine.
	Engine uci.Config
	// Revision is set if that engine is built from git.
	Revision *Revision

	// New, if set, makes the player's searcher: one of your own. Name must then tell
	// it from all others. A searcher that is an io.Closer is closed after use.
	New func(ctx context.Context) (search.Searcher, error)

	Limit           search.Limit
	TimeControl     TimeControl
	HashMB, Threads int // zero leaves the searcher's default

	adjusted adjustments
	files    []string // of parameters
}

// IsUCI reports whether the player is another engine.
func (p Player) IsUCI() bool { return len(p.Engine.Command) > 0 }

// HasLimit reports whether the player has a limit or a clock.
func (p Player) HasLimit() bool {
	return p.Limit != search.Limit{} || p.TimeControl != TimeControl{}
}

// OrLimit returns the player with the given limit, unless it has a limit or a clock.
func (p Player) OrLimit(limit search.Limit) Player {
	if !p.HasLimit() {
		p.Limit = limit
	}
	return p
}

// ForTraining returns weights as they play in self-play: under a soft limit of
// nodes, and with a table to suit, since a small one is quicker to clear and to reach.
func ForTraining(weights *eval.Weights, nodes int) Player {
	const nodesPerMB, largestMB = 4000, 64
	return Player{Weights: weights, Limit: search.Limit{SoftNodes: int64(nodes)}, HashMB: min(1+nodes/nodesPerMB, largestMB)}
}

// String returns the canonical text, from which Parse gives the same player.
func (p Player) String() string {
	fields := slices.Concat([]string{p.head()}, p.adjustmentFields(), p.switches(), p.limits())
	if p.Engine.Timeout > 0 {
		fields = append(fields, "timeout="+p.Engine.Timeout.String())
	}
	if p.Name != "" {
		fields = append(fields, "name="+quote(p.Name))
	}
	return strings.Join(fields, ",")
}

// ID identifies how the player plays: the content of its weights or its
// command, its switches and its limit. Its name and the path of its weights do
// not matter.
func (p Player) ID() string {
	head := p.head()
	if p.New != nil {
		head = customPrefix + quote(p.Name)
	} else if !p.IsUCI() {
		head = hashPrefix + p.Weights.Hash()
	}
	switches := p.switches()
	slices.Sort(switches)
	return strings.Join(slices.Concat([]string{head}, switches, p.limits()), ",")
}

// Label returns a name for tables and PGN: the chosen one, or else the canonical
// text without folders.
func (p Player) Label() string {
	if p.Name != "" {
		return p.Name
	}
	head := filepath.Base(p.source())
	if p.IsUCI() {
		var words []string
		for _, word := range p.Engine.Command {
			words = append(words, filepath.Base(word))
		}
		head = strings.Join(words, " ")
	}
	return strings.Join(slices.Concat([]string{head}, p.adjustmentFields(), p.switches(), p.limits()), ",")
}

// LimitText returns the limit and clock, such as "nodes=3000".
func (p Player) LimitText() string { return strings.Join(p.limits(), ",") }

func (p Player) source() string {
	if p.Source == "" && p.Weights != nil {
		return p.Weights.Hash()
	}
	return p.Source
}

func (p Player) head() string {
	if !p.IsUCI() {
		return quote(p.source())
	}
	words := make([]string, len(p.Engine.Command))
	for i, word := range p.Engine.Command {
		words[i] = quote(word)
	}
	return uciPrefix + strings.Join(words, " ")
}

func (p Player) switches() (fields []string) {
	if p.Algo != "" {
		fields = append(fields, "algo="+p.Algo)
	}
	fields = appendCount(fields, "seed", p.Seed)
	off := p.Off
	if off&search.Quiescence != 0 {
		fields, off = append(fields, "quiescence=false"), off&^search.Quiescence
	}
	for _, name := range []string{"all", "inexact", "pruning"} {
		if set, _ := search.ParseTechnique(name); off != 0 && p.Off&set == set {
			fields, off = append(fields, "off="+name), off&^set
			break
		}
	}
	if off != 0 {
		fields = append(fields, "off="+off.String())
	}
	fields = append(fields, p.parameterFields()...)
	fields = appendCount(fields, "hash", int64(p.HashMB))
	fields = appendCount(fields, "threads", int64(p.Threads))
	if p.Engine.Dir != "" {
		fields = append(fields, "dir="+quote(p.Engine.Dir))
	}
	for _, option := range p.Engine.Options {
		fields = append(fields, optionPrefix+option.Name+"="+quote(option.Value))
	}
	return fields
}

func (p Player) limits() (fields []string) {
	fields = appendCount(fields, "depth", int64(p.Limit.Depth))
	fields = appendCount(fields, "nodes", p.Limit.Nodes)
	fields = appendCount(fields, "soft-nodes", p.Limit.SoftNodes)
	if p.Limit.Time > 0 {
		fields = append(fields, "movetime="+p.Limit.Time.String())
	}
	if p.TimeControl.Base > 0 {
		fields = append(fields, "tc="+p.TimeControl.String())
	}
	return fields
}

func appendCount(fields []string, key string, n int64) []string {
	if n == 0 {
		return fields
	}
	return append(fields, fmt.Sprintf("%s=%d", key, n))
}
