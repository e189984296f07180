package dialog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"countersign/agent/internal/resolve"
	"countersign/agent/internal/text"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

// mostOptions keeps a list of orders to what single keys can pick.
const mostOptions = 9

// orderSlot is one order, of those that pass a test. Its question is completed by what: "Which order would you like…".
func orderSlot(what string, eligible func(guard.Invoice) bool) slot {
	return slot{
		about: []store.About{store.AboutOrder, store.AboutLines, store.AboutUnits},
		take:  (*dialog).takePurchase,
		ready: func(d *dialog, t *task) bool { return d.orderReady(t, what, eligible) },
	}
}

// linesSlot is the lines and units of that order.
func linesSlot(what string) slot {
	return slot{
		ready: func(d *dialog, t *task) bool { return d.linesReady(t, what) && d.unitsReady(t, what) },
	}
}

// takePurchase fills the picks from the words, or else from what the thread is about.
func (d *dialog) takePurchase(t *task, _ bool) bool {
	if q := d.before.Pending; q != nil && t.Said == q.Task.Said {
		return d.takeAnswer(q, t)
	}
	m := t.match
	if !m.Named && len(d.requests) > 1 && !d.next.Fresh { // it may be named beside another request
		m = d.records.Purchase(d.words, resolve.Thread{})
		m.Doubt = true
	}
	t.Picks, t.Either, t.Guess, t.Whole = m.Picks, m.Either, m.Doubt || m.Unknown != "", m.Whole
	if m.Picks == nil && m.Elsewhere != nil {
		t.Picks, t.Either = m.Elsewhere, len(m.Elsewhere) > 1
	}
	if focus := d.next.Focus; !m.Named && focus.Invoice != "" {
		points, fresh := t.words.Has("it that this them those these they rest again"), d.before.Fresh || d.next.Fresh
		if m.Whole || t.words.Has("INVOICE rest") {
			focus = resolve.Pick{Invoice: focus.Invoice}
		}
		if focus.Open = focus.Open || resolve.Partly(t.words) && !m.Whole; points || fresh && !d.before.Raised {
			t.Picks, t.Guess = []resolve.Pick{focus}, !points || !fresh
		}
	}
	return m.Named
}

// takeAnswer reads an answer in words against the options that were listed, before the rest of the records.
func (d *dialog) takeAnswer(q *question, t *task) bool {
	var thread resolve.Thread
	if len(t.Picks) == 1 {
		thread.Focus = t.Picks[0]
	}
	for _, o := range q.Options {
		if o.Pick.Invoice != "" {
			thread.Listed = append(thread.Listed, o.Pick)
		}
	}
	m := d.records.Purchase(t.words, thread)
	if !m.Named && m.Whole && thread.Focus.Invoice != "" {
		m = resolve.Match{Named: true, Whole: true, Picks: []resolve.Pick{{Invoice: thread.Focus.Invoice}}}
	}
	if t.match = m; m.Picks == nil {
		t.Picks = slices.DeleteFunc(t.Picks, func(resolve.Pick) bool { return m.Unknown != "" })
		return m.Unknown != ""
	}
	if q.About == store.AboutLines && !m.Items && !m.Whole && m.Picks[0].Invoice == thread.Focus.Invoice {
		return false // the order was known already
	}
	listed := func(p resolve.Pick) int {
		return slices.IndexFunc(thread.Listed, func(o resolve.Pick) bool { return o.Invoice == p.Invoice })
	}
	picks := slices.DeleteFunc(slices.Clone(m.Picks), func(p resolve.Pick) bool { return listed(p) < 0 })
	if len(picks) == 0 || !m.Either {
		picks = m.Picks
	}
	for i, pick := range picks {
		// An order that is named in answer to "which order?" stands for the option that showed it.
		if at := listed(pick); at >= 0 && q.About == store.AboutOrder && !m.Whole && (!m.Items || thread.Listed[at].Lines != nil && pick.Lines == nil) {
			picks[i] = thread.Listed[at]
		} else if q.About == store.AboutOrder && !m.Items && !m.Whole && !t.Whole {
			picks[i].Open = true
		}
	}
	t.Picks, t.Either = picks, m.Either && len(picks) > 1
	t.Guess = m.Doubt && (m.Items || q.About != store.AboutOrder) || q.About == store.AboutOrder && !m.Items && picks[0].Lines != nil && !picks[0].Open
	return true
}

