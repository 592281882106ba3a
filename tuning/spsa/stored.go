package spsa

import (
	"cmp"
	"context"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay/match"
)

// ending is the part of a [Result] that the stored steps and matches do not tell.
type ending struct {
	Paths  []Path             `json:"paths"` // without their Values
	Values map[string]float64 `json:"values"`
	Share  float64            `json:"share"`
}

func endingOf(r *Result) *ending {
	e := &ending{Paths: slices.Clone(r.Paths), Values: r.Values}
	for i := range e.Paths {
		e.Paths[i].Values = nil
	}
	if r.Proof != nil {
		e.Share = r.Proof.Share
	}
	return e
}

// ResultOf returns the Steps, Paths, Proof and Values of a stored run, with the points of each path.
// Values is nil if the run has not finished, or if an older version kept a share that it did not store.
func ResultOf(ctx context.Context, db *store.DB, stored store.Run) (*Result, [][]store.SPSAPoint, error) {
	asked, settingsErr := run.SettingsOf[settings](stored)
	saved, stateErr := run.StateOf[state](stored)
	matches, matchesErr := db.Matches(ctx, stored.ID)
	points, err := db.SPSAPaths(ctx, stored.ID)
	if err := cmp.Or(settingsErr, stateErr, matchesErr, err); err != nil {
		return nil, nil, err
	}
	r := &Result{Run: stored.ID, Seed: stored.Seed, interrupted: stored.Finished.IsZero()}
	for i, path := range points {
		first, last := path[0], path[len(path)-1]
		round := func(value float64) float64 { return value }
		if p, isKnown := asked.parameter(i); isKnown {
			round = func(value float64) float64 { return rounded(p, value) }
		}
		r.Steps = last.Steps
		r.Paths = append(r.Paths, Path{
			Name: last.Name, Start: round(first.Value), Tuned: round(last.Value), Low: round(last.Low), High: round(last.High), State: State(last.State),
		})
	}
	if !r.interrupted {
		r.Proof, _ = match.StoredProof(matches)
		r.end(saved.Ending)
	}
	return r, points, nil
}

// end adds how a run finished. Of an older one, which has no ending, it adds what follows from its proof.
func (r *Result) end(e *ending) {
	if e != nil {
		r.Paths, r.Values = e.Paths, e.Values
		if r.Proof != nil {
			r.Proof.Share = e.Share
		}
		return
	}
	if r.Proof != nil && r.Proof.Kept {
		return
	}
	r.Values = map[string]float64{}
	for _, path := range r.Paths {
		r.Values[path.Name] = path.Start
		if r.Proof == nil {
			r.Values[path.Name] = path.Tuned
		}
	}
}

// parameter reads a stored line back, as far as rounding needs it.
func (s settings) parameter(i int) (p player.Parameter, isKnown bool) {
	if i >= len(s.Parameters) {
		return p, false
	}
	line := csv.NewReader(strings.NewReader(s.Parameters[i]))
	line.TrimLeadingSpace = true
	fields, err := line.Read()
	numbers := []*float64{&p.Value, &p.Min, &p.Max, &p.Step}
	if err != nil || len(fields) < 2+len(numbers) {
		return p, false
	}
	p.Name, p.Whole = fields[0], fields[1] == "int"
	for n, number := range numbers {
		if *number, err = strconv.ParseFloat(fields[2+n], 64); err != nil {
			return p, false
		}
	}
	return p, p.Step > 0
}
