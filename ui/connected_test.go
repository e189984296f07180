//go:build unix

package ui_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"countersign/ui/internal/connect/fake"
	"countersign/ui/internal/connect/shopifytest"
	"countersign/ui/internal/connect/stripetest"
)

// billing is a fake billing system with one order.
type billing struct {
	*fake.Server
	env   []string
	order string
	// refunds is what its books say has gone back, and in how many refunds.
	refunds func() (cents int64, count int)
}

func fakeStripe() billing {
	s := stripetest.New()
	charge := s.Add(stripetest.Charge{Amount: 4500, Email: "odile@example.org", Name: "Odile Marsh", Description: "Mugs"})
	return billing{&s.Server, s.Env(), charge, func() (int64, int) { return s.Refunded(charge), len(s.Refunds(charge)) }}
}

func fakeShopify() billing {
	s := shopifytest.New()
	s.Add(shopifytest.Order{
		Email: "odile@example.org", Customer: "Odile Marsh", Fulfilment: "FULFILLED",
		Lines: []shopifytest.Line{{Title: "Mug", Quantity: 3, Price: 1500}},
	})
	return billing{&s.Server, s.Env(), "#1001", func() (int64, int) { return s.Refunded("#1001"), len(s.Order("#1001").Refunds) }}
}

// TestARefundSurvivesAKillAtEachStep runs testdata/connected.txtar against each billing system.
func TestARefundSurvivesAKillAtEachStep(t *testing.T) {
	t.Parallel()
	for service, open := range map[string]func() billing{"stripe": fakeStripe, "shopify": fakeShopify} {
		t.Run(service, func(t *testing.T) {
			t.Parallel()
			w := &world{t: t, billing: open()}
			t.Cleanup(w.Close)
			testscript.Run(t, testscript.Params{
				Files: []string{"testdata/connected.txtar"}, RequireExplicitExec: true,
				Setup:     func(env *testscript.Env) error { w.setUp(env, service); return nil },
				Condition: func(name string) (bool, error) { return name == service, nil },
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"keep": keep, "killed": w.killed, "call": w.call, "receive": w.receive, "heard": w.heard, "refunded": w.refunded,
					"a-day-passes": func(*testscript.TestScript, bool, []string) { w.Advance(fake.KeyLasts + 1) },
				},
			})
		})
	}
}

// world is all that the console talks to. Each part can kill it at a moment that the script names.
type world struct {
	billing
	t *testing.T

	mu      sync.Mutex
	victim  *exec.Cmd
	moment  string
	signer  *standard.Webhook
	events  []string
	lastID  string
	environ []string
}

func (w *world) setUp(env *testscript.Env, service string) {
	endpoint := httptest.NewServer(http.HandlerFunc(w.hear))
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(w.URL)))
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {} // its client is killed on purpose
	front := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if body := must(io.ReadAll(r.Body)); !readsOrders(r, body) || !w.reached("reading") {
			r.Body = io.NopCloser(strings.NewReader(string(body)))
			proxy.ServeHTTP(out, r)
		}
	}))
	env.Defer(endpoint.Close)
	env.Defer(front.Close)
	w.AroundWrites(nil, func() { w.reached("refunding") })
	for _, setting := range w.env {
		env.Vars = append(env.Vars, strings.Replace(setting, w.URL, front.URL, 1))
	}
	env.Vars = append(env.Vars, "SERVICE="+service, "ORDER="+w.order, "ENDPOINT="+endpoint.URL, "CONSOLE_MODEL=builtin",
		"CONSOLE_DATA="+filepath.Join(env.WorkDir, "store"), "XDG_DATA_HOME="+filepath.Join(env.WorkDir, "xdg"))
	w.environ = slices.Clone(env.Vars)
}

// readsOrders passes over the requests that only check the key.
func readsOrders(r *http.Request, body []byte) bool {
	return strings.Contains(r.URL.RawQuery, "expand") || strings.Contains(string(body), "fragment Order")
}

// reached kills the console if this is the moment for it.
func (w *world) reached(moment string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if moment != w.moment {
		return false
	}
	w.moment = ""
	return w.victim.Process.Kill() == nil
}

