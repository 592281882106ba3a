package player

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

const (
	uciPrefix    = "uci:"
	optionPrefix = "option."
	maxText      = 1 << 16
	maxNodes     = 1 << 50
	maxThreads   = 1024
)

// SyntaxError is a mistake in the text of a player, as opposed to weights that
// cannot be loaded.
type SyntaxError struct {
	Text string
	Err  error
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("player %.200q: %v", e.Text, e.Err) }

// Parse reads weights or "uci:COMMAND", followed by any number of ",KEY=VALUE",
// and loads the weights. It starts no engine.
func Parse(text string) (Spec, error) {
	s, err := parse(text)
	if err != nil {
		return Spec{}, &SyntaxError{text, err}
	}
	if s.IsUCI() {
		return s, nil
	}
	if s.Weights, err = eval.Load(s.Source); err != nil {
		if strings.Contains(s.Source, ",") && !isFile(s.Source) {
			err = fmt.Errorf("%w (a setting after a comma is written KEY=VALUE)", err)
		}
		return Spec{}, err
	}
	return s, nil
}

func parse(text string) (s Spec, err error) {
	if len(text) > maxText {
		return s, errors.New("it is longer than 64 KiB")
	}
	if isFile(text) {
		return Spec{Source: text}, nil
	}
	fields, err := splitFields(text)
	if err != nil {
		return s, err
	}
	switch command, isEngine := strings.CutPrefix(fields[0], uciPrefix); {
	case !isEngine:
		s.Source = unquote(fields[0])
	case isFile(command):
		s.Engine.Command = []string{command}
	default:
		if s.Engine.Command, err = splitWords(command); err != nil {
			return s, err
		}
	}
	if s.Source == "" && !s.IsUCI() {
		return s, errors.New("it must begin with weights or uci:COMMAND")
	}
	for _, field := range fields[1:] {
		key, value, _ := strings.Cut(field, "=")
		key = strings.Trim(key, " ")
		if err := s.Set(key, unquote(value)); err != nil {
			return s, fmt.Errorf("%s: %w", key, err)
		}
	}
	return s, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// Set applies one setting, such as "nodes" and "3000". The error gives the cause
// alone, for the caller to put beside the key.
func (s *Spec) Set(key, value string) (err error) {
	switch key {
	case "name":
		s.Name = value
	case "depth":
		s.Limit.Depth, err = parseCount(value, search.MaxDepth)
	case "nodes":
		s.Limit.Nodes, err = parseCount[int64](value, maxNodes)
	case "soft-nodes":
		s.Limit.SoftNodes, err = parseCount[int64](value, maxNodes)
	case "movetime":
		s.Limit.Time, err = parseTime(value, "ms")
	case "tc":
		s.TimeControl, err = ParseTimeControl(value)
	case "hash":
		s.HashMB, err = parseCount(value, sysmem.MaxTableMB())
	case "threads":
		s.Threads, err = parseCount(value, maxThreads)
	default:
		if s.IsUCI() {
			return s.setForEngine(key, value)
		}
		return s.setForWeights(key, value)
	}
	return err
}

const commonKeys = "name, depth, nodes, soft-nodes, movetime, tc, hash, threads"

func (s *Spec) setForEngine(key, value string) (err error) {
	switch name, isOption := strings.CutPrefix(key, optionPrefix); {
	case isOption && name != "":
		s.Engine.Options = append(s.Engine.Options, uci.Option{Name: name, Value: value})
	case key == "timeout":
		s.Engine.Timeout, err = parseTime(value, "s")
	default:
		err = fmt.Errorf("a UCI engine has no such setting; it takes %s, timeout and option.NAME", commonKeys)
	}
	return err
}

func (s *Spec) setForWeights(key, value string) (err error) {
	switch {
	case key == "algo":
		return s.setAlgo(value)
	case key == "seed":
		s.Seed, err = parseCount[int64](value, math.MaxInt64)
		return err
	case key == "off":
		for name := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '+' || r == ',' || r == ' ' }) {
			set, err := search.ParseTechnique(name)
			if err != nil {
				return err
			}
			s.Off |= set
		}
		return nil
	case key == "timeout" || strings.HasPrefix(key, optionPrefix):
		return errors.New("only a uci:COMMAND player takes it")
	}
	set, err := search.ParseTechnique(key)
	if err != nil {
		return fmt.Errorf("not one of %s, algo, seed or off, and %w", commonKeys, err)
	}
	switch strings.ToLower(value) {
	case "true", "on", "1":
		s.Off &^= set
	case "false", "off", "0":
		s.Off |= set
	default:
		return fmt.Errorf("got %q, want true or false", value)
	}
	return nil
}

func parseCount[N int | int64](text string, most N) (N, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 1 || n > int64(most) {
		return 0, fmt.Errorf("got %q, want a whole number from 1 to %d", text, most)
	}
	return N(n), nil
}
