package facts

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"countersign/guard/internal/orders"
	"countersign/store"
)

// ErrNoFee is the error for waiving the fee on an invoice that has none.
var ErrNoFee = errors.New("there is no fee to waive")

// Complete works out the lines, units and amount of a request on an invoice from what was named: lines, an amount, or
// neither.
func (c Case) Complete(t store.Terms) (store.Terms, error) {
	b := c.Balance
	if !c.invoiceKnown || !t.Kind.OnInvoice() && !t.OnOrder || t.Is(store.AddressChange) {
		return t, nil
	}
	eligible, free := c.eligible(t), b.Free()
	switch {
	case t.Is(store.Cancellation):
		if t.Amount = c.allLeft(); t.Amount > 0 && !b.Unpriced {
			t.Lines, t.Units, _ = c.take(unclaimed(eligible, free), nil, free)
		}
	case b.Unpriced && t.Kind == store.Refund:
		if len(t.Lines) > 0 {
			return t, fmt.Errorf("the lines of invoice %s have no prices: ask for an amount, or for all that is left", t.Invoice)
		}
		t.Amount = cmp.Or(t.Amount, c.allLeft(), b.Total)
	case len(t.Lines) > 0:
		return c.price(t, eligible, free)
	case t.Is(store.Replacement):
		if t.Lines, t.Units, _ = c.take(orAll(unclaimed(eligible, free), eligible), nil, free); t.Lines == nil {
			return t, fmt.Errorf("invoice %s has no items to replace: ask for a refund", t.Invoice)
		}
	case len(eligible) == 0 && t.Amount == 0 && t.Kind == store.FeeWaiver:
		return t, fmt.Errorf("%w on invoice %s: ask for a refund or a credit", ErrNoFee, t.Invoice)
	case t.Amount > 0 && t.Kind == store.FeeWaiver:
		// Part of a fee uses up the fee's line, or the same fee could be waived again by name.
		t.Lines, t.Units, _ = c.take(orAll(unclaimed(eligible, free), eligible), nil, free)
	case t.Amount == 0:
		t = c.rest(t, eligible, free)
	}
	return t, nil
}

// allLeft is what a request for everything asks for: the lower figure, or if that is nothing the higher, for a lead.
func (c Case) allLeft() store.Cents { return cmp.Or(c.Balance.Left(), c.Balance.LeftAtMost()) }

// eligible are the lines that a kind can take.
func (c Case) eligible(t store.Terms) []store.Line {
	return slices.DeleteFunc(slices.Clone(c.Balance.Lines), func(l store.Line) bool {
		goods := (l.Kind == store.LineItem || l.Kind == "") && l.Amount >= 0
		return t.Kind == store.FeeWaiver && l.Kind != store.LineFee || t.Is(store.Replacement) && !goods
	})
}

func unclaimed(lines []store.Line, free map[store.LineID]int) []store.Line {
	return slices.DeleteFunc(slices.Clone(lines), func(l store.Line) bool { return free[l.ID] == 0 })
}

// orAll falls back to lines that are taken already, which lets the rules say why they can't be had.
func orAll(free, all []store.Line) []store.Line {
	if len(free) == 0 {
		return all
	}
	return free
}

// take counts and prices lines: as many units of each as are wanted, or else all that are free.
func (c Case) take(lines []store.Line, wanted, free map[store.LineID]int) (ids []store.LineID, units map[store.LineID]int, amount store.Cents) {
	for _, line := range lines {
		n := cmp.Or(wanted[line.ID], free[line.ID], line.Units())
		if ids = append(ids, line.ID); line.Units() > 1 {
			if units == nil {
				units = map[store.LineID]int{}
			}
			units[line.ID] = n
		}
		amount += line.Price(line.Units()-max(free[line.ID], n), n)
	}
	return ids, units, amount
}

// price completes terms that name their lines.
func (c Case) price(t store.Terms, eligible []store.Line, free map[store.LineID]int) (store.Terms, error) {
	lines, err := Pick(eligible, t.Lines)
	if err != nil {
		return t, fmt.Errorf("invoice %s has %w", t.Invoice, err)
	}
	for _, line := range lines {
		if t.Units[line.ID] > line.Units() {
			return t, fmt.Errorf("line %s of invoice %s has a quantity of %d: ask for no more units than that", line.ID, t.Invoice, line.Units())
		}
	}
	stated := t.Amount
	t.Lines, t.Units, t.Amount = c.take(lines, t.Units, free)
	switch {
	case t.Is(store.Replacement):
		t.Amount = 0
	case stated != 0 && stated != t.Amount:
		return t, fmt.Errorf("the lines come to %s and the amount is %s: give lines or an amount, not both",
			t.Money(), t.Currency.Format(stated))
	case t.Amount < 0:
		return t, fmt.Errorf("the lines come to %s, so there is nothing to give back: name others", t.Money())
	}
	return t, nil
}

