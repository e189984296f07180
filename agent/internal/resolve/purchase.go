// Package resolve finds what some words refer to in one customer's records: orders, lines, units, amounts and dates. It
// says how sure it is, and never chooses between candidates: that is the customer's to do.
package resolve

import (
	"slices"
	"time"

	"countersign/agent/internal/text"
	"countersign/guard"
	"countersign/store"
)

// Pick is an order, or some of its lines.
type Pick struct {
	Invoice store.InvoiceID `json:"invoice"`
	// Lines is empty for the whole order.
	Lines []store.LineID `json:"lines,omitempty"`
	// Units has the lines of which only some units are meant. Zero means that the words don't say how many.
	Units map[store.LineID]int `json:"units,omitempty"`
	// Open says that only some of it is meant, and the words don't say which.
	Open bool `json:"open,omitempty"`
}

// Match is what some words say about purchases.
type Match struct {
	// Picks has all that fits, a pick for each order. With Either, only one of them is meant.
	Picks  []Pick
	Either bool
	// Doubt says that the picks are a guess.
	Doubt bool
	// Named says that the words pick out something, even if nothing fits. Items says that they name lines, and Whole that
	// they say "all of it".
	Named, Items, Whole bool
	// Unknown is an order number that isn't among the customer's.
	Unknown store.InvoiceID
	// Stranger says that the words name something that the customer never bought.
	Stranger bool
	// Elsewhere has the named items, if they exist but not on the named order or date.
	Elsewhere []Pick
	Periods   []Period
}

// Thread is what the conversation has put before the customer.
type Thread struct {
	// Focus is the purchase last spoken of, and Listed what the last reply listed.
	Focus  Pick
	Listed []Pick
	// Year is the year last spoken of.
	Year int
}

// Records is one customer's orders, indexed by the words that can name them.
type Records struct {
	orders []guard.Invoice // the newest first
	now    time.Time
	ids    map[string][]int
	names  map[string][]*name // by each of a name's stems
	stems  []string
}

// New indexes a customer's orders, which come newest first.
func New(orders []guard.Invoice, now time.Time) *Records {
	r := &Records{orders: orders, now: now}
	r.indexIDs()
	r.indexNames()
	return r
}

// search is one reading of some words against the records.
type search struct {
	*Records
	Match
	thread Thread
	ws     text.Words
	used   []bool // the words that have been accounted for
	// chosen has the orders that a number, a date or an amount picks out, if byOrder says that any does.
	chosen         []int
	byOrder, asked bool // asked says that an order is the very thing that a verb asks about: "refund order 12"
	// generic says that items are only spoken of loosely, as "the tracks".
	generic bool
}

func (s *search) use(from, to int) {
	for i := from; i < to; i++ {
		s.used[i] = true
	}
}

func (s *search) free(from, to int) bool { return !slices.Contains(s.used[from:to], true) }

// Purchase finds the orders and lines that the words name. Only what follows a correction counts, if it names any.
func (r *Records) Purchase(ws text.Words, thread Thread) Match {
	for i := len(ws) - 1; i > 0; i-- {
		if n := ws.Match(i, "no_wait wait_no i_mean i_meant scratch_that actually_no no_sorry make_that"); n > 0 {
			if m := r.Purchase(ws[i+n:], thread); m.Named {
				return m
			}
			break
		}
	}
	s := &search{Records: r, thread: thread, ws: ws, used: make([]bool, len(ws))}
	mentions := s.titles()
	sums := s.sums()
	s.byID()
	s.byDate()
	mentions = s.sorted(append(mentions, s.kinds()...))
	mentions = s.byAmount(sums, mentions)
	s.Whole = ws.Has("whole entire everything all_of_it all_of_INVOICE all_of_my all_of_that in_full the_lot")
	s.Stranger = mentions == nil && s.stranger()
	s.pick(mentions)
	s.byPosition()
	if s.Named = s.Named || s.byOrder || s.Items || s.Unknown != ""; !s.Named {
		s.Picks = nil
	}
	s.Either = s.Either && len(s.Picks) > 1
	return s.Match
}

