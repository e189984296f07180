package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// stepRows is about how many changes one step holds in memory. Written in key order, that many touch few pages.
const stepRows = 150_000

// notes has, for an import that changed few customers' rows, who they were.
var notes = store.NewDerived[[]store.CustomerID]("index_notes")

// Imported spares the index a scan of the whole shop, by naming every customer who has a row in a batch. It is called
// in the transaction that commits the batch.
func Imported(tx *store.Tx, batch int64, customers []store.CustomerID) {
	if customers = slices.Compact(slices.Sorted(slices.Values(customers))); len(customers) <= chunk {
		notes.Put(tx, sortable(batch), customers)
	}
}

// notedCustomers lists the customers that some batches changed, if each has a note.
func notedCustomers(tx *store.Tx, since, until int64) (customers []store.CustomerID, ok bool) {
	for batch := since + 1; batch <= until; batch++ {
		noted, ok := notes.Get(tx, sortable(batch))
		if customers = append(customers, noted...); !ok || len(customers) > 2*chunk {
			return nil, false
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(customers))), true
}

// changes is what some imported rows do to the index.
type changes struct {
	totals delta
	terms  newTerms
	stale  map[string]bool
}

func newChanges() changes { return changes{delta{}, newTerms{}, map[string]bool{}} }

// sources are the imported tables that the index reads. Each returns where it stopped.
var sources = []func(changes, *store.Tx, store.Batches) []byte{changes.customers, changes.invoices, changes.histories, changes.pastRefunds}

// each takes out every row as it was, and puts it in as it is.
func each[T any](tx *store.Tx, c changes, rows []store.Change[T], count func(tx *store.Tx, c changes, row T, times int)) {
	all := func(tx *store.Tx, c changes) {
		for _, row := range rows {
			if row.Before != nil {
				count(tx, c, *row.Before, -1)
			}
			count(tx, c, *row.After, 1)
		}
	}
	tx.Prefetch(1, func(tx *store.Tx) { all(tx, newChanges()) })
	all(tx, c)
}

func (c changes) customers(tx *store.Tx, b store.Batches) []byte {
	rows, stopped := store.Customers.Changes(tx, b)
	each(tx, c, rows, func(tx *store.Tx, c changes, customer store.Customer, times int) {
		profile, _ := trail.Unseal[store.Profile](tx, customer.ID, customer.Profile) // an erased customer has none
		hit := Hit{Type: CustomerHit, ID: string(customer.ID), Customer: customer.ID}
		c.terms.add(hit, name, profile.Name, times > 0)
		c.terms.add(hit, email, profile.Email, times > 0)
	})
	return stopped
}

func (c changes) invoices(tx *store.Tx, b store.Batches) []byte {
	rows, stopped := store.Invoices.Changes(tx, b)
	each(tx, c, rows, func(tx *store.Tx, c changes, invoice store.Invoice, times int) {
		if invoice.Moved {
			return
		}
		c.totals.post(sales(invoice), times)
		if _, counted := orderRows.Get(tx, orderKey(invoice.ID)); counted {
			c.stale[string(invoice.ID)] = true
		}
	})
	return stopped
}

func (c changes) histories(tx *store.Tx, b store.Batches) []byte {
	rows, stopped := store.Histories.Changes(tx, b)
	each(tx, c, rows, func(tx *store.Tx, c changes, history store.History, times int) {
		refunded := func(s store.Sighting) bool { return s.Refunded != nil && *s.Refunded > 0 }
		if len(history.Refunds) > 0 || len(history.Sightings) > 1 || slices.ContainsFunc(history.Sightings, refunded) {
			c.stale[string(history.Invoice)] = true
		}
		for _, refund := range history.Refunds {
			c.refundID(tx, history.Customer, history.Invoice, refund.ID, times)
		}
	})
	return stopped
}

// pastRefunds are the histories of a store that format 1 filled.
func (c changes) pastRefunds(tx *store.Tx, b store.Batches) []byte {
	rows, stopped := store.PastRefunds.Changes(tx, b)
	each(tx, c, rows, func(tx *store.Tx, c changes, refund store.PastRefund, times int) {
		if refund.Invoice != "" {
			c.stale[string(refund.Invoice)] = true
		}
		if refund.Invoice != "" && !refund.Running && !strings.HasPrefix(refund.ID, string(refund.Invoice)+"/") { // that one was made up
			c.refundID(tx, refund.Customer, refund.Invoice, refund.ID, times)
		}
	})
	return stopped
}

