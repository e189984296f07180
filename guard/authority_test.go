package guard_test

import (
	"testing"

	"countersign/guard"
	"countersign/store"
)

func TestTheSlicesOfARequestAddUp(t *testing.T) {
	d := newDesk(t)
	a := must(d.edit(reviewer, d.hold(refundOf(ada, "big", "140")), "50"))
	rest := must(d.decide(reviewer, guard.Reopen, a))
	refused(t, errOf(d.edit(reviewer, rest, "50")), "$50.00 of this request is paid already", "limit")
	d.approve(rest)

	d = newDesk(t)
	a = must(d.edit(lead, d.hold(refundOf(ada, "big", "1300")), "1000"))
	rest = must(d.decide(lead, guard.Approve, d.reopen(a)))
	equal(t, "the second slice after one approval", rest.Status, store.Held)
	equal(t, "and after two", must(d.decide(lead2, guard.Approve, rest)).Status, store.Applied)
}

func TestASliceInheritsItsEscalations(t *testing.T) {
	d := newDesk(t)
	a := must(d.decide(reviewer, guard.Escalate, d.hold(refund(ada, "101"))))
	rest := d.reopen(must(d.edit(lead, a, "1")))
	refused(t, errOf(d.decide(reviewer, guard.Approve, rest)), "you escalated")
}

func TestNobodyUndoesWhatSomeoneAboveThemDecided(t *testing.T) {
	d := external(t)
	refused(t, errOf(d.decide(reviewer, guard.Reopen, d.reject(d.hold(refund(ada, "101"))))), "ask a lead")
	voided := must(d.Void(t.Context(), lead, must(d.decide(reviewer, guard.Approve, d.hold(refund(bob, "201")))).ID, false, ""))
	refused(t, errOf(d.decide(reviewer, guard.Reopen, voided)), "ask a lead")
	passed := must(d.decide(reviewer, guard.Escalate, d.hold(refund(ada, "fee"))))
	refused(t, errOf(d.decide(reviewer, guard.Reopen, must(d.decide(trainee, guard.Reject, passed)))), "you escalated")
	voted := must(d.decide(lead, guard.Approve, d.hold(refund(ada, "big"))))
	refused(t, errOf(d.edit(trainee, voted, "0.01")), "over your limit")
}

func TestNoRuleIsWeakerInACurrencyWithoutLimits(t *testing.T) {
	d := newDesk(t)
	shop := store.Shop{Invoices: []store.Invoice{bill("villa", euro, day, 25_000_000)}}
	shop.Invoices[0].Currency = "EUR"
	must(d.Import(t.Context(), lead, shop, guard.Importing{}))
	a := d.hold(refundOf(euro, "villa", "200000"))
	says(t, a.Findings[2].Text, "has no limits")
	equal(t, "after one lead", must(d.decide(lead, guard.Approve, a)).Status, store.Held)
	for _, amount := range []string{"1", "2", "3"} {
		d.approve(d.hold(refundOf(euro, "villa", amount)))
	}
	equal(t, "a serial refunder's", must(d.propose(refundOf(euro, "villa", "4"))).Findings[0].Rule, "CS-1")
}

func TestWhatStaffRaiseOrTypeNeedsSomeoneElse(t *testing.T) {
	d := newDesk(t)
	raised := must(d.Raise(t.Context(), reviewer, credit(ada, "1"), "")).Action
	equal(t, "a small credit", raised.Status, store.Held)
	refused(t, errOf(d.decide(reviewer, guard.Approve, raised)), "you raised")
	d.approve(raised)
	refused(t, errOf(d.Raise(t.Context(), auditor, credit(ada, "1"), "")), "only reads")

	d.ok(d.RemoveReviewer(lead, lead2))
	d.approve(must(d.Raise(t.Context(), lead, refundOf(ada, "big", "90"), "")).Action) // nobody else's limit covers it

	turn := must(must(d.Play(lead, bob)).Remote().Begin("", "Refund it."))
	refused(t, errOf(d.decide(lead, guard.Approve, must(turn.Propose(t.Context(), refund(bob, "201"))).Action)), "you typed")
}

func TestAPromiseIsFoundInAReasonAndUnderAnyRoleOfTheShops(t *testing.T) {
	d := newDesk(t)
	const promise = "I'll give you six months free."
	inReason, byRep, byCustomer := credit(ada, "1"), credit(ada, "1"), credit(ada, "1")
	inReason.Reason = promise
	byRep.Transcript, byCustomer.Transcript = []store.Utterance{{Role: "rep", Text: promise}}, []store.Utterance{{Role: "user", Text: promise}}
	d.admit(inReason, store.Blocked, "CS-4")
	d.admit(byRep, store.Blocked, "CS-4")
	d.admit(byCustomer, store.Applied)
}

func TestARepeatFromAnotherAgentReachesTheCardAndCanBeFollowed(t *testing.T) {
	d := newDesk(t)
	a, again := d.hold(refund(ada, "101")), refund(ada, "101")
	again.Ticket, again.Transcript = "Z-77", []store.Utterance{{Role: "user", Text: "It is still broken."}}
	equal(t, "the answer", must(d.Admit(t.Context(), "other", again)).ID, a.ID)
	equal(t, "the card's ticket and words", d.card(a).Session.Ticket+d.card(a).Session.Said(), "Z-77It is still broken.")
	d.approve(a)
	for agent, follows := range map[store.Name]bool{"other": true, "third": false} {
		_, _, err := d.bearer(agent).Await(t.Context(), a.ID)
		equal(t, string(agent)+" following it", err == nil, follows)
	}
}
