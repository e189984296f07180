package guard

import (
	"fmt"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// maxPage is the most bytes in one of the owner's documents.
const maxPage = 1 << 20

// ApplyPage puts one of the owner's documents in force, such as the help page. The caller checks what it says.
func (g *Gate) ApplyPage(by store.Name, name store.PageName, text string) error {
	if _, err := checkName("page's name", store.Name(name)); err != nil {
		return err
	} else if len(text) > maxPage {
		return fmt.Errorf("the page is over the limit of %d KiB: shorten it", maxPage>>10)
	}
	return g.writeAs(by, lead("change that page"), func(t *txn) error {
		t.record(store.Record{Type: store.EventPageApplied, Page: name, Text: trail.Seal(t.Tx, "", store.Note{Text: Redact(text)})})
		return nil
	})
}

// Page returns one of the owner's documents, which is empty if none was applied.
func (g *Gate) Page(name store.PageName) (page store.Page, err error) {
	err = g.read(func(t *txn) error { page = t.page(name); return nil })
	return page, err
}

// Page is [Gate.Page], since a page belongs to no customer.
func (r *Reader) Page(name store.PageName) (store.Page, error) { return r.gate.Page(name) }

func (t *txn) page(name store.PageName) store.Page {
	setup, _ := store.Settings.Get(t.Tx, store.SetupKey)
	page := setup.Pages[name]
	if page.Seal != "" {
		page.Text = trail.Note(t.Tx, "", page.Seal)
	}
	return page
}
