package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
)

// A batch is imported when it is this large or this old. That bounds memory, and what is read again after a kill.
const (
	batchOrders = 1000
	batchAge    = 15 * time.Second
)

// Syncer brings a store up to date with a service.
type Syncer struct {
	Service Service
	By      store.Name
	// Gate is nil while there is no store. Create then makes one from the first orders, and opens it.
	Gate   *guard.Gate
	Create func(context.Context, store.Shop) (*guard.Gate, guard.Imported, error)
	// All makes the next sync read every order, whatever has been read before.
	All bool
	// Progress, if it is set, is told how many orders have been read, and about how many there are if that is known.
	Progress func(read, expected int)
}

// Synced is what a sync read. Changed is how many of those rows were new or different.
type Synced struct {
	Orders, Refunds, Disputes, Changed int
	// Resumed says that it went on from a sync that was cut short.
	Resumed           bool
	Skipped, Warnings []string
	// Flagged are the holds whose orders changed.
	Flagged []store.ActionID
}

// Sync imports what has changed since the last sync. What it had stored before an error stays, and is in the result.
func (s *Syncer) Sync(ctx context.Context) (Synced, error) {
	run := syncRun{Syncer: s, name: strings.ToLower(s.Service.Name())}
	if s.Gate != nil && !s.All {
		stored, err := s.Gate.SyncCursor(run.name)
		if err != nil {
			return Synced{}, err
		}
		if stored.Account == s.Service.Account() {
			run.cursor, run.Resumed = stored, stored.Unfinished
		}
	}
	run.cursor.Account = s.Service.Account()
	err := run.pass(ctx)
	// The pass that was cut short reaches only to the time when it began.
	if err == nil && run.Resumed {
		err = run.pass(ctx)
	}
	return run.Synced, err
}

// Close closes the gate, if there is one by now.
func (s *Syncer) Close() {
	if s.Gate != nil {
		s.Gate.Close()
	}
}

// syncRun is one sync under way.
type syncRun struct {
	*Syncer
	Synced
	name           string
	read, expected int
	// The cursor is past the batch, which was begun at batchAt and isn't stored yet.
	cursor  store.SyncCursor
	batch   []Order
	batchAt time.Time
}

func (r *syncRun) pass(ctx context.Context) error {
	for {
		if len(r.batch) == 0 {
			r.batchAt = r.now()
		}
		page, err := r.Service.Changes(ctx, r.cursor.Position)
		if err != nil {
			if len(r.batch) > 0 && ctx.Err() == nil {
				err = errors.Join(err, r.flush(ctx))
			}
			return err
		}
		r.batch = append(r.batch, page.Orders...)
		r.cursor.Position, r.cursor.Unfinished = page.Next, !page.Last
		r.read, r.expected = r.read+len(page.Orders), cmp.Or(page.Expected, r.expected)
		if r.Progress != nil {
			r.Progress(r.read, r.expected)
		}
		if page.Last || len(r.batch) >= batchOrders || r.now().Sub(r.batchAt) >= batchAge {
			if err := r.flush(ctx); err != nil || page.Last {
				return err
			}
		}
	}
}

func (r *syncRun) now() time.Time {
	if r.Gate == nil {
		return time.Now()
	}
	return r.Gate.Now()
}

// flush imports the batch, and only then moves the stored cursor past it.
func (r *syncRun) flush(ctx context.Context) error {
	shop, err := shopOf(r.Gate, r.batch, r.batchAt)
	if err != nil {
		return err
	}
	for _, order := range r.batch {
		if order.Unreadable != nil {
			r.Skipped = append(r.Skipped, fmt.Sprintf("order %s: %v", order.Invoice.ID, order.Unreadable))
		}
	}
	r.batch = nil
	var got guard.Imported
	switch {
	case r.Gate == nil && len(shop.Invoices) == 0:
		return nil
	case r.Gate == nil:
		r.Gate, got, err = r.Create(ctx, shop)
	case !isEmpty(shop):
		got, err = r.Gate.Import(ctx, r.By, shop, guard.Importing{})
	}
	r.Skipped = append(r.Skipped, got.Skipped...)
	// An order that the gate can't take is reported, and mustn't hold up every later sync.
	if err != nil && (r.Gate == nil || !errors.Is(err, guard.ErrNothingUsable)) {
		return err
	}
	r.add(got)
	r.All = false
	return r.Gate.SetSyncCursor(r.By, r.name, r.cursor)
}

func (s *Synced) add(got guard.Imported) {
	s.Orders += got.Invoices
	s.Refunds += got.Refunds
	s.Disputes += got.Disputes
	s.Changed += got.Changed
	for _, id := range got.Flagged {
		if !slices.Contains(s.Flagged, id) {
			s.Flagged = append(s.Flagged, id)
		}
	}
}

// Watch syncs again and again until ctx ends, and reports each time. Only a refused key ends it early.
func (s *Syncer) Watch(ctx context.Context, every time.Duration, report func(Synced, error)) error {
	for {
		got, err := s.Sync(ctx)
		if ctx.Err() != nil {
			return nil //nolint:nilerr // an interrupt is how watching ends
		}
		if errors.Is(err, ErrAccess) {
			return err
		}
		report(got, err)
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(every):
		}
	}
}
