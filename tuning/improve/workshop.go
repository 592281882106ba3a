package improve

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/sys/process"
	"github.com/farsight/farsight/tuning/export"
)

const (
	// mostBytes keeps a run that was started in a home folder from copying it.
	mostBytes = 4 << 30
	// shownOutput is how many of a failed build's last bytes an error quotes.
	shownOutput = 2000
)

// A workshop builds copies of the engine's folder, outside it.
type workshop struct {
	home    string   // the author's folder, without symbolic links
	sources []string // the files to patch, within it
	command string
	db      string
	root    string // holds the copies
	copies  int
}

func newWorkshop(patch []string, command, db string) (w *workshop, err error) {
	w = &workshop{command: command}
	if w.home, err = realPath("."); err != nil {
		return nil, err
	}
	for _, path := range patch {
		real, err := realPath(path)
		if err != nil {
			return nil, err
		}
		inside, ok := within(w.home, real)
		if !ok {
			return nil, fmt.Errorf("%s lies outside the current folder, which is what gets copied and built; run improve in the engine's folder", path)
		}
		w.sources = append(w.sources, inside)
	}
	w.db, err = filepath.Abs(db)
	return w, err
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func within(folder, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// open makes room for the copies of a run, and removes those that a killed one left.
func (w *workshop) open(run int64) (err error) {
	w.db, _ = realPath(w.db) // it exists by now
	prefix := fmt.Sprintf("farsight-improve-%.8x-", sha256.Sum256(fmt.Append(nil, w.db, run)))
	stale, _ := filepath.Glob(filepath.Join(os.TempDir(), prefix+"*"))
	for _, folder := range stale {
		w.discard(folder)
	}
	if w.root, err = os.MkdirTemp("", prefix); err == nil {
		w.root, err = realPath(w.root)
	}
	return err
}

func (w *workshop) close() { w.discard(w.root) }

// discard ignores failure, which costs only room among the temporary files.
func (w *workshop) discard(folder string) { _ = os.RemoveAll(folder) }

// build copies a folder, writes the files to patch into the copy, and builds it.
func (w *workshop) build(ctx context.Context, from string, files []export.File) (folder string, err error) {
	w.copies++
	folder = filepath.Join(w.root, strconv.Itoa(w.copies), filepath.Base(w.home))
	if err := w.copyFolder(ctx, from, folder); err != nil {
		return "", fmt.Errorf("copying %s: %w", from, err)
	}
	for i, file := range files { // even unchanged ones, so that no stale build passes for theirs
		if err := atomicfile.WriteBytes(filepath.Join(folder, w.sources[i]), file.Content); err != nil {
			return "", err
		}
	}
	if w.command == "" {
		return folder, nil
	}
	output, err := runInShell(ctx, w.command, folder)
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) { // a build may leave a server running
		return "", fmt.Errorf("the build, %q, failed (%w):\n%s", w.command, err, bytes.TrimSpace(output[max(0, len(output)-shownOutput):]))
	}
	return folder, nil
}

// runInShell returns all that a line prints. If the context ends, so does all that the line has started.
func runInShell(ctx context.Context, line, folder string) ([]byte, error) {
	var output bytes.Buffer
	cmd := process.Shell(line)
	cmd.Dir, cmd.WaitDelay, cmd.Stdout, cmd.Stderr = folder, time.Second, &output, &output
	kill, err := process.Start(cmd)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, kill)()
	err = cmd.Wait()
	return output.Bytes(), cmp.Or(ctx.Err(), err)
}

// copyFolder keeps modes and times, so that a build redoes only what it must. It
// leaves out the database and git's history.
func (w *workshop) copyFolder(ctx context.Context, from, to string) error {
	var size int64
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		info, err := entry.Info()
		relative, _ := filepath.Rel(from, path)
		switch copied := filepath.Join(to, relative); {
		case path == w.db || strings.HasPrefix(path, w.db+"-"), entry.Name() == ".git" && !entry.IsDir(): // that leads to the real history
			return nil
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || path == w.root):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(copied, 0o777)
		case entry.Type() == fs.ModeSymlink:
			return copyLink(from, to, relative)
		case !entry.Type().IsRegular():
			return nil
		case size+info.Size() > mostBytes:
			return fmt.Errorf("it holds over %d GiB; run improve in the engine's own folder, or clear out what was built", mostBytes>>30)
		default:
			size += info.Size()
			return copyFile(path, copied, info)
		}
	})
}

// copyLink makes a link into the folder lead into the copy, so that no build writes through it.
func copyLink(from, to, relative string) error {
	target, err := os.Readlink(filepath.Join(from, relative))
	if err != nil {
		return err
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(from, filepath.Dir(relative), target)
	}
	if real, err := filepath.EvalSymlinks(target); err == nil {
		target = real
	}
	if inside, ok := within(from, target); ok {
		target = filepath.Join(to, inside)
	}
	return os.Symlink(target, filepath.Join(to, relative))
}

func copyFile(from, to string, info fs.FileInfo) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// moved returns a command as it runs in a copy: absolute paths into the author's folder lead there.
func (w *workshop) moved(command []string, folder string) []string {
	command = slices.Clone(command)
	for i, word := range command {
		parent, err := filepath.EvalSymlinks(filepath.Dir(word))
		if inside, ok := within(w.home, filepath.Join(parent, filepath.Base(word))); ok && err == nil && filepath.IsAbs(word) {
			command[i] = filepath.Join(folder, inside)
		}
	}
	return command
}
