package main

import (
	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/status"
	"github.com/farsight/farsight/data/store"
)

func statusCommand() *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Sum up a database: games, runs, generations and matches",
		Example: "  farsight status --db farsight.db",
		Args:    cobra.NoArgs,
	}
	dbFlag(cmd, &path)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return withDB(cmd, path, store.ReadOnly, func(db *store.DB) error {
			return reporter(cmd)(status.Read(cmd.Context(), db, path))
		})
	}
	return cmd
}
