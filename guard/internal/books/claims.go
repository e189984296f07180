package books

import (
	"cmp"
	"slices"

	"countersign/store"
)

// ClaimOf is an action's claim on its order, and whether it has one.
func ClaimOf(a store.Action) (store.Claim, bool) {
	// An edit stands from the first of two approvals, or the rest could be asked for while it waits for the second.
	stands := a.Stands() || a.Status == store.Held && a.Edited()
	c := store.Claim{
		Action: a.ID, Status: a.Status, Amount: a.Amount, Lines: a.Lines, Asked: a.Asked.Lines, Stands: stands,
		Customer: a.Customer, Invoice: a.Invoice, Kind: a.Kind, OnOrder: a.OnOrder, Currency: a.Currency,
		Units: a.Units, AskedUnits: a.Asked.Units, Payout: a.Payout,
	}
	if a.Status == store.Applied {
		c.Applied.At = a.DecidedAt
	}
	return c, a.Draws() && (a.Status == store.Held || a.Status == store.Applied || a.Stands())
}

// claim files an action under its order's key, so that it counts whoever owns the order and however its number was typed.
func claim(tx *store.Tx, a store.Action) {
	if !a.Asked.Draws() {
		return
	}
	claims, _ := store.Claims.Get(tx, a.Invoice.Key())
	own, has := ClaimOf(a)
	if a.Status == store.Applied {
		own.Applied.Batch = lastBatch(tx)
	}
	at := slices.IndexFunc(claims, func(c store.Claim) bool { return c.Action == a.ID && !c.Lost })
	switch {
	case at < 0 && has:
		claims = append(claims, own)
	case has && claims[at].Status == store.Applied:
		own.Applied = claims[at].Applied
		fallthrough
	case has:
		claims[at] = own
	case at >= 0:
		claims = slices.Delete(claims, at, at+1)
	default:
		return
	}
	toggle(tx, store.Claims, a.Invoice.Key(), claims, int64(len(claims)))
}

func lastBatch(tx *store.Tx) int64 { return Count(tx, store.CountIssued, store.IssuedBatches) }

// contest keeps a dispute under its order's key while it is open, and for good if it was lost.
func contest(tx *store.Tx, d store.Dispute) {
	if d.Invoice == "" {
		return
	}
	disputes, _ := store.Contested.Get(tx, d.Invoice.Key())
	disputes = slices.DeleteFunc(disputes, func(was store.Dispute) bool { return was.ID == d.ID })
	if d.ClosedAt.IsZero() || d.Lost {
		disputes = append(disputes, d)
	}
	toggle(tx, store.Contested, d.Invoice.Key(), disputes, int64(len(disputes)))
}

// keepLost keeps what a restore knows of the records that it gave up.
func keepLost(tx *store.Tx, r store.Record) {
	for _, paid := range r.Restore.Paid.Get() {
		claims, _ := store.Claims.Get(tx, paid.Invoice.Key())
		// Nothing can send it any more, so a file from after now has it if it ever left.
		paid.Lost, paid.Payout.SettledAt = true, cmp.Or(paid.Payout.SettledAt, r.At)
		store.Claims.Put(tx, paid.Invoice.Key(), append(claims, paid))
	}
	for _, key := range r.Restore.Keys.Get() {
		store.LostKeys.Put(tx, key, true)
	}
	if r.Restore.Blind {
		changeSetup(tx, func(setup *store.Setup) { setup.BlindAt = r.At })
	}
}
