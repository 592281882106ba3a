package lab

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/farsight/farsight/internal/stats"
	"github.com/farsight/farsight/search/classic"
)

// maxDrawnNodes is the size of the largest tree that is drawn or shown in steps.
const maxDrawnNodes = 5000

// Options say how a tree is searched. The zero value is alpha-beta, with Max to
// move and the children as given.
type Options struct {
	Algorithm classic.Algorithm
	Order     Order
	Seed      uint64 // for Shuffled
	MinFirst  bool
	// Steps asks for Study.Steps.
	Steps bool
}

// Study is the record of one search of a tree.
type Study struct {
	Algorithm classic.Algorithm `json:"algo"`
	Order     Order             `json:"order"`
	// Value is for Max.
	Value float64 `json:"value"`
	// Move is the number of the root's best child in the tree as given, from 1, and
	// Line goes on from there to a leaf. They are 0 and empty for a lone leaf.
	Move int   `json:"move"`
	Line []int `json:"line"`
	// Visited and Pruned are the values of leaves, in the order of the search.
	Visited []float64 `json:"visited"`
	Pruned  []float64 `json:"pruned"`
	// Minimum is the fewest leaves that prove the value of a uniform tree, and 0
	// for any other tree.
	Minimum int    `json:"minimum,omitempty"`
	Steps   []Step `json:"steps,omitempty"`

	Root  *Node `json:"-"`
	nodes map[*classic.Tree]*Node
}

// Step is a classic.Step that can be shown by itself.
type Step struct {
	Event classic.Event `json:"event"`
	Node  string        `json:"node"` // see Node.Name
	// Alpha and Beta are nil while infinite, and Value if the event has none.
	Alpha *float64 `json:"alpha"`
	Beta  *float64 `json:"beta"`
	Value *float64 `json:"value"`
	Text  string   `json:"text"`
}

// Node is a node of the tree with what the search found there.
type Node struct {
	Children []*Node // in the order of the search
	Maximize bool
	Pruned   bool
	OnLine   bool // the best line passes through it
	// Value is what the search returned, and Bound "≤" or "≥" if pruning below
	// left it no more than a bound.
	Value float64
	Bound string
	// Alpha and Beta are the window with which the search came here.
	Alpha, Beta float64
	// Step is the number, from 1, of the step that settled or pruned the node.
	Step int

	parent, best *Node
	number       int // among its siblings as given, from 1
	tree         *classic.Tree
	truth        float64 // see arrange
	hasGaps      bool    // something below was pruned
}

// IsLeaf reports whether the node has no children.
func (n *Node) IsLeaf() bool { return len(n.Children) == 0 }

// Name is "root", or the moves that lead to the node in the tree as given: "2.1"
// is the first child of the second.
func (n *Node) Name() string {
	switch {
	case n.parent == nil:
		return "root"
	case n.parent.parent == nil:
		return strconv.Itoa(n.number)
	}
	return n.parent.Name() + "." + strconv.Itoa(n.number)
}

// walk visits n and then all below it, in the order of the search.
func (n *Node) walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.Children {
		child.walk(visit)
	}
}

// SearchTree orders a copy of the tree and searches it.
func SearchTree(tree *classic.Tree, options Options) (*Study, error) {
	s := &Study{
		Algorithm: cmp.Or(options.Algorithm, classic.AlphaBeta), Order: cmp.Or(options.Order, AsGiven),
		Line: []int{}, Pruned: []float64{}, nodes: map[*classic.Tree]*Node{},
	}
	if !slices.Contains(Orders(), s.Order) {
		return nil, fmt.Errorf("no order is called %q; choose from %v", s.Order, Orders())
	}
	s.Root = s.copy(tree, &Node{Maximize: !options.MinFirst})
	if options.Steps {
		if err := s.CheckSize(); err != nil {
			return nil, err
		}
	}
	s.Root.arrange(s.Order, rand.New(rand.NewPCG(options.Seed, orderStream)))

	count := 0
	var last *Node // the node that returned most recently
	value, _, err := s.Root.tree.Search(s.Algorithm, s.Root.Maximize, func(step classic.Step) {
		n := s.nodes[step.Node]
		count++
		if step.Event == classic.Improve {
			n.best = last
		}
		last = n
		s.record(n, step, count)
		if options.Steps {
			s.Steps = append(s.Steps, s.describe(n, step))
		}
	})
	if err != nil {
		return nil, err
	}
	s.Value, s.Minimum, s.Root.OnLine = value, minimum(s.Root), true
	for n := s.Root.best; n != nil; n = n.best {
		n.OnLine, s.Line = true, append(s.Line, n.number)
		s.Move = s.Line[0]
	}
	return s, nil
}

