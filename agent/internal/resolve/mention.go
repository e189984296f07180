package resolve

import (
	"slices"
	"strings"

	"countersign/store"
)

// spot is a line, by the index of its invoice in the context and its own index there.
type spot struct{ invoice, line int }

// basis is the way in which a mention names something.
type basis int

const (
	byID basis = iota // these four name invoices
	byDate
	byTotal
	byPosition
	byTitle // or line id
	byGroup // artist, album, genre or price
	byKind
)

// mention is a stretch of words that names invoices or lines.
type mention struct {
	from, to int
	basis    basis
	invoices []int
	lines    []spot
	position position
	count    int // how many of the lines are meant; 0 for all
	guess    bool
	unknown  bool // it names nothing in the records
	excluded bool
	year     bool // a date that is only a year
	// quotable says that it is a title or an artist, and that quoting it would make it no surer than it is.
	quotable bool
}

func (m mention) namesLines() bool { return m.basis >= byTitle }

// reading is one message, held against one customer's records.
type reading struct {
	Context
	ws       words
	mentions []mention
	guess    bool
}

func read(text string, c Context) *reading {
	r := &reading{Context: c, ws: split(text)}
	r.read()
	return r
}

func (r *reading) read() {
	names := r.names()
	r.findNames(names)
	r.ws.respell()
	r.findSums()
	r.findIDs(true)
	r.findDates()
	r.findPositions()
	r.findIDs(false)
	r.findNearNames(names)
	r.findQuotes()
	r.findStrangeTitles()
	r.findPlans()
	r.findKinds()
	slices.SortFunc(r.mentions, func(a, b mention) int { return a.from - b.from })
	r.stepAside()
	r.markExcluded()
	r.markCorrected()
}

func (r *reading) add(m mention) {
	r.ws.use(m.from, m.to)
	r.mentions = append(r.mentions, m)
}

func (r *reading) invoicesWhere(fits func(store.Invoice) bool) []int {
	var found []int
	for i, invoice := range r.Invoices {
		if fits(invoice) {
			found = append(found, i)
		}
	}
	return found
}

func (r *reading) linesWhere(fits func(store.Line) bool) []spot {
	var found []spot
	for i, invoice := range r.Invoices {
		for j, line := range invoice.Lines {
			if fits(line) {
				found = append(found, spot{i, j})
			}
		}
	}
	return found
}

// findSums reads amounts as totals and prices. One that is neither is money asked for, and names nothing.
func (r *reading) findSums() {
	if len(r.Invoices) == 0 {
		r.ws.sums("")
		return
	}
	ws := r.ws
	for _, s := range ws.sums(r.Invoices[0].Currency) {
		totals := r.invoicesWhere(func(v store.Invoice) bool { return s.Valid && v.Total == s.Amount })
		prices := r.linesWhere(func(l store.Line) bool { return s.Valid && l.Amount == s.Amount })
		ofLine := ws.follows(s.to, lineNouns+" ones")
		label := ws.back(s.from-1, "for of was me")
		described := ws.leads(s.from-1, "the that my") || ws.follows(s.to, invoiceNouns+" one") || ws.leads(label, invoiceNouns+" one charged paid billed")
		switch {
		case ws.follows(s.to, "credit"):
		case len(prices) > 0 && (ofLine || described && (len(totals) == 0 || r.onFocus(prices) && !ws.follows(s.to, invoiceNouns))):
			r.add(mention{from: s.from, to: s.to, basis: byGroup, lines: prices, count: r.countAt(s.from, !ws.follows(s.to, "ones"))})
		case len(totals) > 0 || described:
			r.add(mention{from: s.from, to: s.to, basis: byTotal, invoices: totals, guess: !described && s.Amount%100 == 0})
			r.guess = r.guess || len(totals) == 0
		default:
			r.guess = true // perhaps only part of what is named is wanted
		}
	}
}

// onFocus reports whether one of the lines is on the invoice under discussion.
func (r *reading) onFocus(lines []spot) bool {
	return slices.ContainsFunc(lines, func(s spot) bool { return r.Invoices[s.invoice].ID == r.Focus.Invoice })
}

func (r *reading) findDates() {
	ws := r.ws
	aboutBuying := len(ws) <= 4 && len(r.Offered) > 0 || ws.has(invoiceNouns+" "+buyingVerbs+" "+lineNouns+" one from")
	for i := 0; i < len(ws); i++ {
		p, end := ws.date(i, r.Now)
		if end == i || !ws[i:end].free() {
			continue
		}
		m := mention{from: i, to: end, basis: byDate, invoices: r.invoicesWhere(func(v store.Invoice) bool { return p.holds(v.Date) })}
		_, yearEnd := ws.year(i, r.Now)
		if m.year = yearEnd == end; len(m.invoices) == 0 && p.near != nil {
			m.invoices, m.guess = r.invoicesWhere(func(v store.Invoice) bool { return p.near(v.Date) }), true
		}
		// "I want it today" and "I wrote yesterday" date something else.
		clause := ws.clauseBefore(i)
		elsewhere := clause.has("asked wrote called emailed contacted told waiting since by until before after") ||
			ws.is(i, "today tonight") && !clause.has(buyingVerbs+" from")
		if ws.use(i, end); !elsewhere && (aboutBuying || p.near == nil || ws.leads(i-1, askingVerbs)) {
			r.add(m)
		}
		i = end - 1
	}
}

