package uci

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/search"
)

const (
	defaultHashMB   = 16
	defaultOverhead = 10 * time.Millisecond
	maxOverheadMS   = 5000
	maxThreads      = 1024
	maxLines        = 256
	defaultWeights  = "default"
)

// settings holds the options. Each search takes a copy, so that they can be set
// at any time.
type settings struct {
	engine  search.Options
	weights string // the name or path of engine.Weights
	// unadjusted is what that name gave, if there are adjustments. Their map is never changed, as copies share it.
	unadjusted  *eval.Weights
	adjustments eval.Adjustments
	// The weights that the session began with may have a name that is no file, such as a stored id.
	firstName    string
	firstWeights *eval.Weights

	lines    int
	showWDL  bool
	strength strength
	overhead time.Duration
	chess960 notation
	resets   int // how often the engine has been told to forget
	tunable  bool
}

func defaultSettings() settings {
	return settings{
		engine:  search.Options{Weights: eval.Default(), HashMB: defaultHashMB, Threads: 1},
		weights: defaultWeights, lines: 1, overhead: defaultOverhead, strength: defaultStrength(),
	}
}

// declarations lists the options, with the present values as their defaults.
func (s *settings) declarations() declarations {
	spin := func(name string, value, low, high int) declaration {
		return declaration{name: name, kind: "spin", fallback: strconv.Itoa(value), low: strconv.Itoa(low), high: strconv.Itoa(high)}
	}
	return append(declarations{
		spin("Hash", s.engine.HashMB, 1, sysmem.MaxTableMB()),
		spin("Threads", s.engine.Threads, 1, maxThreads),
		spin("MultiPV", s.lines, 1, maxLines),
		{name: "Weights", kind: "string", fallback: s.weights},
		spin("Move Overhead", int(s.overhead.Milliseconds()), 0, maxOverheadMS),
		{name: "Ponder", kind: "check", fallback: "false"}, // it only tells a GUI that "go ponder" works
		{name: "Clear Hash", kind: "button"},
		{name: chess960Option, kind: "check", fallback: strconv.FormatBool(bool(s.chess960))},
		{name: wdlOption, kind: "check", fallback: strconv.FormatBool(s.showWDL)},
	}, s.strength.declarations()...)
}

var setOptionPattern = regexp.MustCompile(`(?i)^name\s+(.+?)(?:\s+value(?:\s+(.*))?)?$`)

// setFromCommand reads the text after "setoption".
func (s *settings) setFromCommand(text string) error {
	parts := setOptionPattern.FindStringSubmatch(text)
	if parts == nil {
		return errors.New(`setoption: want "name NAME value VALUE"`)
	}
	return s.set(Option{parts[1], parts[2]})
}

func (s *settings) set(option Option) error {
	if isHidden, err := s.setHidden(option); isHidden {
		return err
	}
	option, err := s.declarations().resolve(option)
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(option.Value) // resolve has checked those that are numbers
	switch option.Name {
	case "Hash":
		return s.resize(number, s.engine.Threads)
	case "Threads":
		return s.resize(s.engine.HashMB, number)
	case "MultiPV":
		s.lines = number
	case wdlOption:
		s.showWDL = option.Value == "true"
	case limitOption:
		s.strength.limited = option.Value == "true"
	case eloOption:
		s.strength.elo = number
	case "Move Overhead":
		s.overhead = time.Duration(number) * time.Millisecond
	case "Clear Hash":
		s.resets++
	case chess960Option:
		s.chess960 = option.Value == "true"
	case "Weights":
		return s.loadWeights(option.Value)
	}
	return nil
}

// resize keeps the old sizes if the new ones do not fit in memory.
func (s *settings) resize(hashMB, threads int) error {
	resized := s.engine
	resized.HashMB, resized.Threads = hashMB, threads
	if resized.Memory() > max(s.engine.Memory(), sysmem.Total()) {
		return fmt.Errorf("there is not enough memory for Hash %d and Threads %d: that takes %d MiB, and %d MiB can be used",
			hashMB, threads, resized.Memory()>>20, sysmem.Total()>>20)
	}
	s.engine = resized
	return nil
}

func (s *settings) loadWeights(name string) error {
	if last := len(name) - 1; last > 0 && name[0] == '"' && name[last] == '"' { // as Windows copies a path
		name = name[1:last]
	}
	if name == "" || name == "<empty>" {
		name = defaultWeights
	}
	weights, err := eval.Load(name)
	if err != nil && name == s.firstName {
		weights = s.firstWeights
	} else if err != nil {
		return fmt.Errorf("option Weights: %w", err)
	}
	s.weights = name
	s.setWeights(weights)
	return nil
}

// engineCache keeps an engine, with all that it has learned, until the settings
// call for another.
type engineCache struct {
	engine  *search.Engine
	options search.Options
	resets  int
	used    bool // since it was made or reset
	mapped  bool // the system has supplied the table's memory, which it does on first touch
}

// use returns the engine for a search.
func (c *engineCache) use(s settings) *search.Engine {
	c.update(s)
	c.used = true
	return c.engine
}

// prepare does all that would otherwise delay the next search.
func (c *engineCache) prepare(s settings) {
	c.update(s)
	if !c.mapped && !c.used {
		c.reset()
	}
}

func (c *engineCache) update(s settings) {
	s.engine = s.strength.engine(s.engine)
	if c.engine == nil || c.options != s.engine {
		*c = engineCache{} // so that the old table can be freed for the new
		c.engine = search.New(s.engine)
	} else if c.resets != s.resets && c.used {
		c.reset()
	}
	c.options, c.resets = s.engine, s.resets
}

func (c *engineCache) reset() {
	c.engine.Reset()
	c.used, c.mapped = false, true
}
