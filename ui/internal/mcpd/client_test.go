package mcpd

import (
	"encoding/json"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
)

const lead store.Name = "lee"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// shop has two customers, each with an order of three $15.00 mugs and a $30.00 lamp.
type shop struct {
	*app.App
	t       *testing.T
	door    *Door
	elapsed atomic.Int64
}

func open(t *testing.T) *shop {
	t.Parallel()
	s, start := &shop{t: t, door: New(Options{Log: slog.New(slog.DiscardHandler), Stopping: t.Context()})}, time.Now()
	clock := func() time.Time { return start.Add(time.Duration(s.elapsed.Load())) }
	s.App = must(app.Init(app.Options{Data: t.TempDir(), Reviewer: lead, Model: "builtin", Clock: clock}, false, false))
	var data store.Shop
	for _, id := range []store.CustomerID{"1", "2"} {
		data.Customers = append(data.Customers, store.Persona{
			Customer: store.Customer{ID: id, Currency: store.USD, Since: start.AddDate(-1, 0, 0)},
			Details:  store.Profile{Name: "Customer " + string(id), Email: "c" + string(id) + "@example.com"},
		})
		data.Invoices = append(data.Invoices, store.Invoice{
			ID: store.InvoiceID("#100" + id), Customer: id, Date: start.AddDate(0, 0, -2), Total: 7500, Currency: store.USD,
			Lines: []store.Line{
				{ID: "1", Kind: store.LineItem, Title: "Mug", Quantity: 3, Amount: 4500},
				{ID: "2", Kind: store.LineItem, Title: "Lamp", Quantity: 1, Amount: 3000},
			},
		})
	}
	must(s.Gate.Import(t.Context(), lead, data, guard.Importing{}))
	return s
}

func (s *shop) pass(time time.Duration) { s.elapsed.Add(int64(time)) }

func (s *shop) decide(decision guard.Decision) { must(s.Gate.Decide(lead, decision)) }

func (s *shop) holds(want int64) {
	s.t.Helper()
	if got := must(s.Gate.Overview(lead)).Holds; got != want {
		s.t.Errorf("%d holds are waiting, want %d", got, want)
	}
}

// client is the SDK's own. Every result that it gets is held against the tool's output schema.
type client struct {
	*mcp.ClientSession
	t     *testing.T
	tools map[string]*mcp.Tool
}

func (s *shop) agent(name store.Name) client { return s.connect("", name, guard.DefaultRights(false)) }
func (s *shop) customer(id store.CustomerID) client {
	return s.connect(id, "", guard.DefaultRights(true))
}

func (s *shop) connect(customer store.CustomerID, agent store.Name, rights store.Rights) client {
	bearer := must(s.Gate.Local(lead, customer, agent, rights))
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go s.door.Serve(s.t.Context(), bearer, serverIn, serverOut) //nolint:errcheck // the client sees any failure
	session := must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(s.t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil))
	s.t.Cleanup(func() { session.Close() })
	c := client{session, s.t, map[string]*mcp.Tool{}}
	for tool, err := range session.Tools(s.t.Context(), nil) {
		c.tools[must(tool, err).Name] = tool
	}
	return c
}

type result struct {
	ID, Next store.ActionID
	Actions  []struct{ ID store.ActionID }
	text     string
}

// call makes a call that must succeed, with these texts in its result.
func (c client) call(name, args string, texts ...string) result {
	c.t.Helper()
	return c.expect(false, name, args, texts)
}

// fails makes a call that must fail, with these texts in the cause.
func (c client) fails(name, args string, texts ...string) string {
	c.t.Helper()
	return c.expect(true, name, args, texts).text
}

func (c client) expect(failure bool, name, args string, texts []string) (got result) {
	c.t.Helper()
	answer := must(c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)}))
	got.text = answer.Content[0].(*mcp.TextContent).Text
	if answer.IsError != failure || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(got.text, text) }) {
		c.t.Errorf("%s %.100s gave %s, want failure %v with %q", name, args, got.text, failure, texts)
	}
	if answer.IsError {
		return got
	}
	var schema jsonschema.Schema
	must(0, json.Unmarshal(must(json.Marshal(c.tools[name].OutputSchema)), &schema))
	var structured any
	data := must(json.Marshal(answer.StructuredContent))
	must(0, json.Unmarshal(data, &structured))
	if err := must(schema.Resolve(nil)).Validate(structured); err != nil {
		c.t.Errorf("the result of %s doesn't fit its schema: %v", name, err)
	}
	must(0, json.Unmarshal(data, &got))
	return got
}
