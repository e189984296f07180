package guard

import (
	"context"

	"countersign/guard/internal/index"
	"countersign/store"
)

// Index brings up to date what searches and reports read. They do so themselves, so this only spares them the wait on a
// large store that has no index yet, and can show progress, in records. progress may be nil.
func (g *Gate) Index(ctx context.Context, progress func(done, total int64)) error {
	return index.Prepare(ctx, g.store, progress)
}

// Reindex makes the index again from nothing. Verifying doesn't cover it, since no decision rests on it.
func (g *Gate) Reindex(ctx context.Context, progress func(done, total int64)) error {
	if err := g.store.Update(func(tx *store.Tx) error { index.Discard(tx); return nil }); err != nil {
		return err
	}
	return index.CatchUp(ctx, g.store, progress)
}

// keepIndex brings the index up to date if that takes only a moment. A failure is left to whoever next needs the index.
func (g *Gate) keepIndex() { _ = index.Keep(g.store) }

// productReturns counts the recent orders that had a line's product, and those of them in which it was refunded or replaced.
func (t *txn) productReturns(line store.Line) (orders, returned int) {
	if index.Product(line) == "" {
		return 0, 0
	}
	if t.indexed == nil {
		t.indexed = index.Current(t.Tx)
	}
	return index.RecentReturns(t.indexed, line)
}
