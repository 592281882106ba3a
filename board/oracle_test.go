package board_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/corentings/chess/v2"

	"github.com/farsight/farsight/board"
)

// Random play from the usual start seldom castles, promotes or captures en
// passant, so the games begin in these positions in turn.
var richStarts = []string{
	board.StartFEN,
	kiwipete,
	"8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
	"r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
	"r3k2r/p1p1p1p1/8/1P1P1P1P/1p1p1p1p/8/P1P1P1P1/R3K2R w KQkq - 0 1",
	"1n1n3k/2P3pp/1n1n4/8/Q6Q/8/5pPP/Q6K b - - 0 1",
}

// allStarts adds those that the other library cannot play.
var allStarts = slices.Concat(richStarts, chess960Starts)

// randomPositions returns every position of some seeded random games.
func randomPositions(t *testing.T, games int) []board.Position {
	return randomPositionsFrom(t, allStarts, games)
}

func randomPositionsFrom(t *testing.T, starts []string, games int) (all []board.Position) {
	const longest = 60
	rng := rand.New(rand.NewPCG(1, 2))
	for game := range games {
		p := parse(t, starts[game%len(starts)])
		for range longest {
			all = append(all, p)
			moves := p.Moves()
			if len(moves) == 0 {
				break
			}
			p = p.Play(moves[rng.IntN(len(moves))])
		}
	}
	return all
}

