package guard

import (
	"fmt"
	"iter"
	"strings"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/clean"
	"countersign/guard/internal/orders"
	"countersign/store"
)

// OpenDispute records that a customer has contested a charge. The invoice may be empty.
func (g *Gate) OpenDispute(by store.Name, customer store.CustomerID, invoice store.InvoiceID, note string) (d store.Dispute, err error) {
	invoice = store.InvoiceID(strings.TrimSpace(string(invoice)))
	err = g.aboutCustomer(by, senior("record a dispute"), customer, note, func(t *txn, record store.Record) error {
		if found, ok := orders.NewReader(t.Tx).Find(record.Customer, invoice); ok {
			invoice = found.ID
		} else if invoice != "" {
			return fmt.Errorf("customer %s has no invoice %q: `console invoices --customer %[1]s` lists theirs",
				record.Customer, invoice)
		}
		id := store.DisputeID(fmt.Sprint("D-", books.Next(t.Tx, books.Disputes)))
		d = store.Dispute{ID: id, Customer: record.Customer, Invoice: invoice, OpenedAt: t.now}
		record.Type, record.Dispute = store.EventDisputeOpened, &d
		t.record(record)
		return nil
	})
	return d, err
}

// CloseDispute records that a dispute is over.
func (g *Gate) CloseDispute(by store.Name, id store.DisputeID) (store.Dispute, error) {
	return g.endDispute(by, id, false)
}

// LoseDispute records that a dispute is over, and that the bank took back all that was left on its invoice.
func (g *Gate) LoseDispute(by store.Name, id store.DisputeID) (store.Dispute, error) {
	return g.endDispute(by, id, true)
}

func (g *Gate) endDispute(by store.Name, id store.DisputeID, lost bool) (d store.Dispute, err error) {
	err = g.writeAs(by, senior("close a dispute"), func(t *txn) error {
		var ok bool
		if d, ok = store.Disputes.Get(t.Tx, clean.Numbered("D", id)); !ok {
			return fmt.Errorf("there is no dispute %q: `console dispute list` shows the open ones", id)
		}
		if !d.ClosedAt.IsZero() {
			return fmt.Errorf("%s was already closed on %s", d.ID, d.ClosedAt.Format(time.DateOnly))
		}
		d.ClosedAt, d.Lost = t.now, lost
		t.recordDispute(d)
		return nil
	})
	return d, err
}

func (t *txn) recordDispute(d store.Dispute) {
	event := store.EventDisputeClosed
	if d.ClosedAt.IsZero() {
		event = store.EventDisputeOpened
	}
	t.record(store.Record{Type: event, Customer: d.Customer, Dispute: &d})
}

// Disputes lists the open disputes.
func (g *Gate) Disputes() iter.Seq2[store.Dispute, error] {
	return paged(g, store.Disputes, func(_ *store.Tx, _ store.DisputeID, d store.Dispute) (store.Dispute, bool) {
		return d, d.ClosedAt.IsZero()
	})
}
