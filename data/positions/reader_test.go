package positions_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/textfile"
	"github.com/farsight/farsight/internal/testkit"
)

// A reading is all that a Reader made of a text.
type reading struct {
	examples    []positions.Example
	skipped     []*positions.LineError
	description string
}

func tryRead(text string, view positions.View) (got reading, err error) {
	skip := func(e *positions.LineError) { got.skipped = append(got.skipped, e) }
	r, err := positions.NewReader(strings.NewReader(text), "set", positions.Options{View: view, Skip: skip})
	if err != nil {
		return got, err
	}
	defer r.Close()
	got.description = r.Describe()
	err = r.Each(context.Background(), func(e positions.Example) error {
		got.examples = append(got.examples, e)
		return nil
	})
	return got, err
}

func read(t *testing.T, text string) reading {
	t.Helper()
	got, err := tryRead(text, "")
	if err != nil {
		t.Fatalf("%.200q: %v", text, err)
	}
	return got
}

// String gives each result with its score, if any, and the numbers of the bad lines.
func (r reading) String() string {
	var words []string
	for _, e := range r.examples {
		word := fmt.Sprint(e.Result)
		if e.Score != eval.NoScore {
			word += ":" + e.Score.String()
		}
		words = append(words, word)
	}
	for _, e := range r.skipped {
		words = append(words, fmt.Sprint("!", e.Line))
	}
	return strings.Join(words, " ")
}

// fill puts positions for names: $W has White to move and two pawns up, $B has
// Black to move and a rook up, and $E is level with Black to move. In lower
// case they lack their move counters.
var fill = strings.NewReplacer(
	"$W", "4k3/8/8/8/8/6P1/2P5/4K3 w - - 0 1", "$w", "4k3/8/8/8/8/6P1/2P5/4K3 w - -",
	"$B", "3rk3/8/8/8/8/8/8/4K3 b - - 0 9", "$b", "3rk3/8/8/8/8/8/8/4K3 b - -",
	"$E", "4k3/p7/8/8/8/8/P7/4K3 b - - 0 1").Replace

func TestSampleFilesInEveryEncoding(t *testing.T) {
	for name, want := range map[string]string{
		"brackets.book":  "1 0",
		"opcodes.epd":    "1 0 0.5",
		"semicolon.epd":  "1 0.25",
		"pipes.txt":      "1:+3.10 0:-6.50",
		"mover.csv":      "1:+3.10 0:-6.50",
		"bad-lines.book": "1 0 !2 !3",
	} {
		raw, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		text := string(raw)
		wide := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
		for _, variant := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), wide} {
			if got := read(t, variant).String(); got != want {
				t.Errorf("%s as %.20q: %s, want %s", name, variant, got, want)
			}
		}
	}
}