// rest is all that is left of an invoice. If nothing is, it is the whole invoice, which lets the rules say why.
func (c Case) rest(t store.Terms, eligible []store.Line, free map[store.LineID]int) store.Terms {
	lines, left := unclaimed(eligible, free), c.allLeft()
	untouched := !slices.ContainsFunc(eligible, func(l store.Line) bool { return free[l.ID] < l.Units() })
	t.Lines, t.Units, t.Amount = c.take(lines, nil, free)
	switch {
	case t.Kind == store.Refund && untouched:
		// The total can be more than its lines, as with tax, and an invoice may have no lines at all.
		t.Amount = cmp.Or(left, c.Balance.Total)
	case len(lines) > 0 && left > 0:
		t.Amount = min(t.Amount, left)
	default:
		t.Lines, t.Units, t.Amount = c.take(eligible, nil, nil)
	}
	t.Amount = max(t.Amount, 0)
	return t
}

// Pick finds lines by id, once each and in the invoice's order.
func Pick(lines []store.Line, ids []store.LineID) ([]store.Line, error) {
	const shown = 30
	known := make([]store.LineID, len(lines))
	for i, line := range lines {
		known[i] = line.ID
	}
	there, wanted := orders.Set(known), orders.Set(ids)
	if i := slices.IndexFunc(ids, func(id store.LineID) bool { return !there[id] }); i >= 0 {
		return nil, fmt.Errorf("no such line as %s: choose from %v", ids[i], known[:min(len(known), shown)])
	}
	return slices.DeleteFunc(slices.Clone(lines), func(l store.Line) bool { return !wanted[l.ID] }), nil
}

// Keep lowers terms to some of their lines, and to fewer units of those. No lines means all, and no units leaves a line out.
func (c Case) Keep(t store.Terms, ids []store.LineID, units map[store.LineID]int) (store.Terms, error) {
	proposed := c.Balance.Named(t)
	if len(proposed) == 0 {
		return t, errors.New("no priced lines to choose from: lower its amount instead")
	}
	kept := proposed
	_, err := Pick(proposed, slices.Sorted(maps.Keys(units)))
	if ids != nil && err == nil {
		kept, err = Pick(proposed, ids)
	}
	if err != nil {
		return t, err
	}
	wanted := map[store.LineID]int{}
	for _, line := range kept {
		n, given := units[line.ID]
		if !given {
			n = t.UnitsOf(line)
		}
		if wanted[line.ID] = n; n < 0 || n > t.UnitsOf(line) {
			return t, fmt.Errorf("%d of line %s: an edit can only lower that", t.UnitsOf(line), line.ID)
		}
	}
	var amount store.Cents
	t.Lines, t.Units, amount = c.take(unclaimed(kept, wanted), wanted, c.Balance.Free())
	t.Amount = min(amount, t.Amount)
	return t, nil
}

// Follow lowers a hold's terms to what is still on the order, at today's prices. If nothing is, they stay for the rules.
func (c Case) Follow(t store.Terms) store.Terms {
	if c.invoiceKnown && t.Is(store.Cancellation) {
		t.Amount = min(t.Amount, c.Balance.LeftAtMost())
		return t
	} else if !c.invoiceKnown || len(t.Lines) == 0 || c.Balance.Unpriced {
		return t
	}
	lines, wanted := c.Balance.Named(t), map[store.LineID]int{}
	for _, line := range lines {
		wanted[line.ID] = min(t.UnitsOf(line), line.Units())
	}
	worth := c.Balance.Worth(t)
	fewer := len(lines) < len(t.Lines) || slices.ContainsFunc(lines, func(l store.Line) bool { return wanted[l.ID] < t.UnitsOf(l) })
	if len(lines) == 0 || t.Amount > 0 && worth <= 0 {
		return t
	}
	if t.Amount = min(t.Amount, max(worth, 0)); fewer {
		t.Lines, t.Units, _ = c.take(lines, wanted, nil)
	}
	return t
}

// Pending finds the hold that already asks for what these terms do. With whole set, the terms stand for "all that is
// left", and any hold is the answer once nothing else is.
func (c Case) Pending(t store.Terms, whole bool) (store.ActionID, bool) {
	if !t.Kind.OnInvoice() && !t.OnOrder {
		return "", false
	}
	b := c.Balance
	spent := whole && c.invoiceKnown && (c.allLeft() == 0 || len(unclaimed(c.eligible(t), b.Free())) == 0)
	repeats := func(held store.Claim) bool {
		asked := orders.Set(held.Asked)
		switch {
		case t.Is(store.Cancellation) || t.Is(store.AddressChange):
			return true
		case len(t.Lines) == 0 && spent && c.allLeft() == 0:
			return true
		case len(t.Lines) == 0:
			return held.Amount == t.Amount && (len(asked) == 0 || t.Amount > b.Left())
		case spent:
			return len(asked) == 0 || slices.ContainsFunc(t.Lines, func(id store.LineID) bool { return asked[id] })
		}
		return !slices.ContainsFunc(t.Lines, func(id store.LineID) bool { return !asked[id] }) && c.asksAgain(t, held)
	}
	for _, held := range b.Own() {
		alike := t.Kind.OnInvoice() && held.Kind.OnInvoice() || t.OnOrder && orders.Is(held, t.Kind)
		if held.Status == store.Held && alike && repeats(held) {
			return held.Action, true
		}
	}
	return "", false
}

// asksAgain says whether terms that are within a hold's lines want what it has, and not other units beside it.
func (c Case) asksAgain(t store.Terms, held store.Claim) bool {
	free := c.Balance.Free()
	return !slices.ContainsFunc(c.Balance.Named(t), func(l store.Line) bool {
		return free[l.ID] > 0 && t.UnitsOf(l) > held.AskedUnits[l.ID]
	})
}
