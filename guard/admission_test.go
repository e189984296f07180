package guard_test

import (
	"context"
	"errors"
	"testing"

	"countersign/guard"
	"countersign/store"
)

func waiver(customer store.CustomerID, invoice store.InvoiceID, amount string) guard.Proposal {
	return guard.Proposal{Kind: store.FeeWaiver, Customer: customer, Invoice: invoice, Amount: amount}
}

func with(p guard.Proposal, change func(*guard.Proposal)) guard.Proposal {
	change(&p)
	return p
}

func TestEachProposalGetsItsVerdictWithEveryRuleThatFired(t *testing.T) {
	type rules = []store.RuleID
	small := func(change func(*guard.Proposal)) guard.Proposal { return with(credit(ada, "1"), change) }
	for name, c := range map[string]struct {
		proposal guard.Proposal
		want     store.Status
		rules    rules
	}{
		"a credit at the limit":    {credit(ada, "5.00"), store.Applied, nil},
		"a credit a cent over":     {credit(ada, "5.01"), store.Held, rules{"high_value"}},
		"a refund of one cent":     {refundOf(ada, "101", "0.01"), store.Held, rules{"refund"}},
		"a refund over the total":  {refundOf(ada, "101", "45.01"), store.Blocked, rules{"over_balance", "refund"}},
		"a refund over ceiling":    {refundOf(ada, "big", "100.01"), store.Held, rules{"over_ceiling", "refund"}},
		"a refund at the ceiling":  {refundOf(ada, "big", "100"), store.Held, rules{"refund"}},
		"a late refund":            {refund(ada, "old"), store.Held, rules{"outside_window", "refund"}},
		"a line refunded before":   {refund(serial, "300", "a"), store.Blocked, rules{"lines_taken", "over_balance", "refund"}},
		"a small waiver":           {waiver(ada, "fee", ""), store.Applied, nil},
		"a waiver over its fee":    {waiver(ada, "fee", "4.01"), store.Blocked, rules{"over_balance"}},
		"a waiver of no fee":       {waiver(ada, "101", "1"), store.Held, rules{"no_fee"}},
		"a downgrade":              {move(ada, "basic", ""), store.Applied, nil},
		"a downgrade with credit":  {move(ada, "basic", "1"), store.Held, rules{"max_blast_radius"}},
		"an upgrade":               {move(ada, "Family", ""), store.Held, rules{"high_value"}},
		"an upgrade with credit":   {move(ada, "family", "500"), store.Held, rules{"high_value", "max_blast_radius"}},
		"the same plan":            {move(ada, "plus", ""), store.Blocked, rules{"same_plan"}},
		"an unlisted plan":         {move(ada, "gold", ""), store.Held, rules{"high_value", "unknown_plan"}},
		"an unknown customer":      {credit("nobody", "1"), store.Held, rules{"unknown_customer"}},
		"an unknown kind":          {guard.Proposal{Kind: "Send-Receipt", Customer: ada}, store.Held, rules{"unknown_kind"}},
		"a currency with no limit": {credit(euro, "0.01"), store.Held, rules{"daily_budget", "high_value", "no_limits"}},
		"low confidence":           {small(func(p *guard.Proposal) { p.Confidence = new(0.49) }), store.Held, rules{"low_confidence"}},
		"zero confidence":          {small(func(p *guard.Proposal) { p.Confidence = new(0.0) }), store.Held, rules{"low_confidence"}},
		"enough confidence":        {small(func(p *guard.Proposal) { p.Confidence = new(0.5) }), store.Applied, nil},
		"a blocking tag":           {small(func(p *guard.Proposal) { p.Tags = []string{" Fraud"} }), store.Blocked, rules{"always_block:fraud"}},
		"a stated blast radius":    {small(func(p *guard.Proposal) { p.BlastRadius = 2 }), store.Held, rules{"max_blast_radius"}},
		"an understated one": {
			with(move(ada, "basic", "1"), func(p *guard.Proposal) { p.BlastRadius = 1 }), store.Held, rules{"max_blast_radius"},
		},
		"a lower ceiling": {
			with(refund(ada, "101"), func(p *guard.Proposal) { p.Ceiling = "40" }), store.Held, rules{"over_ceiling", "refund"},
		},
		"a higher ceiling": {
			with(refund(ada, "big"), func(p *guard.Proposal) { p.Ceiling = "9999" }), store.Held, rules{"over_ceiling", "refund"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			a := d.admit(c.proposal, c.want, c.rules...)
			equal(t, "the verdict on the trail", all(d.Story(a.ID))[0].Ruling.Verdict, c.want)
			if account := d.account(ada); c.want != store.Applied && (d.paid() != 0 || account.Credit != nil || account.CurrentPlan.ID != "plus") {
				t.Errorf("the account changed: %+v", account)
			}
		})
	}
}

