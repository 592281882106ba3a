package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

// loader fills one kind of set or the other, as the first file decides.
type loader struct {
	*Config
	examples     dataset.Loader
	report       *Report
	set          *tuning.Set
	rows         *tuning.ModelSet
	header       *tuning.Model // of the first trace
	triesHorizon bool          // as the method, if there prove to be games with scores
	traces       int64
}

func newLoader(c *Config) *loader {
	return &loader{
		Config:   c,
		examples: dataset.Loader{Unique: c.Unique, PerGame: c.PerGame, Threads: c.Threads},
		report:   &Report{config: c, chosen: c.Selection, method: cmp.Or(c.Method, dataset.Texel), Step: *cmp.Or(c.Step, new(1.0)), Held: []string{}},
	}
}

func (l *loader) load(ctx context.Context) error {
	source, examples := l.Source, &l.examples
	source.Prepare = func() error { return l.prepare(ctx) }
	source.Trace = func(text io.Reader, name string) error { return l.loadTrace(ctx, text, name) }
	err := source.Load(ctx, examples)
	l.report.Games, l.report.Skipped, l.report.Repeated = examples.Games, examples.Skipped, examples.Repeated
	l.report.Filtered = examples.Filtered
	switch {
	case err != nil:
	case l.PerGame > 0 && examples.Games == 0:
		return UsageError{errors.New("--per-game needs games, and labelled positions do not say where theirs end; --per-file takes a part of a file")}
	case l.triesHorizon && examples.Games > 0 && examples.Scored > 0:
		run.ReporterOf(ctx).Notef("the games have scores, so the method is %s; --method texel fits their results alone", l.report.method)
	case l.triesHorizon:
		l.report.method = dataset.Texel
	case l.report.method.Rescores() && (examples.Games == 0 || examples.Scored == 0):
		run.ReporterOf(ctx).Warnf("there are no games with scores, so --method %s corrects nothing", l.report.method)
	case l.options(l.report.method).Blend > 0 && examples.Scored == 0:
		run.ReporterOf(ctx).Warnf("no position has a score, so --blend changes nothing")
	}
	return err
}

// resultsFirst reports whether the blend is 1 only for the sake of a method that puts
// the result into a game's scores. The scores of other positions hold no result.
func (l *loader) resultsFirst() bool { return l.report.method.Rescores() && l.Blend == nil }

// prepare makes the set for Farsight's own terms.
func (l *loader) prepare(ctx context.Context) (err error) {
	if l.rows != nil {
		return errMixed
	}
	if l.set != nil {
		return nil
	}
	if err := l.loadStart(); err != nil {
		return err
	}
	if err := l.addFormulas(ctx); err != nil {
		return err
	}
	if l.set, err = tuning.NewSet(l.report.extended, l.report.chosen, l.Threads); err != nil {
		return UsageError{err}
	}
	l.examples.Method, l.examples.K = l.report.method, cmp.Or(l.K, l.report.start.K)
	l.examples.ResultsFirst, l.examples.Add = l.resultsFirst(), l.set.Add
	return nil
}

var errMixed = UsageError{errors.New("a trace has terms of its own, and cannot be fitted together with positions or games")}

func (l *loader) loadTrace(ctx context.Context, text io.Reader, name string) error {
	if l.set != nil {
		return errMixed
	}
	if l.Prove {
		return UsageError{errors.New("--prove plays Farsight's own weights, and a trace has another engine's; export the fit and use 'farsight match'")}
	}
	if err := l.checkProofSettings(false); err != nil {
		return err
	}
	if l.Step != nil && *l.Step < 1 {
		return UsageError{errors.New("--step moves Farsight's own weights; to keep a trace's values nearer to their start, raise --ridge")}
	}
	if l.Unique || l.View != "" || l.With != nil || l.PerGame > 0 {
		return UsageError{errors.New("--unique, --pov, --with and --per-game need positions, and a trace has only counts")}
	}
	reader, err := tuning.NewTraceReader(text, name)
	if err != nil {
		return err
	}
	defer reader.Close()
	header := reader.Model()
	if l.header == nil {
		if err := l.prepareModel(ctx, header); err != nil {
			return err
		}
	} else if header.Phase != l.header.Phase || !slices.EqualFunc(header.Terms, l.header.Terms, sameTerm) {
		return fmt.Errorf("%s: its terms or its phase differ from those of the first trace", name)
	}
	run.ReporterOf(ctx).Notef("%s: a trace of %d terms", name, len(header.Terms))

	// Each file numbers its games for itself.
	const groupsPerFile = 1 << 40
	defer func() { l.traces++ }()
	return reader.Each(func(row tuning.Row) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if l.examples.HasEnough() {
			return dataset.ErrEnough
		}
		row.HasScore = row.HasScore && (math.IsNaN(row.Result) || !l.resultsFirst())
		row.Group += l.traces * groupsPerFile
		if row.HasScore {
			l.examples.Scored++
		}
		err := l.rows.Add(row)
		l.examples.Positions = l.rows.Len()
		return err
	}, func(err error) error {
		if errors.Is(err, dataset.ErrEnough) {
			return err
		}
		if ctx.Err() == nil {
			l.examples.Skip(ctx, fmt.Errorf("%w; line skipped", err))
		}
		return ctx.Err()
	})
}

func sameTerm(a, b tuning.Term) bool {
	return a.Name == b.Name && a.Tapered == b.Tapered && slices.Equal(a.Shape, b.Shape)
}

// prepareModel makes the set for a trace's terms. Terms that a model in From
// lacks keep the header's values, so that an author can add one and go on.
func (l *loader) prepareModel(ctx context.Context, header *tuning.Model) (err error) {
	start := *header
	start.Terms = slices.Clone(header.Terms)
	switch l.From {
	case "":
	case zeroWeights:
		for i := range start.Terms {
			start.Terms[i].MG, start.Terms[i].EG = nil, nil
		}
	case defaultWeights, materialWeights:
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
				run.ReporterOf(ctx).Warnf("%s: the trace has no term %q; left out", l.From, term.Name)
			case !sameTerm(term, start.Terms[i]):
				return fmt.Errorf("%s: term %q has another shape in the trace, or is tapered in only one of them", l.From, term.Name)
			default:
				start.Terms[i] = term
			}
		}
	}
	l.header, l.report.From = header, cmp.Or(l.From, "the trace's own values")
	if l.rows, err = tuning.NewModelSet(&start, l.Selection, l.Threads); err != nil {
		return UsageError{err}
	}
	return nil
}
