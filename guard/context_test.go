package guard_test

import (
	"fmt"
	"testing"

	"countersign/guard"
	"countersign/store"
)

func TestAClosedShiftBlocksTheNextActionOfAGateAlreadyOpen(t *testing.T) {
	d := newDesk(t)
	d.admit(credit(ada, "1"), store.Applied)
	held := d.hold(refund(ada, "101"))
	other := &desk{t: t, Gate: must(guard.Open(d.config))}
	other.set("", "Shift", " CLOSED ")
	says(t, guard.Tell(d.admit(credit(ada, "1"), store.Blocked, "shift_closed")), "Your request is saved")
	equal(t, "the overview", must(d.Overview(lead)).ShiftClosed, true)
	refused(t, errOf(d.decide(lead, guard.Approve, held)), "the shift is closed")
	other.set("", "shift", "open")
	d.is(d.card(held).Action, store.Held, "refund")
	d.is(d.approve(held), store.Applied, "refund")
}

func TestSettingOneKeyKeepsTheOthers(t *testing.T) {
	d := newDesk(t)
	shared := func() string { return fmt.Sprint(must(d.Context())[""]) }
	d.set("", "daily_budget", "40")
	d.set("", "shift", "closed")
	equal(t, "the context", shared(), "map[daily_budget:40.00 shift:closed]")
	for want, set := range map[string]store.Context{
		`did you mean "closed"`: {"shift": "clsoed"}, `did you mean "shift"`: {"shfit": "open"},
		"not an amount": {"shift": "open", "daily_budget": "lots"}, "is empty": {"shift": ""},
	} {
		refused(t, errOf(d.ChangeContext(lead, store.ContextChange{Set: set})), want)
	}
	warnings := must(d.ChangeContext(lead, store.ContextChange{Set: store.Context{"region": "eu"}, Unset: []string{"daily_budget"}}))
	says(t, fmt.Sprint(warnings), "no rule in force reads region")
	equal(t, "the context", shared(), "map[daily_budget:2000.00 region:eu shift:closed]")
}

func TestTheBudgetCountsThisAmountAtProposalAndAtApproval(t *testing.T) {
	d := newDesk(t)
	d.set("", "daily_budget", "45")
	d.admit(credit(bob, "5"), store.Applied)
	says(t, d.admit(credit(ada, "500"), store.Blocked, "daily_budget", "high_value").Findings[0].Text, "$5.00 paid today plus $500.00", "$45.00")
	d.admit(credit(ada, "40.01"), store.Blocked, "daily_budget", "high_value")
	exact, later := d.hold(credit(ada, "40")), d.hold(credit(ada, "6"))
	d.approve(exact)
	refused(t, errOf(d.decide(lead, guard.Approve, later)), "daily_budget")
	equal(t, "the budget", must(d.Policy()).Budgets[0], guard.Budget{Currency: store.USD, Paid: 4500, Limit: 4500})
	d.pass(day)
	d.approve(later)
}

func TestOneAgentHasItsOwnContextBudgetAndKinds(t *testing.T) {
	d := newDesk(t)
	d.amend("[agents.Bot]\nonly_kinds = [\"credit\", \"send_receipt\"]\npermit_kinds = [\"send_receipt\"]\ndaily_budget = 3.00")
	another := func(p guard.Proposal) store.Action { return must(d.Admit(t.Context(), "other", p)) }
	receipt := guard.Proposal{Kind: "send_receipt", Customer: ada}
	d.admit(receipt, store.Applied)
	d.is(another(receipt), store.Held, "unknown_kind")
	d.admit(refundOf(ada, "101", "1"), store.Blocked, "agent_kinds", "refund")

	d.is(another(credit(bob, "4")), store.Applied)
	d.admit(credit(ada, "3"), store.Applied)
	d.is(must(d.Admit(t.Context(), " BOT", credit(ada, "0.01"))), store.Blocked, "agent_budget")
	d.set(bot, "daily_budget", "4")
	d.admit(credit(ada, "0.01"), store.Applied)

	d.set(bot, "shift", "closed")
	d.admit(credit(ada, "0.01"), store.Blocked, "shift_closed")
	d.is(another(credit(bob, "1")), store.Applied)
	d.set(bot, "shift", "open")
	d.set("", "shift", "closed")
	d.admit(credit(ada, "0.01"), store.Blocked, "shift_closed")
}

func TestRequeueLosesNoRequestAndRepeatsNone(t *testing.T) {
	d := newDesk(t)
	d.set("", "shift", "closed")
	thread := d.ask("", credit(ada, "2")).Action.Thread
	d.ask(thread, credit(ada, "2"))
	for _, p := range []guard.Proposal{refund(ada, "101", "a"), refund(ada, "101", "a"), refundOf(bob, "201", "2"), refund(ada, "old")} {
		equal(t, "being parked", must(d.propose(p)).Parked, true)
	}
	equal(t, "a lasting block being parked", must(d.propose(refund(serial, "301"))).Parked, false)
	d.set("", "shift", "open")
	d.approve(d.hold(refundOf(bob, "201", "2")))
	d.reject(d.hold(refund(ada, "old")))

	var outcomes []string
	for _, result := range must(d.Requeue(lead)) {
		outcomes = append(outcomes, fmt.Sprint(result.Action.ID, " ", result.Action.Status, " ", result.Err != nil))
	}
	equal(t, "the results", fmt.Sprint(outcomes),
		"[H-1 blocked true H-2 held false H-3 held false H-4 blocked true H-5 blocked true H-6 blocked true]")
	equal(t, "still parked", len(all(d.Parked())), 0)
	equal(t, "paid without a person", d.paid(), 200)
	for _, held := range all(d.Holds()) {
		d.approve(held.Action)
	}
	equal(t, "paid", d.paid(), 1400)
}
