package redact

import "slices"

// span is the groups from one up to, but not including, another.
type span struct{ from, to int }

// layouts are the group sizes in which cards are printed.
var layouts = [][]int{{4, 4, 4, 4}, {4, 6, 5}, {4, 6, 4}, {4, 4, 4, 4, 3}, {4, 4, 4, 3}, {4, 4, 4, 2}, {4, 4, 4, 1}, {8, 8}, {6, 13}}

// cards finds the run's cards, in order. One number in ten passes the Luhn check by chance, so the less a stretch is
// laid out like a card, the more else must speak for it. Readings that overlap are all masked, since either may be right.
func (r run) cards() []span {
	label := labelOf(r.before)
	taken := r.otherNumbers()
	var found []span
	for s := range r.spans {
		if r.printedCard(s, label) || r.gluedCard(s, label) {
			found = append(found, s)
		}
	}
	for _, s := range found {
		if common(r.number(s)) {
			mark(taken, s)
		}
	}
	for s := range r.spans {
		if !slices.Contains(taken[s.from:s.to], true) && r.scatteredCard(s, label) {
			found = append(found, s)
		}
	}
	return merge(found, len(r.groups))
}

// spans yields each stretch of groups that is long enough for a card and needs its last group to be one.
func (r run) spans(yield func(span) bool) {
	for from := range r.groups {
		for to := from + 1; to <= len(r.groups); to++ {
			s := span{from, to}
			if len(r.number(s)) >= shortest && !yield(s) {
				return
			}
			if len(r.number(s))-r.groups[from].size >= longest {
				break
			}
		}
	}
}

func (r run) number(s span) string {
	last := r.groups[s.to-1]
	return r.digits[r.groups[s.from].at : last.at+last.size]
}

func (r run) whole(s span) bool { return s.to-s.from == len(r.groups) }

func (r run) laidOut(s span, sizes ...int) bool {
	return s.to <= len(r.groups) &&
		slices.EqualFunc(r.groups[s.from:s.to], sizes, func(g group, size int) bool { return g.size == size })
}

// printedCard is a card that is unbroken, or grouped as on the plastic.
func (r run) printedCard(s span, label label) bool {
	number, single := r.number(s), s.to-s.from == 1
	printed := single || slices.ContainsFunc(layouts, func(sizes []int) bool { return r.laidOut(s, sizes...) })
	switch {
	case !printed || len(number) > longest || r.phone() || r.list(s, label):
		return false
	case !luhn(number):
		return unchecked(number) && r.whole(s) && label != labelReference && !r.punctuated(s)
	case common(number):
		return true
	case !single && !r.whole(s) && len(number) < 16, r.punctuated(s):
		return false
	}
	return label == labelCard && s.from == 0 || label != labelReference && issued(number)
}

// gluedCard is a printed card with other digits, such as its expiry, typed straight before or after it.
func (r run) gluedCard(s span, label label) bool {
	number := r.number(s)
	starts := func(size int) bool { return len(number) > size && common(number[:size]) && luhn(number[:size]) }
	ends := func(size int) bool {
		return len(number) > size && common(number[len(number)-size:]) && luhn(number[len(number)-size:])
	}
	switch s.to - s.from {
	case 1:
		if len(number) <= 16 || label == labelReference || nanoseconds(number) {
			return false
		}
		return starts(16) || starts(15) || ends(16) || ends(15) || len(number) > longest && holdsCard(number)
	case 4:
		return r.laidOut(span{s.from, s.to - 1}, 4, 4, 4) && starts(16) && !r.list(span{s.from, s.to - 1}, label) ||
			r.laidOut(span{s.from + 1, s.to}, 4, 4, 4) && ends(16) && !r.list(span{s.from + 1, s.to}, label)
	}
	return false
}

func holdsCard(digits string) bool {
	for ; len(digits) >= 16; digits = digits[1:] {
		if common(digits[:16]) && luhn(digits[:16]) || common(digits[:15]) && luhn(digits[:15]) {
			return true
		}
	}
	return false
}

// scatteredCard is a card broken at any other places.
func (r run) scatteredCard(s span, label label) bool {
	number := r.number(s)
	if s.to-s.from == 1 || len(number) > longest || !luhn(number) || r.phone() || r.list(s, label) {
		return false
	}
	if r.punctuated(s) {
		return label == labelCard && common(number)
	}
	return common(number) || r.whole(s) && issued(number) && (label == labelCard || label == labelNone && len(number) > 13)
}

func mark(marks []bool, s span) {
	for i := s.from; i < s.to; i++ {
		marks[i] = true
	}
}

// merge joins readings that overlap, but keeps cards in a row apart: a reading that straddles two of them adds nothing.
func merge(spans []span, groups int) []span {
	byStart := func(a, b span) int { return a.from - b.from }
	slices.SortStableFunc(spans, byStart)
	covered := make([]bool, groups)
	var needed []span
	for _, s := range spans {
		if !covered[s.from] {
			mark(covered, s)
			needed = append(needed, s)
		}
	}
	needed = append(needed, slices.DeleteFunc(spans, func(s span) bool { return !slices.Contains(covered[s.from:s.to], false) })...)
	slices.SortFunc(needed, byStart)
	var merged []span
	for _, s := range needed {
		if n := len(merged); n > 0 && s.from < merged[n-1].to {
			merged[n-1].to = max(merged[n-1].to, s.to)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