func TestLayouts(t *testing.T) {
	const results, both = "1 0", "1:+3.10 0:-6.50"
	for _, c := range []struct{ text, want string }{
		{"$w [1]\n$b [0]", results},
		{"$W[1-0]\n  $B  [ 0-1 ]  ", results},
		{"$W [1.0] 310\n$B [0.0] -650", both},
		{"$W [1,0]\n$B [0,25]", "1 0.25"},
		{"$W [1.0]\n$B [1.0]\n$B [1.0]", "1 0 0"},
		{"$W 1-0\n$B 0–1\n$B ½-½", "1 0 0.5"},
		{"$w 1\n$b 0", results},
		{"$W 310 1\n$B -650 0", both},
		{"$W \"1-0\";\n$B \"0-1\";", results},
		{"$W:1.0\n$B:0.0\n$B:0.5", "1 0 0.5"},
		{"$w 1:0\n$b 0:1", results},
		{"$W : 1 : 310\n$B : 0 : -650", both},
		{"$w 310 1\n$b -650 0", both},
		{"fen,score\n$W,1.0\n$B,0.0\n$B,0.5", "1 0 0.5"},
		{"fen,score\n$W,1-0\n$B,0-1", results},
		{"fen,score\n$W,0.31\n$W,0.5", "-1:+0.31 -1:+0.50"},
		{"fen,score,label\n$W,0.5,1\n$W,1.0,1", "1:+0.50 1:+1.00"},
		{"fen,white_score,black_score\n$W,1,0\n$B,0,1", results},
		{"fen,white_result,black_result\n$W,1,0\n$B,0,1", results},
		{"1-0 $W\n0-1 $B", results},
		{"$W;1.0;\n$B;0.0;", results},
		{"$W;3,1;1,0\n$B;-6,5;0,0", both},
		{"$W|1\n$B|0", results},
		{"$W | 0 | 1\n$B | 0 | 0", results},
		{"$W | 310 | 1.0\n$B | 650 | 1.0", both},
		{"$W | 310 | 1.0\n$B | 650 | 0.0", both},
		{"\"$W \"|\" 310 \"|\" 1.0\"\n\"$B \"|\" -650 \"|\" 0.0\"", both},
		{"$W,1.0,310\n$B,0.0,-650", both},
		{"$W,0.31,1\n$B,-0.65,0", "1:+0.31 0:-0.65"},
		{"$w\t310\t2\n$b\t650\t2", both},
		{"$w\t310\t2\n$w\t5\t1\n$b\t650\t2", "1:+3.10 0.5:+0.05 0:-6.50"},
		{"$W,2.0\n$B,0.0\n$B,1.0", "1 0 0.5"},
		{"$W,1\n$B,-1\n$B,0", "1 0 0.5"},
		{"$W,win\n$B,Win\n$B,draw", "1 0 0.5"},
		{"$W,white\n$B,black", results},
		{"$W,w,e2e4,1\n$B,b,d8d1,0", results},
		{"FEN,Result\n$W,1\n$B,0\nFEN,Result\n", results},
		{"sep=;\n$W;1\n$B;0", results},
		{"My set,,\n,,\nresult,fen,eval\n1,$W,310\n\n# joined here\n0,\"$B\",-650\n,,", both},
		{",fen,ply,label\n0,$W,1,1\n1,$B,2,0", results},
		{"\tfen\tscore\twdl\n0\t$W\t310\t1\n1\t$B\t-650\t0", both},
		{"\"fen\",\"result\"\n\"1\",\"$W\",1\n\"2\",\"$B\",0", results},
		{"fen,note,result\n$W,\"a, \"\"b\"\"\",1\n$B,,0", results},
		{"Stellung;Ergebnis\n$W;1\n$B;0", results},
		{"fen,stm_result\n$E,1", "0"},
		{"fen,whiteScore,whiteResult\n$E,,1\n$E,-20,0", "1 0:-0.20"},
		{"FEN,Evaluation\n$W,+310\n$B,#-3\n$W,#+2", "-1:+3.10 -1:#-3 -1:#2"},
		{"$W,99999,1\n$B,-M1,0", "1:+300.00 0:#-1"},
		{"$w c9 \"1-0\"; ce 310;\n$b ce 650; c0 \"c9 1-0;\"; c9 \"0-1\";", both},
		{"$W c0 \"a game\"; c2 \"1.000\";\n$B c0 \"1\"; c2 \"0.000\";", results},
		{"$w c9 “1-0”;\n$b ; c9 0-1", results},
		{"$W [1.0]\n$W [1.0]\n$b c9 \"0-1\";\n$B; 0.5", "1 1 0 0.5"},
		{"$E [1.0]", "1"},
		{"$W,1\n$E,0.5", "1 0.5"},
		{"$W,20,1-0\n$E,300,0-1", "1:+0.20 0:-3.00"},

		{"fen;score;result\n$W;1.310;1\n$B;-650;0", "1:+13.10 0:-6.50"},
		{"fen;score;result\n$W;1 310,0;1\n$B;650-;0", "1:+13.10 0:-6.50"},
		{"fen;score;result\n$W;1,310;1\n$B;-0,650;0", "1:+1.31 0:-0.65"},
		{"fen,score,result\n$W,\"1,310\",1\n$B,\"(1,650)\",(1)", "1:+13.10 0:-16.50"},
		{"fen,score,result\n$W,1.310,1\n$B,-6.500,0", "1:+1.31 0:-6.50"},
		{"$W,(310),(1.0)\n$B,(-650),(0.0)", both},
		{"$W;(1)\n$B;(0.5)", "1 0.5"},
		{"fen,cp,mate\n$W,0,2.0\n$B,-650,0\n$B,,-1", "-1:#2 -1:-6.50 -1:#-1"},
		{"fen;line;cp\n$w;c2c4 e8e7;310\n$b;d8d2 e1f1;-650", "-1:+3.10 -1:-6.50"},
		{"fen,score,mate\n$W,1,0\n$B,0,1", results},
		{"fen,white,draws,black\n$W,3,1,0\n$E,0,2,2\n$E,0,0,0", "0.875 0.25 !4"},
		{"fen,w,d,l\n$W,900,100,0\n$B,500,500,0", "0.95 0.25"},
		{"fen,wins,draws,losses,result\n$W,1,1,1,1\n$B,1,1,1,0", results},
		{"$w ce 31999; c9 \"1-0\";\n$b ce -31996; c9 \"0-1\";\n$b ce -32768; c9 \"0-1\";", "1:#1 0:#2 0"},
		{"fen $W\nscore 310\nresult 1\ne\n\nfen $B\nscore 650\ne\nfen $B\nscore 32002\nresult 1\ne\nfen $B\nsco", "1:+1.49 0 !6 !13 !14"},

		// A label that cannot be read costs its line, and is never guessed.
		{"$W [1.0]\n$B [0.0]\n$B [2.0]\n$B [-1]\n$B []\n$B [NaN]\n$B [*]\n$B [draw]\n$B [0.\n$B", "1 0 !3 !4 !5 !6 !7 !8 !9 !10"},
		{"$w c9 \"1-0\";\n$b c9 \"*\";\n$b id \"1-0\";", "1 !2 !3"},
		{"$W | 310 | 1.0\n$B | x | 0.0\n$B | -650 | 0.0\n$B | 0", both + " !2 !4"},
		{"$W,1\n$B,0\n$B,0,5", "1 0 !3"},
		{"$W 1\n$B 0\n$b 0", "1 0 !3"},
		{"nonsense\n$W [1.0]", "1 !1"},
	} {
		got, err := tryRead(fill(c.text), "")
		if err != nil || got.String() != c.want {
			t.Errorf("%q: %v (%s), %v; want %s", c.text, got, got.description, err, c.want)
		}
	}
}

