package player

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// evenTimes are the default times for a move against another engine. The first is
// taken that is evenShare times the differences in how the players keep to it.
var evenTimes = []time.Duration{20 * time.Millisecond, 50 * time.Millisecond, 100 * time.Millisecond, 200 * time.Millisecond}

const evenShare = 6

// WithEvenLimits gives a limit to those players that have none, so that they can be compared.
// If none of them is another engine, that is ownLimit. Otherwise a node of one is not a node
// of another, so each gets a limit that it keeps to and that takes the same time. Engines that
// behave alike get the very same limit, so that no error of measurement favours one.
func WithEvenLimits(ctx context.Context, ownLimit search.Limit, players ...Player) ([]Player, error) {
	players = slices.Clone(players)
	if !slices.ContainsFunc(players, func(p Player) bool { return p.IsUCI() && !p.HasLimit() }) {
		for i, p := range players {
			players[i] = p.OrLimit(ownLimit)
		}
		return players, nil
	}
	var timings []timing
	var untimed []*Player
	for i, p := range players {
		if p.HasLimit() {
			continue
		}
		t, kept, err := p.timing(ctx)
		if err != nil {
			return nil, err
		}
		if kept {
			t.player = i
			timings = append(timings, t)
		} else {
			untimed = append(untimed, &players[i])
		}
	}
	moveTime := evenOut(timings)
	for _, t := range timings {
		players[t.player].Limit.Time = moveTime + t.reserve
	}
	for i, p := range untimed {
		if err := p.limitWithoutMoveTime(ctx, moveTime, untimed[:i]); err != nil {
			return nil, err
		}
	}
	return players, nil
}

// timing is what a player does with a movetime.
type timing struct {
	player      int
	least, most time.Duration // by how much it was late; negative if it holds time back
	reserve     time.Duration // what is added to its movetime to make up for that
}

// timing tries several times that are close together, since an engine that looks at its
// clock only now and then may be punctual at one of them by chance.
func (p Player) timing(ctx context.Context) (t timing, kept bool, err error) {
	const step, usedShare = 4 * time.Millisecond, 5
	e := p.Examination()
	if e == nil {
		return t, true, nil
	}
	for _, base := range []time.Duration{40 * time.Millisecond, 250 * time.Millisecond, time.Second} {
		effort, err := e.Measure(ctx, search.Limit{Time: base})
		if err != nil || effort.Time == 0 {
			return t, false, err
		}
		if effort.Time < base/usedShare {
			continue
		}
		if e.Keeps(ctx, search.Limit{Time: base}) != nil {
			break
		}
		t.least, t.most = effort.Time-base, effort.Time-base
		for _, asked := range []time.Duration{base + step, base + 2*step} {
			if effort, err = e.Measure(ctx, search.Limit{Time: asked}); err != nil {
				return t, false, err
			}
			t.least, t.most = min(t.least, effort.Time-asked), max(t.most, effort.Time-asked)
		}
		return t, true, nil
	}
	return t, false, ctx.Err()
}

// evenOut sets the reserves, and returns a time for a move beside which the differences that
// remain are small. Players share a reserve unless no such time would hide their difference.
func evenOut(timings []timing) time.Duration {
	const grain = 10 * time.Millisecond
	longest := evenTimes[len(evenTimes)-1]
	slices.SortFunc(timings, func(a, b timing) int { return cmp.Compare(a.least, b.least) })
	var first timing // of those that share a reserve
	var misses []time.Duration
	for i := range timings {
		t := &timings[i]
		if i == 0 || t.least-first.least > longest/evenShare {
			first = *t
		}
		t.reserve = max(0, -first.least).Round(grain)
		misses = append(misses, t.least+t.reserve, t.most+t.reserve)
	}
	for _, moveTime := range evenTimes {
		if len(misses) == 0 || moveTime >= evenShare*(slices.Max(misses)-slices.Min(misses)) {
			return moveTime
		}
	}
	return longest
}

// limitWithoutMoveTime limits an engine that does not keep to a movetime so that it takes about
// that long. It takes the limit of an earlier such engine that is about as fast.
func (p *Player) limitWithoutMoveTime(ctx context.Context, moveTime time.Duration, earlier []*Player) error {
	const alike = 3 // times as fast, which one ply more or less does not mend
	e := p.Examination()
	for _, other := range earlier {
		theirs, err1 := other.Examination().Measure(ctx, other.Limit)
		ours, err2 := e.Measure(ctx, other.Limit)
		if err := cmp.Or(err1, err2); err != nil {
			return err
		}
		if max(ours.Time, theirs.Time) <= alike*min(ours.Time, theirs.Time) && e.Keeps(ctx, other.Limit) == nil {
			p.Limit = other.Limit
			return nil
		}
	}
	least, err1 := e.LeastNodes(ctx)
	speed, err2 := e.NodesPerSecond(ctx)
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	byNodes := search.Limit{Nodes: int64(roundToTwoDigits(speed * moveTime.Seconds()))}
	if least > 0 && byNodes.Nodes >= least {
		if found, err := e.Conduct(ctx, byNodes); err != nil || found.Conduct == uci.Keeps {
			p.Limit = byNodes
			return err
		}
	}
	limited, err := p.OrKeptLimit(ctx, search.Limit{Time: moveTime})
	p.Limit = limited.Limit
	return err
}
