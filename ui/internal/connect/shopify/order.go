package shopify

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"countersign/store"
	"countersign/ui/internal/connect"
)

// books is an order's money. The store counts in the shop's currency, as Shopify's export does, and payments move in
// the presentment currency. Everything is converted at the order's own rate, so that a whole refund leaves nothing over
// however the market has moved since.
type books struct {
	*order
	shop, presentment store.Currency
}

func booksOf(o *order) (books, error) {
	shop, shopErr := store.ParseCurrency(o.CurrencyCode)
	presentment, presentmentErr := store.ParseCurrency(o.PresentmentCurrencyCode)
	err := cmp.Or(shopErr, presentmentErr)
	if o.ShippingLines.PageInfo.HasNextPage {
		err = errors.New("it has more than 10 shipping lines")
	}
	if slices.ContainsFunc(o.Refunds, func(r refund) bool { return r.Transactions.PageInfo.HasNextPage }) {
		err = errors.New("one of its refunds has more than 10 transactions")
	}
	return books{o, shop, presentment}, err
}

func (b books) price(bag moneyBag) store.Cents { return bag.ShopMoney.Amount.in(b.shop) }

// paid is a transaction's amount in the presentment currency.
func (b books) paid(t transaction) store.Cents {
	return t.AmountSet.PresentmentMoney.Amount.in(b.presentment)
}

func (b books) toShop(amount store.Cents) store.Cents {
	if b.shop == b.presentment {
		return amount
	}
	return share(amount, b.price(b.TotalPriceSet), b.TotalPriceSet.PresentmentMoney.Amount.in(b.presentment))
}

func (b books) toPresentment(amount store.Cents) store.Cents {
	if b.shop == b.presentment {
		return amount
	}
	return share(amount, b.TotalPriceSet.PresentmentMoney.Amount.in(b.presentment), b.price(b.TotalPriceSet))
}

// captured is in the presentment currency.
func (b books) captured() (sum store.Cents) {
	for _, t := range b.Transactions {
		if t.collected() {
			sum += b.paid(t)
		} else if t.Kind == "CHANGE" && t.succeeded() { // handed back at a till
			sum -= max(b.paid(t), -b.paid(t))
		}
	}
	return sum
}

// read words an order as Shopify's own export is read, so that the two give the same order.
func read(o *order) connect.Order {
	invoice := store.Invoice{ID: store.InvoiceID(o.Name), PlatformID: o.ID.number()}
	b, err := booksOf(o)
	if err != nil {
		return connect.Order{Invoice: invoice, Unreadable: err}
	}
	billing, shipping := cmp.Or(o.BillingAddress, &address{}), cmp.Or(o.ShippingAddress, &address{})
	customer := store.Profile{
		Name: cmp.Or(billing.Name, shipping.Name), Email: strings.ToLower(strings.TrimSpace(o.Email)),
		Country: cmp.Or(billing.CountryCodeV2, shipping.CountryCodeV2),
	}
	if customer.Email == "" {
		customer.Name = cmp.Or(customer.Name, "Guest, order "+o.Name)
	}
	invoice.Customer = store.CustomerID(cmp.Or(customer.Email, "guest-"+strings.TrimPrefix(o.Name, "#"))).Stored()
	invoice.Date, invoice.Currency = o.ProcessedAt.UTC(), b.shop
	invoice.Cancelled, invoice.Risk = !o.CancelledAt.IsZero(), risks[o.Risk.Recommendation]
	invoice.Text = store.OrderText{
		Address: connect.OneLine(shipping.Address1, shipping.Address2, shipping.City, shipping.ProvinceCode, shipping.Zip, shipping.CountryCodeV2),
		Country: shipping.CountryCodeV2, Tags: o.Tags,
	}
	b.readShipments(&invoice)
	b.readMoney(&invoice)
	return connect.Order{Invoice: invoice, Customer: customer, Refunds: b.refundListings(), Disputes: b.disputeListings()}
}

