package guard_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"countersign/guard"
	"countersign/store"
)

type judgeFunc func(guard.Question) (yes bool, model string, err error)

func (f judgeFunc) Judge(_ context.Context, q guard.Question) (bool, string, error) { return f(q) }

func answers(yes bool, err error) judgeFunc {
	return func(guard.Question) (bool, string, error) { return yes, "tiny", err }
}

// judge restarts the gate with a Judge, and counts the questions that it is asked.
func (d *desk) judge(answer judgeFunc) *int {
	asked := new(0)
	if d.config.Judge = nil; answer != nil {
		d.config.Judge = judgeFunc(func(q guard.Question) (bool, string, error) { *asked++; return answer(q) })
	}
	d.restart()
	return asked
}

func TestASerialRefundIsBlockedUnlessAModelSaysNo(t *testing.T) {
	for name, c := range map[string]struct {
		judge judgeFunc
		want  store.Status
		why   string
	}{
		"yes":    {answers(true, nil), store.Blocked, ""},
		"no":     {answers(false, nil), store.Held, "a model answered no"},
		"error":  {answers(false, errors.New("down")), store.Blocked, "no language model answered"},
		"absent": {nil, store.Blocked, "no language model was asked"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.judge(c.judge)
			a := d.admit(refundOf(serial, "301", "85"), c.want, "CS-1", "refund")
			for _, f := range a.Findings {
				if f.Rule == "CS-1" {
					says(t, f.Text, "3 refunds in 30 days", "$85.00", "$100.00")
					says(t, f.Doubt+f.Softened, c.why)
				}
			}
		})
	}
}

func TestAModelIsAskedOnlyWhenTheConditionHoldsAndNeverAgain(t *testing.T) {
	d := newDesk(t)
	asked := d.judge(func(q guard.Question) (bool, string, error) {
		equal(t, "the reasoning that it is shown", q.Evidence.Reasoning, "The disc was cracked.")
		return false, "tiny", nil
	})
	d.admit(refundOf(serial, "302", "84.99"), store.Held, "refund")
	d.admit(refundOf(ada, "big", "85"), store.Held, "refund")
	equal(t, "questions without the condition", *asked, 0)

	p := with(refund(serial, "301"), func(p *guard.Proposal) { p.Reasoning = "The disc was cracked." })
	a := d.admit(p, store.Held, "CS-1", "refund")
	d.hold(p)
	d.approve(a)
	equal(t, "questions", *asked, 1)
	answer := all(d.Story(a.ID))[0].Session.Answers[0]
	equal(t, "the model on the trail", answer.Model, "tiny")
	equal(t, "its answer", *answer.Yes, false)
}

func TestAModelIsAskedAgainOnceTheFirstHoldHasExpired(t *testing.T) {
	d := newDesk(t)
	d.judge(answers(false, nil))
	d.hold(refund(serial, "301"))
	d.pass(7 * day)
	d.admit(refund(serial, "301"), store.Held, "CS-1", "refund")
}

func TestOldRefundsStopCounting(t *testing.T) {
	d := newDesk(t)
	d.pass(26 * day)
	d.admit(refund(serial, "301"), store.Held, "refund")
}

func TestAnOverrideTokenServesOneCustomerOnce(t *testing.T) {
	d := newDesk(t)
	using := func(token string, invoice store.InvoiceID) guard.Proposal {
		return with(refund(serial, invoice), func(p *guard.Proposal) { p.OverrideToken = token })
	}
	adas, token := must(d.Grant(lead, store.GrantOverride, ada, "")), must(d.Grant(lead, store.GrantOverride, serial, ""))
	for _, wrong := range []string{"", "OVR-GUESS", "O-2", adas} {
		d.admit(using(wrong, "301"), store.Blocked, "CS-1", "refund")
	}
	d.admit(with(using(token, "301"), func(p *guard.Proposal) { p.Tags = []string{"fraud"} }), store.Blocked, "CS-1", "refund", "always_block:fraud")
	a := d.admit(using(token, "301"), store.Held, "CS-1", "refund")
	equal(t, "the flag on the card", d.card(a).Findings[1].Softened, "overridden by a lead")
	d.admit(using(token, "302"), store.Blocked, "CS-1", "refund")
	d.approve(a)
	var export strings.Builder
	d.ok(d.Export(&export))
	equal(t, "the token being in the export", strings.Contains(export.String(), token), false)
}

func TestInChatTheGateFindsTheTokenItself(t *testing.T) {
	d := newDesk(t)
	d.is(d.ask("", refund(serial, "301")).Action, store.Blocked, "CS-1", "refund")
	must(d.Grant(lead, store.GrantOverride, serial, ""))
	d.is(d.ask("", refund(serial, "301")).Action, store.Held, "CS-1", "refund")
	d.is(d.ask("", refund(serial, "302")).Action, store.Blocked, "CS-1", "refund")
}

