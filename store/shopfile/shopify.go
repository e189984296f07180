package shopfile

import (
	"regexp"
	"strconv"
	"strings"
)

// Shopify's orders export has a row for each line. Its Subtotal is after discounts, its Discount Amount has the lines'
// own discounts in it, and its Shipping is before any discount on that.
var shopify = format{
	name: "shopify", title: "Shopify's orders export", platform: true, headOnce: true,
	fits: func(h header) bool { return h.has("lineitemname") || h.has("name", "createdat", "total") },
	headers: map[field]string{
		invoiceID: "name", platformID: "id", email: "email", name: "billingname", shipTo: "shippingname", country: "billingcountry",
		date: "createdat paidat", currency: "currency", status: "financialstatus", total: "total", subtotal: "subtotal",
		shipping: "shipping", orderTax: "taxes", orderDiscount: "discountamount", duties: "duties", refunded: refundedNames,
		outstanding: "outstandingbalance", paymentID: "paymentreference paymentid", paymentMethod: "paymentmethod",
		fulfilment: "fulfillmentstatus", fulfilledAt: "fulfilledat", cancelled: "cancelledat canceledat", risk: "risklevel", tags: "tags",
		tracking: "trackingnumber tracking", address: "shippingaddress1 shippingstreet", address2: "shippingaddress2",
		city: "shippingcity", region: "shippingprovince", postcode: "shippingzip", shipCountry: "shippingcountry",
		item: "lineitemname", sku: "lineitemsku", quantity: "lineitemquantity", unitPrice: "lineitemprice",
		discount: "lineitemdiscount", taxable: "lineitemtaxable", lineFulfilment: "lineitemfulfillmentstatus",
	},
	needs:  []need{needs("Name", invoiceID), needs("Email", email), needs("Created at", date), needs("Total", total, unitPrice)},
	extra:  anyOf(`tax\dname`),
	unused: anyOf(`tax\dvalue lineitemcompareatprice lineitemrequiresshipping acceptsmarketing receiptnumber`),
	rows: func(r record, row *cells) ([]cells, error) {
		row[orderTaxRate] = shopifyTaxRate(r)
		return nil, nil
	},
}

var (
	shopifyTaxes = []string{"tax1name", "tax2name", "tax3name", "tax4name", "tax5name"}
	namedRate    = regexp.MustCompile(`(\d+(?:[.,]\d+)?) ?%`)
)

// shopifyTaxRate adds up the rates in names such as "State Tax 6.25%". They are the only sign that shipping was taxed.
func shopifyTaxRate(r record) string {
	var sum float64
	for _, column := range shopifyTaxes {
		if found := namedRate.FindStringSubmatch(r.get(column)); found != nil {
			rate, _ := strconv.ParseFloat(strings.Replace(found[1], ",", ".", 1), 64)
			sum += rate
		}
	}
	if sum == 0 {
		return ""
	}
	return strconv.FormatFloat(sum, 'f', 4, 64) + "%"
}

// Shopify's products export has a row for each variant and for each further picture, with the product's own fields on
// the first. It names no currency.
var shopifyProducts = format{
	name: "shopify-products", title: "Shopify's products export", platform: true, lists: products, headOnce: true,
	fits: func(h header) bool { return h.has("handle", "title") || h.has("urlhandle", "title") },
	headers: map[field]string{
		productID: "handle urlhandle", item: "title", sku: "variantsku sku", unitPrice: "variantprice price",
		category: "type producttype", tags: "tags", status: "status", published: "published publishedononlinestore",
	},
	needs: []need{needs("Variant Price", unitPrice)},
	extra: anyOf(`option\dvalue giftcard productcategory`),
	rows: func(r record, row *cells) ([]cells, error) {
		if options := joined(" / ", r.get("option1value"), r.get("option2value"), r.get("option3value")); options != "Default Title" {
			row[variant] = options
		}
		if yes(r.get("giftcard")) {
			row[tags] = joined(",", row[tags], "gift card")
		}
		if path := r.get("productcategory"); row[category] == "" { // Home & Garden > Kitchen > Mugs
			row[category] = strings.TrimSpace(path[strings.LastIndex(path, ">")+1:])
		}
		return nil, nil
	},
}
