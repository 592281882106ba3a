package uci

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Option is a setting for an engine. Names may hold spaces, and their case does
// not matter. A button takes no value.
type Option struct{ Name, Value string }

func (o Option) command() string {
	if o.Value == "" {
		return "setoption name " + o.Name
	}
	return "setoption name " + o.Name + " value " + o.Value
}

// declaration is an option as an engine announces it.
type declaration struct {
	name, kind, fallback string
	low, high            string // of a spin
	choices              []string
}

// parseDeclaration reads the words after "option".
func parseDeclaration(words []string) (d declaration, ok bool) {
	kindAt := slices.Index(words, "type")
	if kindAt < 2 || kindAt == len(words)-1 || words[0] != "name" {
		return d, false
	}
	d.name, d.kind = strings.Join(words[1:kindAt], " "), words[kindAt+1]
	isKeyword := func(word string) bool {
		if d.kind == "combo" { // its choices may be called min or max
			return word == "default" || word == "var"
		}
		return word == "default" || word == "min" || word == "max"
	}
	for rest := words[kindAt+2:]; len(rest) > 0; {
		end := len(rest)
		from := 1
		if d.kind == "combo" && (rest[0] == "var" || end > 1 && rest[1] != "var") { // a choice may be called "default"
			from = min(2, end)
		}
		if i := slices.IndexFunc(rest[from:], isKeyword); i >= 0 {
			end = from + i
		}
		value := strings.Join(rest[1:end], " ")
		switch rest[0] {
		case "default":
			d.fallback = value
		case "min":
			d.low = value
		case "max":
			d.high = value
		case "var":
			d.choices = append(d.choices, value)
		}
		rest = rest[end:]
	}
	return d, true
}

// String returns the line that announces the option.
func (d declaration) String() string {
	line := fmt.Sprintf("option name %s type %s", d.name, d.kind)
	if d.kind != "button" {
		line += " default " + d.fallback
	}
	if d.kind == "spin" {
		line += fmt.Sprintf(" min %s max %s", d.low, d.high)
	}
	return line
}

// accept returns the value as the engine spells it. Engines drop a bad value in
// silence, so it has to be caught here.
func (d declaration) accept(value string) (string, error) {
	if strings.ContainsAny(value, "\r\n") {
		return "", fmt.Errorf("option %s: the value %q holds a line break", d.name, value)
	}
	choices := d.choices
	switch d.kind {
	case "spin":
		return value, d.checkRange(value)
	case "check":
		choices = []string{"true", "false"}
	}
	for _, choice := range choices {
		if strings.EqualFold(choice, value) {
			return choice, nil
		}
	}
	if len(choices) > 0 {
		return "", fmt.Errorf("option %s is %q, want one of %s", d.name, value, strings.Join(choices, ", "))
	}
	return value, nil
}

func (d declaration) checkRange(value string) error {
	n, err := strconv.ParseInt(value, 10, 64)
	low, noLow := strconv.ParseInt(d.low, 10, 64)
	high, noHigh := strconv.ParseInt(d.high, 10, 64)
	if err != nil || noLow == nil && n < low || noHigh == nil && n > high {
		return fmt.Errorf("option %s is %q, want a whole number from %s to %s", d.name, value, d.low, d.high)
	}
	return nil
}

// declarations are all the options of one engine.
type declarations []declaration

// find returns the index of an option, or -1.
func (all declarations) find(name string) int {
	name = strings.Join(strings.Fields(name), " ")
	return slices.IndexFunc(all, func(d declaration) bool { return strings.EqualFold(d.name, name) })
}

// resolve checks a setting and returns it as the engine spells it.
func (all declarations) resolve(o Option) (Option, error) {
	if i := all.find(o.Name); i >= 0 {
		value, err := all[i].accept(o.Value)
		return Option{all[i].name, value}, err
	}
	var names []string
	for _, d := range all {
		names = append(names, d.name)
	}
	if len(names) == 0 {
		names = []string{"none"}
	}
	return o, fmt.Errorf("no option is called %q; the engine has: %s", o.Name, strings.Join(names, ", "))
}
