package guard

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// Perform carries out an applied action in the shop's billing system, and returns that system's reference. It may be
// called again for the same action, so it must use the action's id as its idempotency key. It returns an error that
// wraps [ErrOutcomeUnknown] if it can't tell whether the money moved.
type Perform func(ctx context.Context, action store.Action) (ref string, err error)

// ErrOutcomeUnknown marks a payout that may or may not have happened.
var ErrOutcomeUnknown = errors.New("the outcome is unknown")

const payoutJob = "payouts"

// Outbox lists the applied actions that the shop's billing system still owes.
func (g *Gate) Outbox() iter.Seq2[Listed, error] { return listed(g, store.Outbox, store.Applied) }

// PayOut hands each action in the outbox to perform, once, and yields it with the result recorded. It passes over
// those for which due, if it is not nil, is false. Only one process pays out at a time; another waits its turn.
func (g *Gate) PayOut(ctx context.Context, by store.Name, perform Perform, due func(store.Action) bool) iter.Seq2[Listed, error] {
	return func(yield func(Listed, error) bool) {
		release, err := g.store.Exclusive(ctx, payoutJob)
		if err != nil {
			yield(Listed{}, err)
			return
		}
		defer release()
		for item, err := range g.Outbox() {
			if err == nil && due != nil && !due(item.Action) {
				continue
			}
			if err == nil {
				item, err = g.payOut(ctx, by, item, perform)
			}
			if !yield(item, err) || err != nil {
				return
			}
		}
	}
}

func (g *Gate) payOut(ctx context.Context, by store.Name, item Listed, perform Perform) (Listed, error) {
	var open bool
	step := func(event store.Event, text string) error {
		return g.writeAs(by, senior("pay out"), func(t *txn) error {
			a, _ := store.Actions.Get(t.Tx, item.ID)
			if open = owed(a) == nil; open { // else it was settled by hand meanwhile
				a = t.payoutEvent(a, event, text)
			}
			item = list(t.Tx, a)
			return nil
		})
	}
	if err := ctx.Err(); err != nil {
		return item, err
	}
	// The attempt is on the trail before it starts, so a crash leaves "unknown" and not "never tried".
	if err := step(store.EventPayoutStarted, ""); err != nil || !open {
		return item, err
	}
	ref, err := perform(ctx, item.Action)
	switch {
	case err == nil:
		err = step(store.EventSettled, ref)
	case errors.Is(err, ErrOutcomeUnknown) || errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil:
		err = step(store.EventPayoutUnknown, err.Error())
	default:
		err = step(store.EventPayoutFailed, err.Error())
	}
	return item, err
}

func (t *txn) payoutEvent(a store.Action, event store.Event, text string) store.Action {
	a = t.advance(a, event, store.Record{Text: trail.SealNote(t.Tx, a.Customer, clip(Redact(text), MaxMessage))})
	if event == store.EventSettled {
		t.notify(a)
	}
	return a
}

func owed(a store.Action) error {
	switch {
	case a.Status != store.Applied:
		return fmt.Errorf("%s is %s, so nothing is owed on it: `console payouts` lists what is", a.ID, a.Status)
	case a.Settled():
		return fmt.Errorf("%s has already been carried out: `console payouts` lists what hasn't", a.ID)
	}
	return nil
}

// Settle records by hand that the billing system has carried out an action.
func (g *Gate) Settle(by store.Name, id store.ActionID, ref string) (a store.Action, err error) {
	if ref, err = checkText("reference", ref); err != nil {
		return a, err
	} else if ref == "" {
		return a, errors.New("the reference is empty: give the billing system's id for the payment")
	}
	err = g.writeAs(by, senior("settle it"), func(t *txn) error {
		if a, err = t.action(id); err != nil {
			return err
		}
		if err := owed(a); err != nil {
			return err
		}
		a = t.payoutEvent(a, store.EventSettled, ref)
		return nil
	})
	return a, err
}

// Void cancels an action that hasn't been carried out, and undoes it in the books. If an attempt's outcome is unknown,
// the lead must say that they have checked with the billing system.
func (g *Gate) Void(ctx context.Context, by store.Name, id store.ActionID, checked bool, note string) (a store.Action, err error) {
	if note, err = checkText("note", note); err != nil {
		return a, err
	}
	if checked { // an attempt may be under way, and its result must be in first
		release, err := g.store.Exclusive(ctx, payoutJob)
		if err != nil {
			return a, err
		}
		defer release()
	}
	err = g.writeAs(by, lead("void it"), func(t *txn) error {
		if a, err = t.action(id); err != nil {
			return err
		}
		if err := owed(a); err != nil {
			return err
		}
		if !checked && (a.Payout.Uncertain || a.Payout.State == store.PayoutUnknown) {
			return fmt.Errorf("an attempt to pay %s has no known outcome, so the money may have moved: "+
				"look in the billing system, then settle it, or void it with --checked", a.ID)
		}
		a = t.notify(t.advance(a, store.EventVoided, store.Record{Text: trail.SealNote(t.Tx, a.Customer, note)}))
		return nil
	})
	return a, err
}
