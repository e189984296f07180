package facts

import (
	"slices"
	"strings"

	"countersign/store"
)

// Spellings are the ids that one may stand for: shops write an order as #1001, and people and agents often as 1001.
func Spellings(id store.InvoiceID) []store.InvoiceID {
	if bare, marked := strings.CutPrefix(string(id), "#"); marked {
		return []store.InvoiceID{id, store.InvoiceID(bare)}
	} else if id == "" {
		return nil
	}
	return []store.InvoiceID{id, "#" + id}
}

// Invoice finds one of a customer's invoices.
func Invoice(tx *store.Tx, customer store.CustomerID, id store.InvoiceID) (store.Invoice, bool) {
	for _, spelling := range Spellings(id) {
		if invoice, ok := store.Invoices.Of(customer).Get(tx, spelling); ok {
			return invoice, true
		}
	}
	return store.Invoice{}, false
}

// Past is the refunds that the shop paid a customer outside the gate, each counted once: a running total leaves out
// those that are also listed one by one.
func Past(tx *store.Tx, customer store.CustomerID) []store.PastRefund {
	past := slices.DeleteFunc(store.PastRefunds.Of(customer).List(tx, 0), func(r store.PastRefund) bool {
		if r.Ours == "" {
			return false
		}
		a, _ := store.Actions.Get(tx, r.Ours)
		return a.Status == store.Applied
	})
	listed := map[store.InvoiceID]store.Cents{}
	for _, refund := range past {
		if !refund.Running {
			listed[refund.Invoice] += refund.Amount
		}
	}
	for i, refund := range past {
		if refund.Running {
			past[i].Amount -= listed[refund.Invoice]
		}
	}
	return slices.DeleteFunc(past, func(r store.PastRefund) bool { return r.Running && r.Amount <= 0 })
}
