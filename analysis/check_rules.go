package analysis

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/search"
)

// mostFailures is how many crashes and illegal moves are reported. One bug often causes many.
const mostFailures = 4

// hardPositions tempt an engine into an illegal move, or leave it only a rare one.
// Each is a FEN with any moves after it, and is also tried with the colours swapped.
var hardPositions = []string{
	// Castling would save the king, but leaves check, crosses it or ends in it.
	"4r1k1/5ppp/8/8/8/8/PPP2PPP/R3K2R w KQ - 0 1",
	"3r1rk1/6pp/8/8/8/8/PPP3PP/R3K2R w KQ - 0 1",
	"2r3rk/7p/8/8/8/8/PP3P1P/R3K2R w KQ - 0 1",
	// The rights are gone, though king and rooks are at home.
	"r4rk1/pppq1ppp/8/8/8/8/PPP2PPP/R3K2R w KQ - 0 1; Rb1 a6 Ra1 h6 Rg1 b6 Rh1 Kh8",
	"r4rk1/pppq1ppp/8/8/8/8/PPP2PPP/R3K2R w KQ - 0 1; Kf1 a6 Ke1 h6",
	"r4rk1/pbp2ppp/8/8/8/7R/PPP2P2/4K2R b K - 0 1; Bxh1 Rxh1 a6",
	// The rook has moved too, and the king has not stayed behind.
	"4k3/8/8/8/8/8/5PPP/r1N1K2R w K - 0 1; O-O Rxc1",
	"4k3/8/8/8/8/8/PPP5/R3K1Nr w Q - 0 1; O-O-O Rxg1",
	// En passant would win a pawn, but uncovers the king along a rank, a diagonal or a file.
	"7k/2p5/8/KP5r/8/8/8/8 b - - 0 1; c5",
	"7b/3p3k/8/4P3/8/8/1K6/8 b - - 0 1; d5",
	"4r2k/3p4/8/4P3/8/8/8/4K3 b - - 0 1; d5",
	// It comes a move too late.
	"7k/3p4/8/4P3/8/8/8/K7 b - - 0 1; d5 Kb1 Kg8",
	// It is the only answer to a check, after the move and from a FEN.
	"8/6p1/7k/5P2/6PK/r7/8/8 b - - 0 1; g5+",
	"8/8/7k/5Pp1/6PK/r7/8/8 w - g6 0 2",
	// It has opened a file, on which a pawn is now pinned or the king is in check.
	"3rk3/3p4/8/4P3/8/8/8/3R3K b - - 0 1; d5 exd6 Rxd6",
	"8/2p5/8/RP5k/8/8/6q1/K7 b - - 0 1; c5 bxc6+",
	// A pawn that could promote is pinned, or its king is in check.
	"7k/KP5r/8/8/8/8/8/8 w - - 0 1",
	"7k/1P6/8/8/8/8/8/K6r w - - 0 1",
	// Only a promotion is legal, and then one that captures.
	"K6r/1P6/1k6/8/8/8/8/8 w - - 0 1",
	"K1r5/1P6/1k6/8/8/8/8/8 w - - 0 1",
	// A pawn has become a knight, a rook or a bishop, which cannot move as a queen would.
	"8/1P5k/8/8/8/8/1r6/7K w - - 0 1; b8=N Kg6",
	"8/1P5k/8/8/5r2/8/8/7K w - - 0 1; b8=R Kg6",
	"8/1P5k/8/8/8/8/1r6/7K w - - 0 1; b8=B Kg6",
	// A piece hangs to a pinned piece, to the king though it is guarded, and in a double check.
	"4r2k/8/8/3q4/8/4N3/8/4K3 w - - 0 1",
	"7k/8/8/8/8/5p2/4r3/4K3 w - - 0 1",
	"4q2k/8/8/1B6/8/5n2/8/4K3 w - - 0 1",
	// The king cannot retreat along the ray of a check, nor step beside the other king.
	"4r2k/8/8/8/8/8/3PKP2/8 w - - 0 1",
	"8/8/8/8/4k3/3r4/4K3/8 w - - 0 1",
	// The most moves that are known in a position: 218.
	"R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
}

