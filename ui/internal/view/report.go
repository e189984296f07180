package view

import (
	"fmt"
	"slices"

	"countersign/guard"
	"countersign/store"
)

// Rate writes a part of a whole as a percentage, or a dash if there is no whole. A little never reads as nothing.
func Rate[N int | store.Cents](part, whole N) string {
	if whole <= 0 {
		return "–"
	}
	switch percent := 100 * float64(part) / float64(whole); {
	case part > 0 && percent < 0.05:
		return "<0.1%"
	case part > 0 && percent < 9.95:
		return fmt.Sprintf("%.1f%%", percent)
	case part < whole && percent >= 99.5:
		return ">99%"
	default:
		return fmt.Sprintf("%.0f%%", percent)
	}
}

// Currencies lists those that a report has, the one with the most orders first.
func Currencies(r guard.Report) (currencies []store.Currency) {
	add := func(currency store.Currency) {
		if !slices.Contains(currencies, currency) {
			currencies = append(currencies, currency)
		}
	}
	for _, refunding := range r.Refunding {
		add(refunding.Currency)
	}
	for _, tally := range slices.Concat(r.Days, r.Reviewers) {
		add(tally.Currency)
	}
	for _, band := range r.Backlog {
		for _, money := range band.Money {
			add(money.Currency)
		}
	}
	return currencies
}

// InCurrency leaves out of a report the money in other currencies. Its counts of holds, waits and conversations stay whole.
func InCurrency(r guard.Report, currency store.Currency) guard.Report {
	other := func(c store.Currency) bool { return c.Code() != currency.Code() }
	for _, tallies := range []*[]guard.Tally{&r.Days, &r.Reasons, &r.Rules, &r.Reviewers} {
		*tallies = slices.DeleteFunc(slices.Clone(*tallies), func(t guard.Tally) bool { return other(t.Currency) })
	}
	r.Refunding = slices.DeleteFunc(slices.Clone(r.Refunding), func(t guard.Refunding) bool { return other(t.Currency) })
	r.Backlog = slices.Clone(r.Backlog)
	for i, band := range r.Backlog {
		r.Backlog[i].Money = slices.DeleteFunc(slices.Clone(band.Money), func(m store.Money) bool { return other(m.Currency) })
	}
	return r
}

// RefundRate says in a sentence how much of the sales was refunded.
func RefundRate(r guard.Refunding) string {
	money := r.Currency.Format
	switch {
	case r.Sold == 0 && r.Refunds == 0:
		return "Nothing was sold or refunded."
	case r.Sold == 0:
		return fmt.Sprintf("%s was refunded, in %s. There were no sales to compare it with.", money(r.Refunded), Count(r.Refunds, "refund"))
	}
	return fmt.Sprintf("%s of sales was refunded: %s in %s, against %s in %s.", Rate(r.Refunded, r.Sold),
		money(r.Refunded), Count(r.Refunds, "refund"), money(r.Sold), Count(r.Orders, "order"))
}

// Alone says in a sentence how many conversations needed no person.
func Alone(r guard.Report) string {
	return fmt.Sprintf("The agent finished %d of %s alone (%s), with no hold and no handoff.",
		r.Alone, Count(r.Conversations, "conversation"), Rate(r.Alone, r.Conversations))
}

// Product is a product's title, with its SKU if that says more.
func Product(p guard.ProductRefunds) string {
	if p.Title == "" || p.Title == p.Product {
		return Line(p.Product)
	}
	return Line(p.Title + " (" + p.Product + ")")
}

// RoundUp is the first of 1, 2, 5, 10, 20 and so on that isn't below an amount.
func RoundUp(amount store.Cents) store.Cents {
	for power := store.Cents(1); ; power *= 10 {
		for _, step := range []store.Cents{1, 2, 5} {
			if step*power >= amount {
				return step * power
			}
		}
	}
}
