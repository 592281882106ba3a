package export

import (
	"context"
	"fmt"
	"strings"

	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/export/internal/tables"
)

// Engine is the program that some source files build, on which a profile can be tried.
// Package improve has one.
type Engine interface {
	// Boards returns its square tables, in the order of the source.
	Boards(ctx context.Context) ([]Board, error)
	// Check says of each array that the engine does not use as a profile says what is wrong with it.
	Check(ctx context.Context, profile *Profile) (doubts []string, err error)
	// Prove plays the engine with patched files against the original.
	Prove(ctx context.Context, files []File) (match.Proof, error)
}

// Board is a square table as an experiment has found it, and BoardUse what it does for one colour.
type (
	Board    = tables.Board
	BoardUse = tables.Use
)

// checkProfile refuses a profile that the engine contradicts, unless it is forced.
func checkProfile(ctx context.Context, engine Engine, profile *Profile, force bool) error {
	doubts, err := engine.Check(ctx, profile)
	if err == nil && len(doubts) > 0 && !force {
		return fmt.Errorf("%s\nNothing was changed. 'farsight weights read' with --build and --engine, and without --target, measures a profile", strings.Join(doubts, "\n"))
	}
	warn(ctx, doubts)
	return err
}
