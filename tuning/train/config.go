package train

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

// Config describes a run. Only DB is needed; the rest have the defaults of `farsight train`.
type Config struct {
	DB *store.DB
	// Start is the first weights, and what fits are pulled toward: eval.Material() if nil.
	// StartName is how the database and the results call them.
	Start     *eval.Weights
	StartName string
	// The run ends at the first of these that is not zero, or after 3 minutes if both are.
	Time        time.Duration
	Generations int
	// Games is the size of a generation. If it is zero, they grow.
	Games int
	// Nodes is the soft limit of a move. If zero, it is 250, or 120 in a run of up to ten minutes from untrained weights.
	Nodes int
	// Window is the most games that a fit reads: 100,000 if zero.
	Window int
	// Method is "texel" or, if empty, "horizon".
	Method dataset.Method
	// Blend is the WDL lambda: the score's share of a label. Nil takes what suits the method.
	Blend *float64
	// Book is where the openings come from. If it is nil, they are random.
	Book *openings.Book
	// Seed decides the games. If it is nil, an unfinished run keeps its own, and a new one gets a fresh one.
	Seed *uint64
	// Threads is all cores if zero. Workers, if set, play the games of self-play.
	Threads int
	Workers selfplay.Workers

	// Out, if set, is the file for the final weights. Until that is written, the run can be resumed.
	Out string
	// OutIsDefault says that the user did not choose that name. A file there is then replaced only
	// if it is an earlier result that DB holds, and else the weights get a numbered name beside it.
	OutIsDefault bool
}

// The defaults of a [Config].
const (
	DefaultTime   = 3 * time.Minute
	DefaultNodes  = 250
	DefaultWindow = 100_000
)

// A short run lacks games more than it lacks good ones.
const shortRun, shortRunNodes = 10 * time.Minute, 120

// complete fills in the defaults, and refuses what cannot work.
func (c *Config) complete() error {
	if c.DB == nil || c.Time < 0 || min(c.Generations, c.Games, c.Nodes, c.Window) < 0 {
		return errors.New("training needs a database, and no negative setting")
	}
	if c.Start == nil {
		c.Start = eval.Material()
	}
	c.StartName = cmp.Or(c.StartName, c.Start.Provenance.Source, c.Start.Hash())
	if c.Time == 0 && c.Generations == 0 {
		c.Time = DefaultTime
	}
	if c.Nodes == 0 && c.Time > 0 && c.Time <= shortRun && !c.isTrained() {
		c.Nodes = shortRunNodes
	}
	c.Nodes, c.Window = cmp.Or(c.Nodes, DefaultNodes), cmp.Or(c.Window, DefaultWindow)
	if err := c.Method.Set(string(cmp.Or(c.Method, dataset.Horizon))); err != nil {
		return fmt.Errorf("the method is %q, %w", c.Method, err)
	}
	c.Blend = cmp.Or(c.Blend, new(c.Method.Blend()))
	return tuning.Options{Blend: *c.Blend}.Check()
}

// isTrained reports whether the starting weights have more to lose than piece values.
func (c *Config) isTrained() bool { return dataset.Evidence(c.Start) > 0 }

// settings are what the database keeps of a [Config], and what makes two runs the same.
type settings struct {
	From        string        `json:"from"` // the hash of the starting weights
	Time        time.Duration `json:"time_ns"`
	Generations int           `json:"generations"`
	Games       int           `json:"games"`
	selfplay.TrainingSettings
	Window   int            `json:"window"`
	Method   dataset.Method `json:"method"`
	Blend    float64        `json:"blend"`
	Openings string         `json:"openings,omitempty"` // the hash of the book
	// Polish is found only in stored runs.
	Polish time.Duration `json:"polish_ns,omitempty"`
}

func (c *Config) settings() settings {
	s := settings{
		From: c.Start.Hash(), Time: c.Time, Generations: c.Generations, Games: c.Games,
		TrainingSettings: selfplay.TrainingSettings{Nodes: c.Nodes}, Window: c.Window, Method: c.Method, Blend: *c.Blend,
	}
	if c.Book != nil {
		s.Openings = c.Book.Hash()
	}
	return s
}

// removedFlag returns the flag that a stored run used and that no longer exists, or "".
func (s settings) removedFlag() string {
	switch {
	case s.Method == dataset.Ranking:
		return "--method ranking"
	case s.Polish > 0:
		return "--polish"
	}
	return ""
}
