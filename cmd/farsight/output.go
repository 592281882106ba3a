package main

import (
	"bufio"
	"io"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/atomicfile"
)

func wantsJSON(cmd *cobra.Command) bool {
	wanted, _ := cmd.Flags().GetBool("json")
	return wanted
}

// printResult prints a command's result: as JSON under --json, and else by calling text.
func printResult(cmd *cobra.Command, result any, text func(w io.Writer)) error {
	return writeOutput(cmd, "", func(w io.Writer) error {
		if !wantsJSON(cmd) {
			text(w)
			return nil
		}
		return report.WriteResult(w, result, run.ReporterOf(cmd.Context()).Warnings())
	})
}

// A printable result has a form for people, beside its JSON.
type printable interface{ Print(w io.Writer) }

// reporter returns a function that takes what a job returns, and reports it unless the job failed.
func reporter(cmd *cobra.Command) func(printable, error) error {
	return func(result printable, err error) error {
		if err != nil {
			return err
		}
		return printResult(cmd, result, result.Print)
	}
}

// writeOutput sends what write produces to a file, all of it or none, or to
// standard output if the path is "" or "-".
func writeOutput(cmd *cobra.Command, path string, write func(w io.Writer) error) error {
	if path != "" && path != "-" {
		return atomicfile.Write(path, write)
	}
	run.ReporterOf(cmd.Context()).ClearBar()
	buffer := bufio.NewWriter(cmd.OutOrStdout())
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// notef prints a line on standard error.
func notef(cmd *cobra.Command, format string, args ...any) {
	run.ReporterOf(cmd.Context()).Notef(format, args...)
}

// warnf prints a warning on standard error, and keeps it for --json.
func warnf(cmd *cobra.Command, format string, args ...any) {
	run.ReporterOf(cmd.Context()).Warnf(format, args...)
}