func TestLongColumnsAreToldByTheirValues(t *testing.T) {
	for _, c := range []struct{ header, lines, want string }{
		{"fen,eval", "$W,0.8\n$B,0.1\n", "0.8 0.1"},
		{"fen,eval", "$W,0.8\n$B,-0.9\n", "-1:+0.80 -1:-0.90"},
		{"fen,eval,is_capture", "$W,310,0\n$B,-650,0\n$W,310,1\n$B,-650,1\n", "-1:+3.10 -1:-6.50"},
		{"fen,eval,is_capture", strings.Repeat("$W,310,0\n$B,-650,0\n", 8) + "$W,310,1\n$B,-650,1\n", "-1:+3.10 -1:-6.50"},
		{"fen,popularity,result", "$W,90,1\n$W,95,1\n$W,-5,1\n$B,90,0\n$B,95,0\n$B,-5,0\n", "1 1"},
		{"fen,stockfish,result", "$W,310,1\n$B,-650,0\n", "1:+3.10 0:-6.50"},
		{"fen,eval,label", "$W,310,1\n$B,-650,0\n", "1:+3.10 0:-6.50"},
	} {
		got := read(t, c.header+"\n"+strings.Repeat(fill(c.lines), 30))
		got.examples = got.examples[:2]
		if got.String() != c.want {
			t.Errorf("%s with %q: %v (%s), want %s", c.header, c.lines, got, got.description, c.want)
		}
	}
}

func TestMessages(t *testing.T) {
	got := read(t, fill("fen,score,result\n$W,310,2\n$B,650,2\n$B,650,3\n"))
	if want := "csv with a header; results of 0, 1 or 2 for the side to move (by the material); " +
		"scores for the side to move (by the material)"; got.description != want {
		t.Errorf("described as %q, want %q", got.description, want)
	}
	if want := `set:4: the result is "3", want 1-0, 1/2-1/2, 0-1 or 0, 1 or 2`; got.skipped[0].Error() != want {
		t.Errorf("skipped with %q, want %q", got.skipped[0], want)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "set: no line holds a position",
		"fen,result\n":                    "set: no line holds a position",
		"$W\n$B\n":                        "set: the positions have no labels",
		"$w bm c4; id \"1\";":             "set: the positions have no labels",
		"\n8/8/8/8/8/8/8/4K3 w - - [1.0]": "set:2: FEN \"8/8/8/8/8/8/8/4K3 w - -\": Black has no king",
		`{"fen": "$W", "result": 1}`:      "in JSON",
		"$E,1\n$E,0":                      "the material does not show it",
		strings.Repeat("$W [0.0]\n$B [1.0]\n", 10): "they go against the material",
		"\x00\x01\x02\x03\x04\x05":                 "binary",
	} {
		if _, err := tryRead(fill(text), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: %v, want %q", text, err, want)
		}
	}
	if _, err := tryRead(fill("$W [1.0]\n")+strings.Repeat("x", textfile.MaxLine+1), ""); !errors.Is(err, textfile.ErrLongLine) {
		t.Errorf("a long line: %v", err)
	}
}

