package guard

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"countersign/guard/internal/policy"
	"countersign/guard/internal/signals"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// claimLasts is long enough to look into a card, and short enough that one left over lunch comes free.
const claimLasts = 15 * time.Minute

func (t *txn) claim(a store.Action, choice Choice, record store.Record) (store.Action, error) {
	theirs := a.ClaimedBy != "" && a.ClaimedBy.Folded() != t.actor.Folded()
	switch {
	case theirs && t.role != store.RoleLead:
		return a, errorf(ErrNotAllowed, "%s has claimed %s until %s UTC: take another, or ask a lead to release it",
			a.ClaimedBy, a.ID, a.ClaimedUntil.Format(time.TimeOnly))
	case choice == Release && a.ClaimedBy == "":
		return a, errorf(ErrConflict, "nobody has claimed %s: there is nothing to release", a.ID)
	case choice == Release:
		return t.advance(a, store.EventReleased, record), nil
	}
	record.Until = t.now.Add(claimLasts)
	return t.advance(a, store.EventClaimed, record), nil
}

// ask gives the customer a full expiry period to answer, so that a question never leaves a hold open for ever.
func (t *txn) ask(a store.Action, question string, note store.Record) (store.Action, error) {
	if !a.PausedAt.IsZero() {
		return a, errorf(ErrConflict, "the customer has yet to answer the last question about %s: wait for that, or decide without it", a.ID)
	}
	if note.Text != "" {
		t.advance(a, store.EventNoted, note)
	}
	_, expires := t.deadlines()
	a = t.advance(a, store.EventAsked, store.Record{Text: trail.SealNote(t.Tx, a.Customer, question), Until: expires})
	thread := t.threadOf(a)
	thread.Asking = distinct(append(thread.Asking, a.ID), func(id store.ActionID) store.ActionID { return id })
	t.say(thread, store.Message{Role: store.SpeakerPerson, Text: fmt.Sprintf("About your request %s: %s", a.ID, question)})
	return a, nil
}

func awaitsAnswer(a store.Action) bool { return a.Status == store.Held && !a.PausedAt.IsZero() }

// Answer records the customer's answer to a reviewer's question when it came by another way than our chat, as through
// an outside agent.
func (g *Gate) Answer(by store.Name, id store.ActionID, answer string) (a store.Action, err error) {
	if answer, err = checkText("answer", answer); err != nil {
		return a, err
	} else if answer == "" {
		return a, errors.New("the answer is empty: write what the customer said")
	}
	err = g.writeAs(by, staff("record an answer"), func(t *txn) error {
		if a, err = t.action(id); err != nil {
			return err
		} else if !awaitsAnswer(a) {
			return fmt.Errorf("no question about %s is open: ask one with `console ask`", a.ID)
		}
		a = t.advance(a, store.EventAnswered, store.Record{Text: trail.SealNote(t.Tx, a.Customer, answer)})
		return nil
	})
	return a, err
}

// Answer takes the turn's message as the answer to the questions that reviewers have open in its thread, and returns
// their holds. With none open it does nothing.
func (t *Turn) Answer() (answered []store.Action, err error) {
	open := func(tx *txn) (holds []store.Action) {
		for _, id := range t.asking {
			if a, err := tx.action(id); err == nil && awaitsAnswer(a) && a.Customer == t.customer {
				holds = append(holds, a)
			}
		}
		return holds
	}
	if t.asking == nil {
		return nil, nil
	}
	if err := t.gate.read(func(tx *txn) error { answered = open(tx); return nil }); err != nil || answered == nil {
		return nil, err
	}
	err = t.write(func(tx *txn, thread store.Thread) {
		answered = open(tx)
		for i, a := range answered {
			answered[i] = tx.advance(a, store.EventAnswered, store.Record{
				Actor: "customer", Role: store.RoleCustomer, Text: trail.SealNote(tx.Tx, a.Customer, t.Message),
			})
		}
		thread.Updated = tx.now
		thread.Asking = slices.DeleteFunc(thread.Asking, func(id store.ActionID) bool { return slices.Contains(t.asking, id) })
		store.Threads.Of(t.customer).Put(tx.Tx, thread.ID, thread)
	})
	return answered, err
}

// Routine says whether a hold has no flag beyond its kind needing a person, which lets it be decided in a batch. A new
// address is never routine, since nothing but a person's reading of it can check it.
func Routine(a store.Action) bool {
	untouched := a.EscalatedBy == nil && a.Votes == nil && a.PausedAt.IsZero() && !a.AwaitingReturn
	return a.Status == store.Held && untouched && !a.Is(store.AddressChange) &&
		!slices.ContainsFunc(a.Findings, func(f store.Finding) bool { return !Usual(a.Terms, f) })
}

