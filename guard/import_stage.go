package guard

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/store"
)

// stager checks, redacts and stages rows. It takes each table in key order, so that a transaction touches few pages and
// the time grows only with the rows.
type stager struct {
	Imported
	Importing
	shop store.Shop
	now  time.Time
	mark int64

	// seen has the ids of the small tables. Staged rows are unseen by reads, so it takes this to find one that comes twice.
	seen map[[2]string]bool
	// fit has the invoices that passed their checks.
	fit []int32
	// touched has the invoices that are new, changed, refunded or disputed.
	touched []store.Owner
	// matched has our own refunds that a listed one has been found to be.
	matched  map[store.ActionID]bool
	disputes []store.Dispute
}

func newStager(shop store.Shop, how Importing, now time.Time) *stager {
	s := &stager{Importing: how, shop: shop, now: now, seen: map[[2]string]bool{}, matched: map[store.ActionID]bool{}}
	if s.AsOf = shop.AsOf.UTC().Truncate(time.Second); s.AsOf.After(now) {
		s.AsOf = now
	}
	return s
}

// pass is one step for each of n rows. reads, if there is one, asks for the rows that the step will read.
type pass struct {
	n           int
	reads, step func(tx *store.Tx, i int)
}

func (s *stager) run(ctx context.Context, transact func(func(*store.Tx) error) error) error {
	shop, done := s.shop, 0
	total := len(shop.Customers) + 2*len(shop.Invoices) + len(shop.Unpaid) + len(shop.PastRefunds) + len(shop.Refunds) +
		len(shop.Disputes) + len(shop.Tracks) + len(shop.Plans)
	for _, next := range []func() pass{s.customers, s.owners, s.invoices, s.unpaid, s.pastRefunds, s.refunds, s.listedDisputes, s.catalogue} {
		p := next()
		for from := 0; from < p.n; from += importChunk {
			to := min(from+importChunk, p.n)
			each := func(tx *store.Tx, do func(*store.Tx, int)) {
				for i := from; i < to && do != nil; i++ {
					do(tx, i)
				}
			}
			if err := transact(func(tx *store.Tx) error {
				tx.Prefetch(2, func(tx *store.Tx) { each(tx, p.reads) })
				each(tx, p.step)
				return ctx.Err()
			}); err != nil {
				return err
			}
			if done += to - from; s.Progress != nil {
				s.Progress(min(done, total), total)
			}
		}
	}
	if s.Skipped != nil && s.Customers+s.Invoices+s.Refunds+s.Disputes+s.Tracks+s.Changed == 0 {
		return ErrNothingUsable
	}
	return nil
}

// inOrder lists the places of rows by their keys, and among equals as they came.
func inOrder[T any, K ~string](rows []T, key func(*T) K) []int32 {
	order := make([]int32, len(rows))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(byKey(key(&rows[a]), key(&rows[b])), int(a-b)) })
	return order
}

func trimmed[T ~string](id T) T { return T(strings.TrimSpace(string(id))) }

// put stages a row if it is new or different, and says whether it was.
func put[K ~string, T any](tx *store.Tx, s *stager, table store.Table[K, T], id K, row T) bool {
	if stored, ok := table.Get(tx, id); ok && storedAlike(stored, row) {
		return false
	}
	if s.Changed++; !s.DryRun {
		table.Put(tx, id, row)
	}
	return true
}

// storedAlike compares rows as they are stored, where a time has no zone name and an empty list is no list.
func storedAlike[T any](a, b T) bool {
	first, err := json.Marshal(a)
	second, _ := json.Marshal(b)
	return err == nil && bytes.Equal(first, second)
}

var errTwice = errors.New("its id comes twice, and the first was kept")

// usable reports a row as skipped if it has a fault.
func (s *stager) usable(row int, what, id string, faults ...error) bool {
	err := cmp.Or(faults...)
	if err == nil {
		return true
	}
	if what = strings.TrimSpace(what + " " + clip(Redact(id), maxID)); row > 0 {
		what = fmt.Sprintf("line %d: %s", row, what)
	}
	s.Skipped = append(s.Skipped, what+": "+Redact(err.Error()))
	return false
}

// once is usable for a row of a small table, whose id must not have come before.
func (s *stager) once(row int, what, id string, faults ...error) bool {
	key := [2]string{what, trimmed(id)}
	if s.seen[key] {
		faults = append(faults, errTwice)
	}
	if !s.usable(row, what, id, faults...) {
		return false
	}
	s.seen[key] = true
	return true
}

// tidyID puts an id in the spelling that proposals use, and says why it can't go on the trail if it can't.
func tidyID[T ~string](id *T) error {
	clean, err := checkName("id", store.Name(*id))
	if err == nil {
		*id = T(clean)
	}
	return err
}

func tidyCustomer(id *store.CustomerID) error {
	*id = id.Stored()
	return tidyID(id)
}

func tidyMoney(amount store.Cents, currency *store.Currency) (err error) {
	if amount < 0 || amount > store.MaxCents {
		return fmt.Errorf("an amount is negative or over %s", currency.Plain(store.MaxCents))
	}
	if *currency != "" {
		*currency, err = store.ParseCurrency(string(*currency))
	}
	return err
}
