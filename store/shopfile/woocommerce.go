package shopfile

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"countersign/store"
)

// WooCommerce has no export of its own, so these are the layouts of its common export plugins. An order that is
// processing has been paid for, unless it is paid on delivery, and a customer whose id is 0 is a guest.
var wooStatuses = map[string]state{
	"completed":  {fulfilment: store.Fulfilled},
	"processing": {fulfilment: store.Unfulfilled},
	"onhold":     {payment: store.PaymentUnpaid, fulfilment: store.Unfulfilled},
	"pending":    {payment: store.PaymentUnpaid, fulfilment: store.Unfulfilled},
	"trash":      {payment: store.PaymentVoided},
}

// wooCommerce has a row for each order, with its lines packed into cells such as name:Tea tin|quantity:1|total:20.00
// or spread over columns such as Product Item 1 Name.
var wooCommerce = format{
	name: "woocommerce", title: "WooCommerce's orders export", platform: true, unrounded: true, statuses: wooStatuses,
	fits: func(h header) bool {
		return h.has("ordertotal") && (h.has("ordercurrency") || h.has("lineitem1") || h.has("billingemail", "shippingtotal"))
	},
	headers: extend(plainOrderHeaders, map[field]string{
		invoiceID: "ordernumberformatted ordernumber", platformID: "orderid", customerID: "customerid customeruser",
		total: "ordertotal", orderDiscount: "discounttotal cartdiscount", fees: "feetotal", paidAt: "paiddate datepaid",
		paymentID: "transactionid", paymentMethod: "paymentmethodtitle", fulfilledAt: "completeddate datecompleted",
	}),
	needs: []need{needs("order_id", invoiceID), needs("order_date", date), needs("billing_email", email, customerID)},
	extra: anyOf(`lineitems? lineitem\d+ productitem\d+(name|sku|quantity|total) refunditems refunds feetaxtotal ` +
		`paymentmethod billingemail orderid`),
	unused: anyOf(`productitem\d+subtotal ordersubtotal subtotal orderdiscount cartdiscount (shipping|fee|tax|coupon)items meta.*`),
	rows: func(r record, row *cells) (lines []cells, err error) {
		row[email], row[fees] = cmp.Or(row[email], r.get("billingemail")), sumOf(row[fees], r.get("feetaxtotal"))
		row[invoiceID] = cmp.Or(row[invoiceID], r.get("orderid"))
		wooStatus(row, r.get("paymentmethod"))
		if listed := cmp.Or(r.get("refunditems"), r.get("refunds")); row[refunded] == "" && listed != "" && listed != "[]" {
			row[refunded], err = wooRefunds(listed)
		}
		return wooLines(r), err
	},
}

// wooItems has a row for each line, under headers such as "Email (Billing)". Item Cost is for one unit.
var wooItems = format{
	name: "woocommerce", title: "WooCommerce's orders export", platform: true, unrounded: true, statuses: wooStatuses,
	fits: func(h header) bool { return h.has("ordernumber", "ordertotalamount") },
	headers: map[field]string{
		invoiceID: "ordernumber", platformID: "orderid", orderStatus: "orderstatus", date: "orderdate", paidAt: "paiddate",
		customerID: "customeruserid", email: "emailbilling customeruseremail", firstName: "firstnamebilling", lastName: "lastnamebilling",
		country: "countrycodebilling", currency: "currency ordercurrency", total: "ordertotalamount", shipping: "ordershippingamount",
		shippingTax: "ordershippingtaxamount", orderTax: "ordertotaltaxamount", orderDiscount: "cartdiscountamount",
		refunded: "orderrefundamount", paymentMethod: "paymentmethodtitle", paymentID: "transactionid", fulfilledAt: "completeddate",
		address: "address12shipping address1shipping", city: "cityshipping", region: "statecodeshipping",
		postcode: "postcodeshipping", shipCountry: "countrycodeshipping",
		item: "itemname productname", sku: "sku", quantity: "quantity quantityrefund", unitPrice: "itemcost",
	},
	needs:  []need{needs("Order Date", date), needs("Email (Billing)", email, customerID)},
	unused: anyOf(`ordersubtotalamount discountamount discountamounttax item .*shipping`),
	rows: func(_ record, row *cells) ([]cells, error) {
		wooStatus(row, "")
		return nil, nil
	},
}

func wooStatus(row *cells, method string) {
	row[orderStatus] = strings.TrimPrefix(row[orderStatus], "wc-")
	onDelivery := method == "cod" || squeeze(row[paymentMethod]) == "cashondelivery"
	if onDelivery && squeeze(row[orderStatus]) == "processing" {
		row[orderStatus] = "pending"
	}
}

// wooPairs reads key:value|key:value.
func wooPairs(packed string) map[string]string {
	pairs, key := map[string]string{}, ""
	for part := range strings.SplitSeq(packed, "|") {
		if next, value, ok := strings.Cut(part, ":"); ok && wooKey.MatchString(next) {
			key, pairs[next] = next, value
		} else {
			pairs[key] += "|" + part // a bar in an item's name
		}
	}
	for key, value := range pairs {
		pairs[key] = strings.TrimSpace(value)
	}
	return pairs
}

var (
	wooKey = regexp.MustCompile(`^\w+$`)
	// wooNext is where the next entry starts, in a cell that has several.
	wooNext   = regexp.MustCompile(`;((?:id|name|amount):)`)
	wooAmount = regexp.MustCompile(`(?:^|[|;{,])"?amount"?:"?-?([^|;"}]+?)(?:[|;"}]|,"|$)`)
)

func wooLines(r record) (lines []cells) {
	add := func(packed string) {
		pairs := wooPairs(packed)
		lines = append(lines, cells{
			item: cmp.Or(pairs["name"], pairs[""], "Item"), sku: pairs["sku"], quantity: cmp.Or(pairs["quantity"], pairs["qty"]),
			lineTotal: pairs["total"], tax: cmp.Or(pairs["tax"], pairs["total_tax"]),
		})
	}
	if all := r.get("lineitems"); all != "" {
		for packed := range strings.SplitSeq(wooNext.ReplaceAllString(all, "\x00$1"), "\x00") {
			add(packed)
		}
		return lines
	}
	for n := 1; n <= len(r.extra); n++ {
		number := strconv.Itoa(n)
		if packed, column := r.get("lineitem"+number), "productitem"+number; packed != "" {
			add(packed)
		} else if title := r.get(column + "name"); title != "" {
			lines = append(lines, cells{
				item: title, sku: r.get(column + "sku"), quantity: r.get(column + "quantity"), lineTotal: r.get(column + "total"),
			})
		}
	}
	return lines
}

// wooRefunds adds up a cell such as amount:5|reason:late;amount:2.50|reason:, or the same as JSON.
func wooRefunds(listed string) (string, error) {
	var amounts []string
	for entry := range strings.SplitSeq(strings.ReplaceAll(listed, "},", ";"), ";") {
		if found := wooAmount.FindStringSubmatch(entry); found != nil {
			amounts = append(amounts, found[1])
		}
	}
	if amounts == nil {
		return "", fmt.Errorf("its refunds, %.40q, give no amount: export it with refunded_total", listed)
	}
	return sumOf(amounts...), nil
}
