package shopfile

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// field is something that a row can say, whatever its column is called.
type field int

const (
	// What is said of a whole order.
	customerID field = iota
	email
	name
	firstName
	lastName
	shipTo
	country
	date
	currency
	status
	orderStatus
	total
	subtotal
	shipping
	shippingTax
	orderTax
	orderTaxRate
	orderDiscount
	fees
	duties
	refunded
	afterRefunds
	captured
	outstanding
	paidAt
	platformID
	paymentID
	paymentMethod
	fulfilment
	fulfilledAt
	cancelled
	risk
	tags
	tracking
	address
	address2
	city
	region
	postcode
	shipCountry
	disputeStatus
	disputedAmount
	disputedAt

	// What is said of one line.
	item
	variant
	sku
	quantity
	unitPrice
	lineTotal
	discount
	discountRate
	tax
	taxRate
	lineShipping
	taxable
	lineFulfilment

	invoiceID
	// unread has a byte for each suspect column that has a value in the row: its place in table.suspects.
	unread

	// What only lists and catalogues say.
	refundID
	disputeID
	amount
	closedAt
	payoutKey
	productID
	category
	published
	fields
)

// cells is what one row says, trimmed.
type cells [fields]string

// fieldNames are what Options.Map calls the fields.
var fieldNames = map[string]field{
	"customer_id": customerID, "email": email, "customer_name": name, "first_name": firstName, "last_name": lastName,
	"country": country, "invoice_id": invoiceID, "date": date, "currency": currency, "status": status,
	"order_status": orderStatus, "total": total, "shipping": shipping, "shipping_tax": shippingTax, "order_tax": orderTax,
	"order_discount": orderDiscount, "fees": fees, "duties": duties, "refunded": refunded, "captured": captured,
	"outstanding": outstanding, "platform_id": platformID, "payment_id": paymentID, "payment_method": paymentMethod,
	"fulfilment": fulfilment, "fulfilled_at": fulfilledAt, "cancelled": cancelled, "risk": risk, "tags": tags,
	"tracking": tracking, "address": address, "city": city, "region": region, "postcode": postcode,
	"item": item, "variant": variant, "sku": sku, "quantity": quantity, "unit_price": unitPrice, "line_total": lineTotal,
	"discount": discount, "discount_rate": discountRate, "tax": tax, "tax_rate": taxRate, "line_shipping": lineShipping,
	"taxable": taxable, "refund_id": refundID, "dispute_id": disputeID, "amount": amount, "closed_at": closedAt,
	"payout_key": payoutKey, "product_id": productID, "category": category,
}

// Fields lists the names that a column can be mapped to.
func Fields() []string { return slices.Sorted(maps.Keys(fieldNames)) }

func fieldNamed(typed string) (field, bool) {
	for name, f := range fieldNames {
		if squeeze(name) == squeeze(typed) {
			return f, true
		}
	}
	return 0, false
}

type fieldSet [fields]bool

func setOf(members ...field) (set fieldSet) {
	for _, f := range members {
		set[f] = true
	}
	return set
}

var (
	moneyFields = setOf(total, subtotal, shipping, shippingTax, orderTax, orderDiscount, fees, duties, refunded, afterRefunds,
		captured, outstanding, disputedAmount, unitPrice, lineTotal, discount, tax, lineShipping, amount)
	// codeFields, like amounts, are read and not kept as they were typed.
	codeFields = setOf(date, paidAt, fulfilledAt, disputedAt, closedAt, currency, status, orderStatus, quantity, discountRate, taxRate)
	// identifying fields differ from one order to the next.
	identifying = setOf(customerID, email, name, lastName, shipTo, invoiceID, platformID, paymentID, tracking, address, postcode)
	// descriptive fields are only shown, so a letter that can't be read in one is no reason to refuse the file.
	descriptive = setOf(tags, tracking, address, address2, city, region, postcode, shipCountry, paymentMethod, variant)
	// binding fields are those on which the rows of one order must agree, since money rests on them.
	binding = setOf(customerID, email, currency, status, total, subtotal, shipping, shippingTax, orderTax, orderDiscount, fees,
		duties, refunded, afterRefunds, captured, outstanding, platformID)
	// chargedOnce fields may be given on an order's first row, and be zero on the others.
	chargedOnce = setOf(shipping, shippingTax, orderTax, orderDiscount, fees, duties)
)

// squeeze is how headers and statuses are compared: by their letters and digits alone, in lower case.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.ReplaceAll(text, "%", "percent"))
}
