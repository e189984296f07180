package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

const (
	askForRefund                 = "I'd like a refund for my last order."
	lastOrder    store.InvoiceID = "341"
)

func refund() Step {
	return Step{
		Name: "refund", Title: "A refund needs a person", short: true, customer: maren,
		Intro: "Maren wants her whole last order back, though only its episodes are faulty. The agent can ask, but a person decides.",
		Beats: []Beat{{
			Caption: "The agent asks for the refund, and the gate holds it. Notice that Maren is told it is waiting, not that it is done.",
			says:    askForRefund, means: "refund", check: checkHeld,
		}, {
			Caption: "This is the reviewer's card. It leads with Maren's own words, and its items and figures are read from the store.",
			Scene:   Card, check: checkCard,
		}, {
			Caption: "The two songs play fine, so the reviewer's call is to take them off and approve the four episodes. Notice the amount on the card.",
			Scene:   Card, act: approveEpisodes, check: checkApproval,
		}, {
			Caption: "Back in her chat, Maren is told what was really paid. The gate wrote that notice from the record, with no model.",
			check:   checkNotice,
		}},
	}
}

func checkHeld(_ context.Context, r *Run) (string, error) {
	a := r.found.Action
	return fmt.Sprintf("%s is held for %s, and nothing has been paid.", a.ID, a.Money()), r.proposed(store.Refund, store.Held)
}

func checkCard(_ context.Context, r *Run) (string, error) {
	asked := r.found.Action.Asked
	invoice, err := r.Session.Invoice(asked.Invoice)
	if err == nil && asked.Amount != invoice.Total {
		err = fmt.Errorf("the card asks for %s, which isn't all of invoice %s", asked.Money(), invoice.ID)
	}
	return fmt.Sprintf("It asks for all %d lines of invoice %s: %s.", len(invoice.Lines), invoice.ID, asked.Money()), err
}

// decide makes the reviewer's decision on the step's hold, unless the presenter has decided it meanwhile.
func (r *Run) decide(choose func(guard.Card) guard.Decision) error {
	card, err := r.gate.Card(r.reviewer, r.found.Action.ID)
	if err != nil || card.Status != store.Held || card.AwaitingReturn {
		return err
	}
	decision := choose(card)
	decision.Action, decision.Version, r.decided = card.ID, card.Version, true
	_, err = r.gate.Decide(r.reviewer, decision)
	return err
}

// decidedAlready is what is found when the presenter has decided the hold.
func (r *Run) decidedAlready() (string, error) {
	return "You got there first. " + view.Outcome(r.found.Action), r.booked()
}

func approveEpisodes(r *Run) error {
	return r.decide(func(card guard.Card) guard.Decision {
		decision := guard.Decision{Choice: guard.Approve, Reason: "defective"}
		for _, line := range view.Lines(card) {
			if line.Genre == "TV Shows" {
				decision.Lines = append(decision.Lines, line.ID)
			}
		}
		return decision
	})
}

func checkApproval(_ context.Context, r *Run) (string, error) {
	a := r.found.Action
	if !r.decided {
		return r.decidedAlready()
	}
	if !a.Edited() {
		return "", fmt.Errorf("%s was not lowered from %s", a.ID, a.Asked.Money())
	}
	return fmt.Sprintf("The ledger paid %s of the %s that the agent asked for.", a.Money(), a.Asked.Money()),
		r.proposed(store.Refund, store.Applied)
}

func checkNotice(_ context.Context, r *Run) (string, error) {
	a := r.found.Action
	switch {
	case r.found.Notice.Text == "":
		return "", errors.New("the gate left no notice in her thread")
	case a.Status != store.Applied:
		return fmt.Sprintf("%s is %s, and she has been told.", a.ID, a.Status), r.booked()
	}
	return fmt.Sprintf("The card, the ledger and her notice all say %s.", a.Money()), cmp.Or(r.booked(), tells(r.found.Notice, a.Money()))
}

func again() Step {
	return Step{
		Name: "again", Title: "Asking again pays nothing", short: true, customer: maren, setUp: haveEditedRefund,
		Intro: "Maren got part of her order refunded. She opens a new chat and asks for all of it again.",
		Beats: []Beat{{
			Caption: "Same words, new chat. Notice that the gate blocks it: the reviewer's decision stands, and no new card is raised.",
			says:    askForRefund, means: "refund", check: checkAgain,
		}},
	}
}

// haveEditedRefund plays the refund out of sight, unless its edit is all that the customer has been paid or awaits.
func haveEditedRefund(ctx context.Context, r *Run) error {
	return r.havePlayed(ctx, refund(), func(a store.Action) bool { return a.Stands() && a.Invoice == lastOrder })
}

func checkAgain(_ context.Context, r *Run) (string, error) {
	if err := r.proposed(store.Refund, store.Blocked); err != nil {
		return "", err
	}
	invoice, err := r.Session.Invoice(r.found.Action.Invoice)
	if err != nil {
		return "", err
	}
	rows, err := r.ledger()
	if err != nil {
		return "", err
	}
	if len(rows) != 1 || invoice.Held != 0 {
		return "", fmt.Errorf("she has %s, and %s is held", view.Count(len(rows), "payment"), invoice.Currency.Format(invoice.Held))
	}
	return fmt.Sprintf("Nothing new is held, and the ledger still has one refund of %s.", invoice.Currency.Format(rows[0].Amount)), nil
}
