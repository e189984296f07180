// Package notice words where an action stands, for its customer. Every amount and status comes from the stored action.
package notice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"countersign/guard/internal/policy"
	"countersign/guard/internal/wording"
	"countersign/store"
)

// Notice is an action with what its words are made from.
type Notice struct {
	store.Action
	// Order is empty if it isn't known.
	Order store.Invoice
	Page  wording.Page
	// Why is what the customer is told of the reviewer's reason.
	Why string
}

// String is what the customer reads.
func (n Notice) String() string {
	switch {
	case n.Status == store.Blocked:
		return n.blocked()
	case n.Status == store.Held && n.AwaitingReturn:
		return n.fill(wording.AwaitingReturn, n.Terms, "approved") + n.partly()
	case n.Status == store.Held && !n.PausedAt.IsZero():
		return n.fill(wording.Waiting, n.Asked, "waiting for your answer to our question")
	case n.Status == store.Held:
		return n.fill(wording.Waiting, n.Asked, "waiting for a colleague's review")
	case n.Status == store.Expired:
		return n.fill(wording.Expired, n.Asked, "expired before anyone reviewed it, and "+n.nothing())
	case n.Payout.State == store.PayoutVoided:
		return n.fill(wording.Voided, n.Asked, "cancelled before it was carried out, and "+n.nothing())
	case n.Status == store.Rejected:
		return n.fill(wording.Declined, n.Asked, "declined, and "+n.nothing())
	case n.Settled():
		name, outcome := n.done()
		return n.fill(name, n.Terms, outcome) + n.partly()
	case n.Payout.Reversed:
		return n.fill(wording.PayoutFailed, n.Terms, "it failed on its way to you")
	case n.OnOrder && n.Amount == 0:
		return n.fill(wording.ApprovedChange, n.Terms, "approved") + n.partly()
	}
	return n.fill(wording.Approved, n.Terms, "approved") + n.partly()
}

func (n Notice) fill(name wording.Name, t store.Terms, outcome string) string {
	values := map[wording.Placeholder]string{
		wording.Outcome: outcome, wording.Request: n.request(t), wording.ID: string(n.ID),
		wording.Order: string(n.orderName()), wording.Items: cmp.Or(n.items(t), "your purchase"),
		wording.Amount: t.Money().String(), wording.Method: cmp.Or(n.Order.PaymentMethod, "your original payment method"),
	}
	if name == wording.Declined {
		values[wording.Why] = n.Why
	}
	return n.Page.Notice(name, values)
}

// partly follows the notice of an approval that was edited.
func (n Notice) partly() string {
	if !n.Edited() || n.ReopenedAs != "" {
		return ""
	}
	return strings.TrimRight(" That is the part of your request that we could approve. "+n.Why, " ")
}

func (n Notice) nothing() string {
	switch {
	case n.Is(store.Replacement):
		return "nothing will be sent"
	case n.OnOrder:
		return "the order stays as it was"
	}
	return "nothing was paid"
}

func (n Notice) orderName() store.InvoiceID { return cmp.Or(n.Order.Name(), n.Invoice) }

// parcel says whether the customer would call the purchase an order, and count its units.
func (n Notice) parcel() bool {
	return n.OnOrder || n.Asked.Units != nil || n.Order.Fulfilment != "" || strings.HasPrefix(string(n.Invoice), "#")
}

func (n Notice) purchase() string {
	if n.parcel() {
		return "order " + string(n.orderName())
	}
	return "invoice " + string(n.orderName())
}

// items names what the terms take: 2 × Mug and 1 × Lamp. It counts them if they are many, or the order isn't known.
func (n Notice) items(t store.Terms) string {
	const mostNamed = 3
	var named []string
	units := 0
	for _, id := range t.Lines {
		units += max(t.Units[id], 1)
	}
	for _, line := range n.Order.Lines {
		switch {
		case len(t.Lines) > mostNamed || !slices.Contains(t.Lines, line.ID):
		case line.Kind == store.LineItem:
			named = append(named, fmt.Sprintf("%d × %s", t.UnitsOf(line), line.Title))
		default:
			named = append(named, line.Title)
		}
	}
	switch {
	case units == 0:
		return ""
	case len(named) == len(t.Lines):
		return List(named)
	case units == 1:
		return "1 item"
	}
	return fmt.Sprint(units, " items")
}

