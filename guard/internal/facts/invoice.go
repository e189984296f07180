package facts

import (
	"cmp"
	"slices"

	"countersign/guard/internal/orders"
	"countersign/guard/internal/trail"
	"countersign/store"
)

func (c Case) invoiceFacts(f *store.Facts, t store.Terms, at Moment) {
	b := c.Balance
	f.InvoiceKnown = c.invoiceKnown
	f.InvoiceDisputed = b.Disputed || slices.ContainsFunc(c.Account.Disputes, func(d store.Dispute) bool { return d.Invoice == t.Invoice })
	f.LinesTaken = c.linesTaken(t, Lineage(c.tx, at.Reopens))
	if !c.invoiceKnown {
		// A known customer gets one answer for a missing invoice and for someone else's, down to the facts.
		f.InvoiceForeign = c.foreign && !c.Known
		return
	}
	left, most := b.Left(), b.LeftAtMost()
	if fees := c.eligible(t); t.Kind == store.FeeWaiver && len(fees) == 0 {
		f.NoFee = true
	} else if t.Kind == store.FeeWaiver {
		left, most = min(left, b.Worth(t)), min(most, b.Worth(t))
	}
	f.Left, f.InvoiceAgeDays = &left, days(b.Date, at.Proposed)
	if most > left {
		f.LeftAtMost, f.Doubt = &most, b.Doubt
	}
	if len(t.Lines) > 0 && !b.Unpriced && !t.Is(store.Cancellation) {
		f.LinesWorth = new(b.Worth(t))
	}
	for _, line := range c.taken(t) {
		if line.Kind != store.LineShipping {
			f.Units += t.UnitsOf(line)
		}
	}
	_, cancelling := b.Last(store.Cancellation, false)
	f.Fulfilment, f.Cancelled, f.Risk, f.Unverified = b.Fulfilment, b.Cancelled || cancelling, b.Risk, b.Unverified
	if b.Shipped() && !b.FulfilledAt.IsZero() {
		f.DaysSinceFulfilled = days(b.FulfilledAt, at.Proposed)
	}
}

// taken is the lines that terms name, or with none the whole order, since a bare amount may be for any of them.
func (c Case) taken(t store.Terms) []store.Line {
	if len(t.Lines) == 0 {
		return c.Balance.Lines
	}
	return c.Balance.Named(t)
}

// linesTaken says whether terms want a unit that is held, refunded or replaced. Money with no lines can't be told apart
// from any unit, so money and replacements together also stay within what was collected.
func (c Case) linesTaken(t store.Terms, lineage []store.Action) bool {
	b := c.Balance
	var except []store.ActionID
	for _, a := range lineage { // the unpaid rest of a request may share its lines
		except = append(except, a.ID)
	}
	taken := b.Taken(except...)
	if !c.invoiceKnown {
		return slices.ContainsFunc(t.Lines, func(id store.LineID) bool { return taken[id] > 0 && t.Units[id] == 0 })
	}
	if slices.ContainsFunc(b.Named(t), func(l store.Line) bool { return taken[l.ID]+t.UnitsOf(l) > l.Units() }) {
		return true
	}
	room := b.LeftAtMost() - b.Replaced()
	if !t.Is(store.Replacement) {
		return t.Amount > max(room, 0) && t.Amount <= b.LeftAtMost()
	}
	for _, line := range b.Named(t) {
		room -= line.Price(0, t.UnitsOf(line))
	}
	return room < 0 && b.Refunded+b.Held > 0 || b.Captured > 0 && b.LeftAtMost() == 0
}

// Lineage is an action and those that it was reopened from: the slices of one request.
func Lineage(tx *store.Tx, id store.ActionID) (slices []store.Action) {
	for seen := map[store.ActionID]bool{}; id != "" && !seen[id]; {
		a, _ := store.Actions.Get(tx, id)
		seen[id], slices, id = true, append(slices, a), a.Reopens
	}
	return slices
}

// OrderEvidence is what rules can read of the order's own text, or nil if there is no order or that text is erased.
func (c Case) OrderEvidence(t store.Terms) *store.OrderEvidence {
	if _, erased := store.Erasures.Get(c.tx, c.Customer.ID); erased || !c.invoiceKnown {
		return nil
	}
	text := Text(c.tx, c.Balance)
	e := &store.OrderEvidence{Tags: text.Tags, Country: text.Country, PaymentMethod: c.Balance.PaymentMethod}
	if e.Country == "" {
		profile, _ := trail.Unseal[store.Profile](c.tx, c.Customer.ID, c.Customer.Profile)
		e.Country = profile.Country
	}
	for _, line := range c.taken(t) {
		if e.Items = append(e.Items, line.Title); line.SKU != "" {
			e.SKUs = append(e.SKUs, line.SKU)
		}
	}
	return e
}

// Text is an order's personal text, with the address that we last changed it to.
func Text(tx *store.Tx, b orders.Balance) (text store.OrderText) {
	if b.Sealed != "" {
		text, _ = trail.Unseal[store.OrderText](tx, b.Customer, b.Sealed)
	}
	if change, ok := b.Last(store.AddressChange, true); ok && change.Customer == b.Customer {
		a, _ := store.Actions.Get(tx, change.Action)
		evidence, _ := trail.Unseal[store.Evidence](tx, a.Customer, a.Evidence)
		// A later export has the last word, unless our ledger is the only place that the change was made.
		if settled := change.Payout.SettledAt; settled.IsZero() || !b.AsOf.After(settled) {
			text.Address = cmp.Or(evidence.Address, text.Address)
		}
	}
	return text
}

// Invoice finds one of a customer's invoices, without its balance.
func Invoice(tx *store.Tx, customer store.CustomerID, id store.InvoiceID) (store.Invoice, bool) {
	return orders.NewReader(tx).Find(customer, id)
}
