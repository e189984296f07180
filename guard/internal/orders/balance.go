package orders

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"countersign/store"
)

// Sources are all that is known of one order's money.
type Sources struct {
	Invoice      store.Invoice
	History      store.History
	Claims       []store.Claim
	Disputes     []store.Dispute
	Confirmation store.Confirmation
	// Reference gives the billing system's reference for a claim that was settled.
	Reference func(store.Claim) string
	// Scale is the currency as the store now counts it.
	Scale store.Currency
	// Blind says that no export has come since a restore gave up records that it couldn't read.
	Blind bool
}

// Balance is an invoice with all that has been given back or asked for on it. Its figures are those of the reading that
// leaves least.
type Balance struct {
	store.Invoice
	Captured store.Cents
	// Refunded is all that went back, and ChargedBack the part of it that the bank took.
	Refunded, ChargedBack store.Cents
	Held                  store.Cents
	Outside               []store.PastRefund
	// Doubt says why more may be left than Left.
	Doubt string
	// Unverified says why less may be.
	Unverified string
	// Disputed says that a dispute on it is open.
	Disputed bool
	// Listed are our own refunds that a list has, and Totalled those that a running total has.
	Listed, Totalled []store.ActionID
	// Reversed are those that we have as settled, and that a list has as failed.
	Reversed []store.ActionID

	claims []store.Claim
	// most is what is left, before holds, on the reading that leaves most.
	most     store.Cents
	captured span
	totals   totals
	// waivable says that a payment counts which may not belong: one in another currency, or one that a restore lost.
	waivable bool
	// waived says that a lead has said that those don't count.
	waived bool
}

// span is a figure that is known only to lie between two.
type span struct{ least, most store.Cents }

func (s span) doubted() bool { return s.least < s.most }

// Reconcile works out an order's balance.
func Reconcile(s Sources) Balance {
	s = s.scaled()
	b := Balance{Invoice: s.Invoice, claims: s.Claims, waived: s.Confirmation.Waives}
	ours, foreign := b.countOurs()
	listed := match(s, ours)
	b.captured, b.totals = readCaptured(s), readTotals(s, ours, listed)
	b.Captured, b.Reversed = b.captured.least, reversed(s, ours, listed)
	b.countOutside(s, listed)
	unsure, doubts := b.weighLost(s, listed)
	b.countDisputes(s.Disputes)
	b.most = max(b.captured.most-b.Refunded+b.totals.most-b.totals.least+unsure, 0)

	if confirmed := s.Confirmation.Invoice != ""; foreign != nil && !s.Confirmation.Waives {
		if b.Refunded, b.waivable = max(b.Refunded, b.Captured), true; confirmed {
			b.most = 0
		}
		doubts = append(doubts, fmt.Sprintf("%s was paid on it in another currency", foreign))
	}
	if b.captured.doubted() {
		doubts = append(doubts, fmt.Sprintf("the files say that %s or %s was collected",
			b.Currency.Format(b.captured.least), b.Currency.Format(b.captured.most)))
	}
	if b.totals.doubted() {
		doubts = append(doubts, fmt.Sprintf("the files allow that %s or %s was refunded outside",
			b.Currency.Format(b.totals.least), b.Currency.Format(b.totals.most)))
	}
	if b.most > b.Unpaid() {
		b.Doubt = strings.Join(doubts, ", and ")
	}
	b.Unverified = unverified(s)
	return b
}

// Unpaid is what has been collected and not given back.
func (b Balance) Unpaid() store.Cents { return max(b.Captured-b.Refunded, 0) }

// UnpaidAtMost is Unpaid on the reading that leaves most.
func (b Balance) UnpaidAtMost() store.Cents { return max(b.most, b.Unpaid()) }

// Left is what can still be asked for.
func (b Balance) Left() store.Cents { return max(b.Unpaid()-b.Held, 0) }

// LeftAtMost is Left on the reading that leaves most.
func (b Balance) LeftAtMost() store.Cents { return max(b.UnpaidAtMost()-b.Held, 0) }

// Twinned says whether a refund of the same size as one of ours has been made outside since ours was approved. Someone may
// have carried ours out by hand, and not settled it.
func (b Balance) Twinned(id store.ActionID) bool {
	return slices.ContainsFunc(b.claims, func(c store.Claim) bool {
		listed := func(r store.PastRefund) bool { return !r.Running && r.Amount == c.Amount && r.At.After(c.Applied.At) }
		totalled := func(r rise) bool { return r.by == c.Amount && r.by <= b.totals.most && before(c.Applied, r.Moment) }
		return c.Action == id && (slices.ContainsFunc(b.Outside, listed) || slices.ContainsFunc(b.totals.rises, totalled))
	})
}

// countOurs adds up our claims. It returns those that a billing system's figures may have, and any that are in another
// currency, as one paid before its order arrived can be.
func (b *Balance) countOurs() (ours []store.Claim, foreign store.Sums) {
	for _, c := range b.claims {
		switch {
		case c.Amount == 0:
		case c.Currency != b.Currency && b.Currency != "":
			if c.Status == store.Applied {
				foreign.Add(c.Amount, c.Currency)
			}
		case c.Status == store.Held:
			b.Held += c.Amount
		case c.Status == store.Applied:
			if b.Refunded += c.Amount; c.Kind != store.Credit && c.Kind != store.PlanChange {
				ours = append(ours, c)
			}
		}
	}
	return ours, foreign
}

