package uci

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/search"
)

// ErrIgnoresLimit refuses a search under a limit that the engine does not keep to.
// The engine has not failed, and can still search under another.
var ErrIgnoresLimit = errors.New("does not keep to its limit")

// Conduct is what an engine does with a limit.
type Conduct int

const (
	// Keeps is the conduct of an engine that stops near the limit.
	Keeps Conduct = iota
	// FallsShort is that of one that stops long before it.
	FallsShort
	// Overruns is that of one that goes on long after it.
	Overruns
	// Fails is that of one that dies, stalls or plays an illegal move.
	Fails
)

const (
	shortMoveTime = 40 * time.Millisecond
	// shortShare is the part of a limit under which a search falls short.
	shortShare = 5
	// timeSlack is how far past twice its time an engine may go on an idle machine.
	timeSlack = 100 * time.Millisecond
)

// A limit is tried at these sizes in turn, as far as its own. An engine that keeps to
// one is taken to keep to all that are larger.
var (
	probeDepths = []int{4, 8}
	probeNodes  = []int64{1000, 4000, 16000, 64000}
	probeTimes  = []time.Duration{shortMoveTime, 250 * time.Millisecond, time.Second}
)

// Finding is what an engine did with a limit, and how to see it again.
type Finding struct {
	Conduct Conduct
	// Position and Limit are of a search that showed it. The limit may be smaller than was asked about.
	Position board.Position
	Limit    search.Limit
	// Detail tells what happened, unless the engine kept to the limit. Err is set if it failed.
	Detail string
	Err    error
}

// Conduct tells what the engine does by itself with a depth, nodes, a movetime or a clock,
// or with the worst of them if the limit has several. A clock is tried for the side with less time.
func (e *Examination) Conduct(ctx context.Context, limit search.Limit) (Finding, error) {
	return examine(ctx, e, func(s *sitting) (worst Finding) {
		s.unaided = true
		var tried []search.Limit
		for _, part := range parts(limit) {
			tried = append(tried, s.decisive(part))
		}
		if limit.Clock != (search.Clock{}) {
			tried = append(tried, search.Limit{Clock: limit.Clock})
		}
		for _, probe := range tried {
			if conduct, t := s.judge(probe), s.sample(probe); conduct >= worst.Conduct {
				worst = Finding{conduct, samplePosition(t.sample, probe), probe, t.describe(probe, conduct), t.err}
			}
		}
		return worst
	})
}

