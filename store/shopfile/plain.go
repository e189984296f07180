package shopfile

// The usual names for each field, in a table that comes from no platform that we know.
const (
	invoiceNames = "invoiceid invoice orderid order invoicenumber ordernumber invoiceno orderno invoicenum ordernum ordernr " +
		"orderreference orderref ordername receiptnumber receiptno saleid"
	customerNames = "customerid customer customernumber customerno custid clientid client buyerid userid accountid"
	emailNames    = "email customeremail emailaddress customeremailaddress billingemail buyeremail clientemail"
	currencyNames = "currency currencycode ordercurrency"
	priceNames    = "unitprice price priceeach priceperunit itemprice productprice sellingprice saleprice"
	skuNames      = "sku productsku itemsku stockcode productcode itemcode"
	refundedNames = "refunded refundedamount amountrefunded refundedtotal totalrefunded refundamount refundtotal totalrefund"
	totalNames    = "total invoicetotal ordertotal grandtotal orderamount invoiceamount"
	// looseTotals are a line's total in a table with prices, and otherwise the order's.
	looseTotals = "totalamount totalprice amount"
	listedNames = "amount refundamount refundedamount amountrefunded refunded refundtotal"
	listedDates = "date refunddate refundedat disputedate openedat opened createdat invoicedate orderdate created createddate " +
		"datecreated processedat initiatedat chargebackdate"
)

var plainOrderHeaders = map[field]string{
	invoiceID: invoiceNames + " transactionid", customerID: customerNames, email: emailNames, currency: currencyNames,
	name: "customername billingname buyername clientname fullname", firstName: "firstname customerfirstname billingfirstname",
	lastName: "lastname customerlastname billinglastname", shipTo: "shippingname shipname", country: "country billingcountry",
	date: "date invoicedate orderdate createdat saledate purchasedate transactiondate datecreated createddate created " +
		"orderedat placedat orderdatetime datetime timestamp",
	status: "financialstatus paymentstatus", orderStatus: "status orderstatus invoicestatus",
	total: totalNames, refunded: refundedNames,
	shipping: "shipping shippingtotal totalshipping shippingamount shippingcost shippingfee shippingcharge shippingprice " +
		"freight postage deliveryfee deliverycharge",
	shippingTax: "shippingtax shippingtaxtotal", orderTax: "taxes taxtotal totaltax ordertax",
	orderDiscount: "orderdiscount discounttotal totaldiscount totaldiscounts", duties: "duties",
	captured: "captured capturedamount amountcaptured amountpaid paidamount totalpaid", platformID: "platformid",
	outstanding: "outstanding outstandingbalance balancedue amountdue", paymentID: "paymentid chargeid paymentreference",
	paymentMethod: "paymentmethod paymenttype", cancelled: "cancelledat canceledat cancelled canceled",
	fulfilment:  "fulfilment fulfillment fulfilmentstatus fulfillmentstatus shippingstatus deliverystatus",
	fulfilledAt: "fulfilledat shippedat shippeddate shipdate dateshipped shippingdate", risk: "risk risklevel", tags: "tags ordertags",
	tracking: "tracking trackingnumber trackingno trackingcode", address: "shippingaddress shippingaddress1 shipaddress address",
	address2: "shippingaddress2", city: "shippingcity shipcity", region: "shippingprovince shippingstate shipregion shipstate",
	postcode: "shippingzip shippingpostcode shippostalcode shipzip", shipCountry: "shippingcountry shipcountry",
	item:    "item itemname product description productname producttitle itemtitle itemdescription productdescription",
	variant: "variant", sku: skuNames + " productid", unitPrice: priceNames, taxable: "taxable",
	quantity:  "quantity qty quantityordered orderedquantity orderquantity qtyordered itemquantity units unitssold quantitysold",
	lineTotal: "linetotal lineamount itemtotal extendedprice sales", discount: "discount discountamount linediscount",
	discountRate: "discountrate discountpercent discountpercentage discountpct", tax: "tax taxamount linetax salestax",
}

