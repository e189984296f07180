package customer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/card"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// raiseKeys start a request on the selected order. Only the refund's has a hint where it can't apply.
func (p *Page) raiseKeys() []bind.Binding {
	order, ok := p.orders.Selected()
	role := p.env.Overview.Role
	closed := cmp.Or(bind.Unless(ok && p.section == orders, "Pick one of their orders first."),
		bind.Unless(role != store.RoleAuditor, "An auditor only reads."))
	goods := slices.DeleteFunc(view.PortionsLeft(order), func(p view.Portion) bool { return p.Kind != store.LineItem || p.Track != "" })
	key := func(key, hint, help, why string, do func()) bind.Binding {
		if why = cmp.Or(closed, why); why != "" && (closed != "" || key != "r") {
			hint = ""
		}
		return bind.Binding{Keys: bind.Keys(key), Hint: hint, Help: help, Disabled: why, Pace: bind.Last, Do: bind.Run(do)}
	}
	spent := "Nothing is left to refund on this order."
	if order.Held > 0 {
		spent = "All that is left has been asked for already: o opens that request."
	}
	return []bind.Binding{
		key("r", "refund", "Raise a refund on this order, in your own name",
			bind.Unless(order.LeftAtMost > 0, spent), func() { p.askToRefund(order) }),
		key("p", "replace", "Raise a replacement",
			cmp.Or(bind.Unless(len(goods) > 0, "This order has no goods left to replace."),
				bind.Unless(order.Fulfilment != store.Unfulfilled && !order.Cancelled, "None of it has shipped, so there is nothing to replace.")),
			func() { p.askToReplace(order, goods) }),
		key("x", "cancel order", "Raise a cancellation, if it hasn't shipped",
			cmp.Or(bind.Unless(!order.Cancelled, "It is cancelled already."), bind.Unless(!order.Shipped(), "It has shipped: raise a refund."),
				bind.Unless(!slices.ContainsFunc(p.waitingOn(order), cancels), "Its cancellation is waiting already: o opens it."),
				bind.Unless(order.Fulfilment != "", "The store doesn't know whether it has shipped: raise a refund.")),
			func() { p.askToCancel(order) }),
	}
}

func cancels(request guard.Listed) bool { return request.Is(store.Cancellation) }

// waitingOn lists the holds on an order, the newest first.
func (p *Page) waitingOn(order guard.Invoice) []guard.Listed {
	return slices.DeleteFunc(slices.Clone(p.dossier.Requests), func(request guard.Listed) bool {
		return request.Status != store.Held || order.ID == "" || request.Invoice != order.ID
	})
}

// waitingKey goes to the card of the newest hold on the selected order, such as the one just raised.
func (p *Page) waitingKey() bind.Binding {
	order, _ := p.orders.Selected()
	key := bind.Binding{Keys: bind.Keys("o"), Help: "Go to the card of the newest request that waits on this order", Pace: bind.Last}
	waiting := p.waitingOn(order)
	if len(waiting) == 0 || p.section != orders {
		key.Disabled = "Pick an order on which a request is waiting."
		return key
	}
	key.Hint, key.Do = "open "+string(waiting[0].ID), func() tea.Cmd { return p.env.Show(screen.Holds, waiting[0].ID) }
	return key
}

func (p *Page) desk() card.Desk {
	return card.Desk{Env: p.env, Face: p.orderCard(), Context: card.Context{Conversation: p.talk}}
}

func (p *Page) askToRefund(order guard.Invoice) {
	picking := card.Picking{
		Title: fmt.Sprintf("Refund what, of order %s?", order.Name()), Nothing: "Tick an item with space, or press tab for an amount.",
		Most: store.Money{Amount: order.LeftAtMost, Currency: order.Currency}, MostIs: "left",
	}
	if order.Doubt != "" {
		picking.MostIs = "left at most"
	}
	if !order.Unpriced {
		picking.Portions = view.PortionsLeft(order)
	}
	picking.Done = func(picked card.Picked) {
		proposal := guard.Proposal{Kind: store.Refund, Amount: picked.Amount, Lines: picked.Lines, Units: picked.Units}
		if picked.Whole && picked.Amount == "" { // all that is left, which may be less than its lines come to
			proposal = guard.Proposal{Kind: store.Refund}
		}
		p.askWhy(order, "a refund of "+order.Currency.Format(picked.Pays), proposal)
	}
	p.desk().Pick(picking)
}

func (p *Page) askToReplace(order guard.Invoice, goods []view.Portion) {
	desk := p.desk()
	desk.Pick(card.Picking{
		Title: fmt.Sprintf("Replace what, of order %s?", order.Name()), Portions: goods, Nothing: "Tick an item with space.",
		Done: func(picked card.Picked) {
			desk.Write(card.Form{
				Title: "What should be sent?", Label: "Wants", Verb: "continue", Harmless: true,
				Placeholder: "another size or colour; leave it empty for the same again",
				Send: func(wanted string) tea.Cmd {
					p.askWhy(order, "a replacement", guard.Proposal{Kind: store.Replacement, Lines: picked.Lines, Units: picked.Units, Wanted: wanted})
					return nil
				},
			})
		},
	})
}

func (p *Page) askToCancel(order guard.Invoice) {
	what := "a cancellation"
	if order.Left > 0 {
		what += " that refunds " + order.Currency.Format(order.Left)
	}
	p.askWhy(order, what, guard.Proposal{Kind: store.Cancellation})
}

func (p *Page) askWhy(order guard.Invoice, what string, proposal guard.Proposal) {
	proposal.Customer, proposal.Invoice = p.dossier.Customer, order.ID
	p.desk().Write(card.Form{
		Title: fmt.Sprintf("Raise %s on order %s?", what, order.Name()), Label: "Why", Verb: "raise", Required: true,
		Placeholder: "for whoever decides it; the customer never sees it",
		Rows:        []view.Row{{Label: "Then", Text: "it joins the queue in your name, for a colleague to approve if you have one"}},
		Send: func(why string) tea.Cmd {
			p.env.CloseAll()
			proposal.Reason = why
			return p.raise(proposal)
		},
	})
}

func (p *Page) raise(proposal guard.Proposal) tea.Cmd {
	a, thread := p.env.App, p.place.Thread
	write := func(ctx context.Context) (guard.Result, error) {
		return a.Gate.Raise(ctx, a.Reviewer, proposal, thread)
	}
	return screen.Do(p.env, write, func(result guard.Result, err error) tea.Cmd {
		switch {
		case err != nil:
			p.env.Fail(err)
		case result.Action.Status == store.Held:
			p.env.Say(view.Good, fmt.Sprintf("Raised %s: %s. It waits in Holds, and o goes to its card.", result.Action.ID, view.Terms(result.Action.Terms)))
		default:
			p.env.Say(view.StatusTone(result.Action.Status), view.Outcome(result.Action))
		}
		return p.env.Sync()
	})
}
