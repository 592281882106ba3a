//go:build unix

package player

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/uci"
)

// writeFiles makes files in a folder. A text that begins with "->" makes a link.
func writeFiles(t *testing.T, folder string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(folder, name)
		testkit.Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(text, "->"); isLink {
			testkit.Check(t, os.Symlink(target, path))
		} else {
			testkit.Check(t, os.WriteFile(path, []byte(text), 0o755))
		}
	}
	return folder
}

// watch returns a function that fails the test if anything in a folder has been written since.
func watch(t *testing.T, folder string) (check func()) {
	state := func() (lines []string) {
		filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
			text, _ := os.ReadFile(path)
			modified := testkit.Must(entry.Info()).ModTime()
			if strings.HasPrefix(entry.Name(), "sharedindex.") { // which git touches whenever it reads it
				modified = time.Time{}
			}
			lines = append(lines, fmt.Sprintln(path, modified, digestOf(string(text))))
			return nil
		})
		return lines
	}
	before := state()
	return func() {
		t.Helper()
		if written := slices.DeleteFunc(state(), func(line string) bool { return slices.Contains(before, line) }); len(written) > 0 {
			t.Errorf("written: %s", written)
		}
	}
}

func engineOf(command ...string) Player { return Player{Engine: uci.Config{Command: command}} }

// openWorkspace has a temporary folder of its own, and runs "sh run" unless the recipe has an engine.
func openWorkspace(t *testing.T, recipe Recipe) *Workspace {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir())
	if !recipe.Engine.IsUCI() {
		recipe.Engine = engineOf("sh", "run")
	}
	w, err := OpenWorkspace(t.Context(), recipe)
	testkit.Check(t, err)
	t.Cleanup(w.Close)
	return w
}

// outputOf runs a build's program.
func outputOf(p Player) string {
	cmd := exec.Command(p.Engine.Command[0], p.Engine.Command[1:]...)
	cmd.Dir = p.Engine.Dir
	output, _ := cmd.CombinedOutput()
	return strings.TrimSpace(string(output))
}

func TestParallelBuildsStayUsableAndAreKeptByContent(t *testing.T) {
	for _, build := range []BuildCommand{"", "cat value > built"} {
		script := map[bool]string{true: "cat value", false: "cat built"}[build == ""]
		home := writeFiles(t, t.TempDir(), map[string]string{"run": script, "value": "0"})
		w := openWorkspace(t, Recipe{Folder: home, Build: build, Copies: 3})
		writeFiles(t, home, map[string]string{"value": "the author works on"})
		built := make([]Player, 20)
		var group sync.WaitGroup
		for i := range built {
			group.Go(func() { built[i] = testkit.Must(w.Build(t.Context(), Edits{"value": []byte(strconv.Itoa(i % 10))})) })
		}
		group.Wait()
		w.Discard(built[19])
		built[10] = testkit.Must(w.Build(t.Context(), nil))
		for i, p := range built {
			if got := outputOf(p); got != strconv.Itoa(i%10) {
				t.Errorf("build %d prints %q", i, got)
			}
		}
		w.Discard(built[9])
		if count, _ := w.Builds(); count != 10 || isFile(filepath.Join(built[9].Engine.Dir, "run")) {
			t.Errorf("%d builds for 10 contents, or a discarded one stays", count)
		}
	}
}

func TestRebuildsRedoWhatTheyMustAndNoMore(t *testing.T) {
	testkit.Program(t, "make")
	home := writeFiles(t, t.TempDir(), map[string]string{
		// The Makefile knows of no header.
		"Makefile": "all: a.o b.o\n%.o: %.c\n\tcat $< inc/deep.h forced.h > $@; printf '$< ' >> log\n",
		"a.c":      "#include \"a.h\"\n", "a.h": "# include <inc/deep.h>\n", "inc/deep.h": "", "forced.h": "", "b.c": "", "run": "cat log",
	})
	writeFiles(t, home, map[string]string{"a.o": "stale", "b.o": "stale"})
	testkit.Check(t, os.Chtimes(filepath.Join(home, "a.o"), time.Time{}, time.Now().Add(time.Hour)))
	w := openWorkspace(t, Recipe{Folder: home, Build: "sleep 0.02; rm -f log; make"})
	for i, step := range []struct {
		edits Edits
		want  string
	}{
		{nil, "a.c b.c"},
		{Edits{"b.c": []byte("1")}, "b.c"},
		{Edits{"b.c": []byte("1"), "inc/deep.h": []byte("1")}, "a.c"},
		{Edits{"b.c": []byte("2")}, "a.c b.c"},
		{Edits{"b.c": []byte("2"), "forced.h": []byte("1")}, "a.c b.c"},
	} {
		if got := outputOf(testkit.Must(w.Build(t.Context(), step.edits))); got != step.want {
			t.Errorf("step %d compiled %q, want %q", i, got, step.want)
		}
	}
	whole := testkit.Must(w.BuildWhole(t.Context(), Edits{"b.c": []byte("2"), "forced.h": []byte("1")}))
	if count, _ := w.Builds(); outputOf(whole) != "a.c b.c" || count != 6 {
		t.Errorf("a whole build compiled %q, as build %d", outputOf(whole), count)
	}
}

