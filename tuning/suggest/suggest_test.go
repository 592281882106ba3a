package suggest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/eval/formula/machine"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/dataset"
)

var positions = sync.OnceValue(func() []board.Position { return testkit.Played(60) })

// known is small piece values, since random games are lopsided, and a bonus for doubled pawns.
func known() *eval.Weights {
	w := eval.Zero().Toward(eval.Material(), 0.2)
	for i := range w.Term("doubled") {
		w.Term("doubled")[i] = eval.Weight{MG: 1, EG: 1}
	}
	return w
}

// truth has the known terms at other values, and two more.
func truth() *eval.Weights {
	w := testkit.Must(known().With(formula.Term{Name: "facing", Count: "our.rooks & files(their.king)"}))
	w.Term("facing")[0], w.Term("bishop_pair")[0] = eval.Weight{MG: 60, EG: 30}, eval.Weight{MG: 40, EG: 40}
	for i := range w.Term("doubled") {
		w.Term("doubled")[i] = eval.Weight{MG: -50, EG: -50}
	}
	return w
}

// job labels each position with the noisy score of the one that lies some places on.
func job(t *testing.T, shift, threads int) *Job {
	var text strings.Builder
	all, evaluator, random := positions(), eval.NewEvaluator(truth()), rand.New(rand.NewPCG(1, 2))
	for i := range all {
		scored := &all[(i+shift)%len(all)]
		score := evaluator.Evaluate(scored).ForWhite(scored.Turn()) + eval.Score(30*random.NormFloat64())
		fmt.Fprintf(&text, "%s [%.4f]\n", all[i].FEN(), score.Expected(eval.DefaultK))
	}
	source := dataset.Source{Files: []string{"-"}, Stdin: strings.NewReader(text.String()), View: "white", Unfiltered: true}
	return &Job{Source: source, Method: dataset.Texel, From: known(), Time: time.Hour, Most: 2, Out: filepath.Join(t.TempDir(), "found.toml"), Threads: threads}
}

func TestItFindsPlantedTermsAndNotTheKnownOneWhoseWeightIsWrong(t *testing.T) {
	j := job(t, 0, 2)
	r := testkit.Must(j.Run(t.Context()))
	written := testkit.Must(eval.LoadFormulas(j.Out))
	want := map[string][2]int{"our.rooks & files(their.king)": {60, 30}, "count(our.bishops) >= 2": {40, 40}}
	if len(r.Terms) != len(want) || len(written) != len(want) {
		t.Fatalf("%+v", r.Terms)
	}
	for i, s := range r.Terms {
		weights, ok := want[s.Count]
		if off := max(s.MG-weights[0], weights[0]-s.MG, s.EG-weights[1], weights[1]-s.EG); !ok || off > 12 || s.Gain < 2*s.GainError || written[i].Count != s.Count {
			t.Errorf("%+v", s)
		}
		if len(s.Examples) != examplesPerTerm || s.Examples[0].Counts[0] == s.Examples[0].Counts[1] {
			t.Errorf("the examples are %v", s.Examples)
		}
	}
	testkit.Shows(t, r.Print, "Our rook, on a file with their king", "Having a second bishop", "unproved")
}

func TestLabelsOfOtherGamesSuggestNothing(t *testing.T) {
	j := job(t, len(positions())/3, 1)
	r := testkit.Must(j.Run(t.Context()))
	if _, err := os.Stat(j.Out); len(r.Terms) != 0 || err == nil {
		t.Errorf("%+v", r.Terms)
	}
	testkit.Shows(t, r.Print, "nothing is written")
}

func TestItRefusesTooLittleDataAndStopsWhenTold(t *testing.T) {
	j := job(t, 0, 1)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := j.Run(stopped); !errors.Is(err, context.Canceled) {
		t.Errorf("stopped: %v", err)
	}
	j.Stdin = strings.NewReader(board.StartFEN + " [0.5]\n")
	if _, err := j.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "too little data") {
		t.Errorf("one position: %v", err)
	}
}

// The sweep counts an idea from its words, and all else from its text.
func TestTheSweepCountsWhatEachIdeaSays(t *testing.T) {
	s := testkit.Must(newSweeper(1))
	var block []example
	for i := 0; len(block) < 200; i += 37 {
		block = append(block, example{position: positions()[i], slope: 1, left: float64(i%7 - 3)})
	}
	parents := []idea{{parts: []part{{word: &s.words[0]}, {&s.words[s.subjects+2], s.subjects + 2, true}}}, {parts: []part{{word: &s.words[3], index: 3}}}}
	var children []idea
	for _, parent := range parents {
		for i := s.subjects; i < len(s.words); i++ {
			for _, isNegated := range []bool{false, true} {
				children = append(children, idea{parts: append(slices.Clip(parent.parts), part{&s.words[i], i, isNegated})})
			}
		}
	}
	want, counter := make([][2]float64, len(children)), machine.New(rulesOf(children), nil, nil)
	for _, e := range block {
		for i, counts := range counter.Counts(&e.position) {
			n := float64(counts[0] - counts[1])
			want[i] = [2]float64{want[i][0] + e.left*n, want[i][1] + n*n}
		}
	}
	for i, got := range s.benches[0].tally(block, parents, s.subjects).sums {
		if got != want[i] {
			t.Errorf("%+v: %v, want %v", children[i].term(), got, want[i])
		}
	}
}
