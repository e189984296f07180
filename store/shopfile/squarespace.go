package shopfile

// Squarespace's orders export is laid out as Shopify's is, with Order ID for Name. Its Payment Reference is the
// processor's id for the payment.
var squarespace = format{
	name: "squarespace", title: "Squarespace's orders export", platform: true, headOnce: true,
	fits: func(h header) bool {
		return h.has("orderid") && !h.has("name") && (h.has("lineitemname") || h.has("lineitemprice"))
	},
	headers: map[field]string{
		invoiceID: "orderid", email: "email", name: "billingname", shipTo: "shippingname", country: "billingcountry",
		date: "createdat paidat", currency: "currency", status: "financialstatus", total: "total", shipping: "shipping",
		orderTax: "taxes", orderDiscount: "discountamount", refunded: refundedNames, paymentID: "paymentreference",
		paymentMethod: "paymentmethod", fulfilment: "fulfillmentstatus", fulfilledAt: "fulfilledat", cancelled: "cancelledat canceledat",
		tracking: "trackingnumber", address: "shippingaddress1", address2: "shippingaddress2", city: "shippingcity",
		region: "shippingprovince", postcode: "shippingzip", shipCountry: "shippingcountry",
		item: "lineitemname", variant: "lineitemvariant", sku: "lineitemsku", quantity: "lineitemquantity", unitPrice: "lineitemprice",
		taxable: "lineitemtaxable", lineFulfilment: "lineitemfulfillmentstatus",
	},
	needs:  []need{needs("Email", email), needs("Created at", date), needs("Total", total, unitPrice)},
	unused: anyOf("subtotal lineitemrequiresshipping"),
}
