package horizon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// Choice is a move as a search sees it.
type Choice struct {
	Move  board.Move
	Score eval.Score
	// Line is the play that the search expects, from Move on.
	Line []board.Move
	// Depth is the depth that the search reached.
	Depth int
}

func newChoice(r search.Result) Choice {
	line := slices.Clone(r.PV)
	if len(line) == 0 && r.Move != board.NoMove {
		line = []board.Move{r.Move}
	}
	return Choice{r.Move, r.Score, line, r.Depth}
}

// smallHashMB suits short searches, each of which first clears the table.
const smallHashMB = 2

// defaultWeights are shared, so that a pool can tell that two players have the same.
var defaultWeights = sync.OnceValue(eval.Default)

// isForeign reports whether a player's weights and techniques are out of reach, as another engine's are.
func isForeign(p player.Player) bool { return p.IsUCI() || p.New != nil }

// isOwnSearch reports whether a player is Farsight's engine, and no textbook search.
func isOwnSearch(p player.Player) bool { return !isForeign(p) && p.Algo == "" }

// named returns a player with the weights and the name under which its results are stored.
// The name stays when the player is then varied.
func named(p player.Player) player.Player {
	if p.Weights == nil && !isForeign(p) {
		p.Source, p.Weights = "default", defaultWeights()
	}
	p.Name = p.Label()
	return p
}

// withSmallHash returns a player as a judge starts it.
func withSmallHash(p player.Player) player.Player {
	if isOwnSearch(p) {
		p.HashMB = cmp.Or(p.HashMB, smallHashMB)
	}
	return p
}

// playerText writes a player as the --weights of a command that searches just as a
// judge does. It is "" for a searcher or weights that no command can name.
func playerText(p player.Player) string {
	if !p.IsUCI() && p.New == nil && p.Source == "" {
		p.Source = player.BuiltInName(p.Weights)
	}
	if p.New != nil || !p.IsUCI() && p.Source == "" {
		return ""
	}
	p.Name = ""
	return withSmallHash(p).String()
}

// atDepth returns a player with a depth for its only limit.
func atDepth(p player.Player, depth int) player.Player {
	p.Limit = search.Limit{Depth: depth}
	return p
}

// without returns a player with some more techniques off.
func without(p player.Player, techniques search.Techniques) player.Player {
	p.Off |= techniques
	return p
}

func withQuiescence(p player.Player) player.Player {
	p.Off &^= search.Quiescence
	return p
}

// withOption returns an engine with an option set, in place of any earlier setting of it.
func withOption(p player.Player, option uci.Option) player.Player {
	others := slices.DeleteFunc(slices.Clone(p.Engine.Options), func(o uci.Option) bool { return strings.EqualFold(o.Name, option.Name) })
	p.Engine.Options = append(others, option)
	return p
}

// withWeightsOf returns a player with another's weights, and with the text that names them.
func withWeightsOf(p, other player.Player) player.Player {
	other.Name, other.Algo, other.Seed, other.Off, other.Parameters = p.Name, p.Algo, p.Seed, p.Off, p.Parameters
	other.Limit, other.HashMB, other.Threads = p.Limit, p.HashMB, p.Threads
	return other
}

// use lends a player's searcher, reset, for the length of a call.
func (j *Judge) use(ctx context.Context, p player.Player, use func(search.Searcher) error) error {
	return j.searchers.Use(ctx, withSmallHash(p), func(s *player.Searcher) error {
		s.Reset()
		return use(s.Searcher)
	})
}

// search runs one search to its limit. One that the context cut short is an error.
func (j *Judge) search(ctx context.Context, who player.Player, game *board.Game, request search.Request) (choice Choice, err error) {
	err = j.use(ctx, who, func(s search.Searcher) error {
		result, err := s.Search(ctx, game, request)
		choice = newChoice(result)
		return cmp.Or(ctx.Err(), err)
	})
	if err == nil && choice.Score == eval.NoScore {
		err = noScore(ctx, who, game.Position())
	}
	return choice, err
}

// noScore returns the error for a search without a score, with the reason if the engine's examination has one.
func noScore(ctx context.Context, who player.Player, p *board.Position) error {
	return cmp.Or(who.NeedScores(ctx), fmt.Errorf("%s gave no score in %s", who.Label(), p.FEN()))
}

// searchToDepth returns a fresh search with a depth for its only limit, as "go depth" gives it. It has no PV.
func (j *Judge) searchToDepth(ctx context.Context, who player.Player, p *board.Position, depth int, only []board.Move) (result search.Result, err error) {
	err = j.use(ctx, who, func(s search.Searcher) error {
		result, err = s.Search(ctx, board.NewGame(*p), search.Request{Limit: search.Limit{Depth: depth}, Moves: only})
		return cmp.Or(ctx.Err(), err)
	})
	if err == nil && result.Score == eval.NoScore {
		err = noScore(ctx, who, p)
	}
	result.PV, result.Depth = nil, depth
	return result, err
}

// choose returns the move that a subject plays when it is asked afresh.
func (j *Judge) choose(ctx context.Context, subject player.Player, p *board.Position) (Choice, error) {
	if subject.Limit == (search.Limit{}) {
		return Choice{}, errors.New("the subject needs a limit of depth or nodes")
	}
	return j.search(ctx, subject, board.NewGame(*p), search.Request{Limit: subject.Limit})
}

// play returns the subject's own choice, and its view of a move at the depth that it
// reaches. The two are the same if move is [board.NoMove].
func (j *Judge) play(ctx context.Context, subject player.Player, p *board.Position, move board.Move) (own, view Choice, err error) {
	if err := checkMove(p, move); err != nil {
		return own, view, err
	}
	own, err = j.choose(ctx, subject, p)
	if err != nil || move == board.NoMove || move == own.Move {
		return own, own, err
	}
	request := search.Request{Limit: search.Limit{Depth: max(own.Depth, 1)}, Moves: []board.Move{move}}
	view, err = j.search(ctx, subject, board.NewGame(*p), request)
	view.Depth = own.Depth
	return own, view, err
}

func checkMove(p *board.Position, move board.Move) error {
	switch {
	case len(p.Moves()) == 0:
		return fmt.Errorf("the game is over in %s, so there is no move to judge", p.FEN())
	case move != board.NoMove && !p.IsLegal(move):
		return fmt.Errorf("%v is illegal in %s", move, p.FEN())
	}
	return nil
}
