package spsa

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/player"
)

// Lines is parameters as a file holds them.
type Lines []player.Parameter

// Write writes a line for each, in a form that OpenBench takes as it is: with no newline after the last.
func (l Lines) Write(w io.Writer) error {
	texts := make([]string, len(l))
	for i, p := range l {
		texts[i] = p.String()
	}
	_, err := io.WriteString(w, strings.Join(texts, "\n"))
	return err
}

// Values gives each parameter's value by its name.
func (l Lines) Values() map[string]float64 {
	values := map[string]float64{}
	for _, p := range l {
		values[p.Name] = p.Value
	}
	return values
}

// WriteDraft writes the lines to a file. It replaces none, since that may hold tuned values.
func (l Lines) WriteDraft(path string) error {
	var text bytes.Buffer
	_ = l.Write(&text) // a buffer takes anything
	return atomicfile.WriteDraft(path, text.Bytes())
}

// write gives a result its files.
func (r *tuningRun) write(result *Result) error {
	if r.Out != "" {
		if err := r.writeParameters(result.Parameters); err != nil {
			return err
		}
		result.Out = r.Out
	}
	if r.WeightsOut != "" {
		if err := atomicfile.Write(r.WeightsOut, result.Player.Weights.Write); err != nil {
			return err
		}
		result.WeightsOut = r.WeightsOut
	}
	return nil
}

// writeParameters writes the tuned parameters, among any others that were given. In the
// file that they came from, only their values change.
func (c *Config) writeParameters(tuned []player.Parameter) error {
	if c.ParametersFile != "" && atomicfile.Same(c.ParametersFile, c.Out) {
		text, err := player.RewriteParameters(c.Out, tuned)
		if err != nil {
			return err
		}
		return atomicfile.WriteBytes(c.Out, text)
	}
	byName := map[string]player.Parameter{}
	for _, p := range tuned {
		byName[p.Key()] = p
	}
	lines := Lines(slices.Clone(c.given))
	for i, line := range lines {
		if p, isTuned := byName[line.Key()]; isTuned {
			lines[i] = p
		}
	}
	return atomicfile.Write(c.Out, lines.Write)
}
