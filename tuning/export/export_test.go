package export_test

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/export"
)

func term(name string) eval.Term {
	terms := eval.Terms()
	return terms[slices.IndexFunc(terms, func(t eval.Term) bool { return t.Name == name })]
}

// tables returns material, and tables with no symmetry in which pawns like to advance.
func tables(seed uint64) *eval.Weights {
	w, rng := eval.Material(), rand.New(rand.NewPCG(seed, 0))
	for i := range term("psqt").Size {
		v := eval.Weight{MG: rng.IntN(61) - 30, EG: rng.IntN(61) - 30}
		if i < 64 {
			v.MG, v.EG = v.MG+12*(i/8-2), v.EG+15*(i/8-2)
		}
		w.Values[term("psqt").Offset+i] = v
	}
	w.Values[term("material").Offset+1].EG = 270
	return w
}

func profile(nameOrText string) *export.Profile {
	if slices.Contains(export.Targets(), nameOrText) {
		return testkit.Must(export.LoadProfile(nameOrText))
	}
	return testkit.Must(export.ParseProfile("test.toml", nameOrText))
}

func write(e *export.Export, style export.Style) (string, export.Summary) {
	var text strings.Builder
	summary := testkit.Must(e.Write(&text, style))
	return text.String(), summary
}

// arrays returns the exported numbers by name, without their nesting.
func arrays(e *export.Export) (map[string][]int, []export.Check) {
	text, _ := write(e, export.Style{Language: "json"})
	var file struct {
		Arrays map[string]json.RawMessage
		Checks []export.Check
	}
	testkit.Must(0, json.Unmarshal([]byte(text), &file))
	flat := map[string][]int{}
	for name, raw := range file.Arrays {
		tokens := json.NewDecoder(strings.NewReader(string(raw)))
		for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
			if n, ok := token.(float64); ok {
				flat[name] = append(flat[name], int(n))
			}
		}
	}
	return flat, file.Checks
}

// placed is a piece as an engine sees it: kind 0 to 5, and rank 0 to 7 from its own side.
type placed struct{ kind, file, rank, sign int }

func piecesOf(p *board.Position) (pieces []placed) {
	for s := range board.Square(64) {
		if piece := p.At(s); piece != board.NoPiece {
			pieces = append(pieces, placed{int(piece.Kind() - board.Pawn), s.File(), s.Relative(piece.Color()).Rank(), piece.Color().Sign()})
		}
	}
	return pieces
}

// engine gives a piece's worth for its owner in the middlegame and the endgame, from exported arrays.
type engine func(a map[string][]int, m placed, all []placed) (mg, eg int)

func (worth engine) score(a map[string][]int, p *board.Position) int {
	var mg, eg, phase int
	pieces := piecesOf(p)
	for _, m := range pieces {
		early, late := worth(a, m, pieces)
		mg, eg, phase = mg+m.sign*early, eg+m.sign*late, phase+[]int{0, 1, 1, 2, 4, 0}[m.kind]
	}
	phase = min(phase, 24)
	return (mg*phase + eg*(24-phase)) / 24
}

func both(n int) (int, int) { return n, n }

var pieceNames = []string{"pawn", "knight", "bishop", "rook", "queen", "king"}

