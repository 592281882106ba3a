// Package atomicfile writes a file so that readers, and a crash, see either the
// old content or all of the new.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// Write replaces the file at path with what write produces. It keeps the mode
// of an existing file and follows symbolic links. A device or a named pipe is
// written directly. An error from write is returned as it is.
func Write(path string, write func(io.Writer) error) error {
	file, target, err := create(path)
	if err != nil {
		return failure(path, err)
	}
	if target != "" {
		defer os.Remove(file.Name()) // after Close, since Windows removes no open file
	}
	defer file.Close()
	buffer := bufio.NewWriterSize(file, 1<<16)
	if err := write(buffer); err != nil {
		if flushErr := buffer.Flush(); flushErr != nil {
			return failure(path, flushErr)
		}
		return err
	}
	if err = buffer.Flush(); err == nil && target != "" {
		if err = errors.Join(file.Sync(), file.Close()); err == nil {
			err = replace(file.Name(), target)
			syncFolder(filepath.Dir(target))
		}
	}
	return failure(path, err)
}

// replace waits a little on Windows, which replaces no file while it is open, as
// it is for a moment when an engine loads it or a virus scanner looks at it.
func replace(temporary, target string) error {
	const pause, patience = 20 * time.Millisecond, 3 * time.Second
	for waited := time.Duration(0); ; waited += pause {
		switch err := os.Rename(temporary, target); {
		case err == nil || runtime.GOOS != "windows":
			return err
		case waited >= patience:
			return fmt.Errorf("it is read-only, or open in another program (%w)", errors.Unwrap(err))
		}
		time.Sleep(pause)
	}
}

// syncFolder makes a rename outlast a power cut, as does the database's note that
// the job is done. Not every system can do it.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}

// Check reports whether Write could create the file, so that a long job can
// fail before it starts.
func Check(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil
	}
	file, _, err := create(path)
	if err == nil {
		err = errors.Join(file.Close(), os.Remove(file.Name()))
	}
	return failure(path, err)
}

// create opens the file to write to. Target is the name to give it afterwards,
// or "" if it is the destination itself.
func create(path string) (file *os.File, target string, err error) {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		file, err = os.OpenFile(path, os.O_WRONLY, 0)
		return file, "", err
	}
	if target, err = resolve(path); err != nil {
		return nil, "", err
	}
	temporary := filepath.Join(filepath.Dir(target), ".farsight-"+rand.Text()+".tmp")
	if file, err = os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err == nil && old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	return file, target, err
}

// resolve returns the file that a path leads to through any symbolic links,
// whether or not that file exists.
func resolve(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		// Nothing may be cleaned before this: ".." after a link is not its folder.
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return "", err
		}
		file := filepath.Join(folder, name)
		if path, err = os.Readlink(file); err != nil {
			return file, nil
		}
		if !filepath.IsAbs(path) {
			path = folder + string(filepath.Separator) + path
		}
	}
	return "", errors.New("its symbolic links form a loop")
}

// failure names the user's path in place of the temporary one.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// WriteBytes is Write for content that is at hand.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Unused returns the name stem+ending or, if that is taken, stem-2+ending and so on.
func Unused(stem, ending string) string {
	name := stem + ending
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, ending)
	}
}
