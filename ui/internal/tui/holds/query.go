package holds

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"countersign/store"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// query is the filter's terms, all of which a row must meet.
type query []func(item, time.Time) bool

func (q query) matches(i item, now time.Time) bool {
	return !slices.ContainsFunc(q, func(term func(item, time.Time) bool) bool { return !term(i, now) })
}

// parseQuery leaves out a term that it can't read, which may only be half typed, and says what is wrong with the first.
func parseQuery(text string) (q query, problem string) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		field, value, named := strings.Cut(word, ":")
		if !named {
			if field, value = "", word; strings.ContainsAny(word[:1], "<>") {
				field = "amount"
			}
		}
		term, wrong := parseTerm(field, value)
		if problem = cmp.Or(problem, wrong); wrong == "" {
			q = append(q, term)
		}
	}
	return q, problem
}

func parseTerm(field, value string) (term func(item, time.Time) bool, problem string) {
	has := func(text func(item) string) func(item, time.Time) bool {
		return func(i item, _ time.Time) bool { return widget.Matches(text(i), value) }
	}
	switch field {
	case "":
		return has(func(i item) string {
			a := i.action
			flags := view.Flags(a.Action)
			return strings.Join([]string{
				i.key(), i.name(), string(a.Invoice), string(a.Kind), flags, view.Words(flags), string(a.ClaimedBy), i.why, i.handoff.Text,
			}, " ")
		}), ""
	case "kind":
		return has(func(i item) string { return string(i.action.Kind) }), ""
	case "customer":
		return func(i item, _ time.Time) bool {
			return widget.Matches(i.name(), value) || strings.EqualFold(string(cmp.Or(i.action.Customer, i.handoff.Customer)), value)
		}, ""
	case "rule":
		return func(i item, _ time.Time) bool {
			return slices.ContainsFunc(i.action.Findings, func(f store.Finding) bool { return widget.Matches(string(f.Rule), value) })
		}, ""
	case "amount":
		within, ok := parseRange(value, "=", number)
		if !ok {
			return nil, "write amount:>20, amount:<5 or amount:5-20"
		}
		return func(i item, _ time.Time) bool {
			amount, ok := number(i.action.Currency.Plain(i.action.Amount))
			return ok && within(amount)
		}, ""
	case "age":
		within, ok := parseRange(value, ">", minutes)
		if !ok {
			return nil, "write age:>2h, age:<30m or age:1d-3d"
		}
		return func(i item, now time.Time) bool { return within(now.Sub(i.since()).Minutes()) }, ""
	}
	return nil, fmt.Sprintf("there is no %s: use rule, kind, customer, amount or age", view.Line(field))
}

// parseRange reads >5, <=5 or 5-20. A bare value has the given sign.
func parseRange(text, bare string, read func(string) (float64, bool)) (within func(float64) bool, ok bool) {
	if from, to, both := strings.Cut(text, "-"); both {
		low, lowOK := read(from)
		high, highOK := read(to)
		return func(v float64) bool { return low <= v && v <= high }, lowOK && highOK
	}
	value := strings.TrimLeft(text, "<=>")
	signs := cmp.Or(strings.TrimSuffix(text, value), bare)
	bound, ok := read(value)
	return func(v float64) bool { return strings.IndexByte(signs, "<=>"[cmp.Compare(v, bound)+1]) >= 0 }, ok
}

func number(text string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimLeft(text, "$€£"), 64)
	return n, err == nil
}

func minutes(text string) (float64, bool) {
	for unit, length := range map[string]float64{"m": 1, "h": 60, "d": 24 * 60} {
		if count, found := strings.CutSuffix(text, unit); found {
			n, ok := number(count)
			return n * length, ok
		}
	}
	return 0, false
}
