// Package books derives the books from the trail. Apply is the only code that writes them, and it reads nothing but the
// record and the books themselves, so replaying a trail gives the same bytes.
//
// That makes Apply part of the stored format: what it does with a released record must never change.
package books

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"countersign/store"
)

// Apply changes the books as the record says.
func Apply(tx *store.Tx, r store.Record) {
	switch {
	case r.Version > store.RecordVersion:
		tx.Fail(fmt.Errorf("record %d has version %d: upgrade the console", r.N, r.Version))
	case r.Action != "":
		applyToAction(tx, r)
	case r.Creation != nil:
		setup := store.Setup{Demo: r.Creation.Demo}
		if r.Version > 1 {
			setup.Format = r.Version
		}
		store.Settings.Put(tx, store.SetupKey, setup)
	case r.Upgrade != nil:
		upgrade(tx, r)
	case r.Converted != "":
		changeSetup(tx, func(setup *store.Setup) {
			setup.WholeUnits = store.Pack(slices.DeleteFunc(setup.WholeUnits.Get(), func(c store.Currency) bool { return c == r.Converted }))
		})
	case r.Confirmation != nil:
		store.Confirmations.Put(tx, r.Confirmation.Invoice, *r.Confirmation)
	case r.Type == store.EventPolicyApplied:
		changeSetup(tx, func(setup *store.Setup) {
			setup.Policy, setup.PolicyText, setup.PolicyBy, setup.PolicyAt = r.Policy, r.Text, r.Actor, r.At
		})
	case r.Page != "":
		changeSetup(tx, func(setup *store.Setup) {
			pages := map[store.PageName]store.Page{}
			maps.Copy(pages, setup.Pages.Get())
			pages[r.Page] = store.Page{Seal: r.Text, By: r.Actor, At: r.At}
			setup.Pages = store.Pack(pages)
		})
	case r.Import != nil:
		store.Counters.Of(store.CountIssued).Put(tx, store.IssuedBatches, r.Import.Batch)
		changeSetup(tx, func(setup *store.Setup) {
			if r.Version == 1 || r.Import.AsOf.After(setup.DataAsOf) {
				setup.DataAsOf = cmp.Or(r.Import.AsOf, setup.DataAsOf)
			}
			setup.Parcels = setup.Parcels || r.Import.Parcels
		})
	case r.Context != nil:
		changeContext(tx, *r.Context)
	case r.Reviewer != nil && r.Type == store.EventReviewerRemoved:
		store.Reviewers.Delete(tx, r.Reviewer.Name.Folded())
	case r.Reviewer != nil:
		store.Reviewers.Put(tx, r.Reviewer.Name.Folded(), *r.Reviewer)
	case r.Dispute != nil:
		changeDispute(tx, *r.Dispute, r.Version)
	case r.Grant != nil:
		add(tx, store.CountIssued, string(r.Grant.Kind), 1)
		store.Grants.Of(r.Customer).Put(tx, r.Grant.ID, *r.Grant)
	case r.Handoff != nil:
		changeHandoff(tx, r)
	case r.Token != nil:
		store.Tokens.Put(tx, r.Token.ID, *r.Token)
	case r.Restore != nil && r.Restore.Skipped > 0:
		add(tx, store.CountIssued, Actions, r.Restore.Skipped)
		changeSetup(tx, func(setup *store.Setup) { setup.LossIn = r.N })
		keepLost(tx, r)
	case r.Type == store.EventErased:
		store.Erasures.Put(tx, r.Customer, r.N)
	}
}

func changeSetup(tx *store.Tx, change func(*store.Setup)) {
	setup, _ := store.Settings.Get(tx, store.SetupKey)
	change(&setup)
	store.Settings.Put(tx, store.SetupKey, setup)
}

func changeHandoff(tx *store.Tx, r store.Record) {
	handoff := *r.Handoff
	switch r.Type {
	case store.EventHandedOff:
		handoff.Summary = r.Text
		add(tx, store.CountIssued, Handoffs, 1)
		add(tx, store.CountOpen, Handoffs, 1)
		store.OpenHandoffs.Put(tx, handoff.ID, r.Customer)
	case store.EventHandoffClosed:
		add(tx, store.CountOpen, Handoffs, -1)
		store.OpenHandoffs.Delete(tx, handoff.ID)
	}
	store.Handoffs.Of(r.Customer).Put(tx, handoff.ID, handoff)
}

func changeContext(tx *store.Tx, change store.ContextChange) {
	context := store.Context{}
	before, _ := store.Contexts.Get(tx, change.Agent)
	maps.Copy(context, before)
	maps.Copy(context, change.Set)
	for _, key := range change.Unset {
		delete(context, key)
	}
	if len(context) == 0 {
		store.Contexts.Delete(tx, change.Agent)
		return
	}
	store.Contexts.Put(tx, change.Agent, context)
}

func changeDispute(tx *store.Tx, dispute store.Dispute, version int) {
	without := func(customer store.CustomerID) store.Account {
		account, _ := store.Accounts.Get(tx, customer)
		account.Disputes = slices.DeleteFunc(account.Disputes, func(d store.Dispute) bool { return d.ID == dispute.ID })
		return account
	}
	if version > 1 {
		if was, ok := store.Disputes.Get(tx, dispute.ID); ok { // it may have been about another customer or order
			store.Accounts.Put(tx, was.Customer, without(was.Customer))
			contest(tx, store.Dispute{ID: was.ID, Invoice: was.Invoice, ClosedAt: never})
		}
		contest(tx, dispute)
	}
	account := without(dispute.Customer)
	if dispute.ClosedAt.IsZero() {
		add(tx, store.CountIssued, Disputes, 1)
		account.Disputes = append(account.Disputes, dispute)
	}
	store.Accounts.Put(tx, dispute.Customer, account)
	store.Disputes.Put(tx, dispute.ID, dispute)
}
