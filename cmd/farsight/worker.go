package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/internal/cluster"
)

func workerCommand() *cobra.Command {
	var worker cluster.Worker
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Play games for selfplay, train and spsa on other machines",
		Long: "A worker plays for every run that was given the same --nats server, until it is stopped. It needs no\n" +
			"files, and may start first, join and leave at any time.",
		Example: "  farsight worker --nats nats://192.168.1.5:4222",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 { // not quoted, as it may hold a password
				return errors.New("worker takes no arguments; give the server as --nats URL")
			}
			return nil
		},
	}
	threadsFlag(cmd, &worker.Threads)
	readServer := natsFlags(cmd, "the `URL` of the NATS server to take games from")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if worker.Server, err = readServer(); err != nil {
			return err
		}
		if worker.Server.URL == "" {
			return usagef("worker needs --nats URL")
		}
		return reporter(cmd)(worker.Work(cmd.Context()))
	}
	return cmd
}
