package shopfile

import (
	"slices"
	"strings"
	"unicode"
)

// column is something that a row can say.
type column int

// First what is said of a whole order, then of one line, then what only refunds and disputes say.
const (
	customerID column = iota
	email
	name
	shipTo
	country
	date
	currency
	status
	total
	subtotal
	shipping
	orderTax
	orderDiscount
	refunded

	item
	quantity
	unitPrice
	discount
	tax

	invoiceID
	refundID
	disputeID
	amount
	closedAt
	columns
)

// isFigure says that a column has amounts, dates or codes, which are read and not kept as they were typed.
func (c column) isFigure() bool {
	switch c {
	case date, currency, status, total, subtotal, shipping, orderTax, orderDiscount, refunded,
		quantity, unitPrice, discount, tax, amount, closedAt:
		return true
	}
	return false
}

// sortOfFile is what a table lists.
type sortOfFile int

const (
	orders sortOfFile = iota
	refunds
	disputes
)

// Headers are compared by their letters and digits alone, in lower case. Of two that a file has, the earlier wins.
var (
	shopifyHeaders = map[column]string{
		invoiceID: "name", email: "email", name: "billingname", shipTo: "shippingname", country: "billingcountry",
		date: "createdat paidat", currency: "currency", status: "financialstatus", total: "total", subtotal: "subtotal",
		shipping: "shipping", orderTax: "taxes", orderDiscount: "discountamount", refunded: "refundedamount",
		item: "lineitemname", quantity: "lineitemquantity", unitPrice: "lineitemprice", discount: "lineitemdiscount",
	}
	plainHeaders = map[column]string{
		customerID: "customerid customer", email: "email customeremail", name: "customername", country: "country",
		invoiceID: "invoiceid invoice orderid order invoicenumber ordernumber", currency: "currency",
		date:   "date invoicedate orderdate refunddate refundedat disputedate openedat opened createdat",
		status: "status financialstatus paymentstatus", total: "total invoicetotal ordertotal", shipping: "shipping",
		refunded: "refunded refundedamount", item: "item itemname product description", quantity: "quantity qty",
		unitPrice: "unitprice price", discount: "discount", tax: "tax",
		refundID: "refundid", disputeID: "disputeid", amount: "amount refundamount refundedamount", closedAt: "closedat closed",
	}
)

// layout is where a file has each column, or -1.
type layout struct {
	at      [columns]int
	sort    sortOfFile
	shopify bool
	// twice is a header that the file has more than once.
	twice string
}

func (l layout) has(cols ...column) bool {
	return !slices.ContainsFunc(cols, func(c column) bool { return l.at[c] < 0 })
}

func squeeze(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, header)
}

// layoutOf reads a row as a header, and says how many of its cells are known ones.
func layoutOf(row []string, fileName string) (l layout, known int) {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = squeeze(cell)
	}
	headers := plainHeaders
	if l.shopify = slices.Contains(cells, "lineitemname") || slices.Contains(cells, "name") && slices.Contains(cells, "createdat") &&
		slices.Contains(cells, "total"); l.shopify {
		headers = shopifyHeaders
	}
	for c := range columns {
		l.at[c] = -1
		for header := range strings.FieldsSeq(headers[c]) {
			if at := slices.Index(cells, header); at >= 0 {
				if l.at[c], known = at, known+1; slices.Contains(cells[at+1:], header) {
					l.twice = strings.TrimSpace(row[at])
				}
				break
			}
		}
	}
	// A list of invoices with their amounts looks just like a list of refunds, so something must say which it is.
	words := strings.Join(cells, " ") + " " + strings.ToLower(fileName)
	switch {
	case l.shopify || l.has(unitPrice) && !l.has(refundID) && !l.has(disputeID):
	case l.has(disputeID):
		l.sort = disputes
	case l.has(refundID) || l.has(amount) && strings.Contains(words, "refund") && !l.has(total):
		l.sort = refunds
	case strings.Contains(words, "dispute") || strings.Contains(words, "chargeback"):
		l.sort = disputes
	}
	return l, known
}

// lacks names what a header needs and hasn't.
func (l layout) lacks() (missing []string) {
	need := func(header string, oneOf ...column) {
		if !slices.ContainsFunc(oneOf, func(c column) bool { return l.has(c) }) {
			missing = append(missing, header)
		}
	}
	switch {
	case l.shopify:
		need("Name", invoiceID)
		need("Email", email)
		need("Created at", date)
		need("Total", total, unitPrice)
	case l.sort == orders:
		need("customer_id", customerID, email)
		need("invoice_id", invoiceID)
		need("date", date)
		need("unit_price", unitPrice, total)
	case l.sort == refunds:
		need("invoice_id", invoiceID)
		need("date", date)
		need("amount", amount)
	default:
		need("customer_id", customerID, email, invoiceID)
		need("date", date)
	}
	return missing
}
