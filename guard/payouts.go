package guard

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"countersign/guard/internal/clean"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// Perform carries out an applied action in the shop's billing system, and returns that system's reference. It may be
// called again for the same action, so it must use the action's id as its idempotency key. It returns an error that
// wraps [ErrOutcomeUnknown] if it can't tell whether the money moved.
type Perform func(ctx context.Context, action store.Action) (ref string, err error)

// Payer carries out what is owed.
type Payer struct {
	// Perform returns the billing system's reference. Its error wraps ErrOutcomeUnknown, ErrPending or ErrNeedsPerson, or
	// else means that no money moved.
	Perform func(context.Context, Instruction) (ref string, err error)
	// Refresh, if it is set, reads the order's live state, which the gate imports before it checks the payout. If it
	// fails, nothing is sent.
	Refresh func(context.Context, Instruction) (store.Shop, error)
	// Due, if it is set, says which actions to try.
	Due func(store.Action) bool
	// LooksFirst promises that Perform looks for an earlier attempt before it sends, and sends nothing if the instruction
	// has a Stop. It is then also called to learn what became of a payout that may no longer be sent.
	LooksFirst bool
}

// Ways in which a payout can end, other than carried out or failed.
var (
	// ErrOutcomeUnknown marks a payout that may or may not have happened.
	ErrOutcomeUnknown = errors.New("the outcome is unknown")
	// ErrPending marks a payout that the billing system has taken and not finished. It is asked about again.
	ErrPending = errors.New("the billing system has yet to finish it")
	// ErrNeedsPerson marks a payout that wasn't sent, and that trying again won't mend. It stops until it is retried.
	ErrNeedsPerson = errors.New("a person must carry it out")
)

const (
	payoutJob = "payouts"
	payingOut = "pay out"
)

// Outbox lists the applied actions that the shop's billing system still owes.
func (g *Gate) Outbox() iter.Seq2[Listed, error] { return listed(g, store.Outbox, store.Applied) }

// PayOut hands each action in the outbox to perform, once, and yields it with the result recorded. It passes over
// those for which due, if it is not nil, is false. Only one process pays out at a time; another waits its turn.
//
// Each is checked again as it leaves. One that no longer fits its order is yielded as stopped, and not performed.
func (g *Gate) PayOut(ctx context.Context, by store.Name, perform Perform, due func(store.Action) bool) iter.Seq2[Listed, error] {
	payer := Payer{Due: due, Perform: func(ctx context.Context, in Instruction) (string, error) { return perform(ctx, in.Action) }}
	return func(yield func(Listed, error) bool) {
		for in, err := range g.Pay(ctx, by, payer) {
			if !yield(in.Listed, err) {
				return
			}
		}
	}
}

// Pay is [Gate.PayOut] for a payer that needs the order too.
func (g *Gate) Pay(ctx context.Context, by store.Name, payer Payer) iter.Seq2[Instruction, error] {
	return func(yield func(Instruction, error) bool) {
		release, err := g.store.Exclusive(ctx, payoutJob)
		if err != nil {
			yield(Instruction{}, err)
			return
		}
		defer release()
		for item, err := range g.Outbox() {
			if err == nil && payer.Due != nil && !payer.Due(item.Action) {
				continue
			}
			in := Instruction{Listed: item}
			if err == nil {
				in, err = g.pay(ctx, by, item.ID, payer)
			}
			if !yield(in, err) || err != nil {
				return
			}
		}
	}
}

func (g *Gate) pay(ctx context.Context, by store.Name, id store.ActionID, payer Payer) (in Instruction, err error) {
	step := func(fn func(*txn, store.Action) store.Action) error {
		return g.writeAs(by, senior(payingOut), func(t *txn) error {
			a, _ := store.Actions.Get(t.Tx, id)
			in = t.instruction(fn(t, a), payer.LooksFirst)
			return nil
		})
	}
	if err := ctx.Err(); err != nil {
		return in, err
	}
	if unread, err := g.refreshOrder(ctx, by, id, payer); err != nil {
		return in, err
	} else if unread != nil {
		err = step(func(t *txn, a store.Action) store.Action { return t.unsent(a, unread) })
		return in, err
	}
	var call bool
	var stop string
	// The attempt is on the trail before it starts, so a crash leaves "unknown" and not "never tried".
	if err := step(func(t *txn, a store.Action) store.Action {
		a, call, stop = t.depart(a, payer.LooksFirst)
		return a
	}); err != nil || !call {
		return in, err
	}
	in.Stop = stop
	ref, failure := payer.Perform(ctx, in)
	if failure != nil && ctx.Err() != nil || errors.Is(failure, context.DeadlineExceeded) {
		failure = marked{failure, ErrOutcomeUnknown}
	}
	err = step(func(t *txn, a store.Action) store.Action { return t.arrive(a, ref, failure, stop != "") })
	return in, err
}

// refreshOrder imports an order's live state. unread is why the payer couldn't get it.
func (g *Gate) refreshOrder(ctx context.Context, by store.Name, id store.ActionID, payer Payer) (unread, err error) {
	if payer.Refresh == nil {
		return nil, nil
	}
	in, err := g.Instruction(id)
	if err != nil || owed(in.Action) != nil || waitsForPerson(in.Payout) && !in.Payout.MayHaveLeft() {
		return nil, err
	}
	shop, unread := payer.Refresh(ctx, in)
	if unread != nil {
		return unread, ctx.Err()
	}
	if _, err = g.load(ctx, by, senior(payingOut), shop, Importing{}); errors.Is(err, ErrNothingUsable) {
		return errorf(ErrNeedsPerson, "the order's live state couldn't be used: run a sync to see why"), nil
	}
	return nil, err
}

