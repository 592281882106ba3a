// Package spsajob is the work of the spsa command: its files and its report.
package spsajob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/teach"
	"github.com/farsight/farsight/internal/view/progress"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/spsa"
)

// Job is a run, with the files that get its result. Their paths may be empty.
type Job struct {
	spsa.Config
	Out, WeightsOut string

	file []player.Parameter // all its lines, if only some are tuned
}

// Choose sets the parameters to tune: those of a file, or else the player's own, and
// of them only those that match the patterns, if there are any.
func (j *Job) Choose(ctx context.Context, path string, patterns []string) (err error) {
	if path == "" {
		j.Parameters, err = spsa.Draft(ctx, j.Player, patterns...)
		return err
	}
	all, err := player.ReadParameters(path)
	if j.Parameters = all; err != nil || len(patterns) == 0 {
		return err
	}
	if j.Parameters, err = spsa.Only(all, patterns...); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	j.Player, err = j.Player.With(all...) // the others keep the file's values
	j.file = all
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
func (j *Job) Run(ctx context.Context, meter *progress.Meter) (*Report, error) {
	defer meter.Close()
	for _, path := range []string{j.Out, j.WeightsOut} {
		if path == "" {
			continue
		} else if err := atomicfile.Check(path); err != nil {
			return nil, err
		}
	}
	r := &Report{Warnings: []string{}}
	j.Progress = func(share float64, status string) { meter.Update(share, "%s", status) }
	j.Log = func(line string) { meter.Printf("%s", line) }
	j.Save = func(result *spsa.Result) error { return j.write(result, r) }
	result, err := spsa.Run(ctx, j.Config)
	if result == nil {
		return nil, err
	}
	r.Result, r.Values, r.Warnings = result, Lines(result.Parameters).Values(), append(r.Warnings, j.warnings(result)...)
	if r.interrupted = errors.Is(err, context.Canceled); r.interrupted {
		err = errors.New("interrupted; every finished step is saved, and the same command resumes")
	}
	return r, err
}

func (j *Job) write(result *spsa.Result, r *Report) error {
	if j.Out != "" {
		if err := atomicfile.Write(j.Out, j.lines(result).Write); err != nil {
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

// lines returns the tuned parameters, among any others that their file had.
func (j *Job) lines(result *spsa.Result) Lines {
	lines := Lines(slices.Clone(j.file))
	for _, p := range result.Parameters {
		if at := slices.IndexFunc(lines, func(line player.Parameter) bool { return strings.EqualFold(line.Name, p.Name) }); at >= 0 {
			lines[at] = p
		} else {
			lines = append(lines, p)
		}
	}
	return lines
}

func (j *Job) warnings(result *spsa.Result) (warnings []string) {
	if limit := result.Player.Limit; limit.Depth > 0 && limit.Nodes == 0 && limit.SoftNodes == 0 && limit.Time == 0 && result.Player.TimeControl.Base == 0 {
		warnings = append(warnings, "at a fixed depth, whatever makes the engine think longer wins; tune margins and reductions under a limit of nodes or time")
	}
	if result.Proof != nil {
		if warning := teach.BookWarning(j.Book, result.Proof.Games); warning != "" {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}
