package web

import (
	"context"
	"errors"
	"net/http"
	"time"
)

const maxJobTime = 3 * time.Minute

// A longJob goes on whether or not a reader waits for it. One runs at a time.
type longJob[T any] struct {
	done   chan struct{} // closed once the rest is set
	result T
	err    error
}

// startLongJob runs work in the background. If that takes too long, the job's error names a command to run instead.
func startLongJob[T any](s *Server, command string, work func(context.Context) (T, error)) (*longJob[T], error) {
	release, err := s.longJobs.take(s.life)
	if err != nil {
		return nil, err
	}
	job := &longJob[T]{done: make(chan struct{})}
	s.jobs.Go(func() {
		defer close(job.done)
		defer release()
		ctx, cancel := context.WithTimeout(s.life, maxJobTime)
		defer cancel()
		result, err := work(ctx)
		job.result = result
		if errors.Is(err, context.DeadlineExceeded) {
			job.err = refuse(http.StatusServiceUnavailable, "This took more than %v. Run '%s' instead.", maxJobTime, command)
		} else if err != nil {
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
