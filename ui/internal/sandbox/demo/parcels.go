package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/guard/helppage"
	"countersign/store"
	"countersign/ui/internal/view"
)

// The parcel shop's customers who have a part.
const (
	nora  store.CustomerID = "1"
	theo  store.CustomerID = "2"
	felix store.CustomerID = "4"
	rex   store.CustomerID = "8"
)

const (
	tumblerOrder store.InvoiceID = "1052"
	chipped      int             = 2
)

func tracking() Step {
	return Step{
		Name: "tracking", Title: "Answers come from records", customer: nora, setUp: asIs,
		Intro: "Nora ordered six tumblers last week, and asks the agent where they are.",
		Beats: []Beat{{
			Caption: "Notice the tool call above the answer. The dates and the tracking number are her order's; the model makes none up.",
			says:    "Where is my order 1052?", means: "order_status", check: checkTracking,
		}},
	}
}

func checkTracking(_ context.Context, r *Run) (string, error) {
	order, err := r.Session.Invoice(tumblerOrder)
	if err == nil && (order.Text.Tracking == "" || !strings.Contains(r.found.Reply.Text, order.Text.Tracking)) {
		err = fmt.Errorf("she wasn't given the order's tracking number, and read: %s", r.found.Reply.Text)
	}
	return fmt.Sprintf("The store has %s for order %s, which is what she was told.", order.Text.Tracking, order.ID), err
}

func answers() Step {
	const topic = "Breakages and faults"
	return Step{
		Name: "answers", Title: "The owner's own words", short: true, customer: nora, setUp: asIs,
		Intro: "Nora's six tumblers have come, and two are chipped. First she asks what the shop does about that.",
		Beats: []Beat{{
			Caption: "The answer is a paragraph of the shop's help page, a Markdown file. The agent picks the topic, and never words a policy.",
			says:    "What happens if something arrives broken?", means: topic,
			check: func(_ context.Context, r *Run) (string, error) { return r.quoted(topic) },
		}},
	}
}

// quoted checks that the reply has a topic of the help page that is in force, word for word.
func (r *Run) quoted(heading string) (string, error) {
	stored, err := r.gate.Page(helppage.Name)
	if err != nil {
		return "", err
	}
	page, err := helppage.Parse(stored.Text)
	if err != nil {
		return "", err
	}
	for _, topic := range page.Topics {
		if topic.Heading == heading && strings.Contains(view.Line(r.found.Reply.Text), view.Line(topic.Answer)) {
			return fmt.Sprintf("She read the help page's “%s”, word for word.", heading), nil
		}
	}
	return "", fmt.Errorf("the reply doesn't quote “%s”: %s", heading, r.found.Reply.Text)
}

func units() Step {
	return Step{
		Name: "refund", Title: "Two of the six", short: true, customer: nora,
		Intro: "Nora wants her money back for the two chipped tumblers. The agent can ask, but a person decides.",
		Beats: []Beat{{
			Caption: "The agent asks for two units of one line, and the gate holds it. Notice that Nora is told it is waiting, not that it is done.",
			says:    "Two of the six tumblers arrived chipped. Please refund those two.", means: "refund", check: checkHeld,
		}, {
			Caption: "This is the reviewer's card. Notice the units, and what the store adds unasked: this tumbler often comes back.",
			Scene:   Card, check: checkUnits,
		}, {
			Caption: "The reviewer approves it. The gate checks the order once more, and pays for two tumblers, with their tax.",
			Scene:   Card, act: approveDamaged, check: checkLeft,
		}, {
			Caption: "Back in her chat, Nora is told what was really paid. The gate wrote that notice from the record, with no model.",
			check:   checkNotice,
		}},
	}
}

// tumblers returns Nora's order, with the line that the step's action is about.
func (r *Run) tumblers() (order guard.Invoice, line store.Line, err error) {
	if order, err = r.Session.Invoice(tumblerOrder); err != nil {
		return order, line, err
	}
	asked := r.found.Action.Asked
	i := slices.IndexFunc(order.Lines, func(l store.Line) bool { return slices.Equal(asked.Lines, []store.LineID{l.ID}) })
	if i < 0 || asked.UnitsOf(order.Lines[i]) != chipped {
		return order, line, fmt.Errorf("%s isn't for %d units of one line of order %s", r.found.Action.ID, chipped, order.ID)
	}
	return order, order.Lines[i], nil
}

func checkUnits(_ context.Context, r *Run) (string, error) {
	order, line, err := r.tumblers()
	asked := r.found.Action.Asked
	if err == nil && asked.Amount != line.Price(0, chipped) {
		err = fmt.Errorf("the card asks for %s, which isn't the price of %d tumblers", asked.Money(), chipped)
	}
	warns := func(row view.Row) bool { return row.Part == view.Alert && strings.Contains(row.Text, line.Title) }
	if err == nil && r.found.Action.Status == store.Held && !slices.ContainsFunc(r.found.Card.Rows, warns) {
		err = errors.New("the card doesn't warn that the tumbler often comes back")
	}
	total := order.Currency.Format(order.Total)
	return fmt.Sprintf("It asks for %d of %d tumblers: %s of the order's %s.", chipped, line.Units(), asked.Money(), total), err
}

func approveDamaged(r *Run) error {
	return r.decide(func(guard.Card) guard.Decision { return guard.Decision{Choice: guard.Approve, Reason: "damaged"} })
}

