package guard

import (
	"errors"
	"sync"

	"countersign/store"
)

// maxBatch is the most callers in one batch, which bounds how long it keeps other writers waiting.
const maxBatch = 128

// batcher lets the callers that are waiting share one transaction, as in a group commit. There is no timer: a lone
// caller goes at once, and a batch takes whoever arrived while the one before it ran. The zero value is ready.
type batcher[T any] struct {
	turn sync.Mutex
	mu   sync.Mutex
	open *batch[T]
}

type batch[T any] struct {
	items []T
	done  chan struct{}
	err   error
}

// do returns once run has taken the item, among others. Callers can join until it takes them, so it does that only once it
// has the store.
func (g *batcher[T]) do(item T, run func(take func() []T) error) error {
	g.mu.Lock()
	leads := g.open == nil || len(g.open.items) == maxBatch
	if leads {
		g.open = &batch[T]{done: make(chan struct{}), err: errors.New("another request in the same transaction crashed: try again")}
	}
	r := g.open
	r.items = append(r.items, item)
	g.mu.Unlock()
	if !leads {
		<-r.done
		return r.err
	}
	defer close(r.done)
	g.turn.Lock()
	defer g.turn.Unlock()
	take := func() []T {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.open == r {
			g.open = nil
		}
		return r.items
	}
	defer take() // run may fail first
	r.err = run(take)
	return r.err
}

// sharedRead is a small read that shares its transaction. fn may be run more than once.
func (g *Gate) sharedRead(fn func(*store.Tx)) error {
	return g.smallReads.do(fn, func(take func() []func(*store.Tx)) error {
		each := func(tx *store.Tx) {
			for _, fn := range take() {
				fn(tx)
			}
		}
		return g.store.View(func(tx *store.Tx) error { tx.Prefetch(1, each); each(tx); return nil })
	})
}
