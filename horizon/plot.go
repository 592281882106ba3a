package horizon

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/report"
)

// Breakdown is a way to divide a subject's blunders.
type Breakdown string

// The breakdowns.
const (
	InAll   Breakdown = "all"
	ByClass Breakdown = "class"
	ByMotif Breakdown = "motif"
	ByCause Breakdown = "cause"
)

// Breakdowns returns all breakdowns.
func Breakdowns() []Breakdown { return []Breakdown{InAll, ByClass, ByMotif, ByCause} }

// WriteRateCSV writes a header and each row of a rate, with the columns of the view rate_view.
func WriteRateCSV(w io.Writer, rate store.Rate) error {
	rows := [][]string{strings.Fields("subject series sweep x breakdown label blunders positions games per_1000 low high mean_loss mean_loss_error")}
	for _, r := range rate.Rows {
		x := ""
		if rate.Sweep != "" {
			x = strconv.FormatInt(r.X, 10)
		}
		rows = append(rows, []string{
			plain(r.Subject), plain(r.Series), rate.Sweep, x, r.By, r.Label, strconv.Itoa(r.Blunders), strconv.Itoa(rate.Positions), strconv.Itoa(rate.Games),
			fmt.Sprintf("%.2f", r.Rate), fmt.Sprintf("%.2f", r.Low), fmt.Sprintf("%.2f", r.High), fmt.Sprintf("%.5f", r.MeanLoss), fmt.Sprintf("%.5f", r.LossError),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// The measures of a plot, in points.
const (
	plotWidth, mainHeight, panelHeight = 600, 280, 150
	legendLine, plotMargin, plotFont   = 14, 8, 10
	panelsInRow                        = 3
)

// seriesColors can be told apart with the usual kinds of colour blindness.
var seriesColors = []color.Color{
	color.RGBA{0x1f, 0x66, 0xb0, 0xff}, color.RGBA{0xd9, 0x62, 0x10, 0xff}, color.RGBA{0x10, 0x8f, 0x6a, 0xff},
	color.RGBA{0xb0, 0x5a, 0x9c, 0xff}, color.RGBA{0x44, 0x44, 0x44, 0xff},
}

// WriteRatePlot draws a rate as SVG: all blunders, with a line and 95% intervals for each
// series, and below them a small panel for each label of the breakdown that has any.
func WriteRatePlot(w io.Writer, rate store.Rate, by Breakdown) error {
	var series, labels []string
	for _, row := range rate.Rows {
		if !slices.Contains(series, row.Series) {
			series = append(series, row.Series)
		}
	}
	for _, label := range labelsOf(by) {
		if slices.ContainsFunc(rate.Rows, func(r store.RateRow) bool { return r.By == string(by) && r.Label == label && r.Blunders > 0 }) {
			labels = append(labels, label)
		}
	}
	panelRows := (len(labels) + panelsInRow - 1) / panelsInRow
	legendHeight, panelsHeight := vg.Length(legendLine*len(series)+plotMargin), vg.Length(panelHeight*panelRows)
	canvas := vgsvg.New(plotWidth, mainHeight+legendHeight+panelsHeight+2*plotMargin)
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Rectangle.Path())
	page = draw.Crop(page, plotMargin, -plotMargin, plotMargin, -plotMargin)

	main, err := newPanel(rate, series, InAll, string(InAll))
	if err != nil {
		return err
	}
	main.Title.Text = fmt.Sprintf("Blunders in %s, with 95%% intervals", report.Counted(rate.Positions, "position"))
	main.X.Label.Text, main.Y.Label.Text = rate.Sweep, "per 1,000 positions"
	main.Draw(draw.Crop(page, 0, 0, legendHeight+panelsHeight, 0))
	main.legend.Draw(draw.Crop(page, 0, 0, panelsHeight, -mainHeight))

	tiles, below := draw.Tiles{Rows: panelRows, Cols: panelsInRow, PadX: plotMargin, PadY: plotMargin}, draw.Crop(page, 0, 0, 0, -mainHeight-legendHeight)
	for i, label := range labels {
		small, err := newPanel(rate, series, by, label)
		if err != nil {
			return err
		}
		small.Title.Text = fmt.Sprintf("%s: %s", by, label)
		small.Draw(tiles.At(below, i%panelsInRow, i/panelsInRow))
	}
	_, err = canvas.WriteTo(w)
	return err
}

// A panel plots the rows that have one label. Its legend is drawn apart, where it hides no point.
type panel struct {
	*plot.Plot
	legend plot.Legend
}

func newPanel(rate store.Rate, series []string, by Breakdown, label string) (*panel, error) {
	p := &panel{plot.New(), plot.NewLegend()}
	for _, style := range []*draw.TextStyle{&p.Title.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label, &p.legend.TextStyle} {
		style.Font.Variant, style.Font.Size = "Sans", plotFont
	}
	p.legend.Top, p.legend.Left, p.legend.Padding = true, true, legendLine-plotFont-2
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 0xe0}
	p.Add(grid)

	var ticks plot.ConstantTicks
	for i, name := range series {
		var points plotutil.ErrorPoints
		for _, row := range rate.Rows {
			if row.Series != name || row.By != string(by) || row.Label != label {
				continue
			}
			x := float64(row.X)
			switch Axis(rate.Sweep) {
			case "":
				x = float64(i)
			case AxisNodes:
				x = math.Log2(x)
			}
			points.XYs = append(points.XYs, plotter.XY{X: x, Y: row.Rate})
			points.YErrors = append(points.YErrors, struct{ Low, High float64 }{row.Rate - row.Low, row.High - row.Rate})
			if i == 0 && rate.Sweep != "" {
				ticks = append(ticks, plot.Tick{Value: x, Label: strconv.FormatInt(row.X, 10)})
			}
		}
		if err := p.addSeries(name, i, points); err != nil {
			return nil, err
		}
	}
	mostLabels := 12
	if by != InAll {
		mostLabels = 4
	}
	for i := range ticks {
		if i%((len(ticks)-1)/mostLabels+1) != 0 {
			ticks[i].Label = ""
		}
	}
	const room = 0.3 // beside the outer points
	p.X.Tick.Marker, p.X.Min, p.X.Max, p.Y.Min = ticks, p.X.Min-room, p.X.Max+room, 0
	return p, nil
}

func (p *panel) addSeries(name string, index int, points plotutil.ErrorPoints) error {
	line, dots, lineErr := plotter.NewLinePoints(points)
	bars, barsErr := plotter.NewYErrorBars(points)
	if err := cmp.Or(lineErr, barsErr); err != nil {
		return err
	}
	ink := seriesColors[index%len(seriesColors)]
	line.Color, line.Width, line.Dashes = ink, 1.3, plotutil.Dashes(index/len(seriesColors))
	dots.GlyphStyle = draw.GlyphStyle{Color: ink, Radius: 2.2, Shape: draw.CircleGlyph{}}
	bars.Color, bars.Width = ink, 0.7
	p.Add(bars, line, dots)
	p.legend.Add(report.Printable(name), line, dots)
	return nil
}

// labelsOf lists the labels into which a breakdown divides blunders.
func labelsOf(by Breakdown) []string {
	switch by {
	case ByClass:
		return asStrings(Classes())
	case ByMotif:
		return asStrings(Motifs())
	case ByCause:
		return asStrings(Causes())
	}
	return nil
}

func asStrings[T ~string](values []T) (names []string) {
	for _, value := range values {
		names = append(names, string(value))
	}
	return names
}
