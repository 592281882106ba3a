package numbers

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/tuning/internal/source"
)

// Source is a file to find numbers in.
type Source struct {
	Path string // its extension gives the language
	Text []byte
	// Lines are those whose numbers are listed. With none, all are.
	Lines []Lines
	// UsesOnly lists none of its numbers. It only shows how the others' names are used.
	UsesOnly bool
}

// Lines is a range of lines, counted from 1, with both ends.
type Lines struct{ From, To int }

func (s Source) includes(line int) bool {
	return len(s.Lines) == 0 || slices.ContainsFunc(s.Lines, func(l Lines) bool { return l.From <= line && line <= l.To })
}

// Load reads the files that arguments name as FILE or FILE:FROM-TO, relative
// to dir. After them come their neighbours in the same language, as UsesOnly:
// a piece value that the evaluation only compares may be added up next door.
func Load(dir string, arguments []string) ([]Source, error) {
	var sources []Source
	for _, argument := range arguments {
		s, err := load(dir, argument)
		if err != nil {
			return nil, err
		}
		switch i := indexOfFile(dir, sources, s.Path); {
		case i < 0:
			sources = append(sources, s)
		case s.Lines == nil || sources[i].Lines == nil:
			sources[i].Lines = nil
		default:
			sources[i].Lines = append(sources[i].Lines, s.Lines...)
		}
	}
	return withNeighbours(dir, sources), nil
}

var lineRange = regexp.MustCompile(`^(.+):([0-9]{1,9})(?:-([0-9]{1,9}))?$`)

func load(dir, argument string) (Source, error) {
	s := Source{Path: filepath.Clean(argument)}
	if match := lineRange.FindStringSubmatch(argument); match != nil {
		from, _ := strconv.Atoi(match[2]) // the pattern lets only numbers through
		to := from
		if match[3] != "" {
			to, _ = strconv.Atoi(match[3])
		}
		if from < 1 || to < from {
			return s, fmt.Errorf("%s: lines count from 1, and the first comes first, as in %s:10-80", argument, match[1])
		}
		s.Path, s.Lines = filepath.Clean(match[1]), []Lines{{from, to}}
	}
	info, err := os.Stat(within(dir, s.Path))
	switch {
	case err != nil:
		return s, err
	case !info.Mode().IsRegular():
		return s, fmt.Errorf("%s is not a file; name the source files that hold the numbers", s.Path)
	case info.Size() > source.MaxBytes:
		return s, fmt.Errorf("%s: larger than the limit of %d MiB", s.Path, source.MaxBytes>>20)
	}
	if s.Text, err = os.ReadFile(within(dir, s.Path)); err != nil {
		return s, err
	}
	last := 1 + max(bytes.Count(s.Text, []byte("\n")), bytes.Count(s.Text, []byte("\r")))
	if s.Lines != nil && s.Lines[0].From > last {
		return s, fmt.Errorf("%s: the file ends before line %d", argument, s.Lines[0].From)
	}
	return s, nil
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// indexOfFile finds a file among the sources, however its path is spelt.
func indexOfFile(dir string, sources []Source, path string) int {
	info, _ := os.Stat(within(dir, path)) // what is missing is the same as nothing
	return slices.IndexFunc(sources, func(s Source) bool {
		other, _ := os.Stat(within(dir, s.Path))
		return os.SameFile(info, other)
	})
}

// Limits on the neighbours that are read. A larger file is generated data.
const (
	neighbourBytes = 256 << 10
	maxNeighbours  = 200
)

func withNeighbours(dir string, named []Source) []Source {
	sources := named
	for _, s := range named {
		entries, _ := os.ReadDir(within(dir, filepath.Dir(s.Path))) // they are only an aid
		for _, entry := range entries {
			path := filepath.Join(filepath.Dir(s.Path), entry.Name())
			if family(path) != family(s.Path) || strings.Contains(strings.ToLower(entry.Name()), "test") || len(sources) >= len(named)+maxNeighbours {
				continue
			}
			if info, err := entry.Info(); err != nil || info.Size() > neighbourBytes || indexOfFile(dir, sources, path) >= 0 {
				continue
			}
			if neighbour, err := load(dir, path); err == nil {
				neighbour.UsesOnly = true
				sources = append(sources, neighbour)
			}
		}
	}
	return sources
}

// family returns a path's extension, which is one for all of C and C++.
func family(path string) string {
	extension := strings.ToLower(filepath.Ext(path))
	if slices.Contains([]string{".h", ".hh", ".hpp", ".cc", ".cpp", ".cxx", ".inc", ".inl"}, extension) {
		return ".c"
	}
	return extension
}
