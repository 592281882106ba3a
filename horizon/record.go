package horizon

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
)

// Record is a finding with its place in the database. The referee's choices
// are stored without their depth.
type Record struct {
	Finding
	ID, Game        int64
	Ply, Generation int
	// InGame says that the game went on with the move. If not, the subject would have played it there.
	InGame bool
	// StandIn says that the game's player is not known, as with people, and the subject only stands in.
	StandIn bool
	// Stale says that another version of Farsight last asked the subject. [Scan] asks it again.
	Stale bool
	// Partial says that it comes from a count that skipped the cause, and perhaps the class.
	Partial bool
}

// Load returns the stored finding with an id.
func Load(ctx context.Context, db *store.DB, id int64) (*Record, error) {
	row, err := db.Finding(ctx, id)
	if err != nil {
		return nil, err
	}
	return unpack(&row)
}

// List returns the stored findings that pass a filter.
func List(ctx context.Context, db *store.DB, filter store.FindingFilter) ([]*Record, error) {
	records := []*Record{}
	for r, err := range All(ctx, db, filter) {
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, nil
}

// All is [List] for any number of findings. An error is the last thing that it yields.
// A finding that cannot be read is left out, with a warning.
func All(ctx context.Context, db *store.DB, filter store.FindingFilter) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		const mostWarnings = 10
		damaged := 0
		for row, err := range db.EachFinding(ctx, filter) {
			if err != nil {
				yield(nil, err)
				return
			}
			r, err := unpack(&row)
			if err == nil && !yield(r, nil) {
				return
			}
			if err != nil {
				damaged++
			}
			if err != nil && damaged <= mostWarnings {
				run.ReporterOf(ctx).Warnf("%s; it is left out", report.Printable(err.Error()))
			}
		}
		if damaged > mostWarnings {
			run.ReporterOf(ctx).Warnf("%d more damaged findings are left out", damaged-mostWarnings)
		}
	}
}

// Material lists the pieces on the board, such as "KRPPvKRP", with White's first.
func (v *Verdict) Material() string {
	var sides [2]string
	for _, c := range []board.Color{board.White, board.Black} {
		for k := board.King; k >= board.Pawn; k-- {
			sides[c] += strings.Repeat(board.NewPiece(board.White, k).String(), v.Position.Pieces(c, k).Count())
		}
	}
	return sides[board.White] + "v" + sides[board.Black]
}

// The stored forms have moves in SAN and scores for White, for the sake of the SQL views.
type (
	storedStep struct {
		Score     eval.Score `json:"score"`
		Best      string     `json:"best"`
		BestScore eval.Score `json:"best_score"`
	}
	storedTrial struct {
		Cure   Cure   `json:"cure"`
		Move   string `json:"move"`
		Depth  int    `json:"depth"`
		Works  bool   `json:"works"`
		Player string `json:"player,omitempty"`
	}
	storedTerm struct {
		Term     string `json:"term"`
		Meaning  string `json:"meaning"`
		Expected int    `json:"expected"`
		Actual   int    `json:"actual"`
	}
)

func pack(r *Record, identity string) store.Finding {
	p := &r.Position
	sign := eval.Score(p.Turn().Sign())
	steps, trials, terms := []storedStep{}, []storedTrial{}, []storedTerm{}
	for _, s := range r.Curve {
		steps = append(steps, storedStep{sign * s.Score, p.SAN(s.Best), sign * s.BestScore})
	}
	for _, t := range r.Trials {
		trials = append(trials, storedTrial{t.Cure, p.SAN(t.Move), t.Depth, t.Works, t.Player})
	}
	for _, t := range r.Terms {
		terms = append(terms, storedTerm{t.Term, t.Meaning, int(sign) * t.Expected, int(sign) * t.Actual})
	}
	text := func(list any) string {
		encoded, _ := json.Marshal(list) // holds nothing that can fail
		return string(encoded)
	}
	return store.Finding{
		ID: r.ID, Game: r.Game, Ply: r.Ply, Identity: identity, FEN: p.FEN(), Phase: eval.Phase(p), Material: r.Material(),
		Subject: r.Subject, Referee: r.Referee, Depth: r.Expected.Depth, Fooled: r.Fooled,
		Move: r.Played.Move.String(), Better: r.Best.Move.String(),
		ExpectedLine: writeLine(p, r.Expected.Line), PlayedLine: writeLine(p, r.Played.Line), BetterLine: writeLine(p, r.Best.Line),
		ExpectedScore: sign * r.Expected.Score, PlayedScore: sign * r.Played.Score, BetterScore: sign * r.Best.Score,
		Loss: r.Loss, RevealDepth: r.RevealDepth, Class: string(r.Class), Reason: r.Reason,
		Curve: text(steps), Trials: text(trials), Terms: text(terms),
		Motif: string(r.Motif), Cause: string(r.Cause), Technique: r.Technique,
		Player: r.Player, Engine: thisEngine(), InGame: r.InGame, StandIn: r.StandIn,
		Partial: r.Partial, NodeCost: r.NodeCost, Switches: text(append([]string{}, r.Switches...)), MotifRules: motifRules,
	}
}

