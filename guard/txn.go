package guard

import (
	"errors"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/clean"
	"countersign/guard/internal/index"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// txn is a transaction with its one reading of the clock and of the policy.
type txn struct {
	*store.Tx
	now    time.Time
	policy *policy.Policy
	trail  *trail.Writer // nil if it only reads
	actor  store.Name
	role   store.Role
}

var errWrongPolicy = errors.New("the stored policy is not the one that was put in force: run `console audit verify`")

func (g *Gate) begin(tx *store.Tx) (*txn, error) {
	t := &txn{Tx: tx, now: g.Now(), policy: g.policy.Load()}
	setup, found := store.Settings.Get(tx, store.SetupKey)
	if !found { // a prefetch's first pass finds no rows, and parsing an empty policy would be most of its cost
		return nil, errWrongPolicy
	} else if t.policy != nil && t.policy.Hash == setup.Policy {
		return t, nil
	}
	var err error
	if t.policy, err = policy.Parse(trail.Note(tx, "", setup.PolicyText)); err != nil || t.policy.Hash != setup.Policy {
		return nil, errWrongPolicy
	}
	g.policy.Store(t.policy)
	return t, nil
}

func (g *Gate) read(fn func(*txn) error) error {
	return masked(g.store.View(func(tx *store.Tx) error {
		t, err := g.begin(tx)
		if err != nil {
			return err
		}
		return fn(t)
	}))
}

// write expires what is past its time, and then runs fn.
func (g *Gate) write(fn func(*txn) error) error {
	return g.append(func(t *txn) error {
		t.expire()
		return fn(t)
	})
}

// append checks the trail's head, runs fn, and signs what was recorded.
func (g *Gate) append(fn func(*txn) error) error {
	var indexDue bool
	err := g.store.Update(func(tx *store.Tx) error {
		tx.Prefetch(1, func(tx *store.Tx) {
			store.Settings.Get(tx, store.SetupKey)
			store.Expiries.List(tx, 1)
			trail.Checkpoint(tx)
		})
		t, err := g.begin(tx)
		if err != nil {
			return err
		}
		if t.trail, err = g.key.Begin(tx); err != nil {
			return err
		}
		t.upgrade()
		if err := fn(t); err != nil {
			return err
		}
		t.trail.Sign()
		// Keeping the index takes the lock again, and each time would mean waiting out another of an import's turns.
		indexDue = t.trail.Passed(index.Every) && !t.importUnfinished()
		return nil
	})
	if err == nil && indexDue {
		g.keepIndex()
	}
	return masked(err)
}

// writeAs is write for a person, who must have the role that the act needs.
func (g *Gate) writeAs(by store.Name, need duty, fn func(*txn) error) error {
	return g.write(func(t *txn) error {
		if err := t.become(by, need); err != nil {
			return err
		}
		return fn(t)
	})
}

// prefetch lets a database fetch together the rows that reads will need. See [store.Tx.Prefetch].
func (t *txn) prefetch(depth int, reads func(*txn)) {
	t.Prefetch(depth, func(tx *store.Tx) { reads(&txn{Tx: tx, now: t.now, policy: t.policy}) })
}

// prefetched is [store.Prefetched] for a txn.
func prefetched[T any](t *txn, depth int, read func(*txn) T) T {
	t.prefetch(depth, func(t *txn) { read(t) })
	return read(t)
}

// record is the one way to change the books: append to the trail, then apply.
func (t *txn) record(r store.Record) {
	r.At = t.now
	if r.Role == "" {
		r.Actor, r.Role = t.actor, t.role
	}
	t.trail.Append(&r)
	books.Apply(t.Tx, r)
}

// advance records an event in an action's life, and returns the action as it then is.
func (t *txn) advance(a store.Action, event store.Event, r store.Record) store.Action {
	r.Type, r.Action, r.Customer = event, a.ID, a.Customer
	t.record(r)
	a, _ = store.Actions.Get(t.Tx, a.ID)
	return a
}

// action reads an action by its id as people type it: H-12, h12 or 12.
func (t *txn) action(id store.ActionID) (store.Action, error) {
	a, ok := store.Actions.Get(t.Tx, clean.Numbered("H", id))
	if !ok {
		return a, errorf(ErrNotFound, "there is no action %q: `console holds` lists those that are waiting", id)
	}
	return books.Current(a, t.now), nil
}
