package resolve

import (
	"slices"
	"strings"

	"countersign/agent/internal/text"
	"countersign/store"
)

const (
	orderNouns = "invoice invoices inv order orders purchase receipt bill transaction rechnung factura facture fatura"
	timeUnits  = "second seconds minute minutes min mins hour hours h day days business working week weeks month months year years " +
		"time times am pm % percent"
)

// indexIDs files each order under the ways of writing its number: INV-0042 as inv0042 and as 42.
func (r *Records) indexIDs() {
	r.ids = map[string][]int{}
	for i, order := range r.orders {
		key := strings.TrimPrefix(text.Split(string(order.Name())).Key(), "#")
		r.ids[key] = append(r.ids[key], i)
		number := strings.TrimLeft(strings.TrimLeft(key, "abcdefghijklmnopqrstuvwxyz"), "0")
		if number != key && number != "" && strings.Trim(number, "0123456789") == "" {
			r.ids[number] = append(r.ids[number], i)
		}
	}
}

// labelled says whether the number at i is introduced as an order's, as in "order no. 404" or "#404".
func labelled(ws text.Words, i int) bool {
	at := i - 1
	for at > i-4 && ws.Is(at, "# no nr num number id") || at == i-1 && ws.Is(at, "is was") && ws.Is(at-1, "number id") {
		at--
	}
	noun := ws.Is(at, orderNouns) || ws.At(at).Stem == "invoic"
	counts := len(ws[i].Text) <= 2 && ws.Follows(i+1, "ITEM of more") && !ws.Is(at, "invoice") || ws.At(i+1).Own && len(ws[i].Text) <= 2
	return (noun && ws.At(at+1).Pause != text.Stop && !counts || ws.Is(i-1, "#")) && !ws.Follows(i+1, timeUnits)
}

// numbers finds the numbers that are labelled as orders', with those that are listed after them.
func numbers(ws text.Words, used []bool) (places []int) {
	for i, w := range ws {
		if !w.Numeric() || used[i] || w.Ordinal() > 0 || strings.ContainsAny(w.Text, ":/") || isRequestID(ws, i) {
			continue
		}
		last := -3
		if places != nil {
			last = places[len(places)-1]
		}
		inList := w.Pause != text.Stop && (i == last+1 || i == last+2 && ws.Is(i-1, "and or")) && len(w.Text)+1 >= len(ws[last].Text) &&
			!ws.Follows(i+1, timeUnits+" of MONTH")
		if labelled(ws, i) || inList {
			places = append(places, i)
		}
	}
	return places
}

// InvoiceNumbers lists the numbers that the text labels as invoices or orders, whoever's they are.
func InvoiceNumbers(s string) (ids []store.InvoiceID) {
	search := &search{Records: &Records{}, ws: text.Split(s)}
	search.used = make([]bool, len(search.ws))
	search.sums()
	for _, i := range numbers(search.ws, search.used) {
		for id := range strings.SplitSeq(search.ws[i].Raw, ",") {
			ids = append(ids, store.InvoiceID(id))
		}
	}
	return slices.Compact(ids)
}

// byID chooses the orders whose numbers the words give.
func (s *search) byID() {
	marked, last := numbers(s.ws, s.used), -1
	for i := 0; i < len(s.ws); i++ {
		end := i + 1 // a number with a prefix is several words with no space between
		for end < len(s.ws) && s.ws[end].Lead != ' ' && s.ws[end].Pause == text.NoPause {
			end++
		}
		keys := []string{s.ws[i:end].Key()}
		if s.ids[keys[0]] == nil || end == i+1 && (s.ws[i].Numeric() || s.ws[i].Everyday) {
			if end = i + 1; !slices.Contains(marked, i) && !s.bareID(i) {
				continue
			}
			keys = strings.Split(s.ws[i].Text, ",")
		}
		s.use(i, end)
		before := s.ws.Before(i, 4)
		if verb := before.Find("not except instead_of KEEP"); verb >= 0 && verb >= len(before)-2 {
			continue
		}
		for _, key := range keys {
			s.choose(key, s.ws[i].Raw, before)
		}
		// Numbers that aren't in one list may have different parts in the request.
		s.Doubt = s.Doubt || last >= 0 && i-last > 3
		s.Either = s.Either || last >= 0 && s.ws[last:i].Has("or")
		s.asked, last, i = s.asked || s.asksForOrder(i, end), end, end-1
	}
}

