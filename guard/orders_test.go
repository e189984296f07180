package guard_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

// parcels is a desk that settles externally, whose tests export one order of Ada's: four mugs at $15 and a $40 lamp.
type parcels struct {
	*desk
	order store.Invoice
}

func newParcels(t *testing.T) *parcels {
	p := &parcels{desk: external(t), order: store.Invoice{
		ID: "#1001", Customer: ada, Date: opening.Add(-day), Total: 10000, Currency: store.USD, Fulfilment: store.Unfulfilled,
		Lines: []store.Line{
			{Kind: store.LineItem, Title: "Mug", SKU: "MUG", Quantity: 4, Amount: 6000},
			{Kind: store.LineItem, Title: "Lamp", SKU: "LAMP", Quantity: 1, Amount: 4000},
		},
	}}
	p.export(0)
	return p
}

// file is the order's export as it would be made now, with a running total.
func (p *parcels) file(refunded store.Cents) store.Shop {
	p.pass(time.Hour)
	order := p.order
	order.Lines = slices.Clone(order.Lines)
	shop := store.Shop{Invoices: []store.Invoice{order}, Totals: true, AsOf: p.Now(), Dated: true}
	if refunded > 0 {
		shop.PastRefunds = []store.PastRefund{
			{ID: "total", Customer: order.Customer, Invoice: order.ID, Amount: refunded, Currency: order.Currency, Running: true},
		}
	}
	return shop
}

func (p *parcels) load(shop store.Shop) guard.Imported {
	p.t.Helper()
	p.pass(time.Minute)
	got := must(p.Import(context.Background(), lead, shop, guard.Importing{}))
	equal(p.t, "what was skipped", fmt.Sprint(got.Skipped), "[]")
	p.pass(time.Minute)
	return got
}

func (p *parcels) export(refunded store.Cents) guard.Imported { return p.load(p.file(refunded)) }

// copied is an old file as a fresh copy of it looks.
func (p *parcels) copied(shop store.Shop) store.Shop {
	shop.AsOf, shop.Dated = p.Now(), false
	return shop
}

func (p *parcels) list(rows ...store.Listing) {
	for i := range rows {
		rows[i].Invoice, rows[i].At = "1001", p.Now().Truncate(day)
	}
	p.load(store.Shop{Refunds: rows, AsOf: p.Now()})
}

// left checks both of the order's figures, before holds.
func (p *parcels) left(lower, higher store.Cents) {
	p.t.Helper()
	order := must(p.Order("1001"))
	equal(p.t, "what is left", [2]store.Cents{order.Unpaid(), order.UnpaidAtMost}, [2]store.Cents{lower, higher})
	equal(p.t, "there being doubt", order.Doubt != "", lower != higher)
}

func (p *parcels) owe(amount string) store.Action {
	return p.approve(p.hold(refundOf(p.order.Customer, "1001", amount)))
}

func (p *parcels) pay(amount, ref string) store.Action {
	p.t.Helper()
	a := p.owe(amount)
	equal(p.t, "being paid", p.payOut(ref, nil)[0].Settled(), true)
	return a
}

func mugs(kind store.Kind, n int) guard.Proposal {
	return guard.Proposal{Kind: kind, Customer: ada, Invoice: "1001", Units: map[store.LineID]int{"1": n}}
}

