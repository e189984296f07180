// Package index keeps what searches and reports need, so that neither has to read the whole store: search terms, totals
// by day, and the records about each customer and order.
//
// All of it is derived, and no decision rests on it. It follows the import batches and the trail with a stored cursor, in
// short transactions, and so a store that has no index gets one the same way. Writers call [Keep] once in [Every]
// records. A reader calls [Read], which adds the last few records in memory, and so seldom has to write.
package index

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"countersign/store"
)

const (
	// version changes with what the tables hold. An index of another version is made again.
	version = 1
	// Every is how many records may come before a writer brings the index up to date.
	Every = 256
	// stride is how many records, orders or threads one transaction takes in.
	stride = 2 * Every
	// chunk is how many rows one transaction reads or writes in bulk.
	chunk = 2000
)

// cursor is how far the index has got.
type cursor struct {
	Version int `json:"version"`
	// Nonce changes when work that has been read and not yet written must be dropped.
	Nonce   string `json:"nonce"`
	Records int64  `json:"records"`
	Threads int64  `json:"threads"`
	Batch   int64  `json:"batch"`
	// Until is above Batch while the batches up to it are being taken in, which has reached the row After in sources[Source].
	Until  int64  `json:"until"`
	Source int    `json:"source"`
	After  []byte `json:"after,omitempty"`
	// Step counts the steps that took in batches.
	Step int64 `json:"step"`
}

var cursors = store.NewDerived[cursor]("index_cursor")

func cursorOf(tx *store.Tx) cursor {
	c, _ := cursors.Get(tx, "cursor")
	return c
}

func (c cursor) save(tx *store.Tx) { cursors.Put(tx, "cursor", c) }

// head is the cursor of an index that is up to date.
func head(tx *store.Tx) (c cursor) {
	for n := range store.Trail.Backward().All(tx) {
		c.Records = n.Int()
		break
	}
	c.Threads, _ = store.ChatCounter.Get(tx, "threads")
	c.Batch, _ = store.Counters.Of(store.CountIssued).Get(tx, store.IssuedBatches)
	return c
}

// near says whether the index is at most this many records and threads behind, and has every import.
func near(tx *store.Tx, most int64) bool {
	tx.Prefetch(1, func(tx *store.Tx) { cursorOf(tx); head(tx); staleOrders(tx) })
	c, end := cursorOf(tx), head(tx)
	return c.Version == version && c.Batch == end.Batch && staleOrders(tx) == nil &&
		end.Records-c.Records <= most && end.Threads-c.Threads <= most
}

// Current returns tx with the last few records taken in, in memory. An index that is further behind is left as it is.
func Current(tx *store.Tx) *store.Tx {
	overlay := tx.Overlay()
	if near(tx, stride) {
		follow(overlay)
	}
	return overlay
}

// Read runs fn on an index that is up to date. If the store can't be written, what it lacks is made in memory.
func Read(ctx context.Context, s *store.Store, fn func(*store.Tx) error) error {
	var ready bool
	err := s.View(func(tx *store.Tx) error {
		if ready = near(tx, stride); !ready {
			return nil
		}
		return fn(Current(tx))
	})
	if ready || err != nil {
		return err
	}
	if CatchUp(ctx, s, nil) != nil {
		s = s.Overlay()
		if err := CatchUp(ctx, s, nil); err != nil {
			return err
		}
	}
	return s.View(func(tx *store.Tx) error { return fn(Current(tx)) })
}

// Prepare catches up unless the index is near enough for a [Read] not to have to.
func Prepare(ctx context.Context, s *store.Store, progress func(done, total int64)) error {
	var ready bool
	if err := s.View(func(tx *store.Tx) error { ready = near(tx, stride); return nil }); err != nil || ready {
		return err
	}
	return CatchUp(ctx, s, progress)
}

// Due says whether the index is behind, and by so little that [Keep] would take only a moment.
func Due(tx *store.Tx) bool {
	if near(tx, Every-1) {
		return false
	}
	c, end := cursorOf(tx), head(tx)
	_, noted := notedCustomers(tx, c.Batch, end.Batch)
	return end.Records-c.Records <= 8*stride && end.Threads-c.Threads <= 8*stride &&
		(noted || len(store.Owners.List(tx, chunk)) < chunk && len(store.Customers.List(tx, chunk)) < chunk)
}

// Keep brings the index up to date if that is [Due]. Anything longer is left to whoever needs the index.
func Keep(s *store.Store) error {
	var due bool
	if err := s.View(func(tx *store.Tx) error { due = Due(tx); return nil }); err != nil || !due {
		return err
	}
	return CatchUp(context.Background(), s, nil)
}

// errOvertaken ends a step whose cursor someone else has moved. The next one starts from there.
var errOvertaken = errors.New("another process has moved the index on")

// CatchUp brings the index up to date, however long that takes. Any number of processes may do so at once. Progress, if
// it isn't nil, is told how many records are done.
func CatchUp(ctx context.Context, s *store.Store, progress func(done, total int64)) error {
	for finished := false; !finished; {
		var c, end cursor
		err := s.View(func(tx *store.Tx) error { c, end, finished = cursorOf(tx), head(tx), near(tx, 0); return ctx.Err() })
		if err != nil || finished {
			return err
		}
		if progress != nil {
			progress(c.Records, end.Records)
		}
		switch {
		case c.Version != version:
			err = s.Update(start)
		case c.Batch < end.Batch:
			err = takeBatches(ctx, s, c)
		default:
			err = s.Update(func(tx *store.Tx) error {
				if now := cursorOf(tx); now.Version != version || now.Batch < head(tx).Batch {
					return errOvertaken
				}
				follow(tx)
				finished = near(tx, 0) // under the lock, or busy writers could keep it going for ever
				return nil
			})
		}
		if err != nil && !errors.Is(err, errOvertaken) {
			return err
		}
	}
	return nil
}

// Discard makes the next catch-up start from nothing.
func Discard(tx *store.Tx) { cursor{}.save(tx) }

// start removes some of an earlier index, and once none is left, begins a new one.
func start(tx *store.Tx) error {
	if cursorOf(tx).Version == version {
		return errOvertaken
	}
	if emptied(tx, terms) && emptied(tx, totals) && emptied(tx, actions) && emptied(tx, orderRows) && emptied(tx, stale) &&
		emptied(tx, threads) && emptied(tx, mentions) {
		cursor{Version: version, Nonce: rand.Text()}.save(tx)
	}
	return nil
}

func emptied[T any](tx *store.Tx, table store.Derived[T]) bool {
	keys := firstKeys(tx, table, chunk)
	for _, key := range keys {
		table.Delete(tx, key)
	}
	return len(keys) < chunk
}

func firstKeys[T any](tx *store.Tx, table store.Derived[T], most int) (keys []string) {
	for key := range table.Keys(tx) {
		if keys = append(keys, key); len(keys) == most {
			break
		}
	}
	return keys
}

// A key is parts that each end in a NUL, so that it sorts as text and no part passes for the start of another.
const endOfPart = "\x00"

func keyOf(parts ...string) string {
	var key strings.Builder
	for _, part := range parts {
		key.WriteString(strings.ReplaceAll(part, endOfPart, " "))
		key.WriteString(endOfPart)
	}
	return key.String()
}

// sortable writes a number so that text order is its order.
func sortable(n int64) string { return fmt.Sprintf("%012d", n) }

// clipped keeps outside text short enough for a key.
func clipped(text string) string {
	const most = 160
	return strings.ToValidUTF8(text[:min(len(text), most)], "")
}