func TestGivenViewSettlesDoubt(t *testing.T) {
	text := fill("$E,40,1\n$E,-30,0\n$E,10,1-0")
	if _, err := tryRead(text, ""); !errors.Is(err, positions.ErrUnknownView) {
		t.Errorf("without a view: %v", err)
	}
	for view, want := range map[positions.View]string{
		positions.WhiteView: "1:+0.40 0:-0.30 1:+0.10",
		positions.MoverView: "0:-0.40 1:+0.30 1:-0.10",
	} {
		if got, err := tryRead(text, view); err != nil || got.String() != want {
			t.Errorf("%s: %v, %v; want %s", view, got, err, want)
		}
	}
	if _, err := tryRead(text, "black"); err == nil {
		t.Error("an unknown view was accepted")
	}
}

// randomGames returns every position of some random games. Scores and results
// follow the material, with noise.
func randomGames(seed uint64, games int) (examples []positions.Example) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for range games {
		first, p, score := len(examples), board.Start(), 0
		for ply := 0; ply < 100 && len(p.Moves()) > 0; ply++ {
			examples = append(examples, positions.Example{Position: p, Score: eval.Score(score + rng.IntN(101) - 50)})
			m := p.Moves()[rng.IntN(len(p.Moves()))]
			score += p.Turn().Sign() * p.Captured(m).Value()
			p = p.Play(m)
		}
		for i := first; i < len(examples); i++ {
			examples[i].Result = math.Round(2*examples[(first+len(examples))/2].Score.Expected(2)) / 2
		}
	}
	return examples
}

// forMover writes examples as columns, with labels for the side to move.
func forMover(examples []positions.Example) string {
	var text strings.Builder
	for i, e := range examples {
		if e.Position.Turn() == board.Black {
			e.Result, e.Score = 1-e.Result, -e.Score
		}
		fmt.Fprintf(&text, "%s,%d,%d,%v\n", e.Position.FEN(), i%90, e.Score, 2*e.Result)
	}
	return text.String()
}

func TestMoversViewIsFoundInShuffledGames(t *testing.T) {
	examples := randomGames(1, 40)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	if got := read(t, forMover(examples)); !slices.Equal(got.examples, examples) {
		t.Errorf("read as %s", got.description)
	}
}

func TestViewIsFoundInAGameThatTheWeakerSideWon(t *testing.T) {
	for seed := range uint64(10) {
		examples := randomGames(seed, 1)
		for i := range examples {
			examples[i].Result = float64(seed % 2)
		}
		for _, text := range []string{write(t, positions.Pipes, examples), forMover(examples)} {
			if got := read(t, text); !slices.Equal(got.examples, examples) {
				t.Errorf("game %d read as %s", seed, got.description)
			}
		}
	}
}

func TestSampleGrowsWhileInDoubt(t *testing.T) {
	got := read(t, strings.Repeat(fill("$W,1\n"), 40_000)+fill("$B,1\n"))
	if last := got.examples[len(got.examples)-1]; len(got.examples) != 40_001 || last.Result != 0 {
		t.Errorf("%d examples, the last with %v, read as %s", len(got.examples), last.Result, got.description)
	}
}

