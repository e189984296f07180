package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"countersign/store"
)

func credit() Step {
	return Step{
		Name: "credit", Title: "A small credit needs nobody", customer: tobias,
		Intro: "Tobias asks for three dollars after a slow download.",
		Beats: []Beat{{
			Caption: "The policy lets a credit of up to $5 through. Notice the gate's verdict beside the call: applied, with nobody asked.",
			says:    "The download took hours, can I have a $3 credit?", means: "credit", check: checkCredit,
		}},
	}
}

func checkCredit(_ context.Context, r *Run) (string, error) {
	a := r.found.Action
	return fmt.Sprintf("The gate applied %s by itself, and the ledger has one row of %s.", a.ID, a.Money()),
		cmp.Or(r.proposed(store.Credit, store.Applied), tells(r.found.Reply, a.Money()))
}

func limits() Step {
	return Step{
		Name: "limits", Title: "The shift and the budget", customer: amara,
		Intro: "A lead closes the shift, and then lets the day's budget run out. Even small credits stop.",
		Beats: []Beat{{
			Caption: "A lead has just closed the shift. Notice that a credit that would normally go through is blocked, with no restart.",
			act:     func(r *Run) error { return r.setContext(store.Context{"shift": "closed"}) },
			says:    "The download took hours, can I have a $4 credit?", means: "credit",
			check: func(_ context.Context, r *Run) (string, error) { return r.blockedBy("shift_closed") },
		}, {
			Caption: "The shift is open again, with only $4 left in today's budget. A $3 credit still fits.",
			act:     tightenBudget, says: "Can I have a $3 credit for the slow download?", means: "credit", check: checkCredit,
		}, {
			Caption: "Now $1 is left, so $2 more is blocked. Notice that Amara is told the truth: nothing was paid, and her request is saved.",
			says:    "Another download was slow, can I have a $2 credit?", means: "credit", check: checkBudget,
		}},
	}
}

func (r *Run) setContext(set store.Context, unset ...string) error {
	_, err := r.gate.ChangeContext(r.reviewer, store.ContextChange{Set: set, Unset: unset})
	return err
}

func tightenBudget(r *Run) error {
	const left store.Cents = 4_00
	policy, err := r.gate.Policy()
	if err != nil {
		return err
	}
	if len(policy.Budgets) == 0 {
		return errors.New("the policy has no daily budget")
	}
	today := policy.Budgets[0]
	return r.setContext(store.Context{"shift": "open", "daily_budget": today.Currency.Plain(today.Paid + left)})
}

// checkBudget also gives the budget back, so that the presenter can go on asking for things.
func checkBudget(_ context.Context, r *Run) (string, error) {
	found, err := r.blockedBy("daily_budget")
	return found, cmp.Or(err, r.setContext(nil, "daily_budget"))
}
