package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
)

// weightsNames ends the help of a flag that takes weights.
const weightsNames = "a file, a stored id, default, material or zero"

// addWeightsDB gives a --db to a command that needs one only to find stored weights.
func addWeightsDB(cmd *cobra.Command) {
	if flags := cmd.Flags(); flags.Lookup("weights") != nil && flags.Lookup("db") == nil {
		databaseFlag(cmd, new(string), defaultDB, "the database `FILE` that a stored id of weights refers to")
	}
}

// weightsDB returns the database in which a command looks for stored weights.
func weightsDB(cmd *cobra.Command) string {
	path, _ := cmd.Flags().GetString("db") // a command may lack the flag
	return cmp.Or(path, defaultDB)
}

// weightsFiles returns the file from which the named weights are read, if there is one.
func weightsFiles(cmd *cobra.Command, name string) []string {
	if _, isStored := player.StoredID(name); isStored {
		return []string{weightsDB(cmd)}
	}
	return withoutBuiltIn(name)
}

// findWeights reads the named weights, and guards the file that they come from.
func findWeights(cmd *cobra.Command, name string) (store.Weights, error) {
	found, err := player.FindWeights(cmd.Context(), name, weightsDB(cmd))
	if _, isStored := player.StoredID(name); isStored && err == nil {
		err = guard(cmd, weightsDB(cmd))
	}
	return found, err
}

// loadWeights is findWeights for a command that needs only the values.
func loadWeights(cmd *cobra.Command, name string) (*eval.Weights, error) {
	found, err := findWeights(cmd, name)
	return found.Weights, err
}

// storedWeights is loadWeights for a job that reads files itself. It returns nil unless the name is a stored id.
func storedWeights(cmd *cobra.Command, name string) (*eval.Weights, error) {
	if _, isStored := player.StoredID(name); !isStored {
		return nil, nil
	}
	return loadWeights(cmd, name)
}
