package holds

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
	"countersign/ui/internal/view"
)

// payoutKeys are for an approved card that the shop's billing system has yet to carry out, in whichever list it is.
func (s *Screen) payoutKeys() bind.Map {
	desk, role, closed := s.desk(), s.env.Overview.Role, s.unwritable()
	c := desk.Card
	senior := cmp.Or(closed, bind.Unless(role != store.RoleTrainee, "Only a reviewer or a lead can do that."))
	lead := cmp.Or(closed, bind.Unless(role == store.RoleLead, "Only a lead can do that."))
	return bind.Map{Title: "Payouts", Off: c.Status != store.Applied || c.Settled(), Bindings: []bind.Binding{
		act("s", "settle", true, "Record that you carried it out by hand", senior, bind.Run(func() { s.askToSettle(desk) })),
		act("r", "retry", c.Payout.Stopped, "Let a stopped payout go on at the next run",
			cmp.Or(lead, bind.Unless(c.Payout.Stopped, "It isn't stopped: the next run of `console payouts` tries it.")),
			bind.Run(func() { s.askToRetry(desk) })),
		act("x", "void", true, "Call it off, and tell the customer", lead, bind.Run(func() { s.askToVoid(desk) })),
	}}
}

// changePayout is the Send of a form that changes a payout.
func (s *Screen) changePayout(done string, change func(ctx context.Context, text string) (store.Action, error)) func(string) tea.Cmd {
	return func(text string) tea.Cmd {
		write := func(ctx context.Context) (store.Action, error) { return change(ctx, text) }
		return writeAtOnce(s, write, func(a store.Action) {
			if sectionOf(a) != payouts && s.section == payouts {
				s.finished = string(a.ID)
			}
			s.env.Say(view.Good, fmt.Sprintf(done, a.ID))
		})
	}
}

func (s *Screen) askToSettle(desk card.Desk) {
	a, c := s.env.App, desk.Card
	rows := []view.Row{
		{Label: "First", Text: "carry it out in your shop's own system: this sends nothing"},
		{Label: "Then", Text: "the customer is told that it is done"},
	}
	if c.Bill != nil && view.PlatformIDs(*c.Bill) != "" {
		rows = slices.Insert(rows, 1, view.Row{Text: view.PlatformIDs(*c.Bill)})
	}
	desk.Write(card.Form{
		Title: fmt.Sprintf("Settle %s: %s?", c.ID, view.Terms(c.Terms)), Label: "Reference", Verb: "settle", Required: true,
		Placeholder: "that system's id for it, or how you did it", Rows: rows,
		Send: s.changePayout("Settled %s, and told the customer.", func(_ context.Context, ref string) (store.Action, error) {
			return a.Gate.Settle(a.Reviewer, c.ID, ref)
		}),
	})
}

func (s *Screen) askToRetry(desk card.Desk) {
	a, c := s.env.App, desk.Card
	desk.Write(card.Form{
		Title: fmt.Sprintf("Retry %s: %s?", c.ID, view.Terms(c.Terms)), Label: "Note", Verb: "retry", Placeholder: card.OptionalNote,
		Rows: []view.Row{{Label: "Then", Text: "the next run of `console payouts` checks it again, and sends it"}},
		Send: s.changePayout("%s goes on at the next run of `console payouts`.", func(_ context.Context, note string) (store.Action, error) {
			return a.Gate.Retry(a.Reviewer, c.ID, note)
		}),
	})
}

func (s *Screen) askToVoid(desk card.Desk) {
	a, c := s.env.App, desk.Card
	// An agent that was told "applied" may have paid it itself.
	maybeSent := c.Payout.MayHaveLeft() || c.Token
	form := card.Form{
		Title: fmt.Sprintf("Void %s: %s?", c.ID, view.Terms(c.Terms)), Label: "Why", Verb: "void", Required: true,
		Placeholder: "for the trail; the customer never sees it",
		Rows:        []view.Row{{Label: "Then", Text: "it is never carried out, and the customer is told so"}},
		Send: s.changePayout("Voided %s, and told the customer.", func(ctx context.Context, note string) (store.Action, error) {
			return a.Gate.Void(ctx, a.Reviewer, c.ID, maybeSent, note)
		}),
	}
	if maybeSent {
		form.Label, form.Placeholder = "Checked", "what your billing system shows"
		form.Rows = []view.Row{{Label: "Careful", Tone: view.Blocked,
			Text: "the money may have moved. Look in your billing system first; if it is there, settle it instead"}}
	}
	desk.Write(form)
}

// askWhatIsLeft has the figure typed and not picked, since it must come from the billing system and not from this screen.
func (s *Screen) askWhatIsLeft(desk card.Desk) {
	a, order := s.env.App, desk.Card.Bill
	desk.Write(card.Form{
		Title: fmt.Sprintf("What is left to refund on order %s?", order.Name()), Label: "Left", Verb: "confirm", Required: true,
		Placeholder: order.Currency.Plain(order.Unpaid()) + " or " + order.Currency.Plain(order.UnpaidAtMost),
		Rows:        []view.Row{{Label: "Doubt", Tone: view.Held, Text: order.Doubt + ". Type the figure that your billing system shows"}},
		Send: func(left string) tea.Cmd {
			confirm := func(context.Context) (guard.Invoice, error) { return a.Gate.Confirm(a.Reviewer, order.ID, left) }
			return writeAtOnce(s, confirm, func(guard.Invoice) {
				s.env.Say(view.Good, fmt.Sprintf("Order %s is no longer in doubt.", order.Name()))
			})
		},
	})
}