// deepPositions have so few moves that a short search reaches more plies than a stack may hold.
var deepPositions = []string{"8/8/4k3/p1p1p1p1/P1P1P1P1/4K3/8/8 w - - 0 1", "7k/8/7K/7P/8/8/8/8 w - - 0 1"}

func parseGame(text string) *board.Game {
	fen, moves, _ := strings.Cut(text, ";")
	game := board.NewGame(mustParse(fen))
	for word := range strings.FieldsSeq(moves) {
		m, err := game.Position().ParseMove(word)
		if err != nil {
			panic(err)
		}
		game.Play(m)
	}
	return game
}

// flipGame swaps the colours of a game.
func flipGame(game *board.Game) *board.Game {
	start := game.Start()
	flipped := board.NewGame(start.Flip())
	for _, m := range game.Moves() {
		moves := flipped.Position().Moves()
		flipped.Play(moves[slices.IndexFunc(moves, func(other board.Move) bool { return mirrors(m, other) })])
	}
	return flipped
}

// mirrors reports whether two moves are the same but for the colour.
func mirrors(a, b board.Move) bool {
	return a.From() == b.From().Relative(board.Black) && a.To() == b.To().Relative(board.Black) && a.Promotion() == b.Promotion()
}

func (c *checker) checkHardPositions() {
	for _, text := range hardPositions {
		game := parseGame(text)
		for _, limit := range slices.Compact([]search.Limit{c.shallow, c.deeper(2)}) {
			if !c.survives(game, limit) || !c.survives(flipGame(game), limit) {
				break
			}
		}
	}
	deep := search.Limit{Time: 200 * time.Millisecond}
	if e := c.player.Examination(); e == nil || e.Keeps(c.ctx, deep) == nil {
		for _, fen := range deepPositions {
			c.survives(parseGame(fen), deep)
		}
	}
}

// checkLongGame finds the length of game at which the engine begins to fail, if it does.
func (c *checker) checkLongGame() {
	const plies = 1200 // twice the longest game between people
	long := longGame(plies)
	prefix := func(length int) *board.Game { return board.NewGame(long.Start(), long.Moves()[:length]...) }
	limit := c.deeper(2)
	// An engine that writes past the end of its history may survive one length and not another.
	for good, bad := 0, plies/8; bad <= plies; good, bad = bad, bad+plies/8 {
		_, failure := c.search(prefix(bad), limit)
		if failure == nil {
			continue
		}
		if _, err := c.search(board.NewGame(*prefix(bad).Position()), limit); err != nil {
			c.addFailure(prefix(bad), limit, failure) // the length is not the cause
			return
		}
		for bad-good > 1 && !c.isOverdue() {
			middle := (good + bad) / 2
			if _, err := c.search(prefix(middle), limit); err != nil {
				bad, failure = middle, err
			} else {
				good = middle
			}
		}
		c.add(kindOf(failure), prefix(bad), limit, "in a game of %d plies: %v", bad, failure)
		return
	}
}

// longGame shuffles pieces, and moves a pawn often enough that no rule ends the game. It leaves
// few captures, which could keep a sound engine in quiescence for seconds.
func longGame(plies int) *board.Game {
	const pawnEvery = 70
	rng := rand.New(rand.NewPCG(1, 1))
	game := board.NewGame(board.Start())
	for len(game.Moves()) < plies {
		p := game.Position()
		moves := p.Moves()
		rng.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
		wantsPawn := p.HalfMoveClock() >= pawnEvery || len(game.Moves()) < 4
		moves = slices.DeleteFunc(moves, func(m board.Move) bool {
			next := p.Play(m)
			return !p.IsQuiet(m) || next.InCheck() || slices.Contains(game.Hashes(), next.Hash())
		})
		cost := func(m board.Move) int {
			const wrongPiece = 100
			next := p.Play(m)
			passed := next.Play(board.NoMove)
			captures := len(next.AppendTactical(nil)) + len(passed.AppendTactical(nil))
			if (p.At(m.From()).Kind() == board.Pawn) != wantsPawn {
				return wrongPiece + captures
			}
			return captures
		}
		game.Play(slices.MinFunc(moves, func(a, b board.Move) int { return cost(a) - cost(b) }))
	}
	return game
}

