package importer

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"countersign/guard/internal/orders"
	"countersign/store"
)

const (
	// maxRefunds is the most refunds listed for one order.
	maxRefunds = 5000
	// unsettled is how long a refund can still fail. Until then, it matters which file last had it in its total.
	unsettled = 60 * 24 * time.Hour
)

// chronicle adds to an order's history what the file says of it. It draws no conclusion: package orders does that.
func (s *Stager) chronicle(tx *store.Tx, sources *orders.Sources, o order) {
	h := sources.History
	for _, n := range o.news {
		if n.past != nil && h.Currency == "" {
			h.Currency = orders.Scale(tx, n.past.Currency)
		}
	}
	h = orders.RescaleHistory(h, cmp.Or(o.now.Currency, h.Currency))
	h.Customer, sources.Scale = o.now.Customer, orders.Scale(tx, h.Currency)
	seen, list := o.seen, newList(h.Refunds, s.file)
	for _, n := range o.news {
		switch {
		case n.past != nil && n.past.Running:
			if seen == nil { // a total with no row says nothing of what was collected
				seen = new(s.sight(store.Invoice{Payment: store.PaymentUnpaid}))
			}
			seen.Refunded = new(s.count(*n.past, h.Currency))
		case n.past != nil:
			list.add(store.ListedRefund{
				ID: n.past.ID, Amount: s.count(*n.past, h.Currency), Moment: store.Moment{At: n.past.At},
				Lines: n.past.Lines, Units: unitsCovered(*n.past, o.now),
			})
		case n.refund != nil:
			refund, err := s.listed(*n.refund, *sources)
			if err == nil && len(list.refunds) >= maxRefunds {
				err = fmt.Errorf("invoice %s has over %d refunds: check that the file's order numbers are right", o.now.ID, maxRefunds)
			}
			if s.usable(n.refund.Row, "refund", n.refund.ID, err) {
				list.add(refund)
			} else {
				n.unreadable = true
			}
		}
	}
	h.Refunds = list.refunds
	if sources.History = h; seen != nil {
		sources.History.Sightings = withSighting(*sources, *seen)
	}
}

func (s *Stager) count(past store.PastRefund, to store.Currency) store.Cents {
	amount := orders.RoundUp(past.Amount, cmp.Or(past.Currency, to), to)
	s.Refunds++
	s.Refunded.Add(amount, to)
	return amount
}

// unitsCovered is how many units of one line a refund's amount pays for.
func unitsCovered(past store.PastRefund, invoice store.Invoice) map[store.LineID]int {
	for _, line := range invoice.Lines {
		if len(past.Lines) == 1 && line.ID == past.Lines[0] && line.Units() > 1 && past.Amount < line.Amount {
			each := max(line.Price(line.Units()-1, 1), 1)
			return map[store.LineID]int{line.ID: max(int((past.Amount+each-1)/each), 1)}
		}
	}
	return nil
}

// listedAmount reads a row's amount, which can't be done until its order has said what the currency is.
func listedAmount(row store.Listing, invoice store.Invoice) (store.Cents, error) {
	if row.Currency != "" && row.Currency.Code() != invoice.Currency.Code() {
		return 0, fmt.Errorf("it is in %s and invoice %s is in %s", row.Currency.Code(), invoice.ID, invoice.Currency.Code())
	}
	amount, err := invoice.Currency.ISO().Parse(row.Amount)
	return orders.RoundUp(amount, invoice.Currency.ISO(), invoice.Currency), err
}

func (s *Stager) listed(row store.Listing, sources orders.Sources) (r store.ListedRefund, err error) {
	invoice := sources.Invoice
	if r.ID, err = optionalID(row.ID); err != nil {
		return r, err
	}
	if r.Amount, err = listedAmount(row, invoice); err != nil {
		return r, err
	}
	most := invoice.Total
	for _, seen := range sources.History.Sightings { // an order that is edited down is refunded the difference
		most = max(most, seen.Total)
	}
	if r.Amount == 0 || r.Amount > most && !s.file.Live {
		return r, fmt.Errorf("it is for %s, and invoice %s was for %s", invoice.Currency.Format(r.Amount), invoice.ID, invoice.Currency.Format(most))
	}
	if r.At, r.Live, r.Ours = cmp.Or(row.At, s.file.At), s.file.Live, s.ours(row, sources); row.Failed {
		r.FailedAt = s.file.At
	} else {
		s.Refunded.Add(r.Amount, invoice.Currency)
	}
	s.Refunds++
	units := row.Units.Get()
	for _, line := range invoice.Lines {
		if n := units[line.PlatformID]; n > 0 && line.PlatformID != "" {
			if r.Lines = append(r.Lines, line.ID); r.Units == nil {
				r.Units = map[store.LineID]int{}
			}
			r.Units[line.ID] = n
		}
	}
	return r, nil
}

// ours finds the action that a row names by its key, id or reference. That is kept, since a reference can be erased.
func (s *Stager) ours(row store.Listing, sources orders.Sources) store.ActionID {
	for _, c := range sources.Claims {
		key := s.KeyPrefix + string(c.Action)
		named := slices.Contains([]string{key, string(c.Action)}, cmp.Or(row.PayoutKey, row.ID))
		if named || row.ID != "" && c.Payout.State == store.PayoutSettled && row.ID == sources.Reference(c) {
			return c.Action
		}
	}
	return ""
}