func (d *dialog) orderReady(t *task, what string, eligible func(guard.Invoice) bool) bool {
	if unknown := t.match.Unknown; unknown != "" {
		d.tell(tools.GetInvoice, tools.Args{Invoice: unknown})
		if t.match.Unknown = ""; len(t.Picks) == 0 {
			return false
		}
	}
	if len(t.Picks) == 1 && t.Guess && t.words != nil && !t.match.Named && !eligible(d.order(t.Picks[0].Invoice)) {
		t.Picks = nil // it was only the order last spoken of
	}
	if t.Either {
		fit := slices.DeleteFunc(slices.Clone(t.Picks), func(p resolve.Pick) bool { return !eligible(d.order(p.Invoice)) || !d.available(p) })
		if len(fit) > 0 {
			t.Picks, t.Either = fit, len(fit) > 1
		}
	}
	if len(t.Picks) == 1 {
		t.Either = false
		return true
	}
	candidates := t.Picks
	if len(candidates) == 0 {
		candidates = d.candidates(t, eligible)
	}
	switch {
	case len(d.orders) == 0:
		d.tell(tools.GetInvoices, tools.Args{})
		d.offerPerson(t.Said)
	case len(candidates) == 0: // what stands in the way is told of the latest
		t.Picks, t.Guess = []resolve.Pick{{Invoice: d.orders[0].ID}}, true
		return true
	case len(candidates) == 1:
		t.Picks, t.Guess = candidates, len(d.orders) > 1 || t.match.Named || resolve.Partly(t.words)
		return true
	default:
		d.askOrder(t, candidates, "Which "+d.shop.Noun+" "+what+"?")
	}
	return false
}

// candidates are the orders that a task could be about, when its words don't say.
func (d *dialog) candidates(t *task, eligible func(guard.Invoice) bool) (picks []resolve.Pick) {
	for _, order := range d.orders {
		if eligible(order) {
			picks = append(picks, resolve.Pick{Invoice: order.ID, Open: !t.Whole})
		}
	}
	return picks
}

func (d *dialog) askOrder(t *task, candidates []resolve.Pick, asking string) {
	var options []option
	for _, pick := range candidates[:min(len(candidates), mostOptions)] {
		options = append(options, option{Pick: pick, Choice: store.Choice{Text: d.brief(pick), Invoice: pick.Invoice}})
	}
	if len(candidates) > mostOptions {
		asking += " If it isn't listed, give me its number."
	}
	d.ask(question{About: store.AboutOrder, Task: *t, Options: options}, "%s", asking)
}

// available says whether any of a pick is still there to ask for.
func (d *dialog) available(pick resolve.Pick) bool {
	order := d.order(pick.Invoice)
	return pick.Lines == nil || slices.ContainsFunc(pick.Lines, func(id store.LineID) bool { return order.UnitsLeft[id] > 0 })
}

func (d *dialog) linesReady(t *task, what string) bool {
	pick, order := &t.Picks[0], d.order(t.Picks[0].Invoice)
	// Lines that are covered already are left out. If all are, the gate says what became of them.
	all := d.lines(*pick)
	left := slices.DeleteFunc(slices.Clone(all), func(line store.Line) bool { return order.UnitsLeft[line.ID] == 0 })
	if len(left) > 0 && (pick.Lines != nil || pick.Open) && !order.Unpriced {
		pick.Lines = ids(left)
	}
	if !pick.Open || len(left) == 0 || order.Unpriced {
		pick.Open = false
		return true
	}
	var options []option
	for _, line := range left {
		label := word.Units(line, order.UnitsLeft[line.ID])
		if slices.ContainsFunc(left, func(other store.Line) bool { return other.ID != line.ID && other.Title == line.Title }) && line.Album != "" {
			label += ", from " + line.Album
		}
		label += ", " + d.refundable(resolve.Pick{Invoice: order.ID, Lines: []store.LineID{line.ID}}).String()
		options = append(options, option{Choice: store.Choice{Text: label, Invoice: order.ID, Line: line.ID}})
	}
	if len(options) == 1 {
		guess := t.Guess || len(all) > 1 // they may have meant a line that is covered, and not the one that remains
		d.chooseLines(t, options)
		t.Guess = guess
		return true
	}
	d.focus(resolve.Pick{Invoice: order.ID})
	d.ask(question{About: store.AboutLines, Task: *t, Options: options},
		"Which items on %s %s? You can pick several, or say all.", d.shop.Name(order), what)
	return false
}

