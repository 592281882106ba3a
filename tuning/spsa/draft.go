package spsa

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/farsight/farsight/player"
)

// Draft returns a line for each of the player's parameters whose name matches one of the
// patterns, in which * stands for any text. Without a pattern it takes those of Farsight's
// search, or an engine's options but for those that are about the machine or the game.
func Draft(ctx context.Context, p player.Player, patterns ...string) ([]player.Parameter, error) {
	all, err := p.Tunables(ctx)
	if err != nil {
		return nil, err
	}
	if len(patterns) > 0 {
		all, err = only(all, patterns...)
	} else {
		all = slices.DeleteFunc(all, func(t player.Parameter) bool { return !isUsual(p, t) })
	}
	all = slices.DeleteFunc(all, func(t player.Parameter) bool { return t.Min >= t.Max })
	if err == nil && len(all) == 0 {
		err = fmt.Errorf("%s has no numeric option that is worth tuning; a build for tuning may declare more, as 'farsight uci --tunable' does", p.Label())
	}
	for i := range all {
		all[i] = suggest(p, all[i])
	}
	return all, err
}

// only returns the parameters whose names match one of the patterns. Each must match some.
func only(parameters []player.Parameter, patterns ...string) ([]player.Parameter, error) {
	matched := map[string]bool{}
	for _, pattern := range patterns {
		rule := regexp.MustCompile("(?i)^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?")), `\*`, ".*") + "$")
		found := false
		for _, p := range parameters {
			if rule.MatchString(p.Name) {
				matched[p.Name], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("no parameter's name matches %.80q", pattern)
		}
	}
	return slices.DeleteFunc(slices.Clone(parameters), func(p player.Parameter) bool { return !matched[p.Name] }), nil
}

// notAboutPlay matches the options that are for the machine, the GUI or a handicap.
var notAboutPlay = regexp.MustCompile(`(?i)^uci_|^(threads|cores|hash|multi ?pv|nodestime)$|` +
	`overhead|syzygy|gaviota|nalimov|tablebase|skill|book|cache|(hash|table) ?size|split|thread`)

func isUsual(p player.Player, t player.Parameter) bool {
	if p.IsUCI() && notAboutPlay.MatchString(t.Name) || !p.IsUCI() && t.Step == 0 {
		return false
	}
	return p.TimeControl.Base > 0 || !strings.HasPrefix(t.Name, "time_")
}

// suggest narrows what a player accepts to a range to tune in, and gives it a step and a rate.
func suggest(p player.Player, t player.Parameter) player.Parameter {
	const (
		stepsInRange = 20 // as OpenBench advises
		weightReach  = 40 // at the least; also that of a factor, in percent
		// A declared range this many times the value is there to allow anything, and says nothing.
		emptyRange = 50
	)
	t.Rate, t.Value = player.UsualRate, min(max(t.Value, t.Min), t.Max)
	if t.Step > 0 {
		return t
	}
	reach := math.Inf(1)
	switch size := math.Abs(t.Value); {
	case !p.IsUCI():
		reach = max(math.Round(size/2), weightReach)
	case size > 0 && t.Max-t.Min > emptyRange*max(size, 1) || !t.Whole && size > 0:
		reach = size
	case math.IsInf(t.Max-t.Min, 1):
		reach = 1
	}
	t.Min, t.Max = max(t.Min, t.Value-reach), min(t.Max, t.Value+reach)
	t.Step = (t.Max - t.Min) / stepsInRange
	if t.Whole {
		t.Step = max(t.Step, 0.5)
	}
	return t
}

// complete checks parameters against what the player accepts, so that no run fails
// halfway for it, and drafts what those that have only a value lack.
func complete(ctx context.Context, p player.Player, given []player.Parameter) (checked []player.Parameter, err error) {
	all, err := p.Tunables(ctx)
	if err != nil {
		return nil, err
	}
	accepted, seen := map[string]player.Parameter{}, map[string]bool{}
	for _, t := range slices.Backward(all) { // the first of a name counts
		accepted[t.Key()] = t
	}
	for _, g := range given {
		tunable, exists := accepted[g.Key()]
		if !exists {
			return nil, g.Explain(errors.New("the player has no such number to set; 'spsa PLAYER --draft --only \"*\"' lists those that it has"))
		}
		if seen[g.Key()] {
			return nil, g.Explain(errors.New("it is given twice"))
		}
		seen[g.Key()] = true
		parameter, err := fit(p, g, tunable)
		if err != nil {
			return nil, g.Explain(err)
		}
		checked = append(checked, parameter)
	}
	return checked, nil
}

func fit(p player.Player, given, accepted player.Parameter) (player.Parameter, error) {
	if given.Step == 0 {
		if given.Value < accepted.Min || given.Value > accepted.Max {
			return given, fmt.Errorf("the value is %v, but the player accepts only %v to %v", given.Value, accepted.Min, accepted.Max)
		}
		accepted.Value = given.Value
		given = suggest(p, accepted)
	}
	given.Name, given.Whole = accepted.Name, given.Whole || accepted.Whole
	if given.Whole {
		given.Min, given.Max, given.Value = math.Ceil(given.Min), math.Floor(given.Max), math.Round(given.Value)
	}
	switch {
	case given.Min < accepted.Min || given.Max > accepted.Max:
		return given, fmt.Errorf("the range is %v to %v, but the player accepts only %v to %v", given.Min, given.Max, accepted.Min, accepted.Max)
	case !(given.Min < given.Max && given.Min <= given.Value && given.Value <= given.Max):
		return given, fmt.Errorf("the range, %v to %v, must hold the value and another that the player can take", given.Min, given.Max)
	case !(given.Step > 0 && given.Rate > 0 && given.Max-given.Min < given.Step*mostSteps):
		return given, errors.New("the step is too small for the range, or the rate is not positive")
	}
	return given, nil
}

// mostSteps keeps a posterior's arithmetic finite.
const mostSteps = 1e9
