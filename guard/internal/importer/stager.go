// Package importer checks a shop's rows, reconciles them with those that the store has, and stages what is new. Staged rows
// are unseen until the gate records the import.
//
// Make a [Stager] with [New], call [Stager.Run], and then record what it has found.
package importer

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

	"countersign/guard/internal/clean"
	"countersign/guard/internal/orders"
	"countersign/store"
)

const (
	// maxChunk is the most rows that one transaction stages, and turn is about how long it may keep other writers waiting.
	maxChunk = 2000
	turn     = 40 * time.Millisecond
	// maxKept is the most staged rows that are kept in memory, to spare a small import from reading the whole store.
	maxKept = 5000
)

// ErrNothingUsable is the error for an import all of whose rows were skipped.
var ErrNothingUsable = errors.New("it has no usable row")

// Options say how to stage.
type Options struct {
	// Batch is the one that the rows go in.
	Batch    int64
	Now      time.Time
	DryRun   bool
	Progress func(done, total int)
	// KeyPrefix starts each of this store's payout keys.
	KeyPrefix string
}

// Touch is an order on which the gate has claims, and of which the import has news.
type Touch struct {
	Invoice store.InvoiceID
	// Holds are those that are waiting on it, if what it has left or what its lines cost has changed.
	Holds []store.ActionID
}

// Stager stages one import. It takes each table in key order, so that a transaction touches few pages and the time grows
// only with the rows.
type Stager struct {
	// Import, Refunds and Disputes count the whole file. Changed is how many of its rows were new or different.
	store.Import
	Refunds, Disputes, Changed int
	Skipped                    []string
	Touched                    []Touch
	// Returned are our own refunds that the file has as paid, while the outbox still has them as owed.
	Returned []store.ActionID
	// NewDisputes are to be recorded, since disputes are in the books.
	NewDisputes []store.Dispute
	// Staged counts the rows written, and Rows has them all if they are few.
	Staged int
	Rows   []store.Row

	Options
	shop   store.Shop
	orders store.Orders
	reader *orders.Reader
	// file is the import as a sighting, without an order's figures.
	file store.Sighting
	// seen has the ids of the small tables. Staged rows are unseen by reads, so it takes this to find one that comes twice.
	seen map[[2]string]bool
	identities
	news newsIndex
	// recounted has the customers with an order whose currency was corrected, and the one that it had.
	recounted map[store.CustomerID]store.Currency
}

// New makes a Stager.
func New(shop store.Shop, o Options) *Stager {
	s := &Stager{Options: o, shop: shop, orders: shop.Orders, seen: map[[2]string]bool{}, recounted: map[store.CustomerID]store.Currency{}}
	if s.orders == nil {
		s.orders = invoiceList(shop.Invoices)
	}
	at := shop.AsOf.UTC().Truncate(time.Millisecond)
	if at.IsZero() || at.After(o.Now) {
		at = o.Now
	}
	s.Import.Batch, s.file = o.Batch, store.Sighting{Moment: store.Moment{At: at, Batch: o.Batch}, Live: shop.Live}
	if shop.Dated || shop.Live {
		s.file.After = at
	}
	if !shop.AsOf.IsZero() && (s.orders.Len()+len(shop.Unpaid) > 0 || shop.Live) {
		s.AsOf = at.Truncate(time.Second)
	}
	return s
}

type invoiceList []store.Invoice

func (l invoiceList) Len() int { return len(l) }

func (l invoiceList) Owner(i int) store.Owner {
	return store.Owner{Invoice: l[i].ID, Customer: l[i].Customer}
}

func (l invoiceList) Invoice(i int) store.Invoice {
	invoice := l[i]
	invoice.Lines = slices.Clone(invoice.Lines)
	return invoice
}

// pass is one step for each of n rows. reads, if there is one, asks for the rows that the step will read.
type pass struct {
	n           int
	reads, step func(tx *store.Tx, i int)
}

// Run stages every row, in many short transactions.
func (s *Stager) Run(ctx context.Context, transact func(func(*store.Tx) error) error) error {
	shop, done := s.shop, 0
	total := len(shop.Customers) + 2*s.orders.Len() + len(shop.Tracks) + len(shop.Products) + len(shop.Plans)
	s.indexNews()
	total += 2 * len(s.news.all)
	for _, next := range []func() pass{s.identify, s.invoices, s.placeNews, s.knownOrders, s.aliases, s.customers, s.catalogue} {
		p := next()
		for from, size := 0, maxChunk/4; from < p.n; {
			to, err := s.chunk(ctx, transact, p, from, min(from+size, p.n))
			if err != nil {
				return err
			}
			done, size, from = done+to-from, min((to-from)*5/4+1, maxChunk), to
			if s.Progress != nil {
				s.Progress(min(done, total), total)
			}
		}
	}
	if s.Skipped != nil && s.Customers+s.Invoices+s.Refunds+s.Disputes+s.Tracks+s.Products+s.Changed == 0 {
		return ErrNothingUsable
	}
	return nil
}

