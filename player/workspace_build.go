package player

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// coarsestTick is the least difference of times that every file system keeps.
const coarsestTick = 2 * time.Second

// A buildFolder is a copy in which one build after another runs, each redoing only what it must.
type buildFolder struct {
	*Workspace
	root string // holds the copy, its temporary files and its frozen files

	edits  Edits                 // how the copy differs from the original; nil if there is no sound copy
	newest time.Time             // of all files in the copy
	frozen map[string]frozenFile // by path in the copy
}

// A frozenFile is a file of the copy as it once was. Kept builds are hard links to
// such files, which no later build can write to.
type frozenFile struct {
	path string
	info fs.FileInfo // of the file in the copy
}

func (b *buildFolder) path(name string) string {
	return filepath.Join(b.root, "source", filepath.Base(b.home.real), name)
}

// build makes the copy hold the given edits, builds it, and keeps the outcome in a new folder.
func (b *buildFolder) build(ctx context.Context, edits Edits, whole bool, kept string) error {
	defer b.countBuild(time.Now())
	err := b.update(ctx, edits, whole || b.edits == nil)
	if err == nil {
		err = b.recipe.compile(ctx, b.home, b.path("."), ".", filepath.Join(b.root, "temp"))
	}
	if err == nil {
		err = b.freeze(ctx, kept)
	} else {
		b.newest = later(b.newest, time.Now())
	}
	if !isVerdict(err) || errors.Is(err, errBuildHangs) {
		b.edits = nil // a file that is half written would pass for up to date
		removeAll(filepath.Dir(kept))
	}
	return err
}

// update writes the files that differ, and makes them and all that depends on them
// newer than anything that was built.
func (b *buildFolder) update(ctx context.Context, edits Edits, afresh bool) error {
	if afresh {
		if err := b.copyOriginal(ctx); err != nil {
			return err
		}
	}
	folder, err := os.OpenRoot(b.path(".")) // which follows no link that a build has made to elsewhere
	if err != nil {
		return err
	}
	defer folder.Close()
	texts := Edits{}
	for name := range b.edits {
		if _, stays := edits[name]; !stays {
			if texts[name], err = os.ReadFile(filepath.Join(b.original, name)); err != nil {
				return err
			}
		}
	}
	for name, text := range edits {
		if old, ok := b.edits[name]; !ok || !bytes.Equal(old, text) {
			texts[name] = text
		}
	}
	var stale []string
	for name, text := range texts {
		if err := folder.WriteFile(name, text, 0o666); err != nil {
			return err
		}
		stale = append(stale, name)
	}
	b.edits = edits
	stale, isKnown := withIncluders(stale, b.includes())
	if afresh || !isKnown { // what the author built may be old, or made with other flags
		stale = append(stale, sourcesIn(b.original)...)
	}
	b.newest = after(b.newest)
	for _, name := range stale {
		if err := folder.Chtimes(name, b.newest, b.newest); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (b *buildFolder) copyOriginal(ctx context.Context) error {
	removeAll(b.root)
	b.edits, b.newest, b.frozen = nil, time.Time{}, map[string]frozenFile{}
	c := copier{file: func(from, to string, info fs.FileInfo) error {
		b.frozen[to] = frozenFile{from, info}
		b.newest = later(b.newest, info.ModTime())
		return copyFile(from, to, info)
	}}
	return errors.Join(c.copyTree(ctx, b.original, b.path(".")),
		os.Mkdir(filepath.Join(b.root, "temp"), 0o700), os.Mkdir(filepath.Join(b.root, "frozen"), 0o700))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// after returns the earliest time from now on that a build tool takes for later than t.
func after(t time.Time) time.Time {
	tick := time.Microsecond
	if runtime.GOOS == "darwin" { // whose make counts whole seconds
		tick = time.Second
	}
	if t.Nanosecond() == 0 { // and so does this file system
		tick = coarsestTick
	}
	return later(time.Now(), t.Add(tick))
}

// compile runs the build in a folder within a copy of home. It removes the old program
// first, which could else pass for the new one.
func (recipe Recipe) compile(ctx context.Context, home authorFolder, copied, folder, temp string) error {
	if recipe.Build == "" {
		return nil
	}
	program, isOwn := programIn(copied, home.moveEngine(recipe.Engine, copied))
	if isOwn && isCompiled(program) {
		real, _ := filepath.EvalSymlinks(program)
		if _, ok := within(copied, real); ok {
			os.Remove(real)
		}
	}
	if err := home.moveCommand(recipe.Build, copied).run(ctx, copied, folder, temp, recipe.Timeout); err != nil {
		return err
	}
	if _, err := exec.LookPath(program); isOwn && err != nil {
		return &BuildError{Err: fmt.Errorf("it made no program %s; --engine must name what --build makes", recipe.Engine.Engine.Command[0])}
	}
	return nil
}

// programIn returns an engine's program, and whether that is the copy's own and no interpreter.
func programIn(copied string, p Player) (path string, isOwn bool) {
	absolute := func(word string) string {
		if filepath.IsAbs(word) {
			return word
		}
		return filepath.Join(p.Engine.Dir, word)
	}
	program := p.Engine.Command[0]
	_, isInside := within(copied, absolute(program))
	hasScript := slices.ContainsFunc(p.Engine.Command[1:], func(word string) bool { return isFile(absolute(word)) })
	return absolute(program), isInside && filepath.Base(program) != program && !hasScript
}

func isCompiled(path string) bool { return bytes.IndexByte(headOf(path), 0) >= 0 }

// headOf returns the first bytes of a regular file.
func headOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 256))
	return head
}

