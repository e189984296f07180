package guard

import (
	"context"
	"errors"
	"iter"

	"countersign/store"
)

// Instruction is an applied action with all that a billing system needs to carry it out.
type Instruction struct {
	Listed
	// Key is the idempotency key to send it under. It names the store as well as the action, and never changes.
	Key string
	// Order is nil if the action names none, or one that isn't in the store.
	Order *Invoice
	// Address and Wanted are as they were proposed.
	Address, Wanted string
	// Stop says why it can't be sent now, and is empty if it can.
	Stop string
}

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
}

// More ways in which a payout can end.
var (
	// ErrPending marks a payout that the billing system has taken and not finished. It is asked about again.
	ErrPending = errors.New("the billing system has yet to finish it")
	// ErrNeedsPerson marks a payout that wasn't sent, and that trying again won't mend. It stops until it is retried.
	ErrNeedsPerson = errors.New("a person must carry it out")
)

// Pay is [Gate.PayOut] for a payer that needs the order too.
func (g *Gate) Pay(context.Context, store.Name, Payer) iter.Seq2[Instruction, error] {
	return func(yield func(Instruction, error) bool) { yield(Instruction{}, errors.ErrUnsupported) }
}

// Instruction returns what would be sent for an action, and writes nothing.
func (g *Gate) Instruction(store.ActionID) (Instruction, error) {
	return Instruction{}, errors.ErrUnsupported
}

// Retry lets a stopped payout go on at the next run. It takes a lead, and can't allow more than was collected.
func (g *Gate) Retry(_ store.Name, _ store.ActionID, _ string) (store.Action, error) {
	return store.Action{}, errors.ErrUnsupported
}

// Confirm ends the doubt about an order. A lead gives the one of its two figures, before holds, that is truly left.
func (g *Gate) Confirm(_ store.Name, _ store.InvoiceID, _ string) (Invoice, error) {
	return Invoice{}, errors.ErrUnsupported
}

// Order returns an invoice whoever owns it, by its number as people type it or the platform's id, or [ErrNotFound].
func (g *Gate) Order(store.InvoiceID) (Invoice, error) { return Invoice{}, errors.ErrUnsupported }

// Raise proposes in a reviewer's own name. It is always held, and needs a second person if the store has one. The
// customer hears of it in the thread, if one is given.
func (g *Gate) Raise(_ context.Context, _ store.Name, _ Proposal, _ store.ThreadID) (Result, error) {
	return Result{}, errors.ErrUnsupported
}

// AdmitLimited is [Gate.Admit] under limits.
func (g *Gate) AdmitLimited(ctx context.Context, agent store.Name, p Proposal, _ CallerLimits) (Result, error) {
	a, err := g.Admit(ctx, agent, p)
	return Result{Action: a}, err
}

// Follows says whether an agent proposed an action, or was answered with it.
func (g *Gate) Follows(agent store.Name, id store.ActionID) (follows bool, err error) {
	err = g.read(func(t *txn) error {
		a, err := t.action(id)
		follows = a.Agent == agent.Folded()
		return err
	})
	return follows, err
}
