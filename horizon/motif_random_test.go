package horizon

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
)

// Random lines, rich in captures, reach corners that no engine's lines do. Each must get a motif and a sentence.
func TestAnyLegalLinesAreClassified(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	randomLine := func(p board.Position) (c Choice) {
		for range 1 + random.IntN(10) {
			moves := p.Moves()
			if captures := p.AppendTactical(nil); len(captures) > 0 && random.IntN(3) > 0 {
				moves = captures
			}
			if len(moves) == 0 {
				break
			}
			c.Line = append(c.Line, moves[random.IntN(len(moves))])
			p = p.Play(c.Line[len(c.Line)-1])
		}
		c.Move, c.Score = c.Line[0], eval.Score(100*(random.IntN(9)-4))
		return c
	}
	for range 300 {
		p := *openings.Random(random, 10+random.IntN(90)).Game().Position()
		for range 40 {
			v := Verdict{Position: p, Played: randomLine(p), Best: randomLine(p)}
			if motif, reason := classify(&v); !slices.Contains(Motifs(), motif) || !strings.HasPrefix(reason, p.SAN(v.Played.Move)) {
				t.Fatalf("%s, %v against %v: %s, %q", p.FEN(), v.Played.Line, v.Best.Line, motif, reason)
			}
		}
	}
}

func TestAnEmptySquareIsNoVictim(t *testing.T) {
	v := verdictOf("r3k3/8/8/3N4/8/8/8/4K3 w - -", "Nc7+ Kd7 Nxa8", "Kd2", 0)
	l, empty := newLine(&v.Position, v.Played.Line, board.Black), board.NewSquare(1, 4)
	if r := device(l, 0, empty, 2); r != (reading{}) {
		t.Errorf("got %+v", r)
	}
}
