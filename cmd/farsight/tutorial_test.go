package main

import (
	"flag"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

var remakeLab = flag.Bool("remake-lab", false, "measure the tables of docs/lab.md again and rewrite them")

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	// A prompt is followed by a command, which backslashes may continue, and its output.
	prompt    = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?:[^$\n].*)?\n)*)`)
	shellWord = regexp.MustCompile(`'[^']*'|"[^"]*"|[^\s\\]+`)
)

func shellWords(command string) []string {
	words := shellWord.FindAllString(command, -1)
	for i, word := range words {
		words[i] = strings.Trim(word, `'"`)
	}
	return words
}

// shownOutput matches what a page shows. A line of "..." stands for any lines, and
// "..." within a line for any part of that line.
func shownOutput(shown string) *regexp.Regexp {
	pattern := ""
	for line := range strings.Lines(shown) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*")
		}
	}
	return regexp.MustCompile(`\A` + pattern + `\z`)
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(page), "\r\n", "\n")
}

func TestTutorial(t *testing.T) {
	runPage(t, readPage(t, "../../docs/tutorial.md"), func(args []string, shown string) (string, string) { return mustRun(t, args...), shown })
}

// runPage runs each command of a page, through a function that returns what it prints and
// what it should. "cat FILE" makes the file shown.
func runPage(t *testing.T, page string, farsight func(args []string, shown string) (got, want string)) {
	t.Chdir(t.TempDir())
	ran := 0
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		for _, step := range prompt.FindAllStringSubmatch(block[1], -1) {
			ran++
			switch words, shown := shellWords(step[1]), step[2]; words[0] {
			case "cat":
				if err := os.WriteFile(words[1], []byte(shown), 0o600); err != nil {
					t.Fatal(err)
				}
			case "farsight":
				if got, want := farsight(words[1:], shown); !shownOutput(want).MatchString(got) {
					t.Errorf("%s\nprints\n%s\nbut the page shows\n%s", step[1], got, shown)
				}
			default:
				t.Errorf("cannot run %s", step[1])
			}
		}
	}
	if want := strings.Count(page, "\n$ "); ran != want || ran == 0 {
		t.Errorf("ran %d of %d commands", ran, want)
	}
}

const labPage = "../../docs/lab.md"

// labRow matches a rung and its nodes in a table of the lab.
var labRow = regexp.MustCompile(`(?m)^([a-z][\w-]*) +(\d+) `)

// TestLabPage counts the nodes of the page's cheaper rows again. All of them would take a minute.
func TestLabPage(t *testing.T) {
	if *remakeLab {
		remakeLabPage(t)
	}
	const cheap = 250_000
	blocks := consoleBlock.FindAllString(readPage(t, labPage), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no table")
	}
	for _, block := range blocks {
		checked := 0
		for _, row := range labRow.FindAllStringSubmatch(block, -1) {
			rung, nodes := row[1], testkit.Must(strconv.Atoi(row[2]))
			if nodes > cheap {
				continue
			}
			checked++
			command := regexp.MustCompile(`--(rungs|from) \S+`).ReplaceAllString(prompt.FindStringSubmatch(block)[1], "")
			table := mustRun(t, append(shellWords(command)[1:], "--rungs", rung, "--time", "0", "--exact=false")...)
			if got := labRow.FindStringSubmatch(table); got == nil || got[1] != rung || got[2] != row[2] {
				t.Errorf("the page gives %s %d nodes; run this test with -remake-lab, for it is now\n%s", rung, nodes, table)
			}
		}
		if checked == 0 {
			t.Errorf("no row was checked in\n%s", block)
		}
	}
}

func remakeLabPage(t *testing.T) {
	page := consoleBlock.ReplaceAllStringFunc(readPage(t, labPage), func(block string) string {
		command := prompt.FindStringSubmatch(block)[1]
		table := mustRun(t, shellWords(command)[1:]...)
		table = table[:strings.LastIndex(table, "\n\n")] // without the footnote
		return "```console\n$ " + command + "\n" + table + "\n```"
	})
	mustWork(t, os.WriteFile(labPage, []byte(page), 0o644))
}
