package guard_test

import (
	"errors"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

func TestAClaimShowsLapsesAndSpoilsNoDecision(t *testing.T) {
	d := newDesk(t)
	a := d.hold(refund(ada, "101"))
	equal(t, "the claimant", must(d.decide(reviewer, guard.Claim, a)).ClaimedBy, reviewer)
	refused(t, errOf(d.decide(trainee, guard.Claim, a)), "rui has claimed")
	refused(t, errOf(d.decide(trainee, guard.Release, a)), "rui has claimed")
	d.pass(15 * time.Minute)
	equal(t, "the lapsed claimant", all(d.Holds())[0].ClaimedBy, "")
	must(d.decide(trainee, guard.Claim, a))
	equal(t, "the claimant after a lead's release", must(d.decide(lead, guard.Release, a)).ClaimedBy, "")
	must(d.decide(trainee, guard.Claim, a))
	decided := must(d.Decide(reviewer, guard.Decision{Action: a.ID, Version: a.Version, Choice: guard.Approve}))
	equal(t, "the decided card's claimant", decided.ClaimedBy, "")
}

func TestAQuestionPausesTheClockUntilTheCustomerAnswers(t *testing.T) {
	d := newDesk(t)
	first, second := d.hold(refund(ada, "101")), d.hold(refund(bob, "201"))
	d.pass(time.Hour)
	ask := guard.Decision{Action: first.ID, Choice: guard.Ask, Question: "Which songs?", Note: "smells odd"}
	must(d.Decide(reviewer, ask))
	refused(t, errOf(d.Decide(reviewer, ask)), "yet to answer")
	equal(t, "what the customer reads", d.told(ada), "About your request H-1: Which songs?")
	equal(t, "the front of the queue", all(d.Holds())[0].ID, second.ID)

	d.pass(7*day - time.Minute) // past the expiry that it had before the question
	session := must(d.Play(lead, ada))
	thread := must(session.Threads())[0].ID
	answered := must(must(session.Begin(thread, "The first two, card 4242 4242 4242 4242")).Answer())
	equal(t, "the time left", answered[0].DueAt.Sub(d.Now()), 3*time.Hour)
	d.pass(time.Hour)
	card := d.card(first)
	equal(t, "the answered hold", card.Status, store.Held)
	equal(t, "the last remark", card.Notes[2], guard.Remark{Event: store.EventAnswered, By: "customer", Text: "The first two, card [card removed]"})
	equal(t, "what the next message answers", len(must(must(session.Begin(thread, "Hello?")).Answer())), 0)
	refused(t, errOf(d.Answer(reviewer, first.ID, "again")), "no question")
}

func TestAnUnansweredQuestionStillExpires(t *testing.T) {
	d := newDesk(t)
	a := d.hold(refund(ada, "101"))
	must(d.Decide(reviewer, guard.Decision{Action: a.ID, Choice: guard.Ask, Question: "Which songs?"}))
	d.pass(7 * day)
	refused(t, errOf(d.decide(lead, guard.Approve, a)), "expired")
	if reopened := must(d.decide(lead, guard.Reopen, a)); !reopened.PausedAt.IsZero() {
		t.Error("it is still paused")
	}
}

func TestRoutineHoldsAreDecidedTogetherOrNotAtAll(t *testing.T) {
	d := newDesk(t)
	plain, other, late := d.hold(refund(ada, "101")), d.hold(refund(bob, "201")), d.hold(refund(ada, "old"))
	approve := func(by store.Name, holds ...store.Action) error {
		var decisions []guard.Decision
		for _, a := range holds {
			decisions = append(decisions, guard.Decision{Action: a.ID, Version: a.Version, Choice: guard.Approve})
		}
		return errOf(d.DecideAll(by, decisions))
	}
	refused(t, approve(lead, plain, late), "none was decided", "H-3 is flagged")
	refused(t, approve(trainee, plain, other), "over your $5.00 limit")
	d.set("", "shift", "closed")
	if err := approve(lead, plain, other); err == nil || errors.Is(err, guard.ErrRechecked) {
		t.Errorf("with changed facts: %v", err)
	}
	equal(t, "what was paid by refused batches", d.paid(), 0)

	d.set("", "shift", "open")
	before := d.records()
	d.ok(approve(reviewer, plain, other))
	equal(t, "what was paid", d.paid(), 6000)
	equal(t, "the records added", d.records()-before, 2)
}

func TestALeadSeesWhatOnlyALeadCanMoveOn(t *testing.T) {
	d := newDesk(t)
	d.hold(refund(bob, "201"))
	must(d.decide(reviewer, guard.Escalate, d.hold(refund(ada, "101"))))
	d.hold(credit(bob, "60.00"))
	must(d.decide(lead2, guard.Approve, d.hold(refund(ada, "big"))))
	why := func(by store.Name) (text string) {
		for _, need := range all(d.Needs(by)) {
			text += string(need.ID) + " " + need.Why + "; "
		}
		return text
	}
	equal(t, "one lead's list", why(lead), "H-2 escalated; H-3 over others' limits; H-4 second approver; ")
	equal(t, "the first approver's list", why(lead2), "H-2 escalated; H-3 over others' limits; ")
}

func TestAHandoffIsAnsweredAndClosed(t *testing.T) {
	d := newDesk(t)
	handoff := must(must(must(d.Play(lead, ada)).Begin("", "Help")).HandOff("Locked out", store.UrgencyHigh))
	refused(t, errOf(d.AnswerHandoff(auditor, handoff.ID, "Hi", false)), "only reads")
	must(d.AnswerHandoff(trainee, "1", "Try the new link.", false))
	equal(t, "what the customer reads", d.told(ada), "Try the new link.")
	equal(t, "who answered", all(d.Handoffs())[0].AnsweredBy, trainee)
	must(d.AnswerHandoff(trainee, handoff.ID, "", true))
	equal(t, "open handoffs", must(d.Overview(lead)).Handoffs, 0)
	refused(t, errOf(d.AnswerHandoff(trainee, handoff.ID, "", true)), "no open handoff")
}
