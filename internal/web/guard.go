package web

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	maxRequestBytes = 256 << 10
	// Inline styles are allowed for the charts and heat maps; inline scripts are not.
	contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

// ServeHTTP answers a request, unless another site is behind it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("Cache-Control", "no-cache")
	r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
	switch {
	case !s.isOwnHost(r):
		http.Error(w, fmt.Sprintf("Farsight does not answer to the name %.100q. Open the address that 'farsight serve' printed, "+
			"or start it with --allow-host NAME.", r.Host), http.StatusForbidden)
	case isForeign(r):
		http.Error(w, "Farsight does not answer requests that other sites make.", http.StatusForbidden)
	default:
		s.routes.ServeHTTP(w, r)
	}
}

// isOwnHost keeps out a site that has pointed its own name at this machine. Any
// port will do, since a tunnel may change it.
func (s *Server) isOwnHost(r *http.Request) bool {
	name := (&url.URL{Host: r.Host}).Hostname()
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if ip := net.ParseIP(name); ip.IsLoopback() || ip != nil && local != nil && ip.Equal(local.IP) {
		return true
	}
	isName := func(host string) bool { return strings.EqualFold(host, name) }
	return name != "" && (isName("localhost") || slices.ContainsFunc(s.config.Hosts, isName))
}

// isForeign reports whether another site made the request. A link there may lead here.
func isForeign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		from, err := url.Parse(origin)
		return err != nil || !strings.EqualFold(from.Host, r.Host)
	}
	isLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	return strings.HasSuffix(r.Header.Get("Sec-Fetch-Site"), "-site") && !isLink
}

// slots bounds how many jobs of a kind run at once.
type slots struct{ *semaphore.Weighted }

func newSlots(n int64) slots { return slots{semaphore.NewWeighted(n)} }

// take waits a moment, since a job whose reader has just left may still be ending.
func (s slots) take(ctx context.Context) (release func(), err error) {
	waiting, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if s.Acquire(waiting, 1) != nil {
		return nil, cmp.Or(ctx.Err(), refuse(http.StatusTooManyRequests, "Farsight is busy with other such requests. Try again in a moment."))
	}
	return func() { s.Release(1) }, nil
}