var risks = map[string]store.Risk{"ACCEPT": store.RiskLow, "INVESTIGATE": store.RiskMedium, "CANCEL": store.RiskHigh}

func (b books) readShipments(invoice *store.Invoice) {
	var tracking []string
	for _, f := range b.Fulfillments {
		if f.Status != "SUCCESS" {
			continue
		}
		if f.CreatedAt.After(invoice.FulfilledAt) {
			invoice.FulfilledAt, invoice.DeliveredAt = f.CreatedAt.UTC(), f.DeliveredAt.UTC() // of the last parcel
		}
		for _, info := range f.TrackingInfo {
			tracking = append(tracking, info.Number)
		}
	}
	invoice.Text.Tracking = connect.OneLine(tracking...)
	switch status := b.DisplayFulfillmentStatus; {
	case status == "FULFILLED":
		invoice.Fulfilment = store.Fulfilled
	case status == "PARTIALLY_FULFILLED" || !invoice.FulfilledAt.IsZero():
		invoice.Fulfilment = store.PartlyFulfilled
	case status != "FULFILLMENT_NOT_REQUIRED":
		invoice.Fulfilment = store.Unfulfilled
	}
}

func (b books) readMoney(invoice *store.Invoice) {
	invoice.Lines = b.lines()
	for _, line := range invoice.Lines {
		invoice.Total += line.Amount
	}
	captured := b.toShop(b.captured())
	gap := captured - invoice.Total
	switch rounding := store.Cents(len(invoice.Lines)); {
	case captured == 0 && invoice.Total > 0:
		invoice.Payment = store.PaymentUnpaid
		if invoice.Cancelled || b.DisplayFinancialStatus == "VOIDED" || b.DisplayFinancialStatus == "EXPIRED" {
			invoice.Payment = store.PaymentVoided
		}
	case gap < -rounding:
		invoice.Payment, invoice.Uncaptured = store.PaymentPartial, -gap
	case gap > rounding: // fees, or what was paid for an item that an edit has since removed
		invoice.Lines = append(invoice.Lines, store.Line{Kind: store.LineFee, Title: "Other payments", Quantity: 1, Amount: gap})
		invoice.Total = captured
	case gap != 0:
		dearest := slices.MaxFunc(invoice.Lines, func(x, y store.Line) int { return cmp.Compare(x.Amount, y.Amount) })
		invoice.Lines[slices.Index(invoice.Lines, dearest)].Amount += gap
		invoice.Total = captured
	}
	var methods []string
	for _, t := range b.Transactions {
		if t.collected() || t.Kind == "AUTHORIZATION" && t.succeeded() {
			invoice.PaymentID = cmp.Or(invoice.PaymentID, t.PaymentID)
			if method := cmp.Or(t.FormattedGateway, t.Gateway); !slices.Contains(methods, method) {
				methods = append(methods, method)
			}
		}
	}
	invoice.PaymentMethod = strings.Join(methods, " + ")
}

