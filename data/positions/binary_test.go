package positions_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

// gamesOfEveryMove soon castle in both games' ways, capture en passant and promote.
func gamesOfEveryMove(count int) (games []data.Game) {
	starts := []string{board.StartFEN, "r3k2r/1P4P1/8/8/3pP3/8/1p4p1/R3K2R b KQkq e3 0 117", "1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAgb - 3 7"}
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		g := data.Game{Start: testkit.Must(board.ParseFEN(starts[i%len(starts)])), Result: board.Result(1 + rng.IntN(3))}
		for p := g.Start; len(g.Moves) < 30 && len(p.Moves()) > 0; {
			m := p.Moves()[rng.IntN(len(p.Moves()))]
			g.Moves, g.Scores, p = append(g.Moves, m), append(g.Scores, eval.Score(rng.IntN(2001)-1000)), p.Play(m)
		}
		games = append(games, g)
	}
	return games
}

func TestRecordsReadBackAsTheyWereWritten(t *testing.T) {
	var want []positions.Example
	for _, g := range gamesOfEveryMove(100) {
		for ply, p := range g.Positions() {
			want = append(want, positions.Example{Position: *p, Result: g.Result.Points(), Score: g.Scores[ply]})
		}
	}
	for _, count := range []int{1, 2, len(want)} {
		if got := read(t, write(t, positions.Marlin, want[:count])); !slices.Equal(got.examples, want[:count]) || len(got.skipped) > 0 {
			t.Errorf("%d records were read as %s: %.80s", count, got.description, got)
		}
	}
	got := read(t, write(t, positions.Bullet, want))
	if len(got.examples) != len(want) || !strings.HasPrefix(got.description, "bulletformat") {
		t.Fatalf("read %d of %d as %s", len(got.examples), len(want), got.description)
	}
	for i, e := range want {
		if e.Position.Turn() == board.Black {
			e = positions.Example{Position: e.Position.Flip(), Result: 1 - e.Result, Score: -e.Score}
		}
		placement, _, _ := strings.Cut(e.Position.FEN(), " ")
		if g := got.examples[i]; g.Position.FEN() != placement+" w - - 0 1" || g.Result != e.Result || g.Score != e.Score {
			t.Fatalf("record %d is %s, %v, %v", i, g.Position.FEN(), g.Result, g.Score)
		}
	}
}

func TestDamagedRecordsAreSkippedByNumber(t *testing.T) {
	for _, format := range []positions.Format{positions.Marlin, positions.Bullet} {
		sound := write(t, format, example(t, fill("$W"), 0, 1))
		got := read(t, sound+sound+strings.Repeat("\xff", len(sound))+sound+sound[:9])
		if got.String() != "1 1 1 !3 !5" {
			t.Errorf("%s: %s", format, got)
		}
	}
}

func readViri(t *testing.T, file []byte) (games []data.Game, skipped []int) {
	t.Helper()
	for r := positions.NewViriReader(bytes.NewReader(file), "games"); ; {
		g, err := r.Read()
		if bad, ok := errors.AsType[*positions.LineError](err); ok {
			skipped = append(skipped, bad.Line)
			continue
		} else if err == io.EOF {
			return games, skipped
		}
		testkit.Check(t, err)
		games = append(games, g)
	}
}

// The bytes are put together by hand from the format's specification.
func TestViriformatFollowsItsSpecification(t *testing.T) {
	const fen = "4k3/1P6/8/3pP3/8/8/8/R3K2R w KQ d6 0 9"
	file := testkit.Must(hex.DecodeString("9100000018000210" + "5686000d000000000000000000000000" + "2b" + "00" + "0900" + "0000" + "02" + "00" +
		"e44a" + "0a00" + // e5 to d6, en passant
		"7c0d" + "ecff" + // e8 to f7
		"0480" + "2c01" + // e1 to a1, castling
		"750b" + "9001" + // f7 to f6
		"71ee" + "f401" + // b7 to b8, for a rook
		"00000000"))
	games, skipped := readViri(t, file)
	if len(games) != 1 || len(skipped) > 0 || positions.DetectBinary(file) != positions.Viri {
		t.Fatalf("%d games, skipped %v, detected %q", len(games), skipped, positions.DetectBinary(file))
	}
	g := games[0]
	if line := g.Start.LineSAN(g.Moves); g.Start.FEN() != fen || line != "9. exd6 Kf7 10. O-O-O Kf6 11. b8=R" || g.Result != board.WhiteWins ||
		!slices.Equal(g.Scores, []eval.Score{10, -20, 300, 400, 500}) {
		t.Errorf("read %s: %s %v, %v", g.Start.FEN(), line, g.Result, g.Scores)
	}
	var again bytes.Buffer
	testkit.Check(t, positions.WriteViri(&again, &g, 0, len(g.Moves)))
	if !bytes.Equal(again.Bytes(), file) {
		t.Errorf("wrote %x", again.Bytes())
	}
}

func TestViriGamesSurviveTheirNeighboursDamage(t *testing.T) {
	want := gamesOfEveryMove(100)
	var file bytes.Buffer
	for _, g := range want {
		testkit.Check(t, positions.WriteViri(&file, &g, 0, len(g.Moves)))
	}
	if got, _ := readViri(t, file.Bytes()); !reflect.DeepEqual(got, want) {
		t.Error("the games did not read back")
	}
	damaged := file.Bytes()[:file.Len()-3]
	damaged[32] ^= 0x3f // the first move begins on another square
	got, skipped := readViri(t, damaged)
	if !reflect.DeepEqual(got, want[1:99]) || !slices.Equal(skipped, []int{1, 100}) || positions.DetectBinary(damaged) != positions.Viri {
		t.Errorf("%d games, skipped %v, detected %q", len(got), skipped, positions.DetectBinary(damaged))
	}
}

func TestNoiseIsNoBinaryFormat(t *testing.T) {
	noise := make([]byte, 4096)
	source := rand.NewChaCha8([32]byte{})
	for range 200 {
		source.Read(noise)
		if format := positions.DetectBinary(noise); format != "" {
			t.Fatalf("noise is %s", format)
		}
	}
	if format := positions.DetectBinary(make([]byte, 4096)); format != "" {
		t.Errorf("zeros are %s", format)
	}
}
