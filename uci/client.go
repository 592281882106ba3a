package uci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/farsight/farsight/internal/sys/process"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/search"
)

// The ways in which an engine fails, for [errors.Is].
var (
	ErrMissing     = errors.New("cannot be started")
	ErrSilent      = errors.New("does not answer")
	ErrDied        = errors.New("died")
	ErrIllegalMove = errors.New("played an illegal move")
)

var errClosed = errors.New("has been closed")

const (
	defaultTimeout = 10 * time.Second
	threadsOption  = "Threads"
	maxOptions     = 1 << 20
)

// Config says how to run an engine.
type Config struct {
	// Command is the program and its arguments; no shell reads it. A bare name
	// is looked for on PATH and then in /usr/games.
	Command []string
	// Dir, if set, is the engine's working folder, from which a relative path to it starts.
	Dir string
	// Options are set in this order. One that the engine does not declare, or
	// a value outside its range, is an error. Threads is 1 unless it is among them.
	Options []Option
	// Timeout is how long an answer that is due may take: 10 seconds if zero.
	Timeout time.Duration
	// Examination, if set, makes the client correct the engine's scores, drop those that
	// cannot be corrected, and refuse a limit that the engine ignores.
	Examination *Examination
	// Log, if set, gets the traffic.
	Log *Log
}

// hashMB returns the size of the table that the options ask for, or 0.
func (config Config) hashMB() (megabytes int) {
	for _, option := range config.Options {
		if strings.EqualFold(option.Name, "Hash") {
			megabytes, _ = strconv.Atoi(option.Value)
		}
	}
	return megabytes
}

// Client is an engine in another process. It serves one goroutine at a time.
// When the engine fails, its process is ended at once and every later search
// returns the same error; start another to go on.
type Client struct {
	program, name string
	timeout       time.Duration
	declared      declarations
	process       *engineProcess
	examination   *Examination
	scores        Scores
	lenient       bool         // an engine past its time is left to stop by itself
	needsStop     bool         // the engine keeps to a movetime only if it is told to stop
	kept          search.Limit // the last that the examination accepted
	lines         int          // the MultiPV that searches have asked for
	chess960      notation     // the engine's UCI_Chess960
	always960     notation     // it began so, and stays so
	err           error        // set when the process has been ended
}

// Start runs an engine, sets its options and waits until it is ready. The
// context bounds only the start. The caller must call [Client.Close].
func Start(ctx context.Context, config Config) (*Client, error) {
	if len(config.Command) == 0 {
		return nil, fmt.Errorf("engine %w: no command was given", ErrMissing)
	}
	c := &Client{
		program: config.Command[0], timeout: cmp.Or(config.Timeout, defaultTimeout),
		lines: 1, examination: config.Examination, scores: trustedScores,
	}
	freeHash, err := sysmem.Reserve("the hash table of "+c.program, config.hashMB())
	if err != nil {
		return nil, fmt.Errorf("%w; each thread runs engines of its own, so take a smaller hash or fewer threads", err)
	}
	if c.process, err = startProcess(config.Command, config.Dir, config.Log.forProcess()); err != nil {
		freeHash()
		return nil, fmt.Errorf("engine %s %w: %w", c.program, ErrMissing, err)
	}
	c.process.ended = freeHash
	if err := c.greet(ctx, config.Options); err != nil {
		return nil, c.fail(err)
	}
	if c.examination != nil {
		if c.scores, err = c.examination.Scores(ctx); err != nil {
			c.Close()
			return nil, err
		}
	}
	return c, nil
}

// Name returns the name that the engine gives itself, or else its program's.
func (c *Client) Name() string { return cmp.Or(c.name, c.program) }

// Keeps is [Examination.Keeps] of the client's examination. Without one, it accepts any limit.
func (c *Client) Keeps(ctx context.Context, limit search.Limit) error {
	limit.Clock = search.Clock{}
	if c.examination == nil || limit == c.kept {
		return nil
	}
	err := c.examination.Keeps(ctx, limit)
	if err == nil && limit.Time > 0 {
		c.needsStop, err = examine(ctx, c.examination, (*sitting).needsStop)
	}
	if err == nil {
		c.kept = limit
	}
	return err
}

// Reset tells the engine that a new game begins. If the engine fails at that,
// the next search returns the error.
func (c *Client) Reset() {
	if c.err != nil {
		return
	}
	err := c.send("ucinewgame")
	if err == nil {
		err = c.synchronise(context.Background())
	}
	if err != nil {
		c.fail(err)
	}
}

