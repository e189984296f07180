package guard_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"countersign/guard"
	"countersign/guard/helppage"
	"countersign/store"
)

// The archives in testdata are stores as a release wrote them, each with a key made for it alone. They stand for what users
// have stored, so they are never regenerated: a change that fails here needs a migration.

// released opens one, row for row, in the sort of database that this run of the suite is on.
func released(t *testing.T, name string, now time.Time) (*desk, fs.FS) {
	archive := must(zip.OpenReader(filepath.Join("testdata", name)))
	t.Cleanup(func() { _ = archive.Close() })
	d := &desk{t: t, config: place(t)}
	d.config.Clock = func() time.Time { return now.Add(time.Duration(d.elapsed.Load())) }
	d.ok(os.CopyFS(d.config.KeyDir, archive))
	if store.IsURL(d.config.Dir) {
		file := must(store.Open(d.config.KeyDir))
		d.ok(store.Create(d.config.Dir, store.Draft{Fill: func(draft *store.Store) error {
			return file.View(func(from *store.Tx) error {
				return draft.Update(func(to *store.Tx) error {
					for _, shelf := range store.Shelves() {
						for key, value := range shelf.Rows(from, nil) {
							shelf.Append(to, bytes.Clone(key), bytes.Clone(value))
						}
					}
					return nil
				})
			})
		}}))
	}
	d.restart()
	d.verifies()
	t.Cleanup(d.verifies)
	return d, archive
}

func TestAStoreOfFormat1OpensWholeAndTakesWrites(t *testing.T) {
	d, _ := released(t, "format1.zip", time.Date(2026, time.December, 25, 22, 0, 0, 0, time.UTC))
	equal(t, "the records", d.records(), 96)
	equal(t, "the holds", len(all(d.Holds())), 12)
	equal(t, "the money moved", d.paid(), 127079)
	equal(t, "a customer's name", d.account("5").Details.Name, "佐藤 美咲")
	equal(t, "a thread's messages", len(must(must(d.Lookup("1")).Messages("C-19", 0))), 3)
	before := d.everyBalance()
	must(d.SetReviewer("lee", store.Reviewer{Name: lead, Role: store.RoleLead}))
	equal(t, "the balances after the upgrade", d.everyBalance(), before)
	equal(t, "an approval", must(d.Decide("lee", guard.Decision{Action: "H-10", Choice: guard.Approve})).Status, store.Applied)
}

// format2.zip is the parcel shop after a refund of one unit, a replacement, a new address, a cancellation and a return.
// H-8 waits for its goods.
func TestAStoreOfFormat2OpensWholeAndTakesWrites(t *testing.T) {
	d, _ := released(t, "format2.zip", time.Date(2026, time.December, 31, 13, 0, 0, 0, time.UTC))
	equal(t, "the records", d.records(), 54)
	equal(t, "the money moved", d.paid(), 54738)
	equal(t, "what is left after one tumbler", must(d.Order("1052")).Left, 15714)
	equal(t, "the tumblers that the edit leaves free", must(d.Order("1052")).UnitsLeft["7009"], 0)
	equal(t, "the cancelled order", must(d.Order("1067")).Cancelled, true)
	says(t, must(d.Page(helppage.Name)).Text, "## ")
	equal(t, "a return that arrives", must(d.Decide("lee", guard.Decision{Action: "H-8", Choice: guard.Receive})).Status, store.Applied)
}

func (d *desk) everyBalance() (text string) {
	for _, customer := range all(d.Customers()) {
		for _, i := range must(must(d.Lookup(customer.ID)).Invoices()) {
			text += fmt.Sprintln(i.ID, i.Currency, i.Captured, i.Refunded, i.Held, i.Left, i.UnitsLeft, i.Doubt)
		}
	}
	return text
}

// format1-shop.zip has orders in rupees and dollars, settles externally, and declares cancellation and replacement as kinds of
// its own. H-1 waits; H-2's payout has no known outcome; H-5 paid $50 on an order that it has yet to import.
var shopWritten = time.Date(2026, time.December, 27, 14, 0, 0, 0, time.UTC)

func releasedShop(t *testing.T) (*desk, fs.FS) { return released(t, "format1-shop.zip", shopWritten) }

func (d *desk) addLead() {
	must(d.SetReviewer("lee", store.Reviewer{Name: lead, Role: store.RoleLead}))
}