// asksForOrder says whether the order that some words name is itself what is asked for: "refund my last order".
func (s *search) asksForOrder(from, to int) bool {
	for s.ws.Leads(from-1, determiners+" INVOICE # no number for on of all whole most") {
		from--
	}
	return s.ws.Leads(from-1, actions) || s.ws.Follows(to, "REFUND REFUNDED CANCEL") && s.ws.Leads(from-1, "WANT")
}

func (s *search) choose(key, raw string, before text.Words) {
	orders := s.ids[key]
	if orders == nil {
		orders = s.ids[strings.TrimLeft(key, "0")]
	}
	if s.byOrder = true; orders == nil {
		s.Unknown = store.InvoiceID(raw)
	}
	s.Either = s.Either || len(orders) > 1
	for _, order := range orders {
		if before.Has("INVOICE_before one_before") {
			order++
		} else if before.Has("INVOICE_after one_after") {
			order--
		}
		if order >= 0 && order < len(s.orders) && !slices.Contains(s.chosen, order) {
			s.chosen = append(s.chosen, order)
		}
	}
}

// bareID says whether a number without a label is an order's. If it isn't one of theirs, its place must say so.
func (s *search) bareID(i int) bool {
	ws, w := s.ws, s.ws[i]
	if _, ok := w.Digits(); !ok || s.used[i] || isRequestID(ws, i) || ws.Follows(i+1, timeUnits+" credit error") ||
		ws.Before(i, 2).Has("error code ending ends version line") {
		return false
	}
	known := s.ids[w.Text] != nil
	switch {
	case len(w.Text) <= 2:
		return known && (len(ws) == 1 || ws.Leads(i-1, actions) && i == len(ws)-1)
	case w.Year() > 0:
		return known && !ws.Leads(i-1, "in since during before after MONTH")
	}
	ends := ws.At(i+1).Pause != text.NoPause || ws.Is(i+1, "and or please pls too for to")
	return known || ends && (len(ws) == 1 || ws.Leads(i-1, actions+" SHOW on in and about up me wheres"))
}

// narrow keeps the chosen orders that pass a test.
func (s *search) narrow(keep func(order int) bool) []int {
	return slices.DeleteFunc(slices.Clone(s.candidates()), func(order int) bool { return !keep(order) })
}

// byDate chooses the orders of the days that the words give, unless they give a number.
func (s *search) byDate() {
	s.Periods = s.periods()
	if s.Periods == nil || s.byOrder {
		return
	}
	s.chosen = s.narrow(func(order int) bool {
		return slices.ContainsFunc(s.Periods, func(p Period) bool { return p.Has(s.orders[order].Date) })
	})
	s.byOrder, s.Either = true, !s.ws.Has("both all")
	// A day in a message is as often when something arrived, or when it is needed.
	p := s.Periods[0]
	s.Doubt = s.Doubt || p.rough || !slices.Concat(s.ws.Before(p.from, 3), s.ws.After(p.to, 1)).Has("INVOICE BOUGHT placed one")
}

// byAmount chooses the orders, or else the lines, that cost what the words say.
func (s *search) byAmount(sums []sum, mentions []mention) []mention {
	if len(sums) == 0 || !sums[0].Valid {
		s.Doubt = s.Doubt || len(sums) > 0
		return mentions
	}
	amount, before := sums[0].Amount, s.ws.Before(sums[0].from, 2)
	over, under := before.Has("over above more_than"), before.Has("under below less_than")
	orders := s.narrow(func(order int) bool {
		total := s.orders[order].Total
		return over && total > amount || under && total < amount || !over && !under && total == amount
	})
	if len(orders) > 0 || over || under {
		s.chosen, s.byOrder, s.Either = orders, true, true
		return mentions
	}
	priced := mention{from: sums[0].from, to: sums[0].to, guess: true}
	for _, order := range s.candidates() {
		for i, line := range s.orders[order].Lines {
			if line.Amount == amount || line.Price(0, 1) == amount {
				priced.spots = append(priced.spots, spot{order, i})
			}
		}
	}
	if s.Doubt = s.Doubt || !overlaps(priced, mentions); mentions == nil && priced.spots != nil {
		return []mention{priced}
	}
	return mentions
}

