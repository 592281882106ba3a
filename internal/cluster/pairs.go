package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/spsa"
)

// A pairOrder is a [spsa.Pair] in a form that can travel. Players are given by their IDs.
type pairOrder struct {
	order
	Seed      uint64    `json:"seed,string"`
	Players   [2]string `json:"players"`
	Positions []string  `json:"positions,omitempty"`
	Referee   string    `json:"referee,omitempty"`
	// RefereeK is that of its weights. Their hash leaves it out, but verdicts depend on it.
	RefereeK float64 `json:"referee_k,omitempty"`
}

func newPairOrder(d spsa.Pair) pairOrder {
	o := pairOrder{order: newOrder(d.Openings, d.Index), Seed: d.Openings.Seed, Players: [2]string{d.Players[0].ID(), d.Players[1].ID()}}
	for _, p := range d.Positions {
		o.Positions = append(o.Positions, p.FEN())
	}
	if len(d.Positions) > 0 {
		o.Referee, o.RefereeK = d.Referee.ID(), d.Referee.Weights.K
	}
	return o
}

// A pairJob is what a session has in place of games.
type pairJob struct {
	keep func(int, spsa.Outcome) error

	mutex   sync.Mutex
	open    map[int]spsa.Pair
	weights map[string]*eval.Weights // by hash
}

// RunPairs is Play for the steps of tuning by perturbation. It returns when keep has got all their outcomes.
func (c *Coordinator) RunPairs(ctx context.Context, pairs iter.Seq[spsa.Pair], keep func(int, spsa.Outcome) error) error {
	job := &pairJob{keep: keep, open: map[int]spsa.Pair{}, weights: map[string]*eval.Weights{}}
	var refusal error
	indexes := func(yield func(int) bool) {
		for d := range pairs {
			if refusal = job.admit(d); refusal != nil || !yield(d.Index) {
				return
			}
		}
	}
	err := c.serve(ctx, &session{gamesJob: gamesJob{Indexes: indexes}, pairs: job})
	return errors.Join(err, refusal)
}

func (j *pairJob) admit(d spsa.Pair) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for _, p := range append(d.Players[:], d.Referee) {
		if p.IsUCI() {
			return errNoPrograms
		} else if p.Weights != nil {
			j.weights[p.Weights.Hash()] = p.Weights
		}
	}
	j.open[d.Index] = d
	return nil
}

func (j *pairJob) pair(index int) spsa.Pair {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.open[index]
}

func (j *pairJob) weightsWith(hash string) *eval.Weights {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.weights[hash]
}

// accept returns what stores a delivery, if all its outcomes are possible.
func (j *pairJob) accept(b *openBatch, message []byte) (d delivery, store func() error, err error) {
	if err := json.Unmarshal(message, &d); err != nil {
		return d, nil, fmt.Errorf("its outcomes cannot be read: %w", err)
	}
	if len(d.Outcomes) != len(b.Pairs) {
		return d, nil, fmt.Errorf("it returned %d outcomes for a batch of %d", len(d.Outcomes), len(b.Pairs))
	}
	for i, order := range b.Pairs {
		if err := j.pair(order.Index).Check(d.Outcomes[i]); err != nil {
			return d, nil, fmt.Errorf("step %d: %w", order.Index+1, err)
		}
	}
	return d, func() (err error) {
		for i := 0; i < len(b.Pairs) && err == nil; i++ {
			err = j.keep(b.Pairs[i].Index, d.Outcomes[i])
		}
		return err
	}, nil
}

func (t *thread) playPairs(ctx context.Context, b *batch, fetch fetchFunc) (outcomes []spsa.Outcome, err error) {
	for _, order := range b.Pairs {
		pair, err := t.read(order, fetch)
		if err != nil {
			return nil, err
		}
		outcome, err := t.pairs.Play(ctx, pair)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}

func (t *thread) read(o pairOrder, fetch fetchFunc) (d spsa.Pair, err error) {
	d.Index = o.Index
	if d.Openings, err = o.openings(o.Seed); err != nil {
		return d, err
	}
	for side, id := range o.Players {
		if d.Players[side], err = t.player(id, fetch); err != nil {
			return d, err
		}
	}
	for _, fen := range o.Positions {
		p, err := board.ParseFEN(fen)
		if err != nil {
			return d, err
		}
		d.Positions = append(d.Positions, p)
	}
	if len(d.Positions) == 0 {
		return d, nil
	}
	if d.Referee, err = t.player(o.Referee, fetch); err == nil {
		d.Referee.Weights = d.Referee.Weights.Clone()
		d.Referee.Weights.K = o.RefereeK
	}
	return d, err
}
