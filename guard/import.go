package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/importer"
	"countersign/guard/internal/index"
	"countersign/guard/internal/verify"
	"countersign/store"
)

const (
	importJob = "import"
	// followUps is how many disputes or orders with claims one transaction brings up to date.
	followUps = 50
	// liveNoted is how often a sync that finds nothing new still records that the data is current.
	liveNoted = time.Hour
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

// Import loads a shop's data. Rows are staged unseen, and one trail record then makes them all visible, so a failed
// import leaves nothing half loaded. It can't make money refundable unseen: see [Invoice] for how doubt shows.
func (g *Gate) Import(ctx context.Context, by store.Name, shop store.Shop, how Importing) (Imported, error) {
	return g.load(ctx, by, lead("import data"), shop, how)
}

// CheckImport is what Import would report for a new store. It touches none.
func CheckImport(ctx context.Context, shop store.Shop) (Imported, error) {
	s := importer.New(shop, importer.Options{Batch: 1, Now: time.Now(), DryRun: true})
	err := s.Run(ctx, func(fn func(*store.Tx) error) error { return fn(store.Scratch()) })
	return imported(s), err
}

func imported(s *importer.Stager) Imported {
	result := Imported{Import: s.Import, Refunds: s.Refunds, Disputes: s.Disputes, Changed: s.Changed, Skipped: s.Skipped, Returned: s.Returned}
	for _, touch := range s.Touched {
		result.Flagged = append(result.Flagged, touch.Holds...)
	}
	slices.SortFunc(result.Flagged, byKey)
	return result
}

// byKey is the order of a table's rows.
func byKey[K ~string](a, b K) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }

func (g *Gate) load(ctx context.Context, by store.Name, need duty, shop store.Shop, how Importing) (Imported, error) {
	release, err := g.store.Exclusive(ctx, importJob)
	if err != nil {
		return Imported{}, err
	}
	defer release()
	options := importer.Options{Now: g.Now(), DryRun: how.DryRun, Progress: how.Progress}
	var setup store.Setup
	var unfinished bool
	mark, begin := time.Now().UnixNano(), g.write
	if how.DryRun {
		begin = g.read
	}
	// A restore that takes away what has been staged takes the mark with it. One that is left shows an import that died.
	if err := begin(func(t *txn) error {
		options.Batch, options.KeyPrefix = books.Next(t.Tx, store.IssuedBatches), keyPrefix(t.Tx)
		if setup, _ = store.Settings.Get(t.Tx, store.SetupKey); setup.Demo && options.Batch > 1 {
			return errors.New("this is a DEMO store, which one key rebuilds: import into a new folder with --data")
		}
		if unfinished = t.importUnfinished(); !how.DryRun {
			store.Marks.Put(t.Tx, importJob, mark)
		}
		return t.become(by, need)
	}); err != nil {
		return Imported{}, err
	}
	s := importer.New(shop, options)
	if need.act == payingOut { // one order says nothing of how current the rest are
		s.AsOf = time.Time{}
	}
	if how.DryRun {
		err := s.Run(ctx, g.store.View)
		return imported(s), err
	}
	if unfinished {
		err = importer.Discard(ctx, g.store)
	}
	if err == nil {
		err = s.Run(ctx, g.store.Update)
	}
	var rest []func(*txn)
	if err == nil {
		rest, err = g.commitImport(ctx, by, need, s, mark, newer(s.AsOf, setup.DataAsOf, shop.Live))
	}
	if err != nil {
		return imported(s), errors.Join(err, importer.Discard(context.WithoutCancel(ctx), g.store))
	}
	for steps := range slices.Chunk(rest, followUps) {
		if err := g.writeAs(by, need, func(t *txn) error { t.each(steps); return nil }); err != nil {
			return imported(s), fmt.Errorf("the orders are in, but not all of their disputes and cards are up to date: import again: %w", err)
		}
	}
	result := imported(s)
	if s.Staged > 0 {
		_ = g.Index(ctx, nil) // the first search catches up if this fails
	}
	return result, nil
}

// importUnfinished says whether an import is staging rows, or the last one stopped before it had recorded them.
func (t *txn) importUnfinished() bool {
	_, marked := store.Marks.Get(t.Tx, importJob)
	return marked
}

// newer says whether a file shows the data to be more current than was known, which is worth a record by itself.
func newer(asOf, known time.Time, live bool) bool {
	if live {
		known = known.Add(liveNoted)
	}
	return asOf.After(known)
}

func (t *txn) each(steps []func(*txn)) {
	for _, step := range steps {
		step(t)
	}
}

var errReplaced = errors.New("the store was restored during the import: import again")

// commitImport makes the staged rows visible. It returns the follow-ups that would have kept other writers waiting.
func (g *Gate) commitImport(ctx context.Context, by store.Name, need duty, s *importer.Stager, mark int64, newer bool) ([]func(*txn), error) {
	if s.Digest = verify.DigestOf(s.Rows); s.Staged > len(s.Rows) {
		digest, err := verify.Digests(ctx, g.store)
		if err != nil {
			return nil, err
		}
		s.Digest = digest(s.Import.Batch)
	}
	var steps []func(*txn)
	for _, dispute := range s.NewDisputes {
		steps = append(steps, func(t *txn) { t.recordDispute(dispute) })
	}
	for _, touch := range s.Touched {
		steps = append(steps, func(t *txn) { t.review(touch.Invoice, touch.Holds) })
	}
	first := min(len(steps), followUps)
	return steps[first:], g.writeAs(by, need, func(t *txn) error {
		if stored, _ := store.Marks.Get(t.Tx, importJob); stored != mark {
			return errReplaced
		}
		if store.Marks.Delete(t.Tx, importJob); s.Staged+s.Changed > 0 || newer {
			t.record(store.Record{Type: store.EventImported, Import: &s.Import})
			if customers, few := s.StagedCustomers(); few {
				index.Imported(t.Tx, s.Import.Batch, customers)
			}
		}
		t.each(steps[:first])
		return nil
	})
}

// SyncCursor returns how far a billing system has been read, or the zero value if it never has.
func (g *Gate) SyncCursor(service string) (cursor store.SyncCursor, err error) {
	err = g.read(func(t *txn) error {
		cursor, _ = store.SyncCursors.Get(t.Tx, service)
		return nil
	})
	return cursor, err
}

// SetSyncCursor records how far a billing system has been read. Call it once what was read has been imported.
func (g *Gate) SetSyncCursor(by store.Name, service string, cursor store.SyncCursor) error {
	return g.writeAs(by, lead("sync"), func(t *txn) error {
		store.SyncCursors.Put(t.Tx, service, cursor)
		return nil
	})
}
