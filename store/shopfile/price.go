package shopfile

import (
	"cmp"
	"errors"
	"fmt"

	"countersign/store"
)

// maxLines is the most lines on one invoice.
const maxLines = 10_000

// price gives an invoice its total, and each line the part of it that was paid for that line: its price less its share
// of discounts, plus its share of tax. Shipping is a line of its own. The lines then add up to the total exactly.
func (b *builder) price(invoice *store.Invoice, row *cells, packed []packedLine) *skip {
	if len(packed) > maxLines {
		return &skip{invoice.Row, fmt.Sprintf("its order has over %d lines", maxLines)}
	}
	var said [item]store.Cents
	for _, c := range []column{total, subtotal, shipping, orderTax, orderDiscount} {
		var err error
		if said[c], err = parseMoney(row[c], invoice.Currency); err != nil && (row[c] != shifted || b.has(total)) {
			return &skip{invoice.Row, err.Error()}
		}
	}
	stated := row[total] != "" && b.has(total)
	var weights []store.Cents
	var sum store.Cents
	invoice.Lines = make([]store.Line, 0, len(packed)+int(min(max(said[shipping], 0), 1)))
	for _, l := range packed {
		unpack(l.packed, row, item)
		line, err := b.line(row, invoice.Currency, stated)
		switch invoice.Unpriced = invoice.Unpriced || row[unitPrice] == "" && stated; {
		case err != nil && stated: // the other lines' shares rest on this one
			return &skip{l.line, err.Error()}
		case err != nil:
			b.skip(l.line, "%v", err)
		case line.Amount >= 0 && (line.Title != "" || row[unitPrice] != ""):
			line.Title = cmp.Or(line.Title, "Item")
			invoice.Lines, weights = append(invoice.Lines, line), append(weights, line.Amount)
			fallthrough
		default: // a negative line is a discount on the others
			sum += line.Amount
		}
	}
	if invoice.Total = said[total]; !stated {
		invoice.Total = sum - max(said[orderDiscount], -said[orderDiscount]) + said[orderTax] + said[shipping]
	}
	switch {
	case len(weights) == 0 && !stated && sum == 0:
		invoice.Lines, row[total] = nil, ""
		return nil
	case invoice.Total < 0 || invoice.Total > store.MaxCents || said[shipping] < 0:
		return &skip{invoice.Row, fmt.Sprintf("its order comes to %s: list refunds in a file of their own", invoice.Currency.Format(invoice.Total))}
	}
	if row[subtotal] != "" && said[subtotal] <= invoice.Total { // shipping is listed before any discount on it
		said[shipping] = min(said[shipping], invoice.Total-said[subtotal])
	}
	allocate(invoice, weights, min(said[shipping], invoice.Total))
	return nil
}

func allocate(invoice *store.Invoice, weights []store.Cents, shipped store.Cents) {
	// One line has all of the total, whatever its price was.
	if invoice.Unpriced = invoice.Unpriced && len(weights) > 1 || len(weights) == 0; invoice.Unpriced {
		for i := range invoice.Lines {
			invoice.Lines[i].Amount = 0
		}
		return
	}
	for i, amount := range share(invoice.Total-shipped, weights) {
		invoice.Lines[i].Amount = amount
	}
	if shipped > 0 {
		invoice.Lines = append(invoice.Lines, store.Line{Kind: store.LineShipping, Title: "Shipping", Quantity: 1, Amount: shipped})
	}
}

// line is one row, at its own price.
func (b *builder) line(row *cells, currency store.Currency, stated bool) (store.Line, error) {
	price, priceErr := parseMoney(row[unitPrice], currency)
	off, offErr := parseMoney(row[discount], currency)
	taxed, taxErr := parseMoney(row[tax], currency)
	count, countErr := parseQuantity(row[quantity])
	switch err := cmp.Or(priceErr, countErr, offErr, taxErr); {
	case err != nil:
		return store.Line{}, err
	case row[unitPrice] == "" && !stated:
		return store.Line{}, errors.New("it has no price, and its order has no total")
	case max(price, -price) > store.MaxCents/store.Cents(max(count, 1)):
		return store.Line{}, fmt.Errorf("it comes to over %s", currency.Format(store.MaxCents))
	}
	amount := price*store.Cents(count) - max(off, -off) + taxed
	if b.shopify && !stated { // Discount Amount has the lines' own discounts in it
		amount = price * store.Cents(count)
	}
	return store.Line{Kind: store.LineItem, Title: b.word(row[item]), Quantity: count, Amount: amount}, nil
}
