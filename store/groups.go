package store

import "iter"

// Rows yields the rows of every group of a table that isn't imported, in key order.
func (g Groups[G, K, T]) Rows(tx *Tx) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, row := range g.table.All(tx) {
			if !yield(row) {
				return
			}
		}
	}
}