// byPosition narrows the picks to "the last one", "my first order", "the second one" of a list, or "the one before".
func (s *search) byPosition() {
	for i := range s.ws {
		if s.used[i] || s.ws[i].Own {
			continue
		}
		picks, ok := s.position(i)
		if ok && !s.ws.Negated(i) {
			s.Picks, s.Named, s.Either = picks, true, false
			if s.Items && s.asksForOrder(i, i+2) && s.ws.Follows(i+1, "INVOICE") && !s.ws.Has("only just except but KEEP") {
				s.Doubt = s.widen() && !s.generic || s.Doubt
			}
			return
		}
	}
}

func (s *search) position(i int) (picks []Pick, ok bool) {
	const nouns = "INVOICE CHARGE PARCEL"
	ws, listed := s.ws, s.thread.Listed
	count, end := ws.Integer(i + 1)
	if end == i+1 || count == 1 {
		count, end = 1, i+1
	}
	noun := ws.After(end, 2).Has(nouns) || ws.Follows(end, "thing ITEM subscription") || ws.Leads(i-1, "BOUGHT order")
	pronoun := ws.Follows(end, "one ones") || end >= len(ws) && (i == 0 || ws.Leads(i-1, "the"))
	slice := func(from []Pick, at, n int) []Pick {
		return slices.Clone(from[min(max(at, 0), len(from)):min(max(at+n, 0), len(from))])
	}
	latest := func(at, n int) []Pick { // of the orders, and not merely of those that have the named items
		if noun && s.Items && !s.byOrder && ws.Follows(end, nouns) && len(s.Picks) > 0 && at == 0 && s.Picks[0].Invoice != s.orders[0].ID {
			s.Doubt = true
		}
		return slice(s.Picks, at, n)
	}
	switch nth := max(ws[i].Ordinal(), ws.Match(i, "top")); {
	case ws.Is(i, "second_last second_to_last next_to_last before_last penultimate"):
		return latest(1, 1), true
	case ws.Is(i, "one_before INVOICE_before") && s.thread.Focus.Invoice != "" && !s.byOrder && !ws.Follows(i+2, "last"):
		return latest(slices.IndexFunc(s.Picks, func(p Pick) bool { return p.Invoice == s.thread.Focus.Invoice })+1, 1), true
	case !noun && !pronoun:
	case nth > 0 && listed != nil && !s.Items && !ws.Leads(i-1, "my"):
		return slice(listed, nth-1, count), true
	case ws.Is(i, "last latest newest recent newer previous") && !ws.At(end).Plural() || ws.Is(i, "last latest recent") && count > 1:
		s.Doubt = s.Doubt || pronoun && (listed != nil || s.thread.Focus.Invoice != "") || ws.Is(i, "previous") || ws.Follows(end, "thing ITEM")
		return latest(0, count), true
	case ws.Is(i, "oldest earliest older") || nth == 1 && noun:
		return slice(s.Picks, len(s.Picks)-count, count), true
	}
	return nil, false
}

// RequestID finds a request's id, such as H-12.
func RequestID(s string) (string, bool) {
	ws := text.Split(s)
	for i, w := range ws {
		if isRequestID(ws, i) {
			return "H-" + w.Text, true
		}
	}
	return "", false
}

func isRequestID(ws text.Words, i int) bool {
	label := i - 1
	for ws.Is(label, "# number no id") {
		label--
	}
	_, digits := ws[i].Digits()
	return digits && (ws.Is(i-1, "h") && !ws.At(i-2).Numeric() || ws.Is(i-1, "h") && ws[i].Lead == '-' ||
		ws.Leads(label, "request hold case") && !ws.Leads(label-1, "i to") && !ws.Follows(i+1, timeUnits+" ITEM MONEY refunds credit"))
}
