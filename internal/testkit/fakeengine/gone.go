package fakeengine

import (
	"bytes"
	"fmt"
	"os"
	"testing"
	"time"
)

// CheckGone fails the test if any of the engine's processes lives on. It can
// tell only on systems with /proc.
func (e Engine) CheckGone(t testing.TB) {
	t.Helper()
	deadline := time.Now().Add(10 * time.Second) // a killed grandchild takes a moment to go
	for _, id := range e.Processes() {
		for running(id) {
			if time.Now().After(deadline) {
				t.Fatalf("process %d was left behind", id)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func running(id int) bool {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	return err == nil && !bytes.Contains(status, []byte(") Z "))
}
