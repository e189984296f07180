package guard

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/verify"
	"countersign/store"
)

const (
	importJob = "import"
	// importChunk is how many rows one transaction stages.
	importChunk = 2000
)

// Importing says how to import.
type Importing struct {
	// DryRun reports what would be done, and writes nothing.
	DryRun   bool
	Progress func(done, total int)
}

// Imported is what an import brought.
type Imported struct {
	// Import, Refunds and Disputes count the whole file. Changed is how many of its rows were new or different.
	store.Import
	Refunds, Disputes, Changed int
	// Skipped says why each row that the gate couldn't take was left out.
	Skipped []string
	// Flagged are the holds whose invoices it changed.
	Flagged []store.ActionID
	// Returned are our own refunds that the file has as paid, while the outbox still has them as owed.
	Returned []store.ActionID
}

// ErrNothingUsable is the error for an import all of whose rows were skipped.
var ErrNothingUsable = errors.New("it has no usable row")

// Import loads a shop's data. Rows are staged unseen, and one trail record then makes them all visible, so a failed
// import leaves nothing half loaded. A row that the store has already is replaced if it differs.
func (g *Gate) Import(ctx context.Context, by store.Name, shop store.Shop, how Importing) (Imported, error) {
	release, err := g.store.Exclusive(ctx, importJob)
	if err != nil {
		return Imported{}, err
	}
	defer release()
	need, s := lead("import data"), newStager(shop, how, g.Now())
	var setup store.Setup
	if err := g.read(func(t *txn) error {
		s.Batch = books.Next(t.Tx, store.IssuedBatches)
		if setup, _ = store.Settings.Get(t.Tx, store.SetupKey); setup.Demo && s.Batch > 1 {
			return errors.New("this is a DEMO store, which one key rebuilds: import into a new folder with --data")
		}
		return t.become(by, need)
	}); err != nil {
		return s.Imported, err
	}
	if how.DryRun {
		if err := s.run(ctx, g.store.View); err != nil {
			return s.Imported, err
		}
		err := g.read(func(t *txn) error { s.Flagged = s.touchedHolds(t); return nil })
		return s.Imported, err
	}
	if err := g.discardStaged(ctx); err != nil {
		return s.Imported, err
	}
	// A newer file that changes nothing still shows that the data is current.
	if err = g.stage(ctx, s); err == nil && (s.Changed > 0 || s.AsOf.After(setup.DataAsOf)) {
		err = g.commitImport(ctx, by, need, s)
	}
	if err != nil {
		return s.Imported, errors.Join(err, g.discardStaged(context.WithoutCancel(ctx)))
	}
	return s.Imported, nil
}

// CheckImport is what Import would report for a new store. It touches none.
func CheckImport(ctx context.Context, shop store.Shop) (Imported, error) {
	s := newStager(shop, Importing{DryRun: true}, time.Now())
	err := s.run(ctx, func(fn func(*store.Tx) error) error { return fn(store.Scratch()) })
	return s.Imported, err
}

var errReplaced = errors.New("the store was restored during the import: import again")

// stage marks the store first, since a restore that takes away what has been staged takes the mark with it.
func (g *Gate) stage(ctx context.Context, s *stager) error {
	s.mark = time.Now().UnixNano()
	if err := g.store.Update(func(tx *store.Tx) error { store.Marks.Put(tx, importJob, s.mark); return nil }); err != nil {
		return err
	}
	return s.run(ctx, g.store.Update)
}

func (g *Gate) commitImport(ctx context.Context, by store.Name, need duty, s *stager) error {
	digest, err := verify.Digests(ctx, g.store)
	if err != nil {
		return err
	}
	s.Digest = digest(s.Batch)
	return g.writeAs(by, need, func(t *txn) error {
		if mark, _ := store.Marks.Get(t.Tx, importJob); mark != s.mark {
			return errReplaced
		}
		t.record(store.Record{Type: store.EventImported, Import: &s.Import})
		for _, dispute := range s.disputes {
			t.importDispute(dispute)
		}
		s.Flagged = s.touchedHolds(t)
		for _, id := range s.Flagged {
			t.flagChanged(id)
		}
		return nil
	})
}

// touchedHolds are those on an invoice that the import changes.
func (s *stager) touchedHolds(t *txn) (holds []store.ActionID) {
	if books.Count(t.Tx, store.CountOpen, books.Holds) == 0 {
		return nil
	}
	for owners := range slices.Chunk(s.touched, importChunk) {
		find := func(t *txn) (found []store.ActionID) {
			for _, owner := range owners {
				claims, _ := store.Balances.Of(owner.Customer).Get(t.Tx, owner.Invoice)
				for _, claim := range claims {
					if claim.Status == store.Held {
						found = append(found, claim.Action)
					}
				}
			}
			return found
		}
		t.rehearse(1, func(t *txn) { find(t) })
		holds = append(holds, find(t)...)
	}
	slices.SortFunc(holds, byKey)
	return slices.Compact(holds)
}

// byKey is the order of a table's rows.
func byKey[K ~string](a, b K) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }

// flagChanged also moves the hold's version on, so that a decision made on the old card is refused.
func (t *txn) flagChanged(id store.ActionID) {
	a, _ := store.Actions.Get(t.Tx, id)
	b := facts.Read(t.Tx, a.Customer, a.Invoice, a.ID).Balance
	finding := store.Finding{Rule: "data_changed", Effect: store.Held, Text: fmt.Sprintf(
		"an import on %s changed what is known of its invoice: paid %s, refunded %s",
		t.now.Format(time.DateOnly), b.Currency.Format(b.Total), b.Currency.Format(b.Refunded))}
	ruling, _ := t.recheck(a, facts.Read(t.Tx, a.Customer, a.Invoice, a.ID), a.Terms, false) // approving reports a failure
	ruling.Verdict, ruling.Override, ruling.Findings = store.Held, "", []store.Finding{finding}
	t.advance(a, store.EventRechecked, store.Record{Terms: &a.Terms, Ruling: &ruling})
}

// discardStaged removes what an import that never committed left behind.
func (g *Gate) discardStaged(ctx context.Context) error {
	var next int64
	if err := g.store.View(func(tx *store.Tx) error { next = books.Next(tx, store.IssuedBatches); return nil }); err != nil {
		return err
	}
	var removals []func(*store.Tx)
	err := verify.EachShopRow(ctx, g.store, func(shelf store.Shelf, key, value []byte) {
		if shelf.Batch(key) < next {
			return
		}
		var customer store.Customer
		_, key = json.Unmarshal(value, &customer), bytes.Clone(key) // only a customer's row has a profile
		removals = append(removals, func(tx *store.Tx) {
			shelf.Delete(tx, key)
			// A row whose personal text didn't change shares it with the committed one.
			if committed, _ := store.Customers.Get(tx, customer.ID); committed.Profile != customer.Profile {
				store.Sides.Of(customer.ID).Delete(tx, customer.Profile)
			}
		})
	})
	for chunk := range slices.Chunk(removals, importChunk) {
		err = cmp.Or(err, g.store.Update(func(tx *store.Tx) error {
			for _, remove := range chunk {
				remove(tx)
			}
			return nil
		}))
	}
	return err
}
