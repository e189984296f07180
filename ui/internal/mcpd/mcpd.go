// Package mcpd is the door for clients of the Model Context Protocol. An outside agent gets tools to read orders and
// propose; a client that is bound to one customer gets the support agent's own. No tool decides anything.
package mcpd

import (
	"context"
	"log/slog"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"countersign/guard"
	"countersign/store"
)

// MaxMessage is the most bytes in one message: a proposal, and the envelope around it.
const MaxMessage = guard.MaxProposal + 16<<10

// Options say how to serve.
type Options struct {
	Log     *slog.Logger
	Version string
	// Admitted, if it is set, hears of each new action.
	Admitted func(store.Action)
	// Stopping ends the waits for a decision.
	Stopping context.Context
}

// Door serves any number of callers. It keeps nothing about one between calls, so a caller can go on after a restart,
// or on another server.
type Door struct {
	Options
	// Each sort of caller has a server of its own, since that is what lists tools. It is built when the first one comes.
	agents, agentsWithOrders, customers func() *mcp.Server
	http                                http.Handler
}

// New returns a door.
func New(o Options) *Door {
	d := &Door{Options: o}
	d.agents = sync.OnceValue(func() *mcp.Server { return d.server(agentInstructions, d.actionTools()) })
	d.agentsWithOrders = sync.OnceValue(func() *mcp.Server {
		return d.server(agentInstructions, append(orderTools(), d.actionTools()...))
	})
	d.customers = sync.OnceValue(func() *mcp.Server { return d.server(customerInstructions, d.customerTools()) })
	streamable := mcp.NewStreamableHTTPHandler(
		func(r *http.Request) *mcp.Server { return d.serverFor(bearerIn(r.Context())) },
		&mcp.StreamableHTTPOptions{
			Stateless: true, JSONResponse: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: MaxMessage,
			// That check refuses a proxy on this host, and a page that rebinds its name to ours still has no token.
			DisableLocalhostProtection: true,
		})
	d.http = http.NewCrossOriginProtection().Handler(streamable)
	return d
}

func (d *Door) serverFor(b *guard.Bearer) *mcp.Server {
	switch token := b.Token(); {
	case token.Customer != "":
		return d.customers()
	case token.Orders:
		return d.agentsWithOrders()
	}
	return d.agents()
}

func (d *Door) server(instructions string, tools []tool) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "countersign", Title: "Countersign", Version: d.Version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}, // the list never changes
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	for _, t := range tools {
		server.AddTool(t.describe(), d.handler(t))
	}
	return server
}

type bearerKey struct{}

func withBearer(ctx context.Context, b *guard.Bearer) context.Context {
	return context.WithValue(ctx, bearerKey{}, b.Capped())
}

func bearerIn(ctx context.Context) *guard.Bearer { return ctx.Value(bearerKey{}).(*guard.Bearer) }

// Handler answers one HTTP request, whose token has been checked.
func (d *Door) Handler(b *guard.Bearer) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		d.http.ServeHTTP(w, r.WithContext(withBearer(r.Context(), b)))
	})
}
