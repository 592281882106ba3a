package emit_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/eval/formula/emit"

	"github.com/farsight/farsight/eval/formula/machine"
	"github.com/farsight/farsight/internal/testkit"
)

// A program reads positions of 14 words: the pieces by side and kind, the turn, and the rights to
// castle. For each it writes one word, a hash of all counts, with White's before Black's.
type program struct {
	file, main, one, many string
	build                 []string
}

const words, multiplier = 14, 1_000_003

var programs = map[string]program{
	"c": {"terms.c", `#include <stdio.h>
int main(void) {
    for (uint64_t w[14], h; fread(w, 8, 14, stdin) == 14; fwrite(&h, 8, 1, stdout)) {
        Position p = {{{0}}, w[12], {w[13] & 1, w[13] & 4}, {w[13] & 2, w[13] & 8}};
        for (int i = 0; i < 12; i++) p.men[i / 6][i %% 6] = w[i];
        h = 0;
        for (int us = 0, c[64]; us < 2; us++) {%s}
    }
}`, "h = h * 1000003 + %s(&p, us);\n", "%s(&p, us, c); for (int i = 0; i < %d; i++) { h = h * 1000003 + c[i]; }\n",
		[]string{"gcc", "-std=c99", "-O1", "-Wall", "-Wextra", "-Werror", "-o", "program", "terms.c"}},
	"go": {"terms.go", `func main() {
	input, _ := io.ReadAll(os.Stdin)
	var output []byte
	for ; len(input) > 0; input = input[8*14:] {
		p := Position{Turn: int(input[96]), CastlesShort: [2]bool{input[104]&1 != 0, input[104]&4 != 0}, CastlesLong: [2]bool{input[104]&2 != 0, input[104]&8 != 0}}
		for i := range 12 { p.Men[i/6][i%%6] = Bitboard(binary.NativeEndian.Uint64(input[8*i:])) }
		h := uint64(0)
		for us := range 2 {%s}
		output = binary.NativeEndian.AppendUint64(output, h)
	}
	os.Stdout.Write(output)
}`, "h = h*1000003 + uint64(%s(&p, us))\n", "for _, n := range [%[2]d]int(%[1]s(&p, us)) { h = h*1000003 + uint64(n) }\n",
		[]string{"go", "build", "-o", "program", "terms.go"}},
	"rust": {"terms.rs", `fn main() {
    let (mut input, mut output) = (Vec::new(), Vec::new());
    std::io::Read::read_to_end(&mut std::io::stdin(), &mut input).unwrap();
    for b in input.chunks(8 * 14) {
        let mut p = Position { men: [[0; 6]; 2], turn: b[96] as usize, castles_short: [b[104] & 1 != 0, b[104] & 4 != 0], castles_long: [b[104] & 2 != 0, b[104] & 8 != 0] };
        for i in 0..12 { p.men[i / 6][i %% 6] = u64::from_ne_bytes(b[8 * i..][..8].try_into().unwrap()); }
        let mut h = 0u64;
        let mut add = |n: i32| h = h.wrapping_mul(1000003).wrapping_add(n as u64);
        for us in 0..2 {%s}
        output.extend(h.to_ne_bytes());
    }
    std::io::Write::write_all(&mut std::io::stdout(), &output).unwrap();
}`, "add(%s(&p, us));\n", "for i in %s(&p, us)[..%d].iter() { add(*i); }\n",
		[]string{"rustc", "--edition", "2021", "-D", "warnings", "-o", "program", "terms.rs"}},
}

func rulesOf(paths ...string) (rules []*formula.Rule) {
	for _, path := range paths {
		for _, term := range testkit.Must(formula.Load(path)) {
			rules = append(rules, testkit.Must(formula.Compile(formula.Definition(term))))
		}
	}
	return rules
}

func encode(input []byte, p *board.Position) []byte {
	rights := uint64(0)
	for side := board.White; side <= board.Black; side++ {
		for kind := board.Pawn; kind <= board.King; kind++ {
			input = binary.NativeEndian.AppendUint64(input, uint64(p.Pieces(side, kind)))
		}
		short, long := p.CanCastle(side)
		for i, right := range []bool{short, long} {
			if right {
				rights |= 1 << (2*int(side) + i)
			}
		}
	}
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(input, uint64(p.Turn())), rights)
}

