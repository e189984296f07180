package shopfile

import (
	"cmp"
	"fmt"
	"slices"

	"countersign/store"
)

// bill is an order's figures. The total is what binds: the rest only say how it is shared among the lines.
type bill struct {
	lines                                                     []pricedLine
	total, discount, tax, shipping, shippingTax, fees, duties store.Cents
	// sum is what the lines come to by themselves, and ownTax the tax that is in that.
	sum, ownTax store.Cents
}

var missingLines = concern{text: "the lines come to less than the order's subtotal, and the rest is a line of its own, \"Other items\""}

// price gives an order its total, and each line the part of it that was paid for that line: its price less its share
// of discounts, plus its share of tax. Shipping, fees and duties are lines of their own. The lines then add up to the
// total exactly.
func (f *orderFile) price(o *order, head *cells, rows []*row) *skip {
	if len(rows) > maxLines {
		return &skip{o.Row, fmt.Sprintf("its order has over %d lines", maxLines)}
	}
	said, err := f.amounts(head, o.Currency, total, subtotal, shipping, shippingTax, orderTax, orderDiscount, fees, duties)
	if err != nil {
		return &skip{o.Row, err.Error()}
	}
	b := bill{
		total: said[total], discount: distance(said[orderDiscount], 0), tax: said[orderTax], shipping: said[shipping],
		shippingTax: said[shippingTax], fees: said[fees], duties: said[duties],
	}
	b, fault := f.withLines(b, o, rows, head[total] != "")
	if fault != nil {
		return fault
	}
	if o.Total = b.total; b.total < 0 || b.total > store.MaxCents || b.shipping < 0 {
		return &skip{o.Row, fmt.Sprintf("its order comes to %s: list refunds in a file of their own", o.Currency.Format(b.total))}
	}
	if head[subtotal] != "" {
		b.fitSubtotal(o, said[subtotal])
	}
	b.allocate(o, head[orderTaxRate])
	return nil
}

// withLines completes a bill. Where the file can be read in two ways, it takes the one that comes nearer to the total.
func (f *orderFile) withLines(head bill, o *order, rows []*row, stated bool) (bill, *skip) {
	read := func(rows []*row, discountIsRate bool) (bill, *skip) {
		b := head
		var fault *skip
		b.lines, fault = f.lines(o, rows, stated, discountIsRate)
		b.addUp(f.format == &shopify, stated)
		return b, fault
	}
	b, fault := read(rows, false)
	if fault != nil {
		return b, fault
	}
	nearer := func(other bill, fault *skip) {
		if fault == nil && distance(other.expected(), b.total) < distance(b.expected(), b.total) {
			b = other
		}
	}
	if f.rates.discountMayBeRate && !stated && slices.ContainsFunc(rows, func(r *row) bool { return !isZero(r.cells[discount]) }) {
		return b, &skip{o.Row, "its discount could be an amount or a rate, and it has no total to say which"}
	} else if f.rates.discountMayBeRate {
		nearer(read(rows, true))
	}
	if distinct := slices.CompactFunc(slices.Clone(rows), func(a, b *row) bool { return a.cells == b.cells }); len(distinct) < len(rows) {
		if stated {
			nearer(read(distinct, false))
		} else {
			o.note(twinRows)
		}
	}
	if !stated {
		b.total = b.expected()
		f.checkRepeatedCharges(o, rows)
	}
	return b, nil
}

// checkRepeatedCharges flags a line's tax or discount that is the same on lines of different prices: it may be the order's.
func (f *orderFile) checkRepeatedCharges(o *order, rows []*row) {
	differs := func(c field) bool {
		return slices.ContainsFunc(rows, func(r *row) bool { return r.cells[c] != rows[0].cells[c] })
	}
	for _, c := range []field{tax, discount} {
		_, mapped := f.mapped[c]
		if text := rows[0].cells[c]; !mapped && !f.platform && !isZero(text) && text[len(text)-1] != '%' && !differs(c) && differs(unitPrice) {
			o.note(columnConcern(f.title(c), "is the same on every line, so it may be the whole order's; it was read as each line's"))
		}
	}
}

// addUp sums the lines. ownDiscountsRepeated says that the order's discount has those of the lines in it.
func (b *bill) addUp(ownDiscountsRepeated, stated bool) {
	for i, l := range b.lines {
		if ownDiscountsRepeated && !stated {
			l.net, l.Amount = l.gross, l.gross
			b.lines[i] = l
		} else if ownDiscountsRepeated {
			b.discount = max(b.discount-(l.gross-l.net), 0)
		}
		b.sum, b.ownTax, b.shipping = b.sum+l.Amount, b.ownTax+l.Tax, b.shipping+l.shipping
	}
	if b.ownTax != 0 { // the order's tax is the same money again
		b.tax = 0
	}
	b.lines = slices.DeleteFunc(b.lines, func(l pricedLine) bool { return l.Amount < 0 }) // a discount on the others
}

