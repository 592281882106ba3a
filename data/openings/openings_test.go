package openings_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/internal/testkit"
)

func read(t *testing.T, text string) *openings.Book {
	t.Helper()
	book, err := openings.Read(strings.NewReader(text), "book")
	if err != nil {
		t.Fatal(err)
	}
	return book
}

// contents lists a book's openings in sorted order: the start, if it is not the
// usual one, and the moves.
func contents(book *openings.Book) (lines []string) {
	for i := range book.Len() {
		o := book.Pick(1, i)
		line := o.Start.LineSAN(o.Moves)
		if o.Start != board.Start() {
			line = strings.TrimSpace(o.Start.FEN() + " " + line)
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func TestRandomOpeningsAreLegalAndUnfinished(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	firstMoves := map[board.Move]int{}
	for range 1000 {
		o := openings.Random(rng, 30)
		game := board.NewGame(o.Start)
		for _, m := range o.Moves {
			if !game.Position().IsLegal(m) {
				t.Fatalf("%v is illegal in %v", m, o.Moves)
			}
			game.Play(m)
		}
		if _, ending := game.Outcome(); ending != "" || len(o.Moves) != 30 {
			t.Fatalf("%v: %d plies, ending %q", o.Moves, len(o.Moves), ending)
		}
		firstMoves[o.Moves[0]]++
	}
	for _, m := range new(board.Start()).Moves() {
		if n := firstMoves[m]; n < 25 || n > 80 {
			t.Errorf("%v came first %d times, want about 50", m, n)
		}
	}
}

func TestPickUsesTheWholeBookBeforeItRepeats(t *testing.T) {
	for _, size := range []int{1, 2, 3, 16, 17, 64, 300} {
		var text strings.Builder
		rng := rand.New(rand.NewPCG(3, 4))
		for range size {
			fmt.Fprintln(&text, openings.Random(rng, 12).Game().Position().FEN())
		}
		book := read(t, text.String())
		round := func(seed uint64, n int) (fens []string) {
			for i := range size {
				fens = append(fens, new(book.Pick(seed, n*size+i).Start).FEN())
			}
			return fens
		}
		want := slices.Sorted(slices.Values(strings.Split(strings.TrimSpace(text.String()), "\n")))
		for n := range 3 {
			if got := slices.Sorted(slices.Values(round(7, n))); !slices.Equal(got, want) {
				t.Errorf("round %d of a book of %d is not the book", n, size)
			}
		}
		if !slices.Equal(round(7, 0), round(7, 0)) {
			t.Errorf("a book of %d: the same seed gives another order", size)
		}
		if size >= 16 && (slices.Equal(round(7, 0), round(8, 0)) || slices.Equal(round(7, 0), round(7, 1))) {
			t.Errorf("a book of %d: another seed or round gives the same order", size)
		}
	}
}

const (
	rookEnding = "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1"
	pawnEnding = "4k3/8/8/8/8/8/4P3/4K3 b - - 3 40"
)

func TestReadsEachKindOfText(t *testing.T) {
	endings, lines := []string{pawnEnding, rookEnding}, []string{"1. d4 d5", "1. e4 c5 2. Nf3"}
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"FEN":           {rookEnding + "\n" + pawnEnding, endings},
		"EPD":           {"\ufeff# endings\r\n4k3/8/8/8/8/8/8/R3K3 w Q - id \"1. e4\";\r\n\r\n4k3/8/8/8/8/8/4P3/4K3 b - - hmvc 3; fmvn 40;\r\n", endings},
		"labelled":      {rookEnding + " [1.0]\n\"" + pawnEnding + "\",0.5\n", endings},
		"PGN":           {"[Event \"a\"]\n\n1. d4 d5 1/2-1/2\n\n[Event \"b\"]\n\n1. e4 {\n" + rookEnding + "} c5 2. Nf3 *\n", lines},
		"PGN, no tags":  {"1. d4 d5\n1. e4 c5 2. Nf3\n", lines},
		"PGN with FEN":  {"[FEN \"" + rookEnding + "\"]\n\n1. O-O-O *\n", []string{rookEnding + " 1. O-O-O"}},
		"UCI moves":     {"d2d4 d7d5\n\ne2e4 c7c5 g1f3 # Sicilian\n", lines},
		"SAN moves":     {"d4 d5\ne4 c5 Nf3", lines},
		"transposition": {"1. d4 d5 2. c4 *\n1. c4 d5 2. d4 *\n", []string{"1. d4 d5 2. c4"}},
	} {
		book := read(t, c.text)
		if skipped, first := book.Skipped(); !slices.Equal(contents(book), c.want) || skipped != 0 {
			t.Errorf("%s: %q, skipped %v; want %q", name, contents(book), first, c.want)
		}
	}
}

func TestWholeGamesAreCut(t *testing.T) {
	game := openings.Random(rand.New(rand.NewPCG(5, 6)), 70)
	for plies, want := range map[int]int{70: 16, 30: 30} {
		book := read(t, game.Start.LineSAN(game.Moves[:plies])+" 1-0\n")
		if got := book.Pick(0, 0).Moves; !slices.Equal(got, game.Moves[:want]) {
			t.Errorf("a game of %d plies gives %v, want its first %d", plies, got, want)
		}
	}
}

func TestBadEntriesAreReported(t *testing.T) {
	for text, want := range map[string]string{
		rookEnding + "\n8/8/8/8/8/8/8/4K3 w - -\n":    "book:2: FEN \"8/8/8/8/8/8/8/4K3 w - -\": Black has no king",
		rookEnding + "\n7k/5Q2/8/8/8/8/8/4K3 b - -\n": "book:2: the game is already over (stalemate)",
		"1. e4 *\n\n1. e5 *\n":                        "book:3: ",
		"1. e4 *\n\n1. f3 e5 2. g4 Qh4# 0-1\n":        "book: opening 2: the game is already over (checkmate)",
		"e2e4\ne2e4 e2e4\n":                           `book:2: move 1, "e2e4": Black has no piece on e2`,
	} {
		book := read(t, text)
		if count, first := book.Skipped(); book.Len() != 1 || count != 1 || !strings.HasPrefix(first.Error(), want) {
			t.Errorf("%q: %d openings, %d skipped: %v; want %q", text, book.Len(), count, first, want)
		}
	}
}

func TestFilesWithoutOpeningsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "book holds no openings",
		"Dear reader,\n":            "book holds no openings",
		"8/8/8/8/8/8/8/4K3 w - -\n": "Black has no king; the book has no other opening",
		string(make([]byte, 32)):    "no Polyglot book with a move from the start position",
		entry(startKey, e2e4, 1)[:15] + entry(startKey, e2e4, 1): "31 bytes are no multiple of 16",
	} {
		if _, err := openings.Read(strings.NewReader(text), "book"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
	if _, err := openings.Load("no-such.epd"); err == nil || !strings.Contains(err.Error(), "no-such.epd") {
		t.Errorf("a missing file: %v", err)
	}
}

// The keys are test values from the definition of the Polyglot format. Moves
// are in octal: the rank and file of the origin, then those of the destination.
const (
	startKey, e4Key, e4d5Key = 0x463b96181691fc9c, 0x823c9b50fd114196, 0x0756b94461c50fb0
	e2e4, d2d4, a2a3, d7d5   = 0o1434, 0o1333, 0o1020, 0o6343
	e4e5, illegal            = 0o3444, 0o0077
)

func entry(key uint64, move, weight uint16) string {
	raw := binary.BigEndian.AppendUint64(nil, key)
	return string(binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(raw, move), weight)) + "\x00\x00\x00\x00"
}

var smallPolyglot = entry(e4d5Key, e4e5, 1) + entry(startKey, e2e4, 9) + entry(startKey, d2d4, 1) +
	entry(startKey, a2a3, 0) + entry(startKey, illegal, 5) + entry(e4Key, d7d5, 1)

func TestPolyglot(t *testing.T) {
	for raw, want := range map[string][]string{
		smallPolyglot: {"1. d4", "1. e4 d5 2. e5"},
		entry(e4d5Key, e4e5, 1) + entry(startKey, e2e4, 1): {"1. e4 d5 2. e5"}, // White's moves only
		entry(e4Key, d7d5, 1):                              {"1. e4 d5"},
	} {
		var packed bytes.Buffer
		zip := gzip.NewWriter(&packed)
		fmt.Fprint(zip, raw)
		path := filepath.Join(t.TempDir(), "book.bin.gz")
		if zip.Close() != nil || os.WriteFile(path, packed.Bytes(), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
		book, err := openings.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if got := contents(book); !slices.Equal(got, want) || !slices.Equal(contents(read(t, raw)), want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBookMadeByPolyglotGivesItsGamesBack(t *testing.T) {
	want := []string{
		"1. d4 d5 2. Nc3 Nc6 3. Bf4 Bf5 4. Qd2 Qd7 5. O-O-O O-O-O",
		"1. e4 Nf6 2. e5 d5 3. exd6 a6 4. dxc7 a5 5. cxb8=N",
		"1. e4 e5 2. Nc3 Qe7 3. d4 exd4 4. e5 d5 5. Nf3", // exd6 would bare the king, yet the key counts the file
		"1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O O-O",
	}
	folder := t.TempDir()
	var games strings.Builder
	for _, line := range want {
		fmt.Fprintf(&games, "[Result \"1/2-1/2\"]\n\n%s 1/2-1/2\n\n", line)
	}
	if err := os.WriteFile(filepath.Join(folder, "games.pgn"), []byte(games.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	maker := exec.Command(testkit.Program(t, "polyglot"), "make-book", "-pgn", "games.pgn", "-bin", "book.bin", "-min-game", "1")
	maker.Dir = folder
	if output, err := maker.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	book, err := openings.Load(filepath.Join(folder, "book.bin"))
	if err != nil {
		t.Fatal(err)
	}
	if got := contents(book); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCorpusBook(t *testing.T) {
	book, err := openings.Load(testkit.Corpus(t, "8moves_v3.pgn.gz"))
	if err != nil {
		t.Fatal(err)
	}
	if plies := len(book.Pick(1, 0).Moves); book.Len() != 34700 || plies != 16 {
		t.Errorf("%d openings of %d plies, want 34700 of 16", book.Len(), plies)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{smallPolyglot, rookEnding, "1. e4 e5 *", "e2e4 e7e5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		book, err := openings.Read(strings.NewReader(text), "book")
		if err != nil {
			return
		}
		o := book.Pick(1, 0)
		p := o.Start
		for _, m := range o.Moves {
			if !p.IsLegal(m) {
				t.Fatalf("%v is illegal in %s", m, p.FEN())
			}
			p = p.Play(m)
		}
		if len(p.Moves()) == 0 {
			t.Fatalf("no game can begin at %s", p.FEN())
		}
	})
}

func Example() {
	book, err := openings.Read(strings.NewReader("1. e4 c5 2. Nf3 *\n\n1. d4 d5 *\n"), "book.pgn")
	if err != nil {
		panic(err)
	}
	const seed = 1
	for game := range book.Len() {
		opening := book.Pick(seed, game)
		fmt.Println(opening.Start.LineSAN(opening.Moves))
	}
	// Unordered output:
	// 1. e4 c5 2. Nf3
	// 1. d4 d5
}

func TestTheHashFollowsTheOpeningsAndNotTheirSpelling(t *testing.T) {
	hash := read(t, "e4 e5\nd4\n").Hash()
	for text, same := range map[string]bool{
		"[Event \"?\"]\r\n\r\n1. e4 {best} e5 *\r\n\r\n[Event \"?\"]\r\n\r\n1. d4 *\r\n": true,
		"d4\ne4 e5\n": false, "e4 c5\nd4\n": false, "e4 e5 d4\n": false,
	} {
		if (read(t, text).Hash() == hash) != same {
			t.Errorf("%q: want the same hash: %v", text, same)
		}
	}
	if read(t, "4k3/8/8/8/8/8/4P3/4K3 w - -").Hash() == read(t, "4k3/8/8/8/8/8/4P3/4K3 b - -").Hash() {
		t.Error("the start position does not count")
	}
}

func TestStaleRightsDoNotStartChess960(t *testing.T) {
	const (
		stale    = "r3k2r/pp4pp/8/8/8/8/PP4PP/R4K1R w KQkq - 0 1\n"
		mended   = "r3k2r/pp4pp/8/8/8/8/PP4PP/R4K1R w kq - 0 1\n"
		usual    = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2\n"
		shuffled = "nrkbqnbr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/NRKBQNBR w KQkq - 0 2\nbrknqbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/BRKNQBNR w KQkq - 0 2\n"
		byFiles  = "r3k2r/pp4pp/8/8/8/8/PP4PP/R4K1R w HAha - 0 1\n"
	)
	for text, want := range map[string]string{
		stale:            "kq",
		stale + usual:    "KQkq kq",
		stale + mended:   "kq",
		byFiles + usual:  "HAha KQkq",
		stale + shuffled: "HAha HBhb HBhb",
	} {
		book, err := openings.Read(strings.NewReader(text), "book")
		if err != nil {
			t.Fatal(err)
		}
		var rights []string
		for i := range book.Len() {
			start := book.Pick(1, i).Start
			rights = append(rights, strings.Fields(start.FEN())[2])
		}
		slices.Sort(rights)
		if got := strings.Join(rights, " "); got != want {
			t.Errorf("the rights are %s, want %s, in\n%s", got, want, text)
		}
	}
}