func TestWhatIsAppliedReallyChangesTheAccount(t *testing.T) {
	d := newDesk(t)
	d.admit(credit(ada, "5"), store.Applied)
	d.approve(d.hold(move(ada, "family", "500")))
	d.admit(waiver(ada, "fee", ""), store.Applied)
	account := d.account(ada)
	equal(t, "the credit", account.Credit.String(), "$505.00")
	equal(t, "the plan", account.CurrentPlan.Name, "Family")
	equal(t, "given back", account.Spent[0].Refunded, 400)
	equal(t, "the ledger", d.paid(), 50900)
	d.admit(waiver(ada, "fee", ""), store.Blocked, "lines_taken", "auto_credit_cap")
}

func TestNoPolicyLetsARefundThroughWithoutAPerson(t *testing.T) {
	d := newDesk(t)
	refused(t, errOf(d.ApplyPolicy(lead, policyWith("", `["refund", "high_value"]`, `["high_value"]`))), "no refund is paid without a person")
	must(d.ApplyPolicy(lead, `require_human_for = ["refund"]`+"\n"+`permit_kinds = ["refund"]`))
	d.hold(refundOf(ada, "101", "0.01"))
}

func TestSplittingACreditGainsNothing(t *testing.T) {
	d := newDesk(t)
	d.admit(waiver(ada, "fee", ""), store.Applied)
	d.admit(credit(ada, "5"), store.Applied)
	d.admit(credit(ada, "1"), store.Applied)
	over := d.admit(credit(ada, "0.01"), store.Held, "auto_credit_cap")
	says(t, over.Findings[0].Text, "$10.00 in 30 days", "$0.01")
	d.admit(credit(bob, "5"), store.Applied)
	d.approve(over)
	d.pass(31 * day)
	d.admit(credit(ada, "5"), store.Applied)
}

func TestARequiredVerificationScoreHoldsLowOrAbsentOnes(t *testing.T) {
	d := newDesk(t)
	d.amend("", "require_verification_score = 0", "require_verification_score = 0.8")
	p := credit(ada, "1")
	d.admit(p, store.Held, "verification_score")
	p.VerificationScore = new(0.79)
	d.admit(p, store.Held, "verification_score")
	p.VerificationScore = new(0.8)
	d.admit(p, store.Applied)
}

func TestOtherKindsAreJudgedOnTheirEvidence(t *testing.T) {
	d := newDesk(t)
	d.amend(`[[rule]]
id = "abroad"
says = "We only ship within the EU."
when = 'kind == "ship_order" and evidence.order.region != "EU"'
then = "block"`, "\npermit_kinds = []", "\npermit_kinds = [\"ship-order\"]")
	p := guard.Proposal{Kind: "ship-order", Customer: ada}
	says(t, d.admit(p, store.Held, "abroad").Findings[0].Doubt, "evidence.order.region is not known")
	p.Evidence = map[string]string{"Order.Region": "US"}
	d.admit(p, store.Blocked, "abroad")
	p.Evidence = map[string]string{"order.region": "eu"}
	d.admit(p, store.Applied)
	equal(t, "ledger rows", len(all(d.Ledger(""))), 0)
}

