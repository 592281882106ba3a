package match

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/player"
)

// Save stores the result of a match, in place of any that its run has for the same generation,
// purpose and sides; a proof replaces one of other sides too. Row gives those, and the stored
// weights if there are any. Its sides are the players' texts unless it names them.
func Save(ctx context.Context, db *store.DB, row store.Match, a, b player.Player, r Result) error {
	row = named(row, a, b)
	row.Limit = strings.Join(slices.Compact([]string{a.LimitText(), b.LimitText()}), " against ")
	row.Wins, row.Draws, row.Losses, row.Pairs = r.Wins, r.Draws, r.Losses, r.Pentanomial
	estimate := r.Pentanomial.Elo()
	row.Elo, row.EloError = estimate.Elo, estimate.EloError
	_, err := db.SaveMatch(context.WithoutCancel(ctx), row)
	return err
}

func named(row store.Match, a, b player.Player) store.Match {
	row.A, row.B = cmp.Or(row.A, a.String()), cmp.Or(row.B, b.String())
	return row
}

// load returns the result that [Save] has stored for the same row and players, if any. The database may be nil.
func load(ctx context.Context, db *store.DB, row store.Match, a, b player.Player) (r Result, found bool, err error) {
	if db == nil || row.Run == 0 {
		return r, false, nil
	}
	row = named(row, a, b)
	stored, err := db.Matches(ctx, row.Run)
	for _, m := range stored {
		if m.Generation == row.Generation && m.Purpose == row.Purpose && m.A == row.A && m.B == row.B {
			return Result{Wins: m.Wins, Draws: m.Draws, Losses: m.Losses, Pentanomial: m.Pairs}, true, nil
		}
	}
	return r, false, err
}
