package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/sheet"
)

// outputKey marks a flag that names a file to write. Its values are the flags
// whose file it may replace.
const outputKey = "output"

// outputFlag adds a flag that names a file to write, which guard then checks.
func outputFlag(cmd *cobra.Command, path *string, name, fallback, usage string, mayReplace ...string) {
	cmd.Flags().StringVar(path, name, fallback, usage)
	markOutput(cmd, name, mayReplace...)
}

func markOutput(cmd *cobra.Command, name string, mayReplace ...string) {
	cmd.Flags().Lookup(name).Annotations = map[string][]string{outputKey: append(mayReplace, name)}
}

// filesOf returns the files that a flag names, going by what its help calls its value.
func filesOf(flag *pflag.Flag) []string {
	kind, _ := pflag.UnquoteUsage(flag)
	values := []string{flag.Value.String()}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	notFiles := []string{"", "-"}
	switch {
	case flag.Name == "db": // even one that is yet to be made
		return atomicfile.DatabaseFiles(values[0])
	case kind == "WEIGHTS":
		values = withoutBuiltIn(values...)
	case flag.Name == "target":
		notFiles = slices.Concat(notFiles, export.Languages(), export.Targets())
	case kind != "FILE":
		return nil
	}
	return slices.DeleteFunc(slices.Clone(values), func(v string) bool { return slices.Contains(notFiles, v) })
}

// withoutBuiltIn drops the names of weights that need no file.
func withoutBuiltIn(names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(sheet.BuiltIn, name) })
}

// filesAmong returns the arguments that may name files, going by what the command's form calls them.
func filesAmong(cmd *cobra.Command, args []string) []string {
	if strings.Contains(cmd.Use, "FILE") || strings.Contains(cmd.Use, "SOURCE") {
		return args
	}
	return withoutBuiltIn(args...)
}

// guard refuses an output that would destroy a database, a file that another flag
// names, or one of the given inputs. It runs before every command, with its arguments.
func guard(cmd *cobra.Command, inputs ...string) (err error) {
	cmd.Flags().VisitAll(func(out *pflag.Flag) {
		mayReplace, isOutput := out.Annotations[outputKey]
		if !isOutput {
			return
		}
		others := slices.Clone(inputs)
		cmd.Flags().VisitAll(func(other *pflag.Flag) {
			if !slices.Contains(mayReplace, other.Name) {
				others = append(others, filesOf(other)...)
			}
		})
		for _, path := range filesOf(out) {
			if refusal := atomicfile.Guard(path, cmd.InOrStdin(), others...); refusal != nil && err == nil {
				err = usagef("--%s %w; name another file", out.Name, refusal)
			}
		}
	})
	return err
}
