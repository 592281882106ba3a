package player

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/search/classic"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/uci"
)

// OwnAlgo names Farsight's own search, beside the textbook ones.
const OwnAlgo = "farsight"

// Algos lists the names of all searches.
func Algos() []string {
	names := []string{OwnAlgo}
	for _, algorithm := range classic.Algorithms() {
		names = append(names, string(algorithm))
	}
	return names
}

func (s *Spec) setAlgo(name string) error {
	if !slices.Contains(Algos(), name) {
		return fmt.Errorf("no search is called %q; choose from %s", name, strings.Join(Algos(), ", "))
	}
	if s.Algo = name; name == OwnAlgo {
		s.Algo = ""
	}
	return nil
}

// New makes a searcher, which the caller must pass to [Close] after use. The
// context bounds only the start of an engine.
func (s Spec) New(ctx context.Context) (search.Searcher, error) {
	if s.IsUCI() {
		return s.startEngine(ctx)
	}
	if s.Algo != "" {
		return s.newTextbook()
	}
	return search.New(search.Options{Weights: s.Weights, Off: s.Off, HashMB: s.HashMB, Threads: s.Threads}), nil
}

// Close ends the process behind a searcher, if there is one.
func Close(searcher search.Searcher) {
	if closer, ok := searcher.(io.Closer); ok {
		closer.Close()
	}
}

// Side returns the player as one side of a match.
func (s Spec) Side() match.Side {
	return match.Side{Name: s.Label(), New: s.New, Limit: s.Limit, TimeControl: s.TimeControl}
}

// newTextbook makes a plain textbook player. Quiescence is the only technique
// that it has to turn off.
func (s Spec) newTextbook() (search.Searcher, error) {
	textbook, err := classic.New(classic.Options{
		Algorithm: classic.Algorithm(s.Algo), Weights: s.Weights, Quiescence: s.Off&search.Quiescence == 0, Seed: uint64(s.Seed),
	})
	if err != nil {
		return nil, err
	}
	return textbook, nil
}

func (s Spec) startEngine(ctx context.Context) (search.Searcher, error) {
	config := s.Engine
	config.Options = nil
	if s.Threads > 0 {
		config.Options = append(config.Options, uci.Option{Name: "Threads", Value: strconv.Itoa(s.Threads)})
	}
	if s.HashMB > 0 {
		config.Options = append(config.Options, uci.Option{Name: "Hash", Value: strconv.Itoa(s.HashMB)})
	}
	config.Options = append(config.Options, s.Engine.Options...)
	client, err := uci.Start(ctx, config)
	if err != nil {
		return nil, err
	}
	return client, nil
}
