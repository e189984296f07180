package guard

import (
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// clockSkew is how far apart the clocks of hosts that share a store may be, before a new hold is announced late.
const clockSkew = 2 * time.Second

// Arrivals lists the waiting holds that were proposed after a trail record. A new hold is due a fixed time from now, so
// it reads only that end of the queue.
func (g *Gate) Arrivals(after int64) (holds []store.Action, err error) {
	err = g.read(func(t *txn) error {
		record, _ := trail.Read(t.Tx, after)
		ids := store.Queue.After(books.QueueKey(record.At.Add(t.policy.DueAfter-clockSkew), store.Action{})).List(t.Tx, 0)
		find := func(tx *store.Tx) {
			holds = nil
			for _, id := range ids {
				if a, _ := store.Actions.Get(tx, id); a.ProposedIn > after {
					holds = append(holds, a)
				}
			}
		}
		t.Prefetch(1, find)
		find(t.Tx)
		return nil
	})
	return holds, err
}

// NewestHold is a hint that changes when a hold arrives. It is cheap enough for every console to ask many times a second.
func (g *Gate) NewestHold() (newest store.ActionID, err error) {
	queue := store.Queue.Backward()
	if known := g.policy.Load(); known != nil { // paused holds come after all the others
		queue = queue.After(books.QueueKey(g.Now().Add(known.DueAfter+clockSkew), store.Action{}))
	}
	err = g.glance(func(tx *store.Tx) {
		for _, newest = range queue.All(tx) {
			break
		}
	})
	return newest, err
}