// chooseLines takes the lines that were picked from a list. How many units is asked next, unless that is known.
func (d *dialog) chooseLines(t *task, picked []option) {
	was, order := t.Picks[0], d.order(t.Picks[0].Invoice)
	pick := resolve.Pick{Invoice: order.ID, Units: map[store.LineID]int{}}
	everything := d.words.Has("all both everything whole") && len(picked) > 1
	for _, line := range order.Lines {
		if slices.ContainsFunc(picked, func(o option) bool { return o.Line == line.ID }) {
			if pick.Lines = append(pick.Lines, line.ID); order.UnitsLeft[line.ID] > 1 && !everything {
				pick.Units[line.ID] = was.Units[line.ID]
			}
		}
	}
	// A count that was guessed from the message is still a guess.
	t.Guess = t.Guess && slices.ContainsFunc(slices.Collect(maps.Values(pick.Units)), func(n int) bool { return n > 0 })
	t.Picks = []resolve.Pick{pick}
}

func (d *dialog) unitsReady(t *task, what string) bool {
	pick, order := &t.Picks[0], d.order(t.Picks[0].Invoice)
	pick.Units = maps.Clone(pick.Units)
	for _, line := range order.Lines {
		n, counted := pick.Units[line.ID]
		switch left := order.UnitsLeft[line.ID]; {
		case !counted:
		case !slices.Contains(pick.Lines, line.ID), left == 0 && (n == 0 || n >= line.Units()):
			delete(pick.Units, line.ID)
		case left == 0: // the gate will say why not, and its record should have the count that was asked for
		case n == 0 && left > 1:
			choice := store.Choice{Text: word.Units(line, left), Invoice: order.ID, Line: line.ID}
			d.focus(resolve.Pick{Invoice: order.ID, Lines: pick.Lines})
			d.ask(question{About: store.AboutUnits, Task: *t, Options: []option{{Choice: choice}}},
				"How many of the %d × %s on %s %s?", left, word.Item(line), d.shop.Name(order), what)
			return false
		case n == 0, n >= left:
			t.Guess = t.Guess || n > left
			if pick.Units[line.ID] = left; left == line.Units() {
				delete(pick.Units, line.ID)
			}
		}
	}
	if len(pick.Units) == 0 && len(pick.Lines) == len(order.Lines) {
		pick.Lines = nil
	}
	return true
}

// takeUnits reads the answer to "how many?".
func (d *dialog) takeUnits(q *question, t *task, ws text.Words) bool {
	line := q.Options[0].Line
	left := d.order(t.Picks[0].Invoice).UnitsLeft[line]
	var counts []int
	for i := 0; i < len(ws); i++ {
		if n, end := ws.Integer(i); end > i && !ws.Before(i, 2).Has("of") {
			counts, i = append(counts, n), end-1
		}
	}
	switch {
	case counts == nil && ws.Has("all every everything whole both"):
		counts = []int{left}
	case counts == nil && ws.Has("single"):
		counts = []int{1}
	case counts == nil && ws.Has("couple"):
		counts = []int{2}
	}
	if len(counts) == 0 || counts[0] < 1 || counts[0] > left {
		return false
	}
	pick := t.Picks[0]
	pick.Units = maps.Clone(pick.Units)
	pick.Units[line] = counts[0]
	// The question named the item and the order, so a plain answer confirms them too.
	t.Picks = []resolve.Pick{pick}
	t.Guess = t.Guess && len(pick.Lines) > 1 || len(counts) > 1 || ws.Has("KEEP NOT")
	return true
}

