package guard_test

import (
	"testing"

	"countersign/guard"
	"countersign/store"
)

// stands checks that a request raises no card, because of an earlier decision.
func (d *desk) stands(p guard.Proposal, earlier store.Action) {
	d.t.Helper()
	paid, holds := d.paid(), len(all(d.Holds()))
	result := d.ask("", p)
	if result.Action.Status != store.Blocked || result.Standing == nil || result.Standing.ID != earlier.ID {
		d.t.Fatalf("%+v is %s, with %v standing", p, result.Action.Status, result.Standing)
	}
	equal(d.t, "what stands on the trail", all(d.Story(result.Action.ID))[0].Ruling.Facts.Standing, earlier.ID)
	equal(d.t, "paid", d.paid(), paid)
	equal(d.t, "cards", len(all(d.Holds())), holds)
}

func (d *desk) reopen(a store.Action) store.Action {
	d.t.Helper()
	a, err := d.decide(lead, guard.Reopen, a)
	d.ok(err)
	equal(d.t, "the reopened action", a.Status, store.Held)
	return a
}

func TestARejectionCoversEveryPartOfItsLines(t *testing.T) {
	d := newDesk(t)
	a := d.ask("", refund(ada, "101", "a", "b")).Action
	must(d.Decide(trainee, guard.Decision{Action: a.ID, Choice: guard.Reject, Reason: "Outside window", Note: "seems shifty"}))
	equal(t, "the notice", d.told(ada),
		"Your request for a refund of $30.00 on invoice 101 (H-1) was declined, and nothing was paid. The purchase is outside our refund window.")
	d.restart()
	d.pass(100 * day)
	for _, p := range []guard.Proposal{
		refund(ada, "101", "a", "b"), refund(ada, "101", "a"), refund(ada, "101", "b", "c"), refundOf(ada, "101", "29.99"),
	} {
		d.stands(p, a)
	}
	equal(t, "all that is left", d.hold(refund(ada, "101")).Amount, 1500)
}

func TestARejectedBareAmountCoversTheWholeInvoice(t *testing.T) {
	d := newDesk(t)
	a := d.reject(d.hold(refundOf(ada, "fee", "3")))
	for _, p := range []guard.Proposal{refundOf(ada, "fee", "2.99"), refund(ada, "fee", "a"), refund(ada, "fee"), waiver(ada, "fee", "")} {
		d.stands(p, a)
	}
}

func TestAnEditStandsAgainstTheOriginalAndTheRest(t *testing.T) {
	d := newDesk(t)
	a := must(d.edit(reviewer, d.ask("", refund(ada, "101", "a", "b")).Action, "", "a"))
	says(t, d.told(ada), "refunded $10.00", "the part of your request")
	for _, p := range []guard.Proposal{refund(ada, "101", "a", "b"), refund(ada, "101", "b"), refundOf(ada, "101", "20")} {
		d.stands(p, a)
	}
	d.hold(refund(ada, "101", "c"))
}

func TestARefusedCreditCoversThatCustomersCreditsForThirtyDays(t *testing.T) {
	d := newDesk(t)
	rejected, edited := d.reject(d.hold(credit(ada, "20"))), must(d.edit(lead, d.hold(credit(bob, "20")), "8"))
	d.pass(30 * day)
	for _, amount := range []string{"20", "19.99", "1"} {
		d.stands(credit(ada, amount), rejected)
		d.stands(credit(bob, amount), edited)
	}
	d.stands(move(ada, "basic", "1"), rejected)
	d.admit(credit(serial, "1"), store.Applied)
	d.pass(day)
	d.admit(credit(ada, "1"), store.Applied)
}

func TestARejectedPlanChangeCoversThatPlanOnly(t *testing.T) {
	d := newDesk(t)
	d.stands(move(ada, "family", ""), d.reject(d.ask("", move(ada, "family", "")).Action))
	d.admit(move(ada, "basic", ""), store.Applied)
}

func TestReopeningARejectionOrAnExpiryGivesAFreshHold(t *testing.T) {
	d := newDesk(t)
	rejected, expired := d.reject(d.hold(credit(ada, "20"))), d.hold(refund(ada, "101"))
	d.pass(8 * day)
	refused(t, errOf(d.decide(trainee, guard.Reopen, rejected)), "ask a reviewer")
	for _, a := range []store.Action{rejected, expired} {
		again := d.reopen(a)
		equal(t, "its id", again.ID, a.ID)
		equal(t, "its expiry", again.ExpiresAt, opening.Add(15*day))
		refused(t, errOf(d.decide(lead, guard.Reopen, d.approve(again))), "applied in full")
	}
	equal(t, "paid", d.paid(), 6500)
	d.admit(credit(ada, "1"), store.Applied)
}

func TestReopeningAnEditBringsBackOnlyTheUnpaidPart(t *testing.T) {
	d := newDesk(t)
	first := must(d.edit(lead, d.hold(refund(ada, "101", "a", "b")), "12"))
	second := must(d.edit(lead, d.reopen(first), "10"))
	refused(t, errOf(d.decide(lead, guard.Reopen, first)), "already reopened as H-2")
	equal(t, "the last part", d.approve(d.reopen(second)).Amount, 800)
	equal(t, "paid", d.paid(), 3000)

	rest := d.reopen(must(d.edit(lead, d.hold(refund(bob, "201")), "", "b")))
	if rest.Amount != 1200 || len(rest.Lines) != 1 || rest.Lines[0] != "a" {
		t.Errorf("the rest is %+v", rest.Terms)
	}
	rest = d.approve(d.reopen(must(d.edit(lead, d.hold(move(bob, "family", "50")), "20"))))
	equal(t, "the rest of a plan change", rest.Kind, store.Credit)
	equal(t, "Bob's credit", d.account(bob).Credit.String(), "$50.00")
}

func TestALeadReopensABlockOnlyOnceItIsLifted(t *testing.T) {
	d := newDesk(t)
	a := d.admit(refund(serial, "301"), store.Blocked, "CS-1", "refund")
	refused(t, errOf(d.decide(lead, guard.Approve, a)), "blocked by the gate")
	refused(t, errOf(d.decide(lead, guard.Reopen, a)), "while it is blocked", "CS-1")
	must(d.Grant(lead, store.GrantOverride, serial, ""))
	refused(t, errOf(d.decide(reviewer, guard.Reopen, a)), "ask a lead")
	d.approve(d.reopen(a))
	d.is(d.ask("", refund(serial, "302")).Action, store.Blocked, "CS-1", "refund")
}

func TestReopeningNeverRaisesASecondCardForOneRequest(t *testing.T) {
	d := newDesk(t)
	for _, p := range []guard.Proposal{refund(ada, "101", "a"), refundOf(bob, "201", "2"), credit(serial, "20")} {
		first := d.ask("", p).Action
		d.pass(7 * day)
		second := d.ask(first.Thread, p).Action
		refused(t, errOf(d.decide(lead, guard.Reopen, first)), "asked again, as "+string(second.ID))
		d.pass(7 * day)
		d.reopen(first)
		refused(t, errOf(d.decide(lead, guard.Reopen, second)), string(first.ID))
		equal(t, "the answer to a repeat", d.ask(first.Thread, p).Action.ID, first.ID)
	}
}
