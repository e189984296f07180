package connect_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/connect"
	"countersign/ui/internal/connect/fake"
	"countersign/ui/internal/connect/shopifytest"
	"countersign/ui/internal/connect/stripetest"
)

const day = 25 * time.Hour

func TestARefundIsPaidOnceAndCountedOnce(t *testing.T) {
	onBoth(t, func(d *desk) {
		for _, fault := range []fake.Fault{fake.None, fake.LoseReply, fake.ErrorAfter} {
			id, action := d.owe()
			d.Fail(fault)
			d.pay()
			d.expect(action, "settled", 2500)
			d.pay()
			d.sync()
			d.expect(action, "settled", 2500)
			d.expectLeft(id, 1500)
			d.Advance(90 * day)
		}
	})
}

func TestARetryAfterTheKeyHasExpired(t *testing.T) {
	onBoth(t, func(d *desk) {
		for fault, moved := range map[fake.Fault]int64{fake.LoseReply: 2500, fake.ErrorAfter: 2500, fake.LoseRequest: 0, fake.ErrorBefore: 0} {
			id, action := d.owe()
			d.Fail(fault)
			d.AroundWrites(nil, func() { d.DownAfter(0) })
			d.pay()
			d.expect(action, string(store.PayoutUnknown), moved)
			d.AroundWrites(nil, nil)
			d.pay()
			d.Up()
			d.Advance(day)
			d.sync()
			d.pay()
			d.expect(action, "settled", 2500)
			d.expectLeft(id, 1500)
			d.Advance(90 * day)
		}
	})
}

func TestAPendingRefundIsNotCalledPaid(t *testing.T) {
	onBoth(t, func(d *desk) {
		id, action := d.owe()
		d.Fail(fake.Pend)
		for range 2 {
			d.pay()
			d.sync()
			if told := guard.Tell(d.expect(action, "pending", 2500).Action); strings.Contains(told, "We have refunded") {
				d.Errorf("the customer is told %q", told)
			}
			d.Advance(day)
		}
		payer := connect.Payer(d.Gate, d.Service)
		payer.Refresh = nil
		d.DownAfter(0)
		for range d.Gate.Pay(d.Context(), lead, payer) {
			d.expect(action, "pending", 2500)
		}
		d.Up()
		d.endRefund(id, true)
		d.pay()
		d.expect(action, "settled", 2500)
		d.expectLeft(id, 1500)
	})
}

func TestARefundThatFailsLaterIsOwedAgain(t *testing.T) {
	onBoth(t, func(d *desk) {
		// Within the hour, the first key would only be answered with the first refund.
		for _, later := range []time.Duration{time.Hour, 9 * day} {
			id, action := d.owe()
			d.pay()
			d.Advance(later)
			d.endRefund(id, false)
			d.sync()
			if told := guard.Tell(d.expect(action, string(store.PayoutFailed), 0).Action); strings.Contains(told, "We have refunded") {
				d.Errorf("the customer is told %q", told)
			}
			next := must(d.Gate.InstructionFor(action, connect.Payer(d.Gate, d.Service)))
			if plan, err := connect.Preview(d.Context(), d.Service, next); err != nil || plan.Requests[0].IdempotencyKey != next.Key+"-retry1" {
				d.Fatalf("the dry run gives %+v, %v", plan, err)
			}
			d.pay()
			d.sync()
			d.expect(action, "settled", 2500)
			d.expectLeft(id, 1500)

			d.Advance(later)
			d.endRefund(id, false)
			d.sync()
			d.pay()
			d.expect(action, "stopped", 0)

			must(d.Gate.Settle(lead, action, "bank transfer 17"))
			d.All = true
			d.sync()
			d.pay()
			d.expect(action, "settled", 0)
			d.expectLeft(id, 1500)
			d.Advance(90 * day)
		}
	})
}

func TestAPendingRefundThatFailsIsSentAgain(t *testing.T) {
	onBoth(t, func(d *desk) {
		id, action := d.owe()
		d.Fail(fake.Pend)
		d.pay()
		d.endRefund(id, false)
		d.pay()
		d.sync()
		d.expect(action, "settled", 2500)
		d.expectLeft(id, 1500)
	})
}

func TestARefundToACardThatHasGoneWaitsForAPerson(t *testing.T) {
	d, s := onStripe(t)
	id, action := d.owe()
	d.pay()
	s.SetRefund(s.Refunds(string(id))[0].ID, "failed:lost_or_stolen_card")
	d.sync()
	d.pay()
	if why := d.expect(action, "stopped", 0).PayoutResult; !strings.Contains(why, "lost_or_stolen_card") {
		t.Errorf("the reason is %q", why)
	}
}

