package resolve

import "slices"

// chooseOffered reads a choice from the list last shown: "the second one", "the other one", "both".
func (r *reading) chooseOffered() (Match, bool) {
	if len(r.Offered) < 2 {
		return r.chooseShown()
	}
	if len(r.mentions) == 0 {
		if !r.ws.hasPhrase("both,all of them,them all,all of those,all three,all four,each of them") && (len(r.ws) > 2 || !r.ws.has("all")) {
			return Match{}, false
		}
		return r.settle(r.Offered), true
	}
	ofOneInvoice := len(r.merged(r.Offered)) == 1
	var chosen, refused []Pick
	for _, m := range r.mentions {
		p := m.position
		if m.basis == byKind && ofOneInvoice {
			continue
		}
		listed := p.of == ofAnything || p.of == ofLines && ofOneInvoice || p.of == ofInvoices && !ofOneInvoice && !p.fromEnd
		if m.basis != byPosition || p.beside != 0 || !listed {
			return Match{}, false
		}
		list := r.Offered
		if p.dated && !ofOneInvoice {
			list = slices.SortedStableFunc(slices.Values(list), func(a, b Pick) int { return r.indexOf(b.Invoice) - r.indexOf(a.Invoice) })
		}
		picks := take(p, list)
		if p.other {
			picks = r.offeredBut([]Pick{r.Focus})
		}
		if len(picks) == 0 || p.other && len(picks) > 1 {
			return r.ask(r.offeredBut([]Pick{r.Focus})), true
		}
		// Lists run newest first, so "the last one" may be the bottom of the list or the latest.
		r.guess = r.guess || p.fromEnd && !p.dated && !ofOneInvoice
		if m.excluded {
			refused = append(refused, picks...)
		} else {
			chosen = append(chosen, picks...)
		}
	}
	if chosen == nil && refused != nil {
		if chosen = r.offeredBut(refused); len(chosen) > 1 && !r.asksForRest() {
			return r.ask(chosen), true
		}
	}
	return r.settle(chosen), chosen != nil
}

// chooseShown reads "just the last one" or "the first two" as lines of the invoice on show.
func (r *reading) chooseShown() (Match, bool) {
	invoice := r.indexOf(r.Focus.Invoice)
	if invoice < 0 || len(r.mentions) != 1 || !r.ws.has("just only") && r.mentions[0].position.count < 2 {
		return Match{}, false
	}
	m := r.mentions[0]
	if p := m.position; m.basis != byPosition || m.excluded || p.of != ofAnything || p.dated || p.other || p.beside != 0 {
		return Match{}, false
	}
	lines := take(m.position, r.spots(r.Focus))
	r.guess = true
	return r.settle([]Pick{r.pick(invoice, lines)}), len(lines) > 0
}

func (r *reading) offeredBut(refused []Pick) []Pick {
	return keep(r.Offered, func(offer Pick) bool {
		return !slices.ContainsFunc(refused, func(p Pick) bool { return p.Invoice == offer.Invoice && slices.Equal(p.Lines, offer.Lines) })
	})
}

// ask offers the picks that are in the records as alternatives.
func (r *reading) ask(picks []Pick) Match {
	picks = keep(picks, func(p Pick) bool { return len(r.merged([]Pick{p})) > 0 })
	switch {
	case len(picks) < 2:
		r.guess = true
		return r.settle(picks)
	case len(r.merged(picks)) == 1:
		return Match{Outcome: WhichLines, Picks: picks}
	}
	return Match{Outcome: WhichInvoice, Picks: r.merged(picks)}
}

// implied reads a message that names nothing and may point at what the thread was about.
func (r *reading) implied() Match {
	ws, focus := r.ws, r.Focus
	if focus.Invoice == "" && len(r.Offered) == 1 {
		focus = r.Offered[0]
	}
	var every []Pick
	for _, i := range r.open() {
		every = append(every, Pick{Invoice: r.Invoices[i].ID})
	}
	invoice := r.indexOf(focus.Invoice)
	known := slices.Contains(r.open(), invoice)
	named := ws.hasPhrase("that invoice,this invoice,the invoice,that order,this order,the order,that purchase,this purchase,the purchase")
	var match Match
	switch {
	case ws.hasPhrase("all my orders,all my invoices,all my purchases,all of my orders,all of my purchases,every order,every invoice,everything i ever"),
		!known && ws.has("everything") && ws.has(askingVerbs):
		return r.ask(every)
	case !known && len(r.Invoices) == 1 && (named || ws.has(invoiceNouns)):
		return r.settle(every)
	case !known, ws.hasPhrase("not that,not this,wrong one,wrong invoice,another,different,something else"):
		return Match{}
	case ws.hasPhrase("the rest,the others,everything else,remaining,remainder") && focus.Lines != nil:
		rest := without(r.spots(Pick{Invoice: focus.Invoice}), r.spots(focus))
		if len(rest) > 0 {
			match = r.settle([]Pick{r.pick(invoice, rest)})
		}
	case r.saysWhole() || named || ws.has("rest"):
		match = r.settle([]Pick{{Invoice: focus.Invoice}})
		r.guess = r.guess || focus.Lines != nil && !r.saysWhole()
	case ws.has("it that this them those these same"):
		match = r.settle([]Pick{focus})
		r.guess = r.guess || ws.hasPhrase("is it,this is,that is,it is") && !ws.hasPhrase("refund it,refund this,refund that")
	}
	match.Implied = match.Outcome != Nothing
	return match
}

func (r *reading) saysWhole() bool {
	return r.saysWholeInvoice() || r.ws.hasPhrase("everything,all of it,it all,the lot,in full,full refund,full amount,all but,all except") || len(r.ws) <= 2 && r.ws.has("all")
}

// saysWholeInvoice reports whether the customer asks for an entire invoice, whatever lines they also speak of.
func (r *reading) saysWholeInvoice() bool {
	for i := range r.ws {
		asks := r.ws.is(i, "whole entire") && r.ws.follows(i+1, invoiceNouns+" thing lot amount") ||
			r.ws.is(i, askingVerbs) && r.ws.phrase(i+1, "all of it,it all,all of invoice,all of order") > 0
		if asks && !r.ws.clauseBefore(i).has(negations+" instead than") {
			return true
		}
	}
	return false
}

func (r *reading) asksForRest() bool {
	for i := range r.ws {
		if r.ws.exception(i) {
			return true
		}
	}
	return r.saysWhole() || r.ws.has("rest others")
}
