package shopfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"countersign/store"
)

// closed says, for each status of a dispute, whether it is over.
var closed = map[string]bool{
	"": false, "open": false, "opened": false, "pending": false, "needsresponse": false, "underreview": false,
	"warningneedsresponse": false, "warningunderreview": false,
	"closed": true, "won": true, "lost": true, "resolved": true, "withdrawn": true, "accepted": true, "warningclosed": true,
	"chargerefunded": true,
}

// readListings reads refunds or disputes.
func readListings(ctx context.Context, t *table) (shop store.Shop, err error) {
	var listings []store.Listing
	var days []string
	err = t.each(ctx, func(line int, row *cells) error {
		listing, err := t.listing(row)
		if listing.Row = line; err == nil {
			listings, days = append(listings, listing), append(days, row[date])
		}
		return err
	})
	if err = cmp.Or(err, t.dates.settle(t.Dates)); err != nil {
		return shop, err
	}
	into := &shop.Refunds
	if t.sort == disputes {
		into = &shop.Disputes
	}
	for i, listing := range listings {
		if listing.At, err = t.dates.parse(days[i]); err != nil {
			t.skip(listing.Row, "%v", err)
		} else {
			*into = append(*into, listing)
		}
	}
	return shop, nil
}

func (t *table) listing(row *cells) (l store.Listing, err error) {
	own := refundID
	if t.sort == disputes {
		own = disputeID
	}
	id, idErr := parseID(row[own])
	customer, customerErr := parseID(cmp.Or(row[customerID], row[email]))
	invoice, invoiceErr := parseID(row[invoiceID])
	l = store.Listing{ID: id, Customer: store.CustomerID(customer), Invoice: store.InvoiceID(invoice)}
	l.Amount, _ = signless(row[amount]) // books often have refunds as negative
	if row[currency] != "" {
		l.Currency, err = store.ParseCurrency(row[currency])
	}
	state := squeeze(row[status])
	over, known := closed[state]
	wasPaid, listed := paid[state]
	switch l.Closed = over || row[closedAt] != "" && !slices.Contains([]string{"no", "false", "0"}, squeeze(row[closedAt])); {
	case row[amount] == shifted:
		err = errShifted
	case t.sort == refunds && invoice == "" && invoiceErr == nil:
		err = errors.New("it has no invoice_id")
	case t.sort == refunds && listed && !wasPaid && state != "pending":
		err = fmt.Errorf("its status is %q, so no money went back", row[status])
	case t.sort == disputes && invoice+customer == "":
		err = errors.New("it has no customer_id or invoice_id")
	case t.sort == disputes && !known:
		err = fmt.Errorf("the status %q doesn't say whether it is over: write open or closed", row[status])
	}
	return l, cmp.Or(idErr, customerErr, invoiceErr, err)
}
