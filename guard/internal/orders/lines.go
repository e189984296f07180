package orders

import (
	"cmp"
	"slices"

	"countersign/store"
)

// Taken says, for each line, how many units are held, refunded or replaced. It leaves out the claims of some actions.
func (b Balance) Taken(except ...store.ActionID) map[store.LineID]int {
	units, taken := b.units(), map[store.LineID]int{}
	for _, c := range b.claims {
		if lines, counts := takes(c); !slices.Contains(except, c.Action) || c.Lost {
			for _, id := range lines {
				taken[id] += cmp.Or(counts[id], units[id], 1)
			}
		}
	}
	return taken
}

func (b Balance) units() map[store.LineID]int {
	units := make(map[store.LineID]int, len(b.Lines))
	for _, line := range b.Lines {
		units[line.ID] = line.Units()
	}
	return units
}

// takes is the lines and units that a claim uses up. A hold keeps all that it asked for until it is decided.
func takes(c store.Claim) ([]store.LineID, map[store.LineID]int) {
	switch c.Status {
	case store.Held:
		return c.Asked, c.AskedUnits
	case store.Applied:
		return c.Lines, c.Units
	}
	return nil, nil
}

// Free says, for each line, how many units can still be asked for. Units can't be told apart, so a refusal of one covers
// its whole line.
func (b Balance) Free() map[store.LineID]int {
	free, taken, refused := b.units(), b.Taken(), b.refused()
	for id := range free {
		if _, covered := refused(id); covered {
			free[id] = 0
		}
		free[id] = max(free[id]-taken[id], 0)
	}
	return free
}

// Covering has, for each line with no unit free, the hold, payment or standing refusal that covers it.
func (b Balance) Covering() map[store.LineID]store.Claim {
	covering, free, refused := map[store.LineID]store.Claim{}, b.Free(), b.refused()
	for _, c := range slices.Backward(b.claims) {
		lines, _ := takes(c)
		for _, id := range lines {
			if left, listed := free[id]; listed && left == 0 {
				covering[id] = c
			}
		}
	}
	for id := range free {
		if c, covered := refused(id); covered {
			covering[id] = c
		}
	}
	for id, c := range covering {
		if c.Customer != b.Customer { // the order has changed hands, and the request stayed behind
			covering[id] = store.Claim{Status: c.Status, Amount: c.Amount, Lines: c.Lines, Units: c.Units}
		}
	}
	return covering
}

// Own lists the claims that the order's present owner made.
func (b Balance) Own() []store.Claim {
	return slices.DeleteFunc(slices.Clone(b.claims), func(c store.Claim) bool { return c.Customer != b.Customer || c.Lost })
}

// Claims lists every claim, whoever made it.
func (b Balance) Claims() []store.Claim { return b.claims }

// refusals are the standing refusals to give back or replace. Refusing to cancel or redirect an order says nothing of that.
func (b Balance) refusals() []store.Claim {
	return slices.DeleteFunc(b.Own(), func(c store.Claim) bool {
		return !c.Stands || !c.Kind.OnInvoice() && !Is(c, store.Replacement)
	})
}

// Is is [store.Terms.Is] for a claim.
func Is(c store.Claim, kind store.Kind) bool {
	return store.Terms{Kind: c.Kind, OnOrder: c.OnOrder}.Is(kind)
}

// refused finds the refusal that covers a line. One of a bare amount can't be told apart from any line, so it covers all.
func (b Balance) refused() func(store.LineID) (store.Claim, bool) {
	byLine := map[store.LineID]store.Claim{}
	for _, c := range slices.Backward(b.refusals()) {
		if len(c.Asked) == 0 {
			return func(store.LineID) (store.Claim, bool) { return c, true }
		}
		for _, id := range c.Asked {
			byLine[id] = c
		}
	}
	return func(id store.LineID) (store.Claim, bool) { c, ok := byLine[id]; return c, ok }
}

// Standing finds the refusal that covers a request on the order.
func (b Balance) Standing(t store.Terms) store.ActionID {
	for _, c := range b.Own() {
		if c.Stands && t.OnOrder && Is(c, t.Kind) && !t.Is(store.Replacement) {
			return c.Action
		}
	}
	if t.Is(store.AddressChange) || t.Is(store.Cancellation) && t.Amount == 0 {
		return ""
	}
	if refusals := b.refusals(); len(t.Lines) == 0 && len(refusals) > 0 {
		return refusals[0].Action
	}
	refused := b.refused()
	for _, id := range t.Lines {
		if c, covered := refused(id); covered {
			return c.Action
		}
	}
	return ""
}

// Set makes a set of line ids, so that comparing two long lists takes no longer than reading them.
func Set(ids []store.LineID) map[store.LineID]bool {
	set := make(map[store.LineID]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// Named is the order's lines that terms name, in the order's own order.
func (b Balance) Named(t store.Terms) []store.Line {
	named := Set(t.Lines)
	return slices.DeleteFunc(slices.Clone(b.Lines), func(l store.Line) bool { return !named[l.ID] })
}

// Worth is the most that the lines and units of terms cost today. All of the lines come with whatever of the total isn't
// on any line, such as tax.
func (b Balance) Worth(t store.Terms) (worth store.Cents) {
	named, spare := b.Named(t), b.Total
	for _, line := range named {
		n := min(t.UnitsOf(line), line.Units())
		worth, spare = worth+line.Price(line.Units()-n, n), spare-line.Amount // the last units have the odd cents
	}
	if len(named) == len(b.Lines) && len(named) == len(t.Lines) {
		worth += max(spare, 0)
	}
	return worth
}

// Replaced is what the units cost that have been replaced, or are waiting to be.
func (b Balance) Replaced() (worth store.Cents) {
	for _, c := range b.claims {
		if lines, units := takes(c); Is(c, store.Replacement) {
			t := store.Terms{Lines: lines, Units: units}
			for _, line := range b.Named(t) {
				worth += line.Price(0, t.UnitsOf(line))
			}
		}
	}
	return worth
}

// Last finds the latest claim of a kind that was approved. If done, it must also have been carried out.
func (b Balance) Last(kind store.Kind, done bool) (last store.Claim, found bool) {
	for _, c := range b.claims {
		carriedOut := c.Payout.State == "" || c.Payout.State == store.PayoutSettled
		if Is(c, kind) && c.Status == store.Applied && (carriedOut || !done) && !c.Applied.At.Before(last.Applied.At) {
			last, found = c, true
		}
	}
	return last, found
}
