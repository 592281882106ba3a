package player

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	// outputEndings are those of the texts that matches leave beside a source.
	outputEndings = strings.Fields(".pgn .log .diff .bak .orig")
	// dataEndings are those of networks and books, which authors often keep out of git.
	dataEndings = strings.Fields(".nnue .nn .net .network .bin .book .weights .dat")
)

// export writes the source of a player's revision to a new folder.
func (b *revisionBuilder) export(ctx context.Context, p Player, to, scratch string) error {
	if err := b.exportFiles(ctx, p.Revision.Commit, to, scratch); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(to, b.folder)); err != nil {
		return fmt.Errorf("it has no folder %s, where the build is to run", b.folder)
	}
	return b.addData(ctx, p, to)
}

func (b *revisionBuilder) exportFiles(ctx context.Context, commit, to, scratch string) error {
	if commit == "" {
		sources := map[string]bool{}
		if err := b.repository.standing(ctx, sources); err != nil {
			return err
		}
		return copySource(ctx, b.home.real, to, b.recipe.Omit, func(path string) bool {
			_, isInside := within(b.home.real, path)
			return isInside && !sources[path]
		})
	}
	checkedOut := filepath.Join(scratch, "commit")
	if err := b.repository.checkOut(ctx, commit, checkedOut, scratch); err != nil {
		return err
	}
	if err := b.mendLinks(checkedOut); err != nil {
		return err
	}
	return copySource(ctx, checkedOut, to, nil, nil)
}

// mendLinks makes the links of a commit lead where they would if it were the work tree.
func (b *revisionBuilder) mendLinks(checkedOut string) error {
	return filepath.WalkDir(checkedOut, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() != fs.ModeSymlink {
			return err
		}
		target, err := os.Readlink(path)
		if err != nil {
			return err
		}
		if !filepath.IsAbs(target) {
			folder, _ := within(checkedOut, filepath.Dir(path))
			target = filepath.Join(b.home.real, folder, target)
		}
		if inside, ok := within(b.home.real, target); ok {
			target = filepath.Join(checkedOut, inside)
		}
		if err := os.Remove(path); err != nil {
			return err
		}
		return os.Symlink(target, path)
	})
}

// addData adds the files that git does not track but the engine needs: those that its
// options name, and the networks and books that its source or its build names.
func (b *revisionBuilder) addData(ctx context.Context, p Player, to string) error {
	patterns := []string{"ls-files", "-z", "--others", "--"}
	for _, ending := range dataEndings {
		patterns = append(patterns, ":(icase)*"+ending)
	}
	candidates, err := b.repository.list(ctx, patterns...)
	if err != nil {
		return err
	}
	names := namedIn(to, string(b.recipe.Build)+strings.Join(p.Engine.Command[1:], " "), candidates)
	for _, option := range p.Engine.Options {
		path := option.Value
		if !filepath.IsAbs(path) {
			path = filepath.Join(p.Engine.Dir, path)
		}
		if name, ok := b.home.within(path); ok {
			names = append(names, name)
		}
	}
	for _, name := range names {
		from, copied := filepath.Join(b.home.real, name), filepath.Join(to, name)
		info, err := os.Stat(from)
		if _, missing := os.Lstat(copied); missing == nil || err != nil || !info.Mode().IsRegular() || isProgram(from) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(copied), 0o777); err != nil {
			return err
		}
		if err := copyFile(from, copied, info); err != nil {
			return err
		}
	}
	return nil
}

// isProgram tells a compiled program such as "engine.bin" from data.
func isProgram(path string) bool {
	head := string(headOf(path))
	return strings.HasPrefix(head, "\x7fELF") || strings.HasPrefix(head, "\xcf\xfa\xed\xfe")
}

// namedIn returns those files whose base name occurs in a text or in a folder's text files.
func namedIn(folder, text string, files []string) (named []string) {
	const longestSource = 4 << 20
	look := func(text []byte) {
		files = slices.DeleteFunc(files, func(file string) bool {
			isNamed := bytes.Contains(text, []byte(filepath.Base(file)))
			if isNamed {
				named = append(named, file)
			}
			return isNamed
		})
	}
	look([]byte(text))
	filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || len(files) == 0 {
			return fs.SkipAll
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Size() <= longestSource && entry.Name() != ".gitignore" {
			text, _ := os.ReadFile(path)
			look(text)
		}
		return nil
	})
	return named
}

// digestOfFolder stands for the names and contents of all files in a folder.
func digestOfFolder(folder string) (string, error) {
	digest := sha256.New()
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name, _ := within(folder, path)
		if entry.Type() == fs.ModeSymlink {
			target, err := os.Readlink(path)
			fmt.Fprintf(digest, "%q %q\n", name, target)
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		fmt.Fprintf(digest, "%q %d %d\n", name, info.Mode()&0o100, info.Size())
		_, err = io.Copy(digest, file)
		return err
	})
	return fmt.Sprintf("%.16x", digest.Sum(nil)), err
}

// copyForWholeBuild makes every source newer than any object file that was committed with it.
// All have the same time, so that nothing that was generated and committed is generated again.
func copyForWholeBuild(ctx context.Context, from, to string) error {
	recent := time.Now().Add(-coarsestTick)
	c := copier{file: func(from, to string, info fs.FileInfo) error {
		if err := copyFile(from, to, info); err != nil {
			return err
		}
		modified := recent
		if isCompiled(to) {
			modified = recent.Add(-coarsestTick)
		}
		return os.Chtimes(to, modified, modified)
	}}
	return c.copyTree(ctx, from, to)
}
