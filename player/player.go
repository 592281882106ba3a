// Package player reads the text that names a side of a match, a subject or a
// referee, and makes searchers from it:
//
//	default
//	weights.json,nodes=3000,quiescence=false
//	material,algo=minimax,depth=3
//	uci:stockfish,option.Use NNUE=false,tc=10+0.1
package player

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/uci"
)

// Spec describes a player: either Weights or an Engine. It may also be built
// directly, as in Spec{Weights: w, Limit: limit}.
type Spec struct {
	// Name is the name that the user chose, if any.
	Name string

	// Source is the name or path from which Weights came.
	Source  string
	Weights *eval.Weights
	// Algo is a textbook search, or "" for Farsight's own.
	Algo string
	Off  search.Techniques
	// Seed varies the moves of the random algorithm.
	Seed int64

	// Engine has a Command if the player is another engine.
	Engine uci.Config

	Limit           search.Limit
	TimeControl     selfplay.TimeControl
	HashMB, Threads int // zero leaves the searcher's default
}

// IsUCI reports whether the player is another engine.
func (s Spec) IsUCI() bool { return len(s.Engine.Command) > 0 }

// HasLimit reports whether the player has a limit or a clock.
func (s Spec) HasLimit() bool {
	return s.Limit != search.Limit{} || s.TimeControl != selfplay.TimeControl{}
}

// OrLimit returns the player with the given limit and clock, unless it has
// either of its own.
func (s Spec) OrLimit(limit search.Limit, clock selfplay.TimeControl) Spec {
	if !s.HasLimit() {
		s.Limit, s.TimeControl = limit, clock
	}
	return s
}

// String returns the canonical text, from which Parse gives the same player.
func (s Spec) String() string {
	fields := slices.Concat([]string{s.head()}, s.switches(), s.limits())
	if s.Engine.Timeout > 0 {
		fields = append(fields, "timeout="+s.Engine.Timeout.String())
	}
	if s.Name != "" {
		fields = append(fields, "name="+quote(s.Name))
	}
	return strings.Join(fields, ",")
}

// ID identifies how the player plays: the content of its weights or its
// command, its switches and its limit. Its name and the path of its weights do
// not matter.
func (s Spec) ID() string {
	head := s.head()
	if !s.IsUCI() {
		head = "weights:" + s.Weights.Hash()
	}
	switches := s.switches()
	slices.Sort(switches)
	return strings.Join(slices.Concat([]string{head}, switches, s.limits()), ",")
}

// Label returns a name for tables and PGN: the chosen one, or else the canonical
// text without folders.
func (s Spec) Label() string {
	if s.Name != "" {
		return s.Name
	}
	head := filepath.Base(s.source())
	if s.IsUCI() {
		var words []string
		for _, word := range s.Engine.Command {
			words = append(words, filepath.Base(word))
		}
		head = strings.Join(words, " ")
	}
	return strings.Join(slices.Concat([]string{head}, s.switches(), s.limits()), ",")
}

// LimitText returns the limit and clock, such as "nodes=3000".
func (s Spec) LimitText() string { return strings.Join(s.limits(), ",") }

func (s Spec) source() string {
	if s.Source == "" && s.Weights != nil {
		return s.Weights.Hash()
	}
	return s.Source
}

func (s Spec) head() string {
	if !s.IsUCI() {
		return quote(s.source())
	}
	words := make([]string, len(s.Engine.Command))
	for i, word := range s.Engine.Command {
		words[i] = quote(word)
	}
	return uciPrefix + strings.Join(words, " ")
}

func (s Spec) switches() (fields []string) {
	if s.Algo != "" {
		fields = append(fields, "algo="+s.Algo)
	}
	fields = appendCount(fields, "seed", s.Seed)
	off := s.Off
	if off&search.Quiescence != 0 {
		fields, off = append(fields, "quiescence=false"), off&^search.Quiescence
	}
	for _, name := range []string{"all", "inexact", "pruning"} {
		if set, _ := search.ParseTechnique(name); off != 0 && s.Off&set == set {
			fields, off = append(fields, "off="+name), off&^set
			break
		}
	}
	if off != 0 {
		fields = append(fields, "off="+off.String())
	}
	fields = appendCount(fields, "hash", int64(s.HashMB))
	fields = appendCount(fields, "threads", int64(s.Threads))
	for _, option := range s.Engine.Options {
		fields = append(fields, optionPrefix+option.Name+"="+quote(option.Value))
	}
	return fields
}

func (s Spec) limits() (fields []string) {
	fields = appendCount(fields, "depth", int64(s.Limit.Depth))
	fields = appendCount(fields, "nodes", s.Limit.Nodes)
	fields = appendCount(fields, "soft-nodes", s.Limit.SoftNodes)
	if s.Limit.Time > 0 {
		fields = append(fields, "movetime="+s.Limit.Time.String())
	}
	if s.TimeControl.Base > 0 {
		fields = append(fields, "tc="+FormatTimeControl(s.TimeControl))
	}
	return fields
}

func appendCount(fields []string, key string, n int64) []string {
	if n == 0 {
		return fields
	}
	return append(fields, fmt.Sprintf("%s=%d", key, n))
}
