package shopfile

import (
	"cmp"

	"countersign/store"
)

const stripeDates = "createddateutc createdutc created createddate"

// Stripe's payments export has a row for each attempt to charge, which becomes an order of one line. Amount is in the
// currency that the customer paid in, as a refund is. The Converted columns and the fees are the shop's own affair.
var stripePayments = format{
	name: "stripe", title: "Stripe's payments export", platform: true, headOnce: true,
	fits: func(h header) bool {
		return h.has("id", "amount") && h.find(date, stripeDates) >= 0 && (h.has("amountrefunded") || h.has("captured"))
	},
	headers: map[field]string{
		invoiceID: "id", date: stripeDates, total: "amount", refunded: refundedNames, captured: "amountcaptured", currency: "currency",
		status: "status", customerID: "customerid", email: "customeremail", name: "customername cardname", item: "description",
		country: "cardaddresscountry", paymentMethod: "cardbrand paymentsourcetype", shipTo: "shippingname",
		address: "shippingaddressline1", address2: "shippingaddressline2", city: "shippingaddresscity",
		region: "shippingaddressstate", postcode: "shippingaddresspostalcode", shipCountry: "shippingaddresscountry",
		disputeStatus: "disputestatus", disputedAmount: "disputedamount", disputedAt: "disputedateutc",
	},
	extra:  anyOf("captured"),
	unused: anyOf(`converted.* fee tax taxesonfee applicationfee card.* interchangecosts merchantservicecharge .*metadata`),
	statuses: map[string]state{
		"partialrefund": {refunded: inPart}, "disputed": {}, "uncaptured": {payment: store.PaymentUnpaid},
		"processing": {payment: store.PaymentUnpaid}, "incomplete": {payment: store.PaymentUnpaid},
		"requirescapture": {payment: store.PaymentUnpaid}, "requiresaction": {payment: store.PaymentUnpaid},
		"requiresconfirmation": {payment: store.PaymentUnpaid}, "requirespaymentmethod": {payment: store.PaymentUnpaid},
		"blocked": {payment: store.PaymentVoided}, "reversed": {payment: store.PaymentVoided},
	},
	rows: func(r record, row *cells) ([]cells, error) {
		row[paymentID], row[item] = row[invoiceID], cmp.Or(row[item], "Payment")
		if row[email] != "" { // one person may be several of Stripe's customers, or none
			row[customerID] = ""
		}
		if flag := r.get("captured"); flag != "" && !yes(flag) {
			switch squeeze(row[status]) {
			case "", "paid", "succeeded":
				row[status] = "uncaptured"
			case "refunded": // an authorisation that was let go
				row[status] = "voided"
			}
			row[refunded] = ""
		}
		return nil, nil
	},
}

// Stripe's lists of refunds and disputes name the charge that each is about.
var (
	stripeRefunds = format{
		name: "refunds", title: "Stripe's list of refunds", lists: refunds,
		fits: func(h header) bool { return h.has("id", "chargeid", "amount") && h.mentions("refund") },
		headers: map[field]string{
			refundID: "id", invoiceID: "chargeid", date: stripeDates + " " + listedDates, amount: "amount", currency: "currency", status: "status",
		},
		unused: anyOf("converted.*"), needs: plainRefunds.needs,
	}
	stripeDisputes = format{
		name: "disputes", title: "Stripe's list of disputes", lists: disputes,
		fits: func(h header) bool { return h.has("id", "chargeid") && h.mentions("dispute") },
		headers: map[field]string{
			disputeID: "id", invoiceID: "chargeid", date: "disputecreatedutc " + stripeDates + " " + listedDates,
			amount: "disputeamount amount", currency: "disputecurrency currency", status: "status",
		},
		unused: anyOf("converted.* charge.* card.*"), needs: plainDisputes.needs,
	}
)
