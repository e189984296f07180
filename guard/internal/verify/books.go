package verify

import (
	"bytes"
	"context"
	"regexp"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// books compares the stored books with the replay, both ways.
func (r *Run) books(ctx context.Context) error {
	for _, shelf := range store.BookShelves() {
		if err := r.nothingAdded(ctx, shelf); err != nil {
			return err
		}
		if err := r.nothingRemoved(ctx, shelf); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) nothingAdded(ctx context.Context, shelf store.Shelf) error {
	var last []byte
	return r.atHead(ctx, func(tx *store.Tx) (bool, error) {
		read := 0
		for key := range shelf.Rows(tx, last) {
			if err := r.compare(tx, shelf, key); err != nil {
				return false, err
			}
			if read++; read == chunk {
				last = bytes.Clone(key)
				return false, nil
			}
		}
		return true, nil
	})
}

func (r *Run) nothingRemoved(ctx context.Context, shelf store.Shelf) error {
	var keys [][]byte
	for key := range shelf.Rows(r.replay, nil) {
		keys = append(keys, key)
	}
	if keys == nil {
		return nil
	}
	return r.atHead(ctx, func(tx *store.Tx) (bool, error) {
		n := min(chunk, len(keys))
		for _, key := range keys[:n] {
			if err := r.compare(tx, shelf, key); err != nil {
				return false, err
			}
		}
		keys = keys[n:]
		return len(keys) == 0, nil
	})
}

var actionID = regexp.MustCompile(`H-\d+`)

func (r *Run) compare(tx *store.Tx, shelf store.Shelf, key []byte) error {
	stored, replayed := shelf.Get(tx, key), shelf.Get(r.replay, key)
	what := "was changed beside the trail"
	switch {
	case bytes.Equal(stored, replayed):
		return nil
	case stored == nil:
		what = "was removed beside the trail"
	case replayed == nil:
		return trail.Faultf(0, "%s has no record on the trail", shelf.Describe(key))
	}
	story := store.Stories.Of(store.ActionID(actionID.Find(replayed))).Backward().List(r.replay, 1)
	if story == nil {
		return trail.Faultf(0, "%s %s", shelf.Describe(key), what)
	}
	return trail.Faultf(story[0], "%s %s: it differs from record %d", shelf.Describe(key), what, story[0])
}
