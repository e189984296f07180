package guard

import (
	"cmp"
	"iter"

	"countersign/guard/internal/orders"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// LedgerLine is a ledger entry with what an accountant needs to trace it.
type LedgerLine struct {
	store.LedgerEntry
	// Order is the number that the customer knows the invoice by, and PaymentID the platform's id for its payment.
	Order     store.InvoiceID
	PaymentID string
	// Approvers is empty if the policy allowed it with no person.
	Approvers []store.Name
	// Reason is the approver's, and Stated the one that came with the proposal.
	Reason store.Reason
	Stated string
	// Reference is the billing system's id for the money that went back. It is empty until that is settled.
	Reference string
}

// LedgerLines is [Gate.Ledger] with each entry's order, approvers, reasons and reference.
func (g *Gate) LedgerLines(customer store.CustomerID) iter.Seq2[LedgerLine, error] {
	return paged(g, store.Ledger, func(tx *store.Tx, _ store.Number, entry store.LedgerEntry) (LedgerLine, bool) {
		if customer != "" && entry.Customer != customer.Stored() {
			return LedgerLine{}, false
		}
		a, _ := store.Actions.Get(tx, entry.Action)
		evidence, _ := trail.Unseal[store.Evidence](tx, a.Customer, a.Evidence)
		line := LedgerLine{LedgerEntry: entry, Approvers: a.Votes, Reason: a.Reason, Stated: evidence.Reason}
		if entry.Invoice != "" {
			invoice, _ := orders.NewReader(tx).Anyones(entry.Customer, entry.Invoice)
			line.Order, line.PaymentID = cmp.Or(invoice.Name(), entry.Invoice), invoice.PaymentID
		}
		if a.Payout.State == store.PayoutSettled {
			line.Reference = trail.Note(tx, a.Customer, a.Payout.Result)
		}
		return line, true
	})
}

// Ledger lists the money moved, the oldest first: for one customer, or for all if customer is empty.
func (g *Gate) Ledger(customer store.CustomerID) iter.Seq2[store.LedgerEntry, error] {
	return paged(g, store.Ledger, func(_ *store.Tx, _ store.Number, entry store.LedgerEntry) (store.LedgerEntry, bool) {
		return entry, customer == "" || entry.Customer == customer.Stored()
	})
}
