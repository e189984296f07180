package plan_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"countersign/agent"
	"countersign/guard"
	"countersign/store"
)

const lead = "lead"

var today = time.Date(2026, 3, 20, 12, 0, 0, 0, time.UTC)

func smallShop() store.Shop {
	song := func(title, artist, genre string) store.Line {
		return store.Line{Kind: store.LineItem, Title: title, Artist: artist, Album: artist + " Live", Genre: genre, Quantity: 1, Amount: 100}
	}
	episode := func(title string) store.Line {
		return store.Line{Kind: store.LineItem, Title: title, Artist: "Tin Harbour", Genre: "TV Shows", Quantity: 1, Amount: 200}
	}
	invoice := func(id store.InvoiceID, customer store.CustomerID, day string, lines ...store.Line) store.Invoice {
		v := store.Invoice{ID: id, Customer: customer, Currency: "USD", Lines: lines}
		v.Date, _ = time.Parse(time.DateOnly, day)
		for i := range lines {
			lines[i].ID = store.LineID(string(id) + strconv.Itoa(i))
			v.Total += lines[i].Amount
		}
		return v
	}
	customer := func(id store.CustomerID, name, email string) store.Persona {
		return store.Persona{
			Customer: store.Customer{ID: id, Since: today.AddDate(-3, 0, 0), Currency: "USD", Plan: "plus", Rep: "Noor Haddad"},
			Details:  store.Profile{Name: name, Email: email, Country: "Norway"},
		}
	}
	return store.Shop{
		Customers: []store.Persona{customer("1", "Ada Quill", "ada@example.com"), customer("2", "Bram Stoll", "bram@example.com")},
		Invoices: []store.Invoice{
			invoice("101", "1", "2024-05-02", song("Copper Sky", "Marlowe", "Rock"), song("Take Me Back", "Marlowe", "Rock")),
			invoice("102", "1", "2025-02-11", song("Velvet Lantern", "Ondine", "Jazz"), song("Nocturne", "Ondine", "Jazz"), song("Nocturne", "Ondine", "Jazz")),
			invoice("103", "1", "2025-10-09", song("Juniper", "Marlowe", "Rock")),
			invoice("104", "1", "2026-03-01", store.Line{Kind: store.LineFee, Title: "Late fee", Quantity: 1, Amount: 350}),
			invoice("105", "1", "2026-03-15", episode("Pilot Light"), episode("Slack Water"), song("Quicksilver", "Marlowe", "Rock")),
			invoice("201", "2", "2025-06-01", store.Line{Kind: store.LineItem, Title: "Secret Garden", Quantity: 1, Amount: 7777}),
		},
		Tracks: []store.Track{
			{ID: "1", Title: "Granite", Artist: "Marlowe", Genre: "Rock", Price: 100, Currency: "USD"},
			{ID: "2", Title: "Smoke Rings", Artist: "Ondine", Genre: "Jazz", Price: 100, Currency: "USD"},
			{ID: "3", Title: "Levee", Artist: "Old Tom", Genre: "Blues", Price: 100, Currency: "USD"},
		},
		Plans: []store.Plan{
			{ID: "free", Name: "Free", Currency: "USD"},
			{ID: "plus", Name: "Plus", Monthly: 700, Currency: "USD"},
			{ID: "premium", Name: "Premium", Monthly: 1300, Currency: "USD"},
		},
	}
}

// open makes a store with the small shop, and a session as its first customer.
func open(t testing.TB) (*guard.Gate, *guard.Session) {
	t.Helper()
	gate, err := guard.Create(guard.Config{Dir: t.TempDir(), Clock: func() time.Time { return today }}, guard.Setup{
		Lead: lead,
		Fill: func(g *guard.Gate) error {
			_, err := g.Import(context.Background(), lead, smallShop(), guard.Importing{})
			return err
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	session, err := gate.Play(lead, "1")
	if err != nil {
		t.Fatal(err)
	}
	return gate, session
}

// written lists what a customer has in the books, in order of its wording: "refund 105 $5.00", "handoff".
func written(t testing.TB, session *guard.Session) []string {
	t.Helper()
	requests, err := session.Requests()
	if err != nil {
		t.Fatal(err)
	}
	writes := slices.Repeat([]string{"handoff"}, len(requests.Handoffs))
	for _, a := range requests.Actions {
		writes = append(writes, strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s", a.Kind, a.Invoice, a.Plan, a.Money())), " "))
	}
	slices.Sort(writes)
	return writes
}

// conversation has a customer's messages, everything that they should write, and what the last reply should state, each
// parted by " | ". A fact that starts with "!" must be absent.
type conversation struct{ says, writes, facts string }

func (c conversation) check(t *testing.T, a *agent.Agent) {
	t.Helper()
	_, session := open(t)
	var turn agent.Turn
	var transcript strings.Builder
	for message := range strings.SplitSeq(c.says, " | ") {
		var err error
		if turn, err = a.Chat(t.Context(), session, turn.Thread, message, nil); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&transcript, "\n> %s\n%s", message, turn.Reply.Text)
	}
	if got := strings.Join(written(t, session), " | "); got != c.writes {
		t.Errorf("wrote %q, want %q:%s", got, c.writes, &transcript)
	}
	for fact := range strings.SplitSeq(c.facts+" | !77.77 | !Secret Garden", " | ") {
		if text, absent := strings.CutPrefix(fact, "!"); strings.Contains(turn.Reply.Text, text) == absent {
			t.Errorf("the reply fails %q:%s", fact, &transcript)
		}
	}
}
