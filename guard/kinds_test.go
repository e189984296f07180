package guard_test

import (
	"fmt"
	"strings"
	"testing"

	"countersign/guard"
	"countersign/store"
)

func onOrder(kind store.Kind) guard.Proposal {
	p := guard.Proposal{Kind: kind, Customer: ada, Invoice: "1001"}
	if kind == store.AddressChange {
		p.Address = "4 Medlar Way\n Leeds "
	}
	return p
}

func TestSomeUnitsNowAndOthersLater(t *testing.T) {
	p := newParcels(t)
	p.order.Lines[0].Amount, p.order.Total = 6001, 10001
	p.load(store.Shop{Invoices: []store.Invoice{p.order}, Live: true})
	first := p.hold(mugs(store.Refund, 1))
	equal(t, "one mug", first.Amount, 1500)
	equal(t, "asking again", p.hold(mugs(store.Refund, 1)).ID, first.ID)
	p.approve(first)
	p.approve(p.hold(mugs(store.Refund, 1)))
	p.admit(mugs(store.Refund, 3), store.Blocked, "refund", "lines_taken")
	refused(t, errOf(p.propose(mugs(store.Refund, 5))), "a quantity of 4")
	refused(t, errOf(p.propose(mugs(store.Refund, 0))), "at least 1")
	rest := p.approve(p.hold(refund(ada, "1001", "1")))
	equal(t, "the rest of the line", rest.Units["1"], 2)
	equal(t, "all four", p.paid(), 6001)
}

func TestAnEditPicksUnitsAndTheRestCanBeReopened(t *testing.T) {
	p := newParcels(t)
	a := p.hold(refund(ada, "1001"))
	edit := func(units map[store.LineID]int) (store.Action, error) {
		return p.Decide(lead, guard.Decision{Action: a.ID, Choice: guard.Approve, Units: units})
	}
	refused(t, errOf(edit(map[store.LineID]int{"1": 5})), "can only lower")
	refused(t, errOf(edit(map[store.LineID]int{"9": 1})), "no such line")
	refused(t, errOf(edit(map[store.LineID]int{"1": 0, "2": 0})), "nothing to pay")
	equal(t, "a mug and the lamp", must(edit(map[store.LineID]int{"1": 1})).Amount, 5500)
	p.admit(mugs(store.Refund, 1), store.Blocked, "refund", "decision_stands")
	rest := p.reopen(a)
	equal(t, "the rest", fmt.Sprint(rest.Lines, rest.Units, rest.Amount), "[1] map[1:3] 4500")
	p.approve(rest)
	p.left(0, 0)
}

func TestAnApprovalWaitsForItsReturnWithItsClockStopped(t *testing.T) {
	p := newParcels(t)
	a := p.hold(mugs(store.Refund, 2))
	refused(t, errOf(p.decide(lead, guard.Receive, a)), "isn't awaiting")
	a = must(p.Decide(reviewer, guard.Decision{Action: a.ID, Choice: guard.Approve, OnReturn: true}))
	p.pass(20 * day)
	equal(t, "still waiting", p.card(a).Status == store.Held && p.card(a).AwaitingReturn, true)
	equal(t, "what is owed", len(all(p.Outbox())), 0)
	refused(t, errOf(p.decide(lead, guard.Approve, a)), "receive it")
	refused(t, errOf(p.Decide(trainee, guard.Decision{Action: a.ID, Choice: guard.Receive, Units: map[store.LineID]int{"1": 1}})), "limit")
	a = must(p.decide(trainee, guard.Receive, a))
	equal(t, "the outcome", fmt.Sprint(a.Status, a.Amount, a.DecidedBy, a.Paused), "applied3000rui480h0m0s")
}

