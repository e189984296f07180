package shopfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"countersign/store"
)

// order is one copy of an order, as it is being read.
type order struct {
	store.Invoice
	buyer    store.Profile
	refunded store.Cents
	disputes []store.Listing
	concerns []concern
}

func (o *order) note(c concern) {
	if slices.Contains(o.concerns, c) {
		return
	}
	if o.concerns = append(o.concerns, c); c.column != "" && !slices.Contains(o.UnreadColumns, c.column) {
		o.UnreadColumns = append(o.UnreadColumns, c.column)
	}
}

func (f *orderFile) order(rows []*row) (*order, *skip) {
	o := &order{Invoice: store.Invoice{Row: rows[0].line}}
	var head cells
	if fault := f.merge(&head, rows); fault != nil {
		return nil, fault
	}
	if line, ok := f.strays[strayKey(&head)]; ok {
		return nil, &skip{o.Row, fmt.Sprintf("line %d names no order, and may be part of this one", line)}
	}
	if err := f.identify(o, &head); err != nil {
		return nil, &skip{o.Row, err.Error()}
	}
	f.describe(o, &head)
	if fault := f.price(o, &head, rows); fault != nil {
		return nil, fault
	}
	if err := cmp.Or(f.payment(o, &head), f.dispute(o, &head)); err != nil {
		return nil, &skip{o.Row, err.Error()}
	}
	for _, r := range rows {
		for _, c := range f.unreadConcerns(&r.cells) {
			o.note(c)
		}
	}
	return o, nil
}

// merge gathers what the rows say of the whole order. Some exports say it on the first row only, and others on every row.
func (f *orderFile) merge(head *cells, rows []*row) *skip {
	for _, r := range rows {
		if r.fault != nil {
			return &skip{r.line, r.fault.Error()}
		}
		if differs := disagreement(head, &r.cells); differs != fields {
			return &skip{r.line, fmt.Sprintf("its %s differs from that on line %d%s", f.title(differs), rows[0].line, f.perLineHint(differs))}
		}
		for _, c := range []field{fulfilment, orderStatus} {
			if head[c] != "" && r.cells[c] != "" && squeeze(head[c]) != squeeze(r.cells[c]) {
				if c == orderStatus && !f.has(status) {
					return &skip{r.line, fmt.Sprintf("its %s differs from that on line %d", f.title(c), rows[0].line)}
				}
				head[fulfilment] = "partial"
			}
		}
		for c, said := range r.cells[:item] {
			if said != "" && (head[c] == "" || chargedOnce[c] && isZero(head[c])) {
				head[c] = said
			}
		}
		head[invoiceID] = cmp.Or(head[invoiceID], r.cells[invoiceID])
	}
	return nil
}

func (f *orderFile) perLineHint(differs field) string {
	perLine := map[field]string{total: "line_total", shipping: "line_shipping", orderTax: "tax", orderDiscount: "discount"}[differs]
	if perLine == "" || f.platform {
		return ""
	}
	return ": if it is the line's own, say --map " + shellWord(f.title(differs)+"="+perLine)
}

// identify reads which order it is, and whose.
func (f *orderFile) identify(o *order, head *cells) error {
	o.ID = store.InvoiceID(head[invoiceID])
	who, err := parseID(head[customerID])
	if (who == "0" || strings.EqualFold(who, "guest")) && (f.platform || head[email] != "") {
		who = ""
	}
	o.buyer = store.Profile{
		Name:  cmp.Or(head[name], joined(" ", head[firstName], head[lastName]), head[shipTo]),
		Email: strings.ToLower(head[email]), Country: cmp.Or(head[country], head[shipCountry]),
	}
	switch o.Customer = store.CustomerID(cmp.Or(who, head[email])).Stored(); {
	case err != nil:
		return err
	case o.Customer == "" && !f.platform:
		return errors.New("it has no customer_id")
	case o.Customer == "": // two guests are two people
		o.Customer = store.CustomerID("guest-" + strings.TrimPrefix(string(o.ID), "#"))
		o.buyer.Name = cmp.Or(o.buyer.Name, "Guest, order "+string(o.ID))
	case strings.Contains(who, "@"):
		o.buyer.Email = cmp.Or(o.buyer.Email, strings.ToLower(who))
	case strings.Contains(who, " "): // a table that knows its customers by name
		o.buyer.Name = cmp.Or(o.buyer.Name, who)
	}
	// A spreadsheet rounds these long numbers. The order is still known by its name.
	o.PlatformID, _ = parseID(head[platformID])
	o.PaymentID, _ = parseID(head[paymentID])
	if o.Date, err = f.dates.parse(head[date]); err != nil {
		return err
	}
	if head[currency] == "" && f.Currency == "" {
		return errors.New("it has no currency: fill it in, or name one with --currency")
	}
	code := cmp.Or(head[currency], string(f.Currency))
	if o.Currency = f.currencies[code]; o.Currency == "" {
		if o.Currency, err = store.ParseCurrency(code); err == nil {
			f.currencies[code] = o.Currency
		}
	}
	return err
}