func (b *Balance) countOutside(s Sources, listed []listing) {
	outside := func(r store.PastRefund) {
		r.Customer, r.Invoice, r.Currency = s.History.Customer, b.ID, s.History.Currency
		b.Refunded, b.Outside = b.Refunded+r.Amount, append(b.Outside, r)
	}
	for _, r := range listed {
		if r.ours != "" {
			b.Listed = append(b.Listed, r.ours)
		}
		if r.outside > 0 {
			outside(store.PastRefund{ID: r.ID, Lines: r.Lines, Amount: r.outside, At: r.At})
		}
		if r.outside > 0 && r.ours == "" && r.Lines != nil {
			b.claims = append(b.claims, store.Claim{Status: store.Applied, Amount: r.Amount, Lines: r.Lines, Units: r.Units})
		}
	}
	if b.totals.most > 0 {
		outside(store.PastRefund{ID: "total of " + string(b.ID), Amount: b.totals.most, At: cmp.Or(b.totals.grewAt(), b.Date), Running: true})
	}
	b.Totalled = b.totals.absorbed()
}

// weighLost looks at the payments in records that a restore gave up, which nobody can now settle or void. One that no file
// has, and that may not have arrived, is in doubt. If it was never known to have left and an export lacks it, it didn't.
func (b *Balance) weighLost(s Sources, listed []listing) (unsure store.Cents, doubts []string) {
	b.claims = slices.DeleteFunc(slices.Clone(b.claims), func(c store.Claim) bool {
		if !c.Lost || c.Currency != b.Currency || slices.Contains(b.Listed, c.Action) || slices.Contains(b.Totalled, c.Action) {
			return false
		}
		settled, lacking := c.Payout.State == store.PayoutSettled || c.Payout.State == "", c.Payout.State != "" && b.totals.lacks(c.Action)
		failed := slices.ContainsFunc(listed, func(r listing) bool { return r.failed() && r.Amount == c.Amount })
		confirmed := s.Confirmation.At.After(c.Applied.At)
		switch {
		case settled && !lacking && !failed, confirmed && !s.Confirmation.Waives:
		case !settled && lacking && c.Kind != store.Credit, confirmed:
			b.Refunded -= c.Amount
			return true
		default:
			unsure, b.waivable = unsure+c.Amount, true
			doubts = append(doubts, fmt.Sprintf("%s may have been paid in records that a restore gave up", b.Currency.Format(c.Amount)))
		}
		return false
	})
	return unsure, doubts
}

func (b *Balance) countDisputes(disputes []store.Dispute) {
	for _, d := range disputes {
		if b.Disputed = b.Disputed || d.ClosedAt.IsZero(); d.Lost {
			b.ChargedBack += cmp.Or(d.Amount, max(b.captured.most-b.Refunded, 0))
		}
	}
	b.ChargedBack = min(b.ChargedBack, b.captured.most)
	b.Refunded += b.ChargedBack
}

func unverified(s Sources) string {
	switch {
	case s.Invoice.Unreadable:
		return "the latest file has it in rows that couldn't be read"
	case len(s.Invoice.UnreadColumns) > 0:
		return fmt.Sprintf("its file has a column that wasn't read: %s", strings.Join(s.Invoice.UnreadColumns, ", "))
	case s.Blind:
		return "a backup was restored, and no export since has made up for the records that were lost"
	}
	return ""
}

// Confirm is a lead's word that the lower or the higher reading is the true one.
func (b Balance) Confirm(higher bool, now store.Moment) store.Confirmation {
	c := store.Confirmation{
		Invoice: b.ID, Moment: now, Currency: b.Currency, Captured: b.captured.least, Outside: b.totals.most, Inside: b.Totalled,
		Waives: b.waived,
	}
	if higher {
		c.Waives = c.Waives || b.waivable
		c.Captured, c.Outside = b.captured.most, b.totals.least
		c.Inside = slices.Concat(b.Totalled, b.totals.perhaps)
	}
	return c
}

// Without leaves out an action's own claim, for judging that action.
func (s Sources) Without(self store.ActionID) Sources {
	s.Claims = slices.DeleteFunc(slices.Clone(s.Claims), func(c store.Claim) bool { return c.Action == self && !c.Lost })
	return s
}

// scaled puts every amount in the scale that the store now counts in.
func (s Sources) scaled() Sources {
	to := s.Scale
	if to.ISO() == to.Whole() {
		return s
	}
	if s.Confirmation.Currency != to {
		s.Confirmation = store.Confirmation{}
	}
	s.Invoice, s.History = Rescale(s.Invoice, to), RescaleHistory(s.History, to)
	s.Claims, s.Disputes = slices.Clone(s.Claims), slices.Clone(s.Disputes)
	for i, c := range s.Claims {
		if c.Currency.Code() == to.Code() {
			s.Claims[i].Amount, s.Claims[i].Currency = RoundUp(c.Amount, c.Currency, to), to
		}
	}
	for i, d := range s.Disputes {
		s.Disputes[i].Amount = RoundUp(d.Amount, cmp.Or(d.Currency, to), to)
	}
	return s
}

// RescaleHistory keeps the figures as they were written, and counts them in another currency's smallest unit.
func RescaleHistory(h store.History, to store.Currency) store.History {
	from := h.Currency
	h.Currency, h.Sightings, h.Refunds = to, slices.Clone(h.Sightings), slices.Clone(h.Refunds)
	for i := range h.Sightings {
		s := &h.Sightings[i]
		if s.Total, s.Uncaptured = to.Convert(s.Total, from), RoundUp(s.Uncaptured, from, to); s.Refunded != nil {
			s.Refunded = new(RoundUp(*s.Refunded, from, to))
		}
	}
	for i, r := range h.Refunds {
		h.Refunds[i].Amount = RoundUp(r.Amount, from, to)
	}
	return h
}
