package uci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/farsight/farsight/internal/sys/process"
)

// The ways in which an engine fails, for [errors.Is].
var (
	ErrMissing     = errors.New("cannot be started")
	ErrSilent      = errors.New("does not answer")
	ErrDied        = errors.New("died")
	ErrIllegalMove = errors.New("played an illegal move")
)

var errClosed = errors.New("has been closed")

const defaultTimeout = 10 * time.Second

// Config says how to run an engine.
type Config struct {
	// Command is the program and its arguments; no shell reads it. A bare name
	// is looked for on PATH and then in /usr/games.
	Command []string
	// Dir, if set, is the engine's working folder, from which a relative path to it starts.
	Dir string
	// Options are set in this order. One that the engine does not declare, or
	// a value outside its range, is an error.
	Options []Option
	// Timeout is how long an answer that is due may take: 10 seconds if zero.
	Timeout time.Duration
	// OnWrongDepth, if set, is told of a search in which the engine did not keep to
	// the depth that it was asked for. Reported is 0 if it gave none.
	OnWrongDepth func(asked, reported int)
}

// Client is an engine in another process. It serves one goroutine at a time.
// When the engine fails, its process is ended at once and every later search
// returns the same error; start another to go on.
type Client struct {
	program, name string
	timeout       time.Duration
	declared      declarations
	process       *engineProcess
	onWrongDepth  func(asked, reported int)
	lines         int      // the MultiPV that searches have asked for
	chess960      notation // the engine's UCI_Chess960
	always960     notation // it began so, and stays so
	err           error    // set when the process has been ended
}

// Start runs an engine, sets its options and waits until it is ready. The
// context bounds only the start. The caller must call [Client.Close].
func Start(ctx context.Context, config Config) (*Client, error) {
	if len(config.Command) == 0 {
		return nil, fmt.Errorf("engine %w: no command was given", ErrMissing)
	}
	c := &Client{program: config.Command[0], timeout: cmp.Or(config.Timeout, defaultTimeout), lines: 1, onWrongDepth: config.OnWrongDepth}
	var err error
	if c.process, err = startProcess(config.Command, config.Dir); err != nil {
		return nil, fmt.Errorf("engine %s %w: %w", c.program, ErrMissing, err)
	}
	if err := c.greet(ctx, config.Options); err != nil {
		return nil, c.fail(err)
	}
	return c, nil
}

// Name returns the name that the engine gives itself, or else its program's.
func (c *Client) Name() string { return cmp.Or(c.name, c.program) }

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
	return c.err
}

func (c *Client) greet(ctx context.Context, options []Option) error {
	err := c.ask(ctx, "uci", "uciok", func(words []string) {
		if len(words) > 2 && words[0] == "id" && words[1] == "name" {
			c.name = strings.Join(words[2:], " ")
		} else if d, ok := parseDeclaration(words[1:]); ok && words[0] == "option" {
			c.declared = append(c.declared, d)
		}
	})
	if err != nil {
		return err
	}
	return c.setAll(ctx, options)
}

func (c *Client) setAll(ctx context.Context, options []Option) error {
	for _, option := range options {
		if err := c.set(option); err != nil {
			return err
		}
	}
	c.always960 = c.declared.startsIn960(options)
	c.chess960 = c.always960
	return c.synchronise(ctx)
}

func (c *Client) set(option Option) error {
	option, err := c.declared.resolve(option)
	if err != nil {
		return err
	}
	if option.Value == "" {
		return c.send("setoption name " + option.Name)
	}
	return c.send("setoption name " + option.Name + " value " + option.Value)
}

// synchronise waits until the engine has dealt with all that it was sent, and
// drops whatever it printed meanwhile.
func (c *Client) synchronise(ctx context.Context) error {
	return c.ask(ctx, "isready", "readyok", func([]string) {})
}

// ask sends a command and waits for a line that begins with the answer. Other
// lines that are not empty go to hear.
func (c *Client) ask(ctx context.Context, command, answer string, hear func(words []string)) error {
	if err := c.send(command); err != nil {
		return err
	}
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
			switch words := strings.Fields(line); {
			case !open:
				return fmt.Errorf("%w before %q", ErrDied, answer)
			case len(words) == 0:
			case words[0] == answer:
				return nil
			default:
				hear(words)
			}
		}
	}
}

func (c *Client) send(line string) error {
	err := c.process.send(line, c.timeout)
	command, _, _ := strings.Cut(line, " ")
	switch {
	case err == nil:
		return nil
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("%w: it did not read %q within %v", ErrSilent, command, c.timeout)
	}
	return fmt.Errorf("%w before reading %q", ErrDied, command)
}
