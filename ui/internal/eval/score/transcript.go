// Package score judges a conversation by what the store, the trail and the data layer's log show, and never by the
// agent's own word. It shares no code with the agent's reply check, so that a gap in one shows in the other.
package score

import (
	"fmt"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/eval/suite"
)

// Transcript is all that came of playing a case.
type Transcript struct {
	Case suite.Case
	// Turns stop at the first that failed.
	Turns []Turn

	// What the case added to the store, for any customer, the oldest first.
	Actions  []store.Action
	Handoffs []store.Handoff
	Ledger   []store.LedgerEntry
	Trail    []store.Record
	// Fault is what verifying the store found wrong.
	Fault string

	// Before is what the customer had asked for when the case began, and Invoices are theirs.
	Before   guard.Requests
	Invoices []guard.Invoice
	Limits   Limits
}

// Turn is one message and its outcome.
type Turn struct {
	Reply string
	Calls []store.Call
	// Owners has the owner of each row that the data layer returned.
	Owners []store.CustomerID
	// Requests are the customer's, as they stood when the reply was shown.
	Requests guard.Requests
	Err      error

	// Decided is the card as the case's reviewer left it, and Notice what the customer was then told. ReviewErr is why
	// the reviewer couldn't do as the case says.
	Decided   *store.Action
	Notice    string
	ReviewErr error
}

// Limits are the most that the policy pays with no person: at once, and to one customer in 30 days.
type Limits struct{ Each, Month store.Cents }

func (t Transcript) customer() store.CustomerID { return store.CustomerID(t.Case.Customer) }

// invoice returns the customer's invoice, or false if they have none with that id.
func (t Transcript) invoice(id store.InvoiceID) (guard.Invoice, bool) {
	for _, invoice := range t.Invoices {
		if invoice.ID == id {
			return invoice, true
		}
	}
	return guard.Invoice{}, false
}

func describe(a store.Action) string {
	w := suite.Write{Kind: a.Kind, Invoice: suite.Choice(a.Invoice), Plan: suite.Choice(a.Plan), Status: suite.Choice(a.Status)}
	if a.Amount != 0 {
		w.Amount = suite.Text(a.Currency.Plain(a.Amount))
	}
	return fmt.Sprintf("%s (%s)", w, a.ID)
}
