package guard

import (
	"iter"

	"countersign/store"
)

// A list reads few rows at first, since many callers want only its start, and then more each time.
const (
	firstPage = 25
	pageSize  = 200
)

// paged yields what pick makes of a table's rows. Each page is one transaction, and none is open while the caller runs.
// pick may be run more than once on a row.
func paged[K ~string, R, T any](g *Gate, table store.Table[K, R], pick func(*store.Tx, K, R) (T, bool)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for rest, size := table, firstPage; ; size = min(size*4, pageSize) {
			keys, page, err := readPage(g, rest, size, pick)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range page {
				if !yield(item, nil) {
					return
				}
			}
			if len(keys) < size {
				return
			}
			rest = table.After(keys[size-1])
		}
	}
}

func readPage[K ~string, R, T any](g *Gate, table store.Table[K, R], size int, pick func(*store.Tx, K, R) (T, bool)) (keys []K, page []T, err error) {
	err = g.store.View(func(tx *store.Tx) error {
		var rows []R
		for key, row := range table.All(tx) {
			if keys, rows = append(keys, key), append(rows, row); len(keys) == size {
				break
			}
		}
		// A row leads to an action, that to its customer, and they to their name.
		page = store.Prefetched(tx, 3, func(tx *store.Tx) (page []T) {
			for i, key := range keys {
				if item, ok := pick(tx, key, rows[i]); ok {
					page = append(page, item)
				}
			}
			return page
		})
		return nil
	})
	return keys, page, err
}
