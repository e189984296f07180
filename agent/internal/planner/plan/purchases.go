package plan

import (
	"cmp"
	"fmt"
	"slices"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
	"countersign/store"
)

const (
	pointerWords cue = "it, that, this, those, these, them, there, they"
	ourWords     cue = "invoice*, my order*, my purchase*, receipt*, with you, from you, here, did i, have i, do i, i bought, i spent, my spend*"
	selfWords    cue = "i, my, me, ive, we, our"
	pluralWords  cue = "invoices, orders, purchases, receipts, bills, charges, payments, transactions, history, statement*"
	contentWords cue = "what, which, tracks, songs, items, episodes, details, show, open, see, view, list, break*, itemi*, why"
	// listed is the most invoices or items in one reply.
	listed = 10
)

// purchases answers a question about what was bought: one invoice, some items, a list, or a figure worked out from them.
func (d *dialog) purchases(intent understand.Intent) {
	text := intent.Text
	found, ok := d.selection(intent)
	if !ok || d.inquire(text, found) {
		return
	}
	count, _ := resolve.Count(text)
	listing := intent.Label == classify.Invoices || says(text, pluralWords)
	switch everything := !found.Narrowed && found.Years == nil; {
	case everything && (listing || says(text, "buy, bought, own")):
		d.list(count)
	case everything && len(d.invoices) > 1:
		d.list(0)
		d.ask(question{About: classify.InvoiceDetail, Need: needPurchase}, "Which one would you like to see?")
	case says(text, "why, how come, explain") && says(text, "charge*, bill*, invoice*, pay, paid"):
		d.itemise(found.Picks)
	case !found.Items && len(found.Picks) > 1 && says(text, pluralWords):
		d.summarise(found.Picks)
	case !found.Items && len(found.Picks) == 1 && says(text, "when, date, how much") && !says(text, contentWords+", buy, bought"):
		d.headline(found.Picks[0])
	default:
		d.show(found.Picks)
	}
}

// selection finds the purchases that a question covers. If there are none, it says so and reports false.
func (d *dialog) selection(intent understand.Intent) (resolve.Selection, bool) {
	found := resolve.Select(d.withYears(intent.Text), d.context(), d.genres())
	if d.pointsAtFocus(intent) && !found.OfInvoices && found.Years == nil {
		d.narrowToFocus(&found)
	}
	ours := found.OfInvoices || found.Named || says(intent.Text, ourWords+", "+pluralWords+", "+dealingWords)
	ours = ours || intent.Label == classify.Spend && found.Years != nil
	personal := d.before.Fresh || says(intent.Text, selfWords+", "+moneyWords)
	switch {
	case !ours && (intent.Strange || intent.Unfamiliar && !personal):
		d.decline()
	case found.Invoice != "":
		d.tell(tools.GetInvoice, tools.Args{Invoice: found.Invoice})
	case len(d.invoices) == 0:
		d.tell(tools.GetInvoices, tools.Args{})
	case len(found.Picks) > 0, intent.Label == classify.Spend && !found.Narrowed && found.Unknown == "":
		return found, true
	case !found.Items && found.Unknown == "" && found.Years != nil && !found.Narrowed:
		d.report("You have no purchases%s.", during(found.Years))
	default:
		d.notAmong(intent.Text, found)
	}
	return found, false
}

// notAmong says that nothing fits, and where the named items are if only the invoice or the date was wrong.
func (d *dialog) notAmong(text string, found resolve.Selection) {
	if found.Elsewhere == nil {
		d.report("I can't find that among your purchases.")
		return
	}
	if says(text, "what, which, how") {
		d.say("There is none there.")
	} else {
		d.say("No, not there.")
	}
	d.show(found.Elsewhere)
}

// pointsAtFocus says whether a question leans on the purchase just spoken of: "when was that?", "who's the artist?".
func (d *dialog) pointsAtFocus(intent understand.Intent) bool {
	text := intent.Text
	if d.next.Focus.Invoice == "" || says(text, pluralWords+", that i, is there, are there, ever, in total, overall") {
		return false
	}
	impersonal := intent.Label != classify.Spend && !says(text, selfWords) && (d.before.Fresh || d.next.Fresh)
	return impersonal || says(text, pointerWords)
}

func (d *dialog) narrowToFocus(found *resolve.Selection) {
	focus := d.next.Focus
	switch i := slices.IndexFunc(found.Picks, func(p resolve.Pick) bool { return p.Invoice == focus.Invoice }); {
	case i < 0:
	case found.Items:
		found.Picks = found.Picks[i : i+1]
	case says(d.text, "invoice, order, else"):
		found.Picks, found.Narrowed = []resolve.Pick{{Invoice: focus.Invoice}}, true
	default:
		found.Picks, found.Narrowed, found.Items = []resolve.Pick{focus}, true, focus.Lines != nil
	}
}