// engines are written from each target's description, and share no code with the package.
var engines = map[string]engine{
	"pesto": func(a map[string][]int, m placed, _ []placed) (int, int) {
		at := (7-m.rank)*8 + m.file
		return a["mg_value"][m.kind] + a["mg_"+pieceNames[m.kind]+"_table"][at], a["eg_value"][m.kind] + a["eg_"+pieceNames[m.kind]+"_table"][at]
	},
	"packed": func(a map[string][]int, m placed, _ []placed) (int, int) {
		at := 2 * (m.kind*64 + m.rank*8 + m.file)
		return a["piece_value"][2*m.kind] + a["psqt"][at], a["piece_value"][2*m.kind+1] + a["psqt"][at+1]
	},
	"sunfish": func(a map[string][]int, m placed, _ []placed) (int, int) {
		if m.sign < 0 {
			m.file = 7 - m.file
		}
		return both(a["piece"][m.kind] + a["pst"][m.kind*64+(7-m.rank)*8+m.file])
	},
	"tscp": func(a map[string][]int, m placed, all []placed) (int, int) {
		name, enemy := pieceNames[m.kind]+"_pcsq", 0
		for _, other := range all {
			if other.sign != m.sign {
				enemy += []int{0, 300, 300, 500, 900, 0}[other.kind]
			}
		}
		if m.kind == 5 && enemy <= 1200 {
			name = "king_endgame_pcsq"
		}
		if a[name] == nil {
			return both(a["piece_value"][m.kind])
		}
		return both(a["piece_value"][m.kind] + a[name][(7-m.rank)*8+m.file])
	},
	`first = "h8"
	 material = "folded"
	 king = 20000
	 scale = 2.5
	 squares = 120
	 array = [{name = "t", holds = "psqt"}]`: func(a map[string][]int, m placed, _ []placed) (int, int) {
		return both(a["t"][m.kind*120+(9-m.rank)*10+8-m.file])
	},
	`first = "a1"
	 squares = 32
	 material = "fixed"
	 values = [200, 600, 650, 1000, 1900]
	 array = [{name = "t", holds = ["psqt.mg", "psqt.eg"], shape = [2, 6, 8, 4]}]`: func(a map[string][]int, m placed, _ []placed) (int, int) {
		at, value := m.kind*32+m.rank*4+min(m.file, 7-m.file), []int{200, 600, 650, 1000, 1900, 0}[m.kind]
		return value + a["t"][at], value + a["t"][192+at]
	},
	`first = "a8"
	 squares = 128
	 pawn_ranks = 6
	 array = [{name = "v", holds = ["material", 0, "-material", 0]}, {name = "w", holds = "psqt[pawn]"},
	          {name = "b", holds = "-psqt[pawn].black"}]`: func(a map[string][]int, m placed, _ []placed) (int, int) {
		switch {
		case m.kind > 0:
			return both(m.sign * a["v"][m.kind+3-3*m.sign])
		case m.sign > 0:
			return both(a["v"][0] + a["w"][(6-m.rank)*16+m.file])
		}
		return both(-a["v"][6] - a["b"][(m.rank-1)*16+m.file])
	},
}

func TestTargetsReproduceTheirChecks(t *testing.T) {
	w := tables(1)
	for target, engine := range engines {
		a, checks := arrays(testkit.Must(export.New(w, profile(target))))
		if len(checks) < 3 {
			t.Errorf("%s has %d checks", target, len(checks))
		}
		for _, c := range checks {
			p := testkit.Must(board.ParseFEN(c.FEN))
			if got := engine.score(a, &p); got != c.Score {
				t.Errorf("%s: %s scores %d, and its check says %d", target, c.FEN, got, c.Score)
			}
			if own := eval.Explain(w, &p).Score; (target == "pesto" || target == "packed") && int(own) != c.Score {
				t.Errorf("%s: %s scores %d, and %d in Farsight", target, c.FEN, c.Score, own)
			}
		}
	}
}

func TestOtherTermsCount(t *testing.T) {
	w := eval.Material()
	w.Values[term("passed").Offset+5] = eval.Weight{MG: 60, EG: 100}
	w.Values[term("tempo").Offset] = eval.Weight{MG: 9, EG: 9}
	a, checks := arrays(testkit.Must(export.New(w, profile(`array = [{name = "v", holds = "material"}, {name = "p", holds = [0, "passed", 0]}]`))))
	if want := []int{0, 0, 0, 0, 0, 0, 80, 0}; !slices.Equal(a["p"], want) {
		t.Errorf("got %v, want %v", a["p"], want)
	}
	if c := checks[3]; c.Score-*c.TableScore != 80 { // a white pawn stands on b7
		t.Errorf("%s scores %d, and %d without the passed pawn", c.FEN, c.Score, *c.TableScore)
	}
}

func TestOverflowIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		"range = [-128, 127]\narray = [{name = 'v', holds = 'material'}]":         "overflow in v: material[knight] is 300",
		"pack = 'S'\nscale = 40\narray = [{name = 'v', holds = 'material.pair'}]": "material[queen] is 36000, and a packed half",
	} {
		var out strings.Builder
		_, err := testkit.Must(export.New(eval.Material(), profile(text))).Write(&out, export.Style{})
		if !errors.Is(err, export.ErrValue) || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("got %v and %d bytes, want %q", err, out.Len(), want)
		}
	}
}

func TestTheExampleProfilesAreSound(t *testing.T) {
	paths := testkit.Must(filepath.Glob("../../examples/profiles/*.toml"))
	if len(paths) == 0 {
		t.Fatal("found no profiles")
	}
	for _, path := range paths {
		p, err := export.LoadProfile(path)
		if err == nil {
			_, err = export.New(tables(1), p)
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func TestBadProfiles(t *testing.T) {
	const values = "\n[[array]]\nname = 'v'\nholds = 'material'\n"
	with := func(holds string) string { return "first = 'a1'" + values + "[[array]]\nname = 't'\nholds = " + holds }
	for text, want := range map[string]string{
		"":                                                "no [[array]]",
		"version = 2\nfirst = 1\nnovel = true":            "version 2, and this Farsight reads up to 1",
		"version = 0" + values:                            "version is 0",
		"\nfirst = a1":                                    "line 2",
		"frist = 'a1'" + values:                           `no setting is called "frist"`,
		values + "pawn = 100":                             "above the first [[array]]",
		"first = 'b2'" + values:                           "want one of [a1 a8 h1 h8]",
		"pawn = 1\nscale = 1" + values:                    "keep one",
		"phases = 'enemy-pieces'" + values:                "threshold",
		"array = [{name='t', holds='psqt'}]":              "which square comes first",
		"array = [{name='t', holds='tempo'}]":             "no array holds material[pawn]",
		"array = [{name='a;b', holds='psqt'}]":            "the name is",
		"material = 'folded'" + values:                    "no array holds psqt[pawn]",
		with("'psqt[horse]'"):                             "choose from pawn, knight",
		with("'pst'"):                                     "no such term",
		with("'psqt[king].mg'"):                           "one phase only",
		with("['psqt', 'psqt.pair']"):                     "mixes pairs",
		with("'material.pair'"):                           "both for the whole game and by phase",
		with("'psqt'\nshape = [6, 32]"):                   "384 entries",
		with("'psqt'\nkeys = ['P']"):                      "1 keys",
		with("'psqt'\ninner_keys = [['A']]"):              "item of axis 2",
		values + "[[array]]\nname = 'v'\nholds = 'tempo'": "named twice",
		"zero = ['material.eg']" + values:                 "an array holds it",
		"keep = ['tempo']" + values:                       "no array holds it",
		"phase_range = [9, 1]" + values:                   "phase_range wants",
		with(strings.Repeat("[", 1000)):                   "nest deeper",
		strings.Repeat("a.", 1000) + "a = 1":              "nest deeper",
		strings.Repeat("#", 1<<20+1):                      "limit of 1 MiB",
	} {
		p, err := export.ParseProfile("test.toml", text)
		if err == nil {
			_, err = export.New(eval.Material(), p)
		}
		if err == nil || !strings.HasPrefix(err.Error(), "test.toml: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzProfile(f *testing.F) {
	for target := range engines {
		f.Add(profile(target).String())
	}
	w := tables(1)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := export.ParseProfile("fuzz", text)
		if err != nil {
			return
		}
		e, err := export.New(w, p)
		if err != nil {
			return
		}
		var out strings.Builder
		if _, err := e.Write(&out, export.Style{Language: "json"}); err == nil && !json.Valid([]byte(out.String())) {
			t.Errorf("not JSON: %s", out.String())
		}
		file := export.File{Path: "a.json", Content: []byte(out.String())}
		_, _ = e.Patch(file)
		if read, err := export.Read(p, file); err == nil {
			if again, err := read.Patch(file); err != nil || again.Diff != "" {
				t.Errorf("what was read is not patched back: %v", err)
			}
		}
	})
}
