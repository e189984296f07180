package drill

import (
	"cmp"
	"fmt"
	"slices"

	"countersign/guard"
	"countersign/store"
)

// recentInvoices is how many of a customer's purchases a case keeps, beyond those that it can't do without.
const recentInvoices = 6

// copied is an invoice's id in the case, and its lines' ids in the case's order.
type copied struct {
	id    Text
	lines []store.LineID
}

// part is the lines and units of some terms, by the case's numbers.
func (i copied) part(terms store.Terms) (part Part) {
	for n, id := range i.lines {
		if !slices.Contains(terms.Lines, id) {
			continue
		}
		if part.Lines = append(part.Lines, n+1); terms.Units[id] > 0 {
			if part.Units == nil {
				part.Units = map[int]int{}
			}
			part.Units[n+1] = terms.Units[id]
		}
	}
	return part
}

// copyAccount takes the customer's history as it stood when the hold was decided.
func (c *copier) copyAccount(gate *guard.Gate) error {
	account := c.hold.Account
	if account == nil {
		c.invoices[c.hold.Invoice] = copied{id: "1001"}
		c.scrub.add(string(c.hold.Invoice), "1001")
		return nil
	}
	if !account.Since.IsZero() {
		c.Customer.SinceDays = c.days(account.Since)
	}
	if account.CurrentPlan.ID != c.hold.Plan {
		c.Customer.Plan = account.CurrentPlan.ID
	}
	reader, err := gate.Lookup(account.ID)
	if err != nil {
		return err
	}
	requests, err := reader.Requests()
	if err != nil {
		return err
	}
	invoices, err := reader.Invoices()
	refunds := c.refunds(requests)
	for i, invoice := range invoices {
		id := Text(fmt.Sprint(1000 + len(invoices) - i))
		c.scrub.add(string(invoice.ID), string(id))
		c.scrub.add(string(invoice.Number), string(id))
		c.scrub.add(invoice.Text.Tracking, "[tracking]")
		c.scrub.addAddress(invoice.Text.Address)
		needed := invoice.ID == c.hold.Invoice || slices.ContainsFunc(refunds, func(r store.PastRefund) bool { return r.Invoice == invoice.ID })
		if invoice.Currency == c.hold.Currency && (needed || len(c.Invoices) < recentInvoices && !invoice.Date.After(c.hold.ProposedAt)) {
			c.copyInvoice(id, invoice)
		}
	}
	for _, refund := range refunds {
		if invoice, ok := c.invoices[refund.Invoice]; ok {
			part := invoice.part(store.Terms{Lines: refund.Lines})
			c.Refunds = append(c.Refunds, Refund{invoice.id, c.days(refund.At), part, c.amount(refund.Amount)})
		}
	}
	c.Disputes = make([]Text, c.facts.OpenDisputes)
	if c.facts.InvoiceDisputed {
		c.Disputes[0] = c.invoices[c.hold.Invoice].id
	}
	return err
}

// refunds lists what had gone back by then. The credits that needed no person become earlier requests, for their cap.
func (c *copier) refunds(requests guard.Requests) []store.PastRefund {
	refunds := requests.Earlier
	for _, a := range requests.Actions {
		c.scrub.add(string(a.ID), "an earlier request")
		switch {
		case a.ID == c.hold.ID || a.Status != store.Applied || c.hold.AppliedIn != 0 && a.AppliedIn > c.hold.AppliedIn:
		case a.Kind.OnInvoice() || a.Refunds() && a.Amount > 0:
			refunds = append(refunds, store.PastRefund{Invoice: a.Invoice, Lines: a.Lines, Amount: a.Amount, At: a.DecidedAt})
		case a.Kind == store.Credit && a.DecidedBy == "" && a.ProposedIn < c.hold.ProposedIn && c.days(a.ProposedAt) < 30:
			c.Earlier = append(c.Earlier, Request{Kind: a.Kind, Amount: c.amount(a.Amount)})
		}
	}
	return slices.DeleteFunc(refunds, func(r store.PastRefund) bool { return r.At.After(c.hold.DecidedAt) })
}

func (c *copier) amount(cents store.Cents) Text {
	if cents == 0 {
		return ""
	}
	return Text(c.Currency.Plain(cents))
}

func (c *copier) copyInvoice(id Text, from guard.Invoice) {
	invoice, extra := c.orderFacts(from), from.Total
	var items, fees, shipping []store.LineID
	for _, line := range from.Lines {
		each := line.Amount / store.Cents(line.Units())
		extra -= each * store.Cents(line.Units())
		text := c.Currency.Plain(each) + " " + cmp.Or(c.scrub.clean(line.Title), "an item")
		if line.Units() > 1 {
			text = fmt.Sprintf("%d × %s", line.Units(), text)
		}
		switch {
		case line.Kind == store.LineShipping && shipping == nil && line.Units() == 1 && each > 0:
			invoice.Shipping, shipping = c.amount(each), []store.LineID{line.ID}
		case line.Kind == store.LineFee:
			invoice.Fees, fees = append(invoice.Fees, text), append(fees, line.ID)
		default:
			invoice.Lines, invoice.SKUs, items = append(invoice.Lines, text), append(invoice.SKUs, line.SKU), append(items, line.ID)
		}
		if len(line.ID) > 3 {
			c.scrub.add(string(line.ID), "[line]")
		}
	}
	if cmp.Or(invoice.SKUs...) == "" {
		invoice.SKUs = nil
	}
	if invoice.ID, invoice.Extra = id, c.amount(extra); len(from.Lines) == 0 {
		invoice.Extra = Text(c.Currency.Plain(extra))
	}
	c.Invoices, c.invoices[from.ID] = append(c.Invoices, invoice), copied{id, slices.Concat(items, fees, shipping)}
}

// orderFacts is all but an order's charges, as it stood when the hold was raised. Its address and tracking stay behind.
func (c *copier) orderFacts(from guard.Invoice) Invoice {
	invoice := Invoice{
		Days: c.days(from.Date), PaidBy: c.scrub.clean(from.PaymentMethod), Risk: from.Risk,
		Unpaid: from.Payment == store.PaymentUnpaid, ChargedBack: c.amount(from.ChargedBack),
		Fulfilment: from.Fulfilment, Cancelled: from.Cancelled,
	}
	if from.Payment == store.PaymentPartial {
		invoice.Uncaptured = c.amount(from.Uncaptured)
	}
	for _, tag := range from.Text.Tags {
		invoice.Tags = append(invoice.Tags, c.scrub.clean(tag))
	}
	// An order can be cancelled or redirected only before it ships, whatever has become of it since.
	changed := from.ID == c.hold.Invoice && (c.hold.Is(store.Cancellation) || c.hold.Is(store.AddressChange))
	if changed || from.FulfilledAt.After(c.hold.ProposedAt) {
		invoice.Fulfilment, invoice.Cancelled = store.Unfulfilled, false
		return invoice
	}
	if from.Shipped() && !from.FulfilledAt.IsZero() {
		invoice.Shipped = new(min(c.days(from.FulfilledAt), invoice.Days))
	}
	if invoice.Shipped != nil && !from.DeliveredAt.IsZero() && !from.DeliveredAt.After(c.hold.ProposedAt) {
		invoice.Delivered = new(min(c.days(from.DeliveredAt), *invoice.Shipped))
	}
	return invoice
}
