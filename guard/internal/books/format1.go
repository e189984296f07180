package books

import (
	"fmt"
	"slices"

	"countersign/store"
)

// claimInBalances is claim as format 1 did it: under the customer and the number as they were typed.
func claimInBalances(tx *store.Tx, a store.Action) {
	if !a.Kind.OnInvoice() {
		return
	}
	balances := store.Balances.Of(a.Customer)
	claims, _ := balances.Get(tx, a.Invoice)
	claims = slices.DeleteFunc(claims, func(c store.Claim) bool { return c.Action == a.ID })
	if c, has := ClaimOf(a); has {
		claims = append(claims, store.Claim{
			Action: c.Action, Status: c.Status, Amount: c.Amount, Lines: c.Lines, Asked: c.Asked, Stands: c.Stands,
		})
	}
	toggle(tx, balances, a.Invoice, claims, int64(len(claims)))
}

// Upgraded is an action of format 1 with what format 2 knows of a payout. Format 1 didn't keep when one was sent, so that
// is taken to be as early as it can have been.
func Upgraded(a store.Action) store.Action {
	if p := &a.Payout; a.Status == store.Applied && (p.MayHaveLeft() || p.State == store.PayoutSettled) {
		if p.Sent.At = a.DecidedAt; p.State == store.PayoutSettled {
			p.SettledAt = a.DecidedAt
		}
	}
	a.Payout.BareKey = a.Status == store.Applied && !a.Settled() && (a.Payout.Attempts > 0 || a.Payout.MayHaveLeft())
	return a
}

// upgrade moves every claim from Balances to Claims.
func upgrade(tx *store.Tx, r store.Record) {
	const together = 500
	issued := Count(tx, store.CountIssued, Actions)
	for first := int64(1); first <= issued; first += together {
		each := func(tx *store.Tx, do func(*store.Tx, store.Action)) {
			for n := first; n < min(first+together, issued+1); n++ {
				if a, ok := store.Actions.Get(tx, store.ActionID(fmt.Sprint("H-", n))); ok {
					do(tx, a)
				}
			}
		}
		tx.Prefetch(2, func(tx *store.Tx) {
			each(tx, func(tx *store.Tx, a store.Action) { store.Claims.Get(tx, a.Invoice.Key()) })
		})
		each(tx, upgradeAction)
	}
	for _, id := range r.Upgrade.Disputes {
		dispute, _ := store.Disputes.Get(tx, id)
		contest(tx, dispute)
	}
	changeSetup(tx, func(setup *store.Setup) { setup.Format, setup.WholeUnits = r.Version, store.Pack(r.Upgrade.WholeUnits) })
}

func upgradeAction(tx *store.Tx, was store.Action) {
	a := Upgraded(was)
	if a.Payout != was.Payout {
		store.Actions.Put(tx, a.ID, a)
	}
	if a.Kind.OnInvoice() {
		store.Balances.Of(a.Customer).Delete(tx, a.Invoice)
	}
	claim(tx, a)
}
