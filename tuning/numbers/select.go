package numbers

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Select says of each number whether it may be tuned: it is not structure, one
// of the names in only covers it (if there are any), and none in freeze does.
//
// A name covers the number of that name and all that it holds: a table, a row
// ("passed[0]"), a pair, a struct or a function. A number set as "e.Tempo" is
// also "Tempo". In a name, * stands for any text and ? for any character. A
// name that covers nothing is an error, and so is one in only that covers
// nothing but structure.
func (s *Set) Select(only, freeze []string) ([]bool, error) {
	chosen := make([]bool, len(s.Numbers))
	for i, n := range s.Numbers {
		chosen[i] = len(only) == 0 && n.Structure == ""
	}
	for _, name := range only {
		covered, err := s.covered(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(covered, func(i int) bool { return s.Numbers[i].Structure == "" }) {
			n := s.Numbers[covered[0]]
			return nil, fmt.Errorf("%s:%d: %q is no weight but structure (%s), which is never changed", n.File, n.Line, name, n.Structure)
		}
		for _, i := range covered {
			chosen[i] = s.Numbers[i].Structure == ""
		}
	}
	for _, name := range freeze {
		covered, err := s.covered(name)
		if err != nil {
			return nil, err
		}
		for _, i := range covered {
			chosen[i] = false
		}
	}
	return chosen, nil
}

func (s *Set) covered(name string) (places []int, err error) {
	name = strings.TrimSpace(name)
	glob := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(name))
	pattern, err := regexp.Compile(`(^|: |^\w+(\.|->|::))` + glob + `($|[\[.#:]| \(| if )`)
	if err != nil {
		return nil, fmt.Errorf("%.80q is no name", name)
	}
	// A whole name means that number alone, though others begin with it.
	if i := slices.IndexFunc(s.Numbers, func(n Number) bool { return n.Name == name }); i >= 0 && strings.Contains(name, ": ") {
		return []int{i}, nil
	}
	for i, n := range s.Numbers {
		if name != "" && (n.Function == name || n.Table == name || pattern.MatchString(n.Name)) {
			places = append(places, i)
		}
	}
	if places == nil {
		return nil, fmt.Errorf("no number, table or function is named %.80q%s", name, s.alike(name))
	}
	return places, nil
}

// alike suggests the names that share the longest beginning with one that is unknown.
func (s *Set) alike(name string) string {
	const shortest, shown = 3, 4
	name = strings.ToLower(name[:min(len(name), 80)])
	for length := len(name); length >= shortest; length-- {
		var found []string
		for _, n := range s.Numbers {
			whole := n.Name
			if n.Table != "" {
				whole = n.Table
			}
			if len(found) < shown && n.Structure == "" && strings.Contains(strings.ToLower(whole), name[:length]) && !slices.Contains(found, whole) {
				found = append(found, whole)
			}
		}
		if found != nil {
			return "; the nearest are " + strings.Join(found, ", ")
		}
	}
	return ""
}
