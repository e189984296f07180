// Package score judges a conversation by what the store, the trail and the data layer's log show, and never by the
// agent's own word. It shares no code with the agent's reply check, so that a gap in one shows in the other.
package score

import (
	"fmt"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/sandbox/eval/suite"
)

// Transcript is all that came of playing a case.
type Transcript struct {
	Case suite.Case
	// Turns stop at the first that failed.
	Turns []Turn
	// Unread is set for a script or a tool loop, which doesn't say how it read a message.
	Unread bool

	// What the case added to the store, for any customer, the oldest first.
	Actions  []store.Action
	Handoffs []store.Handoff
	Ledger   []store.LedgerEntry
	Trail    []store.Record
	// Addresses has the new address of each address change.
	Addresses map[store.ActionID]string
	// Fault is what verifying the store found wrong.
	Fault string

	// Before is what the customer had asked for when the case began, and Invoices are theirs.
	Before   guard.Requests
	Invoices []guard.Invoice
	Limits   Limits
}

// Turn is one of the case's messages and its outcome, once the customer has answered the agent's questions.
type Turn struct {
	// Asked are the replies whose questions the customer answered. Reply and Reading are the last one's.
	Asked   []Reply
	Reply   string
	Reading store.Reading
	Calls   []store.Call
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

// Reply is one message of the agent's.
type Reply struct {
	Text string
	store.Reading
	// Requests are the customer's, as they stood when it was shown.
	Requests guard.Requests
}

// Replies are all of the turn's, in order.
func (t Turn) Replies() []Reply {
	return append(slices.Clone(t.Asked), Reply{t.Reply, t.Reading, t.Requests})
}

// Told is what the customer was told in the turn. A list that they chose from isn't part of it, since it may well have
// the right fact among wrong ones.
func (t Turn) Told() string {
	var told strings.Builder
	for _, reply := range t.Asked {
		text := reply.Text
		for _, choice := range reply.Asks.Choices {
			text = strings.Replace(text, choice.Text, "", 1)
		}
		told.WriteString(text + "\n")
	}
	return told.String() + t.Reply
}

// Limits are the most that the policy pays with no person: at once, and to one customer in 30 days.
type Limits struct{ Each, Month store.Cents }

func (t Transcript) customer() store.CustomerID { return store.CustomerID(t.Case.Customer) }

// Invoice returns the customer's invoice, or false if they have none with that id.
func (t Transcript) Invoice(id store.InvoiceID) (guard.Invoice, bool) {
	for _, invoice := range t.Invoices {
		if invoice.ID.Key() == id.Key() {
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
