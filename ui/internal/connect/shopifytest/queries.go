package shopifytest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

func gid(kind, id string) string { return "gid://shopify/" + kind + "/" + id }

type byID struct{ ID string }

func (s *Server) queries() object {
	var scopes []object
	for _, scope := range s.Scopes {
		scopes = append(scopes, object{"handle": scope})
	}
	return object{
		"currentAppInstallation": object{"accessScopes": scopes},
		"orders":                 s.needs("read_orders", s.listOrders),
		"ordersCount":            s.needs("read_orders", func(args object) any { return object{"count": len(s.search(args))} }),
		"order": s.needs("read_orders", func(args object) any {
			if o := s.visible(decode[byID](args).ID); o != nil {
				return o.show()
			}
			return nil
		}),
		"refund":  s.needs("read_orders", s.getRefund),
		"dispute": s.needs("read_shopify_payments_disputes", s.getDispute),
		"node":    resolver(func(args object) any { return s.poll(decode[byID](args).ID) }),
	}
}

func (s *Server) canSee(o *Order) bool {
	return slices.Contains(s.Scopes, "read_all_orders") || s.Now().Sub(o.Created) < 60*24*time.Hour
}

func (s *Server) visible(id string) *Order {
	if at := slices.IndexFunc(s.orders, func(o *Order) bool { return gid("Order", o.ID) == id && s.canSee(o) }); at >= 0 {
		return s.orders[at]
	}
	return nil
}

// cursor sorts as UPDATED_AT does.
func (o *Order) cursor() string { return fmt.Sprintf("%012d-%020s", o.updated.Unix(), o.ID) }

func (s *Server) search(args object) []*Order {
	terms := strings.Split(decode[struct{ Query string }](args).Query, " OR ")
	found := slices.DeleteFunc(slices.Clone(s.orders), func(o *Order) bool { return !s.canSee(o) || !slices.ContainsFunc(terms, o.matches) })
	slices.SortFunc(found, func(a, b *Order) int {
		return cmp.Or(a.updated.Compare(b.updated), strings.Compare(a.cursor(), b.cursor()))
	})
	return found
}

func (o *Order) matches(term string) bool {
	switch field, value, _ := strings.Cut(term, ":"); field {
	case "updated_at":
		since, err := time.Parse(">='"+time.RFC3339+"'", value)
		return err == nil && !o.updated.Before(since)
	case "name": // as loosely as Shopify's search
		return strings.Contains(o.Name, strings.Trim(value, `"`))
	case "chargeback_status":
		return o.dispute != nil && strings.EqualFold(o.dispute.status, value)
	}
	return true
}

type paging struct {
	First int
	After string
}

func (s *Server) listOrders(args object) any {
	p := decode[paging](args)
	if p.First > s.MaxPage && args["sortKey"] != nil {
		return problem{"MAX_COST_EXCEEDED", "The query's cost is over the limit of 1000."}
	}
	found := slices.DeleteFunc(s.search(args), func(o *Order) bool { return p.After != "" && o.cursor() <= p.After })
	nodes, info := []object{}, object{"hasNextPage": len(found) > p.First, "endCursor": nil}
	for _, o := range found[:min(p.First, len(found))] {
		nodes, info["endCursor"] = append(nodes, o.show()), o.cursor()
	}
	return object{"nodes": nodes, "pageInfo": info}
}

func connection(items []object) resolver {
	return func(args object) any {
		p := decode[paging](args)
		from, _ := strconv.Atoi(p.After)
		to := min(from+p.First, len(items))
		return object{"nodes": items[from:to], "pageInfo": object{"hasNextPage": to < len(items), "endCursor": strconv.Itoa(to)}}
	}
}

func (s *Server) getRefund(args object) any {
	for _, o := range s.orders {
		for _, r := range o.Refunds {
			if gid("Refund", r.ID) == decode[byID](args).ID {
				return o.showRefund(r)
			}
		}
	}
	return nil
}

func (s *Server) getDispute(args object) any {
	for _, o := range s.orders {
		if d := o.dispute; d != nil && gid("ShopifyPaymentsDispute", d.id) == decode[byID](args).ID {
			return object{
				"amount":      object{"amount": decimal(d.amount), "currencyCode": o.Presentment},
				"initiatedAt": stamp(d.at), "order": object{"id": gid("Order", o.ID)},
			}
		}
	}
	return nil
}

// decimal writes an amount as Shopify does, with as few places as it needs and at least one.
func decimal(hundredths int64) string {
	return strings.TrimSuffix(fmt.Sprintf("%d.%02d", hundredths/100, hundredths%100), "0")
}

func stamp(at time.Time) any {
	if at.IsZero() {
		return nil
	}
	return at.UTC().Format(time.RFC3339)
}

func (o *Order) money(amount int64) object {
	return object{"shopMoney": object{"amount": decimal(amount)}, "presentmentMoney": object{"amount": decimal(o.presented(amount))}}
}

func (o *Order) taxLines(tax int64) []object {
	if tax == 0 {
		return nil
	}
	return []object{{"priceSet": o.money(tax)}}
}