// CheckSize refuses a tree that is too large to draw or to show in steps.
func (s *Study) CheckSize() error {
	if len(s.nodes) > maxDrawnNodes {
		return fmt.Errorf("the tree has %d nodes; drawings and steps are for at most %d", len(s.nodes), maxDrawnNodes)
	}
	return nil
}

func (s *Study) copy(tree *classic.Tree, n *Node) *Node {
	n.tree, n.Value = &classic.Tree{Value: tree.Value}, tree.Value
	s.nodes[n.tree] = n
	for i, given := range tree.Children {
		child := s.copy(given, &Node{parent: n, number: i + 1, Maximize: !n.Maximize})
		n.Children, n.tree.Children = append(n.Children, child), append(n.tree.Children, child.tree)
	}
	return n
}

func (s *Study) record(n *Node, step classic.Step, count int) {
	n.Step = count
	switch step.Event {
	case classic.Enter:
		n.Alpha, n.Beta = step.Alpha, step.Beta
	case classic.Visit:
		s.Visited = append(s.Visited, n.Value)
	case classic.Prune:
		n.walk(func(below *Node) {
			below.Pruned, below.Step = true, count
			if below.IsLeaf() {
				s.Pruned = append(s.Pruned, below.Value)
			}
		})
	case classic.Leave:
		n.Value = step.Value
		n.hasGaps = slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Pruned || child.hasGaps })
		if n.hasGaps && n.Value <= n.Alpha {
			n.Bound = "≤"
		} else if n.hasGaps && n.Value >= n.Beta {
			n.Bound = "≥"
		}
	}
}

func (s *Study) describe(n *Node, step classic.Step) Step {
	out := Step{Event: step.Event, Node: n.Name(), Alpha: stats.FiniteOrNil(step.Alpha), Beta: stats.FiniteOrNil(step.Beta), Value: &step.Value}
	switch step.Event {
	case classic.Enter:
		out.Text, out.Value = n.player()+" to move", nil
	case classic.Visit:
		out.Text = "leaf " + plain(n.Value)
		if step.Value != n.Value {
			out.Text += ", which is " + plain(step.Value) + " for Min"
		}
	case classic.Improve:
		out.Text = n.player() + "'s best so far is " + plain(step.Value)
	case classic.Prune:
		out.Text, out.Value = "pruned, since α ≥ β", nil
	case classic.Leave:
		out.Text = "returns " + n.Bound + plain(step.Value)
	}
	return out
}

func (n *Node) player() string {
	if n.Maximize {
		return "Max"
	}
	return "Min"
}

// minimum is b^⌈d/2⌉ + b^⌊d/2⌋ − 1 for a uniform tree, and 0 for any other.
func minimum(root *Node) int {
	b := len(root.Children)
	powers := [2]int{1, 1}
	level := []*Node{root}
	for depth := 0; slices.ContainsFunc(level, func(n *Node) bool { return !n.IsLeaf() }); depth++ {
		var next []*Node
		for _, n := range level {
			if len(n.Children) != b {
				return 0
			}
			next = append(next, n.Children...)
		}
		level = next
		powers[depth%2] *= b
	}
	return powers[0] + powers[1] - 1
}
