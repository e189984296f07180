package guard_test

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"countersign/guard"
	"countersign/store"
)

// viewsAgree holds SQL against the console, after imports that change, move and stage rows, and an erasure.
func viewsAgree(t *testing.T, d *desk) {
	d.busyDay()
	repriced, moved, rupees := bill("301", serial, day, 4000, 25), bill("302", bob, day, 9000), bill("pk", bob, day, 249950)
	rupees.Currency = "PKR/2"
	for i := range 10 { // the tenth batch's number is a digit longer
		d.pass(time.Hour)
		repriced.Lines[0].Amount, repriced.Total = repriced.Lines[0].Amount-1, repriced.Total-1
		d.imports(store.Shop{
			Customers: []store.Persona{persona(bob, fmt.Sprint("Bob ", i), store.USD)}, Invoices: []store.Invoice{repriced, moved, rupees},
			Disputes: []store.Listing{{ID: "dp_1", Invoice: "302", At: opening}}, AsOf: d.Now(),
		})
	}
	must(d.Erase(t.Context(), lead, ada))
	s := must(store.Open(d.config.Dir))
	defer s.Close()
	d.ok(s.Update(func(tx *store.Tx) error { // as an import that is under way has
		store.Invoices.Of(bob).Put(tx, "201", bill("201", bob, day, 1))
		store.Customers.Put(tx, "staged", store.Customer{ID: "staged"})
		return nil
	}))

	conn := must(pgx.Connect(t.Context(), d.config.Dir))
	defer conn.Close(t.Context())
	gives := func(query string, want ...any) {
		t.Helper()
		got := must(pgx.CollectExactlyOneRow(must(conn.Query(t.Context(), query)), pgx.CollectableRow.Values))
		equal(t, query, fmt.Sprintln(got...), fmt.Sprintln(want...))
	}
	var orders, lines, asked int
	var total, amounts, proposed store.Cents
	for _, customer := range all(d.Customers()) {
		for _, invoice := range must(must(d.Lookup(customer.ID)).Invoices()) {
			orders, total, lines = orders+1, total+invoice.Total, lines+len(invoice.Lines)
			for _, line := range invoice.Lines {
				amounts += line.Amount
			}
		}
	}
	for _, a := range all(d.Actions()) {
		asked, proposed = asked+1, proposed+a.Asked.Amount
	}
	gives("SELECT count(*), sum(total_cents)::bigint FROM countersign.invoices", orders, total)
	gives("SELECT count(*), sum(total_cents)::bigint FROM countersign.current_orders", orders, total)
	gives("SELECT count(*), sum(amount_cents)::bigint FROM countersign.current_lines", lines, amounts)
	gives("SELECT count(*), sum(asked_cents)::bigint FROM countersign.current_actions", asked, proposed)
	gives("SELECT (sum(amount) * 100)::bigint FROM countersign.current_ledger", d.paid())
	gives("SELECT currency, total::text FROM countersign.current_orders WHERE id = 'pk'", "PKR", "2499.50")
	gives("SELECT customer FROM countersign.current_orders WHERE id = '302'", bob)
	gives("SELECT order_id, closed_at, lost FROM countersign.current_disputes", "302", nil, false)
	gives("SELECT array_agg(name ORDER BY id), array_agg(id) FILTER (WHERE erased) FROM countersign.current_customers",
		[]any{nil, "Bob 9", "Sam Again", "Eva Holá"}, []any{ada})

	var codes []string
	var decimals []int
	for i := range 26 * 26 * 26 {
		if currency, err := store.ParseCurrency(string([]byte{'A' + byte(i/676), 'A' + byte(i/26%26), 'A' + byte(i%26)})); err == nil {
			codes = append(codes, string(currency), currency.Code())
			decimals = append(decimals, currency.Decimals(), currency.Whole().Decimals())
		}
	}
	var wrong []string
	d.ok(conn.QueryRow(t.Context(), "SELECT array_agg(code) FROM unnest($1::text[], $2::int[]) AS c (code, places) "+
		"WHERE countersign.decimals(code) <> places", codes, decimals).Scan(&wrong))
	equal(t, "the currencies with other decimals in SQL", fmt.Sprint(wrong), "[]")
}

// counter passes on what a client sends, and counts the times that it speaks after the server has.
type counter struct {
	io.Writer
	answered *atomic.Bool
	trips    *atomic.Int64 // nil for what the server sends
}

func (c counter) Write(data []byte) (int, error) {
	if c.answered.Swap(c.trips == nil) && c.trips != nil {
		c.trips.Add(1)
	}
	return c.Writer.Write(data)
}

// counted returns a URL that reaches the same database through a counter of round trips.
func counted(t *testing.T, database string, trips *atomic.Int64) string {
	address, listener := must(url.Parse(database)), must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	go func(host string) {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			server, answered := must(net.Dial("tcp", host)), new(atomic.Bool)
			go func() { _, _ = io.Copy(counter{server, answered, trips}, client); _ = server.Close() }()
			go func() { _, _ = io.Copy(counter{client, answered, nil}, server); _ = client.Close() }()
		}
	}(address.Host)
	address.Host, address.RawQuery = listener.Addr().String(), "pool_max_conns=1"
	return address.String()
}

func countRoundTrips(t *testing.T, config guard.Config) {
	var trips atomic.Int64
	config.Dir = counted(t, config.Dir, &trips)
	d := deskIn(t, config)
	defer d.Close()
	proposals := make([]guard.Proposal, 20)
	for i := range proposals {
		proposals[i] = credit(store.CustomerID(fmt.Sprint(1+i%3)), "9")
	}
	for _, work := range []struct {
		name string
		most int64
		do   func()
	}{
		{"a proposal", 9, func() { d.hold(credit(ada, "9")) }},
		{"twenty proposals", 9, func() { must(d.AdmitAll(t.Context(), bot, proposals)) }},
		{"a page of holds", 7, func() {
			for range d.Holds() {
				break
			}
		}},
		{"a search", 10, func() { must(d.Find(lead, "ada", 0)) }},
		{"a report", 10, func() { must(d.Report(t.Context(), time.Time{})) }},
	} {
		var counts []int64
		for range 3 { // the first also prepares statements, and the pool may ping an idle connection
			before := trips.Load()
			work.do()
			counts = append(counts, trips.Load()-before)
		}
		if least := slices.Min(counts); least == 0 || least > work.most {
			t.Errorf("%s took %v round trips, want at most %d", work.name, counts, work.most)
		}
	}
}
