package player

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

const (
	uciPrefix    = "uci:"
	hashPrefix   = "weights:"
	customPrefix = "custom:"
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
func Parse(text string) (Player, error) { return ParseStored(context.Background(), text, "") }

// ParseStored is [Parse], and also takes the id of weights in the database at dbPath.
func ParseStored(ctx context.Context, text, dbPath string) (Player, error) {
	p, err := parse(text)
	if err != nil {
		return Player{}, &SyntaxError{text, err}
	}
	if p.IsUCI() {
		return p, nil
	}
	found, err := FindWeights(ctx, p.Source, dbPath)
	if err != nil {
		if strings.Contains(p.Source, ",") && !isFile(p.Source) {
			err = fmt.Errorf("%w (a setting after a comma is written KEY=VALUE)", err)
		}
		return Player{}, err
	}
	return p.WithWeights(found.Weights), nil
}

func parse(text string) (p Player, err error) {
	if len(text) > maxText {
		return p, errors.New("it is longer than 64 KiB")
	}
	if isFile(text) {
		return Player{Source: text}, nil
	}
	if IsRevision(text) {
		return p, errors.New("a revision of git plays only in match, tournament and check, with --engine")
	}
	fields, err := splitFields(text)
	if err != nil {
		return p, err
	}
	switch command, isEngine := strings.CutPrefix(fields[0], uciPrefix); {
	case !isEngine:
		p.Source = unquote(fields[0])
	case isFile(command):
		p.Engine.Command = []string{command}
	default:
		if p.Engine.Command, err = splitWords(command); err != nil {
			return p, err
		}
	}
	if p.Source == "" && !p.IsUCI() {
		return p, errors.New("it must begin with weights or uci:COMMAND")
	}
	err = p.setAll(fields[1:])
	return p, err
}

// ParseID reads what [Player.ID] wrote for Farsight's own search. It opens no file and
// refuses a command, so the text may come from elsewhere. Source gets the hash of
// the weights, which the caller must supply.
func ParseID(id string) (p Player, err error) {
	fields := strings.Split(id, ",")
	var isOurs bool
	if p.Source, isOurs = strings.CutPrefix(fields[0], hashPrefix); !isOurs {
		return Player{}, errors.New("it is none of Farsight's own searches")
	}
	for _, field := range fields[1:] {
		if key, _, _ := strings.Cut(field, "="); strings.Trim(key, " ") == paramsKey {
			return Player{}, errors.New("it names a file")
		}
	}
	err = p.setAll(fields[1:])
	return p, err
}

func (p *Player) setAll(fields []string) error {
	for _, field := range fields {
		key, value, _ := strings.Cut(field, "=")
		key = strings.Trim(key, " ")
		if err := p.Set(key, unquote(value)); err != nil {
			return fmt.Errorf("%.40s: %w", key, err)
		}
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// Set applies one setting, such as "nodes" and "3000". The error gives the cause
// alone, for the caller to put beside the key.
func (p *Player) Set(key, value string) (err error) {
	switch key {
	case "name":
		p.Name = value
	case "depth":
		p.Limit.Depth, err = parseCount(value, search.MaxDepth)
	case "nodes":
		p.Limit.Nodes, err = parseCount[int64](value, maxNodes)
	case "soft-nodes":
		p.Limit.SoftNodes, err = parseCount[int64](value, maxNodes)
	case "movetime":
		p.Limit.Time, err = parseTime(value, "ms")
	case "tc":
		p.TimeControl, err = parseTimeControl(value)
	case "hash":
		p.HashMB, err = parseCount(value, sysmem.MaxTableMB())
	case "threads":
		p.Threads, err = parseCount(value, maxThreads)
	case paramsKey:
		err = p.readParameters(value)
	default:
		if p.IsUCI() {
			return p.setForEngine(key, value)
		}
		return p.setForWeights(key, value)
	}
	return err
}

const commonKeys = "name, depth, nodes, soft-nodes, movetime, tc, hash, threads, params"

func (p *Player) setForEngine(key, value string) (err error) {
	switch name, isOption := strings.CutPrefix(key, optionPrefix); {
	case isOption && name != "":
		p.Engine.Options = append(p.Engine.Options, uci.Option{Name: name, Value: value})
	case key == "dir":
		p.Engine.Dir = value
	case key == "timeout":
		p.Engine.Timeout, err = parseTime(value, "s")
	default:
		err = fmt.Errorf("a UCI engine has no such setting; it takes %s, dir, timeout and option.NAME", commonKeys)
	}
	return err
}

func (p *Player) setForWeights(key, value string) (err error) {
	switch {
	case key == "algo":
		return p.setAlgo(value)
	case key == "seed":
		p.Seed, err = parseCount[int64](value, math.MaxInt64)
		return err
	case key == "off":
		for name := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '+' || r == ',' || r == ' ' }) {
			set, err := search.ParseTechnique(name)
			if err != nil {
				return err
			}
			p.Off |= set
		}
		return nil
	case key == "timeout" || key == "dir" || strings.HasPrefix(key, optionPrefix):
		return errors.New("only a uci:COMMAND player takes it")
	case isParameterKey(key):
		return p.setParameterText(key, value)
	}
	set, err := search.ParseTechnique(key)
	if err != nil {
		return fmt.Errorf("not one of %s, algo, seed or off, and %w", commonKeys, err)
	}
	switch strings.ToLower(value) {
	case "true", "on", "1":
		p.Off &^= set
	case "false", "off", "0":
		p.Off |= set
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
