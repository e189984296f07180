package resolve

import (
	"slices"

	"countersign/store"
)

// Selection is everything that a question covers. [Purchase] looks for one thing to act on; a question may be about many.
type Selection struct {
	Picks []Pick // newest first
	Years []int
	// Narrowed says that something other than Years has narrowed it: to some lines if Items, and to some invoices if
	// OfInvoices.
	Narrowed, Items, OfInvoices bool
	// Named says that it goes by a title, an artist, an album or a genre.
	Named bool
	// Elsewhere is where the items are, if none is on the invoices meant.
	Elsewhere []Pick
	// Unknown is the customer's words for something that their records lack, and Invoice is set if that is an invoice.
	Unknown string
	Invoice store.InvoiceID
}

// Select finds the purchases that fit all that the text says: "the rock songs that I bought in 2024". The genres are
// the shop's, so that one which the customer never bought selects nothing.
func Select(text string, c Context, genres []string) Selection {
	r := &reading{Context: c, ws: split(text)}
	bounded := r.findBounds()
	if r.read(); len(r.mentions) > maxMentions {
		return Selection{}
	}
	s := Selection{}
	s.Years, _ = Years(text, c.Now)
	for _, m := range r.mentions {
		if m.unknown && !m.excluded {
			if s.Unknown = r.ws[m.from:m.to].String(); m.basis == byID && !m.guess {
				s.Invoice = store.InvoiceID(s.Unknown)
			}
			return s
		}
	}
	lines := r.selectLines(&s, genres)
	if s.Unknown != "" {
		return s
	}
	if s.Picks = r.picks(r.selectInvoices(&s, lines), lines); s.Picks == nil && s.Items {
		s.Elsewhere = r.picks(r.open(), lines)
	}
	if slices.ContainsFunc(r.mentions, func(m mention) bool { return m.basis == byPosition }) {
		r.selectByPosition(&s, lines)
	}
	if bounded != nil {
		s.Picks, s.Narrowed = keep(s.Picks, func(p Pick) bool { return bounded(r.Invoices[r.indexOf(p.Invoice)].Total) }), true
	}
	return s
}

func (r *reading) picks(invoices []int, lines []spot) (picks []Pick) {
	for _, i := range invoices {
		if here := keep(lines, func(at spot) bool { return at.invoice == i }); len(here) > 0 {
			picks = append(picks, r.pick(i, here))
		}
	}
	return picks
}

// selectByPosition reads "my last order" as [Purchase] does, but keeps to the lines already selected.
func (r *reading) selectByPosition(s *Selection, lines []spot) {
	at := slices.IndexFunc(r.mentions, func(m mention) bool { return m.basis == byPosition })
	switch p := r.mentions[at].position; {
	case p.of == ofLines && !s.OfInvoices && r.Focus.Invoice == "" && s.Picks != nil:
		var all []spot
		for _, pick := range slices.Backward(s.Picks) {
			all = append(all, r.spots(pick)...)
		}
		s.Picks = r.picks(r.open(), take(p, all))
	case p.of == ofLines || p.of == ofAnything:
		s.Picks = r.match().Picks
	default:
		r.mentions = keep(r.mentions, mention.namesInvoices)
		var invoices []int
		for _, pick := range r.match().Picks {
			invoices = append(invoices, r.indexOf(pick.Invoice))
		}
		if s.Picks = r.picks(invoices, lines); s.Picks == nil && s.Items {
			s.Elsewhere = r.picks(r.open(), lines)
		}
	}
	s.Narrowed, s.OfInvoices = true, true
}

