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
	// stoppedRetry is the longest wait before a stopped payout is checked again, since what stopped it may have passed.
	stoppedRetry = time.Minute
)

// Watcher pays out each action as it is applied.
type Watcher struct {
	Gate  *guard.Gate
	By    store.Name
	Payer guard.Payer
	// Report gets each payout that has changed, and Trouble each failure of the store that it goes on after.
	Report  func(guard.Instruction)
	Trouble func(error)

	waits map[store.ActionID]wait
}

// wait is when a payout that didn't go through is tried again, unless someone has acted on it since.
type wait struct {
	version, tries int
	until          time.Time
}

// Run goes on until ctx ends. A payout that fails is retried after a wait that doubles. Once a first round has shown that
// it may pay, it also outlasts a store that goes away for a while.
func (w *Watcher) Run(ctx context.Context) error {
	w.waits = map[store.ActionID]wait{}
	w.Payer.Due = func(a store.Action) bool {
		return a.Version != w.waits[a.ID].version || !time.Now().Before(w.waits[a.ID].until)
	}
	var seen store.Revision
	for first, failing := true, false; ; first = false {
		err := w.round(ctx, &seen)
		switch {
		case errors.Is(ctx.Err(), context.Canceled): // an interrupt is how watching ends
			return nil
		case err != nil && (first || ctx.Err() != nil || errors.Is(err, store.ErrHalted) || errors.Is(err, store.ErrNewer)):
			return err
		case err != nil:
			if seen = (store.Revision{}); !failing {
				w.Trouble(err)
			}
			select {
			case <-ctx.Done():
			case <-time.After(time.Second):
			}
		}
		failing = err != nil
	}
}

func (w *Watcher) round(ctx context.Context, seen *store.Revision) (err error) {
	idle, cancel := context.WithTimeout(ctx, firstRetry)
	defer cancel()
	if *seen, err = w.Gate.Wait(idle, *seen); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	for in, err := range w.Gate.Pay(ctx, w.By, w.Payer) {
		if err != nil {
			return err
		}
		last := w.waits[in.ID]
		if delete(w.waits, in.ID); in.Version != last.version {
			w.Report(in)
		}
		pause := min(firstRetry<<min(last.tries, 10), lastRetry)
		if in.Payout.Stopped {
			pause = min(pause, stoppedRetry)
		}
		if !in.Settled() {
			w.waits[in.ID] = wait{in.Version, last.tries + 1, time.Now().Add(pause)}
		}
	}
	return ctx.Err()
}
