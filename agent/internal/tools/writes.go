package tools

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

var reasonParam = Param{Name: "reason", Type: Text, About: "why, in a sentence", Required: true}

var (
	linesParam = Param{Name: "line_ids", Type: List, About: "leave out for the whole invoice"}
	unitsParam = Param{Name: "units", Type: Counts, About: "line id to count, for part of a line"}
)

var refundTool = Tool{
	Name: Refund, About: "Ask a colleague to refund an invoice, or some of its lines.", Writes: true,
	Params: []Param{invoiceParam, linesParam, unitsParam, reasonParam},
	run: func(ctx context.Context, b *Box, args Args) (Result, error) {
		return b.proposeOnInvoice(ctx, store.Refund, args)
	},
}

var replaceTool = Tool{
	Name: Replace, About: "Ask a colleague to send items again, or others in their place.", Writes: true,
	Params: []Param{invoiceParam, linesParam, unitsParam, {Name: "wanted", Type: Text, About: "another size or colour"}, reasonParam},
	run: func(ctx context.Context, b *Box, args Args) (Result, error) {
		return b.proposeOnInvoice(ctx, store.Replacement, args)
	},
}

var cancelTool = Tool{
	Name: Cancel, About: "Ask a colleague to cancel an order that hasn't shipped.", Writes: true,
	Params: []Param{invoiceParam, reasonParam},
	run: func(ctx context.Context, b *Box, args Args) (Result, error) {
		return b.proposeOnInvoice(ctx, store.Cancellation, args)
	},
}

var addressTool = Tool{
	Name: ChangeAddress, About: "Ask a colleague to redirect an order that hasn't shipped.", Writes: true,
	Params: []Param{
		invoiceParam, {Name: "address", Type: Text, About: "the whole new address", Required: true},
		{Name: reasonParam.Name, Type: Text, About: reasonParam.About},
	},
	run: func(ctx context.Context, b *Box, args Args) (Result, error) {
		args.Reason = cmp.Or(args.Reason, "the customer gives a new address")
		return b.proposeOnInvoice(ctx, store.AddressChange, args)
	},
}

var waiverTool = Tool{
	Name: WaiveFee, About: "Waive the fee on an invoice.", Writes: true, Params: []Param{invoiceParam, reasonParam},
	run: func(ctx context.Context, b *Box, args Args) (Result, error) {
		return b.proposeOnInvoice(ctx, store.FeeWaiver, args)
	},
}

var creditTool = Tool{
	Name: Credit, About: "Give the customer store credit.", Writes: true,
	Params: []Param{{Name: "amount", Type: Text, About: "a decimal number", Required: true}, reasonParam},
	run: func(ctx context.Context, b *Box, args Args) (Result, error) {
		return b.propose(ctx, guard.Proposal{Kind: store.Credit, Amount: args.Amount, Reason: args.Reason})
	},
}

var planTool = Tool{
	Name: ChangePlan, About: "Move the customer to another plan.", Writes: true,
	Params: []Param{
		{Name: "plan", Type: Text, About: "the plan's name", Required: true},
		{Name: "credit", Type: Text, About: "store credit to go with it"}, reasonParam,
	},
	run: func(ctx context.Context, b *Box, args Args) (Result, error) {
		plan, err := b.plan(args.Plan)
		if err != nil {
			return Result{}, err
		}
		return b.propose(ctx, guard.Proposal{Kind: store.PlanChange, Plan: plan, Amount: args.Credit, Reason: args.Reason})
	},
}

// plan finds a plan by its id or name, so that one that a model made up raises no card. If the shop lists none, any name
// goes to the gate, which holds it.
func (b *Box) plan(name string) (store.PlanID, error) {
	if len(b.offer.Plans) == 0 {
		return store.PlanID(name), nil
	}
	var names []string
	for _, plan := range b.offer.Plans {
		if strings.EqualFold(name, string(plan.ID)) || strings.EqualFold(name, plan.Name) {
			return plan.ID, nil
		}
		names = append(names, plan.Name)
	}
	listed := word.Join(names, "and")
	return "", failure{why: "there is no such plan: the shop has " + listed, customer: "We don't have that plan. We have " + listed + "."}
}

func (b *Box) proposeOnInvoice(ctx context.Context, kind store.Kind, args Args) (Result, error) {
	invoice, err := b.invoice(args.Invoice)
	if err != nil {
		return Result{}, err
	}
	if len(args.Lines) == 0 && len(args.Units) > 0 { // a count for one line doesn't ask for all the others
		args.Lines = slices.Sorted(maps.Keys(args.Units))
	}
	p := guard.Proposal{
		Kind: kind, Invoice: invoice.ID, Lines: args.Lines, Units: args.Units, Address: args.Address, Wanted: args.Wanted,
		Reason: args.Reason,
	}
	if b.Another && len(p.Units) > 0 {
		p.Key = rand.Text()
	}
	return b.propose(ctx, p)
}

func (b *Box) propose(ctx context.Context, p guard.Proposal) (Result, error) {
	p.Confidence = b.Confidence
	raised, err := b.turn.Propose(ctx, p)
	switch {
	case errors.Is(cmp.Or(err, raised.Err), guard.ErrTooManyHolds):
		return Result{}, failure{
			why:      guard.ErrTooManyHolds.Error(),
			customer: "You have many requests waiting already, so I can't add another until a colleague has got to them.",
		}
	case err != nil:
		return Result{}, err
	case errors.Is(raised.Err, guard.ErrNoFee):
		return Result{}, failure{why: "the invoice has no fee", customer: word.Capital(b.shop.Noun) + " " + string(p.Invoice) + " has no fee to waive."}
	case raised.Err != nil:
		return Result{}, invalid("%v", raised.Err)
	}
	a := raised.Action
	result := Result{Raised: &raised, Text: b.shop.Tell(a), Call: store.Call{Action: a.ID, Verdict: a.Status}}
	result.Result = fmt.Sprintf("%s as %s", a.Status, a.ID)
	switch {
	case raised.Repeat:
		result.Result, result.Text = "already "+result.Result, "You have asked for this already. "+result.Text
	case raised.Standing != nil:
		result.Text += " " + b.shop.Tell(*raised.Standing)
	case a.Status == store.Held:
		result.Text += " You'll hear here as soon as they decide."
	}
	return result, nil
}

var urgencies = map[string]store.Urgency{
	"": store.UrgencyNormal, "normal": store.UrgencyNormal, "medium": store.UrgencyNormal, "low": store.UrgencyLow,
	"high": store.UrgencyHigh, "urgent": store.UrgencyHigh, "critical": store.UrgencyHigh,
}

var escalateTool = Tool{
	Name: Escalate, About: "Pass the conversation to a person.", Writes: true,
	Params: []Param{
		{Name: "summary", Type: Text, About: "what the customer needs", Required: true},
		{Name: "urgency", Type: Text, About: "low, normal or high"},
	},
	run: func(_ context.Context, b *Box, args Args) (Result, error) {
		account, err := b.turn.Account()
		if err != nil {
			return Result{}, err
		}
		// A word that isn't an urgency must not keep a customer from a person.
		handoff, err := b.turn.HandOff(args.Summary, cmp.Or(urgencies[strings.ToLower(string(args.Urgency))], store.UrgencyNormal))
		return Result{
			Handoff: &handoff, Call: store.Call{Result: "handed off as " + string(handoff.ID)},
			Text: fmt.Sprintf("I've passed this conversation to %s (%s).", word.Rep(account), handoff.ID),
		}, err
	},
}
