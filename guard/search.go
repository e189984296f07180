package guard

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"countersign/guard/internal/index"
	"countersign/guard/internal/orders"
	"countersign/store"
)

// About lists the trail's records about what a search found, the newest first. They are those before the record numbered
// before, or all if that is 0. A customer's include those of their actions, and an invoice's are its actions' and disputes'.
func (g *Gate) About(matches []Match, before int64) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		var records []int64
		err := index.Read(context.Background(), g.store, func(tx *store.Tx) error {
			tx.Prefetch(3, func(tx *store.Tx) { recordsAbout(tx, matches) }) // the order, its actions, and their records
			records = slices.DeleteFunc(recordsAbout(tx, matches), func(n int64) bool { return before > 0 && n >= before })
			return nil
		})
		for page := range slices.Chunk(records, firstPage) {
			var entries []Entry
			if entries, err = g.entries(page); err != nil {
				break
			}
			for _, e := range entries {
				if !yield(e, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(Entry{}, err)
		}
	}
}

func (g *Gate) entries(records []int64) (entries []Entry, err error) {
	read := func(tx *store.Tx) (entries []Entry) {
		for _, n := range records {
			entries = append(entries, entry(tx, n))
		}
		return entries
	}
	err = g.store.View(func(tx *store.Tx) error {
		tx.Prefetch(3, func(tx *store.Tx) { read(tx) }) // a record, its customer, and their name
		entries = read(tx)
		return nil
	})
	return entries, err
}

func recordsAbout(tx *store.Tx, matches []Match) (records []int64) {
	var actions []store.ActionID
	for _, match := range matches {
		switch match.Type {
		case MatchAction:
			actions = append(actions, store.ActionID(match.ID))
		case MatchCustomer:
			actions = append(actions, store.Requests.Of(match.Customer).List(tx, 0)...)
			records = append(records, index.Mentions(tx, match.Customer)...)
		case MatchInvoice:
			invoice, _ := orders.NewReader(tx).Anyones(match.Customer, store.InvoiceID(match.ID))
			id := cmp.Or(invoice.ID, store.InvoiceID(match.ID)) // it may not have been imported
			actions, records = append(actions, index.ActionsOn(tx, id)...), append(records, index.MentionsOfOrder(tx, id)...)
		}
	}
	for _, id := range actions {
		records = append(records, store.Stories.Of(id).List(tx, 0)...)
	}
	slices.Sort(records)
	slices.Reverse(records)
	return slices.Compact(records)
}