// report says something worked out from the customer's invoices, with the read on record.
func (d *dialog) report(format string, args ...any) {
	d.call(tools.GetInvoices, tools.Args{})
	d.say(format, args...)
}

func (d *dialog) list(limit int) {
	d.tell(tools.GetInvoices, tools.Args{Limit: limit})
	d.offered(wholes(d.invoices[:min(len(d.invoices), cmp.Or(limit, listed))]))
}

// offered notes what the reply has put before the customer, so that "it" or "the second one" can be understood.
func (d *dialog) offered(picks []resolve.Pick) {
	if len(picks) == 1 {
		d.focus(picks[0])
	} else {
		d.next.Offered = picks[:min(len(picks), listed)]
	}
}

// notTheirs says that something isn't in the customer's records, in the same words whoever's it may be.
func (d *dialog) notTheirs(match resolve.Match) {
	if id := resolve.InvoiceNumbers("invoice " + match.Unknown); len(id) > 0 && !match.Guess {
		d.tell(tools.GetInvoice, tools.Args{Invoice: id[0]})
		return
	}
	d.report("I can't find that among your purchases.")
}

// show describes what was picked: a few whole invoices in full, and anything else a line each.
func (d *dialog) show(picks []resolve.Pick) {
	const inFull = 2
	switch {
	case len(picks) <= inFull && !slices.ContainsFunc(picks, func(p resolve.Pick) bool { return p.Lines != nil }):
		for _, pick := range picks {
			d.tell(tools.GetInvoice, tools.Args{Invoice: pick.Invoice})
		}
		d.offered(picks)
	case len(picks) == 1:
		d.headline(picks[0])
	default:
		d.summarise(picks)
	}
}

// itemise shows the whole invoices that the picks are on, since a charge is explained by all of its lines.
func (d *dialog) itemise(picks []resolve.Pick) {
	var invoices []resolve.Pick
	for _, pick := range picks {
		invoices = append(invoices, resolve.Pick{Invoice: pick.Invoice})
	}
	d.show(slices.CompactFunc(invoices, func(a, b resolve.Pick) bool { return a.Invoice == b.Invoice }))
}

// headline says what a purchase cost and when it was made.
func (d *dialog) headline(pick resolve.Pick) {
	d.call(tools.GetInvoice, tools.Args{Invoice: pick.Invoice})
	d.focus(pick)
	lines, total := d.lines(pick)
	date := word.Date(d.invoice(pick.Invoice).Date)
	switch {
	case pick.Lines == nil:
		d.say("Invoice %s came to %s on %s, for %s.", pick.Invoice, total, date, word.Items(lines, 2))
	case lines[0].Kind != store.LineItem:
		d.say("You were charged %s on %s, on invoice %s: %s.", total, date, pick.Invoice, word.Items(lines, listed))
	case len(lines) > 2:
		d.say("%s", word.List(fmt.Sprintf("You bought these %d on %s for %s, on invoice %s:", len(lines), date, total, pick.Invoice),
			word.Priced(lines, total.Currency)))
	default:
		d.say("You bought %s on %s for %s, on invoice %s.", word.Items(lines, listed), date, total, pick.Invoice)
	}
}

func (d *dialog) summarise(picks []resolve.Pick) {
	heading := "That's on " + word.Count(len(picks), "invoice")
	if !slices.ContainsFunc(picks, func(p resolve.Pick) bool { return p.Lines != nil }) {
		heading = "Here are those " + word.Count(len(picks), "invoice")
	}
	d.report("%s", word.List(fmt.Sprintf("%s, for %s in all:", heading, d.total(picks)), d.briefs(picks)))
	d.offered(picks)
}

// briefs words each pick on a line.
func (d *dialog) briefs(picks []resolve.Pick) (briefs []string) {
	for _, pick := range picks[:min(len(picks), listed)] {
		invoice := d.invoice(pick.Invoice)
		lines, total := d.lines(pick)
		brief := fmt.Sprintf("Invoice %s, %s, %s: %s", invoice.ID, word.Date(invoice.Date), total, word.Items(lines, listed))
		namesake := func(l store.Line) bool { return l.Title == lines[0].Title && l.ID != lines[0].ID }
		switch {
		case pick.Lines == nil && len(lines) > inBrief:
			brief = word.Brief(invoice)
		case len(lines) == 1 && slices.ContainsFunc(invoice.Lines, namesake):
			brief += fmt.Sprintf(" (%s, line %s)", cmp.Or(lines[0].Album, lines[0].Title), lines[0].ID)
		}
		briefs = append(briefs, brief)
	}
	if rest := len(picks) - listed; rest > 0 {
		briefs = append(briefs, fmt.Sprintf("and %d more", rest))
	}
	return briefs
}

// inBrief is the most items that a line about a whole invoice names.
const inBrief = 6
