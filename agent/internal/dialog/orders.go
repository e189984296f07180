package dialog

import (
	"fmt"
	"slices"
	"strconv"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

// mostListed is the most orders or items in one reply.
const mostListed = 10

var orders = intent{
	Row:   read.Row{Name: "orders", Label: "history", About: "asks to see their orders or invoices, or what they bought, when, or for how much"},
	offer: "Look at what I bought", topic: "past purchases",
	do: func(d *dialog, t *task) {
		picks, ok := d.selection(t)
		switch {
		case !ok, d.workOut(t, picks):
		case picks == nil:
			shown := d.tell(tools.GetInvoices, tools.Args{Limit: resolve.Count(t.words)})
			d.listed(wholes(shown.Orders[:shown.Found]))
		case t.words.Has("why explain else"): // a charge is explained by all of its lines
			for i, pick := range picks {
				picks[i] = resolve.Pick{Invoice: pick.Invoice}
			}
			d.show(picks)
		default:
			d.show(picks)
		}
	},
}

// subject is the purchases that a question names, or else the one that it points at: "when was that?".
func (d *dialog) subject(t *task) []resolve.Pick {
	fresh := d.before.Fresh || d.next.Fresh
	points := t.words.Has("it that this those these them they there") && !t.words.Has("that_i is_there are_there") ||
		fresh && !t.words.Has("i my me ive we our all")
	if t.match.Named || d.next.Focus.Invoice == "" || !points || t.words.Has("invoices orders purchases receipts") {
		return t.match.Picks
	}
	if t.words.Has("INVOICE else") {
		return []resolve.Pick{{Invoice: d.next.Focus.Invoice}}
	}
	return []resolve.Pick{d.next.Focus}
}

// selection is what a question covers, or nil for everything. If nothing fits, it says so and reports false.
func (d *dialog) selection(t *task) (picks []resolve.Pick, ok bool) {
	picks, m := d.subject(t), t.match
	switch {
	case m.Unknown != "":
		d.tell(tools.GetInvoice, tools.Args{Invoice: m.Unknown})
		return picks, picks != nil
	case len(d.orders) == 0:
		d.tell(tools.GetInvoices, tools.Args{})
	case picks == nil && m.Elsewhere != nil:
		d.say("No, not there.")
		d.show(m.Elsewhere)
	case picks == nil && m.Periods != nil && !m.Items && !m.Stranger:
		d.reread()
		d.say("You have no purchases%s.", during(m.Periods))
	case picks == nil && m.Named, m.Stranger:
		d.reread()
		d.say("I can't find that among your purchases.")
	default:
		return picks, true
	}
	return nil, false
}

// reread gets the orders through their tool, for an answer that is worked out from them, so that the read is on record.
func (d *dialog) reread() {
	if result := d.call(tools.GetInvoices, tools.Args{}); result.OK {
		d.orders = result.Orders
	}
}

// show describes what was picked: a few whole orders in full, and anything else a line each.
func (d *dialog) show(picks []resolve.Pick) {
	const inFull = 2
	switch partial := slices.ContainsFunc(picks, func(p resolve.Pick) bool { return p.Lines != nil }); {
	case len(picks) <= inFull && !partial:
		for _, pick := range picks {
			d.tell(tools.GetInvoice, tools.Args{Invoice: pick.Invoice})
		}
	case len(picks) == 1:
		for _, order := range d.call(tools.GetInvoice, tools.Args{Invoice: picks[0].Invoice}).Orders {
			lines, verb := d.lines(picks[0]), "bought"
			if lines[0].Kind != store.LineItem {
				verb = "were charged for"
			}
			d.say("You %s %s on %s for %s, on %s.", verb, word.Items(lines, mostListed), word.Date(order.Date), d.cost(picks[0]), d.shop.Name(order))
		}
	default:
		d.reread()
		d.say("%s", word.List(fmt.Sprintf("That's on %s, for %s in all:", word.Count(len(picks), d.shop.Noun), d.total(picks)), d.briefs(picks)))
	}
	d.listed(picks)
}

// listed notes what the reply has put before the customer, so that "it" or "the second one" can be understood.
func (d *dialog) listed(picks []resolve.Pick) {
	if len(picks) == 1 {
		d.focus(picks[0])
	} else {
		d.next.Listed = picks[:min(len(picks), mostListed)]
	}
}

func (d *dialog) briefs(picks []resolve.Pick) (briefs []string) {
	for _, pick := range picks[:min(len(picks), mostListed)] {
		briefs = append(briefs, d.brief(pick))
	}
	if rest := len(picks) - mostListed; rest > 0 {
		briefs = append(briefs, fmt.Sprintf("and %d more", rest))
	}
	return briefs
}

func (d *dialog) total(picks []resolve.Pick) (sums store.Sums) {
	for _, pick := range picks {
		cost := d.cost(pick)
		sums.Add(cost.Amount, cost.Currency)
	}
	return sums
}

func wholes(orders []guard.Invoice) (picks []resolve.Pick) {
	for _, order := range orders {
		picks = append(picks, resolve.Pick{Invoice: order.ID})
	}
	return picks
}

// during words some periods: " in 2023 and 2025", " then".
func during(periods []resolve.Period) string {
	var years []string
	for _, p := range periods {
		if p.Year == 0 {
			return " then"
		}
		years = append(years, strconv.Itoa(p.Year))
	}
	if years == nil {
		return ""
	}
	return " in " + word.Join(years, "and")
}
