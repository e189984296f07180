package simulation

import (
	"maps"
	"slices"
	"time"

	"countersign/store"
)

// shown is what the files that reached the gate have shown of one order, read with the knowledge of whose each refund is.
type shown struct {
	// order is from the file of orders that was truly made last, at the time at.
	order *Order
	at    time.Time
	// refunds has the id of each refund that a file has had, and dispute is the furthest that its dispute has got.
	refunds map[string]bool
	dispute string
	// troubled says that something has happened to it that may rightly leave a doubt.
	troubled bool
}

func (s shown) clone() shown {
	s.refunds = maps.Clone(s.refunds)
	return s
}

// see takes in an export that claims a time.
func (r *run) see(e export, claimed time.Time) {
	for i, o := range e.orders {
		s := &r.shown[i]
		if o == nil {
			continue
		}
		if now := r.orders[i]; now.edition != o.edition || len(now.Refunds) != len(o.Refunds) || e.lists && s.order == nil {
			s.troubled = true
		}
		if !e.lists && !e.at.Before(s.at) {
			s.order, s.at = o, e.at
		}
		if s.order == nil { // a list about an order that hasn't come is skipped, and said to be
			continue
		}
		if e.lists && s.dispute != "lost" {
			s.dispute = o.Dispute.Status
		}
		if e.lists && r.Exports != Totals || !e.lists && r.Exports.hasTotals() || r.channel.Live() {
			r.seeRefunds(i, e, claimed)
		}
	}
}

// seePasted takes in an older export that is pasted under a newer. Nothing says which is which.
func (r *run) seePasted(earlier export) {
	for i, o := range earlier.orders {
		if o != nil && (o.edition != r.orders[i].edition || len(o.Refunds) != len(r.orders[i].Refunds)) {
			r.shown[i].troubled = true
		}
	}
}

func (r *run) seeRefunds(order int, e export, claimed time.Time) {
	s, o, listed := &r.shown[order], e.orders[order], e.lists
	if s.refunds == nil {
		s.refunds = map[string]bool{}
	}
	var staff []Refund
	var ours, byStaff store.Cents
	var lastOfOurs time.Time
	for _, refund := range o.Refunds {
		switch {
		case refund.Failed || s.refunds[refund.ID]:
		case refund.Action != "":
			s.refunds[refund.ID], ours, lastOfOurs = true, ours+refund.Amount, refund.At
		default:
			staff, byStaff = append(staff, refund), byStaff+refund.Amount
		}
	}
	// A total that grows by ours and by more allows two readings, since the export may be older than it says and all of
	// that the staff's. An order that was placed since ours rules that out.
	if ours > 0 && byStaff > 0 && !listed && !r.channel.Live() && !e.hasOrderAfter(lastOfOurs) {
		s.troubled = true
	}
	absent := r.sentAndAbsent(order, o, listed, claimed)
	for _, refund := range staff {
		// By design, what grows by exactly what we sent is ours. No reader could tell, so such a file shows nothing.
		if listed && slices.Contains(absent, refund.Amount) || !listed && sumsTo(absent, byStaff) {
			s.troubled = true
		} else {
			s.refunds[refund.ID] = true
		}
	}
}

// sentAndAbsent are the amounts that we had sent by the time that a file claims, and that aren't in it. A list that times
// each refund can mislead only about one whose outcome we never heard.
func (r *run) sentAndAbsent(order int, inFile *Order, listed bool, claimed time.Time) (amounts []store.Cents) {
	for _, asked := range r.requests {
		answers := func(refund Refund) bool { return r.byAction[refund.Action] == asked }
		if asked.order != order || slices.ContainsFunc(inFile.Refunds, func(refund Refund) bool { return answers(refund) && !refund.Failed }) {
			continue
		}
		refund, made := r.findRefund(answers)
		if !asked.hungAt.IsZero() && asked.hungAt.Before(claimed) || made && (!listed || r.DaysOnly) && refund.At.Before(claimed) {
			amounts = append(amounts, asked.amount)
		}
	}
	return amounts
}

