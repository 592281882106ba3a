package atomicfile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/testkit"
)

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

// oldFile returns the path of a file that holds "old", alone in its folder.
func oldFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(testkit.Folder(t), "weights.json")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// wantAlone checks a file's content, and that nothing was left beside it.
func wantAlone(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %.20q, %v; want %.20q", got, err, want)
	}
	if entries, err := os.ReadDir(filepath.Dir(path)); err != nil || len(entries) != 1 {
		t.Errorf("the folder holds %v, %v", entries, err)
	}
}

func TestReadersSeeTheOldContentUntilTheEnd(t *testing.T) {
	path, large := oldFile(t), strings.Repeat("new", 100_000)
	before, _ := os.Stat(path)
	err := atomicfile.Write(path, func(w io.Writer) error {
		err := text(large)(w)
		if got, _ := os.ReadFile(path); string(got) != "old" {
			t.Errorf("meanwhile the file holds %.20q", got)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	wantAlone(t, path, large)
	if after, _ := os.Stat(path); after.Mode() != before.Mode() {
		t.Errorf("the mode went from %v to %v", before.Mode(), after.Mode())
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	path, failure := oldFile(t), errors.New("no more games")
	for _, target := range []string{path, path + ".new"} {
		if err := atomicfile.Write(target, func(w io.Writer) error { return errors.Join(text("half")(w), failure) }); !errors.Is(err, failure) {
			t.Errorf("got %v, want %v", err, failure)
		}
		wantAlone(t, path, "old")
	}
}

func TestAFileThatIsBeingReadIsReplaced(t *testing.T) {
	path := oldFile(t)
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	err = atomicfile.Write(path, func(w io.Writer) error {
		time.AfterFunc(200*time.Millisecond, func() { reader.Close() })
		return text("new")(w)
	})
	if err != nil {
		t.Fatal(err)
	}
	wantAlone(t, path, "new")
}

func TestCaseTellsNamesApartButOnWindows(t *testing.T) {
	t.Chdir(testkit.Folder(t))
	if got := atomicfile.Same("Games.db", "games.DB"); got != (runtime.GOOS == "windows") {
		t.Errorf("Same is %t", got)
	}
}

func TestLinksAreFollowed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	path, link := oldFile(t), filepath.Join(testkit.Folder(t), "latest.json")
	if err := errors.Join(os.Symlink(path, link), atomicfile.Write(link, text("new"))); err != nil {
		t.Fatal(err)
	}
	wantAlone(t, path, "new")
	if _, err := os.Readlink(link); err != nil {
		t.Errorf("the link is gone: %v", err)
	}
}

func TestALinkToAMissingFileCreatesIt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	t.Chdir(testkit.Folder(t))
	err := errors.Join(os.MkdirAll("runs/1", 0o777), os.Mkdir("runs/best", 0o777), os.Symlink("runs/1", "last"),
		os.Symlink("../best/w.json", "runs/1/link"), os.Symlink("last/link", "latest"), os.Symlink("loop", "loop"))
	if err := errors.Join(err, atomicfile.Check("latest"), atomicfile.Write("latest", text("new"))); err != nil {
		t.Fatal(err)
	}
	wantAlone(t, "runs/best/w.json", "new")
	if err := atomicfile.Write("loop", text("new")); err == nil || !strings.Contains(err.Error(), "form a loop") {
		t.Errorf("a link to itself gave %v", err)
	}
}

func TestErrorsNameTheUsersPath(t *testing.T) {
	folder := testkit.Folder(t)
	missing := filepath.Join(folder, "missing", "out")
	for _, path := range []string{folder, missing} {
		for _, err := range []error{atomicfile.Write(path, text("new")), atomicfile.Check(path)} {
			if err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") || strings.Contains(err.Error(), ".tmp") ||
				errors.Is(err, fs.ErrNotExist) != (path == missing) {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestCheckLeavesNoTrace(t *testing.T) {
	path := oldFile(t)
	if err := errors.Join(atomicfile.Check(path), atomicfile.Check(path+".new")); err != nil {
		t.Error(err)
	}
	wantAlone(t, path, "old")
}
