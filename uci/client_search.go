package uci

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/process"
	"github.com/farsight/farsight/search"
)

const (
	// A node limit is sent with a time that is ample for it, because an engine
	// that does not know "go nodes" would move at once, or never.
	nodeTimeBase = 2 * time.Second
	timePerNode  = 200 * time.Microsecond
	maxTimedNode = 5e9 // keeps the milliseconds within 32 bits

	// silenceGrowth is how many times longer than the search so far an engine
	// may go without news, since each iteration outlasts all before it.
	silenceGrowth = 4
	// cancelGrace is the most that "stop" may take once the context has ended.
	cancelGrace = 2 * time.Second
)

// Search asks the engine for a move. Its score is the last exact one that the
// engine gave, a bound only if there was no other, and else [eval.NoScore].
// SoftNodes counts as Nodes. An engine that overruns its limit is told to stop.
// One that ignores "searchmoves" is asked about the position after each move.
// A game of Chess960 sets UCI_Chess960. If the engine lacks that, the error is
// [errors.ErrUnsupported], and the engine can still play other games.
func (c *Client) Search(ctx context.Context, game *board.Game, request search.Request) (search.Result, error) {
	if c.err != nil {
		return search.Result{}, c.err
	}
	p := game.Position()
	if len(p.Moves()) == 0 { // engines disagree on how to say so, and some crash
		if p.InCheck() {
			return search.Result{Score: -eval.Mate, Line: 1}, nil
		}
		return search.Result{Line: 1}, nil
	}
	for _, m := range request.Moves {
		if !p.IsLegal(m) {
			return search.Result{}, fmt.Errorf("cannot search %v: it is illegal in %s", m, p.FEN())
		}
	}
	if err := c.adapt(new(game.Start())); err != nil {
		return search.Result{}, err
	}
	if soft := request.SoftNodes; soft > 0 && (request.Nodes == 0 || soft < request.Nodes) {
		request.Nodes = soft
	}
	found, err := c.searchOnce(ctx, game, request)
	if err == nil && len(request.Moves) > 0 && !slices.Contains(request.Moves, found.Move) {
		return c.searchEach(ctx, game, request)
	}
	return found, err
}

func (c *Client) searchOnce(ctx context.Context, game *board.Game, request search.Request) (search.Result, error) {
	s := remoteSearch{client: c, position: game.Position(), request: request, best: search.Result{Score: eval.NoScore, Line: 1}}
	if err := s.begin(game); err != nil {
		return search.Result{}, c.fail(err)
	}
	move, err := s.listen(ctx)
	if err == nil {
		err = s.conclude(move)
	}
	if err != nil {
		return search.Result{}, c.fail(err)
	}
	if c.onWrongDepth != nil && ctx.Err() == nil && s.missedDepth() {
		c.onWrongDepth(request.Depth, s.deepest)
	}
	return s.best, nil
}

// missedDepth reports whether the engine went beyond its depth, or fell short of it
// for no reason: engines stop early at a mate, a dead draw or a forced move.
func (s *remoteSearch) missedDepth() bool {
	limit, score := s.request.Limit, s.best.Score
	if limit.Depth == 0 || s.best.Depth > limit.Depth {
		return limit.Depth > 0
	}
	return s.deepest < limit.Depth && limit == search.Limit{Depth: limit.Depth} &&
		!score.IsMate() && score != 0 && len(s.position.Moves()) > 1
}

// remoteSearch follows one search of a client's engine.
type remoteSearch struct {
	client   *Client
	position *board.Position
	request  search.Request

	began    time.Time
	watchdog *time.Timer // first sends "stop", and then gives up
	stopped  bool
	grace    time.Duration // given since "stop"

	best    search.Result
	exact   bool         // best.Score is no bound
	lastPV  []board.Move // of the first line, even if it came with a bound
	deepest int          // the highest depth mentioned, finished or not
}

func (s *remoteSearch) begin(game *board.Game) error {
	c := s.client
	if lines := min(max(s.request.Lines, 1), len(s.position.Moves())); lines != c.lines {
		if err := c.set(Option{"MultiPV", strconv.Itoa(lines)}); err != nil {
			return err
		}
		c.lines = lines
	}
	if err := c.send(formatPosition(game, c.chess960)); err != nil {
		return err
	}
	// No context here: even a cancelled search owes its caller a move.
	if err := c.synchronise(context.Background()); err != nil {
		return err
	}
	s.began = time.Now()
	return c.send(formatGo(s.request, s.position.Turn(), c.chess960))
}

// listen follows the engine's output and returns the text of its move.
func (s *remoteSearch) listen(ctx context.Context) (string, error) {
	awake := process.Now()
	s.watchdog = time.NewTimer(s.patience())
	defer s.watchdog.Stop()
	cancelled := ctx.Done()
	for {
		var err error
		select {
		case <-cancelled:
			cancelled = nil
			err = s.stop(min(s.client.timeout, cancelGrace))
		case <-s.watchdog.C:
			if awake.Passed() || s.stopped && awake.Excuses() { // its answer may be waiting
				awake = process.Now()
				s.watchdog.Reset(min(s.client.timeout, cancelGrace))
				continue
			}
			if s.stopped {
				return "", fmt.Errorf("%w: no move in %v, though told to stop %v ago",
					ErrSilent, time.Since(s.began).Round(time.Millisecond), s.grace)
			}
			err = s.stop(s.client.timeout)
		case line, open := <-s.client.process.lines:
			switch command, rest := firstWord(line); {
			case !open:
				return "", fmt.Errorf("%w during a search", ErrDied)
			case command == "bestmove":
				move, _ := firstWord(rest)
				return move, nil
			case command == "info":
				err = s.hear(parseInfo(s.position, strings.Fields(rest)))
			}
		}
		if err != nil {
			return "", err
		}
	}
}

