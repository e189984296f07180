package shopfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"

	"countersign/store"
)

// listedRow is a row of a list of refunds or disputes.
type listedRow struct {
	store.Listing
	day string
	// content is a hash of the row, without what changes as its refund or dispute goes on.
	content uint64
	// n is its place among the rows, and section as in row.
	n, section int
	fault      error
}

// listedKey is what the rows of one refund or dispute share. Those without an id share all their content.
type listedKey struct {
	id      string
	invoice store.OrderKey
	content uint64
}

var (
	twinParts     = concern{text: "a row comes twice running under one id, and both were counted: remove one if it is a copy"}
	unknownStatus = concern{text: "a refund has a status whose meaning isn't known, and was counted as paid"}
)

// readListings reads refunds or disputes.
func readListings(ctx context.Context, t *table) (shop store.Shop, err error) {
	var groups [][]listedRow
	places, n, seed := map[listedKey]int{}, 0, maphash.MakeSeed()
	err = t.each(ctx, func(r *row, from record) error {
		l := listedRow{day: strings.Clone(r.cells[date]), content: t.content(seed, from), n: n, section: r.section}
		l.Listing, l.fault = t.listing(r)
		key := listedKey{id: l.ID, invoice: l.Invoice.Key()}
		if n++; l.ID == "" {
			key.content = l.content
		}
		at, known := places[key]
		if !known {
			at, places[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], l)
		for _, c := range t.unreadConcerns(&r.cells) {
			t.warn(c, r.line)
		}
		return nil
	})
	if err = cmp.Or(err, t.dates.settle(t.Dates, false)); err != nil {
		return shop, err
	}
	var listings []store.Listing
	for _, rows := range groups {
		found, ok := t.combine(rows)
		if listings = append(listings, found...); !ok && rows[0].Invoice != "" {
			shop.Unreadable = append(shop.Unreadable, rows[0].Invoice)
		}
	}
	slices.SortStableFunc(listings, func(a, b store.Listing) int { return a.Row - b.Row })
	if t.lists == disputes {
		shop.Disputes = listings
	} else {
		shop.Refunds = listings
	}
	return shop, nil
}

func (t *table) content(seed maphash.Seed, from record) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	for at, cell := range from.cells[:min(len(from.cells), len(t.names))] {
		if cell = strings.TrimSpace(cell); cell != "" && at != t.at[status] && at != t.at[closedAt] && !strings.Contains(t.names[at], "updated") {
			_, _ = hash.WriteString(cell + "\x00")
		}
	}
	return hash.Sum64()
}

func (t *table) listing(r *row) (l store.Listing, err error) {
	row := &r.cells
	id, idErr := parseID(cmp.Or(row[refundID], row[disputeID]))
	customer, customerErr := parseID(cmp.Or(row[customerID], row[email]))
	invoice, invoiceErr := parseID(row[invoiceID])
	l = store.Listing{Row: r.line, ID: id, Customer: store.CustomerID(customer), Invoice: store.InvoiceID(invoice), PayoutKey: row[payoutKey]}
	if l.Amount, _ = signless(row[amount]); floatNoise.MatchString(l.Amount) { // books often have refunds as negative
		l.Amount, _ = addAmounts([]string{l.Amount}, "")
	}
	if customer == "0" && invoice != "" { // a guest
		l.Customer = ""
	}
	var currencyErr error
	if code := cmp.Or(row[currency], string(t.currency)); code != "" {
		l.Currency, currencyErr = store.ParseCurrency(code)
	}
	switch {
	case t.lists == refunds && invoice == "":
		err = errors.New("it has no invoice_id")
	case !strings.ContainsAny(l.Amount, "0123456789") && (t.lists == refunds || l.Amount != ""):
		err = fmt.Errorf("%q is not an amount: write it like 12.50", row[amount])
	case t.lists == refunds:
		err = t.refundOutcome(&l, row[status])
	case invoice+customer == "":
		err = errors.New("it has no customer_id or invoice_id")
	default:
		err = disputeOutcome(&l, row[status])
		l.Closed = l.Closed || !isNothing(row[closedAt])
	}
	return l, cmp.Or(r.fault, idErr, customerErr, invoiceErr, err, currencyErr)
}

