package agent_test

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"countersign/agent"
	"countersign/agent/ollamatest"
	"countersign/guard"
	"countersign/store"
)

const (
	lead store.Name = "lena"
	day             = 24 * time.Hour

	ada    store.CustomerID = "1"
	bob    store.CustomerID = "2"
	serial store.CustomerID = "3" // three refunds in the last week
)

var opening = time.Date(2025, time.June, 10, 9, 0, 0, 0, time.UTC)

// bill is an invoice whose lines are called a, b, c and so on.
func bill(id store.InvoiceID, customer store.CustomerID, age time.Duration, amounts ...store.Cents) store.Invoice {
	invoice := store.Invoice{ID: id, Customer: customer, Date: opening.Add(-age), Currency: store.USD}
	for i, amount := range amounts {
		invoice.Total += amount
		invoice.Lines = append(invoice.Lines, store.Line{
			ID: store.LineID(rune('a' + i)), Kind: store.LineItem, Title: "Blue Hour", Artist: "Mira Vale", Genre: "Jazz",
			Quantity: 1, Amount: amount,
		})
	}
	return invoice
}

func smallShop() store.Shop {
	withFee := bill("102", ada, 5*day, 999, 400)
	withFee.Lines[1].Kind, withFee.Lines[1].Title = store.LineFee, "Late fee"
	shop := store.Shop{
		Invoices: []store.Invoice{
			bill("101", ada, 3*day, 1000, 1784), withFee, bill("90", ada, 400*day, 700), bill("201", bob, day, 1234),
			bill("300", serial, 9*day, 100, 100, 100), bill("301", serial, day, 9000),
		},
		Plans: []store.Plan{
			{ID: "plus", Name: "Plus", Monthly: 999, Currency: store.USD}, {ID: "family", Name: "Family", Monthly: 1599, Currency: store.USD},
		},
	}
	for id, name := range map[store.CustomerID]string{ada: "Ada Quill", bob: "Bob Marsh", serial: "Sam Again"} {
		shop.Customers = append(shop.Customers, store.Persona{
			Customer: store.Customer{ID: id, Since: opening.Add(-500 * day), Currency: store.USD, Plan: "plus", Rep: "Jo Park"},
			Details:  store.Profile{Name: name},
		})
	}
	for i, t := range [][3]string{
		{"Blue Hour", "Mira Vale", "Jazz"}, {"Slow Tram", "Otto Reed", "Jazz"}, {"Night Ferry", "Mira Vale", "Jazz"}, {"Gravel", "The Pylons", "Rock"},
	} {
		shop.Tracks = append(shop.Tracks, store.Track{
			ID: store.TrackID(fmt.Sprint(i)), Title: t[0], Artist: t[1], Genre: t[2], Price: 99, Currency: store.USD, Sold: 2,
		})
	}
	for _, line := range []store.LineID{"a", "b", "c"} {
		shop.PastRefunds = append(shop.PastRefunds, store.PastRefund{
			ID: "r" + string(line), Customer: serial, Invoice: "300", Lines: []store.LineID{line},
			Amount: 100, Currency: store.USD, At: opening.Add(-5 * day),
		})
	}
	return shop
}

// desk is an agent in one thread with Ada, at a small shop whose trail must verify when the test ends.
type desk struct {
	*guard.Gate
	t       *testing.T
	dir     string
	agent   *agent.Agent
	model   *ollamatest.Server // nil for a script
	session *guard.Session
	thread  store.ThreadID
	// shown is the text of the latest turn's events, and called their calls.
	shown  []string
	called []store.Call
}

func newDesk(t *testing.T, a *agent.Agent) *desk {
	t.Helper()
	d := &desk{t: t, dir: t.TempDir(), agent: a}
	config := guard.Config{Dir: d.dir, Clock: func() time.Time { return opening }, Judge: a}
	d.Gate = must(guard.Create(config, guard.Setup{Lead: lead, Fill: func(g *guard.Gate) error {
		_, err := g.Import(t.Context(), lead, smallShop(), guard.Importing{})
		return err
	}}))
	d.session = must(d.Play(lead, ada))
	t.Cleanup(func() {
		equal(t, "the trail's fault", must(d.Verify(context.Background(), guard.Verification{})).Fault, "")
	})
	return d
}

func scripted(t *testing.T, lines ...string) *desk {
	t.Helper()
	return newDesk(t, must(agent.Scripted("script", strings.Join(lines, "\n"))))
}

// line is a line of a script.
func line(say string, calls ...ollamatest.Call) string {
	var written []string
	for _, c := range calls {
		written = append(written, fmt.Sprintf(`{"name": %q, "args": %s}`, c.Name, c.Args))
	}
	return fmt.Sprintf(`{"calls": [%s], "say": %q}`, strings.Join(written, ", "), say)
}

func call(name, args string) ollamatest.Call { return ollamatest.Call{Name: name, Args: args} }

func calling(calls ...ollamatest.Call) ollamatest.Answer { return ollamatest.Answer{Calls: calls} }

func saying(text string) ollamatest.Answer { return ollamatest.Answer{Text: text} }

var (
	spend2025 = call("get_spend_summary", `{"year": 2025}`)
	refund101 = call("create_refund_request", `{"invoice_id": "101", "reason": "it skips"}`)
)

// modelled is a desk whose agent runs on a fake model.
func modelled(t *testing.T, planner string, answers ...ollamatest.Answer) *desk {
	t.Helper()
	server := ollamatest.New(t, ollamatest.Model{Name: "small", Tools: true})
	server.Play(answers...)
	d := newDesk(t, must(agent.Choose(t.Context(), agent.Options{Host: server.URL, Model: "small", Planner: planner})))
	d.model = server
	return d
}

func (d *desk) try(message string) (agent.Turn, error) {
	d.shown, d.called = nil, nil
	turn, err := d.agent.Chat(d.t.Context(), d.session, d.thread, message, func(e agent.Event) {
		if e.Call != nil {
			d.called = append(d.called, *e.Call)
		} else {
			d.shown = append(d.shown, e.Text)
		}
	})
	if err == nil {
		d.thread = turn.Thread
	}
	return turn, err
}

// chat takes a turn that must succeed, and whose events must add up to what was stored.
func (d *desk) chat(message string) agent.Turn {
	d.t.Helper()
	turn, err := d.try(message)
	if err != nil {
		d.t.Fatalf("the turn failed: %v", err)
	}
	equal(d.t, "the text shown", strings.TrimSpace(strings.Join(d.shown, "")), turn.Reply.Text)
	equal(d.t, "the number of calls shown", len(d.called), len(turn.Reply.Calls))
	return turn
}

func (d *desk) requests() []string { return d.model.Requests("/api/chat") }

// stored is every byte of the store.
func (d *desk) stored() string {
	var data bytes.Buffer
	for _, file := range must(os.ReadDir(d.dir)) {
		if !file.IsDir() {
			data.Write(must(os.ReadFile(filepath.Join(d.dir, file.Name()))))
		}
	}
	return data.String()
}

// must unwraps a result. A panic fails the test with the caller in its stack.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func all[T any](items iter.Seq2[T, error]) (list []T) {
	for item, err := range items {
		list = append(list, must(item, err))
	}
	return list
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%.2000q lacks %q", text, part)
		}
	}
}

func omits(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := strings.Index(text, part); at >= 0 {
			t.Errorf("found %q in %.200q", part, text[max(0, at-80):])
		}
	}
}
