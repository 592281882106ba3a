package player

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/process"
)

// submoduleMode marks a submodule among the files of an index.
const submoduleMode = "160000"

// A repository is only ever read. One with an index of our own can check out elsewhere.
type repository struct {
	gitDir   string // found from the work tree if empty
	workTree string
	index    string
}

// gitSettings keep git from writing to the repository, and from leaving files out.
var gitSettings = []string{
	"--no-optional-locks", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "index.sparse=false",
	"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "submodule.recurse=false",
}

// git returns what a command prints, without the last newline.
func (r repository) git(ctx context.Context, arguments ...string) (string, error) {
	var output bytes.Buffer
	var complaint outputTail
	cmd := exec.Command("git", slices.Concat(gitSettings, arguments)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.workTree, &output, &complaint
	cmd.Env = append(withoutRepository(cmd.Environ()), "GIT_TERMINAL_PROMPT=0")
	if r.gitDir != "" {
		cmd.Env = append(cmd.Env, "GIT_DIR="+r.gitDir, "GIT_WORK_TREE="+r.workTree)
	}
	if r.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+r.index)
	}
	err := process.Run(ctx, cmd)
	if _, failed := errors.AsType[*exec.ExitError](err); failed && len(complaint) > 0 {
		err = fmt.Errorf("git says: %s", strings.TrimSpace(strings.TrimPrefix(string(complaint), "fatal: ")))
	}
	return strings.TrimSuffix(output.String(), "\n"), err
}

// list returns the entries that a command with -z prints.
func (r repository) list(ctx context.Context, arguments ...string) ([]string, error) {
	output, err := r.git(ctx, arguments...)
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 }), err
}

// findRepository returns the repository around a folder, its top, and the folder within that.
func findRepository(ctx context.Context, path string) (r repository, top authorFolder, folder string, err error) {
	here, err := findAuthorFolder(path)
	if err != nil {
		return r, top, "", err
	}
	r.workTree = here.real
	if r.workTree, err = r.git(ctx, "rev-parse", "--show-toplevel"); err != nil {
		return r, top, "", fmt.Errorf("a git: player needs git, and must be run in the engine's repository: %w", err)
	}
	if r.gitDir, err = r.git(ctx, "rev-parse", "--absolute-git-dir"); err != nil {
		return r, top, "", err
	}
	if top, err = findAuthorFolder(r.workTree); err != nil {
		return r, top, "", err
	}
	r.workTree = top.real
	folder, _ = within(top.real, here.real)
	if typed, ok := strings.CutSuffix(here.typed, string(filepath.Separator)+folder); ok || folder == "." {
		top.typed = typed
	}
	return r, top, folder, nil
}

// describe looks a revision up by name.
func (r repository) describe(ctx context.Context, name string) (Revision, error) {
	if name == "" {
		return Revision{Order: math.MaxInt}, nil
	}
	// Two steps, since a search such as ":/fix" would take the suffix for a part of its text.
	commit, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name)
	if err == nil && !strings.HasPrefix(commit, "^") {
		commit, err = r.git(ctx, "rev-parse", "--verify", "--quiet", commit+"^{commit}")
	}
	if err != nil || strings.HasPrefix(commit, "^") {
		return Revision{}, cmp.Or(ctx.Err(), fmt.Errorf("%q names no single commit of %s; give a branch, a tag, an id or such as HEAD~2", name, r.workTree))
	}
	subject, err := r.git(ctx, "log", "-1", "--no-show-signature", "--format=%s", commit, "--")
	if err != nil {
		return Revision{}, err
	}
	ancestors, err := r.git(ctx, "rev-list", "--count", commit, "--")
	order, _ := strconv.Atoi(ancestors)
	return Revision{Name: name, Commit: commit, Subject: subject, Order: order}, err
}

// tracked lists the files and the submodules in the index, the latter with their commits.
func (r repository) tracked(ctx context.Context) (files []string, submodules map[string]string, err error) {
	entries, err := r.list(ctx, "ls-files", "-z", "--stage")
	submodules = map[string]string{}
	for _, entry := range entries {
		about, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); fields[0] == submoduleMode {
			submodules[name] = fields[1]
		} else {
			files = append(files, name)
		}
	}
	return files, submodules, err
}

// checkOut writes the files of a commit and of its submodules to a new folder.
func (r repository) checkOut(ctx context.Context, commit, to, scratch string) error {
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	out := repository{r.gitDir, to, filepath.Join(scratch, "index-"+digestOf(to))}
	if _, err := out.git(ctx, "read-tree", commit); err != nil {
		return err
	}
	if _, err := out.git(ctx, "checkout-index", "--all"); err != nil {
		return err
	}
	_, submodules, err := out.tracked(ctx)
	if err != nil {
		return err
	}
	for path, commit := range submodules {
		submodule, ok := r.submodule(ctx, out, path)
		if !ok {
			warnOfSubmodule(ctx, path)
			continue
		}
		if err := submodule.checkOut(ctx, commit, filepath.Join(to, path), scratch); err != nil {
			return fmt.Errorf("the submodule %s at %.7s, which may have to be fetched: %w", path, commit, err)
		}
	}
	return nil
}

func warnOfSubmodule(ctx context.Context, path string) {
	run.ReporterOf(ctx).Warnf(`the submodule %s has not been cloned, so the engine is built without it; "git submodule update --init" gets it`, path)
}

// submodule finds the history of a submodule of a checked-out commit. It may since have
// been moved or removed, and git then keeps it under the name that the commit gives it.
func (r repository) submodule(ctx context.Context, out repository, path string) (repository, bool) {
	workTree := filepath.Join(r.workTree, path)
	var places []string
	settings, _ := out.list(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if value == path && filepath.IsLocal(name) {
			common, _ := out.git(ctx, "rev-parse", "--git-common-dir") // of a linked work tree
			places = append(places, filepath.Join(r.gitDir, "modules", name), filepath.Join(common, "modules", name))
		}
	}
	for _, place := range append(places, filepath.Join(workTree, ".git")) {
		if gitDir, err := out.git(ctx, "rev-parse", "--resolve-git-dir", place); err == nil {
			return repository{gitDir: gitDir, workTree: workTree}, true
		}
	}
	return repository{}, false
}

// standing adds to a set the paths of all sources in the work tree and in its submodules: what
// git tracks, and new files that it does not ignore, unless a build or a match has made them.
func (r repository) standing(ctx context.Context, paths map[string]bool) error {
	files, submodules, err := r.tracked(ctx)
	if err != nil {
		return err
	}
	others, err := r.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	for _, name := range others {
		if strings.HasSuffix(name, "/") { // a repository that is yet to be added
			submodules[name] = ""
		} else if !hasEnding(name, outputEndings) && !isCompiled(filepath.Join(r.workTree, name)) {
			files = append(files, name)
		}
	}
	for path := range submodules {
		files = append(files, path)
		workTree := filepath.Join(r.workTree, path)
		if _, err := os.Lstat(filepath.Join(workTree, ".git")); err != nil {
			warnOfSubmodule(ctx, path)
		} else if err := (repository{workTree: workTree}).standing(ctx, paths); err != nil {
			return fmt.Errorf("the submodule %s: %w", path, err)
		}
	}
	for _, name := range files {
		for path := filepath.Join(r.workTree, name); path != r.workTree && !paths[path]; path = filepath.Dir(path) {
			paths[path] = true
		}
	}
	return nil
}
