package lab

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/farsight/farsight/search/classic"
)

// Each use of a seed draws from a stream of its own.
const (
	valueStream = iota
	orderStream
)

// UniformTree makes a tree in which every inner node has the same number of children
// and every leaf the same depth. The leaves are 1, 2, 3 and so on, shuffled.
func UniformTree(branching, depth int, seed uint64) (*classic.Tree, error) {
	if branching < 1 || depth < 1 || depth > MaxTreeDepth {
		return nil, fmt.Errorf("a tree needs a branching of 1 or more and a depth from 1 to %d", MaxTreeDepth)
	}
	leaves := 1
	for range depth {
		if leaves > MaxLeaves/branching {
			return nil, fmt.Errorf("a tree of branching %d and depth %d has more than the limit of %d leaves", branching, depth, MaxLeaves)
		}
		leaves *= branching
	}
	level := make([]*classic.Tree, leaves)
	for i, value := range rand.New(rand.NewPCG(seed, valueStream)).Perm(leaves) {
		level[i] = &classic.Tree{Value: float64(value + 1)}
	}
	for range depth {
		var parents []*classic.Tree
		for children := range slices.Chunk(level, branching) {
			parents = append(parents, &classic.Tree{Children: children})
		}
		level = parents
	}
	return level[0], nil
}

// Order is the order in which each node's children are searched.
type Order string

// The orders. Best and worst are as the player at each node sees them.
const (
	AsGiven    Order = "given"
	BestFirst  Order = "best"
	WorstFirst Order = "worst"
	Shuffled   Order = "random"
)

// Orders lists all orders.
func Orders() []Order { return []Order{AsGiven, BestFirst, WorstFirst, Shuffled} }

// arrange sorts the children of n and of all below it, and returns n's true value.
// Ordering by value is cheating, of course: it takes a full search first.
func (n *Node) arrange(order Order, rng *rand.Rand) float64 {
	if n.IsLeaf() {
		n.truth = n.tree.Value
		return n.truth
	}
	for _, child := range n.Children {
		child.arrange(order, rng)
	}
	bestFirst := func(a, b *Node) int {
		if n.Maximize {
			return cmp.Compare(b.truth, a.truth)
		}
		return cmp.Compare(a.truth, b.truth)
	}
	n.truth = slices.MinFunc(n.Children, bestFirst).truth
	switch order {
	case BestFirst:
		slices.SortStableFunc(n.Children, bestFirst)
	case WorstFirst:
		slices.SortStableFunc(n.Children, func(a, b *Node) int { return bestFirst(b, a) })
	case Shuffled:
		rng.Shuffle(len(n.Children), func(i, j int) { n.Children[i], n.Children[j] = n.Children[j], n.Children[i] })
	}
	for i, child := range n.Children {
		n.tree.Children[i] = child.tree
	}
	return n.truth
}
