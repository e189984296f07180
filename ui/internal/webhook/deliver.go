package webhook

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"countersign/guard"
	"countersign/store"
)

const (
	// lookEvery also bounds how late an overdue hold is told, since that changes nothing in the store.
	lookEvery  = time.Second
	firstRetry = 2 * time.Second
	lastRetry  = 10 * time.Minute
)

// Attempt is an event that was delivered, or else why a webhook's events weren't.
type Attempt struct {
	// Webhook is empty if the store couldn't be read.
	Webhook store.WebhookID
	Host    string
	// Event is the id that the endpoint sees, and About that of the action, handoff or dispute.
	Event string
	Type  store.WebhookType
	About string
	Err   error
}

// Report is told of each attempt, one at a time.
type Report func(Attempt)

func (r Report) serial() Report {
	var mu sync.Mutex
	return func(a Attempt) {
		mu.Lock()
		defer mu.Unlock()
		r(a)
	}
}

// Deliver sends each webhook what waits for it, without regard to earlier failures. A slow endpoint holds up no other.
func Deliver(ctx context.Context, gate *guard.Gate, report Report) error {
	hooks, err := gate.Webhooks()
	report = report.serial()
	var each sync.WaitGroup
	for _, hook := range hooks {
		each.Go(func() { _ = deliverTo(ctx, gate, hook, report) }) // it is reported
	}
	each.Wait()
	return errors.Join(err, ctx.Err())
}

func deliverTo(ctx context.Context, gate *guard.Gate, hook guard.Webhook, report Report) error {
	attempt, err := Attempt{Webhook: hook.ID, Host: hook.Host}, hook.Unreadable
	if err == nil {
		err = gate.DeliverEvents(ctx, hook.ID, func(e guard.WebhookEvent) error {
			attempt.Event, attempt.Type, attempt.About = e.ID, e.Type, data(hook.ID, e).ID
			err := send(ctx, hook, e)
			if err == nil {
				report(attempt)
			}
			return err
		})
	}
	if errors.Is(err, guard.ErrEndpointGone) {
		err = fmt.Errorf("%w, so it is disabled until `console webhook test %s` gets through", err, hook.ID)
	}
	if attempt.Err = err; err != nil && ctx.Err() == nil {
		report(attempt)
	}
	return err
}

// Watch delivers events as they happen, until ctx ends. It outlasts a store or an endpoint that is down.
func Watch(ctx context.Context, gate *guard.Gate, report Report) {
	watch(ctx, gate, report.serial(), time.Tick(lookEvery))
}

// schedule is when a webhook is next tried. Whoever is trying it holds the lock.
type schedule struct {
	sync.Mutex
	wait time.Duration
	next time.Time
	// failing says that the store had a failure for it, when it was last looked at.
	failing bool
}

// due doesn't wait once the stored failure has gone, which means that a test or another process got through.
func (s *schedule) due(hook guard.Webhook, now time.Time) bool {
	mended := s.failing && hook.Failure == ""
	s.failing = hook.Failure != ""
	return mended || !now.Before(s.next)
}

// note doubles the wait after each failure, unless the endpoint asked for a longer one.
func (s *schedule) note(err error, now time.Time) {
	if err == nil {
		s.wait, s.next = 0, now
		return
	}
	refused, _ := errors.AsType[refusal](err)
	s.wait = min(max(2*s.wait, firstRetry, refused.wait), lastRetry)
	s.next = now.Add(s.wait)
}

func watch(ctx context.Context, gate *guard.Gate, report Report, ticks <-chan time.Time) {
	var each sync.WaitGroup
	defer each.Wait()
	schedules, readable := map[store.WebhookID]*schedule{}, true
	for {
		hooks, err := gate.Webhooks()
		if err != nil && readable {
			report(Attempt{Err: err})
		}
		readable = err == nil
		for _, hook := range hooks {
			if schedules[hook.ID] == nil {
				schedules[hook.ID] = new(schedule)
			}
			if s := schedules[hook.ID]; s.TryLock() {
				each.Go(func() {
					defer s.Unlock()
					if s.due(hook, gate.Now()) {
						s.note(deliverTo(ctx, gate, hook, report), gate.Now())
					}
				})
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}
