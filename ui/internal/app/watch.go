package app

import (
	"context"
	"sync"
	"time"

	"countersign/guard"
	"countersign/store"
)

const (
	// calm is the least time between two changes that are announced, unless a hold arrives.
	calm = 600 * time.Millisecond
	// beat is how often the watcher looks for one meanwhile.
	beat = 25 * time.Millisecond
)

// watcher follows the store for every console of a process. Whichever console is first to wait does the looking.
type watcher struct {
	mu sync.Mutex
	// changes counts what has been announced, and err is set if the latest was a failure to look.
	changes int64
	err     error
	// looked is closed when the look that is under way ends. It is nil if there is none.
	looked chan struct{}
	last   storeState
}

// storeState is the store as it was when a change was announced.
type storeState struct {
	revision store.Revision
	newest   store.ActionID
	// calmUntil is when the next may be.
	calmUntil time.Time
}

// Changed waits until the store has changed, by any process, since the change numbered seen, and returns the latest's
// number. The first call passes 0, and returns at once. A failure to read the store counts as a change, and so does its end.
func (a *App) Changed(ctx context.Context, seen int64) (int64, error) {
	w := &a.shared.watcher
	if a.server != nil {
		w = &a.server.shared.watcher
	}
	for ctx.Err() == nil {
		w.mu.Lock()
		latest, err, looked, last := w.changes, w.err, w.looked, w.last
		mine := latest == seen && looked == nil
		if mine {
			w.looked = make(chan struct{})
		}
		w.mu.Unlock()
		switch {
		case latest != seen:
			return latest, err
		case mine:
			w.look(ctx, a.Gate, last)
		default:
			select {
			case <-looked:
			case <-ctx.Done():
			}
		}
	}
	return seen, ctx.Err()
}

// look announces the next change. If its console ends first it announces nothing, and another takes over.
func (w *watcher) look(ctx context.Context, gate *guard.Gate, last storeState) {
	now, err := last.next(ctx, gate)
	if err != nil {
		now = storeState{}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if ctx.Err() == nil {
		w.changes, w.err, w.last = w.changes+1, err, now
	}
	close(w.looked)
	w.looked = nil
}

// next waits for a change that is worth a reload.
func (last storeState) next(ctx context.Context, gate *guard.Gate) (now storeState, err error) {
	if now.revision, err = gate.Wait(ctx, last.revision); err != nil {
		return now, err
	}
	for {
		now.newest, err = gate.NewestHold()
		if err != nil || now.newest != last.newest || !time.Now().Before(last.calmUntil) {
			now.calmUntil = time.Now().Add(calm)
			return now, err
		}
		select {
		case <-ctx.Done():
			return now, ctx.Err()
		case <-time.After(beat):
		}
	}
}