// Usual says whether a finding is only that a person must decide: because of the kind, or of the door that it came by.
func Usual(t store.Terms, f store.Finding) bool {
	ofItsKind := string(f.Rule) == string(t.Kind) || string(f.Rule) == string(store.Refund) && t.Refunds()
	return f.Effect == store.Held && (ofItsKind || f.Rule == "caller:supervised")
}

// DecideAll approves or rejects routine holds together, with a trail record for each. If any one of them can't be
// decided as it was shown, none is.
func (g *Gate) DecideAll(by store.Name, decisions []Decision) (decided []store.Action, err error) {
	err = g.writeAs(by, staff("decide them"), func(t *txn) error {
		if err := t.checkRoutine(decisions); err != nil {
			return errors.New("none was decided, because of one: " + err.Error())
		}
		for _, d := range decisions {
			a, err := t.decideRoutine(d)
			if err != nil {
				// Nothing is committed, so a recheck is not on any card and must not be reported as if it were.
				return errors.New("none was decided, because of one: " + err.Error())
			}
			decided = append(decided, a)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return decided, nil
}

// checkRoutine judges each hold as its card does. It comes before the first approval, which would be an earlier refund
// to the next. Signals stop only approvals.
func (t *txn) checkRoutine(decisions []Decision) error {
	reader := signals.NewReader(t.Tx, t.now)
	for _, d := range decisions {
		card, err := t.card(t.actor, d.Action)
		switch {
		case err != nil:
			return err
		case card.Status == store.Held && !Routine(card.Action):
			return fmt.Errorf("%s is flagged: decide it by itself", card.ID)
		}
		for _, signal := range signalsOf(reader, card.Action, card.Orders) {
			if signal.Warning != "" && d.Choice == Approve {
				return fmt.Errorf("%s is flagged (%s): decide it by itself", card.ID, signal.Text)
			}
		}
	}
	return nil
}

func (t *txn) decideRoutine(d Decision) (a store.Action, err error) {
	if d, err = d.checked(); err != nil {
		return a, err
	}
	if d.Choice != Approve && d.Choice != Reject || d.Amount != "" || d.Lines != nil || d.Units != nil || d.OnReturn {
		return a, errors.New("holds are approved or rejected together only as they stand: edit one at a time")
	}
	if a, err = t.decide(d); errors.Is(err, ErrRechecked) {
		return a, fmt.Errorf("the facts have changed under %s: decide it by itself", a.ID)
	}
	return a, err
}

// Need is an action that is waiting for a lead, and why.
type Need struct {
	Listed
	Why string
}

// Needs lists what only a lead can move on: stopped and failed payouts, then holds that are escalated, await a second
// approver, are over a reviewer's limit or on an order in doubt. It leaves out those that this person may not approve.
func (g *Gate) Needs(by store.Name) iter.Seq2[Need, error] {
	return func(yield func(Need, error) bool) {
		var inForce *policy.Policy
		if err := g.read(func(t *txn) error { inForce = t.policy; return nil }); err != nil {
			yield(Need{}, err)
			return
		}
		for _, list := range []iter.Seq2[Listed, error]{g.Outbox(), g.Holds()} {
			for item, err := range list {
				limits, _ := inForce.LimitsFor(item.Currency)
				why := needsLead(item.Action, by, limits)
				if (err != nil || why != "") && !yield(Need{item, why}, err) {
					return
				}
			}
		}
	}
}

func needsLead(a store.Action, by store.Name, limits policy.Limits) string {
	switch {
	case a.Payout.Stopped:
		return "payout stopped"
	case a.Payout.State == store.PayoutFailed || a.Payout.State == store.PayoutUnknown && !a.Payout.Pending:
		return "payout " + string(a.Payout.State)
	case a.Status != store.Held || a.AwaitingReturn || includes(a.EscalatedBy, by) || includes(a.Votes, by):
		return ""
	case a.Votes != nil:
		return "second approver"
	case a.EscalatedBy != nil:
		return "escalated"
	case a.Amount > max(limits.Reviewer, limits.Trainee):
		return "over others' limits"
	case slices.ContainsFunc(a.Findings, func(f store.Finding) bool { return f.Rule == policy.RuleDoubt }):
		return "order in doubt"
	}
	return ""
}

// Overridden says whether a lead's token or a model's answer turned a block on the action into a hold.
func Overridden(a store.Action) bool {
	return slices.ContainsFunc(a.Findings, func(f store.Finding) bool { return f.Softened != "" })
}
