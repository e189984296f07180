package shopfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"countersign/store"
)

// Exports that overlap are often pasted into one file, so the rows under one name may be an order several times over,
// as it stood on different days. They may also be two orders, since a shop can give out a name twice.

// Limits on the rows under one name.
const (
	maxLines       = 10_000
	maxRowsOfOrder = 3 * maxLines
	maxNamesakes   = 20
)

var (
	repeatedRows = concern{text: "rows that come again further on were counted once"}
	twinRows     = concern{text: "a row comes twice running, and both were counted: remove one if it is a copy"}
	versions     = concern{text: "an order comes more than once with different figures, and those that leave least to refund were read"}
)

// ordersIn reads the rows under one name, whole or not at all.
func (f *orderFile) ordersIn(rows []row) (found []*order, fault *skip) {
	if len(rows) > maxRowsOfOrder {
		return nil, &skip{rows[0].line, fmt.Sprintf("its order has over %d lines", maxLines)}
	}
	copies, dropped := f.split(rows)
	for _, rows := range copies {
		o, fault := f.order(rows)
		if fault != nil {
			return nil, fault
		}
		if at := slices.IndexFunc(found, o.same); at >= 0 {
			found[at] = safer(found[at], o)
		} else if found = append(found, o); len(found) > maxNamesakes {
			return nil, &skip{o.Row, fmt.Sprintf("over %d orders have its name: check which column has the order's number", maxNamesakes)}
		}
	}
	if dropped {
		found[0].note(repeatedRows)
	}
	slices.SortStableFunc(found, func(a, b *order) int { return cmp.Compare(a.Payment, b.Payment) }) // a paid one has the name
	return found, nil
}

// split gives each copy of an order its own rows. It says whether it left out any that may have been lines of their own.
func (f *orderFile) split(rows []row) (copies [][]*row, dropped bool) {
	all := make([]*row, len(rows))
	for i := range rows {
		all[i] = &rows[i]
	}
	switch {
	case len(all) == 1:
		return [][]*row{all}, false
	case f.headOnce || !f.has(item) && !f.has(unitPrice) && f.platform:
		return splitAtHeads(all), false
	}
	var current copyOfOrder
	for len(all) > 0 {
		end := 1
		for end < len(all) && all[end].run == all[0].run && !restarts(all[0], all[end]) {
			end++
		}
		run := onePeriod(all[:end])
		if current.supersededBy(run) {
			copies, current = append(copies, current.rows), copyOfOrder{}
		}
		dropped = current.add(run) || len(run) < end || dropped
		all = all[end:]
	}
	return append(copies, current.rows), dropped
}

// splitAtHeads is for exports that give an order's own fields on its first row. A spreadsheet may have filled them down.
func splitAtHeads(rows []*row) (copies [][]*row) {
	var head *row
	start, filled := 0, true
	for i, r := range rows {
		isHead := r.cells[total] != "" || r.cells[status] != ""
		if isHead && head != nil {
			goesOn := filled && r.run == head.run && disagreement(&head.cells, &r.cells) == fields && r.cells[item] != "" &&
				lineOf(r) != lineOf(head)
			if !goesOn {
				copies, start, head = append(copies, rows[start:i]), i, nil
			}
		}
		if isHead && head == nil {
			head, filled = r, true
		}
		filled = filled && isHead
	}
	return append(copies, rows[start:])
}

// lineCells is what a row says of its line.
type lineCells [invoiceID - item]string

func lineOf(r *row) lineCells { return lineCells(r.cells[item:invoiceID]) }

func itemOf(r *row) [3]string { return [3]string{r.cells[item], r.cells[variant], r.cells[sku]} }

// restarts says that a row begins its order again, as it stood on another day.
func restarts(first, r *row) bool {
	return lineOf(first) == lineOf(r) && changedSince(first, r)
}

// changedSince says that two rows differ in what changes as an order goes on.
func changedSince(a, b *row) bool {
	return slices.ContainsFunc([]field{status, orderStatus, refunded, captured, outstanding, platformID}, func(f field) bool {
		return a.cells[f] != "" && b.cells[f] != "" && !strings.EqualFold(a.cells[f], b.cells[f])
	})
}

