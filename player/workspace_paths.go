package player

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// authorFolder is where an engine's source lives. Paths into it are moved into a copy.
type authorFolder struct {
	typed string // absolute, as the shell's $PWD gives it
	real  string // without symbolic links
}

func findAuthorFolder(path string) (home authorFolder, err error) {
	if home.typed, err = filepath.Abs(cmp.Or(path, ".")); err != nil {
		return home, err
	}
	home.real, err = filepath.EvalSymlinks(home.typed)
	return home, err
}

// within returns a path relative to a folder, if it lies there. It follows no links.
func within(folder, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

func firstElement(path string) string {
	first, _, _ := strings.Cut(path, string(filepath.Separator))
	return first
}

// within returns a path relative to the folder, if it lies there under any of its names.
func (home authorFolder) within(path string) (relative string, ok bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(home.real, path)
	}
	for _, folder := range []string{home.real, home.typed} {
		if relative, ok := within(folder, path); ok {
			return relative, true
		}
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", false
	}
	return within(home.real, filepath.Join(parent, filepath.Base(path)))
}

// checkEngine refuses an engine that no build in a copy could change.
func (home authorFolder) checkEngine(recipe Recipe) error {
	engine := recipe.Engine.Engine
	if len(engine.Command) == 0 {
		return errors.New("no engine is named; give the program that the build makes, as in --engine ./mine")
	}
	if _, ok := home.within(engine.Dir); !ok {
		return fmt.Errorf("the engine's folder, %s, lies outside %s, which is what gets copied and built", engine.Dir, home.real)
	}
	program := engine.Command[0]
	if len(engine.Command) > 1 {
		return nil // an interpreter
	}
	if filepath.Base(program) == program {
		return fmt.Errorf("the engine %s would be looked for on PATH, where no build in a copy can change it; write .%c%[1]s", program, filepath.Separator)
	}
	if !filepath.IsAbs(program) {
		program = filepath.Join(engine.Dir, program)
	}
	if _, ok := home.within(program); !ok {
		return fmt.Errorf("the engine %s lies outside %s, where no build in a copy can change it; name the program that the build makes", program, home.real)
	}
	return nil
}

// moveEngine returns a player as it runs in a copy of the folder. Paths into the
// folder lead into the copy, and relative paths out of it lead where they did.
func (home authorFolder) moveEngine(p Player, folder string) Player {
	dir, _ := home.within(p.Engine.Dir)
	move := func(word string) string {
		if filepath.IsAbs(word) {
			if relative, ok := home.within(word); ok {
				return filepath.Join(folder, relative)
			}
		} else if firstElement(filepath.Clean(word)) == ".." {
			path := filepath.Join(home.real, dir, word)
			if relative, ok := home.within(path); ok {
				return filepath.Join(folder, relative)
			}
			return path
		}
		return word
	}
	p.Engine.Dir = filepath.Join(folder, dir)
	p.Engine.Command = slices.Clone(p.Engine.Command)
	for i, word := range p.Engine.Command {
		p.Engine.Command[i] = move(word)
	}
	p.Engine.Options = slices.Clone(p.Engine.Options)
	for i, option := range p.Engine.Options {
		p.Engine.Options[i].Value = move(option.Value)
	}
	return p
}

// moveCommand keeps a line such as "make -C $PWD", once a shell has expanded it, from
// building in the author's folder.
func (home authorFolder) moveCommand(line BuildCommand, folder string) BuildCommand {
	const before, after = `(^|[\s"'=:;(]|-[A-Za-z])`, `($|[\s"'/\\:;&|)])`
	names := regexp.MustCompile(before + "(?:" + regexp.QuoteMeta(home.typed) + "|" + regexp.QuoteMeta(home.real) + ")" + after)
	moved := "${1}" + strings.ReplaceAll(folder, "$", "$$") + "${2}"
	for range 2 { // two names may share the space between them
		line = BuildCommand(names.ReplaceAllString(string(line), moved))
		if _, isInside := home.within(folder); isInside {
			break
		}
	}
	return line
}
