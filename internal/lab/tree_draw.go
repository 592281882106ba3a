package lab

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/farsight/farsight/search/classic"
)

// The colours of both drawings.
const (
	inkColor, fadedColor, lineColor = "#1f2933", "#8b949e", "#c2410c"
	maxFill, minFill, leafFill      = "#dbeafe", "#fef3c7", "#ffffff"
)

// The measures of the SVG, in pixels.
const (
	margin        = 16
	rowLabel      = 44 // room for "Max" and "Min"
	treeRowHeight = 84
	nodeHeight    = 28
	gap           = 10
	glyphWidth    = 9
	smallGlyph    = 6
	legendWidth   = 360
)

func (n *Node) fill() string {
	switch {
	case n.Pruned || n.IsLeaf():
		return leafFill
	case n.Maximize:
		return maxFill
	}
	return minFill
}

// stroke is the look of a node's outline and of the edge that leads to it.
func (n *Node) stroke() (color string, width float64) {
	switch {
	case n.Pruned:
		return fadedColor, 1
	case n.OnLine:
		return lineColor, 2.5
	}
	return inkColor, 1
}

// window is the text of the α and β with which an inner node was entered.
func (s *Study) window(n *Node) string {
	if s.Algorithm != classic.AlphaBeta || n.IsLeaf() || n.Pruned {
		return ""
	}
	return "α=" + plain(n.Alpha) + " β=" + plain(n.Beta)
}

// WriteDOT draws the tree in the language of Graphviz.
func (s *Study) WriteDOT(w io.Writer) {
	fmt.Fprintln(w, "digraph tree {\n  ordering=out;\n  node [fontname=\"sans-serif\"];\n  edge [arrowhead=none];")
	s.Root.walk(func(n *Node) {
		label, shape, style := n.label(), "box", "solid"
		if !n.IsLeaf() {
			label, shape = strings.TrimSpace(n.player()+" "+label+"\n"+s.window(n)), "ellipse"
		}
		text := inkColor
		if n.Pruned {
			style, text = "dashed", fadedColor
		}
		color, width := n.stroke()
		pen := fmt.Sprintf("color=%q, penwidth=%g", color, width)
		fmt.Fprintf(w, "  %q [label=%q, shape=%s, style=\"filled,%s\", fillcolor=%q, fontcolor=%q, %s];\n",
			n.Name(), label, shape, style, n.fill(), text, pen)
		if n.parent != nil {
			fmt.Fprintf(w, "  %q -> %q [style=%s, %s];\n", n.parent.Name(), n.Name(), style, pen)
		}
	})
	fmt.Fprintln(w, "}")
}

type point struct{ x, y int }

// A layout gives each subtree a strip of its own, with its root in the middle.
type layout struct {
	study  *Study
	widths map[*Node]int
	at     map[*Node]point
	rows   int
}

func (n *Node) boxWidth() int {
	return max(glyphWidth*utf8.RuneCountInString(n.label())+gap, nodeHeight)
}

func (l *layout) measure(n *Node) int {
	below := 0
	for _, child := range n.Children {
		below += l.measure(child)
	}
	l.widths[n] = max(below, n.boxWidth()+gap, smallGlyph*utf8.RuneCountInString(l.study.window(n))+gap)
	return l.widths[n]
}

func (l *layout) place(n *Node, left, row int) {
	l.at[n], l.rows = point{left + l.widths[n]/2, rowY(row)}, max(l.rows, row+1)
	spare := l.widths[n]
	for _, child := range n.Children {
		spare -= l.widths[child]
	}
	left += spare / 2
	for _, child := range n.Children {
		l.place(child, left, row+1)
		left += l.widths[child]
	}
}

func rowY(row int) int { return margin + nodeHeight + row*treeRowHeight }

// WriteSVG draws the tree from the top down. Each node is a group whose data-node
// is its Name and whose data-step is its Step, so a page can replay the search.
func (s *Study) WriteSVG(w io.Writer) {
	l := layout{study: s, widths: map[*Node]int{}, at: map[*Node]point{}}
	treeWidth := l.measure(s.Root)
	width := 2*margin + max(rowLabel+treeWidth, legendWidth)
	l.place(s.Root, (width+rowLabel-treeWidth)/2, 0)
	legend := rowY(l.rows-1) + nodeHeight + margin
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img"`+
		` font-family="sans-serif" font-size="14" text-anchor="middle" fill="%s">`+"\n", width, legend+margin, inkColor)
	fmt.Fprintf(w, "<title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n", s.caption())
	for row := range l.rows - 1 {
		turn := Node{Maximize: s.Root.Maximize == (row%2 == 0)}
		fmt.Fprintf(w, `<text x="%d" y="%d" dy=".35em" text-anchor="start">%s</text>`+"\n", margin, rowY(row), turn.player())
	}
	// Edges first, so that no edge runs over a label.
	s.Root.walk(func(n *Node) { l.writeEdge(w, n) })
	s.Root.walk(func(n *Node) { l.writeNode(w, n) })
	fmt.Fprintf(w, `<text x="%d" y="%d" font-size="12" text-anchor="start">%s</text>`+"\n</svg>\n", margin, legend, s.caption())
}

func (s *Study) caption() string {
	text := fmt.Sprintf("Value %s, %d of %d leaves visited.", plain(s.Value), len(s.Visited), len(s.Visited)+len(s.Pruned))
	if len(s.Pruned) > 0 {
		text += " Dashed: pruned."
	} else if s.Algorithm == classic.Negamax {
		text += " Min's values are negated."
	}
	return text
}

func (n *Node) pen() string {
	color, width := n.stroke()
	pen := fmt.Sprintf(`stroke="%s" stroke-width="%g"`, color, width)
	if n.Pruned {
		pen += ` stroke-dasharray="4 3"`
	}
	return pen
}

func (n *Node) tags() string { return fmt.Sprintf(`data-node="%s" data-step="%d"`, n.Name(), n.Step) }

// windowHeight is the room above a node for its α and β.
const windowHeight = 16

func (l *layout) writeEdge(w io.Writer, n *Node) {
	if n.parent == nil {
		return
	}
	from, to := l.at[n.parent], l.at[n]
	if l.study.window(n) != "" {
		to.y -= windowHeight
	}
	fmt.Fprintf(w, `<line %s x1="%d" y1="%d" x2="%d" y2="%d" %s/>`+"\n",
		n.tags(), from.x, from.y+nodeHeight/2, to.x, to.y-nodeHeight/2, n.pen())
}

func (l *layout) writeNode(w io.Writer, n *Node) {
	radius, color := nodeHeight/2, inkColor
	if n.IsLeaf() {
		radius = 0
	}
	if n.Pruned {
		color = fadedColor
	}
	fmt.Fprintf(w, `<g %s transform="translate(%d %d)">`, n.tags(), l.at[n].x, l.at[n].y)
	fmt.Fprintf(w, `<rect x="%d" y="%d" width="%d" height="%d" rx="%d" fill="%s" %s/>`,
		-n.boxWidth()/2, -nodeHeight/2, n.boxWidth(), nodeHeight, radius, n.fill(), n.pen())
	fmt.Fprintf(w, `<text dy=".35em" fill="%s">%s</text>`, color, n.label())
	if window := l.study.window(n); window != "" {
		const lift = 5
		fmt.Fprintf(w, `<text y="%d" font-size="10">%s</text>`, -nodeHeight/2-lift, window)
	}
	fmt.Fprintln(w, "</g>")
}
