package guard

import (
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/index"
	"countersign/store"
)

// current is an action as it stands now. A hold past its time is expired, and a claim past its time has lapsed,
// whether or not that is recorded.
func current(a store.Action, now time.Time) store.Action {
	if a.Status == store.Held && !now.Before(a.ExpiresAt) {
		a.Status, a.DecidedAt = store.Expired, a.ExpiresAt
	}
	if !now.Before(a.ClaimedUntil) {
		a.ClaimedBy, a.ClaimedUntil = "", time.Time{}
	}
	return a
}

func (t *txn) nextExpired() (store.Action, bool) {
	for key, id := range store.Expiries.All(t.Tx) {
		if key > books.QueueKey(t.now.Add(time.Second), store.Action{}) {
			break
		}
		a, _ := store.Actions.Get(t.Tx, id)
		return a, a.Status == store.Held && current(a, t.now).Status == store.Expired
	}
	return store.Action{}, false
}

func (t *txn) expire() {
	for last := store.ActionID(""); t.Err() == nil; {
		a, ok := t.nextExpired()
		if !ok || a.ID == last {
			return
		}
		t.notify(t.advance(a, store.EventExpired, store.Record{Actor: "gate", Role: store.RoleSystem}))
		last = a.ID
	}
}

// Sweep records the expiry of holds that are past their time, and tells their customers. Every write does so too; this
// is for a store that is only being watched. It also keeps a small store's index up to date.
func (g *Gate) Sweep() error {
	var due, indexDue bool
	if err := g.read(func(t *txn) error { _, due = t.nextExpired(); indexDue = index.Due(t.Tx); return nil }); err != nil {
		return err
	}
	if indexDue {
		g.keepIndex()
	}
	if !due {
		return nil
	}
	return g.write(func(*txn) error { return nil })
}
