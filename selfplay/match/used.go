package match

import (
	"context"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/selfplay"
)

// usedOpenings holds what each pairing has played in other matches and tournaments of the
// same files. Without a clock, the same opening would give the same games again.
type usedOpenings map[usedOpening]bool

type usedOpening struct {
	pairing  int
	position uint64 // the hash of the one after the opening
}

func (used usedOpenings) add(pairing int, game *data.Game) {
	used[usedOpening{pairing, game.Until(game.Opening).Position().Hash()}] = true
}

// addStored takes in the games of the database's other runs that have one of our pairings.
func (used usedOpenings) addStored(ctx context.Context, db *store.DB, own int64, ours settings) error {
	runs, err := db.Runs(ctx)
	if err != nil {
		return err
	}
	for _, other := range runs {
		if other.ID == own || other.Kind != store.MatchRun && other.Kind != store.TournamentRun {
			continue
		}
		theirs, _ := run.SettingsOf[settings](other) // what cannot be read shares no pairing
		shared := ours.sharedPairings(theirs)
		if len(shared) == 0 {
			continue
		}
		for game, err := range db.Games(ctx, store.Filter{Run: other.ID}) {
			if err != nil {
				return err
			}
			if pairing, isShared := shared[game.Index/2%len(theirs.Pairings)]; isShared {
				used.add(pairing, &game.Game)
			}
		}
	}
	return nil
}

// sharedPairings gives, for each pairing of the other settings, the place of ours that has the same players.
func (s settings) sharedPairings(other settings) map[int]int {
	places := map[[2]entrant]int{}
	for i, pairing := range s.Pairings {
		a, b := s.unnamed(pairing[0]), s.unnamed(pairing[1])
		places[[2]entrant{a, b}], places[[2]entrant{b, a}] = i, i
	}
	shared := map[int]int{}
	for i, pairing := range other.Pairings {
		if place, found := places[[2]entrant{other.unnamed(pairing[0]), other.unnamed(pairing[1])}]; found {
			shared[i] = place
		}
	}
	return shared
}

// unnamed returns what decides the play of an entrant, or nothing if there is none at that place.
func (s settings) unnamed(place int) entrant {
	if place < 0 || place >= len(s.Players) {
		return entrant{}
	}
	return entrant{Player: s.Players[place].Player, Files: s.Players[place].Files}
}

// avoidedBy returns a tournament's openings, in which those that a pairing has used are varied.
func (used usedOpenings) avoidedBy(t *Tournament, all selfplay.Openings) func(context.Context, int) (openings.Opening, error) {
	return func(ctx context.Context, index int) (openings.Opening, error) {
		pairing, players := t.PairingOf(2*index), t.playersOf(2*index)
		if len(used) == 0 || isTimed(players[0]) || isTimed(players[1]) {
			return all.At(ctx, index)
		}
		return all.Without(func(o openings.Opening) bool {
			return used[usedOpening{pairing, o.Game().Position().Hash()}]
		}).At(ctx, index)
	}
}
