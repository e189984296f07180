package guard

import (
	"fmt"
	"iter"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// PublicKey is the key that checks the trail's checkpoints.
func (g *Gate) PublicKey() string { return g.key.Public }

// Checkpoint returns the trail's signed head, to keep somewhere else.
func (g *Gate) Checkpoint() (signed []byte, err error) {
	signed, _, err = g.head()
	return signed, err
}

func (g *Gate) head() (signed []byte, size int64, err error) {
	err = g.store.View(func(tx *store.Tx) error {
		var fault *trail.Fault
		if size, fault = g.key.Head(tx); fault != nil {
			return broken(fault)
		}
		signed = trail.Checkpoint(tx)
		return nil
	})
	return signed, size, err
}

func broken(fault *trail.Fault) error {
	return fmt.Errorf("the trail is broken (%w): run `console audit verify`", fault)
}

// Entry is a trail record with the text that it vouches for. It is read as stored, without verifying.
type Entry struct {
	store.Record
	// Name is the customer's.
	Name string
	// A proposal has a Session. Any other record may have a Note, which for a policy is its text.
	Session *store.Evidence
	Note    string
	// Subject is the action's terms before this record: what was asked for, or once it is applied, what was.
	Subject store.Terms
	// Erased says that its customer's text was erased after it.
	Erased bool
}

func entry(tx *store.Tx, n int64) Entry {
	record, _ := trail.Read(tx, n)
	e := Entry{Record: record, Name: nameOf(tx, record.Customer)}
	erasedIn, _ := store.Erasures.Get(tx, record.Customer)
	e.N, e.Erased = n, erasedIn > n
	if record.Origin == nil {
		e.Note = trail.Note(tx, record.Customer, record.Text)
	} else if evidence, ok := trail.Unseal[store.Evidence](tx, record.Customer, record.Text); ok {
		e.Session = &evidence
	}
	if a, ok := store.Actions.Get(tx, record.Action); ok {
		if e.Subject = a.Asked; a.AppliedIn > 0 && n > a.AppliedIn {
			e.Subject = a.Terms
		}
	}
	return e
}

// Trail lists the records before the one numbered before, or all if that is 0, the newest first.
func (g *Gate) Trail(before int64) iter.Seq2[Entry, error] {
	table := store.Trail.Backward()
	if before > 0 {
		table = table.After(store.Num(before))
	}
	return paged(g, table, func(tx *store.Tx, n store.Number, _ []byte) (Entry, bool) { return entry(tx, n.Int()), true })
}

// Story lists one action's records, the oldest first.
func (g *Gate) Story(id store.ActionID) iter.Seq2[Entry, error] {
	return paged(g, store.Stories.Of(numbered("H", id)), func(tx *store.Tx, _ store.Number, n int64) (Entry, bool) {
		return entry(tx, n), true
	})
}
