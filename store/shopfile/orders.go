package shopfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"countersign/store"
)

// order is the rows of one order, which may be anywhere in the file. Nothing can be parsed until they have all been read,
// since any of them may name the currency, so each part's cells are packed in one string to keep a large file small.
type order struct {
	id, packed string
	lines      []packedLine
	// fault is a row that contradicts the others.
	fault *skip
}

type packedLine struct {
	line   int
	packed string
}

func pack(row *cells, from, to column) string { return strings.Join(row[from:to], "\x00") }

func unpack(packed string, row *cells, from column) {
	for cell := range strings.SplitSeq(packed, "\x00") {
		row[from] = cell
		from++
	}
}

// add takes what a row says of its order. Shopify says it on the first row only, and other exports on every row.
func (t *table) add(o *order, line int, row *cells) {
	o.lines = append(o.lines, packedLine{line, pack(row, item, invoiceID)})
	var before cells
	unpack(o.packed, &before, 0)
	for c := range item {
		switch said := row[c]; {
		case before[c] == "":
			before[c] = said
		case said == "" || strings.EqualFold(said, before[c]) || o.fault != nil || said == shifted:
		case c == date || c == name || c == shipTo || c == country: // rows may be stamped or spelt apart, and no money rests on it
		default:
			o.fault = &skip{line, fmt.Sprintf("its %s differs from that on line %d", strings.TrimSpace(t.header[t.at[c]]), o.lines[0].line)}
		}
	}
	o.packed = pack(&before, 0, item)
}

func readOrders(ctx context.Context, t *table) (store.Shop, error) {
	var all []*order
	byID := map[string]*order{}
	var last *order
	err := t.each(ctx, func(line int, row *cells) error {
		id, err := parseID(row[invoiceID])
		if id == "" && err == nil && last != nil && row[item] != "" && row[customerID]+row[email]+row[date]+row[total] == "" {
			id = last.id // cells that were merged, or left empty under the first
		}
		if id == "" {
			last = nil
			return cmp.Or(err, fmt.Errorf("it has no %s", strings.TrimSpace(t.header[t.at[invoiceID]])))
		}
		if last = byID[id]; last == nil {
			last = &order{id: strings.Clone(id)}
			all, byID[last.id] = append(all, last), last
		}
		t.add(last, line, row)
		return nil
	})
	if err = cmp.Or(err, t.dates.settle(t.Dates)); err != nil {
		return store.Shop{}, err
	}
	if !t.has(currency) && t.Currency == "" {
		return store.Shop{}, errors.New("it has no column currency: add one, or name the currency with --currency")
	}
	b := builder{table: t, customers: map[store.CustomerID]int{}, words: map[string]string{}}
	b.FromOrders, b.Invoices = true, make([]store.Invoice, 0, len(all))
	for i, o := range all {
		b.order(o)
		if all[i] = nil; ctx.Err() != nil {
			return store.Shop{}, ctx.Err()
		}
	}
	return b.Shop, nil
}

// builder makes a shop of the orders.
type builder struct {
	store.Shop
	*table
	customers map[store.CustomerID]int
	// words has one copy of each item's name.
	words map[string]string
}

func (b *builder) word(text string) string {
	if _, ok := b.words[text]; !ok {
		text = strings.Clone(text)
		b.words[text] = text
	}
	return b.words[text]
}

// paid says, for each status, whether the shop was ever paid.
var paid = map[string]bool{
	"paid": true, "partiallyrefunded": true, "refunded": true, "complete": true, "completed": true, "succeeded": true, "settled": true,
	"pending": false, "authorized": false, "authorised": false, "partiallypaid": false, "voided": false, "void": false,
	"expired": false, "unpaid": false, "due": false, "overdue": false, "open": false, "draft": false, "failed": false,
	"cancelled": false, "canceled": false,
}