// Close asks the engine to quit, and kills it if it does not. It always
// succeeds, and may be called again.
func (c *Client) Close() error {
	if c.err == nil {
		c.process.send("quit", exitGrace) // one that cannot hear it is killed
		c.process.end(exitGrace)
		c.err = fmt.Errorf("engine %s %w", c.program, errClosed)
	}
	return nil
}

// fail ends the process and makes the error final.
func (c *Client) fail(err error) error {
	if errors.Is(err, ErrDied) {
		c.process.end(exitGrace)
		err = fmt.Errorf("%w (%s)", err, c.process.lastWords())
	} else {
		c.process.end(0)
	}
	c.err = fmt.Errorf("engine %s: %w", c.program, err)
	c.process.log.write("!", err.Error())
	return c.err
}

func (c *Client) greet(ctx context.Context, options []Option) error {
	if err := c.ask(ctx, "uci", "uciok"); err != nil {
		return err
	}
	// Some engines say "uciok" as they start, before they list their options.
	unknown := func(o Option) bool { return c.declared.find(o.Name) < 0 }
	if len(c.declared) == 0 || slices.ContainsFunc(options, unknown) {
		if err := c.synchronise(ctx); err != nil {
			return err
		}
	}
	// An engine that takes every core by default would starve its opponent.
	setsThreads := func(o Option) bool { return strings.EqualFold(o.Name, threadsOption) }
	if i := c.declared.find(threadsOption); i >= 0 && !slices.ContainsFunc(options, setsThreads) {
		if d := c.declared[i]; d.kind == "spin" && d.fallback != "1" && d.checkRange("1") == nil {
			options = append([]Option{{threadsOption, "1"}}, options...)
		}
	}
	return c.setAll(ctx, options)
}

// hearGreeting takes the engine's name or one of its options from a line.
func (c *Client) hearGreeting(words []string) {
	if len(words) > 2 && words[0] == "id" && words[1] == "name" {
		c.name = strings.Join(words[2:], " ")
	} else if d, ok := parseDeclaration(words[1:]); ok && words[0] == "option" && len(c.declared) < maxOptions {
		c.declared = append(c.declared, d)
	}
}

// setAll reads while it writes, since an engine that echoes thousands of options
// would otherwise fill its pipe and cease to read.
func (c *Client) setAll(ctx context.Context, options []Option) error {
	var lines []string
	for _, option := range options {
		option, err := c.declared.resolve(option)
		if err != nil {
			return err
		}
		lines = append(lines, option.command())
	}
	c.always960 = c.declared.startsIn960(options)
	c.chess960 = c.always960
	sent := make(chan error, 1)
	go func() { sent <- c.send(append(lines, "isready")...) }()
	if err := c.await(ctx, "isready", "readyok"); err != nil {
		return err // the caller ends the process, and with it the writing
	}
	return <-sent
}

func (c *Client) set(option Option) error {
	option, err := c.declared.resolve(option)
	if err != nil {
		return err
	}
	return c.send(option.command())
}

// synchronise waits until the engine has dealt with all that it was sent, and
// drops whatever it printed meanwhile.
func (c *Client) synchronise(ctx context.Context) error {
	return c.ask(ctx, "isready", "readyok")
}

// ask sends a command and waits for its answer.
func (c *Client) ask(ctx context.Context, command, answer string) error {
	if err := c.send(command); err != nil {
		return err
	}
	return c.await(ctx, command, answer)
}

// await waits for a line that begins with the answer to a command.
func (c *Client) await(ctx context.Context, command, answer string) error {
	awake, deadline := process.Now(), time.NewTimer(c.timeout)
	defer deadline.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-deadline.C:
			if awake.Excuses() {
				awake = process.Now()
				deadline.Reset(c.timeout)
				continue
			}
			return fmt.Errorf("%w: no %q within %v of %q", ErrSilent, answer, c.timeout, command)
		case line, open := <-c.process.lines:
			words := strings.Fields(line)
			switch {
			case !open:
				return fmt.Errorf("%w before %q", ErrDied, answer)
			case len(words) == 0:
			case words[0] == answer:
				return nil
			default:
				c.hearGreeting(words)
			}
		}
	}
}

func (c *Client) send(lines ...string) error {
	err := c.process.send(strings.Join(lines, "\n"), c.timeout)
	command, _, _ := strings.Cut(lines[0], " ")
	switch {
	case err == nil:
		return nil
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("%w: it did not read %q within %v", ErrSilent, command, c.timeout)
	}
	return fmt.Errorf("%w before reading %q", ErrDied, command)
}
