package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

const (
	dearestWords   cue = "most expensive, biggest, largest, priciest, dearest, highest, costliest, cost the most, cost me the most"
	cheapestWords  cue = "cheapest, smallest, least expensive, lowest, cost the least"
	howManyWords   cue = "how many, number of, count"
	itemWords      cue = "track*, song*, item*, episode*, thing*"
	favouriteWords cue = "favourite, favorite, most, mostly, top"
	averageWords   cue = "average, typical*, usually"
	pluralWords    cue = "invoices, orders, purchases, receipts, bills, charges, payments, transactions, history, statement*"
	// listed is the most invoices or items in one reply.
	listed = 10
)

// purchases answers a question about what was bought: one invoice, some items, or a list.
func (d *dialog) purchases(intent understand.Intent) {
	if len(d.invoices) == 0 {
		d.tell(tools.GetInvoices, tools.Args{})
		return
	}
	if d.statistic(intent.Text) {
		return
	}
	count, counted := resolve.Count(intent.Text)
	match := d.find(intent.Text)
	years, _ := d.years(intent.Text)
	listing := intent.Label == classify.Invoices || says(intent.Text, pluralWords)
	switch {
	case counted && count > 1 && listing && years == nil:
		d.list(count)
	case match.Outcome == resolve.NotTheirs && years != nil && match.Guess:
		d.call(tools.GetInvoices, tools.Args{})
		d.say("I can't find any purchase from that time on your account.")
	case match.Outcome == resolve.NotTheirs:
		d.notTheirs(match)
	case listing && (match.Outcome == resolve.Nothing || match.Implied || years == nil && says(intent.Text, pluralWords) && len(match.Picks) == 1 && match.Picks[0].Lines == nil && resolve.InvoiceNumbers(intent.Text) == nil):
		d.list(0)
	case match.Outcome == resolve.Nothing && d.before.Fresh && d.answering == nil && !says(intent.Text, "buy, bought, purchase*, own"):
		d.show([]resolve.Pick{{Invoice: d.before.Focus.Invoice}})
	case match.Outcome == resolve.Nothing && says(intent.Text, "did i, have i, do i") && !says(intent.Text, "what, which"):
		d.call(tools.GetInvoices, tools.Args{})
		d.say("I can't find that among your purchases.")
	case match.Outcome == resolve.Nothing:
		d.list(0)
		d.ask(question{About: classify.InvoiceDetail, Need: needPurchase}, "Which one would you like to see?")
	default:
		d.show(match.Picks)
	}
}

func (d *dialog) list(limit int) {
	d.tell(tools.GetInvoices, tools.Args{Limit: limit})
	d.next.Offered = wholes(d.invoices[:min(len(d.invoices), cmp.Or(limit, listed))])
	if len(d.next.Offered) == 1 {
		d.focus(d.next.Offered[0])
	}
}

// notTheirs says that something isn't in the customer's records, in the same words whoever's it may be.
func (d *dialog) notTheirs(match resolve.Match) {
	if id := resolve.InvoiceNumbers("invoice " + match.Unknown); len(id) > 0 && !match.Guess {
		d.tell(tools.GetInvoice, tools.Args{Invoice: id[0]})
		return
	}
	d.call(tools.GetInvoices, tools.Args{})
	d.say("I can't find that among your purchases.")
}

// show describes what was picked: a whole invoice in full, and anything else a line each.
func (d *dialog) show(picks []resolve.Pick) {
	const inFull = 2
	if !slices.ContainsFunc(picks, func(p resolve.Pick) bool { return p.Lines != nil }) && len(picks) <= inFull {
		for _, pick := range picks {
			d.tell(tools.GetInvoice, tools.Args{Invoice: pick.Invoice})
		}
	} else if len(picks) == 1 {
		d.call(tools.GetInvoice, tools.Args{Invoice: picks[0].Invoice})
		lines, total := d.lines(picks[0])
		d.say("You bought %s on %s for %s, on invoice %s.", word.Items(lines, listed), word.Date(d.invoice(picks[0].Invoice).Date),
			total, picks[0].Invoice)
	} else {
		d.call(tools.GetInvoices, tools.Args{})
		d.say("%s", word.List(fmt.Sprintf("I found %d:", len(picks)), d.briefs(picks)))
	}
	if d.next.Offered = picks; len(picks) == 1 {
		d.next.Offered = nil
		d.focus(picks[0])
	}
}

// briefs words each pick on a line.
func (d *dialog) briefs(picks []resolve.Pick) (briefs []string) {
	for _, pick := range picks[:min(len(picks), listed)] {
		invoice := d.invoice(pick.Invoice)
		if pick.Lines == nil {
			briefs = append(briefs, word.Brief(invoice))
			continue
		}
		lines, total := d.lines(pick)
		brief := fmt.Sprintf("%s, %s, on invoice %s of %s", word.Items(lines, 3), total, invoice.ID, word.Date(invoice.Date))
		if len(lines) == 1 && slices.ContainsFunc(invoice.Lines, func(l store.Line) bool { return l.Title == lines[0].Title && l.ID != lines[0].ID }) {
			brief += fmt.Sprintf(" (line %s)", lines[0].ID)
		}
		briefs = append(briefs, brief)
	}
	return briefs
}

