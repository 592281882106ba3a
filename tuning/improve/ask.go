package improve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

const (
	// askPatience bounds a search of one ply.
	askPatience = 8 * time.Second
	// Few engines are free of faults. The original may fail excusedFaults times, and in a share of the positions besides.
	// Another version may fail a few times as often as the original does, or in a rare share.
	excusedFaults, originalShare, rareShare = 2, 0.02, 0.002
)

// scores are static scores for White, by sample. One that is unknown is NaN.
type scores []float32

var unknown = float32(math.NaN())

func isKnown(score float32) bool { return score == score }

func (s scores) known() (n int) {
	for _, score := range s {
		if isKnown(score) {
			n++
		}
	}
	return n
}

// errUnsound marks what a changed number can do to an engine.
var errUnsound = errors.New("the engine fails too often")

// isFault reports whether an error is an engine's own.
func isFault(err error) bool {
	return errors.Is(err, uci.ErrDied) || errors.Is(err, uci.ErrSilent) || errors.Is(err, uci.ErrIllegalMove)
}

// isBreakage reports whether an error shows that a version does not build or does not work.
func isBreakage(err error) bool {
	_, failed := errors.AsType[*player.BuildError](err)
	return failed || errors.Is(err, errUnsound) || errors.Is(err, errMute) || errors.Is(err, errTooSlow) || errors.Is(err, errUnreadable)
}

// An asker gets static scores from one process of an engine, and starts another after a fault.
type asker struct {
	engine   player.Player
	searcher search.Searcher
	// excused is the share of positions in which it may fail.
	excused                float64
	asked, faults, tooDeep int
}

func (a *asker) close() {
	player.Close(a.searcher)
	a.searcher = nil
}

// ask returns an unknown score if the engine leaves the bait, or has a rare fault.
func (a *asker) ask(ctx context.Context, b *bait) (_ float32, err error) {
	if a.searcher == nil {
		a.searcher, err = a.engine.Start(ctx)
		if isFault(err) {
			return unknown, fmt.Errorf("%w: %w", errUnsound, err)
		} else if err != nil {
			return unknown, err
		}
		a.searcher.Reset()
	}
	a.asked++
	limited, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	found, err := a.searcher.Search(limited, board.NewGame(b.position), search.Request{Limit: search.Limit{Depth: 1}})
	if err == nil && limited.Err() != nil {
		err = fmt.Errorf("%w: a search of one ply takes over %v in %s", uci.ErrSilent, askPatience, b.position.FEN())
	}
	switch {
	case ctx.Err() != nil:
		return unknown, ctx.Err()
	case isFault(err):
		a.close()
		a.faults++
		// Waiting is dear, so silence is only excused in an engine that has shown that it works.
		if a.faults > excusedFaults+int(a.excused*float64(a.asked)) || errors.Is(err, uci.ErrSilent) && float64(a.faults) > rareShare*float64(a.asked) {
			return unknown, fmt.Errorf("%w, %d times in %d positions: %w", errUnsound, a.faults, a.asked, err)
		}
		return unknown, nil
	case err != nil:
		return unknown, err
	case found.Depth > 2: // some engines count from 2
		a.tooDeep++
		if a.tooDeep > leastMoved+a.asked/2 {
			return unknown, fmt.Errorf(`%w: it ignores "go depth". Asked for 1 ply, it searched %d in %s`, errMute, found.Depth, b.position.FEN())
		}
		return unknown, nil
	case found.Move != b.capture || found.Score == eval.NoScore || found.Score.IsMate():
		return unknown, nil
	}
	return float32(found.Score.ForWhite(b.position.Turn())), nil
}

// A version is the engine with some values, ready to be asked.
type version struct {
	askers []asker // one for each thread
	// scorer, if set, stands in for the engine. It is a profile's account of the evaluation.
	scorer  func(*board.Position) float64
	discard func()
}

func (v *version) close() {
	for i := range v.askers {
		v.askers[i].close()
	}
	if v.discard != nil {
		v.discard()
	}
}

// ask fills in the scores of the samples at some places, with the colours exchanged if flip is set.
func (v *version) ask(ctx context.Context, samples []sample, places []int, flip bool, into scores) error {
	threads := max(len(v.askers), 1)
	parts := slices.Collect(slices.Chunk(places, len(places)/threads+1))
	return pool.Each(ctx, threads, pool.Numbers(len(parts)), func(ctx context.Context, _, part int) (err error) {
		for _, i := range parts[part] {
			b := samples[i].bait
			if flip {
				b = b.flipped()
			}
			if v.scorer != nil {
				into[i] = float32(v.scorer(new(b.quiet())))
			} else if into[i], err = v.askers[part].ask(ctx, &b); err != nil {
				return err
			}
		}
		return nil
	})
}

// unknownScores returns room for n scores.
func unknownScores(n int) scores { return slices.Repeat(scores{unknown}, n) }

// placesOf returns the places of the known scores, from one place on.
func placesOf(s scores, from int) (places []int) {
	for i := from; i < len(s); i++ {
		if isKnown(s[i]) {
			places = append(places, i)
		}
	}
	return places
}

// span returns the numbers in [from, to).
func span(from, to int) (places []int) {
	for i := from; i < to; i++ {
		places = append(places, i)
	}
	return places
}

// withoutJumps zeroes the few changes of score that are far larger than the others. There the engine has
// garbled its answer, or a decision has tipped. That is no slope, and one would outweigh thousands of samples.
func withoutJumps(changes []int16) []int16 {
	const usualShare, farLarger, leastJump = 0.9, 10, 200
	var sizes []int
	for _, change := range changes {
		if change != 0 {
			sizes = append(sizes, int(max(change, -change)))
		}
	}
	if len(sizes) == 0 {
		return changes
	}
	slices.Sort(sizes)
	limit := max(farLarger*sizes[int(usualShare*float64(len(sizes)-1))], leastJump)
	for i, change := range changes {
		if int(max(change, -change)) > limit {
			changes[i] = 0
		}
	}
	return changes
}
