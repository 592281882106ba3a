package player

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const (
	tempPrefix = "farsight-builds-"
	lockName   = "lock"
)

// A tempFolder is locked while its process lives, so that any later one can tell that it was left behind.
type tempFolder struct {
	path string // without symbolic links
	lock *flock.Flock
}

func newTempFolder() (*tempFolder, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	if parent, err = filepath.EvalSymlinks(parent); err != nil {
		return nil, err
	}
	removeAbandoned(parent)
	for {
		path, err := os.MkdirTemp(parent, tempPrefix)
		if err != nil {
			return nil, err
		}
		temp := &tempFolder{path, flock.New(filepath.Join(path, lockName))}
		locked, err := temp.lock.TryLock()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			temp.remove()
			return nil, err
		}
		if locked && isFile(temp.lock.Path()) {
			return temp, nil
		}
		temp.lock.Close() // another process took it for abandoned before it was locked
	}
}

func removeAbandoned(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), tempPrefix) {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		temp := &tempFolder{path, flock.New(filepath.Join(path, lockName), flock.SetFlag(os.O_RDONLY))}
		if locked, _ := temp.lock.TryLock(); locked {
			temp.remove()
		}
	}
}

// remove takes the lock file last, so that a folder which is half removed is still known.
func (t *tempFolder) remove() {
	entries, _ := os.ReadDir(t.path)
	for _, entry := range entries {
		if entry.Name() != lockName {
			removeAll(filepath.Join(t.path, entry.Name()))
		}
	}
	removeAll(t.path)
	t.lock.Close()
	os.RemoveAll(t.path) // Windows removes no open file
}

// removeAll also removes read-only folders, such as those of Go's module cache.
// It ignores failure, which costs only room.
func removeAll(path string) {
	if os.RemoveAll(path) == nil {
		return
	}
	parent, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return
	}
	defer parent.Close()
	fs.WalkDir(parent.FS(), filepath.Base(path), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			parent.Chmod(name, 0o700)
		}
		return nil
	})
	os.RemoveAll(path)
}
