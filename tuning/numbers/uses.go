package numbers

import (
	"cmp"
	"math"
)

// variable is a name. Only a local one has a file and a function.
type variable struct{ name, file, function string }

// reference is a place where a variable is read.
type reference struct {
	use    Use
	reason Reason
	into   variable // what the result is assigned to, if anything
	// direct is false if only a member of the variable is read.
	direct bool
}

// uses holds what all the files do with each variable.
type uses struct {
	references map[variable][]reference
	changed    map[variable]bool // by an operator such as +=
	members    map[variable]bool // of an enum
	verdicts   map[variable]verdict
}

type verdict struct {
	use Use
	// once is the reason of a use that no weight has, and always one if all uses have one.
	once, always Reason
}

func newUses() *uses {
	return &uses{map[variable][]reference{}, map[variable]bool{}, map[variable]bool{}, map[variable]verdict{}}
}

// leastEnumWeight is above the pieces, squares and flags that enums mostly list.
const leastEnumWeight = 65

// judge adds to a number what the uses of its variable show.
func (u *uses) judge(s *site) {
	if s.variable.name == "" {
		return
	}
	v := u.verdict(s.variable)
	if s.Use == 0 {
		s.Use = v.use
		if v.use&Divisor != 0 && s.Value > 0 && s.Table == "" {
			s.Min = max(s.Min, s.Step())
		}
	}
	reason := cmp.Or(v.once, v.always)
	switch {
	case u.members[s.variable] && (math.Abs(s.Value) < leastEnumWeight || reason != ""):
		reason = Enum
	case u.changed[s.variable] && s.blank && s.starts:
		reason = Counter
	}
	s.Structure = cmp.Or(s.Structure, reason)
}

// verdict sums up the uses of a variable, and of those that it is assigned to.
// One use as a size, an index, a shift, a case label or a loop's bound makes it
// structure. Being compared or masked here and there does not: any score is.
func (u *uses) verdict(v variable) verdict {
	result, known := u.verdicts[v]
	if known {
		return result
	}
	u.verdicts[v] = verdict{} // for a variable that feeds itself through others
	free := false
	for _, r := range u.references[v] {
		if r.reason == Incidental || r.reason == Directive || r.reason == "" && r.into == v {
			continue
		}
		use, reason := r.use, r.reason
		if reason == "" && r.into.name != "" {
			next := u.verdict(r.into)
			use, reason = cmp.Or(use, next.use), next.always
		}
		if r.direct && r.reason != Threshold && r.reason != Mask {
			result.once = cmp.Or(result.once, r.reason)
		}
		result.use |= use
		result.always, free = cmp.Or(result.always, reason), free || reason == ""
	}
	if free {
		result.always = ""
	}
	u.verdicts[v] = result
	return result
}
