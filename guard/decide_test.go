package guard_test

import (
	"errors"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

func TestAnUnusableDecisionWritesNothing(t *testing.T) {
	d := newDesk(t)
	a := d.hold(refund(ada, "101", "a", "b"))
	before := d.records()
	for want, decision := range map[string]guard.Decision{
		"no choice":             {},
		"approve, reject":       {Choice: "yes"},
		"needs a reason":        {Choice: guard.Reject},
		`mean "goodwill"`:       {Choice: guard.Reject, Reason: "goodwil"},
		"only an approval":      {Choice: guard.Reject, Reason: "other", Amount: "1"},
		"nothing to pay":        {Choice: guard.Approve, Amount: "0"},
		"reject H-1 instead":    {Choice: guard.Approve, Lines: []store.LineID{}},
		"not an amount":         {Choice: guard.Approve, Amount: " "},
		"is negative":           {Choice: guard.Approve, Amount: "-5"},
		"can only lower":        {Choice: guard.Approve, Amount: "30.01"},
		"no such line as c":     {Choice: guard.Approve, Lines: []store.LineID{"a", "c"}},
		"not both":              {Choice: guard.Approve, Amount: "1", Lines: []store.LineID{"a"}},
		"changed since you saw": {Choice: guard.Approve, Version: a.Version + 1},
		"in the queue already":  {Choice: guard.Reopen},
	} {
		decision.Action = a.ID
		refused(t, errOf(d.Decide(lead, decision)), want)
	}
	refused(t, errOf(d.Decide(lead, guard.Decision{Choice: guard.Approve})), "there is no action")
	equal(t, "records", d.records(), before)
	equal(t, "paid", d.paid(), 0)
}

func TestADecisionOnAnOldVersionIsRefused(t *testing.T) {
	d := newDesk(t)
	seen := d.hold(refund(ada, "101"))
	now := must(d.decide(trainee, guard.Escalate, seen))
	refused(t, errOf(d.Decide(lead, guard.Decision{Action: "h1", Version: seen.Version, Choice: guard.Approve})), "changed since")
	d.is(must(d.Decide(lead, guard.Decision{Action: "1", Version: now.Version, Choice: guard.Approve})), store.Applied, "refund")
}

func TestADecisionMadeBeforeARestoreIsRefused(t *testing.T) {
	d := newDesk(t)
	backup, seen := d.backup(), must(d.Overview(lead)).Epoch
	a := d.hold(refund(ada, "101"))
	must(d.Decide(lead, guard.Decision{Action: a.ID, Choice: guard.Claim, Epoch: seen}))
	must(d.restore(backup, true))
	_, err := d.Decide(lead, guard.Decision{Action: a.ID, Choice: guard.Approve, Epoch: seen})
	equal(t, "the error", errors.Is(err, guard.ErrRebuilt), true)
}

func TestANewReasonToHoldIsShownBeforeItCanBeApproved(t *testing.T) {
	d := newDesk(t)
	a := d.hold(refund(ada, "101"))
	must(d.OpenDispute(lead, ada, "101", ""))
	a, err := d.decide(lead, guard.Approve, a)
	if !errors.Is(err, guard.ErrRechecked) {
		t.Fatalf("the error is %v", err)
	}
	says(t, err.Error(), "open dispute")
	d.is(d.card(a).Action, store.Held, "invoice_disputed", "refund")
	equal(t, "paid", d.paid(), 0)
	d.approve(a)
}

func TestABlockThatArisesUnderAHoldStopsItsApproval(t *testing.T) {
	for rule, change := range map[string]func(*desk){
		"shift_closed": func(d *desk) { d.set("", "shift", "closed") },
		"daily_budget": func(d *desk) { d.set("", "daily_budget", "89.99") },
		"always_block": func(d *desk) { d.amend("", `always_block = ["fraud"]`, `always_block = ["refund"]`) },
		"over_balance": func(d *desk) {
			must(d.Import(t.Context(), lead, store.Shop{PastRefunds: []store.PastRefund{
				{ID: "r9", Customer: ada, Invoice: "big", Amount: 145000, Currency: store.USD},
			}}, guard.Importing{}))
		},
		"CS-1": func(d *desk) {
			for _, line := range []store.LineID{"a", "b", "c"} {
				d.approve(d.hold(refund(ada, "101", line)))
			}
		},
		"pays in EUR": func(d *desk) {
			invoice := bill("big", ada, day, 90000)
			invoice.Currency = "EUR"
			must(d.Import(t.Context(), lead, store.Shop{Invoices: []store.Invoice{invoice}}, guard.Importing{}))
		},
	} {
		t.Run(rule, func(t *testing.T) {
			d := newDesk(t)
			a := d.hold(refundOf(ada, "big", "90"))
			change(d)
			paid := d.paid()
			refused(t, d.card(a).Barred, rule)
			for range 2 {
				refused(t, errOf(d.decide(lead, guard.Approve, a)), rule)
			}
			equal(t, "the action", d.card(a).Status, store.Held)
			equal(t, "paid", d.paid(), paid)
		})
	}
}

func TestWaitingInTheQueueDoesNotMakeARefundLate(t *testing.T) {
	d := newDesk(t)
	d.pass(27 * day)
	a := d.admit(refund(ada, "101"), store.Held, "refund")
	d.pass(5 * day)
	d.is(d.approve(a), store.Applied, "refund")
}

func TestAnExpiredHoldIsRefusedWithNoSweepAndAfterARestart(t *testing.T) {
	d := newDesk(t)
	a := d.ask("", refund(ada, "101")).Action
	equal(t, "when it is due", a.DueAt, opening.Add(4*time.Hour))
	d.pass(7*day - time.Millisecond)
	equal(t, "holds just before", len(all(d.Holds())), 1)
	d.pass(time.Millisecond)
	for range 2 {
		equal(t, "holds", len(all(d.Holds())), 0)
		equal(t, "the card", d.card(a).Status, store.Expired)
		refused(t, errOf(d.decide(lead, guard.Approve, a)), "expired unpaid at 2025-06-17 09:00:00")
		d.restart()
	}
	d.pass(day)
	d.ok(d.Sweep())
	says(t, d.told(ada), "expired", "nothing was paid")
	refused(t, errOf(d.decide(lead, guard.Approve, a)), "expired unpaid at 2025-06-17 09:00:00")
	equal(t, "paid", d.paid(), 0)
	d.hold(refund(ada, "101"))
}

func TestALargeAmountNeedsTwoDifferentApprovers(t *testing.T) {
	d := newDesk(t)
	d.approve(d.hold(credit(bob, "1000")))
	d.pass(day)
	a := d.hold(credit(ada, "1000.01"))
	equal(t, "the card needing a second", d.card(a).NeedsSecond, true)
	equal(t, "after one approval", must(d.decide(lead, guard.Approve, a)).Status, store.Held)
	refused(t, errOf(d.decide(" LENA ", guard.Approve, a)), "second, different approver")
	refused(t, errOf(d.decide(reviewer, guard.Approve, a)), "over your $50.00 limit")
	equal(t, "after two", must(d.decide(lead2, guard.Approve, a)).Status, store.Applied)
	equal(t, "paid", d.paid(), 200001)
}

func TestAnEditClearsEarlierVotesAndStandsWhileItWaits(t *testing.T) {
	d := newDesk(t)
	a := d.hold(refundOf(ada, "big", "1400"))
	must(d.decide(lead, guard.Approve, a))
	a = must(d.edit(lead2, a, "1200"))
	if a.Status != store.Held || len(a.Votes) != 1 || a.Votes[0] != lead2 {
		t.Fatalf("after the edit it is %s with votes %v", a.Status, a.Votes)
	}
	d.admit(refundOf(ada, "big", "50"), store.Blocked, "decision_stands", "refund")
	equal(t, "the amount paid", d.approve(a).Amount, 120000)
}

func TestAVoteCountsOnlyWhileItsVoterCouldCastIt(t *testing.T) {
	d := newDesk(t)
	a := d.hold(refund(ada, "big"))
	must(d.decide(lead2, guard.Approve, a))
	d.ok(d.RemoveReviewer(lead, lead2))
	equal(t, "after the only lead's approval", must(d.decide(lead, guard.Approve, a)).Status, store.Held)
}
