package guard_test

import (
	"testing"

	"countersign/guard"
	"countersign/store"
)

func TestWhatARepeatBringsReachesTheCard(t *testing.T) {
	d := newDesk(t)
	first := d.admit(refund(ada, "101"), store.Held, "refund")
	equal(t, "the version after a plain repeat", d.hold(refund(ada, "101")).Version, first.Version)

	unsure, promised := refund(ada, "101"), refund(ada, "101")
	unsure.Confidence, promised.NonStandardTerms = new(0.1), []string{"free months"}
	equal(t, "the unsure repeat", d.admit(unsure, store.Held, "refund", "low_confidence").ID, first.ID)
	d.admit(promised, store.Blocked, "CS-4")

	d.is(d.card(first).Action, store.Held, "refund", "low_confidence", "CS-4")
	equal(t, "the cards", len(all(d.Holds())), 1)
	refused(t, errOf(d.Decide(lead, guard.Decision{Action: first.ID, Version: first.Version, Choice: guard.Approve})), "has changed")
	equal(t, "what a reviewer who has seen it can pay", d.approve(first).Amount, 4500)
}

func TestKeysTellBareAmountsApartWithinTheInvoice(t *testing.T) {
	d := newDesk(t)
	keyed := func(key string) guard.Proposal {
		p := refundOf(bob, "201", "6.00")
		p.Key = key
		return p
	}
	if d.hold(keyed("a")).ID == d.hold(keyed("b")).ID {
		t.Error("two keys gave one refund")
	}
	d.admit(keyed("c"), store.Blocked, "over_balance", "refund")
}

func TestARejectionOfAnotherKindStandsForThatKindAlone(t *testing.T) {
	d := newDesk(t)
	gift := guard.Proposal{Kind: "gift", Customer: ada, Amount: "1.00"}
	d.reject(d.hold(gift))
	d.admit(gift, store.Blocked, "decision_stands", "unknown_kind")
	d.admit(credit(ada, "1.00"), store.Applied)
	d.hold(guard.Proposal{Kind: "letter", Customer: ada})
}

func TestNumbersLeaveNoRoomForACardNumber(t *testing.T) {
	d := newDesk(t)
	p := credit(ada, "1.00")
	p.Confidence = new(0.4012888888881881)
	says(t, d.hold(p).Findings[0].Text, "is 0.401288,")
	p.BlastRadius = 4012888888881881
	refused(t, errOf(d.propose(p)), "blast_radius")
}
