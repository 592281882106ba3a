package main

import (
	"cmp"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/eval"
)

// weightsNames ends the help of a flag that takes weights.
const weightsNames = "a file, a stored id, default, material or zero"

// addWeightsDB gives a --db to a command that needs one only to find stored weights.
func addWeightsDB(cmd *cobra.Command) {
	if flags := cmd.Flags(); flags.Lookup("weights") != nil && flags.Lookup("db") == nil {
		flags.String("db", defaultDB, "the database `FILE` that a stored id of weights refers to")
	}
}

// storedWeights returns the weights that an id names in the command's database. It
// returns nil for any other name, and for a number that is also the name of a file.
func storedWeights(cmd *cobra.Command, name string) (*eval.Weights, error) {
	if _, err := strconv.ParseInt(name, 10, 64); err != nil {
		return nil, nil
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return nil, nil
	}
	path, _ := cmd.Flags().GetString("db") // a command may lack the flag
	path = cmp.Or(path, defaultDB)
	found, err := findWeights(cmd, path, name)
	if err != nil {
		return nil, fmt.Errorf("stored weights %s: %w", name, err)
	}
	return found.Weights, guard(cmd, path)
}

// loadWeights is [eval.Load] with stored ids.
func loadWeights(cmd *cobra.Command, name string) (*eval.Weights, error) {
	if stored, err := storedWeights(cmd, name); stored != nil || err != nil {
		return stored, err
	}
	return eval.Load(name)
}