// findQuotes notes a quoted title that the records lack. Other quotations, such as an error message, are let be.
func (r *reading) findQuotes() {
	ws := r.ws
	for from, to := 0, 0; from < len(ws); from = to {
		for to = from + 1; to < len(ws) && ws[to].quote == ws[from].quote; {
			to++
		}
		reported := ws.is(ws.back(from-1, "me an the"), "says said saying shows error message told reads get")
		plain := !slices.ContainsFunc(ws[from:to], func(w word) bool { return w.capital || !ordinary(w.text) })
		if ws[from].quote > 0 && ws[from:to].free() && !reported && (!plain || ws.namingCue(from, to) || ws.objectCue(from, to)) {
			r.add(mention{from: from, to: to, basis: byTitle, unknown: true})
		}
	}
}

// findStrangeTitles notes what is written and placed like a title that the records lack: "refund Blue Lagoon".
func (r *reading) findStrangeTitles() {
	ws := r.ws
	for from := 0; from < len(ws); from++ {
		to := from
		for w := ws.at(to); w.capital && !w.used && w.pause == noPause && w.raw != strings.ToUpper(w.raw); w = ws.at(to) {
			to++
		}
		placed := ws.leads(from-1, "song track episode album called") || to > from+1 && ws.leads(ws.back(from-1, "for"), askingVerbs+" bought")
		if placed && ws[from:to].rare() > 0 && !ws[from:to].has(lineNouns+" "+invoiceNouns) {
			r.add(mention{from: from, to: to, basis: byTitle, unknown: true, guess: true})
		}
		from = max(from, to-1)
	}
}

// IsEpisode reports whether a line is for television rather than music.
func IsEpisode(l store.Line) bool {
	genre := strings.ToLower(l.Genre)
	return strings.Contains(strings.ToLower(l.Album), "season ") || is(genre, "drama comedy documentary") ||
		slices.ContainsFunc([]string{"tv", "sci fi", "sci-fi", "science fiction", "podcast", "series"}, func(s string) bool { return strings.Contains(genre, s) })
}

var kinds = []struct {
	nouns string
	fits  func(store.Line) bool
}{
	{songNouns, func(l store.Line) bool { return l.Kind == store.LineItem && !IsEpisode(l) }},
	{episodeNouns, IsEpisode},
	{feeNouns, func(l store.Line) bool { return l.Kind == store.LineFee }},
	{planNouns, func(l store.Line) bool { return l.Kind == store.LinePlan }},
	{itemNouns, func(store.Line) bool { return true }},
}

// findPlans reads a plan's name as the charges for it: "billed for Premium".
func (r *reading) findPlans() {
	for i, w := range r.ws {
		if w.used || !r.ws.leads(i-1, "for") || r.ws.follows(i+1, planNouns) {
			continue
		}
		if lines := r.linesWhere(func(l store.Line) bool { return l.Kind == store.LinePlan && split(l.Title).at(0).text == w.text }); lines != nil {
			r.add(mention{from: i, to: i + 1, basis: byGroup, lines: lines, count: 1})
		}
	}
}

func (r *reading) findKinds() {
	ws := r.ws
	for _, kind := range kinds {
		lines := r.linesWhere(kind.fits)
		for i, w := range ws {
			verb := w.text == "shows" && !ws.leads(i-1, determiners+" tv") || is(w.text, "track plan") && ws.leads(i-1, "i to") || ws.phrase(i-2, "on my tv,on the tv") > 0
			if w.used || verb || !is(w.text, kind.nouns) || ws.leads(i-1, planNouns) && ws.is(i, "fee fees") {
				continue
			}
			single := !strings.HasSuffix(w.text, "s") && !is(w.text, "music tv")
			r.add(mention{from: i, to: i + 1, basis: byKind, lines: lines, count: r.countAt(i, single), guess: w.text == "music"})
		}
	}
}

// countAt is how many lines the words before i ask for: 2 in "two of the songs", 0 for all.
func (r *reading) countAt(i int, single bool) int {
	ws := r.ws
	before := i - 1
	for before > i-6 && (ws.leads(before, determiners+" of") || ws.at(before).used && ws.at(before+1).pause == noPause && !numeric(ws.at(before).text)) {
		before--
	}
	if n, _ := ws.integer(before); n > 0 && !ws.at(before).used && ws.at(before+1).pause == noPause {
		return n
	}
	if ws.leads(before, "some few couple several") && !ws.leads(ws.back(before-1, "a"), buyingVerbs) || single && !ws.leads(before, "both all every each") {
		return 1
	}
	return 0
}
