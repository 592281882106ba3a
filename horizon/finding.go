package horizon

import (
	"cmp"
	"context"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
)

// Class says whether more depth would have shown the subject its blunder.
type Class string

// The classes.
const (
	HorizonBlunder Class = "horizon"      // it sees the blunder within 8 more plies
	Misjudgement   Class = "misjudgement" // it does not
	Unresolved     Class = "unresolved"   // the node cap came first
)

// Classes returns all classes.
func Classes() []Class { return []Class{HorizonBlunder, Misjudgement, Unresolved} }

// TermChange is a term's share of the static score at the ends of two lines.
type TermChange struct {
	Term, Meaning    string
	Expected, Actual int // centipawns for the side that blundered
}

// Finding is a verdict with its explanation. If the move is no blunder, the
// fields from Fooled on are zero.
type Finding struct {
	Verdict
	// Subject and Referee are the players' names.
	Subject, Referee string
	// Player is the subject in the text of package player, which makes it search just
	// as it did here. It is "" for a searcher or weights that have no such text.
	Player string
	// Expected is the subject's view of the move, and the depth that it reached.
	Expected Choice
	// Fooled says that the subject, asked afresh, plays this very move. Any other
	// blunder is someone's mistake, with no Class, Cause, Trials or Terms.
	Fooled bool
	// Curve has one step for each depth from 1 to the last that was searched.
	Curve []Step
	// RevealDepth is the depth that the subject needs in order to see the blunder, or 0
	// if it never did. If it is fooled, only depths beyond the one that it reached count.
	RevealDepth int
	Class       Class
	// Reason puts the motif in a sentence about this position.
	Reason string
	// Trials leaves out the cures that the subject has already.
	Trials []Trial
	// Terms holds those of the subject's evaluation that differ between the ends
	// of the expected line and the refutation, the largest difference first. None explains a mate.
	Terms []TermChange

	Motif Motif
	Cause Cause
	// Technique names the pruning at fault if that is the Cause: several, joined by +, if each covers for the others.
	// For another engine it is the switch that helps, as NAME=VALUE.
	Technique string
	// NodeCost is how many times the nodes the subject takes for its depth with the switch
	// that the cause names: quiescence on, the Technique off, or the option set. It is 0 for other causes.
	NodeCost float64
	// Switches are those that were tried in vain on another engine, as NAME=VALUE.
	Switches []string
}

// Cures returns the cures that work. It is never nil.
func (f *Finding) Cures() []Cure {
	cures := []Cure{}
	for _, trial := range f.Trials {
		if trial.Works {
			cures = append(cures, trial.Cure)
		}
	}
	return cures
}

// Examine judges a move, or the subject's own choice if it is [board.NoMove],
// and explains it if it is a blunder.
func (j *Judge) Examine(ctx context.Context, subject player.Player, p *board.Position, move board.Move) (*Finding, error) {
	subject = named(subject)
	f, err := j.judgeChoice(ctx, subject, p, move)
	if err != nil {
		return nil, err
	}
	f.Player = playerText(subject)
	if !f.Blunder() {
		return f, nil
	}
	if err := j.explain(ctx, subject, f); err != nil {
		return nil, err
	}
	return f, nil
}

// explain adds all that the subject's further searches say of a blunder.
func (j *Judge) explain(ctx context.Context, subject player.Player, f *Finding) error {
	f.describe()
	if err := j.reveal(ctx, subject, f); err != nil || !f.Fooled {
		return err
	}
	if err := j.findCause(ctx, subject, f); err != nil {
		return err
	}
	if !isForeign(subject) && !f.Played.Score.IsMate() {
		f.Terms = termChanges(subject.Weights, f)
	}
	return j.tryCures(ctx, subject, f)
}

// ForWhite turns one of the finding's scores into White's view.
func (v *Verdict) ForWhite(s eval.Score) eval.Score { return s.ForWhite(v.Position.Turn()) }

// describe sets what follows from the referee's lines.
func (f *Finding) describe() { f.Motif, f.Reason = classify(&f.Verdict) }

func termChanges(weights *eval.Weights, f *Finding) (changes []TermChange) {
	evaluator, sign := eval.NewEvaluator(weights), f.Position.Turn().Sign()
	byTerm := map[string]TermChange{}
	for i, moves := range [][]board.Move{f.Expected.Line, f.Played.Line} {
		for _, part := range evaluator.Explain(board.NewGame(f.Position, moves...).Position()).Parts {
			change := byTerm[part.Term]
			change.Term, change.Meaning = part.Term, part.Meaning
			if i == 0 {
				change.Expected = part.Centipawns * sign
			} else {
				change.Actual = part.Centipawns * sign
			}
			if part.Group != "rounding" {
				byTerm[part.Term] = change
			}
		}
	}
	size := func(c TermChange) int { return max(c.Expected-c.Actual, c.Actual-c.Expected) }
	for _, change := range byTerm {
		if size(change) > 0 {
			changes = append(changes, change)
		}
	}
	slices.SortFunc(changes, func(a, b TermChange) int { return cmp.Or(size(b)-size(a), cmp.Compare(a.Term, b.Term)) })
	return changes
}

func (j *Judge) judgeChoice(ctx context.Context, subject player.Player, p *board.Position, move board.Move) (*Finding, error) {
	own, expected, err := j.play(ctx, subject, p, move)
	if err != nil {
		return nil, err
	}
	verdict, err := j.Verdict(ctx, p, expected.Move)
	if err != nil {
		return nil, err
	}
	fooled := verdict.Blunder() && own.Move == expected.Move
	return &Finding{Verdict: verdict, Subject: subject.Name, Referee: j.referee.Name, Expected: expected, Fooled: fooled}, nil
}
