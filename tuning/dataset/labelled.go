package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/tuning"
)

// A sifted batch is some lines of a labelled file.
type sifted struct {
	examples []positions.Example
	isNoisy  []bool
}

// labelled reads a file of labelled positions.
func (s *Source) labelled(ctx context.Context, l *Loader, text io.Reader, name string) error {
	reader, err := positions.NewReader(text, name, positions.Options{View: s.View, Skip: func(e *positions.LineError) { l.Skip(ctx, e) }})
	if errors.Is(err, positions.ErrUnknownView) {
		return fmt.Errorf("%w; say which with --pov white or --pov mover", err)
	} else if err != nil {
		return err
	}
	defer reader.Close()
	run.ReporterOf(ctx).Notef("%s: %s", name, reader.Describe())

	const mostSpare = 16
	spare := make(chan sifted, mostSpare) // batches to fill again
	sift := func(_ int, examples []positions.Example) (b sifted) {
		select {
		case b = <-spare:
		default:
		}
		b.examples, b.isNoisy = append(b.examples[:0], examples...), b.isNoisy[:0]
		for i := range examples {
			b.isNoisy = append(b.isNoisy, !s.Unfiltered && !isQuiet(&examples[i]))
		}
		return b
	}
	count := 0
	err = positions.Batches(ctx, reader, l.Threads, sift, func(b sifted) error {
		for i := range b.examples {
			e, group := &b.examples[i], l.groups+tuning.BlockGroup(count)
			count++
			if b.isNoisy[i] {
				l.Filtered++
			} else if err := l.add(&e.Position, l.labelOf(e, group)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		select {
		case spare <- b:
		default:
		}
		return nil
	})
	l.groups += tuning.BlockGroup(count) + 1
	return err
}

func (l *Loader) labelOf(e *positions.Example, group int64) tuning.Label {
	label := tuning.Label{Result: e.Result, Score: float64(e.Score), HasScore: e.Score != eval.NoScore, Group: group}
	if e.Result == positions.NoResult {
		label.Result = math.NaN()
	} else if l.ResultsFirst {
		label.HasScore = false
	}
	return label
}
