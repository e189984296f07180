package guard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/clean"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/orders"
	"countersign/store"
)

// Reader reads one customer's rows. No method takes a customer, so nothing that holds a Reader can name another.
type Reader struct {
	gate     *Gate
	customer store.CustomerID
	log      *owners // set for one turn's reads
	caller   caller
}

// Lookup returns a Reader of one customer, for a reviewer to look with. It records nothing and can change nothing.
func (g *Gate) Lookup(customer store.CustomerID) (*Reader, error) {
	r := &Reader{gate: g}
	err := g.read(func(t *txn) error {
		found, err := t.customer(customer)
		r.customer = found.ID
		return err
	})
	return r, err
}

// owners notes whose each row was that a read returned.
type owners []store.CustomerID

func (o *owners) note(owner store.CustomerID) { *o = append(*o, owner) }

// guarded is the last layer of isolation. Keys already confine a read to the customer; if a row inside them names
// another owner all the same, the whole result is dropped.
func guarded[T any](r *Reader, read func(*txn, *owners) (T, error)) (T, error) {
	var result, nothing T
	var seen owners
	if err := r.gate.read(func(t *txn) (err error) { result, err = read(t, &seen); return err }); err != nil {
		return nothing, err
	}
	if err := r.check(seen); err != nil {
		return nothing, err
	}
	return result, nil
}

func (r *Reader) check(seen owners) error {
	for _, owner := range seen {
		if r.log != nil && !slices.Contains(*r.log, owner) {
			r.log.note(owner)
		}
	}
	if !slices.ContainsFunc(seen, func(owner store.CustomerID) bool { return owner != r.customer }) {
		return nil
	}
	return errors.Join(ErrForeignRow, r.gate.write(func(t *txn) error {
		t.record(store.Record{
			Type: store.EventTurnAborted, Actor: "gate", Role: store.RoleSystem, Customer: r.customer, Causes: []string{"foreign row"},
		})
		return nil
	}))
}

func (r *Reader) invoices(t *txn, seen *owners) []Invoice {
	invoices := t.invoices(r.customer)
	for _, invoice := range invoices {
		noteOwners(invoice, seen)
	}
	return invoices
}

func noteOwners(invoice Invoice, seen *owners) {
	seen.note(invoice.Customer)
	for _, refund := range invoice.Outside {
		seen.note(refund.Customer)
	}
}

func (r *Reader) pastRefunds(t *txn, seen *owners) []store.PastRefund {
	refunds := orders.NewReader(t.Tx).Outside(r.customer, time.Time{})
	for _, refund := range refunds {
		seen.note(refund.Customer)
	}
	return refunds
}

// Invoices returns the customer's invoices, the newest first.
func (r *Reader) Invoices() ([]Invoice, error) {
	return guarded(r, func(t *txn, seen *owners) ([]Invoice, error) { return r.invoices(t, seen), nil })
}

// Invoice returns one of the customer's invoices, or [ErrNotFound].
func (r *Reader) Invoice(id store.InvoiceID) (Invoice, error) {
	return guarded(r, func(t *txn, seen *owners) (Invoice, error) {
		reader := orders.NewReader(t.Tx)
		row, ok := reader.Find(r.customer, id)
		if !ok {
			return Invoice{}, ErrNotFound
		}
		invoice := t.invoiceOf(reader.Balance(row))
		noteOwners(invoice, seen)
		return invoice, nil
	})
}

// Spend sums the customer's invoices by currency, for one year or for all if year is 0.
func (r *Reader) Spend(year int) ([]Spend, error) {
	return guarded(r, func(t *txn, seen *owners) ([]Spend, error) { return spend(r.invoices(t, seen), year), nil })
}

// Account returns the customer's standing.
func (r *Reader) Account() (Account, error) {
	return guarded(r, func(t *txn, seen *owners) (Account, error) {
		account := t.account(facts.Read(t.Tx, r.customer, "", ""), r.invoices(t, seen))
		seen.note(account.ID)
		for _, dispute := range account.Disputes {
			seen.note(dispute.Customer)
		}
		return account, nil
	})
}

// Requests is what a customer has asked for, the newest first in each list.
type Requests struct {
	Actions  []store.Action
	Handoffs []store.Handoff
	// Earlier are refunds that the shop paid outside the gate.
	Earlier []store.PastRefund
}

