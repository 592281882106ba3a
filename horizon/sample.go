package horizon

import (
	"context"
	"errors"
	"iter"
	"math/rand/v2"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
)

const (
	openingMoves = 8 // a sample begins after these
	// A position is undecided if the referee expects the mover to score within
	// undecidedMargin of a half. That is not worth asking if the game's own
	// score lies beyond plainlyDecided.
	undecidedMargin            = 0.25
	plainlyDecided  eval.Score = 500
)

// Site is a position in a game.
type Site struct {
	Position board.Position
	// Game is the index of the game among those sampled, and Ply that of the move.
	Game, Ply int

	gameID int64      // 0 unless the game is a stored one
	played board.Move // with which the game went on
}

// Sample draws up to n different positions in a random order, one from each game
// before a second from any. It leaves out the opening, forced moves, and positions
// that the game's own score calls decided. The referee will turn down some more,
// so draw about twice as many as [Rate] is to use.
func Sample(games []*data.Game, n int, seed uint64) (sites []Site) {
	load := func(i int) (*data.Game, error) { return games[i], nil }
	for site := range sampleOf(len(games), load, n, seed) {
		sites = append(sites, site)
	}
	return sites
}

// sampleOf is [Sample], and loads each game only when it comes to it. An error is the last thing that it yields.
func sampleOf(count int, load func(i int) (*data.Game, error), n int, seed uint64) iter.Seq2[Site, error] {
	return func(yield func(Site, error) bool) {
		rng := rand.New(rand.NewPCG(seed, 0))
		order := rng.Perm(count)
		games, left := make([]*data.Game, count), make([][]int, count) // left has the plies not yet drawn
		seen := map[uint64]bool{}
		for len(order) > 0 {
			unspent := order[:0]
			for _, i := range order {
				if len(seen) >= n {
					return
				}
				if games[i] == nil {
					game, err := load(i)
					if err != nil {
						yield(Site{}, err)
						return
					}
					games[i], left[i] = game, eligiblePlies(game, rng)
				}
				if len(left[i]) == 0 {
					continue
				}
				ply := left[i][0]
				left[i], unspent = left[i][1:], append(unspent, i)
				p := games[i].Until(ply).Position()
				if seen[p.Hash()] {
					continue
				}
				seen[p.Hash()] = true
				if !yield(Site{Position: *p, Game: i, Ply: ply, played: games[i].Moves[ply]}, nil) {
					return
				}
			}
			order = unspent
		}
	}
}

func eligiblePlies(g *data.Game, rng *rand.Rand) (plies []int) {
	fromStart := g.Start == board.Start()
	var moves []board.Move
	for ply, p := range g.Positions() {
		score := g.Score(ply)
		opening := ply < g.Opening || fromStart && p.MoveNumber() <= openingMoves
		decided := score != eval.NoScore && max(score, -score) > plainlyDecided
		moves = p.AppendMoves(moves[:0])
		if !opening && !decided && len(moves) > 1 {
			plies = append(plies, ply)
		}
	}
	rng.Shuffle(len(plies), func(a, b int) { plies[a], plies[b] = plies[b], plies[a] })
	return plies
}

// Draw is a seeded way to pick stored games.
type Draw struct {
	Games store.Filter
	// Unseen leaves out the games that a fit can have seen. With PreferUnseen, an [Experiment] does so if that leaves any.
	Unseen, PreferUnseen bool
	Seed                 uint64
}

// gameIDs returns the ids of up to n games.
func (d Draw) gameIDs(ctx context.Context, db *store.DB, n int) ([]int64, error) {
	ids, err := db.GameIDs(ctx, d.Games, d.Unseen)
	switch {
	case err != nil:
		return nil, err
	case len(ids) == 0 && d.Unseen:
		return nil, errors.New("--unseen leaves no game, since training or tuning may have used all that were chosen; 'farsight selfplay' adds fresh ones")
	case len(ids) == 0:
		return nil, errors.New("no stored game fits; 'farsight status' lists the runs")
	}
	rand.New(rand.NewPCG(d.Seed, 1)).Shuffle(len(ids), func(a, b int) { ids[a], ids[b] = ids[b], ids[a] })
	return ids[:min(n, len(ids))], nil
}

// EachSite yields up to n positions from up to maxGames games, and reads no game before it
// needs it. An error is the last thing that it yields.
func (d Draw) EachSite(ctx context.Context, db *store.DB, n, maxGames int) iter.Seq2[Site, error] {
	return func(yield func(Site, error) bool) {
		ids, err := d.gameIDs(ctx, db, maxGames)
		if err != nil {
			yield(Site{}, err)
			return
		}
		load := func(i int) (*data.Game, error) {
			game, err := db.Game(ctx, ids[i])
			if err != nil {
				return nil, err
			}
			return &game.Game, nil
		}
		isEmpty := true
		for site, err := range sampleOf(len(ids), load, n, d.Seed) {
			site.gameID, isEmpty = ids[site.Game], false
			if !yield(site, err) {
				return
			}
		}
		if isEmpty {
			yield(Site{}, errors.New("the games have no undecided position past the opening"))
		}
	}
}

// Sites returns all that [Draw.EachSite] yields, which is at least one position.
func (d Draw) Sites(ctx context.Context, db *store.DB, n, maxGames int) (sites []Site, err error) {
	for site, err := range d.EachSite(ctx, db, n, maxGames) {
		if err != nil {
			return nil, err
		}
		sites = append(sites, site)
	}
	return sites, nil
}