// onePeriod shortens rows that are the same two or more different lines over again.
func onePeriod(rows []*row) []*row {
	for period := 1; period <= len(rows)/2; period++ {
		alike := func(a, b *row) bool { return a.cells == b.cells }
		if len(rows)%period != 0 || !slices.EqualFunc(rows[period:], rows[:len(rows)-period], alike) {
			continue
		}
		if period > 1 {
			return rows[:period]
		}
		break
	}
	return rows
}

// copyOfOrder gathers the rows of one copy, from a table that says everything on every row.
type copyOfOrder struct {
	rows  []*row
	lines map[lineCells]int
	items map[[3]string]bool
}

// supersededBy says whether a later run of rows is the order as it stood on another day, and not more of this copy.
func (c *copyOfOrder) supersededBy(run []*row) bool {
	if !slices.ContainsFunc(run, func(r *row) bool { return c.items[itemOf(r)] }) {
		return false
	}
	first := c.rows[0]
	edited := disagreement(&first.cells, &run[0].cells) != fields ||
		slices.ContainsFunc(run, func(r *row) bool { return c.items[itemOf(r)] && c.lines[lineOf(r)] == 0 })
	return changedSince(first, run[0]) || edited && run[0].section != first.section
}

// add takes the rows that it hasn't already, and says whether there were others.
func (c *copyOfOrder) add(run []*row) (dropped bool) {
	if c.lines == nil {
		c.lines, c.items = map[lineCells]int{}, map[[3]string]bool{}
	}
	inRun := map[lineCells]int{}
	for _, r := range run {
		line := lineOf(r)
		inRun[line]++
		if inRun[line] <= c.lines[line] && r.fault == nil && disagreement(&c.rows[0].cells, &r.cells) == fields {
			dropped = dropped || r.section == c.rows[0].section
			continue
		}
		c.rows, c.lines[line], c.items[itemOf(r)] = append(c.rows, r), max(c.lines[line], inRun[line]), true
	}
	return dropped
}

// disagreement is a field that money rests on and that two rows give differently, or else fields.
func disagreement(a, b *cells) field {
	for f := range item {
		if a[f] == "" || b[f] == "" || !binding[f] || strings.EqualFold(a[f], b[f]) {
			continue
		}
		if !chargedOnce[f] || !isZero(a[f]) && !isZero(b[f]) {
			return f
		}
	}
	return fields
}

// same says whether two copies are of one order. Its email may have been corrected between them, but not its date too.
func (o *order) same(other *order) bool {
	if o.PlatformID != "" && other.PlatformID != "" {
		return o.PlatformID == other.PlatformID
	}
	return o.Customer == other.Customer || o.Date.Equal(other.Date)
}

// safer chooses between two copies of an order, since a file doesn't say which is the newer. An order goes from unpaid
// to paid, and from there its refunds only grow.
func safer(a, b *order) *order {
	stage := func(o *order) int {
		return slices.Index([]store.Payment{store.PaymentUnpaid, store.PaymentPartial, store.PaymentPaid, store.PaymentVoided}, o.Payment)
	}
	shipped := func(o *order) int {
		return slices.Index([]store.Fulfilment{store.Unfulfilled, store.PartlyFulfilled, store.Fulfilled}, o.Fulfilment)
	}
	byMoney := cmp.Or(stage(a)-stage(b), cmp.Compare(b.Total, a.Total), cmp.Compare(a.refunded, b.refunded))
	if cmp.Or(byMoney, shipped(a)-shipped(b), len(a.Lines)-len(b.Lines)) <= 0 {
		a, b = b, a
	}
	a.refunded, a.Cancelled = max(a.refunded, b.refunded), a.Cancelled || b.Cancelled
	if shipped(b) > shipped(a) {
		a.Fulfilment, a.FulfilledAt = b.Fulfilment, b.FulfilledAt
	}
	if len(a.disputes) == 0 || len(b.disputes) > 0 && b.disputes[0].Lost {
		a.disputes = b.disputes
	}
	if byMoney != 0 {
		a.note(versions)
	}
	return a
}
