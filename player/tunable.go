package player

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/farsight/farsight/uci"
)

// Parameter is a number of a player that can be tuned: one of Farsight's search, one
// of its weights, a factor on a group of them, or an engine's option.
type Parameter struct {
	Name string
	// Whole says that the player takes whole numbers only. A tuner's Value may lie between two.
	Whole bool
	Value float64
	// Min, Max, Step and Rate are for a tuner, and zero if a file gave the value alone. Step is how
	// far to probe, and Rate how far to follow a result; OpenBench calls them c_end and r_end.
	Min, Max, Step, Rate float64
	// Held says that a tuner is to leave the value alone, as a file does by a step or a rate of 0, or by a range of one value.
	Held bool
	// Place is the file and line that gave it, if any.
	Place string `json:"-"`
}

// UsualRate is the r_end that OpenBench advises.
const UsualRate = 0.002

var parameterColumns = []string{"name", "type", "value", "min", "max", "c_end", "r_end"}

// Text returns the value as the player is given it.
func (p Parameter) Text() string {
	if p.Whole {
		return formatNumber(math.Round(p.Value))
	}
	return formatNumber(p.Value)
}

// String returns the parameter's line, as OpenBench and [ReadParameters] read it.
func (p Parameter) String() string {
	name, kind := p.Name, "float"
	if strings.ContainsAny(name, ",;\"#") {
		name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	if p.Step == 0 && !p.Held {
		return name + ", " + p.Text()
	}
	if p.Whole {
		kind = "int"
	}
	return strings.Join([]string{name, kind, p.Text(), formatNumber(p.Min), formatNumber(p.Max), formatNumber(p.Step), formatNumber(p.Rate)}, ", ")
}

// formatNumber writes at most nine digits, and never an exponent or a negative zero, which engines misread.
func formatNumber(n float64) string {
	if n != math.Trunc(n) {
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 9, 64), 64)
	}
	return strconv.FormatFloat(n+0, 'f', -1, 64)
}

// Key returns the name in a form that is the same however it is cased and spaced.
func (p Parameter) Key() string { return strings.ToLower(strings.Join(strings.Fields(p.Name), " ")) }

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
	for _, a := range adjusted.base.Adjustables(adjusted.values) {
		add(a.Name, a.Value, a.Min, a.Max, 0)
	}
	return all, nil
}

func (p Player) engineTunables(ctx context.Context) (all []Parameter, err error) {
	engine, err := uci.Start(ctx, p.engineConfig())
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	for _, number := range engine.Numbers() {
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
