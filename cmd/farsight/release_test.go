package main

import (
	"cmp"
	"context"
	"database/sql"
	"flag"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/internal/web"
)

var renewRelease = flag.Bool("renew-release", false, "add today's surface to testdata/release, if it keeps the last release's")

// A surface is what programs can rely on, as lines of "NAME" or "NAME: SHAPE".
type surface []string

func (s *surface) add(format string, args ...any) { *s = append(*s, fmt.Sprintf(format, args...)) }

// shapes returns the shapes of each name. A line without one gives "".
func (s surface) shapes() map[string][]string {
	shapes := map[string][]string{}
	for _, line := range s {
		name, shape, _ := strings.Cut(line, ": ")
		shapes[name] = append(shapes[name], shape)
	}
	return shapes
}

// breaks says which lines of an earlier surface no longer hold.
func (s surface) breaks(earlier surface) (faults []string) {
	shapes := s.shapes()
	for _, line := range earlier {
		name, shape, _ := strings.Cut(line, ": ")
		if now, exists := shapes[name]; !exists {
			faults = append(faults, name+" was released, and is gone")
		} else if shape != "" && !slices.Contains(now, shape) {
			faults = append(faults, fmt.Sprintf("%s was released as %q, and is now %q", name, shape, strings.Join(now, " or ")))
		}
	}
	return slices.Compact(faults)
}

func TestASurfaceMayOnlyGrow(t *testing.T) {
	earlier := surface{"gone: number", "changed: number", "kept: text", "any shape"}
	got := surface{"changed: text", "kept: number", "kept: text", "any shape: list", "new"}.breaks(earlier)
	want := []string{"gone was released, and is gone", `changed was released as "number", and is now "text"`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// If this fails, mend the code: the records change only when a release is made.
func TestTheReleasedSurfaceStands(t *testing.T) {
	for name, extract := range map[string]func(*testing.T) surface{
		"go": goSurface, "commands": commandSurface, "json": jsonSurface, "json-worker": workerSurface,
		"sql": viewSurface, "uci": optionSurface, "routes": routeSurface,
	} {
		t.Run(name, func(t *testing.T) {
			path, earlier := recordPath(t), released(t)
			today := extract(t)
			for _, fault := range today.breaks(earlier) {
				t.Error(fault)
			}
			if *renewRelease && !t.Failed() {
				if name == "go" {
					today = goSurfaceAfter(t, today) // a type that moved may now go by its new name
				}
				lines := slices.Compact(slices.Sorted(slices.Values(today)))
				mustWork(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644))
			} else if len(earlier) == 0 {
				t.Errorf("%s is empty", path)
			}
		})
	}
}

// recordPath returns the file that is named after the running subtest.
func recordPath(t *testing.T) string {
	return testkit.Must(filepath.Abs("testdata/release/" + filepath.Base(t.Name()) + ".txt"))
}

func released(t *testing.T) surface {
	return strings.FieldsFunc(readPage(t, recordPath(t)), func(r rune) bool { return r == '\n' })
}

// flagKinds names a flag's kind of value by its type. Any other type takes text.
var flagKinds = map[string]string{
	"bool": "switch", "N": "whole number", "int": "whole number", "int64": "whole number", "uint64": "whole number",
	"float64": "number", "duration": "duration", "stringSlice": "list with commas", "stringArray": "repeated text",
}

func commandSurface(t *testing.T) (s surface) {
	// Only run puts the whole tree together, so a command is planted in it.
	planted, others := &cobra.Command{Use: "planted"}, commands
	commands = append(slices.Clip(others), func() *cobra.Command { return planted })
	defer func() { commands = others }()
	mustRun(t, "--help")
	root := planted.Root()
	root.RemoveCommand(planted)

	var walk func(cmd *cobra.Command)
	walk = func(cmd *cobra.Command) {
		s.add("%s", cmd.CommandPath())
		note := func(f *pflag.Flag) {
			s.add("%s --%s: %s", cmd.CommandPath(), f.Name, cmp.Or(flagKinds[f.Value.Type()], "text"))
			if f.Shorthand != "" {
				s.add("%s -%s: --%s", cmd.CommandPath(), f.Shorthand, f.Name)
			}
		}
		cmd.LocalFlags().VisitAll(note)
		cmd.InheritedFlags().VisitAll(note)
		for _, child := range cmd.Commands() {
			walk(child)
		}
	}
	walk(root)
	return s
}

func viewSurface(t *testing.T) (s surface) {
	path := filepath.Join(t.TempDir(), "new.db")
	mustRun(t, "selfplay", "--db", path, "--games", "1", "--depth", "1", "--seed", "1")
	db := testkit.Must(sql.Open("sqlite3", path))
	defer db.Close()
	var columns string
	mustWork(t, db.QueryRow(`SELECT group_concat(v.name || '.' || c.name, ' ')
		FROM sqlite_schema v, pragma_table_info(v.name) c WHERE v.type = 'view'`).Scan(&columns))
	return strings.Fields(columns)
}

func optionSurface(t *testing.T) (s surface) {
	var answer strings.Builder
	run(t.Context(), nil, strings.NewReader("uci\nquit\n"), &answer, io.Discard)
	for _, option := range regexp.MustCompile(`(?m)^option name (.+) type (\w+)`).FindAllStringSubmatch(answer.String(), -1) {
		s.add("option %s: %s", option[1], option[2])
	}
	return s
}

// routeSurface finds the patterns in the source, since a ServeMux does not list
// its own, and keeps those by which the server really routes a request.
func routeSurface(t *testing.T) (s surface) {
	server := testkit.Must(web.New(t.Context(), web.Config{Database: filepath.Join(t.TempDir(), "none.db")}))
	defer server.Close()
	ended, end := context.WithCancel(t.Context())
	end() // so that no handler starts a search
	pattern, wildcard := regexp.MustCompile(`"(([A-Z]+) (/[^" ]*))"`), regexp.MustCompile(`\{\w+\}`)
	for _, file := range testkit.Must(filepath.Glob("../../internal/web/*.go")) {
		for _, found := range pattern.FindAllStringSubmatch(readPage(t, file), -1) {
			route, method, path := found[1], found[2], wildcard.ReplaceAllString(found[3], "1")
			if strings.HasSuffix(path, "/") {
				path += "anything"
			}
			request := httptest.NewRequestWithContext(ended, method, "http://localhost"+strings.TrimSuffix(path, "{$}"), nil)
			if server.ServeHTTP(httptest.NewRecorder(), request); request.Pattern == route {
				s.add("%s", wildcard.ReplaceAllString(route, "*"))
			}
		}
	}
	return s
}