func (t *table) refundOutcome(l *store.Listing, status string) error {
	failed, known := refundFailed[squeeze(status)]
	if l.Failed = failed; known {
		return nil
	}
	if states[squeeze(status)].payment == store.PaymentUnpaid {
		return fmt.Errorf("its status is %q, so no money went back", status)
	}
	t.warn(unknownStatus, l.Row)
	return nil
}

// combine makes listings of the rows that share a key, all of them or none.
func (t *table) combine(rows []listedRow) ([]store.Listing, bool) {
	for i := range rows {
		if rows[i].fault == nil {
			rows[i].At, rows[i].fault = t.dates.parse(rows[i].day)
		}
	}
	if bad := slices.IndexFunc(rows, func(r listedRow) bool { return r.fault != nil }); bad >= 0 {
		t.skipAll(rows, rows[bad].Row, rows[bad].fault)
		return nil, false
	}
	parts := t.withoutCopies(rows)
	switch {
	case len(parts) == 1 || rows[0].ID == "":
		return parts, true
	case t.lists == disputes: // the same dispute, as it stood on different days
		lost := slices.IndexFunc(parts, func(l store.Listing) bool { return l.Lost })
		return []store.Listing{parts[cmp.Or(lost+1, len(parts))-1]}, true
	}
	sum, err := sumParts(parts, t.Currency)
	if err != nil {
		t.skipAll(rows, rows[0].Row, err)
		return nil, false
	}
	return []store.Listing{sum}, true
}

func (t *table) skipAll(rows []listedRow, line int, why error) {
	t.skip(line, why.Error())
	for _, r := range rows {
		t.skip(r.Row, cmp.Or(r.fault, fmt.Errorf("it shares its id with line %d, which can't be used", line)).Error())
	}
}

// withoutCopies counts once a row that comes again in a later export. What it has come to since is kept.
func (t *table) withoutCopies(rows []listedRow) (parts []store.Listing) {
	places, inRun := map[uint64][]int{}, map[uint64]int{}
	for i, r := range rows {
		if i > 0 {
			before := rows[i-1]
			movedOn := r.content == before.content && (r.Failed != before.Failed || r.Closed != before.Closed)
			if r.section != before.section || r.ID != "" && (r.n != before.n+1 || movedOn) {
				inRun = map[uint64]int{}
			} else if r.content == before.content && r.ID != "" && t.lists == refunds {
				t.warn(twinParts, r.Row)
			}
		}
		nth := inRun[r.content]
		if inRun[r.content]++; nth == len(places[r.content]) {
			places[r.content], parts = append(places[r.content], len(parts)), append(parts, r.Listing)
			continue
		}
		first := &parts[places[r.content][nth]]
		first.Failed, first.Lost = first.Failed || r.Failed, first.Lost || r.Lost
		first.Closed = r.Closed || first.Lost
	}
	return parts
}

// sumParts makes one refund of a row for each of its lines. It has failed only if they all have.
func sumParts(parts []store.Listing, fallback store.Currency) (store.Listing, error) {
	sum := parts[max(slices.IndexFunc(parts, func(l store.Listing) bool { return !l.Failed }), 0)]
	var amounts []string
	for _, part := range parts {
		if part.Currency != sum.Currency {
			return sum, errors.New("the rows of its refund are in different currencies")
		}
		if part.Failed == sum.Failed {
			amounts = append(amounts, part.Amount)
		}
	}
	var err error
	sum.Amount, err = addAmounts(amounts, cmp.Or(sum.Currency, fallback))
	return sum, err
}

// finest has the most decimal places of any currency.
const finest store.Currency = "CLF"

var figure = regexp.MustCompile(`[.,]?\d(.*\d)?`)

// addAmounts writes the sum of some amounts. Only their invoice may say what the currency is, so without one it keeps
// any sign that they are written with, for the gate to check.
func addAmounts(amounts []string, currency store.Currency) (string, error) {
	var sum store.Cents
	around := "#"
	for _, text := range amounts {
		if number := figure.FindString(text); currency == "" && number != "" {
			if number != text {
				around = strings.Replace(text, number, "#", 1)
			}
			text = number
		}
		amount, err := parseMoney(text, cmp.Or(currency, finest), false)
		if sum += amount; err != nil || text == "" || sum > store.MaxCents {
			return "", fmt.Errorf("%q can't be added to the other rows of its refund: write each like 12.50", text)
		}
	}
	if currency != "" {
		return currency.Plain(sum), nil
	}
	return strings.Replace(around, "#", strings.TrimSuffix(finest.Plain(sum), "00"), 1), nil
}
