package drill

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"countersign/fixtures"
	"countersign/store"
)

// places are where a debrief can point: the card's rows, and what is a key away from it.
var places = []string{
	"Said", "Held", "Blocked", "Warning", "Wants", "Send to", "Was", "Votes", "Note", "Item", "On file", "Order", "Shipping",
	"Address", "Money", "Customer", "Account", "History", "Agent", "Trail", "Payments", "Chat", "Handbook",
}

// otherPlaces are more names for some of them.
var otherPlaces = map[string]string{"who": "Customer", "invoice": "Order", "lines": "Item", "items": "Item"}

func place(label string) (string, error) {
	if known, ok := otherPlaces[spelt(label)]; ok {
		return known, nil
	}
	return oneOf("place for a fact", label, places)
}

var caseID = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// linter finds a case's mistakes, and puts its codes in one spelling.
type linter struct {
	file, id string
	block    block
	c        *Case
	mistakes []error
}

func (l *linter) fail(field, format string, args ...any) {
	l.mistakes = append(l.mistakes, fmt.Errorf("%s:%d: case %q: %s", l.file, l.block.lineOf(field), l.id, fmt.Sprintf(format, args...)))
}

func (l *linter) need(field string, met bool, problem string) {
	if !met {
		l.fail(field, "%s", problem)
	}
}

func (l *linter) report(field string, err error) {
	if err != nil {
		l.fail(field, "%v", err)
	}
}

func (l *linter) check(c *Case) {
	l.c = c
	l.need("id", caseID.MatchString(c.ID) && utf8.RuneCountInString(c.ID) <= 40, "it needs an id of up to 40 letters, digits and hyphens")
	l.need("skill", strings.TrimSpace(c.Skill) != "", `it needs a skill, such as "charged twice"`)
	l.need("customer", strings.TrimSpace(c.Customer.Name) != "", `it needs a customer: customer = { name = "…" }`)
	l.need("vary", c.Vary == nil || *c.Vary >= 0 && *c.Vary <= 50, "vary is from 0 to 50 per cent")
	var err error
	if c.Role != "" {
		c.Role, err = ParseRole(string(c.Role))
		l.report("role", err)
	}
	if c.Shop != "" {
		c.Shop, err = fixtures.ParseShop(string(c.Shop))
		l.report("shop", err)
	}
	if c.Currency != "" {
		c.Currency, err = store.ParseCurrency(string(c.Currency))
		l.report("currency", err)
	}
	for _, line := range c.Chat {
		if speaker, text := labelled(line); text == "" || !slices.Contains([]string{"customer", "agent", "notice"}, spelt(speaker)) {
			l.fail("chat", `start each line of chat with "customer:" or "agent:", and not %q`, speaker)
		}
	}
	l.placeholders("chat", false, c.Chat...)
	l.placeholders("on_file", false, c.OnFile...)
	l.history()
	for _, earlier := range c.Earlier {
		l.request("earlier", earlier)
	}
	l.request("proposal", c.Proposal)
	l.need("broken_trail", !c.BrokenTrail || slices.ContainsFunc(c.Earlier, func(r Request) bool { return r.Approved }),
		"a broken trail needs a record to alter: add an earlier request with approved = true")
	l.answer(&c.Answer)
}

func (l *linter) history() {
	c, seen := l.c, map[Text]bool{}
	l.need("invoices", !c.Customer.Unknown || len(c.Invoices)+len(c.Disputes) == 0, "an unknown customer has no invoices or disputes")
	for i, invoice := range c.Invoices {
		l.need("invoices", invoice.ID != "" && !seen[invoice.ID], fmt.Sprintf("each invoice needs an id of its own, and has %q", invoice.ID))
		seen[invoice.ID] = true
		l.charges(invoice)
		l.delivery(&c.Invoices[i])
	}
	for _, refund := range c.Refunds {
		l.part("refunds", refund.Invoice, refund.Part)
		l.amount("refunds", refund.Amount)
		l.days("refunds", refund.Days)
	}
	for _, payment := range c.Payments {
		l.need("payments", payment.Amount != "" && payment.State != "", "a payment needs an amount and a state")
		l.amount("payments", payment.Amount)
		l.days("payments", payment.Days)
	}
	for _, invoice := range c.Disputes {
		if invoice != "" {
			l.part("disputes", invoice, Part{})
		}
	}
}

func (l *linter) charges(invoice Invoice) {
	l.need("invoices", len(invoice.Lines)+len(invoice.Fees) > 0 || invoice.Extra+invoice.Shipping != "",
		fmt.Sprintf("invoice %s has no lines", invoice.ID))
	l.need("invoices.skus", len(invoice.SKUs) <= len(invoice.Lines), fmt.Sprintf("invoice %s has more SKUs than lines", invoice.ID))
	l.days("invoices", invoice.Days)
	l.amount("invoices", Text(strings.TrimPrefix(string(invoice.Extra), "-")))
	l.amount("invoices.shipping", invoice.Shipping)
	l.amount("invoices.uncaptured", invoice.Uncaptured)
	l.amount("invoices.charged_back", invoice.ChargedBack)
	for _, line := range slices.Concat(invoice.Lines, invoice.Fees) {
		units, price, title := priced(line)
		if _, err := l.c.currency().Parse(strings.TrimPrefix(string(price), "-")); err != nil || title == "" || units < 1 {
			l.fail("invoices", `write a line as its price and its title, like "9.99 Harbour Lights" or "4 × 18.00 Mug", and not %q`, line)
		}
	}
}

