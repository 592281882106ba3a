package board

import "slices"

// Result is how a game came out.
type Result uint8

// The results. Unfinished also stands for a result that is not known.
const (
	Unfinished Result = iota
	WhiteWins
	Draw
	BlackWins
)

// WinFor returns the result in which c wins.
func WinFor(c Color) Result { return [...]Result{WhiteWins, BlackWins}[c&1] }

// String returns the result as PGN writes it: "1-0", "1/2-1/2", "0-1" or "*".
func (r Result) String() string { return [...]string{"*", "1-0", "1/2-1/2", "0-1"}[r&3] }

// Points returns White's share of a finished game: 1, 0.5 or 0.
func (r Result) Points() float64 { return [...]float64{0.5, 1, 0.5, 0}[r&3] }

// Ending is the reason why a game ended, or "" if it has not.
type Ending string

// The endings that follow from the rules alone.
const (
	Checkmate            Ending = "checkmate"
	Stalemate            Ending = "stalemate"
	Repetition           Ending = "repetition"
	FiftyMoves           Ending = "fifty moves"
	InsufficientMaterial Ending = "insufficient material"
)

// fiftyMoves is the rule's limit, in plies.
const fiftyMoves = 100

// Game is a start position and the moves played from it.
type Game struct {
	start, current Position
	moves          []Move
	hashes         []uint64 // of the position before each move
}

// NewGame returns a game that begins at start and has the given legal moves
// already played.
func NewGame(start Position, moves ...Move) *Game {
	g := &Game{start: start, current: start}
	for _, m := range moves {
		g.Play(m)
	}
	return g
}

// Clone returns a copy that can be played on by itself.
func (g *Game) Clone() *Game {
	return &Game{g.start, g.current, slices.Clone(g.moves), slices.Clone(g.hashes)}
}

// Start returns the position before the first move.
func (g *Game) Start() Position { return g.start }

// Position returns the current position. It changes with the game, and must
// not be changed by the caller.
func (g *Game) Position() *Position { return &g.current }

// Moves returns the moves played. The caller must not change them.
func (g *Game) Moves() []Move { return g.moves }

// Hashes returns the hash of the position before each move. The caller must not
// change them.
func (g *Game) Hashes() []uint64 { return g.hashes }

// Play adds a legal move.
func (g *Game) Play(m Move) {
	g.moves = append(g.moves, m)
	g.hashes = append(g.hashes, g.current.hash)
	g.current.apply(m)
}

// Outcome returns the result and its reason if the rules end the game here, or
// else Unfinished and "". Draws that a player could claim (a third repetition,
// fifty moves) count as claimed.
func (g *Game) Outcome() (Result, Ending) {
	p := &g.current
	switch canMove := p.hasMoves(); {
	case !canMove && p.InCheck():
		return WinFor(p.turn.Other()), Checkmate
	case !canMove:
		return Draw, Stalemate
	case p.InsufficientMaterial():
		return Draw, InsufficientMaterial
	case p.halfMoveClock >= fiftyMoves:
		return Draw, FiftyMoves
	case g.repetitions() >= 2:
		return Draw, Repetition
	}
	return Unfinished, ""
}

func (g *Game) repetitions() int {
	count := 0
	for back := 2; back <= min(int(g.current.halfMoveClock), len(g.hashes)); back += 2 {
		if g.hashes[len(g.hashes)-back] == g.current.hash {
			count++
		}
	}
	return count
}

func (p *Position) hasMoves() bool {
	var room [typicalMoves]Move
	return len(p.AppendQuiet(room[:0])) > 0 || len(p.AppendTactical(room[:0])) > 0
}

// DrawnByFiftyMoves reports whether fifty moves have passed without a capture
// or a pawn move, and the last of them did not mate.
func (p *Position) DrawnByFiftyMoves() bool {
	return p.halfMoveClock >= fiftyMoves && (p.checkers == 0 || p.hasMoves())
}

// InsufficientMaterial reports whether no mate is possible: beside the kings
// there is at most one knight, or only bishops that share a colour of square.
func (p *Position) InsufficientMaterial() bool {
	if p.kinds[Pawn]|p.kinds[Rook]|p.kinds[Queen] != 0 {
		return false
	}
	knights, bishops := p.kinds[Knight], p.kinds[Bishop]
	if knights != 0 {
		return !(knights | bishops).MoreThanOne()
	}
	return bishops&DarkSquares == 0 || bishops&^DarkSquares == 0
}

// CanMate reports whether any series of legal moves could let a side give mate, going by the
// pieces alone. A side that cannot does not win on time.
func (p *Position) CanMate(c Color) bool {
	ours, theirs := p.ByColor(c)&^p.kinds[King], p.ByColor(c.Other())&^p.kinds[King]
	knights, bishops := p.kinds[Knight], p.kinds[Bishop]
	switch {
	case ours == 0:
		return false
	case ours&^knights == 0: // one knight needs a blocker that cannot take it
		return ours.MoreThanOne() || theirs&^p.kinds[Queen] != 0
	case ours&^bishops == 0: // bishops of one colour need a blocker that cannot come between
		return bishops&DarkSquares != 0 && bishops&^DarkSquares != 0 || theirs&(knights|p.kinds[Pawn]) != 0
	}
	return true
}
