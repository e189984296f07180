package resolve

import (
	"slices"

	"countersign/store"
)

// maxMentions bounds the work on a message. One that names more things than this is not understood.
const maxMentions = 100

// Purchase finds which of the customer's invoices, and which lines, the text is about.
func Purchase(text string, c Context) Match {
	r := read(text, c)
	if len(r.mentions) > maxMentions {
		return Match{}
	}
	match := r.match()
	settled := match.Outcome == Whole || match.Outcome == Lines || match.Outcome == Several
	match.Guess = match.Outcome != Nothing && (match.Guess || r.guess || settled && r.leftOver(match))
	return match
}

func (r *reading) match() Match {
	for _, m := range r.mentions {
		if m.unknown && (!m.excluded || m.namesLines()) {
			return r.notTheirs(m)
		}
	}
	if match, ok := r.chooseOffered(); ok {
		return match
	}
	wanted, spared := r.things(false), r.things(true)
	references := r.references()
	if len(references) == 0 {
		return r.withoutInvoice(wanted, spared)
	}
	if len(spared) == 0 && r.asksForInvoice(references[0][0]) {
		wanted = keep(wanted, func(t thing) bool { return !r.onlyReason(t, references[0][0]) })
	}
	var picks []Pick
	placed := make([]bool, len(wanted))
	for _, reference := range references {
		invoices, missed := r.invoicesOf(reference, wanted)
		switch {
		case len(wanted) > 0 && (len(invoices) == 0 && missed.basis != byPosition || len(invoices) > 1 && !r.allOf(reference) && len(holding(invoices, wanted)) == 0):
			r.guess = true
			return r.withoutInvoice(wanted, spared)
		case len(invoices) == 0:
			missed.guess = true
			return r.notTheirs(missed)
		case len(invoices) > 1 && !r.allOf(reference):
			return r.among(invoices, wanted, spared)
		}
		for _, invoice := range invoices {
			var here []thing
			for i, t := range wanted {
				if len(t.on(invoice)) > 0 && (len(references) == 1 || t.basis == byTitle || r.nearest(t, references) == reference[0].from) {
					here, placed[i] = append(here, t), true
				}
			}
			match := r.within(invoice, here, spared)
			if match.Outcome == WhichLines {
				return match
			}
			picks = append(picks, match.Picks...)
		}
	}
	for i, t := range wanted {
		switch {
		case placed[i]:
		case t.basis != byTitle || t.guess:
			r.guess = true
		case r.inList(t):
			picks, r.guess = append(picks, r.withoutInvoice([]thing{t}, nil).Picks...), r.guess || len(t.lines) > 1
		default: // the title is on another invoice than the one named
			return r.ask(r.merged(append(r.withoutInvoice([]thing{t}, nil).Picks, picks...)))
		}
	}
	for i := 1; i < len(references) && len(wanted) == 0; i++ { // an invoice outside the list may be only history
		r.guess = r.guess || !r.adjoins(references[i-1][len(references[i-1])-1], references[i][0])
	}
	if len(references) > 1 && r.ws.has("or") && len(r.merged(picks)) > 1 {
		return r.ask(r.merged(picks))
	}
	return r.settle(picks)
}

func (r *reading) notTheirs(m mention) Match {
	return Match{Outcome: NotTheirs, Unknown: r.ws[m.from:m.to].String(), Guess: m.guess}
}

// withoutInvoice finds the invoice from the lines that are named, or else from the thread.
func (r *reading) withoutInvoice(wanted, spared []thing) Match {
	if len(wanted) == 0 && len(spared) == 0 {
		return r.implied()
	}
	clues := wanted
	if len(wanted) == 0 {
		// "The songs are fine" asks for nothing by itself.
		if clues = spared; !r.asksForRest() {
			if r.guess = true; r.indexOf(r.Focus.Invoice) < 0 {
				return Match{}
			}
		}
	}
	invoices := r.narrow(holding(r.open(), clues))
	if len(invoices) > 0 {
		return r.among(invoices, wanted, spared)
	}
	var picks []Pick
	ambiguous := false
	for _, t := range wanted {
		invoices := r.narrow(holding(r.open(), []thing{t}))
		if len(invoices) == 0 {
			t.guess = true
			return r.notTheirs(t.mention)
		}
		match := r.among(invoices, []thing{t}, spared)
		if match.Outcome == WhichLines {
			return match
		}
		picks, ambiguous = append(picks, match.Picks...), ambiguous || match.Outcome == WhichInvoice
	}
	if ambiguous {
		return r.ask(r.merged(picks))
	}
	return r.settle(picks)
}

