package player

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/uci"
)

// Tunables lists every number of the player that can be set, at its present value. Min and Max
// are the bounds of what it accepts, which may be infinite. Step is zero unless the player
// knows one, as Farsight does for its search. An engine is started for the list.
func (p Player) Tunables(ctx context.Context) ([]Parameter, error) {
	if p.IsUCI() {
		return p.engineTunables(ctx)
	}
	var all []Parameter
	add := func(name string, value, least, most, step int) {
		all = append(all, Parameter{Name: name, Whole: true, Value: float64(value), Min: float64(least), Max: float64(most), Step: float64(step)})
	}
	if p.Algo == "" {
		for row, value := range p.Parameters.All() {
			add(row.Name, value, row.Min, row.Max, row.Step)
		}
	}
	adjusted := p.current()
	if adjusted.base == nil {
		return nil, errors.New("the player has neither weights nor a command")
	}
	for _, name := range factorNames() {
		add(name, adjusted.factor(strings.TrimPrefix(name, factorPrefix)), leastFactor, topFactor, 0)
	}
	if slices.ContainsFunc(adjusted.base.Terms()[len(eval.Terms()):], func(t eval.Term) bool { return factorGroup(t) == formulaGroups }) {
		add(factorPrefix+formulaGroups, adjusted.factor(formulaGroups), leastFactor, topFactor, 0)
	}
	for _, half := range weightHalves() {
		value, isSet := adjusted.values[half.name]
		if !isSet {
			value = *half.in(adjusted.base)
		}
		add(half.name, value, -eval.MaxWeight, eval.MaxWeight, 0)
	}
	return all, nil
}

func (p Player) engineTunables(ctx context.Context) (all []Parameter, err error) {
	searcher, err := p.startEngine(ctx)
	if err != nil {
		return nil, err
	}
	defer Close(searcher)
	for _, number := range searcher.(*uci.Client).Numbers() {
		parameter := Parameter{Name: number.Name, Whole: number.Whole, Value: number.Default, Min: number.Min, Max: number.Max}
		for _, option := range p.Engine.Options {
			if value, err := strconv.ParseFloat(option.Value, 64); err == nil && strings.EqualFold(option.Name, number.Name) {
				parameter.Value = value
			}
		}
		all = append(all, parameter)
	}
	return all, nil
}