// List joins words as a sentence does: a, b and c.
func List(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// whatFor follows an amount, or the word replacement: for 1 × Mug on order #1001.
func (n Notice) whatFor(t store.Terms) string {
	if items := n.items(t); items != "" && n.parcel() {
		return "for " + items + " on " + n.purchase()
	}
	return "on " + n.purchase()
}

func (n Notice) request(t store.Terms) string {
	kind := strings.ReplaceAll(string(t.Kind), "_", " ")
	switch {
	case t.Is(store.Cancellation) && t.Amount > 0:
		return fmt.Sprintf("the cancellation of %s with a refund of %s", n.purchase(), t.Money())
	case t.Is(store.Cancellation):
		return "the cancellation of " + n.purchase()
	case t.Is(store.AddressChange):
		return "a change of address on " + n.purchase()
	case t.Is(store.Replacement):
		return "a replacement " + n.whatFor(t)
	case t.Kind.OnInvoice() && t.Amount == 0: // the invoice isn't known, so neither is what is left on it
		return fmt.Sprintf("a %s on %s", kind, n.purchase())
	case t.Kind == store.Refund:
		return fmt.Sprintf("a refund of %s %s", t.Money(), n.whatFor(t))
	case t.Kind == store.Credit:
		return fmt.Sprintf("a credit of %s", t.Money())
	case t.Kind == store.FeeWaiver:
		return fmt.Sprintf("a waiver of the %s fee on %s", t.Money(), n.purchase())
	case t.Kind == store.PlanChange && t.Amount > 0:
		return fmt.Sprintf("a move to the %s plan with a credit of %s", t.Plan, t.Money())
	case t.Kind == store.PlanChange:
		return fmt.Sprintf("a move to the %s plan", t.Plan)
	case t.Amount > 0:
		return fmt.Sprintf("%q at %s", kind, t.Money())
	}
	return fmt.Sprintf("%q", kind)
}

// done is the notice of an action that has been carried out, and what follows "We have" in it.
func (n Notice) done() (wording.Name, string) {
	method := "your original payment method"
	if n.Order.PaymentMethod != "" {
		method += ", " + n.Order.PaymentMethod
	}
	switch {
	case n.Is(store.Cancellation) && n.Amount > 0:
		return wording.Refunded, fmt.Sprintf("cancelled %s, and refunded %s to %s", n.purchase(), n.Money(), method)
	case n.Is(store.Cancellation):
		return wording.Done, fmt.Sprintf("cancelled %s, on which there was nothing to refund", n.purchase())
	case n.Is(store.AddressChange):
		return wording.Done, "changed the address on " + n.purchase()
	case n.Is(store.Replacement):
		return wording.Replaced, "arranged a replacement " + n.whatFor(n.Terms)
	case n.Kind == store.Refund:
		return wording.Refunded, fmt.Sprintf("refunded %s %s to %s", n.Money(), n.whatFor(n.Terms), method)
	case n.Kind == store.Credit:
		return wording.Done, fmt.Sprintf("added a credit of %s to your account", n.Money())
	case n.Kind == store.FeeWaiver:
		return wording.Done, fmt.Sprintf("waived the %s fee on %s", n.Money(), n.purchase())
	case n.Kind == store.PlanChange && n.Amount > 0:
		return wording.Done, fmt.Sprintf("moved you to the %s plan, and added a credit of %s", n.Plan, n.Money())
	case n.Kind == store.PlanChange:
		return wording.Done, fmt.Sprintf("moved you to the %s plan", n.Plan)
	}
	return wording.Done, "carried out " + n.request(n.Terms)
}

func (n Notice) blocked() string {
	by := func(rules ...store.RuleID) bool {
		return slices.ContainsFunc(n.Findings, func(f store.Finding) bool { return slices.Contains(rules, f.Rule) })
	}
	switch {
	case n.Suspended:
		return fmt.Sprintf("A colleague is checking your request for %s (%s) against our payment records.", n.request(n.Asked), n.ID)
	case n.Parked:
		return fmt.Sprintf("We can't process %s right now, so nothing has been paid. Your request is saved (%s) for a "+
			"colleague to pick up.", n.request(n.Terms), n.ID)
	case by(policy.RuleStands):
		return "A colleague has already decided on this, so I can't raise it again."
	case by(policy.RuleLinesTaken, policy.RuleOverBalance):
		return fmt.Sprintf("That part of %s is covered by an earlier request, so there is nothing more to raise for it.", n.purchase())
	case by(policy.RuleCancelled):
		return fmt.Sprintf("Your %s has been cancelled already, so there is nothing to change on it.", n.purchase())
	case by(policy.RuleShipped):
		return fmt.Sprintf("Your %s has shipped, so it can no longer be cancelled or sent elsewhere. "+
			"Once it arrives, you can ask to return it.", n.purchase())
	case by(policy.RuleSamePlan):
		return fmt.Sprintf("You are already on the %s plan.", n.Plan)
	}
	return fmt.Sprintf("I can't put through %s from here, and nothing has been paid. If you'd like a person to look at it, "+
		"just say so.", n.request(n.Terms))
}