var plainOrders = format{
	name: "orders", title: "a table of orders", fits: func(header) bool { return true }, headers: plainOrderHeaders,
	unused: anyOf("subtotal"),
	needs: []need{
		needs("customer_id", customerID, email), needs("invoice_id", invoiceID), needs("date", date),
		needs("unit_price", unitPrice, total, lineTotal),
	},
}

// A list of invoices with their amounts looks just like a list of refunds, so something must say which it is.
var plainRefunds = format{
	name: "refunds", title: "a list of refunds", lists: refunds,
	fits: func(h header) bool {
		ofOrders := h.find(unitPrice, priceNames) >= 0 || h.find(total, totalNames) >= 0 ||
			h.has("amount") && h.find(refunded, refundedNames) >= 0
		return h.find(refundID, "refundid") >= 0 || !ofOrders && h.find(amount, listedNames) >= 0 && h.mentions("refund")
	},
	headers: map[field]string{
		refundID: "refundid refundnumber refundreference", invoiceID: invoiceNames + " chargeid paymentid", customerID: customerNames,
		email: emailNames, date: listedDates, amount: listedNames, currency: currencyNames,
		status: "status refundstatus financialstatus paymentstatus", payoutKey: "payoutkey",
	},
	unused: anyOf("quantity qty unitprice price"),
	needs:  []need{needs("invoice_id", invoiceID), needs("date", date), needs("amount", amount)},
}

var plainDisputes = format{
	name: "disputes", title: "a list of disputes", lists: disputes,
	fits: func(h header) bool {
		ofOrders := h.find(unitPrice, priceNames) >= 0 || h.find(total, totalNames) >= 0 && h.has("disputed")
		return h.find(disputeID, "disputeid chargebackid") >= 0 ||
			!ofOrders && !plainRefunds.fits(h) && h.mentions("dispute", "chargeback")
	},
	headers: map[field]string{
		disputeID: "disputeid chargebackid", invoiceID: invoiceNames + " chargeid paymentid", customerID: customerNames,
		email: emailNames, date: listedDates, amount: "amount disputeamount disputedamount chargebackamount",
		currency: currencyNames, status: "status disputestatus chargebackstatus outcome", closedAt: "closedat closed",
	},
	needs: []need{needs("customer_id", customerID, email, invoiceID), needs("date", date)},
}

var plainCatalogue = format{
	name: "catalogue", title: "a catalogue", lists: products,
	fits: func(h header) bool {
		sold := h.find(invoiceID, invoiceNames) >= 0 || h.find(customerID, customerNames) >= 0 || h.find(email, emailNames) >= 0 ||
			h.has("date") || h.has("orderdate")
		return !sold && h.find(unitPrice, priceNames+" regularprice") >= 0
	},
	headers: map[field]string{
		productID: "productid itemid id", sku: skuNames, item: "title name productname product item itemname description",
		variant: "variant", unitPrice: "unitprice price regularprice priceeach sellingprice saleprice", currency: currencyNames,
		category: "category categories productcategory producttype type", tags: "tags", status: "status", published: "published active",
	},
	needs: []need{needs("title", item), needs("price", unitPrice)},
}

// placeLooseTotal reads a column such as "amount", whose meaning rests on what else a table of orders has.
func (l *layout) placeLooseTotal(h header) {
	at := h.find(fields, looseTotals)
	switch {
	case at < 0:
	case l.has(unitPrice) || l.has(total) || l.has(item) && l.has(quantity):
		l.place(lineTotal, at)
	case h.names[at] != "amount" || l.has(refunded) || l.has(item) || h.fileSaysSales():
		l.place(total, at)
	}
}

func (h header) fileSaysSales() bool {
	return header{file: h.file}.mentions("order", "invoice", "sale", "payment")
}
