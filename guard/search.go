package guard

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"countersign/guard/internal/index"
	"countersign/guard/internal/search"
	"countersign/store"
)

type (
	// Match is a customer, an invoice or an action that a search found.
	Match = search.Match
	// MatchType says which of those it is.
	MatchType = search.MatchType
)

// The types of match.
const (
	MatchCustomer = search.MatchCustomer
	MatchInvoice  = search.MatchInvoice
	MatchAction   = search.MatchAction
)

// mostMatches is the limit of a search that names none.
const mostMatches = 50

// Find looks for customers, invoices and actions by id, name, email, order number, ticket or payment reference. The start
// of one is enough, and letter case and accents make no difference. Exact matches come first. Only someone with a role
// may search, and an erased customer is never found.
func (g *Gate) Find(by store.Name, text string, limit int) (matches []Match, err error) {
	if limit <= 0 {
		limit = mostMatches
	}
	err = index.Read(context.Background(), g.store, func(tx *store.Tx) error {
		if _, known := store.Reviewers.Get(tx, by.Folded()); !known {
			return fmt.Errorf("%q is not a reviewer in this store, and only staff can search it: `console reviewer list` shows them", by)
		}
		// A term leads to its customer, and they to their name or to an action's.
		matches = store.Prefetched(tx, 4, func(tx *store.Tx) []Match { return search.Find(tx, text, limit) })
		return nil
	})
	return matches, masked(err)
}

// About lists the trail's records about what a search found, the newest first. They are those before the record numbered
// before, or all if that is 0. A customer's include those of their actions, and an invoice's are its actions' and disputes'.
func (g *Gate) About(matches []Match, before int64) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		var records []int64
		err := index.Read(context.Background(), g.store, func(tx *store.Tx) error {
			// An order leads to its actions, and they to their records.
			records = store.Prefetched(tx, 3, func(tx *store.Tx) []int64 { return search.Records(tx, matches) })
			records = slices.DeleteFunc(records, func(n int64) bool { return before > 0 && n >= before })
			return nil
		})
		for page := range slices.Chunk(records, firstPage) {
			var entries []Entry
			if entries, err = g.entries(page); err != nil {
				break
			}
			for _, e := range entries {
				if !yield(e, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(Entry{}, err)
		}
	}
}

func (g *Gate) entries(records []int64) (entries []Entry, err error) {
	read := func(tx *store.Tx) (entries []Entry) {
		for _, n := range records {
			entries = append(entries, entry(tx, n))
		}
		return entries
	}
	err = g.store.View(func(tx *store.Tx) error {
		entries = store.Prefetched(tx, 3, read) // a record, its customer, and their name
		return nil
	})
	return entries, err
}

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
