package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/internal/sys/sysmem"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// testPosition is a problem of an EPD suite: best moves or a mate (bm) to find, and moves to avoid (am).
type testPosition struct {
	ID          string // from the file, or else made from the line
	Line        int
	Position    board.Position
	Best, Avoid []board.Move
	Mate        int // in so many moves, negative if the mover is mated, or 0
}

// accepts reports whether a move is among the best, if any are given, and is
// none to avoid, and whether the mover's score shows any mate that is asked for.
func (p *testPosition) accepts(m board.Move, score eval.Score) bool {
	if found := score.MateMoves(); p.Mate != 0 && (found*p.Mate <= 0 || found*found > p.Mate*p.Mate) {
		return false
	}
	return (len(p.Best) == 0 || slices.Contains(p.Best, m)) && !slices.Contains(p.Avoid, m)
}

// readSuite returns a file's problems, and the reasons why other lines are none. It
// is an error if there is no problem at all.
func readSuite(r io.Reader, name string) (problems []testPosition, skipped []error, err error) {
	const bytesPerProblem = 1 << 10 // for the list as it grows, and later for the attempt and its report
	for record, err := range positions.Records(r, name) {
		if lines := len(problems) + len(skipped); lines%10_000 == 0 {
			if err := sysmem.Need(fmt.Sprintf("%d problems", lines), int64(lines)*bytesPerProblem); err != nil {
				return nil, nil, fmt.Errorf("%s:%d: %w; give a part of the file", name, record.Line, err)
			}
		}
		if _, isLine := errors.AsType[*positions.LineError](err); isLine {
			skipped = append(skipped, err)
		} else if err != nil {
			return nil, nil, err
		} else if problem, err := problemOf(&record); err != nil {
			skipped = append(skipped, &positions.LineError{File: name, Line: record.Line, Err: err})
		} else {
			problems = append(problems, problem)
		}
	}
	switch {
	case len(problems) > 0:
		return problems, skipped, nil
	case len(skipped) > 0:
		return nil, nil, fmt.Errorf("%w; no line of the file is a test", skipped[0])
	}
	return nil, nil, fmt.Errorf("%s holds no positions; want lines of EPD with bm or am", name)
}

func problemOf(record *positions.Record) (p testPosition, err error) {
	p = testPosition{ID: cmp.Or(record.Text("id"), fmt.Sprint("line ", record.Line)), Line: record.Line, Position: record.Position}
	p.Mate = takeMate(record)
	if p.Best, err = record.Moves("bm"); err != nil {
		return p, err
	}
	if p.Avoid, err = record.Moves("am"); err == nil && len(p.Best)+len(p.Avoid) == 0 && p.Mate == 0 {
		if p.Mate = mateIn(record.Text("dm")); p.Mate == 0 {
			err = errors.New("the position has neither bm nor am")
		}
	}
	return p, err
}

// takeMate removes an operand such as "#3" from bm, and returns its moves or 0.
func takeMate(record *positions.Record) (moves int) {
	for i := range record.Operations {
		if op := &record.Operations[i]; strings.EqualFold(op.Code, "bm") {
			op.Operands = slices.DeleteFunc(op.Operands, func(word string) bool {
				number, isMate := strings.CutPrefix(word, "#")
				if !isMate || mateIn(number) == 0 {
					return false
				}
				moves = mateIn(number)
				return true
			})
		}
	}
	return moves
}

func mateIn(number string) int {
	moves, err := strconv.ParseInt(number, 10, 16)
	if err != nil {
		return 0
	}
	return int(moves)
}

// attempt is what a player made of a problem.
type attempt struct {
	*testPosition
	Move   board.Move
	Score  eval.Score // for White
	Depth  int
	Nodes  int64
	Solved bool
}

// runSuite gives the problems to a player, several at a time, each in a fresh state.
// Done is told of each attempt, by one goroutine at a time. The attempts come
// back in the order of the problems; with an error, those that were finished do.
func runSuite(ctx context.Context, problems []testPosition, who player.Player, threads int, done func(attempt)) ([]attempt, error) {
	attempts := make([]attempt, len(problems))
	var searchers player.Pool
	defer searchers.Close()
	var reporting sync.Mutex
	err := pool.Each(ctx, threads, pool.Numbers(len(problems)), func(ctx context.Context, _, i int) error {
		return searchers.Use(ctx, who, func(searcher *player.Searcher) (err error) {
			if attempts[i], err = try(ctx, searcher, who.Limit, &problems[i]); err != nil {
				return err
			}
			reporting.Lock()
			defer reporting.Unlock()
			done(attempts[i])
			return nil
		})
	})
	return slices.DeleteFunc(attempts, func(a attempt) bool { return a.testPosition == nil }), err
}

