//go:build linux || darwin

package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/farsight/farsight/internal/sys/atomicfile"
)

func TestANamedPipeIsWrittenDirectly(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := atomicfile.Check(path); err != nil { // with no reader yet, opening it would block
		t.Fatal(err)
	}
	pipe, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	writeErr := atomicfile.Write(path, text("new"))
	if got, err := io.ReadAll(pipe); errors.Join(writeErr, err) != nil || string(got) != "new" {
		t.Errorf("the pipe gave %q, %v, %v", got, writeErr, err)
	}
}
