package policy

import (
	"cmp"
	"strings"

	"countersign/store"
)

var orderFields = []Field{
	field("left_at_most", number, "left, on the other reading where the shop's files allow two",
		func(s *scope) value { return or(cmp.Or(s.Facts.LeftAtMost, s.Facts.Left), s.money, unknown) }),
	field("left_doubt", text, "why the files allow two readings, or empty", func(s *scope) value { return words(s.Facts.Doubt) }),
	field("unverified", text, "why the order's figures can't be relied on, or empty",
		func(s *scope) value { return words(s.Facts.Unverified) }),
	field("lines_worth", number, "what the lines and units asked for cost today, if any are named",
		func(s *scope) value { return or(s.Facts.LinesWorth, s.money, omitted) }),
	field("invoice_awaited", truth, "the invoice isn't in the store, and may be in the next export",
		func(s *scope) value { return isTrue(s.Facts.InvoiceAwaited) }),
	field("changes_order", truth, "it is a cancellation, an address change or a replacement",
		func(s *scope) value { return isTrue(s.Terms.OnOrder) }),
	field("fulfilment", text, "unfulfilled, partial or fulfilled",
		onOrder(func(s *scope) value { return wordsOr(string(s.Facts.Fulfilment), unknown) })).
		among("fulfilment", closed("unfulfilled partial fulfilled")),
	field("days_since_fulfilled", number, "days from shipping to the proposal; not given until it ships",
		onOrder(func(s *scope) value {
			if s.Facts.Fulfilment == store.Unfulfilled {
				return omitted
			}
			return or(s.Facts.DaysSinceFulfilled, count, unknown)
		})),
	field("cancelled", truth, "the order is cancelled, or a cancellation of it is approved",
		func(s *scope) value { return isTrue(s.Facts.Cancelled) }),
	field("risk", text, "the platform's view of the order, if it has one: low, medium or high",
		onOrder(func(s *scope) value { return wordsOr(string(s.Facts.Risk), omitted) })).among("risk", closed("low medium high")),
	field("units", number, "how many units it takes; with no lines, all of the order's",
		onOrder(func(s *scope) value { return count(s.Facts.Units) })),
	field("order_tags", list, "the order's tags in the shop",
		orderText(func(o *store.OrderEvidence) value { return names(o.Tags) })).personal(),
	field("payment_method", text, "how the order was paid for, as the export words it",
		orderText(func(o *store.OrderEvidence) value { return words(o.PaymentMethod) })).personal(),
	field("country", text, "where the order is sent, or else the customer's country",
		orderText(func(o *store.OrderEvidence) value { return words(o.Country) })).personal(),
	field("skus", list, "the SKUs of its lines; with no lines, of the whole order",
		orderText(func(o *store.OrderEvidence) value { return names(o.SKUs) })).personal(),
	field("items", list, "the titles of those lines; contains looks inside each",
		orderText(func(o *store.OrderEvidence) value { return names(o.Items) })).personal().searchable(),
}

// onOrder is for a fact that an action with no order doesn't have, and that is unknown for an order not in the store.
func onOrder(get func(*scope) value) func(*scope) value {
	return func(s *scope) value {
		switch {
		case !s.Terms.Draws():
			return omitted
		case !s.Facts.InvoiceKnown:
			return unknown
		}
		return get(s)
	}
}

func orderText(get func(*store.OrderEvidence) value) func(*scope) value {
	return onOrder(func(s *scope) value {
		return or(s.Evidence.Order, func(o store.OrderEvidence) value { return get(&o) }, unknown)
	})
}

func wordsOr(text string, absent value) value {
	if text == "" {
		return absent
	}
	return words(text)
}

func closed(values string) func(*Policy) []string {
	return func(*Policy) []string { return strings.Fields(values) }
}