func TestWhatIsLeftAfterOrdinarySequences(t *testing.T) {
	for name, steps := range map[string]func(*parcels){
		"ours was never sent, so it isn't in the staff's total": func(p *parcels) {
			p.owe("40")
			p.export(6000)
			p.left(0, 0)
		},
		"two of ours come back one at a time": func(p *parcels) {
			small, large := p.owe("30"), p.owe("40")
			must(p.Settle(lead, large.ID, "re_40"))
			p.export(4000)
			must(p.Settle(lead, small.ID, "re_30"))
			p.export(7000)
			p.left(3000, 3000)
		},
		"a listed refund of the same size has another reference": func(p *parcels) {
			p.pay("40", "re_a")
			p.list(store.Listing{ID: "re_b", Amount: "40"})
			p.left(2000, 2000)
			p.list(store.Listing{ID: "re_a", Amount: "40"})
			p.export(8000)
			p.left(2000, 2000)
		},
		"two lists without ids on one day, then both again": func(p *parcels) {
			p.list(store.Listing{Amount: "70"})
			p.list(store.Listing{Amount: "10"})
			p.list(store.Listing{Amount: "10"}, store.Listing{Amount: "70"})
			p.left(2000, 2000)
		},
		"a list dates ours, and another of that day, before the morning's export": func(p *parcels) {
			p.export(1000)
			p.pay("5", "re_a")
			p.list(store.Listing{ID: "re_a", Amount: "5"})
			p.left(8500, 8500)
			p.list(store.Listing{ID: "re_b", Amount: "3"})
			p.left(8200, 8500)
			p.export(1800)
			p.left(8200, 8200)
		},
		"a row for each line of one refund": func(p *parcels) {
			for range 2 {
				p.list(store.Listing{ID: "r", Amount: "15"}, store.Listing{ID: "r", Amount: "40"})
			}
			p.left(4500, 4500)
		},
		"a total that may or may not have ours, until a later one says the same": func(p *parcels) {
			p.pay("40", "re_a")
			file := p.file(6000)
			p.load(file)
			p.left(0, 4000)
			p.load(file)
			p.load(p.copied(file))
			p.left(0, 4000)
			p.export(6000)
			p.left(4000, 4000)
		},
		"a file with a newer order than our refund has that refund": func(p *parcels) {
			p.pay("40", "re_a")
			file := p.file(6000)
			file.Invoices = append(file.Invoices, bill("#1002", bob, -2*time.Hour, 100))
			p.load(file)
			p.left(4000, 4000)
		},
		"or until a later one has ours on top": func(p *parcels) {
			p.pay("30", "re_a")
			p.export(6000)
			p.export(9000)
			p.left(1000, 1000)
		},
		"ours was paid another way, and never shows": func(p *parcels) {
			p.pay("40", "bank transfer")
			p.export(0)
			p.export(5000)
			p.export(5000)
			p.left(1000, 5000)
		},
		"files come out of order with their true times": func(p *parcels) {
			first, second := p.file(1000), p.file(3000)
			p.load(second)
			p.load(first)
			p.left(7000, 7000)
		},
		"an older export after a refund": func(p *parcels) {
			old := p.file(0)
			p.export(8000)
			p.load(p.copied(old))
			p.left(2000, 10000)
			p.export(8000)
			p.left(2000, 2000)
		},
		"a wrong figure is corrected": func(p *parcels) {
			p.export(8000)
			equal(p.t, "the correction being news", p.export(800).Changed > 0, true)
			p.left(2000, 9200)
			p.export(800)
			p.left(9200, 9200)
		},
		"voided, then an older export": func(p *parcels) {
			old := p.file(0)
			p.order.Payment = store.PaymentVoided
			p.export(0)
			p.left(0, 0)
			p.load(p.copied(old))
			p.left(0, 10000)
		},
		"edited down, then an older export": func(p *parcels) {
			old := p.file(0)
			p.order.Total, p.order.Lines = 6000, p.order.Lines[:1]
			p.export(0)
			p.load(p.copied(old))
			p.left(6000, 10000)
		},
		"paid, then pending in an older export, then partly paid": func(p *parcels) {
			p.order.Payment = store.PaymentUnpaid
			p.export(0)
			p.left(10000, 10000)
			p.order.Payment, p.order.Total, p.order.Uncaptured = store.PaymentPartial, 13000, 13000
			p.export(0)
			p.left(10000, 10000)
		},
		"another customer's unpaid order has its name": func(p *parcels) {
			p.order.Customer, p.order.Date, p.order.Payment = bob, opening.Add(-9*day), store.PaymentUnpaid
			p.export(0)
			p.left(10000, 10000)
			equal(p.t, "Bob's", must(must(p.Lookup(bob)).Invoice("1001")).Captured, 0)
			p.order.Payment = store.PaymentPaid
			p.export(0)
			equal(p.t, "Bob's, once it is paid", p.hold(refund(bob, "1001")).Amount, 10000)
			equal(p.t, "Ada's", p.hold(refund(ada, "1001")).Amount, 10000)
		},
		"paid with a balance outstanding": func(p *parcels) {
			p.order.Uncaptured = 3000
			p.export(0)
			p.left(7000, 10000)
			must(p.Confirm(lead, "1001", "100"))
			p.export(0)
			p.left(10000, 10000)
		},
		"a chargeback is lost": func(p *parcels) {
			p.load(store.Shop{Disputes: []store.Listing{{ID: "dp", Invoice: "1001", Lost: true, Amount: "60"}}})
			p.load(store.Shop{Disputes: []store.Listing{{ID: "dp", Invoice: "1001"}}})
			p.left(4000, 4000)
		},
		"a listed refund fails": func(p *parcels) {
			p.list(store.Listing{ID: "r", Amount: "50"})
			p.export(5000)
			p.list(store.Listing{ID: "r", Amount: "50", Failed: true})
			p.left(10000, 10000)
			p.export(0)
			p.left(10000, 10000)
		},
		"it fails, and staff refund it again before the list comes": func(p *parcels) {
			p.export(5000)
			failed := store.Shop{Refunds: []store.Listing{{ID: "r", Invoice: "1001", Amount: "50", At: opening, Failed: true}}, AsOf: p.Now()}
			p.export(5000)
			p.load(failed)
			p.left(5000, 5000)
		},
		"an outside refund fails, and only the totals tell": func(p *parcels) {
			p.export(2663)
			p.pay("30.86", "re_a")
			p.export(3086)
			p.left(3828, 6914)
			p.export(3086)
			p.left(6914, 6914)
		},
		"a restore loses a payment, twice": func(p *parcels) {
			backup := p.backup()
			p.pay("60", "re_a")
			must(p.restore(backup, true))
			must(p.restore(backup, true))
			p.left(4000, 4000)
		},
		"a restore loses a payout that hung": func(p *parcels) {
			backup := p.backup()
			p.owe("60")
			p.payOut("", guard.ErrOutcomeUnknown)
			must(p.restore(backup, true))
			p.left(4000, 10000)
			p.export(0)
			p.left(10000, 10000)
		},
		"a restore loses a payment that then fails": func(p *parcels) {
			backup := p.backup()
			p.pay("60", "re_a")
			must(p.restore(backup, true))
			p.list(store.Listing{ID: "re_a", Amount: "60", Failed: true})
			p.left(4000, 10000)
			must(p.Confirm(lead, "1001", "100"))
			p.left(10000, 10000)
		},
		"the order changes hands, refunded": func(p *parcels) {
			p.pay("30", "re_a")
			p.order.Customer = bob
			p.export(10000)
			p.export(10000)
			p.left(0, 0)
			refused(p.t, errOf(must(p.Lookup(ada)).Invoice("1001")), "not found")
			equal(p.t, "the requests that came with it", len(must(must(p.Lookup(bob)).Requests()).Actions), 0)
		},
	} {
		t.Run(name, func(t *testing.T) { steps(newParcels(t)) })
	}
}

