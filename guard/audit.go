package guard

import (
	"bytes"
	"context"
	"fmt"
	"iter"

	"countersign/guard/internal/trail"
	"countersign/guard/internal/verify"
	"countersign/store"
)

// Verification says how much to verify.
type Verification struct {
	// Quick checks only the signature and the records' bytes, from record After+1.
	Quick bool
	After int64
	// Against is a checkpoint kept elsewhere, which the trail must continue.
	Against  []byte
	Progress func(done, total int64)
}

// Verdict is what verifying found.
type Verdict struct {
	// Records is how many were found sound.
	Records int64
	// Fault is empty if all is well. BadRecord is the first record that it concerns, or 0 if it concerns none.
	Fault     string
	BadRecord int64
}

// Verify checks the signature, each record, the text that records vouch for, the imported shop, and that the books
// equal a replay of the trail. Others can write meanwhile. A broken store is a Verdict; an error is a failure to look.
func (g *Gate) Verify(ctx context.Context, v Verification) (Verdict, error) {
	if v.Against != nil { // mail, a shell or an editor may have changed its line ends
		v.Against = append(bytes.TrimSpace(bytes.ReplaceAll(v.Against, []byte("\r\n"), []byte("\n"))), '\n')
	}
	run := verify.Run{Store: g.store, Key: g.key, Quick: v.Quick, After: max(v.After, 0), Against: v.Against, Progress: v.Progress}
	records, fault, err := run.Verify(ctx)
	if fault != nil {
		return Verdict{Records: records, Fault: fault.What, BadRecord: fault.Record}, err
	}
	return Verdict{Records: records}, err
}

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
	// Subject is what the record's action first asked for.
	Subject store.Terms
}

func entry(tx *store.Tx, n int64) Entry {
	record, _ := trail.Read(tx, n)
	e := Entry{Record: record, Name: nameOf(tx, record.Customer)}
	e.N = n
	if record.Origin == nil {
		e.Note = trail.Note(tx, record.Customer, record.Text)
	} else if evidence, ok := trail.Unseal[store.Evidence](tx, record.Customer, record.Text); ok {
		e.Session = &evidence
	}
	if a, ok := store.Actions.Get(tx, record.Action); ok {
		e.Subject = a.Asked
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