// describe reads what has become of the order. No amount rests on that, so a value that can't be read only flags it.
func (f *orderFile) describe(o *order, head *cells) {
	o.PaymentMethod, o.Cancelled = head[paymentMethod], !isNothing(head[cancelled])
	var known bool
	if o.Fulfilment, known = fulfilments[squeeze(head[fulfilment])]; !known {
		o.note(columnConcern(f.title(fulfilment), "has a value that doesn't say whether the order has shipped"))
	}
	o.Cancelled = o.Cancelled || strings.HasPrefix(squeeze(head[fulfilment]), "cancel")
	if o.Risk, known = risks[squeeze(head[risk])]; !known {
		o.note(columnConcern(f.title(risk), "has a value other than low, medium or high"))
	}
	if !isNothing(head[fulfilledAt]) {
		var err error
		if o.FulfilledAt, err = f.dates.parse(head[fulfilledAt]); err != nil {
			o.note(columnConcern(f.title(fulfilledAt), "has a date that can't be read in just one way"))
		}
		o.Fulfilment = cmp.Or(o.Fulfilment, store.Fulfilled)
	}
	o.Text = store.OrderText{Country: cmp.Or(head[shipCountry], head[country]), Tracking: unquoted(head[tracking]), Tags: splitTags(head[tags])}
	if head[address] != "" {
		o.Text.Address = joined(", ", head[address], head[address2], head[city], joined(" ", head[region], unquoted(head[postcode])), head[shipCountry])
	}
}

// payment reads how much of the total was collected, and how much of that has gone back.
func (f *orderFile) payment(o *order, head *cells) error {
	s, err := f.state(o, head)
	if err != nil {
		return err
	}
	said, err := f.amounts(head, o.Currency, refunded, afterRefunds, captured, outstanding)
	if err != nil {
		return err
	}
	o.Payment, o.Cancelled, o.Fulfilment = s.payment, o.Cancelled || s.cancelled, cmp.Or(o.Fulfilment, s.fulfilment)
	if o.Fulfilment == "" && f.has(fulfilledAt) && !f.has(fulfilment) && squeeze(head[status]+head[orderStatus]) != "completed" {
		o.Fulfilment = store.Unfulfilled
	}
	if o.refunded = max(said[refunded], -said[refunded]); said[afterRefunds] > 0 {
		o.refunded = max(o.Total-said[afterRefunds], 0)
	}
	short := max(said[outstanding], 0)
	if head[captured] != "" {
		short = max(short, o.Total-said[captured])
	}
	short = min(short, o.Total)
	switch {
	case s.cancelled && s.payment == store.PaymentVoided && (!isNothing(head[paidAt]) || o.refunded > 0):
		o.Payment, o.Uncaptured = store.PaymentPaid, max(o.Total-o.refunded, 0) // it was paid, and the rest may have gone back too
	case s.payment == store.PaymentPartial:
		o.Uncaptured = cmp.Or(short, o.Total)
	case s.payment != store.PaymentPaid:
		o.refunded = 0
	case short > 0 && (s.refunded == inFull || !f.has(status) && !f.has(orderStatus)): // nothing contradicts it
		o.Payment, o.Uncaptured = store.PaymentPartial, short
	default:
		o.Uncaptured = short
	}
	if s.refunded == inFull { // what is missing from the figure is an exchange rate's doing
		o.refunded = max(o.refunded, o.Total-o.Uncaptured)
	}
	if s.refunded == inPart && o.refunded == 0 {
		return errors.New("it was partly refunded, and the file doesn't say by how much: export it with Refunded Amount")
	}
	return nil
}

// dispute reads a dispute that is given on the order's own row.
func (f *orderFile) dispute(o *order, head *cells) error {
	if head[disputeStatus] == "" && isZero(head[disputedAmount]) {
		return nil
	}
	d := store.Listing{Row: o.Row, Invoice: o.ID, At: o.Date}
	if at, err := f.dates.parse(head[disputedAt]); err == nil {
		d.At = at
	}
	taken, err := f.money(head[disputedAmount], o.Currency)
	if taken != 0 {
		d.Amount = o.Currency.Plain(max(taken, -taken))
	}
	err = cmp.Or(err, disputeOutcome(&d, head[disputeStatus]))
	o.disputes = []store.Listing{d}
	return err
}
