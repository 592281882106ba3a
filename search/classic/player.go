package classic

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

// Player plays chess by a textbook search.
//
// Given a depth and no other limit, it searches that depth once, so that its
// node count is the textbook's. Under any other limit, or with a table, it
// deepens one ply at a time and answers with the last search that it finished.
type Player struct {
	options   Options
	evaluator *eval.Evaluator
	tt        transpositionTable
	analogies *analogies

	budget
	rootMoves    []board.Move // the first moves to consider
	previousBest board.Move   // the best of them one iteration ago
	earlier      []uint64     // the hashes of the game's positions before the root
	selDepth     int
	stack        [maxPly + 1]node
}

// New returns a player, or an error if the options make no sense.
func New(options Options) (*Player, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	if options.Weights == nil {
		options.Weights = eval.Default()
	}
	s := &Player{options: options, evaluator: eval.NewEvaluator(options.Weights)}
	if options.Table {
		s.tt = make(transpositionTable, tableSize)
	}
	if options.Analogy {
		s.analogies = new(analogies)
	}
	return s, nil
}

// Reset forgets all that earlier searches left behind.
func (s *Player) Reset() {
	clear(s.tt)
	if s.analogies != nil {
		*s.analogies = analogies{}
	}
}

// Search chooses a move. It fails only if one of request.Moves is not legal.
func (s *Player) Search(ctx context.Context, game *board.Game, request search.Request) (search.Result, error) {
	p := game.Position()
	moves, err := firstMoves(p, request.Moves)
	if err != nil {
		return search.Result{}, err
	}
	s.budget = newBudget(ctx, request.Limit, p.Turn())
	s.earlier, s.previousBest = game.Hashes(), board.NoMove
	for ply := range s.stack {
		s.stack[ply].ply, s.stack[ply].killers = ply, killers{}
	}
	root := &s.stack[0]
	root.Position = *p
	if len(moves) == 0 {
		return search.Result{Score: root.withoutMoves(), Line: 1}, nil
	}

	first, last := 1, search.MaxDepth
	if request.Depth > 0 {
		last = min(request.Depth, last)
	}
	if s.options.Algorithm == Random {
		moves, last = []board.Move{randomMove(s.options.Seed, game, moves)}, 1
	} else if request.Limit == (search.Limit{Depth: last}) && !s.options.Table {
		first = last
	}
	result := s.iterativeDeepening(moves, first, last, request)
	result.Nodes, result.Time = s.nodes, time.Since(s.began)
	return result, nil
}

// firstMoves returns the legal moves, or those of them that were asked for.
func firstMoves(p *board.Position, only []board.Move) ([]board.Move, error) {
	for _, m := range only {
		if !p.IsLegal(m) {
			return nil, fmt.Errorf("%v is not a legal move in %s", m, p.FEN())
		}
	}
	return slices.DeleteFunc(p.Moves(), func(m board.Move) bool {
		return len(only) > 0 && !slices.Contains(only, m)
	}), nil
}

// iterativeDeepening is iterative deepening. Each search costs several times the one before,
// so repeating the shallow ones wastes little, and there is always an answer.
func (s *Player) iterativeDeepening(moves []board.Move, first, last int, request search.Request) search.Result {
	best := search.Result{Move: moves[0], Score: s.evaluate(&s.stack[0]), PV: []board.Move{moves[0]}, Line: 1}
	for depth := first; depth <= last; depth++ {
		s.rootMoves = slices.Clone(moves)
		for line := 1; line <= min(max(request.Lines, 1), len(moves)); line++ {
			result := s.searchRoot(depth)
			result.Line = line
			if s.stopped {
				if best.Depth == 0 && result.Move != board.NoMove {
					best, best.Depth = result, 0 // part of a search is better than none
				}
				return best
			}
			if line == 1 {
				best, s.previousBest = result, result.Move
			}
			if request.Progress != nil {
				request.Progress(result)
			}
			// The next line is the best of the other moves.
			s.rootMoves = slices.DeleteFunc(s.rootMoves, func(m board.Move) bool { return m == result.Move })
		}
		s.finishIteration()
		if s.stopped {
			break
		}
	}
	return best
}

// searchRoot runs the chosen algorithm once.
func (s *Player) searchRoot(depth int) search.Result {
	root := &s.stack[0]
	root.pv, s.selDepth = root.pv[:0], 0
	var value eval.Score
	switch {
	case s.options.Algorithm == Minimax:
		value = s.minimax(root, depth).ForWhite(root.Turn()) // the same change of sign leads back
	case s.options.Algorithm == Negamax:
		value = s.negamax(root, depth)
	case s.options.Refinements == Refinements{}:
		value = s.alphaBeta(root, depth, -infinity, infinity)
	default:
		value = s.refined(root, depth, -infinity, infinity)
	}
	result := search.Result{
		Score: value, PV: slices.Clone(root.pv), Depth: depth, SelDepth: s.selDepth,
		Nodes: s.nodes, Time: time.Since(s.began),
	}
	if len(root.pv) > 0 {
		result.Move = root.pv[0]
	}
	return result
}
