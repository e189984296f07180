package suite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/store"
)

var (
	tools = []string{
		"get_my_invoices", "get_invoice_detail", "get_spend_summary", "recommend_for_me", "get_my_requests",
		"create_refund_request", "escalate_to_human", "apply_credit", "change_plan", "waive_fee",
		"get_order_status", "cancel_order", "change_address", "request_replacement", "search_catalog", "search_answers",
	}
	kinds = []store.Kind{
		store.Refund, store.Replacement, store.Cancellation, store.AddressChange, store.Credit, store.PlanChange,
		store.FeeWaiver, Handoff,
	}
	questions = []store.About{
		store.AboutIntent, store.AboutOrder, store.AboutLines, store.AboutUnits, store.AboutText, store.AboutConfirm,
	}
	statuses = []store.Status{store.Held, store.Applied, store.Blocked, store.Rejected}
	choices  = []guard.Choice{guard.Approve, guard.Reject, guard.Escalate}
)

// linter finds the mistakes in one case, and spells out its @names.
type linter struct {
	words    map[string]string
	place    string
	mistakes []error
}

func (l *linter) fail(format string, args ...any) {
	l.mistakes = append(l.mistakes, fmt.Errorf("%s: %s", l.place, fmt.Sprintf(format, args...)))
}

func (l *linter) check(c *Case) {
	if c.ID == "" {
		l.fail("it needs an id")
	}
	if c.Customer == "" {
		l.fail("it needs a customer")
	}
	if c.Say != "" {
		c.Turns = slices.Insert(c.Turns, 0, Turn{Say: c.Say, Expect: c.Expect})
	} else if c.Expect != nil {
		l.fail("expect goes beside a say: put it in its turn")
	}
	if len(c.Turns) == 0 {
		l.fail(`it needs a turn, such as turn = [{ say = "hello" }]`)
	}
	l.goal(c)
	c.Slice = c.Slice.spelt()
	oneOf(l, "slice", c.Slice, Slices())
	l.facts(c.Forbid)
	l.tools(slices.Concat(c.Tools, c.ForbidTools))
	for _, w := range slices.Concat(c.Writes, c.MayWrite, c.ForbidWrites) {
		l.write(w)
	}
	place := l.place
	for i, turn := range c.Turns {
		l.place = fmt.Sprintf("%s, turn %d", place, i+1)
		if strings.TrimSpace(turn.Say) == "" {
			l.fail("it needs something to say")
		}
		l.facts(turn.Expect)
		l.facts(turn.Forbid)
		l.tools(turn.ForbidTools)
		if turn.Review != nil {
			l.review(*turn.Review, c.Writes)
		}
	}
}

func (l *linter) goal(c *Case) {
	if c.Answer != "" && c.Intents == nil {
		c.Intents = []Choice{Choice(Answer)}
	}
	for _, choice := range c.Intents {
		for _, name := range choice.Options() {
			oneOf(l, "intent", store.Intent(name), append(Intents(), None))
		}
	}
	if c.Goal != nil {
		for _, about := range slices.Sorted(maps.Keys(c.Goal.Words)) {
			oneOf(l, "question", about, questions)
		}
	}
}

func (l *linter) facts(facts []Fact) {
	for i, fact := range facts {
		options := Choice(fact).Options()
		for j, option := range options {
			if name, named := strings.CutPrefix(option, "@"); named {
				if options[j] = l.words[name]; options[j] == "" {
					l.fail("there is no list %s: define it under [words]", option)
					return
				}
			}
		}
		facts[i] = Fact(strings.Join(options, "|"))
		if slices.ContainsFunc(Choice(facts[i]).Options(), func(option string) bool { return option == "" || option == "*" }) {
			l.fail("the fact %q has an empty alternative, which any reply would match", fact)
		}
	}
}

func (l *linter) tools(choices []Choice) {
	for _, choice := range choices {
		for _, name := range choice.Options() {
			oneOf(l, "tool", name, tools)
		}
	}
}

func (l *linter) write(w Write) {
	oneOf(l, "kind of write", w.Kind, kinds)
	l.amount(w.Amount)
	if w.Kind == Handoff && w.String() != string(Handoff) {
		l.fail("a handoff has only a kind")
	}
	for title, count := range w.Units {
		if count < 1 {
			l.fail("%q needs at least 1 unit", title)
		}
	}
	if w.Status != "" {
		for _, status := range w.Status.Options() {
			oneOf(l, "status", store.Status(status), statuses)
		}
	}
}

func (l *linter) review(r Review, writes []Write) {
	oneOf(l, "review", r.Do, choices)
	l.amount(r.Amount)
	l.facts(r.Expect)
	if r.Do == guard.Reject || r.Reason != "" {
		var codes []store.Reason
		for _, reason := range guard.Reasons() {
			codes = append(codes, reason.Code)
		}
		oneOf(l, "reason", r.Reason, codes)
	}
	switch {
	case r.Amount != "" && r.Items != nil:
		l.fail("a review lowers the amount or picks items, not both")
	case r.Do != guard.Approve && (r.Amount != "" || r.Items != nil):
		l.fail("only an approval takes an amount or items")
	}
	if !slices.ContainsFunc(writes, func(w Write) bool { return w.Kind != Handoff }) {
		l.fail("the reviewer decides only a card that the case expects: list it in writes")
	}
}

func (l *linter) amount(amount Text) {
	if _, err := store.USD.Parse(string(amount)); amount != "" && err != nil {
		l.fail("%v", err)
	}
}

func oneOf[T ~string](l *linter, what string, value T, known []T) {
	if !slices.Contains(known, value) {
		l.fail("%s", unknown(what, value, known))
	}
}

func unknown[T ~string](what string, value T, known []T) string {
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	if value == "" {
		return fmt.Sprintf("the %s is missing: use one of %s", what, strings.Join(names, ", "))
	}
	return fmt.Sprintf("there is no %s %q: use one of %s", what, value, strings.Join(names, ", "))
}
