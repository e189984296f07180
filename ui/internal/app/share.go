package app

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"
)

// shared lets the consoles of one server share their reads, so that twenty of them cost the store little more than one.
type shared struct {
	mu    sync.Mutex
	reads map[string]*sharedRead

	watcher watcher
}

// sharedRead is a read that hasn't started, and that others can still join.
type sharedRead struct {
	done   chan struct{}
	result any
	err    error
}

// gatherTime is how long a read waits for the other consoles, which the same change has woken.
const gatherTime = 3 * time.Millisecond

// Share runs read, unless another console of the same server is about to run one with the same key. The read always
// starts after it was asked for, so its result is never stale. It must not be changed.
func Share[T any](ctx context.Context, a *App, key string, read func(context.Context) (T, error)) (T, error) {
	if a.server == nil {
		return read(ctx)
	}
	s := &a.server.shared
	s.mu.Lock()
	r, joins := s.reads[key]
	if !joins {
		if r = (&sharedRead{done: make(chan struct{})}); s.reads == nil {
			s.reads = map[string]*sharedRead{}
		}
		s.reads[key] = r
	}
	s.mu.Unlock()
	if joins {
		if <-r.done; !errors.Is(r.err, context.Canceled) {
			result, _ := r.result.(T)
			return result, r.err
		}
		return read(ctx) // the console that was running it has gone
	}
	<-time.After(gatherTime)
	s.mu.Lock()
	delete(s.reads, key)
	s.mu.Unlock()
	defer close(r.done)
	result, err := read(ctx)
	r.result, r.err = result, cmp.Or(ctx.Err(), err)
	return result, err
}
