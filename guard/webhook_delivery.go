package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/trail"
	"countersign/store"

	"golang.org/x/mod/sumdb/tlog"
)

// ErrEndpointGone marks an endpoint's answer that it wants no more. Its webhook is disabled, and keeps its place.
var ErrEndpointGone = errors.New("it asked for no more")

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
		if a, _ := store.Actions.Get(tx, id); current(a, now).Status == store.Held && a.PausedAt.IsZero() && !a.AwaitingReturn {
			steps = append(steps, waiting{new(overdueEvent(tx, a)), at(last, key)})
		}
		if len(steps) >= pageSize {
			break
		}
	}
	return steps
}

// waitingFor finds nothing for a webhook that is removed or disabled.
func (g *Gate) waitingFor(id store.WebhookID) (steps []waiting, err error) {
	err = g.store.View(func(tx *store.Tx) error {
		if row, ok := store.Webhooks.Get(tx, id); ok && !row.Disabled {
			tx.Prefetch(2, func(tx *store.Tx) { nextEvents(tx, row, g.Now()) })
			steps = nextEvents(tx, row, g.Now())
		}
		return nil
	})
	return steps, err
}

// WebhookBacklog counts the events that wait for a webhook, up to most, and says when the oldest happened.
func (g *Gate) WebhookBacklog(hook Webhook, most int) (count int, oldest time.Time, err error) {
	for row := hook.Webhook; count < most; {
		var steps []waiting
		if err = g.store.View(func(tx *store.Tx) error { steps = nextEvents(tx, row, g.Now()); return nil }); err != nil || steps == nil {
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

// DeliverEvents hands the events that wait for a webhook to send, in order, and stops at the first that fails. That
// failure is stored, so it must not quote the address.
//
// An event counts as delivered only after send returns, so a crash repeats one and never loses one. No transaction is
// open meanwhile. One process at a time delivers to a webhook, and another waits its turn.
func (g *Gate) DeliverEvents(ctx context.Context, id store.WebhookID, send func(WebhookEvent) error) error {
	if steps, err := g.waitingFor(id); err != nil || steps == nil {
		return err
	}
	release, err := g.store.Exclusive(ctx, "webhook."+string(id))
	if err != nil {
		return err
	}
	defer release()
	for {
		steps, err := g.waitingFor(id)
		if err != nil || steps == nil {
			return err
		}
		for _, step := range steps {
			if moved, err := g.deliver(ctx, id, step, send); err != nil || !moved {
				return err
			}
		}
	}
}

// deliver takes one step. The webhook doesn't move if it was removed, or the store replaced, in the meantime.
func (g *Gate) deliver(ctx context.Context, id store.WebhookID, step waiting, send func(WebhookEvent) error) (moved bool, err error) {
	if step.event != nil {
		err = send(*step.event)
	}
	if err != nil && ctx.Err() != nil { // an interrupt is not the endpoint's failure
		return false, ctx.Err()
	} else if err != nil {
		return false, errors.Join(err, g.changeWebhook(id, func(_ *store.Tx, row *store.Webhook) {
			row.Failure, row.Failures, row.FailingSince = err.Error(), row.Failures+1, cmp.Or(row.FailingSince, g.Now())
			row.Disabled = errors.Is(err, ErrEndpointGone)
		}))
	}
	err = g.changeWebhook(id, func(tx *store.Tx, row *store.Webhook) {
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