// freeze keeps the copy as it is now in a new folder. Only what has changed takes room and time.
func (b *buildFolder) freeze(ctx context.Context, kept string) error {
	settled := b.newest.Add(-coarsestTick) // a later file may have changed twice in one tick
	c := copier{file: func(from, to string, info fs.FileInfo) error {
		b.newest = later(b.newest, info.ModTime())
		if info.ModTime().After(settled) {
			return copyFile(from, to, info)
		}
		old, ok := b.frozen[from]
		if !ok || old.info.Size() != info.Size() || !old.info.ModTime().Equal(info.ModTime()) {
			old = frozenFile{filepath.Join(b.root, "frozen", digestOf(from)), info}
			os.Remove(old.path)
			if err := copyFile(from, old.path, info); err != nil {
				return err
			}
			b.frozen[from] = old
		}
		if os.Link(old.path, to) != nil { // not every file system has hard links
			return copyFile(from, to, info)
		}
		return nil
	}}
	return c.copyTree(ctx, b.path("."), kept)
}

var (
	headerEndings = strings.Fields(".h .hh .hpp .hxx .h++ .inc .inl .ipp .tcc .def")
	cEndings      = strings.Fields(".c .cc .cpp .cxx .c++ .cu .m .mm .s .asm")
	otherEndings  = strings.Fields(".rs .go .java .kt .scala .cs .fs .nim .zig .d .pas .swift .hs .ml .ts .pyx .v .odin .f90 .adb")
	includeLine   = regexp.MustCompile(`(?m)^[ \t]*[#%][ \t]*include[ \t]*["<](?:[^">\n]*[/\\])?([^">\n]+)`)
)

func hasEnding(name string, endings ...[]string) bool {
	return slices.Contains(slices.Concat(endings...), strings.ToLower(filepath.Ext(name)))
}

// sourcesIn lists the files in a folder that a compiler might read.
func sourcesIn(folder string) (names []string) {
	fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && hasEnding(name, headerEndings, cEndings, otherEndings) {
			names = append(names, filepath.FromSlash(name))
		}
		return nil
	})
	return names
}

// readIncludes lists, for the base name of each included file, the files that include it.
func readIncludes(folder string) map[string][]string {
	includers := map[string][]string{}
	for _, name := range sourcesIn(folder) {
		if !hasEnding(name, headerEndings, cEndings) {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(folder, name))
		for _, match := range includeLine.FindAllSubmatch(text, -1) {
			included := strings.ToLower(string(match[1]))
			includers[included] = append(includers[included], name)
		}
	}
	return includers
}

// withIncluders adds all that includes the given files, however indirectly, since many a
// Makefile does not know. It reports false if it cannot tell who uses a header.
func withIncluders(names []string, includers map[string][]string) (all []string, isKnown bool) {
	isKnown = true
	given := len(names)
	for i := 0; i < len(names); i++ {
		found := includers[strings.ToLower(filepath.Base(names[i]))]
		if i < given && len(found) == 0 && hasEnding(names[i], headerEndings) {
			isKnown = false
		}
		for _, name := range found {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names, isKnown
}