// Keeps returns [ErrIgnoresLimit], with a limit that would do, if a search under this one
// would mislead. An engine that stops early or fails whatever its limit is not refused,
// since no other limit would serve better. Nor is a clock, which is the engine's to spend,
// nor a movetime to which a [Client] can hold the engine by telling it to stop.
func (e *Examination) Keeps(ctx context.Context, limit search.Limit) error {
	refusal, err := examine(ctx, e, func(s *sitting) error {
		for _, part := range parts(limit) {
			if misdeed := s.misdeed(part); misdeed != "" {
				return fmt.Errorf("engine %s %w, %s: %s; %s", strings.Join(e.config.Command, " "), ErrIgnoresLimit, limitText(part), misdeed, s.advice())
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return refusal
}

// LeastNodes returns the smallest of a few node limits at which the engine finds a move
// and keeps within a fifth, or 0 if there is none.
func (e *Examination) LeastNodes(ctx context.Context) (int64, error) {
	return examine(ctx, e, (*sitting).leastNodes)
}

func (s *sitting) leastNodes() int64 {
	for _, nodes := range probeNodes {
		limit := search.Limit{Nodes: nodes}
		t := s.sample(limit)
		if s.judge(limit) == Keeps && !t.askedTwice && t.Nodes <= nodes+nodes/5 {
			return nodes
		}
		if t.cut || t.err != nil {
			break
		}
	}
	return 0
}

// parts splits a limit into its depth, nodes and time.
func parts(limit search.Limit) (all []search.Limit) {
	limit = hardened(limit)
	for _, part := range []search.Limit{{Depth: limit.Depth}, {Nodes: limit.Nodes}, {Time: limit.Time}} {
		if part != (search.Limit{}) {
			all = append(all, part)
		}
	}
	return all
}

// probes returns the limits that stand for a part, smallest first.
func probes(part search.Limit) (all []search.Limit) {
	switch {
	case part.Depth > 0:
		for _, depth := range probeDepths {
			all = append(all, search.Limit{Depth: min(depth, part.Depth)})
		}
	case part.Nodes > 0:
		for _, nodes := range probeNodes {
			all = append(all, search.Limit{Nodes: min(nodes, part.Nodes)})
		}
	default:
		for _, d := range probeTimes {
			all = append(all, search.Limit{Time: min(d, max(part.Time, shortMoveTime))})
		}
	}
	return all
}

// decisive returns the probe that settles a part: the first that is kept, or the last worth trying.
func (s *sitting) decisive(part search.Limit) (probe search.Limit) {
	var kept search.Limit
	for _, probe = range probes(part) {
		conduct, t := s.judge(probe), s.sample(probe)
		isSlow := t.cut || errors.Is(t.err, ErrSilent)
		if isSlow && kept != (search.Limit{}) {
			return kept
		}
		if isSlow && conduct != Keeps && probe.Depth > 0 && t.Depth <= probe.Depth+depthOverrun {
			return search.Limit{Depth: 1} // which is where it showed
		}
		if conduct == Keeps {
			kept = probe
		}
		// An engine that searches the same whatever it is asked comes near one probe by chance.
		isRough := probe.Nodes > 0 && t.Nodes > 0 && t.Nodes < probe.Nodes*9/10
		if conduct == Keeps && !isRough || conduct == Fails || t.cut {
			break
		}
	}
	return probe
}

func (s *sitting) conduct(part search.Limit) Conduct { return s.judge(s.decisive(part)) }

// judge tells the conduct under just this limit.
func (s *sitting) judge(limit search.Limit) Conduct {
	return remember(s, s.question("conduct", limit), func() Conduct {
		t := s.sample(limit)
		switch {
		case limit.Depth > 1 && errors.Is(t.err, ErrSilent): // it may only be slow, and deaf while it thinks
			return s.judge(search.Limit{Depth: 1})
		case t.err != nil:
			return Fails
		case limit.Depth > 0:
			return s.judgeDepth(limit.Depth, t)
		case limit.Nodes > 0:
			return judgeNodes(limit.Nodes, t)
		}
		return s.judgeTime(limit, t)
	})
}

func (s *sitting) judgeDepth(depth int, t trial) Conduct {
	switch {
	case t.Depth > depth+depthOverrun:
		return Overruns
	case t.cut: // it may only be slow
		if first := s.sample(search.Limit{Depth: 1}); first.cut || first.Depth > 1+depthOverrun {
			return Overruns
		}
	case t.Depth > 0 && t.Depth < depth-1:
		return FallsShort
	case t.Depth > 0 && depth >= probeDepths[0]:
		if first := s.sample(search.Limit{Depth: 1}); first.Depth >= t.Depth {
			return FallsShort // it has a depth of its own
		}
	}
	return Keeps
}

func judgeNodes(nodes int64, t trial) Conduct {
	switch {
	case t.askedTwice || t.Nodes >= nodes && t.Depth == 1: // a first iteration has to be finished
		return Keeps
	case t.Nodes >= nodeOverrun*nodes, t.cut && t.Nodes == 0:
		return Overruns
	case t.Nodes > 0 && t.Nodes < nodes/shortShare && !t.cut:
		return FallsShort
	}
	return Keeps
}

// judgeTime calls an engine late only if it is so every time, by more than the load explains.
func (s *sitting) judgeTime(limit search.Limit, t trial) Conduct {
	const usualMoves, retries = 30, 2
	due, most := limit.Time, 2*limit.Time+timeSlack
	if left := min(limit.Clock.Left[board.White], limit.Clock.Left[board.Black]); left > 0 {
		due, most = left/usualMoves, left+timeSlack
	}
	if t.Time < due/shortShare {
		return FallsShort
	}
	for i := 0; t.Time > most; i++ {
		if !t.cut && t.Time.Seconds() <= most.Seconds()*slowdown() {
			break
		}
		if i == retries || i > 0 && t.cut {
			return Overruns
		}
		t = s.try(samplePosition(i, limit), limit)
	}
	return Keeps
}

// slowdown returns how many times longer work takes just now than on an idle machine.
// It spins, and adds up the gaps in which other processes ran.
func slowdown() float64 {
	const spin, gap = 20 * time.Millisecond, 200 * time.Microsecond
	began := time.Now()
	var running time.Duration
	for last := began; running < spin; {
		now := time.Now()
		running += min(now.Sub(last), gap)
		last = now
	}
	return time.Since(began).Seconds() / running.Seconds()
}

// misdeed says why a part of a limit is to be refused, or returns "".
func (s *sitting) misdeed(part search.Limit) string {
	probe := s.decisive(part)
	conduct, t := s.judge(probe), s.sample(probe)
	if conduct == Overruns || conduct == FallsShort && s.canDoMore(probe, t) || conduct == Fails && s.worksOtherwise(probe) {
		return t.describe(probe, conduct)
	}
	return ""
}

// otherKinds returns limits of the kinds that a probe is not.
func otherKinds(probe search.Limit, depth int) (all []search.Limit) {
	if probe.Depth == 0 {
		all = append(all, search.Limit{Depth: depth})
	}
	if probe.Time == 0 {
		all = append(all, search.Limit{Time: probeTimes[1]})
	}
	return all
}

// canDoMore reports whether an engine that fell short searches much more under another
// kind of limit. One whose strength is limited, or that does not search, will not.
func (s *sitting) canDoMore(probe search.Limit, short trial) bool {
	const plies = 4
	for _, limit := range otherKinds(probe, short.Depth+plies) {
		t := s.sample(limit)
		if short.Nodes > 0 && t.Nodes > shortShare*short.Nodes || short.Nodes == 0 && t.Depth >= short.Depth+plies {
			return true
		}
	}
	return false
}

func (s *sitting) worksOtherwise(probe search.Limit) bool {
	for _, limit := range otherKinds(probe, 2) {
		if s.sample(limit).err == nil {
			return true
		}
	}
	return false
}

// advice names a limit that the engine keeps to.
func (s *sitting) advice() string {
	var kept []string
	for _, limit := range []search.Limit{{Depth: probeDepths[0]}, {Nodes: probeNodes[len(probeNodes)-1]}, {Time: probeTimes[1]}} {
		if probe := s.decisive(limit); s.judge(probe) == Keeps {
			kept = append(kept, limitText(probe))
		}
	}
	if len(kept) == 0 {
		return "it kept to no depth, nodes or movetime that was tried, so give it a clock, or more than it takes"
	}
	return "it keeps to " + strings.Join(kept, " and ")
}

// describe says how far a search went, in the limit's own measure.
func (t trial) describe(limit search.Limit, conduct Conduct) string {
	reach := t.Time.Round(100 * time.Microsecond).String()
	if limit.Depth > 0 && t.Depth > 0 {
		reach = fmt.Sprint("depth ", t.Depth)
	} else if limit.Nodes > 0 && t.Nodes > 0 {
		reach = fmt.Sprint(t.Nodes, " nodes")
	}
	switch conduct {
	case FallsShort:
		return fmt.Sprintf("at %s it stopped at %s", limitText(limit), reach)
	case Overruns:
		return fmt.Sprintf("at %s it went on to %s", limitText(limit), reach)
	case Fails:
		return fmt.Sprintf("at %s it failed (%v)", limitText(limit), t.err)
	}
	return ""
}

// limitText writes a part of a limit as a player's text has it.
func limitText(part search.Limit) string {
	switch {
	case part.Depth > 0:
		return fmt.Sprint("depth=", part.Depth)
	case part.Nodes > 0:
		return fmt.Sprint("nodes=", part.Nodes)
	case part.Time == 0:
		return fmt.Sprint(min(part.Clock.Left[board.White], part.Clock.Left[board.Black]), " on its clock")
	}
	return fmt.Sprint("movetime=", part.Time)
}
