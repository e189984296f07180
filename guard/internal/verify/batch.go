package verify

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"countersign/store"
)

// DigestOf is what [Digests] will find for a batch that wrote these rows, in this order, without reading the store.
func DigestOf(rows []store.Row) string {
	rows = slices.Clone(rows)
	slices.Reverse(rows) // of two writes to one key, the later stays
	slices.SortStableFunc(rows, func(a, b store.Row) int {
		return cmp.Or(slices.Index(store.ShopShelves(), a.Shelf)-slices.Index(store.ShopShelves(), b.Shelf), bytes.Compare(a.Key, b.Key))
	})
	sum := sha256.New()
	for _, row := range slices.CompactFunc(rows, func(a, b store.Row) bool { return a.Shelf == b.Shelf && bytes.Equal(a.Key, b.Key) }) {
		fmt.Fprintf(sum, "%d:%s%d:%s%d:%s", len(row.Shelf.Name), row.Shelf.Name, len(row.Key), row.Key, len(row.Value), row.Value)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
