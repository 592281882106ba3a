package tune

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/tuning/dataset"
)

// load reads the data. A method's labels depend on K, so to fit K for them it reads the data twice.
func (c *Config) load(ctx context.Context) (*loader, error) {
	mayRescore := c.Method.Rescores() || c.Method == "" && c.mayBeTrained()
	if c.FitK && mayRescore {
		if err := c.findK(ctx); err != nil {
			return nil, err
		}
	}
	l := newLoader(c)
	return l, l.load(ctx)
}

// findK reads the data once for K alone.
func (c *Config) findK(ctx context.Context) (err error) {
	pipe, err := c.takePipe()
	if err != nil {
		return err
	} else if pipe != nil {
		defer pipe.Close()
	}
	first := *c
	first.Method = dataset.Texel
	ctx = run.WithReporter(ctx, run.NewReporter(io.Discard)) // the second reading says it all
	if slices.Contains(c.Files, "-") {
		var copied bytes.Buffer
		first.Stdin, c.Stdin = io.TeeReader(c.Stdin, &copied), &copied
	}
	l := newLoader(&first)
	if err = l.load(ctx); err == nil {
		c.K, err = l.bestK(ctx)
	}
	c.FitK = false
	return err
}

// takePipe makes a pipe among the files standard input, which is kept for a second reading.
func (c *Config) takePipe() (pipe *os.File, err error) {
	for i, path := range c.Files {
		if info, err := os.Stat(path); path == "-" || err != nil || info.Mode()&os.ModeNamedPipe == 0 {
			continue
		}
		if slices.Contains(c.Files, "-") {
			pipe.Close()
			return nil, UsageError{fmt.Errorf("--k fit reads the data twice, which only one pipe allows; save %s as a file, or give --method texel", path)}
		}
		if pipe, err = os.Open(path); err != nil {
			return nil, err
		}
		c.Files = slices.Clone(c.Files)
		c.Files[i], c.Stdin = "-", pipe
	}
	return pipe, nil
}

func (l *loader) bestK(ctx context.Context) (float64, error) {
	if l.rows != nil {
		return l.rows.BestK(ctx)
	}
	return l.set.BestK(ctx)
}
