package guard_test

import (
	"fmt"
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