func TestAReturnIsCheckedAgainWhenItArrives(t *testing.T) {
	p := newParcels(t)
	a := must(p.Decide(reviewer, guard.Decision{Action: p.hold(mugs(store.Refund, 2)).ID, Choice: guard.Approve, OnReturn: true}))
	p.export(9000)
	refused(t, errOf(p.decide(lead, guard.Receive, a)), "over_balance")
	refused(t, errOf(p.Decide(trainee, guard.Decision{Action: a.ID, Choice: guard.Receive, Amount: "10"})), "limit")
	equal(t, "what is paid", must(p.Decide(reviewer, guard.Decision{Action: a.ID, Choice: guard.Receive, Amount: "10"})).Status, store.Applied)
}

func TestBothApproversComeBeforeTheReturn(t *testing.T) {
	d := newDesk(t)
	a := d.hold(refund(ada, "big"))
	equal(t, "awaiting after one vote", must(d.Decide(lead, guard.Decision{Action: a.ID, Choice: guard.Approve, OnReturn: true})).AwaitingReturn, false)
	equal(t, "awaiting after two", must(d.decide(lead2, guard.Approve, a)).AwaitingReturn, true)
	equal(t, "received", must(d.decide(trainee, guard.Receive, a)).Status, store.Applied)
}

func TestAnOrderIsCancelledOrRedirectedOnlyBeforeItShips(t *testing.T) {
	for kind, rule := range map[store.Kind]store.RuleID{store.Cancellation: "refund", store.AddressChange: "address_change"} {
		t.Run(string(kind), func(t *testing.T) {
			p := newParcels(t)
			a := p.admit(onOrder(kind), store.Held, rule)
			equal(t, "asking again", p.hold(onOrder(kind)).ID, a.ID)
			p.approve(a)
			old := p.file(0)
			p.order.Fulfilment = store.PartlyFulfilled
			p.export(0)
			p.load(p.copied(old))
			says(t, p.payOut("ref", nil)[0].PayoutResult, "has shipped")
			refused(t, errOf(p.Retry(lead, a.ID, "")), "can't be sent")
			must(p.Void(t.Context(), lead, a.ID, false, ""))
			refused(t, errOf(p.decide(lead, guard.Reopen, a)), "order:shipped")
		})
	}
}

func TestACancellationGivesBackAllThatIsLeftUnderTheRulesForRefunds(t *testing.T) {
	p := newParcels(t)
	p.amend("", `settlement = "ledger"`, `settlement = "external"`, "ceiling = 100.00", "ceiling = 50.00")
	p.pay("10", "re_a")
	a := p.approve(p.admit(onOrder(store.Cancellation), store.Held, "refund", "over_ceiling"))
	equal(t, "its amount", a.Amount, 9000)
	equal(t, "being cancelled while it is only approved", must(p.Order("1001")).Cancelled, false)
	p.admit(onOrder(store.AddressChange), store.Blocked, "address_change", "order:cancelled")
	p.payOut("re_b", nil)
	equal(t, "being cancelled", must(p.Order("1001")).Cancelled, true)
}

func TestCancellingAnUnpaidOrderStopsIfItIsCapturedMeanwhile(t *testing.T) {
	p := newParcels(t)
	p.order.ID, p.order.Payment = "#1002", store.PaymentUnpaid
	p.export(0)
	p.admit(refund(ada, "1002"), store.Blocked, "refund", "over_balance")
	a := p.approve(p.hold(guard.Proposal{Kind: store.Cancellation, Customer: ada, Invoice: "1002"}))
	equal(t, "its amount", a.Amount, 0)
	p.order.Payment = store.PaymentPaid
	p.export(0)
	says(t, p.payOut("ref", nil)[0].PayoutResult, "$100.00 has since been collected")
}

func TestAUnitIsRefundedOrReplacedAndNotBoth(t *testing.T) {
	p := newParcels(t)
	swap := mugs(store.Replacement, 3)
	swap.Wanted = "the blue ones"
	a := p.approve(p.admit(swap, store.Held, "replacement"))
	equal(t, "what the payout carries", fmt.Sprint(a.Amount, must(p.Instruction(a.ID)).Wanted), "0the blue ones")
	p.left(10000, 10000)
	p.admit(mugs(store.Refund, 2), store.Blocked, "refund", "lines_taken")
	p.admit(refundOf(ada, "1001", "56"), store.Blocked, "refund", "lines_taken")
	equal(t, "all that can be refunded", p.approve(p.hold(refund(ada, "1001"))).Amount, 5500)
	p.admit(mugs(store.Replacement, 1), store.Blocked, "replacement", "lines_taken")
}

