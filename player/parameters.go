package player

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// paramsKey is the setting that names a file of parameters.
const paramsKey = "params"

// With returns the player with those parameters at their values. An engine checks its
// own only when it starts.
func (p Player) With(parameters ...Parameter) (Player, error) {
	changes := eval.Adjustments{} // applied together, as there may be thousands
	for _, parameter := range parameters {
		if err := p.setParameter(parameter, changes); err != nil {
			return p, parameter.Explain(err)
		}
	}
	p.adjust(changes)
	return p, nil
}

// Explain puts the parameter's place and name before an error.
func (p Parameter) Explain(err error) error {
	if p.Place == "" {
		return fmt.Errorf("%.60s: %w", p.Name, err)
	}
	return fmt.Errorf("%s: %.60s: %w", p.Place, p.Name, err)
}

func (p *Player) readParameters(path string) error {
	parameters, err := ReadParameters(path)
	if err == nil {
		*p, err = p.With(parameters...)
	}
	p.files = append(slices.Clip(p.files), path)
	return err
}

// ParameterFiles lists the files that the player's "params" settings have read.
func (p Player) ParameterFiles() []string { return slices.Clone(p.files) }

var errNoParameter = errors.New("it is no parameter of the search, weight or factor")

// setParameter sets an option or a parameter of the search, and adds a weight or a factor to the changes.
func (p *Player) setParameter(parameter Parameter, changes eval.Adjustments) error {
	if p.IsUCI() {
		others := slices.DeleteFunc(slices.Clone(p.Engine.Options), func(o uci.Option) bool { return strings.EqualFold(o.Name, parameter.Name) })
		p.Engine.Options = append(others, uci.Option{Name: parameter.Name, Value: parameter.Text()})
		return nil
	}
	name, value := strings.ToLower(parameter.Name), int(math.Round(parameter.Value))
	if isSearchParameter(name) {
		return p.Parameters.Set(name, value)
	}
	least, most, ok := eval.AdjustmentRange(name)
	if !ok {
		return errNoParameter
	}
	if value < least || value > most {
		return fmt.Errorf("got %d, want a whole number from %d to %d", value, least, most)
	}
	changes[name] = value
	return nil
}

func isSearchParameter(name string) bool {
	return slices.ContainsFunc(search.ParameterTable(), func(row search.Parameter) bool { return row.Name == name })
}

// isParameterKey tells the name of a parameter from that of a technique, even if it is misspelt.
func isParameterKey(key string) bool { return strings.ContainsAny(key, "_.") }

func (p *Player) setParameterText(name, text string) error {
	value, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return fmt.Errorf("got %q, want a whole number", text)
	}
	changes := eval.Adjustments{}
	err = p.setParameter(Parameter{Name: name, Value: float64(value)}, changes)
	p.adjust(changes)
	return err
}

// parameterFields gives the settings of the search's parameters that are not at their defaults.
func (p Player) parameterFields() (fields []string) {
	for row, value := range p.Parameters.All() {
		if value != row.Default {
			fields = append(fields, fmt.Sprintf("%s=%d", row.Name, value))
		}
	}
	return fields
}