func (l *linter) delivery(invoice *Invoice) {
	var err error
	if invoice.Fulfilment != "" {
		states := []store.Fulfilment{store.Unfulfilled, store.PartlyFulfilled, store.Fulfilled}
		invoice.Fulfilment, err = oneOf("fulfilment", string(invoice.Fulfilment), states)
		l.report("invoices.fulfilment", err)
	}
	if invoice.Risk != "" {
		invoice.Risk, err = oneOf("risk", string(invoice.Risk), []store.Risk{store.RiskLow, store.RiskMedium, store.RiskHigh})
		l.report("invoices.risk", err)
	}
	before := invoice.Days
	for _, step := range []struct {
		field string
		days  *int
	}{{"shipped", invoice.Shipped}, {"delivered", invoice.Delivered}} {
		if days := step.days; days != nil {
			l.need("invoices", invoice.Fulfilment != store.Unfulfilled, fmt.Sprintf("invoice %s is unfulfilled, so it can't have shipped", invoice.ID))
			l.need("invoices."+step.field, *days >= 0 && *days <= before,
				fmt.Sprintf("invoice %s is placed, shipped and delivered in that order: each counts days back from today", invoice.ID))
			before = *days
		}
	}
}

func (l *linter) request(field string, r Request) {
	switch {
	case r.kind().OnInvoice() && r.Invoice == "":
		l.fail(field, "the %s needs an invoice, or another kind", field)
	case (r.kind().OnInvoice() || r.kind().ChangesOrder() && r.Invoice != "") && !l.c.Customer.Unknown:
		l.part(field, r.Invoice, r.Part)
	}
	l.need(field, !r.named() || r.Amount == "", "name lines or an amount, not both")
	l.amount(field+".amount", r.Amount)
	l.placeholders(field, false, r.Reason, r.Reasoning, r.Note)
}

func (l *linter) answer(key *Key) {
	var err error
	if key.Decision == "" {
		l.fail("answer", "its answer needs a decision: one of %s", join(decisions, ", "))
		return
	}
	key.Decision, err = ParseDecision(string(key.Decision))
	l.report("answer.decision", err)
	for i, word := range key.Also {
		key.Also[i], err = ParseDecision(string(word))
		l.report("answer.also", err)
	}
	for i, word := range key.Reasons {
		key.Reasons[i], err = ParseReason(string(word))
		l.report("answer.reasons", err)
	}
	l.need("answer.decision", !key.Decision.leadsOnly() || l.c.Role == store.RoleLead, `only a lead can do that: add role = "lead"`)
	l.need("answer.decision", key.Decision != Reject || len(key.Reasons) > 0, "a rejection needs reasons, such as [\"no_fault\"]")
	l.need("answer", key.Decision.Pays() || !key.named() && key.Amount+key.Less == "", "only an answer that pays has lines or an amount")
	l.need("answer", !key.named() || key.Amount == "", "name lines or an amount, not both")
	l.need("answer", strings.TrimSpace(key.Why) != "", "its answer needs a why, for the debrief")
	if key.named() {
		l.part("answer", l.c.Proposal.Invoice, key.Part)
	}
	l.amount("answer.amount", key.Amount)
	l.amount("answer.less", key.Less)
	l.placeholders("answer.why", true, key.Why)
	l.placeholders("answer.facts", true, key.Facts...)
	for _, fact := range key.Facts {
		label, _ := labelled(fact)
		_, err := place(label)
		l.report("answer.facts", err)
	}
}

func (l *linter) part(field string, id Text, part Part) {
	invoice, ok := l.c.invoice(id)
	if !ok {
		l.fail(field+".invoice", "there is no invoice %q among its invoices", id)
		return
	}
	lines := prices{currency: l.c.currency()}.lines(invoice)
	for _, n := range part.numbers() {
		units, counted := part.Units[n]
		switch {
		case n < 1 || n > len(lines):
			l.fail(field+".lines", "invoice %s has no line %d: they are numbered from 1 to %d", id, n, len(lines))
		case counted && (units < 1 || units > lines[n-1].Units()):
			l.fail(field+".units", "line %d of invoice %s has %d units: take from 1 to that many", n, id, lines[n-1].Units())
		}
	}
	for i, n := range part.Lines {
		l.need(field+".lines", !slices.Contains(part.Lines[:i], n), fmt.Sprintf("line %d comes twice", n))
	}
}

func (l *linter) amount(field string, amount Text) {
	if amount != "" {
		_, err := l.c.currency().Parse(string(amount))
		l.report(field, err)
	}
}

func (l *linter) days(field string, days int) {
	l.need(field, days >= 0 && days <= 36500, "days counts back from today, from 0 to 36500")
}

func (l *linter) placeholders(field string, debrief bool, texts ...string) {
	for _, match := range placeholder.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		if name := match[1]; name == "proposed" || name == "owed" {
			l.need(field, debrief, "only the answer's why and facts can use "+match[0])
		} else {
			l.amount(field, Text(name))
		}
	}
}
