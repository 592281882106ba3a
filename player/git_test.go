//go:build unix

package player

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/internal/testkit"
)

// inRepository runs a script in a new folder, with a cache and settings for git of its own.
// The script has the function "commit".
func inRepository(t *testing.T, script string) (folder string) {
	t.Helper()
	testkit.Program(t, "git")
	home := writeFiles(t, t.TempDir(), map[string]string{
		".gitconfig": "[user]\nname=A\nemail=a@example.org\n[protocol \"file\"]\nallow=always\n[core]\nsplitIndex=true\n",
	})
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("XDG_CACHE_HOME", home)
	t.Setenv("TMPDIR", t.TempDir())
	folder = t.TempDir()
	runScript(t, folder, script)
	return folder
}

func runScript(t *testing.T, folder, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", `commit() { git add -A; git commit -qm "$1"; }; `+script)
	cmd.Dir, cmd.Env = folder, withoutRepository(os.Environ())
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func buildRevisions(t *testing.T, recipe Recipe, texts ...string) ([]Player, error) {
	var players []Player
	for _, text := range texts {
		players = append(players, testkit.Must(ParseRevision(text, engineOf("sh", "run"))))
	}
	release, err := BuildRevisions(t.Context(), recipe, players)
	if err == nil {
		t.Cleanup(release)
	}
	return players, err
}

func TestRevisionsAreBuiltWithTheirSubmodulesAndTheRepositoryIsOnlyRead(t *testing.T) {
	all := inRepository(t, `
		git init -q inner; cd inner; printf i > i; commit one; cd ..
		git init -q lib; cd lib; printf 1 > value; git submodule -q add ../inner inner; commit one; cd ..
		printf s > shared
		git init -q engine; cd engine; mkdir src; echo 'cat built' > src/run; printf a > src/own; ln -s ../../shared src/link
		echo 'src/own export-ignore' > .gitattributes; printf '*.nnue\nignored\nbuilt\n' > .gitignore
		git submodule -q add ../lib old; git submodule -q update --init --recursive; ln -s old lib; commit first
		git mv old new; rm lib; ln -s new lib; printf b > src/own; printf 2 > new/value; (cd new; commit two); commit second
		printf c > src/own; git add src/own; printf d > src/own; printf 3 > new/value
		printf n > src/net.nnue; printf u > src/new; printf x > src/ignored; printf x > src/built; printf 'x\0' > src/old.o`)
	defer watch(t, all)()
	t.Setenv("GIT_INDEX_FILE", filepath.Join(all, "engine/.git/index")) // as in a hook
	recipe := Recipe{Folder: filepath.Join(all, "engine/src"), Copies: 2,
		Build: "cat own ../lib/value ../lib/inner/i link net.nnue new ignored old.o >> built 2>/dev/null; git add -A; true"}
	players, err := buildRevisions(t, recipe, "git:HEAD~1", "git::/second", "git:,nodes=5")
	testkit.Check(t, err)
	for i, want := range []string{"a1isn", "b2isn", "d3isnu"} {
		if got := outputOf(players[i]); got != want {
			t.Errorf("%s prints %q, want %q", players[i].Name, got, want)
		}
	}
	first := players[0].Revision
	if players[0].Name != "git:HEAD~1 ("+first.Commit[:7]+")" || first.Subject != "first" || players[2].Limit.Nodes != 5 ||
		players[0].Build() == players[1].Build() {
		t.Errorf("got %+v", players)
	}
}

func TestBuildsOfRevisionsAreKeptByContent(t *testing.T) {
	folder := inRepository(t, `git init -q; echo 'echo 1' > run; commit one; git commit -q --allow-empty -m same`)
	log := filepath.Join(t.TempDir(), "log")
	recipe := Recipe{Folder: folder, Build: BuildCommand("printf . >> " + log), Copies: 3}
	wantBuilds := func(want int, why string, texts ...string) []Player {
		t.Helper()
		players, err := buildRevisions(t, recipe, texts...)
		testkit.Check(t, err)
		if got := len(testkit.Must(os.ReadFile(log))); got != want {
			t.Fatalf("%s: %d builds in all, want %d", why, got, want)
		}
		return players
	}
	wantBuilds(1, "three names of one content", "git:", "git:HEAD", "git:HEAD~1")
	runScript(t, folder, "touch run games.pgn")
	wantBuilds(1, "a later run", "git:")
	runScript(t, folder, "echo 'echo 2' > run")
	wantBuilds(2, "an edit", "git:", "git:HEAD")
	runScript(t, folder, "git commit -qam two")
	wantBuilds(2, "its commit", "git:HEAD")
	t.Setenv("CFLAGS", "-Oother")
	inUse := wantBuilds(3, "other flags", "git:HEAD")[0]

	entry := filepath.Dir(inUse.Engine.Dir)
	abandoned := writeFiles(t, filepath.Join(entry, "../cut-short"), map[string]string{lockName: "", "source/half.o": ""})
	old := writeFiles(t, filepath.Join(entry, "../old"), map[string]string{lockName: "", doneName: "1"})
	large := writeFiles(t, filepath.Join(entry, "../large"), map[string]string{lockName: "", doneName: "9999999999"})
	for _, path := range []string{old, entry} {
		testkit.Check(t, os.Chtimes(filepath.Join(path, doneName), time.Time{}, time.Now().Add(-2*maxCachedAge)))
	}
	testkit.Must(openBuildCache()).close()
	for _, path := range []string{abandoned, old, large} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s stays", path)
		}
	}
	if outputOf(inUse) != "2" {
		t.Error("a build was removed while in use")
	}
}

func TestMistakesInRevisions(t *testing.T) {
	folder := inRepository(t, `git init -q; touch run; commit one; mkdir sub; touch sub/run; commit two`)
	for _, text := range []string{"git:nothing", "git:HEAD~1..HEAD", "git:--all", "git:HEAD:run", "git:^HEAD"} {
		if _, err := buildRevisions(t, Recipe{Folder: folder}, text); err == nil || !strings.Contains(err.Error(), "names no single commit") {
			t.Errorf("%s: got %v", text, err)
		}
	}
	for want, recipe := range map[string]Recipe{
		"must be run in the engine's repository": {Folder: t.TempDir()},
		"it has no folder sub":                   {Folder: filepath.Join(folder, "sub")},
		"exit status 3. It ended with:\nbroken":  {Folder: folder, Build: "echo broken; exit 3"},
	} {
		if _, err := buildRevisions(t, recipe, "git:HEAD~1"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	cache := filepath.Join(testkit.Must(os.UserCacheDir()), "farsight/builds")
	if left := append(testkit.Must(os.ReadDir(cache)), testkit.Must(os.ReadDir(os.TempDir()))...); len(left) > 0 {
		t.Errorf("%v stay", left)
	}
	_, err := Parse("git:HEAD")
	if _, isSyntax := errors.AsType[*SyntaxError](err); !isSyntax {
		t.Errorf("a revision outside a match gives %v", err)
	}
}