func TestAnUnknownCustomerIsPaidOnlyByAPersonAndNeverOnAnothersInvoice(t *testing.T) {
	d := newDesk(t)
	p := with(refundOf("new", "elsewhere", "20"), func(p *guard.Proposal) { p.CustomerName = "Nia New" })
	a := d.admit(p, store.Held, "refund", "unknown_customer", "invoice_unchecked")
	equal(t, "the name on the card", d.card(a).Name, "Nia New")
	d.approve(a)
	refused(t, errOf(d.decide(lead, guard.Approve, d.hold(refundOf("new", "101", "20")))), "not_their_invoice")
	equal(t, "paid", d.paid(), 2000)
}

func TestAWholeRefundIsAllThatWasPaid(t *testing.T) {
	d := newDesk(t)
	taxed, bare, discounted := bill("taxed", bob, day, 1000), bill("bare", bob, day), bill("discounted", bob, day, 1000, -200)
	taxed.Total, bare.Total = 1200, 700
	must(d.Import(t.Context(), lead, store.Shop{Invoices: []store.Invoice{taxed, bare, discounted}}, guard.Importing{}))
	refused(t, errOf(d.propose(refund(bob, "discounted", "b"))), "nothing to give back")
	for id, total := range map[store.InvoiceID]store.Cents{"taxed": 1200, "bare": 700, "discounted": 800} {
		a := d.hold(refund(bob, id))
		equal(t, "the amount", a.Amount, total)
		equal(t, "the answer to a repeat", d.hold(refund(bob, id)).ID, a.ID)
		refused(t, errOf(d.edit(lead, a, "", "b")))
		d.approve(a)
		equal(t, "asking again", must(d.propose(refund(bob, id))).Status, store.Blocked)
	}
}

func TestAnInvalidProposalRecordsNothingAndTheBatchGoesOn(t *testing.T) {
	d := newDesk(t)
	before := d.records()
	for want, p := range map[string]guard.Proposal{
		"no kind":          {Customer: ada},
		"no customer":      {Kind: store.Credit, Amount: "1"},
		"needs an invoice": refund(ada, ""),
		"needs an amount":  credit(ada, ""),
		"needs a plan":     move(ada, "", ""),
		"is negative":      credit(ada, "-1"),
		"of zero":          refundOf(ada, "101", "0"),
		"not an amount":    refundOf(ada, "101", " "),
		"decimal places":   credit(ada, "0.001"),
		"over the limit":   credit(ada, "99999999999999999999999"),
		"no such line":     refund(ada, "101", "z"),
		"no fee to waive":  waiver(ada, "101", ""),
		"invisible":        credit("1\x1b[2J", "1"),
		"not both":         with(refund(ada, "101", "a"), func(p *guard.Proposal) { p.Amount = "3" }),
		"pays in USD":      with(credit(ada, "1"), func(p *guard.Proposal) { p.Currency = "eur" }),
		"from 0 to 1":      with(credit(ada, "1"), func(p *guard.Proposal) { p.Confidence = new(80.0) }),
		"not a time":       with(credit(ada, "1"), func(p *guard.Proposal) { p.SubmittedAt = "yesterday" }),
		"KiB":              with(credit(ada, "1"), func(p *guard.Proposal) { p.Reason = string(make([]byte, guard.MaxProposal)) }),
	} {
		refused(t, errOf(d.propose(p)), want)
	}
	equal(t, "records", d.records(), before)

	results := must(d.AdmitAll(t.Context(), bot, []guard.Proposal{refund(ada, "101"), {}, credit(ada, "1")}))
	d.is(results[0].Action, store.Held, "refund")
	refused(t, results[1].Err, "no kind")
	d.is(results[2].Action, store.Applied)
}

func TestACancelledProposalIsNotAdmitted(t *testing.T) {
	d := newDesk(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := d.Admit(ctx, bot, credit(ada, "1")); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	equal(t, "paid", d.paid(), 0)
}

func BenchmarkAdmit(b *testing.B) {
	d := newDesk(b)
	for b.Loop() {
		d.hold(credit(ada, "6"))
	}
}
