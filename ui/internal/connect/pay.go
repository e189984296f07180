package connect

import (
	"context"
	"errors"
	"fmt"
	"time"

	"countersign/guard"
	"countersign/store"
)

// MaxRefunds is how many refunds are made for one payout, each after the last has failed, before a person is asked.
const MaxRefunds = 2

// IdempotencyKey is the key to send a payout's refund under. A billing system answers a key that it has seen with its
// first answer, so a refund that follows a failed one needs another. Only the billing system's own word that a refund
// failed changes the key: a lost reply never does.
func IdempotencyKey(payoutKey string, failed int) string {
	if failed == 0 {
		return payoutKey
	}
	return fmt.Sprintf("%s-retry%d", payoutKey, failed)
}

// Payer carries out payouts through a service.
func Payer(gate *guard.Gate, service Service) guard.Payer {
	return guard.Payer{
		LooksFirst: true,
		Refresh: func(ctx context.Context, in guard.Instruction) (store.Shop, error) {
			if err := needOrder(service, in); err != nil {
				return store.Shop{}, err
			}
			at := gate.Now()
			order, err := service.Order(ctx, in.Order.Invoice)
			if err != nil {
				return store.Shop{}, err
			}
			if order.Unreadable != nil {
				return store.Shop{}, ForPerson("%s's order %s can't be read: %w", service.Name(), in.Order.Name(), order.Unreadable)
			}
			return shopOf(gate, []Order{order}, at)
		},
		Perform: func(ctx context.Context, in guard.Instruction) (string, error) { return perform(ctx, service, in) },
	}
}

func needOrder(service Service, in guard.Instruction) error {
	switch {
	case in.Invoice == "":
		return ForPerson("it names no order, so %s can't carry it out", service.Name())
	case in.Order == nil:
		return ForPerson("its order %s isn't in the store, so it can't be checked: sync, then retry it", in.Invoice)
	}
	return nil
}

// Preview says what would be sent for an instruction, and sends nothing.
func Preview(ctx context.Context, service Service, in guard.Instruction) (Plan, error) {
	if err := needOrder(service, in); err != nil {
		return Plan{}, err
	}
	plan, err := service.Plan(ctx, in)
	if err != nil || len(plan.Requests) == 0 {
		return plan, err
	}
	// A payout that the gate has stopped is still looked up, since an earlier attempt may have gone through.
	if in.Stop != "" {
		return Plan{}, ForPerson("%s", in.Stop)
	}
	return plan, paidWithoutKey(service, in)
}

// paidWithoutKey finds a refund that may be an earlier attempt, though it has no key: a payout program made it, or staff
// did when they saw ours go wrong.
func paidWithoutKey(service Service, in guard.Instruction) error {
	if !in.Payout.Uncertain && !in.Payout.Reversed {
		return nil
	}
	for _, outside := range in.Order.Outside {
		if outside.Amount == in.Amount && !outside.At.Before(in.DecidedAt.Truncate(time.Second)) {
			return ForPerson("since it was approved, %s has had a refund of the same amount without its key (%s): "+
				"settle it if that is this one, or else refund it by hand", service.Name(), outside.ID)
		}
	}
	return nil
}

func perform(ctx context.Context, service Service, in guard.Instruction) (ref string, err error) {
	plan, err := Preview(ctx, service, in)
	if err != nil && in.Payout.Pending && !errors.Is(err, guard.ErrNeedsPerson) && !errors.Is(err, guard.ErrOutcomeUnknown) {
		err = Errorf(guard.ErrPending, "%w", err) // not being able to ask is no news of it
	}
	if err != nil {
		return plan.Ref, err
	}
	ref = plan.Ref
	for _, request := range plan.Requests {
		if ref, err = request.Send(ctx); err != nil {
			break
		}
	}
	if !errors.Is(err, guard.ErrOutcomeUnknown) {
		return ref, err
	}
	// Often only the reply was lost, and a second look finds the refund.
	again, lookErr := service.Plan(ctx, in)
	if lookErr == nil && len(again.Requests) == 0 || errors.Is(lookErr, guard.ErrPending) {
		return again.Ref, lookErr
	}
	return "", err
}
