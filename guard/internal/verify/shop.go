package verify

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"strconv"

	"github.com/segmentio/encoding/json"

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

func (r *run) shop(ctx context.Context) error {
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
	if err := r.profiles(ctx, last); err != nil {
		return err
	}
	return r.orderTexts(ctx, last)
}

// orderTexts checks the text of every version of every invoice. It decodes only the rows that have any.
func (r *run) orderTexts(ctx context.Context, imported int64) error {
	return inChunks(ctx, r.Store, rowsOf(store.Invoices.Shelf(), func(tx *store.Tx, key, value []byte) bool {
		var invoice struct {
			Customer store.CustomerID `json:"customer"`
			Sealed   store.Seal       `json:"text"`
		}
		if !bytes.Contains(value, []byte(`"text":"`)) || json.Unmarshal(value, &invoice) != nil || r.Text != nil {
			return true
		}
		if !r.texts.has(invoice.Customer, invoice.Sealed) && changed(tx, invoice.Customer, invoice.Sealed) {
			r.Text = trail.Faultf(imported, "the address or tags of %s, imported by record %d or before, were changed",
				store.Invoices.Shelf().Describe(key), imported)
		}
		return true
	}))
}

// changed says whether a side record isn't as it was sealed, or is missing and wasn't erased.
func changed(tx *store.Tx, customer store.CustomerID, seal store.Seal) bool {
	data, there := store.Sides.Of(customer).Get(tx, seal)
	_, erased := store.Erasures.Get(tx, customer)
	return there && trail.SealOf(data) != seal || !there && !erased
}

func (r *run) profiles(ctx context.Context, imported int64) error {
	var last store.CustomerID
	return inChunks(ctx, r.Store, func(tx *store.Tx) bool {
		customers := store.Customers.After(last).List(tx, chunk)
		for _, customer := range customers {
			if last = customer.ID; r.Text != nil || r.texts.has(customer.ID, customer.Profile) {
				continue
			}
			if changed(tx, customer.ID, customer.Profile) {
				r.Text = trail.Faultf(imported, "customer %s's name or details, imported by record %d or before, were changed", customer.ID, imported)
			}
		}
		return len(customers) < chunk
	})
}
