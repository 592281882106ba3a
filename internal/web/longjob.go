package web

import (
	"context"
	"errors"
	"net/http"
	"time"
)

const maxJobTime = 3 * time.Minute

var errOtherJob = refuse(http.StatusTooManyRequests,
	"One long job runs at a time, and a blame or a search for standard errors is under way. Try again when that is done.")

// A longJob goes on whether or not a reader waits for it. One runs at a time.
type longJob[T any] struct {
	done   chan struct{} // closed once the rest is set
	stop   context.CancelFunc
	result T
	err    error
}

// startLongJob runs work in the background. If that takes too long, the job's error names a command to run instead.
func startLongJob[T any](s *Server, command string, work func(context.Context) (T, error)) (*longJob[T], error) {
	release, err := s.longJobs.take(s.life)
	if err != nil {
		return nil, errOtherJob
	}
	ctx, cancel := context.WithTimeout(s.life, maxJobTime)
	job := &longJob[T]{done: make(chan struct{}), stop: cancel}
	s.jobs.Go(func() {
		defer close(job.done)
		defer release()
		defer cancel()
		result, err := work(ctx)
		job.result = result
		switch {
		case err == nil:
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			job.err = refuse(http.StatusServiceUnavailable, "This took more than %v. Run '%s' instead.", maxJobTime, command)
		case ctx.Err() != nil:
			job.err = refuse(http.StatusServiceUnavailable, "It was stopped before it had a result.")
		default:
			job.err = refusal{http.StatusUnprocessableEntity, err}
		}
	})
	return job, nil
}

func (job *longJob[T]) isDone() bool {
	select {
	case <-job.done:
		return true
	default:
		return false
	}
}
