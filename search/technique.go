package search

import (
	"fmt"
	"slices"
	"strings"
)

// Techniques is a set of the search's parts, for turning them off.
type Techniques uint32

// The techniques. With all of them off, the search is plain alpha-beta.
const (
	Quiescence Techniques = 1 << iota
	Table
	TableCutoffs
	PVS
	Aspiration
	CaptureOrder
	ThreatOrder
	Killers
	History
	ContinuationHistory
	CaptureHistory
	CorrectionHistory
	MateDistance
	CheckExtension
	SingularExtension
	NullMove
	LateMoveReductions
	InternalReductions
	ReverseFutility
	Razoring
	Futility
	LateMovePruning
	HistoryPruning
	ExchangePruning
	ProbCut
	Vigilance
	Stability
)

// Pruning holds the techniques that skip or shorten lines on a guess, and so
// can miss what a full-width search of the same depth sees.
const Pruning = NullMove | LateMoveReductions | InternalReductions | ReverseFutility | Razoring |
	Futility | LateMovePruning | HistoryPruning | ExchangePruning | ProbCut | SingularExtension

// Inexact holds the techniques that can change the value of a search of fixed
// depth. With these and Quiescence off, the value is that of minimax.
const Inexact = Pruning | CheckExtension | TableCutoffs | CorrectionHistory

// techniqueNames follows the order of the constants.
var techniqueNames = []string{
	"quiescence", "table", "table-cutoffs", "pvs", "aspiration", "capture-order", "threat-order", "killers", "history",
	"continuation-history", "capture-history", "correction-history", "mate-distance", "check-extension",
	"singular-extension", "null-move", "late-move-reductions", "internal-reductions", "reverse-futility",
	"razoring", "futility", "late-move-pruning", "history-pruning", "exchange-pruning", "probcut",
	"vigilance", "stability",
}

// ParseTechnique returns the technique with a name such as "null-move", or the
// set named "pruning", "inexact" or "all".
func ParseTechnique(name string) (Techniques, error) {
	switch name {
	case "pruning":
		return Pruning, nil
	case "inexact":
		return Inexact, nil
	case "all":
		return 1<<len(techniqueNames) - 1, nil
	}
	if i := slices.Index(techniqueNames, name); i >= 0 {
		return 1 << i, nil
	}
	return 0, fmt.Errorf("no search technique is called %q; choose from %s, or pruning, inexact or all",
		name, strings.Join(techniqueNames, ", "))
}

// String returns the names of the techniques in the set, joined by "+".
func (t Techniques) String() string {
	var names []string
	for i, name := range techniqueNames {
		if t>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "+")
}