func (c changes) refundID(tx *store.Tx, customer store.CustomerID, invoice store.InvoiceID, id string, times int) {
	c.terms.add(Hit{Type: InvoiceHit, ID: string(invoice), Customer: customer}, reference, id, times > 0 && !erased(tx, customer))
}

// takeBatches takes one step through the rows of the batches that the index lacks.
//
// A step is too large for one transaction, so it may be cut short, or run by two processes at once. That is safe because
// committed batches never change, so the same cursor always gives the same totals, and because each total notes the last
// step that it has had.
func takeBatches(ctx context.Context, s *store.Store, at cursor) error {
	update := func(fn func(*store.Tx, cursor)) error {
		return s.Update(func(tx *store.Tx) error {
			now := cursorOf(tx)
			if now.Nonce != at.Nonce || now.Step != at.Step || now.Until != at.Until {
				return errOvertaken
			}
			fn(tx, now)
			return ctx.Err()
		})
	}
	if at.Until == at.Batch {
		return update(func(tx *store.Tx, now cursor) { now.Until = head(tx).Batch; now.save(tx) })
	}
	c := newChanges()
	next, err := c.read(ctx, s, at)
	if err != nil {
		return err
	}
	var writes []func(*store.Tx)
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(c.terms)), chunk) {
		writes = append(writes, func(tx *store.Tx) { c.terms.write(tx, keys) })
	}
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(c.totals)), chunk) {
		writes = append(writes, func(tx *store.Tx) { c.totals.write(tx, keys, at.Step+1) })
	}
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(c.stale)), chunk) {
		writes = append(writes, func(tx *store.Tx) {
			for _, key := range keys {
				stale.Put(tx, key, true)
			}
		})
	}
	for _, write := range writes {
		if err := update(func(tx *store.Tx, _ cursor) { write(tx) }); err != nil {
			return err
		}
	}
	return update(func(tx *store.Tx, now cursor) {
		now.Step, now.Source, now.After = at.Step+1, next.Source, next.After
		if next.Source == len(sources) {
			now.Batch, now.Source = at.Until, 0
			for _, key := range firstKeys(tx, notes, chunk) {
				if key <= sortable(at.Until) {
					notes.Delete(tx, key)
				}
			}
		}
		now.save(tx)
	})
}

// read gathers one step's changes, and returns where the next one starts.
func (c changes) read(ctx context.Context, s *store.Store, at cursor) (next cursor, err error) {
	var customers []store.CustomerID
	var noted bool
	if err := s.View(func(tx *store.Tx) error { customers, noted = notedCustomers(tx, at.Batch, at.Until); return nil }); err != nil {
		return at, err
	}
	if noted {
		for some := range slices.Chunk(customers, stride) {
			err = cmp.Or(err, s.View(func(tx *store.Tx) error {
				tx.Prefetch(2, func(tx *store.Tx) { newChanges().readAbout(tx, some, at) })
				c.readAbout(tx, some, at)
				return ctx.Err()
			}))
		}
		return cursor{Source: len(sources)}, err
	}
	// Where a step ends must rest only on the batches: terms go when a customer is erased, so rows are counted instead.
	for rows := 0; err == nil && at.Source < len(sources) && rows < stepRows && len(c.totals) < stepRows; rows += chunk {
		err = s.View(func(tx *store.Tx) error {
			at.After = sources[at.Source](c, tx, store.Batches{Since: at.Batch, Until: at.Until, After: at.After, Limit: chunk})
			return ctx.Err()
		})
		if at.After == nil {
			at.Source++
		}
	}
	return at, err
}

func (c changes) readAbout(tx *store.Tx, customers []store.CustomerID, at cursor) {
	for _, customer := range customers {
		for _, source := range sources {
			source(c, tx, store.Batches{Since: at.Batch, Until: at.Until, Of: string(customer)})
		}
	}
}
