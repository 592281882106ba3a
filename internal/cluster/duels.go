package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/spsa"
)

// A duelOrder is a [duel.Duel] in a form that can travel. Players are given by their IDs.
type duelOrder struct {
	order
	Seed      uint64    `json:"seed,string"`
	Players   [2]string `json:"players"`
	Positions []string  `json:"positions,omitempty"`
	Referee   string    `json:"referee,omitempty"`
	// RefereeK is that of its weights. Their hash leaves it out, but verdicts depend on it.
	RefereeK float64 `json:"referee_k,omitempty"`
}

func newDuelOrder(d spsa.Pair) duelOrder {
	o := duelOrder{order: newOrder(d.Openings, d.Index), Seed: d.Openings.Seed, Players: [2]string{d.Players[0].ID(), d.Players[1].ID()}}
	for _, p := range d.Positions {
		o.Positions = append(o.Positions, p.FEN())
	}
	if len(d.Positions) > 0 {
		o.Referee, o.RefereeK = d.Referee.ID(), d.Referee.Weights.K
	}
	return o
}

// A duelJob is what a session has in place of games.
type duelJob struct {
	keep func(int, spsa.Outcome) error

	mutex   sync.Mutex
	open    map[int]spsa.Pair
	weights map[string]*eval.Weights // by hash
}

// RunDuels is Run for the steps of tuning by perturbation. It returns when keep has got all their outcomes.
func (c *Coordinator) RunDuels(ctx context.Context, duels iter.Seq[spsa.Pair], keep func(int, spsa.Outcome) error) error {
	job := &duelJob{keep: keep, open: map[int]spsa.Pair{}, weights: map[string]*eval.Weights{}}
	var refusal error
	indexes := func(yield func(int) bool) {
		for d := range duels {
			if refusal = job.admit(d); refusal != nil || !yield(d.Index) {
				return
			}
		}
	}
	err := c.serve(ctx, &session{Job: Job{Indexes: indexes}, duels: job})
	return errors.Join(err, refusal)
}

func (j *duelJob) admit(d spsa.Pair) error {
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

func (j *duelJob) duel(index int) spsa.Pair {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.open[index]
}

func (j *duelJob) weightsWith(hash string) *eval.Weights {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.weights[hash]
}

// accept returns what stores a delivery, if all its outcomes are possible.
func (j *duelJob) accept(b *openBatch, message []byte) (d delivery, store func() error, err error) {
	if err := json.Unmarshal(message, &d); err != nil {
		return d, nil, fmt.Errorf("its outcomes cannot be read: %w", err)
	}
	if len(d.Outcomes) != len(b.Duels) {
		return d, nil, fmt.Errorf("it returned %d outcomes for a batch of %d", len(d.Outcomes), len(b.Duels))
	}
	for i, order := range b.Duels {
		if err := j.duel(order.Index).Check(d.Outcomes[i]); err != nil {
			return d, nil, fmt.Errorf("step %d: %w", order.Index+1, err)
		}
	}
	return d, func() (err error) {
		for i := 0; i < len(b.Duels) && err == nil; i++ {
			err = j.keep(b.Duels[i].Index, d.Outcomes[i])
		}
		return err
	}, nil
}

// A duelTable is where a worker's thread plays duels. It holds no process and no file.
type duelTable struct {
	spsa.Table
	weights map[string]*eval.Weights // the latest, by hash
}

func (t *duelTable) play(ctx context.Context, b *batch, fetch fetchFunc) (d delivery, err error) {
	began := time.Now()
	for _, order := range b.Duels {
		task, err := t.read(order, fetch)
		if err != nil {
			return d, err
		}
		outcome, err := t.Play(ctx, task)
		if err != nil {
			return d, err
		}
		d.Outcomes = append(d.Outcomes, outcome)
	}
	d.Seconds = time.Since(began).Seconds()
	return d, nil
}

func (t *duelTable) read(o duelOrder, fetch fetchFunc) (d spsa.Pair, err error) {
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

func (t *duelTable) player(id string, fetch fetchFunc) (p player.Player, err error) {
	const mostWeights = 16
	if p, err = player.ParseID(id); err != nil {
		return p, fmt.Errorf("cannot play as %.200q: %w", id, err)
	}
	if p.Weights = t.weights[p.Source]; p.Weights != nil {
		return p, nil
	}
	if t.weights == nil || len(t.weights) >= mostWeights {
		t.weights = map[string]*eval.Weights{}
	}
	if p.Weights, err = fetchWeights(p.Source, fetch); err == nil {
		t.weights[p.Source] = p.Weights
	}
	return p, err
}