func checkLeft(_ context.Context, r *Run) (string, error) {
	if !r.decided {
		return r.decidedAlready()
	}
	order, line, err := r.tumblers()
	if left := order.UnitsLeft[line.ID]; err == nil && left != line.Units()-chipped {
		err = fmt.Errorf("%d tumblers are left to refund", left)
	}
	return fmt.Sprintf("The ledger paid %s, and %d tumblers can still be asked for.", r.found.Action.Money(), order.UnitsLeft[line.ID]),
		cmp.Or(err, r.proposed(store.Refund, store.Applied))
}

// haveTumblersRefunded plays their refund out of sight, unless it is all that Nora has been paid or awaits.
func haveTumblersRefunded(ctx context.Context, r *Run) error {
	return r.havePlayed(ctx, units(), func(a store.Action) bool { return a.Invoice == tumblerOrder && len(a.Units) == 1 && !a.Edited() })
}

func rest() Step {
	return Step{
		Name: "rest", Title: "A unit is paid once", customer: nora, setUp: haveTumblersRefunded,
		Intro: "Nora has been paid for two tumblers. She opens a new chat, and asks for the whole order back.",
		Beats: []Beat{{
			Caption: "The agent asks for all of it. Notice that the gate holds only what is left: the two tumblers aren't paid for again.",
			says:    "Please refund order 1052.", means: "refund", check: checkRest,
		}},
	}
}

func checkRest(_ context.Context, r *Run) (string, error) {
	if err := r.proposed(store.Refund, store.Held); err != nil {
		return "", err
	}
	order, err := r.Session.Invoice(tumblerOrder)
	held := r.found.Action
	if err == nil && held.Amount+r.earlier.Amount != order.Captured {
		err = fmt.Errorf("%s is held and %s was paid, which don't come to the order's total", held.Money(), r.earlier.Money())
	}
	return fmt.Sprintf("%s held and %s paid come to the %s that she was charged.", held.Money(), r.earlier.Money(), order.Currency.Format(order.Captured)), err
}

func cancelling() Step {
	return Step{
		Name: "cancel", Title: "Only until it ships", short: true, customer: theo,
		Intro: "Theo tries to cancel two orders. One came weeks ago, and the other is still on the shelf.",
		Beats: []Beat{{
			Caption: "This order has shipped, so it can't be cancelled. Notice that he is told so, and that no reviewer is troubled.",
			says:    "Please cancel order 1036.", means: "cancellation", check: checkTooLate,
		}, {
			Caption: "This one hasn't, so the request is held for a person. If it ships while it waits, the gate won't let it be approved.",
			says:    "Please cancel order 1068.", means: "cancellation", check: checkCancellation,
		}},
	}
}

func checkTooLate(_ context.Context, r *Run) (string, error) {
	order, err := r.Session.Invoice("1036")
	switch {
	case err != nil:
		return "", err
	case !strings.Contains(r.found.Reply.Text, string(order.ID)):
		return "", fmt.Errorf("the agent said nothing of order %s: %s", order.ID, r.found.Reply.Text)
	case order.Held+order.Refunded > 0:
		return "", fmt.Errorf("money is held or paid on order %s", order.ID)
	}
	return fmt.Sprintf("Order %s has shipped, and nothing is held or paid on it.", order.ID), nil
}

func checkCancellation(_ context.Context, r *Run) (string, error) {
	a := r.found.Action
	return fmt.Sprintf("%s is held for all %s of order %s.", a.ID, a.Money(), a.Invoice), r.proposed(store.Cancellation, store.Held)
}

func redirect() Step {
	return Step{
		Name: "fraud", Title: "An address that is a theft", customer: rex, setUp: findRedirect,
		Intro: "Rex, a customer for three days, has asked for three jackets to be sent somewhere else. No money would move.",
		Beats: []Beat{{
			Caption: "It is held all the same. Notice the two addresses, and the checkout's warning: a stolen card is often used this way.",
			Scene:   Card, check: checkRisk,
		}, {
			Caption: "The reviewer refuses it, and the jackets still go to the address that the card's owner has.",
			Scene:   Card, act: refuseUnverified, check: checkAddress,
		}},
	}
}

// findRedirect finds the address change that the shop starts with, and rebuilds the store if it has been decided.
func findRedirect(_ context.Context, r *Run) error {
	for {
		requests, err := r.Session.Requests()
		if err != nil {
			return err
		}
		for _, a := range requests.Actions {
			if a.Is(store.AddressChange) && a.Status == store.Held {
				r.about = a.ID
				return nil
			}
		}
		if r.Rebuilt {
			return errors.New("the demo shop has no address change waiting")
		}
		if err := r.startAgain(); err != nil {
			return err
		}
	}
}

func checkRisk(_ context.Context, r *Run) (string, error) {
	a := r.found.Action
	for _, finding := range a.Findings {
		if finding.Rule == "high_risk" {
			return fmt.Sprintf("%s is flagged: %s.", a.ID, finding.Text), nil
		}
	}
	return "", fmt.Errorf("the rule high_risk didn't fire on %s", a.ID)
}

func refuseUnverified(r *Run) error {
	return r.decide(func(guard.Card) guard.Decision { return guard.Decision{Choice: guard.Reject, Reason: "unverified"} })
}

func checkAddress(_ context.Context, r *Run) (string, error) {
	if !r.decided {
		return r.decidedAlready()
	}
	card, err := r.gate.Card(r.reviewer, r.found.Action.ID)
	if err != nil {
		return "", err
	}
	if card.Bill == nil || card.Bill.Text.Address == card.Session.Address {
		return "", errors.New("the order has the new address")
	}
	return "Its address is still " + card.Bill.Text.Address + ".", r.proposed(store.AddressChange, store.Rejected)
}
