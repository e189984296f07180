package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"countersign/guard/internal/books"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// ErrEndpointGone marks an endpoint's answer that it wants no more. Its webhook is disabled, and keeps its place.
var ErrEndpointGone = errors.New("it asked for no more")

// pageSize is the most records that one transaction reads.
const pageSize = 200

// place is how far a webhook has got: see [store.Webhook.Cursor].
type place struct {
	record int64
	due    string
	// leaf is the record's hash. If the trail has another there, the store has been restored, and the place is void.
	leaf tlog.Hash
}

// waiting is a step forward for a webhook. One with no event passes over a page that had nothing for it.
type waiting struct {
	event *WebhookEvent
	after place
}

// nextEvents reads a page of what comes after a webhook's cursors: records first, and then holds that are overdue.
func nextEvents(tx *store.Tx, row store.Webhook, now time.Time) (steps []waiting) {
	wants := func(t store.WebhookType) bool { return row.Types == nil || slices.Contains(row.Types, t) }
	at := func(record int64, due string) place { return place{record, due, trail.Leaf(tx, record)} }
	last := row.Cursor
	page := store.Trail.After(store.Num(row.Cursor)).List(tx, pageSize)
	for _, data := range page {
		last++
		record, err := store.ParseRecord(data)
		if err != nil {
			tx.Fail(fmt.Errorf("record %d is unreadable (%w): run `console audit verify`", last, err))
		} else if event, ok := eventOf(tx, record); ok && wants(event.Type) {
			steps = append(steps, waiting{&event, at(last, row.DueCursor)})
		}
	}
	// Passing over a shorter page isn't worth a write, which would double the commits of a quiet store.
	if len(page) == pageSize {
		return append(steps, waiting{after: at(last, row.DueCursor)})
	}
	if !wants(actionOverdue) {
		return steps
	}
	// Keys have whole seconds, and this one sorts before every hold that is due in the present second.
	for key, id := range store.Queue.After(row.DueCursor).Through(books.QueueKey(now, store.Action{})).All(tx) {
		if a, _ := store.Actions.Get(tx, id); books.Current(a, now).Status == store.Held && a.PausedAt.IsZero() && !a.AwaitingReturn {
			steps = append(steps, waiting{new(overdueEvent(tx, a)), at(last, key)})
		}
		if len(steps) >= pageSize {
			break
		}
	}
	return steps
}

// waitingFor finds nothing for a webhook that is removed or disabled.
func (s Set) waitingFor(id store.WebhookID) (steps []waiting, err error) {
	err = s.Store.View(func(tx *store.Tx) error {
		if row, ok := store.Webhooks.Get(tx, id); ok && !row.Disabled {
			steps = store.Prefetched(tx, 2, func(tx *store.Tx) []waiting { return nextEvents(tx, row, s.Now()) })
		}
		return nil
	})
	return steps, err
}

// Backlog counts the events that wait for a webhook, up to most, and says when the oldest happened.
func (s Set) Backlog(hook Webhook, most int) (count int, oldest time.Time, err error) {
	for row := hook.Webhook; count < most; {
		var steps []waiting
		if err = s.Store.View(func(tx *store.Tx) error { steps = nextEvents(tx, row, s.Now()); return nil }); err != nil || steps == nil {
			return count, oldest, err
		}
		for _, step := range steps {
			if row.Cursor, row.DueCursor = step.after.record, step.after.due; step.event != nil {
				count, oldest = count+1, cmp.Or(oldest, step.event.At)
			}
		}
	}
	return most, oldest, nil
}

// Deliver hands the events that wait for a webhook to send, and moves its cursor past each one that went.
func (s Set) Deliver(ctx context.Context, id store.WebhookID, send func(WebhookEvent) error) error {
	if steps, err := s.waitingFor(id); err != nil || steps == nil {
		return err
	}
	release, err := s.Store.Exclusive(ctx, "webhook."+string(id))
	if err != nil {
		return err
	}
	defer release()
	for {
		steps, err := s.waitingFor(id)
		if err != nil || steps == nil {
			return err
		}
		for _, step := range steps {
			if moved, err := s.deliver(ctx, id, step, send); err != nil || !moved {
				return err
			}
		}
	}
}

// deliver takes one step. The webhook doesn't move if it was removed, or the store replaced, in the meantime.
func (s Set) deliver(ctx context.Context, id store.WebhookID, step waiting, send func(WebhookEvent) error) (moved bool, err error) {
	if step.event != nil {
		err = send(*step.event)
	}
	if err != nil && ctx.Err() != nil { // an interrupt is not the endpoint's failure
		return false, ctx.Err()
	} else if err != nil {
		return false, errors.Join(err, s.change(id, func(_ *store.Tx, row *store.Webhook) {
			row.Failure, row.Failures, row.FailingSince = err.Error(), row.Failures+1, cmp.Or(row.FailingSince, s.Now())
			row.Disabled = errors.Is(err, ErrEndpointGone)
		}))
	}
	err = s.change(id, func(tx *store.Tx, row *store.Webhook) {
		if moved = trail.Leaf(tx, step.after.record) == step.after.leaf; !moved {
			return
		}
		if row.Cursor, row.DueCursor = step.after.record, step.after.due; step.event != nil {
			row.Delivered++
			clearFailure(row)
		}
	})
	return moved, err
}

func clearFailure(row *store.Webhook) {
	row.Failure, row.Failures, row.FailingSince, row.Disabled = "", 0, time.Time{}, false
}
