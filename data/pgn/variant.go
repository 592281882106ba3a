package pgn

import (
	"slices"
	"strings"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/positions"
)

const (
	variantTag   = "Variant"
	chess960Name = "Chess960"
)

// What programs put in the Variant tag, in lower case and without spaces or hyphens.
var (
	standardNames = []string{"", "?", "standard", "normal", "chess", "classical", "orthodox", "fromposition"}
	chess960Names = []string{"chess960", "960", "fischerandom", "fischerrandom", "fischerrandomchess", "frc", "dfrc",
		"doublefischerrandom", "freestyle", "freestylechess", "wild/fr"}
)

var spacing = strings.NewReplacer(" ", "", "\t", "", "-", "")

func isAmong(names []string, variant string) bool {
	return slices.Contains(names, spacing.Replace(strings.ToLower(variant)))
}

func isVariantTag(t data.Tag) bool { return strings.EqualFold(t.Name, variantTag) }

func namesChess960(t data.Tag) bool { return isVariantTag(t) && isAmong(chess960Names, t.Value) }

func (d *draft) checkVariant(t data.Tag) {
	if isVariantTag(t) && !isAmong(standardNames, t.Value) && !namesChess960(t) {
		// This explains any trouble with a FEN tag before it.
		d.err = nil
		d.failf("the variant %.40q is not standard chess or Chess960", t.Value)
	}
}

// settleRights drops castling rights that only Chess960 has, unless the game shows
// that it is one. Studies and puzzles often carry a stale "KQkq".
func (d *draft) settleRights() {
	g := &d.game
	if !positions.RightsMayBeStale(d.fen, &g.Start) || slices.ContainsFunc(g.Tags, namesChess960) {
		return
	}
	standard := *g
	standard.Start = g.Start.Standard()
	for ply, p := range standard.Positions() {
		if !p.IsLegal(g.Moves[ply]) {
			return
		}
	}
	g.Start = standard.Start
}

// withVariant returns a copy of a game's tags that says Chess960 if its start does.
func withVariant(g *data.Game) []data.Tag {
	tags := slices.Clone(g.Tags)
	if !g.Start.IsChess960() || slices.ContainsFunc(tags, namesChess960) {
		return tags
	}
	return slices.Insert(slices.DeleteFunc(tags, isVariantTag), 0, data.Tag{Name: variantTag, Value: chess960Name})
}