func try(ctx context.Context, searcher search.Searcher, limit search.Limit, p *testPosition) (attempt, error) {
	searcher.Reset()
	found, err := searcher.Search(ctx, board.NewGame(p.Position), search.Request{Limit: limit})
	if ctx.Err() != nil {
		return attempt{}, ctx.Err() // a search that was cut short says nothing of the player
	}
	if err != nil {
		return attempt{}, fmt.Errorf("%s: %w", report.Printable(p.ID), err)
	}
	return attempt{p, found.Move, found.Score.ForWhite(p.Position.Turn()), found.Depth, found.Nodes, p.accepts(found.Move, found.Score)}, nil
}

// writeMisses prints a table of the problems that were not solved, if there are any.
func writeMisses(w io.Writer, attempts []attempt) {
	if !slices.ContainsFunc(attempts, func(a attempt) bool { return !a.Solved }) {
		return
	}
	table := report.NewTable("<missed", "<wanted", "<played", "for White", "depth")
	for _, a := range attempts {
		if !a.Solved {
			table.Add(a.ID, a.wanted(), a.Position.SAN(a.Move), a.Score, a.Depth)
		}
	}
	table.Write(w, "")
	fmt.Fprintln(w)
}

// wanted says what solves the problem, such as "Rb6, Rg5+, not Rd6".
func (p *testPosition) wanted() string {
	var moves []string
	for _, m := range p.Best {
		moves = append(moves, p.Position.SAN(m))
	}
	for _, m := range p.Avoid {
		moves = append(moves, "not "+p.Position.SAN(m))
	}
	if p.Mate != 0 {
		moves = append(moves, fmt.Sprintf("#%d", p.Mate))
	}
	return strings.Join(moves, ", ")
}

// SuiteResult is how a player did on a file.
type SuiteResult struct {
	Solved    int             `json:"solved"`
	Total     int             `json:"total"`
	Skipped   int             `json:"skipped"`
	Nodes     int64           `json:"nodes"`
	Seconds   float64         `json:"seconds"`
	Positions []SuitePosition `json:"positions"`

	player   string
	attempts []attempt
}

// SuitePosition is what a player made of one position of a suite.
type SuitePosition struct {
	ID     string     `json:"id"`
	Line   int        `json:"line"`
	Solved bool       `json:"solved"`
	Move   board.Move `json:"move"`
	report.ScoreOrMate
	Depth int   `json:"depth"`
	Nodes int64 `json:"nodes"`
}

// Solve reads a suite, warns of the first lines that are no problems, and runs it.
func Solve(ctx context.Context, file io.Reader, name string, who player.Player, threads int) (r SuiteResult, err error) {
	const mostWarnings = 10
	reporter := run.ReporterOf(ctx)
	problems, skipped, err := readSuite(file, name)
	if err != nil {
		return r, err
	}
	for _, reason := range skipped[:min(len(skipped), mostWarnings)] {
		reporter.Warnf("%v; line skipped", reason)
	}
	began := time.Now()
	r.attempts, err = runSuite(ctx, problems, who, threads, func(a attempt) {
		r.Total++
		r.Nodes += a.Nodes
		if a.Solved {
			r.Solved++
		}
		reporter.Progress(float64(r.Total)/float64(len(problems)), "solved %d of %d", r.Solved, r.Total)
	})
	r.Skipped, r.Seconds, r.player = len(skipped), time.Since(began).Seconds(), who.Label()
	for _, a := range r.attempts {
		r.Positions = append(r.Positions, SuitePosition{a.ID, a.Line, a.Solved, a.Move, report.NewScore(a.Score), a.Depth, a.Nodes})
	}
	return r, err
}

// Print writes the misses and the count.
func (r SuiteResult) Print(w io.Writer) {
	writeMisses(w, r.attempts)
	fmt.Fprintf(w, "Solved %d of %d with %s, in %.1f s\n", r.Solved, r.Total, r.player, r.Seconds)
	if r.Skipped > 0 {
		fmt.Fprintf(w, "Lines skipped: %d\n", r.Skipped)
	}
}
