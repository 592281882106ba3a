package uci

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// Serve runs Farsight as an engine until "quit", the end of the input or the end
// of the context. At the end of the input, searches that have a limit finish
// first. Bad commands get an "info string"; only a failure to read or write is an
// error. The options, if any, are set before the first command, and are
// announced as the defaults. Each of [search.ParameterTable] is an option too, but is
// announced only if the option "Tunable" is "true" here.
//
// A read of in that is under way when Serve returns is left to finish by itself.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options ...Option) error {
	return ServeWeights(ctx, in, out, defaultWeights, eval.Default(), options...)
}

// ServeWeights is [Serve] with weights that the caller has loaded. The option Weights
// has their name as its default, and gives them again when it is set to that.
func ServeWeights(ctx context.Context, in io.Reader, out io.Writer, name string, weights *eval.Weights, options ...Option) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{out: &output{w: out, failed: cancel}, settings: defaultSettings(), game: board.NewGame(board.Start())}
	s.settings.firstName, s.settings.firstWeights = name, weights
	s.settings.weights, s.settings.engine.Weights = name, weights
	for _, option := range options {
		if err := s.settings.set(option); err != nil {
			return err
		}
	}
	s.announced = s.settings.announced()

	err := s.serve(ctx, readLines(ctx, in))
	for _, j := range s.jobs {
		if j.waits {
			j.stop()
		}
		<-j.done
	}
	return errors.Join(err, s.out.err)
}

// server is the state of a session. Only the goroutine that reads commands uses
// it, apart from the engine, which belongs to the oldest job while there is one.
type server struct {
	out       *output
	settings  settings
	announced declarations
	game      *board.Game // nil after a bad "position"
	jobs      []*job      // searches that were asked for and may not have ended
	engine    engineCache
}

// input is a line, or the reason why there is none.
type input struct {
	line string
	err  error
}

func readLines(ctx context.Context, in io.Reader) <-chan input {
	lines := make(chan input)
	go func() {
		reader := bufio.NewReader(in)
		for {
			line, err := readLine(reader)
			select {
			case lines <- input{line, err}:
			case <-ctx.Done():
				return
			}
			if err != nil && err != errLongLine || line == "quit" {
				return
			}
		}
	}()
	return lines
}

func (s *server) serve(ctx context.Context, lines <-chan input) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case in := <-lines:
			switch in.err {
			case nil:
				if quit := s.execute(ctx, in.line); quit {
					return nil
				}
			case errLongLine:
				s.out.complain(in.err)
			case io.EOF:
				return nil
			default:
				return fmt.Errorf("reading commands: %w", in.err)
			}
		}
	}
}

// execute runs one line. As the protocol asks, unknown words before a command
// are skipped.
func (s *server) execute(ctx context.Context, line string) (quit bool) {
	s.jobs = slices.DeleteFunc(s.jobs, (*job).ended)
	line = strings.TrimPrefix(line, "\uFEFF") // PowerShell begins a pipe with one
	for command, rest := firstWord(line); command != ""; command, rest = firstWord(rest) {
		if s.dispatch(ctx, command, rest) {
			return command == "quit"
		}
	}
	if line != "" {
		s.out.complain(fmt.Errorf("unknown command %.40q", line))
	}
	return false
}

func (s *server) dispatch(ctx context.Context, command, rest string) (known bool) {
	var err error
	switch command {
	case "uci":
		s.introduce()
	case "isready":
		if len(s.jobs) == 0 || s.jobs[len(s.jobs)-1].searched.Load() { // slow work belongs here, off the clock
			s.engine.prepare(s.settings)
		}
		s.out.println("readyok")
	case "setoption":
		err = s.settings.setFromCommand(rest)
	case "ucinewgame":
		s.settings.resets++
	case "position":
		s.game, err = parseGame(strings.Fields(rest), s.parseStart)
	case "go":
		s.startJob(ctx, strings.Fields(rest))
	case "ponderhit":
		for _, j := range s.jobs {
			j.ponderHit()
		}
	case "stop", "quit":
		for _, j := range s.jobs {
			j.stop()
		}
	case "debug", "register":
	default:
		return false
	}
	s.out.complain(err)
	return true
}

func (s *server) introduce() {
	s.out.println("id name Farsight")
	s.out.println("id author the Farsight authors")
	for _, d := range s.announced {
		s.out.println(d.String())
	}
	s.out.println("uciok")
}

// output writes whole lines for several goroutines.
type output struct {
	mu     sync.Mutex
	w      io.Writer
	err    error
	failed func()
}

func (o *output) println(line string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.err == nil {
		if _, o.err = io.WriteString(o.w, line+"\n"); o.err != nil {
			o.failed()
		}
	}
}

// complain shows an error, if there is one, on a single line.
func (o *output) complain(err error) {
	if err != nil {
		o.println("info string error: " + strings.Join(strings.Fields(err.Error()), " "))
	}
}