func TestAFormat1ShopKeepsItsBalancesKeysAndOwnKinds(t *testing.T) {
	d, _ := releasedShop(t)
	before := d.everyBalance()
	says(t, before, "#1001 PKR 4998 0 4998 0", "#1002 PKR 4000 1000 0 3000", "#1004 USD 10000 4000 0 6000", "#1005 USD 10000 7000 0 3000")
	equal(t, "records after only reading", d.records(), 18)
	d.addLead()
	equal(t, "the balances after the upgrade", d.everyBalance(), before)

	retry := guard.Proposal{Key: "b", Kind: store.Refund, Customer: "2", Invoice: "1004", Amount: "40.00", Reason: "I promised six free months"}
	equal(t, "a retry under an old key", must(d.propose(retry)).ID, "H-2")
	equal(t, "the key of a payout that was already tried", must(d.Instruction("H-2")).Key, "H-2")
	own := d.admit(guard.Proposal{Kind: store.Cancellation, Customer: "2", Invoice: "#1003"}, store.Applied)
	equal(t, "what a cancellation of its own pays", own.Amount, 0)
	equal(t, "its own replacement", d.approve(store.Action{ID: "H-4"}).OnOrder, false)
	equal(t, "the order after both", must(d.Order("1003")).UnitsLeft["1"], 4)
	equal(t, "the dispute from before", d.hold(refundOf("2", "1005", "1")).Findings[1].Rule, "invoice_disputed")

	// The list is imported again, and the order that H-5 paid on arrives.
	must(d.Import(t.Context(), lead, store.Shop{
		Invoices: []store.Invoice{bill("#1006", "2", day, 5000)},
		Refunds:  []store.Listing{{Invoice: "#1005", At: time.Date(2026, 12, 23, 0, 0, 0, 0, time.UTC), Amount: "70.00"}},
	}, guard.Importing{}))
	says(t, d.everyBalance(), "#1005 USD 10000 7000", "#1006 USD 5000 5000 0 0")
}

func TestAStoreInRupeesCountsWholeOnesUntilALeadConvertsIt(t *testing.T) {
	d, _ := releasedShop(t)
	paisa := bill("#1007", "1", day, 249950)
	paisa.Currency = store.Currency("PKR").ISO()
	again := func() guard.Invoice {
		must(d.Import(t.Context(), "lee", store.Shop{Invoices: []store.Invoice{paisa}, AsOf: d.Now(), Live: true}, guard.Importing{}))
		return must(d.Order("1007"))
	}
	equal(t, "a new order", again().Total, 2499)
	refused(t, d.Convert("lee", "pkr"), "H-1", "isn't finished")
	for _, id := range []store.ActionID{"H-1", d.hold(refundOf("1", "1002", "2000")).ID} {
		a := must(d.Decide("lee", guard.Decision{Action: id, Choice: guard.Approve}))
		equal(t, "an approval by its one lead", a.Status, store.Applied)
		equal(t, "its decimals", a.Currency.Decimals(), 0)
		must(d.Settle("lee", id, "by hand"))
	}

	d.ok(d.Convert("lee", "pkr"))
	says(t, d.everyBalance(), "#1001 PKR/2 499800 499800 0 0", "#1002 PKR/2 400000 300000 0 100000")
	equal(t, "the new order", again().Left, 249950)
	equal(t, "a new request", must(d.propose(refundOf("1", "1002", "999.50"))).Amount, 99950)
	refused(t, d.Convert("lee", "PKR"), "nothing to convert")
}

func TestAFormat1BackupExportAndReceiptStillServe(t *testing.T) {
	d, files := releasedShop(t)
	for _, name := range []string{"receipt.jsonl", "export.jsonl"} {
		checked := must(guard.Check(t.Context(), bytes.NewReader(must(fs.ReadFile(files, name))), d.PublicKey()))
		equal(t, name+"'s fault", checked.Fault, "")
	}
	restored := &desk{t: t, config: place(t)}
	restored.config.Clock = d.config.Clock
	must(guard.Restore(t.Context(), restored.config, bytes.NewReader(must(fs.ReadFile(files, "store.backup"))), guard.Restoring{By: "lee"}))
	restored.restart()
	restored.verifies()
	equal(t, "the restored balances", restored.everyBalance(), d.everyBalance())
}

func TestTheUpgradeIsPartOfTheFirstWriteThatCommits(t *testing.T) {
	d, _ := releasedShop(t)
	_, err := d.Decide("lee", guard.Decision{Action: "H-99", Choice: guard.Approve})
	equal(t, "a refusal", err != nil && !errors.Is(err, guard.ErrRechecked), true)
	equal(t, "records after a write that was rolled back", d.records(), 18)
	d.addLead()
	d.addLead()
	equal(t, "records after one upgrade and two writes", d.records(), 21)
}