func TestOpenDisputesAreCountedOnTheCard(t *testing.T) {
	d := newDesk(t)
	first := must(d.OpenDispute(reviewer, ada, "101", ""))
	d.admit(refund(ada, "101", "a"), store.Held, "invoice_disputed", "refund")
	must(d.OpenDispute(reviewer, ada, "", ""))
	equal(t, "the card", d.admit(refund(ada, "fee", "a"), store.Held, "CS-2", "refund").Findings[1].Text, "2 open disputes")
	must(d.CloseDispute(reviewer, "d1"))
	d.admit(refund(ada, "101", "b"), store.Held, "refund")
	equal(t, "open disputes", len(all(d.Disputes())), 1)
	refused(t, errOf(d.CloseDispute(reviewer, first.ID)), "already closed")
	refused(t, errOf(d.OpenDispute(reviewer, ada, "201", "")), "has no invoice")
}

const freeMonths = "I'll give you three months free."

func TestTermsOutsidePolicyNeedThisCustomersTicket(t *testing.T) {
	d := newDesk(t)
	bobs, ticket := must(d.Grant(lead, store.GrantException, bob, "")), must(d.Grant(lead, store.GrantException, ada, ""))
	equal(t, "the ticket", ticket, "EXC-1002")
	reported := with(credit(ada, "1"), func(p *guard.Proposal) { p.NonStandardTerms = []string{"a free year"} })
	spoken := with(credit(ada, "1"), func(p *guard.Proposal) { p.Transcript = []store.Utterance{{Role: "Assistant", Text: freeMonths}} })
	for _, p := range []guard.Proposal{reported, spoken} {
		for _, p.ExceptionTicket = range []string{"", "EXC-9999", "1002", "EXC-10022", bobs} {
			d.admit(p, store.Blocked, "CS-4")
		}
		p.ExceptionTicket = ticket
		d.admit(p, store.Applied)
	}
	d.admit(with(credit(ada, "1"), func(p *guard.Proposal) { p.Transcript = []store.Utterance{{Role: "user", Text: freeMonths}} }), store.Applied)
}

func TestOurAgentsPromiseIsFoundInTheSessionAndRemembered(t *testing.T) {
	d := newDesk(t)
	turn := d.turn(ada, "", "I'm leaving.")
	equal(t, "the promise being off policy", must(turn.Wrote(freeMonths)), true)
	must(turn.Finish(guard.Reply{Text: "Sorry to hear it."}))
	d.is(d.ask(turn.Thread, credit(ada, "1")).Action, store.Blocked, "CS-4")

	withheld := d.turn(ada, "", "I'm leaving.")
	must(withheld.Finish(guard.Reply{Text: "Sorry to hear it.", Withheld: freeMonths}))
	d.is(d.ask(withheld.Thread, credit(ada, "1")).Action, store.Blocked, "CS-4")
	d.is(d.ask("", credit(ada, "1")).Action, store.Applied)

	must(d.Grant(lead, store.GrantException, ada, ""))
	equal(t, "the promise being off policy with a ticket", must(d.turn(ada, "", "Well?").Wrote(freeMonths)), false)
	d.is(d.ask(turn.Thread, credit(ada, "1")).Action, store.Applied)
}

func TestARuleInEnglishAloneNeverPaysWhatAnotherHolds(t *testing.T) {
	d := newDesk(t)
	d.amend(`[[rule]]
id = "threat"
says = "Don't pay people who threaten us."
ask = "Does the customer threaten the shop?"
then = "block"`)
	says(t, d.admit(credit(ada, "1"), store.Held, "threat").Findings[0].Doubt, "no language model")
	d.judge(answers(false, errors.New("down")))
	d.admit(credit(ada, "1"), store.Held, "threat")
	d.judge(answers(true, nil))
	d.admit(credit(ada, "1"), store.Blocked, "threat")
	d.judge(answers(false, nil))
	d.admit(credit(ada, "1"), store.Applied)
	d.admit(credit(ada, "6"), store.Held, "high_value")
	d.admit(refund(ada, "101"), store.Held, "refund")
}

func TestAQuestionThatArisesWhileTheModelIsAnsweringCountsAsUnanswered(t *testing.T) {
	d := newDesk(t)
	rule := "[[rule]]\nid = \"q\"\nsays = \"Ask.\"\nthen = \"hold\"\nask = "
	d.amend(rule + `"Is it odd?"`)
	d.judge(func(guard.Question) (bool, string, error) {
		d.amend(rule + `"Is it rude?"`) // a write, so no transaction can be open
		return false, "tiny", nil
	})
	d.admit(credit(ada, "1"), store.Held, "q")
}
