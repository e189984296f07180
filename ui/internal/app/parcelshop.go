package app

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"countersign/fixtures"
	"countersign/store"
)

// parcelShop is the parcel demo shop, dated from now, with what has happened in it lately.
func parcelShop(now time.Time) (store.Shop, []fixtures.DemoStep, error) {
	demo, err := fixtures.ParcelShop()
	if err != nil {
		return store.Shop{}, nil, err
	}
	b := &shopBuilder{today: now}
	for _, p := range demo.Product {
		b.Products = append(b.Products, store.Product{
			ID: store.ProductID(p.SKU), SKU: p.SKU, Title: p.Title, Category: p.Category,
			Price: b.cents(p.Price), Currency: store.USD,
		})
	}
	for _, c := range demo.Customer {
		b.Customers = append(b.Customers, store.Persona{
			Customer: store.Customer{ID: store.CustomerID(c.ID), Since: b.daysAgo(c.SinceDays), Currency: store.USD, Rep: c.Rep},
			Details:  store.Profile{Name: c.Name, Email: c.Email, Country: c.Country, Story: c.Story, Prompts: c.Prompts},
		})
		for _, from := range c.Order {
			order := b.order(c, from, demo.Product)
			b.Invoices = append(b.Invoices, order)
			b.moneyBack(order, from)
		}
	}
	return b.Shop, demo.Step, b.err
}

func (b *shopBuilder) order(c fixtures.DemoShopper, from fixtures.DemoOrder, catalogue []fixtures.DemoProduct) store.Invoice {
	order := store.Invoice{
		ID: store.InvoiceID(from.ID), Customer: store.CustomerID(c.ID), Date: b.daysAgo(from.Days), Currency: store.USD,
		PaymentMethod: cmp.Or(from.PaysBy, c.PaysBy), Risk: cmp.Or(store.Risk(from.Risk), store.RiskLow),
		Fulfilment: store.Unfulfilled, Cancelled: from.Cancelled,
		Text: store.OrderText{Address: c.Address, Country: c.Country, Tags: from.Tags},
	}
	if from.Unpaid {
		order.Payment = store.PaymentUnpaid
	}
	if from.Shipped > 0 {
		order.Fulfilment, order.FulfilledAt = store.Fulfilled, b.daysAgo(from.Shipped)
		order.Text.Tracking = "ZX48" + from.ID + "207US"
	}
	if from.Delivered > 0 {
		order.DeliveredAt = b.daysAgo(from.Delivered)
	}
	for _, product := range catalogue {
		if from.Items[product.Title] == 0 {
			continue
		}
		line := b.item(product, from.Items[product.Title], c.Tax)
		line.Fulfilment = order.Fulfilment
		if slices.Contains(from.Unshipped, product.Title) {
			line.Fulfilment = store.Unfulfilled
		}
		b.charge(&order, line)
	}
	if len(order.Lines) != len(from.Items) {
		b.err = fmt.Errorf("the demo shop's order %s has an item that isn't in its catalogue", from.ID)
	}
	if from.Unshipped != nil {
		order.Fulfilment = store.PartlyFulfilled
	}
	if from.Shipping != "" {
		b.charge(&order, store.Line{Kind: store.LineShipping, Title: "Shipping", Amount: b.cents(from.Shipping)})
	}
	return order
}

func (b *shopBuilder) item(product fixtures.DemoProduct, units, taxPercent int) store.Line {
	line := store.Line{Kind: store.LineItem, Title: product.Title, SKU: product.SKU, Quantity: units}
	price := b.cents(product.Price) * store.Cents(units)
	if !product.Untaxed {
		line.Tax = price * store.Cents(taxPercent) / 100
	}
	line.Amount = price + line.Tax
	return line
}

// moneyBack adds what staff refunded, and what the bank took, outside the console.
func (b *shopBuilder) moneyBack(order store.Invoice, from fixtures.DemoOrder) {
	if from.ChargedBack > 0 {
		b.Disputes = append(b.Disputes, store.Listing{
			ID: "CB-" + from.ID, Customer: order.Customer, Invoice: order.ID, At: b.daysAgo(from.ChargedBack), Closed: true, Lost: true,
		})
	}
	if from.Refund.Days == 0 {
		return
	}
	refund := store.PastRefund{
		ID: "R-" + from.ID, Customer: order.Customer, Invoice: order.ID, Currency: store.USD, At: b.daysAgo(from.Refund.Days),
	}
	if from.Refund.Amount != "" {
		refund.Amount = b.cents(from.Refund.Amount)
	}
	for _, line := range order.Lines {
		if units := from.Refund.Items[line.Title]; units > 0 {
			refund.Lines, refund.Amount = append(refund.Lines, line.ID), refund.Amount+line.Price(0, units)
		}
	}
	b.PastRefunds = append(b.PastRefunds, refund)
}
