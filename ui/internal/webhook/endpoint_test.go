package webhook

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
)

const (
	lead store.Name = "lee"
	// secretPath stands for the part of an address that is a password.
	secretPath = "/services/T0/hush-hush"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// desk is a store with one customer, on a clock that a test moves.
type desk struct {
	*app.App
	t       *testing.T
	elapsed atomic.Int64
}

func open(t *testing.T) *desk {
	t.Parallel()
	d, start := &desk{t: t}, time.Now()
	clock := func() time.Time { return start.Add(time.Duration(d.elapsed.Load())) }
	d.App = must(app.Init(app.Options{Data: t.TempDir(), KeyDir: t.TempDir(), Reviewer: lead, Model: "builtin", Clock: clock}, false, false))
	customer := store.Persona{Customer: store.Customer{ID: "1", Currency: store.USD}, Details: store.Profile{Name: "Odile Marsh"}}
	must(d.Gate.Import(t.Context(), lead, store.Shop{Customers: []store.Persona{customer}}, guard.Importing{}))
	return d
}

func (d *desk) pass(time time.Duration) { d.elapsed.Add(int64(time)) }

// hold raises a credit that is too large to be applied without a person.
func (d *desk) hold() store.ActionID {
	return must(d.Gate.Admit(d.t.Context(), "bot", guard.Proposal{Kind: store.Credit, Customer: "1", Amount: "20.00", Reason: "it was torn"})).ID
}

func (d *desk) decide(decision guard.Decision) { must(d.Gate.Decide(lead, decision)) }

// deliver returns the failures.
func (d *desk) deliver() (failures []string) {
	must(0, Deliver(d.t.Context(), d.Gate, func(a Attempt) {
		if a.Err != nil {
			failures = append(failures, a.Err.Error())
		}
	}))
	return failures
}

func (d *desk) status() Status { return must(Statuses(d.Gate))[0] }

type delivery struct {
	id, body   string
	Type, Text string
	Data       struct{ ID string }
}

// endpoint checks each signature with the standard's own library.
type endpoint struct {
	guard.Webhook
	t *testing.T
	// answer, if it is set, answers in place of a plain 200.
	answer atomic.Pointer[http.HandlerFunc]
	mu     sync.Mutex
	got    []delivery
}

func (d *desk) endpoint(format store.WebhookFormat, types ...string) *endpoint {
	e := &endpoint{t: d.t}
	server := httptest.NewServer(e)
	d.t.Cleanup(server.Close)
	e.Webhook = must(d.Gate.AddWebhook(lead, server.URL+secretPath, format, types))
	return e
}

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body := must(io.ReadAll(r.Body))
	got := delivery{id: r.Header.Get("webhook-id"), body: string(body)}
	if err := must(standard.NewWebhook(e.Secret)).Verify(body, r.Header); err != nil || json.Unmarshal(body, &got) != nil {
		e.t.Errorf("%s is not signed JSON: %v", body, err)
	}
	e.mu.Lock()
	e.got = append(e.got, got)
	e.mu.Unlock()
	if answer := e.answer.Load(); answer != nil {
		(*answer)(w, r)
	}
}

func (e *endpoint) does(answer http.HandlerFunc) { e.answer.Store(&answer) }

func (e *endpoint) answers(status int) {
	e.does(func(w http.ResponseWriter, r *http.Request) { http.Error(w, "no route "+r.URL.Path, status) })
}

// heard checks what has arrived since it was last called, such as "action.held H-1", and returns it.
func (e *endpoint) heard(want ...string) []delivery {
	e.t.Helper()
	e.mu.Lock()
	defer e.mu.Unlock()
	var names []string
	for _, got := range e.got {
		if names = append(names, got.Text); got.Text == "" {
			names[len(names)-1] = fmt.Sprint(got.Type, " ", got.Data.ID)
		}
	}
	if !slices.Equal(names, want) {
		e.t.Fatalf("it heard %q, want %q", names, want)
	}
	got := e.got
	e.got = nil
	return got
}
