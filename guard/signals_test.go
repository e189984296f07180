package guard_test

import (
	"fmt"
	"strings"
	"testing"

	"countersign/guard"
	"countersign/store"
)

func (d *desk) signals(a store.Action) (text, warnings string) {
	card := d.card(a)
	for _, signal := range card.Signals {
		text += signal.Text + "\n"
	}
	warnings = strings.Join(guard.Warnings(card.Signals), ", ")
	equal(d.t, "the list's warnings", strings.Join(must(d.Warnings([]store.Action{a}))[a.ID], ", "), warnings)
	equal(d.t, "routine", card.Routine(), guard.Routine(card.Action) && warnings == "")
	return text, warnings
}

func TestEarlierRefundsWarnFromTheSecondAndAreForgotten(t *testing.T) {
	d := newDesk(t)
	d.approve(d.hold(refund(ada, "101", "a")))
	second, third := d.hold(refund(ada, "101", "b")), d.hold(refund(ada, "101", "c"))
	text, warnings := d.signals(second)
	says(t, text, "1 earlier refund ($10.00) in the last 90 days")
	equal(t, "warnings", warnings, "")

	d.approve(second)
	_, warnings = d.signals(third)
	equal(t, "warnings", warnings, "2 earlier refunds")
	equal(t, "findings", len(d.card(third).Findings), 1)
	refused(t, errOf(d.DecideAll(lead, []guard.Decision{{Action: third.ID, Choice: guard.Approve}})), "2 earlier refunds ($30.00)")

	d.pass(91 * day)
	_, warnings = d.signals(d.hold(credit(ada, "20")))
	equal(t, "warnings", warnings, "")
}

func TestAnOutsideRefundOfTheSameSizeWarns(t *testing.T) {
	d := newDesk(t)
	text, warnings := d.signals(d.hold(refundOf(serial, "301", "1.00")))
	says(t, text, "3 earlier refunds ($3.00)", "the same amount, $1.00, was refunded outside the console on order 300")
	says(t, warnings, "same amount outside")
}

func TestAHighRiskAndALostChargebackWarn(t *testing.T) {
	d := newDesk(t)
	risky := bill("risky", bob, day, 500)
	risky.Risk = store.RiskHigh
	must(d.Import(t.Context(), lead, store.Shop{Invoices: []store.Invoice{risky}}, guard.Importing{}))
	must(d.LoseDispute(lead, must(d.OpenDispute(lead, bob, "201", "")).ID))
	text, warnings := d.signals(d.hold(refund(bob, "risky")))
	says(t, text, "their bank took back $15.00 on order 201")
	equal(t, "warnings", warnings, "chargeback, high risk")
}

func TestAProductThatOftenComesBackAndWhatTheTeamDid(t *testing.T) {
	d := newDesk(t)
	var shop store.Shop
	for i := range 10 {
		id := store.CustomerID(fmt.Sprint("c", i))
		order := bill(store.InvoiceID("o"+id), id, day, 2000)
		order.Lines[0].Title, order.Lines[0].SKU = "Tumbler", "TUM"
		shop.Customers, shop.Invoices = append(shop.Customers, persona(id, "Someone", store.USD)), append(shop.Invoices, order)
	}
	must(d.Import(t.Context(), lead, shop, guard.Importing{}))
	hold := func(i int) store.Action { return d.hold(refund(shop.Customers[i].ID, shop.Invoices[i].ID, "a")) }
	last := hold(9)
	for i := range 3 {
		d.approve(hold(i))
	}
	text, warnings := d.signals(last)
	says(t, text, "Tumbler came back in 3 of 10 orders", "of the last 3 like it, the team approved 3")
	equal(t, "warnings", warnings, "often comes back")

	for i := 3; i < 7; i++ {
		d.reject(hold(i))
	}
	d.reject(d.hold(refundOf(ada, "101", "1.00"))) // too small to be like it
	text, warnings = d.signals(last)
	says(t, text, "of the last 7 like it, the team approved 3 and rejected 4")
	says(t, warnings, "usually rejected")
}

func TestACardForgetsWhatThePolicyDidNotKnow(t *testing.T) {
	d := newDesk(t)
	a := d.hold(refund(euro, "euros"))
	d.amend("\n[limits.EUR]\nceiling = 1\nauto_credit = 0\nauto_credit_30_days = 0\ndaily_budget = 100\ntrainee = 1\nreviewer = 5\nsecond_approver_over = 50\n")
	var rules []string
	for _, f := range d.card(a).Findings {
		rules = append(rules, string(f.Rule))
	}
	equal(t, "rules", strings.Join(rules, " "), "refund over_ceiling")
}

func TestOnlyStaffReadADossier(t *testing.T) {
	d := newDesk(t)
	a := d.hold(refund(ada, "101", "a"))
	must(d.Decide(lead, guard.Decision{Action: a.ID, Choice: guard.Reject, Reason: "other", Note: "rang her"}))
	must(d.SetReviewer(lead, store.Reviewer{Name: "audrey", Role: store.RoleAuditor}))
	dossier := must(d.Dossier("audrey", ada))
	equal(t, "dossier", fmt.Sprint(dossier.Name, len(dossier.Orders), len(dossier.Requests), dossier.Notes[0].Text), "Ada Quill4 1rang her")
	thread := dossier.Threads[0].ID
	equal(t, "another's thread", len(must(d.Conversation(lead, bob, thread))), 0)
	refused(t, errOf(d.Dossier("stranger", ada)), "not a reviewer")
	refused(t, errOf(d.Conversation("stranger", ada, thread)), "not a reviewer")
	refused(t, errOf(d.Dossier(lead, "nobody")), "no customer")
}
