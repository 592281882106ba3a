package cluster

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/tuning/spsa"
)

// A batch has at most so many games, and no more than fit into a message at gameBytes each.
const mostGames, gameBytes = 32, 8 << 10

// A batch is all that a worker needs to play some games, but for the weights.
type batch struct {
	Player string         `json:"player"` // a [player.Player.ID]
	Rules  selfplay.Rules `json:"rules"`
	Seed   uint64         `json:"seed,string"`
	Games  []order        `json:"games"`
	// A batch has either games, or these and nothing else.
	Pairs []pairOrder `json:"pairs,omitempty"`
}

func (b *batch) size() int { return len(b.Games) + len(b.Pairs) }

// An order asks for one game. Unless it has an opening from the coordinator's
// book, the opening follows from the seed and the index.
type order struct {
	Index int    `json:"index"`
	FEN   string `json:"fen,omitempty"`
	Moves []byte `json:"moves,omitempty"`
}

// A delivery holds the games or outcomes of a batch, in its order.
type delivery struct {
	Worker   string         `json:"worker"`
	Seconds  float64        `json:"seconds"`
	Games    []played       `json:"games"`
	Outcomes []spsa.Outcome `json:"outcomes,omitempty"`
}

// played is what a game adds to its order.
type played struct {
	Moves   []byte       `json:"moves"`
	Scores  []byte       `json:"scores"`
	Opening int          `json:"opening"`
	Result  board.Result `json:"result"`
	Ending  board.Ending `json:"ending"`
	Nodes   int64        `json:"nodes"`
}

func newOrder(from selfplay.Openings, index int) order {
	if from.FollowsFromSeed() {
		return order{Index: index}
	}
	opening, _ := from.At(context.Background(), index) // it fails only if the context ends
	return order{index, opening.Start.FEN(), pack(opening.Moves)}
}

// opening returns the book's opening, or else the usual start and no moves.
func (o order) opening() (opening openings.Opening, err error) {
	opening = openings.Opening{Start: board.Start(), Moves: unpack[board.Move](o.Moves)}
	if o.Index < 0 {
		return opening, errors.New("a game has a negative index")
	}
	if o.FEN != "" {
		opening.Start, err = board.ParseFEN(o.FEN)
	}
	return opening, err
}

// openings returns the sequence that has the order's opening at its index.
func (o order) openings(seed uint64) (selfplay.Openings, error) {
	opening, err := o.opening()
	if o.FEN == "" {
		return selfplay.Openings{Seed: seed}, err
	}
	return selfplay.FixedOpening(opening), err
}

func newPlayed(g *data.Game, nodes int64) played {
	return played{pack(g.Moves), pack(g.Scores), g.Opening, g.Result, g.Ending, nodes}
}

// game returns the game that was played for an order, trusting nothing in it.
func (p *played) game(o order, name string) (data.Game, error) {
	opening, err := o.opening()
	g := data.Game{
		White: name, Black: name, Start: opening.Start, Opening: p.Opening, Result: p.Result, Ending: p.Ending,
		Moves: unpack[board.Move](p.Moves), Scores: unpack[eval.Score](p.Scores),
	}
	switch {
	case err != nil:
		return g, err
	case len(g.Scores) != len(g.Moves):
		return g, fmt.Errorf("it has %d scores for %d moves", len(g.Scores), len(g.Moves))
	case g.Opening < 0 || g.Opening > len(g.Moves) || o.FEN != "" && !slices.Equal(g.Moves[:g.Opening], opening.Moves):
		return g, errors.New("it has another opening than it was given")
	}
	return g, cmp.Or(checkScores(g.Scores), replay(&g))
}

func checkScores(scores []eval.Score) error {
	for ply, s := range scores {
		if s != eval.NoScore && max(s, -s) > eval.Mate {
			return fmt.Errorf("the score of ply %d is %d", ply, int(s))
		}
	}
	return nil
}

// replay checks a game's moves and its result against the rules.
func replay(g *data.Game) error {
	game := board.NewGame(g.Start)
	for ply, m := range g.Moves {
		if !game.Position().IsLegal(m) {
			return fmt.Errorf("ply %d, %v, is illegal", ply, m)
		}
		game.Play(m)
	}
	result, ending := game.Outcome()
	if result == board.Unfinished && g.Result != board.Unfinished && g.Result <= board.BlackWins {
		result, ending = g.Result, data.Adjudication
	}
	if result == board.Unfinished || g.Result != result || g.Ending != ending {
		return fmt.Errorf("its moves do not lead to %v by %.40q", g.Result, g.Ending)
	}
	return nil
}

// pack gives each value two bytes, the low one first.
func pack[T board.Move | eval.Score](values []T) []byte {
	packed := make([]byte, 0, 2*len(values))
	for _, v := range values {
		packed = binary.LittleEndian.AppendUint16(packed, uint16(v))
	}
	return packed
}

func unpack[T board.Move | eval.Score](packed []byte) []T {
	values := make([]T, len(packed)/2)
	for i := range values {
		values[i] = T(int16(binary.LittleEndian.Uint16(packed[2*i:])))
	}
	return values
}
