package guard_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

// sends runs the outbox, and counts what reaches the billing system.
func (d *desk) sends() (n int) {
	all(d.PayOut(context.Background(), lead, func(context.Context, store.Action) (string, error) { n++; return "ref", nil }, nil))
	return n
}

func (d *desk) bearer(agent store.Name) *guard.Bearer {
	token, _, err := d.IssueToken(lead, "", agent, day)
	d.ok(err)
	return must(d.Bearer(token))
}

func TestAPayoutIsCheckedAsItLeaves(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*parcels)
		why       string
		final     bool
	}{
		"staff refund":  {func(p *parcels) { p.export(7000) }, "only $30.00 left", true},
		"voided":        {func(p *parcels) { p.order.Payment = store.PaymentVoided; p.export(0) }, "only $0.00 left", true},
		"shift closes":  {func(p *parcels) { p.set("", "shift", "closed") }, "shift is closed", false},
		"dispute opens": {func(p *parcels) { must(p.OpenDispute(lead, ada, "1001", "")) }, "open dispute", false},
		"unreadable":    {func(p *parcels) { p.load(store.Shop{Unreadable: []store.InvoiceID{"#1001"}}) }, "may be wrong", false},
		"doubt":         {func(p *parcels) { p.order.Uncaptured = 100; p.export(0) }, "may have only $99.00", false},
	} {
		t.Run(name, func(t *testing.T) {
			p := newParcels(t)
			a := p.owe("100")
			c.meanwhile(p)
			equal(t, "sent", p.sends(), 0)
			records := p.records()
			equal(t, "sent, and recorded, by the next run", int64(p.sends())+p.records()-records, 0)
			says(t, all(p.Outbox())[0].PayoutResult, c.why)
			equal(t, "a lead being needed", all(p.Needs(lead))[0].ID, a.ID)
			refused(t, errOf(p.Retry(reviewer, a.ID, "")), "ask a lead")
			_, err := p.Retry(lead, a.ID, "")
			equal(t, "a retry being refused", err != nil, c.final)
			equal(t, "nothing being sent", p.sends() == 0, c.final)
		})
	}
}

func TestARefundThatMayHaveBeenMadeByHandIsNotSentAgain(t *testing.T) {
	for name, c := range map[string]struct {
		before, after store.Cents
		sent          int
	}{"the same size": {0, 2000, 0}, "on top of an earlier one": {500, 2500, 0}, "another size": {0, 2100, 1}, "from before": {2000, 2000, 1}} {
		t.Run(name, func(t *testing.T) {
			p := newParcels(t)
			p.export(c.before)
			a := p.owe("20")
			p.export(c.after)
			if equal(t, "sent", p.sends(), c.sent); c.sent == 0 {
				says(t, all(p.Outbox())[0].PayoutResult, "$20.00 was refunded outside", "settle it")
				must(p.Retry(lead, a.ID, "that was another"))
				equal(t, "sent after a lead has looked", p.sends(), 1)
			}
		})
	}
}

func TestLinesThatCostMoreThanIsLeftAreRaisedForWhatIs(t *testing.T) {
	p := newParcels(t)
	p.export(3000)
	order := must(p.Order("1001"))
	lines := guard.Proposal{Kind: store.Refund, Customer: ada, Invoice: order.ID, Reason: "all of it came back"}
	for _, line := range order.Lines {
		lines.Lines = append(lines.Lines, line.ID)
	}
	p.admit(lines, store.Blocked, "over_balance", "refund") // a program is told, and can ask for less
	raised := must(p.Raise(t.Context(), reviewer, lines, "")).Action
	equal(t, "what staff raise", fmt.Sprint(raised.Status, " ", raised.Money()), "held $70.00")
}

func TestAStopEndsWithItsCause(t *testing.T) {
	p := newParcels(t)
	p.amend("", `settlement = "ledger"`, `settlement = "external"`, "daily_budget = 2000.00", "daily_budget = 100.00")
	p.owe("100")
	p.set("", "shift", "closed")
	p.sends()
	p.set("", "shift", "open")
	equal(t, "sent", p.sends(), 1)
}

func TestAnUnknownOutcomeIsNotSentAgainOverSomeoneElsesRefund(t *testing.T) {
	p := newParcels(t)
	a := p.owe("100")
	p.payOut("", guard.ErrOutcomeUnknown)
	equal(t, "what the export shows as paid", fmt.Sprint(p.export(10000).Returned), fmt.Sprint([]store.ActionID{a.ID}))
	equal(t, "sent", p.sends(), 0)
	p.left(0, 0)
}