// pick turns the mentions into picks, on the chosen orders.
func (s *search) pick(mentions []mention) {
	wanted, kept := s.roles(mentions)
	s.generic = !slices.ContainsFunc(wanted, func(m mention) bool { return !m.generic || !s.ws[m.to-1].Plural() })
	reasonOnly := s.asked && kept == nil && !s.ws.Has("only just") && !slices.ContainsFunc(wanted, func(m mention) bool { return m.object })
	switch {
	case wanted == nil && kept == nil:
		s.wholeOrders(s.partly())
	case wanted == nil:
		s.allBut(kept)
	case s.Whole && kept == nil && s.ws.Has("whole_INVOICE entire_INVOICE all_of_INVOICE whole_thing"), s.namesOrderBy(wanted):
		s.lines(wanted, nil)
		s.widen()
	case reasonOnly: // "refund order 12, the lamp is broken" can mean either
		s.lines(wanted, nil)
		if s.Picks == nil {
			s.wholeOrders(false)
		}
		s.Doubt = s.widen() && !s.generic || s.Doubt
	default:
		s.lines(wanted, kept)
	}
}

// namesOrderBy says whether the items only say which order is meant: "the lamp order", "the order with the lamp".
func (s *search) namesOrderBy(wanted []mention) bool {
	m := wanted[0]
	return len(wanted) == 1 && (s.ws.Follows(m.to, "order parcel") || s.ws.Before(m.from, 4).Has("order_with one_with order_containing"))
}

// widen makes each pick its whole order, and reports whether that adds anything.
func (s *search) widen() (added bool) {
	for i, pick := range s.Picks {
		added = added || pick.Lines != nil
		s.Picks[i] = Pick{Invoice: pick.Invoice}
	}
	s.Items, s.Named = false, true
	return added
}

func (s *search) candidates() []int {
	if s.byOrder {
		return s.chosen
	}
	all := make([]int, len(s.orders))
	for i := range all {
		all[i] = i
	}
	return all
}

func (s *search) wholeOrders(open bool) {
	for _, order := range s.candidates() {
		s.Picks = append(s.Picks, Pick{Invoice: s.orders[order].ID, Open: open})
	}
}

// lines picks the wanted lines. A mention that fits several leaves the choice open.
func (s *search) lines(wanted, kept []mention) {
	s.Items, s.Either = true, false
	picks := map[int]*Pick{}
	for _, m := range wanted {
		spots := s.within(m.spots, kept)
		if spots == nil {
			s.Doubt, s.Elsewhere = true, append(s.Elsewhere, s.picksOf(m.spots)...)
			continue
		}
		s.Doubt = s.Doubt || m.guess
		s.Either = s.Either || spots[0].order != spots[len(spots)-1].order
		s.Doubt = s.Doubt || s.Either && len(wanted) > 1
		for _, at := range spots {
			if picks[at.order] == nil {
				picks[at.order] = &Pick{Invoice: s.orders[at.order].ID}
			}
			pick, line := picks[at.order], s.line(at)
			if !slices.Contains(pick.Lines, line.ID) {
				pick.Lines = append(pick.Lines, line.ID)
			}
			siblings := len(slices.DeleteFunc(slices.Clone(spots), func(other spot) bool { return other.order != at.order }))
			pick.Open = pick.Open || siblings > 1 && !s.meansAll(m, siblings)
			s.count(pick, line, m, wanted)
		}
	}
	for _, order := range s.candidates() {
		if pick := picks[order]; pick != nil {
			s.Picks = append(s.Picks, s.tidy(*pick, order))
		}
	}
}

// within keeps the spots that are on the chosen orders and aren't kept, and of those the ones on the order in focus.
func (s *search) within(spots []spot, kept []mention) []spot {
	all := spots
	spots = slices.DeleteFunc(slices.Clone(spots), func(at spot) bool {
		keeps := func(m mention) bool { return slices.Contains(m.spots, at) && !slices.Equal(m.spots, all) }
		return s.byOrder && !slices.Contains(s.chosen, at.order) || slices.ContainsFunc(kept, keeps)
	})
	// What is kept is on the same order as what isn't.
	if beside := slices.DeleteFunc(slices.Clone(spots), func(at spot) bool { return !onOrder(kept, at.order) }); len(beside) > 0 {
		spots = beside
	}
	focused := slices.DeleteFunc(slices.Clone(spots), func(at spot) bool { return s.orders[at.order].ID != s.thread.Focus.Invoice })
	if len(focused) > 0 && !s.byOrder {
		return focused
	} else if len(spots) == 0 {
		return nil
	}
	return spots
}

