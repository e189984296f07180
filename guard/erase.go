package guard

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"countersign/guard/internal/facts"
	"countersign/guard/internal/index"
	"countersign/guard/internal/restore"
	"countersign/store"
)

// unscrubbed is the mark of a store that has deleted text, and has yet to rewrite its files.
const unscrubbed = "unscrubbed"

// Erase removes a customer's personal text from the store and from its files' bytes: name and details, chats, evidence,
// and notes. Their id, invoices and money stay, and the trail still verifies. It returns the copies of the store that it
// knows of, which like backups are beyond its reach.
func (g *Gate) Erase(ctx context.Context, by store.Name, customer store.CustomerID) (copies []string, err error) {
	release, err := g.store.Exclusive(ctx, importJob) // an import may have their name staged
	if err != nil {
		return nil, err
	}
	defer release()
	customer = customer.Stored()
	err = g.writeAs(by, lead("erase a customer"), func(t *txn) error {
		// An outside agent may have told of someone who isn't in the shop.
		if _, err := t.customer(customer); err != nil && (customer == "" || store.Requests.Of(customer).List(t.Tx, 1) == nil) {
			return err
		}
		t.erase(customer)
		store.Marks.Put(t.Tx, unscrubbed, 1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := g.scrub(); err != nil {
		return nil, fmt.Errorf("the erasure isn't finished, so erase again once this is mended: the text is deleted, "+
			"but its bytes are still in the store's files, because %w", err)
	}
	files, _ := os.ReadDir(g.keyDir())
	for _, file := range files {
		if strings.HasPrefix(file.Name(), restore.ReplacedPrefix) {
			copies = append(copies, filepath.Join(g.keyDir(), file.Name()))
		}
	}
	return copies, nil
}

// scrub rewrites the store's files. Erasures take turns, so every one that came before is then finished.
func (g *Gate) scrub() error {
	if err := g.store.Scrub(); err != nil {
		return err
	}
	return g.store.Update(func(tx *store.Tx) error { store.Marks.Delete(tx, unscrubbed); return nil })
}

// unfinishedErasure is the customer of the latest erasure, if its bytes may still be in the store's files.
func unfinishedErasure(tx *store.Tx) (customer store.CustomerID) {
	if _, unfinished := store.Marks.Get(tx, unscrubbed); !unfinished {
		return ""
	}
	var latest int64
	for id, record := range store.Erasures.All(tx) {
		if record > latest {
			customer, latest = id, record
		}
	}
	return customer
}

func (t *txn) erase(customer store.CustomerID) {
	store.Sides.Of(customer).Clear(t.Tx)
	index.Forget(t.Tx, customer)
	// The threads stay, empty, for the actions and handoffs that point to them.
	for _, thread := range store.Threads.Of(customer).List(t.Tx, 0) {
		store.Messages.Of(thread.ID).Clear(t.Tx)
		thread.Title, thread.Memory = facts.ErasedName, nil
		store.Threads.Of(customer).Put(t.Tx, thread.ID, thread)
	}
	t.record(store.Record{Type: store.EventErased, Customer: customer})
}
