package main

import (
	"errors"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/view/weightsview"
)

const weightsSourcesHelp = "Weights are default, material, zero, a weights file, or an id from 'farsight weights list'."

func weightsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "weights",
		Short:   "List, show and compare weights",
		Long:    "List, show and compare weights.\n" + weightsSourcesHelp,
		Example: "  farsight weights show default --terms material,pins",
	}
	cmd.AddCommand(weightsListCommand(), weightsShowCommand(), weightsCompareCommand())
	return cmd
}

// findWeights returns built-in weights, those of a file, or, for a number, those
// stored under that id. Only then is the database opened.
func findWeights(cmd *cobra.Command, dbPath, name string) (found store.Weights, err error) {
	if id, err := strconv.ParseInt(name, 10, 64); err == nil {
		err = withDB(cmd, dbPath, store.ReadOnly, func(db *store.DB) (err error) {
			found, err = db.Weights(cmd.Context(), id)
			return err
		})
		return found, err
	}
	return weightsview.Load(name)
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
		list := weightsview.NewList(stored)
		return report(cmd, list, list.Write)
	}
	return cmd
}

func weightsShowCommand() *cobra.Command {
	var path, out string
	var names []string
	cmd := &cobra.Command{
		Use:     "show [WEIGHTS]",
		Short:   "Show each term with its meaning and values",
		Long:    "Show each term with its meaning, its values and any stored standard errors.\n" + weightsSourcesHelp,
		Example: "  farsight weights show default --terms material,passers\n  farsight weights show 3 --out generation2.json",
		Args:    cobra.MaximumNArgs(1),
	}
	dbFlag(cmd, &path)
	cmd.Flags().StringSliceVar(&names, "terms", nil, "only these groups or terms, as `NAME,...`")
	outputFlag(cmd, &out, "out", "", "also write all the weights to a weights `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		terms, err := weightsview.Select(names)
		if err != nil {
			return usageError{err}
		}
		w, err := findWeights(cmd, path, append(args, "default")[0])
		if err != nil {
			return err
		}
		if out != "" {
			if err := writeOutput(cmd, out, w.Weights.Write); err != nil || out == "-" {
				return err
			}
		}
		sheet := weightsview.NewSheet(w, terms)
		return report(cmd, sheet, sheet.Write)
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
		Long:    "Show how weights B differ from A, by group and by largest change.\n" + weightsSourcesHelp,
		Example: "  farsight weights compare material default",
		Args:    cobra.ExactArgs(2),
	}
	dbFlag(cmd, &path)
	cmd.Flags().StringSliceVar(&names, "terms", nil, "only these groups or terms, as `NAME,...`")
	intFlag(cmd, &top, "top", defaultTop, 1, math.MaxInt32, "how many of the largest changes to list")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		terms, err := weightsview.Select(names)
		if err != nil {
			return usageError{err}
		}
		var sides [2]store.Weights
		for i, name := range args {
			if sides[i], err = findWeights(cmd, path, name); err != nil {
				return err
			}
		}
		comparison := weightsview.Compare(sides[0], sides[1], terms, top)
		return report(cmd, comparison, comparison.Write)
	}
	return cmd
}
