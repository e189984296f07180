package resolve

import (
	"slices"

	"countersign/agent/internal/text"
	"countersign/store"
)

// quantity is what stands before a mention: "one of the three mugs".
type quantity struct {
	n, at      int
	from       int // where its words start
	all, vague bool
}

func (q quantity) said() bool { return q.n > 0 || q.vague }

func (s *search) countOf(m mention) quantity {
	q := quantity{from: m.from}
	for i := m.from - 1; i >= max(m.from-7, 0) && s.ws[i+1].Pause == text.NoPause && !s.used[i]; i-- {
		n, end := s.ws.Integer(i)
		switch w := s.ws[i]; {
		case end > i:
			q.n, q.at = n, i
		case s.ws.Is(i, "a an another second third") && !q.vague && q.n == 0:
			q.n, q.at = 1, i
		case s.ws.Is(i, "all both every each"):
			q.all = true
		case s.ws.Is(i, "some few couple several most half other rest remaining extra"):
			q.vague = true
		case !s.ws.Is(i, "a an more the my our these those of out x pair pairs set sets pack packs COLOUR SIZE BROKEN new") && (w.Everyday || w.Concept != ""):
			return q
		}
		q.from = i
	}
	return q
}

// meansAll says whether a mention that fits several lines of one order means them all.
func (s *search) meansAll(m mention, lines int) bool {
	q := s.countOf(m)
	if q.said() {
		return q.n == lines && !q.vague
	}
	// "The songs" are all of them, but "the mugs" may be either of two sorts.
	return q.all || m.group || s.ws[m.to-1].Plural() && (m.generic || s.line(m.spots[0]).Artist != "")
}

// count notes in the pick how many of a line's units are meant, if that isn't all of them.
func (s *search) count(pick *Pick, line store.Line, m mention, wanted []mention) {
	if line.Units() == 1 {
		return
	}
	n, sure := s.units(line, m, wanted)
	if earlier, ok := pick.Units[line.ID]; ok && earlier > 0 && n != earlier && n != line.Units() {
		n = 0
	} else if ok && earlier > 0 {
		return
	}
	if s.Doubt = s.Doubt || !sure && n > 0; n == line.Units() {
		return
	} else if pick.Units == nil {
		pick.Units = map[store.LineID]int{}
	}
	pick.Units[line.ID] = n
}

// units reads how many are meant, or 0 if the words leave that open.
func (s *search) units(line store.Line, m mention, wanted []mention) (n int, sure bool) {
	q, total := s.countOf(m), line.Units()
	places := s.looseNumbers(total, m, wanted)
	if q.n > 0 && q.n < total {
		places = slices.Insert(places, 0, q.at)
	}
	var values []int
	for _, at := range places {
		value, end := s.ws.Integer(at)
		if end == at {
			value = 1
		}
		clause := s.clauseAround(at)
		if shortfall := clause.Has("only just") && clause.Has("GOT ARRIVE came sent there were") && !clause.Has(faults+" "+actions); shortfall ||
			s.ws.Before(at, 3).Has("KEEP") || s.predicate(at+1) == kept {
			value = total - value
		} else if clause.Has(faults+" "+actions+" back") && !clause.Has("ordered bought instead") {
			sure = true
		}
		values = append(values, value)
	}
	switch values = slices.Compact(values); {
	case q.vague, q.n > total, len(values) > 1:
		return 0, false
	case len(values) == 1:
		return values[0], sure
	case q.all, q.n == total:
		return total, !s.ws.Has(someOfThem)
	}
	// "The mugs" are all of them. "The socks" may be one pair of three, and "the mug" one of six.
	title := text.Split(line.Title)
	same := slices.ContainsFunc(title, func(w text.Word) bool { return w.Text == s.ws[m.to-1].Text })
	if s.ws.Has("all_of_them them_all both") || s.ws[m.to-1].Plural() && !same && !s.ws.Has(someOfThem) {
		return total, true
	}
	return 0, false
}

const someOfThem = "some few couple several most half only rest others ones"

// looseNumbers finds the numbers under total that count no other mention: "I bought six mugs, and two are cracked".
func (s *search) looseNumbers(total int, m mention, wanted []mention) (places []int) {
	for i := 0; i < len(s.ws); i++ {
		n, end := s.ws.Integer(i)
		if end == i || s.used[i] || n < 1 || n >= total || s.ws.Follows(end, timeUnits) {
			continue
		}
		pronoun := s.ws[i].Text == "one" && s.ws.Leads(i-1, "new another fresh which no right different bigger smaller larger COLOUR")
		counts := func(other mention) bool { return i >= s.countOf(other).from && i < other.from }
		if !pronoun && !counts(m) && !slices.ContainsFunc(wanted, counts) {
			places = append(places, i)
		}
		i = end - 1
	}
	return places
}

func (s *search) clauseAround(i int) text.Words {
	from, to := i, i+1
	for from > 0 && s.ws[from].Pause == text.NoPause && !s.ws.Is(from, text.Joiners) {
		from--
	}
	for to < len(s.ws) && s.ws[to].Pause == text.NoPause && !s.ws.Is(to, text.Joiners) {
		to++
	}
	return s.ws[from:to]
}

// Count is how many things the words ask to be shown: "my last three orders". It is 0 if they don't say.
func Count(ws text.Words) int {
	for i := range ws {
		n, end := ws.Integer(i)
		counted := ws.After(end, 3).Has("INVOICE ITEM RECOMMEND things artists genres") && !ws.Leads(i-1, "INVOICE # $") || ws.Leads(i-1, "last top latest") && n > 1
		if end > i && n > 0 && n <= 50 && counted && !ws.Follows(end, timeUnits) {
			return n
		}
	}
	return 0
}
