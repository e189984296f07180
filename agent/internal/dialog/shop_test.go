package dialog_test

import (
	"context"
	"fmt"
	"maps"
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

func parcelShop() store.Shop {
	item := func(id store.LineID, title string, units int, each store.Cents) store.Line {
		return store.Line{ID: id, Kind: store.LineItem, Title: title, Quantity: units, Amount: store.Cents(units) * each}
	}
	order := func(id store.InvoiceID, age int, state store.Fulfilment, lines ...store.Line) store.Invoice {
		v := store.Invoice{ID: id, Customer: "1", Currency: "USD", Date: today.AddDate(0, 0, -age), Fulfilment: state, Lines: lines}
		for _, line := range lines {
			v.Total += line.Amount
		}
		if state == store.Fulfilled {
			v.FulfilledAt, v.Text.Tracking = v.Date.AddDate(0, 0, 1), "TRK"+string(id)
		}
		if age > 5 {
			v.DeliveredAt = v.Date.AddDate(0, 0, 3)
		}
		return v
	}
	return store.Shop{
		Customers: smallShop().Customers[:1],
		Invoices: []store.Invoice{
			order("5001", 20, store.Fulfilled, item("a", "Trail Jacket - M", 1, 9000), item("b", "Merino Socks", 3, 1000)),
			order("5002", 8, store.Fulfilled, item("c", "Tin Mug", 4, 1500), item("d", "Storm Lantern", 1, 4000), item("e", "Doormat", 1, 2000),
				store.Line{ID: "f", Kind: store.LineShipping, Title: "Shipping", Quantity: 1, Amount: 500}),
			order("5003", 3, store.Fulfilled, item("g", "Ridge Tent", 1, 25000)),
			order("5004", 0, store.Unfulfilled, item("h", "Camp Stove", 1, 6000), item("i", "Steel Kettle", 1, 2500)),
		},
		Products: []store.Product{
			{ID: "1", Title: "Tin Mug", Category: "Cooking", Price: 1500, Currency: "USD"},
			{ID: "2", Title: "Titanium Spork", Category: "Cooking", Price: 900, Currency: "USD"},
			{ID: "3", Title: "Down Sleeping Bag", Category: "Sleep", Price: 18000, Currency: "USD"},
		},
	}
}

// open makes a store with a shop, and a session as its first customer.
func open(t testing.TB, shop store.Shop) (*guard.Gate, *guard.Session) {
	t.Helper()
	gate, err := guard.Create(guard.Config{Dir: t.TempDir(), Clock: func() time.Time { return today }}, guard.Setup{
		Lead: lead,
		Fill: func(g *guard.Gate) error {
			_, err := g.Import(context.Background(), lead, shop, guard.Importing{})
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
		terms := fmt.Sprintf("%s %s %s %s", a.Kind, a.Invoice, a.Plan, a.Money())
		if a.Kind == store.Replacement {
			terms = fmt.Sprint(a.Kind, " ", a.Invoice, " ", a.Lines, " ", slices.Sorted(maps.Values(a.Units)))
		}
		writes = append(writes, strings.Join(strings.Fields(terms), " "))
	}
	slices.Sort(writes)
	return writes
}

// conversation has a customer's messages, everything that they should write, and what the last reply should state, each
// parted by " | ". A fact that starts with "!" must be absent.
type conversation struct{ says, writes, facts string }

func (c conversation) check(t *testing.T, shop store.Shop) {
	t.Helper()
	_, session := open(t, shop)
	var turn agent.Turn
	var transcript strings.Builder
	for message := range strings.SplitSeq(c.says, " | ") {
		var err error
		if turn, err = agent.Builtin().Chat(t.Context(), session, turn.Thread, message, nil); err != nil {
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