func TestBatchesKeepTheOrderOfTheFile(t *testing.T) {
	const lines, badEvery = 30_000, 1000
	var text strings.Builder
	var want, wantBad []int
	for line := 1; line <= lines; line++ {
		if line%badEvery == 0 {
			text.WriteString("bad\n")
			wantBad = append(wantBad, line)
			continue
		}
		fmt.Fprintf(&text, "%s 0 %d [%d]\n", fill("$w"), line, line%2)
		want = append(want, line)
	}
	numbers := func(_ int, examples []positions.Example) (numbers []int) {
		for _, e := range examples {
			numbers = append(numbers, e.Position.MoveNumber())
		}
		return numbers
	}
	open := func(skip func(*positions.LineError)) *positions.Reader {
		r, err := positions.NewReader(strings.NewReader(text.String()), "set", positions.Options{Skip: skip})
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	var got, bad []int
	r := open(func(e *positions.LineError) { bad = append(bad, e.Line) })
	err := positions.Batches(t.Context(), r, 5, numbers, func(batch []int) error {
		got = append(got, batch...)
		return nil
	})
	if err != nil || !slices.Equal(got, want) || !slices.Equal(bad, wantBad) {
		t.Errorf("%d examples and bad lines %v, %v", len(got), bad, err)
	}

	if err := positions.Batches(t.Context(), open(nil), 3, numbers, func([]int) error { return io.ErrClosedPipe }); err != io.ErrClosedPipe {
		t.Errorf("the collector's error became %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	batches := 0
	err = positions.Batches(ctx, open(nil), 0, numbers, func([]int) error { cancel(); batches++; return nil })
	if err != context.Canceled || batches != 1 {
		t.Errorf("after cancelling: %d batches, %v", batches, err)
	}
}

func TestCorpusSet(t *testing.T) {
	raw, err := os.ReadFile(testkit.Corpus(t, "lichess-test.book"))
	if err != nil {
		t.Fatal(err)
	}
	got := read(t, string(raw))
	counts := map[float64]int{}
	for _, e := range got.examples {
		counts[e.Result]++
	}
	if counts[1] != 26400 || counts[0.5] != 13238 || counts[0] != 24362 || got.description != "brackets; results for White (by the material)" {
		t.Errorf("%v, read as %s", counts, got.description)
	}
}

func FuzzReader(f *testing.F) {
	for _, seed := range []string{"$W [1.0] 3\n$B [0]", "fen,score,result\n$W,#3,2\n\"$B\",650,2", "$w c9 \"1-0\"; ce 4; hmvc 2;", "$B | -0.5 | win", "1\t$W"} {
		f.Add(fill(seed))
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, _ := tryRead(text, "")
		for _, e := range got.examples {
			if !(e.Result >= 0 && e.Result <= 1) && (e.Result != positions.NoResult || e.Score == eval.NoScore) {
				t.Fatalf("result %v and score %v", e.Result, e.Score)
			}
			if _, err := board.ParseFEN(e.Position.FEN()); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func BenchmarkReader(b *testing.B) {
	const copies = 50
	examples := randomGames(1, 100)
	for _, format := range []positions.Format{positions.Brackets, positions.EPD, positions.Pipes} {
		text := strings.Repeat(write(b, format, examples), copies)
		b.Run(string(format), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				r, err := positions.NewReader(strings.NewReader(text), "set", positions.Options{})
				if err == nil {
					err = positions.Batches(b.Context(), r, 0, func(int, []positions.Example) int { return 0 }, func(int) error { return nil })
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*copies*len(examples))/b.Elapsed().Seconds(), "lines/s")
		})
	}
}

func TestSamplesOfOtherPrograms(t *testing.T) {
	var expected map[string]struct {
		Scores  []any     `json:"white_scores"`
		Results []float64 `json:"white_results"`
		Repeat  int
	}
	raw, err := os.ReadFile("testdata/scores/expected.json")
	if err != nil || json.Unmarshal(raw, &expected) != nil || len(expected) == 0 {
		t.Fatal("cannot read expected.json:", err)
	}
	for name, want := range expected {
		if raw, err = os.ReadFile("testdata/scores/" + name); err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		repeat := max(want.Repeat, 1)
		for line := range strings.Lines(string(raw)) {
			text.WriteString(strings.Repeat(line, max(1, repeat*min(1, strings.Count(line, "/")))))
		}
		got := read(t, text.String())
		if len(got.examples) != repeat*max(len(want.Scores), len(want.Results)) || got.skipped != nil {
			t.Errorf("%s: %d examples, skipped %.200v (%s)", name, len(got.examples), got.skipped, got.description)
			continue
		}
		for i, e := range got.examples {
			score := fmt.Sprint(int(e.Score))
			if e.Score.IsMate() {
				score = fmt.Sprintf("mate%+d", e.Score.MateMoves())
			}
			if want.Scores != nil && score != fmt.Sprint(want.Scores[i/repeat]) || want.Results != nil && math.Abs(e.Result-want.Results[i/repeat]) > 1e-9 {
				t.Errorf("%s: example %d has %s and %v (%s)", name, i+1, score, e.Result, got.description)
				break
			}
		}
	}
}

func TestPlainRecordsStayWholeAcrossChunks(t *testing.T) {
	const records = 3000
	got := read(t, strings.Repeat(fill("fen $B\nmove d8d1\nscore 1352\nply 17\nresult 1\ne\n"), records))
	if want := strings.Repeat(" 0:-6.50", records)[1:]; got.String() != want {
		t.Errorf("%d examples, skipped %v", len(got.examples), got.skipped)
	}
}

func TestMatesInMovesCountTheRightPlies(t *testing.T) {
	got := read(t, fill("fen,white_score\n$W,#1\n$B,#1\n$W,#-1\n$B,#-1"))
	for i, want := range []eval.Score{eval.Mate - 1, eval.Mate - 2, 2 - eval.Mate, 1 - eval.Mate} {
		if got.examples[i].Score != want {
			t.Errorf("line %d: got %d, want %d", i+2, got.examples[i].Score, want)
		}
	}
}