func TestOnlyALeadPaysBeyondTheLowerFigureOrEndsTheDoubt(t *testing.T) {
	p := newParcels(t)
	p.pay("40", "re_a")
	waiting := p.hold(refundOf(ada, "1001", "25"))
	p.export(5000)
	p.is(p.card(waiting).Action, store.Held, "refund", "order:doubt", "data_changed")
	says(t, fmt.Sprint(p.card(waiting).Findings), "$10.00 or $50.00 is left")
	refused(t, errOf(p.decide(reviewer, guard.Approve, waiting)), "only $10.00 is certainly left")
	p.admit(guard.Proposal{Key: "k", Kind: store.Refund, Customer: ada, Invoice: "1001", Amount: "26"}, store.Blocked, "over_balance", "refund", "order:doubt")

	refused(t, errOf(p.Confirm(reviewer, "1001", "50")), "ask a lead")
	refused(t, errOf(p.Confirm(lead, "1001", "30")), "$10.00 or $50.00")
	equal(t, "what is left", must(p.Confirm(lead, "1001", "50")).Left, 2500)
	p.is(p.card(waiting).Action, store.Held, "refund", "data_changed")
	equal(t, "a reviewer's approval", must(p.decide(reviewer, guard.Approve, waiting)).Status, store.Applied)
	p.payOut("re_b", nil)
	p.export(7500)
	p.left(2500, 2500)
}

