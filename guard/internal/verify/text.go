package verify

import (
	"cmp"
	"context"
	"hash/maphash"
	"maps"
	"slices"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// texts is the side records that match their seals. Reading them in one pass is far quicker than one at a time.
type texts struct {
	// salt keeps anyone from preparing two texts that look alike in sound.
	salt  maphash.Seed
	sound map[uint64]struct{}
	// owed has, for each customer, the first record whose text is missing and not yet known to be erased.
	owed map[store.CustomerID]int64
}

func (t *texts) id(about store.CustomerID, seal store.Seal) uint64 {
	return maphash.Comparable(t.salt, [2]string{string(about), string(seal)})
}

func (t *texts) has(about store.CustomerID, seal store.Seal) bool {
	_, ok := t.sound[t.id(about, seal)]
	return ok
}

func (r *run) readTexts(ctx context.Context) error {
	t, shelf := &texts{salt: maphash.MakeSeed(), sound: map[uint64]struct{}{}, owed: map[store.CustomerID]int64{}}, store.Sides.Shelf()
	r.texts = t
	return inChunks(ctx, r.Store, rowsOf(shelf, func(_ *store.Tx, key, value []byte) bool {
		if parts := shelf.Parts(key); len(parts) == 2 && trail.SealOf(value) == store.Seal(parts[1]) {
			if t.sound[t.id(store.CustomerID(parts[0]), store.Seal(parts[1]))] = struct{}{}; len(t.sound)%chunk == 0 {
				r.progress("texts", int64(len(t.sound)), 0)
			}
		}
		return true
	}))
}

// vouched checks a record's text.
func (r *run) vouched(record store.Record, look func(func(*store.Tx) error) error) error {
	if record.Type == store.EventErased && record.Customer != "" {
		delete(r.texts.owed, record.Customer)
	}
	if record.Text == "" || r.Text != nil || r.texts.has(record.Customer, record.Text) {
		return nil //nolint:nilerr // a fault is a finding
	}
	return look(func(tx *store.Tx) error {
		switch data, ok := store.Sides.Of(record.Customer).Get(tx, record.Text); {
		case !ok:
			r.texts.owed[record.Customer] = cmp.Or(r.texts.owed[record.Customer], record.N)
		case trail.SealOf(data) != record.Text:
			r.Text = trail.Faultf(record.N, "the text that record %d vouches for was changed", record.N)
		}
		return nil
	})
}

// textsOwed comes last, when every record that could say that a text was erased has been read.
func (r *run) textsOwed(context.Context) error {
	if len(r.texts.owed) > 0 && r.Text == nil {
		n := slices.Min(slices.Collect(maps.Values(r.texts.owed)))
		r.Text = trail.Faultf(n, "the text that record %d vouches for was removed, and no record says that it was erased", n)
	}
	return nil
}
