package simulation

import (
	"context"
	"errors"
	"fmt"

	"countersign/guard"
	"countersign/store"
)

// Channel is how the shop's news reaches the gate, and how payouts leave it. [Files] is the usual one. A connector's
// tests give one that keeps a fake service in step with the model.
type Channel interface {
	// Live says that the gate reads the biller itself, at each Deliver and before each payout. Deliver can then ignore
	// its file, and payouts are held to what the biller really has left.
	Live() bool
	// Mirror is told of a step that has just changed an order, as it now stands: a staff refund is its last. If it
	// returns false, the service has no such thing, and the step is undone.
	Mirror(step Kind, order *Order) bool
	Deliver(ctx context.Context, gate *guard.Gate, file File) error
	// Pay tries each payout that is owed, once, and tells the Biller of every refund that it really makes. The step is
	// Pay, or says what goes wrong: PayFails and PayHangs move no money, and PayUnheard moves it and loses the reply.
	Pay(ctx context.Context, gate *guard.Gate, step Kind, biller Biller) error
}

// Lead is the store's lead, in whose name a Channel imports and pays.
const Lead store.Name = "lead"

// Biller is the model's books, as a payout meets them.
type Biller struct{ run *run }

// Refund records that money has moved for one of our actions.
func (b Biller) Refund(action store.Action, key, id string, amount store.Cents) {
	b.run.paid(action, Refund{ID: id, Amount: amount, At: b.run.now, Action: action.ID, Key: key})
}

// under finds the refund that stands under an idempotency key.
func (b Biller) under(key string) (Refund, bool) {
	return b.run.findRefund(func(r Refund) bool { return r.Key == key && !r.Failed })
}

// Files is a shop that imports CSV exports, and pays out with a program. That honours idempotency keys and checks
// nothing else, as a bank transfer doesn't, so only the gate stands between it and an overpayment.
type Files struct{}

// Live is false: the gate knows only what files have said.
func (Files) Live() bool { return false }

// Mirror has nothing to do, since exports are written from the model.
func (Files) Mirror(Kind, *Order) bool { return true }

// Deliver imports the file as the command does.
func (Files) Deliver(ctx context.Context, gate *guard.Gate, file File) error {
	return importFile(ctx, gate, file)
}

// Pay runs the payout program.
func (Files) Pay(ctx context.Context, gate *guard.Gate, step Kind, biller Biller) error {
	return payOut(ctx, gate, func(action store.Action, key string) (string, error) {
		refund, made := biller.under(key)
		switch {
		case step == PayFails && !made:
			biller.run.say("  %s is declined", action.ID)
			return "", errors.New("declined")
		case step == PayHangs:
			biller.run.hung(action)
			return "", guard.ErrOutcomeUnknown
		case !made:
			refund.ID = fmt.Sprint("re_ours", biller.run.next())
			biller.Refund(action, key, refund.ID, action.Amount)
		}
		if step == PayUnheard {
			return "", guard.ErrOutcomeUnknown
		}
		return refund.ID, nil
	})
}
