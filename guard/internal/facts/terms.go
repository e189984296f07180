package facts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"countersign/store"
)

// ErrNoFee is the error for waiving the fee on an invoice that has none.
var ErrNoFee = errors.New("there is no fee to waive")

// Complete works out the lines and amount of a refund or waiver from what was named: lines, an amount, or neither.
func (c Case) Complete(t store.Terms) (store.Terms, error) {
	if !t.Kind.OnInvoice() || !c.invoiceKnown {
		return t, nil
	}
	eligible := c.Balance.eligible(t.Kind)
	switch {
	case c.Balance.Unpriced && t.Kind == store.Refund:
		if len(t.Lines) > 0 {
			return t, fmt.Errorf("the lines of invoice %s have no prices: ask for an amount, or for all that is left", t.Invoice)
		}
		t.Amount = cmp.Or(t.Amount, c.Balance.Left(), c.Balance.Total)
	case len(t.Lines) > 0:
		lines, err := Pick(eligible, t.Lines)
		if err != nil {
			return t, fmt.Errorf("invoice %s has %w", t.Invoice, err)
		}
		stated := t.Amount
		if t.Lines, t.Amount = Sum(lines); stated != 0 && stated != t.Amount {
			return t, fmt.Errorf("the lines come to %s and the amount is %s: give lines or an amount, not both",
				t.Money(), t.Currency.Format(stated))
		}
		if t.Amount < 0 {
			return t, fmt.Errorf("the lines come to %s, so there is nothing to give back: name others", t.Money())
		}
	case len(eligible) == 0 && t.Amount == 0 && t.Kind == store.FeeWaiver:
		return t, fmt.Errorf("%w on invoice %s: ask for a refund or a credit", ErrNoFee, t.Invoice)
	case t.Amount > 0 && t.Kind == store.FeeWaiver:
		// Part of a fee uses up the fee's line, or the same fee could be waived again by name.
		if t.Lines, _ = Sum(c.Balance.free(eligible)); t.Lines == nil {
			t.Lines, _ = Sum(eligible)
		}
	case t.Amount == 0:
		t.Lines, t.Amount = c.Balance.rest(t.Kind)
	}
	return t, nil
}

// rest is all that is left of an invoice. If nothing is, it is the whole invoice, which lets the rules say why.
func (b Balance) rest(kind store.Kind) ([]store.LineID, store.Cents) {
	eligible := b.eligible(kind)
	free := b.free(eligible)
	ids, amount := Sum(free)
	switch {
	case kind == store.Refund && len(free) == len(eligible):
		// The total can be more than its lines, as with tax, and an invoice may have no lines at all.
		return ids, cmp.Or(b.Left(), b.Total)
	case len(free) > 0 && b.Left() > 0:
		return ids, max(min(amount, b.Left()), 0)
	}
	ids, amount = Sum(eligible)
	return ids, max(amount, 0)
}

// Pick finds lines by id, once each and in the invoice's order.
func Pick(lines []store.Line, ids []store.LineID) ([]store.Line, error) {
	for _, id := range ids {
		if !slices.ContainsFunc(lines, func(l store.Line) bool { return l.ID == id }) {
			known, _ := Sum(lines)
			return nil, fmt.Errorf("no such line as %s: choose from %v", id, known)
		}
	}
	return slices.DeleteFunc(slices.Clone(lines), func(l store.Line) bool { return !slices.Contains(ids, l.ID) }), nil
}

// Pending finds the hold that already asks for what these terms do. With whole set, the terms stand for "all that is
// left", and any hold is the answer once nothing else is.
func (c Case) Pending(t store.Terms, whole bool) (store.ActionID, bool) {
	if !t.Kind.OnInvoice() {
		return "", false
	}
	spent := whole && c.invoiceKnown && (c.Balance.Left() == 0 || len(c.Balance.free(c.Balance.eligible(t.Kind))) == 0)
	claim, ok := c.Balance.find(func(held store.Claim) bool {
		switch {
		case held.Status != store.Held:
			return false
		case len(t.Lines) == 0 && spent && c.Balance.Left() == 0:
			return true
		case len(t.Lines) == 0:
			return held.Amount == t.Amount && (len(held.Asked) == 0 || t.Amount > c.Balance.Left())
		case spent:
			return len(held.Asked) == 0 || overlap(held.Asked, t.Lines)
		}
		return !slices.ContainsFunc(t.Lines, func(id store.LineID) bool { return !slices.Contains(held.Asked, id) })
	})
	return claim.Action, ok
}