// run builds the source for some rules, and returns what it writes for an input.
func run(t *testing.T, language string, rules []*formula.Rule, input []byte) []byte {
	how, folder := programs[language], t.TempDir()
	compiler := testkit.Program(t, how.build[0])
	source, names, err := emit.Source(rules, language)
	testkit.Check(t, err)
	calls := ""
	for i, r := range rules {
		if r.By == nil {
			calls += fmt.Sprintf(how.one, names[i])
		} else {
			calls += fmt.Sprintf(how.many, names[i], r.Size())
		}
	}
	source = strings.Replace(source, "package terms", `package main; import ("encoding/binary"; "io"; "os")`, 1) + fmt.Sprintf(how.main, calls)
	testkit.Check(t, os.WriteFile(filepath.Join(folder, how.file), []byte(source), 0o600))
	build := exec.Command(compiler, how.build[1:]...)
	build.Dir = folder
	if messages, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, messages)
	}
	program := exec.Command(filepath.Join(folder, "program"))
	program.Stdin = bytes.NewReader(input)
	return testkit.Must(program.Output())
}

// The emitted helpers find attacks by sliding, and the machine by the board's tables, so
// each checks the other. Package eval holds the restated terms to the built-in ones.
func TestEmittedSourceCountsAsTheMachineDoes(t *testing.T) {
	rules := rulesOf("../../../eval/testdata/restated.toml", "testdata/every.toml")
	m := machine.New(rules, nil, nil)
	var input []byte
	var want []uint64
	var positions []board.Position
	for _, p := range testkit.Played(30) {
		positions = append(positions, p, p.Flip())
	}
	occurs := map[string]bool{}
	for _, p := range positions {
		hash, counts := uint64(0), m.Counts(&p)
		for side := range 2 {
			rest := counts
			for _, r := range rules {
				for _, n := range rest[:r.Size()] {
					hash = hash*multiplier + uint64(n[side])
					if n[side] != 0 {
						occurs[r.Name] = true
					}
				}
				rest = rest[r.Size():]
			}
		}
		input, want = encode(input, &p), append(want, hash)
	}
	if len(occurs) != len(rules) {
		t.Errorf("only these occur: %v", occurs)
	}
	for _, language := range emit.Languages() {
		t.Run(language, func(t *testing.T) {
			n := len(positions)
			if language == "rust" { // unoptimised, to be built quickly
				n /= 10
			}
			output := run(t, language, rules, input[:8*words*n])
			for i, p := range positions[:n] {
				if binary.NativeEndian.Uint64(output[8*i:]) != want[i] {
					t.Fatalf("the counts differ in %s", p.FEN())
				}
			}
		})
	}
}

func TestEveryFunctionOfTheLanguageIsEmittedInTheTests(t *testing.T) {
	text := string(testkit.Must(os.ReadFile("testdata/every.toml"))) + string(testkit.Must(os.ReadFile("../../../eval/testdata/restated.toml")))
	alike := regexp.MustCompile(`^([a-h]\d|rank\d|file[A-H])$|^their\.`)
	for _, word := range formula.Vocabulary() {
		if !alike.MatchString(word) && !regexp.MustCompile(`\b`+strings.TrimPrefix(word, "our.")+`\b`).MatchString(text) {
			t.Errorf("no term has %s", word)
		}
	}
}

func TestASimpleTermIsShortAndBringsOnlyItsHelpers(t *testing.T) {
	rule := testkit.Must(formula.Compile(formula.Definition{Name: "rook_facing_king", Count: "our.rooks & files(their.king)"}))
	source, _, err := emit.Source([]*formula.Rule{rule}, "c")
	if err != nil || !strings.Contains(source, "    return count(p->men[us][ROOK] & files(p->men[them][KING]));\n") || strings.Count(source, "static inline") != 2 {
		t.Errorf("%v\n%s", err, source)
	}
}
