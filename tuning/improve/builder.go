package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/tuning/numbers"
	"github.com/farsight/farsight/uci"
)

// errTooSlow marks a build that was given up.
var errTooSlow = errors.New("the build does not end")

// A builder makes versions of the engine with other values for its numbers.
type builder struct {
	set       *numbers.Set
	workspace *player.Workspace
	original  player.Player
	profile   *description // or nil
	// isMute says that the engine cannot be asked, so that the profile stands in for it.
	isMute bool
	// end is when the job's time is up.
	end time.Time

	wholeBuild time.Duration
	asking     atomic.Int64 // nanoseconds, summed over the threads
	// asked counts the positions that the original was asked about, and faults those in which it failed.
	asked, faults atomic.Int64
}

// buildOriginal may take all of the time.
func (b *builder) buildOriginal(ctx context.Context) (err error) {
	const least = 2 * time.Second
	began := time.Now()
	b.original, err = buildWithin(ctx, max(time.Until(b.end), least), b.workspace.Build, nil)
	b.wholeBuild = time.Since(began)
	if errors.Is(err, errTooSlow) {
		return fmt.Errorf("the original: %w, which is all that --time leaves", err)
	} else if err != nil {
		return fmt.Errorf("the original: %w", err)
	}
	b.original.Name = "original"
	b.original.HashMB = cmp.Or(b.original.HashMB, smallHash(ctx, b.original))
	b.original.Engine.Examination = b.original.Examination()
	return nil
}

// smallHash returns a size of table that suits short searches, or 0 if the engine's own does.
// Clearing a large one can take longer than a whole game.
func smallHash(ctx context.Context, engine player.Player) int {
	const enough = 8
	engine.Limit = search.Limit{}
	searcher, err := engine.Start(ctx)
	if err != nil {
		return 0 // and the error comes again when it is asked
	}
	defer player.Close(searcher)
	if client, ok := searcher.(*uci.Client); ok {
		for _, n := range client.Numbers() {
			if size := max(n.Min, enough); strings.EqualFold(n.Name, "Hash") && n.Default > size {
				return int(size)
			}
		}
	}
	return 0
}

type buildFunc func(context.Context, player.Edits) (player.Player, error)

func buildWithin(ctx context.Context, limit time.Duration, build buildFunc, edits player.Edits) (player.Player, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	p, err := build(limited, edits)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		return p, fmt.Errorf("%w within %v", errTooSlow, limit.Round(time.Second/10))
	}
	return p, err
}

// build gives up long before the time is up, since a number can make a compiler loop.
func (b *builder) build(ctx context.Context, build buildFunc, edits player.Edits) (player.Player, error) {
	const slowdown, usual, least = 5, 30 * time.Second, 2 * time.Second
	limit := max(slowdown*b.wholeBuild, min(usual, time.Until(b.end)), least)
	p, err := buildWithin(ctx, limit, build, edits)
	p.HashMB, p.Engine.Examination = b.original.HashMB, b.original.Engine.Examination
	return p, err
}

// version builds the engine with some values, to be asked on some threads. The caller closes it.
func (b *builder) version(ctx context.Context, values []float64, threads int) (*version, error) {
	if b.isMute {
		return b.profile.version(values)
	}
	if slices.Equal(values, b.set.Values()) {
		v := &version{askers: slices.Repeat([]asker{{engine: b.original, excused: originalShare}}, threads)}
		v.discard = func() {
			for _, a := range v.askers {
				b.asked.Add(int64(a.asked))
				b.faults.Add(int64(a.faults))
			}
		}
		return v, nil
	}
	p, err := b.build(ctx, b.workspace.Build, b.set.Rewrite(values))
	if err != nil {
		return nil, err
	}
	excused := rareShare + 3*float64(b.faults.Load())/float64(b.asked.Load()+1)
	return &version{askers: slices.Repeat([]asker{{engine: p, excused: excused}}, threads), discard: func() { b.workspace.Discard(p) }}, nil
}

// ask is [version.ask], timed.
func (b *builder) ask(ctx context.Context, v *version, samples []sample, places []int, flip bool, into scores) error {
	began := time.Now()
	err := v.ask(ctx, samples, places, flip, into)
	b.asking.Add(int64(time.Since(began)) * int64(len(v.askers)))
	return err
}

// ignoresFiles reports whether the engine still builds and plays when its source is nonsense.
func (b *builder) ignoresFiles(ctx context.Context, s *sample) (bool, error) {
	edits := b.set.Rewrite(b.set.Values())
	for path := range edits {
		edits[path] = []byte("( ] this is no program\n")
	}
	p, err := b.build(ctx, b.workspace.Build, edits)
	if err == nil {
		defer b.workspace.Discard(p)
		a := asker{engine: p}
		defer a.close()
		if _, err = a.ask(ctx, &s.bait); err == nil {
			return a.faults == 0, nil
		}
	}
	return false, ctx.Err()
}
