package main

import (
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/internal/cluster"
)

// natsFlags adds --nats and the flags for credentials. It returns the function
// that reads them, and the environment, once the command runs.
func natsFlags(cmd *cobra.Command, usage string) func() (cluster.Server, error) {
	var server cluster.Server
	flags := cmd.Flags()
	flags.StringVar(&server.URL, "nats", "", usage)
	fileFlag(cmd, &server.Creds, "nats-creds", "", "a NATS credentials `FILE`; or set NATS_TOKEN, or NATS_USER and NATS_PASSWORD")
	fileFlag(cmd, &server.NKey, "nats-nkey", "", "a `FILE` with a NATS user's seed")
	fileFlag(cmd, &server.CA, "nats-ca", "", "the `FILE` of the authority that signed the server's TLS certificate")
	fileFlag(cmd, &server.Cert, "nats-cert", "", "the `FILE` of this client's TLS certificate")
	fileFlag(cmd, &server.Key, "nats-key", "", "the `FILE` of that certificate's key")

	return func() (cluster.Server, error) {
		switch {
		case server == cluster.Server{} && !flags.Changed("nats"):
			return server, nil
		case server.URL == "":
			return server, usagef("--nats needs the URL of a server")
		case (server.Cert == "") != (server.Key == ""):
			return server, usagef("--nats-cert and --nats-key go together")
		}
		if _, err := server.Name(); err != nil {
			return server, usagef("--nats: %w", err)
		}
		server.User, server.Password, server.Token = os.Getenv("NATS_USER"), os.Getenv("NATS_PASSWORD"), os.Getenv("NATS_TOKEN")
		return server, nil
	}
}

// withoutSecrets hides what stands before an @ in a complaint about the command
// line, which quotes a server's address if that was given in the wrong place.
func withoutSecrets(message string) string {
	return regexp.MustCompile(`[^\s"]\S*@`).ReplaceAllString(message, "...@")
}

// workersFlags adds the flags of a command that can have workers play its games. It returns
// the function that connects to them, which gives nil without --nats.
func workersFlags(cmd *cobra.Command) (connect func() (*cluster.Coordinator, error)) {
	readServer := natsFlags(cmd, "the `URL` of a NATS server whose workers play the games")
	return func() (*cluster.Coordinator, error) {
		server, err := readServer()
		if err != nil || server.URL == "" {
			return nil, err
		}
		return cluster.Connect(cmd.Context(), server)
	}
}
