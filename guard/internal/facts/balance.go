package facts

import (
	"slices"

	"countersign/store"
)

// Balance is an invoice with all that has been given back or asked for on it.
type Balance struct {
	store.Invoice
	Refunded store.Cents
	Held     store.Cents

	claims []store.Claim
}

// ReadBalance reads the balance of one of a customer's invoices, leaving out one action's own claim.
func ReadBalance(tx *store.Tx, invoice store.Invoice, past []store.PastRefund, except store.ActionID) Balance {
	b := Balance{Invoice: invoice}
	b.claims, _ = store.Balances.Of(invoice.Customer).Get(tx, invoice.ID)
	b.claims = slices.DeleteFunc(b.claims, func(c store.Claim) bool { return c.Action == except })
	for _, refund := range past {
		if refund.Invoice == invoice.ID {
			b.claims = append(b.claims, store.Claim{Status: store.Applied, Amount: refund.Amount, Lines: refund.Lines})
		}
	}
	for _, c := range b.claims {
		switch c.Status {
		case store.Applied:
			b.Refunded += c.Amount
		case store.Held:
			b.Held += c.Amount
		}
	}
	return b
}

// Left is what can still be asked for.
func (b Balance) Left() store.Cents { return max(b.Total-b.Refunded-b.Held, 0) }

// Claim is the hold, payment or standing refusal that covers a line, if any.
func (b Balance) Claim(line store.LineID) (store.Claim, bool) {
	if c, ok := b.standing([]store.LineID{line}); ok {
		return c, true
	}
	return b.taken([]store.LineID{line}, nil)
}

// standing finds a refusal that covers any of the lines. A request for a bare amount can't be told apart from the
// lines that were refused, so on either side it covers the whole invoice.
func (b Balance) standing(lines []store.LineID) (store.Claim, bool) {
	return b.find(func(c store.Claim) bool {
		return c.Stands && (len(lines) == 0 || len(c.Asked) == 0 || overlap(c.Asked, lines))
	})
}

// taken finds a hold or payment that has any of the lines.
func (b Balance) taken(lines []store.LineID, except []store.ActionID) (store.Claim, bool) {
	return b.find(func(c store.Claim) bool {
		return !slices.Contains(except, c.Action) &&
			(c.Status == store.Held && overlap(c.Asked, lines) || c.Status == store.Applied && overlap(c.Lines, lines))
	})
}

func (b Balance) find(match func(store.Claim) bool) (store.Claim, bool) {
	if i := slices.IndexFunc(b.claims, match); i >= 0 {
		return b.claims[i], true
	}
	return store.Claim{}, false
}

func overlap(a, b []store.LineID) bool {
	return slices.ContainsFunc(a, func(id store.LineID) bool { return slices.Contains(b, id) })
}

// eligible are the lines that a kind can give back.
func (b Balance) eligible(kind store.Kind) []store.Line {
	return slices.DeleteFunc(slices.Clone(b.Lines), func(l store.Line) bool {
		return kind == store.FeeWaiver && l.Kind != store.LineFee
	})
}

func (b Balance) free(lines []store.Line) []store.Line {
	return slices.DeleteFunc(slices.Clone(lines), func(l store.Line) bool {
		_, claimed := b.Claim(l.ID)
		return claimed
	})
}

// Sum gives the ids of lines and their total.
func Sum(lines []store.Line) (ids []store.LineID, total store.Cents) {
	for _, line := range lines {
		ids, total = append(ids, line.ID), total+line.Amount
	}
	return ids, total
}
