package report

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func TestAShellGetsTheSameWordsBack(t *testing.T) {
	words := []string{"plain,nodes=5", "", "two words", `it's "so"`, "$(false) `false` $HOME", `C:\games\`, "a;b|c&d>e", "*", "~", "#", "é\n!"}
	got, err := exec.Command(testkit.Program(t, "sh"), "-c", `farsight() { printf '%s\0' "$@"; }; `+ShellCommand(words...)).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
