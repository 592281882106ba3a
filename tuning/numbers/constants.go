package numbers

import (
	"fmt"
	"slices"
)

// Constants returns the places of the numbers that names cover, as for [Set.Select]. It is
// for the constants of a search, so it takes thresholds too: a margin is only ever compared.
func (s *Set) Constants(names []string) (places []int, err error) {
	for _, name := range names {
		covered, err := s.covered(name)
		if err != nil {
			return nil, err
		}
		first := s.Numbers[covered[0]]
		covered = slices.DeleteFunc(covered, func(i int) bool { return s.Numbers[i].Structure != "" && s.Numbers[i].Structure != Threshold })
		if len(covered) == 0 {
			return nil, fmt.Errorf("%s:%d: %q is structure (%s), which is never changed", first.File, first.Line, name, first.Structure)
		}
		places = append(places, covered...)
	}
	slices.Sort(places)
	return slices.Compact(places), nil
}
