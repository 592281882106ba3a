package web

import (
	"cmp"
	"html/template"
	"math"
	"net/http"
	"strings"

	"github.com/farsight/farsight/internal/lab"
	"github.com/farsight/farsight/search/classic"
)

const (
	// sampleTree has a deep cut-off as well as shallow ones.
	sampleTree               = "[[[5,6],[7,4,5]],[[3,2],[6,9]],[[8,6],[9,1],[2,7]]]"
	maxBranching, maxTreePly = 5, 5
)

type treeView struct {
	*lab.Study
	Form            *form
	Text            string
	Drawing         template.HTML
	Algos           []string
	MinFirst        bool
	Leaves          int
	Orders          []orderCost
	NextSeed        int
	Branching, Deep int
}

// orderCost is the leaves that the search visits under an order.
type orderCost struct {
	Order   string
	Visited int
}

// treeNode is the tree in the order of the search, for the script to rearrange.
type treeNode struct {
	Name     string     `json:"name"`
	Value    float64    `json:"value"`
	Children []treeNode `json:"children"`
}

func newTreeNode(n *lab.Node) treeNode {
	node := treeNode{Name: n.Name(), Value: n.Value, Children: []treeNode{}}
	for _, child := range n.Children {
		node.Children = append(node.Children, newTreeNode(child))
	}
	return node
}

func (s *Server) tree(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	view := treeView{
		Form: f, Algos: names([]classic.Algorithm{classic.AlphaBeta, classic.Minimax, classic.Negamax}), MinFirst: f.choice("first", "max", "min") == "min",
		Branching: f.number("branching", 3, 1, maxBranching), Deep: f.number("depth", 3, 1, maxTreePly),
	}
	seed := f.number("seed", 1, 0, math.MaxInt32)
	options := lab.Options{
		Algorithm: classic.Algorithm(f.choice("algo", view.Algos...)), Order: lab.Order(f.choice("order", names(lab.Orders())...)),
		Seed: uint64(seed), MinFirst: view.MinFirst, Steps: true,
	}
	tree, err := lab.ParseTree(cmp.Or(strings.TrimSpace(f.Get("tree")), sampleTree))
	if f.Has("branching") && f.Get("tree") == "" {
		tree, err = lab.UniformTree(view.Branching, view.Deep, options.Seed)
	}
	if err == nil {
		err = view.study(tree, options)
	}
	f.check("tree", err)
	view.NextSeed = seed%math.MaxInt32 + 1
	var data any
	if f.err == nil {
		data = map[string]any{"steps": view.Steps, "root": newTreeNode(view.Root), "prunes": options.Algorithm == classic.AlphaBeta, "step": f.number("step", len(view.Steps), 0, len(view.Steps))}
	}
	if f.err != nil {
		view.Text = cmp.Or(f.Get("tree"), view.Text)
	}
	return s.render(w, page{Title: "Tree", Section: "tree", Template: "tree", Script: "tree", View: view, Data: data, Fault: f.err})
}

func (v *treeView) study(tree *classic.Tree, options lab.Options) (err error) {
	if v.Study, err = lab.SearchTree(tree, options); err != nil {
		return err
	}
	var drawing strings.Builder
	v.WriteSVG(&drawing)
	v.Drawing = template.HTML(drawing.String()) // holds numbers, and no text of the request
	v.Text, v.Leaves = lab.TreeFormat(tree), len(v.Visited)+len(v.Pruned)
	options.Steps = false
	for _, options.Order = range lab.Orders() {
		other, err := lab.SearchTree(tree, options)
		if err != nil {
			return err
		}
		v.Orders = append(v.Orders, orderCost{string(options.Order), len(other.Visited)})
	}
	return nil
}