// correct offers the lists after a no, with the refused guess first. It reports false if there is nothing to change.
func (d *dialog) correct(t *task) bool {
	if len(t.Picks) == 0 {
		return false
	}
	refused := t.Picks[0].Invoice
	candidates := []resolve.Pick{{Invoice: refused, Open: true}}
	for _, order := range d.orders {
		if order.ID != refused && (order.Left > 0 || unshipped(order)) {
			candidates = append(candidates, resolve.Pick{Invoice: order.ID, Open: true})
		}
	}
	order, kind := d.order(refused), d.intent(t.Intent).kind
	divisible := (kind == store.Refund || kind == store.Replacement) && (len(order.Lines) > 1 || len(order.Lines) == 1 && order.Lines[0].Units() > 1)
	if kind == store.AddressChange {
		t.Text = ""
	} else if len(candidates) == 1 && !divisible {
		return false
	}
	if t.Refused == "" {
		d.say("All right, I haven't asked for that.")
	}
	if t.Picks, t.Whole = candidates[:1], false; len(candidates) == 1 {
		d.advance(t)
		return true
	}
	t.Picks, t.Guess = nil, false
	d.note(d.intent(t.Intent).reported())
	d.askOrder(t, candidates, "If I had a detail wrong, which "+d.shop.Noun+" is it about? Otherwise just say never mind.")
	return true
}

func (d *dialog) focus(pick resolve.Pick) { d.next.Focus, d.next.Fresh = pick, true }

func (d *dialog) order(id store.InvoiceID) guard.Invoice {
	if i := slices.IndexFunc(d.orders, func(order guard.Invoice) bool { return order.ID == id }); i >= 0 {
		return d.orders[i]
	}
	return guard.Invoice{}
}

// lines are the lines that a pick stands for.
func (d *dialog) lines(pick resolve.Pick) []store.Line {
	return slices.DeleteFunc(slices.Clone(d.order(pick.Invoice).Lines), func(line store.Line) bool {
		return pick.Lines != nil && !slices.Contains(pick.Lines, line.ID)
	})
}

func ids(lines []store.Line) (ids []store.LineID) {
	for _, line := range lines {
		ids = append(ids, line.ID)
	}
	return ids
}

// cost is what was paid for a pick.
func (d *dialog) cost(pick resolve.Pick) store.Money {
	order := d.order(pick.Invoice)
	cost := store.Money{Amount: order.Total, Currency: order.Currency}
	if pick.Lines != nil {
		cost.Amount = 0
		for _, line := range d.lines(pick) {
			cost.Amount += line.Amount
		}
	}
	return cost
}

// refundable is what a refund of a pick would come to now.
func (d *dialog) refundable(pick resolve.Pick) store.Money {
	order, amount := d.order(pick.Invoice), store.Cents(0)
	for _, line := range d.lines(pick) {
		left := order.UnitsLeft[line.ID]
		amount += line.Price(line.Units()-left, cmp.Or(pick.Units[line.ID], left))
	}
	if pick.Lines == nil || amount > order.Left {
		amount = order.Left
	}
	return store.Money{Amount: amount, Currency: order.Currency}
}

// brief is a pick on one line.
func (d *dialog) brief(pick resolve.Pick) string {
	order := d.order(pick.Invoice)
	if pick.Lines == nil {
		return d.shop.Brief(order)
	}
	return fmt.Sprintf("%s, %s, %s: %s", word.Capital(d.shop.Name(order)), word.Date(order.Date), d.cost(pick), word.Items(d.lines(pick), 6))
}

// items words exactly what a pick asks for: all of order 1052, or 1 of 6 × “Tumbler” on order 1052.
func (d *dialog) items(pick resolve.Pick) string {
	order := d.order(pick.Invoice)
	if pick.Lines == nil && len(order.Lines) != 1 {
		return "all of " + d.shop.Name(order) + " from " + word.Date(order.Date)
	}
	var names []string
	for _, line := range d.lines(pick) {
		names = append(names, word.Units(line, cmp.Or(pick.Units[line.ID], order.UnitsLeft[line.ID], line.Units())))
	}
	return strings.TrimSpace(word.Join(names, "and") + " on " + d.shop.Name(order))
}
