package verify

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"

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
	err := EachShopRow(ctx, s, func(shelf store.Shelf, key, value []byte) {
		_, _ = fmt.Fprintf(sum(shelf.Batch(key)), "%d:%s%d:%s%d:%s", len(shelf.Name), shelf.Name, len(key), key, len(value), value)
	})
	return func(batch int64) string { return fmt.Sprintf("%x", sum(batch).Sum(nil)) }, err
}

// EachShopRow visits every version of every shop row, staged ones included. The bytes are valid only during the visit.
func EachShopRow(ctx context.Context, s *store.Store, visit func(shelf store.Shelf, key, value []byte)) error {
	for _, shelf := range store.ShopShelves() {
		var last []byte
		err := inChunks(ctx, s, func(tx *store.Tx) (bool, error) {
			read := 0
			for key, value := range shelf.Rows(tx, last) {
				visit(shelf, key, value)
				if read++; read == chunk {
					last = bytes.Clone(key)
					return false, nil
				}
			}
			return true, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) shop(ctx context.Context) error {
	digest, err := Digests(ctx, r.Store)
	if err != nil {
		return err
	}
	for _, record := range r.imports {
		if digest(record.Import.Batch) != record.Import.Digest {
			return trail.Faultf(record.N, "the customers, invoices or catalogue that record %d imported were changed", record.N)
		}
	}
	return r.profiles(ctx)
}

func (r *Run) profiles(ctx context.Context) error {
	var last store.CustomerID
	return inChunks(ctx, r.Store, func(tx *store.Tx) (bool, error) {
		customers := store.Customers.After(last).List(tx, chunk)
		for _, customer := range customers {
			if _, ok := trail.Sealed(tx, customer.ID, customer.Profile); !ok && len(r.imports) > 0 {
				n := r.imports[len(r.imports)-1].N
				return false, trail.Faultf(n, "customer %s's name or details, imported by record %d or before, were changed", customer.ID, n)
			} else if !ok {
				return false, trail.Faultf(0, "customer %s has no record on the trail", customer.ID)
			}
			last = customer.ID
		}
		return len(customers) < chunk, nil
	})
}
