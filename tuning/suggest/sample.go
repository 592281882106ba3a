package suggest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

const (
	// A sample has positionsPerSecond for the job's time, within these bounds. That leaves
	// one core time for a few rounds.
	positionsPerSecond, fewestKept, mostKept = 2000, 40_000, 800_000
	// One game in testEvery is kept from the search, and there must be fewestGames of either sort.
	testEvery, fewestGames = 3, 20
)

// An example is a position with the expected score that the weights should give it.
type example struct {
	position board.Position
	game     int64
	phase    int
	target   float64
	// slope is the expected score that a centipawn adds here.
	slope float64
	// residual is what the known terms leave unexplained, and left what the accepted ideas then do.
	residual, left float64
}

func (e *example) middlegame() float64 { return float64(e.phase) / eval.MaxPhase }

// blocks yields runs of examples that have one phase, none longer than a size.
func blocks(examples []example, size int) iter.Seq[[]example] {
	return func(yield func([]example) bool) {
		for len(examples) > 0 {
			n := 1
			for n < min(size, len(examples)) && examples[n].phase == examples[0].phase {
				n++
			}
			if !yield(examples[:n]) {
				return
			}
			examples = examples[n:]
		}
	}
}

// sample keeps a fair selection of the examples that it is given.
type sample struct {
	examples   []example
	most, seen int
	k, blend   float64
	random     *rand.Rand
}

func (s *sample) add(p *board.Position, label tuning.Label) error {
	e := example{position: *p, game: label.Group, phase: eval.Phase(p), target: label.Result}
	expected := eval.Score(label.Score).Expected(s.k)
	if math.IsNaN(label.Result) {
		e.target = expected
	} else if label.HasScore {
		e.target += s.blend * (expected - label.Result)
	}
	s.seen++
	if len(s.examples) < s.most {
		s.examples = append(s.examples, e)
	} else if i := s.random.IntN(s.seen); i < s.most {
		s.examples[i] = e
	}
	return nil
}

// load returns the examples to search and those to test on, each in the order of their phases.
func (j *Job) load(ctx context.Context) (searched, tested []example, err error) {
	s := &sample{most: min(max(int(j.Time.Seconds()*positionsPerSecond), fewestKept), mostKept), random: rand.New(rand.NewPCG(1, 1))}
	s.k, s.blend = j.From.K, j.Blend
	if j.Findings {
		err = s.addFindings(ctx, j.DB)
	} else {
		err = j.Load(ctx, &dataset.Loader{Method: j.Method, K: s.k, Threads: j.Threads, Add: s.add})
	}
	if err != nil {
		return nil, nil, err
	}
	// The sort moves indexes, as an example is large.
	const tests = eval.MaxPhase + 1
	var places [2 * tests][]int
	for i := range s.examples {
		place := s.examples[i].phase
		if rand.NewPCG(uint64(s.examples[i].game), 1).Uint64()%testEvery == 0 {
			place += tests
		}
		places[place] = append(places[place], i)
	}
	searched, tested = s.pick(slices.Concat(places[:tests]...)), s.pick(slices.Concat(places[tests:]...))
	if games := [...]int{countGames(searched), countGames(tested)}; min(games[0], games[1]) < fewestGames {
		return nil, nil, fmt.Errorf("too little data: %d games to search and %d to test on, and each takes %d; 256 positions of a labelled file count as a game",
			games[0], games[1], fewestGames)
	}
	return searched, tested, nil
}

func (s *sample) pick(indexes []int) []example {
	examples := make([]example, len(indexes))
	for i, index := range indexes {
		examples[i] = s.examples[index]
	}
	return examples
}

func countGames(examples []example) int {
	games := map[int64]bool{}
	for i := range examples {
		games[examples[i].game] = true
	}
	return len(games)
}

// addFindings adds two positions for each blunder that fooled its subject, with the referee's
// scores: the end of the line that the subject expected, and that of the better line.
func (s *sample) addFindings(ctx context.Context, db *store.DB) error {
	for f, err := range horizon.All(ctx, db, store.FindingFilter{Fooled: new(true)}) {
		if err != nil {
			return err
		}
		for _, c := range []horizon.Choice{{Line: f.Expected.Line, Score: f.Played.Score}, f.Best} {
			if end := board.NewGame(f.Position, c.Line...).Position(); !end.InCheck() && c.Score != eval.NoScore {
				score := float64(c.Score.ForWhite(f.Position.Turn()))
				_ = s.add(end, tuning.Label{Result: math.NaN(), Score: score, HasScore: true, Group: f.Game}) // it never fails
			}
		}
	}
	if s.seen == 0 {
		return errors.New("the database has no findings that fooled their subject; 'farsight horizon scan' makes them")
	}
	return nil
}
