package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/internal/testkit"
)

// checkout is the root of the source tree.
const checkout = "../.."

// The changelog names what is gone, and the page of commands is made from the help.
const (
	changelog    = "CHANGELOG.md"
	commandsPage = "docs/commands.md"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```\n")
	codeSpan    = regexp.MustCompile("`([^`]+)`")
	// A command, which backslashes may continue, is followed in a transcript by its output.
	transcriptStep = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?:[^$\n].*)?\n)*)`)
	scriptStep     = regexp.MustCompile(`(?m)^((?:.*\\\n)*.+)\n()`)
	shellWord      = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s\\'"])+`)
)

// page is a Markdown file of the manual.
type page struct {
	path   string // from the checkout
	prose  string // all but the blocks
	blocks []block
}

// block is fenced text. CONTRIBUTING.md explains the words after the fence.
type block struct {
	language string
	marks    []string
	text     string
}

// step is a shell command of a block, with any output that the block shows.
type step struct{ command, shown string }

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func manualPages(t *testing.T) (pages []page) {
	root := os.DirFS(checkout)
	for _, path := range append(testkit.Must(fs.Glob(root, "*.md")), testkit.Must(fs.Glob(root, "docs/*.md"))...) {
		text := readPage(t, filepath.Join(checkout, path))
		p := page{path: path, prose: fencedBlock.ReplaceAllString(text, "")}
		for _, found := range fencedBlock.FindAllStringSubmatch(text, -1) {
			language, marks, _ := strings.Cut(found[1], " ")
			p.blocks = append(p.blocks, block{language, strings.Fields(marks), found[2]})
		}
		pages = append(pages, p)
	}
	if len(pages) == 0 {
		t.Fatal("the manual has no pages")
	}
	return pages
}

func (b block) has(mark string) bool { return slices.Contains(b.marks, mark) }

func (b block) steps() (steps []step) {
	form := map[string]*regexp.Regexp{"console": transcriptStep, "sh": scriptStep}[b.language]
	if form == nil {
		return nil
	}
	for _, found := range form.FindAllStringSubmatch(b.text, -1) {
		steps = append(steps, step{strings.ReplaceAll(found[1], "\\\n", ""), found[2]})
	}
	return steps
}

func (p page) spans() (spans []string) {
	for _, found := range codeSpan.FindAllStringSubmatch(p.prose, -1) {
		spans = append(spans, found[1])
	}
	return spans
}

// farsightArgs returns the arguments that a shell command gives to farsight, if it runs that.
func farsightArgs(command string) (args []string, found bool) {
	for _, word := range shellWord.FindAllString(command, -1) {
		switch {
		case !found:
			found = word == "farsight" || word == "./farsight"
		case strings.ContainsAny(word[:1], "#|<>&;"):
			return args, true
		default:
			args = append(args, strings.Trim(word, `'"`))
		}
	}
	return args, found
}

// parseCommand checks a command line without running it. One that is whole must have the right number of arguments.
func parseCommand(args []string, whole bool) error {
	if len(args) == 0 {
		return nil
	}
	cmd, rest, err := newRoot(new(bool)).Find(unpackGenfens(args))
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	if err := cmd.ParseFlags(rest); err != nil {
		return err
	}
	if whole || cmd.HasSubCommands() {
		return cmd.ValidateArgs(cmd.Flags().Args())
	}
	return nil
}

// allCommands lists a command and those below it.
func allCommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		all = append(all, allCommands(child)...)
	}
	return all
}

func TestEveryExampleParses(t *testing.T) {
	check := func(place, command string, whole bool) {
		args, _ := farsightArgs(command)
		if err := parseCommand(args, whole); err != nil {
			t.Errorf("%s: %s: %v", place, command, err)
		}
	}
	for _, p := range manualPages(t) {
		for _, b := range p.blocks {
			for _, s := range b.steps() {
				check(p.path, s.command, true)
			}
		}
		for _, span := range p.spans() {
			check(p.path, span, false)
		}
	}
	for _, cmd := range allCommands(newRoot(new(bool))) {
		for _, s := range (block{language: "sh", text: cmd.Example + "\n"}).steps() {
			check("the help of "+cmd.CommandPath(), s.command, true)
		}
	}
}

func TestWrongExamplesDoNotParse(t *testing.T) {
	for _, command := range []string{
		"farsight tarin", "farsight horizon scna", "./farsight train --tmie 3m", "farsight train --time soon", "cat x | farsight perft # 3",
	} {
		args, _ := farsightArgs(command)
		if parseCommand(args, true) == nil {
			t.Errorf("%s parses", command)
		}
	}
}