func TestAProposalThatDoesNotFitItsKindSaysWhy(t *testing.T) {
	p := newParcels(t)
	for want, change := range map[string]func(*guard.Proposal){
		"needs the new address":   func(p *guard.Proposal) { p.Kind = store.AddressChange },
		"has no address":          func(p *guard.Proposal) { p.Address = "x" },
		"all that is left":        func(p *guard.Proposal) { p.Amount = "5" },
		"has no lines":            func(p *guard.Proposal) { p.Lines = []store.LineID{"1"} },
		"moves no money":          func(p *guard.Proposal) { p.Kind, p.Amount = store.Replacement, "5" },
		"over 1000 characters":    func(p *guard.Proposal) { p.Address = strings.Repeat("x", 1001) },
		"more than 1000 lines":    func(p *guard.Proposal) { p.Lines = make([]store.LineID, 1001) },
		"only a replacement says": func(p *guard.Proposal) { p.Wanted = "x" },
	} {
		proposal := onOrder(store.Cancellation)
		change(&proposal)
		refused(t, errOf(p.propose(proposal)), want)
	}
	p.admit(guard.Proposal{Kind: store.Cancellation, Customer: ada}, store.Held, "unknown_kind")
}

func TestAnInvoicesRulesApplyToAnyKindThatCarriesMoney(t *testing.T) {
	d := newDesk(t)
	partial := guard.Proposal{Kind: "partial_refund", Customer: ada, Invoice: "101", Amount: "40"}
	d.approve(d.hold(partial))
	d.admit(partial, store.Blocked, "over_balance", "unknown_kind", "high_value")
	equal(t, "what a refund then gets", d.hold(refund(ada, "101")).Amount, 500)
	d.admit(guard.Proposal{Kind: store.Credit, Customer: bob, Invoice: "fee", Amount: "1"}, store.Blocked, "not_their_invoice")
}

func TestRulesReadTheOrder(t *testing.T) {
	p := newParcels(t)
	p.order.Fulfilment, p.order.FulfilledAt, p.order.Risk, p.order.PaymentMethod = store.Fulfilled, opening.Add(-40*day), store.RiskHigh, "PayPal"
	p.order.Text = store.OrderText{Country: "DE", Tags: []string{"Final-Sale"}}
	p.export(0)
	for when, fires := range map[string]bool{
		`"final-sale" in order_tags`: true, `"vip" in order_tags`: false, `items contains "mu"`: true, `items contains "lamp"`: false,
		`"MUG" in skus`: true, `risk == "high"`: true, `days_since_fulfilled > 39 and days_since_fulfilled < 41`: true, `units == 2`: true,
		`fulfilment == "fulfilled" and not cancelled`: true, `payment_method == "paypal" and country == "DE"`: true,
	} {
		p.amend(fmt.Sprintf("[[rule]]\nid = \"r\"\nsays = \"R.\"\nwhen = '%s'\nthen = \"block\"\n[[rule]]\nid = \"s\"\nsays = \"S.\"\nwhen = 'kind == \"refund\"'\nthen = \"block\"", when))
		a := must(p.propose(mugs(store.Refund, 2)))
		equal(t, when, a.Findings[0].Rule == "r", fires)
		equal(t, when+" on a credit", len(must(p.propose(credit(bob, "0.01"))).Findings), 0)
	}
}

func TestTooManyHoldsOnOneOrderAreRefused(t *testing.T) {
	d := newDesk(t)
	var proposals []guard.Proposal
	for i := range 101 {
		proposals = append(proposals, guard.Proposal{Key: fmt.Sprint(i), Kind: store.Refund, Customer: ada, Invoice: "big", Amount: "1"})
	}
	results := must(d.AdmitAll(t.Context(), bot, proposals))
	d.ok(results[99].Err)
	refused(t, results[100].Err, "which is the limit")
}
