package uci

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/search"
)

// mateSlack is the extra depth that a pruning search gets to find a mate.
const mateSlack = 8

// job is one "go". It has its own copy of all that later commands can change,
// and starts when the job before it ends, so a script can ask for many searches
// at once while "stop" and "isready" are still heard.
type job struct {
	order
	game     *board.Game
	settings settings
	engine   *engineCache
	out      *output

	waits           bool // for a "stop" or "ponderhit" that has not come
	stop, endPonder context.CancelFunc
	searched        atomic.Bool // set before the move is sent, and so before done
	done            chan struct{}
}

func (s *server) startJob(ctx context.Context, words []string) {
	j := &job{settings: s.settings, engine: &s.engine, out: s.out, done: make(chan struct{})}
	err := errors.New("go: the last position was refused")
	if s.game != nil {
		j.game = s.game.Clone()
		j.order, err = parseGo(j.game.Position(), words, s.settings.overhead)
	}
	s.out.complain(err)
	j.waits = j.infinite || j.ponder
	ctx, j.stop = context.WithCancel(ctx)
	var pondering context.Context
	pondering, j.endPonder = context.WithCancel(ctx)

	var previous chan struct{}
	if len(s.jobs) > 0 {
		last := s.jobs[len(s.jobs)-1]
		previous = last.done
		if last.waits {
			last.stop()
		}
	}
	s.jobs = append(s.jobs, j)
	go func() {
		defer close(j.done)
		defer j.stop()
		if previous != nil {
			<-previous
		}
		answer := j.run(ctx, pondering)
		j.searched.Store(true)
		j.out.println(answer)
	}()
}

func (j *job) ponderHit() {
	j.waits = j.infinite
	j.endPonder()
}

func (j *job) ended() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// run searches and returns the "bestmove" line.
func (j *job) run(ctx, pondering context.Context) string {
	if j.game == nil {
		return formatBestMove(search.Result{}, j.settings.chess960)
	}
	var found search.Result
	// After a hit, the real search begins with a full table, which would exceed a limited strength.
	ponders := j.ponder && !j.settings.strength.limited
	if ponders {
		found = j.search(pondering, j.settings, search.Limit{})
	}
	if j.ponder {
		<-pondering.Done()
	}
	if !ponders || ctx.Err() == nil {
		found = j.searchInEarnest(ctx)
	}
	if j.infinite {
		<-ctx.Done()
	}
	return formatBestMove(found, j.settings.chess960)
}

// searchInEarnest keeps to the order's limit. If that is only a mate, a quick
// search tries first, and then one without pruning settles the matter.
func (j *job) searchInEarnest(ctx context.Context) search.Result {
	if j.mate == 0 || j.Limit != (search.Limit{}) {
		return j.search(ctx, j.settings, j.Limit)
	}
	plies := 2*j.mate - 1
	found := j.search(ctx, j.settings, search.Limit{Depth: min(plies+mateSlack, search.MaxDepth)})
	if j.mates(found) || ctx.Err() != nil {
		return found
	}
	thorough := j.settings
	thorough.engine.Off = search.Pruning
	return j.search(ctx, thorough, search.Limit{Depth: plies})
}

func (j *job) mates(r search.Result) bool {
	moves := r.Score.MateMoves()
	return moves > 0 && moves <= j.mate
}

func (j *job) search(ctx context.Context, settings settings, limit search.Limit) search.Result {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	request := search.Request{Moves: j.Moves, Lines: settings.lines}
	lines := ranking{size: min(settings.lines, cmp.Or(len(j.Moves), len(j.game.Position().Moves()))), notation: settings.chess960}
	request.Limit = settings.strength.limit(limit, lines.size)
	if settings.showWDL {
		lines.wdlIn = j.game.Position()
	}
	var shown search.Result
	request.Progress = func(r search.Result) {
		if lines.add(r) {
			shown = r
			j.out.println(lines.info(r))
			if j.mates(lines.last[0]) {
				cancel()
			}
		}
	}
	found, err := j.engine.use(settings).Search(ctx, j.game, request)
	j.out.complain(err)
	if len(lines.last) <= 1 { // alone, a line of an unfinished iteration counts too
		lines.last = []search.Result{found}
	}
	if err == nil && (found.Nodes != shown.Nodes || shown.Depth == 0) { // it ended within an iteration
		j.out.println(lines.info(found))
	}
	return lines.last[0]
}

func formatBestMove(r search.Result, n notation) string {
	if len(r.PV) > 1 {
		return "bestmove " + n.move(r.Move) + " ponder " + n.move(r.PV[1])
	}
	return "bestmove " + n.move(r.Move)
}
