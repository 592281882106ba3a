package main

import (
	"github.com/spf13/cobra"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
)

// withFlag adds --with, and returns the function that reads its terms files.
func withFlag(cmd *cobra.Command, usage string) func() ([]formula.Term, error) {
	paths := filesFlag(cmd, new([]string), "with", "a terms `FILE` "+usage+"; it can be repeated")
	return func() (all []formula.Term, err error) {
		for _, path := range *paths {
			terms, err := eval.LoadFormulas(path)
			if err != nil {
				return nil, err
			}
			all = append(all, terms...)
		}
		_, err = eval.Zero().With(all...) // two files may use one name
		return all, err
	}
}

// loadWith returns the weights with a name, and with the terms of --with.
func loadWith(cmd *cobra.Command, name string, readTerms func() ([]formula.Term, error)) (*eval.Weights, error) {
	terms, err := readTerms()
	if err != nil {
		return nil, err
	}
	weights, err := loadWeights(cmd, name)
	if err != nil {
		return nil, err
	}
	return weights.With(terms...)
}
