package lab

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// The measures of the plot, in points.
const (
	panelWidth, namesWidth = 165, 135
	rowHeight, frameHeight = 16, 105
	titleHeight, padding   = 26, 18
	dotRadius, fontSize    = 3.2, 10
)

// WritePlot draws the table as panels side by side, in the format "svg" or "png".
func (r *Report) WritePlot(w io.Writer, format string) error {
	panels, err := r.panels()
	if err != nil {
		return err
	}
	width, height := vg.Length(namesWidth+panelWidth*len(panels)+padding), vg.Length(frameHeight+rowHeight*len(r.Rungs))
	var canvas vg.CanvasWriterTo = vgsvg.New(width, height)
	if format == "png" {
		const dotsPerInch = 144
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsPerInch))}
	}
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Rectangle.Path())
	style := panels[0].X.Label.TextStyle
	style.XAlign, style.YAlign, style.Font.Size = text.XCenter, text.YCenter, fontSize+3
	page.FillText(style, vg.Point{X: width / 2, Y: height - titleHeight/2}, r.title())

	for i, panel := range panels {
		left, right := vg.Length(namesWidth+panelWidth*i+padding), vg.Length(namesWidth+panelWidth*(i+1))
		if i == 0 {
			left = padding / 2
		}
		panel.Draw(draw.Crop(page, left, right-width, padding/2, -titleHeight))
	}
	_, err = canvas.WriteTo(w)
	return err
}

// A panel shows one column of the table.
type panel struct {
	label string
	value func(Row) float64
	base  float64 // of a logarithmic axis; 0 for a count
	most  float64 // the least that the axis reaches
	marks []mark
}

// A mark is a labelled line across a panel.
type mark struct {
	label string
	at    float64
}

func (r *Report) panels() (plots []*plot.Plot, err error) {
	const shortest = 1e-6 // seconds; a log scale has no zero
	panels := []panel{
		{label: "nodes", base: 10, value: func(row Row) float64 { return float64(row.Nodes) }},
		{label: "seconds", base: 10, value: func(row Row) float64 { return max(row.Seconds, shortest) }},
		{
			label: "effective branching factor", base: 2, value: func(row Row) float64 { return row.Branching },
			marks: []mark{{"b", r.B}, {"√b", r.SqrtB}, {"⁴√b", r.FourthRootB}},
		},
	}
	if r.EqualTime > 0 {
		panels = append(panels, panel{label: r.inTime(), value: func(row Row) float64 { return *row.DepthInTime }})
	}
	if r.Positions[0].Exact != nil {
		panels = append(panels, panel{
			label: "positions with a best move", most: float64(len(r.Positions)),
			value: func(row Row) float64 { return float64(*row.BestMove) },
		})
	}
	for i, panel := range panels {
		p, err := panel.plot(r.Rungs, i == 0)
		if err != nil {
			return nil, err
		}
		plots = append(plots, p)
	}
	return plots, nil
}

func (c panel) plot(rows []Row, named bool) (*plot.Plot, error) {
	p := plot.New()
	for _, style := range []*text.Style{&p.X.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label} {
		style.Font.Variant, style.Font.Size = "Sans", fontSize
	}
	var points plotter.XYs
	var names plot.ConstantTicks
	for i, row := range rows {
		points = append(points, plotter.XY{X: c.value(row), Y: float64(-i)})
		names = append(names, plot.Tick{Value: float64(-i), Label: " "})
		if named {
			names[i].Label = row.Name
		}
	}
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{Y: 225}, color.Gray{Y: 240}
	p.Add(grid)
	bottom := 0.5 - float64(len(rows))
	for _, m := range c.marks {
		if err := m.addTo(p, bottom); err != nil {
			return nil, err
		}
	}
	dots, err := plotter.NewScatter(points)
	if err != nil {
		return nil, err
	}
	dots.GlyphStyle = draw.GlyphStyle{Color: color.RGBA{R: 29, G: 78, B: 216, A: 255}, Radius: dotRadius, Shape: draw.CircleGlyph{}}
	p.Add(dots)

	const headroom = 1.6 // rows, for the labels of marks
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker, p.Y.Tick.Length, p.Y.Width = bottom, headroom, names, 0, 0
	p.X.Label.Text = c.label
	if c.base > 0 {
		setLogAxis(&p.X, c.base)
	} else {
		setCountAxis(&p.X, c.most)
	}
	return p, nil
}

func (m mark) addTo(p *plot.Plot, bottom float64) error {
	const top = 0.5
	line, err := plotter.NewLine(plotter.XYs{{X: m.at, Y: bottom}, {X: m.at, Y: top}})
	if err != nil {
		return err
	}
	line.Color, line.Dashes = color.RGBA{R: 194, G: 65, B: 12, A: 255}, []vg.Length{3, 2}
	label, err := plotter.NewLabels(plotter.XYLabels{XYs: plotter.XYs{{X: m.at, Y: top}}, Labels: []string{m.label}})
	if err != nil {
		return err
	}
	label.TextStyle[0].Font, label.TextStyle[0].Color, label.TextStyle[0].XAlign = p.X.Tick.Label.Font, line.Color, text.XCenter
	p.Add(line, label)
	return nil
}

// setLogAxis widens an axis to whole powers of a base, and labels a few of them.
func setLogAxis(axis *plot.Axis, base float64) {
	const mostLabels = 6
	raise := func(power int) float64 { return math.Pow(base, float64(power)) }
	low := int(math.Floor(math.Log(axis.Min) / math.Log(base)))
	high := max(int(math.Ceil(math.Log(axis.Max)/math.Log(base))), low+1)
	var ticks plot.ConstantTicks
	for power := low; power <= high; power++ {
		tick := plot.Tick{Value: raise(power)}
		if (power-low)%((high-low)/mostLabels+1) == 0 {
			tick.Label = short(tick.Value)
		}
		ticks = append(ticks, tick)
	}
	axis.Min, axis.Max, axis.Scale, axis.Tick.Marker = raise(low), raise(high), plot.LogScale{}, ticks
}

// setCountAxis starts an axis at zero, and labels whole numbers.
func setCountAxis(axis *plot.Axis, most float64) {
	const mostLabels = 5
	axis.Min, axis.Max = 0, math.Ceil(max(axis.Max, most, 1))
	var ticks plot.ConstantTicks
	for value := 0.0; value <= axis.Max; value += math.Ceil(axis.Max / mostLabels) {
		ticks = append(ticks, plot.Tick{Value: value, Label: fmt.Sprint(value)})
	}
	axis.Tick.Marker = ticks
}

// short writes a number as 0.1, 100, 10k or 1M.
func short(value float64) string {
	for i, suffix := range slices.Backward([]string{"k", "M", "G"}) {
		if unit := math.Pow10(3 * (i + 1)); value >= unit {
			return fmt.Sprintf("%.3g%s", value/unit, suffix)
		}
	}
	return fmt.Sprintf("%.3g", value)
}
