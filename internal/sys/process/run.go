package process

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Start starts a command in a process group of its own, so that Ctrl-C reaches us alone.
// Kill ends it with all that it has started, and so does our own end, however it comes.
// Kill must be called in the end, even if the command has exited by itself.
// The command does not get our credentials for NATS.
func Start(cmd *exec.Cmd) (kill func(), err error) {
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		return strings.HasPrefix(strings.ToUpper(variable), "NATS_")
	})
	return startGroup(cmd)
}

// Run runs a command until it or the context ends, and then ends all that it has started.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	runtime.LockOSThread() // Linux ties a child's life to the thread that started it
	defer runtime.UnlockOSThread()
	cmd.WaitDelay = 200 * time.Millisecond // a child that is left behind keeps the output open
	kill, err := Start(cmd)
	if err != nil {
		return err
	}
	defer kill()
	defer context.AfterFunc(ctx, kill)()
	err = cmd.Wait()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return cmp.Or(ctx.Err(), err)
}
