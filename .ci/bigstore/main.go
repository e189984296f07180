// Bigstore makes the store that the benchmarks run on, in the folder that it is given: 1,000,000 trail records, 100,000
// waiting holds and 100,000 customers. Every record goes through the gate.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strconv"
	"time"

	"countersign/guard"
	"countersign/store"
)

const (
	batch = 1000
	// Each customer has a refund waiting, one that was proposed and approved, and these credits.
	credits = 7
	lead    = "lee"
)

var customers = flag.Int("customers", 100_000, "how many there are, as a multiple of 1000; each makes ten records")

func main() {
	flag.Parse()
	if err := build(flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "bigstore:", err)
		os.Exit(1)
	}
}

func build(dir string) error {
	now := time.Now().Add(-3 * time.Hour)
	clock := func() time.Time { return now }
	_, err := guard.Create(guard.Config{Dir: dir, Clock: clock}, guard.Setup{Lead: lead, Fill: func(g *guard.Gate) error {
		_, err := g.Import(context.Background(), lead, shop(now), guard.Importing{})
		if err == nil {
			_, err = g.ChangeContext(lead, store.ContextChange{Set: store.Context{"daily_budget": "9000000"}})
		}
		for first := 0; first < *customers && err == nil; first += batch {
			now, err = now.Add(time.Minute), serve(g, first)
		}
		return err
	}})
	return err
}

func shop(now time.Time) (s store.Shop) {
	for i := range *customers {
		id := store.CustomerID(strconv.Itoa(i))
		s.Customers = append(s.Customers, store.Persona{
			Customer: store.Customer{ID: id, Since: now.AddDate(-1, 0, 0), Currency: store.USD}, Details: store.Profile{Name: "Customer " + string(id)},
		})
		for _, suffix := range []string{"a", "b"} {
			s.Invoices = append(s.Invoices, store.Invoice{
				ID: store.InvoiceID(string(id) + suffix), Customer: id, Date: now.AddDate(0, 0, -3), Total: 1500, Currency: store.USD,
				Lines: []store.Line{{Kind: store.LineItem, Title: "Mug", Quantity: 1, Amount: 1200}, {Kind: store.LineItem, Title: "Spoon", Quantity: 1, Amount: 300}},
			})
		}
	}
	return s
}

// serve makes the records of one batch of customers.
func serve(g *guard.Gate, first int) error {
	var proposals []guard.Proposal
	for i := first; i < first+batch; i++ {
		id := strconv.Itoa(i)
		for n := range 2 + credits {
			p := guard.Proposal{Key: fmt.Sprint(id, "/", n), Customer: store.CustomerID(id), Kind: store.Credit, Amount: "0.25", Reason: "a late reply"}
			if n < 2 {
				p.Kind, p.Invoice, p.Amount, p.Reason = store.Refund, store.InvoiceID(id+"ab"[n:n+1]), "", "it arrived broken"
			}
			proposals = append(proposals, p)
		}
	}
	results, err := g.AdmitAll(context.Background(), "bot", proposals)
	for i := 0; i < len(results) && err == nil; i += 2 + credits {
		_, err = g.Decide(lead, guard.Decision{Action: results[i].Action.ID, Choice: guard.Approve})
	}
	return err
}
