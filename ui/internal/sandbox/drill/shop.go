package drill

import (
	"cmp"
	"fmt"
	"time"

	"countersign/fixtures"
	"countersign/store"
)

func (s setting) daysAgo(days int) time.Time { return s.now.AddDate(0, 0, -days) }

// shop is what the case's store is filled with: one customer, and their orders.
func (s setting) shop() store.Shop {
	who, since := s.Customer, s.Customer.SinceDays
	var shop store.Shop
	for _, invoice := range s.Invoices {
		since = max(since, invoice.Days)
		shop.Invoices = append(shop.Invoices, s.order(invoice))
		if invoice.ChargedBack != "" {
			shop.Disputes = append(shop.Disputes, store.Listing{
				ID: "CB-" + string(invoice.ID), Customer: customer, Invoice: store.InvoiceID(invoice.ID), At: s.daysAgo(invoice.Days),
				Amount: s.currency().Plain(s.prices.of(invoice.ChargedBack)), Closed: true, Lost: true,
			})
		}
	}
	for i, refund := range s.Refunds {
		invoice, _ := s.invoice(refund.Invoice)
		shop.PastRefunds = append(shop.PastRefunds, store.PastRefund{
			ID: fmt.Sprint("R-", i+1), Customer: customer, Invoice: store.InvoiceID(refund.Invoice), At: s.daysAgo(refund.Days),
			Lines: refund.lineIDs(refund.Invoice), Currency: s.currency(),
			Amount: cmp.Or(s.prices.of(refund.Amount), s.prices.sum(invoice, refund.Part)),
		})
	}
	shop.Customers = []store.Persona{{
		Customer: store.Customer{ID: customer, Since: s.daysAgo(since), Currency: s.currency(), Plan: who.Plan},
		Details:  store.Profile{Name: who.Name, Country: who.Country},
	}}
	return shop
}

func (s setting) order(from Invoice) store.Invoice {
	order := store.Invoice{
		ID: store.InvoiceID(from.ID), Customer: customer, Date: s.daysAgo(from.Days), Currency: s.currency(),
		Lines: s.prices.lines(from), Total: s.prices.sum(from, Part{}),
		PaymentMethod: from.PaidBy, Uncaptured: s.prices.of(from.Uncaptured),
		Fulfilment: from.Fulfilment, Cancelled: from.Cancelled, Risk: from.Risk,
		Text: store.OrderText{Address: from.Address, Tracking: from.Tracking, Tags: from.Tags},
	}
	if from.Unpaid {
		order.Payment = store.PaymentUnpaid
	} else if order.Uncaptured > 0 {
		order.Payment = store.PaymentPartial
	}
	if shipped := cmp.Or(from.Shipped, from.Delivered); shipped != nil {
		order.Fulfilment, order.FulfilledAt = cmp.Or(from.Fulfilment, store.Fulfilled), s.daysAgo(*shipped)
	}
	if from.Delivered != nil {
		order.DeliveredAt = s.daysAgo(*from.Delivered)
	}
	for i, line := range order.Lines {
		// The music shop's items are downloads, which a card neither counts nor waits for.
		if s.Shop != fixtures.Parcels && order.Fulfilment == "" && line.Kind == store.LineItem && line.Units() == 1 {
			order.Lines[i].Track = store.TrackID(line.ID)
		}
	}
	return order
}
