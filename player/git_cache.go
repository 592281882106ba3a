package player

import (
	"context"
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
	"time"

	"github.com/gofrs/flock"
)

const (
	// maxCachedBytes is the room of the builds that nobody uses.
	maxCachedBytes = 2 << 30
	// maxCachedAge bounds how long a change of the system, such as a new library, can go unseen.
	maxCachedAge = 7 * 24 * time.Hour
	// doneName is the file that marks a whole build. It holds the build's size.
	doneName = "done"
)

// A buildCache keeps builds between runs. Each is made where it stays, since a program may
// know its own path. Its lock is held alone to make or remove it, and shared to use it.
type buildCache struct {
	path string
	temp *tempFolder

	mutex sync.Mutex
	inUse []*flock.Flock
}

func openBuildCache() (*buildCache, error) {
	temp, err := newTempFolder()
	if err != nil {
		return nil, fmt.Errorf("making room for builds: %w", err)
	}
	path, err := os.UserCacheDir()
	if err == nil {
		path = filepath.Join(path, "farsight", "builds")
		err = os.MkdirAll(path, 0o700)
	}
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil { // a user without a home builds each time
		path = filepath.Join(temp.path, "builds")
	}
	c := &buildCache{path: path, temp: temp}
	c.trim()
	return c, nil
}

// get returns the folder of a build. Unless the cache has it, build is called to make it.
func (c *buildCache) get(ctx context.Context, key string, build func(folder string) error) (string, error) {
	const pause = 50 * time.Millisecond
	entry := filepath.Join(c.path, key)
	folder, done := filepath.Join(entry, "source"), filepath.Join(entry, doneName)
	for ctx.Err() == nil {
		if err := os.MkdirAll(entry, 0o700); err != nil {
			return "", err
		}
		lock := flock.New(filepath.Join(entry, lockName))
		isDone, try := isFile(done), lock.TryLock
		if isDone {
			try = lock.TryRLock
		}
		locked, err := try()
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return "", err
		case !locked || !isFile(lock.Path()) || isFile(done) != isDone: // another is at work on it
			lock.Close()
			time.Sleep(pause)
		case isDone:
			os.Chtimes(lock.Path(), time.Now(), time.Now())
			c.mutex.Lock()
			defer c.mutex.Unlock()
			c.inUse = append(c.inUse, lock)
			return folder, nil
		default:
			removeAll(folder)
			if err = build(folder); err == nil {
				err = os.WriteFile(done, strconv.AppendInt(nil, sizeOf(folder, maxCachedBytes), 10), 0o600)
			}
			if err != nil {
				(&tempFolder{entry, lock}).remove()
				return "", err
			}
			lock.Close()
		}
	}
	return "", ctx.Err()
}

func (c *buildCache) close() {
	for _, lock := range c.inUse {
		lock.Close()
	}
	c.temp.remove()
}

// trim removes the builds that were cut short, the old ones, and those least lately used
// beyond the cache's room, unless they are in use.
func (c *buildCache) trim() {
	entries, _ := os.ReadDir(c.path)
	modified := func(entry fs.DirEntry, name string) time.Time {
		if info, err := os.Stat(filepath.Join(c.path, entry.Name(), name)); err == nil {
			return info.ModTime()
		}
		return time.Time{}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return modified(b, lockName).Compare(modified(a, lockName)) })
	var total int64
	for _, entry := range entries {
		path := filepath.Join(c.path, entry.Name())
		text, _ := os.ReadFile(filepath.Join(path, doneName))
		size, _ := strconv.ParseInt(string(text), 10, 64)
		total += size
		if total <= maxCachedBytes && time.Since(modified(entry, doneName)) <= maxCachedAge {
			continue
		}
		lock := flock.New(filepath.Join(path, lockName), flock.SetFlag(os.O_RDONLY))
		if locked, _ := lock.TryLock(); locked {
			os.Remove(filepath.Join(path, doneName))
			(&tempFolder{path, lock}).remove()
		}
	}
}

var (
	compilers      = strings.Fields("cc c++ gcc g++ clang clang++ go rustc javac dotnet zig nim")
	buildVariables = strings.Fields("CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS LDLIBS ARCH EXE EVALFILE RUSTFLAGS RUSTUP_TOOLCHAIN GOFLAGS GOAMD64 JAVA_HOME")
)

// circumstances describes what decides a build beside its source: the command, the usual
// variables, the compilers and the machine. Else a new compiler would pass for a gain.
func (c BuildCommand) circumstances() string {
	host, _ := os.Hostname()
	facts := []string{string(c), os.ExpandEnv(string(c)), host}
	for _, name := range buildVariables {
		facts = append(facts, os.Getenv(name))
	}
	for _, name := range slices.Concat(compilers, strings.FieldsFunc(string(c), func(r rune) bool { return r == ' ' || r == '=' })) {
		path, _ := exec.LookPath(name)
		if info, err := os.Stat(path); err == nil && filepath.Base(name) == name {
			facts = append(facts, fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()))
		}
	}
	return digestOf(fmt.Sprintf("%q", facts))
}
