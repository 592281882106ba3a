package player

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/farsight/farsight/internal/run"
)

const (
	// maxSourceBytes keeps a run that was started in a home folder from copying it.
	maxSourceBytes = 4 << 30
	// maxLinkedBytes is the most that is copied for a link to a folder elsewhere. More is
	// no source, but something like tablebases.
	maxLinkedBytes = 256 << 20
)

// A copier copies a folder so that no link in the copy leads out of it. A link within the
// folder stays a link, and any other gives way to a copy of what it leads to.
type copier struct {
	// omit, if set, says what to leave out.
	omit func(path string, info fs.FileInfo) bool
	file func(from, to string, info fs.FileInfo) error
	// copied pairs the folders that are copied, without links, with their copies.
	copied [][2]string
}

func (c *copier) copyTree(ctx context.Context, from, to string) error {
	c.copied = append(c.copied, [2]string{from, to})
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err == nil {
			relative, _ := filepath.Rel(from, path)
			err = c.copyEntry(ctx, path, filepath.Join(to, relative), entry)
		}
		if errors.Is(err, fs.ErrPermission) && path != from {
			run.ReporterOf(ctx).Warnf("%s cannot be read, so the engine is built without it", path)
			return nil
		}
		if errors.Is(err, fs.ErrNotExist) && path != from { // such as an editor's temporary file
			return nil
		}
		return err
	})
}

func (c *copier) copyEntry(ctx context.Context, from, to string, entry fs.DirEntry) error {
	info, err := entry.Info()
	switch {
	case err != nil:
		return err
	case c.omit != nil && c.omit(from, info):
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	case entry.IsDir():
		return os.MkdirAll(to, 0o777)
	case entry.Type() == fs.ModeSymlink:
		return c.copyLink(ctx, from, to)
	case entry.Type().IsRegular():
		return c.file(from, to, info)
	}
	return nil
}

func (c *copier) copyLink(ctx context.Context, from, to string) error {
	target, err := filepath.EvalSymlinks(from)
	if err != nil { // it may lead to what is yet to be built
		if target, err = os.Readlink(from); err != nil {
			return err
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(from), target)
		}
	}
	for _, pair := range c.copied {
		if inside, ok := within(pair[0], target); ok {
			relative, _ := filepath.Rel(filepath.Dir(to), filepath.Join(pair[1], inside))
			return os.Symlink(relative, to)
		}
	}
	info, err := os.Stat(target)
	switch {
	case err != nil:
		return nil // without the link, a build makes the file in the copy
	case info.Mode().IsRegular():
		return c.copyEntry(ctx, target, to, fs.FileInfoToDirEntry(info))
	case !info.IsDir():
		return nil
	}
	_, holdsSource := within(target, c.copied[0][0])
	_, holdsCopy := within(target, to)
	if holdsSource || holdsCopy || sizeOf(target, maxLinkedBytes) > maxLinkedBytes {
		run.ReporterOf(ctx).Warnf("%s leads to %s, which is too much to copy, so the engine is built and run without it", from, target)
		return nil
	}
	return c.copyTree(ctx, target, to)
}

// sizeOf returns the room that a folder takes. It stops counting beyond a bound.
func sizeOf(folder string, bound int64) (bytes int64) {
	const perEntry = 4096
	filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			bytes += max(info.Size(), perEntry)
		}
		if bytes > bound {
			return fs.SkipAll
		}
		return nil
	})
	return bytes
}

// copySource copies an author's folder, without the given files and what would lead back to it.
// IsUnwanted, if set, leaves out more.
func copySource(ctx context.Context, from, to string, omit []string, isUnwanted func(path string) bool) error {
	var omitted []fs.FileInfo
	for _, path := range omit {
		if info, err := os.Stat(path); err == nil {
			omitted = append(omitted, info)
		}
	}
	var size int64
	c := copier{
		omit: func(path string, info fs.FileInfo) bool {
			isOmitted := slices.ContainsFunc(omitted, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
			return path != from && (isOmitted || isUnwanted != nil && isUnwanted(path) || isTiedToItsPlace(path, info))
		},
		file: func(from, to string, info fs.FileInfo) error {
			size += info.Size()
			if size > maxSourceBytes {
				return fmt.Errorf("it holds over %d GiB; run this in the engine's own folder, or clear out what was built", maxSourceBytes>>30)
			}
			return copyFile(from, to, info)
		},
	}
	return c.copyTree(ctx, from, to)
}

// isTiedToItsPlace reports whether a file would mislead in a copy: git's history, Python's
// compiled files, and what CMake generates, which builds the folder where it was made.
func isTiedToItsPlace(path string, info fs.FileInfo) bool {
	switch info.Name() {
	case ".git", "__pycache__", "CMakeCache.txt", "CMakeFiles":
		return true
	case "Makefile", "build.ninja":
		return isFile(filepath.Join(filepath.Dir(path), "cmake_install.cmake"))
	}
	return false
}

// copyFile keeps the time, unless that is in the future, and makes the copy writable.
func copyFile(from, to string, info fs.FileInfo) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if info.Mode()&0o111 != 0 { // a child that starts meanwhile would keep the program open, and so unable to run
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	modified := info.ModTime()
	if now := time.Now(); modified.After(now) {
		modified = now
	}
	return errors.Join(err, copied.Close(), os.Chtimes(to, modified, modified))
}
