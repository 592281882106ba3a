package testkit

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// FakeEngine is the path of a shell script that speaks UCI.
type FakeEngine string

const script = `
echo $$ >> "$0.pids"
while read -r line; do
	echo "$line" >> "$0.log"
	case "$line" in
	CASES
	uci)
		echo "id name Fake 1.0"
		echo "option name Use NNUE type check default true"
		echo "option name Hash type spin default 16 min 1 max 64"
		echo "option name MultiPV type spin default 1 min 1 max 9"
		echo "option name Style type combo default Very Solid var Very Solid var Wild"
		echo "option name Clear Hash type button"
		echo uciok ;;
	isready) echo readyok ;;
	quit) exit ;;
	esac
done
`

// NewFakeEngine writes an engine that answers "uci", "isready" and "quit". The cases, such
// as `go*) echo bestmove e2e4 ;;`, come first in its shell case statement.
func NewFakeEngine(t testing.TB, cases string) FakeEngine {
	t.Helper()
	Program(t, "sh")
	path := filepath.Join(t.TempDir(), "fake engine")
	if err := os.WriteFile(path, []byte(strings.Replace(script, "CASES", cases, 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	return FakeEngine(path)
}

// Command returns the program and arguments that run the engine.
func (e FakeEngine) Command() []string { return []string{"sh", string(e)} }

// Heard returns all the lines that the engine has read.
func (e FakeEngine) Heard() string {
	text, _ := os.ReadFile(string(e) + ".log")
	return string(text)
}

// Processes returns the id of each run of the engine, and any that its cases
// added to the file "$0.pids".
func (e FakeEngine) Processes() (ids []int) {
	text, _ := os.ReadFile(string(e) + ".pids")
	for field := range strings.FieldsSeq(string(text)) {
		id, _ := strconv.Atoi(field)
		ids = append(ids, id)
	}
	return ids
}

// CheckGone fails the test if any of the engine's processes lives on. It can
// tell only on systems with /proc.
func (e FakeEngine) CheckGone(t testing.TB) {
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
