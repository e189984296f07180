package guard

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"countersign/guard/internal/books"
	"countersign/guard/internal/verify"
	"countersign/store"
)

// importChunk is how many rows one transaction stages.
const importChunk = 2000

// Imported is what an import brought.
type Imported struct {
	// Import counts the whole file. Changed is how many of its rows were new or different.
	store.Import
	Changed int
	// Skipped says why each row that the gate couldn't take was left out.
	Skipped []string
}

// Import loads a shop's data. Rows are staged unseen, and one trail record then makes them all visible, so a failed
// import leaves nothing half loaded. A row that the store has already is replaced if it differs.
func (g *Gate) Import(ctx context.Context, by store.Name, shop store.Shop) (Imported, error) {
	release, err := g.store.Exclusive(ctx, "import")
	if err != nil {
		return Imported{}, err
	}
	defer release()
	need := lead("import data")
	var result Imported
	if err := g.read(func(t *txn) error {
		result.Batch = books.Next(t.Tx, store.IssuedBatches)
		if setup, _ := store.Settings.Get(t.Tx, store.SetupKey); setup.Demo && result.Batch > 1 {
			return errors.New("this is a DEMO store, which one key rebuilds: import into a new folder with --data")
		}
		return t.become(by, need)
	}); err != nil {
		return result, err
	}
	if err := g.discardStaged(ctx); err != nil {
		return result, err
	}
	if err = g.stage(ctx, shop, &result); err == nil && result.Changed > 0 {
		err = g.commitImport(ctx, by, need, &result.Import)
	}
	if err != nil {
		return result, errors.Join(err, g.discardStaged(context.WithoutCancel(ctx)))
	}
	return result, nil
}

// CheckImport is what Import would report for a new store. It touches none.
func CheckImport(shop store.Shop) Imported {
	var result Imported
	tx := store.Scratch()
	for _, step := range stages(shop, &result) {
		step(tx)
	}
	return result
}

func (g *Gate) stage(ctx context.Context, shop store.Shop, result *Imported) error {
	for steps := range slices.Chunk(stages(shop, result), importChunk) {
		err := g.store.Update(func(tx *store.Tx) error {
			for _, step := range steps {
				step(tx)
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (g *Gate) commitImport(ctx context.Context, by store.Name, need duty, batch *store.Import) error {
	digest, err := verify.Digests(ctx, g.store)
	if err != nil {
		return err
	}
	batch.Digest = digest(batch.Batch)
	return g.writeAs(by, need, func(t *txn) error {
		t.record(store.Record{Type: store.EventImported, Import: batch})
		return nil
	})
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
