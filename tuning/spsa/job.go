// This file is the work of the spsa command: its files and its report.

package spsa

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/sys/textfile"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/dataset"
)

// Job is a run, with the files that get its result. Their paths may be empty.
type Job struct {
	Config
	Out, WeightsOut string

	path string             // of the parameters' file
	file []player.Parameter // all its lines, though only some may be tuned
}

// Choose sets the parameters to tune: those of a file, or else the player's own, and
// of them only those that match the patterns, if there are any.
func (j *Job) Choose(ctx context.Context, path string, patterns []string) (err error) {
	if j.path = path; path == "" {
		j.Parameters, err = Draft(ctx, j.Player, patterns...)
		return err
	}
	all, err := player.ReadParameters(path)
	if j.Parameters, j.file = all, all; err != nil || len(patterns) == 0 {
		return err
	}
	if j.Parameters, err = Only(all, patterns...); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	j.Player, err = j.Player.With(all...) // the others keep the file's values
	return err
}

// Lines is parameters as a file holds them.
type Lines []player.Parameter

// Write writes a line for each.
func (l Lines) Write(w io.Writer) error {
	for _, p := range l {
		if _, err := fmt.Fprintln(w, p); err != nil {
			return err
		}
	}
	return nil
}

// Values gives each parameter's value by its name.
func (l Lines) Values() map[string]float64 {
	values := map[string]float64{}
	for _, p := range l {
		values[p.Name] = p.Value
	}
	return values
}

// Run tunes, and writes the files. An interrupted run gives a report beside its error, and
// leaves the files alone: a run is known by its starting values, which may be in one of them.
func (j *Job) Run(ctx context.Context, meter *run.Reporter) (*Report, error) {
	for _, path := range []string{j.Out, j.WeightsOut} {
		if path == "" {
			continue
		} else if err := atomicfile.Check(path); err != nil {
			return nil, err
		}
	}
	r := &Report{}
	for _, doubt := range j.doubts() {
		meter.Warnf("%s", doubt)
	}
	j.Progress = func(share float64, status string) { meter.Progress(share, "%s", status) }
	j.Log = func(line string) { meter.Notef("%s", line) }
	j.Save = func(result *Result) error { return j.write(result, r) }
	result, err := Run(ctx, j.Config)
	if result == nil {
		return nil, err
	}
	if r.Result, r.Values = result, Lines(result.Parameters).Values(); result.Proof != nil {
		if warning := dataset.BookWarning(j.Book, result.Proof.Games); warning != "" {
			meter.Warnf("%s", warning)
		}
	}
	if r.interrupted = errors.Is(err, context.Canceled); r.interrupted {
		err = errors.New("interrupted; every finished step is saved, and the same command resumes")
	}
	return r, err
}

func (j *Job) write(result *Result, r *Report) error {
	if j.Out != "" {
		if err := j.writeLines(j.lines(result)); err != nil {
			return err
		}
		r.Out = j.Out
	}
	if j.WeightsOut != "" {
		if err := atomicfile.Write(j.WeightsOut, result.Player.Weights.Write); err != nil {
			return err
		}
		r.WeightsOut = j.WeightsOut
	}
	return nil
}

// writeLines writes the parameters. In the file that they came from, its comments and empty lines stay in place.
func (j *Job) writeLines(lines Lines) error {
	in, _ := os.Stat(j.path)
	if out, _ := os.Stat(j.Out); !os.SameFile(in, out) {
		return atomicfile.Write(j.Out, lines.Write)
	}
	file, err := textfile.Open(j.path, nil)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	old := textfile.NewScanner(file)
	for old.Scan() {
		if line := strings.TrimSpace(old.Text()); line == "" || strings.HasPrefix(line, "#") {
			fmt.Fprintln(&text, line)
		} else if len(lines) > 0 && lines[0].Place == fmt.Sprintf("%s:%d", j.path, old.Line()) {
			fmt.Fprintln(&text, lines[0])
			lines = lines[1:]
		}
	}
	if err := errors.Join(old.Err(), file.Close(), lines.Write(&text)); err != nil {
		return fmt.Errorf("%s: %w", j.path, err)
	}
	return atomicfile.WriteBytes(j.Out, text.Bytes())
}

// lines returns the tuned parameters, among any others that their file had.
func (j *Job) lines(result *Result) Lines {
	lines := Lines(slices.Clone(j.file))
	for _, p := range result.Parameters {
		isIt := func(line player.Parameter) bool {
			return strings.EqualFold(strings.Join(strings.Fields(line.Name), " "), p.Name)
		}
		if at := slices.IndexFunc(lines, isIt); at >= 0 {
			p.Place = lines[at].Place
			lines[at] = p
		} else {
			lines = append(lines, p)
		}
	}
	return lines
}

// doubts says what would make a run worthless, which is known before it begins.
func (j *Job) doubts() []string {
	doubts, limit, isClocked := []string{}, j.Player.Limit, j.Player.TimeControl.Base > 0
	if limit.Depth > 0 && limit.Nodes == 0 && limit.SoftNodes == 0 && limit.Time == 0 && !isClocked {
		doubts = append(doubts, "at a fixed depth, whatever makes the engine think longer wins; tune margins and reductions under a limit of nodes or time")
	}
	if !isClocked && !j.Player.IsUCI() && slices.ContainsFunc(j.Parameters, func(p player.Parameter) bool { return strings.HasPrefix(strings.ToLower(p.Name), "time_") }) {
		doubts = append(doubts, "the parameters time_* act only on a clock, so without --tc they drift by chance")
	}
	return doubts
}
