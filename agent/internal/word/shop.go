package word

import (
	"fmt"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/store"
)

// Shop words records in one shop's terms.
type Shop struct {
	// Noun is "order" where things are shipped, and "invoice" elsewhere.
	Noun string
	// Tell says where an action stands.
	Tell func(store.Action) string
}

// For returns the words of the shop that a turn is in.
func For(offer guard.Offer, tell func(store.Action) string) Shop {
	if offer.Parcels {
		return Shop{"order", tell}
	}
	return Shop{"invoice", tell}
}

// NotFound is the one answer for a missing order and for someone else's. It doesn't repeat the number, so the two can't
// be told apart.
func (s Shop) NotFound() string { return "I can't find that " + s.Noun + " on your account." }

// Name writes "order 1052".
func (s Shop) Name(order guard.Invoice) string { return s.Noun + " " + string(order.Name()) }

// Brief is an order on one line.
func (s Shop) Brief(order guard.Invoice) string {
	text := fmt.Sprintf("%s, %s, %s", Capital(s.Name(order)), Date(order.Date), order.Currency.Format(order.Total))
	goods := slices.DeleteFunc(slices.Clone(order.Lines), func(l store.Line) bool { return l.Kind == store.LineShipping })
	if len(goods) > 0 {
		text += ": " + Items(goods, 2)
	}
	switch {
	case order.Cancelled:
		text += " (cancelled)"
	case order.Refunded > 0:
		text += fmt.Sprintf(" (%s given back)", order.Currency.Format(order.Refunded))
	}
	return text
}

// Orders lists some of a customer's orders under a heading.
func (s Shop) Orders(heading string, orders []guard.Invoice) string {
	var lines []string
	for _, order := range orders {
		lines = append(lines, s.Brief(order))
	}
	return List(heading, lines)
}

// Detail is an order with each of its lines. With ids, it has the line ids that a model needs for a refund.
func (s Shop) Detail(order guard.Invoice, ids bool) string {
	money := order.Currency.Format
	heading := fmt.Sprintf("%s came to %s on %s", Capital(s.Name(order)), money(order.Total), Date(order.Date))
	if order.Refunded > 0 {
		heading += fmt.Sprintf(", and %s has been given back", money(order.Refunded))
	}
	var lines []string
	for _, line := range order.Lines {
		text := Units(line, line.Units()) + ", " + money(line.Amount)
		if line.Units() > 1 {
			text += fmt.Sprintf(" (%s each)", money(line.Price(0, 1)))
		}
		if ids {
			text = fmt.Sprintf("line %s: %s", line.ID, text)
		}
		if order.Claims[line.ID].Status == store.Held {
			text += " (in review)"
		}
		lines = append(lines, text)
	}
	if lines == nil {
		return heading + "."
	}
	return List(heading+":", lines)
}

// Delivery says where an order is. It gives only the dates that the records have, and never guesses one.
func (s Shop) Delivery(order guard.Invoice) string {
	var gone, waiting []store.Line
	for _, line := range order.Lines {
		if line.Kind == store.LineItem && line.Fulfilment == store.Unfulfilled {
			waiting = append(waiting, line)
		} else if line.Kind == store.LineItem {
			gone = append(gone, line)
		}
	}
	text, on := Capital(s.Name(order)), ""
	if goods := slices.Concat(gone, waiting); len(goods) > 0 {
		text += " (" + Items(goods, 2) + ")"
	}
	if !order.FulfilledAt.IsZero() {
		on = " on " + Date(order.FulfilledAt)
	}
	switch {
	case order.Cancelled:
		return text + " was cancelled."
	case order.Fulfilment == "":
		return text + " was placed on " + Date(order.Date) + ". I have no delivery details for it."
	case order.Fulfilment == store.Unfulfilled:
		return text + " was placed on " + Date(order.Date) + " and hasn't shipped yet. I don't have a date for that."
	case order.Fulfilment == store.PartlyFulfilled && waiting != nil && gone != nil:
		text = fmt.Sprintf("%s has partly shipped: %s left%s, and %s hasn't shipped yet.", Capital(s.Name(order)), Items(gone, 3), on, Items(waiting, 3))
	case order.Fulfilment == store.PartlyFulfilled:
		text += " has partly shipped" + on + "."
	case !order.DeliveredAt.IsZero():
		text += " shipped" + on + ", and was delivered on " + Date(order.DeliveredAt) + "."
	default:
		text += " shipped" + on + ". I have no record of its delivery yet."
	}
	if tracking := strings.TrimSpace(order.Text.Tracking); tracking != "" {
		text += " The tracking number is " + tracking + "."
	}
	return text
}

// Spend says what was spent in a year, or in all if year is 0.
func (s Shop) Spend(sums []guard.Spend, year int) string {
	when := "in total"
	if year != 0 {
		when = fmt.Sprint("in ", year)
	}
	var paid, back store.Sums
	orders := 0
	for _, sum := range sums {
		paid.Add(sum.Amount, sum.Currency)
		if orders += sum.Invoices; sum.Refunded > 0 {
			back.Add(sum.Refunded, sum.Currency)
		}
	}
	switch {
	case orders == 0 && year == 0:
		return "You haven't bought anything from us yet."
	case orders == 0:
		return "You spent nothing with us " + when + "."
	case back != nil:
		return fmt.Sprintf("You spent %s %s, on %s. Of that, %s was given back.", paid, when, Count(orders, s.Noun), back)
	}
	return fmt.Sprintf("You spent %s %s, on %s.", paid, when, Count(orders, s.Noun))
}
