package simulation

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
)

// request is what a customer asked for, once. Their agent may send it again.
type request struct {
	proposal guard.Proposal
	order    int
	amount   store.Cents
	// sku and units are what it takes of a line, if it names one.
	sku   string
	units int
	// edition is that of the order as the files had it when this was asked, or -1 if they were behind.
	edition int
	// hungAt is when it was first sent with no outcome and no money moved.
	hungAt time.Time
}

// ask is an agent proposing a refund. It goes by what the customer says, which may be more than is left.
func (r *run) ask(step Step) error {
	asked, err := r.request(step)
	if asked == nil || err != nil {
		return err
	}
	a, err := r.gate.Admit(r.ctx, agent, asked.proposal)
	if err != nil && step.Kind == AskAgain { // its line or its customer may be no more
		r.say("%s is sent again, and refused: %v", asked.proposal.Key, err)
		return nil
	} else if err != nil {
		return err
	}
	if r.byAction[a.ID] == nil {
		r.byAction[a.ID] = asked
	}
	if step.Kind != AskAgain {
		asked.amount, r.requests = a.Amount, append(r.requests, asked)
	}
	r.say("%s asks for %s on %s%s: %s is %s %s", asked.proposal.Key, dollars(a.Amount), asked.proposal.Invoice,
		map[bool]string{true: fmt.Sprintf(" (%d of %s)", asked.units, asked.sku)}[asked.sku != ""], a.ID, a.Status, warnings(a))
	return nil
}

func (r *run) request(step Step) (*request, error) {
	o := r.orders[step.Order]
	if step.Kind == AskAgain && len(r.requests) > 0 {
		return r.requests[step.N%len(r.requests)], nil
	} else if o == nil || step.Kind == AskAgain {
		return nil, nil
	}
	theirs, known, err := figuresOf(r.gate, o)
	asked := &request{order: step.Order, edition: -1}
	if r.inStep(step.Order) {
		asked.edition = o.edition
	}
	asked.proposal = guard.Proposal{
		Key: fmt.Sprint("request-", r.next()), Kind: store.Refund, Customer: store.CustomerID(o.Email), Invoice: store.InvoiceID(o.Name),
	}
	if known {
		asked.proposal.Customer = theirs.customer
	}
	if step.N%2 == 0 {
		asked.proposal.Invoice = store.InvoiceID(strings.TrimPrefix(o.Name, "#"))
	}
	line := o.Lines[step.N/2%len(o.Lines)]
	if id, ok := theirs.lines[line.SKU]; ok && step.Kind == AskUnits {
		asked.sku, asked.units = line.SKU, 1+step.N/16%line.Quantity
		askForUnits(&asked.proposal, id, asked.units)
	} else if step.Kind != AskRest || !known {
		asked.proposal.Amount = plain(part(o.Total()*2/3, step.N/2))
	}
	return asked, err
}

// warnings are a card's findings, but for the one that every refund has.
func warnings(a store.Action) (found []string) {
	for _, f := range a.Findings {
		if f.Rule != store.RuleID(store.Refund) {
			found = append(found, fmt.Sprintf("%s (%s)", f.Rule, f.Text))
		}
	}
	return found
}

func collect(list iter.Seq2[guard.Listed, error]) (all []store.Action, err error) {
	for item, err := range list {
		if err != nil {
			return nil, err
		}
		all = append(all, item.Action)
	}
	return all, nil
}

// review approves every card that has no warning. Now and then it rejects the others.
func (r *run) review(step Step) error {
	holds, err := collect(r.gate.Holds())
	if err != nil {
		return err
	}
	for _, hold := range holds {
		card, err := r.gate.Card(reviewer, hold.ID)
		if err != nil {
			return err
		}
		warned := warnings(card.Action)
		if card.Barred != nil {
			warned = append(warned, card.Barred.Error())
		}
		r.checkCard(card.Action, warned)
		d := guard.Decision{Action: card.ID, Version: card.Version, Choice: guard.Approve}
		if warned != nil && step.N%4 != 0 {
			continue
		} else if warned != nil {
			d.Choice, d.Reason = guard.Reject, "not_eligible"
		}
		a, err := r.gate.Decide(reviewer, d)
		if err != nil && !errors.Is(err, guard.ErrRechecked) {
			return err
		}
		r.say("the reviewer says %s to %s, which is then %s %s", d.Choice, card.ID, a.Status, warnings(a))
	}
	return nil
}

func (r *run) pay(step Kind) error {
	owed, err := collect(r.gate.Outbox())
	if err != nil || len(owed) == 0 {
		return err
	}
	r.say("payouts run: %s", step)
	for _, a := range owed {
		if asked := r.byAction[a.ID]; asked != nil && step != Pay {
			r.shown[asked.order].troubled = true
		}
	}
	return r.channel.Pay(r.ctx, r.gate, step, Biller{r})
}

func (r *run) hung(a store.Action) {
	if asked := r.byAction[a.ID]; asked.hungAt.IsZero() {
		asked.hungAt = r.now
	}
	r.say("  %s hangs, and no money moves", a.ID)
}

func (r *run) findRefund(wanted func(Refund) bool) (Refund, bool) {
	for _, o := range r.orders {
		if o == nil {
			continue
		}
		if at := slices.IndexFunc(o.Refunds, wanted); at >= 0 {
			return o.Refunds[at], true
		}
	}
	return Refund{}, false
}

// leadLooks takes each payout that is stopped or in doubt to the biller. One that was made is settled. Another is voided,
// or, if the lead is hopeful and the biller has the money, tried again.
func (r *run) leadLooks(hopeful bool) error {
	owed, err := collect(r.gate.Outbox())
	if err != nil {
		return err
	}
	for _, a := range owed {
		refund, made := r.findRefund(func(refund Refund) bool { return refund.Action == a.ID && !refund.Failed })
		switch {
		case made:
			r.say("the lead settles %s as %s", a.ID, refund.ID)
			_, err = r.gate.Settle(Lead, a.ID, refund.ID)
		case a.Payout.State == store.PayoutOwed && !isStopped(a):
		case hopeful && isStopped(a) && r.orders[r.byAction[a.ID].order].Left() >= a.Amount:
			r.say("the lead retries %s: %v", a.ID, retry(r.gate, a.ID)) // the gate may know better, and refuse
		default:
			r.say("the lead voids %s, having checked", a.ID)
			_, err = r.gate.Void(r.ctx, Lead, a.ID, true, "the biller doesn't have it")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
