package main

import (
	"context"
	"fmt"
	"path/filepath"
)

const (
	peerEngine    = "ethereal-chess"
	selfplayNodes = 2000
)

// bench runs rounds of `farsight bench`, in which the sides take each position
// in turn, and returns their millions of nodes a second.
func (s *session) bench(ctx context.Context, args ...any) (own, peer sample, err error) {
	for range s.rounds {
		var result struct {
			NPS  float64
			Peer *struct{ NPS float64 }
		}
		if _, err := s.call(ctx, &result, append([]any{"bench"}, args...)...); err != nil {
			return nil, nil, err
		}
		own = append(own, result.NPS/million)
		if result.Peer != nil {
			peer = append(peer, result.Peer.NPS/million)
		}
	}
	return own, peer, nil
}

func (s *session) nodes(ctx context.Context) error {
	args := []any{"--depth", s.depth}
	if installed(peerEngine) {
		args = append(args, "--peer", "uci:"+peerEngine)
	} else {
		s.table.notef("nodes: no peer, since %s is not installed.", peerEngine)
	}
	own, peer, err := s.bench(ctx, args...)
	s.table.add(line{measure: "Million nodes a second, one thread", own: own, peerName: peerEngine, peer: peer, decimals: 2})
	return err
}

func (s *session) searchThreads(ctx context.Context) error {
	if err := needCores(); err != nil {
		return err
	}
	one, two, err := s.bench(ctx, "--time", s.moveTime, "--peer", fmt.Sprint("default,threads=", threads))
	s.table.add(line{measure: "Million nodes a second, two threads", own: two, peerName: "one thread", peer: one, decimals: 2})
	return err
}

// selfplayThreads plays the same games on one thread and on two, which take turns at going first.
func (s *session) selfplayThreads(ctx context.Context) error {
	if err := needCores(); err != nil {
		return err
	}
	rates := map[int]sample{}
	first, second := 1, threads
	for round := range s.rounds {
		for _, n := range []int{first, second} {
			var result struct{ Games, Seconds float64 }
			db := filepath.Join(s.scratch, fmt.Sprintf("round-%d-%d.db", round, n))
			_, err := s.call(ctx, &result, "selfplay", "--db", db, "--games", s.games, "--nodes", selfplayNodes, "--seed", 1, "--threads", n)
			if err != nil {
				return err
			}
			rates[n] = append(rates[n], result.Games/result.Seconds)
		}
		first, second = second, first
	}
	s.table.add(line{measure: "Self-play games a second, two threads", own: rates[threads], peerName: "one thread", peer: rates[1], decimals: 2})
	return nil
}

func (s *session) suite(ctx context.Context) error {
	path, err := s.inCorpus(suiteFile)
	if err != nil {
		return err
	}
	cores := threads
	if needCores() != nil {
		cores = 1 // a position's time is by the wall clock
	}
	var result struct{ Solved, Total float64 }
	if _, err := s.call(ctx, &result, "suite", path, "--time", s.suiteTime, "--threads", cores); err != nil {
		return err
	}
	s.table.add(line{measure: fmt.Sprintf("%s at %v: solved of %.0f", suiteFile, s.suiteTime, result.Total), own: sample{result.Solved}})
	return nil
}