// Requests returns the customer's latest actions and handoffs, with their true status.
func (r *Reader) Requests() (Requests, error) {
	return guarded(r, func(t *txn, seen *owners) (Requests, error) {
		requests := Requests{
			Handoffs: store.Handoffs.Of(r.customer).Backward().List(t.Tx, pageSize),
			Earlier:  r.pastRefunds(t, seen),
		}
		for _, id := range store.Requests.Of(r.customer).Backward().List(t.Tx, pageSize) {
			a, _ := store.Actions.Get(t.Tx, id)
			requests.Actions = append(requests.Actions, books.Current(a, t.now))
			seen.note(a.Customer)
		}
		for _, handoff := range requests.Handoffs {
			seen.note(handoff.Customer)
		}
		slices.SortStableFunc(requests.Earlier, func(a, b store.PastRefund) int { return b.At.Compare(a.At) })
		return requests, nil
	})
}

// Threads returns the customer's conversations, the latest first.
func (r *Reader) Threads() ([]store.Thread, error) {
	return guarded(r, func(t *txn, seen *owners) ([]store.Thread, error) {
		threads := store.Threads.Of(r.customer).Backward().List(t.Tx, 0)
		for _, thread := range threads {
			seen.note(thread.Customer)
		}
		slices.SortStableFunc(threads, func(a, b store.Thread) int { return b.Updated.Compare(a.Updated) })
		return threads, nil
	})
}

// thread checks a thread's owner, which comes before reading any of its messages.
func (r *Reader) thread(t *txn, seen *owners, id store.ThreadID) (store.Thread, error) {
	thread, ok := store.Threads.Of(r.customer).Get(t.Tx, clean.Numbered("C", id))
	if !ok {
		return thread, fmt.Errorf("that thread is %w: `console threads --customer %s` lists theirs", ErrNotFound, r.customer)
	}
	seen.note(thread.Customer)
	return thread, nil
}

// Messages returns a thread's messages after the one numbered after, or [ErrNotFound].
func (r *Reader) Messages(id store.ThreadID, after int64) ([]store.Message, error) {
	return guarded(r, func(t *txn, seen *owners) ([]store.Message, error) {
		thread, err := r.thread(t, seen, id)
		if err != nil {
			return nil, err
		}
		return store.Messages.Of(thread.ID).After(store.Num(after)).List(t.Tx, 0), nil
	})
}

// Offer is what the shop offers to every customer.
type Offer struct {
	Genres           []store.Genre // the best selling first
	Plans            []store.Plan  // the cheapest first
	RefundWindowDays int
	// Parcels says that the shop's orders are shipped, and Products that it has a catalogue of them.
	Parcels, Products bool
}

// Offer returns the shop's genres, plans and terms, which belong to no customer.
func (r *Reader) Offer() (Offer, error) {
	return guarded(r, func(t *txn, _ *owners) (Offer, error) {
		setup, _ := store.Settings.Get(t.Tx, store.SetupKey)
		offer := Offer{
			Genres: store.Genres.List(t.Tx, 0), Plans: store.Plans.List(t.Tx, 0), RefundWindowDays: t.policy.RefundWindowDays,
			Products: store.Products.List(t.Tx, 1) != nil, Parcels: setup.Parcels,
		}
		slices.SortStableFunc(offer.Genres, func(a, b store.Genre) int { return b.Sold - a.Sold })
		slices.SortStableFunc(offer.Plans, func(a, b store.Plan) int { return cmp.Compare(a.Monthly, b.Monthly) })
		return offer, nil
	})
}

// Products returns what the shop sells, apart from tracks.
func (r *Reader) Products() ([]store.Product, error) {
	return guarded(r, func(t *txn, _ *owners) ([]store.Product, error) {
		return slices.DeleteFunc(store.Products.List(t.Tx, 0), func(p store.Product) bool { return p.Withdrawn }), nil
	})
}

// Tracks returns one genre of the catalogue.
func (r *Reader) Tracks(genre string) ([]store.Track, error) {
	return guarded(r, func(t *txn, _ *owners) ([]store.Track, error) { return store.Tracks.Of(genre).List(t.Tx, 0), nil })
}
