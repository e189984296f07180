package replycheck

import (
	"slices"
	"strings"

	"countersign/store"
)

// Books is what one customer's records back.
type Books struct {
	Currency store.Currency
	Amounts  []store.Cents // totals, prices and sums that the records show; those of Requests count without being listed
	Invoices []store.InvoiceID
	Requests []Request
	Handoffs []Handoff
	Plans    []string // the names of all plans
}

// Request is a change to the account that was asked for.
type Request struct {
	ID      store.ActionID
	Kind    store.Kind
	Status  store.Status
	Amount  store.Cents // after any edit
	Invoice store.InvoiceID
	Plan    string // the name of the plan that a plan change is to
	// Settled says that an applied request has really been carried out, not only approved.
	Settled bool
	// ThisTurn says that it was raised or touched in the turn that the reply ends.
	ThisTurn bool
}

// Handoff is a matter passed to a person.
type Handoff struct {
	ID       store.HandoffID
	ThisTurn bool
}

func (b Books) hasAmount(amount store.Cents) bool {
	return slices.Contains(b.Amounts, amount) || slices.ContainsFunc(b.Requests, func(r Request) bool { return r.Amount == amount })
}

func (b Books) hasInvoice(id store.InvoiceID) bool {
	return slices.ContainsFunc(b.Invoices, func(own store.InvoiceID) bool { return sameInvoice(own, id) })
}

// hasID reports whether an id with a prefix, such as H-12, is that of one of the customer's records.
func (b Books) hasID(id string) bool {
	return slices.ContainsFunc(b.Requests, func(r Request) bool { return strings.EqualFold(string(r.ID), id) }) ||
		slices.ContainsFunc(b.Handoffs, func(h Handoff) bool { return strings.EqualFold(string(h.ID), id) }) ||
		slices.ContainsFunc(b.Invoices, func(own store.InvoiceID) bool { return strings.EqualFold(string(own), id) })
}

// sameInvoice lets a reply leave out the prefix of an id such as INV-0042 or #1001.
func sameInvoice(own, said store.InvoiceID) bool {
	number := strings.TrimLeftFunc(string(own), func(r rune) bool { return r < '1' || r > '9' })
	return strings.EqualFold(string(own), string(said)) || number != "" && number == strings.TrimLeft(string(said), "0")
}