// chunk stages rows until its turn is up, and returns where it stopped.
func (s *Stager) chunk(ctx context.Context, transact func(func(*store.Tx) error) error, p pass, from, to int) (next int, err error) {
	err = transact(func(tx *store.Tx) error {
		began := time.Now()
		tx.Prefetch(3, func(tx *store.Tx) {
			s.reader = orders.NewReader(tx)
			for i := from; i < to && p.reads != nil; i++ {
				p.reads(tx, i)
			}
		})
		fetching := time.Since(began)
		s.reader = orders.NewReader(tx)
		for next = from; next < to && (next == from || time.Since(began) < turn+fetching/2); next++ {
			p.step(tx, next)
		}
		return ctx.Err()
	})
	return next, err
}

// inOrder lists the places of n rows by their keys, and among equals as they came.
func inOrder[K ~string](n int, key func(i int) K) []int32 {
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(byKey(key(int(a)), key(int(b))), int(a-b)) })
	return order
}

// byKey is the order of a table's rows.
func byKey[K ~string](a, b K) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }

func trimmed[T ~string](id T) T { return T(strings.TrimSpace(string(id))) }

// put stages a row if it is new or different.
func put[K ~string, T any](tx *store.Tx, s *Stager, table store.Table[K, T], id K, row T) {
	if stored, ok := table.Get(tx, id); !ok || !storedAlike(stored, row) {
		s.Changed++
		stage(tx, s, table, id, row)
	}
}

func stage[K ~string, T any](tx *store.Tx, s *Stager, table store.Table[K, T], id K, row T) {
	if s.DryRun {
		return
	}
	staged := table.Stage(tx, id, row)
	if s.Staged++; s.Staged <= maxKept {
		s.Rows = append(s.Rows, staged)
	} else {
		s.Rows = nil
	}
}

// StagedCustomers lists the customers whose rows, invoices or histories were staged, if those rows are few.
func (s *Stager) StagedCustomers() (customers []store.CustomerID, few bool) {
	for _, row := range s.Rows {
		if slices.Contains([]string{"customers", store.Invoices.Shelf().Name, store.Histories.Shelf().Name}, row.Shelf.Name) {
			customers = append(customers, store.CustomerID(row.Shelf.Parts(row.Key)[0]))
		}
	}
	return customers, s.Staged == len(s.Rows)
}

// storedAlike compares rows as they are stored, where a time has no zone name and an empty list is no list.
func storedAlike[T any](a, b T) bool {
	first, err := json.Marshal(a)
	second, _ := json.Marshal(b)
	return err == nil && bytes.Equal(first, second)
}

var errTwice = errors.New("its id comes twice, and the first was kept")

// usable reports a row as skipped if it has a fault.
func (s *Stager) usable(row int, what, id string, faults ...error) bool {
	err := cmp.Or(faults...)
	if err == nil {
		return true
	}
	if what = strings.TrimSpace(what + " " + clean.Clip(clean.Text(id), clean.MaxID)); row > 0 {
		what = fmt.Sprintf("line %d: %s", row, what)
	}
	s.Skipped = append(s.Skipped, what+": "+clean.Text(err.Error()))
	return false
}

// once is usable for a row of a small table, whose id must not have come before.
func (s *Stager) once(what, id string, faults ...error) bool {
	key := [2]string{what, trimmed(id)}
	if s.seen[key] {
		faults = append(faults, errTwice)
	}
	if !s.usable(0, what, id, faults...) {
		return false
	}
	s.seen[key] = true
	return true
}

// tidyID puts an id in the spelling that proposals use, and says why it can't go on the trail if it can't.
func tidyID[T ~string](id *T) error {
	tidy, err := clean.Name("id", *id)
	if err == nil {
		*id = tidy
	}
	return err
}

func tidyCustomer(id *store.CustomerID) error {
	*id = id.Stored()
	return tidyID(id)
}

// tidyMoney keeps the scale that the currency came in, since the amounts are counted in it.
func tidyMoney(amount store.Cents, currency *store.Currency) error {
	if amount < 0 || amount > store.MaxCents {
		return fmt.Errorf("an amount is negative or over %s", currency.Plain(store.MaxCents))
	} else if *currency == "" {
		return nil
	}
	iso, err := store.ParseCurrency(string(*currency))
	if err == nil && *currency != iso {
		*currency = iso.Whole()
	}
	return err
}

// scaled gives a price as the store counts its currency.
func scaled(tx *store.Tx, amount store.Cents, currency store.Currency) (store.Cents, store.Currency) {
	to := orders.Scale(tx, currency)
	return to.Convert(amount, currency), to
}
