package spsa

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/numbers"
)

// Source has a run tune constants in an engine's source, in place of its options. The
// [Config]'s Player is then the engine that a build makes, and Only names the constants.
type Source struct {
	// Folder is the engine's, and the current one if empty. It is built in copies.
	Folder string
	// Patch names the files with the constants, as FILE or FILE:FROM-TO.
	Patch []string
	Build player.BuildCommand
	// Omit lists files that the copies do without, such as the database.
	Omit []string
	// DryRun leaves the files as they are, even if a gain is proved.
	DryRun bool
}

// constants are the numbers of a source that a run tunes.
type constants struct {
	set    *numbers.Set
	places []int // of each parameter among the set's numbers
	scales []scale
	digest string // of the source
}

// findConstants returns the constants that Only names, or else the parameters do, with a
// parameter for each. The source gives the value; a given parameter only the range and the step.
func (c *Config) findConstants() (*constants, []player.Parameter, error) {
	sources, err := numbers.Load(c.Source.Folder, c.Source.Patch)
	if err != nil {
		return nil, nil, err
	}
	found, digest := new(constants), sha256.New()
	for _, s := range sources {
		fmt.Fprintf(digest, "%q %x\n", s.Path, sha256.Sum256(s.Text))
	}
	found.digest = fmt.Sprintf("%.8x", digest.Sum(nil))
	if found.set, err = numbers.Find(sources); err != nil {
		return nil, nil, err
	}
	given, places, err := c.givenConstants(found.set)
	if err != nil {
		return nil, nil, err
	}
	var parameters []player.Parameter
	for _, place := range places {
		n, line := found.set.Numbers[place], given[place]
		p, s := draftConstant(n)
		if line.Held {
			continue
		}
		if line.Step > 0 {
			p.Min, p.Max, p.Step, p.Rate, s = n.Round(line.Min), n.Round(line.Max), line.Step, line.Rate, scale{}
			if p.Value < p.Min || p.Value > p.Max || p.Min == p.Max || p.Max-p.Min >= p.Step*mostSteps {
				return nil, nil, line.Explain(fmt.Errorf("the range, %v to %v, must hold the source's value, %v, and suit the step", p.Min, p.Max, p.Value))
			}
		}
		found.places, found.scales, parameters = append(found.places, place), append(found.scales, s), append(parameters, p)
	}
	if len(parameters) == 0 {
		return nil, nil, errors.New("there is nothing to tune, as a c_end or r_end of 0, or a range of one value, holds a parameter")
	}
	return found, parameters, checkMemory(len(parameters))
}

// givenConstants returns the given parameters by their places in a set, and the places to tune.
func (c *Config) givenConstants(set *numbers.Set) (given map[int]player.Parameter, places []int, err error) {
	lines := c.Parameters
	if len(lines) == 0 && c.ParametersFile != "" {
		if lines, err = player.ReadParameters(c.ParametersFile); err != nil {
			return nil, nil, err
		}
		c.given = lines
	}
	given = map[int]player.Parameter{}
	for _, line := range lines {
		covered, err := set.Constants([]string{line.Name})
		if err != nil {
			return nil, nil, line.Explain(err)
		}
		if exact := slices.IndexFunc(covered, func(i int) bool { return set.Numbers[i].Name == line.Name }); exact >= 0 {
			covered = covered[exact : exact+1]
		}
		if _, isGiven := given[covered[0]]; isGiven || len(covered) > 1 {
			return nil, nil, line.Explain(errors.New("a line must name one number, and no other line that one; --draft gives the names"))
		}
		given[covered[0]], places = line, append(places, covered[0])
	}
	if len(c.Only) > 0 {
		places, err = set.Constants(c.Only)
	}
	return given, places, err
}

// Draft returns a line for each constant that one of the names covers, or without names for all.
func (s Source) Draft(names ...string) ([]player.Parameter, error) {
	if len(names) == 0 {
		names = []string{"*"}
	}
	_, parameters, err := (&Config{Source: &s, Only: names}).findConstants()
	return parameters, err
}

var (
	marginName = regexp.MustCompile(`(?i)margin|delta|window|aspiration|razor|futil|rfp`)
	countName  = regexp.MustCompile(`(?i)depth|ply|count|moves|reduc|mul|div|scale`)
)

// draftConstant gives a number its range, since a source declares none. A small whole number
// is a depth or a count, and moves by one at a time. Any other may be several times too
// large or too small, so it moves by factors.
func draftConstant(n numbers.Number) (player.Parameter, scale) {
	const (
		largestCount, countReach = 9, 4
		factorReach, stepShare   = 10, 0.4
		// A margin near zero has no size of its own to go by, so it takes that of centipawns.
		marginOffset, marginReach = 25, 600
	)
	p := player.Parameter{Name: n.Name, Whole: n.Decimals == 0, Value: n.Value, Rate: player.UsualRate, Place: fmt.Sprintf("%s:%d", n.File, n.Line)}
	size, s := math.Abs(n.Value), scale{sign: 1}
	if n.Value < 0 {
		s.sign = -1
	}
	least, most := max(size/factorReach, n.Step()), size*factorReach
	switch {
	case p.Whole && n.Use&numbers.Divisor == 0 && marginName.MatchString(n.Name) && !countName.MatchString(n.Name):
		s.offset, least, most = marginOffset, 0, max(most, marginReach)
	case p.Whole && size <= largestCount:
		least, most, p.Step = min(size, 1), 2*size+countReach, 1 // a depth or a divisor of 0 is seldom sound
	case size == 0:
		least, most, p.Step = -1, 1, 0.1
	}
	p.Min, p.Max = n.Round(min(s.sign*least, s.sign*most)), n.Round(max(s.sign*least, s.sign*most))
	if p.Step > 0 {
		return p, scale{}
	}
	p.Step = n.Round(max(stepShare*(size+s.offset), n.Step()))
	return p, s
}

// values returns all numbers of the source, with those of the parameters changed.
func (c *constants) values(parameters []player.Parameter) []float64 {
	values := c.set.Values()
	for i, p := range parameters {
		values[c.places[i]] = c.round(i, p.Value)
	}
	return values
}

// round returns the nearest value that the source can hold for a parameter.
func (c *constants) round(parameter int, value float64) float64 {
	return c.set.Numbers[c.places[parameter]].Round(value)
}

// A scale leads from a parameter's values to those that a tuner works on, and back.
// It is the logarithm of their size plus an offset. The zero scale changes nothing.
type scale struct{ sign, offset float64 }

func (s scale) to(value float64) float64 {
	if s.sign == 0 {
		return value
	}
	return s.sign * math.Log(s.sign*value+s.offset)
}

func (s scale) from(scaled float64) float64 {
	if s.sign == 0 {
		return scaled
	}
	return s.sign * (math.Exp(s.sign*scaled) - s.offset)
}

func (s scale) apply(p player.Parameter) player.Parameter {
	if s.sign != 0 {
		p.Step /= s.sign*p.Value + s.offset
		p.Value, p.Min, p.Max, p.Whole = s.to(p.Value), s.to(p.Min), s.to(p.Max), false
	}
	return p
}