// Write is the console's standard output.
func (w *world) Write(text []byte) (int, error) {
	w.reached("printing")
	return len(text), nil
}

func (w *world) start(cmd *exec.Cmd, moment string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	cmd.Env, w.victim, w.moment = w.environ, cmd, moment
	must(0, cmd.Start())
}

// killed MOMENT COMMAND... runs a command that must get as far as that moment.
func (w *world) killed(ts *testscript.TestScript, _ bool, args []string) {
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Minute) // a server that never gets there would run for good
	defer cancel()
	cmd := exec.CommandContext(ctx, args[1], args[2:]...)
	cmd.Stdout, cmd.Stderr = w, ts.Stderr()
	w.start(cmd, args[0])
	err := cmd.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.moment != "" {
		ts.Fatalf("it ended (%v) before %s", err, args[0])
	}
}

// call TOOL ARGUMENTS starts `console mcp` for one call by the SDK's client. With !, it is killed as it answers, and the
// answer is lost.
func (w *world) call(ts *testscript.TestScript, lost bool, args []string) {
	cmd := exec.CommandContext(w.t.Context(), "console", "mcp", "--agent", "bot")
	cmd.Stderr = ts.Stderr()
	in, out := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	w.start(cmd, "")
	defer cmd.Wait() //nolint:errcheck // it may have been killed
	session, err := mcp.NewClient(&mcp.Implementation{Name: "script"}, nil).
		Connect(w.t.Context(), &mcp.IOTransport{Reader: answers{out, w}, Writer: in}, nil)
	ts.Check(err)
	defer session.Close()
	if lost {
		w.mu.Lock()
		w.moment = "answering"
		w.mu.Unlock()
	}
	result, err := session.CallTool(w.t.Context(), &mcp.CallToolParams{Name: args[0], Arguments: json.RawMessage(args[1])})
	if (err != nil) != lost || err == nil && result.IsError {
		ts.Fatalf("it gave %s (%v)", must(json.Marshal(result)), err)
	} else if err == nil {
		fmt.Fprintln(ts.Stdout(), result.Content[0].(*mcp.TextContent).Text)
	}
}

// answers is what `console mcp` writes.
type answers struct {
	io.ReadCloser
	world *world
}

func (a answers) Read(p []byte) (int, error) {
	n, err := a.ReadCloser.Read(p)
	if n > 0 && a.world.reached("answering") {
		return 0, io.EOF
	}
	return n, err
}

// receive SECRET has the endpoint check signatures.
func (w *world) receive(_ *testscript.TestScript, _ bool, args []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.signer = must(standard.NewWebhook(args[0]))
}

func (w *world) hear(_ http.ResponseWriter, r *http.Request) {
	defer w.reached("delivering")
	w.mu.Lock()
	defer w.mu.Unlock()
	var event struct {
		Type string
		Data struct {
			Cents int `json:"amount_cents"`
		}
	}
	body, id := must(io.ReadAll(r.Body)), r.Header.Get("webhook-id")
	switch {
	case w.signer.Verify(body, r.Header) != nil || json.Unmarshal(body, &event) != nil:
		w.events = append(w.events, "unsigned")
	case id == w.lastID:
		w.events = append(w.events, "again")
	default:
		w.events = append(w.events, fmt.Sprint(event.Type, ":", event.Data.Cents))
	}
	w.lastID = id
}

// heard TYPE:CENTS... lists the events since it was last said. One with the id of the one before is "again".
func (w *world) heard(ts *testscript.TestScript, _ bool, want []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(w.events, want) {
		ts.Fatalf("the endpoint heard %q", w.events)
	}
	w.events = nil
}

// refunded CENTS COUNT checks the billing system's own books.
func (w *world) refunded(ts *testscript.TestScript, _ bool, args []string) {
	if cents, count := w.refunds(); fmt.Sprint(cents, count) != strings.Join(args, " ") {
		ts.Fatalf("%d cents have gone back, in %d refunds", cents, count)
	}
}