// patience returns how long from now the engine may go on without news.
func (s *remoteSearch) patience() time.Duration {
	const forever = time.Duration(1<<63 - 1)
	r, elapsed := &s.request, time.Since(s.began)
	left := r.Clock.Left[s.position.Turn()]
	switch {
	case r.Time > 0:
		return r.Time + min(s.client.timeout, r.Time) - elapsed
	case left > 0:
		return left - elapsed
	case r.Nodes > 0:
		return min(nodeTime(r.Nodes)-elapsed, s.client.timeout+silenceGrowth*elapsed)
	case r.Depth > 0:
		return s.client.timeout + silenceGrowth*elapsed
	}
	return forever
}

// stop tells the engine to move, and gives it that long to do so.
func (s *remoteSearch) stop(grace time.Duration) error {
	if s.stopped && grace >= s.grace {
		return nil
	}
	s.stopped, s.grace = true, grace
	s.watchdog.Reset(grace)
	return s.client.send("stop")
}

// hear takes in an info line, and stops an engine that has passed its limit.
func (s *remoteSearch) hear(in info) error {
	advanced := in.Nodes > s.best.Nodes || in.Depth > s.deepest
	s.best.Nodes, s.deepest = max(s.best.Nodes, in.Nodes), max(s.deepest, in.Depth)
	if in.Score != eval.NoScore {
		s.record(in)
	}
	if r := &s.request; r.Nodes > 0 && s.best.Nodes >= r.Nodes || r.Depth > 0 && s.best.Depth > r.Depth {
		return s.stop(s.client.timeout)
	}
	if advanced && !s.stopped {
		s.watchdog.Reset(s.patience())
	}
	return nil
}

func (s *remoteSearch) record(in info) {
	in.Nodes, in.Time = s.best.Nodes, time.Since(s.began)
	if in.Depth == 0 { // some engines announce the depth on a line of its own
		in.Depth = s.deepest
	}
	if in.Line == 1 {
		if len(in.PV) > 0 {
			s.lastPV = in.PV
		}
		if !in.bound || !s.exact {
			s.best, s.exact = in.Result, !in.bound
		}
	}
	wanted := len(in.PV) > 0 && (len(s.request.Moves) == 0 || slices.Contains(s.request.Moves, in.Move))
	if s.request.Progress != nil && !in.bound && wanted {
		s.request.Progress(in.Result)
	}
}

// conclude checks the engine's move and makes the result agree with it.
func (s *remoteSearch) conclude(text string) error {
	move, err := s.position.ParseMove(text)
	if err != nil {
		return fmt.Errorf("%w, %.20q, in %s", ErrIllegalMove, text, s.position.FEN())
	}
	if s.best.Move != move {
		s.best.Move, s.best.PV = move, []board.Move{move}
		if len(s.lastPV) > 0 && s.lastPV[0] == move {
			s.best.PV = s.lastPV
		}
	}
	s.best.Time = time.Since(s.began)
	return nil
}

func nodeTime(nodes int64) time.Duration {
	return nodeTimeBase + time.Duration(min(nodes, maxTimedNode))*timePerNode
}

func formatPosition(game *board.Game, n notation) string {
	start := game.Start()
	origin := "startpos"
	if fen := start.FEN(); fen != board.StartFEN {
		origin = "fen " + fen
	}
	return "position " + origin + n.moves("moves", game.Moves())
}

func formatGo(r search.Request, mover board.Color, n notation) string {
	milliseconds := func(d time.Duration) int64 { return max(1, d.Milliseconds()) }
	var bounds []byte
	clock, clocked := r.Clock, r.Clock.Left[mover] > 0
	if clocked {
		bounds = fmt.Appendf(bounds, " wtime %d btime %d winc %d binc %d",
			milliseconds(clock.Left[board.White]), milliseconds(clock.Left[board.Black]),
			clock.Increment[board.White].Milliseconds(), clock.Increment[board.Black].Milliseconds())
		if clock.MovesToGo > 0 {
			bounds = fmt.Appendf(bounds, " movestogo %d", clock.MovesToGo)
		}
	}
	if r.Depth > 0 {
		bounds = fmt.Appendf(bounds, " depth %d", r.Depth)
	}
	if r.Nodes > 0 {
		bounds = fmt.Appendf(bounds, " nodes %d", r.Nodes)
		if r.Time == 0 && !clocked {
			r.Time = nodeTime(r.Nodes)
		}
	}
	if r.Time > 0 {
		bounds = fmt.Appendf(bounds, " movetime %d", milliseconds(r.Time))
	}
	if len(bounds) == 0 {
		bounds = []byte(" infinite")
	}
	// Many engines take all that follows "searchmoves" for moves.
	return "go" + string(bounds) + n.moves("searchmoves", r.Moves)
}