func onOrder(mentions []mention, order int) bool {
	return slices.ContainsFunc(mentions, func(m mention) bool {
		return slices.ContainsFunc(m.spots, func(at spot) bool { return at.order == order })
	})
}

// allBut picks the rest of the order that the kept lines are on.
func (s *search) allBut(kept []mention) {
	s.Items = true
	s.Doubt = s.Doubt || !s.byOrder && !s.Whole && !s.ws.Has("all rest others")
	for _, order := range s.candidates() {
		pick, here := Pick{Invoice: s.orders[order].ID}, true
		var spots []spot
		for _, m := range kept {
			own := slices.DeleteFunc(s.within(m.spots, nil), func(at spot) bool { return at.order != order })
			here, spots = here && len(own) > 0, append(spots, own...)
			s.Doubt = s.Doubt || m.guess || len(own) > 1 && !s.meansAll(m, len(own))
			for _, at := range own { // "keep one of the mugs" keeps part of a line
				if line := s.line(at); line.Units() > 1 && (s.countOf(m).said() || !s.ws[m.to-1].Plural()) {
					pick.Open = true
				}
			}
		}
		for i, line := range s.orders[order].Lines {
			if !pick.Open && !slices.Contains(spots, spot{order, i}) && line.Kind != store.LineShipping {
				pick.Lines = append(pick.Lines, line.ID)
			}
		}
		if pick.Open = pick.Lines == nil; here {
			s.Picks = append(s.Picks, pick)
		}
	}
	if s.Either = true; s.Picks == nil && s.byOrder {
		s.wholeOrders(true)
	}
}

// tidy puts a pick's lines in the order's order.
func (s *search) tidy(pick Pick, order int) Pick {
	var lines []store.LineID
	for _, line := range s.orders[order].Lines {
		if slices.Contains(pick.Lines, line.ID) {
			lines = append(lines, line.ID)
		}
	}
	if pick.Lines = lines; len(lines) == len(s.orders[order].Lines) && !pick.Open && len(pick.Units) == 0 {
		pick.Lines = nil
	}
	return pick
}

func (s *search) picksOf(spots []spot) (picks []Pick) {
	for _, at := range spots {
		if id := s.orders[at.order].ID; len(picks) == 0 || picks[len(picks)-1].Invoice != id {
			picks = append(picks, Pick{Invoice: id})
		}
		last := &picks[len(picks)-1]
		last.Lines = append(last.Lines, s.line(at).ID)
	}
	return picks
}

func (s *search) partly() bool {
	return !s.Whole && partly(s.ws, s.used) || s.ws.Has("except apart_from other_than KEEP")
}

// Partly says whether the words ask about only part of an order, or about something on it that has no known name.
func Partly(ws text.Words) bool { return partly(ws, make([]bool, len(ws))) }

func partly(ws text.Words, used []bool) bool {
	for i, w := range ws {
		afterDeterminer := ws.Before(i, 1).Has(determiners+" REFUND RETURN REPLACE") || ws.Before(i, 2).Has(determiners) && ws.Is(i-1, "COLOUR SIZE BROKEN")
		unknownThing := !w.Everyday && w.Concept == "" && (afterDeterminer || ws.Follows(i+1, "from in on is was arrived came"))
		anyThing := afterDeterminer && w.Concept == "" && ws.Follows(i+1, "from_INVOICE in_INVOICE on_INVOICE from_my in_my one is was arrived came")
		_, end := ws.Integer(i)
		counted := end > i && (ws.Follows(end, "of ITEM thing things is are was were arrived came") || ws.Leads(i-1, "REFUND RETURN REPLACE only just"))
		if !used[i] && (unknownThing || anyThing || counted || ws.Is(i, partWords)) {
			return true
		}
	}
	return false
}

const (
	determiners = "the a an my our this that these those one some"
	partWords   = "part partial partially half some_of a_few a_couple item product something_from something_in something_on COLOUR_one"
)

// stranger says whether the words ask about a name that none of the orders has: "how much have I spent on Metallica?".
func (s *search) stranger() bool {
	for i, w := range s.ws {
		unknown := !w.Everyday && w.Concept == "" || w.Concept == "GENRE"
		if unknown && !s.used[i] && s.ws.Before(i, 2).Has("BOUGHT spend_on spent_on by pay_for paid_for") && !s.ws.Leads(i-1, "for last") {
			return true
		}
	}
	return false
}
