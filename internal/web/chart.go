package web

import (
	"fmt"
	"html"
	"html/template"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// chartPoint is a figure with the reach of its error bar, or zeros for none.
type chartPoint struct {
	Generation          int
	Value, Below, Above float64
}

// chartSeries is a line of points. Those that are not finite are left out.
type chartSeries []chartPoint

// Len, XY and YError make a series plottable.
func (s chartSeries) Len() int { return len(s) }

// XY returns the place of a point.
func (s chartSeries) XY(i int) (x, y float64) { return float64(s[i].Generation), s[i].Value }

// YError returns the reach of a point's error bar.
func (s chartSeries) YError(i int) (below, above float64) {
	if !isFinite(s[i].Below + s[i].Above) {
		return 0, 0
	}
	return s[i].Below, s[i].Above
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// The measures, in points.
const width, height, fontSize, dotRadius, lineWidth = 300, 200, 9, 2.2, 1.3

// These stand in for the style sheet's variables while gonum draws.
var (
	ink, grid = color.RGBA{B: 1, A: 255}, color.RGBA{B: 2, A: 255}
	lines     = []color.Color{color.RGBA{B: 3, A: 255}, color.RGBA{B: 4, A: 255}}
	recolour  = strings.NewReplacer("#000001", "var(--muted)", "#000002", "var(--line)", "#000003", "var(--accent)", "#000004", "var(--second)")
)

// drawChart returns one or two series as SVG that takes its colours from the style sheet, or "" if they have no point.
func drawChart(title string, fromZero bool, all ...chartSeries) (template.HTML, error) {
	return drawChartBy("generation", title, fromZero, all...)
}

// drawChartBy is drawChart for points whose Generation counts another unit.
func drawChartBy(unit, title string, fromZero bool, all ...chartSeries) (template.HTML, error) {
	p := plot.New()
	p.BackgroundColor, p.X.Label.Text = nil, unit
	rules := plotter.NewGrid()
	rules.Horizontal.Color, rules.Vertical.Color = grid, nil
	p.Add(rules)
	for i, series := range slices.Backward(all) {
		series = slices.DeleteFunc(slices.Clone(series), func(p chartPoint) bool { return !isFinite(p.Value) })
		if err := add(p, series, lines[i]); err != nil {
			return "", err
		}
	}
	if p.X.Min > p.X.Max {
		return "", nil
	}
	chartFrame(p, fromZero)
	canvas := vgsvg.New(width, height)
	p.Draw(draw.New(canvas))
	var document strings.Builder
	if _, err := canvas.WriteTo(&document); err != nil {
		return "", err
	}
	_, body, _ := strings.Cut(document.String(), "<g")
	return template.HTML(fmt.Sprintf(`<svg class="chart" role="img" aria-label="%s" viewBox="0 0 %d %d"><g%s`,
		html.EscapeString(title), width, height, recolour.Replace(body))), nil
}

func add(p *plot.Plot, series chartSeries, colour color.Color) error {
	if len(series) == 0 {
		return nil
	}
	line, dots, err := plotter.NewLinePoints(series)
	if err != nil {
		return err
	}
	line.Color, line.Width = colour, lineWidth
	dots.GlyphStyle = draw.GlyphStyle{Color: colour, Radius: dotRadius, Shape: draw.CircleGlyph{}}
	p.Add(line, dots)
	measured := slices.DeleteFunc(slices.Clone(series), func(p chartPoint) bool { return !(p.Below+p.Above > 0) })
	if len(measured) == 0 {
		return nil
	}
	bars, err := plotter.NewYErrorBars(measured)
	if err == nil {
		bars.Color, bars.Width = colour, lineWidth/2
		p.Add(bars)
	}
	return err
}

// chartFrame styles the axes, and gives the points some room.
func chartFrame(p *plot.Plot, fromZero bool) {
	const mostLabels, margin, leastSpan = 8, 0.08, 0.001
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Padding = grid, grid, 3, 0
		axis.Tick.Label.Color, axis.Tick.Label.Font.Variant, axis.Tick.Label.Font.Size = ink, "Sans", fontSize
		axis.Label.TextStyle.Color, axis.Label.TextStyle.Font = ink, axis.Tick.Label.Font
	}
	var ticks plot.ConstantTicks
	for x := p.X.Min; x <= p.X.Max; x += math.Floor((p.X.Max-p.X.Min)/mostLabels) + 1 {
		ticks = append(ticks, plot.Tick{Value: x, Label: fmt.Sprint(x)})
	}
	p.X.Tick.Marker, p.X.Min, p.X.Max = ticks, p.X.Min-0.5, p.X.Max+0.5
	room := margin * max(p.Y.Max-p.Y.Min, leastSpan)
	if p.Y.Min >= 0 { // so the axis has no need to go below zero
		p.Y.Min = max(p.Y.Min, room)
	}
	p.Y.Min, p.Y.Max = p.Y.Min-room, p.Y.Max+room
	if fromZero {
		p.Y.Min, p.Y.Max = min(p.Y.Min, 0), max(p.Y.Max, 0)
	}
	p.Y.Tick.Marker = plot.TickerFunc(roundTicks)
}

// roundTicks labels multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const mostTicks = 7
	power := int(math.Floor(math.Log10((high - low) / mostTicks)))
	var step float64
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step = multiple * math.Pow10(power); (high-low)/step <= mostTicks {
			break
		}
	}
	decimals := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	for n := int(math.Ceil(low / step)); float64(n)*step <= high; n++ {
		ticks = append(ticks, plot.Tick{Value: float64(n) * step, Label: fmt.Sprintf("%.*f", decimals, float64(n)*step)})
	}
	return ticks
}
