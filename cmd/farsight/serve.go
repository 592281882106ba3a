package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/internal/web"
)

func serveCommand() *cobra.Command {
	var config web.Config
	var address string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Study games, blunders and weights in a browser",
		Long: "Serve a page with the database's training runs, findings, games and weights, and a board for\n" +
			"analysis and play. It stores nothing, so it can run beside train. Ctrl-C stops it.",
		Example: "  farsight serve\n  farsight serve --db games.db --addr 127.0.0.1:9000",
		Args:    cobra.NoArgs,
	}
	dbFlag(cmd, &config.Database)
	cmd.Flags().StringVar(&address, "addr", "127.0.0.1:8064", "the `HOST:PORT` to listen on; port 0 takes a free one")
	cmd.Flags().StringSliceVar(&config.Hosts, "allow-host", nil, "answer to these host `NAMES` too, beside localhost and the address")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		host, port, err := net.SplitHostPort(address)
		if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
			return usagef("--addr is %q, want HOST:PORT, such as 127.0.0.1:8064", address)
		}
		listener, err := net.Listen("tcp", address)
		if err != nil {
			return fmt.Errorf("%w; choose another --addr, or port 0 for a free one", err)
		}
		defer listener.Close()
		config.Hosts = append(config.Hosts, host)
		server, err := web.New(cmd.Context(), config)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, server.Close()) }()
		if err := announce(cmd, *listener.Addr().(*net.TCPAddr)); err != nil {
			return err
		}
		return server.Serve(listener)
	}
	return cmd
}

// announce prints where the page is, and warns if other machines can reach it.
func announce(cmd *cobra.Command, at net.TCPAddr) error {
	if !at.IP.IsLoopback() {
		warnf(cmd, "%v is not a loopback address. The page has no password, so anyone who can reach it "+
			"can read the database and keep the engine busy.", &at)
	}
	if at.IP.IsUnspecified() {
		at.IP = net.IPv4(127, 0, 0, 1)
	}
	url := fmt.Sprintf("http://%v/", &at)
	return printResult(cmd, map[string]string{"url": url}, func(w io.Writer) { fmt.Fprintf(w, "Open %s in a browser. Ctrl-C stops the server.\n", url) })
}
