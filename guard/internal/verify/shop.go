package verify

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"strconv"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// Digests gives, for each import batch, the SHA-256 of the shop rows that it wrote: table, key and value, each led by
// its length.
func Digests(ctx context.Context, s *store.Store) (func(batch int64) string, error) {
	sums := map[int64]hash.Hash{}
	sum := func(batch int64) hash.Hash {
		if sums[batch] == nil {
			sums[batch] = sha256.New()
		}
		return sums[batch]
	}
	var row []byte
	err := EachShopRow(ctx, s, func(shelf store.Shelf, key, value []byte) {
		row = row[:0]
		for _, part := range [][]byte{[]byte(shelf.Name), key, value} {
			row = append(append(strconv.AppendInt(row, int64(len(part)), 10), ':'), part...)
		}
		_, _ = sum(shelf.Batch(key)).Write(row)
	})
	return func(batch int64) string { return fmt.Sprintf("%x", sum(batch).Sum(nil)) }, err
}

// EachShopRow visits every version of every shop row, staged ones included. The bytes are valid only during the visit.
func EachShopRow(ctx context.Context, s *store.Store, visit func(shelf store.Shelf, key, value []byte)) error {
	for _, shelf := range store.ShopShelves() {
		if err := inChunks(ctx, s, rowsOf(shelf, func(_ *store.Tx, key, value []byte) bool { visit(shelf, key, value); return true })); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) shop(ctx context.Context) error {
	r.progress("imported rows", 0, 0)
	digest, err := Digests(ctx, r.Store)
	if err != nil {
		return err
	}
	var last int64
	for _, record := range r.imports {
		if last = record.N; r.Books == nil && digest(record.Import.Batch) != record.Import.Digest {
			r.Books = trail.Faultf(last, "the customers, invoices or catalogue that record %d imported were changed", last)
		}
	}
	if r.Books != nil { // a changed row may be unreadable
		return nil //nolint:nilerr // a fault is a finding
	}
	return r.profiles(ctx, last)
}

func (r *Run) profiles(ctx context.Context, imported int64) error {
	var last store.CustomerID
	return inChunks(ctx, r.Store, func(tx *store.Tx) bool {
		customers := store.Customers.After(last).List(tx, chunk)
		for _, customer := range customers {
			if last = customer.ID; r.Text != nil || r.texts.has(customer.ID, customer.Profile) {
				continue
			}
			data, there := store.Sides.Of(customer.ID).Get(tx, customer.Profile)
			if _, erased := store.Erasures.Get(tx, customer.ID); there && trail.SealOf(data) != customer.Profile || !there && !erased {
				r.Text = trail.Faultf(imported, "customer %s's name or details, imported by record %d or before, were changed", customer.ID, imported)
			}
		}
		return len(customers) < chunk
	})
}
