package holds

import (
	"fmt"
	"testing"
	"time"

	"countersign/store"
)

// queueOf is n holds, each a cent larger than the last. read counts the rows that are taken from it.
func queueOf(n int, read *int) func(func(item, error) bool) {
	return func(yield func(item, error) bool) {
		for i := 1; i <= n; i++ {
			var row item
			row.action.ID, row.action.Amount, row.action.Currency = store.ActionID(fmt.Sprint("H-", i)), store.Cents(i), store.USD
			if *read++; !yield(row, nil) {
				return
			}
		}
	}
}

func TestASortShowsItsFirstRowsBeforeReadingThemAll(t *testing.T) {
	largest, read := search{order: orders()[1], limit: 10, whole: true}, 0
	first, err := largest.run(t.Context(), queueOf(5000, &read), time.Time{}, 100)
	if err != nil || !first.partial || read > 101 || first.items[0].key() != "H-100" {
		t.Errorf("read %d rows for %+v: %v", read, first, err)
	}
	all, err := largest.run(t.Context(), queueOf(5000, &read), time.Time{}, 0)
	if err != nil || all.partial || !all.more || len(all.items) != 10 || all.items[0].key() != "H-5000" {
		t.Errorf("got %+v: %v", all, err)
	}
	if all.count != 5000 || all.sums.String() != "$125025.00" {
		t.Errorf("%d rows for %s", all.count, all.sums)
	}
}
