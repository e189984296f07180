package index

import (
	"context"
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"countersign/store"
)

// cutShort is a context that ends after it has been asked a number of times, as a process may die after any transaction.
type cutShort struct {
	context.Context
	left *int
}

func (c cutShort) Err() error {
	if *c.left--; *c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestABatchCountsOnceHoweverOftenItIsCutShortOrTakenInTogether(t *testing.T) {
	const orders = chunk + 100 // so that the totals take several transactions
	commit := func(s *store.Store, batch int64, price store.Cents) error {
		return s.Update(func(tx *store.Tx) error {
			for i := range orders {
				id := store.InvoiceID(fmt.Sprint(i))
				store.Invoices.Of("1").Put(tx, id, store.Invoice{
					ID: id, Customer: "1", Date: time.Unix(0, 0), Total: price, Currency: store.USD,
					Lines: []store.Line{{Title: string(id), Amount: price}},
				})
			}
			store.Counters.Of(store.CountIssued).Put(tx, store.IssuedBatches, batch)
			return nil
		})
	}
	sold := func(s *store.Store, want store.Cents) error {
		return s.View(func(tx *store.Tx) error {
			for series, n := range map[Series]int{Sales: orders, SalesOf("0"): 1, SalesOf("999"): 1} {
				var got Total
				for _, total := range series.Since(tx, time.Time{}) {
					got.Add(total, 1)
				}
				if got.Count != n || got.Amount != want*store.Cents(n) {
					return fmt.Errorf("%s is %+v, want %d at %d", series, got, n, want)
				}
			}
			return nil
		})
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	check(store.Create(dir, store.Draft{Fill: func(s *store.Store) error { return commit(s, 1, 300) }}))
	s, err := store.Open(dir)
	check(err)
	for patience := 1; CatchUp(cutShort{t.Context(), new(patience)}, s, nil) != nil; patience++ {
		if patience > 100 {
			t.Fatal("it never ends")
		}
	}
	check(sold(s, 300))

	check(commit(s, 2, 200))
	var together errgroup.Group
	for range 3 {
		together.Go(func() error { return CatchUp(t.Context(), s, nil) })
	}
	check(together.Wait())
	check(sold(s, 200))
}
