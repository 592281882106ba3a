package main

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

// outputCases gives, for each output flag, command lines that lack only that flag.
// Each reads the file "input".
var outputCases = map[string][]string{
	"dump --out":           {"dump --format pgn --db input"},
	"export --out":         {"export --weights input", "export --target input", "export --target pesto --refit input"},
	"export --patch":       {"export --target pesto --weights input", "export --target input"},
	"horizon list --out":   {"horizon list --db input"},
	"horizon rate --set":   {"horizon rate input", "horizon rate --db input"},
	"horizon rate --csv":   {"horizon rate input", "horizon rate --db input"},
	"horizon rate --svg":   {"horizon rate input", "horizon rate --db input"},
	"horizon review --out": {"horizon review input", "horizon review a.pgn --referee input"},
	"horizon show --svg":   {"horizon show startpos --weights input", "horizon show startpos --weights input,depth=1", "horizon show startpos --referee input"},
	"improve --patch":      {"improve --target input", "improve --openings input", "improve --data input"},
	"lab --csv":            {"lab input", "lab --weights input"},
	"lab --plot":           {"lab input"},
	"match --log":          {"match zero zero --openings input", "match zero uci:./input"},
	"tournament --log":     {"tournament zero zero --openings input"},
	"match --pgn":          {"match zero zero --openings input", "match zero input,depth=1", "match zero uci:./input", "match zero uci:x,option.Book=input"},
	"tournament --pgn":     {"tournament zero zero --openings input", "tournament zero zero input,depth=1"},
	"spsa --out":           {"spsa input", "spsa default --openings input", "spsa default --set input", "spsa uci:./input --draft"},
	"spsa --patch":         {"spsa --params input", "spsa --openings input"},
	"spsa --weights-out":   {"spsa input", "spsa default --params input"},
	"terms emit --out":     {"terms emit input"},
	"terms suggest --out":  {"terms suggest input", "terms suggest --from input", "terms suggest --with input", "terms suggest --db input"},
	"train --out":          {"train --openings input", "train --nats-creds input"},
	"tree --out":           {"tree --draw svg --file input"},
	"tune --out":           {"tune input", "tune --openings input", "tune --with input"},
	"weights read --out":   {"weights read input", "weights read a.c --target input"},
	"weights show --out":   {"weights show input"},
}

// notOutputs are the flags that take text and write no file that it names.
const notOutputs = `addr algo allow-host anchor by data db draw fen file format from heuristic k language move movetime nats nats-ca
	nats-cert nats-creds nats-key nats-nkey off openings order pack package peer player pov referee replay rungs sprt sprt-model standard
	subject target tc terms to weights build engine teacher freeze params only objective optimiser polish-by set with`

func TestEveryFlagThatTakesTextIsGuardedOrKnownToWriteNothing(t *testing.T) {
	var walk func(path string, cmd *cobra.Command)
	walk = func(path string, cmd *cobra.Command) {
		path += cmd.Name() + " "
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			value, isPath := flag.Value.(*pathValue)
			guarded := isPath && value.mayReplace != nil
			kind, _ := pflag.UnquoteUsage(flag)
			takesText := strings.HasPrefix(flag.Value.Type(), "string") || kind == "FILE"
			switch name := path + "--" + flag.Name; {
			case (kind == "FILE" || kind == "WEIGHTS") && !isPath:
				t.Errorf("%s names a file: add it with fileFlag or weightsFlag", name)
			case guarded && outputCases[name] == nil:
				t.Errorf("%s needs a row in outputCases", name)
			case !guarded && (outputCases[name] != nil || takesText && !slices.Contains(strings.Fields(notOutputs), flag.Name)):
				t.Errorf("%s: add it with outputFlag if it names a file to write, and else list it in notOutputs", name)
			}
		})
		for _, child := range cmd.Commands() {
			walk(path, child)
		}
	}
	for _, group := range groups {
		for _, newCommand := range group.commands {
			walk("", newCommand())
		}
	}
}

func TestNoOutputDestroysADatabaseOrAnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "selfplay", "--games", "1", "--depth", "1", "--db", "other.db")
	mustRun(t, "export", "--weights", "material", "--out", "input")
	mustWork(t, errors.Join(os.Symlink("input", "soft"), os.Link("input", "hard"), os.Symlink("other.db", "games"),
		os.Mkdir("sub", 0o755), os.WriteFile("piped", []byte("piped"), 0o644)))
	state := func() (all []string) {
		for _, name := range []string{"other.db", "input", "piped"} {
			all = append(all, string(testkit.Must(os.ReadFile(name))))
		}
		return all
	}
	before, stdin := state(), testkit.Must(os.Open("piped"))
	defer stdin.Close()
	for name, lines := range outputCases {
		for _, line := range lines {
			for _, out := range []string{"other.db", "games", "other.db-wal", "input", "sub/../input", "soft", "hard", "piped"} {
				args := append(strings.Fields(line), name[strings.Index(name, "--"):], out)
				var message strings.Builder
				if status := execute(t.Context(), args, stdin, io.Discard, &message); status != exitUsage || !strings.Contains(message.String(), "would overwrite") {
					t.Errorf("%q: status %d, %q", args, status, &message)
				}
				if !slices.Equal(state(), before) {
					t.Fatalf("%q changed a file", args)
				}
			}
		}
	}
	mustFail(t, exitUsage, "would overwrite", "train", "--db", "new.db", "--out", "sub/../new.db")
	mustFail(t, exitUsage, "would overwrite", "train", "--db", "new.db", "--out", "new.db-wal")
	mustFail(t, exitUsage, "would overwrite", "tune", "default", "--out", "default")
	mustFail(t, exitUsage, "would overwrite", "lab", "--csv", "new.svg", "--plot", "new.svg")
}

func TestAnEarlierResultMayBeReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "export", "--weights", "zero", "--out", "default")
	mustRun(t, "export", "--weights", "default", "--out", "default")
	if got := testkit.Must(eval.Load("./default")); got.Hash() != eval.Default().Hash() {
		t.Errorf("the file holds %s", got.Hash())
	}
	mustRun(t, "weights", "show", "default", "--out", "default")
	mustRun(t, "match", "zero", "material", "--games", "2", "--depth", "1", "--pgn", "zero")
	mustRun(t, "export", "--target", "pesto", "--out", "pesto")
	mustRun(t, "export", "--target", "json", "--out", "json")
	mustRun(t, "train", "--from", "./default", "--out", "./default", "--generations", "1", "--games", "2", "--nodes", "1")
}
