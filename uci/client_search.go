package uci

import (
	"context"
	"errors"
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
	// silenceGrowth is how many times longer than the search so far an engine
	// may go without news, since each iteration outlasts all before it.
	silenceGrowth = 4
	// depthGrowth is the same for an engine that reports nodes, but no new depth.
	depthGrowth = 30
	// An engine is told to stop at nodeOverrun times its nodes, and at more than
	// depthOverrun plies past its depth: engines differ by a ply or two in how they count.
	nodeOverrun, depthOverrun = 2, 2
	// cancelGrace is the most that "stop" may take once the context has ended.
	cancelGrace = 2 * time.Second
)

// Search asks the engine for a move. Its score is that of the move's own line: the last
// exact one, a bound only if that is newer news, and else [eval.NoScore].
// SoftNodes counts as Nodes. An engine that overruns its limit is told to stop, and one
// that the limit leaves without a move is asked for its first iteration.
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
	if err := c.Keeps(ctx, request.Limit); errors.Is(err, ErrIgnoresLimit) {
		return search.Result{}, err
	}
	if err := c.adapt(new(game.Start())); err != nil {
		return search.Result{}, err
	}
	request.Limit = hardened(request.Limit)
	s, err := c.searchOnce(ctx, game, request)
	if err == nil && len(request.Moves) > 0 && !slices.Contains(request.Moves, s.found.Move) {
		return c.searchEach(ctx, game, request)
	}
	return s.found, err
}

// hardened turns SoftNodes, which UCI lacks, into Nodes.
func hardened(limit search.Limit) search.Limit {
	if soft := limit.SoftNodes; soft > 0 && (limit.Nodes == 0 || soft < limit.Nodes) {
		limit.Nodes = soft
	}
	limit.SoftNodes = 0
	return limit
}

func (c *Client) searchOnce(ctx context.Context, game *board.Game, request search.Request) (*remoteSearch, error) {
	s := &remoteSearch{client: c, position: game.Position(), request: request}
	if err := s.begin(game); err != nil {
		return s, c.fail(err)
	}
	text, err := s.listen(ctx)
	if err != nil {
		return s, c.fail(err)
	}
	move, err := s.position.ParseMove(text)
	if err == nil {
		s.conclude(move)
		return s, nil
	}
	if wasCutShort := request.Nodes > 0 || request.Time > 0 || s.stopped; wasCutShort && meansNoMove(text) && !s.lines.hasMove() {
		request.Limit = search.Limit{Depth: 1}
		if s.request.Limit != request.Limit {
			again, err := c.searchOnce(context.WithoutCancel(ctx), game, request)
			again.stopped = s.stopped
			again.found.Nodes += s.nodes
			again.found.Time = time.Since(s.began)
			again.askedTwice = true
			return again, err
		}
	}
	return s, c.fail(fmt.Errorf("%w, %.20q, in %s", ErrIllegalMove, text, s.position.FEN()))
}

// meansNoMove reports whether a text is one of the ways in which engines print a move of zero.
func meansNoMove(text string) bool {
	return slices.Contains([]string{"", "(none)", "none", "0000", "null", "a1a1", "a8a8", "h1h1"}, strings.ToLower(text))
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

	nodes     int64
	deepest   int           // the highest depth mentioned, finished or not
	deepestAt time.Duration // when it was first mentioned
	lines     scoredLines

	found      search.Result
	score      rawScore // of found, as it was printed
	askedTwice bool     // the limit left the engine without a move
}

func (s *remoteSearch) begin(game *board.Game) error {
	c := s.client
	if lines := min(max(s.request.Lines, 1), len(s.position.Moves())); lines != c.lines {
		if err := c.set(Option{"MultiPV", strconv.Itoa(lines)}); err != nil {
			return err
		}
		c.lines = lines
	}
	// One write wakes the engine once. What it prints before "readyok" is not of this search.
	if err := c.send(formatPosition(game, c.chess960), "isready", formatGo(s.request, s.position.Turn(), c.chess960)); err != nil {
		return err
	}
	// No context here: even a cancelled search owes its caller a move.
	err := c.await(context.Background(), "isready", "readyok")
	s.began = time.Now()
	return err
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
				return "", fmt.Errorf("%w: stalled with no move in %v, though told to stop %v ago",
					ErrSilent, time.Since(s.began).Round(time.Millisecond), s.grace)
			}
			err = s.stop(s.client.timeout)
		case line, open := <-s.client.process.lines:
			command, rest := firstWord(line)
			switch {
			case !open:
				return "", fmt.Errorf("%w during a search", ErrDied)
			case command == "bestmove":
				move, _ := firstWord(rest)
				return move, nil
			case command == "info":
				err = s.hear(parseInfo(rest))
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
	case s.client.lenient && (r.Time > 0 || left > 0):
		return forever
	case r.Time > 0 && s.client.needsStop:
		return r.Time - elapsed
	case r.Time > 0:
		return r.Time + min(s.client.timeout, r.Time) - elapsed
	case left > 0:
		return left - elapsed
	case r.Nodes > 0:
		return s.client.timeout + silenceGrowth*elapsed
	case r.Depth > 0:
		return min(s.client.timeout+silenceGrowth*elapsed, s.depthPatience()-elapsed)
	}
	return forever
}

// depthPatience returns how long after its start a search must reach another depth.
func (s *remoteSearch) depthPatience() time.Duration {
	const timeouts = 3
	return timeouts*s.client.timeout + depthGrowth*s.deepestAt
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
	advanced := in.nodes > s.nodes || in.depth > s.deepest
	s.nodes = max(s.nodes, in.nodes)
	if in.depth > s.deepest {
		s.reportIteration()
		s.deepest, s.deepestAt = in.depth, time.Since(s.began)
	}
	if in.score.given {
		s.record(in)
	}
	r := &s.request
	if r.Nodes > 0 && s.nodes/nodeOverrun >= r.Nodes && s.deepest != 1 || r.Depth > 0 && s.deepest > r.Depth+depthOverrun+1 {
		return s.stop(s.client.timeout)
	}
	if advanced && !s.stopped {
		s.watchdog.Reset(s.patience())
	}
	return nil
}