func TestACardInStepWithTheFilesCarriesNoWarning(t *testing.T) {
	p := newParcels(t)
	p.pay("30", "re_a")
	a := p.hold(refundOf(ada, "1001", "20"))
	p.order.Fulfilment, p.order.Text.Tracking = store.Fulfilled, "1Z"
	equal(t, "flagged holds", len(p.export(3000).Flagged), 0)
	equal(t, "its version", p.card(a).Version, a.Version)
}

func TestMoneyPaidBeforeItsOrderArrivesCountsAgainstIt(t *testing.T) {
	p := newParcels(t)
	refused(t, errOf(p.propose(refund("their-own-id", "1002"))), "add the amount")
	refused(t, errOf(p.propose(refund(ada, "1002"))), "add the amount")
	p.approve(p.hold(refundOf("their-own-id", "1002", "60")))
	p.approve(p.admit(refundOf(ada, "#1002", "40"), store.Held, "refund", "invoice_unchecked"))
	p.approve(p.hold(refundOf("their-own-id", "1003", "50")))
	p.admit(refundOf(bob, "1001", "5"), store.Blocked, "refund", "not_their_invoice")
	p.is(p.ask("", refundOf(ada, "1004", "5")).Action, store.Blocked, "refund", "not_their_invoice")

	yen := bill("#1003", bob, day, 9000)
	yen.Currency = "JPY"
	p.load(store.Shop{Invoices: []store.Invoice{bill("#1002", ada, day, 10000), yen}})
	equal(t, "what is left", must(p.Order("1002")).LeftAtMost, 0)
	equal(t, "what is left in yen", [2]store.Cents{must(p.Order("1003")).Left, must(p.Order("1003")).LeftAtMost}, [2]store.Cents{0, 9000})
	says(t, must(p.Order("1003")).Doubt, "$50.00 was paid on it in another currency")
}

func TestThePlatformsIDTellsOrdersApartAndSurvivesANewNumber(t *testing.T) {
	p := newParcels(t)
	p.order.PlatformID = "501"
	p.export(0)
	p.pay("100", "re_a")
	p.order.ID = "#A-1001"
	p.export(10000)
	equal(t, "the renamed order", must(must(p.Lookup(ada)).Invoice("A-1001")).Left, 0)
	p.order.ID, p.order.PlatformID, p.order.Customer = "#1001", "502", bob
	p.export(0)
	equal(t, "its namesake", must(p.Order("502")).Name(), "#1001")
	equal(t, "a refund of that", p.hold(refund(bob, "1001")).Amount, 10000)
	equal(t, "Ada's orders", p.account(ada).Invoices, 5)
}

func TestAnOrderThatCannotBeReadIsFlaggedUntilItCan(t *testing.T) {
	p := newParcels(t)
	a := p.hold(refundOf(ada, "1001", "20"))
	p.load(store.Shop{Unreadable: []store.InvoiceID{"1001"}})
	p.is(p.card(a).Action, store.Held, "refund", "order:unverified")
	p.export(0)
	p.is(p.card(a).Action, store.Held, "refund")
}

