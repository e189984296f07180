package verify

import (
	"bytes"
	"context"
	"regexp"
	"slices"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// books compares the stored books with the replay, both ways.
func (r *run) books(ctx context.Context) error {
	r.texts.sound = nil // what is still to come is newer
	shelves := store.BookShelves()
	for i, shelf := range shelves {
		r.progress("books", int64(i), int64(len(shelves)))
		err := r.atHead(ctx, rowsOf(shelf, func(tx *store.Tx, key, value []byte) bool {
			return r.Books == nil && (r.replay.Match(shelf, key, value) || r.same(tx, shelf, key))
		}))
		if err != nil || r.Trail != nil || r.Books != nil {
			return err
		}
		// These were removed, or else written while the table was being read.
		for keys := range slices.Chunk(r.replay.Unmatched(shelf), chunk) {
			err := r.atHead(ctx, func(tx *store.Tx) bool {
				_ = slices.ContainsFunc(keys, func(key []byte) bool { return !r.same(tx, shelf, key) })
				return true
			})
			if err != nil || r.Trail != nil || r.Books != nil {
				return err
			}
		}
	}
	return nil
}

var actionID = regexp.MustCompile(`H-\d+`)

// same compares one row, and notes the fault if it differs.
func (r *run) same(tx *store.Tx, shelf store.Shelf, key []byte) bool {
	stored, replayed := shelf.Get(tx, key), shelf.Get(r.replay.Tx(), key)
	what := "was changed beside the trail"
	switch {
	case bytes.Equal(stored, replayed) && (stored == nil) == (replayed == nil):
		return true
	case stored == nil:
		what = "was removed beside the trail"
	case replayed == nil:
		r.Books = trail.Faultf(0, "%s has no record on the trail", shelf.Describe(key))
		return false
	}
	r.Books = trail.Faultf(0, "%s %s", shelf.Describe(key), what)
	// The stored story only helps to name the place.
	if story := store.Stories.Of(store.ActionID(actionID.Find(replayed))).Backward().List(tx, 1); story != nil {
		r.Books = trail.Faultf(story[0], "%s: it differs from record %d", r.Books.What, story[0])
	}
	return false
}