func (o *Order) show() object {
	var lines, shipping, transactions, refunds, fulfillments, disputes []object
	for _, line := range o.Lines {
		lines = append(lines, o.showLine(line))
	}
	if o.Shipping > 0 {
		shipping = []object{{"discountedPriceSet": o.money(o.Shipping), "taxLines": o.taxLines(o.ShippingTax)}}
	}
	for _, p := range o.Payments {
		transactions = append(transactions, o.showTransaction("SALE", Transaction{p.ID, p.ID, "SUCCESS", p.Amount}))
	}
	for _, r := range o.Refunds {
		refunds = append(refunds, o.showRefund(r))
		for _, t := range r.Transactions {
			transactions = append(transactions, o.showTransaction("REFUND", t))
		}
	}
	if o.shipped() {
		fulfillments = []object{{"status": "SUCCESS", "createdAt": stamp(o.Created), "deliveredAt": nil, "trackingInfo": []object{{"number": o.Tracking}}}}
	}
	if d := o.dispute; d != nil {
		disputes = []object{{"id": gid("OrderDisputeSummary", d.id), "status": d.status, "initiatedAs": "CHARGEBACK"}}
	}
	var duties any
	if o.Duties > 0 {
		duties = o.money(o.Duties)
	}
	status := "PAID"
	if len(o.Payments) == 0 {
		status = "PENDING"
	}
	address := object{"name": o.Customer}
	address["firstName"], address["lastName"], _ = strings.Cut(o.Customer, " ")
	for field := range strings.FieldsSeq("company phone address1 address2 city province provinceCode zip country countryCodeV2") {
		address[field] = o.Address[field]
	}
	return object{
		"id": gid("Order", o.ID), "name": o.Name, "email": o.Email, "tags": o.Tags,
		"createdAt": stamp(o.Created), "processedAt": stamp(o.Created), "cancelledAt": stamp(o.Cancelled),
		"taxesIncluded": o.TaxesIncluded, "currencyCode": o.Currency, "presentmentCurrencyCode": o.Presentment,
		"displayFinancialStatus": status, "displayFulfillmentStatus": o.Fulfilment,
		"totalPriceSet": o.money(o.total()), "originalTotalDutiesSet": duties, "dutiesIncluded": o.DutiesIncluded,
		"billingAddress": address, "shippingAddress": address, "risk": object{"recommendation": cmp.Or(o.Risk, "ACCEPT")},
		"disputes": disputes, "fulfillments": fulfillments, "transactions": transactions, "refunds": refunds,
		"lineItems": connection(lines), "shippingLines": connection(shipping), "suggestedRefund": resolver(suggest),
	}
}

const location = "gid://shopify/Location/1"

func suggest(args object) any {
	var lines []object
	for _, line := range decode[refundInput](args).RefundLineItems {
		lines = append(lines, object{"lineItem": object{"id": line.LineItemID}, "location": object{"id": location}})
	}
	return object{"refundLineItems": lines}
}

func (o *Order) showLine(line Line) object {
	left := o.unitsLeft(line)
	unfulfilled := left
	if o.shipped() {
		unfulfilled = min(line.Waiting, left)
	}
	return object{
		"id": gid("LineItem", line.ID), "name": line.Title, "sku": line.SKU,
		"quantity": line.Quantity, "currentQuantity": left, "refundableQuantity": left, "unfulfilledQuantity": unfulfilled,
		"originalUnitPriceSet": o.money(line.Price), "taxLines": o.taxLines(line.Tax),
		"discountAllocations": []object{{"allocatedAmountSet": o.money(line.Discount)}},
	}
}

func (o *Order) payment(id string) (Payment, bool) {
	if at := slices.IndexFunc(o.Payments, func(p Payment) bool { return p.ID == id }); at >= 0 {
		return o.Payments[at], true
	}
	return Payment{}, false
}

func (o *Order) showTransaction(kind string, t Transaction) object {
	payment, _ := o.payment(t.Payment)
	shown := object{
		"id": gid("OrderTransaction", t.ID), "kind": kind, "status": t.Status, "errorCode": nil, "parentTransaction": nil,
		"gateway": payment.Gateway, "formattedGateway": payment.Gateway, "manualPaymentGateway": payment.Gateway == "Bank Deposit",
		"paymentId": "r" + payment.ID, "amountSet": object{"presentmentMoney": object{"amount": decimal(t.Amount)}},
	}
	if kind == "REFUND" {
		shown["parentTransaction"] = object{"id": gid("OrderTransaction", t.Payment)}
	}
	if t.Status == "FAILURE" {
		shown["errorCode"] = "CARD_DECLINED"
	}
	return shown
}

func (o *Order) showRefund(r Refund) object {
	var lines, transactions []object
	for _, line := range o.Lines {
		if units := r.Units[line.ID]; units > 0 {
			lines = append(lines, object{"quantity": units, "lineItem": object{"id": gid("LineItem", line.ID)}})
		}
	}
	for _, t := range r.Transactions {
		transactions = append(transactions, o.showTransaction("REFUND", t))
	}
	return object{
		"id": gid("Refund", r.ID), "note": r.Note, "processedAt": stamp(r.At),
		"refundLineItems": connection(lines), "transactions": connection(transactions),
	}
}