// list merges one file's refunds of an order with those that it had.
type list struct {
	refunds []store.ListedRefund
	file    store.Sighting
	byID    map[string]int
	// alike has, for each day and amount, the old refunds that no row of this file has yet been found to be.
	alike map[string][]int
	// again marks those that this file has had.
	again map[int]bool
}

func newList(refunds []store.ListedRefund, file store.Sighting) *list {
	l := &list{refunds: refunds, file: file, byID: map[string]int{}, alike: map[string][]int{}, again: map[int]bool{}}
	for i, r := range refunds {
		if l.alike[dayAndAmount(r)] = append(l.alike[dayAndAmount(r)], i); r.ID != "" {
			l.byID[r.ID] = i
		}
	}
	return l
}

func dayAndAmount(r store.ListedRefund) string {
	return fmt.Sprint(r.At.Format(time.DateOnly), " ", r.Amount)
}

// add takes a row for the refund with its id or, where one of the two has none, for one of the same day and amount.
func (l *list) add(r store.ListedRefund) {
	r.Batch = l.file.Batch
	at, known := l.byID[r.ID]
	if alike := l.alike[dayAndAmount(r)]; !known {
		for len(alike) > 0 && l.again[alike[0]] {
			alike = alike[1:]
		}
		l.alike[dayAndAmount(r)] = alike
		if i := slices.IndexFunc(alike, func(i int) bool { return !l.again[i] && (r.ID == "" || l.refunds[i].ID == "") }); i >= 0 {
			at, known = alike[i], true
		}
	}
	switch {
	case !known:
		at, l.refunds = len(l.refunds), append(l.refunds, r)
	case l.again[at]: // a row for each line of one refund
		l.refunds[at].Amount += r.Amount
	default:
		was := l.refunds[at]
		r.ID, r.Ours, r.Live, r.Batch = cmp.Or(r.ID, was.ID), cmp.Or(r.Ours, was.Ours), r.Live || was.Live, was.Batch
		if r.FailedAt = cmp.Or(was.FailedAt, r.FailedAt); r.Lines == nil { // a refund that has failed stays so
			r.Lines, r.Units = was.Lines, was.Units
		}
		l.refunds[at] = r
	}
	if l.again[at] = true; r.ID != "" {
		l.byID[r.ID] = at
	}
}

// withSighting is an order's sightings with one more, unless that would change nothing now or later.
func withSighting(sources orders.Sources, seen store.Sighting) []store.Sighting {
	old := sources.History.Sightings
	at, _ := slices.BinarySearchFunc(old, seen, func(a, b store.Sighting) int { return cmp.Or(a.At.Compare(b.At), -1) })
	with := slices.Insert(slices.Clone(old), at, seen)
	if at == 0 || !sameFigures(old[at-1], seen) {
		return with
	}
	alike := func(sightings []store.Sighting) bool {
		a, b := sources, sources
		a.History.Sightings, b.History.Sightings = sightings, with
		return orders.Reconcile(a).Alike(orders.Reconcile(b))
	}
	plain := len(old) == 1 && refunded(seen) == 0 && len(sources.Claims) == 0
	switch {
	case !plain && !alike(old):
		return with
	case refunded(seen) == 0 || seen.Live || !seen.At.After(old[at-1].At) || seen.At.Sub(firstWith(old[:at], seen).At) > unsettled:
		return old
	}
	if without := slices.Delete(slices.Clone(with), at-1, at); at > 1 && sameFigures(old[at-2], seen) && alike(without) {
		return without
	}
	return with
}

func refunded(seen store.Sighting) store.Cents { return *cmp.Or(seen.Refunded, new(store.Cents)) }

func firstWith(sightings []store.Sighting, seen store.Sighting) store.Sighting {
	return sightings[slices.IndexFunc(sightings, func(s store.Sighting) bool { return sameFigures(s, seen) })]
}

func sameFigures(a, b store.Sighting) bool {
	return a.Payment == b.Payment && a.Total == b.Total && a.Uncaptured == b.Uncaptured && refunded(a) == refunded(b)
}

// stageHistory stages a history that has changed, unless the order's own row says all of it.
func (s *Stager) stageHistory(tx *store.Tx, before, after orders.Sources) (changed bool) {
	h, table := after.History, store.Histories.Of(after.Invoice.Customer)
	plain := len(h.Refunds) == 0 && !slices.ContainsFunc(h.Sightings, func(seen store.Sighting) bool { return refunded(seen) > 0 })
	own := orders.Sight(after.Invoice)
	if plain && len(after.Claims) == 0 && !slices.ContainsFunc(h.Sightings, func(seen store.Sighting) bool {
		return !sameFigures(seen, own) && seen.Payment != store.PaymentUnpaid
	}) {
		if _, stored := table.Get(tx, h.Invoice); !stored {
			return false
		}
	}
	if storedAlike(h, before.History) {
		return false
	}
	stage(tx, s, table, h.Invoice, h)
	figures := func(h store.History) int { return len(slices.CompactFunc(slices.Clone(h.Sightings), sameFigures)) }
	if figures(h) != figures(before.History) || !storedAlike(h.Refunds, before.History.Refunds) ||
		!orders.Reconcile(after).Alike(orders.Reconcile(before)) {
		s.Changed++
	}
	return true
}