// lines has what was bought. Units that have been refunded stay, and those that an edit removed don't.
func (b books) lines() []store.Line {
	refunded := map[gid]int{}
	for _, r := range b.Refunds {
		// Cancelling takes the units off an order with no money, as an edit does, but after every edit.
		byCancelling := !b.CancelledAt.IsZero() && !r.ProcessedAt.Before(b.CancelledAt.Add(-cancellingTakes))
		if byCancelling || len(r.payments()) > 0 {
			for _, line := range r.RefundLineItems.Nodes {
				refunded[line.LineItem.ID] += line.Quantity
			}
		}
	}
	var lines []store.Line
	for _, item := range b.LineItems.Nodes {
		if units := min(item.CurrentQuantity+refunded[item.ID], item.Quantity); units > 0 {
			lines = append(lines, b.line(item, units))
		}
	}
	shipping := store.Line{Kind: store.LineShipping, Title: "Shipping", Quantity: 1}
	for _, s := range b.ShippingLines.Nodes {
		amount, tax := b.withTax(b.price(s.DiscountedPriceSet), s.TaxLines)
		shipping.Amount, shipping.Tax = shipping.Amount+amount, shipping.Tax+tax
	}
	duties := store.Line{Kind: store.LineFee, Title: "Duties", Quantity: 1}
	if !b.DutiesIncluded {
		duties.Amount = b.price(b.OriginalTotalDutiesSet)
	}
	for _, line := range []store.Line{shipping, duties} {
		if line.Amount > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

func (b books) line(item lineItem, units int) store.Line {
	amount := b.price(item.OriginalUnitPriceSet) * store.Cents(item.Quantity)
	for _, discount := range item.DiscountAllocations {
		amount -= b.price(discount.AllocatedAmountSet)
	}
	amount, tax := b.withTax(max(amount, 0), item.TaxLines)
	kept, ordered := store.Cents(units), store.Cents(item.Quantity)
	line := store.Line{
		Kind: store.LineItem, Title: item.Name, SKU: item.SKU, PlatformID: item.ID.number(), Quantity: units,
		Amount: share(amount, kept, ordered), Tax: share(tax, kept, ordered),
	}
	switch {
	case item.CurrentQuantity == 0 || b.DisplayFulfillmentStatus == "FULFILLMENT_NOT_REQUIRED": // nothing to tell by
	case item.UnfulfilledQuantity == 0:
		line.Fulfilment = store.Fulfilled
	case item.UnfulfilledQuantity < item.CurrentQuantity:
		line.Fulfilment = store.PartlyFulfilled
	default:
		line.Fulfilment = store.Unfulfilled
	}
	return line
}

func (b books) withTax(price store.Cents, taxes []taxLine) (amount, tax store.Cents) {
	for _, line := range taxes {
		tax += b.price(line.PriceSet)
	}
	if b.TaxesIncluded {
		return price, tax
	}
	return price + tax, tax
}

func (b books) refundListings() []store.Listing {
	var listings []store.Listing
	var returned store.Cents // each is converted as a step of the running sum, so that rounding doesn't add up
	for _, r := range b.Refunds {
		var amount store.Cents
		for _, t := range r.payments() {
			if r.failed() || !t.failed() {
				amount += b.paid(t)
			}
		}
		inShop := b.toShop(returned+amount) - b.toShop(returned)
		if !r.failed() {
			returned += amount
		}
		units := map[string]int{}
		for _, line := range r.RefundLineItems.Nodes {
			units[line.LineItem.ID.number()] += line.Quantity
		}
		if inShop > 0 {
			listings = append(listings, store.Listing{
				ID: r.ID.number(), Invoice: store.InvoiceID(b.ID.number()), At: r.ProcessedAt.UTC(),
				Amount: b.shop.Plain(inShop), Currency: b.shop, Failed: r.failed(), PayoutKey: r.payoutKey(), Units: store.Pack(units),
			})
		}
	}
	return listings
}

func (b books) disputeListings() []store.Listing {
	var listings []store.Listing
	for _, d := range b.Disputes {
		listing := store.Listing{
			ID: d.ID.number(), Invoice: store.InvoiceID(b.ID.number()), At: cmp.Or(d.InitiatedAt, b.ProcessedAt).UTC(),
			Currency: b.shop, Closed: !d.open(), Lost: d.lost(),
		}
		switch d.Amount.CurrencyCode { // with no amount, a lost one takes the whole payment
		case b.presentment.Code():
			listing.Amount = b.shop.Plain(b.toShop(d.Amount.Amount.in(b.presentment)))
		case b.shop.Code():
			listing.Amount = b.shop.Plain(d.Amount.Amount.in(b.shop))
		}
		listings = append(listings, listing)
	}
	return listings
}