func TestTheLiveOrderIsCheckedBeforePaying(t *testing.T) {
	onBoth(t, func(d *desk) {
		id, action := d.owe()
		d.staffRefund(id, 2500) // of the same size as ours, and not ours
		d.pay()
		d.expect(action, "stopped", 2500)
		d.Advance(90 * day)

		id, action = d.owe()
		d.dispute(id, 4000, "needs_response")
		d.pay()
		d.expect(action, "stopped", 0)
	})
}

func TestAStoppedPayoutThatHadGoneThroughIsSettled(t *testing.T) {
	onBoth(t, func(d *desk) {
		id, action := d.owe()
		d.Fail(fake.LoseReply)
		d.AroundWrites(nil, func() { d.DownAfter(0) })
		d.pay()
		d.Up()
		d.dispute(id, 1500, "needs_response")
		d.pay()
		d.expect(action, "settled", 2500)
	})
}

func TestWhatAProgramMayHavePaidIsNotPaidAgain(t *testing.T) {
	onBoth(t, func(d *desk) {
		id := d.sell()
		d.sync()
		action := d.approve(guard.Proposal{Kind: store.Refund, Invoice: id, Amount: "10.00"})
		program := func(context.Context, store.Action) (string, error) {
			d.staffRefund(id, 1000)
			return "", guard.ErrOutcomeUnknown
		}
		for range d.Gate.PayOut(d.Context(), lead, program, nil) {
			d.expect(action, string(store.PayoutUnknown), 1000)
		}
		d.pay()
		d.expect(action, "stopped", 1000)
	})
}

func TestAPreviewSendsNothing(t *testing.T) {
	onBoth(t, func(d *desk) {
		_, action := d.owe()
		in := d.expect(action, string(store.PayoutOwed), 0)
		plan := must(connect.Preview(d.Context(), d.Service, in))
		if len(plan.Requests) != 1 || plan.Requests[0].IdempotencyKey != in.Key || !strings.Contains(plan.Requests[0].Body, "25") {
			d.Errorf("the plan is %+v", plan)
		}
		d.expect(action, string(store.PayoutOwed), 0)
	})
}

func TestACreditStaysInTheOutbox(t *testing.T) {
	onBoth(t, func(d *desk) {
		id := d.sell()
		d.sync()
		credit := must(d.Gate.Admit(d.Context(), "bot", guard.Proposal{Kind: store.Credit, Customer: d.order(id).Customer, Amount: "30.00"}))
		must(d.Gate.Decide(lead, guard.Decision{Action: credit.ID, Choice: guard.Approve}))
		d.pay()
		if in := must(d.Gate.Instruction(credit.ID)); !in.Payout.Stopped || !strings.Contains(in.PayoutResult, "names no order") {
			d.Errorf("the credit is %+v: %s", in.Payout, in.PayoutResult)
		}
	})
}

func TestShopifyRefundsTheApprovedUnits(t *testing.T) {
	d, s := onShopify(t)
	id := d.sell()
	d.sync()
	line := d.order(id).Lines[0].ID
	for _, units := range []int{1, 2} {
		d.approve(guard.Proposal{Kind: store.Refund, Invoice: id, Lines: []store.LineID{line}, Units: map[store.LineID]int{line: units}})
		d.pay()
		order := s.Order(string(id))
		if r := order.Refunds[len(order.Refunds)-1]; r.Units[order.Lines[0].ID] != units || r.Transactions[0].Amount != int64(units)*1000 {
			t.Errorf("%d units were refunded as %+v", units, r)
		}
		d.sync()
	}
	if left := d.order(id).UnitsLeft[line]; left != 1 {
		t.Errorf("%d mugs are left, want 1", left)
	}
	d.expectLeft(id, 1000)
}

func TestAUnitThatStaffRefundedIsNotOfferedAgain(t *testing.T) {
	d, s := onShopify(t)
	id := d.sell()
	s.RefundByStaff(string(id), 3000, map[int]int{0: 3})
	d.sync()
	if order := d.order(id); order.UnitsLeft[order.Lines[0].ID] != 1 {
		t.Errorf("the units left are %v", order.UnitsLeft)
	}
}

