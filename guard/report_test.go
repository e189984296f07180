package guard_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

func TestTheReportCountsEachCentOnce(t *testing.T) {
	d := newDesk(t)
	edited, rejected := d.hold(refund(ada, "101")), d.hold(refund(bob, "201"))
	d.hold(credit(euro, "9.00"))
	d.admit(credit(ada, "5.00"), store.Applied)
	d.pass(time.Hour)
	must(d.edit(reviewer, edited, "10.00"))
	d.pass(day)
	d.reject(rejected)

	report := must(d.Report(t.Context(), time.Time{}))
	equal(t, "the days", fmt.Sprint(report.Days),
		"[{2025-06-10 EUR 1 900 0 0 0 0} {2025-06-10 USD 3 6500 1500 3500 0 0} {2025-06-11 USD 0 0 0 0 1500 0}]")
	equal(t, "the reviewers", fmt.Sprint(report.Reviewers), "[{rui USD 1 4500 1000 3500 0 0} {lena USD 1 1500 0 0 1500 0}]")
	equal(t, "the old backlog", fmt.Sprint(report.Backlog[3]), "{1d to 3d 1 €9.00}")
	equal(t, "the median wait", report.MedianWait, time.Hour)
	equal(t, "the long wait", report.P90Wait, 25*time.Hour)
	equal(t, "since yesterday", fmt.Sprint(must(d.Report(t.Context(), opening.Add(15*time.Hour))).Days), "[{2025-06-11 USD 0 0 0 0 1500 0}]")

	d.approve(must(d.decide(lead, guard.Reopen, edited)))
	var proposed, paid, trimmed store.Cents
	for _, tally := range must(d.Report(t.Context(), time.Time{})).Days[1:] {
		proposed, paid, trimmed = proposed+tally.Proposed, paid+tally.Paid, trimmed+tally.Trimmed
	}
	equal(t, "after reopening", [3]store.Cents{proposed, paid, trimmed}, [3]store.Cents{6500, d.paid(), 0})
}

func TestARuleThatIsNearlyAlwaysApprovedIsNamed(t *testing.T) {
	d := newDesk(t)
	for i := range 10 {
		equal(t, "the rules named early", len(must(d.Report(t.Context(), time.Time{})).RubberStamps), 0)
		d.approve(d.hold(credit(ada, fmt.Sprint(6+i))))
	}
	d.reject(d.hold(refund(bob, "201")))
	report := must(d.Report(t.Context(), time.Time{}))
	equal(t, "the rules named", fmt.Sprint(report.RubberStamps), "[{high_value 10 10}]")
	equal(t, "the share unchanged", [2]int{report.Unchanged, report.Reviewed}, [2]int{10, 11})
}

func mugsInPounds(id store.InvoiceID, customer store.CustomerID, age time.Duration, each store.Cents) store.Invoice {
	invoice := bill(id, customer, age, 4*each, 500)
	invoice.Lines[0].Title, invoice.Lines[0].SKU, invoice.Lines[0].Quantity = "Mug", "MUG", 4
	invoice.Lines[1].Title, invoice.Lines[1].Kind = "Post", store.LineShipping
	invoice.Currency = "GBP"
	return invoice
}

func TestRefundsAreReportedAgainstSalesThroughImportsAndDecisions(t *testing.T) {
	d := newDesk(t)
	unpaid := mugsInPounds("m3", bob, day, 1000)
	unpaid.Payment = store.PaymentUnpaid
	d.imports(store.Shop{
		Invoices:    []store.Invoice{mugsInPounds("m1", ada, day, 1200), mugsInPounds("m2", bob, 20*day, 1000), unpaid},
		PastRefunds: []store.PastRefund{{ID: "re_1", Customer: bob, Invoice: "m2", Amount: 500, Currency: "GBP", At: opening.Add(-10 * day)}},
	})
	d.pass(time.Hour)
	d.imports(store.Shop{Invoices: []store.Invoice{mugsInPounds("m1", ada, day, 1000)}, AsOf: d.Now()}) // a corrected price
	one := d.hold(with(refund(ada, "m1", "a"), func(p *guard.Proposal) { p.Units = map[store.LineID]int{"a": 1} }))
	for _, by := range []store.Name{lead, lead2} { // a currency without limits may need both
		_, _ = d.Decide(by, guard.Decision{Action: one.ID, Choice: guard.Approve, Reason: "defective"})
	}
	pounds := func(since time.Time) string {
		refunding := must(d.Report(t.Context(), since)).Refunding
		return fmt.Sprint(refunding[slices.IndexFunc(refunding, func(r guard.Refunding) bool { return r.Currency == "GBP" })])
	}
	const always = "{GBP 2 9000 2 1500 [{defective 1 1000} {refunded in the shop 1 500}] [{MUG Mug 8 8000 1 1000}] 0}"
	equal(t, "all time", pounds(time.Time{}), always)
	equal(t, "this week", pounds(opening.Truncate(day).Add(-6*day)), "{GBP 1 4500 1 1000 [{defective 1 1000}] [{MUG Mug 4 4000 1 1000}] 0}")
	d.ok(d.Reindex(t.Context(), nil))
	equal(t, "all time, indexed again", pounds(time.Time{}), always)
}

func TestTheReportCountsTheConversationsThatNeededNobody(t *testing.T) {
	d := newDesk(t)
	must(d.turn(ada, "", "What did I spend?").Finish(guard.Reply{Text: "A little."}))
	d.ask("", credit(ada, "1"))
	d.ask("", refund(bob, "201"))
	must(d.turn(bob, "", "A person, please").HandOff("wants a person", store.UrgencyNormal))
	report := must(d.Report(t.Context(), time.Time{}))
	equal(t, "alone, of all", [2]int{report.Alone, report.Conversations}, [2]int{2, 4})
}

func TestTheBacklogAndALateStartAreExactToTheSecond(t *testing.T) {
	d := newDesk(t)
	for _, wait := range []time.Duration{0, 59 * time.Second, time.Second, time.Second, 30 * time.Minute} {
		d.pass(wait)
		d.hold(credit(ada, "9"))
	}
	d.pass(30*time.Minute - time.Second) // the third is now an hour old
	report := must(d.Report(t.Context(), opening.Add(time.Minute)))
	equal(t, "the bands", fmt.Sprint(report.Backlog[:2]), "[{under 1h 2 $18.00} {1h to 4h 3 $27.00}]")
	equal(t, "proposed since", report.Days[0].Count, 3)
	d.pass(30 * day) // nothing has recorded their expiry
	equal(t, "the oldest band", must(d.Report(t.Context(), time.Time{})).Backlog[4].Count, 0)
}
