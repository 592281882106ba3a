package player

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/search/classic"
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

func (p *Player) setAlgo(name string) error {
	if !slices.Contains(Algos(), name) {
		return fmt.Errorf("no search is called %q; choose from %s", name, strings.Join(Algos(), ", "))
	}
	p.Algo = name
	if name == OwnAlgo {
		p.Algo = ""
	}
	return nil
}

// Start makes a searcher, which the caller must pass to [Close] after use. The
// context bounds only the start of an engine. Another engine is examined first (see
// [Player.Examination]), and refused with [uci.ErrIgnoresLimit] if it ignores its limit.
func (p Player) Start(ctx context.Context) (search.Searcher, error) {
	if p.New != nil {
		return p.New(ctx)
	}
	if p.IsUCI() {
		return p.startEngine(ctx)
	}
	if p.Algo != "" {
		return p.newTextbook()
	}
	var engine search.Searcher
	options := search.Options{Weights: p.Weights, Off: p.Off, HashMB: p.HashMB, Threads: p.Threads, Parameters: p.Parameters}
	if err := sysmem.Allocate("the tables of "+p.Label(), options.Memory(), func() { engine = search.New(options) }); err != nil {
		return nil, fmt.Errorf("%w; each thread has tables of its own, so take a smaller hash or fewer threads", err)
	}
	return engine, nil
}

// Close ends the processes behind those searchers that have one. Any may be nil.
func Close(searchers ...search.Searcher) {
	for _, searcher := range searchers {
		if closer, ok := searcher.(io.Closer); ok {
			closer.Close() // its work is over, and stands however it leaves
		}
	}
}

// newTextbook makes a plain textbook player. Quiescence is the only technique
// that it has to turn off.
func (p Player) newTextbook() (search.Searcher, error) {
	textbook, err := classic.New(classic.Options{
		Algorithm: classic.Algorithm(p.Algo), Weights: p.Weights, Quiescence: p.Off&search.Quiescence == 0, Seed: uint64(p.Seed),
	})
	if err != nil {
		return nil, err
	}
	return textbook, nil
}

// engineConfig adds the player's threads and hash to the options.
func (p Player) engineConfig() uci.Config {
	config := p.Engine
	config.Options = nil
	if p.Threads > 0 {
		config.Options = append(config.Options, uci.Option{Name: "Threads", Value: strconv.Itoa(p.Threads)})
	}
	if p.HashMB > 0 {
		config.Options = append(config.Options, uci.Option{Name: "Hash", Value: strconv.Itoa(p.HashMB)})
	}
	config.Options = append(config.Options, p.Engine.Options...)
	return config
}

// startEngine starts an engine whose scores are right or absent, and that keeps to the player's limit.
func (p Player) startEngine(ctx context.Context) (search.Searcher, error) {
	config := p.engineConfig()
	config.Examination = p.Examination()
	scores, err := config.Examination.Scores(ctx)
	if err != nil {
		return nil, err
	}
	if scores.Given && !scores.Usable() {
		run.ReporterOf(ctx).Warnf("%s %s, so its scores are not used", strings.Join(config.Command, " "), scaleFault(scores))
	}
	if err := config.Examination.Keeps(ctx, p.Limit); err != nil {
		return nil, err
	}
	client, err := uci.Start(ctx, config)
	if err != nil {
		return nil, err
	}
	return client, nil
}
