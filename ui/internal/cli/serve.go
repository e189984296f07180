package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/httpd"
	"countersign/ui/internal/sshd"
	"countersign/ui/internal/webhook"
)

const sweepEvery = 30 * time.Second

// serving is the flags of `console serve`.
type serving struct {
	http, ssh, metrics string
	cert, key          string
	caps               guard.Caps
}

func (c *console) serveCmd() *cobra.Command {
	var s serving
	cmd := &cobra.Command{
		Use: "serve [--http ADDR] [--ssh ADDR]", Short: "Open the store to a team: the console over SSH, and agents over HTTP", Args: takes(0),
		Long: "It also delivers webhooks, and serves MCP at /mcp.\n" +
			"An address is a port, or HOST:PORT. With no host it is on loopback, and 0.0.0.0:PORT is every interface.\n" +
			"With neither flag, it serves HTTP on port 8080 and SSH on port 2222.",
	}
	stringFlag(cmd, &s.http, "http", "serve HTTP at this `address`")
	stringFlag(cmd, &s.ssh, "ssh", "serve SSH at this `address`")
	stringFlag(cmd, &s.metrics, "metrics", "also serve /metrics, with no token, at this `address`")
	stringFlag(cmd, &s.cert, "tls-cert", "serve HTTPS with the certificate chain in this `file`")
	stringFlag(cmd, &s.key, "tls-key", "the `file` with the certificate's private key")
	cmd.Flags().Int64Var(&s.caps.Token, "turns-per-token", 20, "the most turns of chat for one token")
	cmd.Flags().Int64Var(&s.caps.Day, "turns-per-day", 500, "the most turns of chat for all tokens in a day of UTC")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	cmd.PreRun = func(*cobra.Command, []string) { c.options.Impatient = true } // it answers while a model warms
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, _ []string) error {
		if s.http == "" && s.ssh == "" {
			s.http, s.ssh = "8080", "2222"
		}
		if s.caps.Token < 0 || s.caps.Day < 0 {
			return usagef("a cap on turns is 0 or more")
		}
		if s.http == "" && s.cert+s.metrics != "" {
			return usagef("--tls-cert and --metrics go with --http")
		}
		return s.run(ctx, a, c.logger())
	})
	return cmd
}

func (c *console) logger() *slog.Logger {
	if c.json {
		return slog.New(slog.NewJSONHandler(c.stderr, nil))
	}
	return slog.New(slog.NewTextHandler(c.stderr, nil))
}

// listen binds to loopback unless the address names a host.
func listen(ctx context.Context, address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, usagef("%q is not an address: write a port such as 8080, or HOST:PORT", address)
	}
	l, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, fmt.Errorf("%w: name another address", err)
	}
	return l, nil
}

func (s serving) run(ctx context.Context, a *app.App, log *slog.Logger) error {
	options := httpd.Options{Log: log, Caps: s.caps, Version: version()}
	if s.cert != "" {
		pair, err := tls.LoadX509KeyPair(s.cert, s.key)
		if err != nil {
			return fmt.Errorf("can't use the certificate (%w): name a PEM chain and its key", err)
		}
		options.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	}
	// A model that was named and is missing should stop the server now, and not a customer later.
	chosen, err := a.Agent(ctx)
	if err != nil {
		return err
	}
	var web, shell net.Listener
	for _, door := range []struct {
		address string
		into    *net.Listener
	}{{s.http, &web}, {s.ssh, &shell}, {s.metrics, &options.Metrics}} {
		if door.address == "" {
			continue
		}
		if *door.into, err = listen(ctx, door.address); err != nil {
			return err
		}
		defer (*door.into).Close()
	}
	log.Info("serving", "store", store.Where(a.Data), "model", chosen.Name(), "version", version())
	defer log.Info("stopped")
	doors, ctx := errgroup.WithContext(ctx)
	if web != nil {
		doors.Go(func() error { return httpd.Serve(ctx, a, web, options) })
	}
	if shell != nil {
		doors.Go(func() error { return sshd.Serve(ctx, a, shell, log) })
	}
	go chosen.Warm(ctx) //nolint:errcheck // the first turn reports the same failure
	doors.Go(func() error { sweep(ctx, a.Gate, log); return nil })
	doors.Go(func() error {
		webhook.Watch(ctx, a.Gate, func(attempt webhook.Attempt) { logAttempt(log, attempt) })
		return nil
	})
	return doors.Wait()
}

func logAttempt(log *slog.Logger, a webhook.Attempt) {
	if a.Err != nil {
		log.Warn("can't deliver", "webhook", a.Webhook, "cause", a.Err.Error())
		return
	}
	log.Info("delivered", "webhook", a.Webhook, "type", a.Type, "event", a.Event)
}

// sweep expires old holds while nobody is writing.
func sweep(ctx context.Context, gate *guard.Gate, log *slog.Logger) {
	for ticks := time.Tick(sweepEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if err := gate.Sweep(); err != nil {
			log.Error("can't expire holds", "cause", err.Error())
		}
	}
}