func unpack(row *store.Finding) (*Record, error) {
	damaged := func(err error) error { return fmt.Errorf("finding %d is damaged: %w", row.ID, err) }
	p, err := board.ParseFEN(row.FEN)
	if err = cmp.Or(row.Damage, err); err != nil {
		return nil, damaged(err)
	}
	sign := eval.Score(p.Turn().Sign())
	choice := func(text string, forWhite eval.Score, depth int) Choice {
		line, bad := readLine(&p, text)
		if bad != nil {
			err = errors.Join(err, bad)
			return Choice{}
		}
		return Choice{line[0], sign * forWhite, line, depth}
	}
	r := &Record{ID: row.ID, Game: row.Game, Ply: row.Ply, Generation: row.Generation, Finding: Finding{
		Verdict: Verdict{p, choice(row.PlayedLine, row.PlayedScore, 0), choice(row.BetterLine, row.BetterScore, 0), row.Loss},
		Subject: row.Subject, Referee: row.Referee, Expected: choice(row.ExpectedLine, row.ExpectedScore, row.Depth),
		Fooled: row.Fooled, RevealDepth: row.RevealDepth, Class: Class(row.Class), Reason: row.Reason,
		Player: row.Player, Motif: Motif(row.Motif), Cause: Cause(row.Cause), Technique: row.Technique, NodeCost: row.NodeCost,
	}, InGame: row.InGame, StandIn: row.StandIn, Partial: row.Partial, Stale: row.Engine != thisEngine() && !row.Partial}
	var steps []storedStep
	var trials []storedTrial
	var terms []storedTerm
	err = errors.Join(err, json.Unmarshal([]byte(row.Curve), &steps), json.Unmarshal([]byte(row.Trials), &trials),
		json.Unmarshal([]byte(row.Terms), &terms), json.Unmarshal([]byte(row.Switches), &r.Switches))
	if len(r.Switches) == 0 {
		r.Switches = nil
	}
	for i, s := range steps {
		r.Curve = append(r.Curve, Step{i + 1, sign * s.Score, choice(s.Best, 0, 0).Move, sign * s.BestScore})
	}
	for _, t := range trials {
		r.Trials = append(r.Trials, Trial{t.Cure, choice(t.Move, 0, 0).Move, t.Depth, t.Works, t.Player})
	}
	for _, t := range terms {
		r.Terms = append(r.Terms, TermChange{t.Term, t.Meaning, int(sign) * t.Expected, int(sign) * t.Actual})
	}
	if err != nil {
		return nil, damaged(err)
	}
	return r, nil
}

// writeLine writes moves in SAN, without their numbers.
func writeLine(start *board.Position, line []board.Move) string {
	words, p := make([]string, len(line)), *start
	for i, m := range line {
		words[i] = p.SAN(m)
		p.PlayInto(m, &p)
	}
	return strings.Join(words, " ")
}

// readLine reads one legal move or more.
func readLine(start *board.Position, text string) (line []board.Move, err error) {
	p := *start
	for word := range strings.FieldsSeq(text) {
		m, err := p.ParseMove(word)
		if err != nil {
			return nil, fmt.Errorf("%.20q: %w", word, err)
		}
		line = append(line, m)
		p.PlayInto(m, &p)
	}
	if line == nil {
		return nil, errors.New("a line has no move")
	}
	return line, nil
}
