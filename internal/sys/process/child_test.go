package process_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/farsight/farsight/internal/sys/process"
	"github.com/farsight/farsight/internal/testkit"
)

// role makes the test's own program play a part, so that no shell is needed.
const role = "CHILD_TEST_ROLE"

func actor(part string) *exec.Cmd {
	program, _ := os.Executable()
	cmd := exec.Command(program)
	cmd.Env, cmd.Stdin, cmd.Stdout = append(os.Environ(), role+"="+part), os.Stdin, os.Stdout
	return cmd
}

func TestMain(m *testing.M) {
	runtime.LockOSThread() // Linux ties a child's life to the thread that started it
	switch os.Getenv(role) {
	case "":
		os.Exit(m.Run())
	case "wrapper":
		actor("engine").Start()
	case "runner":
		process.Start(actor("wrapper"))
	case "engine":
		fmt.Println("ready")
	}
	time.Sleep(time.Hour)
}

// endsAll starts a part, stops it once its engine is ready, and waits for the end
// of their shared output, which comes only when both are gone.
func endsAll(t *testing.T, part string, start func(*exec.Cmd) (stop func(), err error)) {
	output, theirs, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	cmd := actor(part)
	cmd.Stdout = theirs
	stop, err := start(cmd)
	theirs.Close()
	if err != nil {
		t.Fatal(err)
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	stop()
	if line != "ready\n" {
		t.Fatalf("read %q, %v", line, err)
	}
	cmd.Wait()
	watchdog := time.AfterFunc(time.Minute, func() { output.Close() })
	io.Copy(io.Discard, output)
	if !watchdog.Stop() {
		t.Error("the engine lives on")
	}
}

func TestKillEndsAWrappersChildren(t *testing.T) { endsAll(t, "wrapper", process.Start) }

func TestAWrappersChildrenDieWithOurKilledProcess(t *testing.T) {
	endsAll(t, "runner", func(cmd *exec.Cmd) (func(), error) { return func() { cmd.Process.Kill() }, cmd.Start() })
}

func TestTheShellHeedsQuotes(t *testing.T) {
	cmd := process.Shell(`mkdir "two words" && mkdir one`)
	cmd.Dir = testkit.Folder(t)
	kill, err := process.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer kill()
	err = cmd.Wait()
	if made, _ := filepath.Glob(filepath.Join(cmd.Dir, "*")); err != nil || len(made) != 2 || filepath.Base(made[1]) != "two words" {
		t.Errorf("made %q, %v", made, err)
	}
}