// unsent records why an attempt couldn't begin.
func (t *txn) unsent(a store.Action, why error) store.Action {
	switch {
	case owed(a) != nil || waitsForPerson(a.Payout):
		return a
	case errors.Is(why, ErrNeedsPerson):
		return t.stop(a, []stop{{causePerson, why.Error()}})
	}
	return t.stop(a, []stop{{causeUnread, why.Error()}})
}

// depart checks a payout as it leaves. It says whether to call the payer, and why nothing may be sent if that is so.
func (t *txn) depart(a store.Action, looksFirst bool) (_ store.Action, call bool, why string) {
	if owed(a) != nil { // it was settled or voided meanwhile
		return a, false, ""
	}
	stops := t.stops(a, looksFirst)
	switch {
	case stops != nil:
		return t.stop(a, stops), looksFirst && a.Payout.MayHaveLeft(), explain(stops)
	case a.Payout.Pending && !a.Payout.Stopped: // asking after it is no new attempt
		return a, true, ""
	}
	return t.payoutEvent(a, store.EventPayoutStarted, ""), true, ""
}

// arrive records how an attempt ended. If the payer only looked, finding nothing changes nothing.
func (t *txn) arrive(a store.Action, ref string, failure error, onlyLooked bool) store.Action {
	switch {
	case failure == nil && (owed(a) == nil || a.Payout.State == store.PayoutVoided):
		return t.payoutEvent(a, store.EventSettled, ref)
	case failure == nil && trail.Note(t.Tx, a.Customer, a.Payout.Result) != clean.Reference(ref):
		return t.payoutEvent(a, store.EventNoted, "it was also carried out by the payout run, as "+ref+": check that it wasn't paid twice")
	case owed(a) != nil, onlyLooked, a.Payout.Pending && errors.Is(failure, ErrPending):
		return a
	case errors.Is(failure, ErrPending):
		return t.payoutEvent(a, store.EventPayoutPending, failure.Error())
	case errors.Is(failure, ErrOutcomeUnknown):
		return t.payoutEvent(a, store.EventPayoutUnknown, failure.Error())
	}
	if a = t.payoutEvent(a, store.EventPayoutFailed, failure.Error()); errors.Is(failure, ErrNeedsPerson) {
		a = t.stop(a, []stop{{causePerson, failure.Error()}})
	}
	return a
}

func (t *txn) payoutEvent(a store.Action, event store.Event, text string) store.Action {
	a = t.advance(a, event, store.Record{Text: trail.SealNote(t.Tx, a.Customer, clip(clean.Reference(text), MaxMessage))})
	if event == store.EventSettled {
		t.notify(a)
		t.review(a.Invoice, nil) // it may now be in a total that was read as someone else's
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

// Settle records by hand that the billing system has carried out an action, even one that was voided after it
// may have been sent.
func (g *Gate) Settle(by store.Name, id store.ActionID, ref string) (a store.Action, err error) {
	if _, err = checkText("reference", ref); err != nil {
		return a, err
	} else if ref = strings.TrimSpace(ref); ref == "" {
		return a, errors.New("the reference is empty: give the billing system's id for the payment")
	}
	err = g.writeAs(by, senior("settle it"), func(t *txn) error {
		if a, err = t.action(id); err != nil {
			return err
		}
		a, err = t.settle(a, ref)
		return err
	})
	return a, err
}

// settle takes a late result for a voided action too, since the money has moved whatever the books said.
func (t *txn) settle(a store.Action, ref string) (store.Action, error) {
	if err := owed(a); err != nil && (a.Payout.State != store.PayoutVoided || !a.Payout.Uncertain && !a.Token) {
		return a, err
	}
	return t.payoutEvent(a, store.EventSettled, ref), nil
}

// Retry lets a stopped payout go on at the next run. It takes a lead, and can't allow more than was collected.
func (g *Gate) Retry(by store.Name, id store.ActionID, note string) (a store.Action, err error) {
	if note, err = checkText("note", note); err != nil {
		return a, err
	}
	err = g.writeAs(by, lead("let a payout go on"), func(t *txn) error {
		if a, err = t.action(id); err != nil {
			return err
		} else if err := owed(a); err != nil {
			return err
		}
		stops := t.stops(a, false)
		if final := slices.DeleteFunc(slices.Clone(stops), func(s stop) bool { return s.cause != causeFinal }); len(final) > 0 {
			return fmt.Errorf("%s can't be sent: %s. Void it, or settle it if it has been carried out", a.ID, explain(final))
		}
		cleared := append(strings.Split(a.Payout.Cleared, ","), causesOf(stops)...)
		cleared = distinct(slices.DeleteFunc(cleared, func(cause string) bool { return cause == "" }), strings.TrimSpace)
		a = t.advance(a, store.EventPayoutRetried, store.Record{Causes: cleared, Text: trail.SealNote(t.Tx, a.Customer, note)})
		return nil
	})
	return a, err
}

// Void cancels an action that hasn't been carried out, and undoes it in the books. If the money may have moved, the lead
// must say that they have checked with the billing system.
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
		const check = "so the money may have moved: look in the billing system, then settle it, or void it as checked"
		switch err := owed(a); {
		case err != nil:
			return err
		case !checked && a.Payout.MayHaveLeft():
			return errorf(ErrMayHaveLeft, "an attempt to pay %s has no known outcome, %s", a.ID, check)
		case !checked && a.Token:
			return errorf(ErrMayHaveLeft, "%s may have heard that %s was approved, %s", a.Agent, a.ID, check)
		}
		a = t.notify(t.advance(a, store.EventVoided, store.Record{Text: trail.SealNote(t.Tx, a.Customer, note)}))
		t.review(a.Invoice, nil)
		return nil
	})
	return a, err
}
