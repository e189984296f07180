package redact

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// label is what the words before a number call it.
type label int

const (
	labelNone label = iota
	labelCard
	labelReference // an order, a parcel or a telephone
	labelList
)

func labelOf(before string) label {
	words := strings.FieldsFunc(strings.ToLower(before[max(0, len(before)-40):]), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range slices.Backward(words) {
		switch word {
		case "number", "no", "nr", "id", "is", "was", "are":
			continue
		case "card", "cc", "visa", "mastercard", "amex", "maestro":
			return labelCard
		case "order", "purchase", "invoice", "tracking", "reference", "ref", "phone", "tel", "fax", "imei":
			return labelReference
		case "orders", "invoices", "lines", "ids", "items", "tracks":
			return labelList
		}
		break
	}
	return labelNone
}

// phone reports whether the run is an international telephone number, which has at most 15 digits.
func (r run) phone() bool {
	return strings.HasSuffix(r.before, "+") && len(r.digits) <= 15 && (len(r.digits) < 15 || !common(r.digits))
}

func nanoseconds(number string) bool { return len(number) == 19 && within(number, "15", "19") }

// punctuated reports whether the span has the marks of a list, a time or an area code between its groups.
func (r run) punctuated(s span) bool {
	return slices.ContainsFunc(r.groups[s.from+1:s.to], func(g group) bool { return strings.ContainsAny(g.gap, ",;:()，、") })
}

// list reports whether the span reads as ids: distinct numbers that lie close together, or are in order where a card
// is unlikely to be so by chance.
func (r run) list(s span, label label) bool {
	if s.to-s.from < 3 || label == labelCard {
		return false
	}
	var ids []int
	for i := s.from; i < s.to; i++ {
		number := r.number(span{i, i + 1})
		id, err := strconv.Atoi(number)
		if err != nil || number[0] == '0' || slices.Contains(ids, id) {
			return false
		}
		ids = append(ids, id)
	}
	const near = 100
	if slices.Max(ids)-slices.Min(ids) <= near && ids[0] >= near {
		return true
	}
	if label == labelList && (r.punctuated(s) || len(ids) > 4 && slices.Max(ids) < 1000) {
		return true
	}
	ordered := slices.IsSorted(ids) || slices.IsSortedFunc(ids, func(a, b int) int { return b - a })
	return ordered && (label == labelList || r.punctuated(s) || len(ids) > 4 && slices.Max(ids) < 1000 && slices.Min(ids) > 9)
}

// otherNumbers marks the groups that are written as a date, an amount or a local telephone number.
func (r run) otherNumbers() []bool {
	marks := make([]bool, len(r.groups))
	for from := 0; from < len(r.groups); {
		to := from + 1
		for to < len(r.groups) && len(r.groups[to].gap) == 1 && strings.ContainsAny(r.groups[to].gap, ".-/") {
			to++
		}
		s := span{from, to}
		amount := to-from == 2 && r.groups[from].size <= 6 && r.groups[to-1].size == 2 && r.groups[to-1].gap == "."
		if amount || r.laidOut(s, 4, 2, 2) || r.laidOut(s, 2, 2, 4) || r.laidOut(s, 3, 3, 4) || r.laidOut(s, 3, 7, 7) {
			mark(marks, s)
		}
		from = to
	}
	return marks
}
