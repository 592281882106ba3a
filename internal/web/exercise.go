package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/search"
)

// The tasks that a finding can set.
const (
	refuteTask = "refute" // find the reply to the blunder
	betterTask = "better" // find the move to play in its place
)

func readTask(f *form) string { return f.choice("task", "", refuteTask, betterTask) }

// taskOf returns the task that was asked for, or else the one that shows the blunder's point.
// One that only misses something has no refutation to find.
func taskOf(r *horizon.Record, asked string) string {
	if r.Missed() || len(r.Played.Line) == 1 {
		return betterTask
	}
	return cmp.Or(asked, refuteTask)
}

// problem is a position with the referee's answer.
type problem struct {
	board.Position
	answer []board.Move
	score  eval.Score // for the side to move
}

func problemOf(r *horizon.Record, task string) problem {
	if task == betterTask {
		return problem{r.Position, r.Best.Line, r.Best.Score}
	}
	return problem{r.Position.Play(r.Played.Move), r.Played.Line[1:], -r.Played.Score}
}

// exercise is a finding as a script sets it.
type exercise struct {
	ID   int64  `json:"id"`
	Task string `json:"task"`
	// Key stays the same for the same exercise in another database.
	Key     string       `json:"key"`
	Prompt  string       `json:"prompt"`
	Blunder board.Move   `json:"blunder"`
	Legal   []board.Move `json:"legal"`
	Answer  []frame      `json:"answer"`
	Reason  string       `json:"reason"`
}

func newExercise(r *horizon.Record, asked string) exercise {
	task := taskOf(r, asked)
	p := problemOf(r, task)
	e := exercise{
		ID: r.ID, Task: task, Key: fmt.Sprint(p.EPD(), " ", r.Played.Move), Prompt: prompt(r, task), Blunder: r.Played.Move,
		Legal: legalMoves(&p.Position), Answer: framesOf(p.Position, p.answer[:min(len(p.answer), shownPlies)]), Reason: r.Reason,
	}
	if task == refuteTask {
		e.Answer[0] = framesOf(r.Position, r.Played.Line[:1])[1]
	}
	return e
}

func prompt(r *horizon.Record, task string) string {
	goal := map[string]string{refuteTask: "the reply that shows why", betterTask: "the better move"}[task]
	if moves := problemOf(r, task).score.MateMoves(); moves > 0 {
		goal += fmt.Sprint(": it mates in ", moves)
	}
	return fmt.Sprintf("%s was a blunder. Find %s.", cardOf(r).Move, goal)
}

// attempt is the verdict on a reader's move.
type attempt struct {
	Frame frame  `json:"frame"`
	Same  bool   `json:"same"` // as the referee's
	Works bool   `json:"works"`
	Why   string `json:"why"` // it does not, if there is more to say
}

// judgeAttempt judges the reader's move in an exercise.
func (s *Server) judgeAttempt(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	task := cmp.Or(readTask(f), refuteTask)
	record, err := s.loadFinding(r, f)
	if err != nil {
		return err
	}
	p := problemOf(record, task)
	move, err := p.ParseMove(pgn.Unnumbered(f.text("move")))
	f.check("move", err)
	if f.err != nil {
		return f.err
	}
	verdict := attempt{Frame: framesOf(p.Position, []board.Move{move})[1], Same: len(p.answer) > 0 && p.answer[0] == move}
	switch {
	case verdict.Same:
		verdict.Works = true
	case task == betterTask && move == record.Played.Move:
		verdict.Why = "That is the blunder."
	default:
		best, own, err := s.compare(r.Context(), p, move)
		if err != nil {
			return err
		}
		verdict.Works, verdict.Why = isAsGood(own, best, p.score, record.Loss)
	}
	return sendJSON(w, 0, verdict)
}

// isAsGood wants a mate as quick as the prompt has named, or else a move that gives up less than half a blunder.
// Where the stored score is no mate, the prompt names none, and the lengths of the mates that short searches find decide nothing.
func isAsGood(own, best, stored eval.Score, blunderLoss float64) (works bool, why string) {
	ownMate, bestMate := own.MateMoves(), stored.MateMoves()
	switch {
	case bestMate > 0 && ownMate > bestMate:
		return false, "It mates too, but there is a quicker way."
	case bestMate > 0 && ownMate <= 0:
		return false, fmt.Sprintf("There is a mate in %d.", bestMate)
	}
	return best.Expected(graphK)-own.Expected(graphK) < min(horizon.BlunderLoss, blunderLoss)/2, ""
}

const thoroughNodes = 20 * horizon.RefereeNodes

// compare scores the answer and another move by like searches. A mate that the referee found stands.
func (s *Server) compare(ctx context.Context, p problem, move board.Move) (best, own eval.Score, err error) {
	release, err := s.searches.take(ctx)
	if err != nil {
		return 0, 0, err
	}
	defer release()
	scoreOf := func(off search.Techniques, limit search.Limit, moves ...board.Move) eval.Score {
		engine := search.New(search.Options{HashMB: smallHashMB, Off: off})
		result, failure := engine.Search(ctx, board.NewGame(p.Position), search.Request{Moves: moves, Limit: limit})
		err = cmp.Or(err, failure)
		return result.Score
	}
	usual := search.Limit{Nodes: 3 * horizon.RefereeNodes}
	best, own = p.score, scoreOf(0, usual, move)
	if best.MateMoves() <= 0 {
		best = scoreOf(0, usual, p.answer[:min(len(p.answer), 1)]...)
	}
	// Pruning can hide a mate, or its quickest line, so no move is refused for that before a search without it.
	works, _ := isAsGood(own, best, p.score, horizon.BlunderLoss)
	if mate := best.MateMoves(); mate > 0 && !works {
		thorough := scoreOf(search.Pruning, search.Limit{Depth: min(2*mate, search.MaxDepth), Nodes: thoroughNodes}, move)
		if thorough.MateMoves() > 0 {
			own = max(own, thorough)
		}
	}
	return best, own, err
}