// findBounds reads "over $5" or "less than 2 dollars" as a test of an invoice's total. It returns nil if there is none.
func (r *reading) findBounds() func(store.Cents) bool {
	if len(r.Invoices) == 0 {
		return nil
	}
	for _, s := range slices.Clone(r.ws).sums(r.Invoices[0].Currency) {
		switch before := r.ws.back(s.from-1, "than"); {
		case r.ws.is(before, "over above more greater bigger larger"):
			r.ws.use(s.from, s.to)
			return func(total store.Cents) bool { return total > s.Amount }
		case r.ws.is(before, "under below less cheaper smaller"):
			r.ws.use(s.from, s.to)
			return func(total store.Cents) bool { return total < s.Amount }
		}
	}
	return nil
}

// selectLines keeps the lines with any of the names given, and of any of the kinds.
func (r *reading) selectLines(s *Selection, genres []string) []spot {
	lines := r.linesWhere(func(store.Line) bool { return true })
	var unread words
	for _, w := range r.ws {
		if !w.used {
			unread = append(unread, w)
		}
	}
	if genre, ok := Genre(unread.String(), genres); ok {
		lines, s.Items, s.Named = r.linesWhere(func(l store.Line) bool { return l.Genre == genre }), true, true
	} else if s.Unknown = r.unknownName(); s.Unknown != "" {
		return nil
	}
	var named, kinds []spot
	hasKind := false
	for _, t := range r.things(false) {
		switch {
		case t.basis != byKind:
			named = union(named, t.lines)
		case !r.ws.is(t.from, "track tracks "+itemNouns): // these words cover episodes too
			kinds, hasKind = union(kinds, t.lines), true
		}
	}
	if named != nil {
		lines, s.Items, s.Named = both(lines, named), true, true
	} else if hasKind {
		lines, s.Items = both(lines, kinds), true
	}
	for _, t := range r.things(true) {
		lines, s.Items = without(lines, t.lines), true
	}
	s.Narrowed = s.Items
	return lines
}

// unknownName finds a word that stands where an artist or a title would, and isn't one of the customer's.
func (r *reading) unknownName() string {
	if slices.ContainsFunc(r.mentions, func(m mention) bool { return m.basis == byTitle || m.basis == byGroup }) {
		return ""
	}
	ws := r.ws
	for i, w := range ws {
		before := ws.back(i-1, determiners)
		placed := ws.leads(before, "by any own buy bought purchased") || ws.follows(i+1, songNouns+" albums episodes") && w.capital && i > 0 ||
			ws.leads(before, "on for") && ws.leads(before-1, "spend spent pay paid")
		if placed && !w.used && !ordinary(w.text) {
			return w.raw
		}
	}
	return ""
}

// selectInvoices keeps the invoices that the text names, dates or points at.
func (r *reading) selectInvoices(s *Selection, lines []spot) []int {
	invoices := r.open()
	var named []int
	hasName := false
	for _, m := range r.mentions {
		if m.namesInvoices() && !m.excluded && m.basis != byPosition && !m.year {
			named, hasName = union(named, m.invoices), true
		}
	}
	if hasName {
		s.Narrowed, s.OfInvoices = true, true
		return both(invoices, r.sharpest(named))
	}
	if s.Years != nil {
		invoices = keep(invoices, func(i int) bool { return slices.Contains(s.Years, r.Invoices[i].Date.Year()) })
	}
	invoices = holding(invoices, []thing{{mention: mention{lines: lines}}})
	switch {
	case len(invoices) == 0:
	case r.ws.hasPhrase("i last,last time,most recently,buy last,order last"):
		invoices, s.Narrowed, s.OfInvoices = invoices[:1], true, true
	case r.ws.hasPhrase("i first,first time,buy first"):
		invoices, s.Narrowed, s.OfInvoices = invoices[len(invoices)-1:], true, true
	}
	return invoices
}

// sharpest prefers the invoices that every mention fits, as in "the $1.98 order from October", to those that any does.
func (r *reading) sharpest(named []int) []int {
	fitting := named
	for _, m := range r.mentions {
		if m.namesInvoices() && !m.excluded && m.basis != byPosition {
			fitting = both(fitting, m.invoices)
		}
	}
	if len(fitting) == 0 {
		return named
	}
	return fitting
}
