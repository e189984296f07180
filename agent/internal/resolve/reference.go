package resolve

import (
	"slices"
	"strings"

	"countersign/store"
)

// reference is the mentions that together name one invoice: "my last order in March".
type reference []mention

func (ref reference) first(b basis) (mention, bool) {
	if i := slices.IndexFunc(ref, func(m mention) bool { return m.basis == b }); i >= 0 {
		return ref[i], true
	}
	return mention{}, false
}

func (m mention) namesInvoices() bool { return !m.namesLines() && m.position.of != ofLines }

func (r *reading) references() []reference {
	var all []reference
	for _, m := range r.mentions {
		if !m.namesInvoices() || m.excluded {
			continue
		}
		if n := len(all) - 1; n >= 0 {
			_, numbered := all[n].first(byID)
			if (!numbered || m.basis != byID) && !r.listed(all[n][len(all[n])-1], m) {
				all[n] = append(all[n], m)
				continue
			}
		}
		all = append(all, reference{m})
	}
	return all
}

// open is the invoices that the customer hasn't ruled out.
func (r *reading) open() []int {
	invoices := r.invoicesWhere(func(store.Invoice) bool { return true })
	all := invoices
	for _, m := range r.mentions {
		switch {
		case !m.excluded || !m.namesInvoices():
		case m.basis == byPosition:
			invoices = without(invoices, r.atPosition(m.position, all))
		default:
			invoices = without(invoices, m.invoices)
		}
	}
	return invoices
}

// invoicesOf finds the invoices that fit a reference, or else the mention that nothing fits. A number outranks the
// rest, because people misremember dates.
func (r *reading) invoicesOf(ref reference, wanted []thing) ([]int, mention) {
	if m, ok := ref.first(byID); ok {
		r.guess = r.guess || m.guess
		return m.invoices, m
	}
	invoices, fitted, missed := r.open(), false, mention{}
	for _, m := range ref {
		if fitting := both(invoices, m.invoices); len(fitting) > 0 {
			invoices, fitted, r.guess = fitting, true, r.guess || m.guess
		} else if m.basis != byPosition {
			missed, r.guess = m, true
		}
	}
	place, placed := ref.first(byPosition)
	// "My last order" is the last whatever is on it, but "my last fee" is the last with a fee.
	narrows := !placed || slices.ContainsFunc(wanted, func(t thing) bool { return t.from == place.to })
	if fitting := holding(invoices, wanted); narrows && len(fitting) > 0 {
		invoices = fitting
	}
	switch {
	case placed:
		return r.atPosition(place.position, invoices), place
	case !fitted:
		return nil, missed
	case r.allOf(ref):
		return invoices, missed
	}
	narrowed := r.narrow(invoices)
	r.guess = r.guess || len(narrowed) < len(invoices) && len(r.Offered) == 0
	return narrowed, missed
}

func (r *reading) atPosition(p position, invoices []int) []int {
	focus := r.indexOf(r.Focus.Invoice)
	switch {
	case p.beside != 0 && focus < 0, p.other && focus < 0:
		return invoices
	case p.beside != 0:
		return both(invoices, []int{focus + p.beside})
	case p.other:
		return r.narrow(without(invoices, []int{focus}))
	}
	if p.of == ofAnything {
		offered := keep(invoices, func(i int) bool {
			return slices.ContainsFunc(r.Offered, func(p Pick) bool { return p.Invoice == r.Invoices[i].ID })
		})
		if len(offered) > 1 {
			invoices = offered
		}
	}
	// With no list in sight, "the second one" could be counted from either end.
	r.guess = r.guess || !p.fromEnd && !p.dated && (p.index > 0 || p.of == ofAnything)
	// With one invoice on show, "the last one" could be its last line.
	r.guess = r.guess || p.of == ofAnything && !p.dated && focus >= 0 && len(r.Offered) == 0
	oldestFirst := slices.Clone(invoices)
	slices.Reverse(oldestFirst)
	taken := take(p, oldestFirst)
	slices.Reverse(taken)
	return taken
}

// allOf reports whether a reference means every invoice that fits it: "my last two orders", "both March invoices".
func (r *reading) allOf(ref reference) bool {
	place, _ := ref.first(byPosition)
	ws := r.ws
	plural := slices.ContainsFunc(ws, func(w word) bool { return is(w.text, invoiceNouns) && strings.HasSuffix(w.text, "s") })
	return place.position.count > 1 || ws.has("both") || ws.has("all") && plural
}

// nearest is the start of the reference that stands closest to the thing.
func (r *reading) nearest(t thing, references []reference) int {
	distance := func(ref reference) int {
		from, to := min(t.to, ref[0].to), max(t.from, ref[0].from)
		if to > from && r.ws[from:to].has("and") {
			return to - from + len(r.ws)
		}
		return to - from
	}
	return slices.MinFunc(references, func(a, b reference) int { return distance(a) - distance(b) })[0].from
}

// inList reports whether the thing is listed beside an invoice: "393 and So Cruel".
func (r *reading) inList(t thing) bool {
	return slices.ContainsFunc(r.mentions, func(m mention) bool {
		return m.namesInvoices() && (r.listed(m, t.mention) || r.listed(t.mention, m))
	})
}

// asksForInvoice reports whether the invoice itself is what is asked back: "refund invoice 12", "my last order refunded".
func (r *reading) asksForInvoice(m mention) bool {
	ws := r.ws
	before := ws.back(ws.back(m.from-1, "# number no "+idLabels), determiners+" for of on me")
	return ws.leads(before, askingVerbs+" back") || ws.follows(m.to, "refunded") || ws.follows(m.to, invoiceNouns) && ws.follows(m.to+1, "refunded")
}

// onlyReason reports whether a kind of line comes up only to say what is wrong with an invoice: "the tracks won't play".
func (r *reading) onlyReason(t thing, invoice mention) bool {
	ws := r.ws
	from, to := min(t.to, invoice.to), max(t.from, invoice.from)
	apart := ws.paused(from, to) || from < to && ws[from:to].has("because as since so")
	subject := ws.at(t.to).pause == noPause && !ws.is(t.to, "only please pls")
	return t.basis == byKind && ws.is(t.from, songNouns+" "+episodeNouns+" "+itemNouns) && t.place == nil && t.count == 0 && apart && subject &&
		!ws.leads(ws.back(t.from-1, determiners+" for of all"), askingVerbs+" back") && !ws.has("just only")
}
