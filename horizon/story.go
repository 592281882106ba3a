package horizon

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/farsight/farsight/internal/report"
)

// Story is a finding in words.
type Story struct {
	// Who says who chose the move, Why what the cause is, and Reveal what more depth shows. Each is a few sentences, or "".
	Who, Why, Reveal string
	// Reproduce is the command with which the subject chooses its move, or "" if there is none.
	Reproduce string
	Remedies  []Remedy
}

// Story puts the finding in words. Its commands name the database at dbPath.
func (r *Record) Story(dbPath string) Story {
	f := &r.Finding
	story := Story{Who: subjectSentence(r), Why: causeSentence(f), Reveal: revealSentence(r), Reproduce: searchCommand(f, f.Player, dbPath)}
	if r.Fooled && !r.Partial {
		story.Remedies = remedies(f, dbPath)
	}
	return story
}

func classPhrase(r *Record) string {
	switch {
	case !r.Fooled && r.InGame:
		return "a mistake made in a game"
	case !r.Fooled:
		return "a mistake, but not one that the subject makes"
	case r.Class == HorizonBlunder:
		return "a horizon blunder"
	case r.Class == Misjudgement:
		return "a blunder of judgement, not of horizon"
	case r.Class == Unresolved:
		return "an unresolved blunder"
	}
	return "a blunder"
}

// causeSentence says why the subject missed it, or is "" if no cause is known.
func causeSentence(f *Finding) string {
	depth, cost := max(f.Expected.Depth, 1), ""
	if f.NodeCost > 0 {
		cost = fmt.Sprintf(", which then takes %.1f times the nodes", f.NodeCost)
	}
	switch {
	case f.Cause == CauseQuiescence:
		return fmt.Sprintf("Cause: quiescence. The search stops in the middle of an exchange; with quiescence it sees the blunder at depth %d%s.", depth, cost)
	case f.Cause == CausePruning:
		return fmt.Sprintf("Cause: pruning. With --off %s, the subject sees the blunder at depth %d%s.", cmp.Or(strings.ReplaceAll(f.Technique, "+", ","), "pruning"), depth, cost)
	case f.Cause == CauseOption:
		return fmt.Sprintf("Cause: option. With %s, the subject sees the blunder at depth %d%s.", f.Technique, depth, cost)
	case f.Cause == CauseUntested && len(f.Switches) > 0:
		return fmt.Sprintf("Cause: untested. It does not see the blunder at depth %d with %s. Its other pruning, its quiescence and its evaluation were not tested.",
			depth, strings.Join(f.Switches, " or "))
	case f.Cause == CauseUntested:
		return "Cause: untested. This is another engine, whose quiescence, pruning and evaluation were not tested; --switch NAME=VALUE tries one of its options."
	case f.Cause == CauseEvaluation && f.Class == Misjudgement:
		return "Cause: evaluation. More depth does not help."
	case f.Cause == CauseEvaluation:
		return fmt.Sprintf("Cause: evaluation. With better weights, the subject sees the blunder at depth %d.", depth)
	case f.Cause == CauseDepth:
		return "Cause: depth. The search stops before it comes to the refutation."
	}
	return ""
}

// subjectSentence says who chose the move, and what the subject does when it is asked.
func subjectSentence(r *Record) string {
	var sentences []string
	say := func(applies bool, sentence string) {
		if applies {
			sentences = append(sentences, sentence)
		}
	}
	say(r.StandIn, standInNote)
	say(r.ID != 0 && !r.InGame, "The game went on with another move.")
	say(r.Stale, "Another version of Farsight examined this; 'farsight horizon scan' asks the subject again.")
	say(r.Partial, "The count that found it skipped the cause and the cures; given this subject, show examines it afresh.")
	say(!r.Fooled && r.InGame && !r.StandIn, "In a game, a search starts with the table that its earlier moves left.")
	say(!r.Fooled, "Asked afresh, the subject plays another move.")
	say(r.Fooled && !r.Stale, "Asked afresh, the subject plays this move.")
	say(r.BrokeOff() && !r.Stale, fmt.Sprintf("It turns to it part of the way through depth %d, where it meets its limit.", r.Expected.Depth+1))
	return strings.Join(sentences, " ")
}

// revealSentence says what more depth shows the subject.
func revealSentence(f *Record) string {
	beyond := f.RevealDepth - f.Expected.Depth
	switch {
	case f.Fooled && f.Class == "":
		return ""
	case !f.Fooled && f.RevealDepth > 0:
		return fmt.Sprintf("The subject needs depth %d to put the move half a pawn or more below its best.", f.RevealDepth)
	case !f.Fooled:
		return fmt.Sprintf("At depth %d the subject still puts the move within half a pawn of its best.", len(f.Curve))
	case f.Class == HorizonBlunder && beyond == 1:
		return fmt.Sprintf("The reveal depth is %d: one more ply puts the move half a pawn or more below the best.", f.RevealDepth)
	case f.Class == HorizonBlunder:
		return fmt.Sprintf("The reveal depth is %d: %d more plies put the move half a pawn or more below the best.", f.RevealDepth, beyond)
	case f.Class == Misjudgement:
		return "Eight more plies never put the move half a pawn below the best, so this is a misjudgement."
	}
	return fmt.Sprintf("The node cap ended the search after depth %d, with nothing revealed. A higher --node-cap may settle it.", len(f.Curve))
}

// Remedy puts a cure in words. Its Answer is "works", "fails", or "-" if it was not tried.
type Remedy struct {
	Cure           Cure
	Answer, Detail string
	// Command is the line that shows it, or "".
	Command string
}

// untried says why a finding would have no trial of a cure.
func untried(f *Finding, cure Cure) string {
	switch {
	case cure == Depth:
		return "the node cap allows no deeper search"
	case f.Cause == CauseUntested || f.Cause == CauseOption:
		return "this cannot be changed in another engine"
	case cure == Weights:
		return "the subject has the better weights already"
	}
	return "the subject has this already"
}

// remedies describes every cure of a finding. Its commands name the database db.
func remedies(f *Finding, db string) (remedies []Remedy) {
	for _, cure := range Cures() {
		answer, detail, command := "-", untried(f, cure), ""
		for _, t := range f.Trials {
			if t.Cure != cure {
				continue
			}
			command = searchCommand(f, t.Player, db)
			changes := map[Cure]string{
				Depth: fmt.Sprint("at depth ", t.Depth), Quiescence: "with quiescence", Weights: "with better weights",
			}
			move := f.Position.SAN(t.Move)
			switch {
			case t.Works:
				answer, detail = "works", fmt.Sprintf("%s it plays %s", changes[cure], move)
			case t.Move == f.Played.Move:
				answer, detail = "fails", fmt.Sprintf("%s it still plays %s", changes[cure], move)
			default:
				answer, detail = "fails", fmt.Sprintf("%s it plays %s, another blunder", changes[cure], move)
			}
		}
		remedies = append(remedies, Remedy{cure, answer, detail, command})
	}
	return remedies
}

// storedID matches a player whose weights are in a database.
var storedID = regexp.MustCompile(`^\d+(,|$)`)

func searchCommand(f *Finding, player, db string) string {
	if player == "" {
		return ""
	}
	words := []string{"search", f.Position.FEN(), "--weights", player}
	if storedID.MatchString(player) {
		words = append(words, "--db", db)
	}
	return report.ShellCommand(words...)
}
