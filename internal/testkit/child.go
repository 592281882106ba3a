package testkit

import (
	"os"
	"os/exec"
	"testing"
)

// ChildVariable is set in the environment of a process that Child starts.
const ChildVariable = "FARSIGHT_TEST_CHILD"

// Child prepares to run the calling test in a new process, where ChildVariable has a value.
func Child(t *testing.T, value string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), Must(os.Executable()), "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), ChildVariable+"="+value)
	return cmd
}

// InChild runs the calling test in a new process, unless this is that process.
func InChild(t *testing.T) bool {
	if os.Getenv(ChildVariable) != "" {
		return true
	}
	if output, err := Child(t, "yes").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
	return false
}