// expected is the total that the other figures come to, if tax is added to the prices.
func (b *bill) expected() store.Cents {
	return b.sum - b.discount + b.tax + b.shipping + b.shippingTax + b.fees + b.duties
}

// addedTax is the order's tax, unless the prices have it in them already.
func (b *bill) addedTax() store.Cents {
	if distance(b.total, b.expected()-b.tax) < distance(b.total, b.expected()) {
		return 0
	}
	return b.tax
}

// fitSubtotal uses what the goods cost after discounts. That shows a discount on shipping, and rows that are missing.
func (b *bill) fitSubtotal(o *order, subtotal store.Cents) {
	if subtotal > b.total {
		return
	}
	var gross store.Cents
	for _, l := range b.lines {
		gross += l.gross
	}
	if rest := subtotal - gross; rest > store.Cents(len(b.lines)) && b.allPriced() {
		other := store.Line{Kind: store.LineItem, Title: "Other items", Quantity: 1, Amount: rest + b.discount}
		b.lines, b.sum = append(b.lines, pricedLine{Line: other, priced: true, taxable: true}), b.sum+other.Amount
		o.note(missingLines)
	}
	b.shipping = min(b.shipping, max(b.total-subtotal-b.addedTax()-b.duties, 0))
}

func (b *bill) allPriced() bool {
	return len(b.lines) > 0 && !slices.ContainsFunc(b.lines, func(l pricedLine) bool { return !l.priced })
}

func (b *bill) allocate(o *order, rate string) {
	// One line has all of the total, whatever its price was.
	o.Unpriced = !b.allPriced() && len(b.lines) != 1
	o.Lines = make([]store.Line, len(b.lines), len(b.lines)+1)
	weights := make([]store.Cents, len(b.lines))
	for i, l := range b.lines {
		o.Lines[i], weights[i] = l.Line, l.Amount
		o.Lines[i].Amount = 0
	}
	if o.Unpriced {
		return
	}
	added, goods := b.addedTax() > 0, b.total
	charge := func(kind store.LineKind, title string, amount, tax store.Cents) {
		if amount = min(amount, goods); amount > 0 {
			o.Lines = append(o.Lines, store.Line{Kind: kind, Title: title, Quantity: 1, Amount: amount, Tax: min(tax, amount)})
			goods -= amount
		}
	}
	onShipping := cmp.Or(b.shippingTax, b.taxOnShipping(rate, added))
	if added || b.shippingTax > 0 {
		b.shipping += onShipping
	}
	charge(store.LineShipping, "Shipping", b.shipping, onShipping)
	charge(store.LineFee, "Fees", b.fees, 0)
	charge(store.LineFee, "Duties", b.duties, 0)
	b.shareGoods(o.Lines[:len(b.lines)], weights, goods, min(max(b.tax-onShipping, 0), goods), added)
}

// shareGoods shares what was paid for the goods among their lines, and the tax in that among those that are taxed.
func (b *bill) shareGoods(lines []store.Line, weights []store.Cents, goods, tax store.Cents, added bool) {
	taxed, exempt := b.taxedOf(weights)
	amounts, taxes := share(goods, weights), share(tax, taxed)
	if added && exempt {
		amounts = share(goods-tax, weights)
	}
	for i := range lines {
		if lines[i].Amount = amounts[i]; added && exempt {
			lines[i].Amount += taxes[i]
		}
		lines[i].Tax = min(max(lines[i].Tax, 0)+taxes[i], lines[i].Amount)
	}
}

// taxedOf zeroes the weights of lines that aren't taxed, and says whether there are both sorts.
func (b *bill) taxedOf(weights []store.Cents) (taxed []store.Cents, mixed bool) {
	taxed = slices.Clone(weights)
	for i, l := range b.lines {
		if !l.taxable {
			taxed[i], mixed = 0, true
		}
	}
	if slices.Max(taxed) == 0 {
		return weights, false
	}
	return taxed, mixed
}

// taxOnShipping is shipping's part of the order's tax. A file says so only by a tax that is too large for its rate.
func (b *bill) taxOnShipping(rateText string, added bool) store.Cents {
	rate, _ := parseRate(rateText, false)
	if rate == 0 || b.tax <= 0 || b.shipping <= 0 || b.sum <= 0 {
		return 0
	}
	goods := b.total - b.shipping - b.duties
	if added {
		goods -= b.tax
	} else {
		rate /= 1 + rate
	}
	var taxed store.Cents
	for _, l := range b.lines {
		if l.taxable {
			taxed += l.Amount
		}
	}
	onGoods := rate * float64(goods) * float64(taxed) / float64(b.sum)
	onShipping := rate * float64(b.shipping)
	if float64(b.tax) < onGoods+onShipping/2 {
		return 0
	}
	return min(store.Cents(onShipping+0.5), b.tax)
}