func TestAnOldProgramDoesNotPassForTheBuild(t *testing.T) {
	home := writeFiles(t, t.TempDir(), map[string]string{"mine": "\x7fELF\x00"})
	_, err := openWorkspace(t, Recipe{Folder: home, Build: "touch other", Engine: engineOf("./mine")}).Build(t.Context(), nil)
	if _, failed := errors.AsType[*BuildError](err); !failed || !strings.Contains(err.Error(), "made no program ./mine") {
		t.Errorf("got %v", err)
	}
	for _, program := range []string{"mine", "../mine", "/bin/true"} {
		if _, err := OpenWorkspace(t.Context(), Recipe{Folder: home, Engine: engineOf(program)}); err == nil || !strings.Contains(err.Error(), "no build in a copy") {
			t.Errorf("%s: got %v", program, err)
		}
	}
}

func TestNothingOutsideTheCopyIsWritten(t *testing.T) {
	all := t.TempDir()
	home := filepath.Join(all, "engine")
	writeFiles(t, all, map[string]string{
		"bin/mine": "real", "shared/t.h": "shared", "shared/back": "->../engine", "secret": "",
		"engine/real/own.h": "old", "engine/f.db": "", "engine/.git/HEAD": "", "engine/run": "cat mine lib/t.h real/own.h real/built new",
		"engine/mine": "->../bin/mine", "engine/lib": "->" + all + "/shared", "engine/new": "->../bin/new", "engine/up": "->..",
		"engine/own.h": "->" + home + "/real/own.h", "engine/out": "->" + home + "/real", "engine/loop": "->loop",
		"engine/cmake/CMakeCache.txt": home,
	})
	defer watch(t, all)()
	w := openWorkspace(t, Recipe{
		Folder: home, Omit: []string{home + "/f.db"}, Engine: engineOf("sh", home+"/run"),
		Build: BuildCommand("test ! -e f.db -a ! -e .git -a ! -e up -a ! -e cmake/CMakeCache.txt && printf 1 > mine && printf 4 > out/built && " +
			"printf 5 > new && touch lib/made lib/back/made " + home + "/made"),
	})
	built, err := w.Build(t.Context(), Edits{"lib/t.h": []byte("2"), home + "/own.h": []byte("3")})
	testkit.Check(t, err)
	if got := outputOf(built); got != "12345" || built.Engine.Command[1] != built.Engine.Dir+"/run" {
		t.Errorf("%q prints %q", built.Engine.Command, got)
	}
	if _, err := w.Build(t.Context(), Edits{"../secret": []byte("x")}); err == nil || !strings.Contains(err.Error(), "lies outside") {
		t.Errorf("an edit outside the folder gives %v", err)
	}
}

func TestSecretsAreNeitherStoredNorPrintedNorHandedDown(t *testing.T) {
	t.Setenv("NATS_TOKEN", "hunter1")
	t.Setenv("NATS_PASSWORD", "hunter2")
	t.Setenv("DEPLOY_KEY", "hunter3")
	const line = `set -x; API_TOKEN=hunter4 true --password 'hunter5 x' https://me:hunter6@host -H "Authorization: Bearer hunter7"; echo "nats[$NATS_TOKEN$NATS_PASSWORD]" $DEPLOY_KEY; false`
	recipe := Recipe{Folder: t.TempDir(), Build: line}
	_, err := openWorkspace(t, recipe).Build(t.Context(), nil)
	shown := fmt.Sprintf("%v %s %q %s", err, recipe.Build, recipe.Build, testkit.Must(json.Marshal(recipe.Build)))
	if strings.Contains(shown, "hunter") || !strings.Contains(shown, "nats[] ***") || recipe.Build.String() == BuildCommand("make").String() {
		t.Error(shown)
	}
	engine := testkit.NewFakeEngine(t, `uci) echo "id name [$NATS_TOKEN$NATS_PASSWORD]"; echo uciok;;`)
	client := testkit.Must(uci.Start(t.Context(), uci.Config{Command: engine.Command()}))
	defer client.Close()
	if client.Name() != "[]" {
		t.Errorf("an engine sees %s", client.Name())
	}
}