func (b *builder) order(o *order) {
	var row cells
	unpack(o.packed, &row, 0)
	state := squeeze(row[status])
	if wasPaid, known := paid[state]; known && !wasPaid && o.fault == nil {
		b.Unpaid = append(b.Unpaid, store.InvoiceID(o.id))
		return
	}
	invoice := store.Invoice{ID: store.InvoiceID(o.id), Row: o.lines[0].line}
	back, err := b.head(&invoice, &row, state)
	if o.fault == nil && err != nil {
		o.fault = &skip{invoice.Row, err.Error()}
	}
	if o.fault == nil {
		o.fault = b.price(&invoice, &row, o.lines)
	}
	if o.fault != nil {
		b.skipOrder(o)
	}
	if o.fault != nil || invoice.Lines == nil && row[total] == "" {
		return
	}
	if state == "refunded" && back == 0 {
		back = invoice.Total
	}
	if b.Invoices = append(b.Invoices, invoice); back > 0 {
		b.PastRefunds = append(b.PastRefunds, store.PastRefund{
			ID: "on " + o.id, Customer: invoice.Customer, Invoice: invoice.ID, Amount: back, Currency: invoice.Currency, At: invoice.Date, Running: true,
		})
	}
	b.customer(&b.Invoices[len(b.Invoices)-1], &row)
}

// skipOrder reports every row of it, each once.
func (b *builder) skipOrder(o *order) {
	for _, l := range o.lines {
		if l.line == o.fault.line {
			b.skip(l.line, "%s", o.fault.why)
		} else {
			b.skip(l.line, "its order can't be used, because of line %d", o.fault.line)
		}
	}
}

// head reads what is said of the whole order, and returns how much of it was refunded.
func (b *builder) head(invoice *store.Invoice, row *cells, state string) (back store.Cents, err error) {
	if row[total] == shifted && row[date] == "" {
		return 0, errShifted
	}
	id, idErr := parseID(cmp.Or(row[customerID], row[email]))
	if invoice.Customer = store.CustomerID(id).Stored(); id == "" && b.shopify {
		invoice.Customer = store.CustomerID("guest-" + strings.TrimPrefix(string(invoice.ID), "#")) // two guests are two people
	}
	var dateErr, currencyErr error
	invoice.Date, dateErr = b.dates.parse(row[date])
	invoice.Currency, currencyErr = store.ParseCurrency(cmp.Or(row[currency], string(b.Currency)))
	back, err = parseMoney(row[refunded], invoice.Currency)
	switch {
	case invoice.Customer == "":
		return 0, cmp.Or(idErr, errors.New("it has no customer_id"))
	case row[currency] == "" && b.Currency == "":
		return 0, cmp.Or(dateErr, errors.New("it has no currency: fill it in, or name one with --currency"))
	case b.has(status) && !paid[state]:
		return 0, cmp.Or(dateErr, fmt.Errorf("the status %q doesn't say whether it was paid: write paid or unpaid", row[status]))
	case state == "partiallyrefunded" && back == 0 && err == nil:
		err = errors.New("it was partly refunded, and the file doesn't say by how much: export it with Refunded Amount")
	}
	return max(back, -back), cmp.Or(dateErr, currencyErr, err)
}

func (b *builder) customer(invoice *store.Invoice, row *cells) {
	at, known := b.customers[invoice.Customer]
	if !known {
		at, b.Customers = len(b.Customers), append(b.Customers, store.Persona{})
		b.Customers[at].ID = store.CustomerID(strings.Clone(string(invoice.Customer)))
		b.customers[b.Customers[at].ID] = at
	}
	p := &b.Customers[at]
	if invoice.Customer = p.ID; !known || invoice.Date.Before(p.Since) {
		p.Since, p.Currency = invoice.Date, invoice.Currency
	}
	if row[email] == "" && strings.Contains(row[customerID], "@") {
		row[email] = row[customerID]
	}
	if b.shopify && row[email] == "" {
		row[shipTo] = cmp.Or(row[shipTo], "Guest, order "+string(invoice.ID))
	}
	for into, said := range map[*string]string{
		&p.Details.Name: cmp.Or(row[name], row[shipTo]), &p.Details.Email: strings.ToLower(row[email]), &p.Details.Country: row[country],
	} {
		if *into == "" {
			*into = strings.Clone(said)
		}
	}
}