func TestAPayoutKeyNamesTheStore(t *testing.T) {
	one, other := newParcels(t), newParcels(t)
	first, second := must(one.Instruction(one.owe("1").ID)), must(other.Instruction(other.owe("1").ID))
	equal(t, "the same id under different keys", first.ID == second.ID && first.Key != second.Key, true)
	one.list(store.Listing{ID: "re_1", Amount: "1", PayoutKey: second.Key})
	one.left(9800, 9800)
	one.list(store.Listing{ID: "re_2", Amount: "1", PayoutKey: first.Key})
	one.left(9800, 9800)
}

func TestASettledPayoutCanStillFail(t *testing.T) {
	p := newParcels(t)
	a := p.pay("40", "re_a")
	p.export(4000)
	failed := store.Listing{ID: "re_a", Amount: "40", Failed: true}
	p.list(failed)
	says(t, p.told(ada), "failed")
	p.left(6000, 6000)
	equal(t, "sent without a lead", p.sends(), 0)
	must(p.Settle(lead, a.ID, "bank transfer"))
	p.list(failed)
	equal(t, "being settled", p.card(a).Settled(), true)
}

func TestALateResultIsRecordedAfterAVoid(t *testing.T) {
	p := newParcels(t)
	unsent := must(p.Void(t.Context(), lead, p.owe("1").ID, false, ""))
	refused(t, errOf(p.Settle(lead, unsent.ID, "re")), "nothing is owed")

	told := p.approve(must(p.bearer(bot).Propose(t.Context(), refund(ada, "101"))).Action)
	refusedAs(t, errOf(p.Void(t.Context(), lead, told.ID, false, "")), guard.ErrMayHaveLeft)
	must(p.Void(t.Context(), lead, told.ID, true, ""))
	equal(t, "the late result", must(p.Settle(lead, told.ID, "re")).Settled(), true)
	equal(t, "paid", p.paid(), 4500)
}

func TestAPayerReadsTheOrderJustBeforePaying(t *testing.T) {
	p := newParcels(t)
	p.owe("100")
	var sent int
	unread := errors.New("the service is down")
	payer := guard.Payer{
		Perform: func(context.Context, guard.Instruction) (string, error) { sent++; return "", guard.ErrPending },
		Refresh: func(context.Context, guard.Instruction) (store.Shop, error) {
			return store.Shop{Invoices: []store.Invoice{p.order}, Live: true}, unread
		},
	}
	says(t, all(p.Pay(t.Context(), reviewer, payer))[0].PayoutResult, "the service is down")
	unread = nil
	all(p.Pay(t.Context(), reviewer, payer))
	records := p.records()
	in := all(p.Pay(t.Context(), reviewer, payer))[0]
	equal(t, "calls, attempts, and records for asking again", [3]int64{int64(sent), int64(in.Payout.Attempts), p.records() - records}, [3]int64{2, 1, 0})
}

func TestARestoreNeitherSendsWhatWasOwedNorPaysAgainWhatItLost(t *testing.T) {
	p := newParcels(t)
	owed := p.owe("10")
	backup := p.backup()
	small := guard.Proposal{Key: "k", Kind: store.Credit, Customer: bob, Amount: "1"}
	p.admit(small, store.Applied)
	p.owe("60")
	equal(t, "sent before", p.sends(), 3)
	must(p.restore(backup, true))

	equal(t, "sent after", p.sends(), 0)
	p.admit(small, store.Blocked, "restore:key")
	p.left(3000, 3000)
	must(p.Settle(lead, owed.ID, "ref"))
	p.export(7000)
	p.left(3000, 3000)
}

func TestAfterARestoreWithNoOldStoreEveryCardWarnsUntilAnExport(t *testing.T) {
	p := newParcels(t)
	backup := p.backup()
	p.config = place(t)
	t.Cleanup(func() { p.verifies(); p.tampered = true }) // this place is gone before the desk's own check
	p.config.Clock = func() time.Time { return opening.Add(time.Duration(p.elapsed.Load())) }
	must(p.restore(backup, true))
	p.restart()
	a := p.admit(mugs(store.Refund, 1), store.Held, "refund", "order:unverified")
	p.export(0)
	p.is(p.card(a).Action, store.Held, "refund")
}

func TestASecondRestoreKeepsWhatTheFirstCouldNotSee(t *testing.T) {
	p := newParcels(t)
	backup := p.backup()
	p.export(2500) // a restore can't keep what was imported
	for range 2 {
		must(p.restore(backup, true))
		p.admit(mugs(store.Refund, 1), store.Held, "refund", "order:unverified")
	}
}

func TestAVoidedRefundReopensForWhatIsLeft(t *testing.T) {
	p := newParcels(t)
	a := p.owe("100")
	p.export(7000)
	rest := must(p.decide(lead, guard.Reopen, must(p.Void(t.Context(), lead, a.ID, false, ""))))
	equal(t, "what is asked", rest.Amount, 3000)
	p.approve(rest)
	p.left(0, 0)
}
