package shopfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"countersign/store"
)

// pricedLine is a row at its own price, before it has its share of what is said of the whole order.
type pricedLine struct {
	store.Line
	// gross is before its own discount, net after it, and Amount has its own tax too.
	gross, net, shipping store.Cents
	priced, taxable      bool
}

// lines reads the rows that are lines. stated says that the order has a total of its own.
func (f *orderFile) lines(o *order, rows []*row, stated, discountIsRate bool) ([]pricedLine, *skip) {
	lines := make([]pricedLine, 0, len(rows))
	for _, r := range rows {
		line, err := f.line(o, &r.cells, discountIsRate)
		switch {
		case err != nil:
			return nil, &skip{r.line, err.Error()}
		case !line.priced && !stated:
			return nil, &skip{r.line, "it has no price, and its order has no total"}
		case line.priced || line.Title != "":
			line.Title = cmp.Or(line.Title, "Item")
			lines = append(lines, line)
		}
	}
	return lines, nil
}

func (f *orderFile) line(o *order, row *cells, discountIsRate bool) (pricedLine, error) {
	l := pricedLine{
		Line:   store.Line{Kind: store.LineItem, Title: cmp.Or(joined(" - ", row[item], row[variant]), row[sku]), SKU: unquoted(row[sku])},
		priced: row[unitPrice] != "" || row[lineTotal] != "", taxable: row[taxable] == "" || yes(row[taxable]),
	}
	l.Fulfilment = fulfilments[squeeze(row[lineFulfilment])]
	said, err := f.amounts(row, o.Currency, unitPrice, lineShipping)
	count, countErr := parseQuantity(row[quantity])
	if err = cmp.Or(err, countErr); err != nil {
		return l, err
	}
	if price := said[unitPrice]; max(price, -price) > store.MaxCents/store.Cents(max(count, 1)) {
		return l, fmt.Errorf("it comes to over %s", o.Currency.Format(store.MaxCents))
	}
	l.Quantity, l.gross, l.shipping = count, said[unitPrice]*store.Cents(count), said[lineShipping]
	whole, wholeErr := f.money(row[lineTotal], o.Currency)
	if row[unitPrice] == "" { // a line's total has had its discount taken off
		l.gross, l.net, err = whole, whole, wholeErr
	} else {
		var off store.Cents
		off, err = f.part(row, l.gross, o.Currency, discount, discountIsRate)
		l.net = l.gross - max(off, -off)
	}
	var taxErr error
	l.Tax, taxErr = f.part(row, l.net, o.Currency, tax, false)
	l.Amount = l.net + l.Tax
	fits := func(amount store.Cents) bool { return distance(whole, amount) <= store.Cents(count) }
	if row[lineTotal] != "" && (wholeErr != nil || !fits(l.gross) && !fits(l.net) && !fits(l.Amount)) {
		o.note(columnConcern(f.title(lineTotal), "is not the price times the quantity, and was not read"))
	}
	return l, cmp.Or(err, taxErr)
}

// part is a line's own discount or tax, which may be given as an amount or as a rate of the base.
func (f *orderFile) part(row *cells, base store.Cents, currency store.Currency, which field, isRate bool) (store.Cents, error) {
	asRate, values := discountRate, f.rates.discountRate
	if which == tax {
		asRate, values = taxRate, f.rates.taxRate
	}
	text, fractions := row[which], true
	switch {
	case isZero(text):
		text, fractions = row[asRate], f.inFractions(asRate, values)
	case !isRate && !strings.HasSuffix(text, "%"):
		return f.money(text, currency)
	}
	rate, err := parseRate(text, fractions)
	return store.Cents(math.Round(float64(base) * rate)), err
}

func distance(a, b store.Cents) store.Cents { return max(a-b, b-a) }

// amounts reads some of a row's amounts.
func (t *table) amounts(row *cells, currency store.Currency, which ...field) (said [invoiceID]store.Cents, err error) {
	for _, f := range which {
		if said[f], err = t.money(row[f], currency); err != nil {
			break
		}
	}
	return said, err
}

// money reads an amount, which a format may have put together from several cells.
func (t *table) money(text string, currency store.Currency) (sum store.Cents, err error) {
	if text == "" {
		return 0, nil
	}
	for part := range strings.SplitSeq(text, plus) {
		amount, err := parseMoney(part, currency, t.unrounded)
		if sum += amount; err != nil {
			return 0, err
		} else if distance(sum, 0) > store.MaxCents {
			return 0, errors.New("its amounts add up to more than the limit")
		}
	}
	return sum, nil
}
