package shopfile

import (
	"html"
	"regexp"
	"strings"
)

// Etsy gives no email, so a customer is their user name, and a guest has none. Its British exports say Delivery for
// Shipping. Only orders that have been paid are listed.
var (
	etsyHeaders = map[field]string{
		invoiceID: "orderid", date: "saledate", currency: "currency", orderDiscount: "discountamount",
		fulfilledAt: "dateshipped dateposted", address2: "street2 shipaddress2 deliveryaddress2",
		address: "street1 shipaddress1 deliveryaddress1", city: "shipcity deliverycity", region: "shipstate deliverystate",
		postcode: "shipzipcode deliveryzipcode", shipCountry: "shipcountry deliverycountry",
	}
	etsyExtra    = anyOf("shippingdiscount deliverydiscount")
	etsyStatuses = map[string]state{"": {}, "completed": {}, "open": {}}
)

// etsy is the Orders download: a row for each order, without its items. After a refund, Adjusted Order Total is what
// the shop kept. Until then it is zero.
var etsy = format{
	name: "etsy", title: "Etsy's orders export", platform: true, headOnce: true, monthFirst: true, statuses: etsyStatuses,
	fits: func(h header) bool {
		return h.has("saledate", "orderid") && (h.has("ordervalue") || h.has("buyeruserid"))
	},
	headers: extend(etsyHeaders, map[field]string{
		customerID: "buyeruserid", name: "fullname buyer", status: "status", total: "ordertotal", shipping: "shipping delivery",
		orderTax: "salestax", afterRefunds: "adjustedordertotal", paymentMethod: "paymentmethod",
	}),
	needs: []need{needs("Order Total", total)},
	extra: etsyExtra,
	unused: anyOf("ordervalue numberofitems cardprocessingfees ordernet adjustedcardprocessingfees adjustednetorderamount " +
		"inpersondiscount coupondetails"),
	rows: etsyRows,
}

// etsyItems is the Order Items download: a row for each line, with no total and nothing about refunds.
var etsyItems = format{
	name: "etsy", title: "Etsy's order items export", platform: true, monthFirst: true,
	fits: func(h header) bool { return h.has("saledate", "orderid", "itemname", "buyer") },
	headers: extend(etsyHeaders, map[field]string{
		customerID: "buyer", shipTo: "shipname deliveryname", shipping: "ordershipping orderdelivery", orderTax: "ordersalestax",
		item: "itemname", variant: "variations", sku: "sku", quantity: "quantity", unitPrice: "price",
	}),
	needs:  []need{needs("Price", unitPrice)},
	extra:  etsyExtra,
	unused: anyOf("itemtotal inpersondiscount vatpaidbybuyer coupondetails"),
	rows: func(r record, row *cells) ([]cells, error) {
		if buyer := namedBuyer.FindStringSubmatch(row[customerID]); buyer != nil {
			row[name], row[customerID] = buyer[1], buyer[2]
		} else if strings.Contains(row[customerID], " ") { // a guest's name, which two people may share
			row[name], row[customerID] = row[customerID], ""
		}
		return etsyRows(r, row)
	},
}

// namedBuyer is such as "Ines Varga (fernfox9)".
var namedBuyer = regexp.MustCompile(`^(.*?) *\((\S+)\)$`)

func etsyRows(r record, row *cells) ([]cells, error) {
	for _, f := range []field{name, shipTo, address, address2, city, item, variant} {
		row[f] = html.UnescapeString(row[f])
	}
	if off, _ := signless(r.get("shippingdiscount") + r.get("deliverydiscount")); !isZero(off) && !isZero(row[shipping]) {
		row[shipping] = sumOf(row[shipping], "-"+off)
	}
	return nil, nil
}
