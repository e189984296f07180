package importer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"countersign/guard/internal/books"
	"countersign/guard/internal/verify"
	"countersign/store"
)

// Discard removes what an import that never committed left behind. It reads every imported row.
func Discard(ctx context.Context, s *store.Store) error {
	var next int64
	if err := s.View(func(tx *store.Tx) error { next = books.Next(tx, store.IssuedBatches); return nil }); err != nil {
		return err
	}
	var removals []func(*store.Tx)
	err := verify.EachShopRow(ctx, s, func(shelf store.Shelf, key, value []byte) {
		if shelf.Batch(key) < next {
			return
		}
		key = bytes.Clone(key)
		unseal := unsealer(shelf, value)
		removals = append(removals, func(tx *store.Tx) {
			shelf.Delete(tx, key)
			unseal(tx)
		})
	})
	for chunk := range slices.Chunk(removals, maxChunk) {
		err = cmp.Or(err, s.Update(func(tx *store.Tx) error {
			for _, remove := range chunk {
				remove(tx)
			}
			return nil
		}))
	}
	return err
}

// unsealer removes a staged row's personal text. A row whose text didn't change shares it with the committed one.
func unsealer(shelf store.Shelf, value []byte) func(*store.Tx) {
	var row struct {
		ID       string           `json:"id"`
		Customer store.CustomerID `json:"customer"`
		Profile  store.Seal       `json:"profile"`
		Sealed   store.Seal       `json:"text"`
	}
	_ = json.Unmarshal(value, &row) // other rows have no text
	return func(tx *store.Tx) {
		if id := store.CustomerID(row.ID); row.Profile != "" {
			if committed, _ := store.Customers.Get(tx, id); committed.Profile != row.Profile {
				store.Sides.Of(id).Delete(tx, row.Profile)
			}
		} else if row.Sealed != "" && shelf == store.Invoices.Shelf() {
			if committed, _ := store.Invoices.Of(row.Customer).Get(tx, store.InvoiceID(id)); committed.Sealed != row.Sealed {
				store.Sides.Of(row.Customer).Delete(tx, row.Sealed)
			}
		}
	}
}
