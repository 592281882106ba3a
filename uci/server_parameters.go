package uci

import (
	"strconv"
	"strings"
)

// tunableOption, if true when [Serve] starts, has the search's parameters announced too.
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

// announced lists the options that "uci" is answered with.
func (s *settings) announced() declarations {
	if s.tunable {
		return append(s.declarations(), s.parameterDeclarations()...)
	}
	return s.declarations()
}

// setHidden sets an option that is not usually announced, and reports whether it is one.
func (s *settings) setHidden(option Option) (isHidden bool, err error) {
	for _, d := range append(s.parameterDeclarations(), declaration{name: tunableOption, kind: "check"}) {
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
		return true, s.engine.Parameters.Set(d.name, number)
	}
	return false, nil
}