// statistic answers a question about purchases as a whole: the dearest, how many, the favourite artist.
func (d *dialog) statistic(text string) bool {
	years, _ := d.years(text)
	invoices := slices.DeleteFunc(slices.Clone(d.invoices), func(i guard.Invoice) bool {
		return years != nil && !slices.Contains(years, i.Date.Year())
	})
	match := d.find(text)
	narrowed := slices.ContainsFunc(match.Picks, func(p resolve.Pick) bool { return p.Lines != nil }) && !match.Guess
	picks := wholes(invoices)
	if narrowed && !match.Implied || years == nil && len(match.Picks) > 0 && says(text, itemWords) {
		picks = match.Picks
	}
	var answer string
	switch {
	case len(invoices) == 0 && says(text, howManyWords):
		answer = "You have no invoices from that time."
	case len(invoices) == 0:
		return false
	case says(text, dearestWords), says(text, cheapestWords):
		answer = d.extreme(picks, says(text, dearestWords), says(text, itemWords))
	case says(text, favouriteWords) && says(text, "artist*, band*, singer*, who"):
		answer = d.favourite(picks, "artist", func(l store.Line) string { return l.Artist })
	case says(text, favouriteWords) && says(text, "genre*, kind, type, style"):
		answer = d.favourite(picks, "genre", func(l store.Line) string { return l.Genre })
	case says(text, howManyWords) && says(text, itemWords):
		answer = d.countItems(picks)
	case says(text, howManyWords):
		answer = fmt.Sprintf("You have %s%s.", word.Count(len(picks), "invoice"), during(years))
	case says(text, averageWords):
		answer = average(invoices)
	}
	if answer != "" {
		d.call(tools.GetInvoices, tools.Args{})
		d.say("%s", answer)
	}
	return answer != ""
}

func during(years []int) string {
	if years == nil {
		return ""
	}
	var names []string
	for _, year := range years {
		names = append(names, fmt.Sprint(year))
	}
	return " from " + word.Join(names, "and")
}

func (d *dialog) extreme(picks []resolve.Pick, dearest, ofItems bool) string {
	if ofItems {
		var items []resolve.Pick
		for _, pick := range picks {
			lines, _ := d.lines(pick)
			for _, line := range lines {
				items = append(items, resolve.Pick{Invoice: pick.Invoice, Lines: []store.LineID{line.ID}})
			}
		}
		picks = items
	}
	if picks == nil {
		return ""
	}
	byAmount := func(a, b resolve.Pick) int {
		_, x := d.lines(a)
		_, y := d.lines(b)
		return cmp.Compare(x.Amount, y.Amount)
	}
	pick, adjective := slices.MinFunc(picks, byAmount), "cheapest"
	if dearest {
		pick, adjective = slices.MaxFunc(picks, byAmount), "most expensive"
	}
	d.focus(pick)
	return fmt.Sprintf("The %s: %s.", adjective, d.briefs([]resolve.Pick{pick})[0])
}

func (d *dialog) favourite(picks []resolve.Pick, what string, of func(store.Line) string) string {
	counts := map[string]int{}
	for _, pick := range picks {
		lines, _ := d.lines(pick)
		for _, line := range lines {
			counts[of(line)]++
		}
	}
	delete(counts, "")
	if len(counts) == 0 {
		return ""
	}
	most := slices.Max(slices.Collect(maps.Values(counts)))
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n < most })
	return fmt.Sprintf("The %s you have bought most is %s, with %s.", what, word.Join(slices.Sorted(maps.Keys(counts)), "or"),
		word.Count(most, "purchase"))
}

func (d *dialog) countItems(picks []resolve.Pick) string {
	n := 0
	for _, pick := range picks {
		lines, _ := d.lines(pick)
		for _, line := range lines {
			if line.Kind == store.LineItem {
				n += line.Quantity
			}
		}
	}
	if len(picks) == 1 {
		d.focus(picks[0])
		return fmt.Sprintf("%s, on invoice %s.", word.Count(n, "item"), picks[0].Invoice)
	}
	return fmt.Sprintf("%s, across %s.", word.Count(n, "item"), word.Count(len(picks), "invoice"))
}

func average(invoices []guard.Invoice) string {
	var total, n store.Cents
	for _, invoice := range invoices {
		if invoice.Currency == invoices[0].Currency {
			total, n = total+invoice.Total, n+1
		}
	}
	return fmt.Sprintf("Your invoices come to %s on average.", invoices[0].Currency.Format((total+n/2)/n))
}