func TestALineKeepsItsIdentityAndAHoldFollowsIt(t *testing.T) {
	p := newParcels(t)
	p.approve(p.hold(mugs(store.Refund, 4)))
	lamp := p.hold(refund(ada, "1001", "2"))
	p.order.Lines = []store.Line{
		{Kind: store.LineItem, Title: "Desk lamp", SKU: "LAMP", Quantity: 1, Amount: 2000},
		{Kind: store.LineItem, Title: "Stoneware mug", Quantity: 4, Amount: 6000},
		{Kind: store.LineItem, Title: "Bulb", Quantity: 1, Amount: 2000},
	}
	p.export(0)
	equal(t, "what the hold pays", p.approve(lamp).Amount, 2000)
	equal(t, "the free units", fmt.Sprint(must(p.Order("1001")).UnitsLeft), "map[1:0 2:0 3:1]")

	bulb := p.hold(refund(ada, "1001", "3"))
	p.order.Lines = p.order.Lines[:2]
	p.export(0)
	refused(t, errOf(p.decide(lead, guard.Approve, bulb)), "order:price")
	p.order.Lines = append(p.order.Lines, store.Line{Kind: store.LineItem, Title: "Shade", Quantity: 2, Amount: 900})
	p.export(0)
	equal(t, "a new line's id", must(p.Order("1001")).Lines[2].ID, "4")
}

func TestAWrongCurrencyIsCorrectedAndAClosedDisputeReopened(t *testing.T) {
	d := newDesk(t)
	for _, currency := range []store.Currency{"USD", "EUR"} {
		order := bill("77", "7", day, 1000)
		order.Currency = currency
		must(d.Import(t.Context(), lead, store.Shop{
			FromOrders: true, Customers: []store.Persona{persona("7", "New", currency)}, Invoices: []store.Invoice{order},
			Disputes: []store.Listing{{ID: "dp", Invoice: "77", Closed: currency == "USD"}},
		}, guard.Importing{}))
	}
	equal(t, "the customer's currency", d.account("7").Currency, "EUR")
	equal(t, "what is left", must(d.Order("77")).Left, 1000)
	equal(t, "open disputes", len(d.account("7").Disputes), 1)
}

func TestAnOrdersTextIsOffTheTrailAndErasable(t *testing.T) {
	p := newParcels(t)
	p.amend("[[rule]]\nid = \"final\"\nsays = \"Final.\"\nwhen = '\"final-sale\" in order_tags'\nthen = \"hold\"\ncard = \"{order_tags}\"")
	p.order.Text = store.OrderText{Address: "9 Quince Row", Tracking: "TRACK-42", Tags: []string{"final-sale", "for Grandma"}}
	p.export(0)
	p.admit(mugs(store.Refund, 1), store.Held, "refund", "final")
	p.approve(p.hold(guard.Proposal{Kind: store.AddressChange, Customer: ada, Invoice: "1001", Address: "4 Medlar Way"}))
	equal(t, "the address", must(p.Order("1001")).Text.Address, "4 Medlar Way")
	must(p.Erase(t.Context(), lead, ada))
	p.export(0)
	for _, text := range []string{"Quince", "Medlar", "TRACK-42", "Grandma"} {
		equal(t, "the store having "+text, p.bytesHave(text), false)
	}
	p.admit(refund(ada, "1001", "2"), store.Held, "refund", "final") // its tags are no longer known
}

func TestARefundCountsThoughItsIDsPassForCardNumbers(t *testing.T) {
	for name, id := range map[string]string{"a serial number": "4222222222222", "as long as a card": cardNumber} {
		t.Run(name, func(t *testing.T) {
			p := newParcels(t)
			p.order.PlatformID = id
			shop := p.file(0)
			shop.Totals, shop.Refunds = false, []store.Listing{{ID: id, Invoice: store.InvoiceID(id), Amount: "30.00"}}
			p.load(shop)
			p.left(7000, 7000)
			p.holdsNoCard()
		})
	}
}

func TestASerialNumberIsKeptAsAPayoutsReference(t *testing.T) {
	p := newParcels(t)
	p.pay("30", "4222222222222")
	p.list(store.Listing{ID: "4222222222222", Amount: "30.00"})
	p.left(7000, 7000)
}

func TestARefundThatCannotBeReadFlagsItsOrder(t *testing.T) {
	p := newParcels(t)
	a := p.hold(refundOf(ada, "1001", "20"))
	shop := p.file(3000)
	shop.PastRefunds[0].ID = cardNumber
	equal(t, "rows skipped", len(must(p.Import(t.Context(), lead, shop, guard.Importing{})).Skipped), 1)
	p.is(p.card(a).Action, store.Held, "refund", "order:unverified")
}