// A span of code that begins with a flag or a command names only flags of ours.
func TestFlagsInTheManualExist(t *testing.T) {
	commands, flagName := allCommands(newRoot(new(bool))), regexp.MustCompile(`(?:^|\s)--([a-z][a-z-]*)`)
	for _, p := range manualPages(t) {
		for _, span := range p.spans() {
			first, _, _ := strings.Cut(span, " ")
			ours := strings.HasPrefix(first, "--") || slices.ContainsFunc(commands, func(cmd *cobra.Command) bool { return cmd.Name() == first })
			if !ours || p.path == changelog {
				continue
			}
			for _, found := range flagName.FindAllStringSubmatch(span, -1) {
				if found[1] != "help" && !slices.ContainsFunc(commands, func(cmd *cobra.Command) bool { return cmd.Flag(found[1]) != nil }) {
					t.Errorf("%s: no command has --%s", p.path, found[1])
				}
			}
		}
	}
}

func TestGoNamesInTheManualExist(t *testing.T) {
	packages, declared := map[string]bool{}, map[string]bool{}
	listing := testkit.Must(exec.Command("go", "list", "-pgo=off", "-f", "{{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}", checkout+"/...").Output())
	for path := range strings.Lines(string(listing)) {
		file := testkit.Must(parser.ParseFile(token.NewFileSet(), strings.TrimSpace(path), nil, parser.SkipObjectResolution))
		packages[file.Name.Name] = true
		ast.Inspect(file, func(node ast.Node) bool {
			var names []*ast.Ident
			switch node := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.TypeSpec:
				names = append(names, node.Name)
			case *ast.ValueSpec:
				names = node.Names
			case *ast.FuncDecl:
				if node.Recv == nil {
					names = append(names, node.Name)
				}
			}
			for _, name := range names {
				declared[file.Name.Name+"."+name.Name] = true
			}
			return false
		})
	}
	goName := regexp.MustCompile(`^([a-z]+)\.[A-Z]\w*$`)
	for _, p := range manualPages(t) {
		for _, span := range p.spans() {
			found := goName.FindStringSubmatch(span)
			if found != nil && packages[found[1]] && !declared[span] && p.path != changelog {
				t.Errorf("%s: there is no %s", p.path, span)
			}
		}
	}
}

func TestGoSnippetsCompile(t *testing.T) {
	for _, p := range manualPages(t) {
		for _, b := range p.blocks {
			if b.language != "go" {
				continue
			}
			path := filepath.Join(t.TempDir(), "snippet.go")
			testkit.Check(t, os.WriteFile(path, []byte(b.text), 0o600))
			// This compiles, and saves the time of linking.
			if out, err := exec.Command("go", "list", "-export", "-pgo=off", path).CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", p.path, err, out)
			}
		}
	}
}

func TestLinks(t *testing.T) {
	heading, link := regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`\]\(([^)\s]+)\)`)
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	pages, anchors, linked := manualPages(t), map[string]bool{}, map[string]bool{}
	for _, p := range pages {
		for _, found := range heading.FindAllStringSubmatch(p.prose, -1) {
			anchor := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-")
			anchors[p.path+"#"+anchor] = true
		}
	}
	for _, p := range pages {
		for _, found := range link.FindAllStringSubmatch(p.prose, -1) {
			if strings.Contains(found[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(found[1], "#")
			target := p.path
			if file != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(p.path), file))
			}
			if _, err := os.Stat(filepath.Join(checkout, target)); err != nil || anchor != "" && !anchors[target+"#"+anchor] {
				t.Errorf("%s: the link to %s leads nowhere", p.path, found[1])
			}
			linked[target] = linked[target] || p.path == "README.md"
		}
	}
	for _, p := range pages {
		if p.path != "README.md" && !linked[p.path] {
			t.Errorf("the README has no link to %s", p.path)
		}
	}
}

// Comments, help texts, templates and scripts cite pages too.
func TestPagesThatTheSourceCitesExist(t *testing.T) {
	root, citation := os.DirFS(checkout), regexp.MustCompile(`\bdocs/[\w-]+\.md\b`)
	sources := []string{"", ".go", ".c", ".h", ".js", ".html", ".sql", ".toml"}
	testkit.Check(t, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "node_modules", "dist", "testdata"}, entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || path == "farsight" || !slices.Contains(sources, filepath.Ext(path)):
			return nil
		}
		for _, cited := range citation.FindAllString(readPage(t, filepath.Join(checkout, path)), -1) {
			if _, err := fs.Stat(root, cited); err != nil {
				t.Errorf("%s cites %s, which does not exist", path, cited)
			}
		}
		return nil
	}))
}
