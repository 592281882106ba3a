package horizon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// Player is a subject or a referee. [NewPlayer] makes one; fill it in yourself to
// bring a searcher of your own. Do not change one that a [Judge] has used.
type Player struct {
	// Name labels results.
	Name string
	// Options configure Farsight's engine. Nil weights are the default ones.
	Options search.Options
	Limit   search.Limit
	// New, if set, makes the searcher in place of [search.New]. One that is an
	// io.Closer is closed after use. With New and no weights, the player is taken
	// for another engine, whose switches are out of reach: its blunders are never
	// of the kind Pruning, and only depth can cure them.
	New func(ctx context.Context, options search.Options) (search.Searcher, error)
	// Identity tells what New makes from all other searchers, since stored
	// results are filed under it. If it is empty, Name serves.
	Identity string

	// who is what NewPlayer was given, for the text of commands.
	who player.Player
	// content stands for the files of another engine.
	content func() string
}

// NewPlayer returns a player as a subject or a referee.
func NewPlayer(who player.Player) *Player {
	p := &Player{
		Name: who.Label(), Limit: who.Limit, who: who,
		Options: search.Options{Weights: who.Weights, Off: who.Off, Parameters: who.Parameters, HashMB: who.HashMB, Threads: who.Threads},
	}
	if who.IsUCI() {
		p.content = sync.OnceValue(who.Build)
	}
	if who.IsUCI() || who.Algo != "" {
		p.Identity = who.ID()
		p.New = func(ctx context.Context, options search.Options) (search.Searcher, error) {
			variant := who
			variant.Weights, variant.Off = options.Weights, options.Off
			return variant.Start(ctx)
		}
	}
	return p
}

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

func (p *Player) foreign() bool { return p.New != nil && p.Options.Weights == nil }

func (p *Player) weights() *eval.Weights {
	if p.Options.Weights == nil {
		return eval.Default()
	}
	return p.Options.Weights
}

func (p *Player) start(ctx context.Context) (search.Searcher, error) {
	if p.New != nil {
		return p.New(ctx, p.Options)
	}
	options := p.Options
	options.Weights, options.HashMB = p.weights(), cmp.Or(options.HashMB, smallHashMB)
	return search.New(options), nil
}

// text writes the player as the --weights of a command that searches just as a
// judge does. It is "" for a searcher that no command can start.
func (p *Player) text() string {
	who := p.who
	if p.New != nil && !who.IsUCI() && who.Algo == "" {
		return ""
	}
	if who.Name, who.Limit = "", p.Limit; !who.IsUCI() {
		who.Weights, who.Off, who.Parameters, who.Threads = p.weights(), p.Options.Off, p.Options.Parameters, p.Options.Threads
	}
	if !who.IsUCI() && who.Source == "" {
		if who.Source = builtInName(who.Weights); who.Source == "" {
			return ""
		}
	}
	if p.New == nil {
		who.HashMB = cmp.Or(p.Options.HashMB, smallHashMB)
	}
	return who.String()
}

var builtIn = []string{"default", "material", "zero"}

// builtInName returns the name that gives just these weights, or "".
func builtInName(weights *eval.Weights) string {
	for _, name := range builtIn {
		if known, err := eval.Load(name); err == nil && slices.Equal(known.Values, weights.Values) {
			return name
		}
	}
	return ""
}

// callWeights has the text of another player name the weights, with any changes that it makes to them.
func (p *Player) callWeights(as player.Player) {
	as.Algo, as.Seed = p.who.Algo, p.who.Seed
	p.who = as
}

// atDepth returns the player with a depth for its only limit.
func (p Player) atDepth(depth int) *Player {
	p.Limit = search.Limit{Depth: depth}
	return &p
}

// without returns the player with some more techniques off.
func (p Player) without(techniques search.Techniques) *Player {
	p.Options.Off |= techniques
	return &p
}

// role tells apart the searchers that one player needs.
type role int

const (
	asItself role = iota
	asSecond      // the same again, to follow one move beside the best
	withQuiescence
	withBetterWeights
)

// cast returns a player as it is in a role.
func (j *Judge) cast(p Player, r role) *Player {
	switch r {
	case withQuiescence:
		p.Options.Off &^= search.Quiescence
	case withBetterWeights:
		p.Options.Weights = j.referee.weights()
		if p.callWeights(player.Player{}); !j.referee.foreign() {
			p.callWeights(j.referee.who)
		}
	}
	return &p
}

type seat struct {
	player *Player
	role   role
}

// maxSeats bounds the idle searchers that a judge keeps.
const maxSeats = 32

// searcher returns the reset searcher of a player in a role.
func (j *Judge) searcher(ctx context.Context, player *Player, r role) (search.Searcher, error) {
	if s, ok := j.searchers[seat{player, r}]; ok {
		s.Reset()
		return s, nil
	}
	s, err := j.cast(*player, r).start(ctx)
	if err == nil {
		j.searchers[seat{player, r}] = s
	}
	return s, err
}

// dismiss closes all searchers. None may be in the middle of a search.
func (j *Judge) dismiss() error {
	var errs []error
	for _, s := range j.searchers {
		if closer, ok := s.(io.Closer); ok {
			errs = append(errs, closer.Close())
		}
	}
	clear(j.searchers)
	return errors.Join(errs...)
}

// search runs one search to its limit. One that the context cut short is an error.
func (j *Judge) search(ctx context.Context, player *Player, r role, p *board.Position, request search.Request) (Choice, error) {
	s, err := j.searcher(ctx, player, r)
	if err != nil {
		return Choice{}, err
	}
	result, err := s.Search(ctx, board.NewGame(*p), request)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return Choice{}, err
	}
	if result.Score == eval.NoScore {
		return Choice{}, fmt.Errorf("%s gave no score in %s", player.Name, p.FEN())
	}
	return newChoice(result), nil
}

// Play returns the subject's own choice if move is [board.NoMove]. Otherwise it
// returns the subject's view of that move, at the depth that it reaches.
func (j *Judge) Play(ctx context.Context, subject *Player, p *board.Position, move board.Move) (Choice, error) {
	_, view, err := j.play(ctx, subject, p, move)
	return view, err
}

func (j *Judge) play(ctx context.Context, subject *Player, p *board.Position, move board.Move) (own, view Choice, err error) {
	if err := checkMove(p, move); err != nil {
		return own, view, err
	}
	if subject.Limit == (search.Limit{}) {
		return own, view, errors.New("the subject needs a limit of depth or nodes")
	}
	if len(j.searchers) > maxSeats {
		if err := j.dismiss(); err != nil {
			return own, view, err
		}
	}
	own, err = j.search(ctx, subject, asItself, p, search.Request{Limit: subject.Limit})
	if err != nil || move == board.NoMove || move == own.Move {
		return own, own, err
	}
	request := search.Request{Limit: search.Limit{Depth: max(own.Depth, 1)}, Moves: []board.Move{move}}
	view, err = j.search(ctx, subject, asItself, p, request)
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
