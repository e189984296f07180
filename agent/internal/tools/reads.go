package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

const (
	usualInvoices = 10
	mostInvoices  = 50
)

var invoiceParam = Param{Name: "invoice_id", Type: Text, About: "the invoice's number", Required: true}

var invoicesTool = Tool{
	Name: GetInvoices, About: "List the customer's invoices, newest first.",
	Params: []Param{{Name: "limit", Type: Integer, About: "how many"}},
	run: func(_ context.Context, b *Box, args Args) (Result, error) {
		all, err := b.turn.Invoices()
		if err != nil || len(all) == 0 {
			return found("no invoices", "You have no "+b.shop.Noun+"s yet."), err
		}
		shown := all[:min(len(all), cmp.Or(args.Limit, usualInvoices), mostInvoices)]
		heading := fmt.Sprintf("You have %s:", word.Count(len(all), b.shop.Noun))
		if len(shown) < len(all) {
			heading = fmt.Sprintf("The latest %d of your %d %ss:", len(shown), len(all), b.shop.Noun)
		}
		result := found(word.Count(len(shown), b.shop.Noun), b.shop.Orders(heading, shown))
		result.Orders, result.Found = all, len(shown)
		return result, nil
	},
}

var statusTool = Tool{
	Name: GetStatus, About: "Say whether an order has shipped, with its tracking number.",
	Params: []Param{{Name: invoiceParam.Name, Type: Text, About: "leave out for the orders that are on their way"}},
	run: func(_ context.Context, b *Box, args Args) (Result, error) {
		orders, err := b.turn.Invoices()
		if orders = underWay(orders, b.turn.Now); args.Invoice != "" {
			var order guard.Invoice
			order, err = b.invoice(args.Invoice)
			orders = []guard.Invoice{order}
		}
		if err != nil || len(orders) == 0 {
			return found("no orders", "You have no "+b.shop.Noun+"s yet."), err
		}
		var states, texts []string
		for _, order := range orders {
			states, texts = append(states, cmp.Or(string(order.Fulfilment), "unknown")), append(texts, b.shop.Delivery(order))
		}
		result := found(strings.Join(states, ", "), strings.Join(texts, "\n"))
		result.Orders = orders
		return result, nil
	},
}

// underWay picks the few orders that a customer may be waiting for, or else the latest.
func underWay(orders []guard.Invoice, now time.Time) (open []guard.Invoice) {
	const most, stale = 3, 45 * 24 * time.Hour // many exports never record a delivery
	for _, order := range orders {
		waiting := order.Fulfilment == store.Unfulfilled || order.Fulfilment == store.PartlyFulfilled
		travelling := order.Shipped() && order.DeliveredAt.IsZero() && now.Sub(order.Date) < stale
		if (waiting || travelling) && !order.Cancelled && len(open) < most {
			open = append(open, order)
		}
	}
	if open == nil {
		return orders[:min(len(orders), 1)]
	}
	return open
}

var invoiceTool = Tool{
	Name: GetInvoice, About: "Show one invoice with its lines.", Params: []Param{invoiceParam},
	run: func(_ context.Context, b *Box, args Args) (Result, error) {
		invoice, err := b.invoice(args.Invoice)
		if err != nil {
			return Result{}, err
		}
		summary := fmt.Sprintf("%s in %s", invoice.Currency.Format(invoice.Total), word.Count(len(invoice.Lines), "line"))
		result := found(summary, b.shop.Detail(invoice, false))
		result.ForModel, result.Orders = b.shop.Detail(invoice, true), []guard.Invoice{invoice}
		return result, nil
	},
}

// invoice finds an invoice with or without the # that people put before its number.
func (b *Box) invoice(id store.InvoiceID) (guard.Invoice, error) {
	invoice, err := b.turn.Invoice(id)
	if bare, ok := strings.CutPrefix(string(id), "#"); ok && errors.Is(err, guard.ErrNotFound) {
		return b.turn.Invoice(store.InvoiceID(bare))
	}
	return invoice, err
}

var spendTool = Tool{
	Name: GetSpend, About: "Total what the customer has spent, in one year or in all.",
	Params: []Param{{Name: "year", Type: Integer, About: "four digits"}},
	run: func(_ context.Context, b *Box, args Args) (Result, error) {
		if args.Year != 0 && (args.Year < 1900 || args.Year > 2999) {
			return Result{}, invalid("year must have four digits")
		}
		spent, err := b.turn.Spend(args.Year)
		var sums store.Sums
		for _, sum := range spent {
			sums.Add(sum.Amount, sum.Currency)
		}
		return found(cmp.Or(sums.String(), "nothing"), b.shop.Spend(spent, args.Year)), err
	},
}

var requestsTool = Tool{
	Name: GetRequests, About: "Show the status of the customer's refunds, credits and handoffs.",
	run: func(_ context.Context, b *Box, _ Args) (Result, error) {
		requests, err := b.turn.Requests()
		if err != nil {
			return Result{}, err
		}
		account, err := b.turn.Account()
		n := len(requests.Actions) + len(requests.Handoffs) + len(requests.Earlier)
		result := found(word.Count(n, "request"), b.shop.Requests(requests, account))
		result.Requests, result.Found = requests, n
		return result, err
	},
}
