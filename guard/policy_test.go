package guard_test

import (
	"fmt"
	"slices"
	"testing"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
)

func TestAPolicyTakesEffectInEveryOpenGateAndABadOneInNone(t *testing.T) {
	d := newDesk(t)
	d.admit(credit(ada, "8"), store.Held, "high_value")
	other := &desk{t: t, Gate: must(guard.Open(d.config))}
	other.amend("", "auto_credit = 5.00", "auto_credit = 8.00")
	refused(t, errOf(other.ApplyPolicy(lead, policyWith("", "open_disputes >= 2", "open_dispute >= 2"))), "line ", `did you mean "open_disputes"`)
	a := d.admit(credit(ada, "8"), store.Applied)
	equal(t, "the policy on the ruling", all(d.Story(a.ID))[0].Ruling.Policy, must(d.Policy()).Hash)
	equal(t, "the policy's text on the trail", all(d.Trail(a.ProposedIn))[0].Note, must(d.Policy()).Text)
}

func TestADraftIsTriedOnHistoryAndWritesNothing(t *testing.T) {
	d := newDesk(t)
	d.reject(d.hold(credit(ada, "8")))
	d.reopen(must(d.edit(lead, d.hold(credit(bob, "9")), "2")))
	d.admit(refund(serial, "301"), store.Blocked, "CS-1", "refund")
	d.pass(60 * day) // by now the facts have changed, and the recorded ones must be used
	before := d.records()
	try := func(text string) (outcomes []string) {
		for _, trial := range all(must(d.TryPolicy(text))) {
			outcomes = append(outcomes, fmt.Sprint(trial.Was, ">", trial.Would, ":", trial.Action.Status, ":", trial.Unasked))
		}
		return outcomes
	}
	equal(t, "the policy in force", fmt.Sprint(try(fixtures.Policy)),
		"[held>held:rejected:false held>held:applied:false blocked>blocked:blocked:true]")
	equal(t, "the draft", fmt.Sprint(try(policyWith("", "auto_credit = 5.00", "auto_credit = 8.00", "days >= 3", "days >= 4"))),
		"[held>applied:rejected:false held>held:applied:false blocked>held:blocked:false]")
	refused(t, errOf(d.TryPolicy("nonsense")), "line 1")
	equal(t, "records", d.records(), before)
}

func TestCheckingWarnsOfWhatMayNotBeMeant(t *testing.T) {
	const sentence = "with two or more open disputes"
	for want, text := range map[string]string{
		"[]": policyWith("", sentence, "with three disputes", "disputes >= 2", "disputes >= 3"),
		"[rule CS-2: its sentence has changed and its condition hasn't, so it will act as before]": policyWith("", sentence, "with three disputes"),
		"[rule CS-2 is in force now, and this policy drops it]":                                    policyWith("", `"CS-2"`, `"CS-3"`),
		"[there is no [limits.USD], so all money is held for a lead]":                              policyWith("", "[limits.USD]", "[limits.EUR]"),
	} {
		equal(t, "the warnings", fmt.Sprint(must(guard.CheckPolicy(text, ""))), want)
	}
}

func TestEachRuleCountsHowOftenItFiredAndWasOverruled(t *testing.T) {
	d := newDesk(t)
	d.approve(d.hold(refund(ada, "old")))
	d.reject(d.hold(refund(ada, "101")))
	rules := must(d.Policy()).Rules
	for id, want := range map[store.RuleID][2]int64{"refund": {2, 1}, "outside_window": {1, 1}, "CS-1": {}} {
		rule := rules[slices.IndexFunc(rules, func(r guard.Rule) bool { return r.ID == id })]
		equal(t, string(id), [2]int64{rule.Fired, rule.Overruled}, want)
	}
}
