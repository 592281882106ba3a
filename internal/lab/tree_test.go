package lab

import (
	"encoding/xml"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/search/classic"
)

func mustSearch(t *testing.T, tree *classic.Tree, options Options) *Study {
	t.Helper()
	study, err := SearchTree(tree, options)
	if err != nil {
		t.Fatal(err)
	}
	return study
}

func TestBestFirstVisitsTheMinimalTree(t *testing.T) {
	for b := 1; b <= 6; b++ {
		for d := 1; d <= 5; d++ {
			want := int(math.Pow(float64(b), math.Ceil(float64(d)/2))+math.Pow(float64(b), math.Floor(float64(d)/2))) - 1
			for seed := range uint64(2) {
				tree, err := UniformTree(b, d, seed)
				if err != nil {
					t.Fatal(err)
				}
				best := mustSearch(t, tree, Options{Order: BestFirst, MinFirst: seed%2 == 1})
				worst := mustSearch(t, tree, Options{Order: WorstFirst, MinFirst: seed%2 == 1})
				if len(best.Visited) != want || best.Minimum != want || b > 1 && d > 1 && len(worst.Visited) <= want {
					t.Errorf("b %d, d %d, seed %d: %d leaves at best and %d at worst, minimum %d; want %d",
						b, d, seed, len(best.Visited), len(worst.Visited), best.Minimum, want)
				}
			}
		}
	}
}

// raggedTree has uneven depth and branching, and many equal leaves.
func raggedTree(rng *rand.Rand, depth int) *classic.Tree {
	tree := &classic.Tree{}
	if depth == 0 || rng.IntN(5) == 0 {
		tree.Value = float64(rng.IntN(15)-7) / 2
		return tree
	}
	for range 1 + rng.IntN(4) {
		tree.Children = append(tree.Children, raggedTree(rng, depth-1))
	}
	return tree
}

// canForce reports whether Max can make sure of at least the goal: the value's
// definition, with no maximum or minimum in it.
func canForce(tree *classic.Tree, maxMoves bool, goal float64) bool {
	if len(tree.Children) == 0 {
		return tree.Value >= goal
	}
	return maxMoves == slices.ContainsFunc(tree.Children, func(child *classic.Tree) bool {
		return canForce(child, !maxMoves, goal) == maxMoves
	})
}

func TestAllSearchesAndOrdersGiveTheTrueValue(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		tree := raggedTree(rng, 5)
		text := TreeFormat(tree)
		for _, algorithm := range []classic.Algorithm{classic.Minimax, classic.Negamax, classic.AlphaBeta} {
			for _, order := range Orders() {
				s := mustSearch(t, tree, Options{Algorithm: algorithm, Order: order, Seed: uint64(i), MinFirst: i%2 == 1})
				if !canForce(tree, i%2 == 0, s.Value) || canForce(tree, i%2 == 0, s.Value+0.25) {
					t.Fatalf("%s, %s, %s: value %v", text, algorithm, order, s.Value)
				}
				end := tree
				for _, move := range s.Line {
					end = end.Children[move-1]
				}
				if end.Children != nil || end.Value != s.Value || len(s.Visited)+len(s.Pruned) != strings.Count(text, ",")+1 {
					t.Fatalf("%s, %s, %s: %+v", text, algorithm, order, s)
				}
				if algorithm == classic.AlphaBeta {
					checkBounds(t, s)
				}
			}
		}
		if TreeFormat(tree) != text {
			t.Fatal("a search reordered the caller's tree")
		}
	}
}

// checkBounds compares what the drawings show with each node's true value.
func checkBounds(t *testing.T, s *Study) {
	s.Root.walk(func(n *Node) {
		holds := map[string]bool{"": n.truth == n.Value, "≤": n.truth <= n.Value, "≥": n.truth >= n.Value}
		if !n.Pruned && !holds[n.Bound] {
			t.Fatalf("%s: node %s shows %s, but is worth %v", TreeFormat(s.Root.tree), n.Name(), n.label(), n.truth)
		}
	})
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                        "the tree is empty",
		"[]":                         "character 2: a list is empty",
		"[[1],[ ]]":                  "character 8: a list is empty",
		"[[5,6],[2,7]":               `character 13: want "," or "]", found the end`,
		"[1,2]]":                     `character 6: the tree has ended, but "]" follows`,
		"[1,,2]":                     `character 4: want a number or "[", found ","`,
		"[1 2]":                      `want "," or "]", found "2"`,
		"[1,\n five]":                `line 2, character 2: want a number or "[", found "five"`,
		"[NaN]":                      "want a number",
		"[1e999]":                    "beyond the limit",
		"[-inf]":                     "beyond the limit",
		strings.Repeat("[", 100_000): "character 33: the tree is deeper than the limit of 32",
	} {
		if _, err := ParseTree(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{sample, "[ −1.5, [+2, [3e2]] ]\n", "7", "[[", "[1e-300,-0]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := ParseTree(text)
		if err != nil {
			return
		}
		again, err := ParseTree(TreeFormat(tree))
		if err != nil {
			t.Fatal(err)
		}
		if a, b := mustSearch(t, tree, Options{}), mustSearch(t, again, Options{Algorithm: classic.Negamax}); a.Value != b.Value {
			t.Errorf("the value is %v, and %v once written and read", a.Value, b.Value)
		}
	})
}

func TestSVGShowsEveryNodeAtTheStepThatSettlesIt(t *testing.T) {
	tree, _ := UniformTree(3, 3, 1)
	s := mustSearch(t, tree, Options{Steps: true, Order: BestFirst})
	var text strings.Builder
	s.WriteSVG(&text)
	var svg struct {
		Nodes []struct {
			Name  string `xml:"data-node,attr"`
			Step  int    `xml:"data-step,attr"`
			Place string `xml:"transform,attr"`
		} `xml:"g"`
	}
	if err := xml.Unmarshal([]byte(text.String()), &svg); err != nil {
		t.Fatal(err)
	}
	places := map[string]bool{}
	for _, n := range svg.Nodes {
		places[n.Place] = true
		step := s.Steps[n.Step-1]
		if step.Node != n.Name && (step.Event != classic.Prune || !strings.HasPrefix(n.Name, step.Node+".")) {
			t.Errorf("node %s is settled by %+v", n.Name, step)
		}
	}
	if len(places) != 1+3+9+27 {
		t.Errorf("%d nodes have a place of their own", len(places))
	}
}