func TestMovesAndSANAgreeWithAnotherLibrary(t *testing.T) {
	var castlings, enPassants, promotions int
	for _, p := range randomPositionsFrom(t, richStarts, 48) {
		var oracle chess.Position
		if err := oracle.UnmarshalText([]byte(p.FEN())); err != nil {
			t.Fatal(err)
		}
		theirs := map[string]chess.Move{}
		for _, m := range oracle.ValidMoves() {
			theirs[m.String()] = m
		}
		if len(theirs) != len(p.Moves()) {
			t.Fatalf("%s: %v, want %v", p.FEN(), p.Moves(), oracle.ValidMoves())
		}
		for _, m := range p.Moves() {
			their, ok := theirs[m.String()]
			if !ok {
				t.Fatalf("%s: %v is illegal, or comes twice", p.FEN(), m)
			}
			delete(theirs, m.String())
			got, want := p.SAN(m), chess.AlgebraicNotation{}.Encode(&oracle, &their)
			if m.Promotion() != board.NoKind {
				// The other library marks some promotions as checks that are none.
				got, want = strings.TrimRight(got, "+#"), strings.TrimRight(want, "+#")
			} else if p.GivesCheck(m) != their.HasTag(chess.Check) {
				t.Fatalf("%s: GivesCheck(%v) is wrong", p.FEN(), m)
			}
			if got != want {
				t.Fatalf("%s: %v is written %s, want %s", p.FEN(), m, got, want)
			}
			if got, want := p.Play(m), parse(t, oracle.Update(&their).String()); got.EPD() != want.EPD() || got.MoveNumber() != want.MoveNumber() {
				t.Fatalf("%s: %v leads to %s, want %s", p.FEN(), m, got.FEN(), want.FEN())
			}
			castlings, enPassants = castlings+count(m.IsCastling()), enPassants+count(m.IsEnPassant())
			promotions += count(m.Promotion() != board.NoKind)
		}
	}
	if min(castlings, enPassants, promotions) < 10 {
		t.Errorf("only %d castlings, %d captures en passant and %d promotions were compared", castlings, enPassants, promotions)
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Positions are compared whole, so this covers each hash, the checks and the pins.
func TestPlayedPositionsEqualParsedOnes(t *testing.T) {
	byHash := map[uint64]string{}
	for _, p := range randomPositions(t, 300) {
		if fresh := parse(t, p.FEN()); fresh != p {
			t.Fatalf("%s:\nplayed %+v\nparsed %+v", p.FEN(), p, fresh)
		}
		if other, ok := byHash[p.Hash()]; ok && other != p.EPD() {
			t.Fatalf("%s and %s share a hash", other, p.EPD())
		}
		byHash[p.Hash()] = p.EPD()
		if flipped := p.Flip(); flipped != parse(t, flipped.FEN()) || flipped.Flip() != p || len(flipped.Moves()) != len(p.Moves()) {
			t.Fatalf("%s flips to %s", p.FEN(), flipped.FEN())
		}
		if !p.InCheck() {
			if passed := p.Play(board.NoMove); passed != parse(t, passed.FEN()) || passed.Turn() == p.Turn() {
				t.Fatalf("%s: a pass leads to %+v", p.FEN(), passed)
			}
		}
	}
}

func TestPartialHashesFollowTheirPieces(t *testing.T) {
	all := randomPositions(t, 30)
	for i := 1; i < len(all); i++ {
		a, b := &all[i-1], &all[i]
		differ := func(c board.Color, kinds ...board.Kind) bool {
			return slices.ContainsFunc(kinds, func(k board.Kind) bool { return a.Pieces(c, k) != b.Pieces(c, k) })
		}
		if (a.PawnHash() != b.PawnHash()) != (differ(board.White, board.Pawn) || differ(board.Black, board.Pawn)) {
			t.Fatalf("the pawn hashes of %s and %s", a.FEN(), b.FEN())
		}
		for c := board.White; c <= board.Black; c++ {
			if (a.NonPawnHash(c) != b.NonPawnHash(c)) != differ(c, board.Knight, board.Bishop, board.Rook, board.Queen, board.King) {
				t.Fatalf("%v's piece hashes of %s and %s", c, a.FEN(), b.FEN())
			}
		}
	}
}

func TestIsLegalAcceptsExactlyTheGeneratedMoves(t *testing.T) {
	for i, p := range randomPositions(t, 36) {
		if _, enPassant := p.EnPassant(); i%10 != 0 && !enPassant && !p.InCheck() {
			continue
		}
		var accepted []board.Move
		for bits := range math.MaxUint16 + 1 {
			if p.IsLegal(board.Move(bits)) {
				accepted = append(accepted, board.Move(bits))
			}
		}
		if want := slices.Sorted(slices.Values(p.Moves())); !slices.Equal(accepted, want) {
			t.Fatalf("%s: %v, want %v", p.FEN(), accepted, want)
		}
	}
}

func TestQuietAndTacticalMovesPartTheLegalOnes(t *testing.T) {
	for _, p := range randomPositions(t, 30) {
		quiet, tactical := p.AppendQuiet(nil), p.AppendTactical(nil)
		for _, m := range p.Moves() {
			next := p.Play(m)
			want := next.Occupied().Count() == p.Occupied().Count() && m.Promotion() == board.NoKind
			if p.IsQuiet(m) != want || slices.Contains(quiet, m) != want || slices.Contains(tactical, m) == want {
				t.Fatalf("%s: %v should be quiet: %t", p.FEN(), m, want)
			}
		}
		if len(quiet)+len(tactical) != len(p.Moves()) {
			t.Fatalf("%s: %v and %v, want %v", p.FEN(), quiet, tactical, p.Moves())
		}
	}
}

func TestShieldsAreThePiecesThatHideASlider(t *testing.T) {
	for _, p := range randomPositions(t, 30) {
		for c := board.White; c <= board.Black; c++ {
			checks := func(occupied board.Bitboard) board.Bitboard {
				return p.Attackers(p.King(c), occupied) & p.ByColor(c.Other())
			}
			var want board.Bitboard
			for b := p.Occupied(); b != 0; b &= b - 1 {
				if lifted := b.First().Bitboard(); checks(p.Occupied()&^lifted) != checks(p.Occupied()) {
					want |= lifted
				}
			}
			if got := p.KingBlockers(c); got != want {
				t.Fatalf("%s: %v's shields are %#x, want %#x", p.FEN(), c, got, want)
			}
		}
	}
}