// sumsTo says whether some of the amounts add up to a sum.
func sumsTo(amounts []store.Cents, sum store.Cents) bool {
	return sum == 0 || len(amounts) > 0 && sum > 0 && (sumsTo(amounts[1:], sum-amounts[0]) || sumsTo(amounts[1:], sum))
}

// shownLeft is what the files have shown to be captured, less all that we have paid and all else that they have shown
// to have gone back.
func (r *run) shownLeft(order int) store.Cents {
	o, s := r.orders[order], r.shown[order]
	if r.channel.Live() {
		return o.Left()
	} else if s.order == nil {
		return 0
	}
	left := s.order.Captured
	for _, refund := range o.Refunds {
		if !refund.Failed && (refund.Action != "" || s.refunds[refund.ID]) {
			left -= refund.Amount
		}
	}
	if s.dispute == "lost" {
		left -= o.Dispute.Amount
	}
	return left
}

// paid checks the first two properties as money moves, and puts it on the biller's books.
func (r *run) paid(a store.Action, refund Refund) {
	asked := r.byAction[a.ID]
	if asked == nil {
		r.broke(PaidTwice, "%s was paid, and nobody asked for it", a.ID)
		return
	}
	o := r.orders[asked.order]
	r.say("  %s pays %s on %s, as %s", a.ID, dollars(refund.Amount), o.Name, refund.ID)
	if left := r.shownLeft(asked.order); refund.Amount > left {
		r.broke(Overpaid, "%s paid %s, with %s left", a.ID, dollars(refund.Amount), dollars(left))
	}
	units := asked.units
	for _, earlier := range o.Refunds {
		switch other := r.byAction[earlier.Action]; {
		case other == nil || earlier.Failed:
		case other == asked:
			r.broke(PaidTwice, "%s was paid as %s and again as %s", asked.proposal.Key, earlier.ID, refund.ID)
		case other.sku == asked.sku:
			units += other.units
		}
	}
	if at := slices.IndexFunc(o.Lines, func(l Line) bool { return l.SKU == asked.sku }); at >= 0 && units > o.Lines[at].Quantity {
		r.broke(PaidTwice, "%d of %s have been refunded, and %d were bought", units, asked.sku, o.Lines[at].Quantity)
	}
	o.Refunds = append(o.Refunds, refund)
	r.Payments++
}

// inStep says that the files have shown all that the shop has done to an order, in good order, and that nothing about it
// calls for a warning.
func (r *run) inStep(order int) bool {
	o, s := r.orders[order], r.shown[order]
	unseen := func(refund Refund) bool { return refund.Action == "" && !s.refunds[refund.ID] }
	return !s.troubled && s.order != nil && s.order.edition == o.edition && o.Dispute.ID == "" && !slices.ContainsFunc(o.Refunds, unseen)
}

// checkCard checks the fourth property. Our own refunds coming back in a file are no cause for a warning.
func (r *run) checkCard(a store.Action, warned []string) {
	asked := r.byAction[a.ID]
	if asked == nil || !r.inStep(asked.order) || asked.edition != r.orders[asked.order].edition {
		return
	}
	if r.CalmCards++; warned != nil {
		r.broke(NeedlessWarning, "%s has %s", a.ID, warned)
	}
}

// compareBooks checks the third property.
func (r *run) compareBooks() error {
	for _, o := range r.orders {
		if o == nil {
			continue
		}
		ours, known, err := figuresOf(r.gate, o)
		switch {
		case err != nil:
			return err
		case !known && o.Captured == 0 && o.Returned() == 0: // a biller need not list what it never collected
		case ours.captured != o.Captured || ours.returned != o.Returned():
			r.broke(OutOfStep, "%s has %s captured and %s returned, and the gate says %s and %s %s", o.Name,
				dollars(o.Captured), dollars(o.Returned()), dollars(ours.captured), dollars(ours.returned), ours.doubt)
		case ours.doubt != "":
			r.broke(OutOfStep, "%s is still in doubt: %s", o.Name, ours.doubt)
		case ours.customer != store.CustomerID(o.Email).Stored():
			r.broke(OutOfStep, "%s belongs to %s, and the gate has it under %s", o.Name, o.Email, ours.customer)
		}
	}
	return nil
}
