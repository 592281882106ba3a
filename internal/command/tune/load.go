package tune

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/teach"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning"
)

const defaultWeights = "default"

// loader fills one kind of set or the other, as the first file decides.
type loader struct {
	*Job
	examples teach.Loader
	report   *Report
	set      *tuning.Set
	rows     *tuning.ModelSet
	header   *tuning.Model // of the first trace
	traces   int64
}

func (l *loader) load(ctx context.Context) error {
	source, examples := l.Source, &l.examples
	source.Prepare = l.prepare
	source.Trace = func(text io.Reader, name string) error { return l.loadTrace(ctx, text, name) }
	err := source.Load(ctx, examples)
	l.report.Games, l.report.Skipped, l.report.Repeated = examples.Games, examples.Skipped, examples.Repeated
	switch {
	case err != nil:
	case l.Method.Rescores() && (examples.Games == 0 || examples.Scored == 0):
		l.Notef("there are no games with scores, so --method %s corrects nothing", l.Method)
	case l.Options.Blend > 0 && examples.Scored == 0:
		l.Notef("no position has a score, so --blend changes nothing")
	case l.Method == teach.Ranking:
		l.Notef("judging the moves whose score collapsed, with the default weights")
		err = examples.AddPairs(ctx, l.set, player.ForTraining(eval.Default(), teach.UsualNodes))
	}
	return err
}

// prepare makes the set for Farsight's own terms.
func (l *loader) prepare() (err error) {
	if l.rows != nil {
		return errMixed
	}
	if l.set != nil {
		return nil
	}
	if l.report.start, err = eval.Load(cmp.Or(l.From, defaultWeights)); err != nil {
		return err
	}
	if l.set, err = tuning.NewSet(l.report.start, l.Selection, l.Threads); err != nil {
		return UsageError{err}
	}
	l.examples = teach.Loader{Method: l.Method, K: cmp.Or(l.Options.K, l.report.start.K), Unique: l.Unique, Threads: l.Threads, Add: l.set.Add}
	return nil
}

var errMixed = UsageError{errors.New("a trace has terms of its own, and cannot be fitted together with positions or games")}
