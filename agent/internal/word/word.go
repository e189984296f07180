// Package word puts a customer's records into plain words. Nothing here comes from a model.
package word

import (
	"fmt"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
)

// NoInvoice is the one answer for a missing invoice and for someone else's. It doesn't repeat the number, so the two
// can't be told apart.
const NoInvoice = "I can't find that invoice on your account."

// Count writes 1 invoice, or 2 invoices.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Join writes a, b and c, with the given last word.
func Join(items []string, last string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + last + " " + items[len(items)-1]
}

// Date writes a day as customers read it.
func Date(t time.Time) string { return t.Format("2 Jan 2006") }

// Item names a line: “So Cruel” by U2.
func Item(line store.Line) string {
	switch {
	case line.Kind != store.LineItem:
		return line.Title
	case line.Artist == "":
		return "“" + line.Title + "”"
	}
	return "“" + line.Title + "” by " + line.Artist
}

// Items names a few lines, and counts the rest. An artist is named once for a run of their titles.
func Items(lines []store.Line, most int) string {
	var names []string
	shown := lines[:min(len(lines), most)]
	for i, line := range shown {
		if i+1 < len(shown) && shown[i+1].Artist == line.Artist {
			line.Artist = ""
		}
		names = append(names, Item(line))
	}
	if rest := len(lines) - len(names); rest > 0 {
		names = append(names, fmt.Sprintf("%d more", rest))
	}
	return Join(names, "and")
}

// Priced names each line with its price.
func Priced(lines []store.Line, currency store.Currency) (priced []string) {
	for _, line := range lines {
		priced = append(priced, Item(line)+", "+currency.Format(line.Amount))
	}
	return priced
}

// Media counts songs and episodes.
func Media(songs, episodes int) string {
	switch {
	case episodes == 0:
		return Count(songs, "song")
	case songs == 0:
		return Count(episodes, "episode")
	}
	return fmt.Sprintf("%d items (%s and %s)", songs+episodes, Count(songs, "song"), Count(episodes, "episode"))
}

// Brief is an invoice on one line.
func Brief(invoice guard.Invoice) string {
	text := fmt.Sprintf("Invoice %s, %s, %s: %s", invoice.ID, Date(invoice.Date), invoice.Currency.Format(invoice.Total),
		Items(invoice.Lines, 1))
	if invoice.Refunded > 0 {
		text += fmt.Sprintf(" (%s given back)", invoice.Currency.Format(invoice.Refunded))
	}
	return text
}

// List is a heading and a line for each item.
func List(heading string, items []string) string {
	return heading + "\n- " + strings.Join(items, "\n- ")
}

// Invoices lists some of a customer's invoices under a heading.
func Invoices(heading string, invoices []guard.Invoice) string {
	var lines []string
	for _, invoice := range invoices {
		lines = append(lines, Brief(invoice))
	}
	return List(heading, lines)
}

// Detail is an invoice with each of its lines. With ids, it has the line ids that a model needs for a refund.
func Detail(invoice guard.Invoice, ids bool) string {
	money := invoice.Currency.Format
	heading := fmt.Sprintf("Invoice %s came to %s on %s, for %s", invoice.ID, money(invoice.Total), Date(invoice.Date),
		Count(len(invoice.Lines), "item"))
	if invoice.Refunded > 0 {
		heading += fmt.Sprintf(", and %s has been given back", money(invoice.Refunded))
	}
	var lines []string
	for _, line := range invoice.Lines {
		text := Item(line) + ", " + money(line.Amount)
		if line.Quantity > 1 {
			text += fmt.Sprintf(" for %d", line.Quantity)
		}
		if ids {
			text = fmt.Sprintf("line %s: %s", line.ID, text)
		}
		if invoice.Claims[line.ID].Status == store.Held {
			text += " (in review)"
		}
		lines = append(lines, text)
	}
	return List(heading+":", lines)
}

// Spend says what was spent in a year, or in all if year is 0.
func Spend(sums []guard.Spend, year int) string {
	when := "in total"
	if year != 0 {
		when = fmt.Sprint("in ", year)
	}
	var paid, back store.Sums
	invoices := 0
	for _, sum := range sums {
		paid.Add(sum.Amount, sum.Currency)
		if invoices += sum.Invoices; sum.Refunded > 0 {
			back.Add(sum.Refunded, sum.Currency)
		}
	}
	switch {
	case invoices == 0 && year == 0:
		return "You haven't bought anything from us yet."
	case invoices == 0:
		return "You spent nothing with us " + when + "."
	case back != nil:
		return fmt.Sprintf("You spent %s %s, on %s. Of that, %s was given back.", paid, when, Count(invoices, "invoice"), back)
	}
	return fmt.Sprintf("You spent %s %s, on %s.", paid, when, Count(invoices, "invoice"))
}

// Requests says where each request stands, the newest first, up to a handful of each sort.
func Requests(requests guard.Requests, account guard.Account) string {
	const most = 5
	var lines []string
	for _, a := range requests.Actions {
		// A block that only repeats an earlier answer would bury that answer.
		if len(lines) < most && (a.Status != store.Blocked || a.Parked) {
			lines = append(lines, guard.Tell(a))
		}
	}
	for _, handoff := range requests.Handoffs[:min(len(requests.Handoffs), most)] {
		lines = append(lines, handoffState(handoff, account))
	}
	for _, refund := range requests.Earlier[:min(len(requests.Earlier), most)] {
		lines = append(lines, fmt.Sprintf("On %s, %s was given back on invoice %s.",
			Date(refund.At), refund.Currency.Format(refund.Amount), refund.Invoice))
	}
	switch len(lines) {
	case 0:
		return "You have no refunds or other requests with us at the moment."
	case 1:
		return lines[0]
	}
	return List("Here is where your requests stand:", lines)
}

// handoffState says whether a matter that was passed to a person is waiting, answered or closed.
func handoffState(handoff store.Handoff, account guard.Account) string {
	message := fmt.Sprintf("Your message of %s (%s)", Date(handoff.At), handoff.ID)
	switch answered, closed := handoff.AnsweredBy != "", !handoff.ClosedAt.IsZero(); {
	case answered && closed:
		return fmt.Sprintf("%s was answered by a colleague, and closed on %s.", message, Date(handoff.ClosedAt))
	case closed:
		return fmt.Sprintf("%s was closed on %s.", message, Date(handoff.ClosedAt))
	case answered:
		return fmt.Sprintf("%s has been answered, and is still open with %s.", message, Rep(account))
	}
	return fmt.Sprintf("%s is with %s.", message, Rep(account))
}
