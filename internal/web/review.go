package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

const maxReviewTime = time.Minute

// refereeOf returns the referee that a command makes of some weights. It has no cache, which would write.
func refereeOf(name string, weights *eval.Weights, nodes int64) horizon.Referee {
	return horizon.Referee{Player: player.Player{Source: name, Weights: weights, Limit: search.Limit{Nodes: nodes}}}
}

// reviewGame answers with the game of the field pgn as horizon review writes it, and with the summary of each side.
func (s *Server) reviewGame(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	tree, _ := readTree(f, "pgn")
	if len(tree.Main.Steps) == 0 {
		f.faultf("game", "it has no move to review")
	}
	text, err := tree.PGN()
	if err := cmp.Or(f.err, err); err != nil {
		return err
	}
	release, err := s.searches.take(r.Context())
	if err != nil {
		return err
	}
	defer release()
	ctx, cancel := context.WithTimeout(r.Context(), maxReviewTime)
	defer cancel()

	var annotated strings.Builder
	job := horizon.FileReview{Referee: refereeOf("default", eval.Default(), horizon.RefereeNodes), Threads: 1}
	report, err := job.Run(ctx, strings.NewReader(text), "the game", &annotated)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return refuse(http.StatusServiceUnavailable, "This took more than %v. Download the PGN, and run 'farsight horizon review game.pgn' instead.", maxReviewTime)
	} else if err != nil && ctx.Err() != nil {
		return refuse(http.StatusServiceUnavailable, "The server stopped before the review was done.")
	} else if err != nil {
		return err
	}
	return sendJSON(w, 0, map[string]any{"pgn": annotated.String(), "white": report.Games[0].White, "black": report.Games[0].Black})
}
