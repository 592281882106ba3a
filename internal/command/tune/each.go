package tune

import (
	"context"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/tuning"
)

// Each reads the job's data as Run does, but hands the positions to add instead of fitting them.
func (j *Job) Each(ctx context.Context, add func(*board.Position, tuning.Label) error) error {
	l := &loader{Job: j, report: &Report{job: j}, sink: add}
	return l.load(ctx)
}