// awaitEnd waits for the end of the process whose id a file holds.
func awaitEnd(t *testing.T, path string) {
	t.Helper()
	id := strings.TrimSpace(string(testkit.Must(os.ReadFile(path))))
	testkit.Eventually(t, "the end of the build's child", func() bool {
		state, _ := os.ReadFile("/proc/" + id + "/stat")
		return syscall.Kill(testkit.Must(strconv.Atoi(id)), 0) != nil || strings.Contains(string(state), ") Z")
	})
}

func hasContent(path string) func() bool {
	return func() bool {
		text, _ := os.ReadFile(path)
		return len(text) > 0
	}
}

func TestABuildEndsWithItsChildren(t *testing.T) {
	child := filepath.Join(t.TempDir(), "child")
	home := writeFiles(t, t.TempDir(), map[string]string{"step": "wait", "run": "cat half"})
	w := openWorkspace(t, Recipe{Folder: home, Build: BuildCommand("sleep 1000 & echo $! > " + child + "; . ./step")})

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		testkit.Eventually(t, "the build", hasContent(child))
		cancel()
	}()
	if _, err := w.Build(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted build gives %v", err)
	}
	awaitEnd(t, child)

	_, err := w.Build(t.Context(), Edits{"step": []byte("yes | head -c 20000000; echo last; false")})
	if err == nil || len(err.Error()) > shownOutput+100 || !strings.HasSuffix(err.Error(), "last") {
		t.Errorf("a noisy build gives %.100v", err)
	}
	awaitEnd(t, child)

	w.recipe.Timeout = 100 * time.Millisecond
	_, err = w.Build(t.Context(), Edits{"step": []byte("echo written > half; wait")})
	if _, failed := errors.AsType[*BuildError](err); !failed || !strings.Contains(err.Error(), "did not end within 100ms") {
		t.Errorf("a build that hangs gives %v", err)
	}
	w.recipe.Timeout = 0
	if got := outputOf(testkit.Must(w.Build(t.Context(), Edits{"step": nil}))); got == "written" {
		t.Error("what a killed build wrote is used")
	}
	awaitEnd(t, child)
}

func TestNoCopyStaysAfterAKill(t *testing.T) {
	if child := os.Getenv(testkit.ChildVariable); child != "" {
		line := "mkdir -p cache/a && touch cache/a/b $TMPDIR/left && chmod 0 cache/a cache; sleep 1000 & echo $! > " + child + "; wait"
		w := testkit.Must(OpenWorkspace(t.Context(), Recipe{Folder: os.Getenv("SOURCE"), Build: BuildCommand(line), Engine: engineOf("./mine")}))
		w.Build(t.Context(), nil)
		return
	}
	child, home, temp := filepath.Join(t.TempDir(), "child"), t.TempDir(), t.TempDir()
	t.Setenv("SOURCE", home)
	t.Setenv("TMPDIR", temp)
	countAfterAnotherRun := func() int {
		testkit.Must(OpenWorkspace(t.Context(), Recipe{Folder: home, Build: "other flags", Engine: engineOf("./other")})).Close()
		return len(testkit.Must(os.ReadDir(temp)))
	}
	killed := testkit.Child(t, child)
	testkit.Check(t, killed.Start())
	testkit.Eventually(t, "the build", hasContent(child))
	counts := []int{countAfterAnotherRun()}
	killed.Process.Kill()
	killed.Wait()
	awaitEnd(t, child)
	counts = append(counts, countAfterAnotherRun())
	if !slices.Equal(counts, []int{1, 0}) {
		t.Errorf("%d folders while the run lives, and %d afterwards", counts[0], counts[1])
	}
}
