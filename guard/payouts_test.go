package guard_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"countersign/guard"
	"countersign/store"
)

// external is a desk whose money lives in another billing system.
func external(t *testing.T) *desk {
	d := newDesk(t)
	d.amend("", `settlement = "ledger"`, `settlement = "external"`)
	return d
}

// payOut runs the outbox through a billing system that gives one answer.
func (d *desk) payOut(ref string, err error) []guard.Listed {
	return all(d.PayOut(context.Background(), lead, func(context.Context, store.Action) (string, error) { return ref, err }, nil))
}

func TestWhereOurLedgerIsTheBooksNothingIsOwed(t *testing.T) {
	d := newDesk(t)
	a := d.approve(d.hold(refund(ada, "101")))
	equal(t, "being settled", all(d.Ledger(ada))[0].Settled, true)
	equal(t, "the outbox", len(all(d.Outbox())), 0)
	refused(t, errOf(d.Void(t.Context(), lead, a.ID, true, "")), "already been carried out")
}

func TestTheCustomerReadsApprovedUntilItIsCarriedOut(t *testing.T) {
	d := external(t)
	d.hold(refund(bob, "201"))
	a := d.approve(d.ask("", refund(ada, "101")).Action)
	says(t, d.told(ada), "We approved a refund of $45.00")
	equal(t, "saying refunded", strings.Contains(d.told(ada), "refunded"), false)
	equal(t, "being settled", all(d.Ledger(ada))[0].Settled, false)

	d.restart()
	for _, c := range []struct {
		err  error
		want store.PayoutState
	}{
		{errors.New("declined"), store.PayoutFailed},
		{fmt.Errorf("cut off: %w", guard.ErrOutcomeUnknown), store.PayoutUnknown},
		{context.DeadlineExceeded, store.PayoutUnknown},
	} {
		equal(t, "payouts tried", len(d.payOut("", c.err)), 1)
		owed := all(d.Outbox())[0]
		equal(t, "the state", owed.Payout.State, c.want)
		equal(t, "the failure shown", owed.PayoutResult, c.err.Error())
		says(t, d.told(ada), "We approved")
	}
	done := d.payOut("re_1", nil)[0]
	equal(t, "the key of the retry", done.ID, a.ID)
	equal(t, "attempts", done.Payout.Attempts, 4)
	equal(t, "the reference on the trail", all(d.Trail(0))[0].Note, "re_1")
	says(t, d.told(ada), "We have refunded $45.00")
	if ledger := all(d.Ledger("")); len(ledger) != 1 || !ledger[0].Settled {
		t.Errorf("the ledger is %+v", ledger)
	}
	equal(t, "payouts left", len(d.payOut("re_2", nil)), 0)
}

func TestSettlingByHandHappensOnce(t *testing.T) {
	d := external(t)
	a := d.admit(credit(ada, "1"), store.Applied)
	refused(t, errOf(d.Settle(lead, a.ID, " ")), "reference is empty")
	refused(t, errOf(d.Settle(lead, d.hold(credit(ada, "6")).ID, "x")), "nothing is owed")
	equal(t, "being settled", must(d.Settle(lead, a.ID, "by hand")).Settled(), true)
	refused(t, errOf(d.Settle(lead, a.ID, "again")), "already been carried out")
	equal(t, "payouts left", must(d.Overview(lead)).Payouts, 0)
}

func TestRacingPayoutsHandEachActionOverOnce(t *testing.T) {
	d := external(t)
	for range 5 {
		d.admit(credit(ada, "1"), store.Applied)
	}
	var calls atomic.Int64
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() {
			all(d.PayOut(t.Context(), lead, func(context.Context, store.Action) (string, error) { calls.Add(1); return "ok", nil },
				func(a store.Action) bool { return a.ID != "H-3" }))
		})
	}
	racers.Wait()
	equal(t, "calls", calls.Load(), 4)
	equal(t, "what was passed over", all(d.Outbox())[0].ID, "H-3")
}

func TestAVoidUndoesTheBooksAndStandsUntilReopened(t *testing.T) {
	d := external(t)
	moved, refunded := d.approve(d.hold(move(ada, "family", "20"))), d.approve(d.hold(refund(ada, "101")))
	for _, a := range []store.Action{moved, refunded} {
		equal(t, "the voided action", must(d.Void(t.Context(), lead, a.ID, false, "")).Status, store.Rejected)
		says(t, d.told(ada), "cancelled", "nothing was paid")
	}
	if account := d.account(ada); account.Credit != nil || account.CurrentPlan.ID != "plus" || account.Refunds30Days != 0 {
		t.Errorf("the account is %+v", account)
	}
	equal(t, "paid", d.paid()+must(d.Policy()).Budgets[0].Paid, 0)
	equal(t, "payouts", len(d.payOut("x", nil)), 0)
	d.stands(refund(ada, "101", "a"), refunded)
	again := d.approve(d.reopen(refunded))
	if again.ID == refunded.ID || again.Amount != 4500 {
		t.Errorf("it came back as %s for %d", again.ID, again.Amount)
	}
}

func TestWhatMayHaveBeenPaidIsVoidedOnlyOnceChecked(t *testing.T) {
	d := external(t)
	a := d.admit(credit(ada, "1"), store.Applied)
	all(d.PayOut(t.Context(), lead, func(ctx context.Context, _ store.Action) (string, error) {
		refused(t, errOf(d.Void(ctx, lead, a.ID, false, "")), "no known outcome")
		return "", guard.ErrOutcomeUnknown
	}, nil))
	d.payOut("", errors.New("declined"))
	refused(t, errOf(d.Void(t.Context(), lead, a.ID, false, "")), "no known outcome")
	equal(t, "the state", must(d.Void(t.Context(), lead, a.ID, true, "not in the bank")).Payout.State, store.PayoutVoided)
}

func TestVoidingPlanChangesInAnyOrderLeavesTheLastThatStands(t *testing.T) {
	d := external(t)
	first := d.admit(move(ada, "basic", ""), store.Applied)
	second := d.approve(d.hold(move(ada, "family", "")))
	third := d.admit(move(ada, "basic", ""), store.Applied)
	for _, c := range []struct {
		void store.Action
		want store.PlanID
	}{{first, "basic"}, {second, "basic"}, {third, "plus"}} {
		must(d.Void(t.Context(), lead, c.void.ID, false, ""))
		equal(t, "the plan after voiding "+string(c.void.ID), d.account(ada).CurrentPlan.ID, c.want)
	}
}
