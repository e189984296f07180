package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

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
			return read("no invoices", "You have no invoices yet."), err
		}
		shown := all[:min(len(all), cmp.Or(args.Limit, usualInvoices), mostInvoices)]
		heading := fmt.Sprintf("You have %s:", word.Count(len(all), "invoice"))
		if len(shown) < len(all) {
			heading = fmt.Sprintf("The latest %d of your %d invoices:", len(shown), len(all))
		}
		return read(word.Count(len(shown), "invoice"), word.Invoices(heading, shown)), nil
	},
}

var invoiceTool = Tool{
	Name: GetInvoice, About: "Show one invoice with its lines.", Params: []Param{invoiceParam},
	run: func(_ context.Context, b *Box, args Args) (Result, error) {
		invoice, err := b.invoice(args.Invoice)
		if err != nil {
			return Result{}, err
		}
		summary := fmt.Sprintf("%s in %s", invoice.Currency.Format(invoice.Total), word.Count(len(invoice.Lines), "line"))
		result := read(summary, word.Detail(invoice, false))
		result.ForModel = word.Detail(invoice, true)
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
		return read(cmp.Or(sums.String(), "nothing"), word.Spend(spent, args.Year)), err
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
		return read(word.Count(n, "request"), word.Requests(requests, account)), err
	},
}
