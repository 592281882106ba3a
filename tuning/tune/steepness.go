package tune

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/farsight/farsight/tuning/dataset"
)

// findK reads the data once for K alone, since a method's labels already depend on it.
func (j *Job) findK(ctx context.Context) (err error) {
	pipe, err := j.takePipe()
	if err != nil {
		return err
	} else if pipe != nil {
		defer pipe.Close()
	}
	first := *j
	first.Method, first.Notef = dataset.Texel, func(string, ...any) {}
	if slices.Contains(j.Files, "-") {
		var copied bytes.Buffer
		first.Stdin, j.Stdin = io.TeeReader(j.Stdin, &copied), &copied
	}
	l := &loader{Job: &first, report: &Report{job: &first}}
	if err = l.load(ctx); err == nil {
		j.Options.K, err = l.bestK(ctx)
	}
	j.FitK = false
	return err
}

// takePipe makes a pipe among the files the job's standard input, which is kept for a second reading.
func (j *Job) takePipe() (pipe *os.File, err error) {
	for i, path := range j.Files {
		if info, err := os.Stat(path); path == "-" || err != nil || info.Mode()&os.ModeNamedPipe == 0 {
			continue
		}
		if slices.Contains(j.Files, "-") {
			pipe.Close()
			return nil, UsageError{fmt.Errorf("with --method %s, --k fit reads the data twice, which only one pipe allows; save %s as a file", j.Method, path)}
		}
		if pipe, err = os.Open(path); err != nil {
			return nil, err
		}
		j.Files = slices.Clone(j.Files)
		j.Files[i], j.Stdin = "-", pipe
	}
	return pipe, nil
}

func (l *loader) bestK(ctx context.Context) (float64, error) {
	if l.rows != nil {
		return l.rows.BestK(ctx)
	}
	return l.set.BestK(ctx)
}