// randomStarts lead soon to castling, to en passant, and to promotions and checks.
var randomStarts = []string{
	board.StartFEN,
	"r3k2r/pp1b2pp/2n2n2/2b5/2B5/2N2N2/PP1B2PP/R3K2R w KQkq - 0 1",
	"r3k2r/p1q3bp/1p4p1/8/8/1P4P1/P1Q3BP/R3K2R w KQkq - 0 1",
	"3r3k/p1p1p1bp/8/1P1P1P2/1p1p1p2/8/P1P1P1BP/4R2K w - - 0 1",
	"2n2r2/1P1P2Pk/8/8/8/8/Kp2p1p1/2R2N2 w - - 0 1",
}

// randomGames yields positions without end, each with the moves that led to it. Play is
// sensible enough that few pieces hang, which would draw every engine to the same capture.
func (c *checker) randomGames(stream uint64, yield func(*board.Game) bool) {
	const longest, randomOneIn = 80, 4
	rng := rand.New(rand.NewPCG(c.Seed, stream))
	mover := search.New(search.Options{HashMB: 1})
	for {
		game := board.NewGame(mustParse(randomStarts[rng.IntN(len(randomStarts))]))
		if rng.IntN(2) == 0 {
			game = flipGame(game)
		}
		for len(game.Moves()) < longest {
			p := game.Position()
			moves := p.Moves()
			rare := slices.DeleteFunc(slices.Clone(moves), func(m board.Move) bool { return !isRare(m) })
			safe := slices.DeleteFunc(moves, func(m board.Move) bool { return !p.SEE(m, 0) })
			switch roll := rng.IntN(randomOneIn); {
			case roll == 0 && len(rare) > 0:
				game.Play(rare[rng.IntN(len(rare))])
			case roll <= 1 && len(safe) > 0:
				game.Play(safe[rng.IntN(len(safe))])
			default:
				found, _ := mover.Search(context.Background(), game, search.Request{Limit: search.Limit{Depth: 1}}) // it fails only if given moves
				game.Play(found.Move)
			}
			if result, _ := game.Outcome(); result != board.Unfinished {
				break
			}
			if !yield(game) {
				return
			}
		}
	}
}

func isRare(m board.Move) bool {
	return m.IsCastling() || m.IsEnPassant() || m.Promotion() != board.NoKind
}

// testsRules reports whether a position calls on more than the plain moves of the pieces.
func testsRules(game *board.Game) bool {
	const recent = 3
	p, moves := game.Position(), game.Moves()
	us := p.Turn()
	kingAtHome := p.King(us) == board.NewSquare(4, 0).Relative(us) && (board.RookAttacks(p.King(us), p.Occupied())&p.Pieces(us, board.Rook) != 0)
	return p.InCheck() || kingAtHome || p.KingBlockers(us) != 0 ||
		slices.ContainsFunc(p.Moves(), isRare) || slices.ContainsFunc(moves[max(0, len(moves)-recent):], isRare)
}

func (c *checker) checkRandomGames() {
	const plainOneIn = 8
	goesOn, seen, tried := c.until(1), 0, 0
	limits := []search.Limit{c.shallow, c.shallow, c.deeper(2), c.deeper(3)}
	c.randomGames(1, func(game *board.Game) bool {
		seen++
		if testsRules(game) || seen%plainOneIn == 0 {
			c.survives(game, limits[tried%len(limits)])
			tried++
		}
		return goesOn(tried) && c.failures < mostFailures
	})
}
