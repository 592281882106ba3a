// Farsight learns a readable chess evaluation from self-play, studies the
// blunders that a search's horizon causes, and exports the weights.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/process"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/internal/sys/version"
)

// Exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

// groups holds the constructors of all commands, by job. The help keeps their order.
var groups = []struct {
	title    string
	commands []func() *cobra.Command
}{
	{"Improve your own engine", []func() *cobra.Command{improveCommand, matchCommand, tournamentCommand, spsaCommand, exportCommand, checkCommand, suiteCommand}},
	{"Train and tune an evaluation", []func() *cobra.Command{trainCommand, tuneCommand, selfplayCommand, weightsCommand, termsCommand, evalCommand, workerCommand}},
	{"Study the horizon effect", []func() *cobra.Command{horizonCommand, serveCommand, searchCommand, labCommand, treeCommand, reachCommand}},
	{"Games and the database", []func() *cobra.Command{statusCommand, importCommand, dumpCommand}},
	{"The engine and the shell", []func() *cobra.Command{uciCommand, benchCommand, perftCommand, genfensCommand, completionCommand}},
}

func init() { cobra.EnableCommandSorting = false }

func main() {
	sysmem.LimitGarbage()
	cobra.MousetrapHelpText = "" // or a double click on Windows would not start the engine
	os.Exit(execute(process.UntilStopped(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// newRoot makes the tree of commands. The one that runs sets started.
func newRoot(started *bool) *cobra.Command {
	root := &cobra.Command{
		Use:   "farsight",
		Short: "Learn a readable chess evaluation from self-play",
		Long: "Farsight learns a readable chess evaluation from its own games, shows where a search is fooled\n" +
			"by its horizon, and exports the weights. With no command it is a UCI engine.",
		Example:       "  farsight train\n  farsight match weights.json material",
		Version:       version.Long(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().Bool("json", false, "print the result as one JSON object")
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, newCommand := range group.commands {
			cmd := newCommand()
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	prepare(root, started)
	root.SetVersionTemplate("farsight {{.Version}}\n")
	root.SetUsageTemplate(usageTemplate)
	return root
}

// execute runs one command line and returns its exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		args = []string{"uci"} // as a chess GUI starts an engine
	}
	started := false
	root := newRoot(&started)
	root.SetArgs(unpackGenfens(args))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	reporter := run.NewReporter(stderr)
	ctx = store.OnUpgrade(ctx, func(message string) { reporter.Warnf("%s", message) })
	cmd, err := root.ExecuteContextC(run.WithReporter(ctx, reporter))
	reporter.ClearBar()
	var usage usageError
	switch {
	case err == nil, isUnread(err, stdout):
		return exitDone
	case !started || errors.As(err, &usage):
		message := err.Error()
		if !started {
			message = withoutSecrets(message)
		}
		fmt.Fprintf(stderr, "farsight: %s\nSee '%s --help'.\n", message, cmd.CommandPath())
		return exitUsage
	case errors.As(err, new(run.Interruption)): // which says how to go on
	case errors.Is(err, context.Canceled) && ctx.Err() != nil:
		err = errors.New("interrupted")
	case process.IsClosedPipe(err):
		err = errors.New("the pipe was closed before all output was read")
	}
	fmt.Fprintf(stderr, "farsight: %v\n", err)
	return exitFailed
}

// isUnread reports whether all that went wrong is that the reader of standard
// output, such as head, has had enough.
func isUnread(err error, stdout io.Writer) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return !slices.ContainsFunc(joined.Unwrap(), func(err error) bool { return !isUnread(err, stdout) })
	}
	file, isFile := stdout.(*os.File)
	cause, hasPath := errors.AsType[*os.PathError](err)
	return process.IsClosedPipe(err) && (!isFile || hasPath && cause.Path == file.Name())
}

// prepare makes every command note that it began, since any error before that
// is one of usage, guard its outputs, and show its form when it gets the wrong arguments.
func prepare(cmd *cobra.Command, started *bool) {
	addWeightsDB(cmd)
	if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if err := check(cmd, args); err != nil {
				return fmt.Errorf("%w; the form is: %s", err, cmd.UseLine())
			}
			return nil
		}
	}
	if action := cmd.RunE; action != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			if strings.Contains(cmd.Use, "...") { // it takes any number
				args = process.ExpandWildcards(args)
			}
			if err := guard(cmd, filesAmong(cmd, args)...); err != nil {
				return err
			}
			return action(cmd, args)
		}
	} else if cmd.HasParent() {
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error {
			return usagef("%s needs a subcommand", cmd.Name())
		}
	}
	for _, child := range cmd.Commands() {
		prepare(child, started)
	}
}

// usageTemplate ends each help text with its example.
const usageTemplate = `Usage:
  {{if .HasAvailableSubCommands}}{{.CommandPath}} COMMAND{{else}}{{.UseLine}}{{end}}
{{range $group := .Groups}}
{{.Title}}:{{range $.Commands}}{{if and .IsAvailableCommand (eq .GroupID $group.ID)}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}
{{end}}{{if and .HasAvailableSubCommands (not .Groups)}}
Commands:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}
{{end}}
Flags:
{{.Flags.FlagUsagesWrapped 110}}{{if .HasExample}}
Example:
{{.Example}}
{{end}}`
