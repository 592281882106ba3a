package player

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// Pool lends searchers, and keeps them between uses, since an engine may take seconds
// to start. The zero value is ready, and must be closed. It is safe for many goroutines.
type Pool struct {
	// MaxIdle, if not zero, is how many searchers are kept while nobody uses them.
	// The one that has waited longest is closed first.
	MaxIdle int
	// Retune lets a running engine serve a player that differs only in the values of its
	// options, as the players of an SPSA run do. It is sent the new values.
	Retune bool

	mutex sync.Mutex
	idle  []*Searcher // oldest first
}

// Searcher is a searcher on loan from a [Pool], with the player that it was lent for.
// It serves one goroutine, which gives it back with Release or Discard.
type Searcher struct {
	search.Searcher
	Player Player

	pool *Pool
	kind searcherKind
}

// searcherKind holds what cannot change once a searcher has been started. Limits can,
// and so can the values of an engine's options.
type searcherKind struct {
	weights  *eval.Weights
	settings string
}

func (p Player) searcherKind() searcherKind {
	var optionNames []string
	for _, option := range p.Engine.Options {
		optionNames = append(optionNames, option.Name)
	}
	settings := fmt.Sprintf("%q %q %q %v", p.Engine.Command, p.Engine.Dir, optionNames, p.Engine.Timeout)
	if p.New != nil {
		settings += p.Name
	}
	p.Engine.Options = nil
	return searcherKind{p.Weights, fmt.Sprintf("%s %q", settings, p.switches())}
}

// Get lends a searcher for a player. It may remember earlier searches until it is reset.
func (pool *Pool) Get(ctx context.Context, p Player) (*Searcher, error) {
	kind := p.searcherKind()
	s := pool.takeIdle(kind, p.Engine.Options)
	if s == nil {
		started, err := p.Start(ctx)
		if err != nil {
			return nil, err
		}
		return &Searcher{started, p, pool, kind}, nil
	}
	if engine, ok := s.Searcher.(*uci.Client); ok {
		if err := engine.Keeps(ctx, p.Limit); err != nil {
			s.Release()
			return nil, err
		}
		isSet := func(o uci.Option) bool { return slices.Contains(s.Player.Engine.Options, o) }
		if changed := slices.DeleteFunc(slices.Clone(p.Engine.Options), isSet); len(changed) > 0 {
			if err := engine.SetOptions(ctx, changed...); err != nil {
				s.Discard()
				return nil, err
			}
		}
	}
	s.Player = p
	return s, nil
}

// takeIdle prefers a searcher that has just these options.
func (pool *Pool) takeIdle(kind searcherKind, options []uci.Option) *Searcher {
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	i := slices.IndexFunc(pool.idle, func(s *Searcher) bool { return s.kind == kind && slices.Equal(s.Player.Engine.Options, options) })
	if i < 0 && pool.Retune {
		i = slices.IndexFunc(pool.idle, func(s *Searcher) bool { return s.kind == kind })
	}
	if i < 0 {
		return nil
	}
	s := pool.idle[i]
	pool.idle = slices.Delete(pool.idle, i, i+1)
	return s
}

// Release gives a sound searcher back.
func (s *Searcher) Release() {
	pool := s.pool
	var surplus *Searcher
	pool.mutex.Lock()
	pool.idle = append(pool.idle, s)
	if pool.MaxIdle > 0 && len(pool.idle) > pool.MaxIdle {
		surplus = pool.idle[0]
		pool.idle = slices.Delete(pool.idle, 0, 1)
	}
	pool.mutex.Unlock()
	if surplus != nil {
		surplus.Discard()
	}
}

// Discard closes a searcher that has failed, in place of giving it back.
func (s *Searcher) Discard() { Close(s.Searcher) }

// Use lends a searcher for the length of a call. After an error it is not used again.
func (pool *Pool) Use(ctx context.Context, p Player, use func(*Searcher) error) error {
	s, err := pool.Get(ctx, p)
	if err != nil {
		return err
	}
	if err := use(s); err != nil {
		s.Discard()
		return err
	}
	s.Release()
	return nil
}

// Close ends the searchers that have been given back. The pool can be used again.
func (pool *Pool) Close() {
	pool.mutex.Lock()
	idle := pool.idle
	pool.idle = nil
	pool.mutex.Unlock()
	for _, s := range idle {
		s.Discard()
	}
}