func TestShopifyCancels(t *testing.T) {
	for name, trouble := range map[string]func(*shopifytest.Server){
		"at once":                    func(*shopifytest.Server) {},
		"slowly":                     func(s *shopifytest.Server) { s.Change(func() { s.CancelPolls = 30 }) },
		"with the reply lost":        func(s *shopifytest.Server) { s.Fail(fake.LoseReply) },
		"with the refund lost":       func(s *shopifytest.Server) { s.Fail(fake.None, fake.LoseRequest) },
		"with the refund's reply":    func(s *shopifytest.Server) { s.Fail(fake.None, fake.LoseReply) },
		"with the refund declined":   func(s *shopifytest.Server) { s.Fail(fake.None, fake.Decline) },
		"with an outage in between":  func(s *shopifytest.Server) { s.AroundWrites(nil, func() { s.DownAfter(0) }) },
		"with the refund left to go": func(s *shopifytest.Server) { s.Fail(fake.None, fake.ErrorBefore) },
	} {
		for unpaid, refunded := range map[bool]int64{false: 4000, true: 0} {
			t.Run(name, func(t *testing.T) {
				d, s := onShopify(t)
				id := d.sell()
				if unpaid {
					s.Edit(string(id), func(o *shopifytest.Order) { o.Payments = nil })
				}
				d.sync()
				action := d.approve(guard.Proposal{Kind: store.Cancellation, Invoice: id})
				trouble(s)
				d.pay()
				s.Change(func() { s.CancelPolls = 0 })
				s.AroundWrites(nil, nil)
				s.Up()
				s.Advance(day)
				d.sync()
				d.pay()
				d.sync()
				d.expect(action, "settled", refunded)
				d.expectLeft(id, 0)
				if s.Order(string(id)).Cancelled.IsZero() || !d.order(id).Cancelled {
					t.Error("the order isn't cancelled")
				}
			})
		}
	}
}

func TestShopifyChangesAnAddressUntilItShips(t *testing.T) {
	d, s := onShopify(t)
	moved, shipped := d.sell(), d.sell()
	d.sync()
	const to = "9 Elm St, Salem, OR 97301"
	first := d.approve(guard.Proposal{Kind: store.AddressChange, Invoice: moved, Address: to})
	late := d.approve(guard.Proposal{Kind: store.AddressChange, Invoice: shipped, Address: to})
	s.Edit(string(shipped), func(o *shopifytest.Order) { o.Fulfilment = "FULFILLED" })
	d.Fail(fake.LoseReply)
	d.pay()
	d.expect(first, "settled", 0)
	d.expect(late, "stopped", 0)
	if got := s.Order(string(moved)).Address; got["address1"] != "9 Elm St" || got["address2"] != "" || got["lastName"] != "Moss" {
		t.Errorf("the address is %v", got)
	}
	if got := s.Order(string(shipped)).Address; got["city"] != "Portland" {
		t.Errorf("the shipped order's address is %v", got)
	}
}

func TestStripeRefundsAnotherPlatformsOrder(t *testing.T) {
	d, s := onStripe(t)
	charge := s.Add(stripetest.Charge{Amount: 4000, PaymentIntent: "pi_1", Email: "billing@example.org"})
	d.refunded = func(store.InvoiceID) int64 { return s.Refunded(charge) }
	d.load("customer_id,invoice_id,date,item,quantity,unit_price,currency,payment_id\nc7,501," + time.Now().Format(time.DateOnly) + ",Mug,4,10.00,USD,pi_1\n")
	s.RefundByStaff(charge, 500)
	d.sync()
	if order := d.order("501"); order.Customer != "c7" || order.Lines[0].Title != "Mug" || d.customers() != 1 {
		t.Errorf("the order is now %+v", order)
	}
	d.expectLeft("501", 3500)
	action := d.approve(guard.Proposal{Kind: store.Refund, Invoice: "501", Amount: "25.00"})
	d.pay()
	d.sync()
	d.expect(action, "settled", 3000)
	d.expectLeft("501", 1000)
}

// Shopify's ids are as long as card numbers, and one in ten passes for one.
func TestAnIDThatLooksLikeACardNumber(t *testing.T) {
	d, s := onShopify(t)
	s.Add(shopifytest.Order{
		ID: "4222222222222", Email: "ada@example.org", Lines: []shopifytest.Line{{ID: "30569309025904", Title: "Mug", Quantity: 4, Price: 1000}},
	})
	s.RefundByStaff("#1001", 1000, map[int]int{0: 1})
	d.sync()
	action := d.approve(guard.Proposal{Kind: store.Refund, Invoice: "#1001"})
	d.pay()
	d.sync()
	d.expect(action, "settled", 4000)
	d.expectLeft("#1001", 0)
}
