package resolve

import (
	"slices"

	"countersign/store"
)

// thing is the mentions that together name some lines: "the Lost episodes", "So Cruel by U2".
type thing struct {
	mention
	place *position
}

func (t thing) on(invoice int) []spot {
	return keep(t.lines, func(s spot) bool { return s.invoice == invoice })
}

// things lists what the customer asks about, or else what they rule out.
func (r *reading) things(excluded bool) []thing {
	var all []thing
	var place *position
	for _, m := range r.mentions {
		if m.excluded != excluded || m.namesInvoices() {
			continue
		}
		if !m.namesLines() {
			place = &m.position
			continue
		}
		if n := len(all) - 1; n >= 0 && r.describes(all[n].mention, m) {
			t := &all[n]
			if shared := both(t.lines, m.lines); len(shared) > 0 {
				t.lines = shared
			} else if m.basis < t.basis {
				t.lines, t.guess = m.lines, t.guess || t.basis != byKind
			} else {
				t.guess = t.guess || m.basis != byKind
			}
			t.to, t.basis, t.count, t.guess = m.to, min(t.basis, m.basis), max(t.count, m.count), t.guess || m.guess
			continue
		}
		all, place = append(all, thing{m, place}), nil
	}
	// "Some episodes won't play, so refund the episodes": the later words are the request.
	all = keep(all, func(t thing) bool {
		return t.basis != byKind || !slices.ContainsFunc(all, func(later thing) bool {
			return later.from > t.from && later.basis == byKind && later.count == 0 && slices.Equal(later.lines, t.lines)
		})
	})
	// In "So Cruel skips, the song is useless", the wider word only repeats the narrower.
	return keep(all, func(t thing) bool {
		return t.basis == byTitle || !slices.ContainsFunc(all, func(other thing) bool {
			narrower := other.basis < t.basis || other.basis == t.basis && other.from < t.from
			return narrower && len(without(other.lines, t.lines)) == 0 && !r.listed(t.mention, other.mention) && !r.listed(other.mention, t.mention)
		})
	})
}

// describes reports whether b goes on describing the thing that a began to.
func (r *reading) describes(a, b mention) bool {
	if a.basis == byTitle && b.basis == byTitle || a.to > b.from || r.ws.paused(a.to, b.from) && !r.ws.is(a.from, itemNouns) {
		return false
	}
	return !slices.ContainsFunc(r.ws[a.to:b.from], func(w word) bool { return !is(w.text, "by from of on the called named titled album #") })
}

// holding is the invoices that have some of each thing.
func holding(invoices []int, things []thing) []int {
	for _, t := range things {
		has := map[int]bool{}
		for _, s := range t.lines {
			has[s.invoice] = true
		}
		invoices = keep(invoices, func(i int) bool { return has[i] })
	}
	return invoices
}

// within works out the lines of one invoice.
func (r *reading) within(invoice int, wanted, spared []thing) Match {
	var out, chosen, doubtful []spot
	for _, t := range spared {
		lines := t.on(invoice)
		if t.place != nil {
			lines = take(*t.place, lines)
		}
		out = union(out, lines)
		r.guess = r.guess || t.guess && t.basis != byKind || t.count > 0 && len(lines) != t.count
	}
	focus := keep(r.spots(r.Focus), func(s spot) bool { return s.invoice == invoice && r.Focus.Lines != nil })
	for _, t := range wanted {
		lines := without(t.on(invoice), out)
		r.guess = r.guess || t.guess || len(lines) < t.count
		switch discussed := both(lines, focus); {
		case t.place != nil && t.place.other:
			lines = without(lines, focus)
		case t.place != nil:
			// Lines are shown in this order, but only an invoice that is named or in view has a first and a last.
			inView := len(r.references()) > 0 || r.Invoices[invoice].ID == r.Focus.Invoice
			lines, r.guess = take(*t.place, lines), r.guess || !inView
			t.count = 0
		case t.basis == byKind && (len(discussed) == t.count && t.count > 0 || len(discussed) > 0 && r.ws.leads(t.from-1, "those these")):
			lines = discussed
		}
		wholly := t.basis == byGroup && r.ws.follows(t.to, "one") && len(lines) == len(r.Invoices[invoice].Lines) // "the U2 one"
		if wholly || t.basis == byTitle && len(lines) > 1 && r.ws.has("both copies") {
			t.count = 0
		}
		if t.count > 0 && len(lines) > t.count && doubtful == nil {
			doubtful = lines
		} else {
			chosen, r.guess = union(chosen, lines), r.guess || t.count > 0 && len(lines) > t.count
		}
	}
	all := r.spots(Pick{Invoice: r.Invoices[invoice].ID})
	switch {
	case len(wanted) == 0 && len(all) == 0:
		return Match{Outcome: Whole, Picks: []Pick{r.pick(invoice, nil)}}
	case len(wanted) == 0 && len(both(focus, out)) > 0 && len(without(focus, out)) > 0 && !r.saysWhole():
		chosen = without(focus, out)
	case len(wanted) == 0:
		chosen = without(all, out)
	case r.saysWholeInvoice() && len(out) == 0: // the lines are only the reason
		chosen, doubtful = all, nil
	}
	if doubtful != nil {
		match := Match{Outcome: WhichLines}
		for _, line := range doubtful {
			match.Picks = append(match.Picks, r.pick(invoice, union(chosen, []spot{line})))
		}
		return match
	}
	if len(chosen) == 0 {
		return Match{}
	}
	return r.settle([]Pick{r.pick(invoice, chosen)})
}

// spots is the lines of a pick that are in the records.
func (r *reading) spots(p Pick) []spot {
	var spots []spot
	if invoice := r.indexOf(p.Invoice); invoice >= 0 {
		for j, line := range r.Invoices[invoice].Lines {
			if p.Lines == nil || slices.Contains(p.Lines, line.ID) {
				spots = append(spots, spot{invoice, j})
			}
		}
	}
	return spots
}

func (r *reading) pick(invoice int, spots []spot) Pick {
	var ids []store.LineID
	chosen := setOf(spots)
	for j, line := range r.Invoices[invoice].Lines {
		if chosen[spot{invoice, j}] {
			ids = append(ids, line.ID)
		}
	}
	if len(ids) == len(r.Invoices[invoice].Lines) {
		ids = nil
	}
	return Pick{r.Invoices[invoice].ID, ids}
}
