package main

import (
	"errors"
	"math"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/improve"
	"github.com/farsight/farsight/tuning/sheet"
)

const weightsSourcesHelp = "Weights are default, material, zero, a weights file, or an id from 'farsight weights list'."

func weightsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "weights",
		Short:   "List, show and compare weights, or read them from an engine's source",
		Long:    "List, show and compare weights, or read them from an engine's source.\n" + weightsSourcesHelp,
		Example: "  farsight weights show default --terms material,pins",
	}
	cmd.AddCommand(weightsListCommand(), weightsShowCommand(), weightsCompareCommand(), weightsReadCommand())
	return cmd
}

const modelsHelp = " A model that tune fitted to a trace will do too."

// findSubject is findWeights for the commands that also take a model.
func findSubject(cmd *cobra.Command, name string) (sheet.Subject, error) {
	if _, isStored := player.StoredID(name); !isStored {
		return sheet.LoadSubject(cmd.Context(), name)
	}
	w, err := findWeights(cmd, name)
	if err != nil {
		return sheet.Subject{}, err
	}
	return sheet.Own(w), nil
}

func weightsReadCommand() *cobra.Command {
	var job export.Reading
	var target string
	cmd := &cobra.Command{
		Use:   "read SOURCE...",
		Short: "Turn the tables in an engine's source into a weights file, or draft their profile",
		Long: "Turn the tables in an engine's source files into a weights file, through the engine's profile.\n" +
			"Without --target, list the arrays that look like tables, in the draft of a profile with its guesses marked.\n" +
			"With --build and --engine, the draft is measured on the engine, and a given profile is checked against it.\n" +
			"A draft replaces no file.",
		Example: "  farsight weights read src/eval.c --out mine.toml\n  farsight weights read src/eval.c --target mine.toml --out mine.json",
		Args:    cobra.MinimumNArgs(1),
	}
	targetFlag(cmd, &target, "a ready profile or a profile `FILE` (default: draft one)")
	outputFlag(cmd, &job.Out, "out", "", "the `FILE` to write (default: standard output)")
	cmd.Flags().BoolVar(&job.Force, "force", false, "read the tables even if they do not look as the profile says")
	build := addBuildFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, sources []string) (err error) {
		job.Sources = sources
		if job.Out == "-" {
			job.Out = ""
		}
		if target != "" {
			job.Profile, err = loadProfile(target)
		} else if filepath.Ext(job.Out) == ".json" {
			err = usagef("weights need a --target; without one, --out takes the draft of a profile, such as mine.toml")
		}
		if err != nil {
			return err
		}
		return withEngine(cmd, build, improve.Job{Patch: sources}, func(engine export.Engine) error {
			job.Engine = engine
			return reportExport(cmd)(job.Run(cmd.Context()))
		})
	}
	return cmd
}

func weightsListCommand() *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the built-in weights and those in the database",
		Example: "  farsight weights list",
		Args:    cobra.NoArgs,
	}
	dbFlag(cmd, &path)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var stored []store.WeightsInfo
		db, err := store.Open(cmd.Context(), path, store.ReadOnly)
		if err == nil {
			defer db.Close()
			stored, err = db.ListWeights(cmd.Context())
		}
		if errors.Is(err, store.ErrNoDatabase) && !cmd.Flags().Changed("db") {
			notef(cmd, "%v", err)
		} else if err != nil {
			return err
		}
		list := sheet.NewList(stored)
		return printResult(cmd, list, list.Write)
	}
	return cmd
}

func weightsShowCommand() *cobra.Command {
	var path, out string
	var names []string
	cmd := &cobra.Command{
		Use:     "show [WEIGHTS]",
		Short:   "Show each term with its meaning and values",
		Long:    "Show each term with its meaning, its values and any stored standard errors.\n" + weightsSourcesHelp + modelsHelp,
		Example: "  farsight weights show default --terms material,passers\n  farsight weights show 3 --out generation2.json",
		Args:    cobra.MaximumNArgs(1),
	}
	dbFlag(cmd, &path)
	cmd.Flags().StringSliceVar(&names, "terms", nil, "only these groups or terms, as `NAME,...`")
	outputFlag(cmd, &out, "out", "", "also write all the weights to a weights `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, err := findSubject(cmd, append(args, "default")[0])
		if err != nil {
			return err
		}
		terms, err := w.Select(names)
		if err != nil {
			return usageError{err}
		}
		if out != "" {
			if err := writeOutput(cmd, out, w.WriteFile); err != nil || out == "-" {
				return err
			}
		}
		sheet := w.Sheet(terms)
		return printResult(cmd, sheet, sheet.Write)
	}
	return cmd
}

func weightsCompareCommand() *cobra.Command {
	const defaultTop = 20
	var path string
	var names []string
	var top int
	cmd := &cobra.Command{
		Use:     "compare A B",
		Short:   "Show how two sets of weights differ",
		Long:    "Show how weights B differ from A, by group and by largest change.\n" + weightsSourcesHelp + modelsHelp,
		Example: "  farsight weights compare material default",
		Args:    cobra.ExactArgs(2),
	}
	dbFlag(cmd, &path)
	cmd.Flags().StringSliceVar(&names, "terms", nil, "only these groups or terms, as `NAME,...`")
	intFlag(cmd, &top, "top", defaultTop, 1, math.MaxInt32, "how many of the largest changes to list")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var sides [2]sheet.Subject
		for i, name := range args {
			if sides[i], err = findSubject(cmd, name); err != nil {
				return err
			}
		}
		if err := sheet.Align(&sides[0], &sides[1]); err != nil {
			return err
		}
		terms, err := sides[0].Select(names)
		if err != nil {
			return usageError{err}
		}
		comparison := sides[0].Compare(sides[1], terms, top)
		return printResult(cmd, comparison, comparison.Write)
	}
	return cmd
}
