package player

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// examinations holds a *uci.Examination for each build. What one learns is a fact
// about a program, so the whole process shares it.
var examinations sync.Map

// Examination returns what is known of another engine, or nil for any other player. There is
// one for each build. Options that differ only in their numbers, as in an SPSA run, share it.
func (p Player) Examination() *uci.Examination {
	if !p.IsUCI() {
		return nil
	}
	if p.Engine.Examination != nil {
		return p.Engine.Examination
	}
	config := p.engineConfig()
	p.Engine.Options = slices.Clone(p.Engine.Options)
	for i, option := range p.Engine.Options {
		if _, err := strconv.ParseFloat(option.Value, 64); err == nil {
			p.Engine.Options[i].Value = ""
		}
	}
	key := fmt.Sprintf("%s %q %q %v", p.Build(), config.Command, config.Dir, config.Timeout)
	known, _ := examinations.LoadOrStore(key, uci.NewExamination(config))
	return known.(*uci.Examination)
}

// Keeps returns [uci.ErrIgnoresLimit] if the player is an engine that does not keep to its limit.
func (p Player) Keeps(ctx context.Context) error {
	if e := p.Examination(); e != nil {
		return e.Keeps(ctx, p.Limit)
	}
	return nil
}

// NeedScores fails if the player is an engine whose scores cannot be used, as those of
// a referee or a teacher must be.
func (p Player) NeedScores(ctx context.Context) error {
	e := p.Examination()
	if e == nil {
		return nil
	}
	scores, err := e.Scores(ctx)
	switch {
	case err != nil || scores.Usable():
		return err
	case !scores.Given:
		return fmt.Errorf(`%s gave no score when it was examined, and scores are needed here; "farsight check" says more`, p.Label())
	}
	return fmt.Errorf("%s %s, and scores are needed here", p.Label(), scaleFault(scores))
}

func scaleFault(scores uci.Scores) string {
	return fmt.Sprintf("scores an extra knight as %.4g, which cannot be read as centipawns", scores.Knight)
}

// OrKeptLimit is [Player.OrLimit] for a player that may be another engine. If that does not keep
// to the limit, it gets one of about the same effort that it keeps to. A depth is
// preferred to a time, since no load disturbs it.
func (p Player) OrKeptLimit(ctx context.Context, limit search.Limit) (Player, error) {
	if p.HasLimit() || !p.IsUCI() || limit == (search.Limit{}) {
		return p.OrLimit(limit), nil
	}
	e := p.Examination()
	p.Limit = limit
	refusal := e.Keeps(ctx, limit)
	if !errors.Is(refusal, uci.ErrIgnoresLimit) {
		return p, ctx.Err() // an engine that cannot start says so when it is used
	}
	speed, err := e.NodesPerSecond(ctx)
	if err != nil {
		return p, err
	}
	wanted := uci.Effort{Nodes: max(limit.Nodes, limit.SoftNodes), Time: limit.Time}
	if wanted.Time == 0 {
		const usualSpeed = 1e6
		if speed == 0 {
			speed, wanted.Nodes = usualSpeed, 0
		}
		seconds := float64(max(limit.Nodes, limit.SoftNodes)) / speed
		wanted.Time = max(evenTimes[0], time.Duration(roundToTwoDigits(seconds*1e9)))
	}
	candidates := []search.Limit{{Time: wanted.Time}}
	if limit.Depth == 0 {
		depth, err := nearestDepth(ctx, e, wanted)
		if err != nil {
			return p, err
		}
		candidates = slices.Insert(candidates, 0, search.Limit{Depth: depth})
	}
	for _, p.Limit = range candidates {
		if err := e.Keeps(ctx, p.Limit); !errors.Is(err, uci.ErrIgnoresLimit) {
			run.ReporterOf(ctx).Notef("%s does not keep to the default limit, so it gets %s.", p.Engine.Command[0], p.LimitText())
			return p, err
		}
	}
	return p, refusal
}

// nearestDepth returns the depth whose searches come nearest to the wanted nodes, or
// else to the wanted time.
func nearestDepth(ctx context.Context, e *uci.Examination, wanted uci.Effort) (int, error) {
	const deepest, longest, plyCost = 30, 250 * time.Millisecond, 2
	before := 0.0
	for depth := 1; depth < deepest; depth++ {
		effort, err := e.Measure(ctx, search.Limit{Depth: depth})
		if err != nil || effort == (uci.Effort{}) {
			return depth, err
		}
		share := effort.Time.Seconds() / wanted.Time.Seconds()
		if wanted.Nodes > 0 && effort.Nodes > 0 {
			share = float64(effort.Nodes) / float64(wanted.Nodes)
		}
		switch {
		case share >= 1 && share*before > 1:
			return depth - 1, nil
		case share >= 1:
			return depth, nil
		case effort.Time > longest: // the rest would take too long to try
			return depth + int(math.Round(-math.Log(share)/math.Log(max(plyCost, share/max(before, share/10))))), nil
		}
		before = share
	}
	return deepest, nil
}

func roundToTwoDigits(x float64) float64 {
	if x <= 0 {
		return 0
	}
	unit := math.Pow(10, math.Floor(math.Log10(x))-1)
	return math.Round(x/unit) * unit
}
