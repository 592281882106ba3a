package uci

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/eval"
)

// tunableOption, if true when [Serve] starts, has the search's parameters, tempo and the factors on the weights announced too.
// They can be set either way, but a GUI shows every option that it is told of, and a
// tournament runner sets no other.
const tunableOption = "Tunable"

// parameterDeclarations lists the search's parameters, with the present values as their defaults.
func (s *settings) parameterDeclarations() (all declarations) {
	for row, value := range s.engine.Parameters.All() {
		all = append(all, declaration{name: row.Name, kind: "spin", fallback: strconv.Itoa(value), low: strconv.Itoa(row.Min), high: strconv.Itoa(row.Max)})
	}
	return all
}

// weightDeclarations lists the factors and the halves of the weights, with the present values as their
// defaults. Unless all are wanted, tempo is the only weight: a fit sets the others better than play does.
func (s *settings) weightDeclarations(all bool) (list declarations) {
	for _, a := range cmp.Or(s.unadjusted, s.engine.Weights).Adjustables(s.adjustments) {
		if all || a.IsFactor() || strings.HasPrefix(a.Name, "tempo.") {
			list = append(list, declaration{name: a.Name, kind: "spin", fallback: strconv.Itoa(a.Value), low: strconv.Itoa(a.Min), high: strconv.Itoa(a.Max)})
		}
	}
	return list
}

// setWeights gives the engine weights, with the adjustments that have been set before or after them.
func (s *settings) setWeights(weights *eval.Weights) {
	s.engine.Weights, s.unadjusted = weights, nil
	if len(s.adjustments) > 0 {
		s.engine.Weights, s.unadjusted = weights.Adjusted(s.adjustments), weights
	}
}

func (s *settings) adjust(name string, value int) {
	adjustments := eval.Adjustments{}
	maps.Copy(adjustments, s.adjustments)
	adjustments[name] = value
	s.adjustments = adjustments
	s.setWeights(cmp.Or(s.unadjusted, s.engine.Weights))
}

// announced lists the options that "uci" is answered with.
func (s *settings) announced() declarations {
	if s.tunable {
		return slices.Concat(s.declarations(), s.parameterDeclarations(), s.weightDeclarations(false))
	}
	return s.declarations()
}

// setHidden sets an option that is not usually announced, and reports whether it is one.
func (s *settings) setHidden(option Option) (isHidden bool, err error) {
	hidden := append(s.parameterDeclarations(), declaration{name: tunableOption, kind: "check"})
	_, _, isWeight := eval.AdjustmentRange(strings.ToLower(option.Name))
	if isWeight {
		hidden = s.weightDeclarations(true)
	}
	for _, d := range hidden {
		if !strings.EqualFold(d.name, option.Name) {
			continue
		}
		value, err := d.accept(option.Value)
		if err != nil {
			return true, err
		}
		if d.name == tunableOption {
			s.tunable = value == "true"
			return true, nil
		}
		number, _ := strconv.Atoi(value) // accept has checked it
		if isWeight {
			s.adjust(d.name, number)
			return true, nil
		}
		return true, s.engine.Parameters.Set(d.name, number)
	}
	return false, nil
}
