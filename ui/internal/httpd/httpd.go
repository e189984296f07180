// Package httpd is the HTTP door, for customers who chat and for outside agents that propose. Who is asking comes from
// a signed token alone, and no route decides anything.
package httpd

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"

	"countersign/guard"
	"countersign/ui/internal/app"
	"countersign/ui/internal/mcpd"
)

// Limits on a request.
const (
	maxHeader      = 16 << 10
	maxText        = 128 << 10
	maxConnections = 2048
	maxWait        = 60 * time.Second
	headerTime     = 5 * time.Second
	bodyTime       = 20 * time.Second
	turnTime       = 3 * time.Minute
	idleTime       = time.Minute
	// partingTime is how long requests that are under way have to finish once the server is stopping.
	partingTime = 10 * time.Second
)

// Options say how to serve.
type Options struct {
	Log  *slog.Logger
	Caps guard.Caps
	// Version is what MCP clients are told.
	Version string
	// TLS is nil for plain HTTP.
	TLS *tls.Config
	// Metrics, if it is set, serves /metrics with no token.
	Metrics net.Listener
}

type server struct {
	Options
	app     *app.App
	metrics *metrics
	mcp     *mcpd.Door
	// stopping ends the waits.
	stopping context.Context
}

// Serve answers on l until ctx ends, and then lets the requests that are under way finish.
func Serve(ctx context.Context, a *app.App, l net.Listener, o Options) error {
	s := &server{Options: o, app: a, metrics: newMetrics(a.Gate), stopping: ctx}
	s.mcp = mcpd.New(mcpd.Options{Log: o.Log, Version: o.Version, Admitted: s.metrics.admitted, Stopping: ctx})
	if o.Metrics != nil {
		o.Log.Info("listening", "door", "metrics", "address", o.Metrics.Addr().String())
		mux := http.NewServeMux()
		mux.Handle("GET /metrics", s.metrics.handler)
		go s.serve(ctx, o.Metrics, mux) //nolint:errcheck // the listener is open, and the main one fails likewise
	}
	o.Log.Info("listening", "door", "http", "address", l.Addr().String(), "tls", o.TLS != nil)
	if address, ok := l.Addr().(*net.TCPAddr); ok && !address.IP.IsLoopback() && o.TLS == nil {
		o.Log.Warn("tokens and chats will cross the network in the clear: use --tls-cert and --tls-key, or a proxy that has TLS")
	}
	if l = netutil.LimitListener(l, maxConnections); o.TLS != nil {
		l = tls.NewListener(l, o.TLS)
	}
	return s.serve(ctx, l, s.routes())
}

func (s *server) serve(ctx context.Context, l net.Listener, handler http.Handler) error {
	srv := &http.Server{
		Handler: handler, MaxHeaderBytes: maxHeader, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: headerTime, ReadTimeout: bodyTime, WriteTimeout: turnTime + bodyTime, IdleTimeout: idleTime,
	}
	failed := make(chan error, 1)
	go func() { failed <- srv.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTime)
	defer cancel()
	_, _ = srv.Shutdown(parting), srv.Close() // a turn that outlasts the wait is cancelled
	return nil
}
