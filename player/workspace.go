package player

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"
)

// defaultBuildTimeout is far more than any engine's build takes.
const defaultBuildTimeout = 15 * time.Minute

// Recipe says how another engine is made from its source.
type Recipe struct {
	// Folder holds the source. It is the current folder if empty, and is only ever read.
	Folder string
	// Build runs in a copy of the folder. It is empty for an engine that needs no build.
	Build BuildCommand
	// Engine is the player that a build makes, as it would be run in the folder.
	Engine Player
	// Copies is how many builds may run at once. Zero is one.
	Copies int
	// Timeout is how long a build may take. Zero is 15 minutes.
	Timeout time.Duration
	// Omit lists files that the copies do without, such as a database.
	Omit []string
}

// Edits holds new texts for some files of an engine, by their paths.
type Edits map[string][]byte

// Workspace builds versions of another engine in temporary copies of its folder.
// It is safe for many goroutines.
type Workspace struct {
	recipe   Recipe
	home     authorFolder
	temp     *tempFolder
	original string                     // the folder as it was at the start, which never changes
	includes func() map[string][]string // of the original
	idle     chan *buildFolder

	mutex  sync.Mutex
	builds map[string]*keptBuild // by content
	count  int
	spent  time.Duration
}

// A keptBuild is a build that is made, or being made.
type keptBuild struct {
	done  chan struct{}
	err   error
	users int
}

// OpenWorkspace copies an engine's folder, so that later changes to it do not matter.
// It also removes the copies that killed processes have left. The caller must close it.
func OpenWorkspace(ctx context.Context, recipe Recipe) (*Workspace, error) {
	home, err := findAuthorFolder(recipe.Folder)
	if err != nil {
		return nil, err
	}
	if err := home.checkEngine(recipe); err != nil {
		return nil, err
	}
	temp, err := newTempFolder()
	if err != nil {
		return nil, fmt.Errorf("making room for builds: %w", err)
	}
	w := &Workspace{
		recipe: recipe, home: home, temp: temp, original: filepath.Join(temp.path, "original"),
		idle: make(chan *buildFolder, max(1, recipe.Copies)), builds: map[string]*keptBuild{},
	}
	w.includes = sync.OnceValue(func() map[string][]string { return readIncludes(w.original) })
	for i := range cap(w.idle) {
		w.idle <- &buildFolder{Workspace: w, root: filepath.Join(temp.path, "copy-"+strconv.Itoa(i+1))}
	}
	if err := copySource(ctx, home.real, w.original, append(slices.Clone(recipe.Omit), temp.path), nil); err != nil {
		w.Close()
		return nil, fmt.Errorf("copying %s: %w", home.real, err)
	}
	return w, nil
}

// Close removes all copies and builds. Their engines should have been closed first.
func (w *Workspace) Close() { w.temp.remove() }

// Original returns a file as it was when the workspace was opened.
func (w *Workspace) Original(path string) ([]byte, error) {
	name, err := w.locate(path)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(w.original, name))
}

// locate returns the one name that a file has in every copy, however its path is spelt or linked.
func (w *Workspace) locate(path string) (string, error) {
	name, ok := w.home.within(path)
	if !ok {
		return "", fmt.Errorf("%s lies outside %s, which is what gets copied and built; run this in the engine's folder", path, w.home.real)
	}
	real, err := filepath.EvalSymlinks(filepath.Join(w.original, name))
	name, ok = within(w.original, real)
	if err != nil || !ok {
		return "", fmt.Errorf("%s: no such file in %s", path, w.home.real)
	}
	return name, nil
}

// Build returns the engine with some files edited and all others original. The player can
// be used until it is discarded, whatever is built meanwhile. The same content is built only
// once. If the build itself fails or hangs, the error is a [*BuildError].
func (w *Workspace) Build(ctx context.Context, edits Edits) (Player, error) {
	return w.build(ctx, edits, false)
}

// BuildWhole is [Workspace.Build] in a fresh copy, for a build that overlooks what has changed.
func (w *Workspace) BuildWhole(ctx context.Context, edits Edits) (Player, error) {
	return w.build(ctx, edits, true)
}

func (w *Workspace) build(ctx context.Context, edits Edits, whole bool) (Player, error) {
	changes, err := w.changes(edits)
	if err != nil {
		return Player{}, err
	}
	digest := sha256.New()
	fmt.Fprintln(digest, whole)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		fmt.Fprintf(digest, "%q %x\n", name, sha256.Sum256(changes[name]))
	}
	key := fmt.Sprintf("%.8x", digest.Sum(nil))
	folder := filepath.Join(w.temp.path, "builds", key, filepath.Base(w.home.real))
	err = w.once(ctx, key, func() error {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case idle := <-w.idle:
			defer func() { w.idle <- idle }()
			return idle.build(ctx, changes, whole, folder)
		}
	})
	if err != nil {
		return Player{}, err
	}
	built := w.home.moveEngine(w.recipe.Engine, folder)
	built.Name = cmp.Or(built.Name, "build "+key[:8])
	return built, nil
}

// changes returns the edits that change something, by their names in a copy.
func (w *Workspace) changes(edits Edits) (Edits, error) {
	changes := Edits{}
	for path, text := range edits {
		name, err := w.locate(path)
		if err != nil {
			return nil, err
		}
		original, err := os.ReadFile(filepath.Join(w.original, name))
		if err != nil {
			return nil, err
		}
		if bytes.Equal(text, original) {
			continue
		}
		if other, ok := changes[name]; ok && !bytes.Equal(other, text) {
			return nil, fmt.Errorf("%s is named twice, by different paths", name)
		}
		changes[name] = bytes.Clone(text)
	}
	return changes, nil
}

// once calls build unless the content has been built, or has failed to.
func (w *Workspace) once(ctx context.Context, key string, build func() error) error {
	for {
		w.mutex.Lock()
		kept, isKnown := w.builds[key]
		if !isKnown {
			kept = &keptBuild{done: make(chan struct{})}
			w.builds[key] = kept
		}
		kept.users++
		w.mutex.Unlock()

		if !isKnown {
			kept.err = build()
			if !isVerdict(kept.err) {
				w.mutex.Lock()
				delete(w.builds, key)
				w.mutex.Unlock()
			}
			close(kept.done)
			return kept.err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-kept.done:
			if isVerdict(kept.err) {
				return kept.err
			}
		}
	}
}

// isVerdict reports whether the outcome of a build is due to its content.
func isVerdict(err error) bool {
	_, failed := errors.AsType[*BuildError](err)
	return err == nil || failed
}

// Discard frees the room of a build. One that was asked for twice must be discarded twice.
func (w *Workspace) Discard(built Player) {
	inside, ok := within(filepath.Join(w.temp.path, "builds"), built.Engine.Dir)
	if !ok {
		return
	}
	key := firstElement(inside)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if kept := w.builds[key]; kept != nil {
		kept.users--
		if kept.users == 0 {
			delete(w.builds, key)
			removeAll(filepath.Join(w.temp.path, "builds", key))
		}
	}
}

// Builds returns how many builds have been run, failed ones too, and the sum of their times.
func (w *Workspace) Builds() (count int, spent time.Duration) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.count, w.spent
}

func (w *Workspace) countBuild(began time.Time) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.count++
	w.spent += time.Since(began)
}
