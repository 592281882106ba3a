package process

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// UntilStopped returns a context that ends with Ctrl-C, SIGTERM or the closing of the
// terminal, so that a command can save its work. A second Ctrl-C or SIGTERM kills the process.
func UntilStopped() context.Context {
	stopping := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// A closed pipe is to be an error like any other. Unlike ignoring the signal,
	// this is not handed down to the programs that we start.
	harmless := []os.Signal{syscall.SIGPIPE}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		stopping = append(stopping, syscall.SIGHUP)
		harmless = append(harmless, syscall.SIGHUP) // one closed terminal sends several
	}
	ctx, stop := signal.NotifyContext(context.Background(), stopping...)
	context.AfterFunc(ctx, stop)
	signal.Notify(make(chan os.Signal, 1), harmless...)
	return ctx
}
