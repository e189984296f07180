package tui

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"countersign/guard"
	"countersign/store"
)

func TestConfirmingDefaultsToNo(t *testing.T) {
	u := sit(t, demoShop(t))
	u.opensHolds()
	u.presses("a")
	u.sees("Approve H-4: refund $7.95?")
	u.presses("enter")
	u.seesNo("Approve H-4")
	expect(t, u.app, "H-4", store.Held, 795)

	u.presses("a", "y")
	u.sees("H-4 applied", "H-5 Refund", "Waiting 11")
	expect(t, u.app, "H-4", store.Applied, 795)
}

func TestAnAmountCanOnlyBeLowered(t *testing.T) {
	u := sit(t, demoShop(t))
	u.opensHolds()
	u.presses("e", "tab", "80", "enter")
	u.sees("That is more than the $7.95 proposed")
	u.presses("ctrl+u", "2.50", "enter")
	u.sees("Approve H-4: refund $2.50 of the $7.95 proposed?")
	u.presses("y")
	u.sees("refund $2.50 of the $7.95 proposed")
	expect(t, u.app, "H-4", store.Applied, 250)
}

func TestARejectionTakesAReasonAndANoteAndCanBeReopened(t *testing.T) {
	u := sit(t, demoShop(t))
	u.opensHolds()
	u.presses("r", "jj", "tab", "plays fine, quite", "enter", "enter")
	u.sees("Reject H-4", "We found nothing wrong")
	u.presses("y")
	u.sees("H-4 rejected")
	if got := action(u.app, "H-4"); got.Reason != "no_fault" || got.Notes[0].Text != "plays fine, quite" {
		t.Errorf("rejected for %s, with notes %v", got.Reason, got.Notes)
	}

	u.presses("h")
	u.sees("1 of 15")
	u.presses(strings.Repeat("j", 11))
	u.sees("H-4 Refund", "o reopen")
	u.presses("o", "y")
	u.sees("H-4 held")
	expect(t, u.app, "H-4", store.Held, 795)
}

func TestADisabledKeySaysWhy(t *testing.T) {
	u := sit(t, colleague(demoShop(t), "tom", store.RoleTrainee))
	u.opensHolds()
	u.sees("(a approve)")
	u.presses("a")
	u.sees("◆ $7.95 is over your $5.00 limit")
	u.presses("x", "enter")
	u.sees("escalated by tom")
	u.presses("5", "s")
	u.sees("Only a lead can do that")
}

func TestTwoConsolesShareAStoreAndASecondApproval(t *testing.T) {
	a := demoShop(t)
	first, second := sit(t, a), sit(t, colleague(a, "sam", store.RoleLead))
	for _, u := range []*user{first, second} {
		u.opensHolds()
		u.presses("G", "kk")
		u.sees("H-13 Refund $1250.00", "needs two different approvers")
	}
	first.presses("a", "y")
	first.sees("approved by lee, and needs a second approver", "H-14 Refund", "Waiting 12")
	first.presses("k")
	first.sees("(a approve)")
	second.sees("approved by lee; needs a second")
	second.presses("a", "y")
	first.sees("Holds (11)", "approved by lee and sam")
	expect(t, a, "H-13", store.Applied, 125000)
}

func TestADecisionIsForTheCardThatWasShown(t *testing.T) {
	u := sit(t, demoShop(t))
	u.opensHolds()
	u.presses("j")
	u.sees("H-5 Refund")
	u.presses("a")
	must(u.app.Gate.Decide(lead, guard.Decision{Action: "H-4", Choice: guard.Approve}))
	u.sees("Holds (11)", "Approve H-5")
	u.presses("y")
	u.sees("H-5 applied", "H-6 Refund")
	expect(t, u.app, "H-6", store.Held, 398)

	sam := colleague(u.app, "sam", store.RoleReviewer)
	u.presses("a")
	must(sam.Gate.Decide("sam", guard.Decision{Action: "H-6", Choice: guard.Escalate}))
	u.presses("y")
	u.sees("H-6 has changed since you saw it", "1 decision refused", "✗ not written")
	u.presses("!")
	u.sees("escalated by sam")

	u.presses("a")
	must(sam.Gate.Decide("sam", guard.Decision{Action: "H-6", Choice: guard.Reject, Reason: "other"}))
	u.sees("Holds (9)")
	u.presses("y")
	u.sees("H-6 was already rejected by sam")
	expect(t, u.app, "H-7", store.Held, 750)
}

func TestANewReasonToHoldIsShownBeforeApproval(t *testing.T) {
	u := sit(t, demoShop(t))
	u.opensHolds()
	must(u.app.Gate.ApplyPolicy(lead, strings.Replace(must(u.app.Gate.Policy()).Text, "ceiling = 100.00", "ceiling = 7.00", 1)))
	u.sees("! $7.95 is over the ceiling of $7.00")
	u.presses("a", "y")
	u.sees("not approved: there is a new reason to hold H-4")
	expect(t, u.app, "H-4", store.Held, 795)
}

func TestHandoffsAndPayoutsHaveTheirOwnLists(t *testing.T) {
	u := sit(t, demoShop(t))
	gate := u.app.Gate
	must(gate.ApplyPolicy(lead, strings.Replace(must(gate.Policy()).Text, `settlement = "ledger"`, `settlement = "external"`, 1)))
	must(gate.Decide(lead, guard.Decision{Action: "H-4", Choice: guard.Approve}))
	decline := func(context.Context, store.Action) (string, error) { return "", errors.New("the bank said no") }
	for result, err := range gate.PayOut(t.Context(), lead, decline, nil) {
		must(result, err)
	}
	u.presses("3")
	u.sees("Payouts 1")
	u.presses("l")
	u.sees("payout failed")
	u.presses("l")
	u.sees("needs a person", "Summary (unverified) Can't sign in", "“I can't sign in")
	u.presses("l")
	u.sees("Payouts 1", "payout failed", "the bank said no")
}

func flood(t *testing.T, gate *guard.Gate, holds int) {
	var proposals []guard.Proposal
	for i := range holds {
		proposals = append(proposals, guard.Proposal{Key: fmt.Sprint(i), Kind: store.Credit, Customer: "4", Amount: fmt.Sprint("6.", i%90+10)})
	}
	must(gate.AdmitAll(t.Context(), "bot", proposals))
}

func TestALongQueueLoadsAPageAtATimeAndNewCardsTakeNoFocus(t *testing.T) {
	u := sit(t, demoShop(t))
	u.opensHolds()
	flood(t, u.app.Gate, 520)
	u.sees("Holds (532) +520", "1 of 500+", "H-4 Refund")
	u.presses("G")
	u.sees("500 of 532")
	u.seesNo("+520")
}
