package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/farsight/farsight/internal/run"
)

// Server says how to reach NATS. Only URL is needed.
type Server struct {
	// URL is one address, or several with commas between. It may hold a user and
	// password or a token, so it must never be shown.
	URL                   string
	User, Password, Token string
	// These are the paths of files.
	Creds, NKey, CA, Cert, Key string
}

// Name returns the addresses without their secrets. Its error quotes nothing,
// since in a malformed address any part may be the secret.
func (s Server) Name() (string, error) {
	malformed := errors.New("want an address such as nats://HOST:4222 or tls://USER:PASSWORD@HOST:4222, " +
		"with any of / ? # % , @ in a password or token written as %XX")
	var names []string
	for address := range strings.SplitSeq(s.URL, ",") {
		if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
			address = "nats://" + address
		}
		u, err := url.Parse(address)
		// An @ anywhere else means that a secret was cut at one of those signs.
		if err != nil || u.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) ||
			u.User == nil && strings.Contains(s.URL, "@") || strings.Count(address, "@") > 1 {
			return "", malformed
		}
		names = append(names, u.Scheme+"://"+u.Host)
	}
	return strings.Join(names, ","), nil
}

func (s Server) credentials() (options []nats.Option, err error) {
	if s.User != "" {
		options = append(options, nats.UserInfo(s.User, s.Password))
	}
	if s.Token != "" {
		options = append(options, nats.Token(s.Token))
	}
	if s.Creds != "" {
		options = append(options, nats.UserCredentials(s.Creds))
	}
	if s.CA != "" {
		options = append(options, nats.RootCAs(s.CA))
	}
	if s.Cert != "" {
		options = append(options, nats.ClientCert(s.Cert, s.Key))
	}
	if s.NKey != "" {
		option, err := nats.NkeyOptionFromSeed(s.NKey)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.NKey, err)
		}
		options = append(options, option)
	}
	return options, nil
}

var errUnreachable = errors.New("nothing answers there")

// A link is a connection that mends itself for as long as the server allows.
type link struct {
	name     string
	conn     *nats.Conn
	jet      jetstream.JetStream
	queue    jetstream.Consumer
	reporter *run.Reporter
	back     chan struct{} // gets a signal after each reconnection
	closed   chan struct{}
}

func dial(ctx context.Context, server Server, role string) (*link, error) {
	name, err := server.Name()
	if err != nil {
		return nil, err
	}
	l := &link{name: name, reporter: run.ReporterOf(ctx), back: make(chan struct{}, 1), closed: make(chan struct{})}
	options, err := server.credentials()
	if err == nil {
		l.conn, err = nats.Connect(server.URL, append(options, l.behaviour(role)...)...)
	}
	if err != nil {
		return nil, l.explain(markUnreachable(err))
	}
	err = l.checkPayload("Farsight", leastPayload)
	if err == nil {
		l.jet, err = jetstream.New(l.conn)
	}
	if err == nil {
		// Of several that create the queue at the same moment, some may fail.
		if l.queue, err = l.openQueue(ctx); err != nil && pause(ctx, retryPause) {
			l.queue, err = l.openQueue(ctx)
		}
	}
	if err != nil {
		l.close()
		return nil, l.explain(err)
	}
	return l, nil
}

// markUnreachable picks out the failures to connect that waiting may cure. A
// tunnel or a container's port accepts and then hangs up while the server is down.
func markUnreachable(err error) error {
	network, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, nats.ErrTLS):
		return err
	case isNetwork && (network.Op == "dial" || network.Op == "read"):
		return fmt.Errorf("%w: %w", errUnreachable, network.Err)
	case errors.Is(err, nats.ErrNoServers), errors.Is(err, io.EOF):
		return errUnreachable
	}
	return err
}

func (l *link) behaviour(role string) []nats.Option {
	const pingEvery = 10 * time.Second
	return []nats.Option{
		nats.Name("farsight " + role),
		nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.PingInterval(pingEvery),
		nats.ReconnectBufSize(-1), // every sender retries by itself
		nats.DisconnectErrHandler(func(conn *nats.Conn, _ error) {
			if !conn.IsClosed() {
				l.reporter.Notef("Lost %s; trying again until it is back", l.name)
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) {
			l.reporter.Notef("Connected to %s again", l.name)
			signal(l.back)
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { l.reporter.Warnf("%v", l.explain(err)) }),
		nats.ClosedHandler(func(*nats.Conn) { close(l.closed) }),
	}
}

// leastPayload holds any built-in weights, and a batch of several games.
const leastPayload = 64 << 10

// checkPayload refuses a message that is larger than the server takes.
func (l *link) checkPayload(what string, size int) error {
	most := l.conn.MaxPayload()
	if int64(size) <= most || most == 0 {
		return nil
	}
	return fmt.Errorf("%w is %d bytes, and %s needs %d; raise it in the server's configuration, or leave it at the default of 1MB", errSmallPayload, most, what, size)
}

var errSmallPayload = errors.New("its max_payload")

func (l *link) explain(err error) error { return fmt.Errorf("the NATS server %s: %w", l.name, err) }

// guard returns a context that also ends if the server turns us away for good.
func (l *link) guard(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		select {
		case <-l.closed:
			cancel(l.explain(errors.Join(l.conn.LastError(), nats.ErrConnectionClosed)))
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// close sends what is waiting, and returns after the last note.
func (l *link) close() {
	if l.conn.IsConnected() {
		_ = l.conn.FlushTimeout(heartbeat) // what is lost here is redelivered
	}
	l.conn.Close()
	<-l.closed
}

// signal wakes the reader of a channel with room for one, and never waits.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