// among settles on the only invoice, or asks which.
func (r *reading) among(invoices []int, wanted, spared []thing) Match {
	if len(invoices) == 1 {
		return r.within(invoices[0], wanted, spared)
	}
	var picks []Pick
	for _, invoice := range invoices {
		picks = append(picks, r.within(invoice, wanted, spared).Picks...)
	}
	return r.ask(r.merged(picks))
}

// narrow prefers, of several invoices, the one under discussion, and then those last offered.
func (r *reading) narrow(invoices []int) []int {
	offered := keep(invoices, func(i int) bool {
		return slices.ContainsFunc(r.Offered, func(p Pick) bool { return p.Invoice == r.Invoices[i].ID })
	})
	if focus := r.indexOf(r.Focus.Invoice); slices.Contains(invoices, focus) && (len(offered) == 0 || slices.Contains(offered, focus)) {
		return []int{focus}
	}
	if len(offered) > 0 {
		return offered
	}
	return invoices
}

func (r *reading) indexOf(id store.InvoiceID) int {
	return slices.IndexFunc(r.Invoices, func(v store.Invoice) bool { return v.ID == id })
}

// merged joins the picks of each invoice into one, and drops any that isn't in the records.
func (r *reading) merged(picks []Pick) []Pick {
	var order []int
	lines := map[int][]spot{}
	for _, p := range picks {
		if invoice := r.indexOf(p.Invoice); invoice >= 0 && (p.Lines == nil || len(r.spots(p)) > 0) {
			order, lines[invoice] = union(order, []int{invoice}), union(lines[invoice], r.spots(p))
		}
	}
	var merged []Pick
	for _, invoice := range order {
		merged = append(merged, r.pick(invoice, lines[invoice]))
	}
	return merged
}

func (r *reading) settle(picks []Pick) Match {
	switch picks = r.merged(picks); {
	case len(picks) == 0:
		return Match{}
	case len(picks) > 1:
		return Match{Outcome: Several, Picks: picks}
	case picks[0].Lines == nil:
		return Match{Outcome: Whole, Picks: picks}
	}
	return Match{Outcome: Lines, Picks: picks}
}

// leftOver reports whether words that weren't understood may narrow the match, as an unknown title would.
func (r *reading) leftOver(match Match) bool {
	ws, whole := r.ws, match.Picks[0].Lines == nil
	for i, w := range ws {
		next := ws.back(i-1, determiners+" for")
		switch strange := !w.used && !ordinary(w.text); {
		case w.used:
		case strange && ws.leads(next, askingVerbs+" just only called") && !ws.leads(next-1, auxiliaries+" it its they") && !ws.is(i, "asap immediately urgently"),
			strange && !whole && w.pause == noPause && ws.at(i-1).used && !ws.is(i, faultVerbs) && ws.at(i-1).quote == 0 && !ws.is(i-1, lineNouns) && !ws.is(i, "asap immediately urgently"),
			strange && ws.leads(next, "and") && ws.at(next-1).used && w.capital,
			strange && whole && ws.capitalised(i, i+1) && ws.follows(i+1, "from on in by "+auxiliaries):
			return true
		case whole && (ws.is(i, "part partial partially half some") || digits(w.text) && ws.follows(i+1, "of from")):
			return true
		case ws.exception(i) && !ws.is(i, "without") && !slices.ContainsFunc(r.mentions, func(m mention) bool { return m.from > i && m.from <= i+5 }):
			return true
		}
	}
	return false
}

func keep[T any](list []T, fits func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !fits(item) })
}

func setOf[T comparable](list []T) map[T]bool {
	set := make(map[T]bool, len(list))
	for _, item := range list {
		set[item] = true
	}
	return set
}

func both[T comparable](a, b []T) []T {
	set := setOf(b)
	return keep(a, func(item T) bool { return set[item] })
}

func without[T comparable](a, b []T) []T {
	set := setOf(b)
	return keep(a, func(item T) bool { return !set[item] })
}

func union[T comparable](a, b []T) []T { return slices.Concat(a, without(b, a)) }
