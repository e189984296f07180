package payout

import (
	"context"
	"errors"
	"time"

	"countersign/guard"
	"countersign/store"
)

const (
	firstRetry = 5 * time.Second
	lastRetry  = 10 * time.Minute
)

// Watch pays out each action as it is applied, until ctx ends. One that fails is retried after a wait that doubles.
func Watch(ctx context.Context, gate *guard.Gate, by store.Name, perform guard.Perform, report func(guard.Listed)) error {
	retryAt := map[store.ActionID]time.Time{}
	due := func(a store.Action) bool { return !time.Now().Before(retryAt[a.ID]) }
	var seen store.Revision
	for {
		wait, cancel := context.WithTimeout(ctx, firstRetry)
		var err error
		seen, err = gate.Wait(wait, seen)
		cancel()
		if err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return unlessStopped(ctx, err)
		}
		for item, err := range gate.PayOut(ctx, by, perform, due) {
			if err != nil {
				return unlessStopped(ctx, err)
			}
			if delete(retryAt, item.ID); !item.Settled() {
				retryAt[item.ID] = time.Now().Add(min(firstRetry<<min(max(item.Payout.Attempts-1, 0), 10), lastRetry))
			}
			report(item)
		}
	}
}

// unlessStopped makes an interrupt, which is how watching ends, no failure.
func unlessStopped(ctx context.Context, err error) error {
	if errors.Is(err, context.Canceled) && errors.Is(ctx.Err(), context.Canceled) {
		return nil
	}
	return err
}
