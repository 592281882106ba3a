package tune

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/farsight/farsight/tuning"
)

func (l *loader) loadTrace(ctx context.Context, text io.Reader, name string) error {
	if l.set != nil {
		return errMixed
	}
	if l.Unique || l.View != "" {
		return UsageError{errors.New("--unique and --pov need positions, and a trace has only counts")}
	}
	reader, err := tuning.NewTraceReader(text, name)
	if err != nil {
		return err
	}
	defer reader.Close()
	header := reader.Model()
	if l.header == nil {
		if err := l.prepareModel(header); err != nil {
			return err
		}
	} else if header.Phase != l.header.Phase || !slices.EqualFunc(header.Terms, l.header.Terms, sameTerm) {
		return fmt.Errorf("%s: its terms or its phase differ from those of the first trace", name)
	}
	l.Notef("%s: a trace of %d terms", name, len(header.Terms))

	// Each file numbers its games for itself.
	const groupsPerFile = 1 << 40
	defer func() { l.traces++ }()
	return reader.Each(func(row tuning.Row) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if row.Group += l.traces * groupsPerFile; row.HasScore {
			l.examples.Scored++
		}
		err := l.rows.Add(row)
		l.examples.Positions = l.rows.Len()
		return err
	}, func(err error) error {
		if ctx.Err() == nil {
			l.Skip(&l.examples, fmt.Errorf("%w; line skipped", err))
		}
		return ctx.Err()
	})
}

func sameTerm(a, b tuning.Term) bool {
	return a.Name == b.Name && a.Tapered == b.Tapered && slices.Equal(a.Shape, b.Shape)
}

// prepareModel makes the set for a trace's terms. Terms that a model in From
// lacks keep the header's values, so that an author can add one and go on.
func (l *loader) prepareModel(header *tuning.Model) (err error) {
	start := *header
	start.Terms = slices.Clone(header.Terms)
	switch l.From {
	case "":
	case "zero":
		for i := range start.Terms {
			start.Terms[i].MG, start.Terms[i].EG = nil, nil
		}
	case defaultWeights, "material":
		return UsageError{fmt.Errorf("%q has Farsight's terms; a trace starts from its own values, zero or an earlier fit", l.From)}
	default:
		earlier, err := tuning.LoadModel(l.From)
		if err != nil {
			return err
		}
		start.K = earlier.K
		for _, term := range earlier.Terms {
			switch i := slices.IndexFunc(start.Terms, func(t tuning.Term) bool { return t.Name == term.Name }); {
			case i < 0:
				l.Notef("%s: the trace has no term %q; left out", l.From, term.Name)
			case !sameTerm(term, start.Terms[i]):
				return fmt.Errorf("%s: term %q has another shape in the trace, or is tapered in only one of them", l.From, term.Name)
			default:
				start.Terms[i] = term
			}
		}
	}
	l.header = header
	if l.rows, err = tuning.NewModelSet(&start, l.Selection, l.Threads); err != nil {
		return UsageError{err}
	}
	return nil
}
