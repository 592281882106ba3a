package match

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/player"
)

// Neighbours pairs each of a list of players with so many of those who follow it.
// With enough of them, that is a round robin.
func Neighbours(players, reach int) (pairings []Pairing) {
	for gap := 1; gap <= min(reach, players-1); gap++ { // the first few games then join everyone
		for a := range players - gap {
			pairings = append(pairings, Pairing{A: a, B: a + gap})
		}
	}
	return pairings
}

// Gauntlet pairs the first of a list of players with each of the others.
func Gauntlet(players int) (pairings []Pairing) {
	for b := 1; b < players; b++ {
		pairings = append(pairings, Pairing{A: 0, B: b})
	}
	return pairings
}

// Anchor is a rating that a player is known to have. Several fix their mean.
type Anchor struct {
	Player int
	Elo    float64
}

// maxAnchorElo is far beyond any scale of ratings.
const maxAnchorElo = 1e6

// ParseAnchors reads texts of the form PLAYER or PLAYER=ELO. A player goes by its
// name in the standings, or by the text from which it was parsed.
func ParseAnchors(texts []string, players []player.Player, playerTexts []string) (anchors []Anchor, err error) {
	var names []string
	for _, p := range withDistinctNames(players) {
		names = append(names, p.Label())
	}
	find := func(name string) int {
		if i := slices.Index(names, name); i >= 0 {
			return i
		}
		return slices.Index(playerTexts, name)
	}
	for _, text := range texts {
		anchor := Anchor{Player: find(text)}
		if cut := strings.LastIndexByte(text, '='); anchor.Player < 0 && cut >= 0 {
			anchor.Player = find(strings.TrimSpace(text[:cut]))
			anchor.Elo, err = strconv.ParseFloat(strings.TrimSpace(text[cut+1:]), 64)
		}
		switch {
		case anchor.Player < 0:
			return nil, fmt.Errorf("%q names no player; choose from %q", text, names)
		case err != nil || !(math.Abs(anchor.Elo) <= maxAnchorElo):
			return nil, fmt.Errorf("%q does not end with a rating, such as =1500", text)
		case slices.ContainsFunc(anchors, func(a Anchor) bool { return a.Player == anchor.Player }):
			return nil, fmt.Errorf("%q: that player has an anchor already", text)
		}
		anchors = append(anchors, anchor)
	}
	return anchors, nil
}
