package guard

import (
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/index"
	"countersign/guard/internal/trail"
	"countersign/store"
)

func (t *txn) nextExpired() (store.Action, bool) {
	for key, id := range store.Expiries.All(t.Tx) {
		if key > books.QueueKey(t.now.Add(time.Second), store.Action{}) {
			break
		}
		a, _ := store.Actions.Get(t.Tx, id)
		return a, a.Status == store.Held && books.Current(a, t.now).Status == store.Expired
	}
	return store.Action{}, false
}

// An expiry can't be undone, so a clock that is far ahead of the trail must stay so for a while before it expires anything.
// Meanwhile those holds can't be decided, and if the clock is put right, they are waiting again.
const (
	clockLeap         = 60 * 24 * time.Hour
	clockTrustedAfter = time.Hour
	// The marks have the time at which a clock was first seen to have leapt, and the trail's length then.
	leapSeen, leapAfter = "clock leap", "clock leap after"
)

// leap is a jump of the clock that is too new to trust.
type leap struct {
	doubted, noted bool
	lastRecord     int64
}

func (t *txn) leap() leap {
	last, _ := trail.Read(t.Tx, trail.Last(t.Tx))
	millis, marked := store.Marks.Get(t.Tx, leapSeen)
	after, _ := store.Marks.Get(t.Tx, leapAfter)
	seen := time.UnixMilli(millis)
	// A record from well before the leap, made after it, shows that the clock was put right.
	putRight := last.N > after && seen.Sub(last.At) > clockTrustedAfter || seen.Sub(t.now) > clockTrustedAfter
	if since := t.now.Sub(seen); marked && !putRight && since < clockLeap {
		return leap{doubted: since < clockTrustedAfter, noted: true}
	}
	return leap{doubted: t.now.Sub(last.At) > clockLeap, lastRecord: last.N}
}

func (t *txn) expire() {
	if _, due := t.nextExpired(); !due {
		return
	}
	if leap := t.leap(); leap.doubted {
		if !leap.noted {
			store.Marks.Put(t.Tx, leapSeen, t.now.UnixMilli())
			store.Marks.Put(t.Tx, leapAfter, leap.lastRecord)
		}
		return
	}
	for last := store.ActionID(""); t.Err() == nil; {
		a, ok := t.nextExpired()
		if !ok || a.ID == last {
			return
		}
		t.notify(t.advance(a, store.EventExpired, store.Record{Actor: "gate", Role: store.RoleSystem}))
		last = a.ID
	}
}

// sweepDue says whether a write would record an expiry, or first note a leap of the clock.
func (t *txn) sweepDue() bool {
	if _, due := t.nextExpired(); !due {
		return false
	}
	leap := t.leap()
	return !leap.doubted || !leap.noted
}

// Sweep records the expiry of holds that are past their time, and tells their customers. Every write does so too; this
// is for a store that is only being watched. It also keeps a small store's index up to date.
func (g *Gate) Sweep() error {
	var due, indexDue bool
	if err := g.read(func(t *txn) error { due, indexDue = t.sweepDue(), index.Due(t.Tx); return nil }); err != nil {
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
