package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/export"
)

// A pathValue is a flag's value that may name files. The guard finds them by this type.
type pathValue struct {
	pflag.Value
	// files returns the files that one value stands for.
	files func(value string) []string
	// mayReplace is nil unless the flag names an output. It then holds the flags whose files it may replace.
	mayReplace []string
}

// markPaths gives a declared flag the type that the guard looks for.
func markPaths(cmd *cobra.Command, name string, files func(value string) []string) *pathValue {
	flag := cmd.Flags().Lookup(name)
	value := &pathValue{Value: flag.Value, files: files}
	flag.Value = value
	if flag.DefValue == "[]" {
		flag.DefValue = "" // which the help leaves out
	}
	return value
}

func (p *pathValue) paths() (paths []string) {
	values := []string{p.String()}
	if list, ok := p.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	for _, value := range values {
		if value != "" && value != "-" {
			paths = append(paths, p.files(value)...)
		}
	}
	return paths
}

func itself(path string) []string { return []string{path} }

// fileFlag adds a flag that names a file to read.
func fileFlag(cmd *cobra.Command, path *string, name, fallback, usage string) *string {
	cmd.Flags().StringVar(path, name, fallback, usage)
	markPaths(cmd, name, itself)
	return path
}

// filesFlag adds a fileFlag that can be repeated.
func filesFlag(cmd *cobra.Command, paths *[]string, name, usage string) *[]string {
	cmd.Flags().StringArrayVar(paths, name, nil, usage)
	markPaths(cmd, name, itself)
	return paths
}

// weightsFlag adds a flag that names weights.
func weightsFlag(cmd *cobra.Command, weights *string, name, fallback, usage string) *string {
	cmd.Flags().StringVar(weights, name, fallback, usage)
	markPaths(cmd, name, func(value string) []string { return withoutBuiltIn(value) })
	return weights
}

// databaseFlag adds --db. The database is guarded even before it is made.
func databaseFlag(cmd *cobra.Command, path *string, fallback, usage string) *string {
	cmd.Flags().StringVar(path, "db", fallback, usage)
	markPaths(cmd, "db", atomicfile.DatabaseFiles)
	return path
}

// targetFlag adds --target, which names a language, a ready profile or a file.
func targetFlag(cmd *cobra.Command, target *string, usage string) *string {
	cmd.Flags().StringVar(target, "target", "", usage)
	markPaths(cmd, "target", func(value string) []string {
		if slices.Contains(export.Languages(), value) || slices.Contains(export.Targets(), value) {
			return nil
		}
		return itself(value)
	})
	return target
}

// outputFlag adds a flag that names a file to write. It may be the file of a flag in mayReplace, but of no other.
func outputFlag(cmd *cobra.Command, path *string, name, fallback, usage string, mayReplace ...string) {
	fileFlag(cmd, path, name, fallback, usage)
	markOutput(cmd, name, mayReplace...)
}

// markOutput makes a declared file flag an output.
func markOutput(cmd *cobra.Command, name string, mayReplace ...string) {
	cmd.Flags().Lookup(name).Value.(*pathValue).mayReplace = append(mayReplace, name)
}

// withoutBuiltIn drops the names of weights that need no file.
func withoutBuiltIn(names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(player.BuiltInWeights(), name) })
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
		output, isPath := out.Value.(*pathValue)
		if !isPath || output.mayReplace == nil {
			return
		}
		others := slices.Clone(inputs)
		cmd.Flags().VisitAll(func(other *pflag.Flag) {
			if value, ok := other.Value.(*pathValue); ok && !slices.Contains(output.mayReplace, other.Name) {
				others = append(others, value.paths()...)
			}
		})
		for _, path := range output.paths() {
			if refusal := atomicfile.Guard(path, cmd.InOrStdin(), others...); refusal != nil && err == nil {
				err = usagef("--%s %w; name another file", out.Name, refusal)
			}
		}
	})
	return err
}
