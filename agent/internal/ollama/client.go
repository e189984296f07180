// Package ollama is a thin client for an Ollama server. It fixes the options that keep a prompt whole and cached,
// refuses models that run on someone else's machine, and turns each failure into an error that says what to do next.
package ollama

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ollama/ollama/api"
)

const (
	// defaultPatience covers loading a model and reading a full context on a busy CPU, during which nothing is sent.
	defaultPatience = 5 * time.Minute
	// lookupPatience is for questions that need no model, which even a busy server answers at once.
	lookupPatience = 15 * time.Second
)

// Client talks to one server. It is safe for concurrent use.
type Client struct {
	api       *api.Client
	host      string
	patience  time.Duration
	chatCount *atomic.Int64
	shown     *sync.Map // each Model's traits
}

// Option changes a default of [New].
type Option func(*Client)

// WithPatience sets how long the server may stay silent before a call fails with [ErrSlow].
func WithPatience(d time.Duration) Option {
	return func(c *Client) { c.patience = d }
}

// New returns a client for host, which is written as OLLAMA_HOST is; empty means the local default. It makes no call.
func New(host string, options ...Option) (*Client, error) {
	base, err := parseHost(host)
	if err != nil {
		return nil, err
	}
	// Neither a proxy nor a redirect may carry a conversation to a host that the user did not name.
	direct := &http.Client{
		Transport:     strictTransport{&http.Transport{Proxy: nil, DisableKeepAlives: true}},
		CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirect },
	}
	c := &Client{
		api: api.NewClient(base, direct), host: base.String(), patience: defaultPatience,
		chatCount: new(atomic.Int64), shown: new(sync.Map),
	}
	for _, option := range options {
		option(c)
	}
	return c, nil
}

// Host is the server's address as a URL.
func (c *Client) Host() string { return c.host }

func (c *Client) lookup(ctx context.Context, call func(context.Context) error) error {
	return c.watch(ctx, min(c.patience, lookupPatience), func(ctx context.Context, _ func()) error { return call(ctx) })
}

// watch runs call, gives up once it has gone for patience without calling alive, and explains its error.
func (c *Client) watch(ctx context.Context, patience time.Duration, call func(ctx context.Context, alive func()) error) error {
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(patience, func() { cancel(ErrSlow) })
	defer timer.Stop()

	err := call(watched, func() { timer.Reset(patience) })
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(context.Cause(watched), ErrSlow):
		return slow(patience)
	default:
		return c.explain(err)
	}
}
